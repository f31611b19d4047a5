//! Finds the conditions under which each gate is needed.
//!
//! A region is the instants at which some nested tests have given outcomes. A store or an effect
//! lies in the region of its clock. Any other gate lies in the smallest region that holds all its
//! uses, where a merge uses each operand in that operand's arm. Tests that save too little work are
//! then dropped, and their merges become conditional moves.

use std::ops::Index;

use davit_midend::ir::{self, BinaryOp, FloatCondition, UnaryOp};
use index_vec::{IndexVec, define_index_type, index_vec};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Action, Task, is_clocked, is_free};
use crate::circuit::{Circuit, Gate, Kind, Op, Wire};

define_index_type! { pub struct Region = u32; }
define_index_type! { pub struct TestId = u32; }

/// Bounds the time spent on each gate.
const MAX_DEPTH: u8 = 16;
/// The work that is done in any case rather than risk a mispredicted branch.
const MAX_SPECULATED_COST: u32 = 6;
const MAX_SPECULATED_CASES: u32 = 3;

pub struct Regions {
    /// The test and the outcome that lead to each. The root has none.
    arms: IndexVec<Region, Option<(TestId, u32)>>,
    tests: IndexVec<TestId, Test>,
    test_ids: FxHashMap<(Region, Wire, u32), TestId>,
    arm_ids: FxHashMap<(TestId, u32), Region>,
}

pub struct Test {
    pub selector: Wire,
    pub cases: u32,
    /// It is true only at the first instant.
    is_start: bool,
    /// Whether each outcome of a condition does more than reset or saturate.
    is_busy: [bool; 2],
    parent: Region,
    /// That of its arms.
    depth: u8,
    /// The work in its arms, which is the greatest number if that must not be speculated.
    cost: u32,
}

impl Test {
    /// Such an arm is laid out apart, so that the usual path takes no jump.
    pub fn is_rare(&self, case: u32) -> bool {
        case == 1 && self.cases == 2 && (self.is_start || !self.is_busy[1])
    }
}

impl Index<TestId> for Regions {
    type Output = Test;

    fn index(&self, test: TestId) -> &Test {
        &self.tests[test]
    }
}

impl Regions {
    pub const ROOT: Region = Region::from_raw_unchecked(0);

    /// The tests that lead to a region and their outcomes, from the outermost in.
    pub fn path(&self, region: Region) -> SmallVec<[(TestId, u32); 4]> {
        let mut path: SmallVec<_> =
            self.ancestry(region).filter(|&(test, _)| self.is_kept(test)).collect();
        path.reverse();
        path
    }

    fn ancestry(&self, region: Region) -> impl Iterator<Item = (TestId, u32)> {
        std::iter::successors(self.arms[region], |&(test, _)| self.arms[self[test].parent])
    }

    fn is_kept(&self, test: TestId) -> bool {
        self[test].cost > MAX_SPECULATED_COST
    }

    fn depth(&self, region: Region) -> u8 {
        self.arms[region].map_or(0, |(test, _)| self[test].depth)
    }

    fn parent(&self, region: Region) -> Region {
        self.arms[region].map_or(Regions::ROOT, |(test, _)| self[test].parent)
    }

    fn common(&self, mut one: Region, mut other: Region) -> Region {
        while one != other {
            let deeper = if self.depth(one) > self.depth(other) { &mut one } else { &mut other };
            *deeper = self.parent(*deeper);
        }
        one
    }

    fn known_case(&self, region: Region, selector: Wire) -> Option<u32> {
        self.ancestry(region)
            .find(|&(test, _)| self[test].selector == selector)
            .map(|(_, case)| case)
    }

    fn test(&mut self, circuit: &Circuit, parent: Region, selector: Wire, cases: u32) -> TestId {
        let depth = self.depth(parent) + 1;
        *self.test_ids.entry((parent, selector, cases)).or_insert_with(|| {
            let is_start = circuit[selector].is_start();
            let cost = if is_start || cases > MAX_SPECULATED_CASES { u32::MAX } else { 0 };
            self.tests.push(Test {
                selector,
                cases,
                is_start,
                is_busy: [false; 2],
                parent,
                depth,
                cost,
            })
        })
    }

    fn arm(&mut self, test: TestId, case: u32) -> Region {
        *self.arm_ids.entry((test, case)).or_insert_with(|| self.arms.push(Some((test, case))))
    }

