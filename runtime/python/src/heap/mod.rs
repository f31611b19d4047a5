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
pub mod copying;
mod handles;

use std::ptr::NonNull;

use davit_python_abi::state::{CARD_COUNT, CARD_SHIFT};

pub use self::blocks::{contains, for_each_header};
pub use self::buffer::Buffer;
pub use self::collector::{
    Watched, after_marking, before_reviving, collect, collections, is_live, old_bytes, revive,
    spend, stress, take_revived,
};
pub(crate) use self::handles::layout;
pub use self::handles::{Field, Gc, Object, Root, add_roots, hold_opaque};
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
    allocator::take(bytes, contents).ok_or_else(memory_error)
}

/// As [`try_allocate`], for scanned memory whose first `filled` bytes the caller writes at once.
#[inline]
pub fn try_allocate_to_fill(bytes: usize, filled: usize) -> Outcome<NonNull<u8>> {
    allocator::take_to_fill(bytes, filled).ok_or_else(memory_error)
}

/// A copy of an object in the heap, word for word. Only its class knows whether that is sound.
pub fn duplicate(object: Value) -> Option<Value> {
    let source = object.bits() as *const u8;
    let bytes =
        blocks::BLOCKS.with(|it| Some(it.table[it.locate(source as usize)?.0].cell_bytes))?;
    let copy = allocate(bytes, Contents::Scanned).as_ptr();
    // SAFETY: both cells have that many bytes.
    unsafe { copy.copy_from_nonoverlapping(source, bytes) };
    Some(Value::from_bits(copy as u64))
}

#[cold]
pub fn memory_error() -> Raised {
    crate::exceptions::raise_with(BuiltinClass::MemoryError, &[])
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
#[inline(always)]
pub fn write_barrier_range<T>(start: *const T, count: usize) {
    let (start, bytes) = (start.cast::<u8>(), count * size_of::<T>());
    if bytes > 1 << CARD_SHIFT {
        mark_cards(start as usize, bytes);
    } else if bytes != 0 {
        write_barrier(start);
        write_barrier(start.wrapping_add(bytes - 1));
    }
}

#[inline(never)]
fn mark_cards(start: usize, bytes: usize) {
    let (first, last) = (start >> CARD_SHIFT, (start + bytes - 1) >> CARD_SHIFT);
    let count = CARD_COUNT.min(last - first + 1);
    CARDS.with(|cards| {
        let (wrapped, rest) = cards.split_at_mut(first % CARD_COUNT);
        let in_rest = count.min(rest.len());
        rest[..in_rest].fill(1);
        wrapped[..count - in_rest].fill(1);
    });
}

/// Asks the processor to fetch memory that will soon be read.
#[inline(always)]
pub fn prefetch<T>(address: *const T) {
    // SAFETY: a prefetch has no effect that a program can see, whatever the address.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        std::arch::asm!("prefetcht0 [{}]", in(reg) address as usize, options(nomem, nostack, preserves_flags));
        #[cfg(target_arch = "aarch64")]
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address as usize, options(nomem, nostack, preserves_flags));
    }
}
