//! Copies groups of blocks within a function, and then repairs the uses that either copy of a
//! definition may reach.

use rustc_hash::FxHashMap;

use crate::edit::Substitution;
use crate::ir::{Block, BlockId, Body, Value};
use crate::ssa::{Variable, Variables};

#[derive(Default)]
pub struct Duplicates {
    variables: Variables,
    /// For each value that has a copy, its variable and the first block of its region.
    copied: FxHashMap<Value, (Variable, BlockId)>,
    /// For each block that has a copy, the first block of its region.
    regions: FxHashMap<BlockId, BlockId>,
}

impl Duplicates {
    /// Copies a region that can be entered only at its first block, and gives the copy of that.
    /// Edges to the first block, the copies' included, still lead to the original. A region may be
    /// copied again, but may not overlap another.
    pub fn copy(&mut self, body: &mut Body, region: &[BlockId]) -> BlockId {
        let (entry, first_copy) = (region[0], body.blocks.next_idx());
        let mut blocks: FxHashMap<BlockId, BlockId> = FxHashMap::default();
        let mut values: FxHashMap<Value, Value> = FxHashMap::default();
        let mut copies: Vec<Block> = Vec::new();
        for (index, &block) in region.iter().enumerate() {
            self.regions.insert(block, entry);
            blocks.insert(block, first_copy + index);
            let mut copy = body.blocks[block].clone();
            copy.for_each_definition_mut(|value| {
                let info = body.values[*value].clone();
                let (variable, _) = *self.copied.entry(*value).or_insert_with(|| {
                    let variable = self.variables.declare(info.ty, info.name.clone());
                    self.variables.define(variable, block, *value);
                    (variable, entry)
                });
                let twin = body.values.push(info);
                self.variables.define(variable, first_copy + index, twin);
                values.insert(std::mem::replace(value, twin), twin);
            });
            copies.push(copy);
        }
        blocks.remove(&entry);
        for mut copy in copies {
            copy.for_each_operand_mut(|value| *value = *values.get(value).unwrap_or(value));
            for edge in copy.terminator.edges_mut() {
                edge.target = *blocks.get(&edge.target).unwrap_or(&edge.target);
            }
            body.blocks.push(copy);
        }
        first_copy
    }

    /// To be called once the edges are as they should be. Says whether anything was copied.
    pub fn repair(mut self, body: &mut Body) -> bool {
        if self.regions.is_empty() {
            return false;
        }
        for id in body.blocks.indices() {
            let region = self.regions.get(&id);
            let mut block = std::mem::replace(&mut body.blocks[id], Block::new(true));
            block.for_each_operand_mut(|value| match self.copied.get(value) {
                Some((variable, home)) if region != Some(home) => {
                    *value = self.variables.read(body, *variable, id);
                }
                _ => {}
            });
            body.blocks[id] = block;
        }
        self.variables.resolve(body, Substitution::default());
        true
    }
}
