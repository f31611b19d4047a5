//! Lowers the operations of assignments.

use davit_midend::ir::{
    self, BinaryOp, Conversion, Effects, FloatCondition, IntCondition, Signature, Value,
};

use super::code::{Code, Parts, Place};
use super::routines::Routine;
use crate::tensor::{Arithmetic, Machine, Tensor};
use crate::tree::{Comparison, Op, Operand};
use crate::types::Type;

impl Code<'_, '_> {
    /// Gives a value of type `ty`.
    pub fn operation(&mut self, op: &Op, operands: &[Operand], ty: &Type) -> Parts {
        let scalar = match op {
            Op::Copy | Op::Items => {
                return operands.iter().flat_map(|operand| self.read(operand)).collect();
            }
            Op::Select => {
                let [condition, then, otherwise] =
                    [0, 1, 2].map(|index| self.scalar(&operands[index]));
                self.builder.select(condition, then, otherwise)
            }
            Op::Not => {
                let truth = self.scalar(&operands[0]);
                self.builder.invert(truth)
            }
            Op::Compare(comparison) => self.compare(*comparison, &operands[0], &operands[1]),
            Op::Int(op) => self.integer(*op, &operands[0], &operands[1]),
            Op::Remainder => self.divide(BinaryOp::SignedRem, &operands[0], &operands[1]),
            Op::ToReal => {
                let number = self.scalar(&operands[0]);
                self.builder.convert(Conversion::SignedToFloat, self.real(), number)
            }
            Op::Tensor(op) => {
                let tensors = Vec::from_iter(
                    operands
                        .iter()
                        .map(|it| Tensor { shape: it.ty.extents(), parts: self.read(it) }),
                );
                return self.apply(op, &tensors).parts;
            }
            Op::Eigenvalues | Op::Eigenvectors => {
                return self.eigen(&operands[0], *op == Op::Eigenvectors, ty);
            }
            Op::Item => return self.item(&operands[0], &operands[1], ty),
            Op::Length => {
                let length = self.read(&operands[0])[1];
                self.int(length)
            }
            Op::Join => return self.join(&operands[0], &operands[1]),
            Op::LoadSequence(path) => {
                let arguments = [self.source_place(), self.string(path), self.format(ty)];
                let sequence = self.ask(Routine::LoadSequence, &arguments);
                self.checked(sequence[0]);
                return sequence.to_vec();
            }
            Op::LoadImage(path) => {
                let Type::Image(dimension, shape) = ty else { unreachable!("it gives an image") };
                let (dimension, format) = (
                    self.builder.i64(*dimension as i64),
                    self.format(&Type::Tensor(shape.clone())),
                );
                let arguments = [self.source_place(), self.string(path), dimension, format];
                let image = self.ask(Routine::LoadImage, &arguments)[0];
                self.checked(image)
            }
            Op::ImageSize(axis) => {
                let (routine, arguments) = (
                    self.unit.routine(Routine::ImageSize),
                    [self.scalar(&operands[0]), self.builder.i64(*axis as i64)],
                );
                let size = self.call(routine, &arguments)[0];
                self.int(size)
            }
            Op::View(border, kernel) => {
                let [border, support, null] =
                    [*border as i64, kernel.support() as i64, 0].map(|it| self.builder.i64(it));
                let beyond = operands.get(1).map_or(null, |value| self.address(value));
                let arguments =
                    [self.source_place(), self.scalar(&operands[0]), border, support, beyond];
                let view = self.ask(Routine::View, &arguments)[0];
                self.checked(view)
            }
            Op::Inside(convolution) => self.inside(*convolution, &operands[0], &operands[1]),
            Op::Probe(convolution) => {
                return self.probe(*convolution, &operands[0], &operands[1], ty.extents());
            }
            Op::Sphere => {
                let mut radius = self.scalar(&operands[1]);
                if self.real() == ir::Type::F32 {
                    radius = self.builder.convert(Conversion::FloatResize, ir::Type::F64, radius);
                }
                let arguments =
                    [self.state.expect("a strand asks"), self.address(&operands[0]), radius];
                return self.ask(Routine::Sphere, &arguments).to_vec();
            }
            Op::Strands(set) => {
                let set = self.builder.i64(*set as i64);
                return self.ask(Routine::Strands, &[set]).to_vec();
            }
            Op::Count(set) => {
                let set = self.builder.i64(*set as i64);
                let count = self.ask(Routine::Count, &[set])[0];
                self.int(count)
            }
            Op::Member(member) => {
                let strand = self.scalar(&operands[0]);
                let mut place = self.place_in(strand, *member);
                if self.is_strand {
                    place.class = self.class("neighbours", true);
                }
                return self.load(ty, place);
            }
        };
        vec![scalar]
    }

