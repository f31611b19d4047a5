//! Row kernels. Each is written once over vectors of any width, and compiled for each processor.
//!
//! Kernels work on whole vectors. They write arbitrary values to the padding at the end of a row,
//! and may read a few vectors beyond either end, but no result depends on what is there.

mod bits;
mod lanes;
mod linear;
mod measures;
mod morphology;
mod pointwise;
mod rows;
mod sweep;

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::{Level, Simd};

pub use self::bits::{Bitmap, Steps};
use self::lanes::Pixel;
pub use self::rows::Plane;
pub use self::sweep::Flood;
use crate::convolution::{self, Convolution};
use crate::graph::Point;
use crate::memory::stride;
use crate::{Depth, Format, Measure, Neighbourhood, Pick};

/// The widest vector of any processor.
pub const VECTOR_BYTES: usize = 64;
/// How far apart the pixels of a step can be.
pub const WIDEST_STEP: usize = 3;

#[derive(PartialEq)]
pub enum Kernel {
    Copy,
    Point(Point),
    /// Picks from a neighbourhood whose pixels are so far apart. Only a square or a row may be
    /// spaced out, as a line is. The second input is the value that loses to any other.
    Step(Pick, Neighbourhood, usize),
    Across(Line),
    Down(Line),
    /// Gives rows of lanes, with a margin at each end, for `Gather`.
    Spread(Arc<Convolution>),
    Gather(Arc<Convolution>),
    Measure(Measure),
}

/// Picks from three or five evenly spaced pixels. One outside the image is the nearest inside,
/// which stands for the part of the image that it would have covered.
#[derive(Clone, Copy, PartialEq)]
pub struct Line {
    pub pick: Pick,
    pub is_long: bool,
    pub spacing: usize,
}

impl Line {
    pub fn reach(self) -> usize {
        self.spacing << usize::from(self.is_long)
    }
}

impl Kernel {
    /// How many rows above and below its own it reads of its first input.
    pub fn reach(&self) -> usize {
        match self {
            Kernel::Step(_, Neighbourhood::ACROSS, _) => 0,
            Kernel::Step(.., spacing) => *spacing,
            Kernel::Down(line) => line.reach(),
            Kernel::Spread(it) => convolution::reach(&it.spread) + usize::from(it.is_running),
            Kernel::Gather(convolution) => convolution::reach(&convolution.gather),
            Kernel::Copy | Kernel::Point(_) | Kernel::Across(_) | Kernel::Measure(_) => 0,
        }
    }

    /// Whether it reads the row that it made last.
    pub fn is_running(&self) -> bool {
        matches!(self, Kernel::Spread(convolution) if convolution.is_running)
    }

    /// Whether it touches memory outside the rows that it needs.
    pub fn reads_beyond_row(&self) -> bool {
        matches!(self, Kernel::Across(_) | Kernel::Spread(_) | Kernel::Point(Point::Cast))
    }

    /// The size of a row of what it writes.
    pub fn stride(&self, format: Format) -> usize {
        match self {
            Kernel::Spread(convolution) => linear::stride(convolution, format),
            _ => stride(format),
        }
    }
}

/// A kernel and the planes that it works on.
pub struct Job<'a> {
    pub kernel: &'a Kernel,
    pub inputs: [Plane; 3],
    pub output: Plane,
    pub format: Format,
    /// Whether it has made the row before the next.
    pub has_begun: bool,
    /// What a measure has found so far.
    pub answer: Option<u64>,
}

/// An instruction set that this machine has.
#[derive(Clone, Copy, Debug)]
pub enum Processor {
    #[cfg(target_arch = "x86_64")]
    Avx512(fearless_simd::Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::Avx2),
    #[cfg(target_arch = "x86_64")]
    Sse2(fearless_simd::Sse2),
    #[cfg(target_arch = "aarch64")]
    Neon(fearless_simd::Neon),
}

