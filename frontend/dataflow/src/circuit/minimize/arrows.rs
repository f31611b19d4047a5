//! Removes an arrow by choosing the first value of a `pre` under it, which nothing else can see.
//!
//! ```text
//! 1 -> pre n + 1              =>   (0 fby n) + 1
//! x -> pre s + x              =>   (-0.0 fby s) + x
//! false -> b and not pre b    =>   b and not (true fby b)
//! ```
//!
//! A step then has no flag to test, and with the last of its arrows the flag leaves the state.

use davit_midend::ir::{self, BinaryOp};
use davit_midend::passes::arithmetic;
use index_vec::{IndexVec, index_vec};

use crate::circuit::{Circuit, Gate, Kind, Op, Wire};

/// How many gates may lie between an arrow and the delay.
const MAX_DEPTH: u32 = 4;

/// Says whether any arrow went. The gates are then out of order.
pub fn absorb(circuit: &mut Circuit) -> bool {
    let (mut uses, mut changed) = (uses(circuit), false);
    let is_total = totals(circuit);
    for wire in is_total.indices() {
        let (Op::Merge, &[start, later, first]) = (circuit[wire].op, &circuit[wire].operands[..])
        else {
            continue;
        };
        if circuit[start].is_start() && is_total[later] {
            let wanted = circuit[first].constant().map_or(Wanted::Wire(first), Wanted::Constant);
            if (Solver { circuit, uses: &mut uses, start }).solve(later, wanted, MAX_DEPTH) {
                circuit.gates[wire].become_copy_of(later);
                changed = true;
            }
        }
    }
    changed
}

/// The delays whose first value nothing can see. The circuit must be in order.
pub fn hidden_starts(circuit: &Circuit) -> IndexVec<Wire, bool> {
    let clock = |gate: &Gate| gate.as_delay().map(|delay| delay.clock);
    let is_hidden =
        |(gate, used)| matches!(used, Use::After(start) if clock(&circuit[start]) == clock(gate));
    circuit.gates.iter().zip(uses(circuit)).map(is_hidden).collect()
}

#[derive(Clone, Copy, PartialEq)]
enum Use {
    None,
    /// Only while this start flag is false.
    After(Wire),
    Any,
}

fn uses(circuit: &Circuit) -> IndexVec<Wire, Use> {
    let mut uses = index_vec![Use::None; circuit.gates.len()];
    for gate in circuit.gates.iter().filter(|it| !matches!(it.op, Op::Scalar(_) | Op::Merge)) {
        gate.operands.iter().for_each(|&operand| uses[operand] = Use::Any);
    }
    for (wire, gate) in circuit.gates.iter_enumerated().rev() {
        for (place, &operand) in gate.operands.iter().enumerate() {
            let is_later =
                gate.op == Op::Merge && place == 1 && circuit[gate.operands[0]].is_start();
            let own = if is_later { Use::After(gate.operands[0]) } else { uses[wire] };
            uses[operand] = match (uses[operand], own) {
                (Use::None, only) | (only, Use::None) => only,
                (earlier, _) if earlier == own => own,
                _ => Use::Any,
            };
        }
    }
    uses
}

/// The wires that can be computed at any instant. A read cannot, if a test keeps it in range.
fn totals(circuit: &Circuit) -> IndexVec<Wire, bool> {
    let mut is_total = IndexVec::with_capacity(circuit.gates.len());
    for gate in &circuit.gates {
        is_total.push(match gate.op {
            Op::Delay | Op::Input { .. } => true,
            Op::Scalar(_) | Op::Merge => gate.operands.iter().all(|&operand| is_total[operand]),
            _ => false,
        });
    }
    is_total
}

#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    Wire(Wire),
    Constant(ir::Op),
}

struct Solver<'a> {
    circuit: &'a mut Circuit,
    uses: &'a mut IndexVec<Wire, Use>,
    start: Wire,
}

impl Solver<'_> {
    /// Tries to make `wire` have the wanted value whenever the start flag is set.
    fn solve(&mut self, wire: Wire, wanted: Wanted, depth: u32) -> bool {
        let gate = &self.circuit[wire];
        match (gate.op, &gate.operands[..], wanted) {
            (Op::Delay, _, Wanted::Constant(value)) => self.begin_with(wire, value),
            (Op::Scalar(ir::Op::Binary(op)), &[left, right], _) if depth > 0 => {
                let sides = [Some((right, left)), gate.op.commutes().then_some((left, right))];
                let by_constant = self.undo(op, right, wanted).map(|value| (left, value));
                let by_either = sides.into_iter().flatten().filter_map(|(free, other)| {
                    Some((free, self.operand_for(op, gate.kind, other, wanted)?))
                });
                let ways: Vec<_> = by_constant.into_iter().chain(by_either).collect();
                ways.into_iter().any(|(free, it)| self.solve(free, Wanted::Constant(it), depth - 1))
            }
            _ => false,
        }
    }

    fn begin_with(&mut self, delay: Wire, value: ir::Op) -> bool {
        let (Some(own), Some(start)) =
            (self.circuit[delay].as_delay(), self.circuit[self.start].as_delay())
        else {
            return false;
        };
        if self.uses[delay] != Use::After(self.start) || own.reset != Circuit::NEVER {
            let has_value = self.circuit[own.initial].constant() == Some(value);
            return has_value && (own.reset, own.clock) == (start.reset, start.clock);
        }
        if own.clock == start.clock {
            let Gate { kind, position, .. } = self.circuit[delay];
            let initial =
                self.circuit.gates.push(Gate::new(Op::Scalar(value), kind, &[], position));
            self.circuit.gates[delay].operands[..2].copy_from_slice(&[start.reset, initial]);
            self.uses[delay] = Use::Any;
        }
        own.clock == start.clock
    }

    /// The `x` for which `x op right` is as wanted, when both of those are constants.
    fn undo(&self, op: BinaryOp, right: Wire, wanted: Wanted) -> Option<ir::Op> {
        let (Wanted::Constant(result), gate) = (wanted, &self.circuit[right]) else { return None };
        let (ty, right) = (gate.kind.scalar()?, gate.constant()?);
        let inverse = match op {
            BinaryOp::Add => BinaryOp::Sub,
            BinaryOp::Xor => BinaryOp::Xor,
            BinaryOp::FloatAdd => BinaryOp::FloatSub,
            BinaryOp::FloatSub => BinaryOp::FloatAdd,
            _ => return None,
        };
        let apply = |op, left| arithmetic(ir::Op::Binary(op), [left, right], [ty; 2], 0);
        apply(inverse, result).filter(|&left| apply(op, left) == Some(result))
    }

    /// The `x` for which `other op x` is as wanted, whatever `other` is.
    fn operand_for(&self, op: BinaryOp, kind: Kind, other: Wire, wanted: Wanted) -> Option<ir::Op> {
        use BinaryOp::*;
        use ir::Op::{Float, Int};
        let (ones, is_other) = (if kind == Kind::BOOL { 1 } else { -1 }, Wanted::Wire(other));
        match op {
            Add | Sub | Or | Xor if wanted == is_other => Some(Int(0)),
            And if wanted == is_other => Some(Int(ones)),
            Mul if wanted == is_other => Some(Int(1)),
            FloatAdd if wanted == is_other => Some(Float((-0f64).to_bits())),
            And | Mul if wanted == Wanted::Constant(Int(0)) => Some(Int(0)),
            Or if wanted == Wanted::Constant(Int(ones)) => Some(Int(ones)),
            _ => None,
        }
    }
}
