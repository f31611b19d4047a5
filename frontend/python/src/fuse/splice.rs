//! Copies a body, putting each fused expression's own body in place of the call that consumes it.

use davit_midend::analysis::Cfg;
use davit_midend::builder::{Builder, Variable};
use davit_midend::ir::{BlockId, Body, Edge, Inst, Op, Terminator, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::consumers::Progress;
use super::{Fusion, expressions};
use crate::hir::{Code, CodeId, Constant, Inlined, Operation, Program};

pub struct Splicer<'a> {
    pub ir: Builder,
    pub program: &'a mut Program,
    /// Where an exception goes, if the consuming call is under `try`.
    handler: Option<Edge>,
    /// The frames that the next instructions stand in, innermost first.
    frames: Vec<Inlined>,
    inlined: FxHashMap<Value, Vec<Inlined>>,
    /// The variable that stands for each cell that nothing captures any more.
    cells: FxHashMap<Value, Variable>,
}

/// What is being copied, and what its values have become.
struct Original {
    body: Body,
    inlined: FxHashMap<Value, Vec<Inlined>>,
    values: FxHashMap<Value, Value>,
}

/// The expression being copied, and how far its consumer has got.
struct Inside<'a> {
    frame: Inlined,
    cells: Vec<Value>,
    progress: &'a Progress,
}

pub(super) fn rewrite(program: &mut Program, id: CodeId, fusions: &FxHashMap<Value, Fusion>) {
    let mut original = Original::of(&program.codes[id]);
    let params = original.body.blocks[Body::ENTRY].params.clone();
    let ir = Builder::new(&vec![Type::I64; params.len()]);
    original
        .values
        .extend(params.iter().enumerate().map(|(index, &param)| (param, ir.param(index))));
    let (inlined, cells) = Default::default();
    let mut splicer = Splicer { ir, program, handler: None, frames: Vec::new(), inlined, cells };
    splicer.copy(original, fusions, None);
    let Splicer { ir, inlined, .. } = splicer;
    (program.codes[id].body, program.codes[id].inlined) = (ir.finish(), inlined);
}

impl Original {
    fn of(code: &Code) -> Self {
        Original {
            body: code.body.clone(),
            inlined: code.inlined.clone(),
            values: FxHashMap::default(),
        }
    }

    fn all(&self, values: &[Value]) -> Vec<Value> {
        values.iter().map(|value| self.values[value]).collect()
    }

    fn edge(&self, edge: &Edge, blocks: &FxHashMap<BlockId, BlockId>) -> Edge {
        Edge::new(blocks[&edge.target], &self.all(&edge.args))
    }
}

