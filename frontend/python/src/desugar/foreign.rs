//! The decorators that join a function to C, and calls of imported nodes.

use ruff_python_ast as ast;
use ruff_text_size::Ranged;

use super::Desugarer;
use crate::foreign::{Direction, FOREIGN_PREFIX};
use crate::hir::{Callee, Foreign, ForeignId, Operation, Prototype};
use crate::tree::{Block, Expr, StmtKind};

/// What a decorator does to the definition under it.
pub(super) enum Decorator {
    Call(Expr),
    Export(Prototype),
    /// It has replaced the body, and does nothing more.
    Extern(Prototype),
}

impl Desugarer<'_> {
    pub(super) fn decorator(&mut self, decorator: &ast::Decorator) -> Decorator {
        let declared =
            self.generated_at.is_none().then(|| self.declarations.remove(&decorator.start()));
        match declared.flatten() {
            Some((Direction::Export, prototype)) => Decorator::Export(prototype),
            Some((Direction::Extern, prototype)) => Decorator::Extern(prototype),
            None => {
                let callee = decorator
                    .expression
                    .as_call_expr()
                    .map_or(&decorator.expression, |it| &it.func);
                let name = self.imported_name(callee).filter(|name| Direction::of(name).is_some());
                Decorator::Call(match name {
                    Some(name) => self.invalid(
                        self.span(decorator),
                        format!("`@{name}` takes no arguments, and both its function and the import must be at the top level"),
                    ),
                    None => self.expression(&decorator.expression),
                })
            }
        }
    }

    pub(super) fn decorate(&mut self, decorators: Vec<Decorator>, definition: Expr) -> Expr {
        decorators.into_iter().rfold(definition, |value, decorator| match decorator {
            Decorator::Call(callee) => {
                let span = callee.span;
                Expr::call(callee, [value], span)
            }
            Decorator::Export(prototype) => {
                let span = prototype.span;
                Expr::operation(
                    Operation::Export(self.program.exports.push(prototype)),
                    [value],
                    span,
                )
            }
            Decorator::Extern(_) => value,
        })
    }

    pub(super) fn extern_body(&mut self, prototype: &Prototype) -> Block {
        let Prototype { name, span, parameters, result, .. } = prototype;
        let subjects = parameters
            .iter()
            .map(|(parameter, kind)| (*kind, format!("{name}() argument '{parameter}'")));
        let foreign = self.program.add_foreign(Foreign {
            callee: Callee::Symbol(prototype.symbol()),
            memory: None,
            parameters: subjects.collect(),
            result: *result,
            may_print: true,
        });
        let arguments = Vec::from_iter(parameters.iter().map(|(name, _)| self.read(name, *span)));
        vec![
            StmtKind::Return(Expr::operation(Operation::Foreign(foreign), arguments, *span))
                .at(*span),
        ]
    }

    /// Only text that the compiler has written can make such a call.
    pub(super) fn foreign_call(&mut self, call: &ast::ExprCall) -> Option<Expr> {
        let span = self.generated_at?;
        let number = call.func.as_name_expr()?.id.strip_prefix(FOREIGN_PREFIX)?.parse().ok()?;
        let arguments = self.expressions(&call.arguments.args);
        Some(Expr::operation(Operation::Foreign(ForeignId::new(number)), arguments, span))
    }
}
