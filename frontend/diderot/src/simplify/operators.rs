//! The unary and binary operators, on values and on fields alike.

use super::{Simplifier, Term};
use crate::Result;
use crate::tensor::{Arithmetic, Math, TensorOp};
use crate::tree::{COMPARISONS, Comparison, Op, Operand};
use crate::types::{Shape, Type};

use super::fields::article;

/// Higher whole powers lose more by repeated rounding than they gain in speed.
const MAX_MULTIPLIED_POWER: u64 = 128;

impl Simplifier<'_, '_> {
    /// The shape of a number, a tensor or a field's values.
    pub(super) fn shape_of(&self, term: &Term) -> Option<Shape> {
        let ty = self.type_of(term);
        matches!(ty, Type::Int | Type::Tensor(_) | Type::Field(..)).then(|| ty.extents())
    }

    pub(super) fn unary(&mut self, operator: &str, term: Term) -> Result<Term> {
        match (operator, self.type_of(&term), self.shape_of(&term)) {
            ("!", Type::Bool, _) => {
                Ok(self.compute(Op::Not, vec![self.data(term)?], Type::Bool).into())
            }
            ("-", Type::Int, _) => self.binary("-", Operand::int(0).into(), term),
            ("-", _, Some(_)) => self.apply(TensorOp::Negate, &[term]),
            ("|", Type::Int, _) => {
                let negated = self.unary("-", term.clone())?;
                self.arithmetic(Arithmetic::Max, term, negated)
            }
            ("|", _, Some(shape)) if shape.is_empty() => {
                self.apply(TensorOp::Math(Math::Abs), &[term])
            }
            ("|", _, Some(shape)) => {
                let square = self.apply(TensorOp::Contract(shape.len()), &[term.clone(), term])?;
                self.apply(TensorOp::Math(Math::Sqrt), &[square])
            }
            ("|", ty, _) => self.fail(format!("{} has no norm", article(&ty))),
            ("!" | "-", ty, _) => {
                self.fail(format!("`{operator}` does not apply to {}", article(&ty)))
            }
            _ => self.differentiate(operator, term),
        }
    }

    pub(super) fn binary(&mut self, operator: &str, left: Term, right: Term) -> Result<Term> {
        let types = [self.type_of(&left), self.type_of(&right)];
        let shapes = self.shape_of(&left).zip(self.shape_of(&right));
        let comparison = COMPARISONS.iter().find(|(symbol, _)| *symbol == operator);
        let result = match (operator, left, right) {
            ("⊛", Term::Image(image), Term::Kernel(kernel, continuity))
            | ("⊛", Term::Kernel(kernel, continuity), Term::Image(image)) => {
                Some(self.convolve(image, kernel, continuity)?)
            }
            ("∘", Term::Field(outer), Term::Field(inner)) => Some(self.compose(outer, inner)?),
            ("@", Term::Data(left), Term::Data(right)) => self.join(left, right)?.map(Term::Data),
            ("%", Term::Data(left), Term::Data(right)) if types == [Type::Int, Type::Int] => {
                Some(self.compute(Op::Remainder, vec![left, right], Type::Int).into())
            }
            (_, Term::Data(left), Term::Data(right)) if let Some(&(_, comparison)) = comparison => {
                self.compare(comparison, left, right)?
            }
            (_, left, right) => match &shapes {
                Some((first, second)) => {
                    self.tensor_operator(operator, [left, right], first, second)?
                }
                None => None,
            },
        };
        let is_about_shapes = shapes.is_some() && ["+", "-", "•", ":", "×"].contains(&operator);
        let error = || {
            let [left, right] = types.each_ref().map(article);
            let reason = if is_about_shapes { "the shapes do not match: " } else { "" };
            self.fail(format!("{reason}`{operator}` does not apply to {left} and {right}"))
        };
        result.map_or_else(error, Ok)
    }

