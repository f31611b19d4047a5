//! Kernels that pick the least or the greatest of some neighbours.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::lanes::{Pixel, Vector, blend, count, from_left, last_vector, pick, splat};
use super::rows::{Row, for_vectors};
use super::{Job, Kernel, Line, vectorized};
use crate::Neighbourhood;

/// The neighbourhoods for which `step` is compiled.
const SQUARE: u8 = 0;
const CROSS: u8 = 1;
const ROW: u8 = 2;
const ANY: u8 = 3;

pub fn run<S: Simd, T: Pixel, const GREATEST: bool>(simd: S, job: &Job, rows: Range<usize>) {
    macro_rules! call {
        ($kernel:ident, $($variant:expr),+; $argument:expr) => {
            vectorized!(simd, $kernel::<S, T, GREATEST, $({ $variant }),+>(simd, job, rows, $argument))
        };
    }
    match *job.kernel {
        Kernel::Step(_, shape, spacing) => match (shape, spacing) {
            (Neighbourhood::SQUARE, 1) => call!(step, SQUARE, 1; shape),
            (Neighbourhood::SQUARE, 2) => call!(step, SQUARE, 2; shape),
            (Neighbourhood::SQUARE, _) => call!(step, SQUARE, 3; shape),
            (Neighbourhood::ACROSS, 1) => call!(step, ROW, 1; shape),
            (Neighbourhood::ACROSS, 2) => call!(step, ROW, 2; shape),
            (Neighbourhood::ACROSS, _) => call!(step, ROW, 3; shape),
            (Neighbourhood::CROSS, _) => call!(step, CROSS, 1; shape),
            _ => call!(step, ANY, 1; shape),
        },
        Kernel::Across(Line { is_long: false, spacing, .. }) => call!(across, 1; spacing as isize),
        Kernel::Across(Line { spacing, .. }) => call!(across, 2; spacing as isize),
        Kernel::Down(Line { is_long: false, spacing, .. }) => call!(down, 1; spacing as isize),
        Kernel::Down(Line { spacing, .. }) => call!(down, 2; spacing as isize),
        _ => unreachable!("the kernel picks"),
    }
}

/// Picks within the columns to the left, at the pixel and to the right, then slides those together.
#[inline(always)]
fn step<S: Simd, T: Pixel, const GREATEST: bool, const SHAPE: u8, const SPACING: usize>(
    simd: S,
    job: &Job,
    rows: Range<usize>,
    shape: Neighbourhood,
) {
    let Job { inputs: [input, neutral_row, _], output, format, .. } = *job;
    let (width, height) = (format.width(), format.height());
    let (lanes, last) = (count::<S, T>(), last_vector::<S, T>(width));
    let neutral = splat::<S, T>(simd, if GREATEST { 0 } else { u32::MAX });
    for y in rows {
        let mut taps = [[neutral_row.row::<T>(0); 3]; 3];
        for (dx, taps) in (-1..).zip(&mut taps) {
            for (dy, tap) in (-1..).zip(taps) {
                if SHAPE != ANY || shape.has(y, dx, dy) && y.wrapping_add_signed(dy) < height {
                    let dy = if SHAPE == ROW { 0 } else { dy * SPACING as isize };
                    *tap = if dy == 0 { input.row(y) } else { input.nearest_row(y, dy, height) };
                }
            }
        }
        // What stands for the columns beyond an end.
        macro_rules! beyond {
            ($x:expr) => {{
                let [above, middle, below] = taps[1];
                let (above, middle, below) = (above.get($x), middle.get($x), below.get($x));
                let best = if GREATEST {
                    above.max(middle).max(below)
                } else {
                    above.min(middle).min(below)
                };
                if SPACING == 1 { neutral } else { splat::<S, T>(simd, best.into()) }
            }};
        }
        macro_rules! columns {
            ($x:expr) => {{
                let middle = taps[1][1].load(simd, $x);
                let centre = column::<S, T, GREATEST>(simd, taps[1], $x);
                match SHAPE {
                    SQUARE => [centre; 3],
                    CROSS => [middle, centre, middle],
                    ROW => [middle; 3],
                    _ => [
                        column::<S, T, GREATEST>(simd, taps[0], $x),
                        centre,
                        column::<S, T, GREATEST>(simd, taps[2], $x),
                    ],
                }
            }};
        }
        let (mut before, end, output) = (beyond!(0), beyond!(width - 1), output.row::<T>(y));
        // Only the right column can bring padding into the image.
        macro_rules! last_columns {
            () => {{
                let [left, centre, right] = columns!(last);
                [left, centre, blend::<S, T>(width - last, right, end)]
            }};
        }
        let mut here = if last == 0 { last_columns!() } else { columns!(0) };
        macro_rules! write {
            ($x:expr, $after:expr) => {{
                let left = from_left::<S, _, SPACING>(before, here[0]);
                let sides = pick::<S, _, GREATEST>(left, here[2].slide::<SPACING>($after));
                output.store::<S>($x, pick::<S, _, GREATEST>(sides, here[1]));
            }};
        }
        for_vectors!(x in lanes, last, lanes => {
            let next = columns!(x);
            write!(x - lanes, next[2]);
            (before, here) = (here[0], next)
        });
        if last != 0 {
            let next = last_columns!();
            write!(last - lanes, next[2]);
            (before, here) = (here[0], next);
        }
        write!(last, end);
    }
}

