//! Scalar replacement: the fields of a slot or an allocation whose address does not escape become
//! values. An allocation that escapes only in cold blocks is made there instead, on the way in.
//!
//! ```text
//! %pair = call @allocate(16)
//! store item %pair+8, %x
//! branch %fails, exit, next              branch %fails, exit, next
//! next: %y = load item %pair+8     =>    next: ... %x ...
//! exit cold: call @resume(%pair)         exit cold: %pair = call @allocate(16); store ...
//! ```

mod escape;

use rustc_hash::FxHashMap;

use super::Context;
use crate::analysis::{Cfg, Incoming, Location};
use crate::edit::{self, Constants, Substitution};
use crate::ir::{
    Access, BinaryOp, BlockId, Body, Conversion, Inst, Module, Op, Position, Type, Value,
};
use crate::ssa::{Variable, Variables};
use escape::{ObjectId, Objects, Origin};

/// Each round frees the objects that only those of the round before referred to.
const MAX_ROUNDS: usize = 3;

pub fn run(body: &mut Body, context: &mut Context) -> bool {
    let mut changed = false;
    for _ in 0..MAX_ROUNDS {
        let blocks = body.blocks.len();
        let objects = Objects::find(context.module, body);
        changed |= body.blocks.len() > blocks;
        let Some((objects, cfg)) = objects else { break };
        for object in
            objects.replaced().map(|id| &objects[id]).filter(|object| object.origin == Origin::Call)
        {
            let outcome = if object.real_in.is_empty() {
                "removed an allocation"
            } else {
                "moved an allocation to cold paths"
            };
            context.remark(object.position, || outcome.to_owned());
        }
        Replacer::new(context.module, body, &objects).replace(&cfg);
        changed = true;
    }
    changed
}

/// Names the variable for an object's address, in the blocks where it is real.
const ADDRESS: i64 = i64::MIN;

struct Replacer<'a> {
    module: &'a Module,
    body: &'a mut Body,
    objects: &'a Objects,
    variables: Variables,
    /// By object and offset.
    fields: FxHashMap<(ObjectId, i64), Variable>,
    constants: Constants,
    substitution: Substitution,
    block: BlockId,
    position: Position,
}

impl<'a> Replacer<'a> {
    fn new(module: &'a Module, body: &'a mut Body, objects: &'a Objects) -> Self {
        let (variables, fields, constants, substitution) = Default::default();
        Replacer {
            module,
            body,
            objects,
            variables,
            fields,
            constants,
            substitution,
            block: Body::ENTRY,
            position: Position::NONE,
        }
    }

    fn replace(mut self, cfg: &Cfg) {
        let objects = self.objects;
        let mut at_start: FxHashMap<BlockId, Vec<ObjectId>> = FxHashMap::default();
        let mut on_edges: Vec<(Incoming, ObjectId)> = Vec::new();
        for id in objects.replaced() {
            for &block in &objects[id].real_in {
                let ways_in = Vec::from_iter(objects[id].ways_in(cfg, block));
                if ways_in.len() == cfg.incoming(block).len() {
                    at_start.entry(block).or_default().push(id);
                } else {
                    on_edges.extend(ways_in.into_iter().map(|edge| (edge, id)));
                }
            }
        }
        for &block in cfg.reverse_postorder() {
            self.block = block;
            let insts = std::mem::take(&mut self.body.blocks[block].insts);
            self.receive_fields();
            at_start.remove(&block).into_iter().flatten().for_each(|id| self.materialize(id));
            insts.into_iter().for_each(|inst| self.inst(inst));
            self.terminator();
        }
        // Each new block goes before the last on its edge, and objects must keep their order.
        for (edge, id) in on_edges.into_iter().rev() {
            self.block = edit::split_edge(self.body, edge);
            self.materialize(id);
        }
        self.constants.finish(self.body);
        self.variables.resolve(self.body, self.substitution);
        edit::order_blocks(self.body);
    }

    fn variable(&mut self, object: ObjectId, offset: i64, ty: Type) -> Variable {
        *self.fields.entry((object, offset)).or_insert_with(|| self.variables.declare(ty, None))
    }

    fn read(&mut self, object: ObjectId, offset: i64, ty: Type) -> Value {
        let variable = self.variable(object, offset, ty);
        self.variables.read(self.body, variable, self.block)
    }

    fn write(&mut self, object: ObjectId, offset: i64, value: Value) {
        let variable = self.variable(object, offset, self.body.type_of(value));
        self.variables.define(variable, self.block, value);
    }

