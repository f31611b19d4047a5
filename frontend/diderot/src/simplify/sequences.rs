//! Sequences, and the loops that `foreach`, comprehensions and reductions all become.

use davit_diderot_abi::Scalar;

use super::coercion::{fits, is_empty};
use super::fields::article;
use super::{Binding, Fragment, Simplifier, Term};
use crate::syntax::{Expression, ExpressionKind as Kind, Iteration};
use crate::tensor::Arithmetic;
use crate::tree::{Action, Home, Op, Operand, Var};
use crate::types::Type;
use crate::{Result, error};

pub const REDUCTIONS: [&str; 7] = ["all", "exists", "max", "mean", "min", "product", "sum"];

/// A loop that is not yet part of the body, so that code can still go before it and at its end.
pub struct Loop {
    item: Var,
    over: Vec<Operand>,
    fragment: Fragment,
}

impl Loop {
    pub fn action(self) -> Action {
        Action::Foreach(self.item, self.over, self.fragment.body)
    }
}

impl<'a> Simplifier<'a, '_> {
    pub(super) fn sequence(&mut self, items: Vec<Term>) -> Result<Operand> {
        if items.is_empty() {
            return Ok(Operand::zero(&Type::dynamic(Type::Bool)));
        }
        let element = self.common_type(&items)?;
        let ty = self.sequence_type(element.clone(), Some(items.len()))?;
        let operands = items
            .into_iter()
            .map(|item| self.coerce_data(item, &element))
            .collect::<Result<_>>()?;
        Ok(self.compute(Op::Items, operands, ty))
    }

    pub(super) fn length(&mut self, sequence: &Operand) -> Operand {
        match sequence.ty {
            Type::Sequence(_, Some(length)) => Operand::int(length as i64),
            _ => self.compute(Op::Length, vec![sequence.clone()], Type::Int),
        }
    }

    pub(super) fn item(&mut self, whole: Operand, index: Operand) -> Operand {
        let (element, _) = whole.ty.element().expect("it can be indexed");
        self.compute(Op::Item, vec![whole, index], element)
    }

    /// Converts the elements of a sequence that fits `ty`, and makes it dynamic if need be.
    pub(super) fn convert_sequence(&mut self, sequence: Operand, ty: &Type) -> Result<Operand> {
        let (Some((found, length)), Some((wanted, _))) = (sequence.ty.element(), ty.element())
        else {
            unreachable!("both are sequences")
        };
        let converted = match length {
            _ if found == wanted => sequence,
            Some(length) => {
                let items = (0..length).map(|index| {
                    let item = self.item(sequence.clone(), Operand::int(index as i64));
                    self.coerce(item.into(), &wanted)
                });
                let items = items.collect::<Result<_>>()?;
                self.sequence(items)?
            }
            None => {
                let (each, item) =
                    self.each(vec![sequence], "", |this, item| this.coerce(item.into(), &wanted))?;
                return self.collect(each, item);
            }
        };
        Ok(if converted.ty == *ty {
            converted
        } else {
            self.compute(Op::Join, vec![Operand::zero(ty), converted], ty.clone())
        })
    }

    /// Joins two sequences, or a sequence and an element in either order.
    pub(super) fn join(&mut self, left: Operand, right: Operand) -> Result<Option<Operand>> {
        let element_of = |it: &Operand| match &it.ty {
            Type::Sequence(element, _) if !is_empty(it) => Some(Type::clone(element)),
            _ => None,
        };
        let is_sequence = |it: &Operand| matches!(it.ty, Type::Sequence(..));
        let candidates =
            [element_of(&left), element_of(&right), Some(left.ty.clone()), Some(right.ty.clone())];
        let suits = |element: &Type| {
            let whole = Type::dynamic(element.clone());
            let is_whole =
                [&left, &right].map(|it| is_empty(it) || is_sequence(it) && fits(&it.ty, &whole));
            let are_parts = [&left, &right]
                .iter()
                .zip(is_whole)
                .all(|(it, whole)| whole || fits(&it.ty, element));
            (element.is_value() && !element.is_dynamic() && are_parts && is_whole.contains(&true))
                .then_some((whole, is_whole))
        };
        let Some((ty, is_whole)) = candidates.iter().flatten().find_map(suits) else {
            return Ok(None);
        };
        let [left, right] = [(left, is_whole[0]), (right, is_whole[1])]
            .map(|(it, is_whole)| if is_whole { Ok(it) } else { self.sequence(vec![it.into()]) });
        let (left, right) = (self.coerce_data(left?.into(), &ty)?, right?);
        let (Type::Sequence(element, _), Type::Sequence(_, length)) = (&ty, &right.ty) else {
            unreachable!("both are sequences")
        };
        let right =
            self.coerce_data(right.clone().into(), &Type::Sequence(element.clone(), *length))?;
        Ok(Some(self.compute(Op::Join, vec![left, right], ty)))
    }

    /// What a loop over `expression` needs: the ends of a range, or a sequence.
    pub(super) fn domain(&mut self, expression: &'a Expression<'a>) -> Result<Vec<Operand>> {
        if let Kind::Binary("..", first, last) = &*expression.kind {
            return Ok(vec![self.data_as(first, &Type::Int)?, self.data_as(last, &Type::Int)?]);
        }
        match self.expression(expression)? {
            Term::Data(sequence @ Operand { ty: Type::Sequence(..), .. }) => {
                // The loop's body may assign to it.
                let is_mutable =
                    sequence.variable().is_some_and(|it| self.variables[it].is_mutable);
                Ok(vec![if is_mutable {
                    self.compute(Op::Copy, vec![sequence.clone()], sequence.ty)
                } else {
                    sequence
                }])
            }
            other => error(
                expression.span,
                format!("expected a sequence or a range, found {}", article(&self.type_of(&other))),
            ),
        }
    }

    fn each<T>(
        &mut self,
        over: Vec<Operand>,
        name: &str,
        walk: impl FnOnce(&mut Self, Operand) -> Result<T>,
    ) -> Result<(Loop, T)> {
        let element = over[0].ty.element().map_or(Type::Int, |(element, _)| element);
        let item = self.new_variable(name, element, Home::Local, true);
        let (fragment, result) =
            self.repeated(|this| this.fragment(|this| walk(this, this.operand(item))))?;
        Ok((Loop { item, over, fragment }, result))
    }

    /// Walks the body of a loop, with its variable bound.
    pub(super) fn iterate<T>(
        &mut self,
        iteration: &'a Iteration<'a>,
        declared: Option<&Type>,
        walk: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(Loop, T)> {
        let (name, mut over) = (iteration.name, self.domain(&iteration.over)?);
        if let Some(ty) = declared.filter(|_| is_empty(&over[0])) {
            over[0] = Operand::zero(&self.sequence_type(ty.clone(), None)?);
        }
        self.each(over, name.text, |this, item| {
            let ty = declared.unwrap_or(&item.ty).clone();
            match this.at(name.span, |this| this.coerce(item.clone().into(), &ty))? {
                term if item.ty == ty => this.bind(name, Binding::Fixed(term))?,
                converted => this.define(name, converted, Home::Local)?,
            }
            walk(this)
        })
    }

    pub(super) fn range(&mut self, range: &'a Expression<'a>) -> Result<Term> {
        let over = self.domain(range)?;
        let (each, item) = self.each(over, "", |_, item| Ok(item.into()))?;
        self.collect(each, item).map(Term::Data)
    }

    pub(super) fn comprehension(
        &mut self,
        item: &'a Expression<'a>,
        iteration: &'a Iteration<'a>,
    ) -> Result<Term> {
        let (each, item) = self.iterate(iteration, None, |this| this.expression(item))?;
        self.collect(each, item).map(Term::Data)
    }

    fn collect(&mut self, mut each: Loop, item: Term) -> Result<Operand> {
        let ty = Type::dynamic(self.type_of(&item));
        let all = self.accumulate(&mut each, Operand::zero(&ty), |this, all| {
            let one = this.sequence(vec![item])?;
            Ok(this.compute(Op::Join, vec![all, one], ty).into())
        })?;
        self.push(each.action());
        Ok(all)
    }

    /// A variable that is `first` before the loop, and is updated at the end of each trip.
    fn accumulate(
        &mut self,
        each: &mut Loop,
        first: Operand,
        next: impl FnOnce(&mut Self, Operand) -> Result<Term>,
    ) -> Result<Operand> {
        let total = self.accumulator(first.ty.clone());
        self.assign(total, first);
        self.extend(&mut each.fragment, |this| {
            let value = next(this, this.operand(total)).and_then(|term| this.data(term))?;
            this.assign(total, value);
            Ok(this.operand(total))
        })
    }

    pub(super) fn reduce(&mut self, name: &str, sequence: &'a Expression<'a>) -> Result<Term> {
        let (mut each, mut item) = match &*sequence.kind {
            Kind::Comprehension(item, iteration) => {
                self.iterate(iteration, None, |this| this.expression(item))?
            }
            _ => self
                .domain(sequence)
                .and_then(|over| self.each(over, "", |_, item| Ok(item.into())))?,
        };
        if name == "mean" {
            item = self.extend(&mut each.fragment, |this| this.numeric(item));
        }
        let ty = self.type_of(&item);
        let greatest = if self.precision.int == Scalar::Int { i32::MAX.into() } else { i64::MAX };
        let number =
            |int, real| if ty == Type::Int { Operand::int(int) } else { Operand::real(real) };
        let is_number = fits(&ty, &Type::REAL);
        let (op, first) = match name {
            "sum" | "mean" if is_number || matches!(ty, Type::Tensor(_)) => {
                (Arithmetic::Add, Operand::zero(&ty))
            }
            "product" if is_number => (Arithmetic::Multiply, number(1, 1.0)),
            "min" if is_number => (Arithmetic::Min, number(greatest, f64::INFINITY)),
            "max" if is_number => (Arithmetic::Max, number(!greatest, f64::NEG_INFINITY)),
            "all" if ty == Type::Bool => (Arithmetic::Min, Operand::bool(true)),
            "exists" if ty == Type::Bool => (Arithmetic::Max, Operand::bool(false)),
            _ => return self.fail(format!("`{name}` does not apply to values of type {ty}")),
        };
        let total = self.accumulate(&mut each, first, |this, total| match ty {
            Type::Bool => {
                Ok(this.compute(Op::Int(op), vec![total, this.data(item)?], Type::Bool).into())
            }
            _ => this.arithmetic(op, total.into(), item),
        })?;
        let one_more = |this: &mut Self, count: Operand| {
            this.binary("+", count.into(), Operand::int(1).into())
        };
        let count = (name == "mean")
            .then(|| self.accumulate(&mut each, Operand::int(0), one_more))
            .transpose()?;
        self.push(each.action());
        count.map_or(Ok(total.clone().into()), |count| self.binary("/", total.into(), count.into()))
    }
}
