//! Writes the nodes of a graph in a front end's syntax.

use crate::{Graph, Node, NodeId, Operator, Relation, deep};

/// A formula in a report is cut short after about this many operands.
const MAX_REPORTED: usize = 2000;

/// How a language spells things. Operators have the precedence that they have in mathematics.
pub trait Notation {
    fn operator(&self, operator: Operator) -> &str {
        operator.symbol()
    }

    fn relation(&self, relation: Relation) -> &str;

    /// An opaque or unknown value that has no name.
    fn opaque(&self, key: usize, operands: &[String]) -> String;

    /// A state, given what is stored in it.
    fn state(&self, next: &str) -> String {
        format!("pre {next}")
    }

    fn choice(&self, key: usize, selector: &str, arms: &[String]) -> String;
}

/// How tightly a text holds together.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Choice,
    Logic,
    Comparison,
    Sum,
    Product,
    /// It starts with a minus, so it needs brackets after any operator.
    Signed,
    Atom,
}

pub struct Printer<'a> {
    graph: &'a Graph,
    notation: &'a dyn Notation,
    /// What an observed node has become.
    current: &'a dyn Fn(NodeId) -> NodeId,
    /// Code has no names but those of inputs, and its constants are floats.
    is_code: bool,
    room: usize,
    /// The nodes that were written by name.
    pub named: Vec<NodeId>,
}

impl<'a> Printer<'a> {
    pub fn new(
        graph: &'a Graph,
        notation: &'a dyn Notation,
        current: &'a dyn Fn(NodeId) -> NodeId,
    ) -> Self {
        Printer { graph, notation, current, is_code: false, room: MAX_REPORTED, named: Vec::new() }
    }

    /// What a node is made of, even if it has a name.
    pub fn definition(&mut self, id: NodeId) -> String {
        self.room = MAX_REPORTED;
        self.structure(id).0
    }

    /// The whole of a node, to be compiled, unless that is very long.
    pub fn code(mut self, id: NodeId) -> Option<String> {
        self.is_code = true;
        let text = self.definition(id);
        (self.room > 0).then_some(text)
    }

    pub fn mention(&mut self, id: NodeId) -> String {
        self.room = MAX_REPORTED;
        self.operand(id, Binding::Choice)
    }

    fn operand(&mut self, id: NodeId, least: Binding) -> String {
        self.room = self.room.saturating_sub(1);
        let is_number = matches!(self.graph[id], Node::Constant(..));
        let (text, binding) = match &self.graph.notes[id].name {
            _ if self.room == 0 => return "...".to_owned(),
            Some(name) if !self.is_code && !is_number => {
                self.named.push(id);
                return name.clone();
            }
            _ => deep(|| self.structure(id)),
        };
        if binding >= least { text } else { format!("({text})") }
    }

    fn right(&mut self, id: NodeId, least: Binding) -> String {
        let text = self.operand(id, least);
        if text.starts_with('-') { format!("({text})") } else { text }
    }

    fn seen(&mut self, id: NodeId, least: Binding) -> String {
        self.right((self.current)(id), least)
    }

    fn structure(&mut self, id: NodeId) -> (String, Binding) {
        let (graph, notation) = (self.graph, self.notation);
        match &graph[id] {
            Node::Constant(number, bits) => {
                let float = f64::from_bits(*bits);
                let digits = match self.is_code {
                    true => format!("{:?}", float.abs()).replace("inf", "1e999"),
                    false => number.to_string().trim_start_matches('-').to_owned(),
                };
                match float.is_sign_negative() {
                    true => (
                        format!("{}{digits}", notation.operator(Operator::Negate)),
                        Binding::Signed,
                    ),
                    false => (digits, Binding::Atom),
                }
            }
            Node::Apply(operator, operands) => self.arithmetic(*operator, operands),
            Node::Opaque { key, operands } | Node::Unknown { key, operands } => {
                let name = graph.notes[id].name.clone().filter(|_| operands.is_empty());
                let operands: Vec<_> =
                    operands.iter().map(|&it| self.seen(it, Binding::Sum)).collect();
                (name.unwrap_or_else(|| notation.opaque(*key, &operands)), Binding::Atom)
            }
            Node::State { .. } => {
                let next = graph.notes[id].update.map(|it| self.seen(it.next, Binding::Atom));
                (notation.state(&next.unwrap_or_default()), Binding::Atom)
            }
            Node::Assume(inner, _) => match (&graph.notes[id].name, &graph[*inner]) {
                (Some(name), Node::Opaque { operands, .. }) if operands.is_empty() => {
                    (name.clone(), Binding::Atom)
                }
                _ => self.structure(*inner),
            },
            Node::Choice { key, selector, arms } => {
                let selector = self.operand(*selector, Binding::Logic);
                let arms: Vec<_> =
                    arms.iter().map(|&arm| self.operand(arm, Binding::Sum)).collect();
                (notation.choice(*key, &selector, &arms), Binding::Choice)
            }
            Node::Compare(relation, sides) => {
                let [left, right] = sides.map(|side| self.seen(side, Binding::Sum));
                (format!("{left} {} {right}", notation.relation(*relation)), Binding::Comparison)
            }
            Node::Not(inner) => {
                (format!("not {}", self.operand(*inner, Binding::Atom)), Binding::Logic)
            }
            node @ (Node::And(both) | Node::Or(both)) => {
                let [left, right] = both.map(|part| self.operand(part, Binding::Comparison));
                let word = if let Node::And(_) = node { "and" } else { "or" };
                (format!("{left} {word} {right}"), Binding::Logic)
            }
        }
    }

    fn arithmetic(&mut self, operator: Operator, operands: &[NodeId]) -> (String, Binding) {
        let symbol = self.notation.operator(operator);
        let (own, right) = match operator {
            Operator::Add | Operator::Subtract => (Binding::Sum, Binding::Product),
            Operator::Multiply | Operator::Divide => (Binding::Product, Binding::Atom),
            Operator::Negate => {
                return (
                    format!("{symbol}{}", self.right(operands[0], Binding::Atom)),
                    Binding::Signed,
                );
            }
            Operator::Abs | Operator::Sqrt | Operator::MultiplyAdd => {
                let operands: Vec<_> =
                    operands.iter().map(|&it| self.operand(it, Binding::Logic)).collect();
                return (format!("{symbol}({})", operands.join(", ")), Binding::Atom);
            }
        };
        (
            format!(
                "{} {symbol} {}",
                self.operand(operands[0], own),
                self.right(operands[1], right)
            ),
            own,
        )
    }
}
