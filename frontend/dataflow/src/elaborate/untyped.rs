//! The types of Lustre locals that are declared without one. Each comes from its equation, which
//! waits, if it must, for the type of a variable that it reads.

use rustc_hash::FxHashMap;

use super::Builder;
use super::builder::Mode;
use super::calls::Callee;
use super::instances::parameters;
use crate::clocked::{StreamId, Type};
use crate::tree::{Block, Expression, ExpressionKind, Name, StatementKind};

impl<'t> Builder<'_, 't> {
    /// What cannot be inferred is reported where it is read.
    pub(super) fn infer_types(&mut self, block: &'t Block) {
        if block.locals.iter().all(|local| local.ty.is_some()) {
            return;
        }
        let mut equations = Vec::new();
        collect_equations(block, &mut equations);
        let mut ready: Vec<usize> = (0..equations.len()).rev().collect();
        let mut waiting: FxHashMap<StreamId, Vec<usize>> = FxHashMap::default();
        while let Some(index) = ready.pop() {
            let (targets, value) = equations[index];
            if !targets.iter().any(|name| self.untyped(name).is_some()) {
                continue;
            }
            let mut awaited = Vec::new();
            let Some(types) = self.guess(value, &mut awaited) else {
                awaited
                    .into_iter()
                    .for_each(|variable| waiting.entry(variable).or_default().push(index));
                continue;
            };
            for (name, ty) in targets.iter().zip(types) {
                if let Some(variable) = self.untyped(name) {
                    self.stream_mut(variable).ty = ty;
                    ready.extend(waiting.remove(&variable).unwrap_or_default());
                }
            }
        }
    }

    fn untyped(&self, name: &Name) -> Option<StreamId> {
        self.binding(name)?;
        self.variable(name).ok().filter(|&variable| self.stream(variable).ty == Type::Unit)
    }

    /// The types of an expression, from as little of it as will tell.
    fn guess(
        &mut self,
        expression: &'t Expression,
        awaited: &mut Vec<StreamId>,
    ) -> Option<Vec<Type>> {
        use ExpressionKind::*;
        let alike: Vec<&Expression> = match &expression.kind {
            Pre(operand) | When(operand, _) | Unary(_, operand) => vec![operand],
            Arrow(first, second) | Fby(first, second) => vec![first, second],
            If(parts) => vec![&parts[1], &parts[2]],
            Merge(_, arms) => arms.iter().map(|(_, arm)| arm).collect(),
            Chain(_, rest) if rest.iter().any(|(operator, _)| operator.compares()) => {
                return Some(vec![Type::Bool]);
            }
            Chain(first, rest) => {
                rest.iter().map(|(_, operand)| operand).chain([&**first]).collect()
            }
            Tuple(parts) => {
                let types = parts.iter().map(|part| self.guess(part, awaited));
                return types.collect::<Option<Vec<_>>>().map(|types| types.concat());
            }
            Call(call)
                if let Ok(Callee::Node(id)) = self.callee(&call.callee)
                    && parameters(self.globals.node(id)).next().is_none() =>
            {
                let node = self.globals.instantiate(id, Vec::new(), None).ok()?;
                let outputs = &self.globals.program.nodes[node].outputs;
                return Some(outputs.iter().map(|output| output.ty.clone()).collect());
            }
            _ => {
                let types = self.scratch(Mode::Trial, |builder| {
                    let values = builder.expression(expression).ok()?;
                    Some(values.into_iter().map(|value| builder.ty(value).clone()).collect())
                });
                awaited.extend(self.awaited.take());
                return types;
            }
        };
        alike.into_iter().find_map(|operand| self.guess(operand, awaited))
    }
}

/// The equations of a block, and of the states in it that declare nothing of their own.
fn collect_equations<'t>(block: &'t Block, equations: &mut Vec<(&'t [Name], &'t Expression)>) {
    for statement in &block.statements {
        match &statement.kind {
            StatementKind::Equation(targets, value) => equations.push((targets, value)),
            StatementKind::Automaton(states) => (states.iter())
                .filter(|state| state.body.locals.is_empty())
                .for_each(|state| collect_equations(&state.body, equations)),
            _ => {}
        }
    }
}