    fn occupy(&mut self, region: Region) {
        let arms: SmallVec<[_; 4]> = self.ancestry(region).collect();
        arms.into_iter()
            .for_each(|(test, case)| self.tests[test].is_busy[case.min(1) as usize] = true);
    }

    fn charge(&mut self, region: Region, cost: u32) {
        if let Some((test, _)) = self.arms[region] {
            self.tests[test].cost = self[test].cost.saturating_add(cost);
        }
    }
}

/// Gives the tasks in no particular order.
pub fn place(circuit: &Circuit) -> (Regions, Vec<Task>) {
    let regions = Regions {
        arms: index_vec![None],
        tests: IndexVec::new(),
        test_ids: FxHashMap::default(),
        arm_ids: FxHashMap::default(),
    };
    let nowhere = || index_vec![None; circuit.gates.len()];
    let mut placer = Placer {
        circuit,
        regions,
        clocks: nowhere(),
        uses: nowhere(),
        steers: index_vec![false; circuit.gates.len()],
        tasks: Vec::new(),
    };
    placer.place_clocked();
    let mut merges = Vec::new();
    for (wire, gate) in circuit.gates.iter_enumerated().rev() {
        match placer.uses[wire] {
            Some(_) if is_clocked(gate) || is_free(gate) => {}
            Some(region) if gate.op == Op::Merge => merges.extend(placer.place_merge(wire, region)),
            Some(region) => placer.add(region, Action::Compute(wire), cost(circuit, gate)),
            None if gate.op == Op::Delay => placer.add(Regions::ROOT, Action::Compute(wire), 0),
            None => {}
        }
    }
    for test in placer.regions.tests.indices().rev() {
        let Test { parent, cost, .. } = placer.regions[test];
        placer.regions.charge(parent, cost);
    }
    merges.into_iter().for_each(|(wire, test)| placer.finish_merge(wire, test));
    (placer.regions, placer.tasks)
}

struct Placer<'a> {
    circuit: &'a Circuit,
    regions: Regions,
    clocks: IndexVec<Wire, Option<Region>>,
    /// The smallest region that holds the uses seen so far.
    uses: IndexVec<Wire, Option<Region>>,
    /// Whether a merge chooses the state that a later test looks at. If it branches, the midend can
    /// send each constant straight to its arm.
    steers: IndexVec<Wire, bool>,
    tasks: Vec<Task>,
}

