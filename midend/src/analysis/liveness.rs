//! Which values are live on entry to each block.

use index_vec::{IndexVec, index_vec};

use super::Cfg;
use crate::ir::{BlockId, Body, Value};

pub struct Liveness {
    live_in: IndexVec<BlockId, Vec<Value>>,
}

impl Liveness {
    /// Walks back from each use to the definition, so the time is that of writing the answer.
    pub fn new(body: &Body, cfg: &Cfg) -> Self {
        let mut home: IndexVec<Value, BlockId> = index_vec![Body::ENTRY; body.values.len()];
        let mut uses = Vec::new();
        for &block in cfg.reverse_postorder() {
            body.blocks[block].definitions().for_each(|value| home[value] = block);
            body.blocks[block].for_each_operand(|value| {
                if home[value] != block {
                    uses.push((value, block));
                }
            });
        }
        uses.sort_unstable();

        let mut live_in: IndexVec<BlockId, Vec<Value>> = index_vec![Vec::new(); body.blocks.len()];
        let mut pending = Vec::new();
        for (value, block) in uses {
            pending.push(block);
            while let Some(block) = pending.pop() {
                if block != home[value] && live_in[block].last() != Some(&value) {
                    live_in[block].push(value);
                    pending.extend(cfg.predecessors(block));
                }
            }
        }
        Liveness { live_in }
    }

    /// The values defined elsewhere that `block` or a later block uses, in ascending order. The
    /// block's own parameters are not among them.
    pub fn live_in(&self, block: BlockId) -> &[Value] {
        &self.live_in[block]
    }
}
