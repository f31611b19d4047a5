//! A guess at how often each block runs for one call of its function.

use index_vec::{IndexVec, index_vec};

use super::{Cfg, Loops};
use crate::ir::{BlockId, Body};

const TRIPS_PER_LOOP: f32 = 8.0;

/// Cold blocks never run, and the hot edges that leave a block are equally likely, except that a
/// loop is left only as often as it is entered.
pub fn frequencies(body: &Body, cfg: &Cfg, loops: &Loops) -> IndexVec<BlockId, f32> {
    // The share of the runs of the loop around it, or of the function, that reach each block.
    let mut shares: IndexVec<BlockId, f32> = index_vec![0.0; body.blocks.len()];
    shares[Body::ENTRY] = 1.0;
    for &block in cfg.reverse_postorder() {
        shares[block] = shares[block].min(1.0);
        let hot =
            || body.blocks[block].terminator.successors().filter(|&next| !body.blocks[next].cold);
        let staying = hot().filter(|&next| loops.depth(next) >= loops.depth(block)).count();
        let share = shares[block] / staying.max(1) as f32;
        hot().filter(|&next| !cfg.retreats(block, next)).for_each(|next| shares[next] += share);
    }
    for (block, share) in shares.iter_mut_enumerated() {
        *share *= TRIPS_PER_LOOP.powi(loops.depth(block).min(8) as i32);
    }
    shares
}
