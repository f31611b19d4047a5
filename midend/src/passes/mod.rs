//! The optimisation passes, and the table that orders them.

mod options;

pub use options::{Level, Options, Remark, Report, Stage};

use crate::analysis::Cfg;
use crate::ir::Module;

const SIMPLIFY: Stage = Stage { name: "simplify", summary: "tidy the flow graph" };

/// Each pass once, in the order in which they first run.
pub fn stages() -> Vec<Stage> {
    vec![SIMPLIFY]
}

pub fn optimize(module: &mut Module, options: &Options) -> Report {
    let mut report = Report::default();
    if cfg!(debug_assertions)
        && let Err(fault) = crate::verify::verify(module)
    {
        panic!("the front end's IR is not well formed\n{}", fault.explain(module));
    }
    report.dump(options, Options::INPUT, || crate::text::print(module));
    report.run(options, SIMPLIFY, |_| {
        for body in module.functions.iter_mut().filter_map(|function| function.body.as_mut()) {
            let cfg = Cfg::new(body);
            crate::edit::clear_unreachable(body, &cfg);
            crate::edit::remove_trivial_params(body, &cfg);
        }
    });
    report.dump(options, Options::FINAL, || crate::text::print(module));
    report
}
