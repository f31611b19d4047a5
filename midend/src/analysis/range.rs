//! Sets of consecutive integers. A range may wrap around, so one form serves signed and unsigned
//! comparisons, and adding a constant loses nothing.

use crate::ir::{BinaryOp, Conversion, IntCondition, OverflowOp, Type, UnaryOp};

/// The least and the greatest of some integers, with room for sums and products.
pub type Bounds = (i128, i128);

/// The integers from `start` to `start + span`, wrapped to the type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    start: i64,
    span: u64,
    ty: Type,
}

fn modulus(ty: Type) -> i128 {
    1 << ty.bits()
}

fn signed_limits(ty: Type) -> Bounds {
    (-modulus(ty) / 2, modulus(ty) / 2 - 1)
}

/// The least number of the form 2^n - 1 that is not below `value`.
fn smeared(value: i128) -> i128 {
    (value as u128 + 1).next_power_of_two() as i128 - 1
}

impl Range {
    pub fn new(ty: Type, (low, high): Bounds) -> Self {
        match high - low < modulus(ty) - 1 {
            true => Range { start: ty.wrap(low as i64), span: (high - low) as u64, ty },
            false => Range::full(ty),
        }
    }

    pub fn full(ty: Type) -> Self {
        // Nothing is learnt of floats, so a vector can do with the range of a lane.
        let ty = ty.lane();
        Range { start: signed_limits(ty).0 as i64, span: ty.unsigned(-1), ty }
    }

    pub fn exactly(ty: Type, value: i64) -> Self {
        Range { start: value, span: 0, ty }
    }

    /// Those of the integers that the type holds without wrapping, if there are any.
    pub fn clamped(ty: Type, (low, high): Bounds) -> Option<Self> {
        let (least, greatest) = signed_limits(ty);
        let (low, high) = (low.max(least), high.min(greatest));
        (low <= high).then(|| Range::new(ty, (low, high)))
    }

    pub fn holds_unwrapped(ty: Type, (low, high): Bounds) -> bool {
        let (least, greatest) = signed_limits(ty);
        least <= low && high <= greatest
    }

    pub fn ty(self) -> Type {
        self.ty
    }

    pub fn single(self) -> Option<i64> {
        (self.span == 0).then_some(self.start)
    }

    fn unwrapped(self) -> Bounds {
        (self.start.into(), i128::from(self.start) + i128::from(self.span))
    }

    pub fn signed(self) -> Bounds {
        let fits = Range::holds_unwrapped(self.ty, self.unwrapped());
        if fits { self.unwrapped() } else { signed_limits(self.ty) }
    }

    pub fn unsigned(self) -> Bounds {
        let low = i128::from(self.ty.unsigned(self.start));
        let high = low + i128::from(self.span);
        if high < modulus(self.ty) { (low, high) } else { (0, modulus(self.ty) - 1) }
    }

    pub fn is_non_negative(self) -> bool {
        self.signed().0 >= 0
    }

    pub fn shifted(self, distance: i128) -> Self {
        let (low, high) = self.unwrapped();
        Range::new(self.ty, (low + distance, high + distance))
    }

    /// The bounds of `other`, counted upward from the start of this range.
    fn locate(self, other: Range) -> Bounds {
        let low = i128::from(self.ty.unsigned(other.start.wrapping_sub(self.start)));
        (low, low + i128::from(other.span))
    }

    pub fn contains(self, other: Range) -> bool {
        self == Range::full(self.ty) || self.locate(other).1 <= self.span.into()
    }

    /// A range that holds all that is in both, or `None` if nothing is.
    pub fn intersect(self, other: Range) -> Option<Self> {
        let ((low, high), span) = (self.locate(other), i128::from(self.span));
        let wrapped_high = high - modulus(self.ty);
        let part = match (low <= span, wrapped_high >= 0) {
            (true, true) => return Some(if other.span < self.span { other } else { self }),
            (true, false) => (low, high.min(span)),
            (false, true) => (0, wrapped_high.min(span)),
            (false, false) => return None,
        };
        Some(Range::new(self.ty, part).shifted(self.start.into()))
    }

    pub fn union(self, other: Range) -> Self {
        let reaching = |from: Range, to: Range| {
            let span = from.locate(to).1.max(from.span.into());
            Range::new(self.ty, (0, span)).shifted(from.start.into())
        };
        let (one, another) = (reaching(self, other), reaching(other, self));
        if another.span < one.span { another } else { one }
    }

    /// Holds both, and moves each bound that must move far enough that it can rarely move again.
    pub fn widen(self, other: Range) -> Self {
        let ((low, high), (new_low, new_high)) = (self.signed(), other.signed());
        let (least, greatest) = signed_limits(self.ty);
        let low = match new_low {
            _ if new_low >= low => low,
            0.. => 0,
            _ => least,
        };
        Range::new(self.ty, (low, if new_high > high { greatest } else { high }))
    }