/// Calls a function that is generic in its instruction set and its pixel.
macro_rules! dispatch {
    ($processor:expr, $depth:expr, $function:ident($($argument:expr),*)) => {
        match $processor {
            #[cfg(target_arch = "x86_64")]
            Processor::Avx512(simd) => dispatch!(@depth simd, $depth, $function($($argument),*)),
            #[cfg(target_arch = "x86_64")]
            Processor::Avx2(simd) => dispatch!(@depth simd, $depth, $function($($argument),*)),
            #[cfg(target_arch = "x86_64")]
            Processor::Sse2(simd) => dispatch!(@depth simd, $depth, $function($($argument),*)),
            #[cfg(target_arch = "aarch64")]
            Processor::Neon(simd) => dispatch!(@depth simd, $depth, $function($($argument),*)),
        }
    };
    (@depth $simd:ident, $depth:expr, $function:ident($($argument:expr),*)) => {
        match $depth {
            Depth::Eight => $function::<_, u8>($simd, $($argument),*),
            Depth::Sixteen => $function::<_, u16>($simd, $($argument),*),
        }
    };
}

/// Compiles a call as a function of its own, in which the instruction set may be used.
macro_rules! vectorized {
    ($simd:ident, $call:expr) => {
        $simd.vectorize(
            #[inline(always)]
            || $call,
        )
    };
}
use vectorized;

impl Processor {
    /// The fastest is first.
    pub fn available() -> Vec<Processor> {
        let level = Level::new();
        #[cfg(target_arch = "x86_64")]
        let all = [
            level.as_avx512().map(Processor::Avx512),
            level.as_avx2().map(Processor::Avx2),
            level.as_sse2().map(Processor::Sse2),
        ];
        #[cfg(target_arch = "aarch64")]
        let all = [level.as_neon().map(Processor::Neon)];
        all.into_iter().flatten().collect()
    }

    /// # Safety
    /// The job's planes lie in buffers, have its format, and hold `rows` and those within the
    /// kernel's reach. No other thread writes what it reads, or touches what it writes.
    pub(crate) unsafe fn run(self, job: &mut Job, rows: Range<usize>) {
        dispatch!(self, job.format.depth, run_rows(job, rows));
    }

    /// # Safety
    /// The flood's planes are whole images of its format, and nothing else uses its marker.
    pub(crate) unsafe fn flood(self, flood: &Flood) {
        use sweep::flood as run_flood;
        dispatch!(self, flood.format.depth, run_flood(flood));
    }

    /// # Safety
    /// The planes are whole images of the flood's format, the bitmaps are fresh ones of that size,
    /// and nothing else uses the output.
    pub(crate) unsafe fn take_binary_steps(self, steps: &Steps) -> Vec<u64> {
        use bits::take_steps;
        dispatch!(self, steps.flood.format.depth, take_steps(steps))
    }
}

fn run_rows<S: Simd, T: Pixel>(simd: S, job: &mut Job, rows: Range<usize>) {
    match *job.kernel {
        Kernel::Copy => vectorized!(simd, pointwise::copy::<S, T>(simd, job, rows)),
        Kernel::Point(point) => vectorized!(simd, pointwise::run::<S, T>(simd, job, rows, point)),
        Kernel::Measure(measure) => {
            job.answer = Some(vectorized!(simd, measures::run::<S, T>(simd, job, rows, measure)));
        }
        Kernel::Step(pick, ..)
        | Kernel::Across(Line { pick, .. })
        | Kernel::Down(Line { pick, .. }) => match pick {
            Pick::Least => morphology::run::<S, T, false>(simd, job, rows),
            Pick::Greatest => morphology::run::<S, T, true>(simd, job, rows),
        },
        Kernel::Spread(ref convolution) | Kernel::Gather(ref convolution) => {
            if convolution.is_wide {
                linear::run::<S, T, u32>(simd, job, rows, convolution);
            } else if size_of::<T>() == 1 {
                linear::run::<S, u8, u16>(simd, job, rows, convolution);
            }
        }
    }
}
