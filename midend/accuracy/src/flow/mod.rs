//! Carries ranges and errors through a graph, and has each of its formulas rewritten.
//!
//! A formula is the arithmetic under an observed node or an arm of a choice, down to whatever is not
//! arithmetic. Large ones are cut, so each takes a bounded time.
//!
//! What is known of a value holds for the program as written, and also for any in which formulas are
//! replaced by equal ones with no greater error: a range is the real one widened by the written error.
//! So one walk serves for both, and no rewriting can spoil what was proved for another.

mod branches;
mod state;

use egg::{Id, Language};
use index_vec::IndexVec;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::formula::{Formula, Term};
use crate::interval::Interval;
use crate::precision::difference;
use crate::roundoff::{Failure, Hazard, Input};
use crate::search::{self, Goal};
use crate::subdivide::{bound_error, bound_range};
use crate::{Graph, Node, NodeId, Operator, Settings, deep};

/// The most operations in a formula, counting each as often as it is used.
const MAX_SIZE: u32 = 96;
/// What has to be computed in any case is substituted into its users only up to this size.
const MAX_OBSERVED_SIZE: u32 = 12;
const ERROR_SPLITS: usize = 96;
const RANGE_SPLITS: usize = 24;

#[derive(Clone, Copy, Debug)]
pub struct Value {
    /// Holds the computed value. It is empty where no step is known to get.
    pub range: Interval,
    /// The magnitude of the computed value is at least this.
    gap: f64,
    /// Bounds on the absolute error, which are infinite if there are none.
    pub written: f64,
    pub rewritten: f64,
    /// What computes it after rewriting.
    pub node: NodeId,
    /// A test that rounding could flip, which the errors do not cover.
    pub unstable: Option<NodeId>,
}

impl Value {
    fn new(node: NodeId, range: Interval, error: f64) -> Value {
        Value { range, gap: 0.0, written: error, rewritten: error, node, unstable: None }
    }

    fn input(&self, error: f64) -> Input {
        Input { range: self.range, gap: self.gap, error }
    }
}

/// Why a formula has no bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Obstacle {
    NoRange,
    UnknownError,
    Hazard(Hazard),
}

pub type Obstacles = IndexSet<(Obstacle, NodeId), FxBuildHasher>;

/// What the tests around a value have shown. A later fact of a node is narrower.
type Facts = Vec<(NodeId, Value)>;
type FactsKey = Vec<(NodeId, [u64; 3])>;

pub struct Flow<'a> {
    graph: &'a mut Graph,
    /// None while state is being bounded, which needs only ranges, and many times over.
    settings: Option<Settings>,
    /// Such a node is a leaf of every formula that uses it.
    is_cut: IndexVec<NodeId, bool>,
    states: FxHashMap<NodeId, Interval>,
    known: FxHashMap<(NodeId, FactsKey), Value>,
    obstacles: Obstacles,
}

/// A formula, and where in the graph it came from.
#[derive(Default)]
struct Cone {
    formula: Formula,
    /// In the order of the formula.
    terms: IndexMap<NodeId, Id, FxBuildHasher>,
    leaves: Vec<(NodeId, Value)>,
}

impl Cone {
    fn inputs(&self, error: impl Fn(&Value) -> f64) -> Vec<Input> {
        self.leaves.iter().map(|(_, leaf)| leaf.input(error(leaf))).collect()
    }
}

impl<'a> Flow<'a> {
    pub fn new(graph: &'a mut Graph, settings: Settings) -> Self {
        let (states, known, obstacles) = Default::default();
        let mut flow =
            Flow { is_cut: cuts(graph), graph, settings: None, states, known, obstacles };
        flow.bound_states();
        flow.known.clear();
        flow.obstacles.clear();
        Flow { settings: Some(settings), ..flow }
    }

    pub fn into_obstacles(self) -> Obstacles {
        self.obstacles
    }

    pub fn value(&mut self, id: NodeId) -> Value {
        self.value_given(id, &[])
    }

    fn value_given(&mut self, id: NodeId, facts: &[(NodeId, Value)]) -> Value {
        if let Some(&(_, fact)) = facts.iter().rfind(|(node, _)| *node == id) {
            return fact;
        }
        let is_shared = self.is_cut[id] || self.graph.notes[id].is_observed;
        let bears = |&(node, _): &(NodeId, _)| !is_shared && self.depends(id, node);
        let facts: Facts = facts.iter().copied().filter(bears).collect();
        let bits = |it: &Value| [it.range.low, it.range.high, it.gap].map(f64::to_bits);
        let key = (id, facts.iter().map(|(node, fact)| (*node, bits(fact))).collect());
        if let Some(&value) = self.known.get(&key) {
            return value;
        }
        let value = deep(|| self.find(id, &facts));
        let name = self.graph.notes[id].name.clone();
        let notes = &mut self.graph.notes[value.node];
        if name.is_some() && notes.name.is_none() {
            (notes.name, notes.is_replacement) = (name, true);
        }
        self.known.insert(key, value);
        value
    }

