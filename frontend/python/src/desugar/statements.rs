//! Statements.

use davit_frontend::Span;
use davit_python_abi::classes::BuiltinClass;
use davit_python_abi::routines::Routine;
use ruff_python_ast as ast;
use ruff_text_size::Ranged;

use super::{Desugarer, FrameKind};
use crate::hir::Operation;
use crate::tree::{Block, Declaration, Expr, ExprKind, ScopeKind, Stmt, StmtKind, Target};

impl Desugarer<'_> {
    pub(super) fn block(&mut self, statements: &[ast::Stmt]) -> Block {
        let mut block = Block::new();
        for statement in statements {
            let (first, needs) = (block.len(), self.needs(statement));
            self.statement(statement, &mut block);
            if !needs.is_empty() {
                let body = block.split_off(first);
                block.push(StmtKind::Optional { needs, body }.at(self.span(statement)));
            }
        }
        block
    }

    fn statement(&mut self, statement: &ast::Stmt, block: &mut Block) {
        self.check(|checker, this| checker.visit_stmt(statement, this));
        let span = self.span(statement);
        self.note_class_type(statement);
        match statement {
            ast::Stmt::Pass(_) | ast::Stmt::IpyEscapeCommand(_) => {}
            // Docstrings and the like must not keep their text in the program.
            ast::Stmt::Expr(it) if it.value.is_literal_expr() => {}
            ast::Stmt::Expr(it) => block.push(self.expression(&it.value).discarded()),
            ast::Stmt::Assign(it) => self.assignment(&it.targets, &it.value, block),
            ast::Stmt::AugAssign(it) => self.augmented_assignment(it, block),
            ast::Stmt::AnnAssign(it) => self.annotated_assignment(it, block),
            ast::Stmt::Delete(it) => it.targets.iter().for_each(|it| self.deletion(it, block)),
            ast::Stmt::Global(it) => self.declaration(&it.names, Declaration::Global),
            ast::Stmt::Nonlocal(it) => self.declaration(&it.names, Declaration::Nonlocal),
            ast::Stmt::Import(it) => self.import(it, block),
            ast::Stmt::ImportFrom(it) => self.import_from(it, block),
            ast::Stmt::FunctionDef(it) => block.push(self.function_definition(it)),
            ast::Stmt::ClassDef(it) => block.push(self.class_definition(it)),
            ast::Stmt::TypeAlias(it) => block.push(self.type_alias(it)),
            ast::Stmt::If(it) => block.push(self.conditional(it).at(span)),
            ast::Stmt::Match(it) => self.match_statement(it, block),
            ast::Stmt::Try(it) => block.extend(self.try_statement(it)),
            ast::Stmt::With(it) => block.extend(self.with_statement(it, &it.items)),
            ast::Stmt::While(it) => {
                let (test, body) = (self.expression(&it.test), self.loop_body(&it.body));
                let otherwise = self.block(&it.orelse);
                block.push(StmtKind::While { test, body, otherwise }.at(span));
            }
            ast::Stmt::For(it) => {
                let source = self.loop_source(&it.iter, it.is_async);
                let (target, body) = (self.target(&it.target), self.loop_body(&it.body));
                let otherwise = self.block(&it.orelse);
                block.extend(self.for_loop(it.is_async, target, source, body, otherwise));
            }
            ast::Stmt::Break(_) if self.frame.in_loop => block.push(StmtKind::Break.at(span)),
            ast::Stmt::Continue(_) if self.frame.in_loop => block.push(StmtKind::Continue.at(span)),
            ast::Stmt::Break(_) | ast::Stmt::Continue(_) => {}
            ast::Stmt::Return(_) if self.frame.in_group_handler => {
                self.invalid(span, "`return` cannot leave an `except*` clause");
            }
            ast::Stmt::Return(it) => {
                block.push(StmtKind::Return(self.or_none(it.value.as_deref(), span)).at(span));
            }
            ast::Stmt::Raise(it) => {
                let raise = match &it.exc {
                    None => Expr::routine(Routine::ReraiseHandled, [], span),
                    Some(exception) => {
                        let exception = self.expression(exception);
                        let cause = self.or_nothing(it.cause.as_deref(), span);
                        Expr::routine(Routine::Raise, [exception, cause], span)
                    }
                };
                block.push(raise.discarded());
            }
            ast::Stmt::Assert(it) => {
                let test = self.expression(&it.test);
                let message = it.msg.as_deref().map(|message| self.expression(message));
                let raise = raise_builtin(BuiltinClass::AssertionError, message, test.span);
                block.push(Stmt::when(test.negated(), vec![raise]));
            }
        }
    }

    fn conditional(&mut self, statement: &ast::StmtIf) -> StmtKind {
        let mut arms = vec![(self.test(&statement.test), self.block(&statement.body))];
        let mut otherwise = Block::new();
        for clause in &statement.elif_else_clauses {
            match &clause.test {
                Some(test) => arms.push((self.test(test), self.block(&clause.body))),
                None => otherwise = self.block(&clause.body),
            }
        }
        StmtKind::If { arms, otherwise }
    }

    /// Settles the two tests that keep imports from running.
    fn test(&mut self, test: &ast::Expr) -> Expr {
        let span = self.span(test);
        if self.imported_name(test).is_some_and(|name| name == "typing.TYPE_CHECKING") {
            return self.boolean(false, span);
        }
        let is_about_main = matches!(
            &self.source[test.range()],
            "__name__ == \"__main__\"" | "__name__ == '__main__'"
        );
        if is_about_main
            && self.frame.kind == FrameKind::Module
            && self.binder("__name__").is_none()
        {
            return self.boolean(self.identity.name == "__main__", span);
        }
        self.expression(test)
    }

    fn loop_body(&mut self, body: &[ast::Stmt]) -> Block {
        let outer = std::mem::replace(&mut self.frame.in_loop, true);
        // Polling costs speed, so only code that shows an interest in signals does it.
        let polls = self.frame.catches_interrupt || self.imports_signal;
        let poll = |first| Expr::routine(Routine::CheckSignals, [], self.span(first)).discarded();
        let mut block = Block::from_iter(body.first().filter(|_| polls).map(poll));
        block.extend(self.block(body));
        self.frame.in_loop = outer;
        block
    }

    pub(super) fn loop_source(&mut self, iterable: &ast::Expr, is_async: bool) -> Expr {
        let routine = if is_async { Routine::AsyncIterate } else { Routine::LoopSource };
        let value = match iterable {
            ast::Expr::Set(set) => self.set(&set.elts, self.span(set), true),
            _ => self.expression(iterable),
        };
        Expr::routine(routine, [value], self.span(iterable))
    }

    pub(super) fn for_loop(
        &mut self,
        is_async: bool,
        target: Target,
        source: Expr,
        mut body: Block,
        otherwise: Block,
    ) -> Block {
        let span = source.span;
        if !is_async {
            return vec![StmtKind::For { target, source, body, otherwise }.at(span)];
        }
        let mut block = Block::new();
        let iterator = Expr::name(self.hold(source, &mut block), span);
        let (item, has_item) = (self.temporary(), self.temporary());
        let next = self.awaited(Expr::routine(Routine::AsyncNext, [iterator], span));
        let fetch =
            vec![Stmt::assign(item, next), Stmt::assign(has_item, self.boolean(true, span))];
        let finish = vec![Stmt::assign(has_item, self.boolean(false, span))];
        let fetch = self.catching(BuiltinClass::StopAsyncIteration, fetch, finish, span);
        block.push(Stmt::assign(item, self.none(span)));
        body.insert(0, StmtKind::Assign(target, Expr::name(item, span)).at(span));
        let test = Expr::name(has_item, span).after(vec![fetch]);
        block.push(StmtKind::While { test, body, otherwise }.at(span));
        block
    }

    fn declaration(&mut self, names: &[ast::Identifier], declaration: Declaration) {
        let keyword = match declaration {
            Declaration::Global => "global",
            Declaration::Nonlocal => "nonlocal",
        };
        for name in names {
            let (id, span) = (self.scopes.mention(self.scope, self.mangle(name)), self.span(name));
            let symbol = &self.scopes[id];
            let fault = match symbol.declaration {
                Some((earlier, _)) if earlier != declaration => "both nonlocal and global".into(),
                _ if symbol.is_bound => format!("bound before its {keyword} declaration"),
                _ if symbol.is_read => format!("used before its {keyword} declaration"),
                _ if declaration == Declaration::Nonlocal
                    && self.scopes[self.scope].kind == ScopeKind::Module =>
                {
                    continue;
                }
                _ => {
                    self.scopes.declare(id, declaration, span);
                    continue;
                }
            };
            self.invalid(span, format!("`{name}` is {fault}"));
        }
    }
}

pub(super) fn raise_builtin(class: BuiltinClass, message: Option<Expr>, span: Span) -> Stmt {
    let exception =
        Expr::call(Expr::operation(Operation::BuiltinClass(class), [], span), message, span);
    Expr::routine(Routine::Raise, [exception, ExprKind::Nothing.at(span)], span).discarded()
}
