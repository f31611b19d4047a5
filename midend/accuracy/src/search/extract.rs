//! Picks formulas from an e-graph by their first-order error at a few points.
//!
//! All the members of a class have one real value, so at a point a term's error is its own rounding
//! plus fixed multiples of its operands' errors, and the best of each class makes the best whole. The
//! points disagree, so they are weighted, more and more toward those where the error is worst.

use std::array::from_fn;

use egg::{Id, Language};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::rules::EGraph;
use crate::formula::{Formula, Term};
use crate::interval::{Interval, is_power_of_two};
use crate::precision::{difference, power_of_two};
use crate::roundoff::Input;
use crate::{Operator, Precision};

const POINTS: usize = 16;
const WEIGHTINGS: usize = 3;
const MAX_PASSES: usize = 4;
/// What an operation adds to the score, in proportion.
const PRICE: f64 = 1.0 / 2048.0;
const MAX_COST: u32 = 600;

type Lanes = [f64; POINTS];

pub struct Samples<'a> {
    inputs: &'a [Input],
    leaves: Vec<Lanes>,
    included: usize,
}

impl<'a> Samples<'a> {
    /// Errors are greatest at corners, mostly. Points lie just inside, away from round numbers.
    pub fn new(inputs: &'a [Input]) -> Self {
        let mut state = 0x9e37_79b9_7f4a_7c15_u64;
        let mut random = || {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (state >> 11) as f64 / (1u64 << 53) as f64
        };
        let corners = if inputs.len() < 3 { 1 << inputs.len() } else { 12 };
        let mut lanes = |(leaf, &Input { range, gap, .. }): (usize, &Input)| {
            from_fn(|point| {
                let is_high = match point {
                    0 => range.high >= -range.low,
                    1..8 if leaf < 3 => (point >> leaf & 1 == 0) == (range.high >= -range.low),
                    _ => random() < 0.5,
                };
                let inset = range.width()
                    * if point < corners { 1e-5 * (1.0 + random()) } else { random() };
                let value = if is_high { range.high - inset } else { range.low + inset };
                value.abs().max(gap).copysign(value)
            })
        };
        Samples { inputs, leaves: inputs.iter().enumerate().map(&mut lanes).collect(), included: 0 }
    }

    /// Takes a point where some formula is bad, in place of one of the last few.
    pub fn include(&mut self, point: &[f64]) {
        let lane = POINTS - 1 - self.included % 6;
        self.leaves
            .iter_mut()
            .zip(point)
            .for_each(|(lanes, &value)| lanes[lane] = value * (1.0 + 1e-7));
        self.included += 1;
    }
}

/// A term with what its error is made of.
struct Member<'a> {
    term: &'a Term,
    class: usize,
    operands: [usize; 3],
    own: Lanes,
    slopes: [Lanes; 3],
}

/// A whole formula for a class. It names earlier picks, so none can contain itself.
struct Pick {
    member: usize,
    operands: [usize; 3],
    errors: Lanes,
    cost: u32,
    score: f64,
}

pub fn candidates(graph: &EGraph, root: Id, samples: &Samples) -> Vec<Formula> {
    let members = members(graph, samples);
    let (mut weights, mut formulas) = ([1.0; POINTS], Vec::new());
    for _ in 0..WEIGHTINGS {
        let (picks, best) = pick(&members, graph.nodes().len(), &weights);
        let Some(best) = best[usize::from(graph.find(root))] else { break };
        let mut terms = IndexSet::default();
        write(best, &picks, &members, &mut terms, &mut FxHashMap::default());
        formulas.push(terms.into_iter().collect());
        let errors = &picks[best].errors;
        let worst = errors.iter().fold(f64::MIN_POSITIVE, |worst, &it| it.max(worst));
        weights = from_fn(|point| weights[point] * (0.02 + (errors[point] / worst).powi(6)));
    }
    formulas
}

/// Each comes after some member of each of its operands.
fn members<'a>(graph: &'a EGraph, samples: &Samples) -> Vec<Member<'a>> {
    let precision = graph.analysis.precision;
    let mut values: Vec<Option<Values>> = vec![None; graph.nodes().len()];
    let mut waiting: Vec<_> =
        graph.classes().flat_map(|class| class.iter().map(move |term| (class.id, term))).collect();
    waiting.sort_by_key(|&(class, _)| class);
    let mut members = Vec::with_capacity(waiting.len());
    loop {
        let count = members.len();
        waiting.retain(|&(class, term)| {
            let (class, mut operands) = (usize::from(class), [0; 3]);
            let mut slopes = [[0.0; POINTS]; 3];
            let own = match term {
                Term::Leaf(leaf) => {
                    values[class] = Some(Values::varying(samples.leaves[*leaf], precision));
                    [samples.inputs[*leaf].error; POINTS]
                }
                Term::Number(number) => {
                    let nearest = precision.nearest(number);
                    let grain = power_of_two(precision.grain_of(Interval::point(nearest)));
                    let scales = is_power_of_two(nearest);
                    values[class] =
                        Some(Values { at: [nearest; POINTS], grains: [grain; POINTS], scales });
                    [difference(nearest, number).greatest_magnitude(); POINTS]
                }
                Term::Apply(operator, _) => {
                    operands = term.operands(|id| usize::from(graph.find(id)));
                    let [Some(a), Some(b), Some(c)] = operands.map(|it| values[it].as_ref()) else {
                        return true;
                    };
                    let result = values[class].unwrap_or_else(|| {
                        Values::varying(
                            from_fn(|it| operator.at([a.at[it], b.at[it], c.at[it]])),
                            precision,
                        )
                    });
                    let own;
                    (own, slopes) = sensitivity(*operator, a, b, &result);
                    values[class] = Some(result);
                    own
                }
            };
            members.push(Member { term, class, operands, own, slopes });
            false
        });
        if members.len() == count {
            return members;
        }
    }
}

