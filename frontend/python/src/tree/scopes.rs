//! Scopes and their symbols. Names are noted as a module is read, and [`Scopes::resolve`] then
//! says where each one lives.

use std::ops::Index;

use davit_frontend::{Diagnostic, Span};
use index_vec::{IndexVec, define_index_type};
use indexmap::{IndexMap, IndexSet};

use super::Name;

define_index_type! { pub struct ScopeId = u32; }
define_index_type! { pub struct SymbolId = u32; }

/// The variable through which methods find their class.
pub const CLASS_CELL: &str = "__class__";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScopeKind {
    Module,
    Class,
    Function,
    /// A list, set or dictionary comprehension. It runs in the frame of the scope around it.
    Comprehension,
    /// The `[T]` of a generic definition. It too has no frame, but it sees a class around it.
    TypeParameters,
}

#[derive(Debug)]
pub struct Scope {
    pub kind: ScopeKind,
    pub parent: Option<ScopeId>,
    /// The module, class or function whose frame holds this scope's variables.
    pub frame: ScopeId,
    pub symbols: IndexMap<Name, SymbolId>,
    /// For a frame, the variables of outer frames that it or its inner frames use.
    pub free: IndexSet<SymbolId>,
    /// For a class, its `__class__` variable.
    pub class_cell: Option<SymbolId>,
}

