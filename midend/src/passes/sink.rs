//! Moves a computation that only cold blocks use out of its hot block, and into each of them.
//! Loads of immutable memory move too, since nothing on the way can change it.

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Context;
use crate::edit;
use crate::ir::{AliasKind, BlockId, Body, Inst, Module, Op, Value};

/// The most copies that are made of one instruction.
const MAX_COPIES: usize = 16;

/// The cold blocks that use a value, or `None` if it is needed where it is.
type Users = Option<SmallVec<[BlockId; 2]>>;

pub fn run(body: &mut Body, context: &mut Context) -> bool {
    let mut movable: IndexVec<Value, bool> = index_vec![false; body.values.len()];
    for inst in body.blocks.iter().filter(|block| !block.cold).flat_map(|block| &block.insts) {
        inst.results.iter().for_each(|&result| movable[result] = can_move(context.module, inst));
    }
    let blocks = body.blocks.indices();
    edit::split_cold_edges(body, |value| movable[value]);
    let was_split = body.blocks.len() > blocks.len();

    let mut users: IndexVec<Value, Users> =
        movable.iter().map(|&movable| movable.then(SmallVec::new)).collect();
    for (id, block) in body.blocks.iter_enumerated() {
        match block.cold {
            true => block.for_each_operand(|value| add_user(&mut users[value], id)),
            false => block.terminator.for_each_operand(|value| users[value] = None),
        }
    }
    // Uses are met before definitions, so whole chains move. Each list of arrivals is backward.
    let mut arrivals: IndexVec<BlockId, Vec<Inst>> = index_vec![Vec::new(); body.blocks.len()];
    for block in body.blocks.iter_mut().rev().filter(|block| !block.cold) {
        block.insts.reverse();
        block.insts.retain(|inst| {
            let Some(targets) = inst.results.first().and_then(|&result| users[result].take())
            else {
                inst.args.iter().for_each(|&arg| users[arg] = None);
                return true;
            };
            for target in targets {
                inst.args.iter().for_each(|&arg| add_user(&mut users[arg], target));
                arrivals[target].push(inst.clone());
            }
            false
        });
        block.insts.reverse();
    }

    let moved = arrivals.iter().any(|insts| !insts.is_empty());
    for (block, insts) in
        body.blocks.iter_mut().zip(arrivals).filter(|(_, insts)| !insts.is_empty())
    {
        let mut copies = FxHashMap::default();
        for inst in &insts {
            copies.insert(inst.results[0], body.values.push(body.values[inst.results[0]].clone()));
        }
        block.insts.splice(0..0, insts.into_iter().rev());
        block.for_each_definition_mut(|value| *value = *copies.get(value).unwrap_or(value));
        block.for_each_operand_mut(|value| *value = *copies.get(value).unwrap_or(value));
    }
    moved || was_split
}

fn can_move(module: &Module, inst: &Inst) -> bool {
    match inst.op {
        Op::Load(access) => module.aliases[access.alias].kind == AliasKind::Immutable,
        op => op.is_pure() && !op.is_constant() && inst.results.len() == 1,
    }
}

fn add_user(users: &mut Users, block: BlockId) {
    match users {
        Some(blocks) if blocks.contains(&block) => {}
        Some(blocks) if blocks.len() < MAX_COPIES => blocks.push(block),
        _ => *users = None,
    }
}
