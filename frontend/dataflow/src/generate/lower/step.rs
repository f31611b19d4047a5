//! Writes a schedule out as a step function.
//!
//! Register allocation is not linear, so a long schedule is cut into parts that are functions of
//! their own. A value that is used outside the part that computes it goes through the step's frame.

use davit_midend::builder::Variable;
use davit_midend::ir::{
    BlockId, FuncId, Inlining, Linkage, Origin, Position, Signature, Type, Value,
};
use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

use super::calls::Ports;
use super::code::{Address, Code};
use super::{Lowering, Machine};
use crate::circuit::order::Lists;
use crate::circuit::{Circuit, Kind, Op, Wire};
use crate::clocked::NodeId;
use crate::generate::schedule::{Action, Region, Regions, Task, TestId};
use crate::generate::storage::{Area, Place};

const TASKS_IN_A_PART: usize = 1000;

/// What the parts of one step share.
pub struct Plan<'a> {
    pub machine: &'a Machine,
    pub ports: Ports,
    port_types: Vec<Type>,
    /// Where the ports' values are in the frame, if there are several parts.
    saved_ports: Option<u32>,
    /// Where each value is in the frame that passes between parts.
    homes: IndexVec<Wire, Option<u32>>,
    /// The state that each reset reaches.
    pub reached: Lists<Wire, Wire>,
}

impl<'a> Lowering<'a> {
    pub fn define_step(
        &mut self,
        function: FuncId,
        node: NodeId,
        machine: &Machine,
        receive: impl FnOnce(&mut Code) -> Ports,
    ) {
        let name = self.module.functions[function].name[self.prefix.len()..].to_owned();
        let origin = Some(Origin::new(&self.program.nodes[node].name, machine.position));
        self.module.functions[function].origin = origin.clone();
        let mut code = Code::new(self, function);
        code.builder.set_position(machine.position);
        let ports = receive(&mut code);
        let (tasks, mut frame) = (&machine.schedule.tasks, machine.storage.frame);
        let is_whole = tasks.len() <= 2 * TASKS_IN_A_PART;
        let plan = Plan {
            machine,
            port_types: ports.values.iter().map(|&value| code.builder.type_of(value)).collect(),
            saved_ports: (!is_whole).then(|| frame.take(Area::of(8 * ports.values.len() as u32))),
            homes: homes(machine, if is_whole { usize::MAX } else { TASKS_IN_A_PART }, &mut frame),
            reached: reached(machine),
            ports,
        };
        let (frame, state) = (code.scratch(frame.size), plan.ports.state);
        let Some(saved) = plan.saved_ports else {
            return Part::new(code, &plan, frame, state.into()).write(tasks);
        };
        for (&value, offset) in plan.ports.values.iter().zip((saved..).step_by(8)) {
            code.store(frame.plus(offset), value);
        }
        for (number, tasks) in tasks.chunks(TASKS_IN_A_PART).enumerate() {
            let signature = Signature::new(&[Type::I64; 2], &[]);
            let function =
                code.unit.declare(&format!("{name}.{number}"), signature, Linkage::Local);
            code.unit.module.functions[function].inlining = Inlining::Never;
            code.unit.module.functions[function].origin = origin.clone();
            let part = Code::new(code.unit, function);
            let [own_frame, own_state] = [0, 1].map(|index| part.builder.param(index).into());
            Part::new(part, &plan, own_frame, own_state).write(tasks);
            code.call(function, &[frame.base, state], &[]);
            code.leave_if_failed();
        }
        code.finish(&[]);
    }
}

fn homes(
    machine: &Machine,
    tasks_in_a_part: usize,
    frame: &mut Area,
) -> IndexVec<Wire, Option<u32>> {
    let Machine { circuit, schedule, storage, .. } = machine;
    let mut homes = index_vec![None; circuit.gates.len()];
    let mut first_parts = index_vec![None; circuit.gates.len()];
    if schedule.tasks.len() <= tasks_in_a_part {
        return homes;
    }
    for (part, tasks) in schedule.tasks.chunks(tasks_in_a_part).enumerate() {
        for &task in tasks {
            for wire in schedule.needs(task, circuit).into_iter().chain(task.action.result()) {
                let has_value = circuit[wire].kind != Kind::Event && storage.places[wire].is_none();
                if *first_parts[wire].get_or_insert(part) != part && has_value {
                    homes[wire].get_or_insert_with(|| {
                        frame.take(Area::of(value_type(circuit[wire].kind).bytes()))
                    });
                }
            }
        }
    }
    homes
}

fn reached(machine: &Machine) -> Lists<Wire, Wire> {
    let circuit = &machine.circuit;
    let mut pairs = Vec::new();
    for &(member, _) in &machine.storage.members {
        let mut resets = Vec::from_iter(circuit[member].reset());
        while let Some(reset) = resets.pop() {
            match circuit[reset].op {
                Op::Either => resets.extend(&circuit[reset].operands),
                _ => pairs.push((reset, member)),
            }
        }
    }
    Lists::new(circuit.gates.len(), || pairs.iter().copied())
}

/// A block's value is its address.
fn value_type(kind: Kind) -> Type {
    kind.scalar().unwrap_or(Type::I64)
}

/// Writes the tasks of one function.
pub struct Part<'a, 'b, 'c> {
    pub code: Code<'a, 'b>,
    pub plan: &'c Plan<'c>,
    pub circuit: &'c Circuit,
    frame: Address,
    pub state: Address,
    locals: FxHashMap<Wire, Local>,
    open: Vec<OpenTest>,
}

#[derive(Clone, Copy)]
enum Local {
    /// Computed outside every test.
    Value(Value),
    Variable(Variable),
}

