//! Calls, among them those of the builtins that look at their caller's frame.

use davit_midend::ir::Value;
use davit_python_abi::classes::BuiltinClass;
use davit_python_abi::routines::Routine;

use super::Frame;

use crate::hir::{Binding, ConstId, Constant, Operation};
use crate::tree::{Expr, ExprKind, Place, ScopeId, ScopeKind};

impl<'a> Frame<'_, 'a, '_> {
    /// The name and arguments of a call of a builtin, and whether the last is `start=`. Calls with
    /// any other keyword do not count.
    pub(super) fn builtin_call(&self, call: &'a Expr) -> Option<(&'a str, &'a [Expr], bool)> {
        let ExprKind::Operation(Operation::Call(names), operands) = &call.kind else { return None };
        let program = &self.world.program;
        let has_start = match names.map(|names| program.constant(names)) {
            None => false,
            Some(Constant::Tuple(names))
                if names.len() == 1 && program.text(names[0]) == "start" =>
            {
                true
            }
            Some(_) => return None,
        };
        // These exist only as calls, so a write that the compiler cannot see does not hide them.
        let reads_scope = match operands[..] {
            [Expr { kind: ExprKind::Name(symbol), .. }] => {
                Some(&*self.scopes[symbol].name).filter(|name| {
                    let is_own = self.world.bindings.names(self.module).contains(*name);
                    matches!(*name, "vars" | "dir")
                        && !is_own
                        && matches!(self.scopes[symbol].place, crate::tree::Place::Global)
                })
            }
            _ => None,
        };
        Some((self.builtin_name(&operands[0]).or(reads_scope)?, &operands[1..], has_start))
    }

    pub(super) fn call(
        &mut self,
        call: &'a Expr,
        names: Option<ConstId>,
        operands: &'a [Expr],
    ) -> Value {
        let (callee, arguments) = operands.split_first().expect("a call has a callee");
        let (operation, mut values) = match (&callee.kind, self.builtin_call(call)) {
            (ExprKind::Function(code, _), _)
                if &*code.name == "<genexpr>"
                    && arguments[0]
                        .operands_of(Operation::Routine(Routine::LoopSource))
                        .is_some() =>
            {
                let source = self.start_first_loop(code, &arguments[0]);
                let function = self.expression(callee);
                self.at(call.span);
                return self.emit(Operation::Call(None), &[function, source]);
            }
            (ExprKind::Operation(Operation::GetAttribute(method), base), _)
                if let ([_, items], None) = (arguments, names)
                    && items.operands_of(Operation::Routine(Routine::NewTuple)).is_some()
                    && self.is_builtin_class(&base[0], BuiltinClass::Tuple)
                    && self.world.program.text(*method) == "__new__" =>
            {
                let operands = self.expressions(arguments);
                self.at(call.span);
                return self.routine(Routine::NewRecord, &operands);
            }
            (_, Some(("float", [text], false))) if let Some(number) = self.infinity(text) => {
                return self.constant(Constant::Float(number.to_bits()));
            }
            (_, Some(("globals", [], _))) => return self.globals(),
            (&ExprKind::Name(symbol), Some(("locals" | "vars", [], _))) => {
                return self.locals(self.scopes[symbol].scope);
            }
            (&ExprKind::Name(symbol), Some(("dir", [], _))) => {
                let (names, locals) =
                    (self.routine(Routine::NewList, &[]), self.locals(self.scopes[symbol].scope));
                self.routine(Routine::ListExtend, &[names, locals]);
                let sort = self.world.program.intern_str("sort");
                let sort = self.emit(Operation::LoadMethod(sort), &[names]);
                self.emit(Operation::CallMethod(None), &[sort, names]);
                return names;
            }
            (ExprKind::Operation(Operation::GetAttribute(method), class), _)
                if let ([object, name, value], None) = (arguments, names)
                    && self.is_builtin_class(&class[0], BuiltinClass::Object)
                    && self.world.program.text(*method) == "__setattr__"
                    && let Some(name @ Constant::Str(_)) = self.constant_of(name).cloned() =>
            {
                let name = self.world.program.intern(name);
                let operands = [self.expression(object), self.expression(value)];
                self.at(call.span);
                return self.emit(Operation::SetOwnAttribute(name), &operands);
            }
            (ExprKind::Operation(Operation::GetAttribute(name), receiver), _) => {
                self.check_member(&receiver[0], *name, callee.span);
                let (load, operands) = match self.super_arguments(&receiver[0]) {
                    Some(arguments) => {
                        (Operation::LoadSuperMethod(*name), self.expressions(arguments))
                    }
                    None => (Operation::LoadMethod(*name), self.expressions(receiver)),
                };
                self.at(callee.span);
                (
                    Operation::CallMethod(names),
                    vec![self.emit(load, &operands), operands[operands.len() - 1]],
                )
            }
            _ => (Operation::Call(names), vec![self.expression(callee)]),
        };
        values.extend(self.expressions(arguments));
        self.at(call.span);
        self.emit(operation, &values)
    }

