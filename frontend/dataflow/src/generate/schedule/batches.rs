//! Brings together the tasks under one test, so that it is made as few times as it can be.
//!
//! Tasks come in a valid order. One that lies under a test joins that test's open batch, and one
//! that needs a result of an open batch waits behind it. A batch is written out only when a task
//! can do neither, or when too much is waiting.

use index_vec::{IndexVec, index_vec};
use smallvec::SmallVec;

use super::{Schedule, Task, TestId};
use crate::circuit::{Circuit, Op, Wire};

/// Whatever waits keeps its operands in registers, so these are small.
const MAX_OPEN: usize = 3;
const MAX_WAITING: usize = 24;

/// Each effect both needs and gives this wire, which keeps effects in order.
const EFFECTS: Wire = Circuit::NEVER;

/// No task moves out of its phase.
pub fn arrange(schedule: &Schedule, circuit: &Circuit, phases: [Vec<Task>; 2]) -> Vec<Task> {
    let pending = index_vec![Pending::default(); circuit.gates.len()];
    let mut arranger = Arranger { schedule, circuit, pending, batches_made: 0, order: Vec::new() };
    phases.into_iter().for_each(|tasks| arranger.arrange(tasks, 0));
    arranger.order
}

struct Arranger<'a> {
    schedule: &'a Schedule,
    circuit: &'a Circuit,
    pending: IndexVec<Wire, Pending>,
    batches_made: u32,
    order: Vec<Task>,
}

/// The batch that last took a task that gives the wire. It may have been closed since.
#[derive(Clone, Copy, Default)]
struct Pending {
    batch: u32,
    is_waiting: bool,
}

struct Batch {
    number: u32,
    test: TestId,
    /// Each has its case.
    members: Vec<(u32, Task)>,
    waiting: Vec<Task>,
}

impl Arranger<'_> {
    /// The tasks have their first `depth` tests and outcomes in common.
    fn arrange(&mut self, tasks: Vec<Task>, depth: usize) {
        let mut open: Vec<Batch> = Vec::new();
        for task in tasks {
            let arm = self.schedule.regions.path(task.region).get(depth).copied();
            if arm.is_none() && open.is_empty() {
                self.order.push(task);
                continue;
            }
            let is_effect = task.action.result().is_some_and(|wire| self.is_effect(wire));
            let gives = task.action.result().into_iter().chain(is_effect.then_some(EFFECTS));
            let needs = self.schedule.needs(task, self.circuit).into_iter().chain(gives.clone());
            let needs: SmallVec<[_; 8]> = needs.map(|wire| self.pending[wire]).collect();
            let is_needed = |batch: &Batch| needs.iter().any(|need| need.batch == batch.number);
            let host = open.iter().rfind(|batch| match arm {
                Some((test, _)) => {
                    batch.test == test
                        && !needs.iter().any(|need| need.batch == batch.number && need.is_waiting)
                }
                None => is_needed(batch) && batch.waiting.len() < MAX_WAITING,
            });
            let mut host = host.map(|batch| batch.number);
            for batch in open.extract_if(.., |batch| is_needed(batch) && Some(batch.number) != host)
            {
                self.close(batch, depth);
            }
            if let (None, Some((test, _))) = (host, arm) {
                if open.len() == MAX_OPEN {
                    self.close(open.remove(0), depth);
                }
                self.batches_made += 1;
                host = Some(self.batches_made);
                open.push(Batch {
                    number: self.batches_made,
                    test,
                    members: Vec::new(),
                    waiting: Vec::new(),
                });
            }
            let Some(batch) = open.iter_mut().find(|batch| Some(batch.number) == host) else {
                self.order.push(task);
                continue;
            };
            match arm {
                Some((_, case)) => batch.members.push((case, task)),
                None => batch.waiting.push(task),
            }
            gives.for_each(|wire| {
                self.pending[wire] = Pending { batch: batch.number, is_waiting: arm.is_none() }
            });
        }
        open.into_iter().for_each(|batch| self.close(batch, depth));
    }

    fn close(&mut self, mut batch: Batch, depth: usize) {
        batch.members.sort_by_key(|&(case, _)| case);
        for arm in batch.members.chunk_by(|one, other| one.0 == other.0) {
            self.arrange(arm.iter().map(|&(_, task)| task).collect(), depth + 1);
        }
        self.order.append(&mut batch.waiting);
    }

    fn is_effect(&self, wire: Wire) -> bool {
        matches!(self.circuit[wire].op, Op::Check(_) | Op::Print { .. } | Op::Call { .. })
    }
}
