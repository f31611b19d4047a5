//! The symbol tree: one module, with its names resolved and most of Python's syntax spelled out
//! in a few statements and the HIR's operations.
//!
//! Operands are evaluated from left to right. Temporaries, named `%1`, `%2` and so on, hold
//! whatever must be evaluated once and used twice.

mod dump;
mod scopes;

use std::rc::Rc;

use davit_frontend::{FileId, Span};
use davit_python_abi::program::CodeKind;
use davit_python_abi::routines::Routine;
pub use dump::dump;
use rustc_hash::FxHashSet;
pub use scopes::{CLASS_CELL, Declaration, Imported, Place, ScopeId, ScopeKind, Scopes, SymbolId};

use crate::hir::{ConstId, Operation, Parameters};

pub type Name = Rc<str>;
pub type Block = Vec<Stmt>;

/// What a relative import asks for when it has too many dots.
pub const NO_PACKAGE: &str = "<no package>";

pub struct Module {
    pub file: FileId,
    pub code: Code,
    pub scopes: Scopes,
    pub has_star_import: bool,
    pub stores: AttributeStores,
    pub exports: Exports,
}

impl Module {
    fn global(&self, name: &str) -> Option<SymbolId> {
        self.scopes[Scopes::MODULE].symbols.get(name).copied()
    }

    /// Whether a top-level statement binds the name.
    pub fn binds(&self, name: &str) -> bool {
        self.global(name).is_some_and(|symbol| self.scopes[symbol].is_bound)
    }

    pub fn imports_module_as(&self, name: &str) -> bool {
        self.global(name).and_then(|symbol| self.scopes.module_of(symbol)).is_some()
    }

    /// The module's attributes, unless `import *` or `__getattr__` may supply others.
    pub fn known_globals(&self) -> Option<impl Iterator<Item = &str>> {
        let bound =
            self.scopes.symbols().iter().filter(|it| it.is_bound && it.place == Place::Global);
        (!self.has_star_import && !self.binds("__getattr__")).then(|| bound.map(|it| &*it.name))
    }
}

/// What running code must ask for, if an [optional](StmtKind::Optional) statement is to be kept.
pub enum Need {
    /// A global of this module.
    Global(Name),
    /// The same, but a mere attribute of that name does not count.
    Read(Name),
    /// A global of this module, or any annotation, since one in a string could name it.
    Annotation(Name),
    /// An attribute of anything.
    Member(Name),
}

/// The attributes that a module sets on objects that could be modules.
#[derive(Default)]
pub struct AttributeStores {
    pub names: FxHashSet<Name>,
    /// Whether it may set any attribute at all.
    pub is_open: bool,
}

/// What `import *` takes from a module.
pub enum Exports {
    /// There is no `__all__`.
    Public,
    Listed(Vec<Name>),
    /// `__all__` is known only at run time.
    Computed,
}

/// What runs in one frame: a function, a class body or a module's statements.
pub struct Code {
    pub scope: ScopeId,
    pub name: Name,
    pub qualified_name: Name,
    pub doc: ConstId,
    pub span: Span,
    pub kind: CodeKind,
    pub signature: Parameters,
    /// One for each name of the signature.
    pub parameters: Vec<SymbolId>,
    pub body: Block,
}

pub struct Stmt {
    pub span: Span,
    pub kind: StmtKind,
}

pub enum StmtKind {
    Evaluate(Expr),
    /// The value is evaluated before any part of the target.
    Assign(Target, Expr),
    /// `del name`, which raises if the name is unbound.
    Delete(SymbolId),
    /// Starts a scope that has no frame, with fresh variables.
    Enter(ScopeId),
    ImportAll(Name),
    /// Left out of the program unless all its needs are met.
    Optional {
        needs: Vec<Need>,
        body: Block,
    },
    If {
        arms: Vec<(Expr, Block)>,
        otherwise: Block,
    },
    While {
        test: Expr,
        body: Block,
        otherwise: Block,
    },
    /// `source` gives what [`Routine::LoopSource`] does.
    For {
        target: Target,
        source: Expr,
        body: Block,
        otherwise: Block,
    },
    Break,
    Continue,
    Return(Expr),
    Try(Box<Try>),
    Finally {
        body: Block,
        cleanup: Block,
    },
}

