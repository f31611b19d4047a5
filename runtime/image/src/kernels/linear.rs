//! The two kernels of a convolution. Each keeps four vectors of sums while it goes through the taps.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::lanes::{Lane, Vector, Widen, count, splat};
use super::rows::{Row, for_vectors};
use super::{Job, Kernel, VECTOR_BYTES, vectorized};
use crate::Format;
use crate::convolution::{Convolution, Division, Tap, is_plain};

/// The copies of a row's first and last lanes that stand beyond its ends take this much room.
const MARGIN_BYTES: usize = VECTOR_BYTES;
const MOST_TAPS: usize = 15 * 15;

/// The size of a row of lanes.
pub fn stride(convolution: &Convolution, format: Format) -> usize {
    let bytes = format.width() * if convolution.is_wide { 4 } else { 2 };
    bytes.next_multiple_of(4 * VECTOR_BYTES) + 2 * MARGIN_BYTES
}

pub trait Sum: Lane + Into<u32> {
    fn divide<S: Simd>(total: Vector<S, Self>, division: Division) -> Vector<S, Self>;
}

impl Sum for u16 {
    #[inline(always)]
    fn divide<S: Simd>(total: S::u16s, division: Division) -> S::u16s {
        match division {
            Division::Shift(shift) => total >> shift,
            Division::Multiply { factor, shift } => {
                // The shuffles cancel, which leaves the one instruction for a high product.
                let (low, high) = total.widening_mul(factor as u16);
                low.bitcast::<S::u16s>().unzip_high(high.bitcast::<S::u16s>()) >> shift
            }
            Division::Reciprocal(_) => unreachable!("floats take wide lanes"),
        }
    }
}

impl Sum for u32 {
    #[inline(always)]
    fn divide<S: Simd>(total: S::u32s, division: Division) -> S::u32s {
        match division {
            Division::Shift(shift) => total >> shift,
            Division::Multiply { factor, shift } => {
                let (pairs, low): (S::u64s, _) = (total.bitcast(), u64::from(u32::MAX));
                let (even, odd) =
                    ((pairs & low) * u64::from(factor), (pairs >> 32) * u64::from(factor));
                (even >> 32 | odd & !low).bitcast::<S::u32s>() >> shift
            }
            Division::Reciprocal(reciprocal) => {
                let total: S::f32s = total.bitcast::<S::i32s>().to_float();
                ((total + 0.5) * reciprocal).to_int::<S::i32s>().bitcast()
            }
        }
    }
}

pub fn run<S: Simd, T: Widen<A>, A: Sum>(
    simd: S,
    job: &Job,
    rows: Range<usize>,
    convolution: &Convolution,
) {
    let Convolution { spread: column, gather: taps, .. } = convolution;
    match job.kernel {
        Kernel::Spread(_) if is_plain(column) => {
            vectorized!(simd, spread::<S, T, A, false>(simd, job, rows, column));
        }
        Kernel::Spread(_) => vectorized!(simd, spread::<S, T, A, true>(simd, job, rows, column)),
        _ if is_plain(taps) => {
            vectorized!(simd, gather::<S, T, A, false>(simd, job, rows, convolution));
        }
        _ => vectorized!(simd, gather::<S, T, A, true>(simd, job, rows, convolution)),
    }
}

#[inline(always)]
fn margin<A>() -> isize {
    (MARGIN_BYTES / size_of::<A>()) as isize
}

/// Taking only the first part lets one instruction load and widen.
#[inline(always)]
fn load_wide<S: Simd, T: Widen<A>, A: Sum>(simd: S, row: Row<T>, x: usize) -> Vector<S, A> {
    T::widen::<S>(row.load(simd, x))[0]
}

