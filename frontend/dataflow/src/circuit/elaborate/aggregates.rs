//! Constants, records and arrays. A record or a short array is the wires of its parts, one after
//! another; a long array is one block.

use std::ops::Range;

use davit_midend::ir::{self, BinaryOp, IntCondition};
use smallvec::smallvec;

use super::Builder;
use crate::circuit::{Circuit, Kind, Op, Wire, Wires};
use crate::clocked::{Constant, Operation, Type};

/// Up to this length, a computed index chooses among wires rather than going through memory.
const MAX_CHOSEN: u32 = 3;

fn dimensions(array: &Type) -> (&Type, u32) {
    let Type::Array(element, length) = array else { unreachable!("{array:?} is not an array") };
    (element, *length)
}

impl Builder<'_> {
    pub(super) fn constant(&mut self, constant: &Constant, ty: &Type) -> Wires {
        let layout = self.world.layout;
        let op = match constant {
            Constant::Bool(value) => {
                return smallvec![[Circuit::FALSE, Circuit::TRUE][*value as usize]];
            }
            Constant::Int(value) => Op::int((*value).into()),
            Constant::Float(value, exact) => {
                if let Some(meanings) = &mut self.meanings {
                    meanings.literals.insert(self.circuit.gates.next_idx(), exact.clone());
                }
                let value = if *ty == Type::Float32 { f64::from(*value as f32) } else { *value };
                Op::Scalar(ir::Op::Float(value.to_bits()))
            }
            Constant::String(text) => self.pooled([text.as_bytes(), &[0]].concat()),
            Constant::Repeat(element) => {
                let element = self.constant(element, dimensions(ty).0);
                return self.repeat(&element, ty);
            }
            Constant::Parts(parts) => {
                let part = |(part, index)| self.constant(part, &layout.part(ty, index).1);
                let parts: Vec<_> = parts.iter().zip(0..).map(part).collect();
                return self.build(&parts, ty);
            }
        };
        smallvec![self.add(op, layout.shape(ty).kind(), &[])]
    }

    fn pooled(&mut self, bytes: Vec<u8>) -> Op {
        Op::Pooled(self.pool.insert_full(bytes).0 as u32)
    }

    /// `source` is the type of the first operand.
    pub(super) fn aggregate(
        &mut self,
        operation: &Operation,
        operands: &[Wires],
        source: &Type,
        ty: &Type,
    ) -> Wires {
        let layout = self.world.layout;
        match *operation {
            Operation::Build => self.build(operands, ty),
            Operation::Part(index) => self.part(&operands[0], source, index),
            Operation::WithField(index) => {
                let mut wires = operands[0].clone();
                wires[self.wires_of_part(ty, index)].copy_from_slice(&operands[1]);
                wires
            }
            Operation::Repeat => self.repeat(&operands[0], ty),
            Operation::Concatenate if layout.is_block(ty) => {
                let ((element, length), (_, first)) = (dimensions(ty), dimensions(source));
                let rest = Type::array(element.clone(), length - first);
                let parts =
                    [(0, source, &operands[0]), (layout.shape(source).size, &rest, &operands[1])];
                let pieces =
                    parts.into_iter().flat_map(|(at, ty, wires)| self.pieces(at, ty, wires));
                smallvec![self.assemble(layout.shape(ty).size, pieces.collect())]
            }
            Operation::Concatenate => operands.concat().into(),
            Operation::Slice(start) if layout.is_block(source) => {
                let offset = self.int(layout.part(source, start).0);
                self.unpack(operands[0][0], offset, ty)
            }
            Operation::Slice(start) => {
                let first = self.wires_of_part(source, start).start;
                operands[0][first..][..layout.shape(ty).leaves.len()].into()
            }
            Operation::IndexClamped => {
                let index = operands[1][0];
                let (zero, last) = (self.int(0), self.int(dimensions(source).1.saturating_sub(1)));
                let is_low = self.compare(IntCondition::Less, index, zero);
                let is_high = self.compare(IntCondition::Less, last, index);
                let lowered = self.choose(is_high, &[last], &[index]);
                let index = self.choose(is_low, &[zero], &lowered)[0];
                self.element_at(&operands[0], source, index)
            }
            Operation::IndexOr => {
                let (mut value, mut ty, mut is_found) =
                    (operands[0].clone(), source, Circuit::TRUE);
                for index in &operands[2..] {
                    let (is_inside, index) = self.bounded(ty, index[0]);
                    is_found = self.arithmetic(BinaryOp::And, is_found, is_inside);
                    (value, ty) = (self.element_at(&value, ty, index), dimensions(ty).0);
                }
                self.choose(is_found, &value, &operands[1])
            }
            Operation::WithElement => {
                let indices = operands[2..].concat();
                self.with_element(&operands[0], ty, &indices, &operands[1], Circuit::TRUE)
            }
            _ => unreachable!("{operation:?} is not about aggregates"),
        }
    }

    pub(super) fn build(&mut self, parts: &[Wires], ty: &Type) -> Wires {
        let layout = self.world.layout;
        if !layout.is_block(ty) {
            return parts.concat().into();
        }
        let pieces = parts.iter().zip(0..).flat_map(|(wires, index)| {
            let (offset, element) = layout.part(ty, index);
            self.pieces(offset, &element, wires)
        });
        smallvec![self.assemble(layout.shape(ty).size, pieces.collect())]
    }

    fn repeat(&mut self, element: &[Wire], ty: &Type) -> Wires {
        let (element_type, length) = dimensions(ty);
        if !self.world.layout.is_block(ty) {
            return element.repeat(length as usize).into();
        }
        let element = self.pack(element, element_type);
        smallvec![self.add(Op::Fill, self.world.layout.shape(ty).kind(), &[element])]
    }

    pub(super) fn part(&mut self, wires: &[Wire], ty: &Type, index: u32) -> Wires {
        if !self.world.layout.is_block(ty) {
            return wires[self.wires_of_part(ty, index)].into();
        }
        let (offset, element) = self.world.layout.part(ty, index);
        let offset = self.int(offset);
        self.unpack(wires[0], offset, &element)
    }

    fn wires_of_part(&self, ty: &Type, index: u32) -> Range<usize> {
        let layout = self.world.layout;
        let width = |ty: &Type| layout.shape(ty).leaves.len();
        let own = width(&layout.part(ty, index).1);
        let start = match ty {
            Type::Array(..) => own * index as usize,
            _ => layout.fields(ty)[..index as usize].iter().map(|(_, field)| width(field)).sum(),
        };
        start..start + own
    }

    /// Whether `index` is in range, and an index that is in any case.
    pub(super) fn bounded(&mut self, array: &Type, index: Wire) -> (Wire, Wire) {
        let (zero, length) = (self.int(0), self.int(dimensions(array).1));
        let is_inside = self.compare(IntCondition::Below, index, length);
        (is_inside, self.choose(is_inside, &[index], &[zero])[0])
    }

    /// `index` is in range.
    pub(super) fn element_at(&mut self, wires: &[Wire], ty: &Type, index: Wire) -> Wires {
        let (element, length) = dimensions(ty);
        if length == 0 {
            let leaves = self.world.layout.shape(element).leaves;
            return leaves.iter().map(|&(_, kind)| self.zero(kind)).collect();
        }
        let holds_blocks = wires.iter().any(|&wire| self.circuit[wire].kind.scalar().is_none());
        if self.world.layout.is_block(ty) || length > MAX_CHOSEN && !holds_blocks {
            let (block, offset) = (self.pack(wires, ty), self.offset_of(element, index));
            return self.unpack(block, offset, element);
        }
        (1..length).fold(self.part(wires, ty, 0), |earlier, place| {
            let (is_here, here) = (self.equals(index, place), self.part(wires, ty, place));
            self.choose(is_here, &here, &earlier)
        })
    }

    fn offset_of(&mut self, element: &Type, index: Wire) -> Wire {
        let stride = self.int(self.world.layout.shape(element).size);
        self.arithmetic(BinaryOp::Mul, index, stride)
    }

    /// The array with `value` at `indices`, where `condition` holds and they are all in range.
    fn with_element(
        &mut self,
        wires: &[Wire],
        mut ty: &Type,
        indices: &[Wire],
        value: &[Wire],
        mut condition: Wire,
    ) -> Wires {
        let [index, inner @ ..] = indices else { return self.choose(condition, value, wires) };
        if !self.world.layout.is_block(ty) {
            let (element, length) = dimensions(ty);
            let updated = (0..length).flat_map(|place| {
                let (is_here, here) = (self.equals(*index, place), self.part(wires, ty, place));
                let condition = self.arithmetic(BinaryOp::And, condition, is_here);
                self.with_element(&here, element, inner, value, condition)
            });
            return updated.collect();
        }
        let mut start = self.int(0);
        for &index in indices {
            let (is_inside, _) = self.bounded(ty, index);
            condition = self.arithmetic(BinaryOp::And, condition, is_inside);
            ty = dimensions(ty).0;
            let offset = self.offset_of(ty, index);
            start = self.arithmetic(BinaryOp::Add, start, offset);
        }
        let pieces = self.pieces(0, ty, value);
        smallvec![pieces.into_iter().fold(wires[0], |block, (offset, wire)| {
            let offset = self.past(start, offset);
            self.add(Op::Write, self.circuit[block].kind, &[block, offset, wire, condition])
        })]
    }

    /// The whole value on one wire.
    pub(super) fn pack(&mut self, wires: &[Wire], ty: &Type) -> Wire {
        let shape = self.world.layout.shape(ty);
        match *wires {
            [wire] if self.circuit[wire].kind == shape.kind() => wire,
            _ => self.assemble(shape.size, self.pieces(0, ty, wires)),
        }
    }

    /// The wires of the value at `start` in a block.
    pub(super) fn unpack(&mut self, block: Wire, start: Wire, ty: &Type) -> Wires {
        let leaves = self.world.layout.shape(ty).leaves;
        let read = |(offset, kind)| {
            let offset = self.past(start, offset);
            self.add(Op::Read, kind, &[block, offset])
        };
        leaves.into_iter().map(read).collect()
    }

    fn past(&mut self, start: Wire, offset: u32) -> Wire {
        match self.circuit[start].as_int() {
            Some(start) => self.int(start as u32 + offset),
            None if offset == 0 => start,
            None => {
                let offset = self.int(offset);
                self.arithmetic(BinaryOp::Add, start, offset)
            }
        }
    }

    /// Each wire of a value that lies at `start`, with its offset.
    fn pieces(&self, start: u32, ty: &Type, wires: &[Wire]) -> Vec<(u32, Wire)> {
        let offsets = self.world.layout.shape(ty).leaves.into_iter().map(|(at, _)| start + at);
        offsets.zip(wires.iter().copied()).collect()
    }

    fn assemble(&mut self, size: u32, pieces: Vec<(u32, Wire)>) -> Wire {
        if let Some(bytes) = self.constant_bytes(size, &pieces) {
            let op = self.pooled(bytes);
            return self.add(op, Kind::Block(size), &[]);
        }
        let empty = self.add(Op::Undefined, Kind::Block(size), &[]);
        pieces.into_iter().fold(empty, |block, (offset, wire)| {
            let offset = self.int(offset);
            self.add(Op::Write, Kind::Block(size), &[block, offset, wire, Circuit::TRUE])
        })
    }

    fn constant_bytes(&self, size: u32, pieces: &[(u32, Wire)]) -> Option<Vec<u8>> {
        let bytes_of = |wire: Wire| self.circuit[wire].constant_bytes(self.world.layout, self.pool);
        let parts = pieces.iter().map(|&(offset, wire)| Some((offset as usize, bytes_of(wire)?)));
        let parts: Vec<_> = parts.collect::<Option<_>>()?;
        let mut bytes = vec![0; size as usize];
        for (offset, part) in parts {
            bytes[offset..][..part.len()].copy_from_slice(&part);
        }
        Some(bytes)
    }
}
