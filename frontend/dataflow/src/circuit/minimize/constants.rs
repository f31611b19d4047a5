//! Finds streams that never change, such as `x = 0 fby 2 * x`.
//!
//! Every delay is first taken to keep its initial value. One whose next value may differ is then
//! given up, with all that depends on it. What is left is constant, by induction over instants.

use davit_midend::ir;
use index_vec::IndexVec;

use crate::circuit::fold::evaluate;
use crate::circuit::{Circuit, Delay, Gate, Op, Wire};

type Values = IndexVec<Wire, Option<ir::Op>>;

/// Replaces such streams by their values, and says whether there were any.
pub fn propagate(circuit: &mut Circuit) -> bool {
    let mut values = Values::with_capacity(circuit.gates.len());
    let mut doubtful = Vec::new();
    for (wire, gate) in circuit.gates.iter_enumerated() {
        let delay = as_delay(circuit, wire);
        doubtful.extend(delay.map(|_| wire));
        values.push(match delay {
            Some(delay) => values[delay.initial],
            None => gate.constant().or_else(|| evaluate(circuit, gate, |wire| values[wire])),
        });
    }

    let users = circuit.users();
    while let Some(wire) = doubtful.pop() {
        if values[wire].is_none() || holds(circuit, wire, &values) {
            continue;
        }
        values[wire] = None;
        for &(user, _) in &users[wire] {
            doubtful.push(user);
            // `first -> pre x` depends on `x` even once `pre x` has been given up.
            if circuit[user].op == Op::Delay {
                doubtful.extend(users[user].iter().map(|&(arrow, _)| arrow));
            }
        }
    }

    let mut changed = false;
    for (gate, value) in circuit.gates.iter_mut().zip(values) {
        if let (Some(value), None) = (value, gate.constant()) {
            *gate = Gate::new(Op::Scalar(value), gate.kind, &[], gate.position);
            changed = true;
        }
    }
    changed
}

fn as_delay(circuit: &Circuit, wire: Wire) -> Option<Delay> {
    circuit[wire].as_delay().or_else(|| Some(circuit.as_followed_by(wire)?.1))
}

fn holds(circuit: &Circuit, wire: Wire, values: &Values) -> bool {
    let value = values[wire];
    match as_delay(circuit, wire) {
        Some(Delay { initial, clock, next, .. }) => {
            values[initial] == value
                && (values[next] == value || values[clock] == Some(ir::Op::Int(0)))
        }
        None => evaluate(circuit, &circuit[wire], |wire| values[wire]) == value,
    }
}
