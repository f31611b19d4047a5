//! Exact integer arithmetic in machine words. Whatever would not fit is a failed test.

use std::rc::Rc;

use davit_midend::ir::IntCondition::{self, *};
use davit_midend::ir::{BinaryOp, BlockId, OverflowOp, UnaryOp, Value};
use davit_python_abi::classes::BuiltinClass;
use davit_python_abi::operators::{Binary, Comparison, Unary};
use davit_python_abi::routines::Routine;

use super::operand::{Operand, Recipe};
use super::operations::Site;
use super::walker::Walker;
use super::wrapping::{is_mask, power_of_two_mask};
use crate::hir::Operation;
use crate::infer::{Atom, Rep, Test, Type, Width, numbers};

impl Operand {
    pub fn constant(&self) -> Option<i128> {
        match *self {
            Operand::Integer(number) => Some(number),
            _ => None,
        }
    }

    pub fn is_unsigned(&self) -> bool {
        matches!(self, Operand::Unsigned(_))
            || self.constant().is_some_and(|number| number > i64::MAX.into())
    }
}

impl Walker<'_, '_> {
    /// The operand as a machine integer or a constant, in which a `bool` counts as a number.
    pub fn integer(&mut self, operand: &Operand, ty: &Type, miss: BlockId) -> Operand {
        match operand {
            Operand::Signed(_) | Operand::Unsigned(_) | Operand::Integer(_) => operand.clone(),
            _ if ty.only() == Some(Atom::BOOL) => {
                let truth = self.held(operand, Rep::Bool, miss);
                Operand::Signed(self.widen(truth))
            }
            _ => {
                let rep = match ty.width {
                    Width::Small | Width::Big => Rep::Small,
                    Width::Signed => Rep::Signed,
                    Width::Unsigned => Rep::Unsigned,
                };
                Operand::held_as(rep, self.held(operand, rep, miss))
            }
        }
    }

    pub fn signed(&mut self, operand: &Operand, ty: &Type, miss: BlockId) -> Value {
        let integer = self.integer(operand, ty, miss);
        self.held(&integer, Rep::Signed, miss)
    }

    pub fn integer_arithmetic(&mut self, site: &Site, operator: Binary) {
        let [left, right] = [&site.operands[0], &site.operands[1]];
        let constants = left.constant().zip(right.constant());
        if let Some(folded) =
            constants.and_then(|(left, right)| numbers::fold(operator, left, right))
        {
            return self.give(Operand::Integer(folded));
        }
        if self.wraps[self.attempt.result] {
            return self.wrapped_arithmetic(site, operator);
        }
        if site.types.iter().all(|ty| ty.only() == Some(Atom::BOOL)) && site.result.has(Atom::BOOL)
        {
            let miss = self.miss();
            let [left, right] = [left, right].map(|operand| self.held(operand, Rep::Bool, miss));
            let result = self.binary(wrapping_op(operator), left, right);
            return self.give(Operand::Bool(result));
        }
        if operator == Binary::And && site.types.iter().all(|ty| ty.only() == Some(Atom::INT)) {
            let side = numbers::mask_side(site.types[0], site.types[1]);
            let (mask, other) = (&site.operands[side], &site.operands[1 - side]);
            let is_wide = matches!(other, Operand::Wrapped { .. })
                || site.types[1 - side].width == Width::Big;
            if is_wide && is_mask(site.types[side]) {
                return self.masked(other, mask, site.types[side]);
            }
        }
        if operator == Binary::Modulo && site.types[0].only() == Some(Atom::INT) {
            if let Some(mask) = power_of_two_mask(right.constant()) {
                return self.masked(left, &Operand::Integer(mask.into()), site.types[1]);
            }
            if let Operand::Wrapped { recipe, .. } = left {
                return self.modular_product(recipe, right, site.types[1]);
            }
        }

        let is_any_int = |ty: &&Type| ty.only() == Some(Atom::INT);
        let is_large = site.types.iter().chain([&site.result]).any(|ty| ty.width == Width::Big);
        if let Some((op, routine)) = exact_forms(operator)
            && is_large
            && site.types.iter().all(is_any_int)
        {
            return self.unbounded_arithmetic(site, op, routine);
        }
        let is_big = |ty: &&Type| ty.width == Width::Big || ty.is_sometimes_bool();
        self.attempt.rejoins |= is_big(&site.result) || site.types.iter().any(is_big);
        let miss = self.miss();
        let [left, right] =
            [0, 1].map(|index| self.integer(&site.operands[index], site.types[index], miss));
        let is_shift = matches!(operator, Binary::ShiftLeft | Binary::ShiftRight);
        let is_unsigned = left.is_unsigned()
            || !is_shift && right.is_unsigned()
            || operator == Binary::ShiftLeft && site.result.width == Width::Unsigned;
        let result = match operator {
            Binary::Divide => self.true_division(&left, &right, miss),
            Binary::Power => match right.constant() {
                Some(exponent @ 0..=3) => self.power(&left, exponent, miss),
                Some(..0) => return self.float_arithmetic(site, operator),
                _ => return self.leave_to_generic(),
            },
            _ if is_unsigned => self.unsigned_operation(operator, &left, &right, miss),
            _ => {
                let constant = right.constant();
                let [left, right] =
                    [&left, &right].map(|operand| self.held(operand, Rep::Signed, miss));
                Operand::Signed(self.signed_operation(operator, left, right, constant, miss))
            }
        };
        self.give(result);
    }

