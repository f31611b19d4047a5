//! Reading, writing and deleting names, wherever they live.

use davit_frontend::Span;
use davit_midend::builder::Variable;
use davit_midend::ir::Value;
use davit_python_abi::routines::Routine;

use super::Frame;
use crate::hir::{Binding, ClassId, Operation};
use crate::tree::{Place, ScopeId, SymbolId};

impl Frame<'_, '_, '_> {
    fn variable(&mut self, id: SymbolId) -> Variable {
        let symbol = &self.scopes[id];
        let name = if symbol.is_temporary() { "" } else { &symbol.name };
        *self.variables.entry(id).or_insert_with(|| self.flow.declare(name, symbol.is_deleted))
    }

    /// Where the name's value is, if that is in no cell or namespace.
    pub(super) fn local(&mut self, symbol: SymbolId) -> Option<Variable> {
        match self.scopes[symbol].place {
            Place::Variable(id) if !self.scopes[id].is_captured => Some(self.variable(id)),
            _ => None,
        }
    }

    /// Makes a scope's variables, all unbound but for the frame's `parameters`.
    pub(super) fn enter(&mut self, scope: ScopeId, parameters: &[SymbolId]) {
        for &symbol in self.scopes[scope].symbols.values() {
            let index = parameters.iter().position(|&parameter| parameter == symbol);
            let is_unbound_already =
                scope == self.scope && index.is_none() && !self.scopes[symbol].is_captured;
            if self.scopes[symbol].place == Place::Variable(symbol) && !is_unbound_already {
                self.create(symbol, index.map(|index| self.flow.ir.param(index + 1)));
            }
        }
    }

    pub(super) fn create(&mut self, symbol: SymbolId, mut value: Option<Value>) {
        if self.scopes[symbol].is_captured {
            let contents = value.unwrap_or_else(|| self.nothing());
            value = Some(self.emit(Operation::NewCell, &[contents]));
        }
        let variable = self.variable(symbol);
        self.flow.assign(variable, value);
    }

    /// The cell of a captured variable.
    pub(super) fn cell(&mut self, symbol: SymbolId) -> Value {
        match self.scopes[self.scope].free.get_index_of(&symbol) {
            Some(index) => {
                self.emit(Operation::ClosureCell(index as u32), &[self.flow.ir.param(0)])
            }
            None => {
                let variable = self.variable(symbol);
                self.flow.ir.read(variable)
            }
        }
    }

    /// The class being defined, and its namespace.
    pub(super) fn namespace(&self) -> (ClassId, Value) {
        (self.class.expect("only a class body has a namespace"), self.flow.ir.param(1))
    }

    /// A variable's value, or nothing.
    pub(super) fn peek(&mut self, symbol: SymbolId) -> Value {
        if self.scopes[symbol].is_captured {
            let cell = self.cell(symbol);
            return self.emit(Operation::LoadCell, &[cell]);
        }
        let variable = self.variable(symbol);
        self.flow.ir.read(variable)
    }

    fn load_variable(&mut self, id: SymbolId) -> Value {
        let (symbol, value) = (&self.scopes[id], self.peek(id));
        let variable = (!symbol.is_captured).then(|| self.variable(id));
        if symbol.is_temporary() || variable.is_some_and(|variable| self.flow.is_bound(variable)) {
            return value;
        }
        let is_own = self.scopes.frame_of(id) == self.scope;
        let value = self.check_bound(
            if is_own { Binding::Local } else { Binding::Free },
            &symbol.name,
            value,
        );
        if let Some(variable) = variable {
            self.flow.assign(variable, Some(value));
        }
        value
    }

    pub(super) fn check_bound(&mut self, binding: Binding, name: &str, value: Value) -> Value {
        let name = self.world.program.intern_str(name);
        self.emit(Operation::CheckBound(binding, name), &[value])
    }

    pub(super) fn load(&mut self, symbol: SymbolId, span: Span) -> Value {
        self.at(span);
        match self.scopes[symbol].place {
            Place::Variable(variable) => self.load_variable(variable),
            Place::Global => self.load_global(symbol, span),
            Place::Namespace(outer) => {
                let (class, namespace) = self.namespace();
                let name = self.world.program.intern_str(&self.scopes[symbol].name);
                let found = self.emit(Operation::FindClassName(class, name), &[namespace]);
                let is_absent = self.emit(Operation::IsAbsent, &[found]);
                let look_further = |this: &mut Self| match outer {
                    Some(variable) => this.load_variable(variable),
                    None => this.load_global(symbol, span),
                };
                self.choose(is_absent, look_further, |this| this.emit(Operation::Present, &[found]))
            }
        }
    }

    pub(super) fn store(&mut self, symbol: SymbolId, value: Value) {
        let name = &self.scopes[symbol].name;
        match self.scopes[symbol].place {
            Place::Variable(variable) => self.set_variable(variable, Some(value)),
            Place::Global => self.store_global(name, value),
            Place::Namespace(_) => {
                let (class, namespace) = self.namespace();
                let name = self.world.program.intern_str(name);
                self.emit(Operation::StoreClassName(class, name), &[namespace, value]);
            }
        }
    }

    fn set_variable(&mut self, symbol: SymbolId, value: Option<Value>) {
        if self.scopes[symbol].is_captured {
            let operands = [self.cell(symbol), value.unwrap_or_else(|| self.nothing())];
            self.emit(Operation::StoreCell, &operands);
        } else {
            let variable = self.variable(symbol);
            self.flow.assign(variable, value);
        }
    }

    pub(super) fn delete(&mut self, symbol: SymbolId) {
        let name = &self.scopes[symbol].name;
        match self.scopes[symbol].place {
            Place::Variable(variable) => {
                self.load_variable(variable);
                self.set_variable(variable, None);
            }
            Place::Global => {
                let value = self.peek_global(self.module, name);
                self.check_bound(Binding::Global, name, value);
                let nothing = self.nothing();
                self.store_global(name, nothing);
            }
            Place::Namespace(_) => {
                let operands = [self.namespace().1, self.string(name)];
                self.routine(Routine::DeleteName, &operands);
            }
        }
    }
}
