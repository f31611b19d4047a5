//! Sphere queries, answered from a copy of the strands as they were at the start of the step.
//!
//! Space is cut into cells, whose size follows how closely the strands lie. Each row of cells along
//! the first axis is hashed to a place in one table, where its cells follow one another. So neither
//! empty space nor a stray strand costs anything, and a query reads one run for each row it meets.

use std::ops::Range;

use davit_diderot_abi::{Held, Scalar, Sequence};

use crate::sequences::Buffer;
use crate::values::{self, Real};
use crate::worker::Worker;
use crate::{Program, Strand, items};

/// A cell is about as wide as the distance to this nearest neighbour, times `ROW_WIDTH`.
const NEIGHBOUR: usize = 8;
const ROW_WIDTH: f64 = 1.5;
/// Short cells along a row make its runs tighter, and no more numerous.
const CELLS_PER_WIDTH: f64 = 2.0;
/// The spacing is measured around this many strands, once in so many steps.
const SURVEYED: usize = 7;
const SURVEY_PERIOD: usize = 16;
/// A row is known by the low bits of its two coordinates.
const ROW_BITS: u32 = 16;

pub trait Neighbours {
    fn rebuild(&mut self, strands: &[Strand]);

    /// Gives the copies of the strands, other than `asker`, that lie within the sphere.
    ///
    /// # Safety
    /// `centre` has the format of a position.
    unsafe fn search(
        &self,
        asker: *const u8,
        centre: *const u8,
        radius: f64,
        found: &mut Vec<Strand>,
    );
}

pub fn for_program(program: &'static Program) -> Option<Box<dyn Neighbours>> {
    (program.shared_size > 0).then(|| -> Box<dyn Neighbours> {
        match program.position.format.scalar {
            Scalar::Float => Box::new(Grid::<f32>::new(program)),
            _ => Box::new(Grid::<f64>::new(program)),
        }
    })
}

#[derive(Clone, Copy, Default)]
struct Point<R> {
    /// Zero on axes that the space lacks.
    position: [R; 3],
    row: u32,
}

struct Grid<R> {
    program: &'static Program,
    dimension: usize,
    /// Cells to a unit of length, on each axis.
    scales: [f64; 3],
    /// The population at the last survey, and the steps since.
    surveyed: (usize, usize),
    /// Where each bucket starts in `points`, and where the last ends. They number a power of two.
    starts: Vec<u32>,
    points: Vec<Point<R>>,
    /// The shared part of each point's state. Its first word is the address of the original.
    copies: Vec<u128>,
    /// The sequences in the copies.
    buffers: Vec<Buffer>,
    /// Each strand's point and bucket, kept only for its memory.
    unsorted: Vec<(Point<R>, u32)>,
}

impl<R: Real> Grid<R> {
    fn new(program: &'static Program) -> Self {
        Grid {
            program,
            dimension: program.position.format.components(),
            scales: [0.0; 3],
            surveyed: (0, 0),
            starts: Vec::new(),
            points: Vec::new(),
            copies: Vec::new(),
            buffers: Vec::new(),
            unsorted: Vec::new(),
        }
    }

    unsafe fn read(&self, position: *const u8) -> [R; 3] {
        let read = |axis| unsafe { position.cast::<R>().add(axis).read() };
        [0, 1, 2].map(|axis| if axis < self.dimension { read(axis) } else { R::default() })
    }

    fn position(&self, strand: Strand) -> [R; 3] {
        // SAFETY: the strand was laid out for this program.
        unsafe { self.read(strand.0.add(self.program.position.offset)) }
    }

    /// It never falls as the coordinate rises, which is all that searches rely on.
    fn cell(&self, axis: usize, coordinate: f64) -> i64 {
        const HALF: f64 = (1u64 << 40) as f64;
        (coordinate * self.scales[axis] + HALF).clamp(0.0, 2.0 * HALF) as i64
    }

    fn buckets(&self) -> usize {
        self.starts.len() - 1
    }

    fn bucket(&self, row: u32, cell: i64) -> usize {
        let start =
            u64::from(row).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - self.buckets().ilog2());
        (start as usize + cell as usize) & (self.buckets() - 1)
    }

    /// Sizes the cells by the median spacing around a few strands.
    fn survey(&mut self, strands: &[Strand]) {
        let spacing = |sample: usize| {
            let centre = self.position(strands[(2 * sample + 1) * strands.len() / (2 * SURVEYED)]);
            let mut nearest = [f64::INFINITY; NEIGHBOUR];
            for &strand in strands {
                let square: f64 = square_distance(self.position(strand), centre).into();
                if square < nearest[NEIGHBOUR - 1] && square > 0.0 {
                    nearest[NEIGHBOUR - 1] = square;
                    nearest.sort_unstable_by(f64::total_cmp);
                }
            }
            nearest[NEIGHBOUR - 1].sqrt()
        };
        let mut spacings: [f64; SURVEYED] = std::array::from_fn(spacing);
        spacings.sort_unstable_by(f64::total_cmp);
        let scale = 1.0 / (ROW_WIDTH * spacings[SURVEYED / 2]);
        self.scales = [scale * CELLS_PER_WIDTH, scale, scale];
        self.scales[self.dimension..].fill(0.0);
        self.surveyed = (strands.len(), 0);
    }

    /// Calls `visit` with the points of the cells that a box meets, and the row that they should
    /// be of. With no row, they are all the points.
    #[inline(always)]
    fn runs(
        &self,
        low: [i64; 3],
        high: [i64; 3],
        mut visit: impl FnMut(Range<usize>, Option<u32>),
    ) {
        let [length, width, depth] = [0, 1, 2].map(|axis| (high[axis] - low[axis] + 1) as usize);
        if length >= self.buckets()
            || width.max(depth) >> ROW_BITS > 0
            || width * depth > self.points.len()
        {
            return visit(0..self.points.len(), None);
        }
        let start = |bucket: usize| self.starts[bucket] as usize;
        for z in low[2]..high[2] + 1 {
            for row in (low[1]..high[1] + 1).map(|y| row(y, z)) {
                let first = self.bucket(row, low[0]);
                visit(start(first)..start((first + length).min(self.buckets())), Some(row));
                if first + length > self.buckets() {
                    visit(0..start(first + length - self.buckets()), Some(row));
                }
            }
        }
    }
}

