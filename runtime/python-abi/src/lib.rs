//! What compiled Python and its runtime must agree on, declared once: the encoding of values, the
//! layout of objects, the description of a program, and the runtime's entry points.
//!
//! Layouts are generic over `V`, the type of a value. The runtime supplies its own, and the
//! compiler reads offsets with [`value::Word`].
#![no_std]
#![forbid(unsafe_code)]
#![allow(
    improper_ctypes_definitions,
    reason = "`V` is always a non-zero word, so `Option<V>` is passed as one word"
)]

pub mod classes;
pub mod foreign;
pub mod image;
pub mod natives;
pub mod objects;
pub mod operators;
pub mod program;
pub mod routines;
pub mod standard;
pub mod state;
pub mod text;
pub mod value;
