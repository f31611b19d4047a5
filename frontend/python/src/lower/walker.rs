//! Walks a code's blocks to write either its generic body or one of its versions.

use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};
use std::rc::Rc;

use davit_midend::analysis::{Dominators, Loops};
use davit_midend::ir::{self, Block, BlockId, Body, Edge, Inst, IntCondition, Terminator, Value};
use davit_python_abi::objects::status;
use davit_python_abi::program::CodeKind;
use davit_python_abi::routines::Routine;
use index_vec::{IndexVec, index_vec};

use super::boxing::machine_type;
use super::emitter::Emitter;
use super::frame::Frame;
use super::layout;
use super::operand::Operand;
use super::operations::Attempt;
use crate::hir::{Code, CodeId, Operation};
use crate::infer::{Context, Rep};

/// Before the instruction at this index of a block.
pub type Point = (BlockId, usize);

/// The points at which versions enter the generic body, and what they pass for each.
pub type Resumptions = BTreeMap<Point, (i64, Vec<Value>)>;

#[derive(Clone)]
pub struct Checkpoint {
    pub point: Point,
    pub live: Vec<Value>,
    exit: Option<BlockId>,
}

/// A block, still to be written, that hands these values to the generic body.
pub struct Exit {
    pub block: BlockId,
    pub point: Point,
    pub position: ir::Position,
    pub values: Vec<(Value, Operand)>,
}

/// Where a function's ways out lead.
pub struct Endings {
    /// Takes the result, held as `rep`.
    pub returned: BlockId,
    pub rep: Rep,
    pub raised: BlockId,
}

pub struct Walker<'a, 'p> {
    pub emitter: Emitter<'a, 'p>,
    pub id: CodeId,
    pub code: &'p Code,
    pub frame: Rc<Frame>,
    /// Nothing for the generic body.
    pub context: Option<&'p Context>,
    /// The values that live in the frame at `frame_address`, and not in registers.
    pub in_frame: IndexVec<Value, bool>,
    pub frame_address: Option<Value>,
    /// What a generator was sent.
    pub sent: Option<Value>,
    pub endings: Endings,
    /// The blocks that the function can start at, by number.
    pub starts: Vec<(i64, BlockId)>,
    pub exits: Vec<Exit>,
    pub wraps: IndexVec<Value, bool>,
    pub attempt: Attempt,
    pub is_in_loop: bool,
    /// Whether it reads lists out of lists.
    pub has_rows: bool,
    /// The point after the current instruction.
    pub next: Checkpoint,
    checkpoint: Checkpoint,
    operands: IndexVec<Value, Option<Operand>>,
    blocks: IndexVec<BlockId, BlockId>,
    inherited: IndexVec<BlockId, Option<Checkpoint>>,
    traceback: Option<BlockId>,
}

impl<'a, 'p> Deref for Walker<'a, 'p> {
    type Target = Emitter<'a, 'p>;

    fn deref(&self) -> &Self::Target {
        &self.emitter
    }
}

impl DerefMut for Walker<'_, '_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.emitter
    }
}

impl<'a, 'p> Walker<'a, 'p> {
    pub fn new(
        mut emitter: Emitter<'a, 'p>,
        id: CodeId,
        context: Option<&'p Context>,
        rep: Rep,
    ) -> Self {
        let (program, frame) = (emitter.out.program, emitter.out.frames[id].clone());
        let code = &program.codes[id];
        let endings = Endings { returned: emitter.block(), rep, raised: emitter.cold_block() };
        emitter.block_param(endings.returned, machine_type(rep));
        let start = Checkpoint { point: (Body::ENTRY, 0), live: Vec::new(), exit: None };
        let wraps = context.map(|context| super::wrapping::find(program, context, &frame));
        Walker {
            blocks: code.body.blocks.iter().map(|_| emitter.block()).collect(),
            emitter,
            id,
            code,
            context,
            in_frame: frame.resident.clone(),
            frame_address: None,
            sent: None,
            endings,
            starts: Vec::new(),
            exits: Vec::new(),
            wraps: wraps.unwrap_or_default(),
            attempt: Attempt::default(),
            is_in_loop: false,
            has_rows: context.is_some_and(|context| {
                code.body.insts().any(|inst| {
                    program.operation(inst) == Some(Operation::Routine(Routine::GetItem))
                        && super::sequences::is_row(&context.types[inst.results[0]])
                })
            }),
            next: start.clone(),
            checkpoint: start,
            operands: frame.fixed.clone(),
            inherited: index_vec![None; code.body.blocks.len()],
            traceback: None,
            frame,
        }
    }

