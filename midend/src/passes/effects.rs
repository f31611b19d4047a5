//! Works out the effects of each function that declares none, from its body and its callees.
//!
//! A call that writes nothing may be dropped, which must not make a program end that would have
//! run for ever, and equal calls may be merged, which must not merge objects. So a function that
//! loops, recurses or allocates is said to write a class of its own, `progress`.

use std::collections::VecDeque;

use index_vec::{IndexVec, index_vec};

use super::manager::{call_graph_levels, callees};
use crate::ir::{AliasKind, AliasSet, Body, Effects, FuncId, Function, Module, Op};

pub fn run(module: &mut Module) {
    let is_open = |function: &Function| function.effects == Effects::ANY && function.body.is_some();
    let mut open: IndexVec<FuncId, bool> = module.functions.iter().map(is_open).collect();
    let order = call_graph_levels(module).concat();
    let inferred: Vec<FuncId> = order.iter().copied().filter(|&id| open[id]).collect();
    let mut callers: IndexVec<FuncId, Vec<FuncId>> = index_vec![Vec::new(); module.functions.len()];
    for &caller in &inferred {
        for callee in callees(module, caller) {
            if callers[callee].last() != Some(&caller) {
                callers[callee].push(caller);
            }
        }
    }

    // Each function starts from what it does itself. Its callees' effects then flow up.
    for &id in &inferred {
        let function = &module.functions[id];
        let body = function.body.as_ref().expect("only definitions are open");
        let mut effects = own_effects(body);
        let recurses_or_allocates =
            |callee: FuncId| open[callee] || module.functions[callee].allocates;
        if has_cycle(body) || callees(module, id).any(recurses_or_allocates) {
            let progress = module.alias("progress", AliasKind::Any);
            effects.writes = effects.writes.union(&AliasSet::of([progress]));
        }
        open[id] = false;
        module.functions[id].effects = effects;
    }
    let mut pending = VecDeque::from(order);
    while let Some(callee) = pending.pop_front() {
        for &caller in &callers[callee] {
            let (outer, inner) =
                (&module.functions[caller].effects, &module.functions[callee].effects);
            let (reads, writes) =
                (outer.reads.union(&inner.reads), outer.writes.union(&inner.writes));
            let joined = Effects { reads, writes };
            if joined != *outer {
                module.functions[caller].effects = joined;
                pending.push_back(caller);
            }
        }
    }
}

fn has_cycle(body: &Body) -> bool {
    body.blocks
        .iter_enumerated()
        .any(|(id, block)| block.terminator.successors().any(|next| next <= id))
}

fn own_effects(body: &Body) -> Effects {
    let (mut reads, mut writes) = (Vec::new(), Vec::new());
    for inst in body.insts() {
        match inst.op {
            Op::Load(access) => reads.push(access.alias),
            Op::Store(access) => writes.push(access.alias),
            Op::CallIndirect => return Effects::ANY,
            _ => {}
        }
    }
    Effects { reads: AliasSet::of(reads), writes: AliasSet::of(writes) }
}
