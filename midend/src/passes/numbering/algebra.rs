//! Identities. Those on floats hold for every operand, signed zeros and infinities included.

use super::Walk;
use crate::ir::BinaryOp::*;
use crate::ir::Conversion::{Bitcast, FloatBits, Narrow, SignExtend, ZeroExtend};
use crate::ir::IntCondition::{Equal, NotEqual};
use crate::ir::{
    AliasKind, BinaryOp, Conversion, Inst, IntCondition, LaneOp, Op, OverflowOp, Type, UnaryOp,
    Value, Values,
};
use crate::passes::evaluate::int_compare;

impl Walk<'_> {
    /// Moves constants to the right and into offsets, and names the callee if it is known.
    pub(super) fn standardize(&self, inst: &mut Inst) -> bool {
        let constancy = |value| {
            (self.definitions.constant(value).is_some(), self.definitions.int(value).is_some())
        };
        if let Some(swapped) =
            inst.op.swapped().filter(|_| constancy(inst.args[0]) > constancy(inst.args[1]))
        {
            inst.op = swapped;
            inst.args.swap(0, 1);
            return true;
        }
        match &mut inst.op {
            // A record's address must stay the start of its object.
            Op::Load(access) | Op::Store(access)
                if self.module.aliases[access.alias].kind != AliasKind::Record =>
            {
                let Some((base, distance)) = self.definitions.with_constant(Add, inst.args[0])
                else {
                    return false;
                };
                // A negative distance may undo a tag, or come from a base beyond the object.
                let offset = i32::try_from(distance).ok().filter(|&distance| distance >= 0);
                let Some(offset) = offset.and_then(|distance| distance.checked_add(access.offset))
                else {
                    return false;
                };
                (inst.args[0], access.offset) = (base, offset);
                true
            }
            Op::CallIndirect => {
                let Some(Op::FunctionAddress(callee)) = self.definitions[inst.args[0]].op else {
                    return false;
                };
                let signature = &self.module.functions[callee].signature;
                let agree = |values: &[Value], types: &[Type]| {
                    values.iter().map(|&value| self.body.type_of(value)).eq(types.iter().copied())
                };
                let fits = agree(&inst.args[1..], &signature.params)
                    && agree(&inst.results, &signature.results);
                if fits {
                    inst.op = Op::Call(callee);
                    inst.args.remove(0);
                }
                fits
            }
            _ => false,
        }
    }

    /// The results of `inst`, if there is a simpler way to them.
    pub(super) fn simplify(&mut self, inst: &Inst) -> Option<Values> {
        let ty = self.body.type_of(inst.results[0]);
        let value = match (inst.op, &inst.args[..]) {
            (Op::Unary(op @ (UnaryOp::Neg | UnaryOp::Not | UnaryOp::FloatNeg)), &[x]) => {
                self.made_by(Op::Unary(op), x)?[0]
            }
            (Op::Binary(op), &[x, y]) => match self.definitions[y].op {
                Some(Op::Int(number)) => self.binary_with_constant(op, ty, x, number)?,
                Some(Op::Float(bits)) => {
                    self.float_with_constant(op, ty, x, f64::from_bits(bits))?
                }
                _ => self.binary(op, ty, x, y)?,
            },
            (Op::Overflow(op), &[x, y]) => {
                let number = match (op, self.definitions.int(y)?) {
                    (OverflowOp::Add | OverflowOp::Sub, 0) | (OverflowOp::Mul, 1) => x,
                    (OverflowOp::Mul, 0) => y,
                    _ => return None,
                };
                return Some(Values::from_slice(&[number, self.int(Type::I8, 0)]));
            }
            (Op::IntCompare(condition), &[x, y]) if x == y => {
                self.int(ty, int_compare(condition, 0, 0).into())
            }
            (Op::IntCompare(condition), &[x, y]) => {
                self.compare_with_constant(condition, x, self.definitions.int(y)?)?
            }
            (Op::Convert(conversion), &[x]) => self.convert(conversion, ty, x)?,
            (Op::Lanes(op), args) => self.lanes(op, ty, args)?,
            (Op::Select, &[condition, x, y]) => self.select(ty, condition, x, y)?,
            _ => return None,
        };
        Some(Values::from_slice(&[value]))
    }

    fn made_by(&self, op: Op, value: Value) -> Option<[Value; 3]> {
        (self.definitions[value].op == Some(op)).then_some(self.definitions[value].args)
    }

    fn apply(&mut self, op: BinaryOp, x: Value, number: i64) -> Value {
        let ty = self.body.type_of(x);
        let y = self.int(ty, number);
        self.compute(Op::Binary(op), &[x, y], ty)
    }

    fn compare(&mut self, condition: IntCondition, x: Value, number: i64) -> Value {
        let y = self.int(self.body.type_of(x), number);
        self.compute(Op::IntCompare(condition), &[x, y], Type::I8)
    }

    fn binary(&mut self, op: BinaryOp, ty: Type, x: Value, y: Value) -> Option<Value> {
        Some(match (op, self.definitions[x].op, self.definitions[x].args) {
            (Sub | Xor, ..) if x == y => self.int(ty, 0),
            (And | Or, ..) if x == y => x,
            (Sub, Some(Op::Int(0)), _) => self.compute(Op::Unary(UnaryOp::Neg), &[y], ty),
            (Sub, Some(Op::Binary(Add)), [a, b, _]) if a == y || b == y => {
                if a == y {
                    b
                } else {
                    a
                }
            }
            (Add, Some(Op::Binary(Sub)), [a, b, _]) if b == y => a,
            _ => return None,
        })
    }

    fn binary_with_constant(
        &mut self,
        op: BinaryOp,
        ty: Type,
        x: Value,
        number: i64,
    ) -> Option<Value> {
        let unsigned = ty.unsigned(number);
        let power = unsigned.is_power_of_two().then(|| i64::from(unsigned.trailing_zeros()));
        Some(match (op, number, power) {
            (Add | Sub | Or | Xor | ShiftLeft | SignedShiftRight | UnsignedShiftRight, 0, _) => x,
            (Mul | SignedDiv | UnsignedDiv, 1, _) | (And, -1, _) => x,
            (Mul | And, 0, _) | (Or, -1, _) => self.int(ty, number),
            (SignedRem, 1, _) => self.int(ty, 0),
            (Sub, ..) => self.apply(Add, x, number.wrapping_neg()),
            (Mul, _, Some(power)) => self.apply(ShiftLeft, x, power),
            (UnsignedDiv, _, Some(power)) => self.apply(UnsignedShiftRight, x, power),
            (UnsignedRem, _, Some(_)) => self.apply(And, x, number.wrapping_sub(1)),
            (Xor, 1, _) if self.is_condition(x) => self.compare(Equal, x, 0),
            _ => {
                let (inner, first) = self.definitions.with_constant(op, x)?;
                let both = match op {
                    Add => first.wrapping_add(number),
                    Mul => first.wrapping_mul(number),
                    And => first & number,
                    Or => first | number,
                    Xor => first ^ number,
                    _ => return None,
                };
                self.apply(op, inner, both)
            }
        })
    }

    fn float_with_constant(
        &mut self,
        op: BinaryOp,
        ty: Type,
        x: Value,
        number: f64,
    ) -> Option<Value> {
        // The reciprocal of a power of two is exact, as long as both are normal in every type.
        let is_power_of_two = number.to_bits() << 12 == 0 && (1e-30..1e30).contains(&number.abs());
        (op == FloatDiv && is_power_of_two).then(|| {
            let reciprocal = self.constant(Op::Float(number.recip().to_bits()), ty);
            self.compute(Op::Binary(FloatMul), &[x, reciprocal], ty)
        })
    }

    fn compare_with_constant(
        &mut self,
        condition: IntCondition,
        x: Value,
        number: i64,
    ) -> Option<Value> {
        let [a, b, c] = self.definitions[x].args;
        let holds = |value| int_compare(condition, value, number);
        if self.is_condition(x) {
            return self.truth_table(x, holds(1), holds(0));
        }
        match (self.definitions[x].op?, condition) {
            (Op::Select, _) => {
                let (then, otherwise) =
                    (holds(self.definitions.int(b)?), holds(self.definitions.int(c)?));
                self.truth_table(a, then, otherwise).or_else(|| Some(self.compare(Equal, a, 0)))
            }
            (Op::Convert(ZeroExtend), Equal | NotEqual) => {
                let fits = self.body.type_of(a).unsigned(number) as i64 == number;
                Some(if fits {
                    self.compare(condition, a, number)
                } else {
                    self.int(Type::I8, (condition == NotEqual).into())
                })
            }
            (Op::Binary(Add), Equal | NotEqual) => {
                Some(self.compare(condition, a, number.wrapping_sub(self.definitions.int(b)?)))
            }
            _ => None,
        }
    }

    /// A condition that is `then` where `condition` holds, and `otherwise` where it does not.
    fn truth_table(&mut self, condition: Value, then: bool, otherwise: bool) -> Option<Value> {
        match (then, otherwise, self.definitions[condition].op) {
            _ if then == otherwise => Some(self.int(Type::I8, then.into())),
            (true, ..) => Some(condition),
            (false, _, Some(Op::IntCompare(test))) => {
                let [x, y, _] = self.definitions[condition].args;
                Some(self.compute(Op::IntCompare(test.negated()), &[x, y], Type::I8))
            }
            _ => None,
        }
    }

    fn convert(&mut self, conversion: Conversion, ty: Type, x: Value) -> Option<Value> {
        let Some(Op::Convert(first)) = self.definitions[x].op else { return None };
        let source = self.definitions[x].args[0];
        let from = self.body.type_of(source);
        let direct = match (first, conversion) {
            (Bitcast | FloatBits, Bitcast | FloatBits) => return Some(source),
            (SignExtend | ZeroExtend, Narrow) if from == ty => return Some(source),
            (SignExtend | ZeroExtend, Narrow) if from.bits() < ty.bits() => first,
            (SignExtend | ZeroExtend | Narrow, Narrow) => Narrow,
            (SignExtend | ZeroExtend, SignExtend) | (ZeroExtend, ZeroExtend) => first,
            _ => return None,
        };
        Some(self.compute(Op::Convert(direct), &[source], ty))
    }

    fn select(&mut self, ty: Type, condition: Value, x: Value, y: Value) -> Option<Value> {
        if let Some(opposite) = self.opposite_of(condition) {
            return Some(self.compute(Op::Select, &[opposite, y, x], ty));
        }
        Some(match [condition, x, y].map(|value| self.definitions.int(value)) {
            _ if x == y => x,
            [Some(truth), ..] => {
                if truth == 0 {
                    y
                } else {
                    x
                }
            }
            [_, Some(1), Some(0)] if ty == Type::I8 => condition,
            [_, Some(0), Some(1)] if ty == Type::I8 => self.compare(Equal, condition, 0),
            [_, Some(1), Some(0)] => self.compute(Op::Convert(ZeroExtend), &[condition], ty),
            _ => return None,
        })
    }

    /// The condition that `value` is the negation of.
    pub(super) fn opposite_of(&self, value: Value) -> Option<Value> {
        let [x, y, _] = self.made_by(Op::IntCompare(Equal), value)?;
        (self.definitions.int(y) == Some(0) && self.is_condition(x)).then_some(x)
    }

    /// Whether the way that `value` is made shows it to be 0 or 1.
    pub(super) fn is_condition(&self, value: Value) -> bool {
        self.is_condition_within(value, 3)
    }

    fn is_condition_within(&self, value: Value, depth: u32) -> bool {
        let definition = &self.definitions[value];
        match definition.op {
            Some(Op::IntCompare(_) | Op::FloatCompare(_) | Op::Lanes(LaneOp::AllLess)) => true,
            Some(Op::Overflow(_)) => definition.first != value,
            Some(Op::Binary(And | Or | Xor)) if depth > 0 => {
                definition.args[..2].iter().all(|&arg| self.is_condition_within(arg, depth - 1))
            }
            _ => false,
        }
    }
}
