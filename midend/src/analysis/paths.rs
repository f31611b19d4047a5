//! The edges that can be taken, for passes that decide branches as they walk the dominator tree.

use index_vec::{IndexVec, index_vec};
use smallvec::SmallVec;

use super::{Cfg, Dominators, Incoming};
use crate::ir::{BlockId, Body, Terminator};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exits {
    /// The block has not been reached.
    None,
    Only(usize),
    All,
}

pub struct Paths<'a> {
    pub cfg: &'a Cfg,
    pub dominators: &'a Dominators,
    exits: IndexVec<BlockId, Exits>,
}

/// How control can first come to a block.
pub struct Arrival {
    /// The edges that can be taken and do not close a cycle.
    pub edges: SmallVec<[Incoming; 2]>,
    pub heads_cycle: bool,
    /// Whether some edge that closes a cycle comes from a block that this one does not dominate.
    /// Then `edges` is not the whole story, and nothing that they bring can be relied on.
    pub is_irreducible: bool,
}

impl Arrival {
    /// The edge that must have been taken.
    pub fn only_edge(&self) -> Option<Incoming> {
        (self.edges.len() == 1 && !self.is_irreducible).then(|| self.edges[0])
    }
}

impl<'a> Paths<'a> {
    pub fn new(cfg: &'a Cfg, dominators: &'a Dominators) -> Self {
        Paths { cfg, dominators, exits: index_vec![Exits::None; cfg.block_count()] }
    }

    /// `None` if the block cannot run. The blocks before it in the walk must have been left.
    pub fn arrive(&self, block: BlockId) -> Option<Arrival> {
        let mut arrival =
            Arrival { edges: SmallVec::new(), heads_cycle: false, is_irreducible: false };
        for &incoming in self.cfg.incoming(block) {
            if self.cfg.retreats(incoming.block, block) {
                arrival.heads_cycle = true;
                arrival.is_irreducible |= !self.dominators.dominates(block, incoming.block);
            } else if self.can_take(incoming) {
                arrival.edges.push(incoming);
            }
        }
        let from_side =
            arrival.is_irreducible && self.exits[self.dominators.parent(block)] != Exits::None;
        (block == Body::ENTRY || !arrival.edges.is_empty() || from_side).then_some(arrival)
    }

    pub fn leave(&mut self, block: BlockId, exits: Exits) {
        self.exits[block] = exits;
    }

    pub fn can_take(&self, edge: Incoming) -> bool {
        let exits = self.exits[edge.block];
        exits == Exits::All || exits == Exits::Only(edge.index as usize)
    }

    pub fn is_decided(&self, block: BlockId) -> bool {
        matches!(self.exits[block], Exits::Only(_))
    }

    /// Turns each decided branch into a jump, and says whether there was any.
    pub fn cut_other_edges(&self, body: &mut Body) -> bool {
        let mut changed = false;
        for (block, exits) in body.blocks.iter_mut().zip(&self.exits) {
            if let Exits::Only(index) = *exits {
                block.terminator = Terminator::Jump(block.terminator.edge(index).clone());
                changed = true;
            }
        }
        changed
    }
}
