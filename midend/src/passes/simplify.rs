//! Tidies the flow graph: folds tests with one outcome, spreads coldness, skips empty blocks, joins
//! straight runs of blocks, and drops parameters that only ever receive one value.

use index_vec::{IndexVec, index_vec};

use super::Context;
use crate::analysis::{Cfg, Incoming};
use crate::edit::{self, Substitution};
use crate::ir::{Block, BlockId, Body, Edge, Op, Terminator, Value};

pub fn run(body: &mut Body, _: &mut Context) -> bool {
    let mut changed = skip_empty_blocks(body) | fold_tests(body);
    if changed {
        edit::order_blocks(body);
    }
    changed |= edit::remove_trivial_params(body, &Cfg::new(body));
    changed | spread_coldness(body) | join_runs(body)
}

fn fold_tests(body: &mut Body) -> bool {
    let mut numbers: IndexVec<Value, Option<i64>> = index_vec![None; body.values.len()];
    for inst in body.insts() {
        if let Op::Int(number) = inst.op {
            numbers[inst.results[0]] = Some(number);
        }
    }
    let mut changed = false;
    for id in body.blocks.indices() {
        let terminator = &body.blocks[id].terminator;
        let Some(tested) = terminator.tested() else { continue };
        let only = match numbers[tested] {
            Some(number) => Some(terminator.edge(terminator.edge_for(number))),
            None => only_outcome(body, terminator),
        };
        if let Some(edge) = only {
            body.blocks[id].terminator = Terminator::Jump(edge.clone());
            changed = true;
        }
    }
    changed
}

/// The edge, if all are alike but for those that lead straight to `Unreachable`.
fn only_outcome<'a>(body: &Body, terminator: &'a Terminator) -> Option<&'a Edge> {
    let mut possible = terminator.edges().filter(|edge| {
        let target = &body.blocks[edge.target];
        !target.insts.is_empty() || target.terminator != Terminator::Unreachable
    });
    let first = possible.next().unwrap_or(terminator.edge(0));
    possible.all(|edge| edge == first).then_some(first)
}

/// Later blocks go first, so that one step skips a whole chain.
fn skip_empty_blocks(body: &mut Body) -> bool {
    let mut uses = edit::count_uses(body);
    let mut heads_cycle: IndexVec<BlockId, bool> = index_vec![false; body.blocks.len()];
    for (id, block) in body.blocks.iter_enumerated() {
        block.terminator.successors().for_each(|next| heads_cycle[next] |= next <= id);
        if let (Terminator::Jump(edge), []) = (&block.terminator, &block.insts[..]) {
            edge.args
                .iter()
                .filter(|arg| block.params.contains(arg))
                .for_each(|&arg| uses[arg] -= 1);
        }
    }
    let mut changed = false;
    for block in body.blocks.indices().rev() {
        for index in 0..body.blocks[block].terminator.edge_count() as u32 {
            let incoming = Incoming { block, index };
            let edge = incoming.edge(body);
            let empty = &body.blocks[edge.target];
            let (Terminator::Jump(onward), []) = (&empty.terminator, &empty.insts[..]) else {
                continue;
            };
            // An empty cold block may be all that marks the edge as rarely taken.
            let marks_edge =
                empty.cold && !body.blocks[block].cold && !body.blocks[onward.target].cold;
            let used_later = empty.params.iter().any(|&param| uses[param] > 0);
            if marks_edge || used_later || heads_cycle[edge.target] {
                continue;
            }
            let passed = |value: &Value| {
                empty
                    .params
                    .iter()
                    .position(|param| param == value)
                    .map_or(*value, |at| edge.args[at])
            };
            let args = onward.args.iter().map(passed).collect();
            *incoming.edge_mut(body) = Edge { target: onward.target, args };
            changed = true;
        }
    }
    changed
}

/// A block is cold if it leads only to cold blocks, or is reached only through them.
fn spread_coldness(body: &mut Body) -> bool {
    let mut cold: IndexVec<BlockId, bool> = body.blocks.iter().map(|block| block.cold).collect();
    for (id, block) in body.blocks.iter_enumerated().rev() {
        let terminator = &block.terminator;
        cold[id] |= terminator.edge_count() > 0 && terminator.successors().all(|next| cold[next]);
    }
    let mut hot: IndexVec<BlockId, bool> = index_vec![false; body.blocks.len()];
    let mut pending = vec![Body::ENTRY];
    while let Some(block) = pending.pop() {
        if !std::mem::replace(&mut hot[block], true) {
            pending.extend(body.blocks[block].terminator.successors().filter(|&next| !cold[next]));
        }
    }
    let mut changed = false;
    for (block, hot) in body.blocks.iter_mut().zip(hot) {
        changed |= std::mem::replace(&mut block.cold, !hot) == hot;
    }
    changed
}

fn join_runs(body: &mut Body) -> bool {
    let mut entries: IndexVec<BlockId, u32> = index_vec![0; body.blocks.len()];
    for next in body.blocks.iter().flat_map(|block| block.terminator.successors()) {
        entries[next] += 1;
    }
    let (mut substitution, mut changed) = (Substitution::default(), false);
    for id in body.blocks.indices() {
        while let Terminator::Jump(edge) = &body.blocks[id].terminator
            && entries[edge.target] == 1
            && body.blocks[edge.target].cold == body.blocks[id].cold
        {
            let edge = edge.clone();
            let next = std::mem::replace(&mut body.blocks[edge.target], Block::new(true));
            for (&param, &arg) in next.params.iter().zip(&edge.args) {
                substitution.replace(param, arg);
            }
            let block = &mut body.blocks[id];
            block.insts.extend(next.insts);
            (block.terminator, block.position) = (next.terminator, next.position);
            changed = true;
        }
    }
    substitution.apply(body);
    changed
}
