//! Orders a circuit's gates, and puts each under the branches that decide whether it is needed.

mod batches;
mod regions;

use index_vec::index_vec;
pub use regions::{Region, Regions, TestId};

use crate::circuit::order::{Lists, Postorder};
use crate::circuit::{Circuit, Gate, Kind, Op, Wire, Wires};

pub struct Schedule {
    pub regions: Regions,
    pub tasks: Vec<Task>,
}

#[derive(Clone, Copy)]
pub struct Task {
    pub region: Region,
    pub action: Action,
}

#[derive(Clone, Copy)]
pub enum Action {
    /// For a delay this reads it, and for a reset it initialises all that the reset reaches.
    Compute(Wire),
    /// One arm of a merge.
    Move { to: Wire, from: Wire },
    /// Gives a delay its next value.
    Store(Wire),
}

impl Action {
    pub fn result(self) -> Option<Wire> {
        match self {
            Action::Compute(wire) | Action::Move { to: wire, .. } => Some(wire),
            Action::Store(_) => None,
        }
    }

    /// The wires that must be done first. A clock is not among them, as it shows in the region.
    pub fn operands(self, circuit: &Circuit) -> Wires {
        let operands: &[Wire] = match self {
            Action::Compute(wire) if circuit[wire].op == Op::Delay => &circuit[wire].operands[..1],
            Action::Compute(wire) => {
                &circuit[wire].operands[usize::from(is_clocked(&circuit[wire]))..]
            }
            Action::Move { from, .. } => &[from],
            Action::Store(delay) => &[delay, circuit[delay].operands[3]],
        };
        operands.iter().copied().filter(|&wire| !is_free(&circuit[wire])).collect()
    }
}

/// Whether the gate runs at exactly the instants of its first operand.
fn is_clocked(gate: &Gate) -> bool {
    matches!(
        gate.op,
        Op::Reset | Op::Call { .. } | Op::Check(_) | Op::Print { .. } | Op::Output { .. }
    )
}

/// Whether the gate's value is at hand everywhere, so that it needs no task.
fn is_free(gate: &Gate) -> bool {
    gate.operands.is_empty() && !matches!((gate.op, gate.kind), (Op::Input { .. }, Kind::Scalar(_)))
}

impl Schedule {
    pub fn new(circuit: &Circuit) -> Self {
        let (regions, tasks) = regions::place(circuit);
        let mut schedule = Schedule { regions, tasks };
        // A block is read in place, so none is stored until all else is done.
        let (blocks, rest): (Vec<_>, Vec<_>) = schedule.depth_first(circuit).into_iter().partition(
            |task| matches!(task.action, Action::Store(delay) if circuit[delay].kind.scalar().is_none()),
        );
        schedule.tasks = batches::arrange(&schedule, circuit, [rest, blocks]);
        schedule.sink_reads(circuit);
        schedule
    }

    /// Batching moves tasks down and leaves behind the delays that they read. This brings each that
    /// is under no test down to its first user, or to the test that the user is under.
    fn sink_reads(&mut self, circuit: &Circuit) {
        let mut held = index_vec![None; circuit.gates.len()];
        let (mut order, mut under_test) = (Vec::with_capacity(self.tasks.len()), Vec::new());
        let mut current = None;
        for &task in &self.tasks {
            let test = self.regions.path(task.region).first().map(|&(test, _)| test);
            if let (None, Action::Compute(wire)) = (test, task.action)
                && circuit[wire].op == Op::Delay
            {
                // It must stay after any reset that came before it.
                order.append(&mut under_test);
                held[wire] = Some(task);
                continue;
            }
            let needs = self.needs(task, circuit);
            if test != current || test.is_none() {
                order.append(&mut under_test);
                current = test;
            }
            order.extend(needs.into_iter().filter_map(|wire| held[wire].take()));
            under_test.push(task);
        }
        order.append(&mut under_test);
        self.tasks = order;
    }

    /// The selectors of the task's region from the outermost in, and then its operands.
    pub fn needs(&self, task: Task, circuit: &Circuit) -> Wires {
        let tests =
            self.regions.path(task.region).into_iter().map(|(test, _)| self.regions[test].selector);
        let mut needs: Wires = tests.filter(|&selector| !is_free(&circuit[selector])).collect();
        needs.extend(task.action.operands(circuit));
        needs
    }

    /// Computes each value just before its first use, and stores each delay and output as soon as it
    /// can be, which keeps few values alive at a time.
    fn depth_first(&self, circuit: &Circuit) -> Vec<Task> {
        let is_eager = |task: &Task| {
            task.action.result().is_none_or(|wire| matches!(circuit[wire].op, Op::Output { .. }))
        };
        let (eager, lazy): (Vec<Task>, Vec<Task>) = self.tasks.iter().copied().partition(is_eager);
        let wires = circuit.gates.len();
        let producers = Lists::new(wires, || {
            lazy.iter().filter_map(|&task| Some((task.action.result()?, task)))
        });
        let needs: Vec<_> = eager.iter().map(|&task| self.needs(task, circuit)).collect();
        let waiters = Lists::new(wires, || {
            needs
                .iter()
                .enumerate()
                .flat_map(|(task, needs)| needs.iter().map(move |&wire| (wire, task)))
        });
        let mut missing: Vec<_> = needs.iter().map(Wires::len).collect();
        let ready = eager.iter().zip(&missing).filter(|&(_, &missing)| missing == 0);
        let mut order: Vec<_> = ready.map(|(&task, _)| task).collect();

        let successors =
            |wire: Wire| producers[wire].iter().flat_map(|&task| self.needs(task, circuit));
        let mut search = Postorder::new(wires);
        let effects =
            circuit.sinks.iter().filter(|&&sink| !matches!(circuit[sink].op, Op::Output { .. }));
        let calls =
            circuit.gates.indices().filter(|&wire| matches!(circuit[wire].op, Op::Call { .. }));
        for root in effects.copied().chain(needs.iter().flatten().copied()).chain(calls) {
            search.start_at(root);
            while let Some(wire) = search.next(successors) {
                order.extend(&producers[wire]);
                for &task in &waiters[wire] {
                    missing[task] -= 1;
                    order.extend((missing[task] == 0).then_some(eager[task]));
                }
            }
        }
        order
    }
}
