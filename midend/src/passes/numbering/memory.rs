//! Follows what memory is known to hold, so that loads and stores of it again can go.
//!
//! Where paths bring different contents, a block parameter is made if a load comes to want one.
//! Where only cold paths have lost a location, they load it again, so a rare call costs the hot
//! path nothing. A loop's header is entered before its body is seen, and so relies on a scan of it.

use std::rc::Rc;

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

use super::Walk;
use crate::analysis::{Aliasing, Arrival, Cfg, Dominators, Location, Loop, Loops};
use crate::ir::{Access, AliasKind, BinaryOp, BlockId, Conversion, Inst, Op, Type, Value, Values};

/// The most locations followed at once, which bounds the time for each instruction.
const MAX_LOCATIONS: usize = 128;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Held {
    Value(Value),
    /// Whatever the edges into this block bring.
    Merged(BlockId),
}

#[derive(Clone, Copy)]
struct Entry {
    location: Location,
    held: Held,
    last_use: u32,
}

/// Sorted by location, and shared between blocks until one changes it.
#[derive(Clone, Default)]
struct Contents(Rc<Vec<Entry>>);

impl Contents {
    fn search(&self, location: Location) -> Result<usize, usize> {
        self.0.binary_search_by_key(&location, |entry| entry.location)
    }

    fn get(&self, location: Location) -> Option<Held> {
        self.search(location).ok().map(|index| self.0[index].held)
    }

    fn set(&mut self, entry: Entry) {
        let (place, entries) = (self.search(entry.location), Rc::make_mut(&mut self.0));
        match place {
            Ok(index) => entries[index] = entry,
            Err(index) => entries.insert(index, entry),
        }
        if entries.len() > MAX_LOCATIONS {
            let stalest = (0..entries.len()).min_by_key(|&index| entries[index].last_use);
            entries.remove(stalest.expect("there are entries"));
        }
    }

    fn forget(&mut self, lost: impl Fn(Location) -> bool) {
        if self.0.iter().any(|entry| lost(entry.location)) {
            Rc::make_mut(&mut self.0).retain(|entry| !lost(entry.location));
        }
    }
}

pub struct Memory {
    loops: Loops,
    contents: Contents,
    at_exit: IndexVec<BlockId, Option<Contents>>,
    /// The object that the last call allocated. No collector has seen it, so it needs no barrier.
    newborn: Option<Value>,
    newborn_at_exit: IndexVec<BlockId, Option<Value>>,
    params: FxHashMap<(BlockId, Location), Value>,
    /// Parameters that have no arguments yet, in the order in which they were added.
    unfed: Vec<(BlockId, Location)>,
    clock: u32,
}

impl Memory {
    pub fn new(cfg: &Cfg, dominators: &Dominators) -> Self {
        Memory {
            loops: Loops::new(cfg, dominators),
            contents: Contents::default(),
            at_exit: index_vec![None; cfg.reverse_postorder().len()],
            newborn: None,
            newborn_at_exit: index_vec![None; cfg.reverse_postorder().len()],
            params: FxHashMap::default(),
            unfed: Vec::new(),
            clock: 0,
        }
    }

    pub fn enter(&mut self, walk: &mut Walk, arrival: &Arrival) {
        self.contents = match arrival.edges[..] {
            _ if arrival.is_irreducible => Contents::default(),
            [] => Contents::default(),
            [edge] => self.at_exit[edge.block].clone().unwrap_or_default(),
            _ => self.merge(walk, arrival),
        };
        let mut newborns = arrival.edges.iter().map(|edge| self.newborn_at_exit[edge.block]);
        let first = newborns.next().flatten().filter(|_| !arrival.heads_cycle);
        self.newborn = first.filter(|_| newborns.all(|other| other == first));
        if let Some(headed) = self.loops.headed_by(walk.block) {
            carry_around(&mut self.contents, walk, headed);
        }
    }

    pub fn leave(&mut self, walk: &Walk) {
        self.newborn_at_exit[walk.block] = self.newborn;
        let goes_on = walk.body.blocks[walk.block].terminator.edge_count() > 0;
        self.at_exit[walk.block] = Some(std::mem::take(&mut self.contents)).filter(|_| goes_on);
    }

