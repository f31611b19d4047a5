//! Moves arithmetic that is the same on every trip out of its loop. Loads, guards and whatever
//! else may not run early are left to `peel`.

use index_vec::{IndexVec, index_vec};

use super::Context;
use crate::analysis::{Cfg, Dominators, Loops};
use crate::ir::{BlockId, Body, Inst, LaneOp, Op, Value};

/// Each value that is hoisted takes a register for the whole loop, so there is no gain in many.
const MAX_PER_LOOP: usize = 12;

pub fn run(body: &mut Body, _: &mut Context) -> bool {
    let cfg = Cfg::new(body);
    let dominators = Dominators::new(&cfg);
    let loops = Loops::new(&cfg, &dominators);
    let mut homes: IndexVec<Value, BlockId> = index_vec![Body::ENTRY; body.values.len()];
    for (id, block) in body.blocks.iter_enumerated() {
        block.definitions().for_each(|value| homes[value] = id);
    }
    let mut changed = false;
    for current in loops.iter() {
        let header = current.header();
        let before = dominators.parent(header);
        if loops.depth(before) >= loops.depth(header) {
            continue;
        }
        let mut hoisted = Vec::new();
        for &block in
            current.blocks.iter().filter(|&&block| loops.depth(block) == loops.depth(header))
        {
            let block = &mut body.blocks[block];
            if block.cold {
                continue;
            }
            block.insts.retain(|inst| {
                let is_outside = |arg: &Value| dominators.dominates(homes[*arg], before);
                let moves = is_worth_moving(inst)
                    && hoisted.len() < MAX_PER_LOOP
                    && inst.args.iter().all(is_outside);
                if moves {
                    homes[inst.results[0]] = before;
                    hoisted.push(inst.clone());
                }
                !moves
            });
        }
        changed |= !hoisted.is_empty();
        body.blocks[before].insts.append(&mut hoisted);
    }
    changed
}

/// A comparison or an overflow flag is free beside the branch that tests it.
fn is_worth_moving(inst: &Inst) -> bool {
    inst.op.can_speculate()
        && !matches!(inst.op, Op::IntCompare(_) | Op::FloatCompare(_) | Op::Overflow(_))
        && inst.op != Op::Lanes(LaneOp::AllLess)
}
