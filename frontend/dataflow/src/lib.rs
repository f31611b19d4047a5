//! The front end for the synchronous dataflow languages, Heptagon and Lustre.
//!
//! | Module | Makes |
//! | --- | --- |
//! | `syntax` | the symbol `tree` of a file, in either language |
//! | `modules` | the trees of all the files that the input leads to |
//! | `elaborate` | a typed `draft` of the core, without control blocks or static parameters |
//! | `check` | the [`clocked`] core, once clocks, causality and initialisation are sound |
//! | `circuit` | each node as a circuit of gates, inlined and minimised |
//! | `generate` | schedules, IR and C headers |

mod check;
mod circuit;
pub mod clocked;
mod draft;
mod elaborate;
mod fault;
mod generate;
mod modules;
mod syntax;
mod tree;

use std::path::Path;

use clocked::{Dialect, Program};
use davit_frontend::interface::Interface;
use davit_frontend::{Context, Failed, Frontend, Importer, Stage, Unit};
use davit_midend::ir::Module;

pub struct Dataflow(Dialect);

pub static HEPTAGON: Dataflow = Dataflow(Dialect::Heptagon);
pub static LUSTRE: Dataflow = Dataflow(Dialect::Lustre);

impl Frontend for Dataflow {
    fn name(&self) -> &'static str {
        match self.0 {
            Dialect::Heptagon => "heptagon",
            Dialect::Lustre => "lustre",
        }
    }

    fn suffixes(&self) -> &'static [&'static str] {
        match self.0 {
            Dialect::Heptagon => &["ept", "epi"],
            Dialect::Lustre => &["lus", "lusi"],
        }
    }

    fn needs_runtime(&self) -> bool {
        false
    }

    fn has_nodes(&self) -> bool {
        true
    }

    fn importer(&self) -> Option<&dyn Importer> {
        Some(self)
    }

    fn stages(&self) -> &'static [Stage] {
        &[generate::FLATTEN, generate::MINIMIZE, generate::VECTORIZE, generate::SCHEDULE]
    }

    fn compile(&self, input: &Path, context: &mut Context) -> Result<Unit, Failed> {
        let program = read_program(input, self.0, context)?;
        if context.options.syntax_only {
            Ok(Unit::default())
        } else {
            generate::generate(program, context)
        }
    }
}

impl Importer for Dataflow {
    fn import(
        &self,
        input: &Path,
        prefix: &str,
        module: &mut Module,
        context: &mut Context,
    ) -> Result<Interface, Failed> {
        let file = context.sources.next_file();
        let program = read_program(input, self.0, context)?;
        generate::import(program, file, prefix, module, context)
    }
}

/// Parses and checks the file and its modules.
fn read_program(input: &Path, dialect: Dialect, context: &mut Context) -> Result<Program, Failed> {
    let modules = context.time("parse", |context| modules::load(input, dialect, context))?;
    if context.options.dump_tree {
        for module in modules.iter().filter(|module| module.library.is_none()) {
            context.dump(&tree::dump(&module.name, &module.tree));
        }
    }
    let (drafts, mut reports) = context.time("elaborate", |context| {
        elaborate::elaborate(&modules, dialect, &context.sources, &context.options.instances)
    });
    let program = (reports.failures == 0)
        .then(|| context.time("check", |_| check::check(drafts, &mut reports)));
    let program = program.filter(|_| reports.failures == 0);
    context.diagnostics.extend(reports.into_diagnostics());
    program.ok_or(Failed)
}
