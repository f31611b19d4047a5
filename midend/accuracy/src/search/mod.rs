//! Finds a formula that is equal over the reals and has a smaller bound.
//!
//! The first e-graph is seeded with forms that rules would take too long to reach. Each later one
//! starts afresh from the best so far, and so looks further around it. Extraction proposes a few
//! formulas from each, and only the sound analysis decides among them. Every budget counts steps.

mod extract;
mod polynomial;
mod rules;
mod seeds;

use extract::Samples;
use rules::EGraph;

use crate::Precision;
use crate::formula::{Formula, Term, cost};
use crate::interval::Interval;
use crate::roundoff::Input;
use crate::subdivide::{Bound, bound_error};

const GENERATIONS: usize = 3;
/// What the rules may add to an e-graph, for each term of its formula and in all.
const NODES_PER_TERM: usize = 24;
const MAX_NODES: usize = 800;
/// The subdivision that ranks the candidates.
const RANKING_SPLITS: usize = 24;
/// Bounds this close, in proportion, are a tie.
const TIE: f64 = 1.0 / 128.0;

pub struct Goal<'a> {
    pub inputs: &'a [Input],
    pub precision: Precision,
    pub has_fma: bool,
    /// What has been promised of the computed value, besides its distance from the real one.
    pub must_lie_in: Interval,
}

impl Goal<'_> {
    fn bound(&self, formula: &Formula, splits: usize) -> Option<Bound> {
        let bound = bound_error(formula, self.inputs, self.precision, splits).ok();
        bound.filter(|bound| self.must_lie_in.contains(bound.computed))
    }
}

/// The better formula and its bound, which has had as many `splits` as the written one.
pub fn improve(
    formula: &Formula,
    written: &Bound,
    goal: &Goal,
    splits: usize,
) -> Option<(Formula, f64)> {
    let operations = formula.iter().filter(|term| matches!(term, Term::Apply(..))).count();
    let has_number = formula.iter().any(|term| matches!(term, Term::Number(_)));
    if written.error == 0.0 || operations == 1 && !has_number {
        return None;
    }
    let mut samples = Samples::new(goal.inputs);
    samples.include(&written.worst_point);
    let mut best =
        (formula.clone(), goal.bound(formula, RANKING_SPLITS).map_or(f64::INFINITY, |it| it.error));
    let mut seen = vec![formula.clone()];
    for generation in 0..GENERATIONS {
        let mut graph = EGraph::new(rules::Facts::new(goal));
        let root = if generation == 0 {
            seeds::plant(&mut graph, formula)
        } else {
            graph.add_expr(&best.0)
        };
        rules::saturate(&mut graph, (NODES_PER_TERM * best.0.len()).min(MAX_NODES), goal.has_fma);
        let before = best.1;
        for candidate in extract::candidates(&graph, root, &samples) {
            if seen.contains(&candidate) {
                continue;
            }
            seen.push(candidate.clone());
            let Some(bound) = goal.bound(&candidate, RANKING_SPLITS) else { continue };
            samples.include(&bound.worst_point);
            if is_better((&candidate, bound.error), (&best.0, best.1)) {
                best = (candidate, bound.error);
            }
        }
        if generation > 0 && best.1 >= before {
            break;
        }
    }
    let (best, ranked) = best;
    let error = (best != *formula).then(|| goal.bound(&best, splits))??.error.min(ranked);
    let is_gain = error <= written.error && is_better((&best, error), (formula, written.error));
    is_gain.then_some((best, error))
}

fn is_better((one, error): (&Formula, f64), (other, other_error): (&Formula, f64)) -> bool {
    let is_tie = error <= other_error * (1.0 + TIE) && other_error <= error * (1.0 + TIE);
    if is_tie { cost(one) < cost(other) } else { error < other_error }
}
