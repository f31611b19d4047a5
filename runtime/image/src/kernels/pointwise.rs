//! Kernels that take each pixel from its operands' pixels at the same place.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::Job;
use super::lanes::{Pixel, Vector, Widen, count, splat};
use super::rows::for_vectors;
use crate::Binary;
use crate::graph::Point;

/// Writes the expression for each vector, with a name for each input's vector.
macro_rules! each {
    ($simd:ident, $job:ident, $rows:ident, |$($input:ident),+| $result:expr) => {{
        let Job { inputs, output, format, .. } = *$job;
        for y in $rows {
            let [$($input,)+ ..] = [inputs[0].row::<T>(y), inputs[1].row(y), inputs[2].row(y)];
            let output = output.row::<T>(y);
            for_vectors!(x in 0, format.width(), count::<S, T>() => {
                $(let $input = $input.load($simd, x);)+
                output.store::<S>(x, $result)
            });
        }
    }};
}

#[inline(always)]
pub fn copy<S: Simd, T: Pixel>(simd: S, job: &Job, rows: Range<usize>) {
    each!(simd, job, rows, |a| a);
}

#[inline(always)]
pub fn run<S: Simd, T: Pixel>(simd: S, job: &Job, rows: Range<usize>, point: Point) {
    let (black, white) = (splat::<S, T>(simd, 0), splat::<S, T>(simd, u32::MAX));
    match point {
        Point::Binary(binary) => match binary {
            Binary::Add => each!(simd, job, rows, |a, b| a + b),
            Binary::Sub => each!(simd, job, rows, |a, b| a - b),
            Binary::Mul => each!(simd, job, rows, |a, b| a * b),
            Binary::AddSat => each!(simd, job, rows, |a, b| a.saturating_add(b)),
            Binary::SubSat => each!(simd, job, rows, |a, b| a.saturating_sub(b)),
            Binary::MulSat => each!(simd, job, rows, |a, b| T::saturating_mul::<S>(a, b)),
            Binary::Div => {
                each!(simd, job, rows, |a, b| b.simd_eq(black).select(white, divide::<S, T>(a, b)));
            }
            Binary::AbsDiff => each!(simd, job, rows, |a, b| a.max(b) - a.min(b)),
            Binary::Inf => each!(simd, job, rows, |a, b| a.min(b)),
            Binary::Sup => each!(simd, job, rows, |a, b| a.max(b)),
            Binary::And => each!(simd, job, rows, |a, b| a & b),
            Binary::Or => each!(simd, job, rows, |a, b| a | b),
            Binary::Xor => each!(simd, job, rows, |a, b| a ^ b),
        },
        Point::Select => each!(simd, job, rows, |mask, a, b| mask.simd_eq(black).select(b, a)),
        Point::Log2 => each!(simd, job, rows, |a| log2::<S, T>(a | T::of(1))),
        Point::ShiftRight(bits) => each!(simd, job, rows, |a| a >> bits),
        Point::Threshold { low, high, binarize } => {
            let (span, low) = (splat::<S, T>(simd, (high - low).into()), T::of(low.into()));
            let raised = if binarize { white } else { black };
            each!(simd, job, rows, |a| (a - low).simd_le(span).select(a | raised, black));
        }
        Point::Cast if size_of::<T>() == 1 => narrow(simd, job, rows),
        Point::Cast => widen(simd, job, rows),
    }
}

/// The lane of 32 bits' share that starts at bit `shift`, as a float.
#[inline(always)]
fn share<S: Simd, T: Pixel>(vector: Vector<S, T>, shift: u32) -> S::f32s {
    let word: S::u32s = vector.bitcast();
    let number: S::i32s = (word >> shift & (u32::MAX >> (32 - T::BITS))).bitcast();
    number.to_float()
}

/// Single precision rounds no quotient of 16-bit numbers up to the next integer.
#[inline(always)]
fn divide<S: Simd, T: Pixel>(a: Vector<S, T>, b: Vector<S, T>) -> Vector<S, T> {
    let (mut quotients, b) = (S::i32s::splat(a.token(), 0), b.max(T::of(1)));
    for part in 0..<T as Widen<u32>>::PARTS {
        let shift = (part * T::BITS) as u32;
        quotients |=
            (share::<S, T>(a, shift) / share::<S, T>(b, shift)).to_int::<S::i32s>() << shift;
    }
    quotients.bitcast()
}

/// The highest set bit is the exponent of the number as a float.
#[inline(always)]
fn log2<S: Simd, T: Pixel>(vector: Vector<S, T>) -> Vector<S, T> {
    let mut exponents = S::u32s::splat(vector.token(), 0);
    for part in 0..<T as Widen<u32>>::PARTS {
        let shift = (part * T::BITS) as u32;
        exponents |= ((share::<S, T>(vector, shift).to_bits() >> 23) - 127) << shift;
    }
    exponents.bitcast()
}

#[inline(always)]
fn narrow<S: Simd>(simd: S, job: &Job, rows: Range<usize>) {
    let Job { inputs, output, format, .. } = *job;
    for y in rows {
        let (input, output) = (inputs[0].row::<u16>(y), output.row::<u8>(y));
        for_vectors!(x in 0, format.width(), count::<S, u8>() => {
            let (low, high) = (input.load(simd, x), input.load(simd, x + count::<S, u16>()));
            output.store::<S>(x, low.saturating_narrow(high))
        });
    }
}

#[inline(always)]
fn widen<S: Simd>(simd: S, job: &Job, rows: Range<usize>) {
    let Job { inputs, output, format, .. } = *job;
    for y in rows {
        let (input, output) = (inputs[0].row::<u8>(y), output.row::<u16>(y));
        for_vectors!(x in 0, format.width(), count::<S, u16>() => {
            output.store::<S>(x, input.load(simd, x).widen().0)
        });
    }
}
