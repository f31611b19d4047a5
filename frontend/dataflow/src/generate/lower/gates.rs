//! The instructions for each gate.

use davit_midend::ir::{self, BinaryOp, Conversion, Effects, IntCondition, Type, Value};

use super::code::Address;
use super::reset::Extent;
use super::step::Part;
use crate::circuit::{Circuit, Fault, Gate, Kind, Op, Wire};
use crate::generate::storage::stored_type;

impl Part<'_, '_, '_> {
    /// Gives the value, unless the gate has none or is a block with a place of its own.
    pub fn compute(&mut self, wire: Wire) -> Option<Value> {
        let (gate, machine) = (&self.circuit[wire], self.plan.machine);
        let operands = &gate.operands[..];
        let state = self.state.plus(machine.storage.offsets[wire]);
        match gate.op {
            Op::Scalar(op) => return Some(self.scalar(op, gate)),
            Op::Math(function) => {
                let (arguments, ty) = (self.values(operands), gate.kind.scalar()?);
                let name = format!("{}{}", function.0, if ty == Type::F32 { "f" } else { "" });
                let signature = ir::Signature::new(&vec![ty; operands.len()], &[ty]);
                let function = self.code.unit.import(&name, signature);
                self.code.unit.module.functions[function].effects = Effects::PURE;
                return Some(self.code.call(function, &arguments, &[ty])[0]);
            }
            Op::Input { port, offset } => {
                let (number, start) = self.plan.ports.inputs[port as usize];
                let base = self.port(number);
                return Some(match start {
                    Some(start) => {
                        self.code.read(gate.kind, Address { base, offset: start + offset })
                    }
                    None => self.code.narrowed(gate.kind, base),
                });
            }
            Op::Merge => return Some(self.select(operands[0], &operands[1..])),
            Op::On { case, .. } => {
                let (clock, is_case) = (self.value(operands[0]), self.is_case(operands[1], case));
                return Some(self.code.builder.and(clock, is_case));
            }
            Op::Delay => {
                let (ty, stored) = (gate.kind.scalar()?, stored_type(self.circuit, wire));
                let value = self.code.load(stored, state);
                return Some(match ty == stored {
                    true => value,
                    false => self.code.builder.convert(Conversion::Narrow, ty, value),
                });
            }
            Op::Read => {
                let address = self.inside(operands[0], operands[1]);
                return Some(self.code.read(gate.kind, address));
            }
            Op::Write => self.write_into(wire),
            Op::Fill => {
                let (address, element) = (self.address(wire), self.value(operands[0]));
                let kind = self.circuit[operands[0]].kind;
                self.code.fill(self.circuit, wire, address, |code, place| {
                    code.write(kind, place, element)
                });
            }
            Op::Reset => {
                for &member in &self.plan.reached[wire] {
                    self.code.initialise(machine, member, self.state, Extent::Restart);
                }
            }
            Op::Call { callee, iteration, .. } => {
                let (arguments, results) = (self.values(&operands[2..]), self.address(wire));
                match iteration {
                    Some(iteration) => {
                        self.code.iterate(callee, iteration, &arguments, results, state)
                    }
                    None => self.code.call_step(callee, &arguments, results, state),
                }
            }
            Op::Check(fault) => self.check(fault, gate),
            Op::Print { to_file } => {
                let values = self.values(&operands[1..]);
                let (fixed, rest) = values.split_at(1 + usize::from(to_file));
                self.code.print(fixed, rest);
            }
            Op::Output { port, offset } => {
                let (number, start) = self.plan.ports.outputs[port as usize];
                let address = Address { base: self.port(number), offset: start + offset };
                let value = self.value(operands[1]);
                self.code.write(self.circuit[operands[1]].kind, address, value);
            }
            Op::Either | Op::Never | Op::CallerReset | Op::Undefined | Op::Pooled(_) | Op::Copy => {
            }
        }
        None
    }

    pub fn store(&mut self, delay: Wire) {
        let (storage, gate) = (&self.plan.machine.storage, &self.circuit[delay]);
        let (address, next) = (self.state.plus(storage.offsets[delay]), gate.operands[3]);
        match gate.kind {
            Kind::Block(_) if storage.places[next] == storage.places[delay] => {}
            Kind::Block(size) => {
                let source = self.address(next);
                self.code.copy(address, source, size);
            }
            _ => {
                let (mut value, stored) = (self.value(next), stored_type(self.circuit, delay));
                if gate.kind != Kind::Scalar(stored) {
                    value = self.code.builder.convert(Conversion::ZeroExtend, stored, value);
                }
                self.code.store(address, value);
            }
        }
    }

    fn values(&mut self, wires: &[Wire]) -> ir::Values {
        wires.iter().map(|&wire| self.value(wire)).collect()
    }

    fn scalar(&mut self, op: ir::Op, gate: &Gate) -> Value {
        let arguments = self.values(&gate.operands);
        let ty = gate.kind.scalar().expect("arithmetic is on scalars");
        let last = gate.operands[gate.operands.len() - 1];
        let builder = &mut self.code.builder;
        // The midend folds this form into a comparison.
        let is_comparison =
            matches!(self.circuit[gate.operands[0]].op, Op::Scalar(ir::Op::IntCompare(_)));
        if op == ir::Op::Binary(BinaryOp::Xor) && last == Circuit::TRUE && is_comparison {
            return builder.invert(arguments[0]);
        }
        if op.can_speculate() || self.circuit[last].as_int().is_some_and(|it| it != 0 && it != -1) {
            return builder.inst(op, &arguments, &[ty])[0];
        }
        // The machine's division faults for 0, and can for -1. For both, the quotient is the product.
        let (unusual, done) = (builder.cold_block(), builder.block());
        let raised = builder.add_imm(arguments[1], 1);
        let is_usual = builder.compare_imm(IntCondition::Above, raised, 1);
        builder.guard(is_usual, unusual);
        let result = builder.inst(op, &arguments, &[ty]);
        builder.jump(done, &result);
        builder.switch_to(unusual);
        let result = match op {
            ir::Op::Binary(BinaryOp::SignedDiv) => builder.mul(arguments[0], arguments[1]),
            _ => builder.int(ty, 0),
        };
        builder.jump(done, &[result]);
        builder.switch_to(done);
        builder.block_param(done, ty)
    }

    fn is_case(&mut self, selector: Wire, case: u32) -> Value {
        let value = self.value(selector);
        match (self.circuit[selector].kind, case) {
            (Kind::BOOL, 1) => value,
            (Kind::BOOL, _)
                if !matches!(self.circuit[selector].op, Op::Scalar(ir::Op::IntCompare(_))) =>
            {
                self.code.builder.binary_imm(BinaryOp::Xor, value, 1)
            }
            _ => self.code.builder.compare_imm(IntCondition::Equal, value, case.into()),
        }
    }

    fn select(&mut self, selector: Wire, arms: &[Wire]) -> Value {
        let is_bool = self.circuit[selector].kind == Kind::BOOL;
        let ints = |wire: Wire| {
            self.circuit[wire].as_int().filter(|_| self.circuit[wire].kind == Kind::INT)
        };
        let logic = match *arms {
            [Circuit::FALSE, other] if is_bool => Some((BinaryOp::And, 1, other)),
            [other, Circuit::FALSE] if is_bool => Some((BinaryOp::And, 0, other)),
            [Circuit::TRUE, other] if is_bool => Some((BinaryOp::Or, 0, other)),
            [other, Circuit::TRUE] if is_bool => Some((BinaryOp::Or, 1, other)),
            [zero, one] if is_bool && [ints(zero), ints(one)] == [Some(0), Some(1)] => {
                let value = self.value(selector);
                return self.code.builder.convert(Conversion::ZeroExtend, Type::I32, value);
            }
            _ => None,
        };
        if let Some((op, case, other)) = logic {
            let (is_case, other) = (self.is_case(selector, case), self.value(other));
            return self.code.builder.binary(op, is_case, other);
        }
        let first = self.value(arms[0]);
        arms.iter().zip(0..).skip(1).fold(first, |earlier, (&arm, case)| {
            let (is_case, value) = (self.is_case(selector, case), self.value(arm));
            self.code.builder.select(is_case, value, earlier)
        })
    }

    fn inside(&mut self, block: Wire, offset: Wire) -> Address {
        let address = self.address(block);
        if let Some(offset) = self.circuit[offset].as_int() {
            // A constant offset is out of range only where a write's condition is false.
            return address
                .plus((offset as u32).min(self.code.unit.layout.size(self.circuit[block].kind)));
        }
        let offset = self.value(offset);
        let offset = self.code.builder.convert(Conversion::ZeroExtend, Type::I64, offset);
        Address { base: self.code.builder.add(address.base, offset), ..address }
    }

    fn write_into(&mut self, wire: Wire) {
        let (gate, places) = (&self.circuit[wire], &self.plan.machine.storage.places);
        let (&[block, offset, value, condition], Kind::Block(size)) =
            (&gate.operands[..], gate.kind)
        else {
            unreachable!("a write has four operands and gives a block")
        };
        if places[block] != places[wire] && self.circuit[block].op != Op::Undefined {
            let (to, from) = (self.address(wire), self.address(block));
            self.code.copy(to, from, size);
        }
        let done = (condition != Circuit::TRUE).then(|| {
            let (done, condition) = (self.code.builder.block(), self.value(condition));
            self.code.builder.guard(condition, done);
            done
        });
        let (address, written) = (self.inside(wire, offset), self.value(value));
        self.code.write(self.circuit[value].kind, address, written);
        if let Some(done) = done {
            self.code.builder.jump(done, &[]);
            self.code.builder.switch_to(done);
        }
    }

    fn check(&mut self, fault: Fault, gate: &Gate) {
        let (holds, failed) = (self.value(gate.operands[1]), self.code.builder.cold_block());
        self.code.builder.guard(holds, failed);
        let passed = self.code.builder.current_block();
        self.code.builder.switch_to(failed);
        self.code.fail(fault, gate.position);
        self.code.builder.switch_to(passed);
    }
}
