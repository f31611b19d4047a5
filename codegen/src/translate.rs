//! Turns one function's blocks, edges and calls into Cranelift's IR.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self as clif, BlockArg, InstBuilder, StackSlotData, StackSlotKind};
use cranelift_codegen::isa::TargetIsa;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Switch};
use davit_midend::analysis::{Cfg, Dominators, Loops};
use davit_midend::ir::{
    BinaryOp, BlockId, Body, Edge, Function, Inst, Linkage, Module, Op, Position, Signature,
    SlotId, Symbol, Terminator, Type, Value,
};
use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

use crate::abi::{self, ADDRESS, MEMORY};
use crate::reference::{Reference, References};
use crate::{Options, Target, cold_calls, operations};

/// The most that the stack pointer is aligned to.
const STACK_ALIGN: u32 = 16;
/// Up to this many, comparing with each case is quicker than a jump table.
const MAX_COMPARED_CASES: usize = 5;

pub struct Translated {
    pub function: clif::Function,
    pub references: References,
    /// What each of the function's source locations stands for. It has them only under `-g`.
    pub positions: Vec<Position>,
}

pub fn translate(
    module: &Module,
    function: &Function,
    body: &Body,
    options: &Options,
    isa: &dyn TargetIsa,
) -> Translated {
    let target = options.cpu.target();
    let signature = abi::signature(&function.signature, target);
    let mut result = clif::Function::with_name_signature(Default::default(), signature);
    let mut context = FunctionBuilderContext::new();
    let mut builder = FunctionBuilder::new(&mut result, &mut context);
    let cfg = Cfg::new(body);
    let mut uses_left = index_vec![0; body.values.len()];
    body.blocks.iter().for_each(|block| block.for_each_operand(|value| uses_left[value] += 1));
    let mut translator = Translator {
        cfg: &cfg,
        loops: Loops::new(&cfg, &Dominators::new(&cfg)),
        module,
        body,
        target,
        blocks: body.blocks.iter().map(|_| builder.create_block()).collect(),
        values: index_vec![Definition::Pending; body.values.len()],
        uses_left,
        slots: index_vec![None; body.slots.len()],
        callees: FxHashMap::default(),
        cold_record: None,
        references: References::default(),
        detours: Vec::new(),
        positions: options.debug_folder.is_some().then(Vec::new),
        builder,
    };

    let spares = cold_calls::blocks_sparing_loops(body, &cfg);
    cfg.reverse_postorder().iter().for_each(|&block| translator.declare_block(block));
    translator.leave_on_stack(abi::stack_parameters(&function.signature, target).collect());
    for &block in cfg.reverse_postorder() {
        translator.builder.switch_to_block(translator.blocks[block]);
        for inst in &body.blocks[block].insts {
            translator.instruction(inst, options.optimise && spares[block]);
        }
        translator.locate(body.blocks[block].position);
        translator.terminator(&body.blocks[block].terminator);
        translator.fill_detours(block);
    }

    let Translator { mut builder, references, positions, .. } = translator;
    builder.seal_all_blocks();
    builder.finalize(isa.frontend_config());
    Translated { function: result, references, positions: positions.unwrap_or_default() }
}

#[derive(Clone, Copy)]
enum Definition {
    Pending,
    Value(clif::Value),
    // These are made afresh at each use, so they hold no register in between.
    Address(Symbol),
    SlotAddress(SlotId),
    Constant(Op),
    /// A parameter, at this offset from the frame pointer.
    OnStack(i32),
}

struct Translator<'a> {
    module: &'a Module,
    body: &'a Body,
    target: Target,
    cfg: &'a Cfg,
    loops: Loops,
    builder: FunctionBuilder<'a>,
    blocks: IndexVec<BlockId, clif::Block>,
    values: IndexVec<Value, Definition>,
    /// The uses of each value in what has yet to be translated.
    uses_left: IndexVec<Value, u32>,
    slots: IndexVec<SlotId, Option<clif::StackSlot>>,
    callees: FxHashMap<Reference, clif::FuncRef>,
    /// The one record that all of the function's cold calls share.
    cold_record: Option<clif::StackSlot>,
    references: References,
    /// The blocks that the current terminator leads through, with the edge that each stands for.
    detours: Vec<(clif::Block, &'a Edge)>,
    positions: Option<Vec<Position>>,
}