    /// Integers that outgrow a word are expected here, so they stay in the version.
    fn unbounded_arithmetic(&mut self, site: &Site, op: OverflowOp, routine: Routine) {
        let (large, other) = (self.block(), self.miss());
        let [left, right] =
            [0, 1].map(|index| self.signed(&site.operands[index], site.types[index], large));
        let result = self.exactly(op, left, right, large);
        self.give(Operand::Signed(result));
        self.switch_to(large);
        site.operands
            .iter()
            .for_each(|it| self.require_any(it, &[Test::Builtin(BuiltinClass::Int)], other));
        let words = self.all_boxed(&site.operands);
        let result = self.routine(routine, &words);
        self.give(Operand::Word(result));
    }

    fn signed_operation(
        &mut self,
        operator: Binary,
        left: Value,
        right: Value,
        constant: Option<i128>,
        miss: BlockId,
    ) -> Value {
        match operator {
            Binary::Add => self.exactly(OverflowOp::Add, left, right, miss),
            Binary::Subtract => self.exactly(OverflowOp::Sub, left, right, miss),
            Binary::Multiply => self.exactly(OverflowOp::Mul, left, right, miss),
            Binary::FloorDivide | Binary::Modulo => {
                self.floored(operator == Binary::Modulo, left, right, constant, miss)
            }
            Binary::ShiftLeft => self.shift_left(left, right, BinaryOp::SignedShiftRight, miss),
            Binary::ShiftRight => {
                self.require(GreaterEqual, right, 0, miss);
                let (is_short, longest) = (self.compare_imm(Less, right, 63), self.i64(63));
                let count = self.select(is_short, right, longest);
                self.binary(BinaryOp::SignedShiftRight, left, count)
            }
            _ => self.binary(wrapping_op(operator), left, right),
        }
    }

    fn unsigned_operation(
        &mut self,
        operator: Binary,
        left: &Operand,
        right: &Operand,
        miss: BlockId,
    ) -> Operand {
        if operator == Binary::And {
            // One operand is not negative, so neither is the result, whatever the other's sign.
            let is_short = |operand: &Operand| {
                operand.constant().is_some_and(|c| (0..=i64::MAX.into()).contains(&c))
            };
            let [first, second] = [left, right].map(|operand| match operand.constant() {
                Some(..0) => self.held(operand, Rep::Signed, miss),
                Some(_) => self.held(operand, Rep::Unsigned, miss),
                None => self.low_bits(operand, miss),
            });
            let result = self.and(first, second);
            return if is_short(left) || is_short(right) {
                Operand::Signed(result)
            } else {
                Operand::Unsigned(result)
            };
        }
        let fits_signed = operator == Binary::Modulo && !right.is_unsigned();
        let [left, right] = [left, right].map(|operand| self.held(operand, Rep::Unsigned, miss));
        let result = match operator {
            Binary::Add => {
                let sum = self.add(left, right);
                let carried = self.compare(Below, sum, left);
                self.exit_if(carried, miss);
                sum
            }
            Binary::Subtract => {
                let borrows = self.compare(Below, left, right);
                self.exit_if(borrows, miss);
                self.sub(left, right)
            }
            Binary::Multiply => {
                let either = self.or(left, right);
                self.require(GreaterEqual, either, 0, miss);
                self.exactly(OverflowOp::Mul, left, right, miss)
            }
            Binary::FloorDivide | Binary::Modulo => {
                self.require(NotEqual, right, 0, miss);
                self.binary(unsigned_division(operator == Binary::Modulo), left, right)
            }
            Binary::ShiftLeft => self.shift_left(left, right, BinaryOp::UnsignedShiftRight, miss),
            Binary::ShiftRight => {
                let shifted = self.binary(BinaryOp::UnsignedShiftRight, left, right);
                let (is_short, zero) = (self.compare_imm(Below, right, 64), self.i64(0));
                self.select(is_short, shifted, zero)
            }
            _ => self.binary(wrapping_op(operator), left, right),
        };
        if fits_signed { Operand::Signed(result) } else { Operand::Unsigned(result) }
    }