    fn merge(&self, walk: &Walk, arrival: &Arrival) -> Contents {
        let is_cold = |block: BlockId| walk.body.blocks[block].cold;
        let brought = |block: BlockId| self.at_exit[block].as_ref().expect("the edge can be taken");
        let sources = || arrival.edges.iter().map(|edge| edge.block);
        let first =
            brought(sources().min_by_key(|&block| is_cold(block)).expect("there are edges"));
        let differing =
            Vec::from_iter(sources().filter(|&block| !Rc::ptr_eq(&brought(block).0, &first.0)));
        if differing.is_empty() {
            return first.clone();
        }
        // A cold path may have been taken just because the address is not fit to be read.
        let above = brought(walk.paths.dominators.parent(walk.block));
        let may_restore = |location| {
            !is_cold(walk.block) && above.get(location).is_some() && can_reload(walk, location)
        };
        let merged = first.0.iter().filter_map(|&(mut entry)| {
            for &source in &differing {
                match brought(source).get(entry.location) {
                    Some(held) if held == entry.held => continue,
                    Some(_) => {}
                    None if is_cold(source) && may_restore(entry.location) => {}
                    None => return None,
                }
                entry.held = Held::Merged(walk.block);
            }
            Some(entry)
        });
        Contents(Rc::new(merged.collect()))
    }

    /// Notes what `inst` does to memory. Gives its results if it need not run.
    pub fn access(&mut self, walk: &mut Walk, inst: &Inst) -> Option<Values> {
        let Some(location) = Location::of(walk.body, inst) else {
            return (!inst.op.is_pure() && !self.call(walk, inst)).then(Values::new);
        };
        let wider = location.widened(walk.module);
        let is_store = inst.results.is_empty();
        if let Some(wider) = wider.filter(|_| !is_store && self.contents.get(location).is_none())
            && let Some(held) = self.contents.get(wider).filter(|&it| is_worth_reusing(walk, it))
        {
            let value = self.value_of(walk, held, wider);
            self.note(location, Held::Value(value));
        }
        let held = self.contents.get(location);
        if let [_, stored] = inst.args[..] {
            if held
                .and_then(|held| self.existing(held, location))
                .is_some_and(|value| walk.resolve(value) == stored)
            {
                return Some(Values::new());
            }
            self.contents.forget(|known| aliasing(walk).may_overlap(known, location));
            self.note(location, Held::Value(stored));
            wider.inspect(|&wider| self.note(wider, Held::Value(stored)));
            return None;
        }
        let found = match held {
            Some(held) if is_worth_reusing(walk, held) => Some(self.value_of(walk, held, location)),
            Some(_) => return None,
            None => self.reinterpreted(walk, location),
        };
        self.note(location, held.unwrap_or(Held::Value(found.unwrap_or(inst.results[0]))));
        found.map(|value| Values::from_slice(&[value]))
    }

    /// Says whether the call is needed.
    fn call(&mut self, walk: &Walk, inst: &Inst) -> bool {
        if walk.module.is_barrier(inst.op) {
            let inside = walk.definitions.with_constant(BinaryOp::Add, inst.args[0]);
            if self.newborn == Some(inside.map_or(inst.args[0], |(object, _)| object)) {
                return false;
            }
        } else {
            self.newborn = inst.results.first().copied().filter(|_| walk.module.allocates(inst.op));
        }
        self.contents.forget(|known| aliasing(walk).call_writes(inst.op, known.class));
        true
    }

    /// The contents of a location that is known as a float and wanted as an integer, or the reverse.
    fn reinterpreted(&mut self, walk: &mut Walk, wanted: Location) -> Option<Value> {
        let ty = match wanted.ty {
            Type::I32 => Type::F32,
            Type::F32 => Type::I32,
            Type::I64 => Type::F64,
            Type::F64 => Type::I64,
            Type::I8 | Type::I16 | Type::F32x4 | Type::F64x2 => return None,
        };
        let known = Location { ty, ..wanted };
        let value = self.value_of(walk, self.contents.get(known)?, known);
        Some(walk.compute(Op::Convert(Conversion::Bitcast), &[value], wanted.ty))
    }

