//! Computes alike float expressions side by side in vectors, as the rows of a matrix product or the
//! filters of a bank are. Each lane does just what its gates did, so no result changes.
//!
//! A gate's *level* is the length of the longest path to it. Only gates of one level share a vector,
//! so no lane needs another, and the circuit gains no cycle.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use davit_midend::ir::{self, BinaryOp, LaneOp, Type};
use index_vec::{IndexVec, index_vec};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::order::Lists;
use super::{Circuit, Gate, Kind, Op, Wire, Wires};

/// Moving lanes in and out lengthens a step's longest path, so it must save this many instructions.
const LEAST_SAVING: i32 = 8;
/// In one tree, and in all that are tried for each gate of the circuit.
const MAX_VECTORS: usize = 200;
const VECTORS_TRIED: usize = 4;

/// The circuit must be in order, and so is the result.
pub fn vectorize(mut circuit: Circuit) -> Circuit {
    if circuit.gates.iter().filter(|gate| is_arithmetic(gate)).count() < 2 * LEAST_SAVING as usize {
        return circuit;
    }
    let (mut shapes, users, count) = (shapes(&circuit), circuit.users(), circuit.gates.len());
    let mut groups = IndexMap::<_, Vec<Wire>, FxBuildHasher>::default();
    for (wire, shape) in shapes.iter_enumerated().filter(|(_, shape)| shape.is_candidate) {
        groups.entry((Reverse(shape.level), shape.hash)).or_default().push(wire);
    }
    groups.sort_by_key(|&(level, _), _| level);
    let mut budget = VECTORS_TRIED * count;
    for group in groups.values_mut() {
        group.retain(|&wire| shapes[wire].is_candidate);
        let is_single =
            group.first().is_some_and(|&it| circuit[it].kind == Kind::Scalar(Type::F32));
        let (ty, width) = if is_single { (Type::F32x4, 4) } else { (Type::F64x2, 2) };
        for roots in group.chunks(width).filter(|roots| roots.len() > 1) {
            let mut tree = Tree { ty, vectors: IndexMap::default() };
            if budget > 0 {
                // Spare lanes repeat the last.
                let lanes = (0..width).map(|lane| roots[lane.min(roots.len() - 1)]);
                tree.plan(lanes.collect(), &circuit, &shapes, 0);
                budget = budget.saturating_sub(tree.vectors.len());
            }
            if tree.saving(&users) >= LEAST_SAVING {
                tree.members().for_each(|wire| shapes[wire].is_candidate = false);
                tree.build(&mut circuit);
            }
        }
    }
    if circuit.gates.len() > count { circuit.ordered() } else { circuit }
}

fn is_arithmetic(gate: &Gate) -> bool {
    use BinaryOp::{FloatAdd, FloatDiv, FloatMul, FloatSub};
    matches!(gate.op, Op::Scalar(ir::Op::Binary(FloatAdd | FloatSub | FloatMul | FloatDiv)))
}

#[derive(Clone, Copy)]
struct Shape {
    level: u32,
    /// Of the arithmetic under the gate, whatever that starts from.
    hash: u64,
    /// It is arithmetic that is done at every instant, and is in no vector yet.
    is_candidate: bool,
    /// It can be computed early: it needs no call, and no read that a test keeps in range.
    is_movable: bool,
}

fn shapes(circuit: &Circuit) -> IndexVec<Wire, Shape> {
    let mut is_always_needed = index_vec![false; circuit.gates.len()];
    for gate in &circuit.gates {
        if let (Op::Delay | Op::Output { .. }, &[.., Circuit::TRUE, value]) =
            (gate.op, &gate.operands[..])
        {
            is_always_needed[value] = true;
        }
    }
    for (wire, gate) in circuit.gates.iter_enumerated().rev() {
        let count = match gate.op {
            _ if !is_always_needed[wire] => 0,
            Op::Scalar(_) => gate.operands.len(),
            // What follows an arrow is as good as always needed.
            Op::Merge => 1 + usize::from(circuit[gate.operands[0]].is_start()),
            _ => 0,
        };
        gate.operands[..count].iter().for_each(|&operand| is_always_needed[operand] = true);
    }
    let mut shapes = IndexVec::<Wire, Shape>::with_capacity(circuit.gates.len());
    for (gate, is_needed) in circuit.gates.iter().zip(is_always_needed) {
        let below = gate.instant_operands().iter().map(|&operand| shapes[operand].level + 1).max();
        let parts =
            is_arithmetic(gate).then(|| (gate.op, sides(gate, &shapes).map(|it| shapes[it].hash)));
        let is_movable = match gate.op {
            Op::Call { .. } => false,
            Op::Read if circuit[gate.operands[1]].as_int().is_none() => false,
            _ => gate.instant_operands().iter().all(|&operand| shapes[operand].is_movable),
        };
        shapes.push(Shape {
            is_movable,
            level: below.unwrap_or(0),
            hash: FxBuildHasher.hash_one((parts, gate.kind, gate.constant().is_some())),
            is_candidate: is_needed && is_movable && parts.is_some(),
        });
    }
    shapes
}