    pub fn exactly(&mut self, op: OverflowOp, left: Value, right: Value, miss: BlockId) -> Value {
        let (result, overflowed) = self.overflow(op, left, right);
        self.exit_if(overflowed, miss);
        result
    }

    fn shift_left(&mut self, number: Value, count: Value, undo: BinaryOp, miss: BlockId) -> Value {
        self.require(Below, count, 64, miss);
        let shifted = self.binary(BinaryOp::ShiftLeft, number, count);
        let restored = self.binary(undo, shifted, count);
        let is_whole = self.compare(Equal, restored, number);
        self.guard(is_whole, miss);
        shifted
    }

    /// The quotient or the remainder, as Python rounds them.
    pub fn floored(
        &mut self,
        is_remainder: bool,
        left: Value,
        right: Value,
        constant: Option<i128>,
        miss: BlockId,
    ) -> Value {
        if let Some(mask) = power_of_two_mask(constant) {
            return match is_remainder {
                true => self.binary_imm(BinaryOp::And, left, mask as i64),
                false => {
                    self.binary_imm(BinaryOp::SignedShiftRight, left, mask.count_ones().into())
                }
            };
        }
        self.require(NotEqual, right, 0, miss);
        let plain = |this: &mut super::emitter::Emitter| {
            let op = unsigned_division(is_remainder);
            if constant.is_some() {
                return this.binary(op, left, right);
            }
            // Many processors divide 32 bits several times faster than 64.
            let both = this.or(left, right);
            let is_short = this.compare_imm(BelowEqual, both, u32::MAX.into());
            let short = |this: &mut super::emitter::Emitter| {
                let [left, right] =
                    [left, right].map(|v| this.narrow(davit_midend::ir::Type::I32, v));
                let result = this.binary(op, left, right);
                this.widen(result)
            };
            this.either(is_short, false, short, |this| this.binary(op, left, right))
        };
        let signed = |this: &mut super::emitter::Emitter| {
            let (is_least, by_minus_one) =
                (this.equals(left, i64::MIN as u64), this.equals(right, u64::MAX));
            let overflows = this.and(is_least, by_minus_one);
            this.exit_if(overflows, miss);
            let quotient = this.binary(BinaryOp::SignedDiv, left, right);
            let whole = this.mul(quotient, right);
            let remainder = this.sub(left, whole);
            let signs = this.xor(remainder, right);
            let (differ, inexact) =
                (this.compare_imm(Less, signs, 0), this.compare_imm(NotEqual, remainder, 0));
            let rounds = this.and(differ, inexact);
            let (truncated, floored) = match is_remainder {
                true => (remainder, this.add(remainder, right)),
                false => (quotient, this.add_imm(quotient, -1)),
            };
            this.select(rounds, floored, truncated)
        };
        let signs = if constant.is_some_and(|c| c > 0) { left } else { self.or(left, right) };
        let is_plain = self.compare_imm(GreaterEqual, signs, 0);
        self.either(is_plain, true, plain, signed)
    }

    fn power(&mut self, base: &Operand, exponent: i128, miss: BlockId) -> Operand {
        let (base, one) = (self.held(base, Rep::Signed, miss), self.i64(1));
        let step = |power, _| self.exactly(OverflowOp::Mul, power, base, miss);
        Operand::Signed((0..exponent).fold(one, step))
    }

