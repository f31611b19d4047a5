//! Where rows are, and unchecked access to them. That is private to the kernels, which are entered
//! only through the processor's unsafe methods, and is sound by what their callers promise.

use fearless_simd::prelude::*;

use super::lanes::{Lane, Vector, count};
use crate::memory::stride;
use crate::{Depth, Format};

/// A whole image, or a ring that holds its latest rows.
#[derive(Clone, Copy, PartialEq)]
pub struct Plane {
    start: *mut u8,
    stride: usize,
    /// Keeps the bits of a row's number that choose its place.
    mask: usize,
}

// SAFETY: it is only an address, and whoever runs a kernel on it answers for other threads.
unsafe impl Sync for Plane {}

impl Plane {
    pub const NONE: Plane = Plane { start: std::ptr::null_mut(), stride: 0, mask: 0 };

    pub fn whole(start: *mut u8, stride: usize) -> Plane {
        Plane { start, stride, mask: usize::MAX }
    }

    /// `rows` is a power of two.
    pub fn ring(start: *mut u8, stride: usize, rows: usize) -> Plane {
        Plane { start, stride, mask: rows - 1 }
    }

    #[inline(always)]
    pub fn address(self, y: usize) -> *mut u8 {
        self.start.wrapping_add((y & self.mask) * self.stride)
    }

    /// # Safety
    /// The first row is of this format, and nothing else is using it.
    pub unsafe fn fill_row(self, format: Format, value: u16) {
        let pair = if format.depth == Depth::Eight { value * 0x101 } else { value };
        // SAFETY: the caller's promise. Rows are aligned.
        unsafe { std::slice::from_raw_parts_mut(self.start.cast(), stride(format) / 2) }.fill(pair);
    }

    #[inline(always)]
    pub(super) fn row<T>(self, y: usize) -> Row<T> {
        Row(self.address(y).cast())
    }

    /// The row `dy` below `y`, or the nearest that the image has.
    #[inline(always)]
    pub(super) fn nearest_row<T>(self, y: usize, dy: isize, height: usize) -> Row<T> {
        self.row(y.saturating_add_signed(dy).min(height - 1))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Row<T>(*mut T);

impl<T: Lane> Row<T> {
    pub const NONE: Row<T> = Row(std::ptr::null_mut());

    #[inline(always)]
    pub fn offset(self, dx: isize) -> Row<T> {
        Row(self.0.wrapping_offset(dx))
    }

    #[inline(always)]
    pub fn get(self, x: usize) -> T {
        // SAFETY: kernels keep to the rows that they were promised.
        unsafe { *self.0.add(x) }
    }

    #[inline(always)]
    pub fn set(self, x: usize, value: T) {
        // SAFETY: kernels write only to the rows that are theirs.
        unsafe { *self.0.add(x) = value }
    }

    #[inline(always)]
    pub fn load<S: Simd>(self, simd: S, x: usize) -> Vector<S, T> {
        // SAFETY: kernels stray from their rows by less than a buffer's slack.
        let lanes = unsafe { std::slice::from_raw_parts(self.0.add(x), count::<S, T>()) };
        SimdBase::from_slice(simd, lanes)
    }

    #[inline(always)]
    pub fn store<S: Simd>(self, x: usize, vector: Vector<S, T>) {
        // SAFETY: kernels write only to the rows that are theirs, padding included.
        vector
            .store_slice(unsafe { std::slice::from_raw_parts_mut(self.0.add(x), count::<S, T>()) });
    }
}

/// Runs the body with `$x` at each vector that starts in the range. Unlike `step_by`, this leaves
/// nothing in the loop but an addition.
macro_rules! for_vectors {
    ($x:ident in $start:expr, $end:expr, $lanes:expr => $body:expr) => {{
        let (mut $x, end) = ($start, $end);
        while $x < end {
            $body;
            $x = $x.wrapping_add($lanes);
        }
    }};
}
pub(super) use for_vectors;
