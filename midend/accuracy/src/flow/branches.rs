//! Choices: each arm is narrowed by the test that leads to it, and the arms are then joined.

use super::{Facts, Flow, Value};
use crate::interval::Interval;
use crate::{Node, NodeId, Operator, Relation};

/// How deep in `and`, `or` and `not` a comparison still narrows.
const MAX_TEST_DEPTH: u32 = 6;

impl Flow<'_> {
    pub(super) fn choice(
        &mut self,
        id: NodeId,
        key: usize,
        selector: NodeId,
        arms: &[NodeId],
        facts: &[(NodeId, Value)],
    ) -> Value {
        let mut values = Vec::new();
        for (case, &arm) in arms.iter().enumerate() {
            let facts = self.given(selector, case == 1, facts);
            values.push(facts.map(|facts| self.value_given(arm, &facts)));
        }
        // If no arm can be taken, neither can the choice be reached.
        let joined = values.iter().flatten().copied().reduce(join);
        let mut joined = joined.unwrap_or(Value::new(id, Interval::EMPTY, 0.0));
        let mut unstable = self.value(selector).unstable;
        if unstable == Some(selector)
            && let Some(sides) = self.continuous_sides(selector, arms)
        {
            // Whichever way the test goes, the result is as near as the worse of its sides.
            joined = Value { range: joined.range, ..sides.into_iter().fold(joined, join) };
            unstable = None;
        }
        let arms =
            arms.iter().zip(values).map(|(&arm, new)| new.map_or(arm, |it| it.node)).collect();
        let node = self.graph.add(Node::Choice { key, selector, arms }, self.graph.notes[id].place);
        Value { node, unstable: unstable.or(joined.unstable), ..joined }
    }

    /// A test that rounding could flip, among those that decide a value that is not arithmetic.
    pub(super) fn instability(&mut self, id: NodeId) -> Option<NodeId> {
        let operands: Vec<_> = self.graph[id].operands().collect();
        let values: Vec<_> = operands.into_iter().map(|operand| self.value(operand)).collect();
        let error = values.iter().fold(Interval::ZERO, |sum, it| sum.widened(it.written)).high;
        let is_clear = matches!(self.graph[id], Node::Compare(..))
            && (values[0].range - values[1].range).least_magnitude() > error;
        values.iter().find_map(|it| it.unstable).or((error > 0.0 && !is_clear).then_some(id))
    }

    /// The sides of a comparison, if the choice is their minimum or maximum, a saturation, or the
    /// absolute value of one.
    fn continuous_sides(&mut self, test: NodeId, arms: &[NodeId]) -> Option<[Value; 2]> {
        let (&Node::Compare(Relation::Less | Relation::LessEqual, sides), &[otherwise, then]) =
            (&self.graph[test], arms)
        else {
            return None;
        };
        let values = sides.map(|side| self.value(side));
        for (own, other) in [(0, 1), (1, 0)] {
            for (limit, rest) in [(then, otherwise), (otherwise, then)] {
                let is_abs = values[other].range == Interval::ZERO
                    && values[other].written == 0.0
                    && rest == sides[own]
                    && self.graph[limit] == Node::Apply(Operator::Negate, vec![rest]);
                if is_abs || limit == sides[other] && self.passes(rest, sides[own], values[other]) {
                    return Some(values);
                }
            }
        }
        None
    }

    /// Whether `arm` is `x` for certain, when `x` is about `limit`.
    fn passes(&mut self, arm: NodeId, x: NodeId, limit: Value) -> bool {
        let Node::Choice { selector, arms, .. } = self.graph[arm].clone() else { return arm == x };
        let Node::Compare(_, sides) = self.graph[selector] else { return false };
        if limit.range == Interval::EMPTY {
            return false;
        }
        let errors = sides.map(|side| self.value(side).written).iter().sum::<f64>() + limit.written;
        let near = [(x, Value { range: limit.range.widened(4.0 * errors), ..self.value(x) })];
        let mut taken = (0..2).filter(|&case| self.given(selector, case == 1, &near).is_some());
        sides.contains(&x) && taken.all(|case| arms[case] == x)
    }

    /// The facts with those that an outcome of a test adds, unless it is impossible.
    fn given(&mut self, test: NodeId, holds: bool, facts: &[(NodeId, Value)]) -> Option<Facts> {
        let mut facts = facts.to_vec();
        self.learn(test, holds, &mut facts, MAX_TEST_DEPTH).map(|()| facts)
    }

    fn learn(&mut self, test: NodeId, holds: bool, facts: &mut Facts, depth: u32) -> Option<()> {
        match (self.graph[test].clone(), holds) {
            _ if depth == 0 => Some(()),
            (Node::Not(inner), _) => self.learn(inner, !holds, facts, depth - 1),
            (Node::And(both), true) | (Node::Or(both), false) => {
                both.into_iter().try_for_each(|part| self.learn(part, holds, facts, depth - 1))
            }
            (Node::Compare(Relation::Equal, [a, b]), true) => {
                let [first, second] = [a, b].map(|side| self.value_given(side, facts).range);
                self.restrict(a, second, facts)?;
                self.restrict(b, first, facts)
            }
            (Node::Compare(relation @ (Relation::Less | Relation::LessEqual), [a, b]), _) => {
                let (lesser, greater) = if holds { (a, b) } else { (b, a) };
                let mut low = self.value_given(lesser, facts).range.low;
                let mut high = self.value_given(greater, facts).range.high;
                if (relation == Relation::Less) == holds {
                    let step = |end: f64, next: f64| if end.is_finite() { next } else { end };
                    (low, high) = (step(low, low.next_up()), step(high, high.next_down()));
                }
                self.restrict(lesser, Interval::new(f64::NEG_INFINITY, high), facts)?;
                self.restrict(greater, Interval::new(low, f64::INFINITY), facts)
            }
            _ => Some(()),
        }
    }

    fn restrict(&mut self, id: NodeId, allowed: Interval, facts: &mut Facts) -> Option<()> {
        let value = self.value_given(id, facts);
        let range = value.range.meet(allowed)?;
        if range == value.range {
            return Some(());
        }
        facts.push((id, Value { range, ..value }));
        match self.graph[id].clone() {
            Node::Apply(Operator::Negate, inner) => self.restrict(inner[0], -allowed, facts),
            Node::Apply(Operator::Abs, inner) => {
                self.restrict(inner[0], Interval::around(allowed.high), facts)?;
                let value = self.value_given(inner[0], facts);
                facts.push((inner[0], Value { gap: value.gap.max(allowed.low), ..value }));
                Some(())
            }
            _ => Some(()),
        }
    }
}

fn join(one: Value, other: Value) -> Value {
    let gap = |it: Value| it.gap.max(it.range.least_magnitude());
    Value {
        range: one.range.hull(other.range),
        gap: gap(one).min(gap(other)),
        written: one.written.max(other.written),
        rewritten: one.rewritten.max(other.rewritten),
        unstable: one.unstable.or(other.unstable),
        node: one.node,
    }
}
