//! The floating-point part of one node or function, with what the midend's IR has lost: the exact
//! value of each literal, promised ranges, choices as values, and state apart from memory.
//!
//! A *key* is the front end's own number for something that it will have to find again.

use std::ops::Index;

use index_vec::{IndexVec, define_index_type};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::{Exact, Operator, Precision};

define_index_type! { pub struct NodeId = u32; }

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// What the source means, and the bits of the `f64` that the program has for it.
    Constant(Exact, u64),
    Apply(Operator, Vec<NodeId>),
    /// An input, or anything that is not a float. It is exact as long as its operands are.
    Opaque {
        key: usize,
        operands: Vec<NodeId>,
    },
    /// A float with an error of its own that nothing bounds.
    Unknown {
        key: usize,
        operands: Vec<NodeId>,
    },
    /// What an earlier step stored, which is exact. See [`Graph::update`].
    State {
        key: usize,
    },
    /// A value, and the ends of the range that it is promised to lie in.
    Assume(NodeId, [Exact; 2]),
    /// The arm that the selector numbers, with false before true.
    Choice {
        key: usize,
        selector: NodeId,
        arms: Vec<NodeId>,
    },
    Compare(Relation, [NodeId; 2]),
    Not(NodeId),
    And([NodeId; 2]),
    Or([NodeId; 2]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    Less,
    LessEqual,
    Equal,
}

impl Node {
    pub fn operands(&self) -> impl Iterator<Item = NodeId> {
        let (first, rest): (_, &[_]) = match self {
            Node::Constant(..) | Node::State { .. } => (None, &[]),
            Node::Apply(_, operands)
            | Node::Opaque { operands, .. }
            | Node::Unknown { operands, .. } => (None, operands),
            Node::Assume(value, _) | Node::Not(value) => (Some(*value), &[]),
            Node::Choice { selector, arms, .. } => (Some(*selector), arms),
            Node::Compare(_, pair) | Node::And(pair) | Node::Or(pair) => (None, pair),
        };
        first.into_iter().chain(rest.iter().copied())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub file: usize,
    pub line: u32,
    pub column: u32,
}

impl From<Place> for (usize, u32, u32) {
    fn from(Place { file, line, column }: Place) -> Self {
        (file, line, column)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Update {
    pub initial: Option<NodeId>,
    pub next: NodeId,
}

#[derive(Default)]
pub(crate) struct Notes {
    pub name: Option<String>,
    pub place: Place,
    pub update: Option<Update>,
    /// Something other than arithmetic sees it, so it must have one value for all its users.
    pub is_observed: bool,
    /// It has taken over the name of a variable.
    pub is_replacement: bool,
}

/// Equal nodes are one, and a node comes after its operands.
pub struct Graph {
    pub(crate) precision: Precision,
    nodes: IndexSet<Node, FxBuildHasher>,
    pub(crate) notes: IndexVec<NodeId, Notes>,
}

impl Graph {
    pub fn new(precision: Precision) -> Self {
        Graph { precision, nodes: IndexSet::default(), notes: IndexVec::new() }
    }

    pub fn add(&mut self, node: Node, place: Place) -> NodeId {
        if let Node::Compare(..) | Node::Opaque { .. } | Node::Unknown { .. } = node {
            node.operands().for_each(|operand| self.observe(operand));
        }
        let (index, is_new) = self.nodes.insert_full(node);
        if is_new {
            self.notes.push(Notes { place, ..Notes::default() });
        }
        NodeId::new(index)
    }

    /// A literal, rounded to the nearest float.
    pub fn number(&mut self, number: Exact, place: Place) -> NodeId {
        let bits = self.precision.nearest(&number).to_bits();
        self.add(Node::Constant(number, bits), place)
    }

    /// Gives the source's name for a value. The first name stays.
    pub fn name(&mut self, id: NodeId, name: &str) {
        self.notes[id].name.get_or_insert_with(|| name.to_owned());
    }

    /// Says what a step may store in a state, and what it holds at first if anything can see that.
    pub fn update(&mut self, state: NodeId, initial: Option<NodeId>, next: NodeId) {
        self.notes[state].update = Some(Update { initial, next });
        self.observe(next);
    }

    /// A sign is exact, so a test of `abs(x)` says something of `x`, and sees that too.
    pub fn observe(&mut self, mut id: NodeId) {
        self.notes[id].is_observed = true;
        while let Node::Apply(Operator::Abs | Operator::Negate, operands) = &self[id] {
            id = operands[0];
            self.notes[id].is_observed = true;
        }
    }

    /// The real value of arithmetic on constants.
    pub fn exact(&self, id: NodeId) -> Option<Exact> {
        self.fold(id, &|exact, _| exact.clone(), &|operator, it| {
            Exact::apply(operator, &it.each_ref())
        })
    }

    /// What the program computes for the same.
    pub fn computed(&self, id: NodeId) -> Option<f64> {
        self.fold(id, &|_, float| float, &|operator, it| {
            Some(self.precision.round(operator.at(it)))
        })
    }

    fn fold<T: Clone>(
        &self,
        id: NodeId,
        constant: &dyn Fn(&Exact, f64) -> T,
        apply: &dyn Fn(Operator, [T; 3]) -> Option<T>,
    ) -> Option<T> {
        match &self[id] {
            Node::Constant(exact, bits) => Some(constant(exact, f64::from_bits(*bits))),
            Node::Apply(operator, operands) => {
                let all = operands.iter().map(|&it| self.fold(it, constant, apply));
                let all = all.collect::<Option<Vec<_>>>()?;
                apply(*operator, std::array::from_fn(|place| all[place % all.len()].clone()))
            }
            _ => None,
        }
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = NodeId> + use<> {
        (0..self.nodes.len()).map(NodeId::new)
    }

    pub(crate) fn observed(&self) -> Vec<NodeId> {
        self.ids().filter(|&id| self.notes[id].is_observed).collect()
    }
}

impl Index<NodeId> for Graph {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }
}
