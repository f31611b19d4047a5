//! A step of `sum`, for integers and for floats.

use davit_midend::ir::{FloatCondition, IntCondition, OverflowOp, UnaryOp, Value};
use davit_python_abi::routines::Routine;

use super::emitter::Emitter;
use super::operand::{Operand, Recipe};
use super::operations::Site;
use super::walker::Walker;
use crate::hir::Operation;
use crate::infer::{Atom, Rep};

impl Walker<'_, '_> {
    pub fn sum_step(&mut self, site: &Site) -> bool {
        let ([total, error, item], [total_type, _, item_type]) =
            (&site.operands[..], &site.types[..])
        else {
            return false;
        };
        let miss = self.miss();
        let error = self.held(error, Rep::Float, miss);
        let has_integers = item_type.atoms().any(|atom| atom.is_integer() || atom == Atom::Unknown);
        if total_type.has(Atom::FLOAT) || total_type.is_unknown() {
            let (integers, words) = (self.block(), [total, item].map(|term| self.boxed(term)));
            let [has_begun, is_float] = words.map(|word| self.is_float(word));
            if has_integers {
                let either = self.or(has_begun, is_float);
                self.guard(either, integers);
            }
            let zero = self.f64(0.0);
            let has_no_carry = self.float_compare(FloatCondition::Equal, error, zero);
            let is_whole = self.or(has_begun, has_no_carry);
            self.guard(is_whole, miss);
            let total = self.as_float(total, total_type, false, miss);
            let item = self.as_float(item, item_type, false, miss);
            self.compensated_step(total, error, item, has_begun);
            self.switch_to(integers);
        }
        let (total, item) =
            (self.signed(total, total_type, miss), self.signed(item, item_type, miss));
        let (total, overflowed) = self.overflow(OverflowOp::Add, total, item);
        let fits = self.invert(overflowed);
        let carry = |this: &mut Emitter| {
            let (is_negative, up, down) =
                (this.compare_imm(IntCondition::Less, item, 0), this.f64(1.0), this.f64(-1.0));
            let change = this.select(is_negative, down, up);
            this.float_add(error, change)
        };
        let carries = self.either(fits, true, |_| error, carry);
        self.give_pair([Operand::Signed(total), Operand::Float(carries)]);
        true
    }

    /// For a total that is an integer.
    pub fn sum_end(&mut self, site: &Site) {
        let carried = self.rare_generic_path();
        let carries = self.held(&site.operands[1], Rep::Float, carried);
        self.require_float(FloatCondition::Equal, carries, 0.0, carried);
        self.give(site.operands[0].clone());
    }

    /// Neumaier's summation, which begins only once the total is a float.
    fn compensated_step(&mut self, total: Value, error: Value, item: Value, has_begun: Value) {
        let sizes = [total, item].map(|term| self.unary(UnaryOp::FloatAbs, term));
        let is_larger = self.float_compare(FloatCondition::GreaterEqual, sizes[0], sizes[1]);
        let (large, small) =
            (self.select(is_larger, total, item), self.select(is_larger, item, total));
        let rounded = self.float_add(total, item);
        let kept = self.float_sub(large, rounded);
        let lost = self.float_add(kept, small);
        let error = self.either(has_begun, true, |this| this.float_add(error, lost), |_| error);
        self.give_pair([rounded, error].map(Operand::Float));
    }

    fn give_pair(&mut self, pair: [Operand; 2]) {
        let recipe =
            Recipe { operation: Operation::Routine(Routine::NewTuple), operands: pair.into() };
        self.give(Operand::Tuple(recipe.into()));
    }
}
