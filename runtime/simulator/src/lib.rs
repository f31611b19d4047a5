//! Runs a dataflow node over a trace: `davit --node` makes a `main` that calls [`davit_simulate`].

mod console;
mod model;
mod options;
mod trace;
mod waveform;

use std::ffi::{CStr, OsStr, c_char, c_int};
use std::os::unix::ffi::OsStrExt;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::{process, slice, thread};

use model::{Model, Value};
use options::Options;
use trace::Trace;
use waveform::Waveform;

/// A step keeps its arrays on the stack. Pages that are never touched cost nothing.
const STACK_BYTES: usize = 1 << 30;

/// The instant that is being computed, from 1.
static INSTANT: AtomicU64 = AtomicU64::new(0);

type Reset = unsafe extern "C" fn(state: *mut u64);
type Step = unsafe extern "C" fn(ports: *mut u8, state: *mut u64);

/// An error is a whole message, with its place.
type Result<T> = std::result::Result<T, String>;

/// # Safety
/// The first two arguments are those of `main`, and `description` is that of the two functions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn davit_simulate(
    count: c_int,
    arguments: *const *const c_char,
    description: *const c_char,
    reset: Reset,
    step: Step,
) -> c_int {
    let (arguments, description) = unsafe {
        let arguments = slice::from_raw_parts(arguments, count as usize).iter();
        let arguments = arguments.map(|&text| OsStr::from_bytes(CStr::from_ptr(text).to_bytes()));
        (arguments.collect::<Vec<_>>(), CStr::from_ptr(description).to_string_lossy())
    };
    let model = Model::new(&description);
    let run =
        || Options::parse(&arguments, &model).and_then(|it| simulate(&model, &it, reset, step));
    let outcome = thread::scope(|scope| {
        let runner = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, run);
        runner
            .map_err(|error| format!("error: cannot start: {error}"))?
            .join()
            .unwrap_or_else(|_| process::abort())
    });
    outcome.and_then(|()| console::flush()).map_or_else(|message| fail(&message), |()| 0)
}

/// Called by a step that traps.
///
/// # Safety
/// `message` is a C string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn davit_simulator_fail(message: *const c_char) -> ! {
    let message = unsafe { CStr::from_ptr(message) }.to_string_lossy();
    fail(&format!("{message} at instant {}", INSTANT.load(Relaxed)))
}

/// Exiting writes out what the C library holds of the earlier instants, in every file.
fn fail(message: &str) -> ! {
    let _ = console::flush();
    console::complain(message);
    process::exit(1)
}

fn simulate(model: &Model, options: &Options, reset: Reset, step: Step) -> Result<()> {
    let mut trace = Trace::open(model, options)?;
    let mut waveform =
        options.waveform.as_deref().map(|path| Waveform::create(path, model)).transpose()?;
    let separator = if options.csv { "," } else { " " };
    if options.csv {
        let names: Vec<_> = model.outputs.iter().map(|column| column.name).collect();
        console::print(&(names.join(separator) + "\n"))?;
    }

    let mut state = vec![0; model.state_size.div_ceil(8)];
    let mut words = vec![0u64; model.ports_size.div_ceil(8)];
    // SAFETY: the description gives the sizes, and words are aligned for every value.
    let ports = unsafe {
        reset(state.as_mut_ptr());
        slice::from_raw_parts_mut(words.as_mut_ptr().cast::<u8>(), model.ports_size)
    };
    let (mut inputs, mut line) = (vec![Value::Absent; model.inputs.len()], String::new());
    // Each input is warned of once.
    let mut watched: Vec<_> =
        (0..inputs.len()).filter(|&it| model.inputs[it].has_range()).collect();
    for instant in 1..=options.steps.unwrap_or(u64::MAX) {
        if !trace.read(&mut inputs)? {
            break;
        }
        model.inputs.iter().zip(&inputs).for_each(|(column, &value)| column.store(ports, value));
        INSTANT.store(instant, Relaxed);
        unsafe { step(ports.as_mut_ptr(), state.as_mut_ptr()) };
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
