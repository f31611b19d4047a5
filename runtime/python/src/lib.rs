//! The runtime that compiled Python programs link: values, the heap, the object model and the
//! builtin classes. `davit-python-abi` declares what it shares with the compiler.
//!
//! Only one thread ever touches Python objects. Rust keeps values on the stack, in heap objects,
//! in a [`heap::Buffer`] or in a [`heap::Root`], and nowhere else: the collector does not see a
//! `Vec` or a `Box`.
//!
//! Unsafe code stands only in the modules that are allowed it by name, here or in their parents.

#![deny(unsafe_code, clippy::undocumented_unsafe_blocks)]
#![allow(clippy::unit_arg, reason = "`Ok(field.set(value))` is a whole setter")]
#![allow(clippy::new_without_default, reason = "making an object allocates, so it is spelt out")]

pub mod arguments;
pub mod buffers;
mod builtins;
pub mod containers;
mod datetime;
mod decimal;
pub mod exceptions;
#[allow(unsafe_code, reason = "defines the symbols that compiled code calls")]
pub mod exports;
#[allow(unsafe_code, reason = "is called by C")]
mod foreign;
#[allow(unsafe_code, reason = "is the allocator and the collector")]
pub mod heap;
mod image;
pub mod io;
mod library;
mod math;
pub mod model;
pub mod numbers;
pub mod prelude;
pub mod protocol;
#[allow(unsafe_code, reason = "installs handlers")]
pub mod signals;
#[allow(unsafe_code, reason = "switches stacks")]
pub mod stack;
#[allow(unsafe_code, reason = "takes the program's description")]
pub mod start;
#[allow(unsafe_code, reason = "holds the mutable statics")]
pub mod state;
mod sys;
#[allow(unsafe_code, reason = "calls the C library")]
mod system;
pub mod text;
mod time;
#[allow(unsafe_code, reason = "decodes words")]
pub mod value;
