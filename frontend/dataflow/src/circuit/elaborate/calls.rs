//! Calls and iterators: inlined and unrolled while the budget lasts, and otherwise left as gates.

use smallvec::smallvec;

use super::{Builder, Instance};
use crate::circuit::layout::result_types;
use crate::circuit::{Circuit, Op, Wire, Wires};
use crate::clocked::{Call, Implementation, Iteration, NodeId, Operation, StreamId, Type};

/// A callee with no more streams than this costs little more to copy than to call.
const SMALL: u32 = 48;
const MAX_DEPTH: u32 = 64;
/// Past either of these, an iterator is a loop.
const MAX_UNROLLED_COUNT: u32 = 64;
const MAX_UNROLLED_SIZE: u32 = 2000;

/// What a call and each instance of an iterator have in common.
#[derive(Clone, Copy)]
struct Site {
    callee: NodeId,
    clock: Wire,
    reset: Wire,
    is_forced: bool,
}

impl<'a> Builder<'a> {
    /// Whether a call matters only for its outputs and its traps.
    pub(super) fn is_plain_function(&self, callee: NodeId) -> bool {
        !self.world.program.nodes[callee].stateful && !self.world.summaries[callee].is_unsafe
    }

    pub(super) fn call_stream(
        &mut self,
        instance: &mut Instance,
        id: StreamId,
        call: &Call,
        arguments: Vec<Wires>,
    ) {
        let reset = match self.world.program.nodes[call.callee].stateful {
            true => self.reset(instance, &call.resets),
            false => Circuit::NEVER,
        };
        let clock = self.demand(instance, id);
        let site = Site { callee: call.callee, clock, reset, is_forced: call.inlined };
        let results = match call.iteration {
            None => self.call(site, arguments),
            Some(iteration) => self.iterate(site, iteration, arguments),
        };
        match instance.results.get(&id) {
            Some(early) => {
                for (&copy, &wire) in early.iter().flatten().zip(results.iter().flatten()) {
                    self.circuit.gates[copy].operands.push(wire);
                }
            }
            None => drop(instance.results.insert(id, results)),
        }
    }

    /// The outputs of a call, which a cycle through it asks for before it has been made.
    pub(super) fn results<'i>(&mut self, instance: &'i mut Instance, id: StreamId) -> &'i [Wires] {
        let Operation::Call(call) = &instance.equations.streams[id].operation else {
            unreachable!("only calls have outputs")
        };
        let types = result_types(&self.world.program.nodes[call.callee], call.iteration);
        instance
            .results
            .entry(id)
            .or_insert_with(|| types.map(|ty| self.placeholders(&ty)).collect())
    }

    fn call(&mut self, site: Site, arguments: Vec<Wires>) -> Vec<Wires> {
        let node = &self.world.program.nodes[site.callee];
        let Implementation::Equations(equations) = &node.implementation else {
            return self.call_gate(site, None, &arguments);
        };
        let summary = self.world.summaries[site.callee];
        let cost = if summary.full_size <= SMALL { 0 } else { summary.own_size };
        if !site.is_forced && (self.depth >= MAX_DEPTH || !self.spend(cost)) {
            return self.call_gate(site, None, &arguments);
        }
        self.depth += 1;
        let mut instance = self.instantiate(site.callee, site.clock, site.reset, arguments);
        self.depth -= 1;
        equations.outputs.iter().map(|&output| self.value(&mut instance, output)).collect()
    }

    fn spend(&mut self, cost: u32) -> bool {
        let left = self.settings.budget.and_then(|budget| budget.checked_sub(cost));
        left.inspect(|_| self.settings.budget = left).is_some()
    }

    fn iterate(
        &mut self,
        site: Site,
        iteration: Iteration,
        mut arguments: Vec<Wires>,
    ) -> Vec<Wires> {
        let Iteration { count, shared, indexed, accumulates } = iteration;
        let size = self.world.summaries[site.callee].full_size.saturating_mul(count);
        let is_short = count <= MAX_UNROLLED_COUNT && size <= MAX_UNROLLED_SIZE;
        if !(site.is_forced || is_short && self.spend(if size <= SMALL { 0 } else { size })) {
            return self.call_gate(site, Some(iteration), &arguments);
        }
        let node = &self.world.program.nodes[site.callee];
        let mut accumulator = if accumulates { arguments.pop() } else { None };
        let (shared, arrays) = arguments.split_at(shared as usize);
        let mut gathered = vec![Vec::new(); node.outputs.len() - usize::from(accumulates)];
        for index in 0..count {
            let mut arguments = shared.to_vec();
            for (array, port) in arrays.iter().zip(&node.inputs[shared.len()..]) {
                arguments.push(self.part(array, &Type::array(port.ty.clone(), count), index));
            }
            arguments.extend(indexed.then(|| smallvec![self.int(index)]));
            arguments.extend(accumulator);
            let mut results = self.call(site, arguments);
            accumulator = if accumulates { results.pop() } else { None };
            gathered.iter_mut().zip(results).for_each(|(elements, result)| elements.push(result));
        }
        let types = result_types(node, Some(iteration));
        let arrays = gathered.iter().zip(types).map(|(elements, ty)| self.build(elements, &ty));
        arrays.chain(accumulator).collect()
    }

    fn call_gate(
        &mut self,
        site: Site,
        iteration: Option<Iteration>,
        arguments: &[Wires],
    ) -> Vec<Wires> {
        let (callee, layout) = (site.callee, self.world.layout);
        let (node, summary) = (&self.world.program.nodes[callee], self.world.summaries[callee]);
        let mut operands: Wires = smallvec![site.clock, site.reset];
        for (index, (argument, port)) in arguments.iter().zip(&node.inputs).enumerate() {
            let ty = match iteration {
                Some(it) if it.is_array(index, arguments.len()) => {
                    Type::array(port.ty.clone(), it.count)
                }
                // The index has a port but no argument.
                Some(it) if it.accumulates && index + 1 == arguments.len() => {
                    node.inputs[node.inputs.len() - 1].ty.clone()
                }
                _ => port.ty.clone(),
            };
            operands.push(self.pack(argument, &ty));
        }
        let (shape, offsets) = layout.results(node, iteration);
        let op = Op::Call { callee, iteration, is_unsafe: summary.is_unsafe };
        let call = self.add(op, shape.kind(), &operands);
        if summary.is_unsafe || summary.can_fail {
            self.circuit.sinks.push(call);
        }
        let result = |(ty, offset)| {
            let offset = self.int(offset);
            self.unpack(call, offset, &ty)
        };
        result_types(node, iteration).zip(offsets).map(result).collect()
    }
}
