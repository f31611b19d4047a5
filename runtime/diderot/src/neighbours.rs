//! Sphere queries, answered from a copy of the strands as they were at the start of the step.
//!
//! Space is cut into cells, whose size follows how closely the strands lie and how far they look.
//! Each row of cells along the first axis has a place in one table, where its cells follow one
//! another, so a query reads one run for each row that it meets. The table wraps around and rows may
//! share places, so neither empty space nor a stray strand costs anything.
//!
//! A query that would meet very many cells, or one that is tiny beside its crowded cells, searches
//! a tree instead. That is built only in a step that has such a query.

use std::ops::{Range, RangeInclusive};
use std::sync::OnceLock;
use std::{array, mem};

use davit_diderot_abi::{Held, Scalar};
use wide::{f32x8, f64x8, i32x8};

use crate::Program;
use crate::layout::{self, Strand, items};
use crate::partition::Partition;
use crate::sequences::Buffer;
use crate::team::Team;
use crate::values::Real;

/// A row is as wide as the distance to this nearest neighbour, times `ROW_WIDTH`.
const NEIGHBOUR: usize = 8;
const ROW_WIDTH: f64 = 1.5;
/// But it stays within this factor of the queries' radius, whatever the spacing.
const LEEWAY: f64 = 2.0;
/// Short cells along a row make its runs tighter, and no more numerous.
const CELLS_PER_WIDTH: f64 = 3.0;
/// The spacing is measured around this many strands, once in so many steps.
const SURVEYED: usize = 5;
const SURVEY_PERIOD: usize = 32;
/// A row is known by the low bits of its two coordinates.
const ROW_BITS: u32 = 16;
/// With more cells than this for each bucket, rows are scattered over the table.
const MAX_LAYERS: f64 = 4.0;
/// The grid takes any query whose radius is within this factor of a row's width.
const USUAL_FACTOR: f64 = 4.0;
/// It takes a larger one that meets no more cells than this, and a smaller one that meets no more
/// points than that.
const MAX_CELLS: usize = 16_384;
const MAX_POINTS: usize = 512;
/// Fewer strands are not worth a thread.
const LEAST_SHARE: usize = 2048;
/// How many points are tested at once, and how many such blocks' results fill a word.
const BLOCK: usize = 8;
const BATCH: usize = 64 / BLOCK;

/// The radii of some queries. Their leading bits are close to logarithms, and being integers they
/// add up to the same in any order.
#[derive(Clone, Copy, Default)]
pub struct Radii {
    count: u64,
    leading_bits: u64,
}

impl Radii {
    const DROPPED_BITS: u32 = 48;

    pub fn note(&mut self, radius: f64) {
        if radius > 0.0 && radius.is_finite() {
            self.merge(Radii { count: 1, leading_bits: radius.to_bits() >> Radii::DROPPED_BITS });
        }
    }

    pub fn merge(&mut self, other: Radii) {
        self.count += other.count;
        self.leading_bits += other.leading_bits;
    }

    fn geometric_mean(self) -> Option<f64> {
        Some(f64::from_bits(self.leading_bits.checked_div(self.count)? << Radii::DROPPED_BITS))
    }
}

pub trait Neighbours {
    /// Learns what the next step's queries are likely to be.
    fn expect(&mut self, radii: Radii);

    /// Says whether the cells have changed, and with them the order of the strands.
    fn rebuild(&mut self, strands: &[Strand], team: &Team) -> bool;

    /// The strands, with near ones together.
    fn order(&self) -> Vec<Strand>;

    /// Gives the copies of the strands, other than `asker`, that lie within the sphere.
    ///
    /// # Safety
    /// `centre` has the format of a position.
    unsafe fn search(&self, asker: Strand, centre: *const u8, radius: f64, found: &mut Vec<Strand>);
}

pub fn for_program(program: &'static Program) -> Option<Box<dyn Neighbours>> {
    let format = &program.position.format;
    (program.shared_size > 0).then(|| -> Box<dyn Neighbours> {
        match (format.scalar, format.components()) {
            (Scalar::Float, 3) => Box::new(Grid::<f32, 3>::new(program)),
            (Scalar::Float, _) => Box::new(Grid::<f32, 2>::new(program)),
            (_, 3) => Box::new(Grid::<f64, 3>::new(program)),
            _ => Box::new(Grid::<f64, 2>::new(program)),
        }
    })
}

