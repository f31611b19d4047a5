//! The front end for Diderot, the language of tensor fields and strands.
//!
//! | Module | Makes |
//! | --- | --- |
//! | `syntax` | the syntax tree of a file, in either version of the language |
//! | `simplify` | the typed `tree`: one operation a statement, with no functions or fields left |
//! | `uniform` | that tree, with what is the same for all strands computed once |
//! | `turns` | that tree, with pauses where strands can overlap their probes |
//! | `lower` | IR, and the description of the program that the runtime reads |
//! | `header` | the C interface |

mod dump;
mod header;
mod kernel;
mod lower;
mod simplify;
mod syntax;
mod tensor;
mod tree;
mod turns;
mod types;
mod uniform;

use std::path::Path;

use davit_frontend::{Context, Diagnostic, Failed, Frontend, Header, Stage, Unit};

/// The first error ends compilation.
type Result<T> = std::result::Result<T, Box<Diagnostic>>;

const UNIFORM: Stage = Stage {
    name: "uniform",
    summary: "Diderot: compute once what is the same for every strand",
    optional: true,
};

pub struct Diderot;

impl Frontend for Diderot {
    fn name(&self) -> &'static str {
        "diderot"
    }

    fn suffixes(&self) -> &'static [&'static str] {
        &["diderot", "ddro"]
    }

    fn needs_runtime(&self) -> bool {
        true
    }

    fn has_header(&self) -> bool {
        true
    }

    fn stages(&self) -> &'static [Stage] {
        &[UNIFORM]
    }

    fn compile(&self, input: &Path, context: &mut Context) -> std::result::Result<Unit, Failed> {
        let file = context.read_text(input, None)?;
        let source = context.sources[file].clone();
        let mut program = context
            .time("parse", |context| syntax::parse(file, source.text(), context))
            .and_then(|syntax| {
                context.time("check", |context| simplify::simplify(&syntax, context))
            })
            .map_err(|error| context.fail(*error))?;
        if context.options.dump_tree {
            context.dump(&dump::program(&program));
        }
        if context.options.syntax_only {
            return Ok(Unit::default());
        }
        if context.is_enabled(UNIFORM.name) {
            context.time(UNIFORM.name, |context| uniform::hoist(&mut program, context));
        }
        turns::arrange(&mut program);
        if context.wants_dump(UNIFORM.name) {
            context.dump(&dump::program(&program));
        }

        let name = context.options.header.clone();
        let prefix = name.as_deref().map(header::prefix);
        let module =
            context.time("lower", |context| lower::lower(&program, prefix.as_deref(), context));
        let header = |(name, prefix): (String, String)| Header {
            name,
            text: header::write(&program, &prefix),
        };
        Ok(Unit { module, headers: Vec::from_iter(name.zip(prefix).map(header)) })
    }
}

fn error<T>(span: davit_frontend::Span, message: impl Into<String>) -> Result<T> {
    Err(Diagnostic::error(span, message).into())
}

fn commas(items: impl IntoIterator<Item = impl ToString>, comma: &str) -> String {
    Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(comma)
}
