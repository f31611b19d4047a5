//! Works out the instants at which each stream is computed, which are those at which it can trap.
//!
//! This follows the source text alone, so that no optimisation changes what traps.

use index_vec::{IndexVec, define_index_type, index_vec};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Builder, Instance};
use crate::circuit::{Kind, Op, Wire};
use crate::clocked::{Binary, Call, ClockId, Equations, Operation, StreamId, Type};

define_index_type! { struct DemandId = u32; }

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Demand {
    Always(ClockId),
    /// Where the user is computed, and `case` chooses this operand of it.
    Arm {
        outer: DemandId,
        user: StreamId,
        case: u32,
    },
}

pub struct Demands {
    of: IndexVec<StreamId, Option<DemandId>>,
    /// Each has its wire once it has been asked for.
    all: IndexMap<Demand, Option<Wire>, FxBuildHasher>,
}

impl Demands {
    /// `order` has operands before their users. A call that `is_lazy` is treated as an operator.
    pub fn new(equations: &Equations, order: &[StreamId], is_lazy: impl Fn(&Call) -> bool) -> Self {
        let of = index_vec![None; equations.streams.len()];
        let mut demands = Demands { of, all: IndexMap::default() };
        for &id in order.iter().rev() {
            let stream = &equations.streams[id];
            let always = demands.intern(Demand::Always(stream.clock));
            let is_eager = match &stream.operation {
                Operation::Call(call) => !is_lazy(call),
                Operation::Pre | Operation::Print { .. } => true,
                _ => stream.name.is_some(),
            };
            let own = demands.of[id].filter(|_| !is_eager).unwrap_or(always);
            demands.of[id] = Some(own);
            for (place, &operand) in stream.operands.iter().enumerate() {
                let case = match (&stream.operation, place) {
                    // What is delayed is needed at every instant, and may have been visited.
                    (Operation::Pre, _) | (Operation::Fby { .. }, 1) => continue,
                    (Operation::If, 1..) => Some(2 - place),
                    (Operation::Merge, 1..) => Some(place - 1),
                    (Operation::Arrow { .. } | Operation::Fby { .. }, _) => Some(1 - place),
                    (Operation::Binary(op), 1) if stream.ty == Type::Bool => match op {
                        Binary::And | Binary::Implies => Some(1),
                        Binary::Or => Some(0),
                        _ => None,
                    },
                    _ => None,
                };
                let wanted = case.map_or(own, |case| {
                    demands.intern(Demand::Arm { outer: own, user: id, case: case as u32 })
                });
                let demand = match demands.of[operand] {
                    Some(other) if !demands.agree(equations, other, wanted) => {
                        demands.intern(Demand::Always(equations.streams[operand].clock))
                    }
                    _ => wanted,
                };
                demands.of[operand] = Some(demand);
            }
        }
        demands
    }

    fn intern(&mut self, demand: Demand) -> DemandId {
        let entry = self.all.entry(demand);
        let id = DemandId::new(entry.index());
        entry.or_insert(None);
        id
    }

    fn get(&self, id: DemandId) -> (Demand, Option<Wire>) {
        let (&demand, &wire) = self.all.get_index(id.index()).expect("it was interned");
        (demand, wire)
    }

    /// The parts of a tuple have users of their own, which make the same choices.
    fn agree(&self, equations: &Equations, mut one: DemandId, mut other: DemandId) -> bool {
        while one != other {
            let (
                Demand::Arm { outer, user, case },
                Demand::Arm { outer: beside, user: peer, case: same },
            ) = (self.get(one).0, self.get(other).0)
            else {
                return false;
            };
            let (user, peer) = (&equations.streams[user], &equations.streams[peer]);
            let is_arrow =
                matches!(user.operation, Operation::Arrow { .. } | Operation::Fby { .. });
            let same_selector = if is_arrow {
                user.clock == peer.clock
            } else {
                user.operands[0] == peer.operands[0]
            };
            if case != same || user.operation != peer.operation || !same_selector {
                return false;
            }
            (one, other) = (outer, beside);
        }
        true
    }
}

impl Builder<'_> {
    /// The clock at whose instants a stream is computed.
    pub(super) fn demand(&mut self, instance: &mut Instance, id: StreamId) -> Wire {
        let mut demand = instance.demands.of[id].expect("every stream has a demand");
        let mut arms = Vec::new();
        let mut clock = loop {
            match instance.demands.get(demand) {
                (_, Some(wire)) => break wire,
                (Demand::Always(clock), _) => break self.clock(instance, clock),
                (Demand::Arm { outer, user, case }, _) => {
                    arms.push((demand, user, case));
                    demand = outer;
                }
            }
        };
        for (demand, user, case) in arms.into_iter().rev() {
            let user = &instance.equations.streams[user];
            clock = match &user.operation {
                Operation::Arrow { resets } | Operation::Fby { resets } => {
                    let start = self.start(instance, user, resets);
                    self.add(Op::On { case, cases: 2 }, Kind::BOOL, &[clock, start])
                }
                _ => self.on(instance, clock, user.operands[0], case),
            };
            instance.demands.all[demand.index()] = Some(clock);
        }
        clock
    }
}
