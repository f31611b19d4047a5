//! Globals, the builtins behind them, and the names that are neither.

use davit_frontend::{Diagnostic, Severity, Span};
use davit_midend::ir::Value;

use super::Frame;
use crate::hir::{Binding, ConstId, ModuleId, Operation};
use crate::imports::standard::{self, BUILTINS_MODULE, PYTHON_BUILTINS};
use crate::tree::{Expr, ExprKind, Name, Place, ScopeId, ScopeKind, SymbolId};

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
        let bindings = &self.world.bindings;
        let own = bindings.may_bind(self.module, name).then_some(self.module);
        let builtins = self.world.modules.get("builtins");
        own.into_iter().chain(builtins.filter(|&it| bindings.may_set(it, name))).collect()
    }

    /// The name that `expression` is, if it can only mean a builtin.
    pub(super) fn builtin_name(&self, expression: &Expr) -> Option<&'a str> {
        let ExprKind::Name(symbol) = expression.kind else { return None };
        let symbol = &self.scopes[symbol];
        let is_global = matches!(symbol.place, Place::Global | Place::Namespace(None));
        (is_global && !symbol.is_bound && self.binders(&symbol.name).is_empty())
            .then_some(&symbol.name)
    }

    pub(super) fn load_global(&mut self, symbol: SymbolId, span: Span) -> Value {
        let name = &self.scopes[symbol].name;
        let mut binders = self.binders(name);
        if binders.is_empty() && !self.world.builtins.contains_key(&**name) {
            self.report_unbound(symbol, span);
        }
        if binders.is_empty() && !self.is_builtin(name) {
            binders.push(self.module);
        }
        self.search(&binders, name)
    }

    fn is_builtin(&self, name: &str) -> bool {
        let modules = self.world.modules;
        let is_kept = modules.get(BUILTINS_MODULE).is_some_and(|it| modules.reach.wants(it, name));
        self.world.builtins.contains_key(name) || (is_kept && PYTHON_BUILTINS.contains(&name))
    }

    fn search(&mut self, binders: &[ModuleId], name: &str) -> Value {
        let Some((&first, rest)) = binders.split_first() else {
            let Some(builtin) = self.world.builtins.get(name) else {
                return self.import_from(BUILTINS_MODULE, name);
            };
            let operation = builtin.load(self.world.program);
            return self.emit(operation, &[]);
        };
        let value = self.peek_global(first, name);
        let check = |this: &mut Self| this.check_bound(Binding::Global, name, value);
        if rest.is_empty() && !self.is_builtin(name) {
            return check(self);
        }
        let is_unbound = self.is_nothing(value);
        self.choose(is_unbound, |this| this.search(rest, name), check)
    }

    fn report_unbound(&mut self, id: SymbolId, span: Span) {
        let (symbol, modules) = (&self.scopes[id], self.world.modules);
        let is_certain = modules.reach.is_certain_callee(span);
        let is_new = !symbol.is_bound
            && !self.is_annotation
            && self.world.reported.insert((self.module, symbol.name.clone()));
        if !is_new && !is_certain {
            return;
        }
        let refusal = match &*symbol.name {
            "__import__" => return,
            name @ ("eval" | "exec" | "compile") => {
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
            _ if !is_new || self.world.bindings.is_open(self.module) => return,
            name => {
                let warning =
                    Diagnostic::warning(span, format!("`{name}` is not defined anywhere"));
                let warning = self
                    .advise(warning.label(span, "this raises `NameError` when it is reached"), id);
                return self.world.context.report(warning);
            }
        };
        let refusal = modules.refusal(refusal, self.module, is_certain, self.world.context);
        self.world.context.report(refusal);
    }

    /// Warns of `module.name` where the module is davit's own and has no such member.
    pub(super) fn check_member(&mut self, object: &Expr, name: ConstId, span: Span) -> Option<()> {
        let ExprKind::Name(symbol) = object.kind else { return None };
        let (world, module) = (&mut *self.world, self.scopes.module_of(symbol)?);
        let (module, name) = (world.modules.get(module)?, Name::from(world.program.text(name)));
        let is_known =
            world.bindings.names(module).contains(&name) || world.bindings.is_stored(&name);
        if !is_known && !self.is_annotation && world.reported.insert((module, name.clone())) {
            let mut warning = world.modules.missing_member(module, &name, span)?;
            warning.severity = Severity::Warning;
            world.context.report(warning);
        }
        Some(())
    }

    fn advise(&self, warning: Diagnostic, symbol: SymbolId) -> Diagnostic {
        let (scopes, name) = (self.scopes, &*self.scopes[symbol].name);
        if let Some((_, new)) = RENAMED.iter().find(|(old, _)| *old == name) {
            return warning.help(format!("Python 3 calls it `{new}`"));
        }
        if standard::is_native(name) || standard::library_source(name).is_some() {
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