    /// Goes to the code's first block.
    pub fn begin(&mut self) {
        self.emitter.jump(self.blocks[Body::ENTRY], &[]);
    }

    pub fn walk(&mut self, resumptions: &Resumptions) {
        let (frame, body) = (self.frame.clone(), &self.code.body);
        let order = frame.cfg.reverse_postorder();
        let handlers: Vec<_> =
            order.iter().filter_map(|&id| self.handler(&body.blocks[id])).collect();
        let mut is_handler = index_vec![false; body.blocks.len()];
        handlers.iter().for_each(|edge| is_handler[edge.target] = true);
        for &id in &order[1..] {
            let block = self.blocks[id];
            for param in self.passed_params(id) {
                // With an exception pending there is no checkpoint to exit to.
                let rep = if is_handler[id] { Rep::Word } else { self.rep(param) };
                let value = self.block_param(block, machine_type(rep));
                self.operands[param] = Some(Operand::held_as(rep, value));
            }
            if is_handler[id] || body.blocks[id].terminator == Terminator::Unreachable {
                self.set_cold(block);
            }
        }
        let loops = Loops::new(&frame.cfg, &Dominators::new(&frame.cfg));
        for &id in order {
            self.is_in_loop = loops.depth(id) > 0;
            self.walk_block(id, resumptions);
        }
        // What follows serves every line, and must not take the breakpoints of the last.
        self.set_position(ir::Position::NONE);
    }

    fn walk_block(&mut self, id: BlockId, resumptions: &Resumptions) {
        let (block, target) = (&self.code.body.blocks[id], self.blocks[id]);
        self.switch_to(target);
        self.next =
            Checkpoint { point: (id, 0), live: self.frame.live_on_entry(id).to_vec(), exit: None };
        self.checkpoint = self.inherited[id].take().unwrap_or_else(|| self.next.clone());
        for (index, inst) in block.insts.iter().enumerate() {
            self.allow_start(resumptions.get(&(id, index)));
            self.frame.step(&mut self.next.live, inst);
            self.next.point.1 = index + 1;
            if self.frame.fixed[inst.results[0]].is_none() {
                let handler = self.handler(block).filter(|_| index + 2 == block.insts.len());
                self.set_position(inst.position);
                self.walk_inst(inst, handler);
            }
        }
        self.allow_start(resumptions.get(&(id, block.insts.len())));
        self.set_position(block.position);
        self.walk_terminator(block);
    }

    fn allow_start(&mut self, resumption: Option<&(i64, Vec<Value>)>) {
        if let Some(&(number, _)) = resumption {
            let block = self.block();
            self.jump(block, &[]);
            self.switch_to(block);
            self.starts.push((number, block));
        }
    }

