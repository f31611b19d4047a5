//! Limits on nesting, which let every later walk of a tree recurse.

use davit_frontend::{Diagnostic, FileId};
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, Stmt};
use ruff_text_size::{Ranged, TextRange};

/// Each operator of `a + b + ...` is a level. CPython gives up between 20,000 and 40,000.
const MAX_LEVELS: usize = 40_000;

/// Work grows with the square of this depth. CPython allows 100 levels of indentation.
const MAX_BLOCKS: usize = 500;

/// Enough for any walk of a tree within the limits. Only what is touched takes memory.
pub const STACK_BYTES: usize = MAX_LEVELS * 8 * 1024;

pub fn check(file: FileId, suite: &[Stmt]) -> Option<Diagnostic> {
    let mut depth = Depth::default();
    depth.visit_body(suite);
    let start = super::span(file, TextRange::empty(depth.too_deep?.start()));
    Some(Diagnostic::error(start, "this code is nested too deeply").note(format!(
        "the limits are {MAX_LEVELS} operators or brackets, and {MAX_BLOCKS} statements, lambdas, \
         decorators, `with` items or `for` clauses"
    )))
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
