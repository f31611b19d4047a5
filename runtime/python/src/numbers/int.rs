//! Integers of any size, and their arithmetic.
//!
//! Operands of up to two limbs use the processor's 128-bit arithmetic. Longer ones use
//! [`limbs`] for what is linear, and `dashu` where the algorithm matters more than a copy.

use std::cmp::Ordering;
use std::ops::{Add, Deref, DerefMut, Mul, Neg, Not, Sub};

use dashu_int::UBig;
use dashu_int::ops::DivRem;
use davit_python_abi::objects::BigInt;

use super::float_text::{compose, decompose};
use super::{HASH_MODULUS, division_by_zero, limbs, signed_hash};
use crate::heap::Contents;
use crate::prelude::*;

/// The sign and the number of limbs share 32 bits.
const MAX_LIMBS: u64 = i32::MAX as u64;
/// Up to this many limbs in the shorter factor, long multiplication is the fastest.
const SHORT_FACTOR: usize = 20;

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
        if value.as_small_int().is_some() || value.exact::<Gc<BigInt>>().is_some() {
            Some(Int(value))
        } else {
            value.as_bool().map(|truth| Int::from(i64::from(truth)))
        }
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

    #[inline(always)]
    pub fn finish(self, negative: bool) -> Int {
        let limbs = limbs::trimmed(&self);
        let low = limbs.first().map_or(0, |&limb| limb.into());
        if let (..=1, Some(small)) = (limbs.len(), Int::try_small(negative, low)) {
            return small;
        }
        let length = limbs.len() as i32;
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

    #[inline]
    pub fn from_double_limb(negative: bool, magnitude: u128) -> Int {
        Int::try_small(negative, magnitude).unwrap_or_else(|| match (magnitude >> 64) as u64 {
            0 => Int::from_limbs(negative, &[magnitude as u64]),
            high => Int::from_limbs(negative, &[magnitude as u64, high]),
        })
    }

    #[inline(always)]
    pub fn from_limbs(negative: bool, limbs: &[u64]) -> Int {
        let mut draft = Draft::new(limbs.len());
        draft.copy_from_slice(limbs);
        draft.finish(negative)
    }

    pub fn from_ubig(negative: bool, magnitude: &UBig) -> Int {
        match u128::try_from(magnitude) {
            Ok(magnitude) => Int::from_double_limb(negative, magnitude),
            Err(_) => Int::from_limbs(negative, magnitude.as_words()),
        }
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

    /// Its value, if that has at most 126 bits, so that a sum of two cannot overflow.
    #[inline(always)]
    fn as_double_limb(self) -> Option<i128> {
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
            // A limb is worth 2^64, which is 8 modulo the prime.
            residue = ((residue << 3) % HASH_MODULUS + limb % HASH_MODULUS) % HASH_MODULUS;
        }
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

    #[inline]
    fn add_signed(self, other: Int, subtract: bool) -> Int {
        if let (Some(left), Some(right)) = (self.as_double_limb(), other.as_double_limb()) {
            let sum = if subtract { left - right } else { left + right };
            return Int::from_double_limb(sum < 0, sum.unsigned_abs());
        }
        self.add_long(other, subtract)
    }

    #[inline(never)]
    fn add_long(self, other: Int, subtract: bool) -> Int {
        let (mut large, mut small) = (self.magnitude(), other.magnitude());
        small.negative ^= subtract;
        let same_sign = large.negative == small.negative;
        if if same_sign {
            large.len() < small.len()
        } else {
            limbs::compare(&large, &small).is_lt()
        } {
            std::mem::swap(&mut large, &mut small);
        }
        let length = large.len();
        let mut result = Draft::new(length + usize::from(same_sign));
        if same_sign {
            result[length] = limbs::add(&mut result[..length], &large, &small).into();
        } else {
            limbs::subtract(&mut result, &large, &small);
        }
        result.finish(large.negative)
    }

    /// The quotient rounded down, and the remainder with the divisor's sign.
    #[inline]
    pub fn div_mod(self, divisor: Int) -> Outcome<(Int, Int)> {
        if divisor.is_zero() {
            return Err(division_by_zero());
        }
        if let (Some(left), Some(right)) = (self.as_small(), divisor.as_small()) {
            let (quotient, remainder) = (left / right, left % right);
            let adjust = i64::from(remainder != 0 && (remainder ^ right) < 0);
            return Ok(((quotient - adjust).into(), (remainder + adjust * right).into()));
        }
        let (quotient, remainder) = self.div_rem(divisor);
        if remainder.is_zero() || self.is_negative() == divisor.is_negative() {
            Ok((quotient, remainder))
        } else {
            Ok((quotient - Int::ONE, remainder + divisor))
        }
    }

    /// The quotient rounded toward zero, and the remainder with the dividend's sign.
    fn div_rem(self, divisor: Int) -> (Int, Int) {
        if let (Some(left), Some(right)) = (self.as_double_limb(), divisor.as_double_limb()) {
            let quotient = left / right;
            return (quotient.into(), (left - quotient * right).into());
        }
        let (left, right) = (self.magnitude(), divisor.magnitude());
        let negative = left.negative != right.negative;
        match *right {
            _ if limbs::compare(&left, &right).is_lt() => (Int::ZERO, self),
            [1] => (if right.negative { -self } else { self }, Int::ZERO),
            [limb] => {
                let mut quotient = Draft::new(left.len());
                let digits = &mut *quotient;
                let remainder = limbs::divide_by_limb(&left, limb, |at, limb| digits[at] = limb);
                (quotient.finish(negative), Int::from_double_limb(left.negative, remainder.into()))
            }
            _ => {
                let (quotient, remainder) = self.to_ubig().div_rem(divisor.to_ubig());
                (Int::from_ubig(negative, &quotient), Int::from_ubig(left.negative, &remainder))
            }
        }
    }

    /// The remainder of `div_mod`, without making the quotient where that is simple.
    pub fn modulo(self, divisor: Int) -> Outcome<Int> {
        let (left, right) = (self.magnitude(), divisor.magnitude());
        let [limb] = *right else { return Ok(self.div_mod(divisor)?.1) };
        let mut remainder = match *left {
            [] => 0,
            [low, ..] if limb.is_power_of_two() => low & (limb - 1),
            [low] => low % limb,
            [low, high] => ((u128::from(high) << 64 | u128::from(low)) % u128::from(limb)) as u64,
            _ => limbs::divide_by_limb(&left, limb, |_, _| {}),
        };
        if remainder != 0 && left.negative != right.negative {
            remainder = limb - remainder;
        }
        Ok(Int::from_double_limb(right.negative, remainder.into()))
    }

    /// The float nearest to the exact quotient.
    pub fn true_divide(self, divisor: Int) -> Outcome<f64> {
        if divisor.is_zero() {
            return Err(division_by_zero());
        }
        if let (Some(left), Some(right)) = (self.as_small(), divisor.as_small()) {
            return Ok(left as f64 / right as f64);
        }
        // Scales the quotient to 62 or 63 bits.
        let scale = self.bit_length() as i64 - divisor.bit_length() as i64 - 62;
        let (quotient, remainder) = self
            .shifted_left((-scale).max(0) as u64)
            .div_rem(divisor.shifted_left(scale.max(0) as u64));
        let top = limbs::bits_at(&quotient.magnitude(), 0) | u64::from(!remainder.is_zero());
        match compose(top, scale) {
            f64::INFINITY => raise!(OverflowError, "integer division result too large for a float"),
            size => Ok(if self.is_negative() == divisor.is_negative() { size } else { -size }),
        }
    }

    /// The exponent is not negative.
    pub fn power(self, exponent: Int) -> Outcome<Int> {
        let machine = || self.as_double_limb()?.checked_pow(exponent.fit()?);
        if let Some(result) = machine() {
            return Ok(result.into());
        }
        let (negative, bits) = (self.is_negative() && exponent.is_odd(), self.bit_length());
        if bits <= 1 {
            return Ok(Int::from_double_limb(negative, bits.into()));
        }
        let exponent = exponent.saturate() as usize;
        check_bit_length((u128::from(bits - 1) * exponent as u128).min(1 << 60))?;
        if !limbs::any_bit_below(&self.magnitude(), bits - 1) {
            return Ok(
                Int::from_double_limb(negative, 1).shifted_left((bits - 1) * exponent as u64)
            );
        }
        Ok(Int::from_ubig(negative, &self.to_ubig().pow(exponent)))
    }

    /// `<<`, for a count that the program chose.
    pub fn shift_left(self, count: Int) -> Outcome<Int> {
        let size = shift_count(count)?;
        if !self.is_zero() && size > u32::MAX.into() {
            check_bit_length(count.as_double_limb().map_or(u128::MAX, i128::unsigned_abs))?;
        }
        Ok(self.shifted_left(size))
    }

    pub fn shifted_left(self, count: u64) -> Int {
        let magnitude = self.magnitude();
        match *magnitude {
            [] => self,
            _ if count == 0 => self,
            [limb] if count <= 64 => {
                Int::from_double_limb(magnitude.negative, u128::from(limb) << count)
            }
            _ => {
                let whole = (count / 64) as usize;
                let mut result = Draft::new(whole + magnitude.len() + 1);
                result[..whole].fill(0);
                limbs::shift_left(&mut result[whole..], &magnitude, (count % 64) as u32);
                result.finish(magnitude.negative)
            }
        }
    }

    /// `>>`, for a count that the program chose.
    pub fn shift_right(self, count: Int) -> Outcome<Int> {
        Ok(self.shifted_right(shift_count(count)?))
    }

    pub fn shifted_right(self, count: u64) -> Int {
        if let Some(value) = self.as_double_limb() {
            return (value >> count.min(127)).into();
        }
        let magnitude = self.magnitude();
        let kept = &magnitude[magnitude.len().min((count / 64) as usize)..];
        let mut result = Draft::new(kept.len() + 1);
        limbs::shift_right(&mut result, kept, (count % 64) as u32);
        result[kept.len()] = 0;
        if magnitude.negative && limbs::any_bit_below(&magnitude, count) {
            limbs::increment(&mut result);
        }
        result.finish(magnitude.negative)
    }

    /// `&`, `|` or `^`, as if on two's complements of endless length.
    #[inline]
    pub fn bitwise(self, other: Int, combine: impl Fn(u64, u64) -> u64) -> Int {
        if let (Some(left), Some(right)) = (self.as_double_limb(), other.as_double_limb()) {
            let high = combine((left >> 64) as u64, (right >> 64) as u64);
            return (i128::from(high) << 64 | i128::from(combine(left as u64, right as u64)))
                .into();
        }
        let (mut long, mut short) = (self.magnitude(), other.magnitude());
        if long.len() < short.len() {
            std::mem::swap(&mut long, &mut short);
        }
        let extension = |magnitude: &Magnitude| u64::from(magnitude.negative).wrapping_neg();
        let negative = combine(extension(&long), extension(&short)) != 0;
        // A mask clears everything above it.
        let is_masked = !short.negative && combine(u64::MAX, 0) == 0;
        let length = if is_masked { short.len() } else { long.len() };
        if !long.negative && !short.negative {
            let mut result = Draft::new(length);
            let (both, rest) = result.split_at_mut(short.len());
            for (out, (&left, &right)) in both.iter_mut().zip(long.iter().zip(&*short)) {
                *out = combine(left, right);
            }
            rest.copy_from_slice(&long[short.len()..length]);
            return result.finish(false);
        }
        let mut result = Draft::new(length + 1);
        let pairs = twos_complement(&long).zip(twos_complement(&short));
        for (out, (left, right)) in result.iter_mut().zip(pairs) {
            *out = combine(left, right);
        }
        if negative {
            limbs::negate(&mut result);
        }
        result.finish(negative)
    }
}

/// The endless limbs of a number's two's complement.
pub(super) fn twos_complement(magnitude: &Magnitude) -> impl Iterator<Item = u64> {
    let (flip, mut carry) = (u64::from(magnitude.negative).wrapping_neg(), magnitude.negative);
    magnitude.iter().chain(std::iter::repeat(&0)).map(move |&limb| {
        let sum;
        (sum, carry) = (limb ^ flip).overflowing_add(carry.into());
        sum
    })
}

fn shift_count(count: Int) -> Outcome<u64> {
    u64::try_from(count.saturate()).map_err(|_| raised!(ValueError, "negative shift count"))
}

impl Add for Int {
    type Output = Int;

    fn add(self, other: Int) -> Int {
        self.add_signed(other, false)
    }
}

impl Sub for Int {
    type Output = Int;

    fn sub(self, other: Int) -> Int {
        self.add_signed(other, true)
    }
}

impl Neg for Int {
    type Output = Int;

    fn neg(self) -> Int {
        Int::ZERO - self
    }
}

impl Not for Int {
    type Output = Int;

    fn not(self) -> Int {
        Int::from(-1) - self
    }
}

impl Mul for Int {
    type Output = Int;

    fn mul(self, other: Int) -> Int {
        let (left, right) = (self.magnitude(), other.magnitude());
        let negative = left.negative != right.negative;
        let (long, short) =
            if left.len() < right.len() { (&*right, &*left) } else { (&*left, &*right) };
        match (long, short) {
            (_, []) => Int::ZERO,
            (&[left], &[right]) => {
                Int::from_double_limb(negative, u128::from(left) * u128::from(right))
            }
            _ if short.len() <= SHORT_FACTOR => {
                let mut product = Draft::new(long.len() + short.len());
                limbs::multiply(&mut product, long, short);
                product.finish(negative)
            }
            _ if self.0 == other.0 => Int::from_ubig(false, &self.to_ubig().sqr()),
            _ => Int::from_ubig(negative, &(self.to_ubig() * other.to_ubig())),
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