#[inline(always)]
fn column<S: Simd, T: Pixel, const GREATEST: bool>(
    simd: S,
    [above, middle, below]: [Row<T>; 3],
    x: usize,
) -> Vector<S, T> {
    let outer = pick::<S, _, GREATEST>(above.load(simd, x), below.load(simd, x));
    pick::<S, _, GREATEST>(outer, middle.load(simd, x))
}

/// Picks from the centre and `PAIRS` pairs of rows around it.
#[inline(always)]
fn pick_among<S: Simd, T: Pixel, const GREATEST: bool, const PAIRS: usize>(
    simd: S,
    [far, near, centre, other_near, other_far]: [Row<T>; 5],
    x: usize,
) -> Vector<S, T> {
    let inner = column::<S, T, GREATEST>(simd, [near, centre, other_near], x);
    if PAIRS == 1 {
        return inner;
    }
    let outer = pick::<S, _, GREATEST>(far.load(simd, x), other_far.load(simd, x));
    pick::<S, _, GREATEST>(inner, outer)
}

#[inline(always)]
fn down<S: Simd, T: Pixel, const GREATEST: bool, const PAIRS: usize>(
    simd: S,
    job: &Job,
    rows: Range<usize>,
    spacing: isize,
) {
    let Job { inputs: [input, ..], output, format, .. } = *job;
    for y in rows {
        let tap = |number: isize| input.nearest_row::<T>(y, number * spacing, format.height());
        let (taps, output) = ([tap(-2), tap(-1), input.row(y), tap(1), tap(2)], output.row::<T>(y));
        for_vectors!(x in 0, format.width(), count::<S, T>() => {
            output.store::<S>(x, pick_among::<S, T, GREATEST, PAIRS>(simd, taps, x))
        });
    }
}

#[inline(always)]
fn across<S: Simd, T: Pixel, const GREATEST: bool, const PAIRS: usize>(
    simd: S,
    job: &Job,
    rows: Range<usize>,
    spacing: isize,
) {
    let Job { inputs: [input, ..], output, format, .. } = *job;
    let (width, lanes, reach) = (format.width(), count::<S, T>(), PAIRS * spacing as usize);
    // The taps of these vectors all lie in the row.
    let start = reach.next_multiple_of(lanes).min(width.next_multiple_of(lanes));
    let inside = start..(width.saturating_sub(reach) / lanes * lanes).max(start);
    for y in rows.clone() {
        let (row, output) = (input.row::<T>(y), output.row::<T>(y));
        let tap = |number: isize| row.offset(number * spacing);
        let taps = [tap(-2), tap(-1), row, tap(1), tap(2)];
        for_vectors!(x in inside.start, inside.end, lanes => {
            output.store::<S>(x, pick_among::<S, T, GREATEST, PAIRS>(simd, taps, x))
        });
    }
    // The others go a column at a time, which works out once which lanes are outside.
    for outside in [0..inside.start, inside.end..width] {
        for_vectors!(x in outside.start, outside.end, lanes => {
            for y in rows.clone() {
                let row = input.row::<T>(y);
                let first = splat::<S, T>(simd, row.get(0).into());
                let last = splat::<S, T>(simd, row.get(width - 1).into());
                let mut best = row.load(simd, x);
                for pair in 1..PAIRS + 1 {
                    let distance = pair * spacing as usize;
                    let before = distance.saturating_sub(x).min(lanes);
                    let left = row.offset(-(before as isize)).load(simd, x.saturating_sub(distance));
                    let at = width.min(x + distance);
                    let right = blend::<S, T>(lanes.min(width - at), row.load(simd, at), last);
                    let sides = pick::<S, _, GREATEST>(blend::<S, T>(before, first, left), right);
                    best = pick::<S, _, GREATEST>(best, sides);
                }
                output.row::<T>(y).store::<S>(x, best);
            }
        });
    }
}