    /// Python has no literal for it.
    fn infinity(&self, text: &Expr) -> Option<f64> {
        let mut spellings = [("inf", f64::INFINITY), ("-inf", f64::NEG_INFINITY)].into_iter();
        spellings.find(|it| self.constant_of(text) == Some(&Constant::str(it.0))).map(|it| it.1)
    }

    fn is_builtin_class(&self, expression: &Expr, class: BuiltinClass) -> bool {
        self.builtin_name(expression) == Some(class.name())
            || expression.operands_of(Operation::BuiltinClass(class)).is_some()
    }

    /// The class and the receiver, if `call` is one of the builtin `super`.
    fn super_arguments(&self, call: &'a Expr) -> Option<&'a [Expr]> {
        match (&call.kind, self.builtin_call(call)) {
            (ExprKind::ImplicitSuper(parts), _) => {
                self.builtin_name(&parts[0]).map(|_| &parts[1..])
            }
            (_, Some(("super", arguments @ [_, _], false))) => Some(arguments),
            _ => None,
        }
    }

    /// The arguments are passed only if the name still means the builtin.
    pub(super) fn implicit_super(&mut self, parts: &'a [Expr; 3]) -> Value {
        let callee = self.expression(&parts[0]);
        let with_arguments = |this: &mut Self| {
            let operands = [callee, this.expression(&parts[1]), this.expression(&parts[2])];
            this.emit(Operation::Call(None), &operands)
        };
        if self.builtin_name(&parts[0]).is_some() {
            return with_arguments(self);
        }
        let builtin = self.emit(Operation::BuiltinClass(BuiltinClass::Super), &[]);
        let is_builtin = self.emit(Operation::Is, &[callee, builtin]);
        self.choose(is_builtin, with_arguments, |this| this.emit(Operation::Call(None), &[callee]))
    }

    fn globals(&mut self) -> Value {
        let module = self.emit(Operation::ImportModule(self.module), &[]);
        // Every use of a mapping starts with its `keys`, which are linked only if named.
        self.world.program.intern_str("keys");
        let name = self.world.program.intern_str("__dict__");
        self.emit(Operation::GetAttribute(name), &[module])
    }

    /// In a function, a new dictionary of the variables that are bound.
    fn locals(&mut self, scope: ScopeId) -> Value {
        let scopes = self.scopes;
        match scopes[scope].kind {
            ScopeKind::Module => return self.globals(),
            ScopeKind::Class => return self.namespace().1,
            _ => {}
        }
        let dict = self.routine(Routine::NewDict, &[]);
        let own: Vec<_> =
            scopes.enclosing(scope).take_while(|&it| scopes[it].frame == self.scope).collect();
        for &symbol in own.iter().rev().flat_map(|&scope| scopes[scope].symbols.values()) {
            let Place::Variable(variable) = scopes[symbol].place else { continue };
            let (name, value) = (&scopes[symbol].name, self.peek(variable));
            self.if_bound(value, |this| {
                let operands =
                    [dict, this.string(name), this.check_bound(Binding::Local, name, value)];
                this.routine(Routine::SetItem, &operands);
            });
        }
        dict
    }
}
