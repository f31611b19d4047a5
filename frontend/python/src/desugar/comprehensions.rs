//! Comprehensions, which become loops in place, and generator expressions, which become functions.

use davit_frontend::Span;
use davit_python_abi::routines::Routine;
use ruff_python_ast as ast;

use super::{Desugarer, FrameKind};
use crate::hir::Operation;
use crate::tree::{Block, Expr, ExprKind, ScopeKind, Stmt, StmtKind};

#[derive(Clone, Copy)]
pub(super) enum Element<'a> {
    List(&'a ast::Expr),
    Set(&'a ast::Expr),
    Dict(&'a ast::Expr, &'a ast::Expr),
}

impl Desugarer<'_> {
    pub(super) fn comprehension(
        &mut self,
        element: Element,
        clauses: &[ast::Comprehension],
        span: Span,
    ) -> Expr {
        let (new, add, parts) = match element {
            Element::List(item) => (Routine::NewList, Routine::ListAppend, vec![item]),
            Element::Set(item) => (Routine::NewSet, Routine::SetAdd, vec![item]),
            Element::Dict(key, value) => (Routine::NewDict, Routine::SetItem, vec![key, value]),
        };
        let source = self.loop_source(&clauses[0].iter, clauses[0].is_async);
        self.in_scope(ScopeKind::Comprehension, |this| {
            let mut block = vec![StmtKind::Enter(this.scope).at(span)];
            let result = this.hold(Expr::routine(new, [], span), &mut block);
            block.extend(this.clauses(clauses, source, |this| {
                let mut operands = vec![Expr::name(result, span)];
                operands.extend(parts.iter().map(|part| this.expression(part)));
                Expr::routine(add, operands, this.span(parts[0]))
            }));
            Expr::name(result, span).after(block)
        })
    }

    pub(super) fn generator_expression(&mut self, generator: &ast::ExprGenerator) -> Expr {
        let (span, clauses) = (self.span(generator), &generator.generators);
        let source = self.loop_source(&clauses[0].iter, clauses[0].is_async);
        let function = self.hidden_function(
            FrameKind::GeneratorExpression,
            "<genexpr>",
            span,
            |this, source| {
                this.frame.yields = true;
                this.clauses(clauses, source, |this| {
                    let item = this.expression(&generator.elt);
                    Expr::operation(Operation::Yield, [item], this.span(&*generator.elt))
                })
            },
        );
        Expr::call(function, [source], span)
    }

    /// Nests a loop for each clause around `innermost`. The first loops over `source`.
    fn clauses(
        &mut self,
        clauses: &[ast::Comprehension],
        source: Expr,
        innermost: impl FnOnce(&mut Self) -> Expr,
    ) -> Block {
        let mut first = Some(source);
        let mut loops = Vec::new();
        for clause in clauses {
            let source =
                first.take().unwrap_or_else(|| self.loop_source(&clause.iter, clause.is_async));
            loops.push((
                clause.is_async,
                source,
                self.target(&clause.target),
                self.expressions(&clause.ifs),
            ));
        }
        let mut body = vec![innermost(self).discarded()];
        for (is_async, source, target, conditions) in loops.into_iter().rev() {
            if let Some(span) = conditions.first().map(|condition| condition.span) {
                body = vec![Stmt::when(ExprKind::And(conditions).at(span), body)];
            }
            body = self.for_loop(is_async, target, source, body, Block::new());
        }
        body
    }
}
