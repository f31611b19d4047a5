//! A circuit as a graph for the accuracy pass. Keys are the numbers of wires.

use davit_accuracy::{Exact, Graph, Node, NodeId, Place, Precision, Relation, deep};
use davit_midend::ir::{self, BinaryOp, Conversion, FloatCondition, Position, UnaryOp};
use index_vec::{IndexVec, index_vec};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Meanings, OPERATORS};
use crate::circuit::minimize::hidden_starts;
use crate::circuit::rebuild::rebuild;
use crate::circuit::{Circuit, Kind, Op, Wire};

pub fn place(Position { file, line, column, .. }: Position) -> Place {
    Place { file: file.index(), line, column }
}

pub struct Translator<'a> {
    circuit: &'a Circuit,
    meanings: &'a Meanings,
    pub graph: Graph,
    pub nodes: IndexVec<Wire, Option<NodeId>>,
    /// The gates that take floats and are not arithmetic.
    pub observers: Vec<Wire>,
    delays: Vec<Wire>,
    /// By their next value and clock. Each `pre x` in the source is a gate, but all are one state.
    states: FxHashMap<[Wire; 2], Wire>,
}

impl<'a> Translator<'a> {
    pub fn run(circuit: &'a Circuit, meanings: &'a Meanings, precision: Precision) -> Self {
        let mut this = Translator {
            circuit,
            meanings,
            graph: Graph::new(precision),
            nodes: index_vec![None; circuit.gates.len()],
            observers: Vec::new(),
            delays: Vec::new(),
            states: FxHashMap::default(),
        };
        circuit.sinks.iter().for_each(|&sink| _ = this.node(sink));
        let (ordered, renaming) = rebuild(circuit, None);
        let is_hidden = hidden_starts(&ordered);
        let mut shows_start = FxHashSet::default();
        while let Some(wire) = this.delays.pop() {
            let delay = circuit[wire].as_delay().expect("it is a delay");
            let (state, next) = (this.node(wire), this.node(delay.next));
            this.node(delay.clock);
            this.observers.push(wire);
            if is_float(circuit[wire].kind) {
                shows_start.extend(renaming[wire].filter(|&it| !is_hidden[it]).map(|_| state));
                let initial = shows_start.contains(&state).then(|| this.node(delay.initial));
                this.graph.update(state, initial, next);
            }
        }

        for (wire, name) in meanings.names.iter().chain(&meanings.inner_names) {
            if let Some(node) = this.nodes[*wire] {
                this.graph.name(node, name);
            }
        }
        this
    }

    fn node(&mut self, wire: Wire) -> NodeId {
        if let Some(node) = self.nodes[wire] {
            return node;
        }
        let mut node = deep(|| self.gate(wire));
        if let Some(range) =
            self.meanings.ranges.get(&wire).filter(|_| is_float(self.circuit[wire].kind))
        {
            node = self.add(wire, Node::Assume(node, range.clone()));
        }
        *self.nodes[wire].insert(node)
    }

    fn add(&mut self, wire: Wire, node: Node) -> NodeId {
        self.graph.add(node, place(self.circuit[wire].position))
    }

    fn nodes(&mut self, wires: &[Wire]) -> Vec<NodeId> {
        wires.iter().map(|&wire| self.node(wire)).collect()
    }

    fn gate(&mut self, wire: Wire) -> NodeId {
        let gate = &self.circuit[wire];
        let is_arithmetic = |it: &&(_, ir::Op)| Op::Scalar(it.1) == gate.op;
        let node = match (gate.op, &gate.operands[..]) {
            (Op::Copy, &[original]) => return self.node(original),
            (Op::Scalar(ir::Op::Float(bits)), _) => {
                let literal = self.meanings.literals.get(&wire).map(|it| Exact::clone(it));
                Node::Constant(literal.unwrap_or_default(), bits)
            }
            (_, operands) if let Some(&(operator, _)) = OPERATORS.iter().find(is_arithmetic) => {
                Node::Apply(operator, self.nodes(operands))
            }
            (Op::Merge, &[selector, ref arms @ ..]) if is_float(gate.kind) => {
                let source = self.source(selector);
                if let Some(&arm) =
                    self.circuit[source].as_int().and_then(|it| arms.get(it as usize))
                {
                    return self.node(arm);
                }
                Node::Choice {
                    key: source.index(),
                    selector: self.node(selector),
                    arms: self.nodes(arms),
                }
            }
            (Op::Delay, &[_, _, clock, next]) if is_float(gate.kind) => {
                self.delays.push(wire);
                let inputs = [clock, next].map(|it| self.source(it));
                Node::State { key: self.states.entry(inputs).or_insert(wire).index() }
            }
            (Op::Scalar(ir::Op::FloatCompare(condition)), &[left, right]) => {
                self.observers.push(wire);
                let relation = match condition {
                    FloatCondition::Less => Relation::Less,
                    FloatCondition::LessEqual => Relation::LessEqual,
                    _ => Relation::Equal,
                };
                Node::Compare(relation, [self.node(left), self.node(right)])
            }
            (Op::Scalar(ir::Op::Binary(op)), &[left, right]) if gate.kind == Kind::BOOL => {
                match (op, [self.node(left), self.node(right)]) {
                    (BinaryOp::Xor, [inner, _]) if right == Circuit::TRUE => Node::Not(inner),
                    (BinaryOp::And, both) => Node::And(both),
                    (BinaryOp::Or, both) => Node::Or(both),
                    _ => return self.other(wire),
                }
            }
            _ => return self.other(wire),
        };
        self.add(wire, node)
    }

    fn other(&mut self, wire: Wire) -> NodeId {
        let (gate, key) = (&self.circuit[wire], wire.index());
        if gate.op == Op::Delay { &mut self.delays } else { &mut self.observers }.push(wire);
        let operands = self.nodes(gate.instant_operands());
        let first = gate.operands.first().map(|&it| self.circuit[self.source(it)].op);
        let (is_exact, inherits_range) = match gate.op {
            _ if !is_float(gate.kind) => (true, false),
            Op::Input { .. }
            | Op::Scalar(ir::Op::Unary(UnaryOp::Floor | UnaryOp::Ceil | UnaryOp::Trunc)) => {
                (true, false)
            }
            Op::Scalar(ir::Op::Convert(Conversion::SignedToFloat)) => (true, true),
            Op::Read => (matches!(first, Some(Op::Input { .. } | Op::Delay)), true),
            _ => (false, false),
        };
        let node = self.add(
            wire,
            if is_exact { Node::Opaque { key, operands } } else { Node::Unknown { key, operands } },
        );
        let promise = |it: Wire| self.meanings.ranges.get(&it);
        match inherits_range.then(|| self.copies(gate.operands[0]).find_map(promise)).flatten() {
            Some(range) => self.add(wire, Node::Assume(node, range.clone())),
            None => node,
        }
    }

    /// A wire, and those that it is a copy of.
    fn copies(&self, wire: Wire) -> impl Iterator<Item = Wire> {
        let original = |&wire: &Wire| {
            let gate = &self.circuit[wire];
            (gate.op == Op::Copy).then(|| gate.operands[0])
        };
        std::iter::successors(Some(wire), original)
    }

    fn source(&self, wire: Wire) -> Wire {
        self.copies(wire).last().unwrap_or(wire)
    }
}

fn is_float(kind: Kind) -> bool {
    kind.scalar().is_some_and(ir::Type::is_float)
}
