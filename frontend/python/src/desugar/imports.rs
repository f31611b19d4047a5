//! `import` statements and `__all__`.

use davit_python_abi::classes::BuiltinClass;
use ruff_python_ast as ast;

use super::statements::raise_builtin;
use super::{Desugarer, FrameKind};
use crate::tree::{
    Block, Exports, Expr, ExprKind, Imported, NO_PACKAGE, Name, Need, Scopes, Stmt, StmtKind,
    SymbolId,
};

impl Desugarer<'_> {
    /// The dotted name of what an expression stands for, if it starts with an imported name.
    pub(super) fn imported_name(&self, expression: &ast::Expr) -> Option<String> {
        if let ast::Expr::Attribute(it) = expression {
            return Some(format!("{}.{}", self.imported_name(&it.value)?, it.attr));
        }
        let (Imported::Module(name) | Imported::Member(name)) =
            self.scopes[self.binder(&expression.as_name_expr()?.id)?].imported.as_ref()?;
        Some(name.to_string())
    }

    /// The nearest symbol that has been bound under this name so far.
    pub(super) fn binder(&self, name: &str) -> Option<SymbolId> {
        let scopes = self.scopes.enclosing(self.scope);
        let mut symbols = scopes.filter_map(|scope| self.scopes[scope].symbols.get(name).copied());
        symbols.find(|&symbol| self.scopes[symbol].is_bound)
    }

    pub(super) fn import(&mut self, statement: &ast::StmtImport, block: &mut Block) {
        for alias in &statement.names {
            let (module, span) = (self.mangle(&alias.name), self.span(&alias.name));
            self.imports_signal |= &*module == "signal";
            let top = module.split('.').next().unwrap_or_default();
            let name = self.mangle(alias.asname.as_deref().unwrap_or(top));
            let (value, imported) = match module.rsplit_once('.').filter(|_| alias.asname.is_some())
            {
                Some((package, last)) => (
                    ExprKind::ImportFrom(package.into(), last.into()),
                    Imported::Member(module.clone()),
                ),
                None => (ExprKind::Import(top.into()), Imported::Module(top.into())),
            };
            let packages = (top != &*module).then(|| ExprKind::Import(module.clone()).at(span));
            let mut body = Block::from_iter(packages.map(Expr::discarded));
            let symbol = self.scopes.bind_import(self.scope, name.clone(), imported);
            body.push(Stmt::assign(symbol, value.at(span)));
            let need = if alias.asname.is_some() { Need::Global } else { Need::Read };
            self.push_import(need(name), body, block);
        }
    }

    pub(super) fn import_from(&mut self, statement: &ast::StmtImportFrom, block: &mut Block) {
        let span = self.span(statement);
        let module = match self.absolute(statement.level, statement.module.as_deref()) {
            Ok(module) => module,
            Err(message) => {
                for alias in &statement.names {
                    self.bind(alias.asname.as_ref().unwrap_or(&alias.name));
                }
                let message = Some(self.string(message, span));
                block.push(raise_builtin(BuiltinClass::ImportError, message, span));
                // This is never run, but is reported like any other import that fails.
                return block.push(ExprKind::Import(NO_PACKAGE.into()).at(span).discarded());
            }
        };
        self.imports_signal |= &*module == "signal";
        for alias in &statement.names {
            let (member, span) = (self.mangle(&alias.name), self.span(&alias.name));
            if &*member == "*" {
                self.has_star_import = true;
                block.push(StmtKind::ImportAll(module.clone()).at(span));
                continue;
            }
            let name = self.mangle(alias.asname.as_ref().unwrap_or(&alias.name));
            let imported = Imported::Member(format!("{module}.{member}").into());
            let symbol = self.scopes.bind_import(self.scope, name.clone(), imported);
            let body =
                vec![Stmt::assign(symbol, ExprKind::ImportFrom(module.clone(), member).at(span))];
            self.has_string_annotations |= (&*module, &*name) == ("__future__", "annotations");
            // These have no effect, and programs import much from them only for annotations.
            if matches!(&*module, "__future__" | "typing")
                && self.frame.kind == FrameKind::Module
                && !self.identity.is_standard
            {
                block.push(
                    StmtKind::Optional { needs: vec![Need::Annotation(name)], body }.at(span),
                );
            } else {
                let is_own = module.starts_with('_')
                    || statement.level > 0
                    || module.starts_with(self.identity.name);
                let is_export = is_own
                    || alias.asname.is_some()
                    || self.source.contains(&format!("\"{name}\""));
                let need =
                    if is_export && &*module != "typing" { Need::Global } else { Need::Read };
                self.push_import(need(name), body, block);
            }
        }
    }

    fn push_import(&mut self, need: Need, body: Block, block: &mut Block) {
        if self.identity.is_standard && self.frame.kind == FrameKind::Module {
            let span = body[0].span;
            block.push(StmtKind::Optional { needs: vec![need], body }.at(span));
        } else {
            block.extend(body);
        }
    }

    /// `dots` counts those that lead the name.
    fn absolute(&self, dots: u32, name: Option<&str>) -> Result<Name, &'static str> {
        let mut parts = Vec::new();
        if dots > 0 {
            if self.identity.package.is_empty() {
                return Err("attempted relative import with no known parent package");
            }
            parts.extend(self.identity.package.split('.'));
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
