//! Signals: Ctrl-C, a closed pipe, and faults at the end of the stack.
//!
//! Ctrl-C becomes `KeyboardInterrupt` at the next function entry or interrupted system call.
//! Loops do not poll for it, so a program that reaches neither in time is ended as if nothing had
//! caught the exception. A handler that the program sets runs where [`check`] is called: around
//! system calls, and in the loops that the compiler has poll.

use std::ffi::{c_int, c_void};
use std::ops::Range;
use std::ptr;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::prelude::*;
use crate::{exceptions, io, stack};

const PATIENCE_SECONDS: i64 = 1;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// One bit for each signal, from 1, whose handler is due.
static ARRIVED: AtomicU64 = AtomicU64::new(0);
/// What the program has set for each signal, by number.
static HANDLERS: Root<Dict> = Root::new();

type Handler = extern "C" fn(c_int, *mut libc::siginfo_t, *mut c_void);

/// `spare_stack` is where the handlers run.
pub fn install(spare_stack: Range<usize>) {
    let stack =
        libc::stack_t { ss_sp: spare_stack.start as _, ss_flags: 0, ss_size: spare_stack.len() };
    // SAFETY: nothing else uses that memory.
    unsafe { libc::sigaltstack(&stack, ptr::null_mut()) };
    set_action(libc::SIGPIPE, libc::SIG_IGN);
    set_action(libc::SIGSEGV, on_fault as Handler as usize);
    // A shell starts a background job with Ctrl-C ignored.
    if set_action(libc::SIGINT, on_interrupt as Handler as usize) == libc::SIG_IGN {
        set_action(libc::SIGINT, libc::SIG_IGN);
    }
}

/// Gives the action before.
fn set_action(signal: c_int, handler: libc::sighandler_t) -> libc::sighandler_t {
    // SAFETY: zeros are a valid `sigaction`, and each handler has the type `Handler`.
    unsafe {
        let [mut action, mut before]: [libc::sigaction; 2] = std::mem::zeroed();
        action.sa_sigaction = handler;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK | libc::SA_NODEFER;
        let status = libc::sigaction(signal, &action, &mut before);
        if status == 0 { before.sa_sigaction } else { libc::SIG_ERR }
    }
}

/// What to do about a signal.
#[derive(Clone, Copy)]
pub enum Response {
    Default,
    Ignore,
    Interrupt,
    Call,
}

/// `handler` is what the program gave. Gives whether the system allows it.
pub fn respond(signal: c_int, response: Response, handler: Value) -> Outcome<bool> {
    let action = match response {
        Response::Default => libc::SIG_DFL,
        Response::Ignore => libc::SIG_IGN,
        Response::Interrupt => on_interrupt as Handler as usize,
        Response::Call => on_signal as Handler as usize,
    };
    if set_action(signal, action) == libc::SIG_ERR {
        return Ok(false);
    }
    HANDLERS.get_or_init(Dict::new).set(signal.into(), handler).map(|()| true)
}

/// What the program has set for a signal, or else how it is treated.
pub fn response(signal: c_int) -> Outcome<Result<Value, Response>> {
    // SAFETY: zeros are a valid `sigaction`, which the call fills in.
    let action = unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, ptr::null(), &mut action);
        action.sa_sigaction
    };
    Ok(HANDLERS.get_or_init(Dict::new).get(signal.into())?.ok_or(match action {
        libc::SIG_IGN => Response::Ignore,
        _ if signal == libc::SIGINT => Response::Interrupt,
        _ => Response::Default,
    }))
}

routines! {
    fn check_signals() -> Outcome<()> {
        check()
    }
}

/// Runs the handlers of the signals that have arrived. A system call that fails with `EINTR`
/// calls this before it tries again.
#[inline]
pub fn check() -> Outcome<()> {
    if ARRIVED.load(Relaxed) == 0 && !INTERRUPTED.load(Relaxed) { Ok(()) } else { run_handlers() }
}

#[cold]
fn run_handlers() -> Outcome<()> {
    check_interrupt()?;
    while let Some(arrived) = std::num::NonZero::new(ARRIVED.load(Relaxed)) {
        ARRIVED.fetch_and(!(1 << arrived.trailing_zeros()), Relaxed);
        let signal = Value::from(arrived.trailing_zeros() + 1);
        let handler = HANDLERS.get_or_init(Dict::new).get(signal)?;
        if let Some(handler) = handler.filter(|handler| protocol::is_callable(*handler)) {
            protocol::call(handler, &[signal, Value::NONE])?;
        }
    }
    Ok(())
}

extern "C" fn on_signal(signal: c_int, _: *mut libc::siginfo_t, _: *mut c_void) {
    ARRIVED.fetch_or(1 << (signal - 1), Relaxed);
}

/// Raises `KeyboardInterrupt` if Ctrl-C was pressed.
pub fn check_interrupt() -> Outcome<()> {
    if !INTERRUPTED.swap(false, Relaxed) {
        return Ok(());
    }
    set_deadline(0);
    stack::end_diversion();
    Err(exceptions::raise_with(BuiltinClass::KeyboardInterrupt, &[]))
}

/// Ends the process by `SIGINT`, which is how a shell learns that it was interrupted.
pub fn die_interrupted() -> ! {
    set_action(libc::SIGINT, libc::SIG_DFL);
    // SAFETY: both end the process.
    unsafe {
        libc::raise(libc::SIGINT);
        libc::_exit(128 + libc::SIGINT)
    }
}

extern "C" fn on_interrupt(_: c_int, _: *mut libc::siginfo_t, _: *mut c_void) {
    if INTERRUPTED.swap(true, Relaxed) {
        set_action(libc::SIGINT, libc::SIG_DFL);
        io::flush_all();
        io::write_error("KeyboardInterrupt\n");
        die_interrupted();
    }
    stack::divert_next_entry();
    set_action(libc::SIGPROF, on_interrupt as Handler as usize);
    set_deadline(PATIENCE_SECONDS);
}

/// Has `SIGPROF` sent after this much more processor time, or never if that is 0.
fn set_deadline(seconds: i64) {
    let [never, once] = [0, seconds].map(|tv_sec| libc::timeval { tv_sec, tv_usec: 0 });
    let timer = libc::itimerval { it_interval: never, it_value: once };
    // SAFETY: it only sets a timer.
    unsafe { libc::setitimer(libc::ITIMER_PROF, &timer, ptr::null_mut()) };
}

extern "C" fn on_fault(signal: c_int, details: *mut libc::siginfo_t, _: *mut c_void) {
    // SAFETY: the kernel passes the details of a fault, and raising ends the process.
    unsafe {
        if !stack::open_guard((*details).si_addr() as usize) {
            set_action(signal, libc::SIG_DFL);
            libc::raise(signal);
        }
    }
}
