//! Copies the first iteration of an innermost loop in front of it.
//!
//! A load cannot move above its guard, nor a guard above the effects that come before it. But the
//! copy does all of them in the right order, and dominates the loop, so the invariant ones become
//! repeats that `loads` and `ranges` remove. Blocks outside the loop, such as the cold exits of its
//! guards, are shared.

use rustc_hash::FxHashSet;

use super::Context;
use crate::analysis::{Aliasing, Cfg, Definitions, Dominators, Location, Loop, Loops};
use crate::duplicate::Duplicates;
use crate::ir::{BlockId, Body, Op, Value};

/// The cost of the largest loop that is peeled.
const MAX_COST: usize = 1000;

pub fn run(body: &mut Body, context: &mut Context) -> bool {
    let cfg = Cfg::new(body);
    let dominators = Dominators::new(&cfg);
    let loops = Loops::new(&cfg, &dominators);
    if loops.iter().next().is_none() {
        return false;
    }
    let definitions = Definitions::new(body, &cfg);
    let aliasing = Aliasing { module: context.module, definitions: &definitions };
    let chosen = Vec::from_iter(loops.iter().filter(|candidate| {
        let cost: usize = candidate.blocks.iter().map(|&block| body.blocks[block].cost()).sum();
        candidate.is_innermost
            && !body.blocks[candidate.header()].cold
            && cost <= MAX_COST
            && (has_invariant_work(body, &cfg, &dominators, aliasing, candidate)
                || tests_first_value(body, &cfg, &definitions, candidate))
    }));
    let mut duplicates = Duplicates::default();
    // Later loops come first, so that a copy takes over its original's exits as they end up.
    for peeled in chosen {
        let header = peeled.header();
        let copy = duplicates.copy(body, &peeled.blocks);
        for edge in
            cfg.incoming(header).iter().filter(|edge| !dominators.dominates(header, edge.block))
        {
            edge.edge_mut(body).target = copy;
        }
        context.remark(body.blocks[header].position, || {
            "peeled the loop's first iteration".to_owned()
        });
    }
    duplicates.repair(body)
}

/// Whether the loop chooses its way by a variable that starts as a constant and does not count.
/// That is likely to be a flag, or a value such as `None` or 0 that is never seen again.
fn tests_first_value(body: &Body, cfg: &Cfg, definitions: &Definitions, candidate: &Loop) -> bool {
    let header = candidate.header();
    let (first, last) = (
        cfg.incoming(header)[0].edge(body),
        cfg.incoming(header).last().expect("a loop has a latch").edge(body),
    );
    let mut decided = FxHashSet::default();
    for ((&param, &start), &next) in
        body.blocks[header].params.iter().zip(&first.args).zip(&last.args)
    {
        if definitions.constant(start).is_some() && definitions[next].args[0] != param {
            decided.insert(param);
        }
    }
    candidate.blocks.iter().map(|&block| &body.blocks[block]).any(|block| {
        for inst in block.insts.iter().filter(|inst| inst.op.is_pure() && !inst.args.is_empty()) {
            if inst
                .args
                .iter()
                .all(|&arg| decided.contains(&arg) || definitions.constant(arg).is_some())
            {
                decided.extend(inst.results.iter().copied());
            }
        }
        block.terminator.tested().is_some_and(|tested| decided.contains(&tested))
            && block.terminator.successors().all(|next| candidate.blocks.contains(&next))
    })
}

/// Whether every iteration repeats a load, a test or a division with the same outcome.
fn has_invariant_work(
    body: &Body,
    cfg: &Cfg,
    dominators: &Dominators,
    aliasing: Aliasing,
    candidate: &Loop,
) -> bool {
    let header = candidate.header();
    let blocks = || candidate.blocks.iter().map(|&block| &body.blocks[block]);
    let writers = Vec::from_iter(
        blocks()
            .flat_map(|block| &block.insts)
            .filter(|inst| !inst.op.is_pure() && !matches!(inst.op, Op::Load(_))),
    );
    let is_written = |location: Location| {
        writers.iter().any(|inst| match Location::of(body, inst) {
            Some(stored) => aliasing.may_overlap(location, stored),
            None => aliasing.call_writes(inst.op, location.class),
        })
    };
    let latches = Vec::from_iter(
        cfg.predecessors(header).filter(|&block| dominators.dominates(header, block)),
    );
    let always_runs =
        |block: BlockId| latches.iter().all(|&latch| dominators.dominates(block, latch));

    let mut varying: FxHashSet<Value> = blocks().flat_map(|block| block.definitions()).collect();
    for block in candidate
        .blocks
        .iter()
        .filter(|&&block| always_runs(block))
        .map(|&block| &body.blocks[block])
    {
        for inst in block.insts.iter().filter(|inst| !inst.results.is_empty()) {
            let is_invariant = inst.args.iter().all(|arg| !varying.contains(arg))
                && (inst.op.is_pure()
                    || Location::of(body, inst).is_some_and(|read| !is_written(read)));
            if is_invariant && !inst.op.can_speculate() {
                return true;
            } else if is_invariant {
                inst.results.iter().for_each(|result| _ = varying.remove(result));
            }
        }
        let leaves = block.terminator.successors().any(|next| !candidate.blocks.contains(&next));
        if leaves && block.terminator.tested().is_some_and(|tested| !varying.contains(&tested)) {
            return true;
        }
    }
    false
}
