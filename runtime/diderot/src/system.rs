//! What the runtime needs of the C library.

use std::borrow::Cow;
use std::ffi::{CStr, OsStr, c_char};
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::{mem, ptr};

/// A C string that compiled code or a C caller has passed, and keeps for as long as it is used.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct CText(*const c_char);

impl CText {
    /// # Safety
    /// It is such a string.
    pub unsafe fn new(string: *const c_char) -> CText {
        CText(string)
    }

    pub fn bytes<'a>(self) -> &'a [u8] {
        // SAFETY: the type holds only C strings that outlast their use.
        unsafe { CStr::from_ptr(self.0) }.to_bytes()
    }

    pub fn text<'a>(self) -> Cow<'a, str> {
        String::from_utf8_lossy(self.bytes())
    }

    pub fn path<'a>(self) -> &'a Path {
        Path::new(OsStr::from_bytes(self.bytes()))
    }
}

/// C's standard output, so that a program's prints keep their place among its caller's.
pub struct CallersOutput;

impl Write for CallersOutput {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unsafe extern "C" {
            static stdout: *mut libc::FILE;
        }
        // SAFETY: the C library defines the stream.
        Ok(unsafe { libc::fwrite(bytes.as_ptr().cast(), 1, bytes.len(), stdout) })
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Appends a number as `%.*g` writes it. There are at most 17 digits.
pub fn write_real(number: f64, digits: i32, text: &mut Vec<u8>) {
    let mut buffer = [0u8; 32];
    let (start, size) = (buffer.as_mut_ptr().cast(), buffer.len());
    // SAFETY: the arguments match the pattern, and it writes no more than `size`.
    let length = unsafe { libc::snprintf(start, size, c"%.*g".as_ptr(), digits, number) };
    text.extend(&buffer[..length as usize]);
}

/// While this lives, the signals that end a program do not reach this thread.
pub struct HeldSignals(libc::sigset_t);

impl HeldSignals {
    pub fn new() -> HeldSignals {
        use libc::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};
        // SAFETY: zeros are an empty set, and the calls touch only the sets.
        unsafe {
            let [mut held, mut before]: [libc::sigset_t; 2] = mem::zeroed();
            for signal in [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ] {
                libc::sigaddset(&mut held, signal);
            }
            libc::pthread_sigmask(libc::SIG_BLOCK, &held, &mut before);
            HeldSignals(before)
        }
    }
}

impl Drop for HeldSignals {
    fn drop(&mut self) {
        // SAFETY: it only reads the set.
        unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, &self.0, ptr::null_mut()) };
    }
}
