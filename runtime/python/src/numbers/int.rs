//! Integers of any size: their storage, conversions, hash and order.

use std::cmp::Ordering;
use std::ops::{Deref, DerefMut};

use dashu_int::UBig;
use davit_python_abi::objects::BigInt;

use super::float_text::{compose, decompose};
use super::{HASH_MODULUS, limbs, signed_hash};
use crate::heap::Contents;
use crate::prelude::*;

/// The sign and the number of limbs share 32 bits.
const MAX_LIMBS: u64 = i32::MAX as u64;

// SAFETY: an `int` that is an object has this layout.
unsafe impl Object for BigInt {
    const CLASS: BuiltinClass = BuiltinClass::Int;
}

/// Exactly an `int`, small or big. Casting a `bool` gives 0 or 1.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Int(Value);

impl Cast for Int {
    const CLASS: BuiltinClass = BuiltinClass::Int;

    #[inline(always)]
    fn exactly(value: Value) -> Option<Int> {
        Int::unless_bool(value).or_else(|| value.as_bool().map(|truth| Int::from(i64::from(truth))))
    }
}

impl From<Int> for Value {
    #[inline(always)]
    fn from(int: Int) -> Value {
        int.0
    }
}

macro_rules! from_integers {
    ($($integer:ty)*) => {$(
        impl From<$integer> for Int {
            #[inline(always)]
            fn from(value: $integer) -> Int {
                Int(value.into())
            }
        }
    )*};
}

from_integers!(i32 i64 u64 i128);

pub fn from_i128(value: i128) -> Value {
    Int::from_double_limb(value < 0, value.unsigned_abs()).0
}

/// The sign of an integer, and its limbs, of which the last is not zero.
pub struct Magnitude {
    pub negative: bool,
    small: u64,
    big: &'static [u64],
}

impl Deref for Magnitude {
    type Target = [u64];

    #[inline(always)]
    fn deref(&self) -> &[u64] {
        if self.small == 0 { self.big } else { std::slice::from_ref(&self.small) }
    }
}

/// A big integer under construction, whose limbs start with arbitrary bits.
pub(super) struct Draft {
    object: Gc<BigInt>,
    length: usize,
}

impl Draft {
    #[inline(always)]
    pub fn new(length: usize) -> Draft {
        if length as u64 > MAX_LIMBS {
            crate::exceptions::out_of_memory();
        }
        let object = BigInt { header: BigInt::HEADER, limbs: [] };
        Draft { object: Gc::allocate_with_tail(object, 8 * length, Contents::PointerFree), length }
    }

    /// Starts with these limbs, and then zeros.
    pub fn padded(limbs: &[u64], length: usize) -> Draft {
        let mut draft = Draft::new(length);
        let (used, rest) = draft.split_at_mut(limbs.len());
        used.copy_from_slice(limbs);
        rest.fill(0);
        draft
    }

    #[inline(always)]
    pub fn finish(self, negative: bool) -> Int {
        let limbs = limbs::trimmed(&self);
        let low = limbs.first().map_or(0, |&limb| limb.into());
        if let (..=1, Some(small)) = (limbs.len(), Int::try_small(negative, low)) {
            return small;
        }
        let length = limbs.len();
        self.seal(negative, length)
    }

    /// The first `length` limbs are trimmed, and too large for a small integer.
    #[inline(always)]
    pub fn seal(self, negative: bool, length: usize) -> Int {
        let length = length as i32;
        // SAFETY: nothing else refers to the object yet.
        unsafe { (*self.object.raw()).header.aux = if negative { -length } else { length } as u32 };
        Int(self.object.into())
    }
}

impl Deref for Draft {
    type Target = [u64];

    #[inline(always)]
    fn deref(&self) -> &[u64] {
        // SAFETY: the tail has this many limbs.
        unsafe { std::slice::from_raw_parts(self.object.tail(), self.length) }
    }
}

impl DerefMut for Draft {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u64] {
        // SAFETY: the tail has this many limbs, and nothing else refers to them yet.
        unsafe { std::slice::from_raw_parts_mut(self.object.tail(), self.length) }
    }
}

