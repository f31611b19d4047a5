//! The garbage-collected heap.
//!
//! Objects never move. Every word of the stack and of a scanned allocation is treated as a
//! possible pointer, to the start of an allocation or into it, so a structure needs no tracing
//! code. Nothing in the heap is ever dropped.

mod buffer;
mod handles;

use std::ptr::NonNull;

use davit_python_abi::state::{CARD_COUNT, CARD_SHIFT};

pub use self::buffer::Buffer;
pub use self::handles::{Field, Gc, Object, Root, add_roots};
use crate::prelude::*;
use crate::state::Global;

/// Whether the collector looks for pointers in an allocation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Contents {
    /// Starts as zeros.
    Scanned,
    /// Starts with arbitrary bytes.
    PointerFree,
}

/// Gives at least `bytes` bytes, aligned to 8. Ends the program if memory has run out.
#[inline(always)]
pub fn allocate(bytes: usize, contents: Contents) -> NonNull<u8> {
    try_allocate(bytes, contents).expect("out of memory")
}

/// As [`allocate`], for a size that the program chose: raises `MemoryError`.
pub fn try_allocate(bytes: usize, _contents: Contents) -> Outcome<NonNull<u8>> {
    // SAFETY: any size may be asked for.
    NonNull::new(unsafe { libc::calloc(bytes, 1) }.cast()).ok_or(Raised)
}

#[unsafe(export_name = "davit_cards")]
static CARDS: Global<[u8; CARD_COUNT]> = Global::new([0; CARD_COUNT]);

/// Must follow each store of a possible pointer, unless nothing was allocated since its object.
#[inline(always)]
pub fn write_barrier<T>(address: *const T) {
    let card = (address as usize as u32 >> CARD_SHIFT) as usize;
    CARDS.with(|cards| cards[card] = 1);
}

/// The barrier for `count` items stored or moved from `start` on.
#[inline]
pub fn write_barrier_range<T>(start: *const T, count: usize) {
    if count != 0 {
        let last = start as usize + count * size_of::<T>() - 1;
        for card in start as usize >> CARD_SHIFT..=last >> CARD_SHIFT {
            write_barrier((card << CARD_SHIFT) as *const u8);
        }
    }
}

pub fn collect() {}

pub fn after_marking(_hook: fn()) {}

pub fn is_live<T>(_address: *const T) -> bool {
    true
}