    fn depends(&self, user: NodeId, node: NodeId) -> bool {
        let mut parts = parts(&self.graph[user]);
        user > node && parts.any(|it| it == node || !self.is_cut[it] && self.depends(it, node))
    }

    fn find(&mut self, id: NodeId, facts: &[(NodeId, Value)]) -> Value {
        let unbounded = Value::new(id, Interval::ENTIRE, 0.0);
        match self.graph[id].clone() {
            Node::Constant(exact, bits) => {
                let float = f64::from_bits(bits);
                Value::new(
                    id,
                    Interval::point(float),
                    difference(float, &exact).greatest_magnitude(),
                )
            }
            Node::Apply(..) => self.arithmetic(id, facts),
            Node::State { .. } => {
                Value::new(id, self.states.get(&id).copied().unwrap_or(Interval::ENTIRE), 0.0)
            }
            Node::Assume(inner, ends) => {
                let [low, high] = ends.map(|end| self.graph.precision.nearest(&end));
                let value = self.value_given(inner, facts);
                let node = if value.node == inner { id } else { value.node };
                Value { range: value.range.within(Interval::new(low, high)), node, ..value }
            }
            Node::Choice { key, selector, arms } => self.choice(id, key, selector, &arms, facts),
            Node::Unknown { .. } => {
                self.obstacles.insert((Obstacle::UnknownError, id));
                Value::new(id, Interval::ENTIRE, f64::INFINITY)
            }
            _ => Value { unstable: self.instability(id), ..unbounded },
        }
    }

    fn arithmetic(&mut self, id: NodeId, facts: &[(NodeId, Value)]) -> Value {
        let cone = self.cone(id, facts, false);
        let unstable = cone.leaves.iter().find_map(|(_, leaf)| leaf.unstable);
        let found = self.bound(&cone).unwrap_or_else(|(hazard, term)| {
            let culprit = *cone.terms.get_index(term).expect("the term is in the formula").0;
            self.obstacles.insert((Obstacle::Hazard(hazard), culprit));
            Value::new(id, Interval::ENTIRE, f64::INFINITY)
        });
        if found.written.is_finite() || self.settings.is_none() {
            return Value { unstable, ..found };
        }
        // It is left as written, but the variables that it uses may yet be improved.
        let cone = self.cone(id, facts, true);
        Value { node: self.build(&cone.formula, &cone), unstable, ..found }
    }

    fn bound(&mut self, cone: &Cone) -> Result<Value, Failure> {
        let (root, precision) =
            (*cone.terms.last().expect("it has a root").0, self.graph.precision);
        if cone.leaves.iter().any(|(_, leaf)| leaf.range == Interval::EMPTY) {
            return Ok(Value::new(root, Interval::EMPTY, 0.0));
        }
        if cone.leaves.iter().any(|(_, leaf)| !leaf.range.is_bounded()) {
            // One with no bound on its error either has been blamed on something else.
            let is_to_blame =
                |it: &&(_, Value)| !it.1.range.is_bounded() && it.1.written.is_finite();
            let blamed = cone.leaves.iter().filter(is_to_blame);
            self.obstacles.extend(blamed.map(|&(leaf, _)| (Obstacle::NoRange, leaf)));
            return Ok(Value::new(root, Interval::ENTIRE, f64::INFINITY));
        }
        // With no bound on a leaf's error there is still a range, from taking the leaves as exact.
        let has_error = cone.leaves.iter().all(|(_, leaf)| leaf.written.is_finite());
        let inputs = cone.inputs(|leaf| if has_error { leaf.written } else { 0.0 });
        let effort = usize::from(self.settings.is_some());
        let written = bound_error(&cone.formula, &inputs, precision, effort * ERROR_SPLITS)?;
        let real = bound_range(&cone.formula, &inputs, precision, effort * RANGE_SPLITS)?;
        // A sign is kept, since a square root or a division may depend on it.
        let Interval { low, high } = written.computed;
        let side = Interval::new(
            if low >= 0.0 { 0.0 } else { f64::NEG_INFINITY },
            if high <= 0.0 { 0.0 } else { f64::INFINITY },
        );
        let reach = real.widened(written.error);
        let range = reach.within(side);
        let mut value =
            Value::new(root, range, if has_error { written.error } else { f64::INFINITY });
        let Some(settings) = self.settings.filter(|it| it.rewrites && has_error) else {
            return Ok(value);
        };

        let must_lie_in = if range == reach { Interval::ENTIRE } else { side };
        let goal = Goal { inputs: &inputs, precision, has_fma: settings.has_fma, must_lie_in };
        let better = search::improve(&cone.formula, &written, &goal, ERROR_SPLITS);
        let (formula, error) =
            better.as_ref().map_or((&cone.formula, written.error), |(it, error)| (it, *error));
        // A formula that cancels less also gives a closer range.
        if better.is_some()
            && let Ok(real) = bound_range(formula, &inputs, precision, RANGE_SPLITS)
        {
            value.range = value.range.within(real.widened(written.error));
        }
        let improved = cone.inputs(|leaf| leaf.rewritten);
        let again =
            (improved != inputs).then(|| bound_error(formula, &improved, precision, ERROR_SPLITS));
        value.rewritten = again.and_then(Result::ok).map_or(error, |it| it.error.min(error));
        value.node = self.build(formula, cone);
        Ok(value)
    }