impl Splicer<'_> {
    fn copy(
        &mut self,
        mut original: Original,
        fusions: &FxHashMap<Value, Fusion>,
        inside: Option<&Inside>,
    ) {
        let body = std::mem::take(&mut original.body);
        let (cfg, mut blocks) = (Cfg::new(&body), FxHashMap::default());
        blocks.insert(Body::ENTRY, self.ir.current_block());
        for &id in &cfg.reverse_postorder()[1..] {
            let block = if body.blocks[id].cold { self.ir.cold_block() } else { self.ir.block() };
            blocks.insert(id, block);
            for &param in &body.blocks[id].params {
                original.values.insert(param, self.ir.block_param(block, Type::I64));
            }
        }
        let dropped: FxHashSet<_> =
            expressions(fusions).flat_map(|it| [it.function, it.generator]).collect();
        let captured = self.captured_cells(&body, fusions);

        for &id in cfg.reverse_postorder() {
            let block = &body.blocks[id];
            self.ir.switch_to(blocks[&id]);
            let is_caught = block.insts.last().and_then(|inst| self.program.operation(inst))
                == Some(Operation::Raised);
            for (index, inst) in block.insts.iter().enumerate() {
                let result = inst.results[0];
                self.ir.set_position(inst.position);
                self.frames = original.inlined.remove(&result).unwrap_or_default();
                self.frames.extend(inside.map(|inside| inside.frame));
                let value = if let Some(fusion) = fusions.get(&result) {
                    let is_last = is_caught && index + 2 == block.insts.len();
                    self.handler =
                        is_last.then(|| original.edge(block.terminator.edge(0), &blocks));
                    let value = self.splice(fusion, inst, &original);
                    self.handler = None;
                    value
                } else if dropped.contains(&result) {
                    self.constant(Constant::None)
                } else {
                    self.copy_inst(
                        inst,
                        &original.all(&inst.args),
                        captured.contains(&result),
                        inside,
                    )
                };
                original.values.insert(result, value);
            }
            self.ir.set_position(block.position);
            match (&block.terminator, inside) {
                (Terminator::Jump(edge), _) => {
                    self.ir.terminate(Terminator::Jump(original.edge(edge, &blocks)))
                }
                (Terminator::Branch { condition, then, otherwise }, _) => {
                    let [then, otherwise] =
                        [then, otherwise].map(|edge| original.edge(edge, &blocks));
                    self.ir.branch(original.values[condition], then, otherwise);
                }
                (Terminator::Return(_), Some(inside)) => {
                    self.ir.jump(inside.progress.exhausted, &[])
                }
                (Terminator::Return(values), None) => self.ir.ret(&original.all(values)),
                _ => self.ir.unreachable(),
            }
        }
    }

    /// The cells that must stay objects, here or inside an expression that is being fused.
    fn captured_cells(&self, body: &Body, fusions: &FxHashMap<Value, Fusion>) -> FxHashSet<Value> {
        let mut captured = FxHashSet::default();
        for fusion in expressions(fusions) {
            let inner = &self.program.codes[fusion.code].body;
            let kept = self.captured_cells(inner, &FxHashMap::default());
            for inst in inner.insts().filter(|inst| kept.contains(&inst.results[0])) {
                if let Some(Operation::ClosureCell(index)) = self.program.operation(inst) {
                    captured.insert(fusion.cells[index as usize]);
                }
            }
        }
        for inst in body
            .insts()
            .filter(|inst| expressions(fusions).all(|it| it.function != inst.results[0]))
        {
            let is_access = matches!(
                self.program.operation(inst),
                Some(Operation::LoadCell | Operation::StoreCell)
            );
            captured.extend(&inst.args[usize::from(is_access)..]);
        }
        body.blocks
            .iter()
            .for_each(|block| block.terminator.for_each_operand(|value| captured.extend([value])));
        captured
    }

    fn copy_inst(
        &mut self,
        inst: &Inst,
        args: &[Value],
        is_captured: bool,
        inside: Option<&Inside>,
    ) -> Value {
        let Some(operation) = self.program.operation(inst) else { return self.nothing() };
        match (operation, inside, args.first().and_then(|cell| self.cells.get(cell)).copied()) {
            (Operation::ClosureCell(index), Some(inside), _) => inside.cells[index as usize],
            (Operation::Yield, Some(inside), _) => {
                // What the consumer raises does not pass through the expression's frame.
                self.frames.clear();
                self.ir.set_position(inside.progress.position);
                self.consume(inside.progress, args[0]);
                self.constant(Constant::None)
            }
            (Operation::NewCell, ..) if !is_captured => {
                let (name, variable) = (self.nothing(), self.variable(args[0]));
                self.cells.insert(name, variable);
                name
            }
            (Operation::LoadCell, _, Some(variable)) => self.ir.read(variable),
            (Operation::StoreCell, _, Some(variable)) => {
                self.ir.define(variable, args[1]);
                self.constant(Constant::None)
            }
            _ => self.emit(operation, args),
        }
    }

    fn splice(&mut self, fusion: &Fusion, call: &Inst, outer: &Original) -> Value {
        let operands = outer.all(&call.args);
        let (first, progress) = (operands[1], self.start(fusion.consumer, operands));
        let Some(fusion) = &fusion.expression else {
            self.consume_all(&progress, first);
            return self.finish(&progress);
        };
        let mut inner = Original::of(&self.program.codes[fusion.code]);
        let params = &inner.body.blocks[Body::ENTRY].params;
        inner
            .values
            .extend([(params[0], self.nothing()), (params[1], outer.values[&fusion.source])]);
        let frame = Inlined { code: fusion.code, call_line: call.position.line };
        let inside = Inside { frame, cells: outer.all(&fusion.cells), progress: &progress };
        self.copy(inner, &FxHashMap::default(), Some(&inside));
        self.frames.clear();
        self.ir.set_position(call.position);
        self.finish(&progress)
    }

    pub fn emit(&mut self, operation: Operation, args: &[Value]) -> Value {
        let function = self.program.declare(operation);
        let result = self.ir.call(function, args, &[Type::I64])[0];
        if operation.may_raise() {
            if !self.frames.is_empty() {
                self.inlined.insert(result, self.frames.clone());
            }
            if let Some(handler) = self.handler.clone() {
                let raised = self.emit(Operation::Raised, &[]);
                self.ir.exit_if(raised, handler);
            }
        }
        result
    }

    pub fn constant(&mut self, constant: Constant) -> Value {
        let constant = self.program.intern(constant);
        self.emit(Operation::Constant(constant), &[])
    }

    pub fn nothing(&mut self) -> Value {
        self.ir.inst(Op::Int(0), &[], &[Type::I64])[0]
    }

    pub fn variable(&mut self, first: Value) -> Variable {
        let variable = self.ir.declare(Type::I64, "");
        self.ir.define(variable, first);
        variable
    }
}
