//! The everyday operations, each of which has an exact answer to round.

use std::cmp::Ordering;

use dashu_int::UBig;
use dashu_int::ops::{BitTest, DivRem};

use super::context::{CLAMPED, Cause, Context, DIVISION_BY_ZERO, INEXACT, ROUNDED};
use super::digits::{self, Rounding};
use super::{Decimal, Kind};
use crate::numbers::Int;
use crate::prelude::*;

/// Leaves room for one more digit in two words.
const LONGEST_QUOTIENT: u128 = u128::MAX / 10;

/// Returns the NaN that the operands give, if any is one.
macro_rules! pass_nan {
    ($context:expr, $($operand:expr),*) => {
        if let Some(nan) = $context.propagate(&[$($operand),*])? {
            return Ok(nan);
        }
    };
}

/// The coefficient for an exponent that is no greater than the number's own, if it is short.
#[inline]
fn short_at(number: Decimal, exponent: i64) -> Option<i128> {
    let (short, zeros) = (number.short()?, (number.exponent - exponent) as usize);
    if zeros == 0 {
        return Some(short);
    }
    (short as u128).checked_mul(*digits::POWERS.get(zeros)?)?.try_into().ok()
}

/// The quotient, the remainder, the divisor, and the exponent of those two.
type Division = (UBig, UBig, UBig, i64);

impl Context {
    #[inline]
    pub fn add(self, left: Decimal, right: Decimal, negates: bool) -> Outcome<Decimal> {
        let is_negative = right.is_negative != negates;
        let exponent = left.exponent.min(right.exponent);
        let total = || {
            let (first, second) = (short_at(left, exponent)?, short_at(right, exponent)?);
            first.checked_add(if is_negative == left.is_negative { second } else { -second })
        };
        match total() {
            Some(0) | None => self.add_any(left, right, is_negative),
            Some(total) => {
                self.finish_short(left.is_negative != (total < 0), total.unsigned_abs(), exponent)
            }
        }
    }

    /// `is_negative` stands for the sign of `right`.
    #[inline(never)]
    fn add_any(self, left: Decimal, right: Decimal, is_negative: bool) -> Outcome<Decimal> {
        let are_opposed = left.is_negative != is_negative;
        if !left.is_finite() || !right.is_finite() {
            pass_nan!(self, left, right);
            return match (left.is_finite(), right.is_finite()) {
                (false, false) if are_opposed => self.invalid(Cause::Operation),
                (false, _) => Ok(left),
                (true, _) => Ok(Decimal::infinity(is_negative)),
            };
        }
        let (first, second, exponent) = match left.exponent >= right.exponent {
            true => self.align(left, right)?,
            false => self.align(right, left).map(|(second, first, it)| (first, second, it))?,
        };
        let (is_negative, total) = match first.cmp(&second) {
            _ if !are_opposed => (is_negative, first + second),
            Ordering::Greater => (left.is_negative, first - second),
            Ordering::Less => (is_negative, second - first),
            Ordering::Equal => (self.rounding.get() == Rounding::Floor, UBig::ZERO),
        };
        self.finish(is_negative, total, exponent)
    }

    /// An operand far below the other's last digit can only tip the rounding, so it is brought near.
    fn align(self, high: Decimal, low: Decimal) -> Outcome<(UBig, UBig, i64)> {
        let (mut lower, mut exponent) = (low.digits(), low.exponent);
        let floor = high.exponent - self.precision.get() - 3;
        if exponent < floor && !high.is_zero() && exponent + digits::count(&lower) <= floor {
            (lower, exponent) = (lower.min(UBig::ONE), floor);
        }
        Ok((digits::append_zeros(high.digits(), high.exponent - exponent)?, lower, exponent))
    }

    pub fn plus(self, number: Decimal, negates: bool) -> Outcome<Decimal> {
        self.add(Decimal::of_kind(false, Int::ZERO, number.exponent, Kind::Finite), number, negates)
    }