    fn compare(&mut self, comparison: Comparison, left: &Operand, right: &Operand) -> Value {
        let (int, float) = match comparison {
            Comparison::Less => (IntCondition::Less, FloatCondition::Less),
            Comparison::LessEqual => (IntCondition::LessEqual, FloatCondition::LessEqual),
            Comparison::Equal => (IntCondition::Equal, FloatCondition::Equal),
            Comparison::NotEqual => (IntCondition::NotEqual, FloatCondition::NotEqual),
            Comparison::GreaterEqual => (IntCondition::GreaterEqual, FloatCondition::GreaterEqual),
            Comparison::Greater => (IntCondition::Greater, FloatCondition::Greater),
        };
        let values @ [first, second] = [left, right].map(|operand| self.scalar(operand));
        match left.ty {
            Type::Tensor(_) => self.builder.float_compare(float, first, second),
            Type::String => {
                // No string ever changes.
                let strcmp = self.unit.import(
                    "strcmp",
                    Signature::new(&[ir::Type::I64; 2], &[ir::Type::I32]),
                    Effects::PURE,
                );
                let order = self.call(strcmp, &values)[0];
                self.builder.compare_imm(int, order, 0)
            }
            _ => self.builder.compare(int, first, second),
        }
    }

    fn integer(&mut self, op: Arithmetic, left: &Operand, right: &Operand) -> Value {
        if op == Arithmetic::Divide {
            return self.divide(BinaryOp::SignedDiv, left, right);
        }
        let (left, right) = (self.scalar(left), self.scalar(right));
        match op {
            Arithmetic::Add => self.builder.add(left, right),
            Arithmetic::Subtract => self.builder.sub(left, right),
            Arithmetic::Multiply => self.builder.mul(left, right),
            _ => {
                let order =
                    if op == Arithmetic::Min { IntCondition::Less } else { IntCondition::Greater };
                let is_left = self.builder.compare(order, left, right);
                self.builder.select(is_left, left, right)
            }
        }
    }

    /// The processor traps on the least integer over -1, so -1 takes a path of its own.
    fn divide(&mut self, op: BinaryOp, left: &Operand, right: &Operand) -> Value {
        let (dividend, divisor) = (self.scalar(left), self.scalar(right));
        if right.as_int().is_some_and(|divisor| divisor > 0) {
            return self.builder.binary(op, dividend, divisor);
        }
        let is_fine = self.builder.compare_imm(IntCondition::NotEqual, divisor, 0);
        self.require(is_fine, |code| {
            let arguments = [code.source_place(), code.string("an int is divided by zero")];
            code.ask(Routine::Fail, &arguments);
        });
        let (end, by_minus_one) = (self.builder.block(), self.builder.block());
        let result = self.builder.block_param(end, self.builder.type_of(dividend));
        let is_minus_one = self.builder.compare_imm(IntCondition::Equal, divisor, -1);
        self.builder.exit_if(is_minus_one, by_minus_one);
        let ordinary = self.builder.binary(op, dividend, divisor);
        self.builder.jump(end, &[ordinary]);
        self.builder.switch_to(by_minus_one);
        let special =
            self.builder.binary_imm(BinaryOp::Mul, dividend, -i64::from(op == BinaryOp::SignedDiv));
        self.builder.jump(end, &[special]);
        self.builder.switch_to(end);
        result
    }

    fn eigen(&mut self, matrix: &Operand, wants_vectors: bool, ty: &Type) -> Parts {
        let (routine, result) = (self.unit.routine(Routine::Eigen), self.scratch(&matrix.ty));
        let arguments = [
            self.format(&matrix.ty),
            self.address(matrix),
            self.builder.bool(wants_vectors),
            result.base,
        ];
        self.call(routine, &arguments);
        self.load(ty, result)
    }

    /// Where the elements of a sequence or a tensor lie, and their number.
    pub fn elements(&mut self, whole: &Operand) -> (Place, Value) {
        match whole.ty.element() {
            Some((_, Some(length))) => (self.in_memory(whole), self.builder.i64(length as i64)),
            _ => {
                let parts = self.read(whole);
                (Place { base: parts[0], offset: 0, class: self.class("elements", true) }, parts[1])
            }
        }
    }

    fn bytes(&mut self, element: &Type, count: Value) -> Value {
        self.builder.binary_imm(BinaryOp::Mul, count, self.unit.format(element).bytes() as i64)
    }

    pub fn element(&mut self, ty: &Type, elements: Place, index: Value) -> Parts {
        let distance = self.bytes(ty, index);
        let base = self.builder.add(elements.base, distance);
        self.load(ty, Place { base, ..elements })
    }

    fn item(&mut self, whole: &Operand, index: &Operand, ty: &Type) -> Parts {
        if let (&Type::Sequence(_, Some(length)), Some(index)) = (&whole.ty, index.as_int())
            && (0..length as i64).contains(&index)
            && self.is_in_registers(whole)
        {
            let (parts, count) = (self.read(whole), self.parts(ty).len());
            return parts[index as usize * count..][..count].to_vec();
        }
        let ((elements, length), index) = (self.elements(whole), self.wide(index));
        let is_within = self.builder.compare(IntCondition::Below, index, length);
        self.require(is_within, |code| {
            let place = code.source_place();
            code.ask(Routine::FailIndex, &[place, index, length]);
        });
        self.element(ty, elements, index)
    }

    fn join(&mut self, left: &Operand, right: &Operand) -> Parts {
        let (element, _) = left.ty.element().expect("it is a sequence");
        let [(first, length), (more, added)] =
            [left, right].map(|sequence| self.elements(sequence));
        let more = self.builder.add_imm(more.base, more.offset.into());
        let arguments =
            [first.base, self.bytes(&element, length), more, self.bytes(&element, added)];
        vec![self.ask(Routine::Join, &arguments)[0], self.builder.add(length, added)]
    }
}
