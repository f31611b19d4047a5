//! A file descriptor with buffers for reading and writing. It knows nothing of Python's objects.

use std::ffi::c_int;
use std::io::{self, ErrorKind};

use crate::system::descriptors::{self, write_some};

/// How much is read ahead or held back. Reading starts smaller, since most files are.
const BUFFER_SIZE: usize = 1 << 16;
const FIRST_READ: usize = 1 << 12;

pub struct Stream {
    /// Nothing once it is closed, or if all its input is already in memory.
    descriptor: Option<c_int>,
    /// Written by the program and not yet to the descriptor. Its capacity is 0 whenever there is
    /// input in hand, which sends a write down the slow path.
    pending: Vec<u8>,
    /// Read from the descriptor; the program has had the first `consumed` bytes.
    ahead: Vec<u8>,
    consumed: usize,
}

impl Stream {
    pub fn new(descriptor: c_int) -> Stream {
        Stream { descriptor: Some(descriptor), ..Stream::from_bytes(Vec::new()) }
    }

    pub fn from_bytes(ahead: Vec<u8>) -> Stream {
        Stream { descriptor: None, pending: Vec::new(), ahead, consumed: 0 }
    }

    #[inline(always)]
    pub fn descriptor(&self) -> Option<c_int> {
        self.descriptor
    }

    fn raw(&self) -> c_int {
        self.descriptor.unwrap_or(-1)
    }

    /// Appends the bytes if that needs no system call.
    #[inline(always)]
    pub fn try_write(&mut self, bytes: &[u8]) -> bool {
        let fits = bytes.len() < self.pending.capacity() - self.pending.len();
        match bytes {
            [byte] if fits => self.pending.push(*byte),
            _ if fits => self.pending.extend_from_slice(bytes),
            _ => {}
        }
        fits
    }

    /// Takes some of the bytes and gives how many. An interrupted call may be repeated.
    pub fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.flush()?;
        if !self.available().is_empty() {
            // A pipe or a terminal has no position, and its input stays in hand.
            _ = self.seek(0, libc::SEEK_CUR);
        }
        if bytes.len() >= BUFFER_SIZE {
            return write_some(self.raw(), bytes);
        }
        self.pending.reserve_exact(BUFFER_SIZE);
        self.pending.extend_from_slice(bytes);
        Ok(bytes.len())
    }

    /// What cannot be written stays pending, unless nobody is left to read it.
    pub fn flush(&mut self) -> io::Result<()> {
        while !self.pending.is_empty() {
            match write_some(self.raw(), &self.pending) {
                Ok(count) => _ = self.pending.drain(..count),
                Err(error) => {
                    if error.kind() == ErrorKind::BrokenPipe {
                        self.pending.clear();
                    }
                    return Err(error);
                }
            }
        }
        Ok(())
    }

    /// The input in hand.
    #[inline(always)]
    pub fn available(&self) -> &[u8] {
        &self.ahead[self.consumed..]
    }

    /// Passes over the first `count` bytes in hand, and gives them.
    #[inline(always)]
    pub fn consume(&mut self, count: usize) -> &[u8] {
        self.consumed += count;
        &self.ahead[self.consumed - count..self.consumed]
    }

    /// Adds to the input in hand with one read of at most `most` bytes; gives `false` at the end.
    pub fn read_more(&mut self, most: usize) -> io::Result<bool> {
        let Some(descriptor) = self.descriptor else { return Ok(false) };
        self.flush()?;
        self.pending = Vec::new();
        self.ahead.drain(..std::mem::take(&mut self.consumed));
        if self.ahead.is_empty() {
            self.ahead.shrink_to(2 * BUFFER_SIZE);
        }
        self.ahead.try_reserve((self.ahead.capacity() * 2).clamp(FIRST_READ, BUFFER_SIZE))?;
        Ok(descriptors::read(descriptor, &mut self.ahead, most)? != 0)
    }

    /// Where the program is in the file.
    pub fn position(&mut self) -> io::Result<usize> {
        self.flush()?;
        let position = descriptors::seek(self.raw(), 0, libc::SEEK_CUR)?;
        Ok(position.saturating_sub(self.available().len()))
    }

    pub fn seek(&mut self, offset: i64, whence: c_int) -> io::Result<usize> {
        self.flush()?;
        let offset = self.offset_for_source(offset, whence);
        let position = descriptors::seek(self.raw(), offset, whence)?;
        self.discard_input();
        Ok(position)
    }

    /// Allows for the source being ahead of the program by the input in hand.
    pub fn offset_for_source(&self, offset: i64, whence: c_int) -> i64 {
        let lead = if whence == libc::SEEK_CUR { self.available().len() as i64 } else { 0 };
        offset.saturating_sub(lead)
    }

    pub fn discard_input(&mut self) {
        self.ahead.clear();
        self.consumed = 0;
    }

    /// Adds input that came from elsewhere than the descriptor.
    pub fn receive(&mut self, bytes: &[u8]) {
        self.ahead.drain(..std::mem::take(&mut self.consumed));
        self.ahead.extend_from_slice(bytes);
    }

    /// Lets go of the buffers and the descriptor. What is still pending is lost.
    pub fn close(&mut self, owns_descriptor: bool) -> io::Result<()> {
        match std::mem::replace(self, Stream::from_bytes(Vec::new())).descriptor {
            Some(raw) if owns_descriptor => descriptors::close(raw),
            _ => Ok(()),
        }
    }
}