    /// These leave the version even under `try`: rejoining would mean computing the rest in full.
    fn wrapped_arithmetic(&mut self, site: &Site, operator: Binary) {
        let exit = self.exit();
        let left = self.low_bits(&site.operands[0], exit);
        let right = if operator == Binary::ShiftLeft {
            let count = self.signed(&site.operands[1], site.types[1], exit);
            self.require(Below, count, 64, exit);
            count
        } else {
            self.low_bits(&site.operands[1], exit)
        };
        let low = self.binary(wrapping_op(operator), left, right);
        let recipe = Rc::new(Recipe {
            operation: Operation::Binary(operator),
            operands: site.operands.clone(),
        });
        self.give(Operand::Wrapped { low, recipe });
    }

    fn masked(&mut self, number: &Operand, mask: &Operand, mask_type: &Type) {
        let miss = self.miss();
        let (low, mask) = (self.low_bits(number, miss), self.integer(mask, mask_type, miss));
        let bits = self.held(&mask, Rep::Unsigned, miss);
        let result = self.and(low, bits);
        self.give(if mask.is_unsigned() {
            Operand::Unsigned(result)
        } else {
            Operand::Signed(result)
        });
    }

    pub fn integer_comparison(&mut self, site: &Site, operator: Comparison) {
        self.attempt.rejoins |=
            (site.types.iter()).any(|ty| ty.width == Width::Big || ty.is_sometimes_bool());
        let miss = self.miss();
        let operands =
            [0, 1].map(|index| self.integer(&site.operands[index], site.types[index], miss));
        let is_unsigned = operands.iter().any(Operand::is_unsigned);
        let rep = if is_unsigned { Rep::Unsigned } else { Rep::Signed };
        let [left, right] = operands.map(|operand| self.held(&operand, rep, miss));
        let result = self.compare(condition(operator, is_unsigned), left, right);
        self.give(Operand::Bool(result));
    }

    pub fn integer_unary(&mut self, site: &Site, operator: Unary) {
        let operand = &site.operands[0];
        if let Some(folded) =
            operand.constant().and_then(|number| numbers::fold_unary(operator, number))
        {
            return self.give(Operand::Integer(folded));
        }
        if self.wraps[self.attempt.result] {
            let exit = self.exit();
            let low = self.low_bits(operand, exit);
            let low = self
                .unary(if operator == Unary::Negate { UnaryOp::Neg } else { UnaryOp::Not }, low);
            let recipe =
                Rc::new(Recipe { operation: site.operation, operands: site.operands.clone() });
            return self.give(Operand::Wrapped { low, recipe });
        }
        self.attempt.rejoins |= site.result.width == Width::Big;
        let miss = self.miss();
        let (number, zero) = (self.signed(operand, site.types[0], miss), self.i64(0));
        let result = match operator {
            Unary::Negate => self.exactly(OverflowOp::Sub, zero, number, miss),
            Unary::Plus => number,
            Unary::Invert => self.unary(UnaryOp::Not, number),
        };
        self.give(Operand::Signed(result));
    }
}

fn exact_forms(operator: Binary) -> Option<(OverflowOp, Routine)> {
    match operator {
        Binary::Add => Some((OverflowOp::Add, Routine::IntAdd)),
        Binary::Subtract => Some((OverflowOp::Sub, Routine::IntSubtract)),
        Binary::Multiply => Some((OverflowOp::Mul, Routine::IntMultiply)),
        _ => None,
    }
}

fn wrapping_op(operator: Binary) -> BinaryOp {
    match operator {
        Binary::Add => BinaryOp::Add,
        Binary::Subtract => BinaryOp::Sub,
        Binary::Multiply => BinaryOp::Mul,
        Binary::ShiftLeft => BinaryOp::ShiftLeft,
        Binary::And => BinaryOp::And,
        Binary::Or => BinaryOp::Or,
        Binary::Xor => BinaryOp::Xor,
        _ => unreachable!("{operator:?} does not wrap"),
    }
}

fn unsigned_division(is_remainder: bool) -> BinaryOp {
    if is_remainder { BinaryOp::UnsignedRem } else { BinaryOp::UnsignedDiv }
}

pub fn condition(operator: Comparison, is_unsigned: bool) -> IntCondition {
    let (signed, unsigned) = match operator {
        Comparison::Equal => (Equal, Equal),
        Comparison::NotEqual => (NotEqual, NotEqual),
        Comparison::Less => (Less, Below),
        Comparison::LessEqual => (LessEqual, BelowEqual),
        Comparison::Greater => (Greater, Above),
        Comparison::GreaterEqual => (GreaterEqual, AboveEqual),
    };
    if is_unsigned { unsigned } else { signed }
}
