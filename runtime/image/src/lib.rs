//! Grey-level images, and operators that run fused. Nothing here knows a source language.
//!
//! An operator checks its arguments and records a recipe. Only when a measure or the pixels are
//! asked for do the recipes run, all in one pass over line buffers.
//!
//! | Module | Does |
//! | --- | --- |
//! | `operators` | checks arguments and makes the `graph` of recipes |
//! | `evaluate` | chooses what a pass computes, and which images it stores |
//! | `stages` | turns recipes into row `kernels` |
//! | `pass` | gives the stages line buffers, and runs them on threads |
//! | `iterate` | runs ahead of loops that repeat one step |
//! | `reconstruct` | finds the fixed point of a geodesic step |
//! | `files` | reads and writes PGM, PNG and JPEG |

#![deny(unsafe_code, clippy::undocumented_unsafe_blocks)]

mod convolution;
mod evaluate;
pub mod files;
mod format;
mod graph;
mod iterate;
#[allow(unsafe_code, reason = "vector loads and stores over rows")]
mod kernels;
#[allow(unsafe_code, reason = "owns the pixels, and may fail to get them")]
mod memory;
mod operators;
#[allow(unsafe_code, reason = "gives kernels their rows")]
mod pass;
#[allow(unsafe_code, reason = "gives kernels whole images")]
mod reconstruct;
mod stages;

use std::fmt;

pub use format::{Depth, Format};
pub use graph::{Binary, Image, Measure, Neighbourhood, Pick};
pub use kernels::Processor;
pub use memory::Pixels;
pub use operators::Operand;

/// Makes images and computes them.
pub struct Engine {
    /// Whether operators wait to be fused. Otherwise each makes a whole image at once.
    pub defers: bool,
    pub threads: usize,
    pub processor: Processor,
    /// Is told how many bytes were handed out since it last acted, before more memory is taken
    /// from the system. It may drop images that are no longer used, and says whether it tried.
    pub reclaim: fn(usize) -> bool,
    is_checking: bool,
    images_made: u64,
    passes_run: u64,
    bytes_handed_out: usize,
    forecast: evaluate::Forecast,
    lookahead: iterate::Lookahead,
    /// The line buffers of each thread.
    scratch: Vec<memory::Buffer>,
}

impl Default for Engine {
    fn default() -> Self {
        Engine {
            defers: true,
            threads: 1,
            processor: Processor::available()[0],
            reclaim: |_| false,
            is_checking: false,
            images_made: 0,
            passes_run: 0,
            bytes_handed_out: 0,
            forecast: evaluate::Forecast::default(),
            lookahead: iterate::Lookahead::default(),
            scratch: Vec::new(),
        }
    }
}

impl Engine {
    /// How many times an image has been walked from top to bottom.
    pub fn passes_run(&self) -> u64 {
        self.passes_run
    }
}

#[derive(Debug, PartialEq, Eq)]
pub enum Error {
    /// Says what is wrong with an argument, or with a file's content.
    Invalid(String),
    OutOfMemory,
}

impl Error {
    #[cold]
    fn invalid(message: impl fmt::Display) -> Error {
        Error::Invalid(message.to_string())
    }
}

pub type Result<T> = std::result::Result<T, Error>;

/// Refuses a bad argument with a formatted message.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err($crate::Error::invalid(format_args!($($message)+)));
        }
    };
}
use require;