/// A line is a plane whose second coordinate is zero.
struct Grid<R, const AXES: usize> {
    program: &'static Program,
    /// Cells to a unit of length, and buckets to a cell, on each axis.
    scales: [f64; AXES],
    strides: [usize; AXES],
    /// The population at the last survey, and the steps since.
    surveyed: (usize, usize),
    /// The widths of a row that suit the latest queries.
    widths: RangeInclusive<f64>,
    /// Where each bucket's points start, and where the last one's end. They number a power of two.
    starts: Vec<u32>,
    /// Of each point, and then of a spare block.
    coordinates: [Vec<R>; AXES],
    rows: Vec<u32>,
    /// The shared part of each point's state. Its first word is the address of the original.
    copies: Vec<u128>,
    /// The sequences in the copies.
    buffers: Vec<Buffer>,
    /// The bucket of each strand, and the strand of each point.
    homes: Vec<u32>,
    sorted: Vec<u32>,
    partition: OnceLock<Partition<R, AXES>>,
}

// SAFETY: the program is static data, which nothing changes.
unsafe impl<R: Send + Sync, const AXES: usize> Sync for Grid<R, AXES> {}

/// Some points to test: those from `start` to `end`, but a block at most, that are of `row`.
#[derive(Clone, Copy, Default)]
struct Block {
    start: u32,
    end: u32,
    row: Option<u32>,
}

impl<R: Coordinate, const AXES: usize> Grid<R, AXES> {
    fn new(program: &'static Program) -> Self {
        Grid {
            program,
            scales: [0.0; AXES],
            strides: [1; AXES],
            surveyed: (0, 0),
            widths: 0.0..=f64::INFINITY,
            starts: Vec::new(),
            coordinates: [const { Vec::new() }; AXES],
            rows: Vec::new(),
            copies: Vec::new(),
            buffers: Vec::new(),
            homes: Vec::new(),
            sorted: Vec::new(),
            partition: OnceLock::new(),
        }
    }

    /// # Safety
    /// It has the format of a position.
    unsafe fn read(&self, position: *const u8) -> [R; AXES] {
        let has = |axis| axis == 0 || self.program.position.format.rank > 0;
        array::from_fn(|axis| {
            // SAFETY: the caller's promise.
            if has(axis) { unsafe { position.cast::<R>().add(axis).read() } } else { R::default() }
        })
    }

    fn position(&self, strand: Strand) -> [R; AXES] {
        // SAFETY: the strand was laid out for this program.
        unsafe { self.read(strand.0.add(self.program.position.offset)) }
    }

    /// The cell of a point moved by `shift` on every axis. It never falls as a coordinate rises,
    /// which is all that searches rely on.
    fn cell(&self, point: [R; AXES], shift: f64) -> [usize; AXES] {
        const HALF: f64 = (1u64 << 30) as f64;
        // Adding this leaves the nearest whole number in the low bits.
        const ROUNDER: f64 = (1u64 << 52) as f64;
        array::from_fn(|axis| {
            let scaled = (point[axis].into() + shift) * self.scales[axis];
            let raised = if scaled > -HALF { scaled } else { -HALF };
            ((if raised < HALF { raised } else { HALF }) + (HALF + ROUNDER)).to_bits() as u32
                as usize
        })
    }

    fn buckets(&self) -> usize {
        self.starts.len() - 1
    }

    /// The bucket and the row of a cell.
    fn place(&self, cell: [usize; AXES]) -> (usize, u32) {
        let bucket = (1..AXES).fold(cell[0], |sum, axis| {
            sum.wrapping_add(cell[axis].wrapping_mul(self.strides[axis]))
        });
        let row = (1..AXES).fold(0, |row, axis| row << ROW_BITS | u32::from(cell[axis] as u16));
        (bucket & (self.buckets() - 1), row)
    }

    fn copy(&self, point: usize) -> *mut u8 {
        self.copies.as_ptr().cast::<u8>().cast_mut().wrapping_add(point * self.program.shared_size)
    }

    fn original(&self, point: usize) -> Strand {
        // SAFETY: only points that exist are asked for.
        unsafe { self.copy(point).cast::<Strand>().read() }
    }

