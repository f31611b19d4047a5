//! The runtime that compiled Python programs link: values, the heap, the object model and the
//! builtin classes. `davit-python-abi` declares what it shares with the compiler.
//!
//! Only one thread ever touches Python objects. Rust keeps values on the stack, in heap objects,
//! in a [`heap::Buffer`] or in a [`heap::Root`], and nowhere else: the collector does not see a
//! `Vec` or a `Box`.

#![allow(clippy::unit_arg, reason = "`Ok(field.set(value))` is a whole setter")]
#![allow(clippy::new_without_default, reason = "making an object allocates, so it is spelt out")]

pub mod arguments;
pub mod buffers;
mod builtins;
pub mod containers;
mod datetime;
mod decimal;
pub mod exceptions;
pub mod exports;
mod foreign;
pub mod heap;
mod image;
pub mod io;
mod library;
mod math;
pub mod model;
pub mod numbers;
pub mod prelude;
pub mod protocol;
pub mod signals;
pub mod stack;
pub mod start;
pub mod state;
mod sys;
pub mod text;
mod time;
pub mod value;
