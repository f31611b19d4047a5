//! Has the runtime defer operators, and gathers measures so that one pass takes several.
//!
//! ```text
//! %v = call @measure(%a)           %b = call @dilate(%a)
//! %b = call @dilate(%a)       =>   call @request(%b)
//! %w = call @measure(%b)           %v = call @measure(%a)
//!                                  %w = call @measure(%b)
//! ```
//!
//! Operators and measures take any words and have no effects, so they may move above the tests that
//! guard them. They move only along a path that nothing but a cold edge leaves.
//!
//! It runs last, as its hints say what happens next and no later pass must disturb that.

use rustc_hash::FxHashMap;

use super::{function_for, lifetimes, uses_images};
use crate::analysis::{Cfg, Dominators};
use crate::edit::Constants;
use crate::ir::{BlockId, Body, Effects, ImageRole, Inst, Module, Op, Type, Value};
use crate::passes::Context;

/// How many instructions are searched for the next measure.
const MAX_DISTANCE: usize = 400;

/// A block, and the index of an instruction in it.
type Place = (BlockId, usize);

pub fn run(body: &mut Body, context: &mut Context) -> bool {
    let module = context.module;
    if !uses_images(module, body) {
        return false;
    }
    start_deferring(body, module);
    let cfg = Cfg::new(body);
    if let Some(request) = function_for(module, ImageRole::Request) {
        let dominators = Dominators::new(&cfg);
        for block in body.blocks.indices() {
            let mut index = 0;
            while !body.blocks[block].cold && index < body.blocks[block].insts.len() {
                if is_measure(module, &body.blocks[block].insts[index]) {
                    index = gather(body, &dominators, (block, index), Op::Call(request), context);
                }
                index += 1;
            }
        }
    }
    lifetimes::mark(body, &cfg, context);
    true
}

fn start_deferring(body: &mut Body, module: &Module) {
    let mut constants = Constants::default();
    for block in body.blocks.indices() {
        for index in 0..body.blocks[block].insts.len() {
            if module.image_role(body.blocks[block].insts[index].op) == Some(ImageRole::Start) {
                body.blocks[block].insts[index].args[0] =
                    constants.get(body, Op::Int(1), Type::I64);
            }
        }
    }
    constants.finish(body);
}

fn is_measure(module: &Module, inst: &Inst) -> bool {
    module.image_role(inst.op) == Some(ImageRole::Measure)
}

/// Moves later measures to just after the one at `first`. Gives the new index of the last of them.
fn gather(
    body: &mut Body,
    dominators: &Dominators,
    first: Place,
    request: Op,
    context: &mut Context,
) -> usize {
    let module = context.module;
    let at = |(block, index): Place| &body.blocks[block].insts[index];
    // For each value made since the first measure, the instructions that would have to move.
    let mut needs: FxHashMap<Value, Option<Vec<Place>>> = FxHashMap::default();
    needs.insert(at(first).results[0], None);
    let mut moved = Vec::new();
    for block in path_from(body, dominators, first.0) {
        let start = if block == first.0 { first.1 + 1 } else { 0 };
        if start == 0 {
            needs.extend(body.blocks[block].params.iter().map(|&param| (param, None)));
        }
        for (index, inst) in body.blocks[block].insts.iter().enumerate().skip(start) {
            let earlier = inst.args.iter().filter_map(|arg| needs.get(arg).cloned());
            let needed = earlier.collect::<Option<Vec<_>>>().map(|earlier| {
                let mut needed = [earlier.concat(), vec![(block, index)]].concat();
                needed.sort_unstable();
                needed.dedup();
                needed
            });
            if is_measure(module, inst) {
                moved.extend(needed.iter().flatten());
            }
            let needed = needed.filter(|_| can_move(module, inst));
            needs.extend(inst.results.iter().map(|&result| (result, needed.clone())));
        }
    }
    if moved.is_empty() {
        return first.1;
    }

    // Blocks are numbered in reverse postorder, so this is the order in which they run.
    moved.sort_unstable();
    moved.dedup();
    let take = |&(block, index): &Place| body.blocks[block].insts.remove(index);
    let mut taken: Vec<_> = moved.iter().rev().map(take).collect();
    taken.reverse();
    let (measures, mut before): (Vec<_>, Vec<_>) =
        taken.into_iter().partition(|inst| is_measure(module, inst));
    before.extend(measures.iter().map(|inst| Inst::new(request, &inst.args, &[], inst.position)));
    let insts = &mut body.blocks[first.0].insts;
    let (count, last) = (measures.len() + 1, first.1 + before.len() + measures.len());
    context.remark(insts[first.1].position, || format!("takes {count} measures in one pass"));
    insts.splice(first.1 + 1..first.1 + 1, measures);
    insts.splice(first.1..first.1, before);
    last
}

fn can_move(module: &Module, inst: &Inst) -> bool {
    inst.op.can_speculate()
        || super::is_operator(module, inst.op) && module.effects(inst.op) == Some(&Effects::PURE)
}

/// The blocks that are sure to run in turn, unless a cold edge is taken.
fn path_from(body: &Body, dominators: &Dominators, start: BlockId) -> Vec<BlockId> {
    let (mut path, mut distance) = (vec![start], 0);
    while distance < MAX_DISTANCE {
        let last = path[path.len() - 1];
        let mut hot = body.blocks[last].terminator.successors().filter(|&it| !body.blocks[it].cold);
        let (Some(next), None) = (hot.next(), hot.next()) else { break };
        if next <= last || dominators.parent(next) != last {
            break;
        }
        distance += body.blocks[next].size();
        path.push(next);
    }
    path
}
