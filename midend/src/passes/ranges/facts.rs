//! What is known of integers at one point: a range for each, and bounds on their differences.

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use crate::analysis::{Definitions, Range};
use crate::ir::{
    BinaryOp, Body, Conversion, Inst, IntCondition, Module, Op, OverflowOp, Type, Value,
};

/// Where data, frames and heaps can lie, on every target.
const ADDRESSES: (i128, i128) = (4096, (1 << 48) - 1);
/// How many definitions a new fact is carried back through.
const MAX_DEPTH: u32 = 4;
/// How many relations a proof may chain, and how many of a value's latest it tries at each step.
const MAX_CHAIN: u32 = 3;
const MAX_CHOICES: usize = 6;

pub struct Facts<'a> {
    module: &'a Module,
    definitions: &'a Definitions,
    ranges: IndexVec<Value, Range>,
    /// For a value `x`, pairs `(y, c)` such that `x <= y + c` in signed numbers, with no wrapping.
    limits: FxHashMap<Value, Vec<(Value, i128)>>,
    log: Vec<Change>,
}

enum Change {
    Range(Value, Range),
    Limit(Value),
}

impl<'a> Facts<'a> {
    pub fn new(module: &'a Module, body: &Body, definitions: &'a Definitions) -> Self {
        let ranges = body.values.iter().map(|info| Range::full(info.ty)).collect();
        Facts { module, definitions, ranges, limits: FxHashMap::default(), log: Vec::new() }
    }

    pub fn mark(&self) -> usize {
        self.log.len()
    }

    /// Forgets what has been assumed since `mark`.
    pub fn undo_to(&mut self, mark: usize) {
        for change in self.log.drain(mark..).rev() {
            match change {
                Change::Range(value, range) => self.ranges[value] = range,
                Change::Limit(value) => _ = self.limits.get_mut(&value).and_then(Vec::pop),
            }
        }
    }

    /// Gives a value its range where it is defined.
    pub fn set(&mut self, value: Value, range: Range) {
        self.ranges[value] = range;
    }

    /// A sum with a constant profits from what has been learnt of its operand since.
    pub fn range(&self, value: Value) -> Range {
        let own = self.ranges[value];
        let derived = self
            .as_sum(value)
            .and_then(|(base, distance)| own.intersect(self.ranges[base].shifted(distance)));
        derived.unwrap_or(own)
    }

    /// `value` as another plus a constant, perhaps wrapped.
    fn as_sum(&self, value: Value) -> Option<(Value, i128)> {
        let definition = &self.definitions[value];
        let sign = match definition.op? {
            Op::Binary(BinaryOp::Add) | Op::Overflow(OverflowOp::Add) => 1,
            Op::Binary(BinaryOp::Sub) | Op::Overflow(OverflowOp::Sub) => -1,
            _ => return None,
        };
        let distance =
            self.definitions.int(definition.args[1]).filter(|_| definition.first == value)?;
        Some((definition.args[0], sign * i128::from(distance)))
    }

    /// `value` as another plus a constant, not wrapped.
    fn as_exact_sum(&self, value: Value) -> (Value, i128) {
        let exact = self.as_sum(value).filter(|&(base, distance)| {
            let (low, high) = self.ranges[base].signed();
            Range::holds_unwrapped(self.ranges[base].ty(), (low + distance, high + distance))
        });
        exact.unwrap_or((value, 0))
    }

    pub fn steps_down(&self, value: Value, next: Value) -> bool {
        next == value || matches!(self.as_exact_sum(next), (base, ..=0) if base == value)
    }

