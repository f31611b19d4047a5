//! The dominator tree, by the semi-NCA algorithm, and dominance frontiers.

use std::ops::Range;

use index_vec::{IndexVec, index_vec};
use smallvec::SmallVec;

use super::Cfg;
use crate::ir::{BlockId, Body};

/// Only reachable blocks may be asked about.
pub struct Dominators {
    parent: IndexVec<BlockId, BlockId>,
    /// The part of `preorder` that each block dominates.
    span: IndexVec<BlockId, Range<u32>>,
    preorder: Vec<BlockId>,
}

impl Dominators {
    pub fn new(cfg: &Cfg) -> Self {
        let parent = immediate_dominators(cfg);
        let order = cfg.reverse_postorder();
        let mut size: IndexVec<BlockId, u32> = index_vec![1; cfg.block_count()];
        for &block in order[1..].iter().rev() {
            size[parent[block]] += size[block];
        }
        // Each span starts out holding its own block, and grows as the children are placed.
        let mut span: IndexVec<BlockId, Range<u32>> = index_vec![0..0; cfg.block_count()];
        let mut preorder = vec![Body::ENTRY; order.len()];
        span[Body::ENTRY] = 0..1;
        for &block in &order[1..] {
            let start = span[parent[block]].end;
            span[parent[block]].end += size[block];
            span[block] = start..start + 1;
            preorder[start as usize] = block;
        }
        Dominators { parent, span, preorder }
    }

    /// The immediate dominator. The entry is its own.
    pub fn parent(&self, block: BlockId) -> BlockId {
        self.parent[block]
    }

    /// Every block dominates itself.
    pub fn dominates(&self, above: BlockId, below: BlockId) -> bool {
        self.span[above].contains(&self.span[below].start)
    }

    /// A walk of the tree with siblings in reverse postorder, so that here too each block comes
    /// before its successors, except along edges that close a cycle.
    pub fn preorder(&self) -> &[BlockId] {
        &self.preorder
    }

    /// The indices in `preorder` of the blocks that `block` dominates.
    pub fn span(&self, block: BlockId) -> Range<u32> {
        self.span[block].clone()
    }

    /// For each block, the joins at which its dominance ends.
    pub fn frontiers(&self, cfg: &Cfg) -> IndexVec<BlockId, SmallVec<[BlockId; 4]>> {
        let mut frontiers = index_vec![SmallVec::<[BlockId; 4]>::new(); cfg.block_count()];
        for &join in cfg.reverse_postorder() {
            for mut block in cfg.predecessors(join) {
                while block != self.parent[join] && frontiers[block].last() != Some(&join) {
                    frontiers[block].push(join);
                    block = self.parent[block];
                }
            }
        }
        frontiers
    }
}

/// Works on the numbers that the depth-first search gave the blocks.
fn immediate_dominators(cfg: &Cfg) -> IndexVec<BlockId, BlockId> {
    let tree = &cfg.search_tree;
    let mut number: IndexVec<BlockId, usize> = index_vec![0; cfg.block_count()];
    for (index, &(block, _)) in tree.iter().enumerate() {
        number[block] = index;
    }
    let mut dominator: Vec<usize> = tree.iter().map(|&(_, parent)| number[parent]).collect();
    let mut ancestor = dominator.clone();
    let mut semi: Vec<usize> = (0..tree.len()).collect();
    // The least semidominator on the compressed path from a node up to its `ancestor`.
    let mut least = semi.clone();
    let mut path = Vec::new();
    for node in (1..tree.len()).rev() {
        for predecessor in cfg.predecessors(tree[node].0) {
            let start = number[predecessor];
            let mut step = start;
            while step > node && ancestor[step] > node {
                path.push(step);
                step = ancestor[step];
            }
            while let Some(step) = path.pop() {
                least[step] = least[step].min(least[ancestor[step]]);
                ancestor[step] = ancestor[ancestor[step]];
            }
            semi[node] = semi[node].min(least[start]);
        }
        least[node] = semi[node];
    }

    let mut parent = index_vec![Body::ENTRY; cfg.block_count()];
    for node in 1..tree.len() {
        while dominator[node] > semi[node] {
            dominator[node] = dominator[dominator[node]];
        }
        parent[tree[node].0] = tree[dominator[node]].0;
    }
    parent
}
