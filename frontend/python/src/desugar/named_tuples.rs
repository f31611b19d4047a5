//! Writes a named tuple's constructor into the body of a class, where inference finds its fields.
//!
//! The library takes the constructor as `__new__` only if its parameters are the real fields.

use davit_python_abi::routines::Routine;
use ruff_python_ast as ast;

use super::{Desugarer, FrameKind};
use crate::hir::RECORD_CONSTRUCTOR;
use crate::tree::{Block, Expr, ExprKind};

impl Desugarer<'_> {
    /// `value` is the result of `call`. It becomes that of a class statement, whose metaclass
    /// only hands it back.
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
                Some(words.filter(|word| !word.is_empty()).collect::<Vec<_>>())
            }
        });
        let Some(text) = fields.and_then(|fields| constructor(&fields, fields.len())) else {
            return value;
        };
        let (span, name) = (value.span, call.arguments.args[0].as_string_literal_expr());
        let name = name.map_or("namedtuple", |name| name.value.to_str());
        let code = self.code(FrameKind::Class, name, span, |this| this.generated(&text, span));
        let metaclass = ExprKind::ImportFrom("_namedtuple".into(), "hand_back".into()).at(span);
        let keywords =
            [self.string("metaclass", span), metaclass, self.string("made", span), value];
        let operands =
            [self.tuple_of(Vec::new(), span), Expr::routine(Routine::NewDict, keywords, span)];
        ExprKind::Class(code, Box::new(operands)).at(span)
    }

    /// What to add to the end of the class's body.
    pub(super) fn named_tuple_body(&mut self, class: &ast::StmtClassDef) -> Block {
        let is_marker = |base| self.imported_name(base).is_some_and(|it| it == "typing.NamedTuple");
        if !class.bases().iter().any(is_marker) {
            return Block::new();
        }
        let declarations = class.body.iter().filter_map(ast::Stmt::as_ann_assign_stmt);
        let (fields, defaults): (Vec<_>, Vec<_>) = declarations
            .filter_map(|it| Some((it.target.as_name_expr()?.id.as_str(), it.value.is_some())))
            .unzip();
        let required = defaults.iter().rposition(|has| !has).map_or(0, |last| last + 1);
        let span = self.span(&class.name);
        constructor(&fields, required).map(|text| self.generated(&text, span)).unwrap_or_default()
    }
}

/// Its source. The fields after those `required` default to what the body has bound to them.
fn constructor(fields: &[&str], required: usize) -> Option<String> {
    let is_word = |it: &&str| it.chars().all(|it| it.is_alphanumeric() || it == '_');
    let is_repeat = |(index, field)| fields[..index].contains(field);
    let defaulted = fields[required..].iter().map(|field| format!(", {field}={field}"));
    let parameters: String =
        fields[..required].iter().map(|it| format!(", {it}")).chain(defaulted).collect();
    let items = fields.join(", ");
    let text = format!(
        "def {RECORD_CONSTRUCTOR}(_cls{parameters}): return __builtins_tuple__.__new__(_cls, ({items},))"
    );
    let is_valid = fields.iter().all(|it| is_word(it) && !it.starts_with('_'))
        && !fields.iter().enumerate().any(is_repeat)
        && ruff_python_parser::parse_module(&text).is_ok();
    is_valid.then_some(text)
}
