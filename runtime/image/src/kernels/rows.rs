//! Where rows are, and unchecked access to them. That is private to the kernels, which are entered
//! only through the processor's unsafe methods, and is sound by what their callers promise.

use fearless_simd::prelude::*;

use super::lanes::{Lane, Vector};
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

    /// Asks the cache for one of several shares of some rows, which need not exist.
    #[inline(always)]
    pub fn prefetch(self, first: usize, rows: usize, share: usize, shares: usize) {
        const LINE_BYTES: usize = 64;
        let lines = (rows * self.stride / LINE_BYTES).div_ceil(shares);
        for line in share * lines..(share + 1) * lines {
            let address = self.address(first).wrapping_add(line * LINE_BYTES);
            // SAFETY: a prefetch is only a hint, and cannot fault.
            #[cfg(target_arch = "x86_64")]
            unsafe {
                use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
                _mm_prefetch::<_MM_HINT_T1>(address.cast());
            }
            // SAFETY: as above.
            #[cfg(target_arch = "aarch64")]
            unsafe {
                std::arch::asm!("prfm pldl2keep, [{}]", in(reg) address, options(nostack, readonly));
            }
        }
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
        self.row((y as isize + dy).max(0).min(height as isize - 1) as usize)
    }
}

type Array<S, T> = <Vector<S, T> as SimdBase<S>>::Array;

#[derive(Clone, Copy)]
pub(super) struct Row<T>(*mut T);

impl<T: Lane> Row<T> {
    pub const NONE: Row<T> = Row(std::ptr::null_mut());

    #[inline(always)]
    pub fn offset(self, dx: isize) -> Row<T> {
        Row(self.0.wrapping_offset(dx))
    }

    /// How many lanes after `other` it starts.
    #[inline(always)]
    pub fn distance_from(self, other: Row<T>) -> isize {
        (self.0.addr() as isize - other.0.addr() as isize) >> size_of::<T>().ilog2()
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
        SimdBase::load_array(simd, unsafe { self.0.add(x).cast::<Array<S, T>>().read_unaligned() })
    }

    #[inline(always)]
    pub fn store<S: Simd>(self, x: usize, vector: Vector<S, T>) {
        // SAFETY: kernels write only to the rows that are theirs, padding included.
        unsafe { self.0.add(x).cast::<Array<S, T>>().write_unaligned(vector.to_array()) }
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
