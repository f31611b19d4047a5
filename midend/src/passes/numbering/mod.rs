//! Value numbering: one walk down the dominator tree that folds each instruction, reuses an equal
//! one from above, and decides each test that a branch above has settled.
//!
//! With memory it also reuses loads. That has to be the same walk, because in a chain such as
//! `rows.items[i].items` each load is a repeat only once the one before it is known to be.

mod algebra;
mod lanes;
mod memory;

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

use super::Context;
use super::evaluate::evaluate;
use crate::analysis::{Arrival, Cfg, Definitions, Dominators, Exits, Incoming, Paths};
use crate::edit::{Constants, Substitution};
use crate::ir::{
    BinaryOp, BlockId, Body, Conversion, Effects, Inst, IntCondition, Module, Op, Position,
    Terminator, Type, Value, Values,
};
use memory::Memory;

pub fn run(body: &mut Body, context: &mut Context) -> bool {
    number(body, context, false)
}

pub fn run_with_memory(body: &mut Body, context: &mut Context) -> bool {
    number(body, context, true)
}

fn number(body: &mut Body, context: &mut Context, with_memory: bool) -> bool {
    let cfg = Cfg::new(body);
    let dominators = Dominators::new(&cfg);
    let mut memory = with_memory.then(|| Memory::new(&cfg, &dominators));
    let mut walk = Walk {
        module: context.module,
        repeated_images: Vec::new(),
        definitions: Definitions::new(body, &cfg),
        paths: Paths::new(&cfg, &dominators),
        constants: Constants::default(),
        substitution: Substitution::default(),
        computed: FxHashMap::default(),
        facts: index_vec![None; body.values.len()],
        block: Body::ENTRY,
        position: Position::NONE,
        kept: Vec::new(),
        changed: false,
        body,
    };
    walk.gather_constants();
    for &block in dominators.preorder() {
        if let Some(arrival) = walk.paths.arrive(block) {
            walk.visit(block, &arrival, memory.as_mut());
        }
    }
    if let Some(memory) = memory {
        memory.finish(&mut walk);
    }
    for &position in &walk.repeated_images {
        context.remark(position, || "dropped a repeated image operation".to_owned());
    }
    std::mem::take(&mut walk.constants).finish(walk.body);
    walk.paths.cut_other_edges(walk.body) | walk.drop_negations() | walk.changed
}

/// An operation, its operands and the type of its first result.
type Computation = (Op, Values, Type);

/// What is learnt in a block holds in the blocks that it dominates. The walk never comes back to
/// those once it has left them, so entries are not undone, only checked when they are looked up.
struct Walk<'a> {
    module: &'a Module,
    body: &'a mut Body,
    definitions: Definitions,
    paths: Paths<'a>,
    constants: Constants,
    substitution: Substitution,
    computed: FxHashMap<Computation, (BlockId, Values)>,
    /// The constant that a branch has shown a value to equal.
    facts: IndexVec<Value, Option<(BlockId, Value)>>,
    block: BlockId,
    position: Position,
    /// The new instructions of the current block.
    kept: Vec<Inst>,
    repeated_images: Vec<Position>,
    changed: bool,
}