    fn note(&mut self, location: Location, held: Held) {
        self.clock += 1;
        self.contents.set(Entry { location, held, last_use: self.clock });
    }

    fn existing(&self, held: Held, location: Location) -> Option<Value> {
        match held {
            Held::Value(value) => Some(value),
            Held::Merged(block) => self.params.get(&(block, location)).copied(),
        }
    }

    fn value_of(&mut self, walk: &mut Walk, held: Held, location: Location) -> Value {
        match held {
            Held::Value(value) => value,
            Held::Merged(block) => *self.params.entry((block, location)).or_insert_with(|| {
                let param = walk.body.new_param(block, location.ty);
                walk.definitions.record_param(param, block);
                self.unfed.push((block, location));
                param
            }),
        }
    }

    /// Gives the new parameters their arguments, which may call for further parameters.
    pub fn finish(mut self, walk: &mut Walk) {
        let mut fed = 0;
        while let Some(&(block, location)) = self.unfed.get(fed) {
            fed += 1;
            for &edge in walk.paths.cfg.incoming(block) {
                let arg = match self.at_exit[edge.block]
                    .as_ref()
                    .map(|contents| contents.get(location))
                {
                    Some(Some(held)) if walk.paths.can_take(edge) => {
                        self.value_of(walk, held, location)
                    }
                    Some(None) if walk.paths.can_take(edge) => reload(walk, edge.block, location),
                    _ => walk.constant(Op::zero(location.ty), location.ty),
                };
                edge.edge_mut(walk.body).args.push(arg);
            }
        }
    }
}

fn aliasing<'a>(walk: &'a Walk) -> Aliasing<'a> {
    Aliasing { module: walk.module, definitions: &walk.definitions }
}

/// A cold block had better load again than keep a hot value in a register until it runs.
fn is_worth_reusing(walk: &Walk, held: Held) -> bool {
    let home = match held {
        Held::Value(value) if walk.definitions.constant(value).is_some() => return true,
        Held::Value(value) => walk.definitions[value].block,
        Held::Merged(block) => block,
    };
    !walk.body.blocks[walk.block].cold || walk.body.blocks[home].cold
}

/// Whether a location that has been accessed can safely be read again, whatever has run since.
fn can_reload(walk: &Walk, location: Location) -> bool {
    walk.module.aliases[location.class].kind != AliasKind::Any
        || matches!(
            walk.definitions[location.base].op,
            Some(Op::DataAddress(_) | Op::SlotAddress(_))
        )
}

fn reload(walk: &mut Walk, block: BlockId, location: Location) -> Value {
    let (value, access) = (
        walk.body.new_value(location.ty),
        Access { offset: location.offset, alias: location.class },
    );
    let block = &mut walk.body.blocks[block];
    block.insts.push(Inst::new(Op::Load(access), &[location.base], &[value], block.position));
    value
}

/// Keeps what a loop leaves alone, and merges what it changes only in cold blocks or by name.
fn carry_around(contents: &mut Contents, walk: &mut Walk, headed: &Loop) {
    let header = walk.block;
    for &block in &headed.blocks {
        let is_rare = walk.body.blocks[block].cold && !walk.body.blocks[header].cold;
        for index in 0..walk.body.blocks[block].insts.len() {
            let inst = &walk.body.blocks[block].insts[index];
            let (op, mut stored) = (inst.op, Location::of(walk.body, inst));
            if op.is_pure() || matches!(op, Op::Load(_)) {
                continue;
            }
            stored.iter_mut().for_each(|stored| stored.base = walk.resolve(stored.base));
            Rc::make_mut(&mut contents.0).retain_mut(|entry| {
                let is_changed = match stored {
                    Some(stored) => aliasing(walk).may_overlap(entry.location, stored),
                    None => aliasing(walk).call_writes(op, entry.location.class),
                };
                if is_changed {
                    entry.held = Held::Merged(header);
                }
                !is_changed
                    || (is_rare || stored == Some(entry.location))
                        && can_reload(walk, entry.location)
            });
        }
    }
}
