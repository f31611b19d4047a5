//! Holds back Ctrl-C and its kin while temporary files exist, so that none is left behind.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitStatus};
use std::sync::atomic::AtomicI32;
use std::sync::atomic::Ordering::SeqCst;

use libc::{SIG_IGN, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ, c_int, sighandler_t};

/// The last is dropped, so that a write past `ulimit -f` fails as one to a full disk does.
const SIGNALS: [c_int; 5] = [SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXFSZ];

/// The signal that is being held back, or 0.
static PENDING: AtomicI32 = AtomicI32::new(0);
/// The group of processes that davit is waiting for, or 0.
static CHILD: AtomicI32 = AtomicI32::new(0);

/// A signal that arrives while this lives takes effect when it is dropped. Create it before the
/// temporary files, so that they are dropped first.
pub struct Deferred {
    previous: [sighandler_t; SIGNALS.len()],
}

impl Deferred {
    pub fn new() -> Self {
        let defer = |signal| {
            let previous = set_handler(signal, hold as *const () as sighandler_t);
            if previous == SIG_IGN {
                set_handler(signal, SIG_IGN);
            }
            previous
        };
        Deferred { previous: SIGNALS.map(defer) }
    }

    /// Whether davit is to end when this is dropped.
    pub fn is_interrupted(&self) -> bool {
        PENDING.load(SeqCst) != 0
    }

    /// Runs a command. It gets the signals that davit holds back, and so do the processes that it
    /// starts.
    pub fn run(&self, command: &mut Command) -> io::Result<ExitStatus> {
        let mut child = command.process_group(0).spawn()?;
        CHILD.store(child.id() as i32, SeqCst);
        forward();
        let status = child.wait();
        CHILD.store(0, SeqCst);
        status
    }
}

impl Drop for Deferred {
    fn drop(&mut self) {
        for (signal, previous) in SIGNALS.into_iter().zip(self.previous) {
            set_handler(signal, previous);
        }
        if let signal @ 1.. = PENDING.swap(0, SeqCst) {
            // SAFETY: raising a signal touches no memory.
            unsafe { libc::raise(signal) };
        }
    }
}

fn set_handler(signal: c_int, handler: sighandler_t) -> sighandler_t {
    // SAFETY: the handler is one that was there before, or `hold`, which is async-signal-safe.
    unsafe { libc::signal(signal, handler) }
}

extern "C" fn hold(signal: c_int) {
    if signal != SIGXFSZ {
        PENDING.store(signal, SeqCst);
        forward();
    }
}

fn forward() {
    if let (child @ 1.., signal @ 1..) = (CHILD.load(SeqCst), PENDING.load(SeqCst)) {
        // SAFETY: sending a signal touches no memory.
        unsafe { libc::killpg(child, signal) };
    }
}
