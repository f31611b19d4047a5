//! Turns data flow into control flow where a branch saves work.

use davit_midend::ir::{self, BinaryOp};
use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::{Circuit, Delay, Gate, Kind, Op, Wire};

/// The fewest gates that are worth a branch around them, which may be mispredicted.
const LEAST_SKIPPED: u32 = 14;

/// The circuit must be in order, and so is the result.
pub fn add_branches(mut circuit: Circuit) -> Circuit {
    short_circuit(&mut circuit);
    if store_only_changes(&mut circuit) { circuit.ordered() } else { circuit }
}

/// `a and b` becomes `if a then b else false` when much is computed only for `b`, and `or` likewise.
fn short_circuit(circuit: &mut Circuit) {
    let users = circuit.users();
    let mut costs: IndexVec<Wire, u32> = IndexVec::with_capacity(circuit.gates.len());
    for gate in &mut circuit.gates {
        let own = |&operand: &Wire| if users[operand].len() == 1 { costs[operand] } else { 0 };
        let cost = match gate.op {
            Op::Scalar(_) | Op::Merge if !gate.operands.is_empty() => {
                gate.operands.iter().map(own).fold(1, u32::saturating_add)
            }
            _ => 0,
        };
        if let (Op::Scalar(ir::Op::Binary(op @ (BinaryOp::And | BinaryOp::Or))), Kind::BOOL) =
            (gate.op, gate.kind)
        {
            let mut operands = [gate.operands[0], gate.operands[1]];
            operands.sort_by_key(own);
            let [cheap, dear] = operands;
            if own(&dear) >= LEAST_SKIPPED {
                let operands = match op {
                    BinaryOp::And => [cheap, Circuit::FALSE, dear],
                    _ => [cheap, dear, Circuit::TRUE],
                };
                *gate = Gate::new(Op::Merge, Kind::BOOL, &operands, gate.position);
            }
        }
        costs.push(cost);
    }
}

/// A delay of `if c then x else` itself becomes a delay of `x` on the clock `c`, provided that `c`
/// is a branch in any case. Says whether any did, in which case the gates are out of order.
fn store_only_changes(circuit: &mut Circuit) -> bool {
    let clocks = circuit.gates.iter_enumerated().filter_map(|(wire, gate)| match gate.op {
        Op::On { case, .. } => Some(((gate.operands[0], gate.operands[1], case), wire)),
        _ => None,
    });
    let (mut clocks, mut changed): (FxHashMap<_, _>, _) = (clocks.collect(), false);
    for wire in circuit.gates.indices() {
        while let Some(Delay { clock, next, .. }) = circuit[wire].as_delay()
            && let (Op::Merge, Kind::Scalar(_), &[selector, otherwise, then]) =
                (circuit[next].op, circuit[next].kind, &circuit[next].operands[..])
            && circuit[selector].kind == Kind::BOOL
            && (otherwise == wire) != (then == wire)
            && [0, 1].iter().any(|&case| clocks.contains_key(&(clock, selector, case)))
        {
            let (case, value) = if otherwise == wire { (1, then) } else { (0, otherwise) };
            let position = circuit[wire].position;
            let on = Gate::new(Op::On { case, cases: 2 }, Kind::BOOL, &[clock, selector], position);
            let on =
                *clocks.entry((clock, selector, case)).or_insert_with(|| circuit.gates.push(on));
            circuit.gates[wire].operands[2..].copy_from_slice(&[on, value]);
            changed = true;
        }
    }
    changed
}