impl<'a> Translator<'a> {
    fn declare_block(&mut self, block: BlockId) {
        for &param in &self.body.blocks[block].params {
            let ty = abi::machine_type(self.body.type_of(param));
            let value = self.builder.append_block_param(self.blocks[block], ty);
            self.values[param] = Definition::Value(value);
        }
        if self.body.blocks[block].cold && block != Body::ENTRY {
            self.builder.set_cold_block(self.blocks[block]);
        }
    }

    /// Code with no position continues that of the code which is laid out before it.
    fn locate(&mut self, position: Position) {
        let Some(positions) = &mut self.positions else { return };
        if position.line == 0 {
            return self.builder.set_srcloc(clif::SourceLoc::default());
        }
        if positions.last() != Some(&position) {
            positions.push(position);
        }
        self.builder.set_srcloc(clif::SourceLoc::new(positions.len() as u32 - 1));
    }

    /// Cranelift would load each of these on entry, and often spill it again.
    fn leave_on_stack(&mut self, parameters: Vec<(usize, i32)>) {
        if parameters.is_empty() {
            return;
        }
        let mut uses = index_vec![0; self.body.values.len()];
        for block in self.body.blocks.iter().filter(|block| !block.cold) {
            block.for_each_operand(|value| uses[value] += 1);
        }
        for (index, offset) in parameters {
            let parameter = self.body.blocks[Body::ENTRY].params[index];
            if uses[parameter] <= 1 {
                self.values[parameter] = Definition::OnStack(offset);
            }
        }
    }

    fn instruction(&mut self, inst: &Inst, through_thunk: bool) {
        inst.args.iter().for_each(|&arg| self.uses_left[arg] -= 1);
        self.locate(inst.position);
        let deferred = match inst.op {
            Op::DataAddress(data) => Definition::Address(Symbol::Data(data)),
            Op::FunctionAddress(function) => Definition::Address(Symbol::Function(function)),
            Op::SlotAddress(slot) => Definition::SlotAddress(slot),
            Op::Int(_) | Op::Float(_) | Op::Vector(_) => Definition::Constant(inst.op),
            Op::Call(_) | Op::CallIndirect => return self.call(inst, through_thunk),
            op => {
                let args = self.operands(inst);
                let ty = inst.results.first().map(|&result| self.body.type_of(result));
                let results = operations::translate(&mut self.builder, op, &args, ty, self.target);
                return self.define(&inst.results, &results);
            }
        };
        self.values[inst.results[0]] = deferred;
    }

    /// x86-64 overwrites its first operand, so one that is not needed again goes there.
    fn operands(&mut self, inst: &Inst) -> Vec<clif::Value> {
        use BinaryOp::{Add, And, Mul, Or, Xor};
        let (mut args, in_memory) = (inst.args.clone(), operations::constant_operand(inst.op));
        let is_last_use = |arg: Value| match self.values[arg] {
            Definition::Value(_) => Some(self.uses_left[arg] == 0),
            _ => None,
        };
        if let Op::Binary(Add | Mul | And | Or | Xor) = inst.op
            && [args[0], args[1]].map(is_last_use) == [Some(false), Some(true)]
        {
            args.swap(0, 1);
        }
        let operand = |(place, &arg)| self.operand(arg, Some(place) == in_memory);
        args.iter().enumerate().map(operand).collect()
    }

    fn define(&mut self, results: &[Value], values: &[clif::Value]) {
        for (&result, &value) in results.iter().zip(values) {
            let ty = abi::machine_type(self.body.type_of(result));
            self.values[result] = Definition::Value(abi::reinterpret(&mut self.builder, value, ty));
        }
    }

    fn value(&mut self, value: Value) -> clif::Value {
        self.operand(value, false)
    }