#[derive(Clone, Copy)]
struct Values {
    at: Lanes,
    /// What each is a multiple of.
    grains: Lanes,
    /// Whether it is a constant power of two.
    scales: bool,
}

impl Values {
    fn varying(at: Lanes, precision: Precision) -> Values {
        Values { at, grains: at.map(|value| power_of_two(precision.grain(value))), scales: false }
    }
}

/// An operation's own rounding, and the magnitudes of its slopes.
fn sensitivity(operator: Operator, a: &Values, b: &Values, result: &Values) -> (Lanes, [Lanes; 3]) {
    let (one, half_unit) = ([1.0; POINTS], result.grains.map(|grain| 0.5 * grain));
    let unless = |is_exact: bool| if is_exact { [0.0; POINTS] } else { half_unit };
    let factors = || [b.at.map(f64::abs), a.at.map(f64::abs), one];
    match operator {
        Operator::Add | Operator::Subtract => {
            let lost = |it: usize| match result.grains[it] <= a.grains[it].min(b.grains[it]) {
                true => 0.0,
                false => half_unit[it].min(a.at[it].abs()).min(b.at[it].abs()),
            };
            (from_fn(lost), [one; 3])
        }
        Operator::Multiply => (unless(a.scales || b.scales), factors()),
        Operator::MultiplyAdd => (half_unit, factors()),
        Operator::Divide => {
            let inverse = b.at.map(|it| it.abs().recip());
            (unless(b.scales), [inverse, from_fn(|it| result.at[it].abs() * inverse[it]), one])
        }
        Operator::Negate | Operator::Abs => (unless(true), [one; 3]),
        Operator::Sqrt => (half_unit, [result.at.map(|it| 0.5 / it.max(1e-150)); 3]),
    }
}

/// Gives the picks, and the best for each class.
fn pick(members: &[Member], classes: usize, weights: &Lanes) -> (Vec<Pick>, Vec<Option<usize>>) {
    let (mut picks, mut best) = (Vec::<Pick>::new(), vec![None::<usize>; classes]);
    // The number of picks when each member was last tried. It is tried again only for newer operands.
    let mut tried = vec![None; members.len()];
    for _ in 0..MAX_PASSES {
        for (index, member) in members.iter().enumerate() {
            let arity = member.term.children().len();
            let chosen = member.operands.map(|class| best[class]);
            let is_stale = |then| chosen[..arity].iter().any(|&it| it >= Some(then));
            if chosen[..arity].contains(&None) || !tried[index].is_none_or(is_stale) {
                continue;
            }
            tried[index] = Some(picks.len());
            let operands = chosen.map(Option::unwrap_or_default);
            let mut errors = member.own;
            let mut cost = member.term.discriminant().map_or(0, Operator::cost);
            for (&operand, slopes) in operands[..arity].iter().zip(&member.slopes) {
                let operand = &picks[operand];
                errors = from_fn(|it| errors[it] + slopes[it] * operand.errors[it]);
                cost += operand.cost;
            }
            let total: f64 = errors.iter().zip(weights).map(|(error, weight)| error * weight).sum();
            let score = total * (1.0 + PRICE * f64::from(cost));
            let beats = |other: usize| (score, cost) < (picks[other].score, picks[other].cost);
            if score.is_finite() && cost <= MAX_COST && best[member.class].is_none_or(beats) {
                best[member.class] = Some(picks.len());
                picks.push(Pick { member: index, operands, errors, cost, score });
            }
        }
    }
    (picks, best)
}

fn write(
    pick: usize,
    picks: &[Pick],
    members: &[Member],
    terms: &mut IndexSet<Term, FxBuildHasher>,
    written: &mut FxHashMap<usize, Id>,
) -> Id {
    if let Some(&id) = written.get(&pick) {
        return id;
    }
    let mut term = members[picks[pick].member].term.clone();
    for (child, &operand) in term.children_mut().iter_mut().zip(&picks[pick].operands) {
        *child = write(operand, picks, members, terms, written);
    }
    *written.entry(pick).or_insert(terms.insert_full(term).0.into())
}
