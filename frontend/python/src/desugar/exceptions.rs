//! `try` and `with`.

use davit_frontend::Span;
use davit_python_abi::classes::BuiltinClass;
use davit_python_abi::routines::Routine;
use ruff_python_ast::helpers::any_over_expr;
use ruff_python_ast::statement_visitor::{StatementVisitor, walk_stmt};
use ruff_python_ast::{self as ast, ExceptHandler, ExceptHandlerExceptHandler as Handler};

use super::Desugarer;
use crate::hir::Operation;
use crate::tree::{Block, Expr, Stmt, StmtKind, SymbolId, Target, Try};

/// A `finally` block is compiled once for each way out, so the copies of nested ones multiply.
const MAX_CLEANUP_COPIES: usize = 4096;

impl Desugarer<'_> {
    pub(super) fn try_statement(&mut self, statement: &ast::StmtTry) -> Block {
        let span = self.span(statement);
        let handlers = || statement.handlers.iter().map(|ExceptHandler::ExceptHandler(it)| it);
        if let Some(early) = handlers().rev().skip(1).find(|handler| handler.type_.is_none()) {
            self.invalid(self.span(early), "a bare `except` must be the last");
        }

        let guards = handlers().any(|it| it.type_.as_deref().is_none_or(names_import_error));
        let outer = self.frame.catches_interrupt;
        self.frame.catches_interrupt |=
            handlers().any(|it| it.type_.as_deref().is_some_and(names_interrupt));
        let mut body = self.block(&statement.body);
        self.frame.catches_interrupt = outer;
        if !statement.handlers.is_empty() {
            let caught = self.temporary();
            let mut attempt = attempt(
                body,
                caught,
                if statement.is_star {
                    self.group_handlers(handlers(), caught, span)
                } else {
                    let arms = handlers()
                        .map(|it| (self.handler_test(it, caught), self.handler_body(it, caught)));
                    first_fitting(arms.collect(), caught, span)
                },
            );
            attempt.catches_import_error = guards;
            attempt.otherwise = self.block(&statement.orelse);
            body = vec![StmtKind::Try(attempt).at(span)];
        }
        let Some(first) = statement.finalbody.first() else { return body };
        let outer = self.frame.cleanup_copies;
        let copies = outer * ways_out(statement);
        if outer > 1 && copies > MAX_CLEANUP_COPIES {
            let message = format!(
                "`finally` blocks are nested so deep that there are over {MAX_CLEANUP_COPIES} ways \
                 into this one"
            );
            self.invalid(self.span(first), message);
            return body;
        }
        self.frame.cleanup_copies = copies;
        let cleanup = self.block(&statement.finalbody);
        self.frame.cleanup_copies = outer;
        vec![StmtKind::Finally { body, cleanup }.at(span)]
    }

    fn handler_test(&mut self, handler: &Handler, caught: SymbolId) -> Expr {
        match &handler.type_ {
            Some(classes) => matches(caught, self.expression(classes)),
            None => self.boolean(true, self.span(handler)),
        }
    }

    fn handler_body(&mut self, handler: &Handler, caught: SymbolId) -> Block {
        let Some(name) = &handler.name else { return self.block(&handler.body) };
        let (symbol, span) =
            (self.scopes.delete(self.scope, self.mangle(name)), self.span(handler));
        let bind = || Stmt::assign(symbol, Expr::name(caught, span));
        // The body may have deleted the name already.
        let cleanup = vec![bind(), StmtKind::Delete(symbol).at(span)];
        vec![bind(), StmtKind::Finally { body: self.block(&handler.body), cleanup }.at(span)]
    }

    /// Each `except*` clause handles its part of the group. What they raise, and the part that is
    /// left, are then raised together.
    fn group_handlers<'n>(
        &mut self,
        handlers: impl Iterator<Item = &'n Handler>,
        caught: SymbolId,
        span: Span,
    ) -> Block {
        let (name, mut block) = (|symbol| Expr::name(symbol, span), Block::new());
        let rest = self.hold(name(caught), &mut block);
        let raised = self.hold(Expr::routine(Routine::NewList, [], span), &mut block);
        let note = |exception| {
            Expr::routine(Routine::ListAppend, [name(raised), name(exception)], span).discarded()
        };
        let outer = (
            std::mem::take(&mut self.frame.in_loop),
            std::mem::replace(&mut self.frame.in_group_handler, true),
        );
        for handler in handlers {
            let (part, newer) = (self.temporary(), self.temporary());
            let classes = self.or_none(handler.type_.as_deref(), span);
            let parts =
                Target::Unpack { targets: [part, rest].map(Target::Name).into(), star: None, span };
            let split =
                Expr::routine(Routine::MatchGroup, [name(rest), classes], self.span(handler));
            block.push(StmtKind::Assign(parts, split).at(span));
            let handling = Expr::routine(Routine::SwapHandled, [name(part)], span).discarded();
            let attempt = attempt(self.handler_body(handler, part), newer, vec![note(newer)]);
            block.push(Stmt::when(
                self.is_some(name(part)),
                vec![handling, StmtKind::Try(attempt).at(span)],
            ));
        }
        (self.frame.in_loop, self.frame.in_group_handler) = outer;
        block.push(note(rest));
        let combined = Expr::routine(Routine::CombineGroups, [name(caught), name(raised)], span);
        let combined = self.hold(combined, &mut block);
        block.push(Stmt::when(self.is_some(name(combined)), vec![reraise(combined, span)]));
        block
    }

    pub(super) fn is_some(&mut self, value: Expr) -> Expr {
        let span = value.span;
        Expr::operation(Operation::Is, [value, self.none(span)], span).negated()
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
        StmtKind::Try(attempt(body, caught, first_fitting(vec![(test, handler)], caught, span)))
            .at(span)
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
        body.extend(self.with_statement(statement, inner));

        let caught = self.temporary();
        let operands = [exit, caught].map(|it| Expr::name(it, span));
        let swallows = settle(self, Expr::routine(Routine::ExitContext, operands, span));
        let leave = Expr::call(Expr::name(exit, span), [(); 3].map(|()| self.none(span)), span);
        let leave = settle(self, leave);
        let mut attempt = attempt(
            body,
            caught,
            vec![Stmt::when(swallows.negated(), vec![reraise(caught, span)])],
        );
        attempt.catches_import_error = names_import_error(&item.context_expr);
        attempt.on_leave = vec![leave.discarded()];
        block.push(StmtKind::Try(attempt).at(span));
        block
    }
}