    fn tensor_operator(
        &mut self,
        operator: &str,
        [left, right]: [Term; 2],
        first: &[usize],
        second: &[usize],
    ) -> Result<Option<Term>> {
        let meet = |axes: usize| second.len() >= axes && first.ends_with(&second[..axes]);
        let op = match operator {
            "+" if first == second => TensorOp::ADD,
            "-" if first == second => TensorOp::SUBTRACT,
            "*" if first.is_empty() || second.is_empty() => TensorOp::MULTIPLY,
            "/" if second.is_empty() => TensorOp::DIVIDE,
            "⊗" if !first.is_empty() && !second.is_empty() => TensorOp::Contract(0),
            "•" if meet(1) => TensorOp::Contract(1),
            ":" if meet(2) => TensorOp::Contract(2),
            "×" if first == second && matches!(first, [2 | 3]) => TensorOp::Cross,
            "^" if first.is_empty() && second.is_empty() => {
                return self.power(left, right).map(Some);
            }
            _ => return Ok(None),
        };
        Ok(Some(match op {
            TensorOp::Arithmetic(op) => self.arithmetic(op, left, right)?,
            _ => self.apply(op, &[left, right])?,
        }))
    }

    /// On integers if both are. The shapes must suit the operation.
    pub(super) fn arithmetic(&mut self, op: Arithmetic, left: Term, right: Term) -> Result<Term> {
        match (left, right) {
            (Term::Data(left), Term::Data(right))
                if left.ty == Type::Int && right.ty == Type::Int =>
            {
                Ok(self.compute(Op::Int(op), vec![left, right], Type::Int).into())
            }
            (left, right) => {
                let terms = [left, right].map(|term| self.numeric(term));
                self.apply(TensorOp::Arithmetic(op), &terms)
            }
        }
    }

    pub(super) fn total(&mut self, terms: Vec<Term>) -> Result<Term> {
        terms[1..]
            .iter()
            .try_fold(terms[0].clone(), |sum, term| self.apply(TensorOp::ADD, &[sum, term.clone()]))
    }

    fn power(&mut self, base: Term, exponent: Term) -> Result<Term> {
        let whole = if let Term::Data(operand) = &exponent { operand.as_int() } else { None };
        let base = self.numeric(base);
        let Some(whole) =
            whole.filter(|it| (1..=MAX_MULTIPLIED_POWER).contains(&it.unsigned_abs()))
        else {
            let exponent = self.numeric(exponent);
            return self.apply(TensorOp::Math(Math::Pow), &[base, exponent]);
        };
        let mut power = base.clone();
        for bit in (0..whole.unsigned_abs().ilog2()).rev() {
            power = self.apply(TensorOp::MULTIPLY, &[power.clone(), power])?;
            if whole.unsigned_abs() >> bit & 1 == 1 {
                power = self.apply(TensorOp::MULTIPLY, &[power, base.clone()])?;
            }
        }
        if whole < 0 {
            self.apply(TensorOp::DIVIDE, &[Operand::real(1.0).into(), power])
        } else {
            Ok(power)
        }
    }

    fn compare(
        &mut self,
        comparison: Comparison,
        left: Operand,
        right: Operand,
    ) -> Result<Option<Term>> {
        let is_equality = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        let ty = match (&left.ty, &right.ty) {
            (Type::Int, Type::Int) => Type::Int,
            (Type::Bool, Type::Bool) | (Type::String, Type::String) if is_equality => {
                left.ty.clone()
            }
            _ if [&left, &right].iter().all(|it| super::coercion::fits(&it.ty, &Type::REAL)) => {
                Type::REAL
            }
            _ => return Ok(None),
        };
        let operands =
            vec![self.coerce_data(left.into(), &ty)?, self.coerce_data(right.into(), &ty)?];
        Ok(Some(self.compute(Op::Compare(comparison), operands, Type::Bool).into()))
    }
}
