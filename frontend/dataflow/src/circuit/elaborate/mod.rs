//! Turns a node of the clocked core into a circuit, inlining calls as it goes.
//!
//! A value becomes the wires that its shape lists. Nothing is simplified here: a
//! stream that is wanted before it is defined gets `Copy` gates, which are filled in later.

mod aggregates;
mod calls;
mod demand;
mod operators;

use davit_frontend::Sources;
use davit_midend::ir::{self, InlinedCalls, Origin, Position};
use demand::Demands;
use index_vec::{IndexVec, index_vec};
use smallvec::smallvec;

use super::order::{Lists, Postorder};
use super::rebuild::rebuild;
use super::{Circuit, Fault, Gate, Kind, Label, Layout, Meanings, Op, Pool, Summary, Wire, Wires};
use crate::clocked::{
    Bounds, Clock, ClockId, Equations, Implementation, NodeId, Operation, Program, Stream,
    StreamId, Type,
};

#[derive(Clone, Copy)]
pub struct Settings {
    /// How many streams inlining may add. With `None`, only what the source asks for is inlined.
    pub budget: Option<u32>,
    pub checks_assertions: bool,
    /// Adds an output port for each of the node's slow ports, which says if that one is present.
    pub reports_presence: bool,
    pub keeps_labels: bool,
    pub keeps_meanings: bool,
}

pub struct Elaborator<'a> {
    pub program: &'a Program,
    pub layout: &'a Layout,
    pub summaries: &'a IndexVec<NodeId, Summary>,
    pub sources: &'a Sources,
}

impl Elaborator<'_> {
    /// The node must have equations. Its gates are in no particular order.
    pub fn elaborate(
        &self,
        id: NodeId,
        settings: Settings,
        pool: &mut Pool,
        inlined: &mut InlinedCalls,
    ) -> (Circuit, Option<Meanings>) {
        let mut builder = Builder {
            world: self,
            settings,
            pool,
            inlined,
            circuit: Circuit::new(),
            position: self.sources.position(self.program.nodes[id].span),
            depth: 0,
            meanings: settings.keeps_meanings.then(Meanings::default),
        };
        builder.root(id);
        (builder.circuit, builder.meanings)
    }
}

impl Circuit {
    /// Puts the gates in order and drops the unused ones, without simplifying any.
    pub fn ordered(&self) -> Circuit {
        rebuild(self, None).0
    }
}

struct Builder<'a> {
    world: &'a Elaborator<'a>,
    settings: Settings,
    pool: &'a mut Pool,
    inlined: &'a mut InlinedCalls,
    circuit: Circuit,
    position: Position,
    /// How many inlined calls are open.
    depth: u32,
    meanings: Option<Meanings>,
}

/// One use of a node's equations.
struct Instance<'a> {
    equations: &'a Equations,
    /// What its variables' names start with in remarks.
    prefix: String,
    reset: Wire,
    inputs: Vec<Wires>,
    values: IndexVec<StreamId, Option<Wires>>,
    clocks: IndexVec<ClockId, Option<Wire>>,
    demands: Demands,
    /// The outputs of each call.
    results: rustc_hash::FxHashMap<StreamId, Vec<Wires>>,
}

