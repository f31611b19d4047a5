//! The e-graph, and the identities that grow it.
//!
//! A formula is searched only if it has a bound, so its divisors are not zero and its roots are of
//! nothing negative. No rule divides by anything else but their products, or a constant.

use std::sync::LazyLock;

use egg::{Analysis, ConditionalApplier, DidMerge, Id, Language, Pattern, Subst, Var};

use super::Goal;
use crate::formula::Term;
use crate::interval::Interval;
use crate::precision::enclose;
use crate::{Exact, Precision};

pub type EGraph = egg::EGraph<Term, Facts>;
type Rewrite = egg::Rewrite<Term, Facts>;

const MAX_ROUNDS: usize = 6;

/// `=` goes both ways. Where a rule has `?k`, that is a constant other than zero.
const RULES: &[&str] = &[
    "(+ ?a 0) > ?a",
    "(- ?a 0) > ?a",
    "(- 0 ?a) > (- ?a)",
    "(- ?a ?a) > 0",
    "(* ?a 0) > 0",
    "(* ?a 1) > ?a",
    "(* ?a -1) > (- ?a)",
    "(/ ?a 1) > ?a",
    "(/ ?a ?a) > 1",
    "(- (- ?a)) > ?a",
    "(+ ?a ?a) > (* 2 ?a)",
    "(+ ?a (- ?b)) > (- ?a ?b)",
    "(- ?a (- ?b)) > (+ ?a ?b)",
    "(- (- ?a ?b)) > (- ?b ?a)",
    "(* (- ?a) ?b) = (- (* ?a ?b))",
    "(/ (- ?a) ?b) > (- (/ ?a ?b))",
    "(* (sqrt ?a) (sqrt ?a)) > ?a",
    "(sqrt (* ?a ?a)) > (abs ?a)",
    "(* (abs ?a) (abs ?a)) > (* ?a ?a)",
    "(* (sqrt ?a) (sqrt ?b)) > (sqrt (* ?a ?b))",
    "(/ ?a (sqrt ?a)) > (sqrt ?a)",
    "(+ ?a ?b) > (+ ?b ?a)",
    "(* ?a ?b) > (* ?b ?a)",
    // Factoring.
    "(+ (* ?a ?b) (* ?a ?c)) = (* ?a (+ ?b ?c))",
    "(- (* ?a ?b) (* ?a ?c)) = (* ?a (- ?b ?c))",
    "(+ (* ?a ?b) ?a) > (* ?a (+ ?b 1))",
    "(- (* ?a ?b) ?a) > (* ?a (- ?b 1))",
    "(- ?a (* ?a ?b)) > (* ?a (- 1 ?b))",
    "(- (* ?a ?a) (* ?b ?b)) > (* (- ?a ?b) (+ ?a ?b))",
    "(+ (/ ?a ?c) (/ ?b ?c)) = (/ (+ ?a ?b) ?c)",
    "(- (/ ?a ?c) (/ ?b ?c)) = (/ (- ?a ?b) ?c)",
    // Regrouping.
    "(+ (+ ?a ?b) ?c) > (+ ?a (+ ?b ?c))",
    "(- (+ ?a ?b) ?c) = (+ ?a (- ?b ?c))",
    "(- (- ?a ?b) ?c) = (- ?a (+ ?b ?c))",
    "(+ (- ?a ?b) ?c) = (- ?a (- ?b ?c))",
    "(* (* ?a ?b) ?c) > (* ?a (* ?b ?c))",
    "(* ?a (/ ?b ?c)) = (/ (* ?a ?b) ?c)",
    "(/ (/ ?a ?b) ?c) = (/ ?a (* ?b ?c))",
    "(/ ?a (/ ?b ?c)) > (/ (* ?a ?c) ?b)",
    "(/ ?a ?k) = (* ?a (/ 1 ?k))",
    "(* ?a ?k) > (/ ?a (/ 1 ?k))",
];

const FUSING_RULES: &[&str] = &[
    "(+ (* ?a ?b) ?c) = (fma ?a ?b ?c)",
    "(- (* ?a ?b) ?c) > (fma ?a ?b (- ?c))",
    "(- ?c (* ?a ?b)) > (fma (- ?a) ?b ?c)",
];

