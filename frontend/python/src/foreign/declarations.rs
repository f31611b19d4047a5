//! Reads the C prototypes of the functions that have `@davit.export` or `@davit.extern`.

use davit_frontend::{Context, Diagnostic, FileId, Span, c_names};
use ruff_python_ast::{self as ast, Expr, Stmt};
use ruff_text_size::{Ranged, TextSize};
use rustc_hash::FxHashMap;

use crate::hir::{CType, Prototype};
use crate::names::Names;
use crate::parse;

const TYPES: [(&str, CType); 8] = [
    ("int", CType::Int64),
    ("float", CType::Float64),
    ("bool", CType::Bool),
    ("str", CType::Str),
    ("bytes", CType::Bytes),
    ("davit.int32", CType::Int32),
    ("davit.float32", CType::Float32),
    ("None", CType::Void),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Export,
    Extern,
}

impl Direction {
    /// Takes the dotted name of a decorator.
    pub fn of(decorator: &str) -> Option<Direction> {
        match decorator {
            "davit.export" => Some(Direction::Export),
            "davit.extern" => Some(Direction::Extern),
            _ => None,
        }
    }
}

/// By where the decorator starts.
pub type Declarations = FxHashMap<TextSize, (Direction, Prototype)>;

pub fn declarations(suite: &[Stmt], file: FileId, context: &mut Context) -> Declarations {
    let mut found = Declarations::default();
    if !context.sources[file].text().contains("davit") {
        return found;
    }
    let mut reader = Reader { names: Names::of_module(suite), file, context };
    for function in suite.iter().filter_map(Stmt::as_function_def_stmt) {
        for decorator in &function.decorator_list {
            let name = reader.names.import(reader.names.resolve(&decorator.expression));
            if let Some(direction) = name.as_deref().and_then(Direction::of) {
                found.insert(decorator.start(), (direction, reader.prototype(function, direction)));
            }
        }
    }
    found
}

struct Reader<'a, 'b, 'c> {
    names: Names<'a>,
    file: FileId,
    context: &'b mut Context<'c>,
}

impl<'a> Reader<'a, '_, '_> {
    /// After an error it still has a type for each parameter.
    fn prototype(&mut self, function: &'a ast::StmtFunctionDef, direction: Direction) -> Prototype {
        let (name, span, written) =
            (&function.name, self.span(&function.name), &function.parameters);
        let is_type = name.ends_with("_t") && c_names::is_reserved_globally(name);
        if !name.is_ascii() || name.as_str() == "main" || name.starts_with("davit_") || is_type {
            let help =
                "use ASCII, and not `main`, a type of C's, or a name that starts with `davit_`";
            self.context
                .report(Diagnostic::error(span, "this name cannot be a C symbol").help(help));
        }
        if function.is_async || written.vararg.is_some() || written.kwarg.is_some() {
            self.refuse(span, "a C function cannot be `async`, or take `*` or `**` parameters");
        }
        if let (Direction::Export, [first, ..]) = (direction, &written.kwonlyargs[..]) {
            self.refuse(self.span(first), "C cannot pass an argument by keyword");
        }
        let works = function.body.iter().find(|statement| match statement {
            Stmt::Expr(it) => !it.value.is_literal_expr(),
            other => !other.is_pass_stmt(),
        });
        if let (Direction::Extern, Some(statement)) = (direction, works) {
            self.refuse(
                self.span(statement),
                "this would never run: the body of an `extern` is `...`",
            );
        }
        let parameters = written.iter_non_variadic_params().map(|it| {
            let kind = self.c_type(it.annotation(), self.span(it.name()), false);
            (it.name().to_string(), kind)
        });
        let parameters = parameters.collect();
        let doc = function.body[0].as_expr_stmt().and_then(|it| it.value.as_string_literal_expr());
        Prototype {
            name: name.to_string(),
            span,
            parameters,
            result: self.c_type(function.returns.as_deref(), span, true),
            doc: doc.map(|it| it.value.to_str().to_owned()),
        }
    }

    fn c_type(&mut self, annotation: Option<&'a Expr>, owner: Span, is_result: bool) -> CType {
        let types = &TYPES[..TYPES.len() - usize::from(!is_result)];
        let name = annotation.and_then(|it| self.type_name(it));
        if let Some(&(_, kind)) = types.iter().find(|it| Some(it.0) == name.as_deref()) {
            return kind;
        }
        let error = match annotation {
            Some(annotation) => Diagnostic::error(self.span(annotation), "C has no such type"),
            None if is_result => {
                Diagnostic::error(owner, "C needs the type of this function's result")
            }
            None => Diagnostic::error(owner, "C needs the type of this parameter"),
        };
        let names: Vec<_> = types.iter().map(|(name, _)| format!("`{name}`")).collect();
        self.context.report(error.help(format!("annotate it with one of {}", names.join(", "))));
        CType::Int64
    }

    fn type_name(&self, annotation: &'a Expr) -> Option<String> {
        let mut annotation = self.names.resolve(annotation);
        if let Expr::Subscript(it) = annotation
            && self.names.import(&it.value).as_deref() == Some("typing.Annotated")
        {
            annotation = self.names.resolve(it.slice.as_tuple_expr()?.elts.first()?);
        }
        self.names.import(annotation).or_else(|| match annotation {
            Expr::Name(it) => Some(it.id.to_string()),
            Expr::NoneLiteral(_) => Some("None".to_owned()),
            Expr::StringLiteral(it) => Some(it.value.to_str().to_owned()),
            _ => None,
        })
    }

    fn span(&self, node: &impl Ranged) -> Span {
        parse::span(self.file, node.range())
    }

    fn refuse(&mut self, span: Span, message: &str) {
        self.context.report(Diagnostic::error(span, message));
    }
}
