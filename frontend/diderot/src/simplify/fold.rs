//! Computes operations on constants.

use crate::tensor::{Arithmetic, Machine, Math, Tensor};
use crate::tree::{Comparison, Op, Operand, Source};
use crate::types::{Precision, Type};

/// What would fail is left to do so at run time, if it is reached.
pub fn fold(op: &Op, operands: &[Operand], ty: &Type, mut precision: Precision) -> Option<Operand> {
    if operands.iter().any(|operand| operand.variable().is_some()) {
        return None;
    }
    let int = |index: usize| operands[index].as_int();
    let source = match op {
        Op::Not => Source::Int(int(0)? ^ 1),
        Op::Compare(comparison) => {
            Source::Int(compare(*comparison, &operands[0], &operands[1], precision)?.into())
        }
        Op::Int(op) => Source::Int(precision.wrap(integer(*op, int(0)?, int(1)?)?)),
        Op::Remainder => Source::Int(int(0)?.wrapping_rem(int(1).filter(|&divisor| divisor != 0)?)),
        Op::ToReal => return Some(Operand::real(int(0)? as f64)),
        Op::Tensor(op) => {
            let tensors = operands
                .iter()
                .map(|operand| tensor(operand, precision))
                .collect::<Option<Vec<_>>>()?;
            let result = precision.apply(op, &tensors);
            return Some(Operand::tensor(&result.shape, |index| result.parts[index]));
        }
        Op::Items => Source::Items(operands.into()),
        Op::Item => {
            let Source::Items(items) = &operands[0].source else { return None };
            return items.get(usize::try_from(int(1)?).ok()?).cloned();
        }
        _ => return None,
    };
    Some(Operand { ty: ty.clone(), source })
}

fn tensor(operand: &Operand, precision: Precision) -> Option<Tensor<f64>> {
    let parts = operand.as_reals()?.into_iter().map(|number| precision.round(number)).collect();
    Some(Tensor { shape: operand.ty.extents(), parts })
}

fn integer(op: Arithmetic, left: i64, right: i64) -> Option<i64> {
    Some(match op {
        Arithmetic::Add => left.wrapping_add(right),
        Arithmetic::Subtract => left.wrapping_sub(right),
        Arithmetic::Multiply => left.wrapping_mul(right),
        Arithmetic::Divide => (right != 0).then(|| left.wrapping_div(right))?,
        Arithmetic::Min => left.min(right),
        Arithmetic::Max => left.max(right),
    })
}

fn compare(
    comparison: Comparison,
    left: &Operand,
    right: &Operand,
    precision: Precision,
) -> Option<bool> {
    let order = match (&left.source, &right.source) {
        (Source::Int(left), Source::Int(right)) => left.partial_cmp(right),
        (Source::Text(left), Source::Text(right)) => left.partial_cmp(right),
        _ => tensor(left, precision)?.parts.partial_cmp(&tensor(right, precision)?.parts),
    };
    Some(order.map_or(comparison == Comparison::NotEqual, |order| match comparison {
        Comparison::Less => order.is_lt(),
        Comparison::LessEqual => order.is_le(),
        Comparison::Equal => order.is_eq(),
        Comparison::NotEqual => order.is_ne(),
        Comparison::GreaterEqual => order.is_ge(),
        Comparison::Greater => order.is_gt(),
    }))
}

/// A machine whose vectors have one lane.
impl Machine for Precision {
    type Value = f64;

    fn lanes(&self) -> usize {
        1
    }

    fn pack(&mut self, scalars: &[f64]) -> f64 {
        scalars[0]
    }

    fn extract(&mut self, vector: f64, _: usize) -> f64 {
        vector
    }

    fn sum_lanes(&mut self, vector: f64, _: usize) -> f64 {
        vector
    }

    fn arithmetic(&mut self, op: Arithmetic, left: f64, right: f64) -> f64 {
        self.round(match op {
            Arithmetic::Add => left + right,
            Arithmetic::Subtract => left - right,
            Arithmetic::Multiply => left * right,
            Arithmetic::Divide => left / right,
            Arithmetic::Min if right < left => right,
            Arithmetic::Max if right > left => right,
            Arithmetic::Min | Arithmetic::Max => left,
        })
    }

    fn negate(&mut self, value: f64) -> f64 {
        -value
    }

    fn math(&mut self, function: Math, scalars: &[f64]) -> f64 {
        self.round(function.evaluate(scalars))
    }
}
