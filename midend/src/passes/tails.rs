//! Copies a short block that returns into the blocks that jump to it.
//!
//! ```text
//! a: jump done(1)                 a: store %p, 1
//! done(%x): store %p, %x    =>       return
//!           return
//! ```
//!
//! That saves a taken jump and the moves on its edge, and lets constants fold. It counts only in a
//! function that runs for a few cycles, so one with a loop or a call is left alone.

use rustc_hash::FxHashMap;

use super::Context;
use crate::analysis::Cfg;
use crate::ir::{BlockId, Body, Op, Terminator, Value};

/// The most instructions in a block that is copied.
const MAX_COST: usize = 32;
/// The most that copies add to a function.
const MAX_GROWTH: usize = 120;

pub fn run(body: &mut Body, _: &mut Context) -> bool {
    let is_brief = body.blocks.iter_enumerated().all(|(id, block)| {
        let calls = block.insts.iter().any(|it| matches!(it.op, Op::Call(_) | Op::CallIndirect));
        block.terminator.successors().all(|next| next > id) && (block.cold || !calls)
    });
    if !is_brief {
        return false;
    }
    let (cfg, mut room, mut changed) = (Cfg::new(body), MAX_GROWTH, false);
    // Later blocks go first, so that one that has taken a copy can be copied in turn.
    for tail in body.blocks.indices().rev() {
        let block = &body.blocks[tail];
        let jumps = |&source: &BlockId| {
            let source = &body.blocks[source];
            !source.cold && matches!(source.terminator, Terminator::Jump(_))
        };
        let sources: Vec<_> = cfg.predecessors(tail).filter(jumps).collect();
        let copies = sources.len().min(cfg.incoming(tail).len().saturating_sub(1));
        let (cost, returns) = (block.cost(), matches!(block.terminator, Terminator::Return(_)));
        if returns && !block.cold && cost <= MAX_COST && cost * copies <= room {
            room -= cost * copies;
            changed |= !sources.is_empty();
            sources.into_iter().for_each(|source| append(body, source, tail));
        }
    }
    changed
}

/// Nothing follows the tail, so no use of its values lies outside it.
fn append(body: &mut Body, source: BlockId, tail: BlockId) {
    let mut copy = body.blocks[tail].clone();
    let args = body.blocks[source].terminator.edge(0).args.iter().copied();
    let mut renamed: FxHashMap<Value, Value> = copy.params.drain(..).zip(args).collect();
    copy.for_each_definition_mut(|value| {
        let twin = body.values.push(body.values[*value].clone());
        renamed.insert(std::mem::replace(value, twin), twin);
    });
    copy.for_each_operand_mut(|value| *value = *renamed.get(value).unwrap_or(value));
    let block = &mut body.blocks[source];
    block.insts.append(&mut copy.insts);
    (block.terminator, block.position) = (copy.terminator, copy.position);
}
