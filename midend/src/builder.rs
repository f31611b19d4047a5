//! Writes a function's body one instruction at a time.
//!
//! Blocks may be left and taken up again in any order. Variables become SSA values at `finish`, so
//! a `Value` kept from `read` means nothing in the finished body; block numbers do not change.

use index_vec::{IndexVec, index_vec};

use crate::edit::Substitution;
use crate::ir::{
    Access, AliasId, BinaryOp, BlockId, Body, Conversion, DataId, Edge, FloatCondition, FuncId,
    Inst, IntCondition, LaneOp, Op, OverflowOp, Position, Slot, SlotId, Terminator, Type, UnaryOp,
    Value, Values,
};
pub use crate::ssa::Variable;
use crate::ssa::Variables;

pub struct Builder {
    body: Body,
    variables: Variables,
    block: BlockId,
    terminated: IndexVec<BlockId, bool>,
    position: Position,
}

/// Defines a method for each operation whose result has the type of its first operand.
macro_rules! binary_methods {
    ($($method:ident $op:ident,)*) => {$(
        pub fn $method(&mut self, left: Value, right: Value) -> Value {
            self.binary(BinaryOp::$op, left, right)
        }
    )*};
}

impl Builder {
    /// Starts in the entry block of a function with these parameters.
    pub fn new(params: &[Type]) -> Self {
        let mut body = Body::default();
        let block = body.new_block(false);
        for &ty in params {
            body.new_param(block, ty);
        }
        let (variables, terminated) = (Variables::default(), index_vec![false]);
        Builder { body, variables, block, terminated, position: Position::NONE }
    }

    /// A block that was given no terminator ends in `Unreachable`. Unreachable blocks are emptied.
    pub fn finish(mut self) -> Body {
        self.variables.resolve(&mut self.body, Substitution::default());
        self.body
    }

    /// The function's parameter at `index`.
    pub fn param(&self, index: usize) -> Value {
        self.body.blocks[Body::ENTRY].params[index]
    }

    pub fn block_params(&self, block: BlockId) -> &[Value] {
        &self.body.blocks[block].params
    }

    pub fn type_of(&self, value: Value) -> Type {
        self.body.type_of(value)
    }

    pub fn position(&self) -> Position {
        self.position
    }

    /// Sets the position of the instructions that follow.
    pub fn set_position(&mut self, position: Position) {
        self.position = position;
    }

    pub fn block(&mut self) -> BlockId {
        self.terminated.push(false);
        self.body.new_block(false)
    }

    pub fn cold_block(&mut self) -> BlockId {
        let block = self.block();
        self.set_cold(block);
        block
    }

    pub fn set_cold(&mut self, block: BlockId) {
        self.body.blocks[block].cold = true;
    }

    pub fn is_cold(&self, block: BlockId) -> bool {
        self.body.blocks[block].cold
    }

    pub fn block_param(&mut self, block: BlockId, ty: Type) -> Value {
        self.body.new_param(block, ty)
    }

    pub fn current_block(&self) -> BlockId {
        self.block
    }

    pub fn switch_to(&mut self, block: BlockId) {
        self.block = block;
    }

    /// Whether the current block has its terminator, so that further code would be dropped.
    pub fn is_terminated(&self) -> bool {
        self.terminated[self.block]
    }

    /// The block to write to. Code after a terminator goes to a block that nothing leads to.
    fn open_block(&mut self) -> BlockId {
        if self.is_terminated() {
            self.block = self.block();
        }
        self.block
    }

    /// An empty name makes a variable that stands for nothing in the source.
    pub fn declare(&mut self, ty: Type, name: &str) -> Variable {
        self.variables.declare(ty, (!name.is_empty()).then(|| name.into()))
    }

    pub fn define(&mut self, variable: Variable, value: Value) {
        let (declared, given) = (self.variables.info(variable), &mut self.body.values[value]);
        debug_assert_eq!(declared.ty, given.ty, "the type assigned to {:?}", declared.name);
        if given.name.is_none() {
            given.name.clone_from(&declared.name);
        }
        let block = self.open_block();
        self.variables.define(variable, block, value);
    }

