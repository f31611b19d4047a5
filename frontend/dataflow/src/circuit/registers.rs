//! Gives delays the form in which they are stored.

use index_vec::IndexVec;

use super::{Circuit, Delay, Gate, Kind, Op, Wire};

/// The circuit must be in order, and so is the result.
pub fn form_registers(mut circuit: Circuit) -> Circuit {
    fuse_arrows(&mut circuit);
    let mut circuit = circuit.ordered();
    if separate_blocks(&mut circuit) { circuit.ordered() } else { circuit }
}

/// `k -> pre x` becomes one delay that starts as `k`, unless `pre x` has other users.
fn fuse_arrows(circuit: &mut Circuit) {
    let users = circuit.users();
    let fused = |wire| {
        let (pre, delay) = circuit.as_followed_by(wire)?;
        (users[pre].len() == 1 && is_constant(circuit, delay.initial)).then_some((wire, delay))
    };
    let fused: Vec<_> = circuit.gates.indices().filter_map(fused).collect();
    for (wire, Delay { reset, initial, clock, next }) in fused {
        let gate = &mut circuit.gates[wire];
        *gate = Gate::new(Op::Delay, gate.kind, &[reset, initial, clock, next], gate.position);
    }
}

fn is_constant(circuit: &Circuit, wire: Wire) -> bool {
    let gate = &circuit[wire];
    match gate.op {
        Op::Fill => is_constant(circuit, gate.operands[0]),
        op => matches!(op, Op::Pooled(_)) || gate.constant().is_some(),
    }
}

/// The delays whose memory a block may be a view of.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Viewed {
    None,
    One(Wire),
    Several,
}

/// Blocks are stored one after another, so one that may be a view of another delay is copied first.
fn separate_blocks(circuit: &mut Circuit) -> bool {
    let mut viewed: IndexVec<Wire, Viewed> = IndexVec::with_capacity(circuit.gates.len());
    for (wire, gate) in circuit.gates.iter_enumerated() {
        let join = |one, other| match (one, other) {
            (Viewed::None, only) | (only, Viewed::None) => only,
            _ if one == other => one,
            _ => Viewed::Several,
        };
        viewed.push(match (gate.kind, gate.op) {
            (Kind::Block(_), Op::Delay) => Viewed::One(wire),
            (Kind::Block(_), Op::Read | Op::Merge) => {
                gate.operands.iter().map(|&operand| viewed[operand]).fold(Viewed::None, join)
            }
            _ => Viewed::None,
        });
    }
    for wire in viewed.indices() {
        let Some(Delay { next, .. }) = circuit[wire].as_delay() else { continue };
        if ![Viewed::None, Viewed::One(wire)].contains(&viewed[next]) {
            let Gate { kind, position, .. } = circuit[wire];
            let mut add = |op, kind, operands: &[Wire]| {
                circuit.gates.push(Gate::new(op, kind, operands, position))
            };
            let (empty, start) = (add(Op::Undefined, kind, &[]), add(Op::int(0), Kind::INT, &[]));
            let copy = add(Op::Write, kind, &[empty, start, next, Circuit::TRUE]);
            circuit.gates[wire].operands[3] = copy;
        }
    }
    circuit.gates.len() > viewed.len()
}
