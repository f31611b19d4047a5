//! Python as the guest of a C program, which calls its exports from any thread.
//!
//! Each object with exports has a copy of the runtime to itself. The copies in a process share only
//! the [`Host`]. Since they share its stack, a collection sees all of its runtime's frames however
//! the calls between objects nest. No signal is handled, as those are the program's.

use std::cell::{Cell, RefCell};
use std::ffi::c_char;
use std::ops::Range;
use std::ptr;

use davit_python_abi::foreign::{CType, Export};
use davit_python_abi::program::Program;

use super::{from_c, to_words};
use crate::exceptions::headline;
use crate::exports::Items;
use crate::model::module;
use crate::prelude::*;
use crate::state::Global;
use crate::{exceptions, io, stack, start};

/// Objects from other versions of davit may share it, so its layout stays as it is.
#[repr(C)]
struct Host {
    lock: libc::pthread_mutex_t,
    stack_start: usize,
    stack_end: usize,
    is_in_call: bool,
    /// Gives the calling thread's place for its error.
    error: extern "C" fn() -> *mut *const c_char,
}

/// It stays weak and global in each object, so the linker picks one for all.
#[unsafe(export_name = "davit_host")]
static HOST: Global<Host> = Global::new(Host {
    lock: libc::PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP,
    stack_start: 0,
    stack_end: 0,
    is_in_call: false,
    error: error_place,
});

static HAS_STARTED: Global<bool> = Global::new(false);

thread_local! {
    static ERROR: Cell<*const c_char> = const { Cell::new(ptr::null()) };
    /// The text or bytes that the thread's last call gave it.
    static KEPT: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

extern "C" fn error_place() -> *mut *const c_char {
    ERROR.with(Cell::as_ptr)
}

fn shared_error() -> *mut *const c_char {
    // SAFETY: the field never changes.
    (unsafe { (*HOST.as_ptr()).error })()
}

#[unsafe(no_mangle)]
extern "C" fn davit_error() -> *const c_char {
    // SAFETY: the place is the thread's own.
    unsafe { *shared_error() }
}

/// Gives a copy that lasts until the thread's next.
fn keep(bytes: &[u8]) -> *const u8 {
    let copy = |kept: &RefCell<Vec<u8>>| {
        let mut kept = kept.borrow_mut();
        bytes.clone_into(&mut kept);
        kept.as_ptr()
    };
    // A thread that is ending has given its buffer up.
    KEPT.try_with(copy).unwrap_or_else(|_| bytes.to_vec().leak().as_ptr())
}

fn lock() -> *mut libc::pthread_mutex_t {
    // SAFETY: it only takes the field's address.
    unsafe { &raw mut (*HOST.as_ptr()).lock }
}

/// Runs `body` on the shared stack, which it is given, unless a call that is under way has left
/// that for another. The thread must hold the lock.
fn on_shared_stack<T>(body: impl FnOnce(Range<usize>) -> T) -> Option<T> {
    // SAFETY: the lock guards these fields, and no reference to them is made.
    unsafe {
        let host = HOST.as_ptr();
        if (*host).stack_end == 0 {
            let mapped = stack::map();
            ((*host).stack_start, (*host).stack_end) = (mapped.start, mapped.end);
        }
        let shared = (*host).stack_start..(*host).stack_end;
        if (*host).is_in_call {
            return shared.contains(&(&raw const host as usize)).then(|| body(shared));
        }
        (*host).is_in_call = true;
        let result = stack::run_at(shared.end, || body(shared.clone()));
        (*host).is_in_call = false;
        Some(result)
    }
}

fn with_lock<T>(body: impl FnOnce() -> T) -> T {
    // SAFETY: the mutex is a recursive one that never moves.
    unsafe { libc::pthread_mutex_lock(lock()) };
    let result = body();
    // SAFETY: this thread holds it.
    unsafe { libc::pthread_mutex_unlock(lock()) };
    result
}

fn start_as_guest(program: &'static Program<Value>, shared: Range<usize>) {
    HAS_STARTED.set(true);
    stack::adopt(shared);
    stack::cap_recursion();
    start::prepare(program);
    // SAFETY: it only notes the function.
    unsafe { libc::atexit(finish_as_guest) };
}

extern "C" fn finish_as_guest() {
    // SAFETY: as in `with_lock`. Waiting for a thread that is in a call could stop the exit for ever.
    unsafe {
        if libc::pthread_mutex_trylock(lock()) == 0 {
            on_shared_stack(|_| exceptions::finish(Ok(Value::NONE)));
            libc::pthread_mutex_unlock(lock());
        }
    }
}

fn call(export: &'static Export<Value>, mut words: &[u64]) -> Outcome<[u64; 2]> {
    // SAFETY: the compiler emitted the cell among the roots.
    let (name, defined) = (export.name.to::<Str>(), || unsafe { *export.function });
    let kinds = start::items(&export.parameters);
    let (mut few, many) = ([Value::NONE; 8], Buffer::new());
    // The text of an argument may be what the last call gave, so it is read before Python runs.
    for (index, &kind) in kinds.iter().enumerate() {
        let value = from_c(kind, words[0], words[1])?;
        if value.is_none() {
            return raise!(ValueError, "{name}() argument {} is NULL", index + 1);
        }
        if kinds.len() <= few.len() {
            few[index] = value
        } else {
            many.push(value)
        }
        words = &words[kind.words()..];
    }
    module::import_module(0)?;
    let Some(function) = defined() else {
        return raise!(NameError, "name '{name}' is not defined");
    };
    let result = protocol::call(function, few.get(..kinds.len()).unwrap_or(many.as_slice()))?;
    let [first, length] = to_words(result, export.result, literal!("the result"))?;
    if !matches!(export.result, CType::Str | CType::Bytes) {
        return Ok([first, 0]);
    }
    // SAFETY: `to_words` gives the address of that many bytes.
    let bytes = unsafe { std::slice::from_raw_parts(first as *const u8, length as usize) };
    Ok([keep(bytes) as u64, length])
}

fn keep_message(exception: Value) -> *const c_char {
    let message = headline(exception).concat().replace('\0', "\\x00");
    keep(&[message.trim_end_matches('\n').as_bytes(), &[0]].concat()).cast()
}

routines! {
    fn call_export(export: &'static Export<Value>, words: *mut u64) {
        let count: usize = start::items(&export.parameters).iter().map(|kind| kind.words()).sum();
        // SAFETY: compiled code passes the arguments' words, and two to spare.
        let words = unsafe { std::slice::from_raw_parts_mut(words, count + 2) };
        let run = |shared| {
            if !HAS_STARTED.get() {
                start_as_guest(export.program, shared);
            }
            let outcome = call(export, words).map_err(|Raised| keep_message(exceptions::catch()));
            io::flush_all();
            outcome
        };
        let astray = c"RuntimeError: a call back into Python came from another stack".as_ptr();
        let outcome = with_lock(|| on_shared_stack(run)).unwrap_or(Err(astray));
        words[..2].copy_from_slice(&outcome.unwrap_or_default());
        // SAFETY: the place is the thread's own.
        unsafe { *shared_error() = outcome.err().unwrap_or(ptr::null()) };
    }

    fn start_with_exports(program: &'static Program<Value>, count: usize, arguments: Items<*const c_char>) -> usize {
        let run = |shared| {
            HAS_STARTED.set(true);
            start::run_program(program, shared, count, arguments)
        };
        with_lock(|| on_shared_stack(run)).expect("no call is under way when `main` starts")
    }
}