/// One name in one scope.
#[derive(Debug)]
pub struct Symbol {
    pub name: Name,
    pub scope: ScopeId,
    pub is_read: bool,
    pub is_bound: bool,
    pub is_deleted: bool,
    /// What an import binds it to, if nothing else in its scope binds it.
    pub imported: Option<Imported>,
    pub declaration: Option<(Declaration, Span)>,
    pub place: Place,
    /// For a variable, whether an inner frame uses it, so that it needs a cell.
    pub is_captured: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Imported {
    Module(Name),
    /// The module's name, a dot, and the member's.
    Member(Name),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Declaration {
    Global,
    Nonlocal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// The variable of the symbol that binds it, in this frame or an outer one.
    Variable(SymbolId),
    /// The module's global, or else a builtin.
    Global,
    /// The namespace of the class being defined, or else this variable, or else a global.
    Namespace(Option<SymbolId>),
}

#[derive(Debug, Default)]
pub struct Scopes {
    scopes: IndexVec<ScopeId, Scope>,
    symbols: IndexVec<SymbolId, Symbol>,
    temporaries: usize,
}

impl Scopes {
    pub const MODULE: ScopeId = ScopeId::from_raw_unchecked(0);

    pub fn add(&mut self, kind: ScopeKind, parent: Option<ScopeId>) -> ScopeId {
        let id = self.scopes.next_idx();
        let frame = match (kind, parent) {
            (ScopeKind::Comprehension | ScopeKind::TypeParameters, Some(up)) => self[up].frame,
            _ => id,
        };
        let class_cell = (kind == ScopeKind::Class).then(|| self.variable(id, CLASS_CELL.into()));
        let (symbols, free) = Default::default();
        self.scopes.push(Scope { kind, parent, frame, symbols, free, class_cell })
    }

    pub fn symbols(&self) -> &[Symbol] {
        self.symbols.as_raw_slice()
    }

    /// The scope itself, then each around it.
    pub fn enclosing(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self[scope].parent)
    }

    pub fn frame_of(&self, symbol: SymbolId) -> ScopeId {
        self[self[symbol].scope].frame
    }

    /// A variable that no source name refers to.
    pub fn temporary(&mut self, scope: ScopeId) -> SymbolId {
        self.temporaries += 1;
        self.variable(scope, format!("%{}", self.temporaries).into())
    }

    fn variable(&mut self, scope: ScopeId, name: Name) -> SymbolId {
        let symbol = self.new_symbol(scope, name);
        self.symbols[symbol].place = Place::Variable(symbol);
        symbol
    }

    fn new_symbol(&mut self, scope: ScopeId, name: Name) -> SymbolId {
        self.symbols.push(Symbol {
            name,
            scope,
            is_read: false,
            is_bound: false,
            is_deleted: false,
            imported: None,
            declaration: None,
            place: Place::Global,
            is_captured: false,
        })
    }

    pub fn mention(&mut self, scope: ScopeId, name: Name) -> SymbolId {
        self[scope].symbols.get(&name).copied().unwrap_or_else(|| {
            let symbol = self.new_symbol(scope, name.clone());
            self.scopes[scope].symbols.insert(name, symbol);
            symbol
        })
    }

    pub fn read(&mut self, scope: ScopeId, name: Name) -> SymbolId {
        let symbol = self.mention(scope, name);
        self.symbols[symbol].is_read = true;
        symbol
    }

    pub fn bind(&mut self, scope: ScopeId, name: Name) -> SymbolId {
        let symbol = self.mention(scope, name);
        self.symbols[symbol].is_bound = true;
        self.symbols[symbol].imported = None;
        symbol
    }

    pub fn bind_import(&mut self, scope: ScopeId, name: Name, imported: Imported) -> SymbolId {
        let id = self.mention(scope, name);
        let symbol = &mut self.symbols[id];
        let is_only_meaning = !symbol.is_bound || symbol.imported.as_ref() == Some(&imported);
        (symbol.is_bound, symbol.imported) = (true, is_only_meaning.then_some(imported));
        id
    }

    /// The module that a resolved name stands for, if only `import` binds it.
    pub fn module_of(&self, symbol: SymbolId) -> Option<&str> {
        match self.imported(symbol)? {
            Imported::Module(module) => Some(module),
            Imported::Member(_) => None,
        }
    }

    /// The same for `from module import member`, which gives `module.member`.
    pub fn member_of(&self, symbol: SymbolId) -> Option<&str> {
        match self.imported(symbol)? {
            Imported::Member(member) => Some(member),
            Imported::Module(_) => None,
        }
    }

    fn imported(&self, symbol: SymbolId) -> Option<&Imported> {
        let binder = match self[symbol].place {
            Place::Variable(variable) => variable,
            Place::Global => *self[Self::MODULE].symbols.get(&self[symbol].name)?,
            Place::Namespace(None) if !self[symbol].is_bound => {
                *self[Self::MODULE].symbols.get(&self[symbol].name)?
            }
            Place::Namespace(_) => return None,
        };
        self[binder].imported.as_ref()
    }

    pub fn delete(&mut self, scope: ScopeId, name: Name) -> SymbolId {
        let symbol = self.bind(scope, name);
        self.symbols[symbol].is_deleted = true;
        symbol
    }

    pub fn declare(&mut self, symbol: SymbolId, declaration: Declaration, span: Span) {
        self.symbols[symbol].declaration = Some((declaration, span));
    }

    /// Gives each symbol its place, and each frame its free variables.
    pub fn resolve(&mut self, errors: &mut Vec<Diagnostic>) {
        for scope in self.scopes.indices() {
            for index in 0..self[scope].symbols.len() {
                let symbol = self[scope].symbols[index];
                let place = self.place_of(symbol).unwrap_or_else(|span| {
                    let message = format!("no binding for nonlocal `{}` found", self[symbol].name);
                    errors.push(Diagnostic::error(span, message));
                    Place::Global
                });
                self.symbols[symbol].place = place;
                if let Place::Variable(variable) | Place::Namespace(Some(variable)) = place {
                    self.capture(variable, scope);
                }
            }
        }
    }

    /// Fails with the span of a `nonlocal` that refers to nothing.
    fn place_of(&self, id: SymbolId) -> Result<Place, Span> {
        let symbol = &self[id];
        let scope = &self[symbol.scope];
        Ok(match (symbol.declaration, scope.kind) {
            (Some((Declaration::Global, _)), _) | (_, ScopeKind::Module) => Place::Global,
            (Some((Declaration::Nonlocal, span)), _) => {
                Place::Variable(self.outer_variable(symbol).ok_or(span)?)
            }
            (None, ScopeKind::Class) if symbol.is_bound => Place::Namespace(None),
            (None, _) if symbol.is_bound => Place::Variable(id),
            (None, _) if self.sees_namespace(scope) => {
                Place::Namespace(self.outer_variable(symbol))
            }
            (None, _) => self.outer_variable(symbol).map_or(Place::Global, Place::Variable),
        })
    }

    fn sees_namespace(&self, scope: &Scope) -> bool {
        let inside = scope.parent.filter(|_| scope.kind == ScopeKind::TypeParameters);
        inside.map_or(scope.kind, |parent| self[parent].kind) == ScopeKind::Class
    }

    /// The variable of this name in the nearest scope around that has one.
    fn outer_variable(&self, symbol: &Symbol) -> Option<SymbolId> {
        let own_frame = self[symbol.scope].frame;
        for outer in self.enclosing(symbol.scope).skip(1) {
            let scope = &self[outer];
            match (scope.kind, scope.symbols.get(&symbol.name)) {
                (ScopeKind::Class, _) if &*symbol.name == CLASS_CELL && outer != own_frame => {
                    return scope.class_cell;
                }
                (ScopeKind::Class | ScopeKind::Module, _) | (_, None) => {}
                (_, Some(&found)) => match self[found].declaration {
                    Some((Declaration::Global, _)) => return None,
                    None if self[found].is_bound => return Some(found),
                    _ => {}
                },
            }
        }
        None
    }

    /// Threads a variable through each frame between its own and that of `user`.
    fn capture(&mut self, variable: SymbolId, user: ScopeId) {
        let mut frame = self[user].frame;
        while frame != self.frame_of(variable) {
            self.symbols[variable].is_captured = true;
            self.scopes[frame].free.insert(variable);
            frame = self[self[frame].parent.expect("the variable's frame is further out")].frame;
        }
    }
}

impl Symbol {
    /// A temporary is always assigned before it is read.
    pub fn is_temporary(&self) -> bool {
        self.name.starts_with('%')
    }
}

impl Index<ScopeId> for Scopes {
    type Output = Scope;

    fn index(&self, scope: ScopeId) -> &Scope {
        &self.scopes[scope]
    }
}

impl Index<SymbolId> for Scopes {
    type Output = Symbol;

    fn index(&self, symbol: SymbolId) -> &Symbol {
        &self.symbols[symbol]
    }
}
