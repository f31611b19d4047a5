//! From the high-level IR to the midend's.
//!
//! Every code gets a *generic body*, which is right for any values, and an *entry* that the runtime
//! calls. With inference it also gets a *version* for each context, which holds numbers unboxed and
//! tests each prediction before relying on it.
//!
//! When a test fails, the version *exits*: it writes the live values to a frame, and the generic
//! body carries on from the last *checkpoint*, a point since which nothing visible has happened.
//! So slow paths never rejoin a hot loop. Only an operation that is expected to be generic at
//! times, or whose exception is caught, falls back on its own generic form and rejoins.

mod arrays;
mod attributes;
mod boxing;
mod calls;
mod complex;
mod dictionaries;
mod dispatch;
mod emitter;
mod exports;
mod floats;
mod foreign;
mod frame;
mod functions;
mod generators;
mod generic;
mod image;
mod instances;
mod integers;
mod intrinsics;
mod layout;
mod numbers;
mod operand;
mod operations;
mod output;
mod powers;
mod records;
mod remainders;
mod remarks;
mod sequences;
mod specials;
mod statics;
mod sums;
mod tables;
mod text;
mod walker;
mod wrapping;

use davit_midend::ir::{Module, Position};

use crate::hir::Program;
use crate::infer::Inference;
use output::Output;

/// Also says what stayed dynamic in loops.
pub fn lower(
    program: &Program,
    inference: Option<&Inference>,
) -> (Module, Vec<(Position, String)>) {
    let mut output = Output::new(program, inference);
    for code in program.codes.indices() {
        if output.is_made[code] {
            functions::lower_code(&mut output, code);
        }
    }
    let description = output.describe_program();

    output.define_entry_points(description);
    output.define_externs();
    output.remarks.sort_by_key(|(at, message)| (at.file, at.line, at.column, message.clone()));
    output.remarks.dedup();
    (output.module, output.remarks)
}
