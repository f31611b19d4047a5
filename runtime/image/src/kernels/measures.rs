//! Kernels that reduce rows to a number.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::Job;
use super::lanes::{Pixel, blend, count, last_vector, pick, splat};
use super::rows::for_vectors;
use crate::{Measure, Pick};

/// Only the rows of one such group are searched for where an extreme is.
const GROUP_ROWS: usize = 16;

/// Gives the answer for these rows and those that the job has had before.
#[inline(always)]
pub fn run<S: Simd, T: Pixel>(simd: S, job: &Job, rows: Range<usize>, measure: Measure) -> u64 {
    let answer = match measure {
        Measure::Volume => volume::<S, T>(simd, job, rows),
        Measure::Extreme(Pick::Least) => extreme::<S, T, false>(simd, job, rows),
        Measure::Extreme(Pick::Greatest) => extreme::<S, T, true>(simd, job, rows),
    };
    measure.combine(job.answer, answer)
}

#[inline(always)]
fn volume<S: Simd, T: Pixel>(simd: S, job: &Job, rows: Range<usize>) -> u64 {
    let (width, lanes) = (job.format.width(), count::<S, T>());
    let last = last_vector::<S, T>(width);
    let inside = blend::<S, T>(width - last, splat::<S, T>(simd, u32::MAX), splat::<S, T>(simd, 0));
    let mut total = S::u64s::splat(simd, 0);
    for y in rows {
        let row = job.inputs[0].row::<T>(y);
        // The last vector is read last, or the processor would not see the rows as one stream.
        if size_of::<T>() == 1 {
            // A lane of 16 bits holds the sums of 128 pairs.
            for_vectors!(start in 0, last + 1, 127 * lanes => {
                let (mut sums, end) = (S::u16s::splat(simd, 0), start + 127 * lanes);
                for_vectors!(x in start, last.min(end), lanes => {
                    sums += row.load(simd, x).to_bytes().pairwise_widening_add()
                });
                if last < end {
                    sums += (row.load(simd, last) & inside).to_bytes().pairwise_widening_add();
                }
                total += sums.pairwise_widening_add().pairwise_widening_add()
            });
        } else {
            let mut sums = S::u32s::splat(simd, 0);
            for_vectors!(x in 0, last, lanes => {
                sums += row.load(simd, x).bitcast::<S::u16s>().pairwise_widening_add()
            });
            sums += (row.load(simd, last) & inside).bitcast::<S::u16s>().pairwise_widening_add();
            total += sums.pairwise_widening_add();
        }
    }
    total.reduce_sum()
}

/// Leaves the place out if these rows do not beat those before them.
#[inline(always)]
fn extreme<S: Simd, T: Pixel, const GREATEST: bool>(simd: S, job: &Job, rows: Range<usize>) -> u64 {
    let (input, width, lanes) = (job.inputs[0], job.format.width(), count::<S, T>());
    let last = last_vector::<S, T>(width);
    let neutral = splat::<S, T>(simd, if GREATEST { 0 } else { u32::MAX });
    let mut record = job.answer.map(|answer| T::of((answer >> 32) as u32));
    let mut holders = 0..0;
    for top in rows.clone().step_by(GROUP_ROWS) {
        let (group, mut best) = (top..rows.end.min(top + GROUP_ROWS), neutral);
        for y in group.clone() {
            let row = input.row::<T>(y);
            let mut within = neutral;
            for_vectors!(x in 0, last, lanes => {
                within = pick::<S, _, GREATEST>(within, row.load(simd, x))
            });
            let end = blend::<S, T>(width - last, row.load(simd, last), neutral);
            best = pick::<S, _, GREATEST>(best, pick::<S, _, GREATEST>(within, end));
        }
        let best = if GREATEST { best.reduce_max() } else { best.reduce_min() };
        if record.is_none_or(|record| if GREATEST { best > record } else { best < record }) {
            (record, holders) = (Some(best), group);
        }
    }
    let record = record.expect("a job has rows");
    let value = u64::from(record.into()) << 32;
    for y in holders {
        for_vectors!(x in 0, width, lanes => {
            let found = input.row::<T>(y).load(simd, x).simd_eq(record).to_bitmask();
            let column = x + found.trailing_zeros() as usize;
            if found != 0 && column < width {
                return value | (y << 16 | column) as u64;
            }
        });
    }
    value
}
