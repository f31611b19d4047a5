//! Finds sums that often outgrow any word: those that go from memory to memory, as in
//! `ways[n] += ways[n - coin]`, and those that are reduced at once, as in `sum(...) % m`.
//!
//! It costs next to nothing to expect that of them, and saves finishing the call in generic code.

use davit_midend::ir::Value;
use davit_python_abi::operators::Binary;
use davit_python_abi::routines::Routine;
use rustc_hash::FxHashSet;

use super::solver::Solver;
use super::{Atom, ContextId, Width};
use crate::hir::Operation;

impl Solver<'_> {
    /// This comes after the fixed point, so that nothing else is expected to grow for their sake.
    pub fn widen_sums(&mut self, id: ContextId) {
        let (program, context) = (self.program, &mut self.contexts[id]);
        let (body, uses) = (&program.codes[context.code].body, &self.uses[context.code]);
        let (mut loaded, mut stored) = (FxHashSet::default(), FxHashSet::default());
        let mut totals = FxHashSet::default();
        for inst in body.insts() {
            match program.operation(inst) {
                Some(Operation::Routine(Routine::GetItem)) => _ = loaded.insert(inst.results[0]),
                Some(Operation::Routine(Routine::SetItem)) => _ = stored.insert(inst.args[2]),
                Some(Operation::Routine(Routine::SumEnd)) => _ = totals.insert(inst.results[0]),
                Some(Operation::Binary(Binary::Modulo)) if totals.contains(&inst.args[0]) => {
                    context.types[inst.args[0]].width = Width::Big;
                }
                _ => {}
            }
        }
        for inst in body.insts() {
            let (
                Some(Operation::Binary(Binary::Add) | Operation::InPlace(Binary::Add)),
                &[left, right],
            ) = (program.operation(inst), &inst.args[..])
            else {
                continue;
            };
            let values = [left, right, inst.results[0]];
            let only_passes =
                |&it: &Value| uses[it] == 1 && context.types[it].only() == Some(Atom::INT);
            if loaded.contains(&left)
                && loaded.contains(&right)
                && stored.contains(&values[2])
                && values.iter().all(only_passes)
            {
                values.into_iter().for_each(|value| context.types[value].width = Width::Big);
            }
        }
    }
}