    /// Sizes the cells by the median spacing around a few strands, and lays the rows out.
    fn survey(&mut self, strands: &[Strand]) {
        let centres: [_; SURVEYED] = array::from_fn(|it| {
            self.position(strands[(2 * it + 1) * strands.len() / (2 * SURVEYED)])
        });
        let (mut nearest, mut bounds) =
            ([[f64::INFINITY; NEIGHBOUR]; SURVEYED], [(f64::MAX, f64::MIN); AXES]);
        for position in strands.iter().map(|&strand| self.position(strand)) {
            for (nearest, centre) in nearest.iter_mut().zip(centres) {
                let square: f64 = square_distance(position, centre).into();
                if square < nearest[NEIGHBOUR - 1] && square > 0.0 {
                    nearest[NEIGHBOUR - 1] = square;
                    nearest.sort_unstable_by(f64::total_cmp);
                }
            }
            bounds = array::from_fn(|axis| {
                (
                    bounds[axis].0.min(position[axis].into()),
                    bounds[axis].1.max(position[axis].into()),
                )
            });
        }
        let mut spacings = nearest.map(|nearest| nearest[NEIGHBOUR - 1].sqrt());
        spacings.sort_unstable_by(f64::total_cmp);
        let width =
            (ROW_WIDTH * spacings[SURVEYED / 2]).clamp(*self.widths.start(), *self.widths.end());
        self.scales = [1.0 / width; AXES];
        self.scales[0] *= CELLS_PER_WIDTH;
        self.starts = vec![0; (3 * strands.len() / 2).next_power_of_two() + 1];
        self.surveyed = (strands.len(), 0);

        let extents: [f64; AXES] =
            array::from_fn(|axis| (bounds[axis].1 - bounds[axis].0) * self.scales[axis] + 2.0);
        let is_compact = extents.iter().product::<f64>() <= MAX_LAYERS * self.buckets() as f64;
        for axis in 1..AXES {
            // These fractions of the table, the powers of the plastic number, keep rows evenly apart.
            let scattered = ([0.754_877_666_246_7, 0.569_840_290_998_1][axis - 1]
                * self.buckets() as f64) as usize
                | 1;
            self.strides[axis] = if is_compact {
                self.strides[axis - 1] * extents[axis - 1] as usize
            } else {
                scattered
            };
        }
    }

    /// A counting sort of the strands by bucket. Only its counting is left to one thread.
    fn sort(&mut self, strands: &[Strand], team: &Team) {
        let (mut homes, share) = (mem::take(&mut self.homes), share(strands, team));
        homes.resize(strands.len(), 0);
        team.each(homes.chunks_mut(share).zip(strands.chunks(share)), |(homes, strands)| {
            for (home, &strand) in homes.iter_mut().zip(strands) {
                *home = self.place(self.cell(self.position(strand), 0.0)).0 as u32;
            }
        });
        self.starts.fill(0);
        homes.iter().for_each(|&home| self.starts[home as usize] += 1);
        let mut end = 0;
        for start in &mut self.starts {
            end += *start;
            *start = end;
        }
        self.sorted.resize(strands.len(), 0);
        for (index, &home) in homes.iter().enumerate().rev() {
            let start = &mut self.starts[home as usize];
            *start -= 1;
            self.sorted[*start as usize] = index as u32;
        }
        self.homes = homes;
    }

    /// Fills in each point from its strand.
    fn gather(&mut self, strands: &[Strand], team: &Team) {
        let (count, share, size) = (strands.len(), share(strands, team), self.program.shared_size);
        let words = size / size_of::<u128>();
        let mut coordinates = self.coordinates.each_mut().map(mem::take);
        let (mut rows, mut copies) = (mem::take(&mut self.rows), mem::take(&mut self.copies));
        coordinates.iter_mut().for_each(|it| it.resize(count + BLOCK, R::default()));
        rows.resize(count + BLOCK, 0);
        copies.resize(count * words, 0);
        let mut axes = coordinates.each_mut().map(|it| it.chunks_mut(share));
        let jobs = self
            .sorted
            .chunks(share)
            .zip(rows.chunks_mut(share))
            .zip(copies.chunks_mut(share * words));
        let jobs = jobs.map(|job| (job, axes.each_mut().map(|it| it.next().unwrap_or_default())));
        team.each(jobs, |(((sorted, rows), copies), mut coordinates)| {
            for (point, (&index, copy)) in sorted.iter().zip(copies.chunks_mut(words)).enumerate() {
                let (strand, position) =
                    (strands[index as usize], self.position(strands[index as usize]));
                coordinates.iter_mut().zip(position).for_each(|(axis, it)| axis[point] = it);
                rows[point] = self.place(self.cell(position, 0.0)).1;
                // SAFETY: the copy is as long as the shared part of a state.
                unsafe {
                    layout::copy_vectors(strand.0, copy.as_mut_ptr().cast(), size);
                    copy.as_mut_ptr().cast::<Strand>().write(strand);
                }
            }
        });
        (self.coordinates, self.rows, self.copies) = (coordinates, rows, copies);
    }

