//! Natural loops. A cycle with more than one way in is not a loop.

use index_vec::{IndexVec, index_vec};

use super::{Cfg, Dominators};
use crate::ir::BlockId;

pub struct Loop {
    /// In reverse postorder, so the header is first. Those of inner loops are included.
    pub blocks: Vec<BlockId>,
    pub is_innermost: bool,
}

impl Loop {
    pub fn header(&self) -> BlockId {
        self.blocks[0]
    }
}

pub struct Loops {
    /// Inner loops come before the loops around them.
    loops: Vec<Loop>,
    headed: IndexVec<BlockId, Option<u32>>,
    depth: IndexVec<BlockId, u32>,
}

impl Loops {
    pub fn new(cfg: &Cfg, dominators: &Dominators) -> Self {
        let mut loops = Vec::new();
        let mut headed = index_vec![None; cfg.block_count()];
        let mut depth = index_vec![0; cfg.block_count()];
        let mut seen_from: IndexVec<BlockId, Option<BlockId>> = index_vec![None; cfg.block_count()];
        for &header in cfg.reverse_postorder().iter().rev() {
            let is_latch = |&block: &BlockId| dominators.dominates(header, block);
            let mut pending: Vec<BlockId> = cfg.predecessors(header).filter(is_latch).collect();
            if pending.is_empty() {
                continue;
            }
            let mut blocks = vec![header];
            seen_from[header] = Some(header);
            while let Some(block) = pending.pop() {
                if seen_from[block].replace(header) != Some(header) {
                    blocks.push(block);
                    pending.extend(cfg.predecessors(block));
                }
            }
            blocks.sort_unstable_by_key(|&block| cfg.rank(block));
            blocks.iter().for_each(|&block| depth[block] += 1);
            let is_innermost = blocks.iter().all(|&block| depth[block] == 1);
            headed[header] = Some(loops.len() as u32);
            loops.push(Loop { blocks, is_innermost });
        }
        Loops { loops, headed, depth }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Loop> {
        self.loops.iter()
    }

    pub fn headed_by(&self, block: BlockId) -> Option<&Loop> {
        self.headed[block].map(|index| &self.loops[index as usize])
    }

    /// The number of loops that hold `block`.
    pub fn depth(&self, block: BlockId) -> u32 {
        self.depth[block]
    }
}
