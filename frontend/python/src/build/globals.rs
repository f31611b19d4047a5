//! Globals, the builtins behind them, and the names that are neither.

use davit_frontend::{Diagnostic, Severity, Span};
use davit_midend::ir::Value;

use super::Frame;
use crate::hir::{Binding, ConstId, ModuleId, Operation};
use crate::imports::standard;
use crate::tree::{Expr, ExprKind, Place, ScopeId, ScopeKind, Scopes, SymbolId};

/// The builtins that can reach an attribute whose name the program never spells out.
pub const REFLECTIVE: [&str; 4] = ["getattr", "hasattr", "dir", "vars"];

/// Python 2's builtins, and what took their places.
const RENAMED: [(&str, &str); 6] = [
    ("xrange", "range"),
    ("raw_input", "input"),
    ("unicode", "str"),
    ("basestring", "str"),
    ("unichr", "chr"),
    ("long", "int"),
];

impl<'a> Frame<'_, 'a, '_> {
    /// A global's value, or nothing.
    pub(super) fn peek_global(&mut self, module: ModuleId, name: &str) -> Value {
        let global = self.world.global(module, name);
        self.emit(Operation::LoadGlobal(global), &[])
    }

    pub(super) fn store_global(&mut self, name: &str, value: Value) {
        let global = self.world.global(self.module, name);
        self.emit(Operation::StoreGlobal(global), &[value]);
    }

    /// Keeps the value in a global of a module that programs cannot name.
    pub(super) fn once(&mut self, value: &'a Expr) -> Value {
        let name = format!("%{}", self.world.globals.len());
        let global = self.world.global(self.world.hidden_module(), &name);
        let kept = self.emit(Operation::LoadGlobal(global), &[]);
        let is_first_time = self.is_nothing(kept);
        let make = |this: &mut Self| {
            this.flow.ir.set_cold(this.flow.ir.current_block());
            let value = this.expression(value);
            this.emit(Operation::StoreGlobal(global), &[value]);
            value
        };
        self.choose(is_first_time, make, |this| this.check_bound(Binding::Global, &name, kept))
    }

    /// The modules in which the program may bind `name`, in the order that they are searched.
    fn binders(&self, name: &str) -> Vec<ModuleId> {
        let (bindings, program) = (&self.world.bindings, &*self.world.program);
        let own = bindings.may_bind(self.module, name, program).then_some(self.module);
        let builtins = self.world.modules.get("builtins");
        own.into_iter().chain(builtins.filter(|&it| bindings.may_set(it, name, program))).collect()
    }

    /// The name that `expression` is, if it can only mean a builtin.
    pub(super) fn builtin_name(&self, expression: &Expr) -> Option<&'a str> {
        let ExprKind::Name(symbol) = expression.kind else { return None };
        let symbol = &self.scopes[symbol];
        let is_global = matches!(symbol.place, Place::Global | Place::Namespace(None));
        (is_global && !symbol.is_bound && self.binders(&symbol.name).is_empty())
            .then_some(&symbol.name)
    }

    pub(super) fn builtin(&mut self, name: &str) -> Option<Value> {
        let operation = self.world.builtins.get(name)?.load(self.world.program);
        self.world.program.is_reflective |= REFLECTIVE.contains(&name);
        Some(self.emit(operation, &[]))
    }

    pub(super) fn load_global(&mut self, symbol: SymbolId, span: Span) -> Value {
        let name = &self.scopes[symbol].name;
        let mut binders = self.binders(name);
        if binders.is_empty() && !self.world.builtins.contains_key(&**name) {
            self.report_unbound(symbol, span);
            binders.push(self.module);
        }
        self.search(&binders, name)
    }

    fn search(&mut self, binders: &[ModuleId], name: &str) -> Value {
        let Some((&first, rest)) = binders.split_first() else {
            return self.builtin(name).expect("the search ends here only for a builtin");
        };
        let value = self.peek_global(first, name);
        let check = |this: &mut Self| this.check_bound(Binding::Global, name, value);
        if rest.is_empty() && !self.world.builtins.contains_key(name) {
            return check(self);
        }
        let is_unbound = self.is_nothing(value);
        self.choose(is_unbound, |this| this.search(rest, name), check)
    }

    fn report_unbound(&mut self, id: SymbolId, span: Span) {
        let symbol = &self.scopes[id];
        if symbol.is_bound || !self.world.reported.insert((self.module, symbol.name.clone())) {
            return;
        }
        let diagnostic = match &*symbol.name {
            name @ ("eval" | "exec" | "compile" | "__import__") => {
                Diagnostic::error(span, format!("`{name}` is not supported")).note(
                    "a compiled program holds no compiler: all of its code is fixed ahead of time",
                )
            }
            name @ ("globals" | "locals") => Diagnostic::error(
                span,
                format!("`{name}` is supported only as the call `{name}()`"),
            ),
            name if standard::is_builtin(name) => {
                Diagnostic::error(span, format!("the builtin `{name}` is not supported"))
            }
            _ if self.world.bindings.is_open(self.module) => return,
            name => {
                let warning =
                    Diagnostic::warning(span, format!("`{name}` is not defined anywhere"));
                self.advise(warning.label(span, "this raises `NameError` when it is reached"), id)
            }
        };
        self.world.context.report(diagnostic);
    }

    /// Warns of `module.name` where the module is native and has no such member.
    pub(super) fn check_member(&mut self, object: &Expr, name: ConstId, span: Span) -> Option<()> {
        let (scopes, world) = (self.scopes, &mut *self.world);
        let ExprKind::Name(symbol) = object.kind else { return None };
        let binder = match scopes[symbol].place {
            Place::Variable(variable) => variable,
            _ => *scopes[Scopes::MODULE].symbols.get(&scopes[symbol].name)?,
        };
        let module = scopes[binder].module.as_deref().filter(|it| standard::is_native(it))?;
        let (id, name) = (world.modules.get(module)?, world.program.text(name));
        let is_known = name.starts_with("__")
            || world.bindings.names(id).contains(&*name)
            || world.bindings.is_stored(&name);
        if !is_known && world.reported.insert((id, name.as_str().into())) {
            world.context.report(standard::missing_member(Severity::Warning, module, &name, span));
        }
        Some(())
    }

    fn advise(&self, warning: Diagnostic, symbol: SymbolId) -> Diagnostic {
        let (scopes, name) = (self.scopes, &*self.scopes[symbol].name);
        if let Some((_, new)) = RENAMED.iter().find(|(old, _)| *old == name) {
            return warning.help(format!("Python 3 calls it `{new}`"));
        }
        if standard::is_native(name) {
            return warning.help(format!("add `import {name}`"));
        }
        let own = scopes[symbol].scope;
        let is_visible = |&scope: &ScopeId| scope == own || scopes[scope].kind != ScopeKind::Class;
        let symbols =
            scopes.enclosing(own).filter(is_visible).flat_map(|it| scopes[it].symbols.values());
        let locals = symbols.map(|&it| &scopes[it]).filter(|it| it.is_bound).map(|it| &*it.name);
        let globals = self.world.bindings.names(self.module).iter().map(|name| &**name);
        let builtins = self.world.builtins.keys().copied().chain(["True", "False", "None"]);
        standard::suggest(warning, name, locals.chain(globals).chain(builtins))
    }
}