impl Placer<'_> {
    fn place_clocked(&mut self) {
        let circuit = self.circuit;
        self.clocks[Circuit::TRUE] = Some(Regions::ROOT);
        for (wire, gate) in circuit.gates.iter_enumerated() {
            if let Op::On { case, cases } = gate.op {
                let parent = self.clock(gate.operands[0]);
                self.clocks[wire] = self.narrowed(parent, gate.operands[1], case, cases);
            }
        }
        for (wire, gate) in circuit.gates.iter_enumerated() {
            let (region, action) = match gate.as_delay() {
                Some(delay) => {
                    let region = self.clock(delay.clock);
                    // A start flag needs clearing only when it is set.
                    let set = gate.is_start().then(|| self.narrowed(region, wire, 1, 2)).flatten();
                    (set.unwrap_or(region), Action::Store(wire))
                }
                None if is_clocked(gate) => (self.clock(gate.operands[0]), Action::Compute(wire)),
                None => continue,
            };
            let tests: SmallVec<[_; 4]> = self.regions.ancestry(region).collect();
            for (test, _) in tests {
                self.require(self.regions[test].selector, self.regions[test].parent);
            }
            self.add(region, action, u32::MAX);
        }
    }

    /// A clock that is nested too deeply is computed, and tested as a whole.
    fn clock(&mut self, wire: Wire) -> Region {
        self.clocks[wire]
            .or_else(|| self.narrowed(Regions::ROOT, wire, 1, 2))
            .expect("the root has room")
    }

    fn narrowed(
        &mut self,
        region: Region,
        selector: Wire,
        case: u32,
        cases: u32,
    ) -> Option<Region> {
        if self.regions.known_case(region, selector) == Some(case) {
            return Some(region);
        }
        (self.regions.depth(region) < MAX_DEPTH).then(|| {
            let test = self.regions.test(self.circuit, region, selector, cases);
            self.regions.arm(test, case)
        })
    }

    fn require(&mut self, wire: Wire, region: Region) {
        self.uses[wire] =
            Some(self.uses[wire].map_or(region, |other| self.regions.common(other, region)));
    }

    fn add(&mut self, region: Region, action: Action, cost: u32) {
        // A store waits for its delay to be read, but does not use the value.
        let own = if let Action::Store(delay) = action { Some(delay) } else { None };
        let stored = own.map(|delay| self.circuit[delay].operands[3]);
        for operand in action.operands(self.circuit) {
            if Some(operand) != own || own == stored {
                self.require(operand, region);
            }
        }
        self.regions.charge(region, cost);
        let is_reset =
            matches!(action, Action::Compute(wire) if self.circuit[wire].op == Op::Reset);
        self.regions.occupy(if is_reset { self.regions.parent(region) } else { region });
        self.tasks.push(Task { region, action });
    }

    /// Gives the merge's test, if it is yet to be seen whether that is kept.
    fn place_merge(&mut self, wire: Wire, region: Region) -> Option<(Wire, TestId)> {
        let gate = &self.circuit[wire];
        let (selector, arms) = (gate.operands[0], &gate.operands[1..]);
        if let Some(&from) =
            self.regions.known_case(region, selector).and_then(|it| arms.get(it as usize))
        {
            self.add(region, Action::Move { to: wire, from }, 0);
            return None;
        }
        if self.regions.depth(region) == MAX_DEPTH || is_min_or_max(self.circuit, gate) {
            self.add(region, Action::Compute(wire), 1);
            return None;
        }
        let test = self.regions.test(self.circuit, region, selector, arms.len() as u32);
        self.require(selector, region);
        self.steers[selector] |= self.circuit[selector].kind == Kind::INT;
        for (&operand, case) in arms.iter().zip(0..) {
            let arm = self.regions.arm(test, case);
            self.require(operand, arm);
            self.steers[operand] |= self.steers[wire];
            // x86-64 has no conditional move for floats.
            let is_float = gate.kind.scalar().is_some_and(ir::Type::is_float);
            let compares = matches!(self.circuit[selector].op, Op::Scalar(ir::Op::FloatCompare(_)));
            let saturates = compares
                && self.circuit[selector].operands.contains(&operand)
                && self.circuit[operand].constant().is_some();
            self.regions.occupy(if saturates { region } else { arm });
            self.regions
                .charge(arm, if is_float || self.steers[wire] { u32::MAX } else { case.min(1) });
        }
        Some((wire, test))
    }

    fn finish_merge(&mut self, wire: Wire, test: TestId) {
        if !self.regions.is_kept(test) {
            return self
                .tasks
                .push(Task { region: self.regions[test].parent, action: Action::Compute(wire) });
        }
        for (&from, case) in self.circuit[wire].operands[1..].iter().zip(0..) {
            let region = self.regions.arm(test, case);
            self.tasks.push(Task { region, action: Action::Move { to: wire, from } });
        }
    }
}

/// `if a < b then a else b` and its mirror are single instructions. Against a constant the test is a
/// saturation, and so easy to predict that a branch is quicker.
fn is_min_or_max(circuit: &Circuit, merge: &Gate) -> bool {
    let &[selector, otherwise, then] = &merge.operands[..] else { return false };
    let comparison = &circuit[selector];
    comparison.op == Op::Scalar(ir::Op::FloatCompare(FloatCondition::Less))
        && [then, otherwise].iter().all(|&arm| circuit[arm].constant().is_none())
        && [[then, otherwise], [otherwise, then]]
            .iter()
            .any(|arms| comparison.operands[..] == *arms)
}

/// Roughly in instructions.
fn cost(circuit: &Circuit, gate: &Gate) -> u32 {
    use BinaryOp::{FloatDiv, SignedDiv, SignedRem};
    match (gate.op, gate.kind) {
        (_, Kind::Event) => 0,
        // The tests around it may be all that keeps its offset in range.
        (Op::Read, _) if circuit[gate.operands[1]].as_int().is_none() => u32::MAX,
        (Op::Math(_) | Op::Fill | Op::Write, _) => 40,
        (
            Op::Scalar(
                ir::Op::Binary(SignedDiv | SignedRem | FloatDiv) | ir::Op::Unary(UnaryOp::Sqrt),
            ),
            _,
        ) => 8,
        _ => 1,
    }
}