#[inline(always)]
fn spread<S: Simd, T: Widen<A>, A: Sum, const WEIGHS: bool>(
    simd: S,
    job: &Job,
    rows: Range<usize>,
    taps: &[Tap],
) {
    let Job { inputs: [input, ..], format, .. } = *job;
    let (width, lanes) = (format.width(), count::<S, A>());
    let mut sources = [(Row::<T>::NONE, A::of(0)); 15];
    let sources = &mut sources[..taps.len()];
    let (reach, height) = (taps.len() as isize / 2, format.height());
    for y in rows.clone() {
        let whole = job.output.row::<A>(y);
        let output = whole.offset(margin::<A>());
        if job.kernel.is_running() && (job.has_begun || y > rows.start) {
            let above = job.output.row::<A>(y - 1).offset(margin::<A>());
            let [gained, lost] =
                [reach, -reach - 1].map(|dy| input.nearest_row::<T>(y, dy, height));
            for_vectors!(x in 0, width, lanes => {
                let change = load_wide::<S, T, A>(simd, gained, x) - load_wide::<S, T, A>(simd, lost, x);
                output.store::<S>(x, above.load(simd, x) + change)
            });
        } else {
            for (source, tap) in sources.iter_mut().zip(taps) {
                *source = (input.nearest_row(y, tap.dy, height), A::of(tap.weight as u32));
            }
            for_vectors!(x in 0, width, 4 * lanes => {
                let mut sums = [splat::<S, A>(simd, 0); 4];
                for &(row, weight) in &*sources {
                    for (index, sum) in sums.iter_mut().enumerate() {
                        let part = load_wide::<S, T, A>(simd, row, x + index * lanes);
                        *sum += if WEIGHS { part * weight } else { part };
                    }
                }
                for (index, &sum) in sums.iter().enumerate() {
                    output.store::<S>(x + index * lanes, sum);
                }
            });
        }
        let (first, last) = (output.get(0).into(), output.get(width - 1).into());
        for_vectors!(x in 0, margin::<A>() as usize, lanes => {
            whole.store::<S>(x, splat::<S, A>(simd, first));
            output.store::<S>(width + x, splat::<S, A>(simd, last))
        });
    }
}

#[inline(always)]
fn gather<S: Simd, T: Widen<A>, A: Sum, const WEIGHS: bool>(
    simd: S,
    job: &Job,
    rows: Range<usize>,
    convolution: &Convolution,
) {
    let Job { inputs: [input, ..], output, format, .. } = *job;
    let Convolution { bias, division, floor, lift, .. } = *convolution;
    let (width, lanes) = (format.width(), count::<S, A>());
    // Each tap's distance from the pixel's own lane, which changes only if it is in another row.
    let mut sources = smallvec::SmallVec::<[(isize, A); MOST_TAPS]>::new();
    sources.extend(convolution.gather.iter().map(|tap| (tap.dx, A::of(tap.weight as u32))));
    let (sources, is_flat) = (&mut sources[..], job.kernel.reach() == 0);
    for y in rows {
        let own = input.row::<A>(y);
        if !is_flat {
            for ((distance, _), tap) in sources.iter_mut().zip(&convolution.gather) {
                *distance =
                    input.nearest_row(y, tap.dy, format.height()).distance_from(own) + tap.dx;
            }
        }
        let output = output.row::<T>(y);
        for_vectors!(x in 0, width, 4 * lanes => {
            let mut sums = [splat::<S, A>(simd, bias); 4];
            let here = own.offset(margin::<A>() + x as isize);
            for &(distance, weight) in &*sources {
                for (index, sum) in sums.iter_mut().enumerate() {
                    let part = here.offset(distance).load(simd, index * lanes);
                    *sum += if WEIGHS { part * weight } else { part };
                }
            }
            for sum in &mut sums {
                *sum = A::divide::<S>(*sum, division).max(A::of(floor)) + A::of(lift);
            }
            output.store::<S>(x, T::narrow::<S>(sums));
            if T::PARTS == 2 && x + 2 * lanes < width {
                output.store::<S>(x + 2 * lanes, T::narrow::<S>([sums[2], sums[3], sums[2], sums[3]]));
            }
        });
    }
}