    /// Calls `visit` with the points of the cells that a box meets, and the row that they should
    /// be of. With no row, they are all the points.
    #[inline(always)]
    fn runs(
        &self,
        low: [usize; AXES],
        high: [usize; AXES],
        mut visit: impl FnMut(Range<u32>, Option<u32>),
    ) {
        let extents: [usize; AXES] = array::from_fn(|axis| high[axis] + 1 - low[axis]);
        let (length, buckets, count) = (extents[0], self.buckets(), self.sorted.len());
        if length >= buckets
            || extents[1..].iter().any(|it| it >> ROW_BITS > 0)
            || extents[1..].iter().product::<usize>() > count
        {
            return visit(0..count as u32, None);
        }
        for z in 0..extents.get(2).copied().unwrap_or(1) {
            for y in 0..extents[1] {
                let (first, row) = self.place(array::from_fn(|axis| low[axis] + [0, y, z][axis]));
                visit(self.starts[first]..self.starts[(first + length).min(buckets)], Some(row));
                if first + length > buckets {
                    visit(0..self.starts[first + length - buckets], Some(row));
                }
            }
        }
    }

    /// Whether a query of an unusual radius would waste much in the grid.
    #[cold]
    fn is_wasteful(&self, low: [usize; AXES], high: [usize; AXES], is_large: bool) -> bool {
        if is_large {
            let extents = (0..AXES).map(|axis| high[axis] + 1 - low[axis]);
            return self.sorted.len() > MAX_POINTS
                && extents.fold(1, usize::saturating_mul) > MAX_CELLS;
        }
        let mut points = 0;
        self.runs(low, high, |run, _| points += run.len());
        points > MAX_POINTS
    }

    #[inline(never)]
    fn search_tree(
        &self,
        asker: Strand,
        centre: [R; AXES],
        reach: f64,
        limit: R,
        found: &mut Vec<Strand>,
    ) {
        let position = |point: usize| self.coordinates.each_ref().map(|axis| axis[point]);
        let tree =
            self.partition.get_or_init(|| Partition::new((0..self.sorted.len()).map(position)));
        tree.near(centre, reach, &mut |point, position| {
            if square_distance(position, centre) < limit && self.original(point) != asker {
                found.push(Strand(self.copy(point)));
            }
        });
    }

    /// A bit for each point of the block that is within the sphere.
    #[inline(always)]
    fn hits(&self, Block { start, end, row }: Block, centre: [R; AXES], limit: R) -> u64 {
        // SAFETY: a block starts at a point, and a spare block follows the last.
        let load = |axis: usize| unsafe {
            self.coordinates[axis].as_ptr().add(start as usize).cast::<[R; BLOCK]>().read()
        };
        // SAFETY: as above.
        let rows = unsafe { self.rows.as_ptr().add(start as usize).cast::<[i32; BLOCK]>().read() };
        let of_row = row.map_or(!0, |row| {
            i32x8::from_array(rows).simd_eq(i32x8::splat(row as i32)).to_bitmask()
        });
        (R::within(load, centre, limit) & of_row & !(!0 << (end - start).min(BLOCK as u32))).into()
    }
}

trait Coordinate: Real {
    /// A bit for each point of a block whose square distance from `centre` is under `limit`.
    fn within<const AXES: usize>(
        load: impl Fn(usize) -> [Self; BLOCK],
        centre: [Self; AXES],
        limit: Self,
    ) -> u32;
}

macro_rules! coordinates {
    ($($real:ident $vector:ident,)*) => {$(
        impl Coordinate for $real {
            #[inline(always)]
            fn within<const AXES: usize>(load: impl Fn(usize) -> [$real; BLOCK], centre: [$real; AXES], limit: $real) -> u32 {
                let step = |axis: usize| $vector::from_array(load(axis)) - $vector::splat(centre[axis]);
                let mut square = step(0) * step(0);
                for axis in 1..AXES {
                    square += step(axis) * step(axis);
                }
                square.simd_lt($vector::splat(limit)).to_bitmask()
            }
        }
    )*};
}

coordinates! { f32 f32x8, f64 f64x8, }

