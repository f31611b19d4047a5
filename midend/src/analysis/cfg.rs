//! Predecessors and block order. Unreachable blocks have no part in either.

use index_vec::{IndexVec, index_vec};
use smallvec::SmallVec;

use crate::ir::{BlockId, Body, Edge};

/// An edge, named by the block it leaves and its number there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Incoming {
    pub block: BlockId,
    pub index: u32,
}

impl Incoming {
    pub fn edge(self, body: &Body) -> &Edge {
        body.blocks[self.block].terminator.edge(self.index as usize)
    }

    pub fn edge_mut(self, body: &mut Body) -> &mut Edge {
        body.blocks[self.block].terminator.edge_mut(self.index as usize)
    }
}

pub struct Cfg {
    order: Vec<BlockId>,
    rank: IndexVec<BlockId, u32>,
    incoming: IndexVec<BlockId, SmallVec<[Incoming; 2]>>,
    /// The blocks in the order that the search found them, each with the block it came from.
    pub(super) search_tree: Vec<(BlockId, BlockId)>,
}

const UNREACHED: u32 = u32::MAX;

impl Cfg {
    pub fn new(body: &Body) -> Self {
        let mut rank = index_vec![UNREACHED; body.blocks.len()];
        let mut order = Vec::with_capacity(body.blocks.len());
        let mut search_tree = vec![(Body::ENTRY, Body::ENTRY)];
        // Edges are followed last first, which puts the first successor first in the order.
        let edge_count = |block: BlockId| body.blocks[block].terminator.edge_count();
        let mut stack = vec![(Body::ENTRY, edge_count(Body::ENTRY))];
        rank[Body::ENTRY] = 0;
        while let Some((block, remaining)) = stack.last_mut() {
            if *remaining == 0 {
                order.push(*block);
                stack.pop();
                continue;
            }
            *remaining -= 1;
            let target = body.blocks[*block].terminator.edge(*remaining).target;
            if rank[target] == UNREACHED {
                rank[target] = 0;
                search_tree.push((target, *block));
                stack.push((target, edge_count(target)));
            }
        }
        order.reverse();

        let mut incoming = index_vec![SmallVec::new(); body.blocks.len()];
        for (position, &block) in order.iter().enumerate() {
            rank[block] = position as u32;
            for (index, target) in body.blocks[block].terminator.successors().enumerate() {
                incoming[target].push(Incoming { block, index: index as u32 });
            }
        }
        Cfg { order, rank, incoming, search_tree }
    }

    /// Each block comes before its successors, except along edges that close a cycle.
    pub fn reverse_postorder(&self) -> &[BlockId] {
        &self.order
    }

    /// The block's place in reverse postorder.
    pub fn rank(&self, block: BlockId) -> u32 {
        self.rank[block]
    }

    pub fn is_reachable(&self, block: BlockId) -> bool {
        self.rank[block] != UNREACHED
    }

    /// The edges into `block`, in reverse postorder of their sources.
    pub fn incoming(&self, block: BlockId) -> &[Incoming] {
        &self.incoming[block]
    }

    /// One item for each edge, so a block may repeat.
    pub fn predecessors(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        self.incoming[block].iter().map(|incoming| incoming.block)
    }

    /// Whether an edge between these blocks closes a cycle.
    pub fn retreats(&self, from: BlockId, to: BlockId) -> bool {
        self.rank[from] >= self.rank[to]
    }

    pub(super) fn block_count(&self) -> usize {
        self.rank.len()
    }
}
