//! Limits on nesting, which let every later walk of a tree recurse.

use davit_frontend::{Diagnostic, FileId, Span, limits};
use ruff_python_ast::token::TokenKind;
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, Stmt};
use ruff_python_parser::{Mode, lexer};
use ruff_text_size::{Ranged, TextRange};

/// Each operator of `a + b + ...` is a level. CPython gives up between 20,000 and 40,000.
const MAX_LEVELS: usize = 40_000;

/// Work grows with the square of this depth. CPython allows 100 levels of indentation.
const MAX_BLOCKS: usize = 500;

// A level takes at most this much stack in any walk.
const _: () = assert!(MAX_LEVELS * 8 * 1024 <= limits::STACK_BYTES);

/// What the tokens show of nesting is rough, so it is trusted only this far past the limit.
const MAX_ROUGH_LEVELS: usize = 3 * MAX_LEVELS;

pub fn check(file: FileId, suite: &[Stmt]) -> Option<Diagnostic> {
    let mut depth = Depth::default();
    depth.visit_body(suite);
    Some(too_deep(super::span(file, TextRange::empty(depth.too_deep?.start()))))
}

fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::error(span, "this code is nested too deeply").note(format!(
        "the limits are {MAX_LEVELS} operators or brackets, and {MAX_BLOCKS} statements, lambdas, \
         decorators, `with` items or `for` clauses"
    ))
}

/// Refuses what the parser would take gigabytes to read. ruff's lexer gives no places.
pub fn check_tokens(file: FileId, text: &str) -> Result<(), Box<Diagnostic>> {
    use TokenKind::*;
    if text.len() < MAX_ROUGH_LEVELS {
        return Ok(());
    }
    let (mut lexer, start) = (lexer::lex(text, Mode::Module), Span::new(file, 0, 0));
    // Each open bracket or `lambda`, with the levels up to it.
    let (mut open, mut levels) = (Vec::new(), 0);
    for count in 0.. {
        match lexer.next_token() {
            EndOfFile => break,
            kind @ (Lpar | Lsqb | Lbrace | Lambda) => {
                levels += 1;
                open.push((kind, levels));
            }
            Rpar | Rsqb | Rbrace => levels = open.pop().map_or(0, |(_, levels)| levels - 1),
            Colon => _ = open.pop_if(|(kind, _)| *kind == Lambda),
            Comma | Newline | Semi | And | Or => levels = open.last().map_or(0, |open| open.1),
            Plus | Minus | Tilde | Not | Star | DoubleStar | Await | Yield | Else => levels += 1,
            _ => {}
        }
        limits::check_tokens(count, start)?;
        if levels > MAX_ROUGH_LEVELS {
            return Err(too_deep(start).into());
        }
    }
    Ok(())
}

#[derive(Default)]
struct Depth {
    levels: usize,
    blocks: usize,
    too_deep: Option<TextRange>,
}

impl Depth {
    fn descend(&mut self, node: &impl Ranged, blocks: usize, walk: impl FnOnce(&mut Self)) {
        if self.levels == MAX_LEVELS || self.blocks + blocks > MAX_BLOCKS {
            self.too_deep.get_or_insert(node.range());
            return;
        }
        (self.levels, self.blocks) = (self.levels + 1, self.blocks + blocks);
        walk(self);
        (self.levels, self.blocks) = (self.levels - 1, self.blocks - blocks);
    }
}

impl<'a> Visitor<'a> for Depth {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        let blocks = match statement {
            Stmt::With(with) => with.items.len(),
            Stmt::FunctionDef(ast::StmtFunctionDef { decorator_list, .. })
            | Stmt::ClassDef(ast::StmtClassDef { decorator_list, .. }) => decorator_list.len() + 1,
            _ => 1,
        };
        self.descend(statement, blocks, |this| visitor::walk_stmt(this, statement));
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        let blocks = match expression {
            Expr::Lambda(_) => 1,
            Expr::ListComp(ast::ExprListComp { generators, .. })
            | Expr::SetComp(ast::ExprSetComp { generators, .. })
            | Expr::DictComp(ast::ExprDictComp { generators, .. })
            | Expr::Generator(ast::ExprGenerator { generators, .. }) => generators.len(),
            _ => 0,
        };
        self.descend(expression, blocks, |this| visitor::walk_expr(this, expression));
    }

    fn visit_pattern(&mut self, pattern: &'a ast::Pattern) {
        self.descend(pattern, 0, |this| visitor::walk_pattern(this, pattern));
    }

    fn visit_interpolated_string_element(&mut self, element: &'a ast::InterpolatedStringElement) {
        self.descend(element, 0, |this| visitor::walk_interpolated_string_element(this, element));
    }
}
