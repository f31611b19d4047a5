//! Tells the runtime how long images live: before a measure, which to store and which not to, and
//! after an image's last use, that its memory is free.

use index_vec::{IndexVec, index_vec};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{function_for, is_failure_test, is_operator};
use crate::analysis::{Cfg, Definitions, Incoming, Liveness};
use crate::edit::{Constants, split_edge};
use crate::ir::{BinaryOp, Block, BlockId, Body, ImageRole, Inst, Module, Op, Type, Value};
use crate::passes::Context;

type Flags = IndexVec<Value, bool>;

pub fn mark(body: &mut Body, cfg: &Cfg, context: &mut Context) {
    let module = context.module;
    let definitions = Definitions::new(body, cfg);
    let (is_image, liveness) = (images(body, module), Liveness::new(body, cfg));
    let is_confined = confined(body, module, &definitions, &liveness, &is_image);
    // Each goes before the instruction with this index.
    let mut hints: Vec<(BlockId, usize, ImageRole, Value)> = Vec::new();

    // What only a cold path or a test for failure wants is not worth storing.
    let hot = hot_part(body, &definitions);
    walk_backwards(&hot, &is_image, |block, index, live| {
        let insts = &hot.blocks[block].insts;
        let role = |index: usize| insts.get(index).and_then(|inst| module.image_role(inst.op));
        let is_measure = |index| role(index) == Some(ImageRole::Measure);
        let ends_group = index > 0 && is_measure(index - 1) && !is_measure(index);
        if !ends_group {
            return;
        }
        let first = (0..index).rev().take_while(|&it| is_measure(it)).last().unwrap_or(index);
        let mut measured: Vec<_> = insts[first..index].iter().map(|inst| inst.args[1]).collect();
        measured.sort_unstable();
        measured.dedup();
        let spent = measured.iter().filter(|&&it| is_confined[it] && !live.contains(&it));
        hints.extend(spent.map(|&image| (block, first, ImageRole::Discard, image)));
        hints.extend(live.iter().map(|&image| (block, first, ImageRole::Keep, image)));
        let fused = operators_behind(&hot, module, &definitions, &measured);
        if fused > 0 {
            context.remark(insts[first].position, || {
                let (operators, kept) =
                    (if fused == 1 { "operator" } else { "operators" }, live.len());
                format!(
                    "fused {fused} image {operators} into this measure; images used later: {kept}"
                )
            });
        }
    });

    walk_backwards(body, &is_confined, |id, index, live| {
        let block = &body.blocks[id];
        let used = index.checked_sub(1).filter(|_| !block.cold).map(|last| &block.insts[last].args);
        let dead = used.into_iter().flatten().filter(|&it| is_confined[*it] && !live.contains(it));
        hints.extend(dead.map(|&image| (id, index, ImageRole::Release, image)));
    });
    let deaths = deaths_on_edges(body, &liveness, &is_confined);

    let twins = add_twins(body, cfg, &is_confined);
    for (edge, dead) in deaths {
        let block = split_edge(body, edge);
        hints.extend(dead.into_iter().map(|image| (block, 0, ImageRole::Release, image)));
    }
    hints.sort_by_key(|&(block, index, role, image)| (block, index, role as u8, image));
    hints.dedup();
    for (block, index, role, image) in hints.into_iter().rev() {
        if let Some(function) = function_for(module, role) {
            let word = twins.get(&image).filter(|_| role != ImageRole::Keep).unwrap_or(&image);
            let block = &mut body.blocks[block];
            let position = block.insts.get(index).map_or(block.position, |inst| inst.position);
            block.insts.insert(index, Inst::new(Op::Call(function), &[*word], &[], position));
        }
    }
    pass_twins(body, &twins, &is_confined);
}

/// The confined images that a hot block holds for its other ways out, but not for this one.
fn deaths_on_edges(
    body: &Body,
    liveness: &Liveness,
    is_confined: &Flags,
) -> Vec<(Incoming, Vec<Value>)> {
    let mut deaths = Vec::new();
    for (id, block) in body.blocks.iter_enumerated().filter(|(_, block)| !block.cold) {
        for (index, edge) in (0..).zip(block.terminator.edges()) {
            let is_needed =
                |it: &Value| edge.args.contains(it) || liveness.live_in(edge.target).contains(it);
            let mut dead = live_out(block, liveness);
            dead.retain(|it| is_confined[*it] && !is_needed(it));
            if !dead.is_empty() && !body.blocks[edge.target].cold {
                deaths.push((Incoming { block: id, index }, dead));
            }
        }
    }
    deaths
}

/// A block may also be passed an image that is not this function's to release. So each confined
/// parameter gets a twin, which holds the same word if it was confined all along, and otherwise 0.
fn add_twins(body: &mut Body, cfg: &Cfg, is_confined: &Flags) -> FxHashMap<Value, Value> {
    let mut twins = FxHashMap::default();
    for &block in cfg.reverse_postorder() {
        for param in body.blocks[block].params.clone().into_iter().filter(|&it| is_confined[it]) {
            twins.insert(param, body.new_param(block, Type::I64));
        }
    }
    twins
}

