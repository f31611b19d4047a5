//! Declarations and statements.

use std::mem;

use super::fields::article;
use super::{Binding, Fragment, Section, Simplifier, Term};
use crate::syntax::{Declaration, Expression, Name, Statement, StatementKind as Kind};
use crate::tree::{Action, Effect, Exit, Home, Operand, Var};
use crate::types::Type;
use crate::{Result, error};

impl<'a> Simplifier<'a, '_> {
    pub(super) fn statement(&mut self, statement: &'a Statement<'a>) -> Result<()> {
        let was_dead = self.is_dead;
        self.is_dead |= self.has_left;
        self.at(statement.span, |this| match &*statement.kind {
            Kind::Block(statements) => {
                this.scoped(|this| statements.iter().try_for_each(|it| this.statement(it)))
            }
            Kind::Declare(declaration) => this.declare(declaration, Home::Local),
            Kind::Assign(name, operator, value) => this.assignment(*name, *operator, value),
            Kind::If(condition, then, otherwise) => {
                this.if_statement(condition, then, otherwise.as_ref())
            }
            Kind::Foreach(ty, iteration, body) => {
                let ty = this.resolve(ty)?;
                this.iterate(iteration, Some(&ty), |this| this.statement(body))
                    .map(|(each, ())| this.push(each.action()))
            }
            Kind::Print(values) => this.print(values),
            Kind::New(name, arguments) => {
                this.check_allowed("new", &[Section::Method, Section::Stabilize], true)?;
                let operands = this.strand_arguments(*name, arguments)?;
                this.push(Action::Do(Effect::New, operands));
                Ok(())
            }
            Kind::Return(value) => this.return_value(value),
            Kind::Continue => this.exit("continue", Exit::Continue, None),
            Kind::Stabilize => this.exit("stabilize", Exit::Stabilize, Some(Effect::StabilizeAll)),
            Kind::Die => this.exit("die", Exit::Die, Some(Effect::KillAll)),
        })?;
        self.is_dead = was_dead;
        Ok(())
    }

    pub(super) fn initial_value(&mut self, declaration: &'a Declaration<'a>) -> Result<Term> {
        let (name, ty) = (declaration.name, self.resolve(&declaration.ty)?);
        match &declaration.value {
            Some(value) => self.expecting(&ty, |this| this.expression_as(value, &ty)),
            None if !self.syntax.assigned.contains(name.text) || matches!(ty, Type::Kernel(_)) => {
                error(name.span, format!("`{}` is given no value", name.text))
            }
            None => self.at(name.span, |this| this.blank(&ty)),
        }
    }

    pub(super) fn declare(&mut self, declaration: &'a Declaration<'a>, home: Home) -> Result<()> {
        let value = self.initial_value(declaration)?;
        self.at(declaration.name.span, |this| this.define(declaration.name, value, home))
    }

    /// Gives `name` its first value.
    pub(super) fn define(&mut self, name: Name<'a>, value: Term, home: Home) -> Result<()> {
        let is_mutable = self.syntax.assigned.contains(name.text);
        let binding = match value {
            Term::Data(value) if home != Home::Local && !value.ty.is_value() => {
                return self.fail(format!("only a local variable can be {}", article(&value.ty)));
            }
            Term::Data(value)
                if is_mutable || home == Home::State || value.variable().is_some() =>
            {
                let variable = self.new_variable(name.text, value.ty.clone(), home, is_mutable);
                self.assign(variable, value);
                Binding::Variable(variable)
            }
            term if is_mutable => {
                self.statics.push(term);
                Binding::Static(self.statics.len() - 1)
            }
            term => Binding::Fixed(term),
        };
        self.bind(name, binding)
    }

    fn assignment(
        &mut self,
        name: Name<'a>,
        operator: Option<&'static str>,
        value: &'a Expression<'a>,
    ) -> Result<()> {
        let current = self.variable(name)?;
        let ty = self.type_of(&current);
        let value = self.expecting(&ty, |this| match operator {
            None => this.expression_as(value, &ty),
            Some(operator) => {
                let value = this.expression(value)?;
                this.binary(operator, current, value).and_then(|it| this.coerce(it, &ty))
            }
        })?;
        let refusal = match self.binding(name.text).cloned() {
            Some(Binding::Variable(variable)) if self.may_assign(variable) => {
                return self.data(value).map(|value| self.assign(variable, value));
            }
            Some(Binding::Static(index)) if index >= self.frozen => {
                if !self.has_left {
                    self.statics[index] = value;
                }
                return Ok(());
            }
            Some(Binding::Variable(_)) => "it is a global, which only a global block can change",
            Some(Binding::Static(..)) => {
                "an image, kernel or field cannot change in a loop, function or later block"
            }
            _ => "it is a constant or counts a loop",
        };
        error(name.span, format!("cannot assign to `{}`: {refusal}", name.text))
    }

    fn may_assign(&self, variable: Var) -> bool {
        self.variables[variable].home != Home::Global
            || self.call.is_none()
                && matches!(self.section, Section::Globals | Section::GlobalBlock)
    }

    fn if_statement(
        &mut self,
        condition: &'a Expression<'a>,
        then: &'a Statement<'a>,
        otherwise: Option<&'a Statement<'a>>,
    ) -> Result<()> {
        let mut condition = self.data_as(condition, &Type::Bool)?;
        let before = self.statics.clone();
        let (then, ()) = self.arm(&condition, true, |this| this.statement(then))?;
        let after_then = mem::replace(&mut self.statics, before.clone());
        let (otherwise, ()) =
            self.arm(&condition, false, |this| otherwise.map_or(Ok(()), |it| this.statement(it)))?;
        self.statics.truncate(before.len());
        let changed = Vec::from_iter(
            (0..before.len()).filter(|&index| after_then[index] != self.statics[index]),
        );
        if !changed.is_empty() {
            condition = self.capture(condition);
        }
        self.branch(condition.clone(), then, otherwise);
        for index in changed {
            self.statics[index] =
                self.choose(&condition, after_then[index].clone(), self.statics[index].clone())?;
        }
        Ok(())
    }

    /// Walks what runs only if `condition` is `truth`.
    pub(super) fn arm<T>(
        &mut self,
        condition: &Operand,
        truth: bool,
        walk: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(Fragment, T)> {
        let was_dead = self.is_dead;
        self.is_dead |= condition.as_int() == Some((!truth).into());
        let result = self.fragment(walk);
        self.is_dead = was_dead;
        result
    }

    fn print(&mut self, values: &'a [Expression<'a>]) -> Result<()> {
        let mut operands = Vec::new();
        for value in values {
            match self.expression(value)? {
                Term::Data(operand) if operand.ty.is_value() => operands.push(operand),
                term => {
                    return error(
                        value.span,
                        format!("{} cannot be printed", article(&self.type_of(&term))),
                    );
                }
            }
        }
        self.push(Action::Do(Effect::Print, operands));
        Ok(())
    }

    pub(super) fn strand_arguments(
        &mut self,
        name: Name,
        arguments: &'a [Expression<'a>],
    ) -> Result<Vec<Operand>> {
        let strand = &self.syntax.strand;
        if name.text != strand.name.text {
            return Err(self.unknown(name, "strand", [strand.name.text].into_iter()));
        }
        self.at(name.span, |this| {
            this.check_count(name.text, strand.parameters.len(), arguments.len())
        })?;
        let pairs = self.parameters.clone().into_iter().zip(arguments);
        pairs
            .map(|(parameter, it)| self.data_as(it, &self.variables[parameter].ty.clone()))
            .collect()
    }

    /// In a global block, an exit with an `effect` is done to every strand, and the block goes on.
    fn exit(&mut self, word: &str, exit: Exit, effect: Option<Effect>) -> Result<()> {
        self.check_allowed(word, &[Section::Method, Section::GlobalBlock], exit == Exit::Die)?;
        match effect.filter(|_| self.section == Section::GlobalBlock) {
            Some(effect) => self.push(Action::Do(effect, Vec::new())),
            None => {
                self.push(Action::Exit(exit));
                self.has_left = true;
            }
        }
        Ok(())
    }

    pub(super) fn check_allowed(
        &self,
        word: &str,
        sections: &[Section],
        needs_collection: bool,
    ) -> Result<()> {
        let place = match self.section {
            _ if self.call.is_some() => "a function",
            section
                if sections.contains(&section)
                    && needs_collection
                    && self.syntax.creation.is_grid =>
            {
                return self.fail(format!(
                    "`{word}` needs a collection of strands, but this program makes a grid"
                ));
            }
            section if sections.contains(&section) => return Ok(()),
            Section::Globals => "the set-up of the globals",
            Section::Creation => "the creation clause",
            Section::StrandState => "the set-up of a strand",
            Section::Method => "a strand's method",
            Section::Stabilize => "the `stabilize` method",
            Section::GlobalBlock => "a global block",
        };
        self.fail(format!("`{word}` cannot be used in {place}"))
    }
}
