//! Assignment and deletion.

use davit_python_abi::routines::Routine;
use ruff_python_ast as ast;

use super::Desugarer;
use super::dataclasses::DEFAULTS;
use super::expressions::binary_operator;
use crate::hir::Operation;
use crate::tree::{Block, Expr, Name, ScopeKind, Stmt, StmtKind, Target};

impl Desugarer<'_> {
    /// `x = y = value` becomes `%1 = value; x = %1; y = %1`.
    pub(super) fn assignment(
        &mut self,
        targets: &[ast::Expr],
        value: &ast::Expr,
        block: &mut Block,
    ) {
        let value = self.expression(value);
        let span = value.span;
        if let [target] = targets {
            return block.push(StmtKind::Assign(self.target(target), value).at(span));
        }
        let held = self.hold(value, block);
        for target in targets {
            block.push(StmtKind::Assign(self.target(target), Expr::name(held, span)).at(span));
        }
    }

    /// `a[i] += value` becomes `%1 = a; %2 = i; %1[%2] = (%1[%2] += value)`.
    pub(super) fn augmented_assignment(
        &mut self,
        statement: &ast::StmtAugAssign,
        block: &mut Block,
    ) {
        let span = self.span(statement);
        let (target, current) = match self.target(&statement.target) {
            Target::Name(symbol) => {
                (Target::Name(symbol), Expr::name(symbol, self.span(&*statement.target)))
            }
            Target::Store(store, operands, span) => {
                let load = match store {
                    Operation::SetAttribute(name) => Operation::GetAttribute(name),
                    _ => Operation::Routine(Routine::GetItem),
                };
                let held: Vec<_> = operands.into_iter().map(|it| self.hold(it, block)).collect();
                let operands = || held.iter().map(|&it| Expr::name(it, span)).collect::<Vec<_>>();
                (Target::Store(store, operands(), span), Expr::operation(load, operands(), span))
            }
            Target::Unpack { .. } => unreachable!("the parser refuses this target"),
        };
        let operation = Operation::InPlace(binary_operator(statement.op));
        let value = Expr::operation(operation, [current, self.expression(&statement.value)], span);
        block.push(StmtKind::Assign(target, value).at(span));
    }

    pub(super) fn annotated_assignment(
        &mut self,
        statement: &ast::StmtAnnAssign,
        block: &mut Block,
    ) {
        if let ast::Expr::Name(name) = &*statement.target
            && statement.simple
            && self.scopes[self.scope].kind != ScopeKind::Module
        {
            let symbol = self.bind(&name.id);
            if self.scopes[symbol].declaration.is_some() {
                let message = format!("annotated name `{}` cannot be global or nonlocal", name.id);
                self.invalid(self.span(name), message);
            }
        }
        match (&statement.value, &*statement.target) {
            (Some(value), ast::Expr::Name(name))
                if self.frame.is_dataclass && self.is_field_call(value) =>
            {
                let (value, span) = (self.expression(value), self.span(name));
                let operands = [self.read(DEFAULTS, span), self.string(&name.id, span), value];
                block.push(Expr::routine(Routine::SetItem, operands, span).discarded());
            }
            (Some(value), target) => self.assignment(std::slice::from_ref(target), value, block),
            (None, ast::Expr::Name(_)) => {}
            (None, target) => {
                if let Target::Store(_, operands, _) = self.target(target) {
                    block.extend(operands.into_iter().map(Expr::discarded));
                }
            }
        }
    }

    /// `name := value`, which binds outside any comprehension.
    pub(super) fn named_expression(&mut self, expression: &ast::ExprNamed) -> Expr {
        let (span, mut block) = (self.span(expression), Block::new());
        let value = self.expression(&expression.value);
        let held = self.hold(value, &mut block);
        self.check(|checker, this| checker.visit_expr(&expression.target, this));
        if let ast::Expr::Name(target) = &*expression.target {
            let name = self.mangle(&target.id);
            self.scopes.bind(self.statement_scope, name.clone());
            block.push(Stmt::assign(self.scopes.mention(self.scope, name), Expr::name(held, span)));
        }
        Expr::name(held, span).after(block)
    }

    pub(super) fn target(&mut self, target: &ast::Expr) -> Target {
        self.check(|checker, this| checker.visit_expr(target, this));
        let span = self.span(target);
        match target {
            ast::Expr::Name(name) => Target::Name(self.bind(&name.id)),
            ast::Expr::Attribute(it) => {
                let name = self.mangle(&it.attr);
                let store = Operation::SetAttribute(self.program.intern_str(&name));
                self.note_store(&it.value, Some(name));
                Target::Store(store, vec![self.expression(&it.value)], self.span(&it.attr))
            }
            ast::Expr::Subscript(it) => {
                let operands = vec![self.expression(&it.value), self.expression(&it.slice)];
                Target::Store(Operation::Routine(Routine::SetItem), operands, span)
            }
            ast::Expr::Tuple(ast::ExprTuple { elts: parts, .. })
            | ast::Expr::List(ast::ExprList { elts: parts, .. }) => {
                let star = parts.iter().position(ast::Expr::is_starred_expr);
                let targets = parts.iter().map(|part| self.target(unstarred(part))).collect();
                Target::Unpack { targets, star, span }
            }
            _ => {
                self.invalid(span, "starred assignment target must be in a list or tuple");
                Target::Name(self.temporary())
            }
        }
    }

    pub(super) fn deletion(&mut self, target: &ast::Expr, block: &mut Block) {
        self.check(|checker, this| checker.visit_expr(target, this));
        let span = self.span(target);
        let (routine, operands) = match target {
            ast::Expr::Name(name) => {
                let symbol = self.scopes.delete(self.scope, self.mangle(&name.id));
                return block.push(StmtKind::Delete(symbol).at(span));
            }
            ast::Expr::Tuple(ast::ExprTuple { elts: parts, .. })
            | ast::Expr::List(ast::ExprList { elts: parts, .. }) => {
                return parts.iter().for_each(|part| self.deletion(part, block));
            }
            ast::Expr::Attribute(it) => {
                let name = self.string(&self.mangle(&it.attr), span);
                (Routine::DeleteAttribute, [self.expression(&it.value), name])
            }
            ast::Expr::Subscript(it) => {
                (Routine::DeleteItem, [self.expression(&it.value), self.expression(&it.slice)])
            }
            _ => return block.push(self.invalid(span, "this cannot be deleted").discarded()),
        };
        block.push(Expr::routine(routine, operands, span).discarded());
    }

    /// Notes a store that might add a global to a module: to the attribute `name`, or to any.
    /// A method's receiver is taken not to be a module.
    pub(super) fn note_store(&mut self, object: &ast::Expr, name: Option<Name>) {
        let object = object.as_name_expr().map(|object| object.id.as_str());
        if self.frame.is_method && object.is_some() && object == self.frame.receiver.as_deref() {
            return;
        }
        self.stores.is_open |= name.is_none();
        self.stores.names.extend(name);
    }
}

pub(super) fn unstarred(expression: &ast::Expr) -> &ast::Expr {
    expression.as_starred_expr().map_or(expression, |starred| &starred.value)
}