    pub fn multiply(self, left: Decimal, right: Decimal) -> Outcome<Decimal> {
        let (is_negative, exponent) =
            (left.is_negative != right.is_negative, left.exponent + right.exponent);
        if !left.is_finite() || !right.is_finite() {
            pass_nan!(self, left, right);
            let is_undefined = left.is_zero() || right.is_zero();
            return if is_undefined {
                self.invalid(Cause::Operation)
            } else {
                Ok(Decimal::infinity(is_negative))
            };
        }
        if let Some((left, right)) = left.short().zip(right.short()) {
            if let Some(product) = (left as u128).checked_mul(right as u128) {
                return self.finish_short(is_negative, product, exponent);
            } else if self.precision.get() < 35 {
                let (product, dropped) = digits::leading_product(left as u128, right as u128);
                return self.finish_short(is_negative, product, exponent + dropped);
            }
        }
        self.finish(is_negative, left.digits() * right.digits(), exponent)
    }

    /// Gives nothing unless the exponent is a whole number and the exact power is of modest size.
    pub fn small_power(self, base: Decimal, exponent: Decimal) -> Option<Outcome<Decimal>> {
        const MOST_BITS: i128 = 2048;
        let count @ 1..MOST_BITS =
            exponent.short().filter(|_| exponent.exponent == 0 && !exponent.is_negative)?
        else {
            return None;
        };
        let bits = i128::from(base.coefficient.bit_length()) * count;
        let is_modest =
            base.is_finite() && (1..MOST_BITS).contains(&bits) && base.exponent.abs() < 1 << 32;
        let is_negative = base.is_negative && count % 2 == 1;
        is_modest.then(|| {
            self.finish(
                is_negative,
                base.digits().pow(count as usize),
                base.exponent * count as i64,
            )
        })
    }

    pub fn divide(self, left: Decimal, right: Decimal) -> Outcome<Decimal> {
        let is_negative = left.is_negative != right.is_negative;
        if !left.is_finite() || !right.is_finite() || right.is_zero() {
            pass_nan!(self, left, right);
            return match (left.is_finite(), right.is_finite()) {
                (false, false) => self.invalid(Cause::Operation),
                (false, true) => Ok(Decimal::infinity(is_negative)),
                (true, false) => {
                    self.finish_by(Rounding::Down, is_negative, UBig::ZERO, self.tiny(), CLAMPED)
                }
                _ if left.is_zero() => self.invalid(Cause::DivisionUndefined),
                _ => self.signal(DIVISION_BY_ZERO).map(|()| Decimal::infinity(is_negative)),
            };
        }
        let ideal = left.exponent - right.exponent;
        let wanted = (self.precision.get() + 1 + right.adjusted() - left.adjusted() + ideal).max(0);
        if let Some((top, bottom)) = short_at(left, left.exponent - wanted).zip(right.short())
            && let (quotient @ ..LONGEST_QUOTIENT, 1..) =
                digits::divide_short(top as u128, bottom as u128)
        {
            return self.finish_short(is_negative, quotient * 10 + 1, ideal - wanted - 1);
        }
        let (top, bottom) = (left.digits(), right.digits());
        if top.is_zero() {
            return self.finish(is_negative, top, ideal);
        }
        // A quotient that ends does so within this many places, however high the precision.
        let enough = bottom.bit_len() as i64;
        let mut places = if wanted > 4 * enough + 64 { enough } else { wanted };
        loop {
            let (quotient, rest) = digits::append_zeros(top.clone(), places)?.div_rem(&bottom);
            if rest.is_zero() {
                let (quotient, exponent) = digits::strip_zeros(quotient, ideal - places, ideal);
                return self.finish(is_negative, quotient, exponent);
            } else if places == wanted {
                return self.finish(is_negative, quotient * 10_u8 + UBig::ONE, ideal - wanted - 1);
            }
            places = wanted;
        }
    }

    /// The whole quotient and the remainder, if the operands are short and the quotient fits.
    fn short_division(self, left: Decimal, right: Decimal) -> Option<(u128, u128)> {
        let exponent = left.exponent.min(right.exponent);
        let parts = digits::divide_short(
            short_at(left, exponent)? as u128,
            short_at(right, exponent)? as u128,
        );
        (digits::count_short(parts.0) <= self.precision.get()).then_some(parts)
    }

