//! Control blocks. Each becomes a selector, a region for each of its values, and merges:
//!
//! ```text
//! switch s                  x_a = (y when A(s)) + 1
//! | A do x = y + 1    =>    x_b = (last x) when B(s)
//! | B do                    x = merge s (A -> x_a) (B -> x_b)
//! end
//! ```
//!
//! An automaton is one such choice on the state that the last instant left, to take the `unless`
//! transitions, and then another on the state that runs.

use davit_frontend::{Diagnostic, Span};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Builder;
use super::builder::{Region, Reset, Value};
use super::names::declared_twice;
use crate::clocked::{Constant, Definition, Dialect, Operation, StreamId, Type, TypeDeclaration};
use crate::draft::{Clocking, Start, Term};
use crate::fault::{Result, suggest};
use crate::tree::{Block, Expression, Name, State, Transition};

struct Branch {
    region: Region,
    /// Its name or its condition.
    span: Span,
}

/// A state, and whether it is to start afresh.
type Move = [Value; 2];

struct States<'t> {
    ty: Type,
    numbers: FxHashMap<&'t str, usize>,
    /// Whether any transition restarts each.
    restartable: Vec<bool>,
}

impl<'t> Builder<'_, 't> {
    pub(super) fn switch(
        &mut self,
        selector: &'t Expression,
        cases: &'t [(Name, Block)],
        span: Span,
    ) -> Result<()> {
        let selector = self.single(selector)?;
        let selector = self.mark_condition(selector);
        let cases = self.arms_in_order(selector, cases, span)?;
        self.choose(selector, cases.into_iter().map(|(name, block)| (name.span, block)))
    }

    pub(super) fn present(
        &mut self,
        cases: &'t [(Expression, Block)],
        default: &'t Block,
        span: Span,
    ) -> Result<()> {
        let names = (0..=cases.len()).map(|case| format!("Case{case}"));
        let ty = self.private_enumeration("present", names, span)?;
        let first = self.next_stream();
        let conditions: Vec<_> =
            cases.iter().map(|(c, _)| self.condition(c)).collect::<Result<_>>()?;
        self.forbid_state(first, "a condition of `present`");
        let mut selector = self.constructor(&ty, cases.len(), span);
        for (case, condition) in conditions.into_iter().enumerate().rev() {
            let chosen = self.constructor(&ty, case, span);
            selector = self.emit_alike(Operation::If, &[condition, chosen, selector], span);
        }
        let blocks = cases.iter().map(|(condition, block)| (condition.span, block));
        self.choose(selector, blocks.chain([(span, default)]))
    }

    fn choose(
        &mut self,
        selector: Value,
        blocks: impl Iterator<Item = (Span, &'t Block)>,
    ) -> Result<()> {
        let (failures, mut branches) = (self.globals.reports.failures, Vec::new());
        for (span, block) in blocks {
            self.branch(selector, &mut branches, span, |builder| builder.block(block, |_| Ok(())))?;
        }
        self.join(selector, branches, failures)
    }

    pub(super) fn automaton(&mut self, written: &'t [State], span: Span) -> Result<()> {
        let states = self.states(written, span)?;
        let next = [self.reserve(states.ty.clone(), span), self.reserve(Type::Bool, span)];
        let first = self.entry(&states, 0, false, span);
        let mut now = [0, 1].map(|part| self.fby(first[part], next[part], span));

        if written.iter().any(|state| !state.unless.is_empty()) {
            now = self.in_states(written, &states, now, span, |builder, number, restart| {
                let first = builder.next_stream();
                let stay = [builder.constructor(&states.ty, number, span), restart];
                let taken = builder.transitions(&written[number].unless, &states, stay)?;
                if builder.dialect() == Dialect::Heptagon {
                    builder.forbid_state(first, "an `unless` guard");
                }
                Ok(taken)
            })?;
        }
        let after = self.in_states(written, &states, now, span, |builder, number, _| {
            builder.block(&written[number].body, |builder| {
                let stay = builder.entry(&states, number, false, span);
                builder.transitions(&written[number].until, &states, stay)
            })
        })?;
        for (next, after) in next.into_iter().zip(after) {
            self.set(next.stream, Operation::Copy, &[after]);
        }
        Ok(())
    }

    fn states(&mut self, written: &'t [State], span: Span) -> Result<States<'t>> {
        let mut numbers = FxHashMap::default();
        for (number, State { name, .. }) in written.iter().enumerate() {
            if let Some(earlier) = numbers.insert(&*name.text, number) {
                return Err(declared_twice(name, &written[earlier].name).into());
            }
        }
        let mut restartable = vec![false; written.len()];
        for Transition { target, restarts, .. } in
            written.iter().flat_map(|s| s.unless.iter().chain(&s.until))
        {
            let number = numbers.get(&*target.text).ok_or_else(|| {
                let message = format!("this automaton has no state `{target}`");
                suggest(
                    Diagnostic::error(target.span, message),
                    &target.text,
                    numbers.keys().copied(),
                )
            })?;
            restartable[*number] |= restarts;
        }
        let names = written.iter().map(|state| state.name.to_string());
        Ok(States { ty: self.private_enumeration("state", names, span)?, numbers, restartable })
    }

    /// Runs `step` in a branch for each state, under its restart, and merges the moves it gives.
    fn in_states(
        &mut self,
        written: &'t [State],
        states: &States,
        [selector, restart]: Move,
        span: Span,
        mut step: impl FnMut(&mut Self, usize, Value) -> Result<Move>,
    ) -> Result<Move> {
        let failures = self.globals.reports.failures;
        let (mut branches, mut moves) = (Vec::new(), Vec::new());
        for (number, state) in written.iter().enumerate() {
            moves.push(self.branch(selector, &mut branches, state.name.span, |builder| {
                let restart = builder.version(restart.stream, span);
                let is_sampled = builder.dialect() == Dialect::Heptagon;
                let reset = Reset { condition: restart.stream, is_sampled };
                let reset = Some(reset).filter(|_| states.restartable[number]);
                builder.under_reset(reset, |builder| step(builder, number, restart))
            })?);
        }
        if written[0].unless.is_empty() {
            self.settle_lasts(&branches);
        }
        self.join(selector, branches, failures)?;
        Ok([0, 1].map(|part| self.merged(selector, moves.iter().map(|taken| taken[part]), span)))
    }

    /// When the first state is sure to run, `last x` has a value in the others if it defines `x`.
    fn settle_lasts(&mut self, branches: &[Branch]) {
        for (&original, &version) in branches[1..].iter().flat_map(|branch| &branch.region.versions)
        {
            if let Start::Last(variable) = self.draft.notes[original].start
                && let Some(&first) = branches[0].region.versions.get(&variable)
                && self.draft.notes[first].definition.is_some()
            {
                self.draft.notes[version].start = Start::Like(first);
            }
        }
    }

    /// The first transition whose guard holds, or else `stay`.
    fn transitions(
        &mut self,
        transitions: &'t [Transition],
        states: &States,
        stay: Move,
    ) -> Result<Move> {
        let guards: Vec<_> =
            transitions.iter().map(|t| self.condition(&t.guard)).collect::<Result<_>>()?;
        let mut taken = stay;
        for (Transition { restarts, target, .. }, guard) in transitions.iter().zip(guards).rev() {
            let entry = self.entry(states, states.numbers[&*target.text], *restarts, target.span);
            taken = [0, 1].map(|part| {
                self.emit_alike(Operation::If, &[guard, entry[part], taken[part]], guard.span)
            });
        }
        Ok(taken)
    }

    fn entry(&mut self, states: &States, number: usize, restarts: bool, span: Span) -> Move {
        let state = self.constructor(&states.ty, number, span);
        [state, self.constant(Constant::Bool(restarts), Type::Bool, span)]
    }

    fn constructor(&mut self, ty: &Type, number: usize, span: Span) -> Value {
        self.constant(Constant::Int(number as i32), ty.clone(), span)
    }

    fn private_enumeration(
        &mut self,
        name: &str,
        constructors: impl Iterator<Item = String>,
        span: Span,
    ) -> Result<Type> {
        let definition = Definition::Enumeration(constructors.collect());
        let declaration = TypeDeclaration { module: String::new(), name: name.into(), definition };
        self.globals.add_type(declaration, span).map(Type::Named)
    }

    pub(super) fn condition(&mut self, condition: &'t Expression) -> Result<Value> {
        let value = self.typed(condition, &Type::Bool)?;
        Ok(self.mark_condition(value))
    }

    fn mark_condition(&mut self, value: Value) -> Value {
        let copy = self.copy(value, Clocking::Plain, value.span);
        self.draft.notes[copy.stream].start = Start::Condition;
        copy
    }

    /// Has the checks refuse state in the streams from `first` to the last so far.
    pub(super) fn forbid_state(&mut self, first: StreamId, what: &str) {
        self.draft.stateless.push((first..self.next_stream(), format!("{what} cannot hold state")));
    }

    /// Builds the next of `branches`.
    fn branch<T>(
        &mut self,
        selector: Value,
        branches: &mut Vec<Branch>,
        span: Span,
        build: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let clock = Term::On { selector: selector.stream, case: branches.len() as u32 };
        let outer = std::mem::replace(&mut self.region, Region::new(clock));
        let result = build(self);
        branches.push(Branch { region: std::mem::replace(&mut self.region, outer), span });
        result
    }

    /// Samples what the branches read, and merges what they define. It does nothing if there have
    /// been errors since there were `failures`, since definitions may then be missing.
    fn join(&mut self, selector: Value, branches: Vec<Branch>, failures: usize) -> Result<()> {
        if self.globals.reports.failures != failures {
            return Ok(());
        }
        let mut defined: IndexMap<StreamId, Span, FxBuildHasher> = IndexMap::default();
        for (&original, &version) in branches.iter().flat_map(|branch| &branch.region.versions) {
            if let Some(span) = self.draft.notes[version].definition {
                defined.entry(original).or_insert(span);
            }
        }
        for (branch, case) in branches.iter().zip(0..) {
            for (&original, &version) in &branch.region.versions {
                if !defined.contains_key(&original) {
                    self.sample_into(version, original, selector, case);
                }
            }
        }
        for (variable, span) in defined {
            let mut operands = vec![selector.stream];
            for (branch, case) in branches.iter().zip(0..) {
                operands.push(match branch.region.versions.get(&variable) {
                    Some(&version) if self.draft.notes[version].definition.is_some() => version,
                    _ => self.keep_last(variable, span, branch, selector, case)?,
                });
            }
            let target = self.define(variable, span)?;
            self.draft.set(target, Operation::Merge, &operands);
            self.stream_mut(target).span = span;
        }
        Ok(())
    }

    fn sample_into(&mut self, version: StreamId, original: StreamId, selector: Value, case: u32) {
        let outer = self.version(original, self.stream(version).span);
        self.set(version, Operation::Copy, &[outer]);
        self.draft.notes[version].clocking = Clocking::When { selector: selector.stream, case };
    }

    /// The version of a variable in a branch that does not define it, though another does.
    fn keep_last(
        &mut self,
        variable: StreamId,
        defined_at: Span,
        branch: &Branch,
        selector: Value,
        case: u32,
    ) -> Result<StreamId> {
        let Some(&last) = self.lasts.get(&variable) else {
            let name = self.draft.notes[variable].variable.unwrap_or_default();
            let error =
                Diagnostic::error(branch.span, format!("this branch does not define `{name}`"))
                    .label(defined_at, "but another does");
            return Err(Box::new(match self.dialect() {
                Dialect::Heptagon => {
                    error.help(format!("to keep its value, declare `last {name}`"))
                }
                Dialect::Lustre => error,
            }));
        };
        let version = branch.region.versions.get(&variable).copied().unwrap_or_else(|| {
            let (ty, order) = (self.stream(variable).ty.clone(), self.tick());
            self.draft.add(ty, branch.span, branch.region.clock, order)
        });
        self.sample_into(version, last, selector, case);
        self.draft.notes[version].start = Start::Defined;
        Ok(version)
    }
}
