//! Arithmetic on integers of any size.
//!
//! Operands of up to two limbs use the processor's 128-bit arithmetic. For longer ones this module
//! deals with signs and storage, and others with the magnitudes.

use std::ops::{Add, Mul, Neg, Not, Sub};

use super::division::{divide, divide_by_limb, remainder_by_limb};
use super::float_text::compose;
use super::int::{Draft, Magnitude, check_bit_length};
use super::multiplication::multiply;
use super::{Int, division_by_zero, limbs};
use crate::prelude::*;

routines! {
    fn int_add(left: Int, right: Int) -> Int {
        left + right
    }

    fn int_subtract(left: Int, right: Int) -> Int {
        left - right
    }

    fn int_multiply(left: Int, right: Int) -> Int {
        left * right
    }
}

/// The quotient and the remainder of two trimmed magnitudes, with these signs.
fn divide_magnitudes(left: &[u64], right: &[u64], negative: [bool; 2]) -> (Int, Int) {
    let mut quotient = Draft::new(left.len() + 1 - right.len());
    let remainder = if let [limb] = *right {
        let remainder = divide_by_limb(&mut quotient, left, limb);
        Int::from_double_limb(negative[1], remainder.into())
    } else {
        let mut remainder = Draft::new(right.len());
        divide(&mut quotient, &mut remainder, left, right);
        remainder.finish(negative[1])
    };
    (quotient.finish(negative[0]), remainder)
}

/// The sum of two big magnitudes, of which the longer has this length.
#[inline(never)]
fn add_few<const LENGTH: usize>(left: &[u64], right: &[u64]) -> Int {
    let padded = |limbs: &[u64]| std::array::from_fn(|at| limbs.get(at).copied().unwrap_or(0));
    let [left, right]: [[u64; LENGTH]; 2] = [left, right].map(padded);
    let (mut sum, mut carry) = (Draft::new(LENGTH + 1), false);
    for at in 0..LENGTH {
        (sum[at], carry) = left[at].carrying_add(right[at], carry);
    }
    sum[LENGTH] = 1;
    sum.seal(false, LENGTH + usize::from(carry))
}

#[inline(never)]
fn add_many(left: &[u64], right: &[u64]) -> Int {
    let (long, short) = if left.len() < right.len() { (right, left) } else { (left, right) };
    let mut sum = Draft::new(long.len() + 1);
    let carry = limbs::add(&mut sum[..long.len()], long, short);
    sum[long.len()] = 1;
    sum.seal(false, long.len() + usize::from(carry))
}

impl Int {
    #[inline(always)]
    fn add_signed(self, other: Int, subtract: bool) -> Int {
        let small = || {
            let (left, right) = (self.as_small()?, other.as_small()?);
            Value::small_int(if subtract { left - right } else { left + right })?.exact()
        };
        small().unwrap_or_else(|| {
            if subtract { self.add_short(other, true) } else { self.add_big(other) }
        })
    }

    /// A sum of big, positive numbers is big too, and needs no trimming.
    #[inline(never)]
    fn add_big(self, other: Int) -> Int {
        let (Some(left), Some(right)) = (self.positive_limbs(), other.positive_limbs()) else {
            return self.add_short(other, false);
        };
        match (left.len(), right.len()) {
            (1, 1) => add_few::<1>(left, right),
            (1..=2, 1..=2) => add_few::<2>(left, right),
            (1..=3, 1..=3) => add_few::<3>(left, right),
            (1..=4, 1..=4) => add_few::<4>(left, right),
            _ => add_many(left, right),
        }
    }

    #[inline(never)]
    fn add_short(self, other: Int, subtract: bool) -> Int {
        if let Some(left) = self.as_double_limb()
            && let Some(right) = other.as_double_limb()
        {
            let sum = if subtract { left - right } else { left + right };
            return Int::from_double_limb(sum < 0, sum.unsigned_abs());
        }
        self.add_long(other, subtract)
    }

    #[inline(never)]
    fn add_long(self, other: Int, subtract: bool) -> Int {
        if other.is_zero() || self.is_zero() && !subtract {
            return if other.is_zero() { self } else { other };
        }
        let (left, right) = (self.magnitude(), other.magnitude());
        let (mut negative, mut large, mut small) = (left.negative, &*left, &*right);
        let same_sign = negative == (right.negative != subtract);
        if large.len() < small.len() || !same_sign && limbs::compare(large, small).is_lt() {
            (negative, large, small) = (negative == same_sign, small, large);
        }
        let length = large.len();
        let mut result = Draft::new(length + usize::from(same_sign));
        if same_sign {
            result[length] = limbs::add(&mut result[..length], large, small).into();
        } else {
            limbs::subtract(&mut result, large, small);
        }
        result.finish(negative)
    }

    /// The quotient rounded down, and the remainder with the divisor's sign.
    #[inline(never)]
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

    /// The quotient of `div_mod`. If it is short, the heads of the operands nearly always decide it.
    #[inline(never)]
    pub fn floor_divide(self, divisor: Int) -> Outcome<Int> {
        let (left, right) = (self.magnitude(), divisor.magnitude());
        if let ([limb], false) = (&*right, right.negative)
            && limb.is_power_of_two()
        {
            return Ok(self.shifted_right(limb.ilog2().into()));
        }
        let kept = left.len().checked_sub(right.len()).map(|surplus| surplus + 3);
        if let Some(dropped @ 4..) = kept.and_then(|kept| right.len().checked_sub(kept)) {
            let (quotient, rest) =
                divide_magnitudes(&left[dropped..], &right[dropped..], [false; 2]);
            // What was dropped from the divisor takes less than `quotient` from the remainder.
            if rest > quotient {
                return Ok(if left.negative == right.negative { quotient } else { !quotient });
            }
        }
        Ok(self.div_mod(divisor)?.0)
    }

