//! Gathers the runtimes into one static library. The linker keeps only what a program uses.

extern crate davit_python_runtime;
extern crate davit_simulator;

#[cfg(not(debug_assertions))]
mod failure;
