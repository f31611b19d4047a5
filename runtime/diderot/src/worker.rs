//! What compiled code on one thread prints, creates, and reports as its failure.

use std::ffi::c_char;
use std::ptr;

use davit_diderot_abi::{Entry, Format, traits};

use crate::console::Console;
use crate::neighbours::{Neighbours, Radii};
use crate::sequences::Buffer;
use crate::world::World;
use crate::{Program, Result, Strand, text, values};

/// A long job's text is passed on in pieces of about this size.
const PRINT_BYTES: usize = 1 << 14;

/// How many strands take turns.
pub const COMPANY: usize = 16;

pub struct Worker {
    pub program: &'static Program,
    globals: *mut u8,
    console: *const Console,
    /// Set while a global block runs, when nothing else does.
    pub world: *mut World,
    /// Set while strands run, if they make queries.
    pub neighbours: Option<*const dyn Neighbours>,
    pub radii: Radii,
    /// The number of the present job, and what it has printed.
    pub job: usize,
    pub text: Vec<u8>,
    pub failure: Option<String>,
    pub births: Vec<Strand>,
    /// The sequences that the present method may still be using.
    pub buffers: Vec<Buffer>,
    /// Lists of strands that compiled code may be reading, and after them some spare ones.
    pub lists: Vec<Vec<Strand>>,
    pub lists_in_use: usize,
    /// The strand that asked for those lists.
    pub asker: *const u8,
    /// Each set of strands that a global block has asked for.
    pub sets: [Option<Vec<Strand>>; 3],
}

impl Worker {
    /// The worker must not outlive the globals or the console.
    pub fn new(program: &'static Program, globals: *mut u8, console: &Console) -> Worker {
        Worker {
            program,
            globals,
            console,
            world: ptr::null_mut(),
            neighbours: None,
            radii: Radii::default(),
            job: 0,
            text: Vec::new(),
            failure: None,
            births: Vec::new(),
            buffers: Vec::new(),
            lists: Vec::new(),
            lists_in_use: 0,
            asker: ptr::null(),
            sets: Default::default(),
        }
    }

    pub fn call(&mut self, entry: Entry<Worker>, strands: &[Strand], argument: u64) -> Result<u64> {
        // SAFETY: the globals and the strands were laid out for this program.
        let outcome =
            unsafe { entry(self, self.globals, strands.as_ptr().cast(), strands.len(), argument) };
        u64::try_from(outcome).map_err(|_| self.failure.take().unwrap_or_default())
    }

    /// Takes strands through at most `limit` steps. Of independent ones, gives the most that any took.
    pub fn advance(&mut self, strands: &[Strand], limit: u64) -> Result<u64> {
        if self.program.traits & traits::TAKES_TURNS == 0 {
            return self.call(self.program.advance, strands, limit);
        }
        let (mut active, mut most) = (Vec::new(), 0);
        for company in strands.chunks(COMPANY) {
            company.clone_into(&mut active);
            let mut steps = 0;
            while steps < limit && !active.is_empty() {
                self.call(self.program.advance, &active, 1)?;
                active.retain(|strand| strand.is_active());
                steps += 1;
            }
            most = most.max(steps);
        }
        Ok(most)
    }

    /// Notes the failure, if it is one, at a place in the source.
    ///
    /// # Safety
    /// `place` is a C string.
    pub unsafe fn check<T>(&mut self, place: *const c_char, outcome: Result<T>) -> Option<T> {
        let note = |message| self.failure = Some(format!("{}: {message}", unsafe { text(place) }));
        outcome.map_err(note).ok()
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn davit_diderot_print(
    worker: *mut Worker,
    format: *const Format,
    value: *const u8,
) {
    let worker = unsafe { &mut *worker };
    let pieces = worker.text.len() / PRINT_BYTES;
    unsafe { values::show(&*format, value, &mut worker.text) };
    if worker.text.len() / PRINT_BYTES > pieces {
        unsafe { &*worker.console }.offer(worker.job, &mut worker.text);
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn davit_diderot_fail(
    worker: *mut Worker,
    place: *const c_char,
    message: *const c_char,
) {
    unsafe { (*worker).check::<()>(place, Err(text(message).into())) };
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn davit_diderot_fail_index(
    worker: *mut Worker,
    place: *const c_char,
    index: i64,
    length: i64,
) {
    let message = format!("the index is {index}, but the length is {length}");
    unsafe { (*worker).check::<()>(place, Err(message)) };
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn davit_diderot_birth(worker: *mut Worker) -> *mut u8 {
    let worker = unsafe { &mut *worker };
    let state = values::zeroed(worker.program.state_size).leak().as_mut_ptr().cast();
    worker.births.push(Strand(state));
    state
}
