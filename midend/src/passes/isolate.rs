//! Takes the cold paths out of an innermost loop. One that would rejoin the loop finishes its
//! iteration in a cold copy instead, and comes back through a new outer header.
//!
//! ```text
//! head: branch %rare, slow, rest        outer: jump head
//! slow cold: call @f(); jump rest  =>   head: branch %rare, slow, rest
//! rest: ...; jump head                  rest: ...; jump head
//!                                       slow cold: call @f(); ...; jump outer
//! ```
//!
//! The loop that is left has no rare call to spoil its invariants, and no join at which what the
//! hot path knows is lost. `peel` then gives the outer loop the guards that must be passed again.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Context;
use crate::analysis::{Cfg, Dominators, Loop, Loops};
use crate::duplicate::Duplicates;
use crate::ir::{BlockId, Body, Edge, Terminator};

/// The most that the hot blocks of a loop may cost.
const MAX_COST: usize = 1000;

pub fn run(body: &mut Body, _: &mut Context) -> bool {
    let cfg = Cfg::new(body);
    let loops = Loops::new(&cfg, &Dominators::new(&cfg));
    let mut duplicates = Duplicates::default();
    let mut changed = false;
    // Later loops come first, so that a copy takes over its original's exits as they end up.
    for current in loops.iter().filter(|current| current.is_innermost) {
        let (cold, hot): (Vec<BlockId>, Vec<BlockId>) =
            current.blocks.iter().partition(|&&block| body.blocks[block].cold);
        let cost: usize = hot.iter().map(|&block| body.blocks[block].cost()).sum();
        if !cold.is_empty() && hot.first() == Some(&current.header()) && cost <= MAX_COST {
            isolate(body, &cfg, &mut duplicates, current, cold);
            changed = true;
        }
    }
    duplicates.repair(body) || changed
}

/// `detours` starts as the loop's cold blocks, and gains the copies.
fn isolate(
    body: &mut Body,
    cfg: &Cfg,
    duplicates: &mut Duplicates,
    current: &Loop,
    mut detours: Vec<BlockId>,
) {
    let (header, members) =
        (current.header(), FxHashSet::from_iter(current.blocks.iter().copied()));
    let outer = body.new_block(false);
    let params = Vec::from_iter(
        body.blocks[header]
            .params
            .clone()
            .into_iter()
            .map(|param| body.values.push(body.values[param].clone())),
    );
    body.blocks[outer].terminator = Terminator::Jump(Edge::new(header, &params));
    (body.blocks[outer].params, body.blocks[outer].position) =
        (params, body.blocks[header].position);
    for edge in cfg.incoming(header).iter().filter(|edge| !members.contains(&edge.block)) {
        edge.edge_mut(body).target = outer;
    }

    let mut copies = FxHashMap::from_iter([(header, outer)]);
    while let Some(block) = detours.pop() {
        for index in 0..body.blocks[block].terminator.edge_count() {
            let target = body.blocks[block].terminator.edge(index).target;
            if members.contains(&target) && !body.blocks[target].cold {
                let copy = *copies.entry(target).or_insert_with(|| {
                    let copy = duplicates.copy(body, &[target]);
                    body.blocks[copy].cold = true;
                    detours.push(copy);
                    copy
                });
                body.blocks[block].terminator.edge_mut(index).target = copy;
            }
        }
    }
}
