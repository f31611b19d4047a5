//! Which statements of the library a program can do without.
//!
//! The library is written so that a definition has no effect other than to bind its name.

use ruff_python_ast::{self as ast, helpers::is_dunder};

use super::{Desugarer, FrameKind};
use crate::tree::Need;

/// The special methods that only Python code calls, and so calls by name.
const CALLED_BY_NAME: [&str; 10] = [
    "__all__",
    "__copy__",
    "__deepcopy__",
    "__getnewargs__",
    "__getnewargs_ex__",
    "__getstate__",
    "__reduce__",
    "__reduce_ex__",
    "__replace__",
    "__setstate__",
];

impl Desugarer<'_> {
    /// With no needs, a statement is always kept.
    pub(super) fn needs(&self, statement: &ast::Stmt) -> Vec<Need> {
        let needs = match self.frame.kind {
            FrameKind::Module if self.identity.is_standard => self.module_needs(statement),
            FrameKind::Class if self.identity.is_standard => {
                method_name(statement).and_then(|name| self.member(name)).map(|need| vec![need])
            }
            _ => None,
        };
        needs.unwrap_or_default()
    }

    fn member(&self, name: &str) -> Option<Need> {
        is_optional(name).then(|| Need::Member(self.mangle(name)))
    }

    fn module_needs(&self, statement: &ast::Stmt) -> Option<Vec<Need>> {
        let global = |name: &str| is_optional(name).then(|| vec![Need::Global(name.into())]);
        let target = match statement {
            ast::Stmt::FunctionDef(it) => return global(&it.name),
            ast::Stmt::ClassDef(it) => return global(&it.name),
            ast::Stmt::Assign(it) if it.targets.len() == 1 => &it.targets[0],
            ast::Stmt::AnnAssign(it) => &it.target,
            ast::Stmt::TypeAlias(it) => &it.name,
            // `Sequence.register(Class)`
            ast::Stmt::Expr(it) => {
                let call = it.value.as_call_expr()?;
                call.func.as_attribute_expr().filter(|it| it.attr.as_str() == "register")?;
                let class = &call.arguments.args.first()?.as_name_expr()?.id;
                // An imported class can be reached without this module's name for it.
                self.binder(class).filter(|&symbol| self.scopes[symbol].imported.is_none())?;
                return global(class);
            }
            _ => return None,
        };
        let ast::Expr::Attribute(attribute) = target else {
            return global(&target.as_name_expr()?.id);
        };
        let owner = &attribute.value.as_name_expr()?.id;
        self.binder(owner).filter(|&symbol| self.scopes[symbol].imported.is_none())?;
        Some(global(owner)?.into_iter().chain(self.member(&attribute.attr)).collect())
    }
}

fn is_optional(name: &str) -> bool {
    !is_dunder(name) || CALLED_BY_NAME.contains(&name)
}

/// The name of a method, or of an alias for one. An abstract method matters even if unused.
fn method_name(statement: &ast::Stmt) -> Option<&str> {
    let is_named = |it: &ast::Expr, test: fn(&str) -> bool| match it {
        ast::Expr::Name(name) => test(&name.id),
        other => other.as_attribute_expr().is_some_and(|it| test(&it.attr)),
    };
    match statement {
        ast::Stmt::FunctionDef(it) => {
            let is_abstract =
                |it: &ast::Decorator| is_named(&it.expression, |it| it == "abstractmethod");
            (!it.decorator_list.iter().any(is_abstract)).then_some(it.name.as_str())
        }
        ast::Stmt::Assign(it) if it.targets.len() == 1 && it.value.is_name_expr() => {
            let name = it.targets[0].as_name_expr()?.id.as_str();
            (name.starts_with(char::is_lowercase)
                && is_named(&it.value, |it| it.starts_with(char::is_lowercase)))
            .then_some(name)
        }
        _ => None,
    }
}
