//! What a compiled Diderot program and its runtime agree on. The compiler lays out data by these
//! declarations, and the runtime reads it through them.

#![forbid(unsafe_code)]

mod format;
mod routines;

use std::ffi::c_char;

pub use format::{Format, MAX_RANK, Scalar, VECTOR_BYTES};

/// A function of the program. It gives a negative number once it has reported a failure.
pub type Entry<Worker> = unsafe extern "C" fn(
    worker: *mut Worker,
    globals: *mut u8,
    strands: *const *mut u8,
    count: usize,
    argument: u64,
) -> i64;

#[repr(C)]
pub struct Program<Worker> {
    /// Gives the inputs their default values.
    pub defaults: Entry<Worker>,
    /// Sets up the globals, and gives the extents of the creation clause or creates the strands.
    pub initialize: Entry<Worker>,
    /// Sets up each strand. The argument is the place of the first in the creation clause.
    pub create: Entry<Worker>,
    /// Takes each strand through at most as many steps as the argument says, and gives the most
    /// that any took. Strands that are not independent, or take turns, take one at most, uncounted.
    pub advance: Entry<Worker>,
    /// The global blocks.
    pub start: Entry<Worker>,
    pub update: Entry<Worker>,
    pub traits: u64,
    pub globals_size: usize,
    /// A strand's state starts with a word whose first byte is its [`Status`].
    pub state_size: usize,
    /// How much of the start of a state its neighbours read, or 0 if there are no queries.
    pub shared_size: usize,
    /// The state variable `pos`, if there are queries.
    pub position: Variable,
    pub inputs: List<Input>,
    pub outputs: List<Variable>,
    /// The offset of each [`Held`] among the globals, and in a state.
    pub global_sequences: List<usize>,
    pub state_sequences: List<usize>,
}

/// The bits of [`Program::traits`].
pub mod traits {
    /// The strands form an array, not a collection.
    pub const GRID: u64 = 1;
    /// No strand depends on how far another has come, so each can run to its end alone.
    pub const INDEPENDENT: u64 = 2;
    pub const PRINTS_AT_CREATION: u64 = 4;
    pub const HAS_START_METHOD: u64 = 8;
    pub const PRINTS_IN_METHODS: u64 = 16;
    /// Though independent, a few strands at a time are to go through each step together.
    pub const TAKES_TURNS: u64 = 32;
}

#[repr(C)]
pub struct List<T> {
    pub items: *const T,
    pub count: usize,
}

#[repr(C)]
pub struct Variable {
    pub name: *const c_char,
    /// Its type, as the source spells it.
    pub type_name: *const c_char,
    pub offset: usize,
    pub format: Format,
}

#[repr(C)]
pub struct Input {
    pub variable: Variable,
    pub help: *const c_char,
    /// The default as a command line would give it, or null if the input is required.
    pub default: *const c_char,
    /// Whether the default is a file, for the runtime to load.
    pub is_file: u64,
    /// Of an image, whose samples have the variable's format. Otherwise 0.
    pub dimension: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Status {
    /// Its `start` method has yet to run.
    Fresh,
    Active,
    /// It is partway through `update`, while others take their turns.
    Paused,
    /// Its `stabilize` method has yet to run.
    Stopping,
    Stable,
    Dead,
}

/// A dynamic sequence. Its elements never change, so values share them freely.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Sequence {
    pub elements: *mut u8,
    pub length: usize,
}

/// A dynamic sequence in a variable that outlives a method.
#[repr(C)]
pub struct Held {
    pub value: Sequence,
    /// The elements that the runtime counts this variable as a user of.
    pub counted: *mut u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u64)]
pub enum StrandSet {
    All,
    Active,
    Stable,
}

/// What an image holds beyond its edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u64)]
pub enum Border {
    None,
    Clamp,
    Wrap,
    Mirror,
    Constant,
}

/// Up to four reals, one for each axis.
pub type Lanes = [u64; 4];

/// An image, made ready for one kernel. Its samples are reals, and a margin around them holds the
/// border: with border control, a probe may read as if at any whole position from `-support - 1`
/// to `limit`, and without it up to one sample too far.
#[repr(C, align(32))]
pub struct View {
    pub origin: Lanes,
    /// The matrix that takes a displacement in space to one in samples.
    pub columns: [Lanes; 3],
    pub rows: [Lanes; 3],
    pub sizes: Lanes,
    pub inverse_sizes: Lanes,
    /// The sizes less the support, where `inside` ends. Spare lanes are positive.
    pub ends: Lanes,
    pub limit: Lanes,
    /// The first sample under the kernel is here, plus each stride times the bits of the real that
    /// is the whole position plus [`index_bias`], in wrapping arithmetic.
    pub base: u64,
    pub strides: [u64; 3],
    /// What the runtime made it from.
    pub image: *const u8,
}

/// Added to a whole number from -8 up, this leaves it in the low bits of a real.
pub fn index_bias(real: Scalar) -> f64 {
    8.0 + if real == Scalar::Float { 2f64.powi(23) } else { 2f64.powi(52) }
}
