//! Plans a convolution: as one pass down and one across where the weights allow, in the narrowest
//! lanes that hold the sum, and with no division.

use crate::{Depth, Result, require};

const MOST_SIDE: usize = 15;
const MOST_WEIGHT: i64 = 32767;

/// All arithmetic wraps in the lanes, and `bias` makes the true total fit them.
#[derive(PartialEq)]
pub struct Convolution {
    /// Takes pixels to lanes, from one column.
    pub spread: Vec<Tap>,
    /// Whether those taps are a long run of ones, whose sum follows from that of the row above.
    pub is_running: bool,
    /// Sums what `spread` gave.
    pub gather: Vec<Tap>,
    /// Whether the lanes have 32 bits, not 16.
    pub is_wide: bool,
    pub bias: u32,
    pub division: Division,
    /// The result is `max(quotient, floor) + lift`, clamped to white.
    pub floor: u32,
    pub lift: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Tap {
    pub dx: isize,
    pub dy: isize,
    pub weight: i32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Division {
    Shift(u32),
    /// Takes the high half of the product with the factor, and shifts that.
    Multiply {
        factor: u32,
        shift: u32,
    },
    /// Adds a half, and multiplies by this in single precision.
    Reciprocal(f32),
}

impl Convolution {
    pub fn new(
        depth: Depth,
        weights: &[i64],
        columns: i64,
        divisor: i64,
        offset: i64,
    ) -> Result<Convolution> {
        let is_side = |count: usize| count % 2 == 1 && count <= MOST_SIDE;
        let columns = usize::try_from(columns).unwrap_or(0);
        require!(is_side(columns), "the number of columns must be odd, from 1 to {MOST_SIDE}");
        require!(
            weights.len().is_multiple_of(columns) && is_side(weights.len() / columns),
            "{} weights do not fill an odd number of rows of {columns}, up to {MOST_SIDE}",
            weights.len()
        );
        let magnitude =
            weights.iter().fold(0, |sum: i64, it| sum.saturating_add(it.saturating_abs()));
        require!(magnitude <= MOST_WEIGHT, "the weights' magnitudes sum to over {MOST_WEIGHT}");
        require!(
            (1..=MOST_WEIGHT).contains(&divisor),
            "the divisor must be from 1 to {MOST_WEIGHT}"
        );
        require!(offset.unsigned_abs() <= 65535, "the offset must be from -65535 to 65535");

        let white = i64::from(depth.white());
        let negative: i64 = weights.iter().map(|&weight| (-weight).max(0)).sum();
        // Adding whole divisors keeps the total from going below zero, and moves no rounding.
        let surplus = (negative * white + divisor - 1) / divisor;
        let bias = surplus * divisor + divisor / 2;
        let most = (magnitude - negative) * white + bias;
        let lift = offset - surplus;
        let fits = [most, -lift, most / divisor + lift].iter().all(|&it| it <= u16::MAX.into());
        let narrow = Division::new(divisor, most, 16).filter(|_| fits && depth == Depth::Eight);
        let division = narrow.or_else(|| Division::new(divisor, most, 32));

        let (spread, gather) = match factors(weights, columns) {
            Some((column, row)) => (taps(&column, 1), taps(&row, columns)),
            None => (taps(&[1], 1), taps(weights, columns)),
        };
        let is_run = spread.len() == 2 * reach(&spread) + 1 && is_plain(&spread);
        Ok(Convolution {
            is_running: is_run && spread.len() > 3,
            spread,
            gather,
            is_wide: narrow.is_none(),
            bias: bias as u32,
            division: division.expect("a total is below 2^31, so a 32-bit factor is exact"),
            floor: (-lift).max(0) as u32,
            lift: lift as u32,
        })
    }
}

impl Division {
    /// What divides every number up to `most` exactly, in lanes of so many bits.
    fn new(divisor: i64, most: i64, bits: u32) -> Option<Division> {
        let (divisor, most, shift) = (divisor as u64, most as u64, divisor.ilog2());
        if divisor.is_power_of_two() {
            return Some(Division::Shift(shift));
        }
        // Two roundings move the quotient by under 2^-23 of itself, and half a unit covers that.
        if bits == 32 && most < 1 << 21 {
            return Some(Division::Reciprocal(1.0 / divisor as f32));
        }
        let scale = 1_u64 << (bits + shift);
        let factor = scale.div_ceil(divisor);
        let is_exact = (factor * divisor - scale) * most < scale;
        is_exact.then_some(Division::Multiply { factor: factor as u32, shift })
    }
}

/// How many rows the taps reach up or down.
pub fn reach(taps: &[Tap]) -> usize {
    taps.iter().map(|tap| tap.dy.unsigned_abs()).max().unwrap_or(0)
}

pub fn is_plain(taps: &[Tap]) -> bool {
    taps.iter().all(|tap| tap.weight == 1)
}

fn taps(weights: &[i64], columns: usize) -> Vec<Tap> {
    let rows = weights.len() / columns;
    let tap = |(index, &weight): (usize, &i64)| Tap {
        dx: (index % columns) as isize - columns as isize / 2,
        dy: (index / columns) as isize - rows as isize / 2,
        weight: weight as i32,
    };
    weights.iter().enumerate().map(tap).filter(|tap| tap.weight != 0).collect()
}

/// A column and a row whose product is the weights.
fn factors(weights: &[i64], columns: usize) -> Option<(Vec<i64>, Vec<i64>)> {
    let first = weights.iter().position(|&weight| weight != 0)?;
    let pivot = first % columns;
    let row = &weights[first - pivot..][..columns];
    let common = row.iter().fold(0, |common, &it| greatest_common_divisor(common, it.abs()));
    let row: Vec<_> = row.iter().map(|weight| weight / common).collect();
    let column: Vec<_> = weights.chunks(columns).map(|line| line[pivot] / row[pivot]).collect();
    let product = column.iter().flat_map(|above| row.iter().map(move |beside| above * beside));
    product.eq(weights.iter().copied()).then_some((column, row))
}

fn greatest_common_divisor(first: i64, second: i64) -> i64 {
    if second == 0 { first } else { greatest_common_divisor(second, first % second) }
}
