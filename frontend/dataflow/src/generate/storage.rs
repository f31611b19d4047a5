//! Decides where a node's state lies, and where its blocks do during a step.

use std::cmp::Reverse;

use davit_midend::ir::Type;
use index_vec::{IndexVec, index_vec};
use smallvec::{SmallVec, smallvec};

use super::schedule::{Action, Schedule};
use crate::circuit::{Circuit, Kind, Op, Wire};
use crate::clocked::NodeId;

/// Memory that is handed out from its start. The size saturates, so that a limit can be checked.
#[derive(Clone, Copy)]
pub struct Area {
    pub size: u32,
    pub align: u32,
}

impl Area {
    pub const EMPTY: Area = Area { size: 0, align: 1 };

    /// Room for a value of this size, which is a multiple of its alignment.
    pub fn of(size: u32) -> Area {
        Area { size, align: 1 << size.trailing_zeros().min(3) }
    }

    pub fn take(&mut self, part: Area) -> u32 {
        let offset = self.size.checked_next_multiple_of(part.align).unwrap_or(u32::MAX);
        *self = Area { size: offset.saturating_add(part.size), align: self.align.max(part.align) };
        offset
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    State(u32),
    Frame(u32),
}

pub struct Storage {
    pub state: Area,
    pub frame: Area,
    /// Each delay and each call that has state, with its offset, in the order of their offsets.
    pub members: Vec<(Wire, u32)>,
    /// The same by wire.
    pub offsets: IndexVec<Wire, u32>,
    /// Where each block is, unless it is a view of another.
    pub places: IndexVec<Wire, Option<Place>>,
}

/// How a scalar delay lies in the state. A boolean that feeds itself takes a word, which recent
/// processors pass from a store to a load at once, where a byte waits several cycles.
pub fn stored_type(circuit: &Circuit, delay: Wire) -> Type {
    const MAX_SEARCHED: usize = 32;
    let ty = circuit[delay].kind.scalar().expect("the delay is a scalar");
    let mut feeding: SmallVec<[_; MAX_SEARCHED]> = smallvec![circuit[delay].operands[3]];
    for index in 0..if ty == Type::I8 { MAX_SEARCHED } else { 0 } {
        match feeding.get(index) {
            Some(&wire) if wire == delay => return Type::I32,
            Some(&wire) if circuit[wire].op != Op::Delay => {
                feeding.extend_from_slice(&circuit[wire].operands)
            }
            _ => {}
        }
    }
    ty
}

impl Storage {
    /// `states` has the state of each node that the circuit calls.
    pub fn new(circuit: &Circuit, schedule: &Schedule, states: &IndexVec<NodeId, Area>) -> Self {
        let area = |(wire, gate): (Wire, &crate::circuit::Gate)| match (gate.op, gate.kind) {
            (Op::Delay, Kind::Scalar(_)) => {
                Some((wire, Area::of(stored_type(circuit, wire).bytes())))
            }
            (Op::Delay, Kind::Block(size)) => Some((wire, Area::of(size))),
            (Op::Call { callee, iteration, .. }, _) if states[callee].size > 0 => {
                let size = states[callee].size.saturating_mul(iteration.map_or(1, |it| it.count));
                Some((wire, Area { size, ..states[callee] }))
            }
            _ => None,
        };
        let mut areas: Vec<_> = circuit.gates.iter_enumerated().filter_map(area).collect();
        areas.sort_by_key(|&(wire, area)| {
            (circuit[wire].kind.scalar().is_none(), Reverse(area.align))
        });
        let mut state = Area::EMPTY;
        let members: Vec<_> =
            areas.into_iter().map(|(wire, area)| (wire, state.take(area))).collect();
        state.take(Area { size: 0, ..state });

        let mut offsets = index_vec![0; circuit.gates.len()];
        let mut places = index_vec![None; circuit.gates.len()];
        for &(wire, offset) in &members {
            offsets[wire] = offset;
            if circuit[wire].op == Op::Delay && circuit[wire].kind.scalar().is_none() {
                places[wire] = Some(Place::State(offset));
            }
        }
        let mut storage = Storage { state, frame: Area::EMPTY, members, offsets, places };
        storage.place_blocks(circuit, schedule);
        storage
    }

    /// A write takes over the memory of its operand if nothing reads that afterwards.
    fn place_blocks(&mut self, circuit: &Circuit, schedule: &Schedule) {
        let mut turns = index_vec![(0, None); circuit.gates.len()];
        let mut stores = index_vec![None; circuit.gates.len()];
        for (turn, task) in schedule.tasks.iter().enumerate() {
            match task.action {
                Action::Compute(wire) => turns[wire] = (turn, Some(task.region)),
                Action::Store(delay) => stores[delay] = Some(task.region),
                Action::Move { .. } => {}
            }
        }
        let users = circuit.users();
        let mut heirs = index_vec![None; circuit.gates.len()];
        for block in
            circuit.gates.indices().filter(|&wire| matches!(circuit[wire].kind, Kind::Block(_)))
        {
            let is_reader =
                |user: Wire| circuit[user].op == Op::Read && circuit[user].kind.scalar().is_some();
            let mut others = users[block].iter().filter(|&&(user, _)| !is_reader(user));
            if let (Some(&(write, 0)), None) = (others.next(), others.next())
                && circuit[write].op == Op::Write
                && users[block].iter().all(|&(user, _)| turns[user].0 <= turns[write].0)
            {
                heirs[block] = Some(write);
            }
        }

        for (wire, gate) in circuit.gates.iter_enumerated() {
            let Kind::Block(size) = gate.kind else { continue };
            let chain = || std::iter::successors(heirs[wire], |&write| heirs[write]);
            match gate.as_delay() {
                // State is updated in place if the result is stored whenever it is computed.
                Some(delay) => {
                    let length =
                        chain().position(|write| write == delay.next).map_or(0, |last| last + 1);
                    if chain().take(length).all(|write| turns[write].1 == stores[wire]) {
                        chain()
                            .take(length)
                            .for_each(|write| self.places[write] = self.places[wire]);
                    }
                }
                None if matches!(gate.op, Op::Write | Op::Fill | Op::Call { .. })
                    && self.places[wire].is_none() =>
                {
                    let place = Some(Place::Frame(self.frame.take(Area { size, align: 8 })));
                    [wire].into_iter().chain(chain()).for_each(|block| self.places[block] = place);
                }
                None => {}
            }
        }
    }
}
