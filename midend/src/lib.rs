//! The SSA IR that every front end produces, with its analyses and optimisation passes.
//! Nothing here knows a source language or the code generator.

pub mod analysis;
pub mod builder;
mod duplicate;
mod edit;
pub mod ir;
pub mod passes;
mod ssa;
pub mod text;
pub mod verify;
