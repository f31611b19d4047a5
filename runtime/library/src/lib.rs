//! Makes a static library of the runtime that a feature names. Each has its own, because a linker
//! reads the whole of an optimised library to keep the little that a program uses.

#![deny(unsafe_code, clippy::undocumented_unsafe_blocks)]

#[cfg(feature = "diderot")]
extern crate davit_diderot_runtime;
#[cfg(feature = "python")]
extern crate davit_python_runtime;
#[cfg(feature = "simulator")]
extern crate davit_simulator;

#[cfg(not(debug_assertions))]
#[allow(unsafe_code, reason = "is the allocator")]
mod failure;
