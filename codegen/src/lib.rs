//! davit's back end: IR to position-independent ELF objects. Every use of Cranelift is here, and
//! nothing here knows a source language.

mod abi;
mod by_constant;
mod cold_calls;
mod debug_info;
mod listing;
mod machine_code;
mod object;
mod operations;
mod reference;
mod sections;
mod target;
mod translate;
mod unwind;
mod vectors;

use std::path::PathBuf;

use anyhow::Result;
use davit_midend::ir::Module;
pub use target::{Cpu, Target};

use machine_code::Compiler;

#[derive(Clone, Debug)]
pub struct Options {
    pub cpu: Cpu,
    pub optimise: bool,
    /// Asks for debug information, in which relative paths start from this folder.
    pub debug_folder: Option<PathBuf>,
}

/// The bytes of an object file, whose symbol table names `source` as its origin.
pub fn object(module: &Module, source: &str, options: &Options) -> Result<Vec<u8>> {
    let compiler = Compiler::new(options, false)?;
    object::write(module, source, &compiler.compile_module(module)?, options)
}

/// The machine code as text for people. It cannot be assembled.
pub fn listing(module: &Module, options: &Options) -> Result<String> {
    Ok(listing::write(module, &Compiler::new(options, true)?.compile_module(module)?))
}
