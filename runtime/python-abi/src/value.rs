//! A value is one NaN-boxed word.
//!
//! | Word | Meaning |
//! | --- | --- |
//! | 0 | no value: unbound, or an exception was raised |
//! | 2, 4, 6 | `None`, `False`, `True` |
//! | 16 to 2^49 | the address of an object |
//! | 2^49 to -2^50 | a float: its bits plus 2^49 |
//! | -2^50 to 0 | a small integer, minus 2^49 |

/// A value as the compiler sees it.
pub type Word = core::num::NonZeroU64;

pub const NONE: u64 = 2;
pub const FALSE: u64 = 4;
pub const TRUE: u64 = 6;
/// What a routine gives for "no more items" or "no such name". Programs never see it.
pub const ABSENT: u64 = 8;
pub const FIRST_OBJECT: u64 = 16;
pub const BIAS: u64 = 1 << 49;
pub const FIRST_INT: u64 = (2 * BIAS).wrapping_neg();

/// Integers in this range are always small, and all others are always objects.
pub const SMALL_INTS: core::ops::Range<i64> = -(BIAS as i64)..BIAS as i64;

/// Set in the address that `find_method` gives when the callee expects the receiver first.
pub const TAKES_RECEIVER: u64 = 1;

pub const fn from_small_int(value: i64) -> u64 {
    (value as u64).wrapping_sub(BIAS)
}

pub const fn to_small_int(word: u64) -> i64 {
    word.wrapping_add(BIAS) as i64
}

/// A NaN must not use the payload's top two bits, which arithmetic never sets.
pub const fn from_float(value: f64) -> u64 {
    value.to_bits().wrapping_add(BIAS)
}

pub const fn to_float(word: u64) -> f64 {
    f64::from_bits(word.wrapping_sub(BIAS))
}

pub const fn is_small_int(word: u64) -> bool {
    word >= FIRST_INT
}

pub const fn is_float(word: u64) -> bool {
    word.wrapping_sub(BIAS) < FIRST_INT - BIAS
}

pub const fn is_object(word: u64) -> bool {
    word.wrapping_sub(FIRST_OBJECT) < BIAS - FIRST_OBJECT
}
