//! The types in which values pass between Python and C.

use crate::program::{Array, Program};

/// The least number that rounds to infinity in 32 bits: half a step past the greatest.
pub const FLOAT32_OVERFLOW: f64 = f32::MAX as f64 + (1_u128 << 103) as f64;

/// Between compiled code and the runtime each is a word: an integer extended to 64 bits, the bits of
/// an `f64`, or an address. Bytes have their length in a second word.
#[repr(usize)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CType {
    Void,
    Bool,
    Int32,
    Int64,
    Float32,
    Float64,
    /// UTF-8 that ends in a zero byte.
    Str,
    Bytes,
}

impl CType {
    pub const fn words(self) -> usize {
        match self {
            CType::Void => 0,
            CType::Bytes => 2,
            _ => 1,
        }
    }
}

/// A function that C can call.
#[repr(C)]
pub struct Export<V: 'static> {
    pub program: &'static Program<V>,
    /// The root that holds the function once its `def` has run.
    pub function: *const Option<V>,
    pub name: V,
    pub parameters: Array<CType>,
    pub result: CType,
}
