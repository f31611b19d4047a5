//! Chooses among the integer path, the float path and the plan's cases for an operator.

use davit_midend::ir::{BlockId, UnaryOp};
use davit_python_abi::classes::BuiltinClass;
use davit_python_abi::operators::{Binary, Comparison, Unary};

use super::operand::Operand;
use super::operations::Site;
use super::walker::Walker;
use crate::infer::{Atom, Rep, Type, numbers};

fn may_be_integer(ty: &Type) -> bool {
    ty.has(Atom::INT) || ty.only() == Some(Atom::BOOL) || ty.is_unknown()
}

fn may_be_float(ty: &Type) -> bool {
    ty.has(Atom::FLOAT) || ty.is_unknown()
}

impl<'p> Walker<'_, 'p> {
    pub fn arithmetic(&mut self, site: &Site<'p>, operator: Binary) -> bool {
        use Binary::*;
        if operator == MatrixMultiply {
            return self.cases(site);
        }
        if operator == Add && site.types.iter().all(|ty| ty.only() == Some(Atom::STR)) {
            self.concatenate(site);
            return true;
        }
        if numbers::is_complex(operator, site.types[0], site.types[1]) {
            self.complex_arithmetic(site, operator);
            return true;
        }
        let has_floats =
            matches!(operator, Add | Subtract | Multiply | Divide | FloorDivide | Modulo | Power);
        self.numeric_paths(
            site,
            |this| this.integer_arithmetic(site, operator),
            has_floats.then_some(|this: &mut Self| this.float_arithmetic(site, operator)),
        )
    }

    pub fn number_comparison(&mut self, site: &Site<'p>, operator: Comparison) -> bool {
        self.numeric_paths(
            site,
            |this| this.integer_comparison(site, operator),
            Some(|this: &mut Self| this.float_comparison(site, operator)),
        )
    }

    pub fn unary_operator(&mut self, site: &Site<'p>, operator: Unary) -> bool {
        let float = |this: &mut Self| {
            let miss = this.miss();
            let number = this.held(&site.operands[0], Rep::Float, miss);
            let result = if operator == Unary::Negate {
                this.unary(UnaryOp::FloatNeg, number)
            } else {
                number
            };
            this.give(Operand::Float(result));
        };
        let float = (operator != Unary::Invert).then_some(float);
        self.numeric_paths(site, |this| this.integer_unary(site, operator), float)
    }

    /// The float path may take it that not every operand is a small integer.
    fn numeric_paths(
        &mut self,
        site: &Site<'p>,
        integers: impl FnOnce(&mut Self),
        floats: Option<impl FnOnce(&mut Self)>,
    ) -> bool {
        let has_integers = site.types.iter().all(|ty| may_be_integer(ty));
        let floats = floats.filter(|_| {
            site.types.iter().all(|ty| may_be_integer(ty) || may_be_float(ty))
                && site.types.iter().any(|ty| may_be_float(ty))
        });
        if !has_integers && floats.is_none() {
            return self.cases(site);
        }
        self.attempt.rejoins |= site.types.iter().any(|ty| ty.is_sometimes_bool());
        if !site.plan.cases.is_empty() {
            let (numeric, word) = (self.block(), self.boxed(&site.operands[0]));
            let is_object = self.is_object(word);
            self.guard(is_object, numeric);
            self.attempt.rejoins = true;
            self.cases(site);
            self.switch_to(numeric);
        }
        match floats {
            Some(floats) if has_integers => {
                let other = self.block();
                self.require_no_float(site, other);
                integers(self);
                self.switch_to(other);
                floats(self);
            }
            Some(floats) => floats(self),
            None => integers(self),
        }
        true
    }

    fn require_no_float(&mut self, site: &Site, float: BlockId) {
        for operand in &site.operands {
            match operand.class(self.out.program) {
                Some(BuiltinClass::Float) => self.jump(float, &[]),
                Some(_) => {}
                None => {
                    let word = self.boxed(operand);
                    let is_float = self.is_float(word);
                    self.exit_if(is_float, float);
                }
            }
        }
    }
}
