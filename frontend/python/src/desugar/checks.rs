//! Tells ruff's checker of semantic errors, such as a misplaced `return`, where it is.

use ruff_python_ast::PythonVersion;
use ruff_python_parser::semantic_errors::{
    LazyImportContext, SemanticSyntaxChecker, SemanticSyntaxContext, SemanticSyntaxError,
};
use ruff_text_size::TextRange;

use super::{Desugarer, FrameKind};
use crate::parse;
use crate::tree::ScopeKind;

impl Desugarer<'_> {
    pub(super) fn check(&mut self, visit: impl FnOnce(&mut SemanticSyntaxChecker, &Self)) {
        let mut checker = std::mem::take(&mut self.checker);
        visit(&mut checker, self);
        self.checker = checker;
    }
}

impl SemanticSyntaxContext for Desugarer<'_> {
    fn report_semantic_error(&self, error: SemanticSyntaxError) {
        self.report(parse::syntax_error(self.span(&error), &error.to_string()));
    }

    fn python_version(&self) -> PythonVersion {
        parse::VERSION
    }

    fn source(&self) -> &str {
        &self.source
    }

    fn in_module_scope(&self) -> bool {
        self.frame.kind == FrameKind::Module
    }

    fn in_function_scope(&self) -> bool {
        matches!(self.frame.kind, FrameKind::Function | FrameKind::AsyncFunction)
    }

    fn in_async_context(&self) -> bool {
        self.frame.kind == FrameKind::AsyncFunction
    }

    fn in_generator_context(&self) -> bool {
        self.frame.kind == FrameKind::GeneratorExpression
    }

    fn in_await_allowed_context(&self) -> bool {
        self.in_function_scope() || self.in_generator_context()
    }

    fn in_yield_allowed_context(&self) -> bool {
        self.in_await_allowed_context()
    }

    fn in_loop_context(&self) -> bool {
        self.frame.in_loop
    }

    fn in_class_body_comprehension(&self) -> bool {
        self.scopes[self.statement_scope].kind == ScopeKind::Class
    }

    // `global` and `nonlocal` are checked where they are recorded and resolved.

    fn global(&self, _name: &str) -> Option<TextRange> {
        None
    }

    fn has_nonlocal_binding(&self, _name: &str) -> bool {
        true
    }

    fn is_bound_parameter(&self, _name: &str) -> bool {
        false
    }

    // The rest matter only to notebooks, stubs and other versions of Python.

    fn future_annotations_or_stub(&self) -> bool {
        false
    }

    fn lazy_import_context(&self) -> Option<LazyImportContext> {
        None
    }

    fn in_sync_comprehension(&self) -> bool {
        false
    }

    fn in_notebook(&self) -> bool {
        false
    }
}
