//! Sends an edge past a test that its constant arguments decide, by way of a copy of the block.
//!
//! ```text
//! a: jump join(%x, 0)                  a: jump copy(%x, 0)
//! join(%v, %status):            =>     copy(%v, %status):
//!   branch %status, fail, next           jump next
//! ```
//!
//! This is what makes the status of an inlined call, or a boxed condition, cost nothing.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::Context;
use super::evaluate::evaluate;
use crate::analysis::{Cfg, Definitions, Incoming};
use crate::duplicate::Duplicates;
use crate::ir::{Block, Body, Module, Op, Terminator, Value};

/// The cost of the largest block that is copied.
const MAX_COST: usize = 12;
/// Each round can uncover another test of the same arguments.
const MAX_ROUNDS: usize = 3;

pub fn run(body: &mut Body, context: &mut Context) -> bool {
    (0..MAX_ROUNDS).take_while(|_| thread_once(body, context.module)).count() > 0
}

fn thread_once(body: &mut Body, module: &Module) -> bool {
    let cfg = Cfg::new(body);
    let definitions = Definitions::new(body, &cfg);
    let mut duplicates = Duplicates::default();
    // Later blocks go first, so that a copy takes over its original's edges as they end up.
    for &id in cfg.reverse_postorder().iter().rev() {
        let (block, incoming) = (&body.blocks[id], cfg.incoming(id));
        // A second way into a loop would make it no loop.
        let heads_cycle = || incoming.iter().any(|edge| cfg.retreats(edge.block, id));
        let size = block.insts.iter().filter(|inst| !inst.op.is_constant()).count();
        if block.params.is_empty()
            || block.terminator.tested().is_none()
            || size > MAX_COST
            || heads_cycle()
        {
            continue;
        }
        let mut by_outcome: BTreeMap<usize, Vec<Incoming>> = BTreeMap::new();
        for &edge in incoming {
            if let Some(index) = outcome(module, body, &definitions, block, &edge.edge(body).args) {
                by_outcome.entry(index).or_default().push(edge);
            }
        }
        for (index, edges) in by_outcome {
            let copy = duplicates.copy(body, &[id]);
            let cold = edges.iter().all(|edge| body.blocks[edge.block].cold);
            let block = &mut body.blocks[copy];
            block.terminator = Terminator::Jump(block.terminator.edge(index).clone());
            block.cold |= cold;
            edges.iter().for_each(|edge| edge.edge_mut(body).target = copy);
        }
    }
    duplicates.repair(body)
}

/// The number of the edge by which `block` is left when it is given `args`, if they decide that.
fn outcome(
    module: &Module,
    body: &Body,
    definitions: &Definitions,
    block: &Block,
    args: &[Value],
) -> Option<usize> {
    let passed = block.params.iter().zip(args);
    let mut known: FxHashMap<Value, Op> =
        passed.filter_map(|(&param, &arg)| Some((param, definitions.constant(arg)?))).collect();
    if known.is_empty() {
        return None;
    }
    let constant = |known: &FxHashMap<Value, Op>, value| {
        known.get(&value).copied().or_else(|| definitions.constant(value))
    };
    for inst in &block.insts {
        for (index, &result) in inst.results.iter().enumerate() {
            let found = evaluate(module, body, inst, index, |value| constant(&known, value));
            known.extend(found.map(|op| (result, op)));
        }
    }
    match constant(&known, block.terminator.tested()?)? {
        Op::Int(number) => Some(block.terminator.edge_for(number)),
        _ => None,
    }
}