    /// The quotient rounded toward zero, and the remainder with the dividend's sign.
    pub(super) fn div_rem(self, divisor: Int) -> (Int, Int) {
        if let (Some(left), Some(right)) = (self.as_double_limb(), divisor.as_double_limb()) {
            let quotient = left / right;
            return (quotient.into(), (left - quotient * right).into());
        }
        let (left, right) = (self.magnitude(), divisor.magnitude());
        let negative = left.negative != right.negative;
        match *right {
            _ if limbs::compare(&left, &right).is_lt() => (Int::ZERO, self),
            [1] => (if right.negative { -self } else { self }, Int::ZERO),
            _ => divide_magnitudes(&left, &right, [negative, left.negative]),
        }
    }

    /// The remainder of `div_mod`, without making the quotient where that is simple.
    #[inline(never)]
    pub fn modulo(self, divisor: Int) -> Outcome<Int> {
        let (left, right) = (self.magnitude(), divisor.magnitude());
        let [limb] = *right else { return Ok(self.div_mod(divisor)?.1) };
        let mut remainder = remainder_by_limb(&left, limb);
        if remainder != 0 && left.negative != right.negative {
            remainder = limb - remainder;
        }
        Ok(Int::from_double_limb(right.negative, remainder.into()))
    }

    /// The float nearest to the exact quotient.
    #[inline(never)]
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
    #[inline(never)]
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
        let twos = limbs::trailing_zeros(&self.magnitude());
        let odd_part = self.shifted_right(twos).power_with(&[exponent as u64], &mut Int::mul);
        Ok(odd_part.shifted_left(twos * exponent as u64))
    }

    /// Raises to a power that is not 0, taking the exponent's bits in windows that end with a 1.
    pub(super) fn power_with(
        self,
        exponent: &[u64],
        multiply: &mut dyn FnMut(Int, Int) -> Int,
    ) -> Int {
        let mut end = limbs::bit_length(exponent);
        let width = match end {
            ..32 => 1,
            32..96 => 3,
            96..256 => 4,
            _ => 5,
        };
        let mut odd_powers = [self; 16];
        if width > 1 {
            let square = multiply(self, self);
            (1..1 << (width - 1))
                .for_each(|at| odd_powers[at] = multiply(odd_powers[at - 1], square));
        }
        let mut result = None;
        while end > 0 {
            let size = end.min(width);
            let window = limbs::bits_at(exponent, end - size) & ((1 << size) - 1);
            let is_set = window >> (size - 1) != 0;
            let taken = if is_set { size - u64::from(window.trailing_zeros()) } else { 1 };
            result = result.map(|result| (0..taken).fold(result, |it, _| multiply(it, it)));
            if is_set {
                let factor = odd_powers[(window >> (size - taken) >> 1) as usize];
                result = Some(result.map_or(factor, |result| multiply(result, factor)));
            }
            end -= taken;
        }
        result.unwrap_or(Int::ONE)
    }

    /// `<<`, for a count that the program chose.
    #[inline(never)]
    pub fn shift_left(self, count: Int) -> Outcome<Int> {
        let size = shift_count(count)?;
        if !self.is_zero() && size > u32::MAX.into() {
            check_bit_length(count.as_double_limb().map_or(u128::MAX, i128::unsigned_abs))?;
        }
        Ok(self.shifted_left(size))
    }

    #[inline(never)]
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
    #[inline(never)]
    pub fn shift_right(self, count: Int) -> Outcome<Int> {
        Ok(self.shifted_right(shift_count(count)?))
    }

    #[inline(never)]
    pub fn shifted_right(self, count: u64) -> Int {
        if count == 0 {
            return self;
        } else if let Some(value) = self.as_double_limb() {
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
    #[inline(never)]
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
        let [mut result, other] = [&long, &short].map(|it| twos_complement(it, length + 1));
        result.iter_mut().zip(&*other).for_each(|(out, &limb)| *out = combine(*out, limb));
        if negative {
            limbs::negate(&mut result);
        }
        result.finish(negative)
    }
}

/// The first limbs of a number's two's complement.
pub(super) fn twos_complement(magnitude: &Magnitude, length: usize) -> Draft {
    let mut draft = Draft::padded(&magnitude[..length.min(magnitude.len())], length);
    if magnitude.negative {
        limbs::negate(&mut draft);
    }
    draft
}

fn shift_count(count: Int) -> Outcome<u64> {
    u64::try_from(count.saturate()).map_err(|_| raised!(ValueError, "negative shift count"))
}

impl Add for Int {
    type Output = Int;

    #[inline]
    fn add(self, other: Int) -> Int {
        self.add_signed(other, false)
    }
}

impl Sub for Int {
    type Output = Int;

    #[inline]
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

    #[inline(never)]
    fn mul(self, other: Int) -> Int {
        let (left, right) = (self.magnitude(), other.magnitude());
        let negative = left.negative != right.negative;
        match (&*left, &*right) {
            ([], _) | (_, []) => Int::ZERO,
            (&[left], &[right]) => {
                Int::from_double_limb(negative, u128::from(left) * u128::from(right))
            }
            (_, [1]) if !right.negative => self,
            (left, right) => {
                let mut product = Draft::new(left.len() + right.len());
                multiply(&mut product, left, right);
                product.finish(negative)
            }
        }
    }
}
