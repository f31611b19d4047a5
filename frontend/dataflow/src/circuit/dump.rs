//! Circuits as text, for `-fdump-ir`.

use std::fmt::{self, Display, Formatter};

use davit_midend::ir;

use super::{Circuit, Gate, Kind, Op};

/// A line for each gate, with constants written where they are used.
impl Display for Circuit {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        let is_inline =
            |gate: &Gate| gate.operands.is_empty() && !matches!(gate.op, Op::Input { .. });
        for (wire, gate) in self.gates.iter_enumerated().filter(|(_, gate)| !is_inline(gate)) {
            let operands = gate.operands.iter().map(|&operand| match is_inline(&self[operand]) {
                true => format!(" {}", self[operand]),
                false => format!(" %{}", operand.index()),
            });
            let kind = match gate.kind {
                Kind::Scalar(ty) => format!(": {ty:?}").to_lowercase(),
                Kind::Block(size) => format!(": {size} bytes"),
                Kind::Event => String::new(),
            };
            let operands = operands.collect::<Vec<_>>().join(",");
            writeln!(formatter, "  %{}{kind} = {gate}{operands}", wire.index())?;
        }
        Ok(())
    }
}

/// A constant's value, or else the name of the operation.
impl Display for Gate {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        let text = match (self.op, self.kind) {
            (Op::Scalar(ir::Op::Int(value)), Kind::BOOL) => (value != 0).to_string(),
            (Op::Scalar(ir::Op::Int(value)), _) => value.to_string(),
            (Op::Scalar(ir::Op::Float(bits)), Kind::Scalar(ir::Type::F32)) => {
                format!("{:?}", f64::from_bits(bits) as f32)
            }
            (Op::Scalar(ir::Op::Float(bits)), _) => format!("{:?}", f64::from_bits(bits)),
            (Op::Scalar(ir::Op::Unary(op)), _) => format!("{op:?}"),
            (Op::Scalar(ir::Op::Binary(op)), _) => format!("{op:?}"),
            (Op::Scalar(op), _) => format!("{op:?}"),
            (Op::Input { port, offset }, _) => format!("Input({port}+{offset})"),
            (Op::Output { port, offset }, _) => format!("Output({port}+{offset})"),
            (Op::On { case, .. }, _) => format!("On({case})"),
            (Op::Call { callee, iteration, .. }, _) => {
                format!("Call({} x{})", callee.index(), iteration.map_or(1, |it| it.count))
            }
            (op, _) => format!("{op:?}"),
        };
        formatter.write_str(&text)
    }
}
