//! Calls on file descriptors.

use std::ffi::{CStr, c_int};
use std::io::{self, ErrorKind};

use super::checked;

/// A new file gets all the permissions that the umask allows, but for execution.
pub fn open(path: &CStr, flags: c_int) -> io::Result<c_int> {
    // SAFETY: the path ends in a zero.
    checked(unsafe { libc::open(path.as_ptr(), flags, 0o666) }).map(|it| it as c_int)
}

pub fn close(descriptor: c_int) -> io::Result<()> {
    // SAFETY: it takes no pointers, and no descriptor is Rust's own.
    checked(unsafe { libc::close(descriptor) }).map(drop)
}

/// Makes a read or a write, waiting if another process has made the descriptor non-blocking.
fn transfer(descriptor: c_int, events: i16, mut call: impl FnMut() -> isize) -> io::Result<usize> {
    loop {
        match checked(call()) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => {
                let mut request = libc::pollfd { fd: descriptor, events, revents: 0 };
                // SAFETY: it is given one request.
                checked(unsafe { libc::poll(&mut request, 1, -1) })?;
            }
            result => return result,
        }
    }
}

/// Appends at most so many bytes, within the vector's capacity. Gives their number.
pub fn read(descriptor: c_int, bytes: &mut Vec<u8>, most: usize) -> io::Result<usize> {
    let room = bytes.spare_capacity_mut();
    let (start, most) = (room.as_mut_ptr().cast(), room.len().min(most));
    // SAFETY: there is that much room, and `read` says how much it has filled.
    unsafe {
        let count = transfer(descriptor, libc::POLLIN, || libc::read(descriptor, start, most))?;
        bytes.set_len(bytes.len() + count);
        Ok(count)
    }
}

pub fn write_some(descriptor: c_int, bytes: &[u8]) -> io::Result<usize> {
    unsafe extern "C" {
        static stdout: *mut libc::FILE;
    }
    // What C has printed came first, since Python's writes go out before C runs.
    if descriptor == libc::STDOUT_FILENO {
        // SAFETY: it is the C library's own stream.
        unsafe { libc::fflush(stdout) };
    }
    // SAFETY: the bytes are readable.
    let write = || unsafe { libc::write(descriptor, bytes.as_ptr().cast(), bytes.len()) };
    transfer(descriptor, libc::POLLOUT, write)
}

pub fn seek(descriptor: c_int, offset: i64, whence: c_int) -> io::Result<usize> {
    // SAFETY: it takes no pointers.
    checked(unsafe { libc::lseek(descriptor, offset, whence) })
}

pub fn truncate(descriptor: c_int, size: i64) -> io::Result<()> {
    // SAFETY: it takes no pointers.
    checked(unsafe { libc::ftruncate(descriptor, size) }).map(drop)
}

pub fn is_terminal(descriptor: c_int) -> bool {
    // SAFETY: it takes no pointers.
    unsafe { libc::isatty(descriptor) == 1 }
}

pub fn status(descriptor: c_int) -> io::Result<libc::stat> {
    // SAFETY: zeros are a valid `stat`, which `fstat` fills.
    unsafe {
        let mut status = std::mem::zeroed();
        checked(libc::fstat(descriptor, &mut status)).map(|_| status)
    }
}
