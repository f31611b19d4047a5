//! Puts state back to its initial values.

use davit_midend::ir::{self, FuncId, Type, Value};

use super::code::{Address, Code};
use super::{Lowering, Machine};
use crate::circuit::{Circuit, Kind, Op, Wire};
use crate::generate::storage::stored_type;

/// How much of a node's state is initialised.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Extent {
    /// All of it, as C's reset function does.
    Whole,
    /// What a reset within the program reaches, which leaves out a bare `pre`.
    Restart,
}

impl Lowering<'_> {
    pub fn define_reset(&mut self, function: FuncId, machine: &Machine, extent: Extent) {
        let circuit = &machine.circuit;
        let mut code = Code::new(self, function);
        code.builder.set_position(machine.position);
        let state = Address::from(code.builder.param(0));
        let mut image = Vec::new();
        let mut others = Vec::new();
        for &(wire, offset) in &machine.storage.members {
            let initial = circuit[wire].as_delay().map(|delay| &circuit[delay.initial]);
            let number =
                initial.and_then(|gate| Some((gate.constant()?, stored_type(circuit, wire))));
            match (extent, number) {
                (Extent::Restart, _) if circuit[wire].reset() == Some(Circuit::NEVER) => {}
                (Extent::Whole, Some((number, ty))) => {
                    image.resize(offset as usize, 0);
                    let bits = number.constant_bits(ty).unwrap_or_default();
                    image.extend(&bits.to_le_bytes()[..ty.bytes() as usize]);
                }
                _ => others.push(wire),
            }
        }
        if !image.is_empty() {
            let source = code.pooled(&image);
            code.copy(state, source.into(), image.len() as u32);
        }
        others.into_iter().for_each(|wire| code.initialise(machine, wire, state, extent));
        code.finish(&[]);
    }
}

impl Code<'_, '_> {
    /// `wire` is a delay, or a call that has state.
    pub fn initialise(&mut self, machine: &Machine, wire: Wire, state: Address, extent: Extent) {
        let (gate, address) = (&machine.circuit[wire], state.plus(machine.storage.offsets[wire]));
        let Op::Call { callee, iteration, .. } = gate.op else {
            let initial = gate.operands[1];
            if gate.kind.scalar().is_none() {
                return self.write_constant(&machine.circuit, initial, address);
            }
            // A store of an integer needs no register.
            let value = match (machine.circuit[initial].constant(), gate.kind) {
                (Some(number), Kind::Scalar(ty)) if ty.is_float() => {
                    let bits = number.constant_bits(ty).unwrap_or_default() as i64;
                    self.builder.int(if ty == Type::F32 { Type::I32 } else { Type::I64 }, bits)
                }
                (Some(ir::Op::Int(number)), _) => {
                    self.builder.int(stored_type(&machine.circuit, wire), number)
                }
                _ => self.constant(&machine.circuit, initial),
            };
            return self.store(address, value);
        };
        let (function, size) = (self.unit.reset(callee, extent), self.unit.states[callee].size);
        let reset = |code: &mut Self, address| {
            let pointer = code.pointer(address);
            code.call(function, &[pointer], &[]);
        };
        match iteration {
            None => reset(self, address),
            Some(iteration) => self.repeat(iteration.count, |code, index| {
                let instance = code.element(address, index, size);
                reset(code, instance);
            }),
        }
    }

    /// A number, or the address of something in the pool.
    pub fn constant(&mut self, circuit: &Circuit, wire: Wire) -> Value {
        match (circuit[wire].op, circuit[wire].kind) {
            (Op::Scalar(number), Kind::Scalar(ty)) => self.builder.inst(number, &[], &[ty])[0],
            (Op::Pooled(entry), _) => self.pooled(&self.unit.pool[entry as usize]),
            (op, _) => unreachable!("{op:?} is not a constant"),
        }
    }

    fn write_constant(&mut self, circuit: &Circuit, wire: Wire, address: Address) {
        if circuit[wire].op == Op::Fill {
            let element = circuit[wire].operands[0];
            return self.fill(circuit, wire, address, |code, place| {
                code.write_constant(circuit, element, place)
            });
        }
        let value = self.constant(circuit, wire);
        self.write(circuit[wire].kind, address, value);
    }

    /// Writes the block of a `Fill` gate, given the means to write its element.
    pub fn fill(
        &mut self,
        circuit: &Circuit,
        wire: Wire,
        address: Address,
        write: impl FnOnce(&mut Self, Address),
    ) {
        let (layout, element) = (self.unit.layout, &circuit[circuit[wire].operands[0]]);
        let (size, stride) = (layout.size(circuit[wire].kind), layout.size(element.kind));
        let bytes = element.constant_bytes(layout, self.unit.pool);
        if stride == 0 || bytes.is_some_and(|bytes| bytes.iter().all(|&byte| byte == 0)) {
            return self.clear(address, size);
        }
        self.repeat(size / stride, |code, index| {
            let place = code.element(address, index, stride);
            write(code, place);
        });
    }
}
