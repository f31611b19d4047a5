//! Intervals of reals, rounded outward. An end moves only if its result may be inexact, since one
//! that passes a power of two doubles the rounding error that it stands for.

use std::ops::{Add, Div, Mul, Neg, Sub};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    pub const ZERO: Interval = Interval::point(0.0);
    pub const ONE: Interval = Interval::point(1.0);
    /// Only `hull`, `meet` and `contains` may be given it.
    pub const EMPTY: Interval = Interval::new(f64::INFINITY, f64::NEG_INFINITY);
    pub const ENTIRE: Interval = Interval::around(f64::INFINITY);

    pub const fn new(low: f64, high: f64) -> Self {
        Interval { low, high }
    }

    pub const fn point(value: f64) -> Self {
        Interval::new(value, value)
    }

    pub const fn around(radius: f64) -> Self {
        Interval::new(-radius, radius)
    }

    pub fn is_bounded(self) -> bool {
        self.low.is_finite() && self.high.is_finite()
    }

    pub fn greatest_magnitude(self) -> f64 {
        self.high.max(-self.low)
    }

    pub fn least_magnitude(self) -> f64 {
        self.low.max(-self.high).max(0.0)
    }

    pub fn width(self) -> f64 {
        self.high - self.low
    }

    pub fn middle(self) -> f64 {
        (0.5 * self.low + 0.5 * self.high).max(self.low).min(self.high)
    }

    pub fn contains(self, other: Interval) -> bool {
        self.low <= other.low && other.high <= self.high
    }

    pub fn hull(self, other: Interval) -> Self {
        Interval::new(self.low.min(other.low), self.high.max(other.high))
    }

    pub fn meet(self, other: Interval) -> Option<Self> {
        let both = Interval::new(self.low.max(other.low), self.high.min(other.high));
        (both.low <= both.high).then_some(both)
    }

    /// The part that lies in `other`, or the whole if none does.
    pub fn within(self, other: Interval) -> Self {
        self.meet(other).unwrap_or(self)
    }

    pub fn widened(self, radius: f64) -> Self {
        self + Interval::around(radius)
    }

    pub fn abs(self) -> Self {
        Interval::new(self.least_magnitude(), self.greatest_magnitude())
    }

    pub fn square(self) -> Self {
        self.abs() * self.abs()
    }

    /// Of the part that is not negative.
    pub fn sqrt(self) -> Self {
        let root = |value: f64| {
            let root = value.max(0.0).sqrt();
            rounded(root, product(root, root) == Interval::point(value.max(0.0)))
        };
        Interval::new(root(self.low).low.max(0.0), root(self.high).high)
    }

    pub fn reciprocal(self) -> Self {
        if self.least_magnitude() == 0.0 {
            return Interval::ENTIRE;
        }
        let inverse = |it: f64| rounded(it.recip(), is_power_of_two(it) && it.recip().is_normal());
        Interval::new(inverse(self.high).low, inverse(self.low).high)
    }
}

pub fn is_power_of_two(value: f64) -> bool {
    value.is_normal() && spare_bits(value) == 52
}

/// The zeros at the end of the significand.
pub fn spare_bits(value: f64) -> u32 {
    value.to_bits().trailing_zeros().min(52)
}

/// Encloses what was rounded to `value`. A zero has kept its sign.
fn rounded(value: f64, is_exact: bool) -> Interval {
    match value {
        _ if is_exact => Interval::point(value),
        0.0 if value.is_sign_positive() => Interval::new(0.0, value.next_up()),
        0.0 => Interval::new(value.next_down(), 0.0),
        _ => Interval::new(value.next_down(), value.next_up()),
    }
}

/// Knuth's two-sum finds which way the sum was rounded. After an overflow it finds NaN.
fn sum(a: f64, b: f64) -> Interval {
    let sum = a + b;
    let part = sum - a;
    let lost = (a - (sum - part)) + (b - part);
    match lost {
        _ if sum.is_nan() => Interval::ENTIRE,
        0.0 => Interval::point(sum),
        0.0.. => Interval::new(sum, sum.next_up()),
        ..0.0 => Interval::new(sum.next_down(), sum),
        _ => rounded(sum, false),
    }
}

fn product(a: f64, b: f64) -> Interval {
    if a == 0.0 || b == 0.0 {
        return Interval::ZERO;
    }
    let (product, spare) = (a * b, [spare_bits(a), spare_bits(b)]);
    let fits = spare[0] + spare[1] >= f64::MANTISSA_DIGITS || spare.contains(&52);
    rounded(product, fits && product.is_normal())
}

impl Neg for Interval {
    type Output = Interval;

    fn neg(self) -> Interval {
        Interval::new(-self.high, -self.low)
    }
}

impl Add for Interval {
    type Output = Interval;

    fn add(self, other: Interval) -> Interval {
        Interval::new(sum(self.low, other.low).low, sum(self.high, other.high).high)
    }
}

impl Sub for Interval {
    type Output = Interval;

    fn sub(self, other: Interval) -> Interval {
        self + -other
    }
}

impl Mul for Interval {
    type Output = Interval;

    fn mul(self, other: Interval) -> Interval {
        let (a, b) = (self, other);
        if a.low >= 0.0 {
            let low = product(if b.low >= 0.0 { a.low } else { a.high }, b.low);
            let high = product(if b.high >= 0.0 { a.high } else { a.low }, b.high);
            return Interval::new(low.low, high.high);
        }
        if a.high <= 0.0 {
            return -(-a * b);
        }
        (Interval::new(a.low, 0.0) * b).hull(Interval::new(0.0, a.high) * b)
    }
}

impl Div for Interval {
    type Output = Interval;

    fn div(self, other: Interval) -> Interval {
        self.mul(other.reciprocal())
    }
}