fn reraise(exception: SymbolId, span: Span) -> Stmt {
    Expr::routine(Routine::Reraise, [Expr::name(exception, span)], span).discarded()
}

fn first_fitting(arms: Vec<(Expr, Block)>, caught: SymbolId, span: Span) -> Block {
    vec![StmtKind::If { arms, otherwise: vec![reraise(caught, span)] }.at(span)]
}

fn attempt(body: Block, caught: SymbolId, handler: Block) -> Box<Try> {
    let (on_leave, otherwise) = Default::default();
    Box::new(Try { body, catches_import_error: false, caught, handler, on_leave, otherwise })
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

/// At most how many paths lead to its `finally` block: its end, an exception, and each jump.
fn ways_out(statement: &ast::StmtTry) -> usize {
    struct Ways(usize);

    impl StatementVisitor<'_> for Ways {
        fn visit_stmt(&mut self, statement: &ast::Stmt) {
            match statement {
                ast::Stmt::Return(_) | ast::Stmt::Break(_) | ast::Stmt::Continue(_) => self.0 += 1,
                ast::Stmt::FunctionDef(_) | ast::Stmt::ClassDef(_) => {}
                _ => walk_stmt(self, statement),
            }
        }
    }

    let mut ways = Ways(2);
    ways.visit_body(&statement.body);
    statement.handlers.iter().for_each(|handler| ways.visit_except_handler(handler));
    ways.visit_body(&statement.orelse);
    ways.0
}
