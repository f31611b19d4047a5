//! `import` statements and `__all__`.

use davit_frontend::{Diagnostic, Span};
use davit_python_abi::classes::BuiltinClass;
use ruff_python_ast as ast;

use super::Desugarer;
use super::statements::raise_builtin;
use crate::tree::{Block, Exports, Expr, ExprKind, Import, Name, Scopes, Stmt, StmtKind};

impl Desugarer<'_> {
    fn request(&mut self, module: Name, span: Span, members: Vec<(Name, Span)>) {
        let is_guarded = self.frame.catches_import_error;
        self.imports.push(Import { module, span, members, is_guarded });
    }

    /// Something that the compiler itself needs from the library.
    pub(super) fn library_member(&mut self, module: &str, member: &str, span: Span) -> Expr {
        self.request(module.into(), span, Vec::new());
        ExprKind::ImportFrom(module.into(), member.into()).at(span)
    }

    pub(super) fn import(&mut self, statement: &ast::StmtImport, block: &mut Block) {
        for alias in &statement.names {
            let (module, span) = (self.mangle(&alias.name), self.span(&alias.name));
            self.request(module.clone(), span, Vec::new());
            let top = module.split('.').next().unwrap_or_default();
            let (name, value) = match (&alias.asname, module.rsplit_once('.')) {
                (Some(name), Some((package, last))) => {
                    (name.as_str(), ExprKind::ImportFrom(package.into(), last.into()))
                }
                (name, _) => (name.as_deref().unwrap_or(top), ExprKind::Import(top.into())),
            };
            if top != &*module {
                block.push(ExprKind::Import(module.clone()).at(span).discarded());
            }
            let symbol = match &value {
                ExprKind::Import(module) => {
                    self.scopes.bind_module(self.scope, self.mangle(name), module.clone())
                }
                _ => self.bind(name),
            };
            block.push(Stmt::assign(symbol, value.at(span)));
        }
    }

    pub(super) fn import_from(&mut self, statement: &ast::StmtImportFrom, block: &mut Block) {
        let span = statement.module.as_ref().map_or(self.span(statement), |it| self.span(it));
        let module = match self.absolute(statement.level, statement.module.as_deref()) {
            Ok(module) if &*module == "__future__" => return,
            Ok(module) => module,
            Err(message) => {
                if !self.frame.catches_import_error {
                    self.report(Diagnostic::error(self.span(statement), message));
                }
                for alias in &statement.names {
                    self.bind(alias.asname.as_ref().unwrap_or(&alias.name));
                }
                let message = Some(self.string(message, span));
                return block.push(raise_builtin(BuiltinClass::ImportError, message, span));
            }
        };
        let mut members = Vec::new();
        for alias in &statement.names {
            let member = self.mangle(&alias.name);
            members.push((member.clone(), self.span(&alias.name)));
            block.push(if &*member == "*" {
                StmtKind::ImportAll(module.clone()).at(span)
            } else {
                let symbol = self.bind(alias.asname.as_ref().unwrap_or(&alias.name));
                Stmt::assign(symbol, ExprKind::ImportFrom(module.clone(), member).at(span))
            });
        }
        self.request(module, span, members);
    }

    /// `dots` counts those that lead the name.
    fn absolute(&self, dots: u32, name: Option<&str>) -> Result<Name, &'static str> {
        let mut parts = Vec::new();
        if dots > 0 {
            if self.package.is_empty() {
                return Err("attempted relative import with no known parent package");
            }
            parts.extend(self.package.split('.'));
            parts.truncate((parts.len() + 1).saturating_sub(dots as usize));
            if parts.is_empty() {
                return Err("attempted relative import beyond top-level package");
            }
        }
        parts.extend(name);
        Ok(parts.join(".").into())
    }

    /// `__all__` is known if its only mention assigns it a list or tuple of strings.
    pub(super) fn exports(&self, suite: &[ast::Stmt]) -> Exports {
        if !self.scopes[Scopes::MODULE].symbols.contains_key("__all__") {
            return Exports::Public;
        }
        let names = suite.iter().find_map(|statement| {
            let (target, value) = match statement {
                ast::Stmt::Assign(it) if it.targets.len() == 1 => (&it.targets[0], &it.value),
                ast::Stmt::AnnAssign(it) => (&*it.target, it.value.as_ref()?),
                _ => return None,
            };
            target.as_name_expr().filter(|name| name.id == "__all__")?;
            let (ast::Expr::List(ast::ExprList { elts, .. })
            | ast::Expr::Tuple(ast::ExprTuple { elts, .. })) = &**value
            else {
                return None;
            };
            elts.iter()
                .map(|name| Some(name.as_string_literal_expr()?.value.to_str().into()))
                .collect()
        });
        let is_only_mention = self.source.matches("__all__").count() == 1;
        names.filter(|_| is_only_mention).map_or(Exports::Computed, Exports::Listed)
    }
}
