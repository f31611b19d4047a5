//! The optimisation passes, and the table that orders them.
//!
//! A pass is given a body whose blocks are all reachable and numbered in reverse postorder, and
//! says whether it changed anything. Any pass can be switched off, so none may rely on another.

mod constants;
mod dead_code;
mod effects;
mod evaluate;
mod hoist;
mod image;
mod inline;
mod isolate;
mod manager;
mod numbering;
mod options;
mod peel;
mod ranges;
mod scalars;
mod select;
mod simplify;
mod sink;
mod stores;
mod tails;
mod thread;
mod unused;
mod unwrap;

pub use evaluate::arithmetic;
use manager::{Context, FunctionPass, ModulePass, Pass, Phase, Step};
pub use manager::{optimize, stages};
pub use options::{Level, Options, Remark, Report, Stage};

#[rustfmt::skip]
mod table {
    use super::*;

    const UNUSED: ModulePass = ModulePass::new("unused", unused::run, "drop functions and data that nothing refers to").at_every_level();
    const EFFECTS: ModulePass = Pass::new("effects", effects::run, "find what each function reads and writes");
    const SIMPLIFY: FunctionPass = Pass::new("simplify", simplify::run, "tidy the flow graph and spread coldness");
    const INLINE: FunctionPass = Pass::new("inline", inline::run, "copy small callees into hot callers");
    const CONSTANTS: FunctionPass = Pass::new("constants", constants::run, "propagate constants along the paths that can run");
    const THREAD: FunctionPass = Pass::new("thread", thread::run, "send an edge past a test whose outcome it decides");
    const NUMBERING: FunctionPass = Pass::new("numbering", numbering::run, "fold algebra; drop repeated computations and tests");
    const LOADS: FunctionPass = Pass::new("loads", numbering::run_with_memory, "reuse what was loaded or stored before");
    const RANGES: FunctionPass = Pass::new("ranges", ranges::run, "remove overflow, bounds and sign checks that cannot fail");
    const DEAD_CODE: FunctionPass = Pass::new("dead-code", dead_code::run, "drop unused instructions and block parameters");
    const SCALARS: FunctionPass = Pass::new("scalars", scalars::run, "keep objects and slots that do not escape in values");
    const STORES: FunctionPass = Pass::new("stores", stores::run, "drop overwritten stores, or move them to cold paths");
    const ISOLATE: FunctionPass = Pass::new("isolate", isolate::run, "lead cold paths around a loop instead of back into it");
    const PEEL: FunctionPass = Pass::new("peel", peel::run, "peel a loop's first iteration to hoist loads and guards");
    const UNWRAP: FunctionPass = Pass::new("unwrap", unwrap::run, "pass unboxed what every edge boxes");
    const IMAGE_CLEANUP: FunctionPass = Pass::new("image-cleanup", image::cleanup::run, "forward copies of images and drop unused operators");
    const IMAGE_CONVERGE: FunctionPass = Pass::new("image-converge", image::converge::run, "let a convergence loop skip the steps that nothing sees");
    const IMAGE_FUSION: FunctionPass = Pass::new("image-fusion", image::fusion::run, "run image operators and measures together, over line buffers");
    const INLINE_LATE: FunctionPass = Pass::new("inline-late", inline::run_late, "expand allocators and write barriers");
    const SELECT: FunctionPass = Pass::new("select", select::run, "turn small diamonds into selects");
    const TAILS: FunctionPass = Pass::new("tails", tails::run, "copy a short block that returns into those that jump to it");
    const SINK: FunctionPass = Pass::new("sink", sink::run, "move what only cold blocks use into them");
    const HOIST: FunctionPass = Pass::new("hoist", hoist::run, "move invariant arithmetic out of loops");

    /// In each step, the second list runs only if a pass in the first has changed the function.
    pub const PIPELINE: &[Phase] = &[
        Phase::Module(&[UNUSED, EFFECTS]),
        Phase::CalleesFirst(&[
            // Folding first makes indirect calls direct, and drops calls that cannot run.
            Step(&[SIMPLIFY, NUMBERING, INLINE, CONSTANTS], &[SIMPLIFY]),
            // Once returns are threaded past the tests of their results, guards dominate their repeats.
            Step(&[THREAD], &[SIMPLIFY]),
            Step(&[LOADS, RANGES, DEAD_CODE], &[SIMPLIFY]),
            // With the checks gone, fewer uses make an object escape and fewer exits see a store.
            Step(&[THREAD, SCALARS, STORES], &[LOADS, DEAD_CODE, SIMPLIFY]),
        ]),
        Phase::Module(&[UNUSED]),
        Phase::Functions(&[
            // With no cold path joining the hot one, a loop's objects and stores get a second chance.
            Step(&[ISOLATE], &[SIMPLIFY, LOADS, RANGES, DEAD_CODE, SCALARS, STORES, LOADS, DEAD_CODE]),
            // Peeling makes a loop's invariants repeats, which the passes after it remove.
            Step(&[PEEL], &[LOADS, RANGES, DEAD_CODE, SIMPLIFY]),
            Step(&[UNWRAP], &[NUMBERING, RANGES, DEAD_CODE, SIMPLIFY]),
            // By now a loop over images holds no guards that never change, and no boxed volumes.
            Step(&[IMAGE_CLEANUP], &[NUMBERING, DEAD_CODE, SIMPLIFY]),
            Step(&[IMAGE_CONVERGE], &[]),
            // Late bodies do more than their declared effects say, so no memory pass may follow.
            Step(&[INLINE_LATE, SELECT], &[SIMPLIFY, NUMBERING, DEAD_CODE]),
            // After `select`, whose diamonds it would take apart.
            Step(&[TAILS], &[NUMBERING, DEAD_CODE]),
            Step(&[SINK, HOIST], &[SIMPLIFY]),
            Step(&[IMAGE_FUSION], &[]),
        ]),
        Phase::Module(&[UNUSED]),
    ];
}