    /// `in_memory` says that the instruction can read a float constant where it lies.
    fn operand(&mut self, value: Value, in_memory: bool) -> clif::Value {
        match self.values[value] {
            Definition::Constant(op @ Op::Float(1..))
                if !in_memory && self.target == Target::X86_64 =>
            {
                operations::pooled_float(&mut self.builder, op, self.body.type_of(value))
            }
            Definition::Value(value) => value,
            Definition::Address(symbol) => self.address(symbol),
            Definition::SlotAddress(slot) => self.slot_address(slot),
            Definition::Constant(op) => {
                operations::constant(&mut self.builder, op, self.body.type_of(value))
            }
            Definition::OnStack(offset) => {
                let ty = abi::machine_type(self.body.type_of(value));
                let frame = self.builder.ins().get_frame_pointer(abi::ADDRESS);
                self.builder.ins().load(ty, abi::MEMORY, frame, offset)
            }
            Definition::Pending => panic!("{value:?} is used where it is not defined"),
        }
    }

    fn values(&mut self, values: &[Value]) -> Vec<clif::Value> {
        values.iter().map(|&value| self.value(value)).collect()
    }

    fn address(&mut self, symbol: Symbol) -> clif::Value {
        let is_near = match symbol {
            Symbol::Function(id) => self.module.functions[id].linkage == Linkage::Local,
            Symbol::Data(id) => self.module.data[id].linkage != Linkage::Export,
        };
        if is_near {
            return self.near_address(Reference::Symbol(symbol));
        }
        let word = self.near_address(Reference::AddressOf(symbol));
        self.builder.ins().load(ADDRESS, MEMORY, word, 0)
    }

    fn near_address(&mut self, reference: Reference) -> clif::Value {
        let global = self.references.address(self.builder.func, reference);
        self.builder.ins().symbol_value(ADDRESS, global)
    }

    fn slot_address(&mut self, id: SlotId) -> clif::Value {
        let slot = self.body.slots[id];
        let padding = slot.align.saturating_sub(STACK_ALIGN);
        let memory = *self.slots[id].get_or_insert_with(|| {
            stack_slot(&mut self.builder, slot.size.saturating_add(padding), slot.align)
        });
        let address = self.builder.ins().stack_addr(ADDRESS, memory, 0);
        if padding == 0 {
            return address;
        }
        let last = self.builder.ins().iadd_imm_s(address, i64::from(padding));
        self.builder.ins().band_imm_s(last, -i64::from(slot.align))
    }

    fn call(&mut self, inst: &Inst, through_thunk: bool) {
        let mut args = self.values(&inst.args);
        let types = |values: &[Value]| -> Vec<Type> {
            values.iter().map(|&value| self.body.type_of(value)).collect()
        };
        let (direct, params) = match inst.op {
            Op::Call(callee) => (Some(Symbol::Function(callee)), types(&inst.args)),
            _ => (None, types(&inst.args[1..])),
        };
        let signature = Signature { params, results: types(&inst.results) };
        if through_thunk {
            args.splice(0..0, direct.map(|callee| self.address(callee)));
            let results = self.cold_call(signature, &args);
            return self.define(&inst.results, &results);
        }
        let signature = abi::signature(&signature, self.target);
        let call = if let Some(callee) = direct {
            let callee = self.callee(Reference::Symbol(callee), signature);
            self.builder.ins().call(callee, &args)
        } else {
            let signature = self.builder.import_signature(signature);
            self.builder.ins().call_indirect(signature, args[0], &args[1..])
        };
        let results = self.builder.inst_results(call).to_vec();
        self.define(&inst.results, &results);
    }

    /// `inputs` are the callee's address, then its arguments.
    fn cold_call(&mut self, signature: Signature, inputs: &[clif::Value]) -> Vec<clif::Value> {
        let slot = *self.cold_record.get_or_insert_with(|| stack_slot(&mut self.builder, 0, 8));
        let size = &mut self.builder.func.sized_stack_slots[slot].size;
        *size = cold_calls::record_bytes(&signature).max(*size);

        let record = self.builder.ins().stack_addr(ADDRESS, slot, 0);
        cold_calls::write_record(&mut self.builder, record, inputs);
        let thunk = self.callee(Reference::Thunk(signature.clone()), cold_calls::thunk_signature());
        self.builder.ins().call(thunk, &[record]);
        cold_calls::read_record(&mut self.builder, record, &signature.results)
    }

