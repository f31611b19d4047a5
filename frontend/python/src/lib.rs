//! davit's Python front end.
//!
//! | Module | Makes |
//! | --- | --- |
//! | `parse` | ruff's syntax tree, from a file |
//! | `accuracy` | shortcuts with better formulas, for functions whose parameters have ranges |
//! | `foreign` | what `@davit.export` and `@davit.extern` declare, and classes for imported nodes |
//! | `desugar` | the symbol `tree`, with names resolved |
//! | `imports` | the trees of all the modules that the script leads to |
//! | `build` | the [`hir`] of the whole program |
//! | `fuse` | loops out of generator expressions that are consumed at once |
//! | `infer` | predictions of its types and call targets |
//! | `lower` | the midend's IR: generic code, and versions that test the predictions |

mod accuracy;
mod build;
mod desugar;
mod foreign;
mod fuse;
pub mod hir;
mod imports;
mod infer;
mod lower;
mod names;
mod parse;
mod tree;

use std::path::Path;

use davit_frontend::{Context, Failed, Frontend, Stage, Unit};

pub struct Python;

const HIR: Stage =
    Stage { name: "hir", summary: "Python: build the high-level IR", optional: false };
const FUSE: Stage = Stage {
    name: "fuse",
    summary: "Python: turn consumed generator expressions into loops",
    optional: true,
};
const SPECIALIZE: Stage = Stage {
    name: "specialize",
    summary: "Python: predict types, and unbox by them",
    optional: true,
};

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

    fn has_exports(&self) -> bool {
        true
    }

    fn stages(&self) -> &'static [Stage] {
        &[HIR, FUSE, SPECIALIZE]
    }

    fn compile(&self, input: &Path, context: &mut Context) -> Result<Unit, Failed> {
        let mut program = read_program(input, context)?;
        if context.wants_dump(HIR.name) {
            context.dump(&davit_midend::text::print(&program.to_ir()));
        }
        if context.options.syntax_only {
            return Ok(Unit::default());
        }
        if context.is_enabled(FUSE.name) {
            context.time(FUSE.name, |_| fuse::fuse(&mut program));
            if context.wants_dump(FUSE.name) {
                context.dump(&davit_midend::text::print(&program.to_ir()));
            }
        }
        let inference = (context.is_enabled(SPECIALIZE.name))
            .then(|| context.time(SPECIALIZE.name, |_| infer::infer(&program)));
        if let Some(inference) = inference.as_ref().filter(|_| context.wants_dump(SPECIALIZE.name))
        {
            context.dump(&inference.describe(&program));
        }
        let (module, remarks) =
            context.time("lower", |_| lower::lower(&program, inference.as_ref()));
        for (position, message) in remarks {
            context.remark_at(SPECIALIZE.name, position, || message);
        }
        let header = context.options.header.as_ref().map(|name| foreign::header(&program, name));
        Ok(Unit { module, headers: Vec::from_iter(header) })
    }
}

/// Everything that walks a tree. Every diagnostic comes from here.
fn read_program(script: &Path, context: &mut Context) -> Result<hir::Program, Failed> {
    let (mut program, earlier) = (hir::Program::default(), context.diagnostics.len());
    let trees = typed_arena::Arena::new();
    let modules =
        context.time("parse", |context| imports::load(script, &trees, &mut program, context))?;
    if context.options.dump_tree {
        for (id, tree) in modules.trees().filter(|&(id, _)| !modules.all[id].is_standard) {
            context.dump(&tree::dump(&modules.all[id].name, tree, &program));
        }
    }
    context.time(HIR.name, |context| build::program(&modules, &mut program, context));
    foreign::check_exports(script, &program, context);
    context.diagnostics[earlier..].sort_by_key(|diagnostic| diagnostic.span);
    context.check().map(|()| program)
}