fn pass_twins(body: &mut Body, twins: &FxHashMap<Value, Value>, is_confined: &Flags) {
    let mut constants = Constants::default();
    for block in body.blocks.indices() {
        for index in 0..body.blocks[block].terminator.edge_count() as u32 {
            let incoming = Incoming { block, index };
            let edge = incoming.edge(body).clone();
            for (param, arg) in body.blocks[edge.target].params.clone().iter().zip(edge.args) {
                if twins.contains_key(param) {
                    let word = match is_confined[arg] {
                        true => *twins.get(&arg).unwrap_or(&arg),
                        false => constants.get(body, Op::Int(0), Type::I64),
                    };
                    incoming.edge_mut(body).args.push(word);
                }
            }
        }
    }
    constants.finish(body);
}

/// The results of operators, and the block parameters that those reach.
fn images(body: &Body, module: &Module) -> Flags {
    let mut is_image = index_vec![false; body.values.len()];
    for inst in body.insts() {
        if is_operator(module, inst.op) || module.image_role(inst.op) == Some(ImageRole::Converge) {
            is_image[inst.results[0]] = true;
        }
    }
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for edge in body.blocks.iter().flat_map(|block| block.terminator.edges()) {
            for (&param, &arg) in body.blocks[edge.target].params.iter().zip(&edge.args) {
                changed |= is_image[arg] && !std::mem::replace(&mut is_image[param], true);
            }
        }
    }
    is_image
}

/// The images whose word is never copied while it is still to be used. Passing one to a block that
/// does not otherwise use it only moves it, and so does returning it.
fn confined(
    body: &Body,
    module: &Module,
    definitions: &Definitions,
    liveness: &Liveness,
    is_image: &Flags,
) -> Flags {
    let is_own = |value: Value| definitions[value].op.is_none_or(|op| is_operator(module, op));
    let mut is_confined: Flags =
        body.values.indices().map(|it| is_image[it] && is_own(it)).collect();
    // The test of an object's class compares its word, or a sum with it, and loads its header.
    let only_looks = |inst: &Inst| matches!(inst.op, Op::IntCompare(_) | Op::Load(_));
    let is_sum = |value| definitions.with_constant(BinaryOp::Add, value).is_some();
    let mut is_looked_at: Flags = body.values.indices().map(is_sum).collect();
    for block in &body.blocks {
        let taken = block.insts.iter().filter(|inst| !only_looks(inst)).flat_map(|inst| &inst.args);
        taken.for_each(|&value| is_looked_at[value] = false);
        block.terminator.for_each_operand(|value| is_looked_at[value] = false);
    }
    for block in &body.blocks {
        let may_copy = |inst: &&Inst| match module.image_role(inst.op) {
            Some(role) => role == ImageRole::Converge,
            None => !only_looks(inst) && inst.results.first().is_none_or(|&it| !is_looked_at[it]),
        };
        // Cold code releases nothing, so it may copy a word that goes no further.
        let onward = live_out(block, liveness);
        let taken = block.insts.iter().filter(may_copy).flat_map(|inst| &inst.args);
        taken
            .filter(|it| !block.cold || onward.contains(it))
            .for_each(|&it| is_confined[it] = false);
        for edge in block.terminator.edges() {
            for &arg in &edge.args {
                let is_repeated = edge.args.iter().filter(|&&other| other == arg).count() > 1;
                is_confined[arg] &= !is_repeated && !liveness.live_in(edge.target).contains(&arg);
            }
        }
    }
    is_confined
}

/// The body with no uses in cold blocks, on edges to them, or in tests for failure.
fn hot_part(body: &Body, definitions: &Definitions) -> Body {
    let mut hot = body.clone();
    for block in &mut hot.blocks {
        if block.cold {
            *block = Block::new(true);
        }
        let tests = block.insts.iter_mut().filter(|inst| is_failure_test(definitions, inst));
        tests.for_each(|test| test.args.clear());
        let exits = block.terminator.edges_mut().filter(|edge| body.blocks[edge.target].cold);
        exits.for_each(|edge| edge.args.clear());
    }
    hot
}

fn live_out(block: &Block, liveness: &Liveness) -> Vec<Value> {
    let mut live = Vec::new();
    block.terminator.successors().for_each(|next| live.extend(liveness.live_in(next)));
    block.terminator.for_each_operand(|value| live.push(value));
    live
}

/// Shows `visit` which of the `followed` values are live before each instruction and terminator.
fn walk_backwards(body: &Body, followed: &Flags, mut visit: impl FnMut(BlockId, usize, &[Value])) {
    let cfg = Cfg::new(body);
    let liveness = Liveness::new(body, &cfg);
    for &id in cfg.reverse_postorder() {
        let block = &body.blocks[id];
        let mut live = live_out(block, &liveness);
        for index in (0..=block.insts.len()).rev() {
            if let Some(inst) = block.insts.get(index) {
                live.retain(|value| !inst.results.contains(value));
                live.extend(&inst.args);
            }
            live.retain(|&value| followed[value]);
            live.sort_unstable();
            live.dedup();
            visit(id, index, &live);
        }
    }
}

/// How many of this function's operators go into the images.
fn operators_behind(
    body: &Body,
    module: &Module,
    definitions: &Definitions,
    images: &[Value],
) -> usize {
    let (mut pending, mut seen) = (images.to_vec(), FxHashSet::default());
    while let Some(image) = pending.pop() {
        let made = &definitions[image];
        if made.op.is_some_and(|op| is_operator(module, op)) && seen.insert(image) {
            let insts = &body.blocks[made.block].insts;
            let call = insts.iter().find(|inst| inst.results.first() == Some(&image));
            pending.extend(call.into_iter().flat_map(|call| &call.args));
        }
    }
    seen.len()
}