    fn handler(&self, block: &'p Block) -> Option<&'p Edge> {
        let last = self.out.program.operation(block.insts.last()?);
        (last == Some(Operation::Raised)).then(|| block.terminator.edge(0))
    }

    fn walk_inst(&mut self, inst: &'p Inst, handler: Option<&Edge>) {
        let operation = self.out.program.operation(inst).expect("nothing is a fixed operand");
        let operands: Vec<_> = inst.args.iter().map(|&arg| self.operand(arg)).collect();
        let result = inst.results[0];
        self.has_effect = false;
        self.emitter.site = Some((self.id, inst.position.line));
        if let Operation::LoadMethod(name) = operation
            && self.out.program.find_str("collect") == Some(name)
            && self.out.program.find_str("gc").is_some()
        {
            // The arguments of earlier calls must not keep objects alive past `gc.collect()`.
            let zero = self.word(0);
            self.array(&[zero; 8]);
        }
        self.attempt = Attempt::new(result, handler.is_some());
        let operand = match operation {
            Operation::Yield => self.yield_item(&operands[0]),
            Operation::Delegate => self.delegate(inst.args[0], &operands[0]),
            Operation::Foreign(foreign) => self.foreign_call(foreign, &operands),
            _ => self.operation(operation, inst, operands),
        };
        if self.next.live.last() == Some(&result) {
            self.bind(result, operand);
        }
        if self.has_effect {
            self.checkpoint = self.next.clone();
        }
        // Unboxing at once lets every use share one test.
        if let Some(word @ Operand::Word(_)) = self.operands[result].clone() {
            let rep = self.rep(result);
            if rep != Rep::Word && !super::operations::may_be_no_value(operation) {
                let exit = self.exit();
                self.operands[result] = Some(Operand::held_as(rep, self.held(&word, rep, exit)));
            }
        }
        if let Some(error) = self.attempt.error {
            let resume = self.current_block();
            self.switch_to(error);
            let mut line = inst.position.line;
            for frame in self.code.inlined.get(&result).into_iter().flatten() {
                let args = [self.code_address(frame.code), self.word(line.into())];
                self.routine(Routine::LeaveGenerator, &args);
                line = frame.call_line;
            }
            self.unwind(operation, line, handler);
            self.switch_to(resume);
        }
    }

    /// Adds this frame to the traceback, and goes to the handler or leaves the function.
    pub fn unwind(&mut self, operation: Operation, line: u32, handler: Option<&Edge>) {
        let is_reraise =
            matches!(operation, Operation::Routine(Routine::Reraise | Routine::ReraiseHandled));
        let line = self.word(line.into());
        match handler {
            None if is_reraise => self.emitter.jump(self.endings.raised, &[]),
            None => {
                let shared = self.traceback.unwrap_or_else(|| self.emitter.cold_block());
                self.jump(shared, &[line]);
                if self.traceback.replace(shared).is_none() {
                    self.switch_to(shared);
                    let line = self.block_param(shared, ir::Type::I64);
                    self.add_traceback(line);
                    self.emitter.jump(self.endings.raised, &[]);
                }
            }
            Some(edge) => {
                if !is_reraise {
                    self.add_traceback(line);
                }
                self.follow(edge);
            }
        }
    }

    fn add_traceback(&mut self, line: Value) {
        let code = self.emitter.code_address(self.id);
        self.routine(Routine::AddTraceback, &[code, line]);
    }

    fn walk_terminator(&mut self, block: &'p Block) {
        match &block.terminator {
            Terminator::Jump(edge) => self.follow_and_bequeath(edge),
            Terminator::Branch { otherwise, .. } if self.handler(block).is_some() => {
                self.follow_and_bequeath(otherwise);
            }
            Terminator::Branch { condition, then, otherwise } => {
                let condition = self.operand(*condition);
                let (condition, arms) = (self.condition(&condition), [self.block(), self.block()]);
                self.branch(condition, arms[0], arms[1]);
                for (arm, edge) in arms.into_iter().zip([then, otherwise]) {
                    self.switch_to(arm);
                    self.follow_and_bequeath(edge);
                }
            }
            Terminator::Return(values) => {
                let result = self.operand(values[0]);
                let result = self.held_or_exit(&result, self.endings.rep);
                match self.code.kind {
                    CodeKind::Plain => self.emitter.jump(self.endings.returned, &[result]),
                    _ => self.leave_generator(status::FINISHED, result),
                }
            }
            Terminator::Unreachable => self.unreachable(),
            Terminator::Switch { .. } => unreachable!("the high-level IR has no switch"),
        }
    }

    /// A block that only this edge leads to can go on using the current checkpoint.
    fn follow_and_bequeath(&mut self, edge: &Edge) {
        self.follow(edge);
        if edge.args.is_empty() && self.frame.cfg.incoming(edge.target).len() == 1 {
            self.inherited[edge.target] = Some(self.checkpoint.clone());
        }
    }

    fn follow(&mut self, edge: &Edge) {
        let params = &self.code.body.blocks[edge.target].params;
        let (mut args, mut stores) = (Vec::new(), Vec::new());
        for (&param, &arg) in params.iter().zip(&edge.args) {
            if !self.frame.live_on_entry(edge.target).contains(&param) {
                continue;
            }
            if self.in_frame[param] {
                if !self.in_frame[arg] || self.frame.slots[arg] != self.frame.slots[param] {
                    let operand = self.operand(arg);
                    stores.push((param, Operand::Word(self.boxed(&operand))));
                }
            } else {
                let is_boxed = matches!(self.operands[param], Some(Operand::Word(_)));
                let (operand, rep) =
                    (self.operand(arg), if is_boxed { Rep::Word } else { self.rep(param) });
                args.push(self.held_or_exit(&operand, rep));
            }
        }
        stores.into_iter().for_each(|(param, word)| self.bind(param, word));
        self.emitter.jump(self.blocks[edge.target], &args);
    }

    /// The parameters of a block that arrive in registers.
    fn passed_params(&self, block: BlockId) -> Vec<Value> {
        let is_passed = |param: &Value| {
            !self.in_frame[*param] && self.frame.live_on_entry(block).contains(param)
        };
        self.code.body.blocks[block].params.iter().copied().filter(is_passed).collect()
    }

    fn held_or_exit(&mut self, operand: &Operand, rep: Rep) -> Value {
        let exit = if operand.is_held_as(rep) { self.current_block() } else { self.exit() };
        self.held(operand, rep, exit)
    }

    pub fn rep(&self, value: Value) -> Rep {
        self.context.map_or(Rep::Word, |context| context.types[value].rep())
    }

    fn operand(&mut self, value: Value) -> Operand {
        if !self.in_frame[value] {
            return self.operands[value].clone().expect("definitions come before uses");
        }
        let frame = self.frame_address.expect("it has a frame");
        Operand::Word(self.emitter.get(frame, layout::FRAME_SLOT.at(self.frame.slots[value])))
    }

    pub fn bind(&mut self, value: Value, operand: Operand) {
        if !self.in_frame[value] {
            self.operands[value] = Some(operand);
            return;
        }
        let (frame, word) = (self.frame_address.expect("it has a frame"), self.boxed(&operand));
        self.emitter.set(frame, layout::FRAME_SLOT.at(self.frame.slots[value]), word);
        // The slot may have held something that the last checkpoint needs.
        self.has_effect = true;
    }

    /// The block that leaves for the generic body at the last checkpoint.
    pub fn exit(&mut self) -> BlockId {
        if self.checkpoint.exit.is_none() {
            let checkpoint = self.checkpoint.clone();
            self.checkpoint.exit = Some(self.new_exit(&checkpoint, None));
        }
        self.checkpoint.exit.expect("it was just made")
    }

    /// The block that leaves after the current instruction, which gave `result`.
    pub fn exit_after(&mut self, result: &Operand) -> BlockId {
        let next = self.next.clone();
        self.new_exit(&next, Some(result))
    }

    fn new_exit(&mut self, checkpoint: &Checkpoint, result: Option<&Operand>) -> BlockId {
        let values = (checkpoint.live.iter())
            .filter_map(|&value| match result {
                Some(result) if value == self.attempt.result => Some((value, result.clone())),
                _ if self.in_frame[value] => None,
                _ => Some((value, self.operands[value].clone().expect("live values are defined"))),
            })
            .collect();
        let (block, position) = (self.cold_block(), self.position());
        self.exits.push(Exit { block, point: checkpoint.point, position, values });
        block
    }

    /// Goes to the current instruction's error path if `word` is nothing.
    pub fn check(&mut self, word: Value) {
        let error = self.error();
        self.require(IntCondition::NotEqual, word, 0, error);
    }

    pub fn error(&mut self) -> BlockId {
        *self.attempt.error.get_or_insert_with(|| self.emitter.cold_block())
    }
}
