//! Where a code's values live when they are handed over: from a version to the generic body, or
//! from one step of a generator to the next. Values that are never live together share a slot.

use davit_midend::analysis::{Cfg, Liveness};
use davit_midend::ir::{BlockId, Body, Inst, Value};
use davit_python_abi::program::CodeKind;
use davit_python_abi::routines::Routine;
use index_vec::{IndexVec, index_vec};
use smallvec::SmallVec;

use super::operand::Operand;
use crate::hir::{Code, Operation, Program};

pub struct Frame {
    pub cfg: Cfg,
    /// The values that need no slot, since they can be made again anywhere.
    pub fixed: IndexVec<Value, Option<Operand>>,
    pub slots: IndexVec<Value, usize>,
    pub size: usize,
    /// The results of the instructions at which a generator stops.
    pub stops: Vec<Value>,
    /// Whether it has a `yield from` or an `await`.
    pub delegates: bool,
    /// The values that a generator keeps while it is stopped.
    pub resident: IndexVec<Value, bool>,
    /// The pieces of f-strings.
    pub is_joined: IndexVec<Value, bool>,
    live_on_entry: IndexVec<BlockId, Vec<Value>>,
    /// For each instruction, by its result: what is not needed after it.
    dying: IndexVec<Value, SmallVec<[Value; 2]>>,
}

impl Frame {
    pub fn new(program: &Program, code: &Code) -> Self {
        let (body, count) = (&code.body, code.body.values.len());
        let mut frame = Frame {
            cfg: Cfg::new(body),
            fixed: index_vec![None; count],
            slots: index_vec![0; count],
            size: 0,
            stops: Vec::new(),
            delegates: false,
            resident: index_vec![false; count],
            is_joined: index_vec![false; count],
            live_on_entry: index_vec![Vec::new(); body.blocks.len()],
            dying: index_vec![SmallVec::new(); count],
        };
        for inst in body.insts() {
            frame.fixed[inst.results[0]] = Operand::fixed(program, program.operation(inst));
            frame.delegates |= program.operation(inst) == Some(Operation::Delegate);
            if program.operation(inst) == Some(Operation::Routine(Routine::JoinStrings)) {
                inst.args.iter().for_each(|&piece| frame.is_joined[piece] = true);
            }
        }
        frame.find_lifetimes(body);
        frame.assign_slots(program, body);
        if code.kind != CodeKind::Plain {
            frame.live_on_entry[Body::ENTRY].iter().for_each(|&param| frame.resident[param] = true);
        }
        frame
    }

    /// What is live at the start of the block, its parameters included.
    pub fn live_on_entry(&self, block: BlockId) -> &[Value] {
        &self.live_on_entry[block]
    }

    /// Turns what is live before `inst` into what is live after it.
    pub fn step(&self, live: &mut Vec<Value>, inst: &Inst) {
        let result = inst.results[0];
        live.extend(self.fixed[result].is_none().then_some(result));
        if !self.dying[result].is_empty() {
            live.retain(|value| !self.dying[result].contains(value));
        }
    }

    fn find_lifetimes(&mut self, body: &Body) {
        let liveness = Liveness::new(body, &self.cfg);
        let mut needed_in: IndexVec<Value, Option<BlockId>> = index_vec![None; body.values.len()];
        for &id in self.cfg.reverse_postorder() {
            let block = &body.blocks[id];
            let later = block.terminator.successors().flat_map(|next| liveness.live_in(next));
            later.for_each(|&value| needed_in[value] = Some(id));
            block.terminator.for_each_operand(|value| needed_in[value] = Some(id));
            for inst in block.insts.iter().rev() {
                for &value in inst.results.iter().chain(&inst.args) {
                    if needed_in[value].replace(id) != Some(id) && self.fixed[value].is_none() {
                        self.dying[inst.results[0]].push(value);
                    }
                }
            }
            let candidates = liveness.live_in(id).iter().chain(&block.params).copied();
            let is_live =
                |&value: &Value| needed_in[value] == Some(id) && self.fixed[value].is_none();
            self.live_on_entry[id] = candidates.filter(is_live).collect();
        }
    }

    /// Definitions come before their uses in this order, so one greedy pass needs no spare slot.
    fn assign_slots(&mut self, program: &Program, body: &Body) {
        for id in self.cfg.reverse_postorder().to_vec() {
            let block = &body.blocks[id];
            let mut live = self.live_on_entry[id].clone();
            let (params, older): (Vec<_>, Vec<_>) =
                live.iter().partition(|value| block.params.contains(value));
            let mut is_free = vec![true; self.size];
            older.iter().for_each(|&&value| is_free[self.slots[value]] = false);
            let mut free: Vec<_> = (0..self.size).rev().filter(|&slot| is_free[slot]).collect();
            params.into_iter().for_each(|&param| self.take_slot(param, &mut free));
            for inst in &block.insts {
                let result = inst.results[0];
                let dead_operands = self.dying[result].iter().filter(|&&value| value != result);
                free.extend(dead_operands.map(|&value| self.slots[value]));
                if self.fixed[result].is_none() && !self.dying[result].contains(&result) {
                    self.take_slot(result, &mut free);
                }
                self.step(&mut live, inst);
                if matches!(program.operation(inst), Some(Operation::Yield | Operation::Delegate)) {
                    self.stops.push(result);
                    live.iter().for_each(|&value| self.resident[value] |= value != result);
                }
            }
        }
    }

    fn take_slot(&mut self, value: Value, free: &mut Vec<usize>) {
        self.slots[value] = free.pop().unwrap_or(self.size);
        self.size = self.size.max(self.slots[value] + 1);
    }
}
