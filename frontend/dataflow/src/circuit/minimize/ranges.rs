//! Bounds integer streams through their delays, which the midend cannot, since it sees one step.
//!
//! ```text
//! k = 0 fby (k + 1) % n    stays within 0..n, so the remainder is a comparison,
//! v[k]                     and the index needs no check.
//! ```

use davit_midend::ir::{BinaryOp, IntCondition};
use index_vec::{IndexVec, index_vec};

use crate::circuit::{Circuit, Gate, Kind, Op, Wire};

/// The least and the greatest value. A wire has none until one is found that it can take.
type Range = (i64, i64);
type Ranges = IndexVec<Wire, Option<Range>>;

const ANY: Range = (i32::MIN as i64, i32::MAX as i64);
/// A range that grows more often than this is given up, so the time is linear.
const MAX_GROWTHS: u8 = 4;

/// Says whether any gate changed. The gates are then out of order.
pub fn simplify(circuit: &mut Circuit) -> bool {
    let remainder = Op::binary(BinaryOp::SignedRem);
    if circuit.gates.iter().all(|gate| gate.op != remainder) {
        return false;
    }
    let (ranges, mut changed) = (find(circuit), false);
    for wire in ranges.indices() {
        let (Gate { op, position, .. }, &[left, right]) =
            (circuit[wire].clone(), &circuit[wire].operands[..])
        else {
            continue;
        };
        let (Some((0.., greatest)), Some(limit)) = (ranges[left], circuit[right].as_int()) else {
            continue;
        };
        let below = Op::compare(IntCondition::Below);
        let mut add = |op, kind, operands: &[Wire]| {
            circuit.gates.push(Gate::new(op, kind, operands, position))
        };
        let simpler = match op {
            _ if op == below && greatest < limit => Circuit::TRUE,
            _ if op == remainder && greatest < limit => left,
            _ if op == remainder && greatest < 2 * limit && limit.count_ones() > 1 => {
                let is_reduced = add(below, Kind::BOOL, &[left, right]);
                let reduced = add(Op::binary(BinaryOp::Sub), Kind::INT, &[left, right]);
                add(Op::Merge, Kind::INT, &[is_reduced, reduced, left])
            }
            _ if op == remainder && limit.count_ones() == 1 => {
                let mask = add(Op::int(limit - 1), Kind::INT, &[]);
                add(Op::binary(BinaryOp::And), Kind::INT, &[left, mask])
            }
            _ => continue,
        };
        circuit.gates[wire].become_copy_of(simpler);
        changed = true;
    }
    changed
}

fn find(circuit: &Circuit) -> Ranges {
    let users = circuit.users();
    let mut ranges: Ranges = index_vec![None; circuit.gates.len()];
    let mut growths = index_vec![0; circuit.gates.len()];
    let mut stale: Vec<_> = circuit.gates.indices().rev().collect();
    while let Some(wire) = stale.pop() {
        let range = hull([ranges[wire], bound(circuit, wire, &ranges)]);
        if circuit[wire].kind == Kind::INT && range != ranges[wire] {
            growths[wire] += 1;
            ranges[wire] = if growths[wire] > MAX_GROWTHS { Some(ANY) } else { range };
            stale.extend(users[wire].iter().map(|&(user, _)| user));
        }
    }
    ranges
}

fn bound(circuit: &Circuit, wire: Wire, ranges: &Ranges) -> Option<Range> {
    let gate = &circuit[wire];
    let range = match (gate.op, &gate.operands[..]) {
        _ if let Some(value) = gate.as_int() => (value, value),
        (Op::Delay, &[_, initial, _, next]) => hull([ranges[initial], ranges[next]])?,
        (Op::Merge, [_, arms @ ..]) if arms.len() <= 8 => {
            hull(arms.iter().map(|&arm| ranges[arm]))?
        }
        (op, &[left, right]) if op == Op::binary(BinaryOp::Add) => {
            let (left, right) = (ranges[left]?, ranges[right]?);
            (left.0 + right.0, left.1 + right.1)
        }
        (op, &[left, right])
            if op == Op::binary(BinaryOp::SignedRem)
                && let Some(divisor) = circuit[right].as_int() =>
        {
            let greatest = (divisor.abs() - 1).max(0);
            (if ranges[left]?.0 < 0 { -greatest } else { 0 }, greatest)
        }
        _ => ANY,
    };
    Some(if ANY.0 <= range.0 && range.1 <= ANY.1 { range } else { ANY })
}

fn hull(ranges: impl IntoIterator<Item = Option<Range>>) -> Option<Range> {
    ranges.into_iter().flatten().reduce(|one, other| (one.0.min(other.0), one.1.max(other.1)))
}
