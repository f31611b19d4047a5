//! A step of `sum`, for integers and for floats.

use davit_midend::ir::{FloatCondition, OverflowOp, UnaryOp, Value};

use super::operand::Operand;
use super::operations::Site;
use super::walker::Walker;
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
            let total = self.as_float(total, total_type, false, miss);
            let item = self.as_float(item, item_type, false, miss);
            self.compensated_step(total, error, item, has_begun);
            self.switch_to(integers);
        }
        let (total, item) =
            (self.signed(total, total_type, miss), self.signed(item, item_type, miss));
        let total = self.exactly(OverflowOp::Add, total, item, miss);
        self.give_pair([Operand::Signed(total), Operand::Float(error)]);
        true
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
        let words = self.all_boxed(&pair);
        let tuple = self.new_tuple(&words);
        self.give(Operand::Word(tuple));
    }
}
