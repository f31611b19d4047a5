//! Blocks, their variables and their equations.

use davit_accuracy::Exact;
use davit_frontend::{Diagnostic, Span};

use super::Builder;
use super::builder::{Binding, Mode, Reset, Value};
use super::expressions::miscount;
use crate::clocked::{Bounds, Operation, StreamId, Type};
use crate::draft::{Note, Start};
use crate::fault::{Result, fail};
use crate::tree::{Block, Expression, Name, Role, Statement, StatementKind, Variable};

impl<'t> Builder<'_, 't> {
    /// Reads a block, and then runs `inside` while its names are still in scope.
    pub(super) fn block<T>(
        &mut self,
        block: &'t Block,
        inside: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let scope = self.open_scope();
        let result = self.block_in(scope, &[], block).and_then(|()| inside(self));
        self.close_scope(scope);
        result
    }

    /// Reads a block into a scope that already holds `outputs`, which it must define too.
    pub(super) fn block_in(
        &mut self,
        scope: usize,
        outputs: &'t [Variable],
        block: &'t Block,
    ) -> Result<()> {
        let failures = self.globals.reports.failures;
        self.declare_all(scope, &block.locals)?;
        self.infer_types(block);
        self.describe_all(outputs)?;
        self.describe_all(&block.locals)?;
        for statement in &block.statements {
            if self.globals.reports.is_full() {
                break;
            }
            if let Err(error) = self.statement(statement) {
                self.report(*error);
            }
        }
        // A statement that failed may have been the definition.
        if self.globals.reports.failures == failures {
            for Variable { name, .. } in outputs.iter().chain(&block.locals) {
                if let Some(&Binding::Variable(variable)) = self.binding(name)
                    && self.draft.notes[variable].definition.is_none()
                {
                    self.report(Diagnostic::error(
                        name.span,
                        format!("no equation defines `{name}`"),
                    ));
                }
            }
        }
        Ok(())
    }

    /// Brings variables into scope. The type of one that has none is `Unit` until it is inferred.
    pub(super) fn declare_all(&mut self, scope: usize, variables: &'t [Variable]) -> Result<()> {
        for Variable { name, ty, role, .. } in variables {
            let binding = if let Role::Constant(value) = role {
                let (ty, value) = self.declared_constant(ty, value)?;
                Binding::Constant(ty, value)
            } else {
                let ty = ty.as_ref().map_or(Ok(Type::Unit), |ty| self.resolve_type(ty))?;
                Binding::Variable(self.add_variable(name, ty))
            };
            self.declare(scope, name, binding)?;
        }
        Ok(())
    }

    pub(super) fn add_variable(&mut self, name: &'t Name, ty: Type) -> StreamId {
        let variable = self.reserve(ty, name.span).stream;
        self.draft.notes[variable].variable = Some(&name.text);
        variable
    }

    /// Adds what the declarations say of clocks and last values, which may mention each other.
    pub(super) fn describe_all(&mut self, variables: &'t [Variable]) -> Result<()> {
        for Variable { name, clock, role, .. } in variables {
            let Some(&Binding::Variable(stream)) = self.binding(name) else { continue };
            let variable = Value { stream, span: name.span };
            if let Some(clock) = clock {
                self.on_clock(variable, clock)?;
            }
            if let Role::Last(first) = role {
                let last = match first {
                    None => self.pre(variable, name.span),
                    Some(first) => {
                        let ty = self.ty(variable).clone();
                        let first = match self.evaluate(first, Some(&ty))? {
                            (_, Some(constant)) => self.constant(constant, ty, first.span),
                            (_, None) => self.reserve(ty, first.span),
                        };
                        self.fby(first, variable, name.span)
                    }
                };
                let note = &mut self.draft.notes[last.stream];
                (note.start, note.variable) = (Start::Last(stream), Some(&*name.text));
                self.lasts.insert(stream, last.stream);
            }
        }
        Ok(())
    }

    fn statement(&mut self, Statement { kind, span }: &'t Statement) -> Result<()> {
        match kind {
            StatementKind::Equation(targets, value) => self.equation(targets, value),
            StatementKind::Assert(condition) => {
                let condition = self.typed(condition, &Type::Bool)?;
                self.emit(Operation::Assert, &[condition], Type::Unit, *span);
                Ok(())
            }
            StatementKind::Automaton(states) => self.automaton(states, *span),
            StatementKind::Switch(selector, cases) => self.switch(selector, cases, *span),
            StatementKind::Present(cases, default) => self.present(cases, default, *span),
            StatementKind::Block(block) => self.block(block, |_| Ok(())),
            StatementKind::Reset(block, condition) => {
                let reset =
                    Reset { condition: self.condition(condition)?.stream, is_sampled: true };
                self.under_reset(Some(reset), |builder| builder.block(block, |_| Ok(())))
            }
            StatementKind::Range(name, bounds) => {
                let stream = self.variable(name)?;
                if !matches!(
                    self.stream(stream).ty.element(),
                    Type::Int | Type::Float32 | Type::Float64
                ) {
                    return fail(
                        name.span,
                        format!("`{name}` is not a number, so it has no range"),
                    );
                }
                let ends = [0, 1].map(|end| Exact::parse(&bounds[end].text).unwrap_or_default());
                self.draft.equations.bounds.push(Bounds { stream, ends });
                Ok(())
            }
            StatementKind::Annotation(_, value) => {
                self.scratch(Mode::Trial, |builder| builder.expression(value)).map(drop)
            }
        }
    }

    fn equation(&mut self, targets: &'t [Name], value: &'t Expression) -> Result<()> {
        let first_new = self.next_stream();
        let values = self.expression(value)?;
        if values.len() != targets.len() {
            return Err(miscount(targets.len(), values.len(), value.span));
        }
        // The streams that were made last, and that nothing refers to, become the variables. A
        // call's outputs must: one may be the clock of another.
        let start = self.next_stream().index().saturating_sub(values.len());
        let is_fresh = |(value, index): (&Value, usize)| {
            value.stream == index
                && first_new <= index
                && self.draft.notes[index].variable.is_none()
        };
        let moves = values.iter().zip(start..).all(is_fresh);
        let mut defined = Vec::with_capacity(targets.len());
        for (name, &value) in targets.iter().zip(&values) {
            let variable = self.variable(name)?;
            if self.stream(variable).ty == Type::Unit {
                self.stream_mut(variable).ty = self.ty(value).clone();
            }
            self.expect(value, &self.stream(variable).ty)?;
            defined.push(variable);
        }
        let sources: Vec<_> = match moves {
            true => (self.draft.equations.streams.drain(StreamId::new(start)..))
                .zip(self.draft.notes.drain(StreamId::new(start)..))
                .map(Some)
                .collect(),
            false => values.iter().map(|_| None).collect(),
        };
        for (((name, variable), value), source) in
            targets.iter().zip(defined).zip(values).zip(sources)
        {
            let target = self.define(variable, name.span)?;
            match source {
                None => {
                    self.draft.set(target, Operation::Copy, &[value.stream]);
                    self.stream_mut(target).span = name.span.to(value.span);
                }
                Some((stream, Note { clocking, start, .. })) => {
                    self.draft.set(target, stream.operation, &stream.operands);
                    self.stream_mut(target).span = stream.span;
                    let note = &mut self.draft.notes[target];
                    (note.clocking, note.start) = (clocking, start);
                }
            }
        }
        Ok(())
    }

    /// Records that `variable` is defined at `span`, and gives the stream that is to hold that.
    pub(super) fn define(&mut self, variable: StreamId, span: Span) -> Result<StreamId> {
        let name = self.draft.notes[variable].variable.unwrap_or_default();
        if let Operation::Input(_) = self.stream(variable).operation {
            return fail(span, format!("`{name}` is an input, so it cannot be defined"));
        }
        let target = self.version(variable, span).stream;
        if let Some(earlier) = self.draft.notes[target].definition.replace(span) {
            let error = Diagnostic::error(span, format!("`{name}` is defined twice"));
            return Err(error.label(earlier, "first defined here").into());
        }
        self.draft.notes[target].order = self.tick();
        self.stream_mut(target).name = Some(name.into());
        Ok(target)
    }
}