    pub fn define(&mut self, inst: &Inst) {
        let Some(&result) = inst.results.first() else { return };
        let ty = self.ranges[result].ty();
        if ty.is_float() {
            return;
        }
        let arg = |index: usize| self.range(inst.args[index]);
        let condition = |known: Option<bool>| {
            Range::new(Type::I8, known.map_or((0, 1), |truth| (truth.into(), truth.into())))
        };
        self.ranges[result] = match inst.op {
            Op::Int(number) => Range::exactly(ty, number),
            Op::Unary(op) => arg(0).unary(op),
            Op::Binary(op) => self
                .undone_shift(inst)
                .map_or_else(|| arg(0).binary(op, arg(1)), |original| self.range(original)),
            Op::Overflow(op) => {
                let exact = arg(0).exact(op, arg(1));
                self.ranges[inst.results[1]] =
                    condition(Range::holds_unwrapped(ty, exact).then_some(false));
                Range::new(ty, exact)
            }
            Op::IntCompare(test) => condition(self.decide(test, inst.args[0], inst.args[1])),
            Op::FloatCompare(_) | Op::Lanes(_) => condition(None),
            Op::Convert(conversion) => arg(0).convert(conversion, ty),
            Op::Select => self.select(inst.args[0], inst.args[1], inst.args[2]),
            Op::Load(access) => {
                let bounds = self.module.aliases[access.alias].bounds;
                bounds
                    .and_then(|(low, high)| Range::clamped(ty, (low.into(), high.into())))
                    .unwrap_or(Range::full(ty))
            }
            Op::SlotAddress(_) | Op::DataAddress(_) | Op::FunctionAddress(_) => {
                Range::new(ty, ADDRESSES)
            }
            Op::Call(callee) if self.module.functions[callee].allocates => {
                Range::new(ty, ADDRESSES)
            }
            Op::Float(_) | Op::Vector(_) | Op::MulAdd | Op::Store(_) => Range::full(ty),
            Op::Call(_) | Op::CallIndirect => Range::full(ty),
        };
        if let (Op::Binary(op), &[x, y]) = (inst.op, &inst.args[..]) {
            self.relate_result(op, result, x, y);
        }
    }

    /// The value that `inst` gives back, if it undoes a left shift that lost no bits.
    pub fn undone_shift(&self, inst: &Inst) -> Option<Value> {
        let shift = &self.definitions[inst.args[0]];
        let [original, count, _] = shift.args;
        let undoes = inst.op == Op::Binary(BinaryOp::SignedShiftRight)
            && shift.op == Some(Op::Binary(BinaryOp::ShiftLeft))
            && count == inst.args[1];
        let is_lossless = || {
            let (range, most) = (self.range(original), self.range(count).unsigned().1.min(63));
            Range::holds_unwrapped(range.ty(), (range.signed().0 << most, range.signed().1 << most))
        };
        (undoes && is_lossless()).then_some(original)
    }

    fn relate_result(&mut self, op: BinaryOp, result: Value, x: Value, y: Value) {
        use BinaryOp::*;
        let is_variable = |value| self.definitions.int(value).is_none();
        match op {
            SignedRem | UnsignedRem if is_variable(y) && self.range(y).is_non_negative() => {
                self.relate(result, y, -1)
            }
            And if is_variable(y) && self.range(y).is_non_negative() => self.relate(result, y, 0),

            Sub if is_variable(y)
                && self.range(x).is_non_negative()
                && self.range(y).is_non_negative() =>
            {
                self.relate(result, x, -self.range(y).signed().0);
                if self.is_at_most(y, x, 0) {
                    let range = self.ranges[result];
                    self.ranges[result] = Range::new(range.ty(), (0, range.signed().1.max(0)));
                }
            }
            SignedShiftRight | UnsignedShiftRight | UnsignedDiv
                if self.range(x).is_non_negative() =>
            {
                self.relate(result, x, 0)
            }
            _ => {}
        }
    }

    fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Range {
        let decided = self.range(condition).single();
        let arms = [(1, then), (0, otherwise)].into_iter();
        let ranges = arms.filter(|&(truth, _)| decided != Some(truth ^ 1)).map(|(truth, value)| {
            let mark = self.mark();
            self.assume_equal(condition, truth);
            let range = self.range(value);
            self.undo_to(mark);
            range
        });
        ranges.reduce(Range::union).expect("a condition rules out one arm at most")
    }

    fn decide(&self, test: IntCondition, x: Value, y: Value) -> Option<bool> {
        let fails = |test: IntCondition| {
            !self.range(x).may_compare(test, self.range(y)) || self.proves(test.negated(), x, y)
        };
        if fails(test) { Some(false) } else { fails(test.negated()).then_some(true) }
    }

    fn proves(&self, test: IntCondition, x: Value, y: Value) -> bool {
        use IntCondition::*;
        match test {
            Equal => false,
            NotEqual => self.is_at_most(x, y, -1) || self.is_at_most(y, x, -1),
            Greater | GreaterEqual | Above | AboveEqual => self.proves(test.swapped(), y, x),
            BelowEqual if self.is_sum_without_carry(y, x) => true,
            Below | BelowEqual if !self.range(x).is_non_negative() => false,
            Less | Below => self.is_at_most(x, y, -1),
            LessEqual | BelowEqual => self.is_at_most(x, y, 0),
        }
    }

