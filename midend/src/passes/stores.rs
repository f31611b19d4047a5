//! Drops a store that is overwritten before anything can see it. If only cold paths can see it,
//! they are given copies.
//!
//! ```text
//! store depth %p, %less
//! branch %fails, exit, next            branch %fails, exit, next
//! next: store depth %p, %depth   =>    next: store depth %p, %depth
//! exit cold: call @raise()             exit cold: store depth %p, %less; call @raise()
//! ```

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Context;
use crate::analysis::{Aliasing, Cfg, Definitions, Incoming, Location};
use crate::edit;
use crate::ir::{AliasKind, BlockId, Body, Inst, Op, Terminator};

/// How many instructions are searched for one store.
const MAX_STEPS: usize = 4000;
/// How many are searched in all, for each that the function has.
const STEPS_PER_INST: usize = 40;

pub fn run(body: &mut Body, context: &mut Context) -> bool {
    let cfg = Cfg::new(body);
    let definitions = Definitions::new(body, &cfg);
    let aliasing = Aliasing { module: context.module, definitions: &definitions };
    let mut fuel = MAX_STEPS + STEPS_PER_INST * body.size();
    let mut dropped = FxHashSet::default();
    let mut copies: BTreeMap<Place, Vec<Inst>> = BTreeMap::new();
    for (block, index, location) in candidates(body, aliasing) {
        let steps = fuel.min(MAX_STEPS);
        let mut search = Search { body, cfg: &cfg, aliasing, location, steps };
        if let Some(places) = search.places_for_copies(block, index) {
            let store = &body.blocks[block].insts[index];
            places
                .into_iter()
                .for_each(|place| copies.entry(place).or_default().push(store.clone()));
            dropped.insert((block, index));
        }
        fuel -= steps - search.steps;
    }
    if dropped.is_empty() {
        return false;
    }
    for id in body.blocks.indices() {
        for (index, inst) in std::mem::take(&mut body.blocks[id].insts)
            .into_iter()
            .map(Some)
            .chain([None])
            .enumerate()
        {
            let insts = &mut body.blocks[id].insts;
            insts.extend(copies.remove(&Place::Before(id, index)).into_iter().flatten());
            insts.extend(inst.filter(|_| !dropped.contains(&(id, index))));
        }
    }
    for (place, insts) in copies {
        if let Place::Edge(block, index) = place {
            let between = edit::split_edge(body, Incoming { block, index });
            body.blocks[between].insts = insts;
        }
    }
    true
}

/// The stores that another may overwrite, or that die with the frame.
fn candidates(body: &Body, aliasing: Aliasing) -> Vec<(BlockId, usize, Location)> {
    let (mut stores, mut last_store) = (Vec::new(), FxHashMap::default());
    for (id, block) in body.blocks.iter_enumerated() {
        for (index, inst) in block.insts.iter().enumerate() {
            if let (Op::Store(_), Some(location)) = (inst.op, Location::of(body, inst)) {
                last_store.insert((location.base, location.offset), (id, index));
                stores.push((id, index, location));
            }
        }
    }
    stores.retain(|&(block, index, location)| {
        let is_last = last_store[&(location.base, location.offset)] == (block, index);
        aliasing.module.aliases[location.class].kind != AliasKind::Immutable
            && (!is_last || is_in_frame(aliasing, location))
    });
    stores
}

fn is_in_frame(aliasing: Aliasing, location: Location) -> bool {
    matches!(aliasing.definitions[location.base].op, Some(Op::SlotAddress(_)))
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    /// Before an instruction, or before the terminator when the index is their number.
    Before(BlockId, usize),
    Edge(BlockId, u32),
}

/// What becomes of a store in one block.
enum Fate {
    Dies,
    SeenAt(usize),
    Survives,
}

/// Its methods give `None` when they run out of steps.
struct Search<'a> {
    body: &'a Body,
    cfg: &'a Cfg,
    aliasing: Aliasing<'a>,
    location: Location,
    steps: usize,
}

impl Search<'_> {
    /// Follows the store through the blocks that it is sure to reach unseen. `None` if it must stay.
    fn places_for_copies(&mut self, home: BlockId, index: usize) -> Option<Vec<Place>> {
        let body = self.body;
        let is_colder = |block: BlockId| body.blocks[block].cold && !body.blocks[home].cold;
        let mut places = Vec::new();
        let mut arrivals: BTreeMap<BlockId, Vec<Incoming>> = BTreeMap::from([(home, Vec::new())]);
        while let Some((block, edges)) = arrivals.pop_first() {
            if block != home && edges.len() < self.cfg.incoming(block).len() {
                if edges.iter().all(|edge| is_colder(edge.block) || is_colder(block)) {
                    places.extend(edges.iter().map(|edge| Place::Edge(edge.block, edge.index)));
                } else if !self.dies_from(block)? {
                    return None;
                }
                continue;
            }
            match self.fate(block, if block == home { index + 1 } else { 0 })? {
                Fate::Dies => {}
                Fate::SeenAt(index) => {
                    places.push(is_colder(block).then_some(Place::Before(block, index))?)
                }
                Fate::Survives => {
                    for (next, index) in body.blocks[block].terminator.successors().zip(0..) {
                        if self.cfg.retreats(block, next) {
                            places.push(is_colder(block).then_some(Place::Edge(block, index))?);
                        } else {
                            arrivals.entry(next).or_default().push(Incoming { block, index });
                        }
                    }
                }
            }
        }
        Some(places)
    }

    /// Whether no path from the start of a block sees the store, or closes a cycle while it lives.
    fn dies_from(&mut self, start: BlockId) -> Option<bool> {
        let (body, mut pending, mut seen) = (self.body, vec![start], FxHashSet::default());
        while let Some(block) = pending.pop() {
            let successors = || body.blocks[block].terminator.successors();
            match self.fate(block, 0)? {
                Fate::Dies => {}
                Fate::Survives if successors().all(|next| !self.cfg.retreats(block, next)) => {
                    pending.extend(successors().filter(|&next| seen.insert(next)));
                }
                _ => return Some(false),
            }
        }
        Some(true)
    }

    fn fate(&mut self, block: BlockId, start: usize) -> Option<Fate> {
        let block = &self.body.blocks[block];
        for (index, inst) in block.insts.iter().enumerate().skip(start) {
            self.steps = self.steps.checked_sub(1)?;
            match Location::of(self.body, inst) {
                Some(other) if !self.aliasing.may_overlap(self.location, other) => {}
                Some(other) if inst.results.is_empty() && other.covers(self.location) => {
                    return Some(Fate::Dies);
                }
                None if !self.call_sees(inst.op) => {}
                _ => return Some(Fate::SeenAt(index)),
            }
        }
        self.steps = self.steps.checked_sub(block.terminator.edge_count())?;
        Some(match block.terminator {
            Terminator::Return(_) if !is_in_frame(self.aliasing, self.location) => {
                Fate::SeenAt(block.insts.len())
            }
            _ => Fate::Survives,
        })
    }

    /// Whatever its effects, a call may run a collector, which reads the heap and must find each
    /// store there before the barrier that tells of it is forgotten.
    fn call_sees(&self, op: Op) -> bool {
        let (module, class) = (self.aliasing.module, self.location.class);
        let Some(effects) = module.effects(op) else { return false };
        let in_heap = self.aliasing.definitions.constant(self.location.base).is_none();
        module.meets(&effects.reads, class)
            || module.meets(&effects.writes, class)
            || in_heap && !module.is_barrier(op)
    }
}
