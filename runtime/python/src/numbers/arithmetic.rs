//! Arithmetic on integers of any size.
//!
//! Operands of up to two limbs use the processor's 128-bit arithmetic. Longer ones use
//! [`limbs`] for what is linear, and `dashu` where the algorithm matters more than a copy.

use std::ops::{Add, Mul, Neg, Not, Sub};

use dashu_int::ops::DivRem;

use super::float_text::compose;
use super::int::{Draft, Magnitude, check_bit_length};
use super::{Int, division_by_zero, limbs};
use crate::prelude::*;

/// Up to this many limbs in the shorter factor, long multiplication is the fastest.
const SHORT_FACTOR: usize = 20;

impl Int {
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
            _ if Value::from(self) == other.into() => Int::from_ubig(false, &self.to_ubig().sqr()),
            _ => Int::from_ubig(negative, &(self.to_ubig() * other.to_ubig())),
        }
    }
}
