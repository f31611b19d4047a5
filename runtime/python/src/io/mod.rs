//! Files and the standard streams.
//!
//! No write is lost for want of `close`: every open file is listed here, and is flushed before the
//! program next touches the file system or waits, when it is collected, and at exit.

mod binary;
pub mod console;
mod file;
mod foreign;
mod memory;
mod newline;
mod open;
pub mod path;
mod stream;
mod text;

use std::io::ErrorKind;

use self::file::File;
use crate::exceptions::raise_os_error;
use crate::library::error::LibraryError;
use crate::prelude::*;
use crate::state::Global;

pub const fn slots(class: BuiltinClass) -> Option<&'static Slots> {
    use BuiltinClass::{BufferedRandom, BufferedReader, BufferedWriter, FileIo, TextIoWrapper};
    match class {
        FileIo => Some(&binary::RAW_SLOTS),
        BufferedReader => Some(&binary::READER_SLOTS),
        BufferedWriter => Some(&binary::WRITER_SLOTS),
        BufferedRandom => Some(&binary::RANDOM_SLOTS),
        TextIoWrapper => Some(&text::SLOTS),
        _ => None,
    }
}

/// Oldest first. It does not keep them alive.
static OPEN_FILES: Global<Vec<File>> = Global::new(Vec::new());

fn register(file: File) {
    if OPEN_FILES.with(|files| files.capacity() == 0) {
        heap::after_marking(close_unreachable);
    }
    OPEN_FILES.with(|files| files.push(file));
}

fn unregister(file: File) {
    OPEN_FILES.with(|files| files.retain(|other| *other != file));
}

fn close_unreachable() {
    OPEN_FILES.with(|files| {
        for file in files.extract_if(.., |file| !heap::is_live(file.raw())) {
            flush_or_report(file);
            _ = file.stream().close(file.owns_descriptor);
        }
    });
}

/// A file that fails keeps what is pending, and raises when the program next flushes it.
pub fn flush_all() {
    OPEN_FILES.with(|files| files.iter().for_each(|file| _ = file.stream().flush()));
}

/// Flushes for the last time, and gives whether all was written.
pub fn finish() -> bool {
    OPEN_FILES.with(|files| files.iter().filter(|file| !flush_or_report(**file)).count() == 0)
}

/// For when nothing could catch an exception. It does not allocate in the heap.
fn flush_or_report(file: File) -> bool {
    let error = loop {
        match file.stream().flush() {
            Ok(()) => return true,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => break error,
        }
    };
    // A reader that stops early, such as `head`, is no fault of the program's.
    if error.kind() != ErrorKind::BrokenPipe {
        let name = file.name.cast::<Str>().unwrap_or(literal!("a file"));
        let (number, text) = (error.raw_os_error().unwrap_or(0), error.to_string());
        let reason = text.split(" (os error").next().unwrap_or_default();
        write_error(&format!(
            "Exception ignored while flushing {name}:\nOSError: [Errno {number}] {reason}\n"
        ));
    }
    false
}

/// Writes to the process's standard error at once, ignoring failure.
pub fn write_error(text: &str) {
    let mut rest = text.as_bytes();
    while !rest.is_empty() {
        match crate::system::descriptors::write_some(libc::STDERR_FILENO, rest) {
            Ok(count) => rest = &rest[count..],
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(_) => return,
        }
    }
}

/// Makes a call that may need a new descriptor. Files that the program has dropped may hold them all.
pub fn with_descriptor<T>(mut call: impl FnMut() -> std::io::Result<T>) -> std::io::Result<T> {
    match call() {
        Err(error) if matches!(error.raw_os_error(), Some(libc::EMFILE | libc::ENFILE)) => {
            heap::collect();
            call()
        }
        result => result,
    }
}

/// Repeats a system call that a signal interrupts, unless the signal raises.
fn retry<T>(path: Option<Value>, mut call: impl FnMut() -> std::io::Result<T>) -> Outcome<T> {
    loop {
        match call() {
            Ok(result) => return Ok(result),
            Err(error) => raise_unless_interrupted(&error, path)?,
        }
    }
}

#[cold]
fn raise_unless_interrupted(error: &std::io::Error, path: Option<Value>) -> Outcome<()> {
    match error.kind() {
        ErrorKind::Interrupted => crate::signals::check(),
        ErrorKind::OutOfMemory => {
            Err(crate::exceptions::raise_with(BuiltinClass::MemoryError, &[]))
        }
        _ => Err(raise_os_error(error, path)),
    }
}

static UNSUPPORTED: LibraryError = LibraryError::new(
    "io",
    "UnsupportedOperation",
    &[BuiltinClass::OSError, BuiltinClass::ValueError],
);

fn unsupported(message: &str) -> Raised {
    UNSUPPORTED.raise(message)
}

natives! { "_io":
    fn UnsupportedOperation(_) {
        UNSUPPORTED.class()
    }
}