impl<R: Real> Neighbours for Grid<R> {
    fn rebuild(&mut self, strands: &[Strand]) {
        let (count, size) = (strands.len(), self.program.shared_size);
        self.surveyed.1 += 1;
        if self.surveyed.1 >= SURVEY_PERIOD || count.abs_diff(self.surveyed.0) > count / 4 {
            self.survey(strands);
        }
        self.starts.clear();
        self.starts.resize((2 * count).next_power_of_two() + 1, 0);
        self.unsorted.clear();
        for &strand in strands {
            let position = self.position(strand);
            let [x, y, z] = [0, 1, 2].map(|axis| self.cell(axis, position[axis].into()));
            let (point, bucket) = (Point { position, row: row(y, z) }, self.bucket(row(y, z), x));
            self.unsorted.push((point, bucket as u32));
            self.starts[bucket] += 1;
        }
        let mut end = 0;
        for start in &mut self.starts {
            end += *start;
            *start = end;
        }

        self.points.resize(count, Point::default());
        if self.copies.len() * size_of::<u128>() < count * size {
            self.copies = values::zeroed(2 * count * size);
        }
        self.buffers.clear();
        let sequences = items(&self.program.state_sequences);
        for (&(point, bucket), strand) in self.unsorted.iter().zip(strands).rev() {
            self.starts[bucket as usize] -= 1;
            let place = self.starts[bucket as usize] as usize;
            self.points[place] = point;
            // SAFETY: there is room for `count` copies, of the layout that the program gave.
            unsafe {
                let copy = self.copies.as_mut_ptr().cast::<u8>().add(place * size);
                copy.copy_from_nonoverlapping(strand.0, size);
                copy.cast::<Strand>().write(*strand);
                for &offset in sequences.iter().filter(|&&offset| offset < size) {
                    self.buffers.extend(Buffer::share((*copy.add(offset).cast::<Held>()).counted));
                }
            }
        }
    }

    unsafe fn search(
        &self,
        asker: *const u8,
        centre: *const u8,
        radius: f64,
        found: &mut Vec<Strand>,
    ) {
        found.clear();
        let centre = unsafe { self.read(centre) };
        if radius.is_nan() || radius <= 0.0 || !centre.iter().all(|&it| it.into().is_finite()) {
            return;
        }
        // The box allows for the rounding of distances.
        let reach = (radius * 1.000_001).min(f64::MAX);
        let [low, high] = [-reach, reach]
            .map(|reach| [0, 1, 2].map(|axis| self.cell(axis, centre[axis].into() + reach)));
        let limit = R::round_from(radius) * R::round_from(radius);
        let (copies, size) =
            (self.copies.as_ptr().cast::<u8>().cast_mut(), self.program.shared_size);
        // Hits are too hard to predict, so every point is written, and only a hit is counted.
        self.runs(low, high, |run, row| {
            found.reserve(run.len());
            let (list, mut count) = (found.as_mut_ptr(), found.len());
            for (point, place) in self.points[run.clone()].iter().zip(run) {
                // SAFETY: there is room for the whole run.
                unsafe { list.add(count).write(Strand(copies.add(place * size))) };
                let is_of_row = row.is_none_or(|row| row == point.row);
                count += usize::from(is_of_row & (square_distance(point.position, centre) < limit));
            }
            // SAFETY: so many were written.
            unsafe { found.set_len(count) };
        });
        let mut count = 0;
        for index in 0..found.len() {
            found[count] = found[index];
            // SAFETY: a copy starts with the address of its original.
            count += usize::from(unsafe { found[index].0.cast::<*const u8>().read() } != asker);
        }
        found.truncate(count);
    }
}

fn row(y: i64, z: i64) -> u32 {
    u32::from(y as u16) | (z as u32) << ROW_BITS
}

fn square_distance<R: Real>(one: [R; 3], other: [R; 3]) -> R {
    let [x, y, z] = [0, 1, 2].map(|axis| one[axis] - other[axis]);
    x * x + y * y + z * z
}

/// The list lasts until another strand asks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn davit_diderot_sphere(
    worker: *mut Worker,
    asker: *const u8,
    centre: *const u8,
    radius: f64,
) -> Sequence {
    let worker = unsafe { &mut *worker };
    if std::mem::replace(&mut worker.asker, asker) != asker {
        worker.lists_in_use = 0;
    }
    if worker.lists_in_use == worker.lists.len() {
        worker.lists.push(Vec::new());
    }
    let found = &mut worker.lists[worker.lists_in_use];
    worker.lists_in_use += 1;
    let neighbours = worker.neighbours.expect("a program with queries has an index");
    unsafe { (*neighbours).search(asker, centre, radius, found) };
    Sequence { elements: found.as_mut_ptr().cast(), length: found.len() }
}
