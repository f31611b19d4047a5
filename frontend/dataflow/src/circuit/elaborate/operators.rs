//! Operators on scalars. Each has one form, so that `a > b` and `b < a` are the same gate.

use davit_midend::ir::{self, BinaryOp, Conversion, FloatCondition, IntCondition, UnaryOp};
use smallvec::smallvec;

use super::Builder;
use crate::circuit::{Circuit, Kind, Op, Wire, Wires};
use crate::clocked::{Binary, Math, Type, Unary};

impl Builder<'_> {
    pub(super) fn unary(&mut self, op: Unary, wire: Wire, result: &Type) -> Wire {
        let kind = self.circuit[wire].kind;
        let (op, kind) = match op {
            Unary::Not if kind == Kind::BOOL => return self.not(wire),
            Unary::Not => (ir::Op::Unary(UnaryOp::Not), kind),
            Unary::Negate if kind == Kind::INT => (ir::Op::Unary(UnaryOp::Neg), kind),
            Unary::Negate => (ir::Op::Unary(UnaryOp::FloatNeg), kind),
            Unary::Convert => {
                let to = self.world.layout.shape(result).kind();
                let conversion = match (kind, to) {
                    _ if kind == to => return wire,
                    (Kind::INT, _) => Conversion::SignedToFloat,
                    (_, Kind::INT) => Conversion::FloatToSigned,
                    _ => Conversion::FloatResize,
                };
                (ir::Op::Convert(conversion), to)
            }
        };
        self.add(Op::Scalar(op), kind, &[wire])
    }

    /// Those of an operator's right operands that must not be zero.
    pub(super) fn divisors<'w>(&self, op: Binary, right: &'w [Wire]) -> &'w [Wire] {
        let divides = matches!(op, Binary::Divide | Binary::Remainder);
        let is_int = |&wire: &Wire| self.circuit[wire].kind == Kind::INT;
        if divides && right.iter().all(is_int) { right } else { &[] }
    }

    pub(super) fn binary(&mut self, op: Binary, left: &[Wire], right: &[Wire]) -> Wires {
        let pairs = left.iter().zip(right);
        let leaves: Wires = pairs.map(|(&left, &right)| self.scalar(op, left, right)).collect();
        if !matches!(op, Binary::Equal | Binary::NotEqual) {
            return leaves;
        }
        let all = leaves.into_iter().reduce(|all, same| self.arithmetic(BinaryOp::And, all, same));
        let all = all.unwrap_or(Circuit::TRUE);
        smallvec![if op == Binary::Equal { all } else { self.not(all) }]
    }

    /// Gives equality for `NotEqual` too.
    fn scalar(&mut self, op: Binary, left: Wire, right: Wire) -> Wire {
        let kind = self.circuit[left].kind;
        let is_float = kind.scalar().is_some_and(ir::Type::is_float);
        let by_type = |integer, float| if is_float { float } else { integer };
        let arithmetic = match op {
            Binary::Add => by_type(BinaryOp::Add, BinaryOp::FloatAdd),
            Binary::Subtract => by_type(BinaryOp::Sub, BinaryOp::FloatSub),
            Binary::Multiply => by_type(BinaryOp::Mul, BinaryOp::FloatMul),
            Binary::Divide => by_type(BinaryOp::SignedDiv, BinaryOp::FloatDiv),
            Binary::Remainder => BinaryOp::SignedRem,
            Binary::And => BinaryOp::And,
            Binary::Or => BinaryOp::Or,
            Binary::Xor => BinaryOp::Xor,
            Binary::ShiftLeft => BinaryOp::ShiftLeft,
            Binary::ShiftRight => BinaryOp::SignedShiftRight,
            Binary::Implies => {
                let denied = self.not(left);
                return self.arithmetic(BinaryOp::Or, denied, right);
            }
            Binary::Greater => return self.scalar(Binary::Less, right, left),
            Binary::GreaterEqual => return self.scalar(Binary::LessEqual, right, left),
            _ if is_float => {
                let condition = match op {
                    Binary::Less => FloatCondition::Less,
                    Binary::LessEqual => FloatCondition::LessEqual,
                    _ => FloatCondition::Equal,
                };
                return self.add(
                    Op::Scalar(ir::Op::FloatCompare(condition)),
                    Kind::BOOL,
                    &[left, right],
                );
            }
            Binary::Less => return self.compare(IntCondition::Less, left, right),
            Binary::LessEqual => {
                let is_greater = self.compare(IntCondition::Less, right, left);
                return self.not(is_greater);
            }
            _ if kind == Kind::BOOL => {
                let differ = self.arithmetic(BinaryOp::Xor, left, right);
                return self.not(differ);
            }
            _ => return self.compare(IntCondition::Equal, left, right),
        };
        self.arithmetic(arithmetic, left, right)
    }

    pub(super) fn math(&mut self, function: Math, kind: Kind, arguments: &[Wire]) -> Wire {
        let instruction = |op| Op::Scalar(ir::Op::Unary(op));
        let op = match function.0 {
            "fabs" => instruction(UnaryOp::FloatAbs),
            "sqrt" => instruction(UnaryOp::Sqrt),
            "floor" => instruction(UnaryOp::Floor),
            "ceil" => instruction(UnaryOp::Ceil),
            "trunc" => instruction(UnaryOp::Trunc),
            _ => Op::Math(function),
        };
        self.add(op, kind, arguments)
    }

    /// An operation whose result has its operands' kind.
    pub(super) fn arithmetic(&mut self, op: BinaryOp, left: Wire, right: Wire) -> Wire {
        self.add(Op::binary(op), self.circuit[left].kind, &[left, right])
    }

    pub(super) fn compare(&mut self, condition: IntCondition, left: Wire, right: Wire) -> Wire {
        self.add(Op::compare(condition), Kind::BOOL, &[left, right])
    }

    pub(super) fn equals(&mut self, wire: Wire, value: u32) -> Wire {
        let value = self.int(value);
        self.compare(IntCondition::Equal, wire, value)
    }

    pub(super) fn not(&mut self, wire: Wire) -> Wire {
        self.arithmetic(BinaryOp::Xor, wire, Circuit::TRUE)
    }

    pub(super) fn int(&mut self, value: u32) -> Wire {
        self.add(Op::int((value as i32).into()), Kind::INT, &[])
    }
}