/// Raises `MemoryError` in place of starting on a result that no integer can hold.
pub fn check_bit_length(bits: u128) -> Outcome<()> {
    match bits / 64 {
        limbs if limbs < MAX_LIMBS.into() => Ok(()),
        limbs if limbs >> 58 == 0 => {
            Err(crate::exceptions::raise_with(BuiltinClass::MemoryError, &[]))
        }
        _ => raise!(OverflowError, "too many digits in integer"),
    }
}

impl Int {
    pub const ZERO: Int = Int(Value::from_bits(davit_python_abi::value::from_small_int(0)));
    pub const ONE: Int = Int(Value::from_bits(davit_python_abi::value::from_small_int(1)));

    #[inline(always)]
    pub fn unless_bool(value: Value) -> Option<Int> {
        (value.as_small_int().is_some() || value.exact::<Gc<BigInt>>().is_some())
            .then_some(Int(value))
    }

    /// `operator.index`.
    #[inline]
    pub fn index(value: Value) -> Outcome<Int> {
        value.exact().map_or_else(|| protocol::index(value).map(Value::to), Ok)
    }

    #[inline(always)]
    fn try_small(negative: bool, magnitude: u128) -> Option<Int> {
        let value = i64::try_from(magnitude).ok()?;
        Value::small_int(if negative { -value } else { value }).map(Int)
    }

    #[inline(never)]
    pub fn from_double_limb(negative: bool, magnitude: u128) -> Int {
        Int::try_small(negative, magnitude).unwrap_or_else(|| {
            let (mut draft, high) = (Draft::new(2), (magnitude >> 64) as u64);
            draft.copy_from_slice(&[magnitude as u64, high]);
            draft.seal(negative, 1 + usize::from(high != 0))
        })
    }

    pub fn from_limbs(negative: bool, limbs: &[u64]) -> Int {
        Draft::padded(limbs, limbs.len()).finish(negative)
    }

    pub fn from_ubig(negative: bool, magnitude: &UBig) -> Int {
        Int::from_limbs(negative, magnitude.as_words())
    }

    /// Its absolute value.
    pub fn to_ubig(self) -> UBig {
        UBig::from_words(&self.magnitude())
    }

    /// Truncates.
    #[inline]
    pub fn from_f64(value: f64) -> Outcome<Int> {
        if value.abs() < i64::MAX as f64 {
            return Ok(Int::from(value as i64));
        }
        Int::from_large_f64(value)
    }

    fn from_large_f64(value: f64) -> Outcome<Int> {
        if value.is_nan() {
            return raise!(ValueError, "cannot convert float NaN to integer");
        } else if value.is_infinite() {
            return raise!(OverflowError, "cannot convert float infinity to integer");
        }
        let (mantissa, exponent) = decompose(value);
        Ok(Int::from_double_limb(value < 0.0, mantissa.into()).shifted_left(exponent as u64))
    }

    #[inline(always)]
    pub fn as_small(self) -> Option<i64> {
        self.0.as_small_int()
    }

    #[inline(always)]
    pub fn magnitude(self) -> Magnitude {
        if let Some(small) = self.as_small() {
            return Magnitude { negative: small < 0, small: small.unsigned_abs(), big: &[] };
        }
        // SAFETY: an `int` that is not small is a `BigInt`, whose header counts its limbs.
        unsafe {
            let object = Gc::<BigInt>::from_value(self.0);
            let length = object.header.aux as i32;
            let big = std::slice::from_raw_parts(object.tail(), length.unsigned_abs() as usize);
            Magnitude { negative: length < 0, small: 0, big }
        }
    }