impl<'a> Builder<'a> {
    fn root(&mut self, id: NodeId) {
        let (node, layout) = (&self.world.program.nodes[id], self.world.layout);
        let mut inputs = Vec::new();
        let Implementation::Equations(equations) = &node.implementation else { return };
        let declarations =
            equations.streams.iter().filter(|it| matches!(it.operation, Operation::Input(_)));
        for ((input, port), declaration) in node.inputs.iter().zip(0..).zip(declarations) {
            self.position = self.world.sources.position(declaration.span);
            let leaves = layout.shape(&input.ty).leaves.into_iter();
            let gate = |(offset, kind)| self.add(Op::Input { port, offset }, kind, &[]);
            inputs.push(leaves.map(gate).collect());
        }
        let mut instance = self.instantiate(id, Circuit::TRUE, Circuit::CALLER_RESET, inputs);
        for (&output, port) in equations.outputs.iter().zip(0..) {
            let stream = &equations.streams[output];
            self.position = self.world.sources.position(stream.span);
            let clock = self.clock(&mut instance, stream.clock);
            let wires = self.value(&mut instance, output);
            if let Some(meanings) = &mut self.meanings {
                let names = layout.wire_names(
                    self.world.program,
                    &node.outputs[port as usize].name,
                    &stream.ty,
                );
                let position = self.position;
                meanings
                    .outputs
                    .extend(wires.iter().zip(names).map(|(&wire, name)| (wire, name, position)));
            }
            for ((offset, _), wire) in layout.shape(&stream.ty).leaves.into_iter().zip(wires) {
                self.sink(Op::Output { port, offset }, &[clock, wire]);
            }
        }
        if self.settings.reports_presence {
            for ((_, clock), port) in node.slow_ports().into_iter().zip(node.outputs.len()..) {
                let present = self.clock(&mut instance, clock);
                self.sink(Op::Output { port: port as u32, offset: 0 }, &[Circuit::TRUE, present]);
            }
        }
    }

