//! The garbage-collected heap.
//!
//! Objects never move. Every word of the stack and of a scanned allocation is treated as a
//! possible pointer, to the start of an allocation or into it, so a structure needs no tracing
//! code. Nothing in the heap is ever dropped.
//!
//! `blocks` divides the address space, `allocator` hands out the cells that are not marked, and
//! `collector` marks.

mod allocator;
mod blocks;
mod buffer;
mod collector;
mod handles;

use std::ptr::NonNull;

use davit_python_abi::state::{CARD_COUNT, CARD_SHIFT};

pub use self::blocks::{contains, for_each_header};
pub use self::buffer::Buffer;
pub use self::collector::{
    Watched, after_marking, before_reviving, collect, is_live, old_bytes, revive, spend, stress,
    take_revived,
};
pub(crate) use self::handles::layout;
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
    /// Is scanned, and starts with a [`Header`]. Compiled code allocates these, and may store to
    /// one with no barrier for as long as it has held it on the stack.
    Headed,
}

/// Gives at least `bytes` bytes, aligned to 8. Ends the program if memory has run out.
#[inline(always)]
pub fn allocate(bytes: usize, contents: Contents) -> NonNull<u8> {
    allocator::take(bytes, contents).unwrap_or_else(|| crate::exceptions::out_of_memory())
}

/// As [`allocate`], for a size that the program chose: raises `MemoryError`.
#[inline(always)]
pub fn try_allocate(bytes: usize, contents: Contents) -> Outcome<NonNull<u8>> {
    allocator::take(bytes, contents)
        .ok_or_else(|| crate::exceptions::raise_with(BuiltinClass::MemoryError, &[]))
}

#[unsafe(export_name = "davit_cards")]
static CARDS: Global<[u8; CARD_COUNT]> = Global::new([0; CARD_COUNT]);

#[inline(always)]
fn card_of(address: usize) -> usize {
    (address as u32 >> CARD_SHIFT) as usize
}

/// Must follow each store of a possible pointer, unless nothing was allocated since its object.
#[inline(always)]
pub fn write_barrier<T>(address: *const T) {
    CARDS.with(|cards| cards[card_of(address as usize)] = 1);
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