impl<R: Coordinate, const AXES: usize> Neighbours for Grid<R, AXES> {
    fn expect(&mut self, radii: Radii) {
        if let Some(radius) = radii.geometric_mean() {
            self.widths = radius / LEEWAY..=radius * LEEWAY;
            let width = self.scales[1].recip();
            if width * LEEWAY < *self.widths.start() || width > self.widths.end() * LEEWAY {
                self.surveyed.1 = SURVEY_PERIOD;
            }
        }
    }

    fn rebuild(&mut self, strands: &[Strand], team: &Team) -> bool {
        let (count, size) = (strands.len(), self.program.shared_size);
        self.surveyed.1 += 1;
        let is_stale =
            self.surveyed.1 >= SURVEY_PERIOD || count.abs_diff(self.surveyed.0) > count / 4;
        if is_stale {
            self.survey(strands);
        }
        self.sort(strands, team);
        self.gather(strands, team);
        self.partition.take();
        self.buffers.clear();
        for &offset in items(&self.program.state_sequences).iter().filter(|&&offset| offset < size)
        {
            // SAFETY: each state has a sequence there, which it is a user of.
            let share = |strand: &Strand| unsafe {
                Buffer::share((*strand.0.add(offset).cast::<Held>()).counted)
            };
            self.buffers.extend(strands.iter().filter_map(share));
        }
        is_stale
    }

    fn order(&self) -> Vec<Strand> {
        (0..self.sorted.len()).map(|point| self.original(point)).collect()
    }

    /// Neither a hit nor the length of a run can be predicted. So runs are cut into blocks first,
    /// and the hits of a whole batch of blocks are found before any is looked at.
    unsafe fn search(
        &self,
        asker: Strand,
        centre: *const u8,
        radius: f64,
        found: &mut Vec<Strand>,
    ) {
        found.clear();
        // SAFETY: the caller's promise.
        let centre = unsafe { self.read(centre) };
        if radius.is_nan() || radius <= 0.0 || !centre.iter().all(|&it| it.into().is_finite()) {
            return;
        }
        let limit = R::round_from(radius) * R::round_from(radius);
        // The box allows for the rounding of distances.
        let reach = (radius * 1.000_001).min(f64::MAX);
        let (low, high) = (self.cell(centre, -reach), self.cell(centre, reach));
        let rows = radius * self.scales[1];
        let is_usual = (1.0 / USUAL_FACTOR..USUAL_FACTOR).contains(&rows);
        if !is_usual && self.is_wasteful(low, high, rows > 1.0) {
            return self.search_tree(asker, centre, reach, limit, found);
        }
        let mut test = |blocks: &[Block]| {
            for batch in blocks.chunks(BATCH) {
                let mut hits = batch
                    .iter()
                    .rev()
                    .fold(0, |hits, &block| hits << BLOCK | self.hits(block, centre, limit));
                found.reserve(BLOCK * BATCH);
                let (list, mut count) = (found.as_mut_ptr(), found.len());
                while hits != 0 {
                    let bit = hits.trailing_zeros() as usize;
                    let point = batch[bit / BLOCK].start as usize + bit % BLOCK;
                    // SAFETY: there is room for the whole batch.
                    unsafe { list.add(count).write(Strand(self.copy(point))) };
                    count += usize::from(self.original(point) != asker);
                    hits &= hits - 1;
                }
                // SAFETY: so many were written.
                unsafe { found.set_len(count) };
            }
        };
        let (mut blocks, mut count) = ([Block::default(); 2 * BATCH + 2], 0);
        self.runs(low, high, |Range { mut start, end }, row| {
            loop {
                for _ in 0..2 {
                    blocks[count] = Block { start, end, row };
                    count += usize::from(start < end);
                    start += BLOCK as u32;
                }
                if count >= 2 * BATCH {
                    test(&blocks[..mem::take(&mut count)]);
                }
                if start >= end {
                    break;
                }
            }
        });
        test(&blocks[..count]);
    }
}

/// How many strands each thread takes in a rebuild.
fn share(strands: &[Strand], team: &Team) -> usize {
    strands.len().div_ceil(team.threads()).max(LEAST_SHARE)
}

fn square_distance<R: Real, const AXES: usize>(one: [R; AXES], other: [R; AXES]) -> R {
    let square = |axis: usize| (one[axis] - other[axis]) * (one[axis] - other[axis]);
    (1..AXES).fold(square(0), |sum, axis| sum + square(axis))
}
