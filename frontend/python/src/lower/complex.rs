//! Arithmetic on complex numbers. Each result is an object, which the midend keeps in registers
//! unless it escapes.

use davit_midend::ir::{BlockId, FloatCondition, UnaryOp, Value};
use davit_python_abi::classes::BuiltinClass;
use davit_python_abi::objects::Complex;
use davit_python_abi::operators::Binary;

use super::emitter::Emitter;
use super::layout;
use super::operand::Operand;
use super::operations::Site;
use super::walker::Walker;
use crate::infer::{Atom, Type};

/// A real operand has no imaginary part, which is not the same as having a zero there.
type Parts = (Value, Option<Value>);

impl Walker<'_, '_> {
    /// For the operands that [`crate::infer::numbers::is_complex`] accepts.
    pub fn complex_arithmetic(&mut self, site: &Site, operator: Binary) {
        for (block, left) in self.forms(&site.operands[0], site.types[0]) {
            self.switch_to(block);
            for (block, right) in self.forms(&site.operands[1], site.types[1]) {
                self.switch_to(block);
                match self.combine(operator, left, right) {
                    Some(parts) => {
                        let result = self.new_complex(parts);
                        self.give(Operand::Word(result));
                    }
                    None => self.leave_to_generic(),
                }
            }
        }
    }

    /// Branches on whether the operand is complex, and gives its parts in each block.
    fn forms(&mut self, operand: &Operand, ty: &Type) -> Vec<(BlockId, Parts)> {
        let (reals, miss, mut forms) = (ty.filter(Atom::is_number), self.miss(), Vec::new());
        if ty.has(Atom::COMPLEX) {
            let other = if reals.is_empty() { miss } else { self.block() };
            let [real, imaginary] = self.complex_parts(operand, other);
            forms.push((self.current_block(), (real, Some(imaginary))));
            if reals.is_empty() {
                return forms;
            }
            self.switch_to(other);
        }
        let real = self.as_float(operand, &reals, false, miss);
        forms.push((self.current_block(), (real, None)));
        forms
    }

    fn combine(&mut self, operator: Binary, (a, b): Parts, (c, d): Parts) -> Option<[Value; 2]> {
        Some(match (operator, b, d) {
            (Binary::Add, Some(b), Some(d)) => [self.float_add(a, c), self.float_add(b, d)],
            (Binary::Add, ..) => [self.float_add(a, c), b.or(d)?],
            (Binary::Subtract, Some(b), Some(d)) => [self.float_sub(a, c), self.float_sub(b, d)],
            (Binary::Subtract, Some(b), None) => [self.float_sub(a, c), b],
            (Binary::Subtract, None, Some(d)) => {
                [self.float_sub(a, c), self.unary(UnaryOp::FloatNeg, d)]
            }
            (Binary::Multiply, Some(b), Some(d)) => {
                let [ac, bd, ad, bc] =
                    [(a, c), (b, d), (a, d), (b, c)].map(|(x, y)| self.float_mul(x, y));
                let (real, other) = (self.float_sub(ac, bd), self.miss());
                // Only the runtime recovers an infinity from NaNs.
                let is_number = self.float_compare(FloatCondition::Equal, real, real);
                self.guard(is_number, other);
                [real, self.float_add(ad, bc)]
            }
            (Binary::Multiply, Some(b), None) => [self.float_mul(a, c), self.float_mul(b, c)],
            (Binary::Multiply, None, Some(d)) => [self.float_mul(c, a), self.float_mul(d, a)],
            (Binary::Divide, Some(b), None) => {
                let miss = self.miss();
                self.require_float(FloatCondition::NotEqual, c, 0.0, miss);
                [self.float_div(a, c), self.float_div(b, c)]
            }
            _ => return None,
        })
    }

    pub fn complex_size(&mut self, number: &Operand) -> Operand {
        let miss = self.miss();
        let parts = self.complex_parts(number, miss);
        Operand::Float(self.finite_libm("hypot", &parts, miss))
    }
}

impl Emitter<'_, '_> {
    pub fn new_complex(&mut self, parts: [Value; 2]) -> Value {
        let object = self.new_object(BuiltinClass::Complex, size_of::<Complex>());
        (0..2).for_each(|index| self.set(object, layout::COMPLEX_PART.at(index), parts[index]));
        object
    }

    /// Goes to `other` unless it is exactly a `complex`.
    pub fn complex_parts(&mut self, operand: &Operand, other: BlockId) -> [Value; 2] {
        let word = self.boxed(operand);
        self.require_class(word, BuiltinClass::Complex, other);
        [0, 1].map(|index| self.get(word, layout::COMPLEX_PART.at(index)))
    }
}