    /// Gives zero along any path on which the variable has not been defined.
    pub fn read(&mut self, variable: Variable) -> Value {
        let block = self.open_block();
        self.variables.read(&mut self.body, variable, block)
    }

    pub fn inst(&mut self, op: Op, args: &[Value], result_types: &[Type]) -> Values {
        let results: Values = result_types.iter().map(|&ty| self.body.new_value(ty)).collect();
        let block = self.open_block();
        self.body.blocks[block].insts.push(Inst::new(op, args, &results, self.position));
        results
    }

    fn value(&mut self, op: Op, args: &[Value], ty: Type) -> Value {
        self.inst(op, args, &[ty])[0]
    }

    /// Keeps the bits of `value` that fit in `ty`.
    pub fn int(&mut self, ty: Type, value: i64) -> Value {
        self.value(Op::Int(ty.wrap(value)), &[], ty)
    }

    pub fn i64(&mut self, value: i64) -> Value {
        self.int(Type::I64, value)
    }

    pub fn bool(&mut self, value: bool) -> Value {
        self.int(Type::I8, value.into())
    }

    /// Rounds `value` to `ty`. A vector has it in every lane.
    pub fn float(&mut self, ty: Type, value: f64) -> Value {
        if ty.is_vector() {
            return self.vector(ty, |_| value);
        }
        let value = if ty == Type::F32 { f64::from(value as f32) } else { value };
        self.value(Op::Float(value.to_bits()), &[], ty)
    }

    pub fn f64(&mut self, value: f64) -> Value {
        self.float(Type::F64, value)
    }

    pub fn vector(&mut self, ty: Type, lane: impl Fn(usize) -> f64) -> Value {
        self.value(Op::vector(ty, lane), &[], ty)
    }

    pub fn lanes(&mut self, op: LaneOp, args: &[Value]) -> Value {
        let first = self.type_of(args[0]);
        let ty = match op {
            LaneOp::Extract(_) => first.lane(),
            LaneOp::AllLess => Type::I8,
            LaneOp::Splat | LaneOp::Insert(_) | LaneOp::Shuffle(_) => first.vector(),
        };
        self.value(Op::Lanes(op), args, ty)
    }

    pub fn mul_add(&mut self, left: Value, right: Value, addend: Value) -> Value {
        self.value(Op::MulAdd, &[left, right, addend], self.type_of(left))
    }

