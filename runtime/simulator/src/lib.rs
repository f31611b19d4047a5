//! Runs a dataflow node over a trace: `davit --node` makes a `main` that calls `davit_simulate`.

#![deny(unsafe_code, clippy::undocumented_unsafe_blocks)]

#[allow(unsafe_code, reason = "calls the compiled node, and is called by it")]
mod compiled;
#[allow(unsafe_code, reason = "writes through the C library")]
mod console;
mod model;
mod options;
mod trace;
mod waveform;

use std::ffi::{OsStr, c_int};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::{process, thread};

use compiled::Node;
use model::{Model, Value};
use options::Options;
use trace::Trace;
use waveform::Waveform;

/// A step keeps its arrays on the stack. Pages that are never touched cost nothing.
const STACK_BYTES: usize = 1 << 30;

/// The instant that is being computed, from 1.
static INSTANT: AtomicU64 = AtomicU64::new(0);

/// An error is a whole message, with its place.
type Result<T> = std::result::Result<T, String>;

/// Gives the exit status.
fn main(arguments: &[&OsStr], model: &Model, new_node: impl FnOnce() -> Node + Send) -> c_int {
    let run = || Options::parse(arguments, model).and_then(|it| simulate(model, &it, new_node()));
    let outcome = thread::scope(|scope| {
        let runner = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, run);
        runner
            .map_err(|error| format!("error: cannot start: {error}"))?
            .join()
            .unwrap_or_else(|_| process::abort())
    });
    outcome.and_then(|()| console::flush()).map_or_else(|message| fail(&message), |()| 0)
}

fn trap(message: &str) -> ! {
    fail(&format!("{message} at instant {}", INSTANT.load(Relaxed)))
}

/// Exiting writes out what the C library holds of the earlier instants, in every file.
fn fail(message: &str) -> ! {
    let _ = console::flush();
    console::complain(message);
    process::exit(1)
}

fn simulate(model: &Model, options: &Options, mut node: Node) -> Result<()> {
    let mut trace = Trace::open(model, options)?;
    let mut waveform =
        options.waveform.as_deref().map(|path| Waveform::create(path, model)).transpose()?;
    let separator = if options.csv { "," } else { " " };
    if options.csv {
        let names: Vec<_> = model.outputs.iter().map(|column| column.name).collect();
        console::print(&(names.join(separator) + "\n"))?;
    }

    let (mut inputs, mut line) = (vec![Value::Absent; model.inputs.len()], String::new());
    // Each input is warned of once.
    let mut watched: Vec<_> =
        (0..inputs.len()).filter(|&it| model.inputs[it].has_range()).collect();
    for instant in 1..=options.steps.unwrap_or(u64::MAX) {
        if !trace.read(&mut inputs)? {
            break;
        }
        let ports = node.ports();
        model.inputs.iter().zip(&inputs).for_each(|(column, &value)| column.store(ports, value));
        INSTANT.store(instant, Relaxed);
        node.step();
        let ports = node.ports();
        // Only the step knows the clocks.
        let is_lacking = |&input: &usize| {
            inputs[input] == Value::Absent && model.inputs[input].is_present(ports)
        };
        if let Some(input) = (0..inputs.len()).find(is_lacking) {
            return Err(trace.unexpected(input, "no value, though its clock is true"));
        }
        watched.retain(|&input| {
            let column = &model.inputs[input];
            let complaint = column.check_range(column.load(ports));
            let warn = |text| console::complain(&format!("warning: at instant {instant} {text}"));
            complaint.map(warn).is_none()
        });

        if let Some(waveform) = &mut waveform {
            waveform.record(instant, ports)?;
        }
        if !options.is_quiet() {
            line.clear();
            for (index, column) in model.outputs.iter().enumerate() {
                line += if index == 0 { "" } else { separator };
                match column.load(ports) {
                    Value::Absent if options.csv && model.outputs.len() > 1 => {}
                    value => column.write(value, &mut line),
                }
            }
            line.push('\n');
            console::print(&line)?;
        }
    }
    waveform.map_or(Ok(()), Waveform::finish)
}
