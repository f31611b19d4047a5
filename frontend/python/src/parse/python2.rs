//! Recognises Python 2's `print` statement at a syntax error, and writes the call that it means.

use davit_frontend::{Diagnostic, FileId};
use ruff_python_ast::token::{Token, TokenKind};
use ruff_text_size::{Ranged, TextRange, TextSize};

pub fn explain(file: FileId, text: &str, tokens: &[Token], error: TextSize) -> Option<Diagnostic> {
    let at = tokens.iter().position(|token| token.start() >= error)?;
    let keyword = tokens[at.checked_sub(1)?];
    if &text[keyword.range()] != "print" {
        return None;
    }
    let ends_statement =
        |token: &&Token| matches!(token.kind(), TokenKind::Newline | TokenKind::Semi);
    let operands = tokens[at..].iter().take_while(|token| !ends_statement(token));
    let last = operands.filter(|token| !token.kind().is_trivia()).last()?;

    let operands = &text[TextRange::new(tokens[at].start(), last.end())];
    let call = match last.kind() {
        TokenKind::Comma => format!("print({operands} end=\" \")"),
        _ => format!("print({operands})"),
    };
    ruff_python_parser::parse_expression(&call).ok()?;
    let statement = super::span(file, TextRange::new(keyword.start(), last.end()));
    let error = Diagnostic::error(statement, "missing parentheses in call to `print`");
    Some(error.fix("`print` is a function in Python 3", statement, call))
}