/// A test whose branch is written once its arms are known.
struct OpenTest {
    test: TestId,
    selector: Value,
    head: BlockId,
    join: BlockId,
    /// In the order of their cases. Code is going to the last.
    arms: Vec<(u32, BlockId)>,
}

impl<'a, 'b, 'c> Part<'a, 'b, 'c> {
    fn new(code: Code<'a, 'b>, plan: &'c Plan<'c>, frame: Address, state: Address) -> Self {
        let circuit = &plan.machine.circuit;
        Part { code, plan, circuit, frame, state, locals: FxHashMap::default(), open: Vec::new() }
    }

    fn write(mut self, tasks: &[Task]) {
        for task in tasks {
            let (Action::Compute(wire) | Action::Store(wire) | Action::Move { to: wire, .. }) =
                task.action;
            self.enter(task.region);
            self.code.builder.set_position(self.circuit[wire].position);
            let value = match task.action {
                Action::Compute(_) => self.compute(wire),
                Action::Move { from, .. } => Some(self.value(from)),
                Action::Store(_) => {
                    self.store(wire);
                    None
                }
            };
            if let Some(value) = value {
                self.define(wire, value);
            }
        }
        self.enter(Regions::ROOT);
        self.code.finish(&[]);
    }

    fn enter(&mut self, region: Region) {
        let regions = &self.plan.machine.schedule.regions;
        let path = regions.path(region);
        self.code.builder.set_position(Position::NONE);
        let current = |open: &OpenTest| open.arms.last().map(|&(case, _)| (open.test, case));
        let kept = self
            .open
            .iter()
            .zip(&path)
            .take_while(|&(open, &arm)| current(open) == Some(arm))
            .count();
        let is_later_arm = match (self.open.get(kept).and_then(current), path.get(kept)) {
            (Some((test, case)), Some(&(next_test, next_case))) => {
                test == next_test && case < next_case
            }
            _ => false,
        };
        while self.open.len() > kept + usize::from(is_later_arm) {
            self.close();
        }
        for (depth, &(test, case)) in path.iter().enumerate().skip(kept) {
            if depth < self.open.len() {
                self.code.builder.jump(self.open[depth].join, &[]);
            } else {
                let selector = self.value(regions[test].selector);
                let (head, join) = (self.code.builder.current_block(), self.code.builder.block());
                self.open.push(OpenTest { test, selector, head, join, arms: Vec::new() });
            }
            let builder = &mut self.code.builder;
            let arm =
                if regions[test].is_rare(case) { builder.cold_block() } else { builder.block() };
            self.open[depth].arms.push((case, arm));
            builder.switch_to(arm);
        }
    }

    fn close(&mut self) {
        let OpenTest { test, selector, head, join, mut arms } =
            self.open.pop().expect("a test is open");
        let builder = &mut self.code.builder;
        builder.jump(join, &[]);
        builder.switch_to(head);
        let tested = self.plan.machine.schedule.regions[test].selector;
        builder.set_position(self.circuit[tested].position);
        if builder.type_of(selector) == Type::I8 {
            let arm = |wanted| {
                arms.iter().find(|&&(case, _)| case == wanted).map_or(join, |&(_, arm)| arm)
            };
            builder.branch(selector, arm(1), arm(0));
        } else {
            let is_complete = arms.len() == self.plan.machine.schedule.regions[test].cases as usize;
            let default = arms.pop_if(|_| is_complete).map_or(join, |(_, arm)| arm);
            builder.switch(
                selector,
                arms.into_iter().map(|(case, arm)| (case.into(), arm)),
                default,
            );
        }
        builder.switch_to(join);
        builder.set_position(Position::NONE);
    }

    fn define(&mut self, wire: Wire, value: Value) {
        if let Some(home) = self.plan.homes[wire] {
            return self.code.store(self.frame.plus(home), value);
        }
        let builder = &mut self.code.builder;
        let local = self.locals.entry(wire).or_insert_with(|| match self.open.is_empty() {
            true => Local::Value(value),
            false => Local::Variable(builder.declare(builder.type_of(value), "")),
        });
        if let Local::Variable(variable) = *local {
            builder.define(variable, value);
        }
    }

    pub fn value(&mut self, wire: Wire) -> Value {
        let gate = &self.circuit[wire];
        if let Some(address) = self.fixed_address(wire) {
            return self.code.pointer(address);
        }
        match (self.plan.homes[wire], self.locals.get(&wire)) {
            (Some(home), _) => self.code.load(value_type(gate.kind), self.frame.plus(home)),
            (_, Some(&Local::Value(value))) => value,
            (_, Some(&Local::Variable(variable))) => self.code.builder.read(variable),
            (_, None) => self.code.constant(self.circuit, wire),
        }
    }

    pub fn address(&mut self, block: Wire) -> Address {
        self.fixed_address(block).unwrap_or_else(|| self.value(block).into())
    }

    fn fixed_address(&mut self, wire: Wire) -> Option<Address> {
        match (
            self.plan.machine.storage.places[wire],
            self.circuit[wire].op,
            self.circuit[wire].kind,
        ) {
            (Some(Place::State(offset)), ..) => Some(self.state.plus(offset)),
            (Some(Place::Frame(offset)), ..) => Some(self.frame.plus(offset)),
            (_, Op::Input { port, offset }, Kind::Block(_)) => {
                let (pointer, start) = self.plan.ports.inputs[port as usize];
                Some(Address { base: self.port(pointer), offset: start? + offset })
            }
            _ => None,
        }
    }

    /// The value with this number among the ports'.
    pub fn port(&mut self, number: usize) -> Value {
        match self.plan.saved_ports {
            Some(saved) => self
                .code
                .load(self.plan.port_types[number], self.frame.plus(saved + 8 * number as u32)),
            None => self.plan.ports.values[number],
        }
    }
}
