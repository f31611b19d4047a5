//! Constants. An operation on constants is folded as it is emitted, so a static expression is one
//! that elaborates to a constant stream.

use std::sync::Arc;

use davit_accuracy::{Exact, Operator};

use super::builder::{Mode, Value};
use super::names::ItemId;
use super::types::UNKNOWN;
use super::{Builder, Globals};
use crate::clocked::{Binary, Constant, Operation, Type, Unary};
use crate::fault::{Result, fail};
use crate::tree::{self, Expression, Item};

impl Globals<'_> {
    pub(super) fn constant(&mut self, id: ItemId) -> Result<(Type, Constant)> {
        if let Some(known) = self.constants.get(&id) {
            return Ok(known.clone());
        }
        let Item::Constant(name, ty, value) = self.item(id) else {
            unreachable!("it is a constant's id")
        };
        let (ty, value) = self.define(id, name, |builder| builder.declared_constant(ty, value))?;
        let value = value.expect("only a generic node has unknown constants");
        Ok(self.constants.entry(id).or_insert((ty, value)).clone())
    }
}

impl<'t> Builder<'_, 't> {
    pub(super) fn declared_constant(
        &mut self,
        ty: &'t Option<tree::Type>,
        value: &'t Expression,
    ) -> Result<(Type, Option<Constant>)> {
        let ty = ty.as_ref().map(|ty| self.resolve_type(ty)).transpose()?;
        self.evaluate(value, ty.as_ref())
    }

    /// The value is missing if it depends on a parameter of a generic node.
    pub(super) fn evaluate(
        &mut self,
        expression: &'t Expression,
        expected: Option<&Type>,
    ) -> Result<(Type, Option<Constant>)> {
        self.scratch(Mode::Static, |builder| {
            let value = builder.single(expression)?;
            expected.map(|ty| builder.expect(value, ty)).transpose()?;
            Ok((builder.ty(value).clone(), builder.require_constant(value)?))
        })
    }

    pub(super) fn require_constant(&self, mut value: Value) -> Result<Option<Constant>> {
        if self.known(value).is_some() || self.draft.is_generic {
            return Ok(self.known(value).cloned());
        }
        // Blame the innermost part that could not be folded.
        loop {
            let stream = self.stream(value.stream);
            let operands = stream.operands.iter().filter(|&&operand| operand < value.stream);
            let mut parts = operands.map(|&id| Value { stream: id, span: self.stream(id).span });
            match (parts.find(|&part| self.known(part).is_none()), &stream.operation) {
                (Some(part), _) if self.mode == Mode::Static => value = part,
                (None, Operation::Binary(Binary::Divide | Binary::Remainder))
                    if stream.ty == Type::Int =>
                {
                    return fail(value.span, "this constant divides by zero");
                }
                _ => return fail(value.span, "this must be known when compiling"),
            }
        }
    }

    pub(super) fn integer(&mut self, expression: &'t Expression) -> Result<Option<i32>> {
        match self.evaluate(expression, Some(&Type::Int))? {
            (_, Some(Constant::Int(value))) => Ok(Some(value)),
            _ => Ok(None),
        }
    }

    pub(super) fn length(&mut self, size: &'t Expression) -> Result<u32> {
        match self.integer(size)? {
            None => Ok(UNKNOWN),
            Some(length @ 1..) => Ok(length as u32),
            Some(length) => fail(size.span, format!("an array cannot have {length} elements")),
        }
    }

    /// A variable has a clock of its own, so it is not a constant even if its equation is.
    pub(super) fn known(&self, value: Value) -> Option<&Constant> {
        match &self.stream(value.stream).operation {
            Operation::Constant(constant) if self.draft.notes[value.stream].variable.is_none() => {
                Some(constant)
            }
            _ => None,
        }
    }

    /// Float arithmetic and copies of arrays are left to later passes, unless a constant is needed.
    pub(super) fn fold(
        &self,
        operation: &Operation,
        operands: &[Value],
        ty: &Type,
    ) -> Option<Constant> {
        let first = self.known(*operands.first()?)?;
        let is_needed = self.mode == Mode::Static;
        if let (Operation::If, Constant::Bool(holds), true) = (operation, first, is_needed) {
            return self.known(operands[if *holds { 1 } else { 2 }]).cloned();
        }
        let all: Vec<&Constant> = operands.iter().map(|&v| self.known(v)).collect::<Option<_>>()?;
        let elements = |index: usize| {
            let Type::Array(_, length) = self.ty(operands[index]) else { return None };
            let array = all[index];
            Some((0..*length).filter_map(move |at| part(array, at)))
        };
        match (operation, &all[..]) {
            (Operation::Unary(unary), [operand]) => fold_unary(*unary, operand, ty),
            (Operation::Binary(_), [Constant::Float(..), _]) if !is_needed => None,
            (Operation::Binary(binary), [left, right]) => fold_binary(*binary, left, right, ty),
            (Operation::Build, _) => Some(Constant::Parts(all.into_iter().cloned().collect())),
            (Operation::Repeat, _) => Some(Constant::Repeat(Arc::new(first.clone()))),
            (Operation::Part(index), _) => part(first, *index),
            _ if !is_needed || matches!(ty, Type::Array(_, UNKNOWN)) => None,
            (Operation::Concatenate, _) => {
                Some(Constant::Parts(elements(0)?.chain(elements(1)?).collect()))
            }
            (Operation::Slice(from), _) => {
                let Type::Array(_, length) = ty else { return None };
                let slice = elements(0)?.skip(*from as usize).take(*length as usize);
                Some(Constant::Parts(slice.collect()))
            }
            _ => None,
        }
    }
}

