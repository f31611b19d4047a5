//! Float arithmetic. Whatever would raise, or leave the real numbers, is a failed test.

use davit_midend::ir::{
    BlockId, Conversion, FloatCondition, IntCondition, Type as MachineType, UnaryOp, Value,
};
use davit_python_abi::operators::{Binary, Comparison};

use super::emitter::Emitter;
use super::operand::Operand;
use super::operations::Site;
use super::walker::Walker;
use crate::infer::{Atom, Rep, Type, Width};

/// Integers up to this size are floats exactly.
const EXACT_LIMIT: i64 = 1 << f64::MANTISSA_DIGITS;

impl Walker<'_, '_> {
    /// Converts an integer too. If `is_exact`, only one that loses nothing.
    pub fn as_float(
        &mut self,
        operand: &Operand,
        ty: &Type,
        is_exact: bool,
        miss: BlockId,
    ) -> Value {
        let may_be_integer = ty.atoms().any(Atom::is_integer) || ty.is_unknown();
        if !may_be_integer {
            return self.held(operand, Rep::Float, miss);
        }
        if !ty.has(Atom::FLOAT) && !ty.is_unknown() {
            let integer = self.integer(operand, ty, miss);
            return self.integer_to_float(&integer, is_exact, miss);
        }
        let word = self.boxed(operand);
        let is_float = self.is_float(word);
        let convert = |this: &mut Emitter| {
            let small = this.held(&Operand::Word(word), Rep::Small, miss);
            this.convert(Conversion::SignedToFloat, MachineType::F64, small)
        };
        self.either(is_float, false, |this| this.float_in(word), convert)
    }

    fn integer_to_float(&mut self, integer: &Operand, is_exact: bool, miss: BlockId) -> Value {
        if integer.is_unsigned() && !is_exact {
            let number = self.held(integer, Rep::Unsigned, miss);
            return self.convert(Conversion::UnsignedToFloat, MachineType::F64, number);
        }
        let number = self.held(integer, Rep::Signed, miss);
        if is_exact {
            let shifted = self.add_imm(number, EXACT_LIMIT);
            self.require(IntCondition::BelowEqual, shifted, 2 * EXACT_LIMIT, miss);
        }
        self.convert(Conversion::SignedToFloat, MachineType::F64, number)
    }

    pub fn true_division(&mut self, left: &Operand, right: &Operand, miss: BlockId) -> Operand {
        // Rounding a long dividend first is harmless if the divisor only scales it.
        let only_scales =
            right.constant().is_some_and(|divisor| divisor > 0 && divisor.count_ones() == 1);
        let left = self.integer_to_float(left, !only_scales, miss);
        let right = match right.constant() {
            Some(divisor) if only_scales => self.f64(divisor as f64),
            _ => self.integer_to_float(right, true, miss),
        };
        Operand::Float(self.divide(left, right, miss))
    }

    fn divide(&mut self, left: Value, right: Value, miss: BlockId) -> Value {
        self.require_float(FloatCondition::NotEqual, right, 0.0, miss);
        self.float_div(left, right)
    }

    pub fn require_float(
        &mut self,
        condition: FloatCondition,
        left: Value,
        right: f64,
        miss: BlockId,
    ) {
        let right = self.f64(right);
        let holds = self.float_compare(condition, left, right);
        self.guard(holds, miss);
    }

    fn float_operands(&mut self, site: &Site, is_exact: bool) -> ([Value; 2], BlockId) {
        self.attempt.rejoins |= site.types.iter().any(|ty| ty.width == Width::Big);
        let miss = self.miss();
        (
            [0, 1].map(|index| {
                self.as_float(&site.operands[index], site.types[index], is_exact, miss)
            }),
            miss,
        )
    }

    pub fn float_arithmetic(&mut self, site: &Site, operator: Binary) {
        if operator == Binary::FloorDivide {
            return self.leave_to_generic();
        }
        // Remainders of negative numbers are common, and only the runtime rounds them.
        self.attempt.rejoins |= operator == Binary::Modulo;
        let ([left, right], miss) = self.float_operands(site, false);
        let result = match operator {
            Binary::Add => self.float_add(left, right),
            Binary::Subtract => self.float_sub(left, right),
            Binary::Multiply => self.float_mul(left, right),
            Binary::Divide => self.divide(left, right, miss),
            Binary::Power => self.float_power([left, right], &site.operands[1], miss),
            _ => {
                self.require_float(FloatCondition::Greater, left, 0.0, miss);
                self.require_float(FloatCondition::Greater, right, 0.0, miss);
                self.finite_libm("fmod", &[left, right], miss)
            }
        };
        self.give(Operand::Float(result));
    }

    /// Python treats a C function's result specially only if it is not finite.
    pub fn finite_libm(&mut self, name: &str, args: &[Value], miss: BlockId) -> Value {
        let function = self.out.libm(name, args.len());
        let result = self.call_function(function, args)[0];
        let size = self.unary(UnaryOp::FloatAbs, result);
        self.require_float(FloatCondition::Less, size, f64::INFINITY, miss);
        result
    }

    pub fn float_comparison(&mut self, site: &Site, operator: Comparison) {
        let ([left, right], _) = self.float_operands(site, true);
        let result = self.float_compare(float_condition(operator), left, right);
        self.give(Operand::Bool(result));
    }

    /// Ties go to even. The sum with 1.5 * 2^52 has no room for a fraction.
    pub fn nearest_whole(&mut self, number: Value, miss: BlockId) -> Value {
        let (size, shift) = (self.unary(UnaryOp::FloatAbs, number), self.f64((3_u64 << 51) as f64));
        self.require_float(FloatCondition::Less, size, (1_u64 << 51) as f64, miss);
        let shifted = self.float_add(number, shift);
        self.float_sub(shifted, shift)
    }

    /// Rounds toward zero.
    pub fn float_to_integer(&mut self, number: Value, miss: BlockId) -> Operand {
        let size = self.unary(UnaryOp::FloatAbs, number);
        self.require_float(FloatCondition::Less, size, -(i64::MIN as f64), miss);
        Operand::Signed(self.convert(Conversion::FloatToSigned, MachineType::I64, number))
    }
}

pub fn float_condition(operator: Comparison) -> FloatCondition {
    match operator {
        Comparison::Equal => FloatCondition::Equal,
        Comparison::NotEqual => FloatCondition::NotEqual,
        Comparison::Less => FloatCondition::Less,
        Comparison::LessEqual => FloatCondition::LessEqual,
        Comparison::Greater => FloatCondition::Greater,
        Comparison::GreaterEqual => FloatCondition::GreaterEqual,
    }
}
