//! Both sides of a call of a step function. Nodes call each other just as C calls them.

use davit_frontend::Architecture;
use davit_midend::ir::{Conversion, Op, Signature, Type, Value};

use super::Lowering;
use super::abi::{self, Parameter, Piece, Role};
use super::code::{Address, Code};
use crate::circuit::Kind;
use crate::clocked::{self, Dialect, Implementation, Iteration, Node, NodeId};

impl Lowering<'_> {
    /// The scalar that a C function returns in place of its one output.
    fn returned(&self, node: &Node) -> Option<Type> {
        let (Implementation::Prototype, [output]) = (&node.implementation, &node.outputs[..])
        else {
            return None;
        };
        self.layout.shape(&output.ty).kind().scalar()
    }

    fn output_pointers(&self, node: &Node) -> usize {
        match self.program.dialect {
            _ if self.returned(node).is_some() => 0,
            _ if matches!(node.implementation, Implementation::Prototype) => node.outputs.len(),
            Dialect::Heptagon => 1,
            Dialect::Lustre => node.outputs.len(),
        }
    }

    /// The parameters are the inputs, then the pointers for the outputs, then that to the state.
    fn pieces(&self, node: &Node) -> Vec<Piece> {
        let input = |port: &clocked::Port| match (&port.ty, self.layout.shape(&port.ty).kind()) {
            (_, Kind::Scalar(ty)) => Parameter::Scalar(self.c_type(ty)),
            (clocked::Type::Array(..), _) => Parameter::Scalar(Type::I64),
            (record, _) => Parameter::Struct(record.clone()),
        };
        let pointers = 0..self.output_pointers(node) + usize::from(node.stateful);
        let parameters =
            node.inputs.iter().map(input).chain(pointers.map(|_| Parameter::Scalar(Type::I64)));
        abi::pieces(&parameters.collect::<Vec<_>>(), self.layout, self.architecture)
    }

    pub fn step_signature(&self, node: &Node) -> Signature {
        let params = self.pieces(node).iter().map(|piece| piece.ty).collect();
        Signature { params, results: Vec::from_iter(self.returned(node)) }
    }
}

/// Where a step finds its inputs and puts its outputs.
pub struct Ports {
    /// The scalar inputs and the pointers, which the rest refer to by number.
    pub values: Vec<Value>,
    /// With an offset, the value points to the input.
    pub inputs: Vec<(usize, Option<u32>)>,
    pub outputs: Vec<(usize, u32)>,
    pub state: Value,
}

impl Code<'_, '_> {
    /// The ports of a function that has the node's `step_signature`.
    pub fn receive(&mut self, node: &Node) -> Ports {
        let layout = self.unit.layout;
        let count = node.inputs.len() + self.unit.output_pointers(node) + 1;
        let mut values = vec![None; count];
        for (place, piece) in self.unit.pieces(node).into_iter().enumerate() {
            let value = self.builder.param(place);
            match piece.role {
                Role::Padding => {}
                Role::Whole(index) => values[index] = Some(value),
                Role::Part(index, offset) => {
                    let size = layout.shape(&node.inputs[index].ty).size;
                    let base = *values[index].get_or_insert_with(|| self.scratch(size).base);
                    self.store(Address { base, offset }, value);
                }
            }
        }
        // Nothing is passed for an empty struct, nor for the state of a function.
        let values: Vec<_> =
            values.into_iter().map(|it| it.unwrap_or_else(|| self.builder.i64(0))).collect();
        let inputs =
            node.inputs.iter().map(|port| layout.shape(&port.ty).is_aggregate.then_some(0));
        let first = node.inputs.len();
        let outputs = match self.unit.program.dialect {
            Dialect::Heptagon => {
                layout.results(node, None).1.into_iter().map(|at| (first, at)).collect()
            }
            Dialect::Lustre => (first..count - 1).map(|pointer| (pointer, 0)).collect(),
        };
        Ports { state: values[count - 1], values, inputs: inputs.enumerate().collect(), outputs }
    }

