//! Memory for pixels. A fresh page costs more than most operators, so buffers are reused.

use std::ffi::c_void;
use std::sync::Mutex;

use crate::kernels::{Plane, VECTOR_BYTES};
use crate::{Depth, Engine, Error, Format, Result};

/// Kernels read this far beyond either end of a buffer, and ignore what they find.
const SLACK_BYTES: usize = 8 * VECTOR_BYTES;
const HUGE_PAGE_BYTES: usize = 2 << 20;
const MOST_SPARE_BUFFERS: usize = 8;

/// Buffers whose images have gone. The last is the likeliest to be in a cache.
static SPARE: Mutex<Vec<Buffer>> = Mutex::new(Vec::new());

/// Bytes that start as zeros and are aligned for vectors, with slack at both ends.
pub struct Buffer {
    allocation: *mut c_void,
    start: *mut u8,
    bytes: usize,
}

// SAFETY: a buffer owns its allocation.
unsafe impl Send for Buffer {}

impl Buffer {
    pub fn new(bytes: usize) -> Result<Buffer> {
        let is_huge = bytes >= HUGE_PAGE_BYTES;
        let align = if is_huge { HUGE_PAGE_BYTES } else { VECTOR_BYTES };
        // Rust's allocator would end the program if this failed.
        // SAFETY: any size may be asked for.
        let allocation = unsafe { libc::calloc(bytes + align + 2 * SLACK_BYTES, 1) };
        if allocation.is_null() {
            return Err(Error::OutOfMemory);
        }
        let start = allocation.map_addr(|at| (at + SLACK_BYTES).next_multiple_of(align));
        if is_huge {
            // SAFETY: the range is in the allocation, and the advice changes no content.
            unsafe { libc::madvise(start, bytes, libc::MADV_HUGEPAGE) };
        }
        Ok(Buffer { allocation, start: start.cast(), bytes })
    }

    fn reuse(bytes: usize) -> Option<Buffer> {
        let mut spare = SPARE.lock().ok()?;
        let index = spare.iter().rposition(|buffer| buffer.bytes == bytes)?;
        Some(spare.remove(index))
    }

    pub fn start(&self) -> *mut u8 {
        self.start
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        // SAFETY: `calloc` gave it, and nothing else frees it.
        unsafe { libc::free(self.allocation) };
    }
}

/// The rows of a whole image, each padded with arbitrary bytes to a whole number of vectors.
pub struct Pixels {
    /// Is absent only while the pixels are being dropped.
    buffer: Option<Buffer>,
    plane: Plane,
    format: Format,
}

pub fn stride(format: Format) -> usize {
    format.row_bytes().next_multiple_of(VECTOR_BYTES)
}

impl Engine {
    /// The pixels have arbitrary values.
    pub(crate) fn allocate(&mut self, format: Format) -> Result<Pixels> {
        let bytes = stride(format) * format.height();
        let mut spare = Buffer::reuse(bytes);
        if spare.is_none() && (self.reclaim)(self.bytes_handed_out) {
            self.bytes_handed_out = 0;
            spare = Buffer::reuse(bytes);
        }
        self.bytes_handed_out += bytes;
        let buffer = spare.map_or_else(|| Buffer::new(bytes), Ok)?;
        let plane = Plane::whole(buffer.start, stride(format));
        Ok(Pixels { buffer: Some(buffer), plane, format })
    }
}

impl Pixels {
    pub fn format(&self) -> Format {
        self.format
    }

    pub(crate) fn plane(&self) -> Plane {
        self.plane
    }

    /// Sixteen-bit pixels are little-endian, as on both targets.
    pub fn row(&self, y: usize) -> &[u8] {
        assert!(y < self.format.height());
        // SAFETY: the row is in the buffer, and no pass writes to pixels that others can see.
        unsafe { std::slice::from_raw_parts(self.plane.address(y), self.format.row_bytes()) }
    }

    pub fn rows(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.format.height()).map(|y| self.row(y))
    }

    pub(crate) fn row_mut(&mut self, y: usize) -> &mut [u8] {
        assert!(y < self.format.height());
        // SAFETY: the row is in the buffer, which is borrowed.
        unsafe { std::slice::from_raw_parts_mut(self.plane.address(y), self.format.row_bytes()) }
    }

    pub fn get(&self, x: usize, y: usize) -> u16 {
        let row = self.row(y);
        match self.format.depth {
            Depth::Eight => row[x].into(),
            Depth::Sixteen => u16::from_le_bytes([row[2 * x], row[2 * x + 1]]),
        }
    }
}

impl Drop for Pixels {
    fn drop(&mut self) {
        if let Ok(mut spare) = SPARE.lock() {
            if spare.len() == MOST_SPARE_BUFFERS {
                spare.remove(0);
            }
            spare.extend(self.buffer.take());
        }
    }
}
