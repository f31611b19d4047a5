//! Adds gates to a circuit, each in its simplest form and only once. Every rule is exact, for
//! floats too.

use std::hash::BuildHasher;

use davit_midend::ir::{self, BinaryOp, IntCondition, Position, UnaryOp};
use davit_midend::passes::arithmetic;
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::{Circuit, Gate, Kind, Layout, Op, Pool, Wire};

/// How many writes a read looks through.
const MAX_WRITES_SKIPPED: usize = 128;

pub struct Folder<'a> {
    pub circuit: Circuit,
    /// Without them, nothing is simplified.
    tables: Option<(&'a Layout, &'a Pool)>,
    known: HashTable<Wire>,
    position: Position,
}

fn hash(gate: &Gate) -> u64 {
    FxBuildHasher.hash_one((gate.op, gate.kind, &gate.operands))
}

impl<'a> Folder<'a> {
    pub fn new(tables: Option<(&'a Layout, &'a Pool)>, capacity: usize) -> Self {
        let mut circuit = Circuit::new();
        circuit.gates.reserve(capacity);
        let mut known = HashTable::with_capacity(if tables.is_some() { capacity } else { 0 });
        for (wire, gate) in circuit.gates.iter_enumerated() {
            known.insert_unique(hash(gate), wire, |&wire| hash(&circuit[wire]));
        }
        Folder { circuit, tables, known, position: Position::NONE }
    }

    pub fn add(&mut self, mut gate: Gate) -> Wire {
        if gate.op == Op::Copy {
            return gate.operands[0];
        }
        if self.tables.is_none() || gate.op.is_unique() {
            return self.circuit.gates.push(gate);
        }
        if gate.op.commutes() {
            gate.operands.sort_by_key(|&wire| (self.circuit[wire].constant().is_some(), wire));
        }
        self.position = gate.position;
        if let Some(simpler) = self.simplify(&gate) {
            return simpler;
        }
        let gates = &mut self.circuit.gates;
        let is_same = |&wire: &Wire| {
            let other = &gates[wire];
            (other.op, other.kind, &other.operands) == (gate.op, gate.kind, &gate.operands)
        };
        let entry = self.known.entry(hash(&gate), is_same, |&wire| hash(&gates[wire]));
        *entry.or_insert_with(|| gates.push(gate)).get()
    }

    fn make(&mut self, op: Op, kind: Kind, operands: &[Wire]) -> Wire {
        self.add(Gate::new(op, kind, operands, self.position))
    }

    fn int(&mut self, kind: Kind, value: i64) -> Wire {
        let value = kind.scalar().map_or(value, |ty| ty.wrap(value));
        self.make(Op::int(value), kind, &[])
    }

    fn not(&mut self, wire: Wire) -> Wire {
        self.make(Op::binary(BinaryOp::Xor), Kind::BOOL, &[wire, Circuit::TRUE])
    }

    fn negated(&self, wire: Wire) -> Option<Wire> {
        let gate = &self.circuit[wire];
        (gate.op == Op::binary(BinaryOp::Xor) && gate.operands[1] == Circuit::TRUE)
            .then(|| gate.operands[0])
    }

    fn simplify(&mut self, gate: &Gate) -> Option<Wire> {
        if let Some(constant) = evaluate(&self.circuit, gate, |wire| self.circuit[wire].constant())
        {
            return Some(self.make(Op::Scalar(constant), gate.kind, &[]));
        }
        match (gate.op, &gate.operands[..]) {
            (Op::Scalar(ir::Op::Binary(op)), &[left, right]) => self.binary(op, left, right),
            (Op::Scalar(ir::Op::IntCompare(condition)), &[left, right]) => {
                self.comparison(condition, left, right)
            }
            (
                Op::Scalar(ir::Op::Unary(UnaryOp::Neg | UnaryOp::Not | UnaryOp::FloatNeg)),
                &[inner],
            ) => (self.circuit[inner].op == gate.op).then(|| self.circuit[inner].operands[0]),
            (Op::Merge, [selector, arms @ ..]) => self.merge(*selector, arms),
            (Op::On { case, cases }, &[clock, selector]) => {
                if cases == 1 || self.circuit[selector].as_int() == Some(case.into()) {
                    return Some(clock);
                }
                let selector = self.negated(selector)?;
                Some(self.make(Op::On { case: 1 - case, cases }, Kind::BOOL, &[clock, selector]))
            }
            (Op::Either, &[one, other]) if one == other || one == Circuit::NEVER => Some(other),
            (Op::Reset | Op::Check(_) | Op::Output { .. }, [Circuit::FALSE, ..])
            | (Op::Check(_), [_, Circuit::TRUE]) => Some(Circuit::NEVER),
            (Op::Write, &[block, _, _, Circuit::FALSE]) => Some(block),
            (Op::Read, &[block, offset]) => self.read(gate.kind, block, offset),
            _ => None,
        }
    }

