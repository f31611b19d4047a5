//! Checks each function where it is declared, and inlines it where it is called.

use std::mem;

use davit_diderot_abi::Border;
use davit_frontend::{Diagnostic, Span};
use davit_midend::ir::Origin;

use super::{Image, Simplifier, Term, declared_twice};
use crate::kernel::Kernel;
use crate::syntax::{Expression, Function};
use crate::tree::{self, Action, Body, Home, Operand, Var};
use crate::types::Type;
use crate::{Result, error};

#[derive(Clone, Copy)]
pub struct Call {
    /// The function's number. It can call only those before it.
    pub function: usize,
    /// Where `return` puts its value.
    result: Option<Var>,
    /// The arguments are made up, to check the function.
    pub is_trial: bool,
}

impl<'a> Simplifier<'a, '_> {
    pub(super) fn declare_function(&mut self, function: &'a Function<'a>) -> Result<()> {
        let name = function.heading.name;
        if let Some(earlier) = self.function_named(name.text) {
            return Err(declared_twice(name, self.functions[earlier].heading.name.span));
        }
        self.functions.push(function);
        let was_dead = mem::replace(&mut self.is_dead, true);
        self.fragment(|this| {
            let mut arguments = Vec::new();
            for parameter in &function.parameters {
                let ty = this.resolve(&parameter.ty)?;
                let unknown = this.new_variable("", ty.clone(), Home::Local, true);
                arguments.push(if ty.is_value() {
                    this.operand(unknown).into()
                } else {
                    this.blank(&ty)?
                });
            }
            this.inline(this.functions.len() - 1, arguments, true)
        })?;
        self.is_dead = was_dead;
        Ok(())
    }

    /// What a variable holds when it is declared with no value.
    pub(super) fn blank(&mut self, ty: &Type) -> Result<Term> {
        Ok(match *ty {
            Type::Image(..) => {
                Term::Image(Image { handle: Operand::zero(ty), border: Border::None, beyond: None })
            }
            Type::Kernel(continuity) => Term::Kernel(Kernel::Tent, continuity),
            Type::Field(_, dimension, ref shape) => {
                let zero = self.lift(Operand::tensor(shape, |_| 0.0).into(), dimension)?;
                self.coerce(Term::Field(zero), ty)?
            }
            Type::Strand => return self.fail("only a query or a set can give a strand"),
            _ => Operand::zero(ty).into(),
        })
    }

    pub(super) fn function_named(&self, name: &str) -> Option<usize> {
        let visible = self.call.map_or(self.functions.len(), |call| call.function);
        self.functions[..visible].iter().position(|function| function.heading.name.text == name)
    }

    pub(super) fn call_function(
        &mut self,
        number: usize,
        arguments: &'a [Expression<'a>],
    ) -> Result<Term> {
        let function = self.functions[number];
        self.check_count(function.heading.name.text, function.parameters.len(), arguments.len())?;
        let mut terms = Vec::new();
        for (parameter, argument) in function.parameters.iter().zip(arguments) {
            let ty = self.among_globals(|this| this.resolve(&parameter.ty))?;
            terms.push(self.expression_as(argument, &ty)?);
        }
        self.inline(number, terms, self.call.is_some_and(|call| call.is_trial))
    }

    pub(super) fn check_count(&self, name: &str, wanted: usize, given: usize) -> Result<()> {
        let noun = if wanted == 1 { "argument" } else { "arguments" };
        match wanted == given {
            true => Ok(()),
            false => self.fail(format!("`{name}` takes {wanted} {noun}, not {given}")),
        }
    }

    pub(super) fn among_globals<T>(
        &mut self,
        walk: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let mut locals = self.scopes.split_off(1);
        let result = self.scoped(walk);
        self.scopes.append(&mut locals);
        result
    }

    fn inline(&mut self, number: usize, arguments: Vec<Term>, is_trial: bool) -> Result<Term> {
        let caller = self.call.replace(Call { function: number, result: None, is_trial });
        let function = self.functions[number];
        let name = function.heading.name;
        let result = self.as_call(name.text, name.span, self.span, |this| {
            this.among_globals(|this| this.repeated(|this| this.function_body(function, arguments)))
        });
        self.call = caller;
        result
    }

    /// Puts what `walk` emits inside a call of `name`, made `at` a place, for debuggers.
    pub(super) fn as_call<T>(
        &mut self,
        name: &str,
        declared: Span,
        at: Span,
        walk: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let [declared, at] = [declared, at].map(|span| self.context.sources.position(span));
        let outer = self.inside;
        self.inside = self.inlined.enter(Origin::new(name, declared), at.inside(outer));
        let result = walk(self);
        self.inside = outer;
        result
    }

    fn function_body(&mut self, function: &'a Function<'a>, arguments: Vec<Term>) -> Result<Term> {
        let heading = &function.heading;
        for (parameter, argument) in function.parameters.iter().zip(arguments) {
            self.define(parameter.name, argument, Home::Local)?;
        }
        if let Some(value) = &heading.value {
            let ty = self.resolve(&heading.ty)?;
            return self.expression_as(value, &ty);
        }
        let ty = self.resolve_value(&heading.ty, "the result of a function with statements")?;
        let result = self.accumulator(ty);
        self.call = self.call.map(|call| Call { result: Some(result), ..call });
        let (mut fragment, ()) =
            self.fragment(|this| function.body.iter().try_for_each(|it| this.statement(it)))?;
        if !fragment.has_left {
            let message = format!("`{}` can reach its end without a `return`", heading.name.text);
            return error(heading.name.span, message);
        }
        let label = result.index();
        drop_last_returns(&mut fragment.body, label);
        if tree::actions(&[&fragment.body])
            .iter()
            .any(|it| matches!(it, Action::Leave(left) if *left == label))
        {
            self.push(Action::Block(label, fragment.body));
        } else {
            fragment.has_left = false;
            self.splice(fragment);
        }
        Ok(self.operand(result).into())
    }

    pub(super) fn return_value(&mut self, value: &'a Expression<'a>) -> Result<()> {
        let Some(result) = self.call.and_then(|call| call.result) else {
            return self
                .fail("`return` is for functions; a method ends with `continue` or `stabilize`");
        };
        let value = self.data_as(value, &self.variables[result].ty.clone())?;
        self.assign(result, value);
        self.push(Action::Leave(result.index()));
        self.has_left = true;
        Ok(())
    }

    /// The error for a call of a function that is unknown, or is the caller itself.
    pub(super) fn unknown_function(&self, name: crate::syntax::Name) -> Box<Diagnostic> {
        if self
            .call
            .is_some_and(|call| self.functions[call.function].heading.name.text == name.text)
        {
            return Diagnostic::error(name.span, "a function cannot call itself").into();
        }
        let own = self.functions.iter().map(|function| function.heading.name.text);
        self.unknown(
            name,
            "function or field",
            own.chain(super::builtins::names().map(|it| it as &str)),
        )
    }
}

/// A return at the end of the body need not jump.
fn drop_last_returns(body: &mut Body, label: usize) {
    match body.last_mut().map(|statement| &mut statement.action) {
        Some(Action::Leave(left)) if *left == label => _ = body.pop(),
        Some(Action::If(_, then, otherwise)) => {
            drop_last_returns(then, label);
            drop_last_returns(otherwise, label);
        }
        _ => {}
    }
}
