//! Sparse conditional constant propagation, after Wegman and Zadeck.
//!
//! Every block is taken to be dead, and every value constant, until shown otherwise. So this finds
//! values that stay constant around a loop, which no walk in one direction can.

use index_vec::{IndexVec, index_vec};

use super::Context;
use super::evaluate::evaluate;
use crate::edit::{Constants, Substitution};
use crate::ir::{BlockId, Body, Edge, Module, Op, Terminator, Value};

pub fn run(body: &mut Body, context: &mut Context) -> bool {
    let knowledge = Solver::new(context.module, body).solve();
    let (mut constants, mut substitution) = (Constants::default(), Substitution::default());
    let mut changed = false;
    for id in body.blocks.indices() {
        let block = &mut body.blocks[id];
        if let Some(Knowledge::Constant(Op::Int(number))) =
            block.terminator.tested().map(|tested| knowledge[tested])
        {
            let edge = block.terminator.edge(block.terminator.edge_for(number));
            (block.terminator, changed) = (Terminator::Jump(edge.clone()), true);
        }
        let computed = block.insts.iter().filter(|inst| !inst.op.is_constant());
        let values = block.params.iter().chain(computed.flat_map(|inst| &inst.results));
        let found: Vec<_> =
            values.filter_map(|&value| Some((value, knowledge[value].constant()?))).collect();
        for (value, op) in found {
            substitution.replace(value, constants.get(body, op, body.type_of(value)));
            changed = true;
        }
    }
    substitution.apply(body);
    constants.finish(body);
    changed
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Knowledge {
    Unreached,
    Constant(Op),
    Varies,
}

impl Knowledge {
    fn constant(self) -> Option<Op> {
        if let Knowledge::Constant(op) = self { Some(op) } else { None }
    }
}

/// An instruction, or the terminator when the index is the number of instructions.
type User = (BlockId, usize);

struct Solver<'a> {
    module: &'a Module,
    body: &'a Body,
    knowledge: IndexVec<Value, Knowledge>,
    reached: IndexVec<BlockId, bool>,
    /// Those that have seen a value while it was constant, and must look again if it varies.
    watchers: IndexVec<Value, Vec<User>>,
    new_blocks: Vec<BlockId>,
    stale: Vec<User>,
}

impl<'a> Solver<'a> {
    fn new(module: &'a Module, body: &'a Body) -> Self {
        Solver {
            module,
            body,
            knowledge: index_vec![Knowledge::Unreached; body.values.len()],
            reached: index_vec![false; body.blocks.len()],
            watchers: index_vec![Vec::new(); body.values.len()],
            new_blocks: vec![Body::ENTRY],
            stale: Vec::new(),
        }
    }

    /// A block is visited after those that dominate it, so its operands are never `Unreached`.
    fn solve(mut self) -> IndexVec<Value, Knowledge> {
        let body = self.body;
        body.blocks[Body::ENTRY]
            .params
            .iter()
            .for_each(|&param| self.learn(param, Knowledge::Varies));
        while let Some(id) = self.new_blocks.pop() {
            let block = &body.blocks[id];
            for (index, inst) in block.insts.iter().enumerate() {
                self.visit((id, index));
                if inst.results.iter().any(|&result| self.knowledge[result] != Knowledge::Varies) {
                    inst.args.iter().for_each(|&arg| self.watch(arg, (id, index)));
                }
            }
            block.terminator.for_each_operand(|value| self.watch(value, (id, block.insts.len())));
            self.visit((id, block.insts.len()));
            while let Some(user) = self.stale.pop() {
                self.visit(user);
            }
        }
        self.knowledge
    }

    fn watch(&mut self, value: Value, user: User) {
        if self.knowledge[value] != Knowledge::Varies && self.watchers[value].last() != Some(&user)
        {
            self.watchers[value].push(user);
        }
    }

    fn visit(&mut self, (block, index): User) {
        let block = &self.body.blocks[block];
        if let Some(inst) = block.insts.get(index) {
            for (index, &result) in inst.results.iter().enumerate() {
                let known = |value: Value| self.knowledge[value].constant();
                let constant = evaluate(self.module, self.body, inst, index, known);
                self.learn(result, constant.map_or(Knowledge::Varies, Knowledge::Constant));
            }
            return;
        }
        let terminator = &block.terminator;
        match terminator.tested().map(|tested| self.knowledge[tested]) {
            Some(Knowledge::Constant(Op::Int(number))) => {
                self.take(terminator.edge(terminator.edge_for(number)))
            }
            _ => terminator.edges().for_each(|edge| self.take(edge)),
        }
    }

    fn take(&mut self, edge: &Edge) {
        for (&param, &arg) in self.body.blocks[edge.target].params.iter().zip(&edge.args) {
            self.learn(param, self.knowledge[arg]);
        }
        if !std::mem::replace(&mut self.reached[edge.target], true) {
            self.new_blocks.push(edge.target);
        }
    }

    fn learn(&mut self, value: Value, seen: Knowledge) {
        match self.knowledge[value] {
            Knowledge::Unreached => self.knowledge[value] = seen,
            known if known == seen => {}
            _ => {
                self.knowledge[value] = Knowledge::Varies;
                self.stale.append(&mut self.watchers[value]);
            }
        }
    }
}