    /// The integers `x` for which `x condition y` holds for some `y` in this range.
    pub fn satisfying(self, condition: IntCondition) -> Option<Self> {
        use IntCondition::*;
        let ((low, high), (least, greatest)) = match condition.is_unsigned() {
            true => (self.unsigned(), (0, modulus(self.ty) - 1)),
            false => (self.signed(), signed_limits(self.ty)),
        };
        let (low, high) = match condition {
            Equal => return Some(self),
            NotEqual if low == high => (low + 1, low + modulus(self.ty) - 1),
            NotEqual => (least, greatest),
            Less | Below => (least, high - 1),
            LessEqual | BelowEqual => (least, high),
            Greater | Above => (low + 1, greatest),
            GreaterEqual | AboveEqual => (low, greatest),
        };
        (low <= high).then(|| Range::new(self.ty, (low, high)))
    }

    /// Whether `x condition y` can hold for an `x` in this range and a `y` in the other.
    pub fn may_compare(self, condition: IntCondition, other: Range) -> bool {
        other.satisfying(condition).and_then(|allowed| self.intersect(allowed)).is_some()
    }

    /// The bounds of the signed operation's true result, before it wraps.
    pub fn exact(self, op: OverflowOp, other: Range) -> Bounds {
        let ((a, b), (c, d)) = (self.signed(), other.signed());
        match op {
            OverflowOp::Add => (a + c, b + d),
            OverflowOp::Sub => (a - d, b - c),
            OverflowOp::Mul => {
                ((a * c).min(a * d).min(b * c).min(b * d), (a * c).max(a * d).max(b * c).max(b * d))
            }
        }
    }

    pub fn unary(self, op: UnaryOp) -> Self {
        let (low, high) = self.unwrapped();
        match op {
            UnaryOp::Neg => Range::new(self.ty, (-high, -low)),
            UnaryOp::Not => Range::new(self.ty, (!high, !low)),
            _ => Range::new(self.ty, (0, self.ty.bits().into())),
        }
    }

    pub fn binary(self, op: BinaryOp, other: Range) -> Self {
        use BinaryOp::*;
        let ((a, b), (c, d)) = (self.signed(), other.signed());
        let ((least, most), (other_least, other_most)) = (self.unsigned(), other.unsigned());
        let (left, right) = (self.unwrapped(), other.unwrapped());
        let bits = i128::from(self.ty.bits());
        let (near, far) = if other_most < bits { (other_least, other_most) } else { (0, bits - 1) };
        let bounds = match op {
            Add => (left.0 + right.0, left.1 + right.1),
            Sub => (left.0 - right.1, left.1 - right.0),
            Mul => self.exact(OverflowOp::Mul, other),
            SignedDiv if c > 0 => ((a / c).min(a / d), (b / c).max(b / d)),
            UnsignedDiv => (least / other_most.max(1), most / other_least.max(1)),
            SignedRem => {
                let limit = c.abs().max(d.abs()).max(1) - 1;
                (a.clamp(-limit, 0), b.clamp(0, limit))
            }
            UnsignedRem => (0, most.min(other_most.max(1) - 1)),
            And | Or | Xor if a < 0 && c < 0 || op != And && a.min(c) < 0 => {
                let mask = smeared(b.max(d).max(!a).max(!c));
                (!mask, mask)
            }
            And => (0, most.min(other_most)),
            Or => (a.max(c), smeared(b.max(d))),
            Xor => (0, smeared(b.max(d))),
            ShiftLeft => ((a << near).min(a << far), (b << near).max(b << far)),
            SignedShiftRight => ((a >> near).min(a >> far), (b >> near).max(b >> far)),
            UnsignedShiftRight => (least >> far, most >> near),
            _ => signed_limits(self.ty),
        };
        Range::new(self.ty, bounds)
    }

    /// Whether `x & mask` is `x` throughout the range.
    pub fn fits_mask(self, mask: i64) -> bool {
        smeared(self.unsigned().1) & !i128::from(self.ty.unsigned(mask)) == 0
    }

    pub fn convert(self, conversion: Conversion, ty: Type) -> Self {
        match conversion {
            Conversion::SignExtend => Range::new(ty, self.signed()),
            Conversion::ZeroExtend => Range::new(ty, self.unsigned()),
            Conversion::FloatBits => Range::new(ty, (0, 0xfff9_ffff_ffff_ffff)),
            Conversion::Narrow => Range::new(ty, self.unwrapped()),
            _ => Range::full(ty),
        }
    }
}