static PLAIN: LazyLock<Vec<Rewrite>> = LazyLock::new(|| compile(RULES));
static FUSING: LazyLock<Vec<Rewrite>> = LazyLock::new(|| compile(FUSING_RULES));

fn compile(rules: &[&str]) -> Vec<Rewrite> {
    let rewrite = |from: &str, to: &str| {
        let pattern = |text: &str| text.parse::<Pattern<Term>>().expect("the rule is well formed");
        let k: Var = "?k".parse().expect("it is a variable");
        let condition = move |graph: &mut EGraph, _: Id, found: &Subst| {
            let is_nonzero = |number: &Exact| !number.0.is_zero();
            found.get(k).is_none_or(|&id| graph[id].data.constant.as_ref().is_some_and(is_nonzero))
        };
        let applier = ConditionalApplier { condition, applier: pattern(to) };
        Rewrite::new(from, pattern(from), applier).expect("the rule binds its variables")
    };
    let both_ways = |rule: &&str| {
        let (left, right) = rule.split_once(['=', '>']).expect("the rule has two sides");
        [Some(rewrite(left, right)), rule.contains('=').then(|| rewrite(right, left))]
    };
    rules.iter().flat_map(both_ways).flatten().collect()
}

/// Applies the rules until nothing changes or about `budget` nodes have been added.
pub fn saturate(graph: &mut EGraph, budget: usize, has_fma: bool) {
    graph.rebuild();
    let limit = graph.nodes().len() + budget;
    for _ in 0..MAX_ROUNDS {
        if !apply(graph, &PLAIN, budget / 8, limit) {
            break;
        }
    }
    // Fusing comes last, so that it takes nothing from the other rules' budget.
    if has_fma {
        apply(graph, &FUSING, limit, usize::MAX);
    }
}

/// Says whether another round is worth having.
fn apply(graph: &mut EGraph, rules: &[Rewrite], matches: usize, limit: usize) -> bool {
    let found: Vec<_> = rules.iter().map(|rule| rule.search_with_limit(graph, matches)).collect();
    let mut changed = false;
    for (rule, found) in rules.iter().zip(&found) {
        if graph.nodes().len() < limit {
            changed |= !rule.apply(graph, found).is_empty();
        }
    }
    graph.rebuild();
    changed && graph.nodes().len() < limit
}

pub struct Facts {
    pub precision: Precision,
    leaves: Vec<Interval>,
}

impl Facts {
    pub fn new(goal: &Goal) -> Self {
        let leaves = goal.inputs.iter().map(|it| it.range.widened(it.error)).collect();
        Facts { precision: goal.precision, leaves }
    }
}

/// What is known of the real value that a class stands for.
#[derive(Debug)]
pub struct Class {
    pub constant: Option<Exact>,
    pub range: Interval,
    /// Roughly the value with each leaf in the middle of its range.
    pub typical: f64,
}

impl Analysis<Term> for Facts {
    type Data = Class;

    fn make(graph: &mut EGraph, term: &Term, _: Id) -> Class {
        let (constant, range) = match term {
            Term::Leaf(leaf) => (None, graph.analysis.leaves[*leaf]),
            Term::Number(number) => (Some(number.clone()), enclose(&number.0)),
            Term::Apply(operator, [left, right, _]) => {
                let operands = term.operands(|id| &graph[id].data);
                let constant = match operands.map(|it| it.constant.as_ref()) {
                    [Some(a), Some(b), Some(c)] => Exact::apply(*operator, &[a, b, c]),
                    _ => None,
                };
                let range = operator.over(operands.map(|it| it.range), left == right);
                return Class {
                    constant,
                    range,
                    typical: operator.at(operands.map(|it| it.typical)),
                };
            }
        };
        Class { constant, range, typical: range.middle() }
    }

    /// A narrower range is not passed on to the users, since that might never end.
    fn merge(&mut self, class: &mut Class, other: Class) -> DidMerge {
        class.range = class.range.within(other.range);
        egg::merge_option(&mut class.constant, other.constant, |_, _| DidMerge(false, false))
    }

    /// No way to compute a constant is nearer than its own rounding.
    fn modify(graph: &mut EGraph, id: Id) {
        if let Some(constant) = graph[id].data.constant.clone() {
            let number = graph.add(Term::Number(constant));
            graph.union(id, number);
            graph[id].nodes.retain(Term::is_leaf);
        }
    }
}
