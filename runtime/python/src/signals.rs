//! Signals: Ctrl-C, a closed pipe, and faults at the end of the stack.
//!
//! Ctrl-C becomes `KeyboardInterrupt` at the next function entry or interrupted system call.
//! Loops do not poll for it, so a program that reaches neither in time is ended as if nothing had
//! caught the exception.

use std::ffi::{c_int, c_void};
use std::ops::Range;
use std::ptr;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::prelude::*;
use crate::{exceptions, io, stack};

const PATIENCE_SECONDS: u32 = 1;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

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
        libc::sigaction(signal, &action, &mut before);
        before.sa_sigaction
    }
}

/// Raises `KeyboardInterrupt` if Ctrl-C was pressed. A system call that fails with `EINTR` calls
/// this before it tries again.
pub fn check() -> Outcome<()> {
    if !INTERRUPTED.swap(false, Relaxed) {
        return Ok(());
    }
    // SAFETY: it only cancels the timer.
    unsafe { libc::alarm(0) };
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
    set_action(libc::SIGALRM, on_interrupt as Handler as usize);
    // SAFETY: it only sets a timer.
    unsafe { libc::alarm(PATIENCE_SECONDS) };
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