    fn is_sum_without_carry(&self, sum: Value, term: Value) -> bool {
        let definition = &self.definitions[sum];
        let terms = &definition.args[..2];
        definition.op == Some(Op::Binary(BinaryOp::Add))
            && terms.contains(&term)
            && terms.iter().all(|&term| self.range(term).is_non_negative())
    }

    /// Whether `x <= y + slack` follows from the relations.
    pub fn is_at_most(&self, x: Value, y: Value, slack: i128) -> bool {
        let ((x_base, x_distance), (y_base, y_distance)) =
            (self.as_exact_sum(x), self.as_exact_sum(y));
        self.chain(x_base, y_base, slack + y_distance - x_distance, MAX_CHAIN)
    }

    fn chain(&self, x: Value, y: Value, slack: i128, links: u32) -> bool {
        let limits = self.limits.get(&x).filter(|_| links > 0).into_iter().flatten();
        x == y && slack >= 0
            || limits
                .rev()
                .take(MAX_CHOICES)
                .any(|&(above, by)| self.chain(above, y, slack - by, links - 1))
    }

    /// Assumes `x <= y + slack`. Ranges say all that there is to say about constants.
    pub fn relate(&mut self, x: Value, y: Value, slack: i128) {
        if self.definitions.int(x).is_none() && self.definitions.int(y).is_none() {
            let ((x, x_distance), (y, y_distance)) = (self.as_exact_sum(x), self.as_exact_sum(y));
            self.limits.entry(x).or_default().push((y, slack + y_distance - x_distance));
            self.log.push(Change::Limit(x));
        }
    }

    pub fn assume_equal(&mut self, value: Value, number: i64) {
        self.narrow(value, Range::exactly(self.ranges[value].ty(), number), 0);
    }

    /// Assumes that `value` lies in `allowed`, and what follows for its operands. A contradiction
    /// means that the code cannot run, and is ignored.
    fn narrow(&mut self, value: Value, allowed: Range, depth: u32) {
        let Some(range) = self.range(value).intersect(allowed).filter(|_| depth <= MAX_DEPTH)
        else {
            return;
        };
        self.log.push(Change::Range(value, std::mem::replace(&mut self.ranges[value], range)));
        let (definition, depth) = (self.definitions[value], depth + 1);
        let [x, y, _] = definition.args;
        if let Some((base, distance)) = self.as_sum(value) {
            return self.narrow(base, range.shifted(-distance), depth);
        }
        let is_condition = |value| Range::new(range.ty(), (0, 1)).contains(self.range(value));
        match (definition.op, range.single()) {
            (Some(Op::IntCompare(test)), Some(truth)) => {
                self.assume_comparison(if truth == 0 { test.negated() } else { test }, x, y, depth);
            }
            (Some(Op::Overflow(op)), Some(0)) if definition.first != value => {
                let (left, right) = (self.range(x), self.range(y));
                if let Some(unwrapped) = Range::clamped(left.ty(), left.exact(op, right)) {
                    self.narrow(definition.first, unwrapped, depth);
                }
            }
            (Some(Op::Binary(BinaryOp::And)), Some(1)) if !is_condition(x) || !is_condition(y) => {}
            (Some(Op::Binary(BinaryOp::And)), Some(1))
            | (Some(Op::Binary(BinaryOp::Or)), Some(0)) => {
                self.narrow(x, range, depth);
                self.narrow(y, range, depth);
            }
            (Some(Op::Convert(Conversion::SignExtend | Conversion::ZeroExtend)), _) => {
                self.narrow(x, range.convert(Conversion::Narrow, self.ranges[x].ty()), depth);
            }
            _ => {}
        }
    }

    fn assume_comparison(&mut self, test: IntCondition, x: Value, y: Value, depth: u32) {
        use IntCondition::*;
        for (test, x, y) in [(test, x, y), (test.swapped(), y, x)] {
            if let Some(allowed) = self.range(y).satisfying(test) {
                self.narrow(x, allowed, depth);
            }
            match test {
                Below | BelowEqual if !self.range(y).is_non_negative() => {}
                Less | Below => self.relate(x, y, -1),
                LessEqual | BelowEqual | Equal => self.relate(x, y, 0),
                _ => {}
            }
        }
    }
}
