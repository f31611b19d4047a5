//! Bytes to ruff's syntax tree, or the first syntax error.

mod encoding;
mod python2;

use std::path::Path;

use davit_frontend::{Context, Diagnostic, Failed, FileId, Span};
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, PythonVersion};
use ruff_python_parser::{Mode, ParseOptions};
use ruff_text_size::{Ranged, TextRange};

/// The version of the language that davit compiles.
pub const VERSION: PythonVersion = PythonVersion::PY314;

/// How deep a syntax tree may be. Each operator of `a + b + ...` is a level, and CPython gives up
/// near 30,000.
const MAX_DEPTH: usize = 40_000;

/// Enough stack for any walk over a tree of the greatest depth. Only what is touched is mapped.
pub const STACK_BYTES: usize = MAX_DEPTH * 8 * 1024;

pub fn span(file: FileId, range: TextRange) -> Span {
    Span::new(file, range.start().into(), range.end().into())
}

/// Reads a source file in the encoding that it declares.
pub fn read(path: &Path, wanted_at: Option<Span>, context: &mut Context) -> Result<FileId, Failed> {
    let bytes = context.read(path, wanted_at)?;
    encoding::decode(path, &bytes, &mut context.sources).map_err(|error| context.fail(*error))
}

/// Later errors are not reported, since most would be echoes of the first.
pub fn parse(file: FileId, context: &mut Context) -> Result<ast::Suite, Failed> {
    let source = context.sources[file].clone();
    let options = ParseOptions::from(Mode::Module).with_target_version(VERSION);
    let parsed = ruff_python_parser::parse_unchecked(source.text(), options);
    let parsed = parsed.try_into_module().expect("the mode asks for a module");

    let mut depth = Depth::default();
    depth.visit_body(parsed.suite());
    if let Some(range) = depth.too_deep {
        // Dropping the tree would overflow the stack.
        std::mem::forget(parsed);
        let start = span(file, TextRange::empty(range.start()));
        let error = Diagnostic::error(start, "this code is nested too deeply")
            .note(format!("the limit is {MAX_DEPTH} levels, and each chained operator is one"));
        return Err(context.fail(error));
    }

    let invalid = parsed.errors().iter().map(|error| (error.location, error.error.to_string()));
    let newer = parsed.unsupported_syntax_errors().iter().map(|e| (e.range, e.to_string()));
    let Some((range, message)) = invalid.chain(newer).min_by_key(|(range, _)| range.start()) else {
        return Ok(parsed.into_suite());
    };
    let error = python2::explain(file, source.text(), parsed.tokens(), range.start());
    Err(context.fail(error.unwrap_or_else(|| syntax_error(span(file, range), &message))))
}

/// Puts one of ruff's messages in davit's style.
pub fn syntax_error(span: Span, message: &str) -> Diagnostic {
    let mut message = message.trim_end_matches('.').to_owned();
    if !message.starts_with("EOF") {
        message.get_mut(..1).map(str::make_ascii_lowercase);
    }
    Diagnostic::error(span, message)
}

#[derive(Default)]
struct Depth {
    current: usize,
    too_deep: Option<TextRange>,
}

impl Depth {
    fn descend(&mut self, node: &impl Ranged, walk: impl FnOnce(&mut Self)) {
        if self.current == MAX_DEPTH {
            self.too_deep.get_or_insert(node.range());
            return;
        }
        self.current += 1;
        walk(self);
        self.current -= 1;
    }
}

impl<'a> Visitor<'a> for Depth {
    fn visit_stmt(&mut self, statement: &'a ast::Stmt) {
        self.descend(statement, |this| visitor::walk_stmt(this, statement));
    }

    fn visit_expr(&mut self, expression: &'a ast::Expr) {
        self.descend(expression, |this| visitor::walk_expr(this, expression));
    }

    fn visit_pattern(&mut self, pattern: &'a ast::Pattern) {
        self.descend(pattern, |this| visitor::walk_pattern(this, pattern));
    }

    fn visit_interpolated_string_element(&mut self, element: &'a ast::InterpolatedStringElement) {
        self.descend(element, |this| visitor::walk_interpolated_string_element(this, element));
    }
}
