//! The end of a program: its exit status, and the report of an exception that nothing caught.

use super::description::{describe, text_of};
use super::{Exception, catch};
use crate::model::finalisers;
use crate::numbers::Int;
use crate::prelude::*;
use crate::{io, signals, sys};

/// How many of the innermost calls a report shows.
const MOST_CALLS: isize = 1000;
/// CPython's status when it cannot flush its output.
const FLUSH_FAILED: i32 = 120;

/// What the `atexit` module has called when the main module has ended.
pub static AT_EXIT: Root<Value> = Root::new();

/// Whether the last finalisers have begun to run.
pub static IS_FINALISING: crate::state::Global<bool> = crate::state::Global::new(false);

/// Takes the outcome of the main module, and gives the exit status.
pub fn finish(outcome: Outcome) -> i32 {
    let exception = outcome.err().map(|Raised| catch());
    let status = exception.map_or(0, report);
    if AT_EXIT.get().is_some_and(|hook| protocol::call(hook, &[]).is_err()) {
        report_ignored("exiting", catch());
    }
    IS_FINALISING.set(true);
    finalisers::run_all();
    let flushed = io::finish();
    if exception.is_some_and(|it| it.is_instance(BuiltinClass::KeyboardInterrupt)) {
        signals::die_interrupted();
    }
    if flushed || status != 0 { status } else { FLUSH_FAILED }
}

fn report(value: Value) -> i32 {
    let exception = Exception::known(value);
    if !value.is_instance(BuiltinClass::SystemExit) {
        let details = [value.class().into(), value, exception.traceback.get().into()];
        match sys::variable(literal!("excepthook")).map(|hook| protocol::call(hook, &details)) {
            Some(Ok(_)) => {}
            Some(Err(Raised)) => match catch() {
                exit if exit.is_instance(BuiltinClass::SystemExit) => return report(exit),
                failure => {
                    print("Error in sys.excepthook:\n", failure);
                    print("\nOriginal exception was:\n", value);
                }
            },
            None => print("", value),
        }
        return 1;
    }
    let code = exception.exit_code();
    match code.cast::<Int>() {
        _ if code.is_none() => 0,
        Some(status) => status.fit::<i64>().unwrap_or(-1) as i32,
        None => {
            write(&format!("{}\n", text_of(code).unwrap_or_default()));
            1
        }
    }
}

/// For an exception that has nowhere to go.
pub fn report_ignored(doing: &str, exception: Value) {
    let message = format!("Exception ignored while {doing}");
    let hook = sys::variable(literal!("unraisablehook"));
    let Some(hook) = hook.filter(|it| it.builtin_class() != Some(BuiltinClass::Native)) else {
        return print(&format!("{message}:\n"), exception);
    };
    let traceback = Exception::known(exception).traceback.get().into();
    let items =
        [exception.class().into(), exception, traceback, message.as_str().into(), Value::NONE];
    let details = sys::record(
        "UnraisableHookArgs",
        "exc_type exc_value exc_traceback err_msg object",
        &items,
    );
    if details.and_then(|details| protocol::call(hook, &[details])).is_err() {
        print("Exception ignored in sys.unraisablehook:\n", catch());
    }
}

fn default_unraisable_hook(arguments: Arguments<'_>) -> Outcome<()> {
    let part = |name| protocol::get_attribute(arguments.one()?, name);
    let (message, exception) =
        (protocol::str(part(literal!("err_msg"))?)?, part(literal!("exc_value"))?);
    Ok(Exception::of(exception).map_or((), |_| print(&format!("{message}:\n"), exception)))
}

fn print(heading: &str, exception: Value) {
    write(
        &(heading.to_owned() + &describe(Exception::known(exception), -MOST_CALLS, true).concat()),
    );
}

/// Writes to `sys.stderr` if the program has replaced that and it works.
fn write(text: &str) {
    io::flush_all();
    let stream = sys::variable(literal!("stderr"));
    let stream = stream.filter(|it| it.builtin_class() != Some(BuiltinClass::TextIoWrapper));
    let write = |stream| protocol::call_method(stream, literal!("write"), &[text.into()]);
    if stream.is_none_or(|stream| write(stream).map_err(|Raised| catch()).is_err()) {
        io::write_error(text);
    }
}

/// Reports a `MemoryError` that cannot be raised, and ends the program.
#[cold]
pub fn out_of_memory() -> ! {
    io::flush_all();
    io::write_error("MemoryError\n");
    std::process::exit(1)
}

fn default_hook(arguments: Arguments<'_>) -> Outcome<()> {
    let ([_, exception, _], []) = arguments.unpack()?;
    if Exception::of(exception).is_none() {
        return raise!(TypeError, "an exception is expected, not {}", exception.type_name());
    }
    Ok(print("", exception))
}

natives! { "sys":
    fn excepthook(arguments) {
        default_hook(arguments)
    }

    fn unraisablehook(arguments) {
        default_unraisable_hook(arguments)
    }

    fn __unraisablehook__(arguments) {
        default_unraisable_hook(arguments)
    }

    fn __excepthook__(arguments) {
        default_hook(arguments)
    }
}
