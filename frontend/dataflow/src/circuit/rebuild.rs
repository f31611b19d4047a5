//! Copies the part of a circuit that its sinks depend on, in depth-first order.

use std::collections::VecDeque;

use index_vec::{IndexVec, index_vec};

use super::fold::Folder;
use super::order::Postorder;
use super::{Circuit, Gate, Layout, Op, Pool, Wire};

/// Where each wire went, unless it was not needed.
pub type Renaming = IndexVec<Wire, Option<Wire>>;

/// Drops `Copy` gates and the labels. Given `tables`, it also simplifies and shares equal gates.
pub fn rebuild(old: &Circuit, tables: Option<(&Layout, &Pool)>) -> (Circuit, Renaming) {
    let mut new = Folder::new(tables, old.gates.len());
    let mut renaming: Renaming = index_vec![None; old.gates.len()];
    let mut search = Postorder::new(old.gates.len());
    let mut roots = VecDeque::from_iter(old.sinks.iter().copied());
    let mut delays = Vec::new();
    while let Some(root) = roots.pop_front() {
        search.start_at(root);
        while let Some(wire) = search.next(|wire| old[wire].instant_operands().iter().copied()) {
            let gate = &old[wire];
            let renamed = |&operand: &Wire| renaming[operand].expect("the circuit is causal");
            let operands = gate.instant_operands().iter().map(renamed).collect();
            let copy = match gate.op {
                _ if wire <= Circuit::CALLER_RESET => wire,
                Op::Delay => {
                    roots.extend(&gate.operands[2..]);
                    delays.push(wire);
                    // Until they are known, its delayed operands match nothing.
                    let mut delay = Gate { operands, ..*gate };
                    delay.operands.extend([Circuit::NEVER; 2]);
                    new.circuit.gates.push(delay)
                }
                _ => new.add(Gate { operands, ..*gate }),
            };
            renaming[wire] = Some(copy);
        }
    }

    let mut new = new.circuit;
    let renamed = |wire: Wire| renaming[wire].expect("it was a root");
    for delay in delays {
        for place in 2..4 {
            new.gates[renamed(delay)].operands[place] = renamed(old[delay].operands[place]);
        }
    }
    let mut is_listed = index_vec![false; new.gates.len()];
    is_listed[Circuit::NEVER] = true;
    let sinks = old.sinks.iter().map(|&sink| renamed(sink));
    new.sinks = sinks.filter(|&sink| !std::mem::replace(&mut is_listed[sink], true)).collect();
    (new, renaming)
}
