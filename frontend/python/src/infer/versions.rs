//! Which contexts are worth compiling.
//!
//! Only those that the final plans reach count; others were made for types that grew since. Of the
//! library's, those are left out that only set things up, as a decorator does.

use std::collections::BTreeSet;

use davit_midend::analysis::{Dominators, Loops};
use index_vec::{IndexVec, index_vec};

use super::solver::Solver;
use super::{Atom, ContextId, Plan, Type};
use crate::hir::CodeId;

/// How much work a context is expected to do.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Use {
    /// It is part of the library, runs once, and is given nothing large.
    SettingUp,
    /// It is the body of one of the program's modules.
    Once,
    Often,
}

impl Solver<'_> {
    /// `bodies` are those of the modules, and `escapes` what the runtime may call.
    pub fn choose_versions(
        &self,
        bodies: &[ContextId],
        escapes: &[ContextId],
    ) -> IndexVec<CodeId, Vec<ContextId>> {
        let of_body =
            |&id: &ContextId| (id, if self.is_library(id) { Use::SettingUp } else { Use::Once });
        let mut pending: Vec<_> =
            bodies.iter().map(of_body).chain(escapes.iter().map(|&id| (id, Use::Often))).collect();
        let mut uses = index_vec![None; self.contexts.len()];
        while let Some((id, expected)) = pending.pop() {
            if uses[id] < Some(expected) {
                uses[id] = Some(expected);
                self.add_callees(id, expected, &mut pending);
            }
        }
        let mut versions = index_vec![Vec::new(); self.program.codes.len()];
        for id in uses.indices().filter(|&id| uses[id] > Some(Use::SettingUp)) {
            versions[self.contexts[id].code].push(id);
        }
        // Code that runs once gains nothing, unless it alone can tell which version to call.
        let callees = |id: ContextId| self.contexts[id].plans.values().flat_map(Plan::callees);
        let modules = self.program.modules.iter().map(|module| module.body);
        for code in modules.chain(self.program.classes.iter().map(|class| class.body)) {
            let mut called = versions[code].iter().flat_map(|&id| callees(id));
            if !self.has_loop(code) && !called.any(|id| versions[self.contexts[id].code].len() > 1)
            {
                versions[code].clear();
            }
        }
        versions
    }

    fn add_callees(&self, id: ContextId, own: Use, pending: &mut Vec<(ContextId, Use)>) {
        let context = &self.contexts[id];
        let (body, graph) = (&self.program.codes[context.code].body, &self.graphs[context.code]);
        let loops = (own == Use::Once).then(|| Loops::new(graph, &Dominators::new(graph)));
        for &block in graph.reverse_postorder() {
            let is_in_loop = loops.as_ref().is_some_and(|loops| loops.depth(block) > 0);
            let plans =
                body.blocks[block].insts.iter().filter_map(|it| context.plans.get(&it.results[0]));
            for callee in BTreeSet::from_iter(plans.flat_map(Plan::callees)) {
                let sets_up = self.is_library(callee)
                    && match own {
                        Use::SettingUp => true,
                        Use::Once => {
                            !is_in_loop
                                && !self.contexts[callee].parameters(self.program).any(may_be_large)
                        }
                        Use::Often => false,
                    };
                pending.push((callee, if sets_up { Use::SettingUp } else { Use::Often }));
            }
        }
    }

    fn is_library(&self, id: ContextId) -> bool {
        self.program.modules[self.program.codes[self.contexts[id].code].module].is_library
    }

    fn has_loop(&self, code: CodeId) -> bool {
        let graph = &self.graphs[code];
        let is_header = |&block| graph.predecessors(block).any(|from| graph.retreats(from, block));
        graph.reverse_postorder().iter().any(is_header)
    }
}

fn may_be_large(ty: &Type) -> bool {
    !ty.atoms()
        .all(|atom| matches!(atom, Atom::NONE | Atom::BOOL | Atom::Class(_) | Atom::Function(_)))
}
