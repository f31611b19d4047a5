//! Rational numbers: what a literal means, before it is rounded.

use std::fmt;

use dashu_int::ops::{Abs, BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use crate::Operator;

/// Arithmetic gives up on a number whose parts would be longer.
const MAX_BITS: usize = 4096;
/// A literal beyond this is zero or infinite in every precision, with a wide margin.
const MAX_EXPONENT: i64 = 5000;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Exact(pub(crate) RBig);

impl Exact {
    /// Reads a decimal such as `-1.5e-3`.
    pub fn parse(text: &str) -> Option<Exact> {
        let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        let numerator = RBig::from(format!("{whole}{fraction}").parse::<IBig>().ok()?);
        let exponent = (exponent.parse::<f64>().ok()? as i64).clamp(-MAX_EXPONENT, MAX_EXPONENT);
        let exponent = exponent - fraction.len() as i64;
        let scale = RBig::from(UBig::from(10u8).pow(exponent.unsigned_abs() as usize));
        Some(Exact(if exponent < 0 { numerator / scale } else { numerator * scale }))
    }

    /// The value of a float, if it is finite.
    pub fn of(float: f64) -> Option<Exact> {
        RBig::try_from(float).ok().map(Exact)
    }

    /// The result, unless it may be irrational, is undefined, or is unreasonably long.
    pub fn apply(operator: Operator, operands: &[&Exact]) -> Option<Exact> {
        let at = |place: usize| &operands[place].0;
        let result = match operator {
            Operator::Add => at(0) + at(1),
            Operator::Subtract => at(0) - at(1),
            Operator::Multiply => at(0) * at(1),
            Operator::Divide if !at(1).is_zero() => at(0) / at(1),
            Operator::Negate => -at(0).clone(),
            Operator::Abs => at(0).clone().abs(),
            Operator::MultiplyAdd => at(0) * at(1) + at(2),
            Operator::Divide | Operator::Sqrt => return None,
        };
        is_reasonable(&result).then_some(Exact(result))
    }
}

pub fn is_reasonable(number: &RBig) -> bool {
    number.numerator().bit_len().max(number.denominator().bit_len()) <= MAX_BITS
}

/// A decimal with a point, or if there is none a quotient of two in brackets.
impl fmt::Display for Exact {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (numerator, denominator) = (self.0.numerator(), self.0.denominator());
        let places = denominator.bit_len();
        let scaled = numerator.unsigned_abs() * UBig::from(10u8).pow(places);
        let sign = if *numerator < IBig::ZERO { "-" } else { "" };
        if !(&scaled % denominator).is_zero() {
            return write!(formatter, "{sign}({}.0 / {denominator}.0)", numerator.unsigned_abs());
        }
        let digits = (scaled / denominator).to_string();
        let exponent = digits.len() as i64 - 1 - places as i64;
        let is_plain = (-5..16).contains(&exponent);
        let digits =
            if is_plain { format!("{digits:0>width$}", width = places + 1) } else { digits };
        let (whole, fraction) = digits.split_at(if is_plain { digits.len() - places } else { 1 });
        write!(formatter, "{sign}{whole}.{:0<1}", fraction.trim_end_matches('0'))?;
        if is_plain { Ok(()) } else { write!(formatter, "e{exponent:+}") }
    }
}