impl Walk<'_> {
    fn gather_constants(&mut self) {
        for (id, block) in self.body.blocks.iter_mut_enumerated() {
            block.insts.retain(|inst| {
                if inst.op.is_constant() {
                    let value = inst.results[0];
                    let shared = self.constants.adopt(inst, self.body.values[value].ty);
                    self.definitions.record(inst, Body::ENTRY);
                    self.substitution.replace(value, shared);
                    self.changed |= id != Body::ENTRY || shared != value;
                }
                !inst.op.is_constant()
            });
        }
    }

    fn visit(&mut self, block: BlockId, arrival: &Arrival, mut memory: Option<&mut Memory>) {
        self.block = block;
        self.learn_from(arrival);
        if let Some(memory) = &mut memory {
            memory.enter(self, arrival);
        }
        let insts = std::mem::take(&mut self.body.blocks[block].insts);
        self.kept.reserve(insts.len());
        for mut inst in insts {
            self.position = inst.position;
            inst.args.iter_mut().for_each(|arg| *arg = self.resolve(*arg));
            let known = self.find(&mut inst).or_else(|| memory.as_mut()?.access(self, &inst));
            match known {
                Some(values) => {
                    self.repeated_images
                        .extend(self.module.image_role(inst.op).map(|_| inst.position));
                    inst.results.iter().zip(values).for_each(|(&old, new)| self.replace(old, new))
                }
                None => {
                    self.keep(inst);
                    continue;
                }
            }
            self.changed = true;
        }
        self.body.blocks[block].insts = std::mem::take(&mut self.kept);
        self.leave();
        if let Some(memory) = memory {
            memory.leave(self);
        }
    }

    fn learn_from(&mut self, arrival: &Arrival) {
        if let Some(edge) = arrival.only_edge()
            && let Some((value, number)) =
                self.body.blocks[edge.block].terminator.implied_by(edge.index as usize)
        {
            self.learn(value, number, 0);
        }
        if arrival.heads_cycle {
            return arrival.only_edge().into_iter().for_each(|entry| self.merge_counters(entry));
        }
        for index in 0..self.body.blocks[self.block].params.len() {
            let mut args = arrival.edges.iter().map(|edge| edge.edge(self.body).args[index]);
            if let Some(first) = args.next().filter(|&first| args.all(|arg| arg == first)) {
                self.replace(self.body.blocks[self.block].params[index], first);
                self.changed = true;
            }
        }
    }

    /// Parameters of a loop that start alike, and take the same steps, are one.
    fn merge_counters(&mut self, entry: Incoming) {
        let (cfg, header) = (self.paths.cfg, self.block);
        let mut counters = FxHashMap::default();
        for (index, param) in self.body.blocks[header].params.clone().into_iter().enumerate() {
            let step = |edge: &Incoming| match edge.edge(self.body).args[index] {
                next if next == param => Some(0),
                next => self
                    .definitions
                    .with_constant(BinaryOp::Add, next)
                    .filter(|sum| sum.0 == param)
                    .map(|sum| sum.1),
            };
            let latches =
                cfg.incoming(header).iter().filter(|edge| cfg.retreats(edge.block, header));
            let Some(steps) = latches.map(step).collect::<Option<Vec<i64>>>() else { continue };
            let first =
                *counters.entry((entry.edge(self.body).args[index], steps)).or_insert(param);
            if first != param {
                self.replace(param, first);
                self.changed = true;
            }
        }
    }

    /// Notes that `value` is `number` from here on, and what follows for its operands.
    fn learn(&mut self, value: Value, number: i64, depth: u32) {
        const MAX_DEPTH: u32 = 4;
        if depth > MAX_DEPTH
            || self.resolve(value) != value
            || self.definitions.constant(value).is_some()
        {
            return;
        }
        let constant = self.int(self.body.type_of(value), number);
        self.facts.resize(self.body.values.len(), None);
        self.facts[value] = Some((self.block, constant));
        let [left, right, _] = self.definitions[value].args;
        match (self.definitions[value].op, number) {
            (Some(Op::IntCompare(IntCondition::Equal)), 1)
            | (Some(Op::IntCompare(IntCondition::NotEqual)), 0) => {
                if let Some(number) = self.definitions.int(right) {
                    self.learn(left, number, depth + 1);
                }
            }
            (Some(Op::Binary(BinaryOp::And)), 1)
                if !self.is_condition(left) || !self.is_condition(right) => {}
            (Some(Op::Binary(BinaryOp::And)), 1) | (Some(Op::Binary(BinaryOp::Or)), 0) => {
                self.learn(left, number, depth + 1);
                self.learn(right, number, depth + 1);
            }
            (Some(Op::Convert(Conversion::ZeroExtend | Conversion::SignExtend)), _) => {
                self.learn(left, self.body.type_of(left).wrap(number), depth + 1);
            }
            _ => {}
        }
    }

    fn leave(&mut self) {
        let mut terminator = std::mem::replace(
            &mut self.body.blocks[self.block].terminator,
            Terminator::Unreachable,
        );
        terminator.for_each_operand_mut(|value| *value = self.resolve(*value));

        let decided = terminator.tested().and_then(|tested| self.definitions.int(tested));
        self.paths.leave(
            self.block,
            decided.map_or(Exits::All, |number| Exits::Only(terminator.edge_for(number))),
        );
        self.body.blocks[self.block].terminator = terminator;
    }

    /// Exchanging a branch's edges renumbers them, so it waits until the walk is over.
    fn drop_negations(&mut self) -> bool {
        let mut changed = false;
        for block in self.body.blocks.indices() {
            let opposite = self.body.blocks[block]
                .terminator
                .tested()
                .and_then(|tested| self.opposite_of(tested));
            if let (Some(opposite), Terminator::Branch { condition, then, otherwise }) =
                (opposite, &mut self.body.blocks[block].terminator)
            {
                (*condition, changed) = (opposite, true);
                std::mem::swap(then, otherwise);
            }
        }
        changed
    }

    /// Values that already hold the results of `inst`, which is put in its standard form.
    fn find(&mut self, inst: &mut Inst) -> Option<Values> {
        self.changed |= self.standardize(inst);
        let folded = |index| {
            evaluate(self.module, self.body, inst, index, |value| self.definitions.constant(value))
        };
        let ty = self.body.type_of(*inst.results.first()?);
        if let Some(first) = folded(0) {
            let flag = folded(1);
            let values = [(Some(first), ty), (flag, Type::I8)].into_iter();
            return Some(values.filter_map(|(op, ty)| Some(self.constant(op?, ty))).collect());
        }
        if !self.is_repeatable(inst.op) {
            return None;
        }
        self.simplify(inst).or_else(|| self.look_up(inst.op, &inst.args, ty)).or_else(|| {
            let Op::IntCompare(condition) = inst.op else { return None };
            let opposite = self.look_up(Op::IntCompare(condition.negated()), &inst.args, ty)?[0];
            let settled = self.resolve(opposite);
            let truth = self.definitions.int(settled)?;
            Some(Values::from_slice(&[self.int(ty, truth ^ 1)]))
        })
    }

    fn is_repeatable(&self, op: Op) -> bool {
        match op {
            Op::Call(callee) => {
                let callee = &self.module.functions[callee];
                callee.effects == Effects::PURE && !callee.allocates
            }
            _ => op.is_pure(),
        }
    }

    fn look_up(&self, op: Op, args: &[Value], ty: Type) -> Option<Values> {
        let (home, results) = self.computed.get(&computation(op, args, ty))?;
        self.is_in_scope(*home).then(|| results.clone())
    }

    fn keep(&mut self, inst: Inst) {
        self.definitions.record(&inst, self.block);
        if let Some(&first) = inst.results.first().filter(|_| self.is_repeatable(inst.op)) {
            let (ty, home) = (self.body.type_of(first), self.block);
            self.computed
                .insert(computation(inst.op, &inst.args, ty), (home, inst.results.clone()));
        }
        self.kept.push(inst);
    }

    /// The result of an operation here, by a new instruction if need be.
    fn compute(&mut self, op: Op, args: &[Value], ty: Type) -> Value {
        let result = self.body.new_value(ty);
        let mut inst = Inst::new(op, args, &[result], self.position);
        inst.args.iter_mut().for_each(|arg| *arg = self.resolve(*arg));
        let known = self.find(&mut inst);
        known.map(|values| values[0]).unwrap_or_else(|| {
            self.keep(inst);
            result
        })
    }

    fn constant(&mut self, op: Op, ty: Type) -> Value {
        let value = self.constants.get(self.body, op, ty);
        self.definitions.record(&Inst::new(op, &[], &[value], Position::NONE), Body::ENTRY);
        value
    }

    fn int(&mut self, ty: Type, number: i64) -> Value {
        self.constant(Op::Int(ty.wrap(number)), ty)
    }

    fn replace(&mut self, old: Value, new: Value) {
        if self.body.values[new].name.is_none() {
            self.body.values[new].name = self.body.values[old].name.clone();
        }
        self.substitution.replace(old, new);
    }

    fn resolve(&mut self, value: Value) -> Value {
        let value = self.substitution.resolve(value);
        match self.facts.get(value) {
            Some(&Some((home, constant))) if self.is_in_scope(home) => constant,
            _ => value,
        }
    }

    fn is_in_scope(&self, home: BlockId) -> bool {
        self.paths.dominators.dominates(home, self.block)
    }
}

fn computation(op: Op, args: &[Value], ty: Type) -> Computation {
    match (op.swapped(), args) {
        (Some(swapped), &[left, right]) if left > right => {
            (swapped, Values::from_slice(&[right, left]), ty)
        }
        _ => (op, Values::from_slice(args), ty),
    }
}
