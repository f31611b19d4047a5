//! Geodesic steps on images that have only two levels, at one bit for each pixel.

use fearless_simd::prelude::*;

use super::lanes::{Pixel, count, splat};
use super::rows::for_vectors;
use super::{Flood, Plane, VECTOR_BYTES, vectorized};
use crate::Format;
use crate::memory::Buffer;

/// Where the bits of a black and white image are set, with a clear border all round.
pub struct Bitmap {
    plane: Plane,
    _memory: Buffer,
}

impl Bitmap {
    pub fn new(format: Format) -> crate::Result<Bitmap> {
        let stride = (words(format) * 8 + 8).next_multiple_of(VECTOR_BYTES);
        let memory = Buffer::new(stride * (format.height() + 2))?;
        Ok(Bitmap { plane: Plane::whole(memory.start(), stride), _memory: memory })
    }
}

fn words(format: Format) -> usize {
    format.width().div_ceil(64)
}

/// Steps to be taken from a marker, which stays as it is.
pub struct Steps {
    /// If it is inverted, so is the marker.
    pub flood: Flood,
    /// The level other than black.
    pub level: u16,
    pub most: usize,
    pub output: Plane,
    pub scratch: [Bitmap; 3],
}

/// Gives the volume after each step, up to one that leaves it unchanged, and writes the last image.
/// Gives none if an image has a third level.
pub fn take_steps<S: Simd, T: Pixel>(simd: S, steps: &Steps) -> Vec<u64> {
    let Steps { ref flood, level, most, output, .. } = *steps;
    let [mask, mut marker, mut next] = steps.scratch.each_ref().map(|bitmap| bitmap.plane);
    let mut volumes = Vec::new();
    let pack = |from, to| vectorized!(simd, pack::<S, T>(simd, steps, from, to));
    if !pack(flood.mask, mask) || !pack(flood.marker, marker) {
        return volumes;
    }
    let area = (flood.format.width() * flood.format.height()) as u64;
    while volumes.len() < most && volumes.last_chunk().is_none_or(|[before, last]| before != last) {
        let set = step(simd, flood, [marker, mask, next]);
        volumes.push(u64::from(level) * if flood.is_inverted { area - set } else { set });
        (marker, next) = (next, marker);
    }
    vectorized!(simd, unpack::<S, T>(simd, steps, marker, output));
    volumes
}

/// Says whether every pixel had one of the two levels.
#[inline(always)]
fn pack<S: Simd, T: Pixel>(simd: S, steps: &Steps, image: Plane, bitmap: Plane) -> bool {
    let (format, lanes) = (steps.flood.format, count::<S, T>());
    let (black, level) = (splat::<S, T>(simd, 0), splat::<S, T>(simd, steps.level.into()));
    for y in 0..format.height() {
        for word in 0..words(format) {
            let (mut dark, mut bright, width) = (0, 0, 64.min(format.width() - 64 * word));
            for_vectors!(bit in 0, width, lanes => {
                let pixels = image.row::<T>(y).load(simd, 64 * word + bit);
                dark |= pixels.simd_eq(black).to_bitmask() << bit;
                bright |= pixels.simd_eq(level).to_bitmask() << bit
            });
            let inside = u64::MAX >> (64 - width);
            if !(dark | bright) & inside != 0 {
                return false;
            }
            let set = if steps.flood.is_inverted { dark } else { !dark };
            bitmap.row(y + 1).set(word, set & inside);
        }
    }
    true
}

#[inline(always)]
fn unpack<S: Simd, T: Pixel>(simd: S, steps: &Steps, bitmap: Plane, image: Plane) {
    let Flood { format, is_inverted, .. } = steps.flood;
    let (black, level) = (splat::<S, T>(simd, 0), splat::<S, T>(simd, steps.level.into()));
    let (set, clear) = if is_inverted { (black, level) } else { (level, black) };
    for y in 0..format.height() {
        for_vectors!(x in 0, format.width(), count::<S, T>() => {
            let bits = bitmap.row::<u64>(y + 1).get(x / 64) >> (x % 64);
            let is_set = <T::Vector<S> as SimdBase<S>>::Mask::from_bitmask(simd, bits);
            image.row::<T>(y).store::<S>(x, is_set.select(set, clear))
        });
    }
}

/// Gives how many bits are then set.
fn step<S: Simd>(simd: S, flood: &Flood, [marker, mask, next]: [Plane; 3]) -> u64 {
    let Flood { format, neighbourhood, .. } = *flood;
    vectorized!(simd, {
        let mut total = S::u64s::splat(simd, 0);
        for y in 0..format.height() {
            let [above, middle, below] = [0, 1, 2].map(|dy| marker.row::<u64>(y + dy));
            let diagonals = |dx| if neighbourhood.has(y, dx, -1) { u64::MAX } else { 0 };
            let (left, right) = (diagonals(-1), diagonals(1));
            // The pixels in a column that are neighbours from that side.
            macro_rules! column {
                ($x:expr, $dx:expr, $diagonals:expr) => {{
                    let outer = above.offset($dx).load(simd, $x) | below.offset($dx).load(simd, $x);
                    middle.offset($dx).load(simd, $x) | outer & $diagonals
                }};
            }
            for_vectors!(x in 0, words(format), count::<S, u64>() => {
                let from_left = column!(x, 0, left) << 1 | column!(x, -1, left) >> 63;
                let from_right = column!(x, 0, right) >> 1 | column!(x, 1, right) << 63;
                let grown = column!(x, 0, u64::MAX) | from_left | from_right;
                let bounded = grown & mask.row::<u64>(y + 1).load(simd, x);
                next.row::<u64>(y + 1).store::<S>(x, bounded);
                total += bounded.count_ones()
            });
        }
        total.reduce_sum()
    })
}
