//! `x ** 2` and `x ** 0.5` without the C library's `pow`, but with its very result.
//!
//! For results between 1e-60 and 1e60, glibc's `pow` is within 0.518 of a unit in the last place.
//! So it agrees with a correctly rounded product or root unless the exact value is nearly halfway
//! between two floats. One time in twenty that cannot be ruled out, and `pow` is called after all.

use davit_midend::ir::{BinaryOp, BlockId, Conversion, FloatCondition, Type, UnaryOp, Value};
use davit_python_abi::value;

use super::operand::Operand;
use super::walker::Walker;

/// An error that is still lost in rounding once it is this much larger is under 0.477 of a unit.
const MARGIN: f64 = 1.05;
const RANGE: [f64; 2] = [1e-60, 1e60];

impl Walker<'_, '_> {
    /// `exponent` is the second of `numbers`, as it was written.
    pub fn float_power(&mut self, numbers: [Value; 2], exponent: &Operand, miss: BlockId) -> Value {
        let base = numbers[0];
        let is = |number| matches!(*exponent, Operand::Immediate(word) if word == value::from_float(number));
        let (rounded, error) = if exponent.constant() == Some(2) || is(2.0) {
            self.square(base)
        } else if is(0.5) {
            let root = self.unary(UnaryOp::Sqrt, base);
            let (square, lost) = self.square(root);
            let (excess, slope) = (self.float_sub(base, square), self.float_add(root, root));
            let excess = self.float_sub(excess, lost);
            (root, self.float_div(excess, slope))
        } else {
            return self.finite_libm("pow", &numbers, miss);
        };
        let (small, unsure, join) = (self.cold_block(), self.cold_block(), self.block());
        self.require_float(FloatCondition::Greater, rounded, RANGE[0], small);
        self.require_float(FloatCondition::Less, rounded, RANGE[1], unsure);
        let margin = self.f64(MARGIN);
        let error = self.float_mul(error, margin);
        let nudged = self.float_add(rounded, error);
        let is_sure = self.float_compare(FloatCondition::Equal, nudged, rounded);
        self.guard(is_sure, unsure);
        self.jump(join, &[rounded]);

        self.switch_to(small);
        self.require_float(FloatCondition::Equal, base, 0.0, unsure);
        let zero = self.f64(0.0);
        self.jump(join, &[zero]);
        self.switch_to(unsure);
        let exact = self.finite_libm("pow", &numbers, miss);
        self.jump(join, &[exact]);
        self.switch_to(join);
        self.block_param(join, Type::F64)
    }

    /// The rounded square, and very nearly what the rounding lost.
    fn square(&mut self, number: Value) -> (Value, Value) {
        // The first 26 bits have an exact square.
        let bits = self.convert(Conversion::Bitcast, Type::I64, number);
        let high = self.binary_imm(BinaryOp::And, bits, -1 << 27);
        let high = self.convert(Conversion::Bitcast, Type::F64, high);
        let (rounded, exact) = (self.float_mul(number, number), self.float_mul(high, high));
        let (low, sum) = (self.float_sub(number, high), self.float_add(number, high));
        let (short, rest) = (self.float_sub(exact, rounded), self.float_mul(low, sum));
        (rounded, self.float_add(short, rest))
    }
}
