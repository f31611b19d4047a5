//! The checks that need a node's whole graph: clocks, state, causality and initialisation. Callees
//! are checked first, and leave a summary for their callers.

mod causality;
mod clocks;
mod initialisation;

use davit_frontend::Diagnostic;
use index_vec::{IndexVec, index_vec};

use crate::clocked::{Implementation, NodeId, Operation, Program, StreamId};
use crate::draft::{Clocking, Draft, Drafts};
use crate::fault::{Reports, Result};

/// What a caller needs to know of a node's equations.
#[derive(Default)]
struct Summary {
    clocks: clocks::Signature,
    /// For each output, the inputs that it needs within an instant. Only inlined nodes have it.
    needs: Vec<Vec<u32>>,
}

/// A node whose check failed has none.
type Summaries = IndexVec<NodeId, Option<Summary>>;

/// The result is whole only if no error has been reported.
pub fn check(drafts: Drafts, reports: &mut Reports) -> Program {
    let Drafts { mut program, mut nodes } = drafts;
    let calls: IndexVec<NodeId, Vec<StreamId>> = (nodes.iter())
        .map(|draft| draft.notes.indices().filter(|&id| draft.call(id).is_some()).collect())
        .collect();
    let mut is_inlined = index_vec![false; nodes.len()];
    for (draft, calls) in nodes.iter().zip(&calls) {
        for call in calls.iter().filter_map(|&id| draft.call(id)) {
            is_inlined[call.callee] |= call.inlined;
        }
    }
    let order = callees_first(&program, &nodes, &calls).unwrap_or_else(|error| {
        reports.add(*error);
        Vec::new()
    });
    let mut summaries: Summaries = nodes.iter().map(|_| None).collect();
    for id in order {
        let draft = &mut nodes[id];
        let mut callees = calls[id].iter().filter_map(|&call| draft.call(call));
        if callees.all(|call| summaries[call.callee].is_some()) {
            let checked = check_node(&mut program, id, draft, &summaries, is_inlined[id], reports);
            summaries[id] = checked.map_err(|error| reports.add(*error)).ok();
        }
    }
    finish(program, nodes)
}

fn check_node(
    program: &mut Program,
    id: NodeId,
    draft: &mut Draft,
    summaries: &Summaries,
    is_inlined: bool,
    reports: &mut Reports,
) -> Result<Summary> {
    let streams = &draft.equations.streams;
    let holds_state = |&id: &StreamId| match &streams[id].operation {
        Operation::Call(call) => program.nodes[call.callee].stateful,
        other => other.is_delay() || draft.notes[id].clocking == Clocking::Current,
    };
    for (range, message) in &draft.stateless {
        let within = (range.start.index()..range.end.index()).map(StreamId::new);
        if let Some(span) = within.filter(holds_state).map(|id| streams[id].span).min() {
            let error = Diagnostic::error(span, message);
            return Err(error.label(span, "this remembers earlier instants").into());
        }
    }
    let is_stateful = streams.indices().any(|id| holds_state(&id));
    let clocks = clocks::infer(program, draft, summaries)?;
    let needs = causality::check(program, draft, summaries, is_inlined)?;
    initialisation::check(program, draft, reports);
    program.nodes[id].stateful |= is_stateful;
    Ok(Summary { clocks, needs })
}

fn callees_first(
    program: &Program,
    nodes: &IndexVec<NodeId, Draft>,
    calls: &IndexVec<NodeId, Vec<StreamId>>,
) -> Result<Vec<NodeId>> {
    let callee = |node: usize, edge: usize| {
        let call = nodes[node].call(*calls[node].get(edge)?)?;
        Some(call.callee.index())
    };
    let cycle = match depth_first(nodes.len(), callee) {
        Ok(order) => return Ok(order.into_iter().map(NodeId::new).collect()),
        Err(cycle) => cycle,
    };
    let span = |(node, edge): (usize, usize)| nodes[node].equations.streams[calls[node][edge]].span;
    let name = |node: usize| &program.nodes[node].name;
    let mut error =
        Diagnostic::error(span(cycle[0]), format!("`{}` calls itself", name(cycle[0].0)));
    for (step, &(next, _)) in cycle.iter().zip(cycle.iter().cycle().skip(1)).take(causality::SHOWN)
    {
        error = error.label(span(*step), format!("`{}` calls `{}`", name(step.0), name(next)));
    }
    Err(error.into())
}

/// Orders `count` vertices so that each follows those that its edges lead to. If there is a cycle,
/// gives instead each vertex on it with the edge that leaves.
fn depth_first(
    count: usize,
    follow: impl Fn(usize, usize) -> Option<usize>,
) -> std::result::Result<Vec<usize>, Vec<(usize, usize)>> {
    #[derive(Clone, Copy)]
    enum Visit {
        Never,
        /// At this place on the path.
        Open(u32),
        Done,
    }
    let (mut visits, mut order) = (vec![Visit::Never; count], Vec::with_capacity(count));
    let mut path: Vec<(usize, usize)> = Vec::new();
    for root in 0..count {
        let mut next = Some(root);
        loop {
            match next.map(|vertex| (vertex, visits[vertex])) {
                Some((_, Visit::Open(place))) => return Err(path.split_off(place as usize)),
                Some((vertex, Visit::Never)) => {
                    visits[vertex] = Visit::Open(path.len() as u32);
                    path.push((vertex, 0));
                }
                Some((_, Visit::Done)) => {
                    path.last_mut().into_iter().for_each(|(_, edge)| *edge += 1)
                }
                None => {
                    let (vertex, _) = path.pop().expect("its edges ran out");
                    visits[vertex] = Visit::Done;
                    order.push(vertex);
                }
            }
            let Some(&(vertex, edge)) = path.last() else { break };
            next = follow(vertex, edge);
        }
    }
    Ok(order)
}

/// Gives the nodes their equations, and drops the generic ones.
fn finish(mut program: Program, drafts: IndexVec<NodeId, Draft>) -> Program {
    let mut kept = NodeId::new(0);
    let renumbered: IndexVec<NodeId, NodeId> = (drafts.iter())
        .map(|draft| {
            let id = kept;
            kept += usize::from(!draft.is_generic);
            id
        })
        .collect();
    for (mut node, mut draft) in std::mem::take(&mut program.nodes).into_iter().zip(drafts) {
        for stream in &mut draft.equations.streams {
            if let Operation::Call(call) = &mut stream.operation {
                call.callee = renumbered[call.callee];
            }
        }
        if let Implementation::Equations(equations) = &mut node.implementation {
            *equations = draft.equations;
        }
        program.nodes.extend((!draft.is_generic).then_some(node));
    }
    program
}
