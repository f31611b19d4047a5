//! `try` and `with`.

use davit_frontend::Span;
use davit_python_abi::classes::BuiltinClass;
use davit_python_abi::routines::Routine;
use ruff_python_ast::helpers::any_over_expr;
use ruff_python_ast::{self as ast, ExceptHandler};

use super::Desugarer;
use crate::hir::Operation;
use crate::tree::{Block, Expr, Stmt, StmtKind, SymbolId, Try};

/// A `finally` block is compiled once for each way out, so code doubles at each level.
const MAX_CLEANUP_DEPTH: usize = 10;

impl Desugarer<'_> {
    pub(super) fn try_statement(&mut self, statement: &ast::StmtTry) -> Block {
        let span = self.span(statement);
        let handlers = || statement.handlers.iter().map(|ExceptHandler::ExceptHandler(it)| it);
        if let Some(first) = handlers().next().filter(|_| statement.is_star) {
            let start = self.span(first);
            let keyword = Span { end: start.start + "except".len() as u32, ..start };
            self.invalid(keyword, "`except*` and exception groups are not supported");
        }
        if let Some(early) = handlers().rev().skip(1).find(|handler| handler.type_.is_none()) {
            self.invalid(self.span(early), "a bare `except` must be the last");
        }

        let guards = handlers().any(|it| it.type_.as_deref().is_none_or(names_import_error));
        let outer = self.frame.catches_interrupt;
        self.frame.catches_interrupt |=
            handlers().any(|it| it.type_.as_deref().is_some_and(names_interrupt));
        let mut body = self.guarded(guards, |this| this.block(&statement.body));
        self.frame.catches_interrupt = outer;
        if !statement.handlers.is_empty() {
            let caught = self.temporary();
            let arms = handlers().map(|handler| self.handler(handler, caught)).collect();
            let mut attempt = attempt(body, caught, arms, span);
            attempt.otherwise = self.block(&statement.orelse);
            body = vec![StmtKind::Try(attempt).at(span)];
        }
        let Some(first) = statement.finalbody.first() else { return body };
        if self.frame.cleanup_depth == MAX_CLEANUP_DEPTH {
            let message = format!("`finally` blocks are nested more than {MAX_CLEANUP_DEPTH} deep");
            self.invalid(self.span(first), message);
            return body;
        }
        self.frame.cleanup_depth += 1;
        let cleanup = self.block(&statement.finalbody);
        self.frame.cleanup_depth -= 1;
        vec![StmtKind::Finally { body, cleanup }.at(span)]
    }

    fn guarded<T>(&mut self, guards: bool, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.frame.catches_import_error;
        self.frame.catches_import_error |= guards;
        let result = read(self);
        self.frame.catches_import_error = outer;
        result
    }

    fn handler(
        &mut self,
        handler: &ast::ExceptHandlerExceptHandler,
        caught: SymbolId,
    ) -> (Expr, Block) {
        let span = self.span(handler);
        let test = match &handler.type_ {
            Some(classes) => matches(caught, self.expression(classes)),
            None => self.boolean(true, span),
        };
        let Some(name) = &handler.name else { return (test, self.block(&handler.body)) };
        let symbol = self.scopes.delete(self.scope, self.mangle(name));
        let cleanup =
            vec![Stmt::assign(symbol, Expr::name(caught, span)), StmtKind::Delete(symbol).at(span)];
        let body = StmtKind::Finally { body: self.block(&handler.body), cleanup }.at(span);
        (test, vec![Stmt::assign(symbol, Expr::name(caught, span)), body])
    }

    /// `try: body`, `except class: handler`.
    pub(super) fn catching(
        &mut self,
        class: BuiltinClass,
        body: Block,
        handler: Block,
        span: Span,
    ) -> Stmt {
        let caught = self.temporary();
        let test = matches(caught, Expr::operation(Operation::BuiltinClass(class), [], span));
        StmtKind::Try(attempt(body, caught, vec![(test, handler)], span)).at(span)
    }

    pub(super) fn with_statement(
        &mut self,
        statement: &ast::StmtWith,
        items: &[ast::WithItem],
    ) -> Block {
        let Some((item, inner)) = items.split_first() else { return self.block(&statement.body) };
        let (span, mut block) = (self.span(&item.context_expr), Block::new());
        let settle =
            |this: &mut Self, value| if statement.is_async { this.awaited(value) } else { value };
        let manager = self.expression(&item.context_expr);
        let manager = self.hold(manager, &mut block);
        let names = if statement.is_async {
            ["__aexit__", "__aenter__"]
        } else {
            ["__exit__", "__enter__"]
        };
        let [exit, enter] = names.map(|name| {
            let operands = [Expr::name(manager, span), self.string(name, span)];
            Expr::routine(Routine::ContextMethod, operands, span)
        });
        let exit = self.hold(exit, &mut block);
        let entered = settle(self, Expr::call(enter, [], span));
        let entered = Expr::name(self.hold(entered, &mut block), span);

        let target = item.optional_vars.as_deref().map(|target| self.target(target));
        let mut body = Block::from_iter(target.map(|it| StmtKind::Assign(it, entered).at(span)));
        let guards = names_import_error(&item.context_expr);
        body.extend(self.guarded(guards, |this| this.with_statement(statement, inner)));

        let caught = self.temporary();
        let [swallows, leave] = [Expr::name(caught, span), self.none(span)].map(|exception| {
            let operands = [Expr::name(exit, span), exception];
            settle(self, Expr::routine(Routine::ExitContext, operands, span))
        });
        let mut attempt = attempt(body, caught, vec![(swallows, Block::new())], span);
        attempt.on_leave = vec![leave.discarded()];
        block.push(StmtKind::Try(attempt).at(span));
        block
    }
}

/// A `try` whose handler takes the first arm that fits.
fn attempt(body: Block, caught: SymbolId, arms: Vec<(Expr, Block)>, span: Span) -> Box<Try> {
    let reraise = Expr::routine(Routine::Reraise, [Expr::name(caught, span)], span).discarded();
    let handler = vec![StmtKind::If { arms, otherwise: vec![reraise] }.at(span)];
    Box::new(Try { body, caught, handler, on_leave: Block::new(), otherwise: Block::new() })
}

fn matches(caught: SymbolId, classes: Expr) -> Expr {
    let span = classes.span;
    Expr::routine(Routine::ExceptionMatches, [Expr::name(caught, span), classes], span)
}

fn names_interrupt(expression: &ast::Expr) -> bool {
    let class = BuiltinClass::KeyboardInterrupt.name();
    any_over_expr(expression, |part| part.as_name_expr().is_some_and(|name| name.id == class))
}

/// Whether the expression mentions a class that a failed import is an instance of.
fn names_import_error(expression: &ast::Expr) -> bool {
    let class = Some(BuiltinClass::ModuleNotFoundError);
    let classes = || std::iter::successors(class, |class| class.base());
    any_over_expr(expression, |part| {
        part.as_name_expr().is_some_and(|name| classes().any(|class| name.id == class.name()))
    })
}
