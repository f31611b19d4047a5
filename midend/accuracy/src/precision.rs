//! IEEE 754's binary32 and binary64, rounding to nearest. Numbers of both are held as `f64`.

use dashu_ratio::RBig;

use crate::Exact;
use crate::interval::{Interval, spare_bits};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    Single,
    Double,
}

/// The grain of zero, which is a multiple of everything.
const NO_GRAIN: i32 = 1 << 20;

impl Precision {
    pub fn nearest(self, number: &Exact) -> f64 {
        match self {
            Precision::Single => number.0.to_f32().value().into(),
            Precision::Double => number.0.to_f64().value(),
        }
    }

    pub(crate) fn round(self, value: f64) -> f64 {
        if self == Precision::Single { f64::from(value as f32) } else { value }
    }

    pub(crate) fn digits(self) -> i32 {
        if self == Precision::Single { 24 } else { 53 }
    }

    /// The exponent of the least subnormal number.
    pub(crate) fn finest_grain(self) -> i32 {
        if self == Precision::Single { -149 } else { -1074 }
    }

    pub(crate) fn greatest(self) -> f64 {
        if self == Precision::Single { f32::MAX.into() } else { f64::MAX }
    }

    /// Every number of at least this magnitude is a multiple of two to this power.
    pub(crate) fn grain(self, magnitude: f64) -> i32 {
        let exponent = (magnitude.abs().to_bits() >> 52) as i32 - 1023;
        (exponent + 1 - self.digits()).max(self.finest_grain())
    }

    /// The same for all the numbers in a range.
    pub(crate) fn grain_of(self, range: Interval) -> i32 {
        match range.least_magnitude() {
            _ if range == Interval::ZERO => NO_GRAIN,
            only if range.low == range.high => {
                let lowest_bit = Precision::Double.grain(only) + spare_bits(only) as i32;
                lowest_bit.max(self.grain(only))
            }
            least => self.grain(least),
        }
    }

    /// The most that is lost in rounding a real of up to this magnitude.
    pub(crate) fn worst_rounding(self, magnitude: f64) -> f64 {
        power_of_two(self.grain(magnitude.abs().next_down().max(0.0)) - 1)
    }
}

/// Rounded up, if it is too small for an `f64`.
pub fn power_of_two(exponent: i32) -> f64 {
    match exponent {
        1024.. => f64::INFINITY,
        -1022.. => f64::from_bits(((exponent + 1023) as u64) << 52),
        _ => f64::from_bits(1 << (exponent + 1074).max(0)),
    }
}

pub fn enclose(number: &RBig) -> Interval {
    let nearest = number.to_f64().value();
    match RBig::try_from(nearest) {
        Ok(same) if same == *number => Interval::point(nearest),
        _ => Interval::new(nearest.next_down(), nearest.next_up()),
    }
}

/// Encloses `float - number`.
pub fn difference(float: f64, number: &Exact) -> Interval {
    RBig::try_from(float).map_or(Interval::ENTIRE, |float| enclose(&(float - &number.0)))
}