    /// Gives nothing if the quotient is too long.
    fn whole_quotient(self, left: Decimal, right: Decimal) -> Outcome<Option<Division>> {
        let (exponent, gap) =
            (left.exponent.min(right.exponent), left.adjusted() - right.adjusted());
        let scaled = |it: Decimal| it.rescale(exponent, Rounding::Down).map(|it| it.0);
        if left.is_zero() || gap < -1 {
            let rest = scaled(left)?;
            return Ok(Some((UBig::ZERO, rest.clone(), (rest << 1) + UBig::ONE, exponent)));
        } else if gap > self.precision.get() {
            return Ok(None);
        }
        let divisor = scaled(right)?;
        let (quotient, rest) = scaled(left)?.div_rem(&divisor);
        Ok((digits::count(&quotient) <= self.precision.get())
            .then_some((quotient, rest, divisor, exponent)))
    }

    pub fn divide_whole(self, left: Decimal, right: Decimal) -> Outcome<Decimal> {
        let is_negative = left.is_negative != right.is_negative;
        if left.is_finite() && right.kind == Kind::Infinite {
            return Ok(Decimal::new(is_negative, &UBig::ZERO, 0));
        } else if !left.is_finite() || !right.is_finite() || right.is_zero() {
            return self.divide(left, right);
        }
        if let Some((quotient, _)) = self.short_division(left, right) {
            return self.finish_short(is_negative, quotient, 0);
        }
        match self.whole_quotient(left, right)? {
            Some((quotient, ..)) => self.finish(is_negative, quotient, 0),
            None => self.invalid(Cause::DivisionImpossible),
        }
    }

    pub fn remainder(self, left: Decimal, right: Decimal, is_near: bool) -> Outcome<Decimal> {
        if !left.is_finite() || !right.is_finite() {
            pass_nan!(self, left, right);
            return if left.is_finite() { self.fit(left) } else { self.invalid(Cause::Operation) };
        } else if right.is_zero() {
            return self.invalid(if left.is_zero() {
                Cause::DivisionUndefined
            } else {
                Cause::Operation
            });
        }
        if let Some((_, rest)) = self.short_division(left, right).filter(|_| !is_near) {
            return self.finish_short(left.is_negative, rest, left.exponent.min(right.exponent));
        }
        let Some((quotient, rest, divisor, exponent)) = self.whole_quotient(left, right)? else {
            return self.invalid(Cause::DivisionImpossible);
        };
        if !is_near || (&rest << 1) + u8::from(quotient.bit(0)) <= divisor {
            self.finish(left.is_negative, rest, exponent)
        } else if digits::count(&(quotient + UBig::ONE)) > self.precision.get() {
            self.invalid(Cause::DivisionImpossible)
        } else {
            self.finish(!left.is_negative, divisor - rest, exponent)
        }
    }

    pub fn quantize(self, number: Decimal, model: Decimal, rounding: Rounding) -> Outcome<Decimal> {
        if !number.is_finite() || !model.is_finite() {
            pass_nan!(self, number, model);
            return if number.kind == model.kind {
                Ok(number)
            } else {
                self.invalid(Cause::Operation)
            };
        }
        let (exponent, precision, greatest) =
            (model.exponent, self.precision.get(), self.greatest.get());
        let is_too_long = !number.is_zero() && number.adjusted() - exponent >= precision;
        if is_too_long || !(self.tiny()..=greatest).contains(&exponent) {
            return self.invalid(Cause::Operation);
        }
        let (coefficient, is_inexact) = number.rescale(exponent, rounding)?;
        let length = digits::count(&coefficient);
        if length > precision || exponent + length - 1 > greatest {
            return self.invalid(Cause::Operation);
        }
        let result = match u128::try_from(&coefficient) {
            Ok(short) => self.finish_short(number.is_negative, short, exponent)?,
            Err(_) => self.finish(number.is_negative, coefficient, exponent)?,
        };
        if !number.is_zero() && exponent > number.exponent {
            self.signal(if is_inexact { ROUNDED | INEXACT } else { ROUNDED })?;
        }
        Ok(result)
    }