    fn binary(&mut self, op: BinaryOp, left: Wire, right: Wire) -> Option<Wire> {
        use BinaryOp::*;
        use ir::FloatCondition::{Equal, NotEqual};
        let kind = self.circuit[left].kind;
        if let Some(ir::Op::Float(bits)) = self.circuit[right].constant() {
            return self.float_by_constant(op, left, f64::from_bits(bits));
        }
        let Some(constant) = self.circuit[right].as_int() else {
            let are_opposite = self.negated(right) == Some(left);
            return match op {
                // Merging streams turns their sum into a multiple.
                Add => {
                    let ((term, first), (other, second)) =
                        (self.as_multiple(left), self.as_multiple(right));
                    let factor = (term == other).then(|| self.int(kind, first + second))?;
                    Some(self.make(Op::binary(Mul), kind, &[term, factor]))
                }
                And | Or if left == right => Some(left),
                Sub | Xor if left == right => Some(self.int(kind, 0)),
                Or if let Some(either) = self.at_most(left, right) => Some(either),
                And if are_opposite => Some(Circuit::FALSE),
                Or | Xor if are_opposite => Some(Circuit::TRUE),
                _ => None,
            };
        };
        let ones = if kind == Kind::BOOL { 1 } else { -1 };
        match (op, constant) {
            (Add | Sub | Or | Xor | ShiftLeft | SignedShiftRight, 0) | (Mul | SignedDiv, 1) => {
                Some(left)
            }
            (And, _) if constant == ones => Some(left),
            (Xor, _)
                if let Op::Scalar(ir::Op::FloatCompare(condition @ (Equal | NotEqual))) =
                    self.circuit[left].op =>
            {
                let opposite =
                    ir::Op::FloatCompare(if condition == Equal { NotEqual } else { Equal });
                Some(self.make(Op::Scalar(opposite), kind, &self.circuit[left].operands.clone()))
            }
            (SignedDiv | SignedRem, 0) | (SignedRem, 1 | -1) => Some(self.int(kind, 0)),
            (SignedDiv, -1) => {
                Some(self.make(Op::Scalar(ir::Op::Unary(UnaryOp::Neg)), kind, &[left]))
            }
            (Sub, _) => {
                let opposite = self.int(kind, -constant);
                Some(self.make(Op::binary(Add), kind, &[left, opposite]))
            }
            // (x + a) + b is x + (a + b).
            (Add | Mul | And | Or | Xor, _) if self.circuit[left].op == Op::binary(op) => {
                let [inner, first] = self.circuit[left].operands[..] else { return None };
                self.circuit[first].as_int()?;
                let both = self.make(Op::binary(op), kind, &[first, right]);
                Some(self.make(Op::binary(op), kind, &[inner, both]))
            }
            _ => None,
        }
    }

    /// `a < b or a = b`, with its operands in either order, as one comparison.
    fn at_most(&mut self, one: Wire, other: Wire) -> Option<Wire> {
        let less = Op::compare(IntCondition::Less);
        let (strict, equal) =
            if self.circuit[one].op == less { (one, other) } else { (other, one) };
        let (strict, equal) = (&self.circuit[strict], &self.circuit[equal]);
        let &[low, high] = &strict.operands[..] else { return None };
        if (strict.op, equal.op) != (less, Op::compare(IntCondition::Equal))
            || ![[low, high], [high, low]].iter().any(|pair| equal.operands[..] == *pair)
        {
            return None;
        }
        let is_greater = self.make(less, Kind::BOOL, &[high, low]);
        Some(self.not(is_greater))
    }

