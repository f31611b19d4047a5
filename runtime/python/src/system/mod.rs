//! Safe forms of the C library's functions. They know nothing of Python's objects.

pub mod clocks;
pub mod descriptors;
pub mod maths;

use std::borrow::Cow;
use std::ffi::{CStr, c_char, c_int};
use std::io;

/// Turns the result of a system call into Rust's.
pub fn checked<T: TryInto<usize>>(result: T) -> io::Result<usize> {
    result.try_into().map_err(|_| io::Error::last_os_error())
}

/// # Safety
/// It is a C string, which stands for as long as the result is used.
unsafe fn text<'a>(string: *const c_char) -> Cow<'a, str> {
    // SAFETY: the caller's promise.
    unsafe { CStr::from_ptr(string) }.to_string_lossy()
}

pub fn describe_error(number: c_int) -> String {
    // SAFETY: it gives a string for any number.
    unsafe { text(libc::strerror(number)) }.into_owned()
}

pub fn describe_signal(signal: c_int) -> String {
    // SAFETY: it gives a string for any number.
    unsafe { text(libc::strsignal(signal)) }.into_owned()
}

pub fn raise_signal(signal: c_int) -> io::Result<()> {
    // SAFETY: it takes any signal.
    if unsafe { libc::raise(signal) } == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

pub fn wait_for_signal() {
    // SAFETY: it only waits.
    unsafe { libc::pause() };
}

pub fn fill_at_random(words: &mut [u32]) -> io::Result<()> {
    // SAFETY: it writes only the words.
    checked(unsafe { libc::getrandom(words.as_mut_ptr().cast(), size_of_val(words), 0) }).map(drop)
}
