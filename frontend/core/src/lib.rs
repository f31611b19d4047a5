//! What davit's front ends share: the [`Frontend`] trait, source files and diagnostics.
//! Nothing here knows a source language or the code generator.

pub mod c_names;
mod context;
mod diagnostic;
pub mod interface;
pub mod limits;
mod source;

use std::path::Path;

pub use context::{Architecture, Context, Driver, Files, Options};
pub use davit_midend::ir::FileId;
use davit_midend::ir::Module;
pub use diagnostic::{Diagnostic, Severity};
pub use source::{SourceFile, Sources, Span};

/// A source language.
pub trait Frontend: Sync {
    /// What `-x` calls the language.
    fn name(&self) -> &'static str;

    /// The file suffixes that select the language, without their dots.
    fn suffixes(&self) -> &'static [&'static str];

    /// Whether the language's objects must be linked with the runtime library of its name.
    fn needs_runtime(&self) -> bool;

    /// Whether a source is a library of nodes, which `--node` simulates.
    fn has_nodes(&self) -> bool {
        false
    }

    /// Whether a source can export functions to C. If it then has no `main`, its object gets a
    /// copy of the runtime to itself.
    fn has_exports(&self) -> bool {
        false
    }

    /// Whether `--header` can declare a source to C. It then has no `main`.
    fn has_header(&self) -> bool {
        self.has_nodes() || self.has_exports()
    }

    /// How other languages import a file that has the first of the suffixes, if they can.
    fn importer(&self) -> Option<&dyn Importer> {
        None
    }

    /// The front end's own stages, in order. They join the midend's passes on the command line.
    fn stages(&self) -> &'static [Stage] {
        &[]
    }

    /// Compiles the file at `input`, and whatever it imports, reading them through `context`.
    fn compile(&self, input: &Path, context: &mut Context) -> Result<Unit, Failed>;
}

/// A language whose files can become part of a program in another.
pub trait Importer {
    /// Adds the file's code to `module`, under local names that start with `prefix`.
    fn import(
        &self,
        input: &Path,
        prefix: &str,
        module: &mut Module,
        context: &mut Context,
    ) -> Result<interface::Interface, Failed>;
}

/// A step of a front end that can be timed and dumped by name.
#[derive(Clone, Copy, Debug)]
pub struct Stage {
    pub name: &'static str,
    pub summary: &'static str,
    /// An optional stage is an optimisation: `-O0` and `-fno-NAME` turn it off.
    pub optional: bool,
}

/// The stage that every language with ranges shares.
pub const ACCURACY: Stage = Stage {
    name: "accuracy",
    summary: "rewrite float formulas to lose less, and report the bounds; only if asked for",
    optional: true,
};

/// What one input compiles to. Under `-fsyntax-only` it may be empty.
#[derive(Debug, Default)]
pub struct Unit {
    /// Its positions refer to the context's sources, unless it lists files of its own.
    pub module: Module,
    /// The header that the options name, then those that go beside it.
    pub headers: Vec<Header>,
}

impl From<Module> for Unit {
    fn from(module: Module) -> Self {
        Unit { module, headers: Vec::new() }
    }
}

#[derive(Debug)]
pub struct Header {
    pub name: String,
    pub text: String,
}

/// Compilation cannot go on, for reasons already reported to the context.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Failed;
