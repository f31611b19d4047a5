//! davit's Python front end.
//!
//! | Module | Makes |
//! | --- | --- |
//! | `parse` | ruff's syntax tree, from a file |
//! | `desugar` | the symbol `tree`, with names resolved |
//! | `imports` | the trees of all the modules that the script leads to |
//! | `build` | the [`hir`] of the whole program |

mod build;
mod desugar;
pub mod hir;
mod imports;
mod parse;
mod tree;

use std::path::Path;

use davit_frontend::{Context, Failed, Frontend, Stage, Unit};

pub struct Python;

const HIR: Stage =
    Stage { name: "hir", summary: "Python: build the high-level IR", optional: false };

impl Frontend for Python {
    fn name(&self) -> &'static str {
        "python"
    }

    fn suffixes(&self) -> &'static [&'static str] {
        &["py"]
    }

    fn needs_runtime(&self) -> bool {
        true
    }

    fn stages(&self) -> &'static [Stage] {
        &[HIR]
    }

    fn compile(&self, input: &Path, context: &mut Context) -> Result<Unit, Failed> {
        let program = stacker::grow(parse::STACK_BYTES, || read_program(input, context))?;
        if context.wants_dump(HIR.name) {
            context.dump(&davit_midend::text::print(&program.to_ir()));
        }
        Ok(Unit::default())
    }
}

/// Everything that walks a tree, and so needs a deep stack. Every diagnostic comes from here.
fn read_program(script: &Path, context: &mut Context) -> Result<hir::Program, Failed> {
    let (mut program, earlier) = (hir::Program::default(), context.diagnostics.len());
    let modules = context.time("parse", |context| imports::load(script, &mut program, context))?;
    if context.options.dump_tree {
        for (id, tree) in modules.trees() {
            context.dump(&tree::dump(&modules.all[id].name, tree, &program));
        }
    }
    context.time(HIR.name, |context| build::program(&modules, &mut program, context));
    context.diagnostics[earlier..].sort_by_key(|diagnostic| diagnostic.span);
    context.check().map(|()| program)
}
