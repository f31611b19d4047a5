//! How the accuracy report spells Lustre and Heptagon.

use davit_accuracy::{Notation, Operator, Relation};
use davit_midend::ir::{self, BinaryOp, Conversion, IntCondition, UnaryOp};

use crate::circuit::{Circuit, Kind, Op, Wire};
use crate::clocked::{Dialect, Program};

pub struct Source<'a> {
    pub circuit: &'a Circuit,
    pub program: &'a Program,
}

impl Source<'_> {
    fn either<'s>(&self, heptagon: &'s str, lustre: &'s str) -> &'s str {
        if self.program.dialect == Dialect::Heptagon { heptagon } else { lustre }
    }
}

impl Notation for Source<'_> {
    fn operator(&self, operator: Operator) -> &str {
        let heptagon = ["+.", "-.", "*.", "/.", "-. "].get(operator as usize).copied();
        let lustre = if operator == Operator::Abs { "fabs" } else { operator.symbol() };
        self.either(heptagon.unwrap_or(lustre), lustre)
    }

    fn relation(&self, relation: Relation) -> &str {
        match relation {
            Relation::Less => self.either("<.", "<"),
            Relation::LessEqual => self.either("<=.", "<="),
            Relation::Equal => "=",
        }
    }

    fn opaque(&self, key: usize, operands: &[String]) -> String {
        let gate = &self.circuit[Wire::new(key)];
        let call = |name: &str, operands: &[String]| format!("{name}({})", operands.join(", "));
        let infix = |symbol: &str| format!("({})", operands.join(&format!(" {symbol} ")));
        match gate.op {
            Op::Scalar(ir::Op::Int(value)) if gate.kind == Kind::BOOL => (value != 0).to_string(),
            Op::Scalar(ir::Op::Int(value)) => value.to_string(),
            Op::Scalar(ir::Op::IntCompare(IntCondition::Equal)) => infix("="),
            Op::Scalar(ir::Op::IntCompare(_)) => infix("<"),
            Op::Scalar(ir::Op::Binary(BinaryOp::Add)) => infix("+"),
            Op::Scalar(ir::Op::Binary(BinaryOp::Sub)) => infix("-"),
            Op::Scalar(ir::Op::Binary(BinaryOp::Mul)) => infix("*"),
            Op::Scalar(ir::Op::Binary(BinaryOp::SignedDiv)) => infix("/"),
            Op::Scalar(ir::Op::Binary(BinaryOp::SignedRem)) => infix(self.either("%", "mod")),
            Op::Scalar(ir::Op::Binary(BinaryOp::Xor)) => infix("xor"),
            Op::Scalar(ir::Op::Unary(UnaryOp::Floor)) => call("floor", operands),
            Op::Scalar(ir::Op::Unary(UnaryOp::Ceil)) => call("ceil", operands),
            Op::Scalar(ir::Op::Unary(UnaryOp::Trunc)) => call("trunc", operands),
            Op::Scalar(ir::Op::Convert(Conversion::SignedToFloat)) => {
                call(self.either("float", "real"), operands)
            }
            Op::Math(function) => call(function.0, operands),
            Op::Call { callee, .. } => call(&self.program.nodes[callee].name, &operands[2..]),
            Op::Read if matches!(self.circuit[gate.operands[0]].op, Op::Call { .. }) => {
                operands[0].clone()
            }
            Op::Read => format!("{}[...]", operands[0]),
            _ => "(...)".to_owned(),
        }
    }

    fn choice(&self, key: usize, selector: &str, arms: &[String]) -> String {
        let gate = &self.circuit[Wire::new(key)];
        match arms {
            [later, first] if gate.is_start() => format!("{first} -> ({later})"),
            [otherwise, then] if gate.kind == Kind::BOOL => {
                format!("if {selector} then {then} else {otherwise}")
            }
            _ => {
                let arm = |(case, arm)| format!(" ({case} -> {arm})");
                format!("merge {selector}{}", arms.iter().enumerate().map(arm).collect::<String>())
            }
        }
    }
}
