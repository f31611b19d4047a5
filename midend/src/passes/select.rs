//! Turns a branch whose arms only compute a few integers into selects, which cannot be mispredicted.
//! Floats are left alone, because x86-64 selects them with a branch anyway.

use index_vec::{IndexVec, index_vec};

use super::Context;
use crate::ir::{BlockId, Body, Edge, Inst, Op, Terminator};

/// The most instructions, selects included, that may run in place of a branch.
const MAX_COST: usize = 4;

pub fn run(body: &mut Body, _: &mut Context) -> bool {
    let mut entries: IndexVec<BlockId, u32> = index_vec![0; body.blocks.len()];
    for next in body.blocks.iter().flat_map(|block| block.terminator.successors()) {
        entries[next] += 1;
    }
    let converted =
        body.blocks.indices().rev().filter(|&block| convert(body, &entries, block).is_some());
    converted.count() > 0
}

/// One side of a branch: a block that may run in any case, if there is one, and the edge onward.
fn arm<'a>(
    body: &'a Body,
    entries: &IndexVec<BlockId, u32>,
    edge: &'a Edge,
) -> (Option<BlockId>, &'a Edge) {
    let block = &body.blocks[edge.target];
    let is_cheap =
        |inst: &Inst| inst.op.can_speculate() && !body.type_of(inst.results[0]).is_float();
    match &block.terminator {
        Terminator::Jump(onward)
            if entries[edge.target] == 1
                && !block.cold
                && block.params.is_empty()
                && block.insts.iter().all(is_cheap) =>
        {
            (Some(edge.target), onward)
        }
        _ => (None, edge),
    }
}

fn convert(body: &mut Body, entries: &IndexVec<BlockId, u32>, block: BlockId) -> Option<()> {
    let Terminator::Branch { condition, ref then, ref otherwise } = body.blocks[block].terminator
    else {
        return None;
    };
    let ((first, then), (second, otherwise)) =
        (arm(body, entries, then), arm(body, entries, otherwise));
    let arms = [first, second].into_iter().flatten();
    let choices = || then.args.iter().zip(&otherwise.args).filter(|(one, other)| one != other);
    let cost = choices().count() + arms.clone().map(|arm| body.blocks[arm].cost()).sum::<usize>();
    if then.target != otherwise.target
        || cost > MAX_COST
        || choices().any(|(&one, _)| body.type_of(one).is_float())
    {
        return None;
    }

    let (mut joined, otherwise) = (then.clone(), otherwise.clone());
    let mut insts =
        Vec::from_iter(arms.flat_map(|arm| std::mem::take(&mut body.blocks[arm].insts)));
    for (arg, other) in
        joined.args.iter_mut().zip(otherwise.args).filter(|(one, other)| **one != *other)
    {
        let chosen = body.new_value(body.type_of(other));
        insts.push(Inst::new(
            Op::Select,
            &[condition, *arg, other],
            &[chosen],
            body.blocks[block].position,
        ));
        *arg = chosen;
    }
    body.blocks[block].insts.append(&mut insts);
    body.blocks[block].terminator = Terminator::Jump(joined);
    Some(())
}
