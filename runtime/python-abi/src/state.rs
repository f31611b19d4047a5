//! The runtime's variables that compiled code uses directly.

pub const STATE_SYMBOL: &str = "davit_state";

/// One byte for each card. After a value that may be an address is stored at `address`, in an
/// object that may be old, byte `address as u32 >> CARD_SHIFT` is set to 1.
pub const CARDS_SYMBOL: &str = "davit_cards";
pub const CARD_SHIFT: u32 = 9;
pub const CARD_COUNT: usize = 1 << (32 - CARD_SHIFT);

/// Two words for each frame: its `Code`, and the line of the call that it is making. Only a program
/// that asks about frames stores them, at index `depth_left % SITE_COUNT`.
pub const SITES_SYMBOL: &str = "davit_sites";
pub const SITE_COUNT: usize = 1 << 20;

/// The largest object, in words, that compiled code allocates from a [`Cursor`].
pub const MAX_INLINE_WORDS: usize = 16;

/// A run of free, zeroed objects of one size. It is empty when `next` equals `limit`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Cursor {
    pub next: usize,
    pub limit: usize,
}

#[repr(C)]
pub struct State<V> {
    /// How many more frames fit. Compiled code takes one on entry, raises `RecursionError` if
    /// that leaves less than none, and gives it back on the way out.
    pub depth_left: isize,
    /// The exception on its way out.
    pub exception: Option<V>,
    /// The exception that the innermost `except` or `finally` block is handling.
    pub handled: Option<V>,
    /// Holds a specialised function's result, for a moment, when it is not of the predicted type.
    pub surprise: Option<V>,
    /// Indexed by size in words, from 2.
    pub cursors: [Cursor; MAX_INLINE_WORDS + 1],
}
