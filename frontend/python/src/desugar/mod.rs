//! Ruff's syntax tree to the symbol tree, in one walk that also notes each name in its scope and
//! finds the errors that the grammar lets through.

mod checks;
mod comprehensions;
mod definitions;
mod displays;
mod exceptions;
mod expressions;
mod imports;
mod literals;
mod patterns;
mod statements;
mod targets;

use std::cell::RefCell;

use davit_frontend::{Context, Diagnostic, FileId, Span};
use davit_python_abi::program::CodeKind;
use ruff_python_ast as ast;
use ruff_python_parser::semantic_errors::SemanticSyntaxChecker;
use ruff_text_size::Ranged;

use crate::hir::{Constant, Operation, Program};
use crate::parse;
use crate::tree::{AttributeStores, Block, Code, Expr, Import, Module, Name, ScopeId, ScopeKind};
use crate::tree::{Scopes, Stmt, SymbolId};

/// `package` is what relative imports start from. After an error the tree is still well formed.
pub fn module(
    suite: &[ast::Stmt],
    file: FileId,
    package: &str,
    program: &mut Program,
    context: &mut Context,
) -> Module {
    let source = context.sources[file].clone();
    let mut scopes = Scopes::default();
    let scope = scopes.add(ScopeKind::Module, None);
    let mut desugarer = Desugarer {
        program,
        file,
        source: source.text(),
        package,
        scopes,
        scope,
        statement_scope: scope,
        frame: Frame::new(FrameKind::Module, String::new()),
        private: None,
        imports: Vec::new(),
        stores: AttributeStores::default(),
        checker: SemanticSyntaxChecker::new(),
        errors: RefCell::default(),
    };
    let code = Code {
        scope,
        name: "<module>".into(),
        qualified_name: "<module>".into(),
        doc: desugarer.docstring(suite),
        span: Span::new(file, 0, 0),
        kind: CodeKind::Plain,
        signature: Default::default(),
        parameters: Vec::new(),
        body: desugarer.block(suite),
    };
    let exports = desugarer.exports(suite);

    let Desugarer { mut scopes, imports, stores, errors, .. } = desugarer;
    let mut errors = errors.into_inner();
    scopes.resolve(&mut errors);
    errors.sort_by_key(|error| error.span);
    errors.dedup_by_key(|error| error.span);
    context.diagnostics.extend(errors);
    Module { file, code, scopes, imports, stores, exports }
}

struct Desugarer<'a> {
    program: &'a mut Program,
    file: FileId,
    source: &'a str,
    package: &'a str,
    scopes: Scopes,
    scope: ScopeId,
    /// The nearest module, class or function, which is where `:=` binds.
    statement_scope: ScopeId,
    frame: Frame,
    /// The class whose name is mangled into private names.
    private: Option<Name>,
    imports: Vec<Import>,
    stores: AttributeStores,
    checker: SemanticSyntaxChecker,
    errors: RefCell<Vec<Diagnostic>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum FrameKind {
    Module,
    Class,
    Function,
    AsyncFunction,
    GeneratorExpression,
}

/// What is known about the code being read.
struct Frame {
    kind: FrameKind,
    /// What the qualified names of its definitions start with.
    prefix: String,
    /// A function's first positional parameter.
    receiver: Option<Name>,
    is_method: bool,
    yields: bool,
    awaits: bool,
    in_loop: bool,
    catches_import_error: bool,
    catches_interrupt: bool,
    /// How many `finally` blocks are open.
    cleanup_depth: usize,
}

impl Frame {
    fn new(kind: FrameKind, prefix: String) -> Self {
        Frame {
            kind,
            prefix,
            receiver: None,
            is_method: false,
            yields: false,
            awaits: false,
            in_loop: false,
            catches_import_error: false,
            catches_interrupt: false,
            cleanup_depth: 0,
        }
    }
}

impl Desugarer<'_> {
    fn span(&self, node: &impl Ranged) -> Span {
        parse::span(self.file, node.range())
    }

    fn report(&self, error: Diagnostic) {
        self.errors.borrow_mut().push(error);
    }

    /// Reports an error, and gives a value to carry on with.
    fn invalid(&mut self, span: Span, message: impl Into<String>) -> Expr {
        self.report(Diagnostic::error(span, message));
        self.none(span)
    }

    fn constant(&mut self, constant: Constant, span: Span) -> Expr {
        Expr::operation(Operation::Constant(self.program.intern(constant)), [], span)
    }

    fn none(&mut self, span: Span) -> Expr {
        self.constant(Constant::None, span)
    }

    fn boolean(&mut self, value: bool, span: Span) -> Expr {
        self.constant(Constant::Bool(value), span)
    }

    fn integer(&mut self, value: impl Into<dashu_int::IBig>, span: Span) -> Expr {
        self.constant(Constant::Int(value.into()), span)
    }

    fn string(&mut self, text: &str, span: Span) -> Expr {
        self.constant(Constant::str(text), span)
    }

    /// Inside `class C`, `__x` means `_C__x`.
    fn mangle(&self, name: &str) -> Name {
        let class = self.private.as_deref().unwrap_or_default().trim_start_matches('_');
        let is_private = name.starts_with("__") && !name.ends_with("__") && !name.contains('.');
        if is_private && !class.is_empty() { format!("_{class}{name}").into() } else { name.into() }
    }

    fn read(&mut self, name: &str, span: Span) -> Expr {
        Expr::name(self.scopes.read(self.scope, self.mangle(name)), span)
    }

    fn bind(&mut self, name: &str) -> SymbolId {
        self.scopes.bind(self.scope, self.mangle(name))
    }

    fn temporary(&mut self) -> SymbolId {
        self.scopes.temporary(self.scope)
    }

    /// Evaluates `value` now, into a temporary.
    fn hold(&mut self, value: Expr, block: &mut Block) -> SymbolId {
        let temporary = self.temporary();
        block.push(Stmt::assign(temporary, value));
        temporary
    }

    fn in_scope<T>(&mut self, kind: ScopeKind, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope;
        self.scope = self.scopes.add(kind, Some(outer));
        let result = read(self);
        self.scope = outer;
        result
    }
}