    pub fn unary(&mut self, op: UnaryOp, value: Value) -> Value {
        self.value(Op::Unary(op), &[value], self.type_of(value))
    }

    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.value(Op::Binary(op), &[left, right], self.type_of(left))
    }

    pub fn binary_imm(&mut self, op: BinaryOp, left: Value, right: i64) -> Value {
        let right = self.int(self.type_of(left), right);
        self.binary(op, left, right)
    }

    binary_methods! {
        add Add, sub Sub, mul Mul, and And, or Or, xor Xor,
        float_add FloatAdd, float_sub FloatSub, float_mul FloatMul, float_div FloatDiv,
    }

    pub fn add_imm(&mut self, left: Value, right: i64) -> Value {
        self.binary_imm(BinaryOp::Add, left, right)
    }

    /// The wrapped result, and whether it overflowed.
    pub fn overflow(&mut self, op: OverflowOp, left: Value, right: Value) -> (Value, Value) {
        let results = self.inst(Op::Overflow(op), &[left, right], &[self.type_of(left), Type::I8]);
        (results[0], results[1])
    }

    pub fn compare(&mut self, condition: IntCondition, left: Value, right: Value) -> Value {
        self.value(Op::IntCompare(condition), &[left, right], Type::I8)
    }

    pub fn compare_imm(&mut self, condition: IntCondition, left: Value, right: i64) -> Value {
        let right = self.int(self.type_of(left), right);
        self.compare(condition, left, right)
    }

    pub fn float_compare(&mut self, condition: FloatCondition, left: Value, right: Value) -> Value {
        self.value(Op::FloatCompare(condition), &[left, right], Type::I8)
    }

    /// The opposite of a condition.
    pub fn invert(&mut self, condition: Value) -> Value {
        self.compare_imm(IntCondition::Equal, condition, 0)
    }

    pub fn convert(&mut self, conversion: Conversion, ty: Type, value: Value) -> Value {
        self.value(Op::Convert(conversion), &[value], ty)
    }

    pub fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        self.value(Op::Select, &[condition, then, otherwise], self.type_of(then))
    }

    pub fn load(&mut self, ty: Type, address: Value, offset: i32, alias: AliasId) -> Value {
        self.value(Op::Load(Access { offset, alias }), &[address], ty)
    }

    pub fn store(&mut self, address: Value, offset: i32, alias: AliasId, value: Value) {
        self.inst(Op::Store(Access { offset, alias }), &[address, value], &[]);
    }

    pub fn slot(&mut self, size: u32, align: u32) -> SlotId {
        self.body.slots.push(Slot { size, align })
    }

    /// Makes `slot` at least `size` bytes long.
    pub fn grow_slot(&mut self, slot: SlotId, size: u32) {
        self.body.slots[slot].size = self.body.slots[slot].size.max(size);
    }

    pub fn slot_address(&mut self, slot: SlotId) -> Value {
        self.value(Op::SlotAddress(slot), &[], Type::I64)
    }

    pub fn data_address(&mut self, data: DataId) -> Value {
        self.value(Op::DataAddress(data), &[], Type::I64)
    }

    pub fn function_address(&mut self, function: FuncId) -> Value {
        self.value(Op::FunctionAddress(function), &[], Type::I64)
    }

    pub fn call(&mut self, function: FuncId, args: &[Value], result_types: &[Type]) -> Values {
        self.inst(Op::Call(function), args, result_types)
    }

    pub fn call_indirect(
        &mut self,
        callee: Value,
        args: &[Value],
        result_types: &[Type],
    ) -> Values {
        self.inst(Op::CallIndirect, &[&[callee], args].concat(), result_types)
    }

    /// Ends the current block, unless it has ended already.
    pub fn terminate(&mut self, terminator: Terminator) {
        if !std::mem::replace(&mut self.terminated[self.block], true) {
            let block = &mut self.body.blocks[self.block];
            (block.terminator, block.position) = (terminator, self.position);
        }
    }

    pub fn jump(&mut self, target: BlockId, args: &[Value]) {
        self.terminate(Terminator::Jump(Edge::new(target, args)));
    }

    /// Each target is a block, or an `Edge` where it takes arguments.
    pub fn branch(&mut self, condition: Value, then: impl Into<Edge>, otherwise: impl Into<Edge>) {
        let (then, otherwise) = (then.into(), otherwise.into());
        self.terminate(Terminator::Branch { condition, then, otherwise });
    }

    /// Leaves for `exit` unless `condition` holds, and carries on in a new block.
    pub fn guard(&mut self, condition: Value, exit: impl Into<Edge>) {
        let next = self.continuation();
        self.branch(condition, next, exit);
        self.switch_to(next);
    }

    /// Leaves for `exit` if `condition` holds, and carries on in a new block.
    pub fn exit_if(&mut self, condition: Value, exit: impl Into<Edge>) {
        let next = self.continuation();
        self.branch(condition, exit, next);
        self.switch_to(next);
    }

    fn continuation(&mut self) -> BlockId {
        if self.is_cold(self.block) { self.cold_block() } else { self.block() }
    }

    pub fn switch<Target: Into<Edge>>(
        &mut self,
        value: Value,
        cases: impl IntoIterator<Item = (i64, Target)>,
        default: impl Into<Edge>,
    ) {
        let ty = self.type_of(value);
        let cases = cases.into_iter().map(|(case, edge)| (ty.wrap(case), edge.into())).collect();
        self.terminate(Terminator::Switch { value, cases, default: default.into() });
    }

    pub fn ret(&mut self, values: &[Value]) {
        self.terminate(Terminator::Return(Values::from_slice(values)));
    }

    pub fn unreachable(&mut self) {
        self.terminate(Terminator::Unreachable);
    }
}
