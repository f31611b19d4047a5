//! `_decimal`: the `Decimal` class with its everyday arithmetic, and the settings of a context.
//! The library builds the rest of `decimal` on these.

mod arithmetic;
mod context;
mod digits;
mod members;
mod text;

use dashu_int::UBig;

use crate::numbers::Int;
use crate::prelude::*;

/// Any exponent beyond this overflows or underflows as this does, and sums of two still fit.
const HUGE_EXPONENT: i64 = 4_000_000_000_000_000_000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Finite,
    Infinite,
    Quiet,
    Signaling,
}

#[repr(C)]
pub struct DecimalObject {
    header: Header,
    /// It is not negative. A NaN's is its payload.
    coefficient: Int,
    exponent: i64,
    is_negative: bool,
    kind: Kind,
}

heap::layout!(DecimalObject, Decimal);

type Decimal = Gc<DecimalObject>;

impl Decimal {
    #[inline]
    fn of_kind(is_negative: bool, coefficient: Int, exponent: i64, kind: Kind) -> Decimal {
        let header = DecimalObject::HEADER;
        Gc::allocate(DecimalObject { header, coefficient, exponent, is_negative, kind })
    }

    #[inline]
    fn new(is_negative: bool, coefficient: &UBig, exponent: i64) -> Decimal {
        Decimal::of_kind(is_negative, Int::from_ubig(false, coefficient), exponent, Kind::Finite)
    }

    fn infinity(is_negative: bool) -> Decimal {
        Decimal::of_kind(is_negative, Int::ZERO, 0, Kind::Infinite)
    }

    /// A decimal as it is, or an integer as a decimal.
    #[inline]
    fn operand(value: Value) -> Option<Decimal> {
        let integer = |it: Int| Decimal::of_kind(it.is_negative(), it.abs(), 0, Kind::Finite);
        value.cast().or_else(|| value.cast().map(integer))
    }

    fn required(value: Value) -> Outcome<Decimal> {
        Decimal::operand(value).ok_or_else(|| {
            raised!(TypeError, "conversion from {} to Decimal is not supported", value.type_name())
        })
    }

    fn with_sign(self, is_negative: bool) -> Decimal {
        Decimal::of_kind(is_negative, self.coefficient, self.exponent, self.kind)
    }

    #[inline]
    fn digits(self) -> UBig {
        let small = self.coefficient.as_small();
        small.map_or_else(|| self.coefficient.to_ubig(), |small| UBig::from(small as u64))
    }

    /// The coefficient of a finite number, if it fits two words with a sign.
    #[inline]
    fn short(self) -> Option<i128> {
        let wide = || self.coefficient.fit();
        self.coefficient.as_small().map(i128::from).or_else(wide).filter(|_| self.is_finite())
    }

    #[inline]
    fn is_finite(self) -> bool {
        self.kind == Kind::Finite
    }

    #[inline]
    fn is_nan(self) -> bool {
        self.kind >= Kind::Quiet
    }

    #[inline]
    fn is_zero(self) -> bool {
        self.is_finite() && self.coefficient.is_zero()
    }

    /// The exponent of the first digit.
    fn adjusted(self) -> i64 {
        let short = self.short().map(|it| digits::count_short(it as u128));
        self.exponent + short.unwrap_or_else(|| digits::count(&self.digits())) - 1
    }

    /// The coefficient for another exponent, and whether that lost anything.
    #[inline]
    fn rescale(self, exponent: i64, rounding: digits::Rounding) -> Outcome<(UBig, bool)> {
        match self.exponent - exponent {
            spare @ ..0 => Ok(digits::drop(self.is_negative, self.digits(), -spare, rounding)),
            spare => Ok((digits::append_zeros(self.digits(), spare)?, false)),
        }
    }
}

library_classes! {
    "decimal.Decimal": Decimal => members::SLOTS;
    "_decimal.Settings": DecimalSettings => context::SLOTS;
}
