//! Hands a circuit to the accuracy pass, and puts the formulas that it finds in place of the old.
//!
//! This sees the circuit as elaborated, before any constant is folded. Later stages are exact, so the
//! bounds hold of the object at every level.

mod notation;
mod translate;

use std::sync::Arc;

use davit_accuracy::{
    Exact, Graph, Node, NodeId, Operator, Output, Precision, Report, Settings, deep,
};
use davit_midend::ir::{self, BinaryOp, Position, UnaryOp};
use notation::Source;
use rustc_hash::FxHashMap;
use translate::Translator;

use super::{Circuit, Gate, Kind, Op, Wire};
use crate::clocked::{Dialect, Program};

const OPERATORS: [(Operator, ir::Op); 8] = [
    (Operator::Add, ir::Op::Binary(BinaryOp::FloatAdd)),
    (Operator::Subtract, ir::Op::Binary(BinaryOp::FloatSub)),
    (Operator::Multiply, ir::Op::Binary(BinaryOp::FloatMul)),
    (Operator::Divide, ir::Op::Binary(BinaryOp::FloatDiv)),
    (Operator::Negate, ir::Op::Unary(UnaryOp::FloatNeg)),
    (Operator::Abs, ir::Op::Unary(UnaryOp::FloatAbs)),
    (Operator::Sqrt, ir::Op::Unary(UnaryOp::Sqrt)),
    (Operator::MultiplyAdd, ir::Op::MulAdd),
];

/// What the source says of a circuit's wires, beyond how to compute them.
#[derive(Debug, Default)]
pub struct Meanings {
    pub literals: FxHashMap<Wire, Arc<Exact>>,
    /// Each of these wires is a `Copy`, so a promise does not reach back to other users of its value.
    pub ranges: FxHashMap<Wire, [Exact; 2]>,
    pub names: Vec<(Wire, String)>,
    /// Those of inlined nodes with state. A report spells a function out, but must cut each cycle.
    pub inner_names: Vec<(Wire, String)>,
    pub outputs: Vec<(Wire, String, Position)>,
}

pub fn improve_accuracy(
    circuit: &mut Circuit,
    meanings: &Meanings,
    program: &Program,
    name: &str,
    settings: Settings,
) -> Report {
    let (precision, ty) = match program.dialect {
        Dialect::Heptagon => (Precision::Single, ir::Type::F32),
        Dialect::Lustre => (Precision::Double, ir::Type::F64),
    };
    let Translator { mut graph, nodes, observers, .. } =
        Translator::run(circuit, meanings, precision);
    let floats =
        meanings.outputs.iter().filter(|&&(wire, ..)| circuit[wire].kind == Kind::Scalar(ty));
    let output = |(wire, name, position): &(Wire, String, Position)| {
        let place = translate::place(*position);
        Some(Output { name: name.clone(), node: nodes[*wire]?, place })
    };
    let outputs: Vec<_> = floats.filter_map(output).collect();
    let study =
        davit_accuracy::study(&mut graph, name, &outputs, &Source { circuit, program }, settings);

    let mut writer =
        Writer { circuit, graph: &graph, kind: Kind::Scalar(ty), wires: FxHashMap::default() };
    for observer in observers {
        for place in 0..writer.circuit[observer].operands.len() {
            let operand = writer.circuit[observer].operands[place];
            let is_float = writer.circuit[operand].kind == writer.kind;
            let old = nodes[operand].filter(|_| is_float);
            if let Some(&new) = old.and_then(|old| study.replacements.get(&old)) {
                let wire = writer.wire(new, writer.circuit[operand].position);
                writer.circuit.gates[observer].operands[place] = wire;
            }
        }
    }
    study.report
}

struct Writer<'a> {
    circuit: &'a mut Circuit,
    graph: &'a Graph,
    kind: Kind,
    wires: FxHashMap<NodeId, Wire>,
}

impl Writer<'_> {
    fn wire(&mut self, id: NodeId, position: Position) -> Wire {
        if let Some(&wire) = self.wires.get(&id) {
            return wire;
        }
        let (op, selector, operands) = match &self.graph[id] {
            Node::Constant(_, bits) => (Op::Scalar(ir::Op::Float(*bits)), None, &[][..]),
            Node::Apply(operator, operands) => {
                (Op::Scalar(OPERATORS[*operator as usize].1), None, &operands[..])
            }
            Node::Choice { key, arms, .. } => (Op::Merge, Some(Wire::new(*key)), &arms[..]),
            Node::Assume(inner, _) => return self.wire(*inner, position),
            Node::Opaque { key, .. } | Node::Unknown { key, .. } | Node::State { key } => {
                return Wire::new(*key);
            }
            test => unreachable!("{test:?} is not a float"),
        };
        let operands = operands.iter().map(|&operand| deep(|| self.wire(operand, position)));
        let operands = selector.into_iter().chain(operands).collect();
        let wire = self.circuit.gates.push(Gate { op, kind: self.kind, operands, position });
        self.wires.insert(id, wire);
        wire
    }
}
