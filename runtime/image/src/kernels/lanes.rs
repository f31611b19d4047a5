//! The integers that kernels work in, and what the vector library lacks for them.

use fearless_simd::prelude::*;

/// The processor's own vector of `T`.
pub type Vector<S, T> = <T as Lane>::Vector<S>;

pub trait Lane: SimdIntElement {
    type Vector<S: Simd>: SimdInt<S, Element = Self, ByteVector = S::u8s>;

    /// Keeps the low bits.
    fn of(value: u32) -> Self;
}

macro_rules! lanes {
    ($($integer:ty: $vector:ident),*) => {$(
        impl Lane for $integer {
            type Vector<S: Simd> = S::$vector;

            #[inline(always)]
            fn of(value: u32) -> Self {
                value as $integer
            }
        }
    )*};
}
lanes!(u8: u8s, u16: u16s, u32: u32s, u64: u64s);

/// One vector is `PARTS` of the wider lanes, which take the first places of the arrays.
pub trait Widen<Wide: Lane>: Lane {
    const PARTS: usize = size_of::<Wide>() / size_of::<Self>();

    fn widen<S: Simd>(vector: Vector<S, Self>) -> [Vector<S, Wide>; 4];
    /// Saturates.
    fn narrow<S: Simd>(parts: [Vector<S, Wide>; 4]) -> Vector<S, Self>;
}

macro_rules! doubles {
    ($($narrow:ty => $wide:ty),*) => {$(
        impl Widen<$wide> for $narrow {
            #[inline(always)]
            fn widen<S: Simd>(vector: Vector<S, Self>) -> [Vector<S, $wide>; 4] {
                let (low, high) = vector.widen();
                [low, high, low, high]
            }

            #[inline(always)]
            fn narrow<S: Simd>(parts: [Vector<S, $wide>; 4]) -> Vector<S, Self> {
                parts[0].saturating_narrow(parts[1])
            }
        }

        impl Pixel for $narrow {
            #[inline(always)]
            fn saturating_mul<S: Simd>(a: Vector<S, Self>, b: Vector<S, Self>) -> Vector<S, Self> {
                // Even and odd lanes are taken apart with no shuffle.
                let (a, b): (Vector<S, $wide>, Vector<S, $wide>) = (a.bitcast(), b.bitcast());
                let (bits, white) = (<$narrow>::BITS, <$wide>::from(<$narrow>::MAX));
                let even = ((a & white) * (b & white)).min(white);
                let odd = ((a >> bits) * (b >> bits)).min(white);
                (even | odd << bits).bitcast()
            }
        }
    )*};
}
doubles!(u8 => u16, u16 => u32);

impl Widen<u32> for u8 {
    #[inline(always)]
    fn widen<S: Simd>(vector: S::u8s) -> [S::u32s; 4] {
        let (low, high) = vector.widen();
        let (low, high) = (low.widen(), high.widen());
        [low.0, low.1, high.0, high.1]
    }

    #[inline(always)]
    fn narrow<S: Simd>([a, b, c, d]: [S::u32s; 4]) -> S::u8s {
        a.saturating_narrow(b).saturating_narrow(c.saturating_narrow(d))
    }
}

pub trait Pixel: Widen<u32> + Into<u32> {
    fn saturating_mul<S: Simd>(a: Vector<S, Self>, b: Vector<S, Self>) -> Vector<S, Self>;
}

/// How many lanes a vector has.
#[inline(always)]
pub const fn count<S: Simd, T: Lane>() -> usize {
    <Vector<S, T> as SimdBase<S>>::LEN
}

#[inline(always)]
pub fn splat<S: Simd, T: Lane>(simd: S, value: u32) -> Vector<S, T> {
    SimdBase::splat(simd, T::of(value))
}

/// Takes the first `leading` lanes, at most all, from `first`, and the rest from `second`.
#[inline(always)]
pub fn blend<S: Simd, T: Lane>(
    leading: usize,
    first: Vector<S, T>,
    second: Vector<S, T>,
) -> Vector<S, T> {
    let simd = first.token();
    let numbers = Vector::<S, T>::from_fn(simd, |lane| T::of(lane as u32));
    numbers.simd_lt(splat::<S, T>(simd, leading as u32)).select(first, second)
}

/// Where a row's last vector starts.
#[inline(always)]
pub fn last_vector<S: Simd, T: Lane>(width: usize) -> usize {
    (width - 1) / count::<S, T>() * count::<S, T>()
}

#[inline(always)]
pub fn pick<S: Simd, V: SimdBase<S>, const GREATEST: bool>(first: V, second: V) -> V {
    if GREATEST { first.max(second) } else { first.min(second) }
}

/// What is `DISTANCE` lanes, from 1 to 3, to the left of each lane of `here`, where `before` is the
/// vector on its left.
#[inline(always)]
pub fn from_left<S: Simd, V: SimdBase<S>, const DISTANCE: usize>(before: V, here: V) -> V {
    macro_rules! slide {
        ($($shift:literal)*) => {$(
            if const { V::LEN - DISTANCE == $shift } {
                return before.slide::<$shift>(here);
            }
        )*};
    }
    slide!(5 6 7 13 14 15 29 30 31 61 62 63);
    unreachable!("a vector has from 8 to 64 lanes")
}