    fn cone(&mut self, root: NodeId, facts: &[(NodeId, Value)], stops_at_names: bool) -> Cone {
        // What a test of `abs(x)` shows of `x` holds only if both are computed from the same `x`.
        let is_sign = matches!(self.graph[root], Node::Apply(Operator::Abs | Operator::Negate, _));
        let is_leaf = |flow: &Flow, id: NodeId| {
            let has_fact = facts.iter().any(|(node, _)| *node == id);
            let is_named = stops_at_names && flow.graph.notes[id].name.is_some();
            id != root && (is_sign || flow.is_cut[id] || has_fact || is_named)
        };
        let mut cone = Cone::default();
        self.gather(root, facts, &is_leaf, &mut cone);
        cone
    }

    fn gather(
        &mut self,
        id: NodeId,
        facts: &[(NodeId, Value)],
        is_leaf: &dyn Fn(&Flow, NodeId) -> bool,
        cone: &mut Cone,
    ) -> Id {
        if let Some(&term) = cone.terms.get(&id) {
            return term;
        }
        let term = match self.graph[id].clone() {
            Node::Constant(exact, bits)
                if self.graph.precision.nearest(&exact).to_bits() == bits =>
            {
                Term::Number(exact)
            }
            Node::Apply(operator, operands) if !is_leaf(self, id) => {
                let gather = |&operand: &NodeId| self.gather(operand, facts, is_leaf, cone);
                Term::apply(operator, &operands.iter().map(gather).collect::<Vec<_>>())
            }
            _ => {
                cone.leaves.push((id, self.value_given(id, facts)));
                Term::Leaf(cone.leaves.len() - 1)
            }
        };
        *cone.terms.entry(id).or_insert(cone.formula.add(term))
    }

    /// Adds a formula over the cone's leaves to the graph.
    fn build(&mut self, formula: &Formula, cone: &Cone) -> NodeId {
        let place = self.graph.notes[*cone.terms.last().expect("it has a root").0].place;
        let mut nodes: Vec<NodeId> = Vec::new();
        for term in formula {
            nodes.push(match term {
                Term::Leaf(leaf) => cone.leaves[*leaf].1.node,
                Term::Number(number) => self.graph.number(number.clone(), place),
                Term::Apply(operator, _) => {
                    let operands = term.children().iter().map(|&id| nodes[usize::from(id)]);
                    self.graph.add(Node::Apply(*operator, operands.collect()), place)
                }
            });
        }
        nodes[nodes.len() - 1]
    }
}

/// The operands that a node's value is made of, and that the tests around it can narrow.
fn parts(node: &Node) -> impl Iterator<Item = NodeId> {
    node.operands().skip(match node {
        Node::Apply(..) | Node::Assume(..) => 0,
        Node::Choice { .. } => 1,
        _ => usize::MAX,
    })
}

fn cuts(graph: &Graph) -> IndexVec<NodeId, bool> {
    let mut sizes = IndexVec::<NodeId, u32>::new();
    let mut is_cut = IndexVec::<NodeId, bool>::new();
    for id in graph.ids() {
        let size = |is_cut: &IndexVec<NodeId, bool>| {
            let uncut = parts(&graph[id]).map(|it| if is_cut[it] { 0 } else { sizes[it] });
            uncut.reduce(u32::saturating_add).map_or(0, |below| below.saturating_add(1))
        };
        // The arms of a choice are formulas of their own, so they may each be whole.
        let share = if let Node::Choice { .. } = graph[id] { MAX_SIZE } else { MAX_SIZE / 3 };
        if size(&is_cut) > MAX_SIZE {
            parts(&graph[id]).for_each(|it| is_cut[it] |= sizes[it] > share);
        }
        let size = size(&is_cut);
        sizes.push(size);
        is_cut.push(graph.notes[id].is_observed && size > MAX_OBSERVED_SIZE);
    }
    is_cut
}