    /// An aggregate argument is an address. The outputs go in a struct at `results`.
    pub fn call_step(
        &mut self,
        callee: NodeId,
        arguments: &[Value],
        results: Address,
        state: Address,
    ) {
        let (node, layout) = (&self.unit.program.nodes[callee], self.unit.layout);
        let mut parameters = Vec::new();
        for (&argument, port) in arguments.iter().zip(&node.inputs) {
            parameters.push(match (&port.ty, layout.shape(&port.ty).kind()) {
                // The callee may change its struct, and registers are filled a whole word at a time.
                (clocked::Type::Named(_), Kind::Block(size)) => {
                    let copy = self.scratch(size);
                    self.copy(copy, argument.into(), size);
                    copy.base
                }
                _ => self.widened(argument),
            });
        }
        let offsets = layout.results(node, None).1.into_iter().chain([0]);
        let pointers =
            offsets.take(self.unit.output_pointers(node)).map(|offset| results.plus(offset));
        parameters.extend(pointers.chain([state]).map(|address| self.pointer(address)));
        let pieces = self.unit.pieces(node);
        let argument = |piece: Piece| match piece.role {
            Role::Padding => self.builder.inst(Op::zero(piece.ty), &[], &[piece.ty])[0],
            Role::Whole(index) => parameters[index],
            Role::Part(index, offset) => {
                self.load(piece.ty, Address { base: parameters[index], offset })
            }
        };
        let arguments: Vec<_> = pieces.into_iter().map(argument).collect();
        let (function, returned) = (self.unit.step(callee), self.unit.returned(node));
        for value in self.call(function, &arguments, returned.as_slice()) {
            self.store(results, value);
        }
        self.leave_if_failed();
    }

    /// Like `call_step`, for the operands and results of an iterator.
    pub fn iterate(
        &mut self,
        callee: NodeId,
        iteration: Iteration,
        operands: &[Value],
        results: Address,
        state: Address,
    ) {
        let (node, layout) = (&self.unit.program.nodes[callee], self.unit.layout);
        let (own_shape, own_offsets) = layout.results(node, None);
        let offsets = layout.results(node, Some(iteration)).1;
        let kinds: Vec<_> = node.outputs.iter().map(|port| layout.shape(&port.ty).kind()).collect();
        let own = self.scratch(own_shape.size);

        // A scalar accumulator is a variable. An aggregate one stays among the results.
        let gathered = kinds.len() - usize::from(iteration.accumulates);
        let accumulator = iteration.accumulates.then(|| {
            let (kind, home) = (kinds[gathered], results.plus(offsets[gathered]));
            let mut first = operands[operands.len() - 1];
            if kind.scalar().is_none() {
                self.write(kind, home, first);
                first = self.pointer(home);
            }
            let variable = self.builder.declare(self.builder.type_of(first), "");
            self.builder.define(variable, first);
            (variable, kind, home)
        });
        self.repeat(iteration.count, |code, index| {
            let mut arguments = Vec::new();
            for (place, port) in node.inputs[..operands.len() - usize::from(iteration.accumulates)]
                .iter()
                .enumerate()
            {
                let shape = layout.shape(&port.ty);
                arguments.push(if iteration.is_array(place, operands.len()) {
                    let element = code.element(operands[place].into(), index, shape.size);
                    code.read(shape.kind(), element)
                } else {
                    operands[place]
                });
            }
            arguments.extend(
                iteration
                    .indexed
                    .then(|| code.builder.convert(Conversion::Narrow, Type::I32, index)),
            );
            arguments.extend(accumulator.map(|(variable, ..)| code.builder.read(variable)));
            let state = code.element(state, index, code.unit.states[callee].size);
            code.call_step(callee, &arguments, own, state);
            for (port, &kind) in kinds.iter().enumerate() {
                let value = code.read(kind, own.plus(own_offsets[port]));
                match accumulator.filter(|_| port == gathered) {
                    Some((variable, Kind::Scalar(_), _)) => code.builder.define(variable, value),
                    Some((_, _, home)) => code.write(kind, home, value),
                    None => {
                        let element =
                            code.element(results.plus(offsets[port]), index, layout.size(kind));
                        code.write(kind, element, value);
                    }
                }
            }
        });
        if let Some((variable, kind @ Kind::Scalar(_), home)) = accumulator {
            let last = self.builder.read(variable);
            self.write(kind, home, last);
        }
    }

    /// The IR has no variadic calls, so this makes a `va_list` whose values are all in memory.
    pub fn print(&mut self, fixed: &[Value], values: &[Value]) {
        let words = self.scratch(8 * values.len() as u32);
        for (&value, offset) in values.iter().zip((0..).step_by(8)) {
            let promoted = match self.builder.type_of(value) {
                Type::I8 => self.builder.convert(Conversion::ZeroExtend, Type::I32, value),
                Type::F32 => self.builder.convert(Conversion::FloatResize, Type::F64, value),
                _ => value,
            };
            self.store(words.plus(offset), promoted);
        }
        // The two offsets that say that no register is left, where they lie, and where the pointer does.
        let (no_registers, offsets_at, words_at) = match self.unit.architecture {
            Architecture::X86_64 => (176 << 32 | 48, 0, 8),
            Architecture::Aarch64 => (0, 24, 0),
        };
        let (list, no_registers) = (self.scratch(32), self.builder.i64(no_registers));
        self.store(list.plus(offsets_at), no_registers);
        self.store(list.plus(words_at), words.base);
        let name = if fixed.len() == 1 { "vprintf" } else { "vfprintf" };
        self.call_library(name, &[fixed, &[list.base]].concat(), &[Type::I32]);
    }
}
