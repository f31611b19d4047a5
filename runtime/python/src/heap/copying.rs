//! Fills new storage with values, faster than `memcpy` does when they are few.

use crate::containers::list::MOST_INLINE;
use crate::value::Value;

/// Copies values, and a few of them without a call.
///
/// # Safety
/// There is room at `to`, apart from `items`.
#[inline(always)]
pub unsafe fn copy(items: &[Value], to: *mut Value) {
    let (from, count) = (items.as_ptr(), items.len());
    // SAFETY: the two ends overlap or meet, and are within the items.
    let ends = |size: usize| unsafe {
        to.copy_from_nonoverlapping(from, size);
        to.add(count - size).copy_from_nonoverlapping(from.add(count - size), size);
    };
    match count {
        0 => {}
        1..=2 => ends(1),
        3..=4 => ends(2),
        5..=8 => ends(4),
        9..=16 => ends(8),
        // SAFETY: the caller's promise.
        _ => unsafe { to.copy_from_nonoverlapping(from, count) },
    }
}

/// Copies `count` values that lie `step` apart. The length of a slice is seldom predictable, so a
/// short one is copied with the same moves whatever that is, from both ends towards the middle.
///
/// # Safety
/// Those values exist, and there is room at `to`, apart from them.
#[inline(always)]
pub unsafe fn gather(from: *const Value, step: isize, count: usize, to: *mut Value) {
    // SAFETY: each position is below the count.
    let copy_one = |at: usize| unsafe { to.add(at).write(from.offset(at as isize * step).read()) };
    match count.wrapping_sub(1) {
        last @ ..MOST_INLINE => {
            for at in 0..MOST_INLINE / 2 {
                copy_one(at.min(last));
                copy_one(last - at.min(last));
            }
        }
        // SAFETY: the caller's promise.
        _ if step == 1 => unsafe { to.copy_from_nonoverlapping(from, count) },
        _ => (0..count).for_each(copy_one),
    }
}

/// Fills the room for `total` values at `start` with the first `filled` of them, over and over.
///
/// # Safety
/// There is that much room, and `filled` is not 0 unless `total` is.
pub unsafe fn fill_by_doubling(start: *mut Value, mut filled: usize, total: usize) {
    // A source this small stays in the nearest cache.
    const LARGEST_STEP: usize = 2048;
    if filled == 1 {
        // SAFETY: the caller's promise.
        let item = unsafe { start.read() };
        // SAFETY: as above.
        return (1..total).for_each(|at| unsafe { start.add(at).write(item) });
    }
    let mut step = filled;
    while filled < total {
        let count = step.min(total - filled);
        // SAFETY: the source is initialised, and the target follows it within the room.
        unsafe { std::ptr::copy_nonoverlapping(start, start.add(filled), count) };
        filled += count;
        if filled <= LARGEST_STEP {
            step = filled;
        }
    }
}
