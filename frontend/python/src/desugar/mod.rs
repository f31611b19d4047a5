//! Ruff's syntax tree to the symbol tree, in one walk that also notes each name in its scope and
//! finds the errors that the grammar lets through.

mod annotations;
mod checks;
mod comprehensions;
mod dataclasses;
mod definitions;
mod displays;
mod exceptions;
mod expressions;
mod foreign;
mod imports;
mod literals;
mod named_tuples;
mod optional;
mod patterns;
mod statements;
mod targets;

use std::cell::RefCell;
use std::rc::Rc;

use davit_frontend::{Context, Diagnostic, FileId, Span};
use davit_python_abi::program::CodeKind;
use ruff_python_ast as ast;
use ruff_python_parser::semantic_errors::SemanticSyntaxChecker;
use ruff_text_size::Ranged;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::accuracy::{self, Shortcuts};
use crate::foreign::Declarations;
use crate::hir::{Constant, Operation, Program};
use crate::parse;
use crate::tree::{AttributeStores, Block, Code, Expr, Module, Name, ScopeId, ScopeKind};
use crate::tree::{Scopes, Stmt, SymbolId};

#[derive(Clone, Copy)]
pub struct Identity<'a> {
    pub name: &'a str,
    /// What relative imports start from.
    pub package: &'a str,
    /// Whether it is part of davit's library.
    pub is_standard: bool,
}

/// What a module's statements come from.
#[derive(Default)]
pub struct Contents<'a> {
    pub suite: &'a [ast::Stmt],
    pub declarations: Declarations,
    /// Text that the compiler has written, and the places that it is blamed on.
    pub generated: Vec<(String, Span)>,
}

/// After an error the tree is still well formed.
pub fn module(
    Contents { suite, declarations, generated }: Contents,
    file: FileId,
    identity: Identity,
    program: &mut Program,
    context: &mut Context,
) -> Module {
    let mut scopes = Scopes::default();
    let scope = scopes.add(ScopeKind::Module, None);
    let shortcuts = if identity.is_standard {
        Shortcuts::default()
    } else {
        accuracy::study(suite, file, context)
    };
    let mut desugarer = Desugarer {
        shortcuts,
        declarations,
        program,
        file,
        source: context.sources[file].text().into(),
        generated_at: None,
        has_string_annotations: false,
        dataclasses: FxHashMap::default(),
        identity,
        scopes,
        scope,
        statement_scope: scope,
        frame: Frame::new(FrameKind::Module, String::new()),
        private: None,
        has_star_import: false,
        imports_signal: false,
        stores: AttributeStores::default(),
        checker: SemanticSyntaxChecker::new(),
        errors: RefCell::default(),
    };
    let span = Span::new(file, 0, 0);
    let mut body = desugarer.block(suite);
    body.extend(generated.iter().flat_map(|(text, span)| desugarer.generated(text, *span)));
    body.splice(..0, desugarer.annotate_body(suite, span));
    let code = Code {
        scope,
        name: "<module>".into(),
        qualified_name: "<module>".into(),
        doc: desugarer.docstring(suite),
        span,
        kind: CodeKind::Plain,
        signature: Default::default(),
        parameters: Vec::new(),
        body,
    };
    let exports = desugarer.exports(suite);

    let Desugarer { mut scopes, has_star_import, stores, errors, .. } = desugarer;
    let mut errors = errors.into_inner();
    scopes.resolve(&mut errors);
    errors.sort_by_key(|error| error.span);
    errors.dedup_by_key(|error| error.span);
    context.diagnostics.extend(errors);
    Module { file, code, scopes, has_star_import, stores, exports }
}

struct Desugarer<'a> {
    program: &'a mut Program,
    file: FileId,
    source: Rc<str>,
    /// While `source` is code that the compiler wrote, the place that it is blamed on.
    generated_at: Option<Span>,
    /// Whether `from __future__ import annotations` has been seen.
    has_string_annotations: bool,
    /// The fields of each dataclass so far, and whether it has `__post_init__`.
    dataclasses: FxHashMap<SymbolId, (dataclasses::Fields, bool)>,
    identity: Identity<'a>,
    shortcuts: Shortcuts,
    declarations: Declarations,
    scopes: Scopes,
    scope: ScopeId,
    /// The nearest module, class or function, which is where `:=` binds.
    statement_scope: ScopeId,
    frame: Frame,
    /// The class whose name is mangled into private names.
    private: Option<Name>,
    has_star_import: bool,
    imports_signal: bool,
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
    Annotation,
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
    in_group_handler: bool,
    catches_interrupt: bool,
    /// How many times the open `finally` blocks have this code compiled.
    cleanup_copies: usize,
    /// What a class's body has defined that could be a type, and so what its annotations see.
    class_types: FxHashSet<Name>,
    /// Whether this is the body of a dataclass that the compiler expands.
    is_dataclass: bool,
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
            in_group_handler: false,
            catches_interrupt: false,
            cleanup_copies: 1,
            class_types: FxHashSet::default(),
            is_dataclass: false,
        }
    }
}

impl Desugarer<'_> {
    fn span(&self, node: &impl Ranged) -> Span {
        self.generated_at.unwrap_or_else(|| parse::span(self.file, node.range()))
    }

    /// Reads statements that the compiler has written. In them `__MODULE_NAME__` means a member of
    /// `builtins` or `dataclasses`, whatever the program has bound.
    fn generated(&mut self, text: &str, span: Span) -> Block {
        let parsed =
            ruff_python_parser::parse_module(text).expect("the compiler writes valid Python");
        let outer =
            (std::mem::replace(&mut self.source, text.into()), self.generated_at.replace(span));
        let block = self.block(parsed.suite());
        (self.source, self.generated_at) = outer;
        block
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