    fn emit(&mut self, op: Op, args: &[Value], result: Option<Type>) -> Option<Value> {
        let result = result.map(|ty| self.body.new_value(ty));
        self.body.blocks[self.block].insts.push(Inst::new(
            op,
            args,
            result.as_slice(),
            self.position,
        ));
        result
    }

    fn compute(&mut self, op: Op, args: &[Value], ty: Type) -> Value {
        self.emit(op, args, Some(ty)).expect("a result was asked for")
    }

    fn reinterpret(&mut self, value: Value, ty: Type) -> Value {
        let is_right = self.body.type_of(value) == ty;
        if is_right { value } else { self.compute(Op::Convert(Conversion::Bitcast), &[value], ty) }
    }

    /// The object that `address` points into and the offset there, unless it is real in this block.
    fn virtual_at(&self, address: Value) -> Option<(ObjectId, i64)> {
        self.objects.pointee(address).filter(|&(id, _)| !self.objects[id].is_real_in(self.block))
    }

    /// Adds a parameter for each field of each object that is passed to this block.
    fn receive_fields(&mut self) {
        let objects = self.objects;
        for index in 0..self.body.blocks[self.block].params.len() {
            let Some((id, _)) = objects.pointee(self.body.blocks[self.block].params[index]) else {
                continue;
            };
            for (&offset, field) in objects.fields(id) {
                let param = self.body.new_param(self.block, field.ty);
                self.write(id, offset, param);
            }
        }
    }

    fn materialize(&mut self, id: ObjectId) {
        let objects = self.objects;
        let (callee, args) = objects.allocation(id);
        self.position = objects[id].position;
        let args =
            Vec::from_iter(args.iter().map(|&(op, ty)| self.constants.get(self.body, op, ty)));
        let address = self.compute(Op::Call(*callee), &args, Type::I64);
        self.write(id, ADDRESS, address);
        for (&offset, field) in objects.fields(id).iter().filter(|(_, field)| field.is_stored) {
            let value = self.read(id, offset, field.ty);
            self.emit(
                Op::Store(Access { offset: offset as i32, alias: field.class }),
                &[address, value],
                None,
            );
        }
    }

    fn inst(&mut self, mut inst: Inst) {
        let objects = self.objects;
        self.position = inst.position;
        if let Some((id, _)) = inst.results.first().and_then(|&result| objects.pointee(result)) {
            if let Op::Call(_) = inst.op {
                for (&offset, field) in objects.fields(id) {
                    let zero = self.constants.get(self.body, Op::zero(field.ty), field.ty);
                    self.write(id, offset, zero);
                }
            }
            return;
        }
        match (
            inst.args.first().and_then(|&address| self.virtual_at(address)),
            Location::of(self.body, &inst),
        ) {
            (Some((id, offset)), Some(location)) => {
                let offset = offset + i64::from(location.offset);
                let ty = objects.fields(id)[&offset].ty;
                if let [_, stored] = inst.args[..] {
                    let stored = self.real(stored);
                    let stored = self.reinterpret(stored, ty);
                    self.write(id, offset, stored);
                } else {
                    let held = self.read(id, offset, ty);
                    let held = self.reinterpret(held, location.ty);
                    self.substitution.replace(inst.results[0], held);
                }
            }
            (Some(_), None) => debug_assert!(self.module.is_barrier(inst.op)),
            (None, _) => {
                inst.args.iter_mut().for_each(|arg| *arg = self.real(*arg));
                self.body.blocks[self.block].insts.push(inst);
            }
        }
    }

    /// What stands for `value` where it escapes.
    fn real(&mut self, value: Value) -> Value {
        let Some((id, offset)) = self.objects.pointee(value) else { return value };
        let address = self.read(id, ADDRESS, Type::I64);
        if offset == 0 {
            return address;
        }
        let offset = self.constants.get(self.body, Op::Int(offset), Type::I64);
        self.compute(Op::Binary(BinaryOp::Add), &[address, offset], Type::I64)
    }

    fn terminator(&mut self) {
        let objects = self.objects;
        let mut terminator = self.body.blocks[self.block].terminator.clone();
        for edge in terminator.edges_mut() {
            for index in 0..edge.args.len() {
                let Some((id, _)) = self.virtual_at(edge.args[index]) else { continue };
                edge.args[index] = self.constants.get(self.body, Op::Int(0), Type::I64);
                edge.args.extend(
                    objects
                        .fields(id)
                        .iter()
                        .map(|(&offset, field)| self.read(id, offset, field.ty)),
                );
            }
        }
        terminator.for_each_operand_mut(|value| *value = self.real(*value));
        self.body.blocks[self.block].terminator = terminator;
    }
}
