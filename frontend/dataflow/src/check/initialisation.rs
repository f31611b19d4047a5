//! Finds values of `pre` that are used before they exist.
//!
//! A stream either always has a value, or lacks one at its first instant only. `pre` lacks one,
//! operators pass that on, and only `->` mends it. Outputs, conditions, delayed operands and the
//! inputs of nodes with state must have one. This is an error in Heptagon. In Lustre it is a
//! warning, and the value is zero.

use davit_frontend::{Diagnostic, Span};
use index_vec::{IndexVec, index_vec};
use smallvec::SmallVec;

use crate::clocked::{Call, Dialect, Operation, Program, StreamId};
use crate::draft::{Clocking, Draft, Start};
use crate::fault::Reports;

pub fn check(program: &Program, draft: &Draft, reports: &mut Reports) {
    let (streams, notes) = (&draft.equations.streams, &draft.notes);
    let sources = sources(program, draft);
    let mut need = |id: StreamId, span: Span, user: &dyn Fn() -> String| {
        if let Some(source) = sources[id] {
            reports.add(explain(program, draft, source, span, &user()));
        }
    };
    for &output in &draft.equations.outputs {
        let span = notes[output].definition.unwrap_or(streams[output].span);
        need(output, span, &|| {
            format!("the output `{}`", notes[output].variable.unwrap_or_default())
        });
    }
    for (stream, note) in streams.iter().zip(notes) {
        let user = match (note.start, &stream.operation) {
            (Start::Condition, _) => "this condition",
            (Start::Defined | Start::Last(_), _) => continue,
            (_, Operation::Pre | Operation::Fby { .. }) => "what is delayed here",
            (_, Operation::Call(call)) if needs_inputs(program, call) => "an input of this call",
            _ => continue,
        };
        let skipped = usize::from(matches!(stream.operation, Operation::Fby { .. }));
        stream.operands[skipped..]
            .iter()
            .for_each(|&id| need(id, stream.span, &|| user.to_owned()));
    }
}

fn needs_inputs(program: &Program, call: &Call) -> bool {
    program.nodes[call.callee].stateful || call.iteration.is_some()
}

/// For each stream that lacks a first value, the `pre` that is to blame.
fn sources(program: &Program, draft: &Draft) -> IndexVec<StreamId, Option<StreamId>> {
    let count = draft.notes.len();
    let mut users: IndexVec<StreamId, SmallVec<[StreamId; 2]>> = index_vec![SmallVec::new(); count];
    let (mut sources, mut work) = (index_vec![None; count], Vec::new());
    for (id, stream) in draft.equations.streams.iter_enumerated() {
        let note = &draft.notes[id];
        let passes_on = match (&note.start, &stream.operation) {
            (Start::Defined | Start::Condition, _) => &[],
            (Start::Like(other), _) => std::slice::from_ref(other),
            (_, Operation::Pre) => {
                sources[id] = Some(id);
                work.push(id);
                &[][..]
            }
            (_, Operation::Arrow { .. } | Operation::Fby { .. }) => &stream.operands[..1],
            (_, Operation::Call(call)) if needs_inputs(program, call) => &[],
            _ => &stream.operands[..],
        };
        passes_on.iter().for_each(|&operand| users[operand].push(id));
        if let Clocking::When { selector, .. } = note.clocking {
            users[selector].push(id);
        }
    }
    while let Some(id) = work.pop() {
        for &user in &users[id] {
            if sources[user].is_none() {
                sources[user] = sources[id];
                work.push(user);
            }
        }
    }
    sources
}

fn explain(
    program: &Program,
    draft: &Draft,
    source: StreamId,
    span: Span,
    user: &str,
) -> Diagnostic {
    let (source_span, note) = (draft.equations.streams[source].span, &draft.notes[source]);
    if program.dialect == Dialect::Lustre {
        let message = "this `pre` is used at its first instant, when it reads zero";
        return Diagnostic::warning(source_span, message)
            .label(span, format!("it reaches {user}"))
            .help("give it a first value with `->`");
    }
    let error = Diagnostic::error(span, format!("{user} has no value at the first instant"));
    match (note.start, note.variable) {
        (Start::Last(_), Some(name)) => error
            .label(source_span, format!("`last {name}` has none"))
            .help(format!("give it one: `last {name} : TYPE = FIRST`")),
        _ => error
            .label(source_span, "this `pre` has none")
            .help("give it one with `->`, or use `fby`"),
    }
}
