//! Tells the runtime how long images live: before a measure, which to store and which not to, and
//! after an image's last use, that its memory is free.

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashSet;

use super::{function_for, is_failure_test, is_operator};
use crate::analysis::{Cfg, Definitions, Liveness};
use crate::ir::{BinaryOp, Block, BlockId, Body, ImageRole, Inst, Module, Op, Value};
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
        let earlier = match (index.checked_sub(1), cfg.incoming(id)) {
            _ if block.cold => return,
            (Some(last), _) => block.insts[last].args.to_vec(),
            (None, [edge]) => {
                let mut arriving = live_out(&body.blocks[edge.block], &liveness);
                arriving.retain(|value| !edge.edge(body).args.contains(value));
                arriving
            }
            (None, _) => return,
        };
        let dead = earlier.into_iter().filter(|it| is_confined[*it] && !live.contains(it));
        hints.extend(dead.map(|image| (id, index, ImageRole::Release, image)));
    });

    hints.sort_by_key(|&(block, index, role, image)| (block, index, role as u8, image));
    hints.dedup();
    for (block, index, role, image) in hints.into_iter().rev() {
        if let Some(function) = function_for(module, role) {
            let block = &mut body.blocks[block];
            let position = block.insts.get(index).map_or(block.position, |inst| inst.position);
            block.insts.insert(index, Inst::new(Op::Call(function), &[image], &[], position));
        }
    }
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

/// The images of whose word no copy can exist while hot code runs. Passing one to a block that does
/// not otherwise use it only moves it, and so does returning it.
fn confined(
    body: &Body,
    module: &Module,
    definitions: &Definitions,
    liveness: &Liveness,
    is_image: &Flags,
) -> Flags {
    let mut reaches_hot: IndexVec<BlockId, bool> = body.blocks.iter().map(|it| !it.cold).collect();
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (id, block) in body.blocks.iter_enumerated().rev() {
            let leads_on = block.terminator.successors().any(|next| reaches_hot[next]);
            changed |= leads_on && !std::mem::replace(&mut reaches_hot[id], true);
        }
    }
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
    let mut moves = Vec::new();
    for (_, block) in body.blocks.iter_enumerated().filter(|(id, _)| reaches_hot[*id]) {
        let may_copy = |inst: &&Inst| match module.image_role(inst.op) {
            Some(role) => role == ImageRole::Converge,
            None => !only_looks(inst) && inst.results.first().is_none_or(|&it| !is_looked_at[it]),
        };
        let taken = block.insts.iter().filter(may_copy).flat_map(|inst| &inst.args);
        taken.for_each(|&value| is_confined[value] = false);
        for edge in block.terminator.edges().filter(|edge| reaches_hot[edge.target]) {
            for (&arg, &param) in edge.args.iter().zip(&body.blocks[edge.target].params) {
                let is_repeated = edge.args.iter().filter(|&&other| other == arg).count() > 1;
                is_confined[arg] &= !is_repeated && !liveness.live_in(edge.target).contains(&arg);
                moves.push((arg, param));
            }
        }
    }
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &(arg, param) in &moves {
            changed |= !is_confined[arg] && std::mem::replace(&mut is_confined[param], false);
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
