//! Writes a named tuple's constructor, so that its arguments are matched like any function's.

use ruff_python_ast as ast;

use super::Desugarer;
use crate::tree::{Expr, ExprKind, Stmt, StmtKind};

impl Desugarer<'_> {
    /// `value` is the result of `call`.
    pub(super) fn named_tuple_call(&mut self, value: Expr, call: &ast::ExprCall) -> Expr {
        if self.imported_name(&call.func).is_none_or(|name| name != "collections.namedtuple") {
            return value;
        }
        let fields = call.arguments.args.get(1).and_then(|fields| match fields {
            ast::Expr::List(ast::ExprList { elts, .. })
            | ast::Expr::Tuple(ast::ExprTuple { elts, .. }) => {
                elts.iter().map(|it| Some(it.as_string_literal_expr()?.value.to_str())).collect()
            }
            text => {
                let words = text.as_string_literal_expr()?.value.to_str().split([',', ' ', '\n']);
                Some(words.filter(|word| !word.is_empty()).collect())
            }
        });
        self.with_constructor(value, fields.unwrap_or_default())
    }

    /// `value` is the result of `class`.
    pub(super) fn named_tuple_class(&mut self, value: Expr, class: &ast::StmtClassDef) -> Expr {
        let is_marker = |base| self.imported_name(base).is_some_and(|it| it == "typing.NamedTuple");
        if !class.bases().iter().any(is_marker) {
            return value;
        }
        let declarations = class.body.iter().filter_map(ast::Stmt::as_ann_assign_stmt);
        let fields = declarations.filter_map(|it| Some(it.target.as_name_expr()?.id.as_str()));
        self.with_constructor(value, fields.collect())
    }

    /// The library takes the constructor only if its parameters are the class's fields.
    fn with_constructor(&mut self, class: Expr, fields: Vec<&str>) -> Expr {
        let is_word = |it: &&str| it.chars().all(|it| it.is_alphanumeric() || it == '_');
        let is_repeat = |(index, field)| fields[..index].contains(field);
        let (span, list) = (class.span, fields.join(", "));
        let text = format!("lambda _cls, {list}: __builtins_tuple__.__new__(_cls, ({list},))");
        if !fields.iter().all(|it| is_word(it) && !it.starts_with('_'))
            || fields.iter().enumerate().any(is_repeat)
            || ruff_python_parser::parse_module(&text).is_err()
        {
            return class;
        }
        let Some(Stmt { kind: StmtKind::Evaluate(constructor), .. }) =
            self.generated(&text, span).pop()
        else {
            unreachable!("a lambda is one expression");
        };
        let install = ExprKind::ImportFrom("_namedtuple".into(), "install".into()).at(span);
        Expr::call(install, [class, constructor], span)
    }
}
