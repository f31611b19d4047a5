//! The everyday operations, each of which has an exact answer to round.

use std::cmp::Ordering;

use dashu_int::UBig;
use dashu_int::ops::{BitTest, DivRem};

use super::context::{CLAMPED, Cause, Context, DIVISION_BY_ZERO, INEXACT, ROUNDED};
use super::digits::{self, Rounding};
use super::{Decimal, Kind};
use crate::numbers::Int;
use crate::prelude::*;

/// Returns the NaN that the operands give, if any is one.
macro_rules! pass_nan {
    ($context:expr, $($operand:expr),*) => {
        if let Some(nan) = $context.propagate(&[$($operand),*])? {
            return Ok(nan);
        }
    };
}

/// The quotient, the remainder, the divisor, and the exponent of those two.
type Division = (UBig, UBig, UBig, i64);

impl Context {
    #[inline]
    pub fn add(self, left: Decimal, right: Decimal, negates: bool) -> Outcome<Decimal> {
        let is_negative = right.is_negative != negates;
        // Amounts of money take this way.
        if let (Some(first), Some(second)) =
            (left.coefficient.as_small(), right.coefficient.as_small())
            && left.is_finite()
            && right.is_finite()
            && left.exponent == right.exponent
            && self.holds_word(left.exponent)
            && let total = first + if is_negative == left.is_negative { second } else { -second }
            && total != 0
        {
            let is_negative = left.is_negative != (total < 0);
            return Ok(Decimal::of_kind(
                is_negative,
                total.abs().into(),
                left.exponent,
                Kind::Finite,
            ));
        }
        self.add_any(left, right, is_negative)
    }

    /// `is_negative` stands for the sign of `right`.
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
        let small = left.coefficient.as_small().zip(right.coefficient.as_small());
        match small.and_then(|(left, right)| left.checked_mul(right)) {
            Some(product) if self.holds_word(exponent) => {
                Ok(Decimal::of_kind(is_negative, product.into(), exponent, Kind::Finite))
            }
            _ => self.finish(is_negative, left.digits() * right.digits(), exponent),
        }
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
        let (top, bottom, ideal) = (left.digits(), right.digits(), left.exponent - right.exponent);
        if top.is_zero() {
            return self.finish(is_negative, top, ideal);
        }
        let wanted =
            (self.precision.get() + 1 + digits::count(&bottom) - digits::count(&top)).max(0);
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
        let result = self.finish(number.is_negative, coefficient, exponent)?;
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