    fn instantiate(
        &mut self,
        id: NodeId,
        clock: Wire,
        reset: Wire,
        inputs: Vec<Wires>,
    ) -> Instance<'a> {
        let program = self.world.program;
        let node = &program.nodes[id];
        let Implementation::Equations(equations) = &node.implementation else {
            unreachable!("an external node is only ever called")
        };
        // Operands come first, so that of two faults the one that causes the other is reported.
        let order = Postorder::all(equations.streams.len(), |id: StreamId| {
            let stream = &equations.streams[id];
            let delayed = matches!(stream.operation, Operation::Pre | Operation::Fby { .. });
            stream.operands[..stream.operands.len() - usize::from(delayed)].iter().copied()
        });
        let mut instance = Instance {
            equations,
            prefix: if self.depth == 0 { String::new() } else { format!("{}.", node.name) },
            reset,
            inputs,
            values: index_vec![None; equations.streams.len()],
            clocks: index_vec![None; equations.clocks.len()],
            demands: Demands::new(equations, &order, |call| self.is_plain_function(call.callee)),
            results: Default::default(),
        };
        instance.clocks[Clock::BASE] = Some(clock);
        let outer_position = self.position;
        let callee = || Origin::new(&node.name, self.world.sources.position(node.span));
        let inlined =
            (self.depth > 0).then(|| self.inlined.enter(callee(), outer_position)).flatten();
        let first_label = self.circuit.labels.len();
        let bounds = Lists::new(equations.streams.len(), || {
            equations.bounds.iter().zip(0..).map(|(it, at)| (it.stream, at))
        });
        for id in order {
            // A function of the library is blamed on its caller.
            self.position = match equations.streams[id].operation {
                Operation::Math(_) if self.depth > 0 && equations.outputs == [id] => outer_position,
                _ => self.world.sources.position(equations.streams[id].span).inside(inlined),
            };
            let mut wires = self.stream(&mut instance, id);
            if self.meanings.is_some() {
                let ranges = bounds[id].iter().map(|&at: &usize| &equations.bounds[at]);
                let name = equations.streams[id]
                    .name
                    .as_ref()
                    .filter(|_| self.depth == 0 || node.stateful);
                let name = name.map(|name| format!("{}{name}", instance.prefix));
                self.note_meaning(name, &equations.streams[id].ty, ranges, &mut wires);
            }
            self.define(&mut instance, id, wires);
        }
        self.position = outer_position;
        if self.settings.keeps_labels {
            self.label(&instance, first_label);
        }
        instance
    }

    fn note_meaning<'b>(
        &mut self,
        name: Option<String>,
        ty: &Type,
        ranges: impl Iterator<Item = &'b Bounds>,
        wires: &mut Wires,
    ) {
        let (Some(meanings), world) = (&mut self.meanings, self.world) else { return };
        for Bounds { ends, .. } in ranges {
            for wire in wires.iter_mut() {
                let copy = Gate::new(Op::Copy, self.circuit[*wire].kind, &[*wire], self.position);
                *wire = self.circuit.gates.push(copy);
                meanings.ranges.insert(*wire, ends.clone());
            }
        }
        if let Some(name) = name {
            let names = world.layout.wire_names(world.program, &name, ty);
            let list =
                if self.depth == 0 { &mut meanings.names } else { &mut meanings.inner_names };
            list.extend(wires.iter().copied().zip(names));
        }
    }

    /// A node's own labels go before those of its callees, in the order of the source.
    fn label(&mut self, instance: &Instance, place: usize) {
        let streams = instance.equations.streams.iter().zip(&instance.values);
        let labels = streams.filter_map(|(stream, wires)| {
            let name = format!("{}{}", instance.prefix, stream.name.as_ref()?);
            Some(Label { name, span: stream.span, wires: wires.clone()? })
        });
        let mut labels: Vec<_> = labels.collect();
        labels.sort_by_key(|label| label.span);
        self.circuit.labels.splice(place..place, labels);
    }

    fn define(&mut self, instance: &mut Instance, id: StreamId, wires: Wires) {
        match &instance.values[id] {
            Some(early) => {
                for (&copy, wire) in early.iter().zip(wires) {
                    self.circuit.gates[copy].operands.push(wire);
                }
            }
            None => instance.values[id] = Some(wires),
        }
    }

    fn value(&mut self, instance: &mut Instance, id: StreamId) -> Wires {
        let ty = &instance.equations.streams[id].ty;
        instance.values[id].get_or_insert_with(|| self.placeholders(ty)).clone()
    }

    fn placeholders(&mut self, ty: &Type) -> Wires {
        let leaves = self.world.layout.shape(ty).leaves;
        leaves.iter().map(|&(_, kind)| self.add(Op::Copy, kind, &[])).collect()
    }

    fn stream(&mut self, instance: &mut Instance<'a>, id: StreamId) -> Wires {
        let equations = instance.equations;
        let stream = &equations.streams[id];
        let operands: Vec<_> = stream.operands.iter().map(|&it| self.value(instance, it)).collect();
        let type_of = |index: usize| &equations.streams[stream.operands[index]].ty;
        match &stream.operation {
            Operation::Input(port) => instance.inputs[*port as usize].clone(),
            Operation::Constant(constant) => self.constant(constant, &stream.ty),
            Operation::Copy => operands[0].clone(),
            Operation::Unary(op) => {
                operands[0].iter().map(|&wire| self.unary(*op, wire, &stream.ty)).collect()
            }
            Operation::Binary(op) => {
                for &divisor in self.divisors(*op, &operands[1]) {
                    let is_zero = self.equals(divisor, 0);
                    let is_allowed = self.not(is_zero);
                    self.check(instance, id, Fault::Division, is_allowed);
                }
                self.binary(*op, &operands[0], &operands[1])
            }
            Operation::Math(function) => {
                let (arguments, kind) =
                    (operands.concat(), self.world.layout.shape(&stream.ty).kind());
                smallvec![self.math(*function, kind, &arguments)]
            }
            Operation::If => self.choose(operands[0][0], &operands[1], &operands[2]),
            Operation::Merge => self.merge(operands[0][0], &operands[1..]),
            Operation::Pre => self.pre(instance, stream, &operands[0]),
            Operation::Arrow { resets } => {
                let start = self.start(instance, stream, resets);
                self.choose(start, &operands[0], &operands[1])
            }
            Operation::Fby { resets } => {
                let start = self.start(instance, stream, resets);
                let later = self.pre(instance, stream, &operands[1]);
                self.choose(start, &operands[0], &later)
            }
            Operation::Call(call) => {
                self.call_stream(instance, id, call, operands);
                Wires::new()
            }
            Operation::Output(port) => {
                let results = self.results(instance, stream.operands[0]);
                results[*port as usize].clone()
            }
            Operation::Assert => {
                if self.settings.checks_assertions {
                    self.check(instance, id, Fault::Assertion, operands[0][0]);
                }
                Wires::new()
            }
            Operation::Print { to_file } => {
                let clock = self.clock(instance, stream.clock);
                self.sink(
                    Op::Print { to_file: *to_file },
                    &[vec![clock], operands.concat()].concat(),
                );
                Wires::new()
            }
            Operation::Index => {
                let (is_inside, index) = self.bounded(type_of(0), operands[1][0]);
                self.check(instance, id, Fault::Index, is_inside);
                self.element_at(&operands[0], type_of(0), index)
            }
            operation => {
                let first = stream.operands.first().map_or(&stream.ty, |_| type_of(0));
                self.aggregate(operation, &operands, first, &stream.ty)
            }
        }
    }

    fn pre(&mut self, instance: &mut Instance, stream: &Stream, next: &[Wire]) -> Wires {
        let clock = self.clock(instance, stream.clock);
        let delay = |&next: &Wire| {
            let kind = self.circuit[next].kind;
            let zero = self.zero(kind);
            self.add(Op::Delay, kind, &[Circuit::NEVER, zero, clock, next])
        };
        next.iter().map(delay).collect()
    }

    /// `true -> false`
    fn start(&mut self, instance: &mut Instance, stream: &Stream, resets: &[StreamId]) -> Wire {
        let (reset, clock) = (self.reset(instance, resets), self.clock(instance, stream.clock));
        self.add(Op::Delay, Kind::BOOL, &[reset, Circuit::TRUE, clock, Circuit::FALSE])
    }

    fn reset(&mut self, instance: &mut Instance, conditions: &[StreamId]) -> Wire {
        conditions.iter().fold(instance.reset, |outer, &condition| {
            let clock = self.clock(instance, instance.equations.streams[condition].clock);
            let instants = self.on(instance, clock, condition, 1);
            let own = self.add(Op::Reset, Kind::Event, &[instants]);
            self.add(Op::Either, Kind::Event, &[outer, own])
        })
    }

    fn clock(&mut self, instance: &mut Instance, id: ClockId) -> Wire {
        if let Some(wire) = instance.clocks[id] {
            return wire;
        }
        let Clock::On { parent, selector, case } = instance.equations.clocks[id] else {
            return self.clock(instance, Clock::BASE);
        };
        let parent = self.clock(instance, parent);
        let wire = self.on(instance, parent, selector, case);
        *instance.clocks[id].insert(wire)
    }

    fn on(&mut self, instance: &mut Instance, clock: Wire, selector: StreamId, case: u32) -> Wire {
        let cases = self.world.layout.cases(&instance.equations.streams[selector].ty);
        let selector = self.value(instance, selector)[0];
        self.add(Op::On { case, cases }, Kind::BOOL, &[clock, selector])
    }

    fn check(&mut self, instance: &mut Instance, id: StreamId, fault: Fault, condition: Wire) {
        let clock = self.demand(instance, id);
        self.sink(Op::Check(fault), &[clock, condition]);
    }

    fn merge(&mut self, selector: Wire, arms: &[Wires]) -> Wires {
        let leaf = |index: usize| {
            let mut operands: Wires = smallvec![selector];
            operands.extend(arms.iter().map(|arm| arm[index]));
            self.add(Op::Merge, self.circuit[arms[0][index]].kind, &operands)
        };
        (0..arms[0].len()).map(leaf).collect()
    }

    fn choose(&mut self, condition: Wire, then: &[Wire], otherwise: &[Wire]) -> Wires {
        self.merge(condition, &[otherwise.into(), then.into()])
    }

    fn zero(&mut self, kind: Kind) -> Wire {
        match kind {
            Kind::Scalar(ty) => self.add(Op::Scalar(ir::Op::zero(ty)), kind, &[]),
            _ => {
                let element = self.zero(if self.world.layout.size(kind).is_multiple_of(4) {
                    Kind::INT
                } else {
                    Kind::BOOL
                });
                self.add(Op::Fill, kind, &[element])
            }
        }
    }

    fn add(&mut self, op: Op, kind: Kind, operands: &[Wire]) -> Wire {
        self.circuit.gates.push(Gate::new(op, kind, operands, self.position))
    }

    fn sink(&mut self, op: Op, operands: &[Wire]) {
        let sink = self.add(op, Kind::Event, operands);
        self.circuit.sinks.push(sink);
    }
}