/// The operands, in an order that is the same for gates that are alike.
fn sides(gate: &Gate, shapes: &IndexVec<Wire, Shape>) -> [Wire; 2] {
    let mut sides = [gate.operands[0], gate.operands[1]];
    if gate.op.commutes() {
        sides.sort_by_key(|&it| (Reverse(shapes[it].level), shapes[it].hash));
    }
    sides
}

/// How the wires of a vector's lanes come to be in it.
enum Plan {
    Constant,
    /// The first is copied to every lane, and those that differ are then put in.
    Gather,
    /// One operation on the vectors with these numbers.
    Compute([usize; 2]),
}

struct Tree {
    ty: Type,
    /// Operands come before their users.
    vectors: IndexMap<Wires, Plan, FxBuildHasher>,
}

impl Tree {
    fn plan(
        &mut self,
        lanes: Wires,
        circuit: &Circuit,
        shapes: &IndexVec<Wire, Shape>,
        depth: usize,
    ) -> usize {
        if let Some(number) = self.vectors.get_index_of(&lanes) {
            return number;
        }
        let first = lanes[0];
        let is_alike = |&it: &Wire| {
            shapes[it].is_candidate
                && (circuit[it].op, shapes[it].level) == (circuit[first].op, shapes[first].level)
        };
        let plan = if lanes.iter().all(|&it| circuit[it].constant().is_some()) {
            Plan::Constant
        } else if lanes.iter().all(is_alike)
            && lanes.iter().any(|&it| it != first)
            && depth + self.vectors.len() < MAX_VECTORS
        {
            Plan::Compute([0, 1].map(|side| {
                let operands = lanes.iter().map(|&it| sides(&circuit[it], shapes)[side]);
                self.plan(operands.collect(), circuit, shapes, depth + 1)
            }))
        } else {
            Plan::Gather
        };
        self.vectors.insert_full(lanes, plan).0
    }

    /// The gates that the tree takes the place of.
    fn members(&self) -> impl Iterator<Item = Wire> {
        let computed = self.vectors.iter().filter(|(_, plan)| matches!(plan, Plan::Compute(_)));
        computed.flat_map(|(lanes, _)| lanes.iter().copied())
    }

    fn saving(&self, users: &Lists<Wire, (Wire, u32)>) -> i32 {
        let members: FxHashSet<_> = self.members().collect();
        let leaves_tree = |&&it: &&Wire| users[it].iter().any(|(user, _)| !members.contains(user));
        let cost = |(lanes, plan): (&Wires, &Plan)| match plan {
            Plan::Constant => 0,
            Plan::Gather => 1 + lanes.iter().filter(|&&it| it != lanes[0]).count(),
            Plan::Compute(_) => 1,
        };
        let costs = self.vectors.iter().map(cost).sum::<usize>()
            + members.iter().filter(leaves_tree).count();
        members.len() as i32 - costs as i32
    }

    fn build(&self, circuit: &mut Circuit) {
        let mut built: Vec<Wire> = Vec::new();
        for (lanes, plan) in &self.vectors {
            let Gate { op, position, .. } = circuit[lanes[0]];
            let add = |circuit: &mut Circuit, op, operands: &[Wire]| {
                circuit.gates.push(Gate::new(op, Kind::Scalar(self.ty), operands, position))
            };
            let vector = match *plan {
                Plan::Constant => {
                    let number = |lane: usize| match circuit[lanes[lane]].constant() {
                        Some(ir::Op::Float(bits)) => f64::from_bits(bits),
                        other => unreachable!("{other:?} is not a float"),
                    };
                    let constant = ir::Op::vector(self.ty, number);
                    add(circuit, Op::Scalar(constant), &[])
                }
                Plan::Gather => {
                    let splat = add(circuit, lane_op(LaneOp::Splat), &lanes[..1]);
                    let others = lanes.iter().zip(0..).filter(|&(&it, _)| it != lanes[0]);
                    others.fold(splat, |all, (&it, lane)| {
                        add(circuit, lane_op(LaneOp::Insert(lane)), &[all, it])
                    })
                }
                Plan::Compute(operands) => add(circuit, op, &operands.map(|it| built[it])),
            };
            built.push(vector);
        }
        for ((lanes, plan), vector) in self.vectors.iter().zip(built) {
            for (&wire, lane) in lanes.iter().zip(0..).filter(|_| matches!(plan, Plan::Compute(_)))
            {
                let Gate { kind, position, .. } = circuit[wire];
                circuit.gates[wire] =
                    Gate::new(lane_op(LaneOp::Extract(lane)), kind, &[vector], position);
            }
        }
    }
}

fn lane_op(op: LaneOp) -> Op {
    Op::Scalar(ir::Op::Lanes(op))
}