    fn callee(&mut self, callee: Reference, signature: clif::Signature) -> clif::FuncRef {
        *self.callees.entry(callee).or_insert_with_key(|callee| {
            self.references.function(self.builder.func, callee.clone(), signature)
        })
    }

    fn terminator(&mut self, terminator: &'a Terminator) {
        terminator.for_each_operand(|value| self.uses_left[value] -= 1);
        match terminator {
            Terminator::Jump(edge) => self.jump(edge),
            Terminator::Branch { condition, then, otherwise } => {
                self.branch(*condition, then, otherwise);
            }
            Terminator::Switch { value, cases, default } => self.switch(*value, cases, default),
            Terminator::Return(results) => {
                let mut values = self.values(results);
                for (index, value) in values.iter_mut().enumerate() {
                    let carrier = self.builder.func.signature.returns[index].value_type;
                    *value = abi::reinterpret(&mut self.builder, *value, carrier);
                }
                self.builder.ins().return_(&values);
            }
            Terminator::Unreachable => {
                self.builder.ins().trap(clif::TrapCode::unwrap_user(1));
            }
        }
    }

    /// Cranelift lays blocks out so that a branch's second target follows it, and takes all that
    /// lies between a loop's ends for part of the loop. So the likelier target goes second.
    fn branch(&mut self, condition: Value, then: &'a Edge, otherwise: &'a Edge) {
        let likelihood =
            |edge: &Edge| (!self.body.blocks[edge.target].cold, self.loops.depth(edge.target));
        let is_likely = likelihood(then) >= likelihood(otherwise);
        let condition = self.value(condition);
        let opposite =
            is_likely.then(|| operations::opposite(&mut self.builder, condition, self.target));
        let (condition, first, second) = match opposite.flatten() {
            Some(opposite) => (opposite, otherwise, then),
            None => (condition, then, otherwise),
        };
        let (first, second) = (self.destination(first), self.destination(second));
        self.builder.ins().brif(condition, first, &[], second, &[]);
    }

    fn switch(&mut self, value: Value, cases: &'a [(i64, Edge)], default: &'a Edge) {
        let (ty, value) = (self.body.type_of(value), self.value(value));
        if cases.len() <= MAX_COMPARED_CASES {
            for (case, edge) in cases {
                let is_case =
                    self.builder.ins().icmp_imm_u(IntCC::Equal, value, ty.unsigned(*case) as i64);
                let (target, next) = (self.destination(edge), self.builder.create_block());
                self.builder.ins().brif(is_case, target, &[], next, &[]);
                self.builder.switch_to_block(next);
            }
            let default = self.destination(default);
            self.builder.ins().jump(default, &[]);
            return;
        }
        let mut switch = Switch::new();
        for (case, edge) in cases {
            switch.set_entry(ty.unsigned(*case).into(), self.destination(edge));
        }
        let default = self.destination(default);
        switch.emit(&mut self.builder, value, default);
    }

    /// An edge from a fork to a join gets a block of its own. Its arguments are then made only
    /// when it is taken, and its moves are laid out with its target, away from the likelier path.
    fn destination(&mut self, edge: &'a Edge) -> clif::Block {
        if edge.args.is_empty() && self.cfg.incoming(edge.target).len() == 1 {
            return self.blocks[edge.target];
        }
        let detour = self.builder.create_block();
        self.detours.push((detour, edge));
        detour
    }

    fn fill_detours(&mut self, source: BlockId) {
        for (detour, edge) in std::mem::take(&mut self.detours) {
            self.builder.switch_to_block(detour);
            if self.body.blocks[source].cold || self.body.blocks[edge.target].cold {
                self.builder.set_cold_block(detour);
            }
            self.jump(edge);
        }
    }

    fn jump(&mut self, edge: &Edge) {
        let args: Vec<BlockArg> = edge.args.iter().map(|&arg| self.value(arg).into()).collect();
        self.builder.ins().jump(self.blocks[edge.target], &args);
    }
}

fn stack_slot(builder: &mut FunctionBuilder, size: u32, align: u32) -> clif::StackSlot {
    let shift = align.clamp(1, STACK_ALIGN).ilog2() as u8;
    builder.create_sized_stack_slot(StackSlotData::new(StackSlotKind::ExplicitSlot, size, shift))
}
