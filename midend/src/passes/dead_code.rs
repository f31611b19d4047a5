//! Keeps what effects and terminators need, and drops all other instructions, block parameters and
//! slots. Values are then renumbered, which keeps the tables of later passes small.

use index_vec::{IndexVec, index_vec};

use super::Context;
use super::unused::retain;
use crate::analysis::Cfg;
use crate::edit;
use crate::ir::{Body, Inst, Module, Op, SlotId, Value};

pub fn run(body: &mut Body, context: &mut Context) -> bool {
    let cfg = Cfg::new(body);
    let live = live_values(body, &cfg, context.module);
    let extent =
        |body: &Body| body.blocks.iter().map(|b| b.size() + b.definitions().count()).sum::<usize>();
    let before = extent(body);
    edit::retain_params(body, &cfg, |param| live[param]);
    for block in &mut body.blocks {
        block.insts.retain_mut(|inst| {
            if let Op::Overflow(op) = inst.op
                && !live[inst.results[1]]
            {
                inst.op = Op::Binary(op.wrapping());
                inst.results.pop();
            }
            has_effect(context.module, inst) || inst.results.iter().any(|&result| live[result])
        });
    }
    renumber(body);
    extent(body) != before
}

fn has_effect(module: &Module, inst: &Inst) -> bool {
    match inst.op {
        Op::Store(_) => true,
        op if module.allocates(op) => false,
        op => module.effects(op).is_some_and(|effects| !effects.writes.is_empty()),
    }
}

fn live_values(body: &Body, cfg: &Cfg, module: &Module) -> IndexVec<Value, bool> {
    #[derive(Clone, Copy)]
    enum Source<'a> {
        Nothing,
        Operands(&'a [Value]),
        Edges(crate::ir::BlockId, usize),
    }
    let mut sources: IndexVec<Value, Source> = index_vec![Source::Nothing; body.values.len()];
    let mut pending = Vec::new();
    for (id, block) in body.blocks.iter_enumerated() {
        for (index, &param) in block.params.iter().enumerate() {
            sources[param] = Source::Edges(id, index);
        }
        for inst in &block.insts {
            if has_effect(module, inst) {
                pending.extend_from_slice(&inst.args);
            } else {
                inst.results
                    .iter()
                    .for_each(|&result| sources[result] = Source::Operands(&inst.args));
            }
        }
        pending.extend_from_slice(block.terminator.own_operands());
    }
    let mut live = index_vec![false; body.values.len()];
    while let Some(value) = pending.pop() {
        live[value] = true;
        match std::mem::replace(&mut sources[value], Source::Nothing) {
            Source::Nothing => {}
            Source::Operands(operands) => pending.extend_from_slice(operands),
            Source::Edges(block, index) => {
                pending.extend(cfg.incoming(block).iter().map(|edge| edge.edge(body).args[index]));
            }
        }
    }
    live
}

fn renumber(body: &mut Body) {
    let mut defined: IndexVec<Value, bool> = index_vec![false; body.values.len()];
    let mut addressed: IndexVec<SlotId, bool> = index_vec![false; body.slots.len()];
    body.blocks
        .iter()
        .flat_map(|block| block.definitions())
        .for_each(|value| defined[value] = true);
    for inst in body.insts() {
        if let Op::SlotAddress(slot) = inst.op {
            addressed[slot] = true;
        }
    }
    let values = retain(&mut body.values, |value| defined[value]);
    let slots = retain(&mut body.slots, |slot| addressed[slot]);
    for block in &mut body.blocks {
        block.for_each_definition_mut(|value| *value = values[*value]);
        block.for_each_operand_mut(|value| *value = values[*value]);
        for inst in &mut block.insts {
            if let Op::SlotAddress(slot) = &mut inst.op {
                *slot = slots[*slot];
            }
        }
    }
}
