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
pub use scopes::{CLASS_CELL, Declaration, Place, ScopeId, ScopeKind, Scopes, SymbolId};

use crate::hir::{ConstId, Operation, Parameters};

pub type Name = Rc<str>;
pub type Block = Vec<Stmt>;

pub struct Module {
    pub file: FileId,
    pub code: Code,
    pub scopes: Scopes,
    pub imports: Vec<Import>,
    pub stores: AttributeStores,
    pub exports: Exports,
}

/// A module that an `import` statement asks for.
#[derive(Clone)]
pub struct Import {
    /// The absolute, dotted name.
    pub module: Name,
    pub span: Span,
    /// What follows `from module import`, which may be `*`.
    pub members: Vec<(Name, Span)>,
    /// Whether the code around it would catch an `ImportError`.
    pub is_guarded: bool,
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
