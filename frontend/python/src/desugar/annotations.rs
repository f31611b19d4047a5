//! Annotations. They are evaluated only when asked for, as in Python 3.14, and are left out of a
//! program that never asks.

use davit_frontend::Span;
use davit_python_abi::routines::Routine;
use ruff_python_ast as ast;
use ruff_python_ast::statement_visitor::{StatementVisitor, walk_stmt};
use ruff_text_size::Ranged;

use super::{Desugarer, FrameKind};
use crate::hir::{Constant, Operation};
use crate::tree::{Block, Expr, Name, Need, Stmt, StmtKind};

/// A class's names and the source of their annotations, which is all that dataclasses need.
const TEXT: &str = "__annotation_text__";

type Annotation<'n> = (&'n str, &'n ast::Expr);

impl Desugarer<'_> {
    /// Sets `__annotate__` on a function that has just been made.
    pub(super) fn annotate_function(
        &mut self,
        value: Expr,
        function: &ast::StmtFunctionDef,
    ) -> Expr {
        let parameters = function
            .parameters
            .iter()
            .filter_map(|it| Some((it.name().as_str(), it.annotation()?)));
        let annotations: Vec<_> =
            parameters.chain(function.returns.as_deref().map(|it| ("return", it))).collect();
        let Some(annotate) = self.annotate(&annotations, value.span) else { return value };
        self.set_if_asked(value, "__annotate__", annotate, "__annotations__")
    }

    /// Gives `object`, with its attribute set if the program mentions the name `asked`.
    pub(super) fn set_if_asked(
        &mut self,
        object: Expr,
        attribute: &str,
        value: Expr,
        asked: &str,
    ) -> Expr {
        let (span, mut block) = (object.span, Block::new());
        let held = self.hold(object, &mut block);
        let store = Operation::SetAttribute(self.program.intern_str(attribute));
        let store = Expr::operation(store, [Expr::name(held, span), value], span);
        block.push(if_asked(asked, store.discarded()));
        Expr::name(held, span).after(block)
    }

    /// An expression that spells a type. `*Ts` stands for the one item of `Ts`.
    pub(super) fn hint(&mut self, hint: &ast::Expr) -> Expr {
        let span = self.span(hint);
        if !hint.is_starred_expr() {
            return self.expression(hint);
        }
        let operands = [self.tuple(std::slice::from_ref(hint), span), self.integer(0, span)];
        Expr::routine(Routine::GetItem, operands, span)
    }

    /// The statements that record the annotated names of a class or module.
    pub(super) fn annotate_body(&mut self, body: &[ast::Stmt], span: Span) -> Block {
        let mut found = Annotated::default();
        found.visit_body(body);
        let (is_class, mut block) = (self.frame.kind == FrameKind::Class, Block::new());
        if is_class && !found.0.is_empty() {
            let pair = |&(name, annotation): &Annotation| {
                let (name, text) = (self.mangle(name), self.text(annotation));
                self.program.intern_names([&*name, &*text])
            };
            let pairs = Constant::Tuple(found.0.iter().map(pair).collect());
            block.push(if_asked(TEXT, Stmt::assign(self.bind(TEXT), self.constant(pairs, span))));
        }
        if let Some(annotate) = self.annotate(&found.0, span) {
            let name = self.bind(if is_class { "__annotate_func__" } else { "__annotate__" });
            block.push(if_asked("__annotations__", Stmt::assign(name, annotate)));
        }
        block
    }

    pub(super) fn note_class_type(&mut self, statement: &ast::Stmt) {
        let name = match statement {
            _ if self.frame.kind != FrameKind::Class => None,
            ast::Stmt::ClassDef(it) => Some(&it.name.id),
            ast::Stmt::Assign(it) => it.targets[0].as_name_expr().map(|name| &name.id),
            ast::Stmt::TypeAlias(it) => it.name.as_name_expr().map(|name| &name.id),
            _ => None,
        };
        self.frame.class_types.extend(name.map(|name| name.as_str().into()));
    }

    fn text(&self, annotation: &ast::Expr) -> Name {
        match annotation.as_string_literal_expr() {
            Some(quoted) => format!("'{}'", quoted.value).into(),
            None => self.source[annotation.range()].into(),
        }
    }

    /// A function that takes a format, which it ignores, and gives a dictionary.
    fn annotate(&mut self, annotations: &[Annotation], span: Span) -> Option<Expr> {
        if annotations.is_empty() || self.identity.is_standard {
            return None;
        }
        Some(self.hidden_function(FrameKind::Annotation, "__annotate__", span, |this, _format| {
            let mut entries = Vec::new();
            for &(name, annotation) in annotations {
                entries.push(this.string(&this.mangle(name), span));
                entries.push(match this.has_string_annotations {
                    true => this.string(&this.text(annotation), span),
                    false => this.hint(annotation),
                });
            }
            vec![StmtKind::Return(Expr::routine(Routine::NewDict, entries, span)).at(span)]
        }))
    }
}

pub(super) fn if_asked(attribute: &str, statement: Stmt) -> Stmt {
    let span = statement.span;
    StmtKind::Optional { needs: vec![Need::Member(attribute.into())], body: vec![statement] }
        .at(span)
}

/// The annotated names of one scope.
#[derive(Default)]
struct Annotated<'n>(Vec<Annotation<'n>>);

impl<'n> StatementVisitor<'n> for Annotated<'n> {
    fn visit_stmt(&mut self, statement: &'n ast::Stmt) {
        match statement {
            ast::Stmt::AnnAssign(it) if it.simple => {
                self.0.extend(
                    it.target.as_name_expr().map(|name| (name.id.as_str(), &*it.annotation)),
                );
            }
            ast::Stmt::FunctionDef(_) | ast::Stmt::ClassDef(_) => {}
            _ => walk_stmt(self, statement),
        }
    }
}
