//! The IR's own text form, as a language.

use std::path::Path;

use davit_frontend::{Context, Diagnostic, Failed, FileId, Frontend, Span, Unit};
use davit_midend::ir::Module;
use davit_midend::text;

pub struct Ir;

impl Frontend for Ir {
    fn name(&self) -> &'static str {
        "ir"
    }

    fn suffixes(&self) -> &'static [&'static str] {
        &["ir"]
    }

    fn needs_runtime(&self) -> bool {
        false
    }

    fn compile(&self, input: &Path, context: &mut Context) -> Result<Unit, Failed> {
        let file = context.read_text(input, None)?;
        parse(file, context).map(Unit::from)
    }
}

/// Under `-g`, text that names no source of its own is the source.
pub fn parse(file: FileId, context: &mut Context) -> Result<Module, Failed> {
    let span = |start: usize, end: usize| Span::new(file, start as u32, end as u32);
    let source = context.sources[file].text();
    let parsed = match context.options.debug_info {
        true => text::parse_located(source, |at| context.sources.position(span(at, at))),
        false => text::parse(source),
    };
    parsed.map_err(|text::Error { span: at, message }| {
        context.fail(Diagnostic::error(span(at.start, at.end), message))
    })
}
