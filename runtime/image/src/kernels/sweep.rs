//! Floods a marker under a mask, in place.
//!
//! The unit of work is a *cell*: one vector of one row. A visit takes in the neighbouring cells and
//! carries each level as far along the cell as the mask lets it. If that changes the cell, its
//! neighbours become dirty. Sweeps down and up visit the dirty cells, which settles most images in
//! a few rounds. On a winding path a visit gains only a pixel, so there a queue of pixels takes
//! over, highest first, which settles each pixel once.

use std::collections::BinaryHeap;

use fearless_simd::prelude::*;

use super::lanes::{Pixel, Vector, blend, count, from_left, splat};
use super::{Plane, vectorized};
use crate::{Format, Neighbourhood};

/// The sweeps may visit each cell this often on average, before they have gained anything.
const FREE_VISITS: usize = 2;
/// And this often whatever they gain, as a pixel that rises by small steps gains each time.
const MOST_VISITS: usize = 64;
/// The queue settles this many pixels in the time of a visit.
const PIXELS_PER_VISIT: isize = 2;

pub struct Flood {
    pub marker: Plane,
    pub mask: Plane,
    /// Whether the mask is to be read inverted.
    pub is_inverted: bool,
    pub format: Format,
    /// One of the connexities, which are symmetric.
    pub neighbourhood: Neighbourhood,
}

/// A bit for each cell, with a border of bits that are ignored.
struct Dirty {
    bits: Vec<u64>,
    words_in_row: usize,
    /// For each word of a row, the bits that are cells.
    cells: Vec<u64>,
}

impl Dirty {
    fn all(columns: usize, rows: usize) -> Dirty {
        let words_in_row = (columns + 2).div_ceil(64);
        let mut cells = vec![0; words_in_row];
        (1..=columns).for_each(|bit| cells[bit / 64] |= 1 << (bit % 64));
        Dirty { bits: vec![u64::MAX; words_in_row * (rows + 2)], words_in_row, cells }
    }

    /// The bit of a column is one more than its number.
    #[inline(always)]
    fn mark(&mut self, y: usize, bit: usize, with_own_row: bool) {
        let words = &mut self.bits[y * self.words_in_row + bit / 64..];
        words[0] |= 1 << (bit % 64);
        words[self.words_in_row] |= u64::from(with_own_row) << (bit % 64);
        words[2 * self.words_in_row] |= 1 << (bit % 64);
    }

    /// Cleans the first or the last of a word's dirty cells, and gives its column.
    #[inline(always)]
    fn take(&mut self, y: usize, word: usize, is_first: bool) -> Option<usize> {
        let bits = &mut self.bits[(y + 1) * self.words_in_row + word];
        let cells = std::num::NonZero::new(*bits & self.cells[word])?;
        let bit = if is_first { cells.trailing_zeros() } else { cells.ilog2() };
        *bits ^= 1 << bit;
        Some(word * 64 + bit as usize - 1)
    }
}

/// The marker starts nowhere above the mask.
pub fn flood<S: Simd, T: Pixel>(simd: S, flood: &Flood) {
    let (format, lanes) = (flood.format, count::<S, T>());
    let columns = format.width().div_ceil(lanes);
    let mut dirty = Dirty::all(columns, format.height());
    vectorized!(simd, sweep::<S, T>(simd, flood, &mut dirty, columns * format.height()));

    let mut queue = Queue::<T>::new(flood);
    for y in 0..format.height() {
        for word in 0..dirty.words_in_row {
            while let Some(column) = dirty.take(y, word, true) {
                let start = column * lanes;
                (start..format.width().min(start + lanes)).for_each(|x| queue.pull(x, y));
            }
        }
    }
    queue.drain();
}

/// Goes on until no cell is dirty, or sweeping no longer pays.
#[inline(always)]
fn sweep<S: Simd, T: Pixel>(simd: S, flood: &Flood, dirty: &mut Dirty, cells: usize) {
    let (height, words) = (flood.format.height(), dirty.words_in_row);
    let mut credit = (FREE_VISITS * cells) as isize * PIXELS_PER_VISIT;
    let (mut visits_left, mut is_down) = (MOST_VISITS * cells, true);
    loop {
        let mut visits = 0;
        for row in 0..height {
            let y = if is_down { row } else { height - 1 - row };
            for word in 0..words {
                let word = if is_down { word } else { words - 1 - word };
                while let Some(column) = dirty.take(y, word, is_down) {
                    let raised = visit::<S, T>(simd, flood, column * count::<S, T>(), y);
                    visits += 1;
                    if raised != 0 {
                        credit += raised.count_ones() as isize;
                        dirty.mark(y, column + 1, false);
                        if raised & 1 != 0 {
                            dirty.mark(y, column, true);
                        }
                        if raised >> (count::<S, T>() - 1) != 0 {
                            dirty.mark(y, column + 2, true);
                        }
                    }
                }
            }
        }
        // Looking through the bits costs something too.
        let cost = visits + height * words / 8;
        credit -= cost as isize * PIXELS_PER_VISIT;
        if visits == 0 || credit < 0 || cost >= visits_left {
            return;
        }
        (visits_left, is_down) = (visits_left - cost, !is_down);
    }
}

