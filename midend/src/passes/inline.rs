//! Replaces calls by copies of their callees, which have been optimised already.
//!
//! A callee is judged by its hot blocks, since only they run and only they can be improved. Its
//! cold blocks count toward limits that keep code size and compile time in bounds.

use rustc_hash::FxHashMap;

use super::Context;
use crate::analysis::{Cfg, Dominators, Loops, frequencies};
use crate::ir::{
    Block, BlockId, Body, Edge, FuncId, Inlining, Inst, Linkage, Module, Op, Terminator, Transplant,
};

/// The hot cost up to which a callee is copied into a block that runs once for each call.
const ALLOWANCE: f32 = 60.0;
/// A callee below this is hardly more than the call, however rarely that runs.
const MIN_ALLOWANCE: f32 = 24.0;
/// Beside a callee above this the call costs little, however often it runs.
const MAX_ALLOWANCE: f32 = 250.0;
/// How many times its hot allowance a callee may cost with its cold blocks.
const COLD_FACTOR: usize = 4;
/// Register allocation slows down sharply in functions beyond this cost.
const CALLER_LIMIT: usize = 8000;
/// Even `Inlining::Always` stops here, since each level of calls can double the size.
const FORCED_LIMIT: usize = 100_000;

pub fn run(body: &mut Body, context: &mut Context) -> bool {
    let (module, this) = (context.module, context.function);
    let mut calls = calls(body, |callee| callee == this || module.functions[callee].body.is_some());
    if calls.is_empty() {
        return false;
    }
    let cfg = Cfg::new(body);
    let frequencies = frequencies(body, &cfg, &Loops::new(&cfg, &Dominators::new(&cfg)));
    let own_body = calls.iter().any(|call| call.callee == this).then(|| body.clone());
    let body_of = |callee: FuncId| {
        module.functions[callee].body.as_ref().or(own_body.as_ref()).expect("it was seen")
    };

    // The commonest calls have first claim on the room that there is.
    calls.sort_by(|one, other| frequencies[other.block].total_cmp(&frequencies[one.block]));
    let mut size = cost(body).1;
    let mut costs = FxHashMap::default();
    calls.retain(|call| {
        let callee = &module.functions[call.callee];
        let is_only_call =
            context.call_counts[call.callee] == 1 && callee.linkage == Linkage::Local;
        let allowance = match callee.inlining {
            Inlining::Always => f32::INFINITY,
            Inlining::Never | Inlining::Late => return false,
            Inlining::Auto
                if body.blocks[call.block].cold || callee.allocates || callee.barrier =>
            {
                return false;
            }
            Inlining::Auto if call.callee == this => ALLOWANCE,
            Inlining::Auto if is_only_call => MAX_ALLOWANCE,
            Inlining::Auto => {
                (ALLOWANCE * frequencies[call.block]).clamp(MIN_ALLOWANCE, MAX_ALLOWANCE)
            }
        } as usize;
        let (hot, whole) = *costs.entry(call.callee).or_insert_with(|| cost(body_of(call.callee)));
        let limit = if callee.inlining == Inlining::Always { FORCED_LIMIT } else { CALLER_LIMIT };
        let fits = hot <= allowance && whole / COLD_FACTOR <= allowance && size + whole <= limit;
        size += if fits { whole } else { 0 };
        context.remark(body.blocks[call.block].insts[call.index].position, || match fits {
            true => format!("inlined `{}`", callee.name),
            false => format!("did not inline `{}`, which is too large", callee.name),
        });
        fits
    });
    expand_all(body, calls, module, body_of)
}

pub fn run_late(body: &mut Body, context: &mut Context) -> bool {
    let functions = &context.module.functions;
    let is_late = |callee: FuncId| {
        functions[callee].inlining == Inlining::Late && functions[callee].body.is_some()
    };
    let mut calls = calls(body, is_late);
    calls.retain(|call| !body.blocks[call.block].cold);
    expand_all(body, calls, context.module, |callee| {
        functions[callee].body.as_ref().expect("it was seen")
    })
}

struct Call {
    block: BlockId,
    index: usize,
    callee: FuncId,
}

fn calls(body: &Body, wanted: impl Fn(FuncId) -> bool) -> Vec<Call> {
    let mut calls = Vec::new();
    for (block, contents) in body.blocks.iter_enumerated() {
        for (index, inst) in contents.insts.iter().enumerate() {
            if let Op::Call(callee) = inst.op
                && wanted(callee)
            {
                calls.push(Call { block, index, callee });
            }
        }
    }
    calls
}

/// The cost of the hot blocks, and of all.
fn cost(body: &Body) -> (usize, usize) {
    let hot = body.blocks.iter().filter(|block| !block.cold).map(Block::cost).sum();
    (hot, body.blocks.iter().map(Block::cost).sum())
}

/// Later calls in a block go first, so that the earlier ones stay where they are.
fn expand_all<'a>(
    body: &mut Body,
    mut calls: Vec<Call>,
    module: &Module,
    body_of: impl Fn(FuncId) -> &'a Body,
) -> bool {
    calls.sort_unstable_by_key(|call| (call.block, call.index));
    for call in calls.iter().rev() {
        expand(body, call, body_of(call.callee), module);
    }
    !calls.is_empty()
}

fn expand(body: &mut Body, call: &Call, callee: &Body, module: &Module) {
    let entry = body.blocks.next_idx() + 1;
    let caller = &mut body.blocks[call.block];
    let insts = caller.insts.split_off(call.index + 1);
    let Inst { args, results, position, .. } = caller.insts.pop().expect("the call is there");
    let terminator =
        std::mem::replace(&mut caller.terminator, Terminator::Jump(Edge { target: entry, args }));
    let (cold, last_position) = (caller.cold, std::mem::replace(&mut caller.position, position));
    let params = results.into_vec();
    let rest = body.blocks.push(Block { params, insts, terminator, position: last_position, cold });

    let (first_value, first_slot) = (body.values.len(), body.slots.len());
    body.values.extend(callee.values.iter().cloned());
    body.slots.extend(callee.slots.iter().copied());
    let origin = module.functions[call.callee].origin.clone();
    let inside = origin.map_or(position.inlined, |origin| body.inlined.enter(origin, position));
    let mut transplant = Transplant::new(&callee.inlined, inside);
    for mut block in callee.blocks.iter().cloned() {
        block.cold |= cold;
        block.for_each_definition_mut(|value| *value += first_value);
        block.for_each_operand_mut(|value| *value += first_value);
        block.terminator.edges_mut().for_each(|edge| edge.target += entry);
        for inst in &mut block.insts {
            if let Op::SlotAddress(slot) = &mut inst.op {
                *slot += first_slot;
            }
        }
        for own in block.positions_mut() {
            *own = if own.line == 0 { position } else { transplant.moved(*own, &mut body.inlined) };
        }
        if let Terminator::Return(args) = block.terminator {
            block.terminator = Terminator::Jump(Edge { target: rest, args });
        }
        body.blocks.push(block);
    }
}