pub struct Try {
    pub body: Block,
    /// Whether the handler is ready for an import in `body` to fail.
    pub catches_import_error: bool,
    /// Holds the exception while `handler` runs.
    pub caught: SymbolId,
    /// Runs for any exception from `body`, and raises again those that it does not want.
    pub handler: Block,
    /// Runs when `body` is left by anything but an exception, as for `with`.
    pub on_leave: Block,
    /// Runs when `body` reaches its end.
    pub otherwise: Block,
}

pub enum Target {
    Name(SymbolId),
    /// An operation that takes these operands and then the value.
    Store(Operation, Vec<Expr>, Span),
    /// The target at `star` takes the surplus.
    Unpack {
        targets: Vec<Target>,
        star: Option<usize>,
        span: Span,
    },
}

pub struct Expr {
    pub span: Span,
    pub kind: ExprKind,
}

pub enum ExprKind {
    /// An operand that is left out.
    Nothing,
    Name(SymbolId),
    Operation(Operation, Vec<Expr>),
    /// `super()`: the name `super`, then the class and the receiver that it stands for.
    ImplicitSuper(Box<[Expr; 3]>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    Not(Box<Expr>),
    /// The test, the value if it holds, and the value if it does not.
    Conditional(Box<[Expr; 3]>),
    /// A value that nothing can change, made when it is first needed and then kept.
    Once(Box<Expr>),
    /// Statements, and then the value.
    Block(Block, Box<Expr>),
    /// The operands are the tuple of defaults and the dictionary of keyword-only defaults.
    Function(Box<Code>, Box<[Expr; 2]>),
    /// The operands are the tuple of bases and the dictionary of keywords.
    Class(Box<Code>, Box<[Expr; 2]>),
    /// Imports each package on the way, and gives the module.
    Import(Name),
    /// Imports a module, and gives its attribute or submodule.
    ImportFrom(Name, Name),
}

impl StmtKind {
    pub fn at(self, span: Span) -> Stmt {
        Stmt { span, kind: self }
    }
}

impl ExprKind {
    pub fn at(self, span: Span) -> Expr {
        Expr { span, kind: self }
    }
}

impl Stmt {
    pub fn assign(symbol: SymbolId, value: Expr) -> Stmt {
        Stmt { span: value.span, kind: StmtKind::Assign(Target::Name(symbol), value) }
    }

    pub fn when(test: Expr, body: Block) -> Stmt {
        let span = test.span;
        StmtKind::If { arms: vec![(test, body)], otherwise: Block::new() }.at(span)
    }
}

impl Expr {
    pub fn name(symbol: SymbolId, span: Span) -> Expr {
        ExprKind::Name(symbol).at(span)
    }

    pub fn operation(operation: Operation, operands: impl Into<Vec<Expr>>, span: Span) -> Expr {
        ExprKind::Operation(operation, operands.into()).at(span)
    }

    pub fn routine(routine: Routine, operands: impl Into<Vec<Expr>>, span: Span) -> Expr {
        Expr::operation(Operation::Routine(routine), operands, span)
    }

    pub fn call(callee: Expr, arguments: impl IntoIterator<Item = Expr>, span: Span) -> Expr {
        let operands: Vec<_> = std::iter::once(callee).chain(arguments).collect();
        Expr::operation(Operation::Call(None), operands, span)
    }

    pub fn negated(self) -> Expr {
        Expr { span: self.span, kind: ExprKind::Not(Box::new(self)) }
    }

    /// This value, once `statements` have run.
    pub fn after(self, statements: Block) -> Expr {
        if statements.is_empty() {
            return self;
        }
        Expr { span: self.span, kind: ExprKind::Block(statements, Box::new(self)) }
    }

    pub fn discarded(self) -> Stmt {
        Stmt { span: self.span, kind: StmtKind::Evaluate(self) }
    }

    pub fn as_constant(&self) -> Option<ConstId> {
        match self.kind {
            ExprKind::Operation(Operation::Constant(constant), _) => Some(constant),
            _ => None,
        }
    }

    /// The operands, if this performs `wanted`.
    pub fn operands_of(&self, wanted: Operation) -> Option<&[Expr]> {
        match &self.kind {
            ExprKind::Operation(operation, operands) if *operation == wanted => Some(operands),
            _ => None,
        }
    }
}
