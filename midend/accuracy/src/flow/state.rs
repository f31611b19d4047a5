//! Finds a range for each state that holds its first value, and that no step can leave.
//!
//! Ranges grow, faster and faster, until a whole round changes none. They are then too wide, so steps
//! shrink them, and a guess at where that would end is kept if no step leaves it either.

use index_vec::{IndexVec, index_vec};

use super::Flow;
use crate::graph::Update;
use crate::interval::Interval;
use crate::{Graph, NodeId, deep};

/// A range takes just what it must this many times, then doubles, then leaps, and then is given up.
const EXACT_GROWTHS: u32 = 2;
const DOUBLINGS: u32 = 16;
const LEAPS: u32 = 24;
/// Past this many rounds, any range that still grows is given up.
const MAX_ROUNDS: u32 = 64;
const SHRINKINGS: usize = 3;

type States = [(NodeId, Update)];

impl Flow<'_> {
    pub(super) fn bound_states(&mut self) {
        let states = feeders_first(self.graph);
        for &(state, update) in &states {
            let first = self.first_range(update);
            self.states.insert(state, first);
        }
        self.grow(&states);
        for _ in 0..SHRINKINGS {
            let [first, second, third] = [(); 3].map(|()| self.shrink(&states));
            if second == third {
                break;
            }
            let proven = self.states.clone();
            for (at, &(state, update)) in states.iter().enumerate() {
                let steps = [first[at], second[at], third[at]];
                let guess =
                    Interval::new(-limit(steps.map(|it| -it.low)), limit(steps.map(|it| it.high)));
                let guess = guess.hull(self.first_range(update));
                self.states.insert(state, guess);
            }
            // A guess that fails falls back on what is proven, which can make others fail in turn.
            let holds = (0..4).any(|_| {
                !self.round(
                    &states,
                    |state, range, next| {
                        if range.contains(next) { range } else { proven[&state] }
                    },
                )
            });
            if !holds {
                self.states = proven;
            }
        }
    }

    fn first_range(&mut self, update: Update) -> Interval {
        update.initial.map_or(Interval::EMPTY, |initial| self.value(initial).range)
    }

    fn grow(&mut self, states: &States) {
        let mut growths = index_vec![0; self.graph.notes.len()];
        for round in 0.. {
            let changed = self.round(states, |state, range, next| {
                if range.contains(next) {
                    return range;
                }
                growths[state] += 1;
                let both = range.hull(next);
                let margin = match growths[state] {
                    count if count > LEAPS || round > MAX_ROUNDS => f64::INFINITY,
                    count if count > DOUBLINGS => 16.0 * both.width(),
                    count if count > EXACT_GROWTHS => both.width(),
                    _ => 0.0,
                };
                let wider = both.widened(margin);
                let low = if next.low < range.low { wider.low } else { range.low };
                Interval::new(low, if next.high > range.high { wider.high } else { range.high })
            });
            if !changed {
                break;
            }
        }
    }

    fn shrink(&mut self, states: &States) -> Vec<Interval> {
        self.round(states, |_, range, next| range.within(next));
        states.iter().map(|(state, _)| self.states[state]).collect()
    }

    /// Revises each range, given what the state may hold after a step. Says whether any changed.
    fn round(
        &mut self,
        states: &States,
        mut revise: impl FnMut(NodeId, Interval, Interval) -> Interval,
    ) -> bool {
        self.known.clear();
        let mut changed = false;
        for &(state, update) in states {
            let next = self.value(update.next).range.hull(self.first_range(update));
            let revised = revise(state, self.states[&state], next);
            changed |= self.states.insert(state, revised) != Some(revised);
        }
        changed
    }
}

/// A little above where a falling geometric sequence ends, by Aitken's extrapolation.
fn limit([first, second, third]: [f64; 3]) -> f64 {
    let ratio = (second - third) / (first - second);
    let end = third - (second - third) * ratio / (1.0 - ratio);
    if (0.0..1.0).contains(&ratio) { (end + end.abs() / 256.0).min(third) } else { third }
}

/// In this order a line of delays, however long, settles in one round.
fn feeders_first(graph: &Graph) -> Vec<(NodeId, Update)> {
    fn visit(
        graph: &Graph,
        id: NodeId,
        is_seen: &mut IndexVec<NodeId, bool>,
        order: &mut Vec<(NodeId, Update)>,
    ) {
        if !std::mem::replace(&mut is_seen[id], true) {
            let update = graph.notes[id].update;
            for next in graph[id].operands().chain(update.map(|it| it.next)) {
                deep(|| visit(graph, next, is_seen, order));
            }
            order.extend(update.map(|update| (id, update)));
        }
    }
    let (mut is_seen, mut order) = (index_vec![false; graph.notes.len()], Vec::new());
    graph.ids().for_each(|id| visit(graph, id, &mut is_seen, &mut order));
    order
}
