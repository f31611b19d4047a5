//! The hash table that leads from a hash to positions in a dictionary's entries.
//!
//! It is probed linearly, and removal shifts slots back, so it has no tombstones. A slot is 0 if
//! it is empty. Otherwise its low bits hold a position plus one and the others more of the hash,
//! so that a search seldom touches an entry that it does not want.

use crate::heap::Contents;
use crate::prelude::*;

/// Up to this many slots, halving the load buys more than the extra cache misses cost.
const LARGEST_SPARSE: usize = 1 << 17;
/// And up to this many, halving it again does. Each collision is a mispredicted branch.
const LARGEST_VERY_SPARSE: usize = 1 << 8;

/// What does the same for up to eight entries: a byte of each one's hash, all compared at once.
#[derive(Clone, Copy, Default)]
pub struct Tags(u64);

impl Tags {
    pub const CAPACITY: usize = 8;
    const ONES: u64 = u64::MAX / 255;

    /// It is never 0, which a position has until it is used.
    #[inline(always)]
    fn of(hash: i64) -> u64 {
        u64::from(hash as u8 | 0x80)
    }

    #[inline(always)]
    pub fn with(self, hash: i64, position: usize) -> Tags {
        Tags(self.0 & !(0xff << (8 * position)) | Tags::of(hash) << (8 * position))
    }

    /// As [`Index::search`], but it also offers positions whose entries have gone.
    #[inline(always)]
    pub fn search(self, hash: i64, mut accept: impl FnMut(usize) -> bool) -> Option<usize> {
        let differences = self.0 ^ (Tags::of(hash) * Tags::ONES);
        let mut zeros = differences.wrapping_sub(Tags::ONES) & !differences & Tags::ONES << 7;
        while zeros != 0 {
            let position = zeros.trailing_zeros() as usize / 8;
            if accept(position) {
                return Some(position);
            }
            zeros &= zeros - 1;
        }
        None
    }
}

#[repr(C)]
pub struct Shape {
    /// The number of slots, which is a power of two, less one.
    mask: u32,
    /// What leaves a slot's number of a 64-bit word.
    shift: u32,
}

#[derive(Clone, Copy)]
pub struct Index(Gc<Shape>);

impl Index {
    /// Has room for two thirds of `size`, which is a power of two.
    pub fn new(size: usize) -> Index {
        let slots =
            size << (u32::from(size < LARGEST_SPARSE) + u32::from(size <= LARGEST_VERY_SPARSE));
        let Ok(mask) = u32::try_from(slots - 1) else { crate::exceptions::out_of_memory() };
        let index = Index::uninitialised(mask);
        // SAFETY: the tail has room.
        unsafe { index.slot(0).write_bytes(0, slots) };
        index
    }

    pub fn copy(self) -> Index {
        let copy = Index::uninitialised(self.0.mask);
        // SAFETY: both tails have this many slots.
        unsafe { copy.slot(0).copy_from_nonoverlapping(self.slot(0), self.0.mask as usize + 1) };
        copy
    }

    fn uninitialised(mask: u32) -> Index {
        let shape = Shape { mask, shift: u64::from(mask).leading_zeros() };
        let bytes = (mask as usize + 1) * size_of::<u32>();
        Index(Gc::allocate_with_tail(shape, bytes, Contents::PointerFree))
    }

    /// The first position that may have this hash and is accepted.
    #[inline(always)]
    pub fn search(self, hash: i64, mut accept: impl FnMut(usize) -> bool) -> Option<usize> {
        let ((mut at, tag), mask) = (self.home(hash), self.0.mask);
        loop {
            let slot = self.get(at);
            if slot == 0 {
                return None;
            } else if slot ^ tag <= mask && accept((slot ^ tag) as usize - 1) {
                return Some((slot ^ tag) as usize - 1);
            }
            at = at.wrapping_add(1) & mask;
        }
    }

    #[inline(always)]
    pub fn insert(self, hash: i64, position: usize) {
        let (mut at, tag) = self.home(hash);
        while self.get(at) != 0 {
            at = at.wrapping_add(1) & self.0.mask;
        }
        self.set(at, tag | (position as u32 + 1));
    }

    /// `position` must be in the index.
    #[inline]
    pub fn remove(self, position: usize, hash_at: impl Fn(usize) -> i64) {
        let mask = self.0.mask;
        let mut gap = self.slot_of(hash_at(position), position);
        let mut at = gap;
        loop {
            at = at.wrapping_add(1) & mask;
            let slot = self.get(at);
            if slot == 0 {
                return self.set(gap, 0);
            }
            let (home, _) = self.home(hash_at((slot & mask) as usize - 1));
            if at.wrapping_sub(home) & mask >= at.wrapping_sub(gap) & mask {
                self.set(gap, slot);
                gap = at;
            }
        }
    }

    /// Notes that the entry at `from`, which must be in the index, has moved.
    #[inline]
    pub fn relocate(self, hash: i64, from: usize, to: usize) {
        self.set(self.slot_of(hash, from), self.home(hash).1 | (to as u32 + 1));
    }

    #[inline(always)]
    fn slot_of(self, hash: i64, position: usize) -> u32 {
        let ((mut at, _), mask) = (self.home(hash), self.0.mask);
        while self.get(at) & mask != position as u32 + 1 {
            at = at.wrapping_add(1) & mask;
        }
        at
    }

    /// Where probing starts, and the high bits of the slot. Multiplying by the golden ratio
    /// spreads consecutive integers evenly.
    #[inline(always)]
    fn home(self, hash: i64) -> (u32, u32) {
        let mixed = (hash as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        ((mixed >> self.0.shift) as u32, mixed as u32 & !self.0.mask)
    }

    #[inline(always)]
    fn slot(self, at: u32) -> *mut u32 {
        debug_assert!(at <= self.0.mask);
        self.0.tail::<u32>().wrapping_add(at as usize)
    }

    #[inline(always)]
    fn get(self, at: u32) -> u32 {
        // SAFETY: every slot number is masked.
        unsafe { self.slot(at).read() }
    }

    #[inline(always)]
    fn set(self, at: u32, slot: u32) {
        // SAFETY: as for `get`.
        unsafe { self.slot(at).write(slot) }
    }
}