    /// `if c then n + 1 else n` is `n` plus the condition.
    fn count(&mut self, condition: Wire, otherwise: Wire, then: Wire) -> Option<Wire> {
        let (sum, add) = (&self.circuit[then], Op::binary(BinaryOp::Add));
        if sum.op != add
            || sum.operands[0] != otherwise
            || self.circuit[sum.operands[1]].as_int() != Some(1)
        {
            return None;
        }
        let [zero, one] = [0, 1].map(|value| self.int(Kind::INT, value));
        let step = self.make(Op::Merge, Kind::INT, &[condition, zero, one]);
        Some(self.make(add, Kind::INT, &[otherwise, step]))
    }

    fn as_multiple(&self, wire: Wire) -> (Wire, i64) {
        let gate = &self.circuit[wire];
        let factor =
            (gate.op == Op::binary(BinaryOp::Mul)).then(|| self.circuit[gate.operands[1]].as_int());
        factor.flatten().map_or((wire, 1), |factor| (gate.operands[0], factor))
    }

    fn float_by_constant(&mut self, op: BinaryOp, left: Wire, constant: f64) -> Option<Wire> {
        let kind = self.circuit[left].kind;
        let is_power_of_two = (constant as f32).is_normal()
            && (constant.recip() as f32).is_normal()
            && constant.to_bits().trailing_zeros() >= f64::MANTISSA_DIGITS - 1;
        match op {
            BinaryOp::FloatMul if constant == 1.0 => Some(left),
            BinaryOp::FloatSub if constant.to_bits() == 0 => Some(left),
            BinaryOp::FloatDiv if is_power_of_two => {
                let inverse =
                    self.make(Op::Scalar(ir::Op::Float(constant.recip().to_bits())), kind, &[]);
                Some(self.make(Op::binary(BinaryOp::FloatMul), kind, &[left, inverse]))
            }
            _ => None,
        }
    }

    fn comparison(&mut self, condition: IntCondition, left: Wire, right: Wire) -> Option<Wire> {
        if left == right {
            return Some(self.int(Kind::BOOL, (condition == IntCondition::Equal).into()));
        }
        // A test of a choice between two constants is a test of what chose.
        let (Op::Merge, &[selector, otherwise, then]) =
            (self.circuit[left].op, &self.circuit[left].operands[..])
        else {
            return None;
        };
        [otherwise, then, right]
            .iter()
            .try_for_each(|&wire| self.circuit[wire].as_int().map(drop))?;
        let [otherwise, then] = [otherwise, then]
            .map(|arm| self.make(Op::compare(condition), Kind::BOOL, &[arm, right]));
        Some(self.make(Op::Merge, Kind::BOOL, &[selector, otherwise, then]))
    }

    fn merge(&mut self, selector: Wire, arms: &[Wire]) -> Option<Wire> {
        let kind = self.circuit[arms[0]].kind;
        if let Some(case) = self.circuit[selector].as_int() {
            return arms.get(case as usize).or(arms.last()).copied();
        }
        if arms.iter().all(|&arm| arm == arms[0]) {
            return Some(arms[0]);
        }
        if let Some(selector) = self.negated(selector) {
            return Some(self.make(Op::Merge, kind, &[selector, arms[1], arms[0]]));
        }
        let is_own_case = |(&arm, case): (&Wire, i64)| self.circuit[arm].as_int() == Some(case);
        if self.circuit[selector].kind == kind && arms.iter().zip(0..).all(is_own_case) {
            return Some(selector);
        }
        if self.circuit[selector].kind == Kind::BOOL && arms == [Circuit::TRUE, Circuit::FALSE] {
            return Some(self.not(selector));
        }
        if let (Kind::BOOL, Kind::INT, &[otherwise, then]) =
            (self.circuit[selector].kind, kind, arms)
            && let Some(sum) = self.count(selector, otherwise, then)
        {
            return Some(sum);
        }
        // Within an arm the selector is known.
        let decided = |(case, &arm): (usize, &Wire)| match &self.circuit[arm] {
            Gate { op: Op::Merge, operands, .. } if operands[0] == selector => {
                operands.get(case + 1).map_or(arm, |&it| it)
            }
            _ => arm,
        };
        let operands: Vec<_> =
            [selector].into_iter().chain(arms.iter().enumerate().map(decided)).collect();
        (operands[1..] != *arms).then(|| self.make(Op::Merge, kind, &operands))
    }

