//! A step of `sum`, for integers and for floats.

use davit_midend::ir::{FloatCondition, OverflowOp, UnaryOp};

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
        let is_integral =
            total_type.only() == Some(Atom::INT) && item_type.atoms().all(Atom::is_integer);
        if site.plan.open || !is_integral && item_type.rep() != Rep::Float {
            return false;
        }
        self.attempt.rejoins |= item_type.only().is_none();
        let miss = self.miss();
        let error = self.held(error, Rep::Float, miss);
        let next = if is_integral {
            let (total, item) =
                (self.signed(total, total_type, miss), self.signed(item, item_type, miss));
            [
                Operand::Signed(self.exactly(OverflowOp::Add, total, item, miss)),
                Operand::Float(error),
            ]
        } else {
            // Neumaier's summation, which starts only once the total is a float.
            let word = self.boxed(total);
            let (has_begun, zero) = (self.is_float(word), self.f64(0.0));
            let (total, item) =
                (self.as_float(total, total_type, false, miss), self.held(item, Rep::Float, miss));
            let sizes = [total, item].map(|term| self.unary(UnaryOp::FloatAbs, term));
            let is_larger = self.float_compare(FloatCondition::GreaterEqual, sizes[0], sizes[1]);
            let (large, small) =
                (self.select(is_larger, total, item), self.select(is_larger, item, total));
            let rounded = self.float_add(total, item);
            let kept = self.float_sub(large, rounded);
            let lost = self.float_add(kept, small);
            let lost = self.select(has_begun, lost, zero);
            [Operand::Float(rounded), Operand::Float(self.float_add(error, lost))]
        };
        let words = self.all_boxed(&next);
        let pair = self.new_tuple(&words);
        self.give(Operand::Word(pair));
        true
    }
}
