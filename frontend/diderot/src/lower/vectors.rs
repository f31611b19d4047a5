//! Tensor algebra on the IR's vectors.

use davit_midend::ir::{BinaryOp, Effects, LaneOp, Signature, Type, UnaryOp, Value};

use super::code::Code;
use crate::tensor::{Arithmetic, Machine, Math};

impl Machine for Code<'_, '_> {
    type Value = Value;

    fn lanes(&self) -> usize {
        self.real().vector().lanes()
    }

    /// Spare lanes repeat the first, so they meet no slow number that it does not.
    fn pack(&mut self, scalars: &[Value]) -> Value {
        let filled = self.builder.lanes(LaneOp::Splat, &scalars[..1]);
        let others = scalars.iter().zip(0..).skip(1);
        others.fold(filled, |vector, (&scalar, lane)| {
            self.builder.lanes(LaneOp::Insert(lane), &[vector, scalar])
        })
    }

    fn extract(&mut self, vector: Value, lane: usize) -> Value {
        self.builder.lanes(LaneOp::Extract(lane as u8), &[vector])
    }

    fn sum_lanes(&mut self, vector: Value, count: usize) -> Value {
        if count == 4 {
            let folded = self.fold_halves(vector);
            return self.sum_lanes(folded, 2);
        }
        let first = self.extract(vector, 0);
        (1..count).fold(first, |sum, lane| {
            let term = self.extract(vector, lane);
            self.builder.float_add(sum, term)
        })
    }

    fn arithmetic(&mut self, op: Arithmetic, left: Value, right: Value) -> Value {
        match op {
            Arithmetic::Add => self.builder.float_add(left, right),
            Arithmetic::Subtract => self.builder.float_sub(left, right),
            Arithmetic::Multiply => self.builder.float_mul(left, right),
            Arithmetic::Divide => self.builder.float_div(left, right),
            Arithmetic::Min => self.builder.binary(BinaryOp::FloatMin, right, left),
            Arithmetic::Max => self.builder.binary(BinaryOp::FloatMax, right, left),
        }
    }

    fn negate(&mut self, value: Value) -> Value {
        self.builder.unary(UnaryOp::FloatNeg, value)
    }

    fn math(&mut self, function: Math, scalars: &[Value]) -> Value {
        let op = match function {
            Math::Abs => UnaryOp::FloatAbs,
            Math::Sqrt => UnaryOp::Sqrt,
            Math::Floor => UnaryOp::Floor,
            Math::Ceil => UnaryOp::Ceil,
            Math::Trunc => UnaryOp::Trunc,
            _ => {
                let real = self.real();
                let name =
                    format!("{}{}", function.name(), if real == Type::F32 { "f" } else { "" });
                let callee = self.unit.import(
                    &name,
                    Signature::new(&vec![real; scalars.len()], &[real]),
                    Effects::PURE,
                );
                return self.call(callee, scalars)[0];
            }
        };
        self.builder.unary(op, scalars[0])
    }
}

impl Code<'_, '_> {
    /// Adds the upper two of four lanes to the lower two, and the lower to the upper.
    pub fn fold_halves(&mut self, vector: Value) -> Value {
        let swapped = self.builder.lanes(LaneOp::Shuffle([2, 3, 0, 1]), &[vector, vector]);
        self.builder.float_add(vector, swapped)
    }

    /// The vector that has one lane of `vector` in all of its own.
    pub fn spread(&mut self, vector: Value, lane: usize) -> Value {
        let lanes = [0, 1, 2, 3].map(|index| if index < self.lanes() { lane as u8 } else { 0 });
        self.builder.lanes(LaneOp::Shuffle(lanes), &[vector, vector])
    }
}
