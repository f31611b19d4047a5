//! Refuses a stream that needs its own value within one instant. A stream needs its operands,
//! except those that it delays, its resets and the selector of its clock. Each output of a call
//! needs every input, unless the call is inlined.

use std::collections::VecDeque;

use davit_frontend::Diagnostic;
use index_vec::{IndexVec, index_vec};

use super::{Summaries, depth_first};
use crate::clocked::{Clock, Dialect, Operation, Program, StreamId};
use crate::draft::{Draft, Start};
use crate::fault::Result;

/// How many steps of a cycle a message shows.
pub const SHOWN: usize = 12;

/// If the node `is_inlined` anywhere, gives the inputs that each output needs.
pub fn check(
    program: &Program,
    draft: &Draft,
    summaries: &Summaries,
    is_inlined: bool,
) -> Result<Vec<Vec<u32>>> {
    let graph = Graph::new(draft, summaries);
    let follow =
        |id: usize, edge: usize| graph.needs(StreamId::new(id)).get(edge).map(|to| to.index());
    match depth_first(draft.notes.len(), follow) {
        Ok(order) if is_inlined => Ok(inputs_needed(draft, &graph, &order)),
        Ok(_) => Ok(Vec::new()),
        Err(cycle) => {
            let on_cycle = cycle.into_iter().map(|(id, _)| StreamId::new(id));
            let notes = &draft.notes;
            let first =
                on_cycle.min_by_key(|&id| (notes[id].definition.is_none(), notes[id].order));
            let cycle = graph.shortest_cycle(first.expect("a cycle is not empty"));
            Err(explain(program, draft, &cycle).into())
        }
    }
}

struct Graph {
    /// Where the edges of each stream start.
    starts: Vec<usize>,
    edges: Vec<StreamId>,
}

impl Graph {
    fn new(draft: &Draft, summaries: &Summaries) -> Graph {
        let equations = &draft.equations;
        let (mut starts, mut edges) = (vec![0], Vec::new());
        for (id, stream) in equations.streams.iter_enumerated() {
            let inlined = |call: StreamId| {
                let summary = summaries[draft.call(call).filter(|c| c.inlined)?.callee].as_ref()?;
                Some(&summary.needs)
            };
            let mut timed_by = id;
            match stream.operation {
                Operation::Pre => {}
                Operation::Fby { .. } => edges.push(stream.operands[0]),
                Operation::Output(number) if let Some(needs) = inlined(stream.operands[0]) => {
                    timed_by = stream.operands[0];
                    let arguments = &equations.streams[timed_by].operands;
                    edges.extend(
                        needs[number as usize].iter().map(|&input| arguments[input as usize]),
                    );
                }
                _ => edges.extend(&stream.operands),
            }
            edges.extend(draft.resets(timed_by));
            if let Clock::On { selector, .. } = equations.clocks[stream.clock] {
                edges.push(selector);
            }
            starts.push(edges.len());
        }
        Graph { starts, edges }
    }

    fn needs(&self, id: StreamId) -> &[StreamId] {
        &self.edges[self.starts[id.index()]..self.starts[id.index() + 1]]
    }

    /// From `start`, which is on a cycle. Each stream needs the next.
    fn shortest_cycle(&self, start: StreamId) -> Vec<StreamId> {
        let mut needed_by: IndexVec<StreamId, Option<StreamId>> =
            index_vec![None; self.starts.len()];
        let mut queue = VecDeque::from([start]);
        while let (None, Some(id)) = (needed_by[start], queue.pop_front()) {
            for &next in self.needs(id) {
                if needed_by[next].is_none() {
                    needed_by[next] = Some(id);
                    queue.push_back(next);
                }
            }
        }
        let before = |&id: &StreamId| needed_by[id].filter(|_| id != start);
        let mut cycle: Vec<_> = std::iter::successors(needed_by[start], before).collect();
        cycle.reverse();
        cycle
    }
}

/// Follows 64 inputs at a time through the streams, in an `order` that has needs first.
fn inputs_needed(draft: &Draft, graph: &Graph, order: &[usize]) -> Vec<Vec<u32>> {
    let equations = &draft.equations;
    let inputs =
        equations.streams.iter().take_while(|s| matches!(s.operation, Operation::Input(_)));
    let (inputs, mut needs) = (inputs.count(), vec![Vec::new(); equations.outputs.len()]);
    let mut masks = vec![0u64; order.len()];
    for first in (0..inputs).step_by(64) {
        for &id in order {
            let own = if id < inputs && (first..first + 64).contains(&id) {
                1 << (id - first)
            } else {
                0
            };
            let needed = graph.needs(StreamId::new(id)).iter();
            masks[id] = needed.fold(own, |mask, other| mask | masks[other.index()]);
        }
        for (list, output) in needs.iter_mut().zip(&equations.outputs) {
            let bits = (0..64).filter(|bit| masks[output.index()] >> bit & 1 == 1);
            list.extend(bits.map(|bit| first as u32 + bit));
        }
    }
    needs
}

/// Shows the equations and conditions on a cycle, and what each needs.
fn explain(program: &Program, draft: &Draft, cycle: &[StreamId]) -> Diagnostic {
    let (streams, notes) = (&draft.equations.streams, &draft.notes);
    let is_step =
        |&id: &StreamId| notes[id].definition.is_some() || notes[id].start == Start::Condition;
    let mut steps: Vec<StreamId> = cycle.iter().copied().filter(is_step).collect();
    // The merge of a control block adds nothing to the equation in its branch.
    let merges_next = |place: usize| {
        let (id, next) = (steps[place], steps[(place + 1) % steps.len()]);
        id != next
            && streams[id].operation == Operation::Merge
            && notes[id].variable == notes[next].variable
            && streams[id].operands.contains(&next)
            && notes[id].home != notes[next].home
    };
    steps =
        (0..steps.len()).filter(|&place| !merges_next(place)).map(|place| steps[place]).collect();

    let span = |id: StreamId| notes[id].definition.unwrap_or(streams[id].span);
    let name = |id: StreamId, other: &str| {
        notes[id].variable.map_or(other.to_owned(), |n| format!("`{n}`"))
    };
    let first = steps.first().copied().unwrap_or(cycle[0]);
    let message = format!("{} needs its own value at the same instant", name(first, "this"));
    let mut error = Diagnostic::error(span(first), message);
    let pairs = steps.iter().zip(steps.iter().cycle().skip(1));
    for ((&id, &next), number) in pairs.zip(1..).take(SHOWN) {
        let needs = format!("{} needs {}", name(id, "this condition"), name(next, "a condition"));
        error = error
            .label(span(id), if steps.len() > 1 { format!("{number}. {needs}") } else { needs });
    }
    if steps.len() > SHOWN {
        let more = steps.len() - SHOWN;
        error =
            error.note(format!("{more} more equations lead back to {}", name(first, "the first")));
    }
    error = error.help("break the cycle with a delay: `pre` or `fby`");

    let mut calls = cycle.iter().filter_map(|&id| draft.call(id));
    match calls.find(|call| program.nodes[call.callee].stateful && call.iteration.is_none()) {
        None => error,
        Some(call) => {
            let name = &program.nodes[call.callee].name;
            let inlined = match program.dialect {
                Dialect::Heptagon => format!("inlined {name}(...)"),
                Dialect::Lustre => format!("((*! /inlining/: true; *) {name}(...))"),
            };
            error.help(format!(
                "a call needs all its inputs first; if `{name}` delays this one, write `{inlined}`"
            ))
        }
    }
}