pub fn part(aggregate: &Constant, index: u32) -> Option<Constant> {
    match aggregate {
        Constant::Parts(parts) => parts.get(index as usize).cloned(),
        Constant::Repeat(element) => Some((**element).clone()),
        _ => None,
    }
}

/// One operation in 64 bits and then rounded to 32 gives what it would in 32.
fn float(value: f64, exact: Option<Exact>, ty: &Type) -> Constant {
    let exact = exact.or_else(|| Exact::of(value)).unwrap_or_default();
    Constant::Float(
        if *ty == Type::Float32 { f64::from(value as f32) } else { value },
        exact.into(),
    )
}

fn fold_unary(unary: Unary, operand: &Constant, ty: &Type) -> Option<Constant> {
    Some(match (unary, operand) {
        (Unary::Negate, Constant::Int(value)) => Constant::Int(value.wrapping_neg()),
        (Unary::Negate, Constant::Float(value, exact)) => {
            float(-value, Exact::apply(Operator::Negate, &[exact]), ty)
        }
        (Unary::Not, Constant::Int(bits)) => Constant::Int(!bits),
        (Unary::Not, Constant::Bool(value)) => Constant::Bool(!value),
        (Unary::Convert, Constant::Int(value)) => float(f64::from(*value), None, ty),
        (Unary::Convert, Constant::Float(value, _)) => Constant::Int(*value as i32),
        _ => return None,
    })
}

fn fold_binary(binary: Binary, left: &Constant, right: &Constant, ty: &Type) -> Option<Constant> {
    use Binary::*;
    use Constant::{Bool, Float, Int};
    fn compare<T: PartialOrd>(binary: Binary, a: T, b: T) -> Option<Constant> {
        Some(Bool(match binary {
            Equal => a == b,
            NotEqual => a != b,
            Less => a < b,
            LessEqual => a <= b,
            Greater => a > b,
            GreaterEqual => a >= b,
            _ => return None,
        }))
    }
    match (left, right) {
        (&Int(a), &Int(b)) => Some(Int(match binary {
            Add => a.wrapping_add(b),
            Subtract => a.wrapping_sub(b),
            Multiply => a.wrapping_mul(b),
            Divide if b != 0 => a.wrapping_div(b),
            Remainder if b != 0 => a.wrapping_rem(b),
            And => a & b,
            Or => a | b,
            ShiftLeft => a.wrapping_shl(b as u32),
            ShiftRight => a.wrapping_shr(b as u32),
            _ => return compare(binary, a, b),
        })),
        (Float(a, first), Float(b, second)) => {
            let (value, operator) = match binary {
                Add => (a + b, Operator::Add),
                Subtract => (a - b, Operator::Subtract),
                Multiply => (a * b, Operator::Multiply),
                Divide => (a / b, Operator::Divide),
                _ => return compare(binary, a, b),
            };
            Some(float(value, Exact::apply(operator, &[first, second]), ty))
        }
        (&Bool(a), &Bool(b)) => Some(Bool(match binary {
            And => a && b,
            Or => a || b,
            Xor => a != b,
            Implies => !a || b,
            _ => return compare(binary, a, b),
        })),
        _ => None,
    }
}