    fn read(&mut self, kind: Kind, whole: Wire, offset: Wire) -> Option<Wire> {
        let (layout, pool) = self.tables?;
        let source = self.circuit[whole].clone();
        match source.op {
            _ if source.kind == kind => return Some(whole),
            Op::Fill if self.circuit[source.operands[0]].kind == kind => {
                return Some(source.operands[0]);
            }
            Op::Read => {
                let offset =
                    self.make(Op::binary(BinaryOp::Add), Kind::INT, &[source.operands[1], offset]);
                return Some(self.make(Op::Read, kind, &[source.operands[0], offset]));
            }
            _ => {}
        }
        let start = self.circuit[offset].as_int()?;
        let end = start + i64::from(layout.size(kind));
        if let (Op::Pooled(entry), Kind::Scalar(ty)) = (source.op, kind) {
            let bytes = pool[entry as usize].get(start as usize..end as usize)?;
            let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
            return Some(self.make(Op::Scalar(ir::Op::from_bits(ty, bits)), kind, &[]));
        }
        let mut block = whole;
        for _ in 0..MAX_WRITES_SKIPPED {
            let (Op::Write, &[before, at, value, condition]) =
                (self.circuit[block].op, &self.circuit[block].operands[..])
            else {
                return None;
            };
            let (at, written) = (self.circuit[at].as_int()?, self.circuit[value].kind);
            let written_end = at + i64::from(layout.size(written));
            if end <= at || written_end <= start {
                block = before;
                continue;
            }
            let is_inside = condition == Circuit::TRUE && at <= start && end <= written_end;
            if !is_inside || written.scalar().is_some() {
                return (is_inside && written == kind).then_some(value);
            }
            let offset = self.int(Kind::INT, start - at);
            return Some(self.make(Op::Read, kind, &[value, offset]));
        }
        None
    }
}

/// The constant that a gate gives, if the operands that are `known` decide it.
pub fn evaluate(
    circuit: &Circuit,
    gate: &Gate,
    known: impl Fn(Wire) -> Option<ir::Op>,
) -> Option<ir::Op> {
    let (&first, &last) = (gate.operands.first()?, gate.operands.last()?);
    let either_is =
        |value| [first, last].into_iter().any(|it| known(it) == Some(ir::Op::Int(value)));
    let ones = if gate.kind == Kind::BOOL { 1 } else { -1 };
    match gate.op {
        Op::Scalar(ir::Op::Binary(BinaryOp::And | BinaryOp::Mul)) if either_is(0) => {
            Some(ir::Op::Int(0))
        }
        Op::Scalar(ir::Op::Binary(BinaryOp::Or)) if either_is(ones) => Some(ir::Op::Int(ones)),
        Op::Scalar(op) => {
            let types = [circuit[first].kind.scalar()?, gate.kind.scalar()?];
            arithmetic(op, [known(first)?, known(last)?], types, 0)
        }
        Op::On { case, .. } => match (known(first), known(last)) {
            (Some(ir::Op::Int(0)), _) => Some(ir::Op::Int(0)),
            (clock, Some(selector)) if selector == ir::Op::Int(case.into()) => clock,
            (_, selector) => selector.map(|_| ir::Op::Int(0)),
        },
        Op::Merge => match (known(first), &gate.operands[1..]) {
            (Some(ir::Op::Int(case)), arms) => known(*arms.get(case as usize).unwrap_or(&last)),
            (_, arms) => {
                known(last).filter(|&value| arms.iter().all(|&arm| known(arm) == Some(value)))
            }
        },
        _ => None,
    }
}
