//! Output goes through the C library, so that it keeps its order with what the node itself prints,
//! and is written out however the program exits.

use std::ffi::CString;
use std::io::{self, Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use crate::Result;

unsafe extern "C" {
    static stdout: *mut libc::FILE;
}

pub struct Output<'a> {
    file: *mut libc::FILE,
    /// None for standard output.
    path: Option<&'a Path>,
}

impl<'a> Output<'a> {
    fn standard() -> Self {
        // SAFETY: the C library defines the stream.
        Output { file: unsafe { stdout }, path: None }
    }

    /// `-` is standard output.
    pub fn create(path: &'a Path) -> Result<Self> {
        if path.as_os_str() == "-" {
            return Ok(Output::standard());
        }
        let name = CString::new(path.as_os_str().as_bytes()).expect("an argument holds no NUL");
        // SAFETY: both are C strings.
        let file = unsafe { libc::fopen(name.as_ptr(), c"w".as_ptr()) };
        let output = Output { file, path: Some(path) };
        output.check(!output.file.is_null()).map(|()| output)
    }

    pub fn write(&self, text: &str) -> Result<()> {
        // SAFETY: the stream is open, and the text has that length.
        let written = unsafe { libc::fwrite(text.as_ptr().cast(), 1, text.len(), self.file) };
        self.check(written == text.len())
    }

    pub fn flush(&self) -> Result<()> {
        // SAFETY: the stream is open.
        self.check(unsafe { libc::fflush(self.file) == 0 && libc::ferror(self.file) == 0 })
    }

    fn check(&self, succeeded: bool) -> Result<()> {
        succeeded.then_some(()).ok_or_else(|| {
            let reason = io::Error::last_os_error();
            let name =
                self.path.map_or("standard output".to_owned(), |it| format!("`{}`", it.display()));
            format!("error: cannot write {name}: {reason}")
        })
    }
}

pub fn print(text: &str) -> Result<()> {
    Output::standard().write(text)
}

pub fn flush() -> Result<()> {
    Output::standard().flush()
}

pub fn complain(message: &str) {
    let _ = writeln!(io::stderr(), "{message}");
}

/// Writes out the answers so far before it waits for input, so that a simulator can be driven
/// through pipes an instant at a time.
pub struct Answering<Source>(pub Source);

impl<Source: Read> Read for Answering<Source> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        flush().unwrap_or_else(|message| crate::fail(&message));
        self.0.read(buffer)
    }
}