    pub fn integral(self, number: Decimal, rounding: Rounding, signals: bool) -> Outcome<Decimal> {
        if !number.is_finite() || number.exponent >= 0 {
            return Ok(self.propagate(&[number])?.unwrap_or(number));
        }
        let (coefficient, is_inexact) = number.rescale(0, rounding)?;
        if signals && !number.is_zero() {
            self.signal(if is_inexact { ROUNDED | INEXACT } else { ROUNDED })?;
        }
        Ok(Decimal::new(number.is_negative, &coefficient, 0))
    }

    pub fn scale(self, number: Decimal, places: Decimal) -> Outcome<Decimal> {
        pass_nan!(self, number, places);
        let limit = 2 * i128::from(self.greatest.get() + self.precision.get());
        match places.short().filter(|shift| places.exponent == 0 && *shift <= limit) {
            None => self.invalid(Cause::Operation),
            Some(_) if !number.is_finite() => Ok(number),
            Some(shift) => {
                let exponent =
                    number.exponent + if places.is_negative { -shift } else { shift } as i64;
                self.finish(number.is_negative, number.digits(), exponent)
            }
        }
    }

    /// The operand that is on the `wanted` side of the other. A quiet NaN is passed over.
    pub fn extreme(
        self,
        left: Decimal,
        right: Decimal,
        wanted: Ordering,
        by_magnitude: bool,
    ) -> Outcome<Decimal> {
        if left.kind.max(right.kind) == Kind::Quiet && left.kind != right.kind {
            return self.fit(if left.is_nan() { right } else { left });
        }
        pass_nan!(self, left, right);
        let order = if by_magnitude {
            compare(left.with_sign(false), right.with_sign(false))?
        } else {
            Ordering::Equal
        };
        self.fit(if order.then(compare_total(left, right)?) == wanted.reverse() {
            right
        } else {
            left
        })
    }

    pub fn normalize(self, number: Decimal) -> Outcome<Decimal> {
        let fitted = self.fit(number)?;
        if !fitted.is_finite() || fitted.is_zero() {
            return Ok(Decimal::of_kind(fitted.is_negative, fitted.coefficient, 0, fitted.kind));
        }
        let (coefficient, exponent) =
            digits::strip_zeros(fitted.digits(), fitted.exponent, self.highest());
        Ok(Decimal::new(fitted.is_negative, &coefficient, exponent))
    }
}

/// For numbers that are not NaNs.
#[inline]
pub fn compare(left: Decimal, right: Decimal) -> Outcome<Ordering> {
    let sign = |it: Decimal| if it.is_zero() { 0 } else { 1 - 2 * i8::from(it.is_negative) };
    let order = if sign(left) != sign(right) || sign(left) == 0 {
        return Ok(sign(left).cmp(&sign(right)));
    } else if !left.is_finite() || !right.is_finite() {
        left.kind.cmp(&right.kind)
    } else if left.exponent == right.exponent {
        left.coefficient.cmp(&right.coefficient)
    } else if let order @ (Ordering::Less | Ordering::Greater) =
        left.adjusted().cmp(&right.adjusted())
    {
        order
    } else {
        let exponent = left.exponent.min(right.exponent);
        left.rescale(exponent, Rounding::Down)?.0.cmp(&right.rescale(exponent, Rounding::Down)?.0)
    };
    Ok(if left.is_negative { order.reverse() } else { order })
}

/// Orders all representations: a signaling NaN lies between infinity and a quiet one.
pub fn compare_total(left: Decimal, right: Decimal) -> Outcome<Ordering> {
    let directed = |order: Ordering| if left.is_negative { order.reverse() } else { order };
    let rank = |it: Decimal| ([0, 1, 3, 2][it.kind as usize], it.coefficient);
    Ok(if left.is_negative != right.is_negative {
        directed(Ordering::Greater)
    } else if left.is_finite() && right.is_finite() {
        compare(left, right)?.then(directed(left.exponent.cmp(&right.exponent)))
    } else {
        directed(rank(left).cmp(&rank(right)))
    })
}