/// Gives a bit for each pixel that rose.
#[inline(always)]
fn visit<S: Simd, T: Pixel>(simd: S, flood: &Flood, x: usize, y: usize) -> u64 {
    let Flood { marker, mask, is_inverted, format, neighbourhood } = *flood;
    let (width, lanes) = (format.width(), count::<S, T>());
    let (black, white) = (splat::<S, T>(simd, 0), splat::<S, T>(simd, u32::MAX));
    let inside = blend::<S, T>(lanes.min(width - x), white, black);
    let ceiling =
        (mask.row::<T>(y).load(simd, x) ^ if is_inverted { white } else { black }) & inside;

    let row = marker.row::<T>(y);
    let above = marker.nearest_row::<T>(y, -1, format.height());
    let below = marker.nearest_row::<T>(y, 1, format.height());
    let old = row.load(simd, x) & inside;
    let centre = above.load(simd, x).max(below.load(simd, x)).max(old) & inside;
    let beside = |x: usize, has_diagonals: bool| {
        let level = |row: super::rows::Row<T>| if x < width { row.get(x).into() } else { 0 };
        if has_diagonals { level(row).max(level(above)).max(level(below)) } else { level(row) }
    };
    let (has_left, has_right) = (neighbourhood.has(y, -1, -1), neighbourhood.has(y, 1, -1));
    let before = splat::<S, T>(simd, beside(x.wrapping_sub(1), has_left));
    let after = splat::<S, T>(simd, beside(x + lanes, has_right));
    let left = from_left::<S, _, 1>(before, if has_left { centre } else { old });
    let right = if has_right { centre } else { old }.slide::<1>(after);
    let new = left.max(right).max(centre).min(ceiling);
    if new.simd_eq(old).all_true() {
        return 0;
    }
    let rightwards = carry_left::<S, T>(new.reverse(), ceiling.reverse()).reverse();
    let new = carry_left::<S, T>(new, ceiling).max(rightwards);
    row.store::<S>(x, new);
    new.simd_ne(old).to_bitmask()
}

/// Carries each level leftwards under the ceiling, twice as far at each step.
#[inline(always)]
fn carry_left<S: Simd, T: Pixel>(
    mut level: Vector<S, T>,
    mut ceiling: Vector<S, T>,
) -> Vector<S, T> {
    macro_rules! steps {
        ($($distance:literal)*) => {$(
            if $distance < count::<S, T>() {
                level = level.max(level.slide::<$distance>(T::of(0)).min(ceiling));
                ceiling = ceiling.min(ceiling.slide::<$distance>(T::of(0)));
            }
        )*};
    }
    steps!(1 2 4 8 16 32);
    _ = ceiling;
    level
}

/// Pixels that have risen and not yet told their neighbours, as `level << 32 | y << 16 | x`.
struct Queue<'a, T> {
    flood: &'a Flood,
    risen: BinaryHeap<u64>,
    inversion: T,
    /// The neighbours of a pixel in an even row and in an odd one.
    neighbours: [Vec<(isize, isize)>; 2],
}

impl<'a, T: Pixel> Queue<'a, T> {
    fn new(flood: &'a Flood) -> Self {
        let neighbours = [0, 1].map(|y| {
            let all =
                (0..9).filter(|&index| index != 4).map(|index| (index % 3 - 1, index / 3 - 1));
            all.filter(|&(dx, dy)| flood.neighbourhood.has(y, dx, dy)).collect()
        });
        let inversion = T::of(if flood.is_inverted { u32::MAX } else { 0 });
        Queue { flood, risen: BinaryHeap::new(), inversion, neighbours }
    }

    #[inline(always)]
    fn neighbour(&self, x: usize, y: usize, index: usize) -> Option<(usize, usize)> {
        let (dx, dy) = self.neighbours[y % 2][index];
        let (x, y) = (x.wrapping_add_signed(dx), y.wrapping_add_signed(dy));
        (x < self.flood.format.width() && y < self.flood.format.height()).then_some((x, y))
    }

    #[inline(always)]
    fn level(&self, x: usize, y: usize) -> T {
        self.flood.marker.row::<T>(y).get(x)
    }

    #[inline(always)]
    fn raise(&mut self, x: usize, y: usize, level: T) {
        let level = level.min(self.flood.mask.row::<T>(y).get(x) ^ self.inversion);
        if level > self.level(x, y) {
            self.flood.marker.row::<T>(y).set(x, level);
            self.risen.push(u64::from(level.into()) << 32 | (y << 16 | x) as u64);
        }
    }

    /// Raises a pixel by its neighbours.
    fn pull(&mut self, x: usize, y: usize) {
        let around = (0..self.neighbours[0].len()).filter_map(|index| self.neighbour(x, y, index));
        if let Some(level) = around.map(|(x, y)| self.level(x, y)).max() {
            self.raise(x, y, level);
        }
    }

    fn drain(&mut self) {
        while let Some(key) = self.risen.pop() {
            let (x, y) = (usize::from(key as u16), usize::from((key >> 16) as u16));
            let level = T::of((key >> 32) as u32);
            for index in 0..self.neighbours[0].len() {
                if let Some((x, y)) = self.neighbour(x, y, index) {
                    self.raise(x, y, level);
                }
            }
        }
    }
}