    /// Its limbs, if it is big and positive.
    #[inline(always)]
    pub(super) fn positive_limbs(self) -> Option<&'static [u64]> {
        let length =
            self.0.header().map(|header| header.aux as i32).filter(|&length| length > 0)?;
        // SAFETY: an `int` that is an object is a `BigInt`, whose header counts its limbs.
        Some(unsafe {
            std::slice::from_raw_parts(Gc::<BigInt>::from_value(self.0).tail(), length as usize)
        })
    }

    /// Its value, if that has at most 126 bits, so that a sum of two cannot overflow.
    #[inline(always)]
    pub(super) fn as_double_limb(self) -> Option<i128> {
        if let Some(small) = self.as_small() {
            return Some(small.into());
        }
        let magnitude = self.magnitude();
        let size = match *magnitude.big {
            [low] => i128::from(low),
            [low, high] if high >> 62 == 0 => i128::from(high) << 64 | i128::from(low),
            _ => return None,
        };
        Some(if magnitude.negative { -size } else { size })
    }

    /// Its value, if that fits a `T` of at most 64 bits.
    #[inline]
    pub fn fit<T: TryFrom<i128>>(self) -> Option<T> {
        self.as_double_limb()?.try_into().ok()
    }

    /// The nearest `isize`.
    #[inline]
    pub fn saturate(self) -> isize {
        self.fit().unwrap_or_else(|| if self.is_negative() { isize::MIN } else { isize::MAX })
    }

    #[inline]
    pub fn is_zero(self) -> bool {
        self.0 == Int::ZERO.0
    }

    #[inline]
    pub fn is_negative(self) -> bool {
        self.magnitude().negative
    }

    pub fn is_odd(self) -> bool {
        self.magnitude().first().is_some_and(|low| low & 1 != 0)
    }

    #[inline]
    pub fn bit_length(self) -> u64 {
        limbs::bit_length(&self.magnitude())
    }

    #[inline]
    pub fn abs(self) -> Int {
        if self.is_negative() { -self } else { self }
    }

    #[inline]
    pub fn hash(self) -> i64 {
        let magnitude = self.magnitude();
        let mut residue = magnitude.small;
        for &limb in magnitude.big.iter().rev() {
            // 2^61 is 1 modulo the prime, so a limb is worth 8, and high bits wrap around.
            let sum = (u128::from(residue) << 3) + u128::from(limb);
            residue = (sum as u64 & HASH_MODULUS) + (sum >> 61) as u64;
        }
        residue -= if residue >= HASH_MODULUS { HASH_MODULUS } else { 0 };
        signed_hash(magnitude.negative, residue)
    }

    /// The float nearest to `self * 2^exponent`, which may be an infinity.
    pub fn scaled_to_f64(self, exponent: i64) -> f64 {
        let magnitude = self.magnitude();
        let dropped = limbs::bit_length(&magnitude).saturating_sub(64);
        let inexact = limbs::any_bit_below(&magnitude, dropped);
        let top = limbs::bits_at(&magnitude, dropped) | u64::from(inexact);
        let size = compose(top, exponent + dropped as i64);
        if magnitude.negative { -size } else { size }
    }

    #[inline]
    pub fn to_f64(self) -> Outcome<f64> {
        if let Some(small) = self.as_small() {
            return Ok(small as f64);
        }
        match self.scaled_to_f64(0) {
            nearest if nearest.is_finite() => Ok(nearest),
            _ => raise!(OverflowError, "int too large to convert to float"),
        }
    }

    /// Compares exactly.
    #[inline]
    pub fn compare_float(self, float: f64) -> Option<Ordering> {
        if let Some(small) = self.as_small() {
            return (small as f64).partial_cmp(&float);
        }
        match self.scaled_to_f64(0).partial_cmp(&float)? {
            Ordering::Equal if float.is_infinite() => 0.0.partial_cmp(&float),
            Ordering::Equal => Some(self.cmp(&Int::from_f64(float).ok()?)),
            // Rounding keeps the order of what it does not make equal.
            order => Some(order),
        }
    }
}

impl Ord for Int {
    #[inline]
    fn cmp(&self, other: &Int) -> Ordering {
        if let (Some(left), Some(right)) = (self.as_small(), other.as_small()) {
            return left.cmp(&right);
        }
        let (left, right) = (self.magnitude(), other.magnitude());
        match (left.negative, right.negative) {
            (false, false) => limbs::compare(&left, &right),
            (true, true) => limbs::compare(&right, &left),
            (left, right) => right.cmp(&left),
        }
    }
}

impl PartialOrd for Int {
    fn partial_cmp(&self, other: &Int) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Int {
    fn eq(&self, other: &Int) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Int {}
