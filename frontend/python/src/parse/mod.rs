//! Bytes to ruff's syntax tree, or the first syntax error.

mod depth;
mod encoding;
mod python2;

use std::path::Path;

use davit_frontend::{Context, Diagnostic, Failed, FileId, Span};
use ruff_python_ast::token::{Token, TokenKind};
use ruff_python_ast::{self as ast, PythonVersion};
use ruff_python_parser::{LexicalErrorType, Mode, ParseErrorType, ParseOptions};
use ruff_text_size::{Ranged, TextRange, TextSize};

/// The version of the language that davit compiles.
pub const VERSION: PythonVersion = PythonVersion::PY314;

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
    depth::check_tokens(file, source.text()).map_err(|error| context.fail(*error))?;
    let options = ParseOptions::from(Mode::Module).with_target_version(VERSION);
    let parsed = ruff_python_parser::parse_unchecked(source.text(), options);
    let parsed = parsed.try_into_module().expect("the mode asks for a module");

    if let Some(error) = depth::check(file, parsed.suite()) {
        // Dropping the tree would overflow the stack.
        std::mem::forget(parsed);
        return Err(context.fail(error));
    }

    let invalid = parsed.errors().iter().map(|error| (error.location, error.error.to_string()));
    let newer = parsed.unsupported_syntax_errors().iter().map(|e| (e.range, e.to_string()));
    let Some((range, message)) = invalid.chain(newer).min_by_key(|(range, _)| range.start()) else {
        return Ok(parsed.into_suite());
    };
    let (text, tokens) = (source.text(), parsed.tokens());
    let first_line = TextSize::of(text[range].split('\n').next().unwrap_or_default());
    let range = TextRange::at(range.start(), first_line);
    // A broken token, such as a string with no end, may have swallowed closing brackets.
    let hides_brackets = parsed.errors().iter().any(|error| match &error.error {
        ParseErrorType::Lexical(kind) => *kind != LexicalErrorType::Eof,
        other => matches!(other, ParseErrorType::FStringError(_)),
    });
    let error = python2::explain(file, text, tokens, range.start())
        .or_else(|| unclosed_bracket(file, text, tokens, range).filter(|_| !hides_brackets))
        .unwrap_or_else(|| syntax_error(span(file, range), &message));
    Err(context.fail(error))
}

/// The parser notices a missing bracket only on some later line, so blame the opening one.
fn unclosed_bracket(
    file: FileId,
    text: &str,
    tokens: &[Token],
    error: TextRange,
) -> Option<Diagnostic> {
    let mut open = Vec::new();
    for token in tokens {
        match token.kind() {
            TokenKind::Lpar | TokenKind::Lsqb | TokenKind::Lbrace => open.push(token.range()),
            TokenKind::Rpar | TokenKind::Rsqb | TokenKind::Rbrace => {
                open.truncate(open.len().saturating_sub(1))
            }

            _ => {}
        }
    }
    let bracket = open.into_iter().rfind(|bracket| bracket.end() <= error.start())?;
    let message = format!("`{}` was never closed", &text[bracket]);
    Some(Diagnostic::error(span(file, bracket), message))
}

/// Puts one of ruff's messages in davit's style.
pub fn syntax_error(span: Span, message: &str) -> Diagnostic {
    let mut message = message.trim_end_matches('.').to_owned();
    if !message.starts_with("EOF") {
        message.get_mut(..1).map(str::make_ascii_lowercase);
    }
    Diagnostic::error(span, message)
}
