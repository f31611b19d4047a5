//! What joins a program to other languages, ahead of its symbol tree.

mod declarations;
mod header;
mod nodes;
mod spelling;

use std::path::Path;

use davit_frontend::{Context, Diagnostic, Severity};
pub use declarations::{Declarations, Direction, declarations};
pub use header::header;
pub use nodes::{FOREIGN_PREFIX, bindings};
use rustc_hash::FxHashSet;

use crate::hir::Program;

/// Whether a script with these declarations is only there for C to call.
pub fn is_guest(declarations: &Declarations, context: &Context) -> bool {
    let exports = declarations.values().any(|(direction, _)| *direction == Direction::Export);
    context.options.shared
        || context.options.header.is_some()
        || exports && !context.driver.needs_main()
}

pub fn check_exports(script: &Path, program: &Program, context: &mut Context) {
    if program.is_guest && program.exports.is_empty() && context.check().is_ok() {
        let message = format!("`{}` exports nothing", script.display());
        let help = "put `@davit.export` on the functions that C is to call";
        context.report(Diagnostic::new(Severity::Error, None, message).help(help));
    }
    let mut taken: FxHashSet<_> =
        program.linked.functions.iter().map(|it| it.name.clone()).collect();
    for export in program.exports.iter().filter(|export| !taken.insert(export.symbol())) {
        let message = format!("C already knows another function as `{}`", export.symbol());
        context.report(Diagnostic::error(export.span, message));
    }
}
