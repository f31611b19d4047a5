//! The conversions that need not be written, and values that come from one of two branches.

use davit_frontend::Diagnostic;

use super::fields::article;
use super::{Field, Fragment, Simplifier, Term};
use crate::Result;
use crate::tree::{Op, Operand, Source};
use crate::types::Type;

impl Simplifier<'_, '_> {
    pub(super) fn data(&self, term: Term) -> Result<Operand> {
        match term {
            Term::Data(operand) => Ok(operand),
            _ => self.fail(format!("expected a value, found {}", article(&self.type_of(&term)))),
        }
    }

    /// An integer as a real, and anything else as it is.
    pub(super) fn numeric(&mut self, term: Term) -> Term {
        match term {
            Term::Data(operand) if operand.ty == Type::Int => {
                self.compute(Op::ToReal, vec![operand], Type::REAL).into()
            }
            other => other,
        }
    }

    pub(super) fn coerce_data(&mut self, term: Term, ty: &Type) -> Result<Operand> {
        self.coerce(term, ty).and_then(|term| self.data(term))
    }

    pub(super) fn coerce(&mut self, term: Term, ty: &Type) -> Result<Term> {
        if !self.can_coerce(&term, ty) {
            return Err(mismatch(self.span, ty, &self.type_of(&term)));
        }
        Ok(match (term, ty) {
            (Term::Field(field), &Type::Field(continuity, ..)) => {
                Term::Field(Field { continuity, ..field })
            }
            (Term::Kernel(kernel, _), &Type::Kernel(continuity)) => {
                Term::Kernel(kernel, continuity)
            }
            (Term::Data(operand), _) if is_empty(&operand) => Operand::zero(ty).into(),
            (Term::Data(operand), Type::Sequence(..)) if operand.ty != *ty => {
                self.convert_sequence(operand, ty)?.into()
            }
            (term, Type::Tensor(_)) => self.numeric(term),
            (term, _) => term,
        })
    }

    pub(super) fn can_coerce(&self, term: &Term, ty: &Type) -> bool {
        matches!(term, Term::Data(operand) if is_empty(operand) && ty.is_dynamic())
            || fits(&self.type_of(term), ty)
    }

    /// The type that all the terms can be converted to.
    pub(super) fn common_type(&self, terms: &[Term]) -> Result<Type> {
        let types = || terms.iter().map(|term| self.type_of(term));
        let dynamic = types().filter_map(|ty| match ty {
            Type::Sequence(element, _) => Some(Type::Sequence(element, None)),
            _ => None,
        });
        let mut candidates: Vec<Type> = Vec::new();
        for ty in types().chain(dynamic) {
            if !candidates.contains(&ty) {
                if terms.iter().all(|term| self.can_coerce(term, &ty)) {
                    return Ok(ty);
                }
                candidates.push(ty);
            }
        }
        let first = self.type_of(&terms[0]);
        let other = types()
            .find(|ty| !fits(ty, &first) && !fits(&first, ty))
            .unwrap_or_else(|| candidates[1].clone());
        self.fail(format!(
            "these must be of one type, but there is {} and {}",
            article(&first),
            article(&other)
        ))
    }

    /// The value of `arm(true)` or of `arm(false)`, with only the one evaluated.
    pub(super) fn either(
        &mut self,
        condition: Operand,
        ty: Type,
        arm: impl Fn(&mut Self, bool) -> Result<Operand>,
    ) -> Result<Operand> {
        let arms =
            [self.fragment(|this| arm(this, true))?, self.fragment(|this| arm(this, false))?];
        self.merge(condition, ty, arms.map(|(fragment, value)| (fragment, value.into())))
    }

    /// The value of one arm or the other, as a `ty`.
    pub(super) fn merge(
        &mut self,
        condition: Operand,
        ty: Type,
        [then, otherwise]: [(Fragment, Term); 2],
    ) -> Result<Operand> {
        if let Some(truth) = condition.as_int() {
            let (fragment, value) = if truth != 0 { then } else { otherwise };
            self.splice(fragment);
            return self.coerce_data(value, &ty);
        }
        let result = self.accumulator(ty.clone());
        let [then, otherwise] = [then, otherwise].map(|(mut fragment, value)| {
            let finish = |this: &mut Self| {
                this.coerce_data(value, &ty).map(|value| this.assign(result, value))
            };
            self.extend(&mut fragment, finish).map(|()| fragment)
        });
        self.branch(condition, then?, otherwise?);
        Ok(self.operand(result))
    }
}

/// `{}` is a dynamic sequence of any type.
pub fn is_empty(operand: &Operand) -> bool {
    matches!(&operand.source, Source::Items(items) if items.is_empty())
}

pub fn fits(found: &Type, wanted: &Type) -> bool {
    match (found, wanted) {
        (Type::Int, Type::Tensor(shape)) => shape.is_empty(),
        (Type::Sequence(found, length), Type::Sequence(wanted, fixed)) => {
            fits(found, wanted) && (fixed.is_none() || length == fixed)
        }
        (Type::Kernel(found), Type::Kernel(wanted)) => found >= wanted,
        (Type::Field(found, d, shape), Type::Field(wanted, e, other)) => {
            found >= wanted && (d, shape) == (e, other)
        }
        _ => found == wanted,
    }
}

pub fn mismatch(span: davit_frontend::Span, wanted: &Type, found: &Type) -> Box<Diagnostic> {
    let error =
        Diagnostic::error(span, format!("expected {}, found {}", article(wanted), article(found)));
    Box::new(match (wanted, found) {
        (Type::Field(wanted, ..), Type::Field(found, ..)) if found < wanted => {
            error.note("each derivative lowers a field's continuity by one, and nothing raises it")
        }
        (Type::Int, Type::Tensor(shape)) if shape.is_empty() => {
            error.note("nothing converts a real to an int")
        }
        _ => error,
    })
}
