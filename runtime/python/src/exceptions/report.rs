//! The end of a program: its exit status, and the report of an exception that nothing caught.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::traceback::Traceback;
use super::{Exception, catch};
use crate::arguments::plural;
use crate::numbers::Int;
use crate::prelude::*;
use crate::{io, signals};

/// How many of the innermost calls a traceback shows.
const MOST_CALLS: usize = 1000;
/// How many times in a row it shows one line.
const MOST_REPEATS: usize = 3;
/// CPython's status when it cannot flush its output.
const FLUSH_FAILED: i32 = 120;

/// Takes the outcome of the main module, and gives the exit status.
pub fn finish(outcome: Outcome) -> i32 {
    let exception = outcome.err().map(|Raised| catch());
    io::flush_all();
    let status = exception.map_or(0, report);
    let flushed = io::finish();
    if exception.is_some_and(|it| it.is_instance(BuiltinClass::KeyboardInterrupt)) {
        signals::die_interrupted();
    }
    if flushed || status != 0 { status } else { FLUSH_FAILED }
}

fn report(value: Value) -> i32 {
    let exception = Exception::known(value);
    if !value.is_instance(BuiltinClass::SystemExit) {
        io::write_error(&describe_chain(exception));
        return 1;
    }
    let code = exception.exit_code();
    match code.cast::<Int>() {
        _ if code.is_none() => 0,
        Some(status) => status.fit::<i64>().unwrap_or(-1) as i32,
        None => {
            io::write_error(&format!("{}\n", text_of(code).unwrap_or_default()));
            1
        }
    }
}

/// Reports a `MemoryError` that cannot be raised, and ends the program.
#[cold]
pub fn out_of_memory() -> ! {
    io::flush_all();
    io::write_error("MemoryError\n");
    std::process::exit(1)
}

fn describe_chain(last: Exception) -> String {
    const CAUSE: &str =
        "\nThe above exception was the direct cause of the following exception:\n\n";
    const CONTEXT: &str =
        "\nDuring handling of the above exception, another exception occurred:\n\n";
    let (mut parts, mut seen) = (Vec::new(), BTreeSet::new());
    let mut next = Some((last, ""));
    while let Some((exception, link)) = next.filter(|(exception, _)| seen.insert(exception.raw())) {
        parts.push(describe_calls(exception.traceback.get()) + &headline(exception) + link);
        let context = exception.context.get().filter(|_| !exception.suppresses_context.get());
        next = exception.cause.get().map(|it| (it, CAUSE)).or(context.map(|it| (it, CONTEXT)));
    }
    parts.into_iter().rev().collect()
}

fn describe_calls(outermost: Option<Traceback>) -> String {
    let calls = std::iter::successors(outermost, |call| call.next);
    let hidden = calls.clone().count().saturating_sub(MOST_CALLS);
    let calls: Vec<_> = calls.skip(hidden).map(|call| (call.code, call.line())).collect();
    let mut text = String::from(outermost.map_or("", |_| "Traceback (most recent call last):\n"));
    for run in calls.chunk_by(|one, other| std::ptr::eq(one.0, other.0) && one.1 == other.1) {
        for (code, line) in run.iter().take(MOST_REPEATS) {
            let (file, name) = (code.file.to::<Str>(), code.name.to::<Str>());
            _ = writeln!(text, "  File \"{file}\", line {line}, in {name}");
        }
        if let more @ 1.. = run.len().saturating_sub(MOST_REPEATS) {
            _ = writeln!(text, "  [Previous line repeated {more} more time{}]", plural(more));
        }
    }
    text
}

/// The class, the message and any notes.
fn headline(exception: Exception) -> String {
    let value = Value::from(exception);
    let class = value.class().full_name();
    let class = class.strip_prefix("__main__.").unwrap_or(&class);
    let message = text_of(value).unwrap_or_else(|| "<exception str() failed>".to_owned());
    let mut text = format!("{class}{}{message}\n", if message.is_empty() { "" } else { ": " });
    let notes = protocol::find_attribute(value, literal!("__notes__")).map_err(|Raised| catch());
    if let Some(notes) = notes.ok().flatten().and_then(Value::cast::<List>) {
        for note in notes.to_tuple().as_slice() {
            _ = writeln!(text, "{}", text_of(*note).unwrap_or_default());
        }
    }
    text
}

fn text_of(value: Value) -> Option<String> {
    protocol::str(value).map(|text| text.to_string()).map_err(|Raised| catch()).ok()
}
