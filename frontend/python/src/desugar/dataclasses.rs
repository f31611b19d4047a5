//! Writes the methods of a dataclass into its body, so that it is as fast as a plain class.
//!
//! The fields of a base are known only if it is an earlier dataclass of the same module. The
//! library's decorator still runs: it checks the plan that is left for it against the real fields,
//! and replaces these methods if they do not agree.

use std::fmt::Write;
use std::rc::Rc;

use indexmap::IndexMap;
use ruff_python_ast as ast;
use ruff_text_size::Ranged;

use super::Desugarer;
use crate::tree::Name;

/// Holds the `field(...)` objects, which as class attributes would hide the instances' slots.
pub(super) const DEFAULTS: &str = "__dataclass_defaults__";

#[derive(Clone)]
pub(super) struct Field {
    default: Initial,
    is_init_var: bool,
    init: bool,
    kw_only: bool,
    compare: bool,
    hash: bool,
}

#[derive(Clone, PartialEq)]
enum Initial {
    None,
    /// An expression of the default's likely type. The decorator puts the real value in its place.
    Value(String),
    /// `list`, `dict` or `set`.
    Empty(&'static str),
    Factory,
}

pub(super) type Fields = Rc<IndexMap<Name, Field>>;

pub(super) struct Expansion {
    pub fields: Fields,
    pub has_post_init: bool,
    /// Python source for the start of the class's body, and for its end.
    pub before: String,
    pub after: String,
}

/// The keywords of a call, if it has no other arguments.
struct Options<'n>(Vec<(&'n str, &'n ast::Expr)>);

impl<'n> Options<'n> {
    fn of(expression: &'n ast::Expr) -> Option<Self> {
        let Some(call) = expression.as_call_expr() else { return Some(Options(Vec::new())) };
        let keywords =
            call.arguments.keywords.iter().map(|it| Some((it.arg.as_deref()?, &it.value)));
        keywords.collect::<Option<_>>().map(Options).filter(|_| call.arguments.args.is_empty())
    }

    fn get(&self, name: &str) -> Option<&'n ast::Expr> {
        self.0.iter().find(|(key, _)| *key == name).map(|&(_, value)| value)
    }

    /// `None` if the value is not `True` or `False`.
    fn flag(&self, name: &str, default: bool) -> Option<bool> {
        self.get(name).map_or(Some(default), |it| Some(it.as_boolean_literal_expr()?.value))
    }
}

impl Desugarer<'_> {
    fn calls(&self, expression: &ast::Expr, name: &str) -> bool {
        let callee = expression.as_call_expr().map_or(expression, |call| &call.func);
        self.imported_name(callee).is_some_and(|imported| imported == name)
    }

    pub(super) fn is_field_call(&self, value: &ast::Expr) -> bool {
        value.is_call_expr() && self.calls(value, "dataclasses.field")
    }

    /// `None` unless `dataclass` is the innermost decorator, and all that it does can be seen.
    pub(super) fn expand_dataclass(&self, class: &ast::StmtClassDef) -> Option<Expansion> {
        let decorator = &class.decorator_list.last()?.expression;
        let options =
            Options::of(decorator).filter(|_| self.calls(decorator, "dataclasses.dataclass"))?;
        let mut fields = IndexMap::new();
        let mut has_post_init = false;
        for base in class.bases().iter().rev().filter_map(ast::Expr::as_name_expr) {
            if let Some((inherited, has_hook)) =
                self.binder(&base.id).and_then(|it| self.dataclasses.get(&it))
            {
                fields.extend(
                    inherited.iter().map(|(name, field)| (name.clone(), field.inherited())),
                );
                has_post_init |= has_hook;
            }
        }

        let (mut kw_only, mut defined) = (options.flag("kw_only", false)?, Vec::new());
        let (mut own, mut moves) = (Vec::new(), String::new());
        let has_slots = options.flag("slots", false)?;
        for statement in &class.body {
            let declaration = match statement {
                ast::Stmt::AnnAssign(it) if it.simple => it,
                ast::Stmt::FunctionDef(ast::StmtFunctionDef { name, .. })
                | ast::Stmt::ClassDef(ast::StmtClassDef { name, .. }) => {
                    defined.push(name.as_str());
                    continue;
                }
                ast::Stmt::Assign(it) if !self.is_field_call(&it.value) => {
                    for target in &it.targets {
                        defined.push(target.as_name_expr()?.id.as_str());
                    }
                    continue;
                }
                ast::Stmt::Expr(_) | ast::Stmt::Pass(_) | ast::Stmt::TypeAlias(_) => continue,
                _ => return None,
            };
            let name = declaration.target.as_name_expr()?.id.as_str();
            let annotation = self.source[declaration.annotation.range()].trim_matches(['"', '\'']);
            match annotation.split('[').next()?.rsplit('.').next()? {
                _ if name.starts_with("__") => return None,
                "KW_ONLY" => kw_only = true,
                "ClassVar" => _ = fields.shift_remove(name),
                head => {
                    let value = declaration.value.as_deref();
                    let field = self.declared_field(name, value, head == "InitVar", kw_only)?;
                    if has_slots
                        && !field.is_init_var
                        && value.is_some_and(|it| !self.is_field_call(it))
                    {
                        _ = writeln!(moves, "{DEFAULTS}['{name}'] = {name}; del {name}");
                    }
                    own.extend((!field.is_init_var).then_some(name));
                    fields.insert(name.into(), field);
                }
            }
        }
        if own.iter().any(|name| defined.contains(name))
            || (has_slots && defined.contains(&"__slots__"))
        {
            return None;
        }
        has_post_init |= defined.contains(&"__post_init__");

        let mut methods = Methods {
            fields: &fields,
            has_slots,
            has_post_init,
            is_frozen: options.flag("frozen", false)?,
        }
        .write(&options)?;
        methods.retain(|(name, _)| !defined.contains(name));
        let mut after: String =
            methods.iter().map(|(name, rest)| format!("def {name}{rest}\n")).collect();
        let plan: String = fields.iter().map(|(name, field)| field.describe(name) + " ").collect();
        let matched = (options.flag("match_args", true)? && !defined.contains(&"__match_args__"))
            .then_some("__match_args__");
        if let Some(name) = matched {
            let positional = fields.iter().filter(|(_, field)| field.init && !field.kw_only);
            _ = writeln!(after, "{name} = ({})", quoted(positional.map(|(name, _)| &**name)));
        }
        let (names, hook) = (
            quoted(methods.iter().map(|method| method.0).chain(matched)),
            if has_post_init { "True" } else { "False" },
        );
        _ = writeln!(after, "{moves}__dataclass_plan__ = '{plan}{hook}', ({names})");
        if has_slots {
            _ = writeln!(after, "__slots__ = ({})", quoted(own.into_iter()));
        }
        // The decorator refuses what does not parse, such as a default before a required field.
        ruff_python_parser::parse_module(&after).ok()?;
        Some(Expansion {
            fields: Rc::new(fields),
            has_post_init,
            before: format!("{DEFAULTS} = {{}}"),
            after,
        })
    }

    fn declared_field(
        &self,
        name: &str,
        value: Option<&ast::Expr>,
        is_init_var: bool,
        kw_only: bool,
    ) -> Option<Field> {
        let call = value.filter(|value| self.is_field_call(value));
        let options = call.map_or(Some(Options(Vec::new())), Options::of)?;
        let given = if call.is_some() { options.get("default") } else { value };
        let default = match (given, options.get("default_factory")) {
            (Some(value), _) => Initial::Value(match value {
                ast::Expr::NumberLiteral(_) | ast::Expr::BooleanLiteral(_) => {
                    self.source[value.range()].to_owned()
                }
                ast::Expr::StringLiteral(_) => "''".to_owned(),
                _ if call.is_none() => name.to_owned(),
                _ => "None".to_owned(),
            }),
            (None, Some(factory)) => {
                let is_factory = |class: &&str| {
                    **class == self.source[factory.range()] && self.binder(class).is_none()
                };
                ["list", "dict", "set"]
                    .into_iter()
                    .find(is_factory)
                    .map_or(Initial::Factory, Initial::Empty)
            }
            (None, None) => Initial::None,
        };
        let compare = options.flag("compare", true)?;
        Some(Field {
            default,
            is_init_var,
            init: options.flag("init", true)?,
            kw_only: options.flag("kw_only", kw_only)?,
            compare,
            hash: options.flag("hash", compare)?,
        })
    }
}

impl Field {
    /// A default that was named in the base's body cannot be named in another.
    fn inherited(&self) -> Field {
        let mut field = self.clone();
        if let Initial::Value(text) = &mut field.default
            && text.starts_with(|it: char| it.is_alphabetic() || it == '_')
            && !matches!(&**text, "True" | "False")
        {
            *text = "None".to_owned();
        }
        field
    }

    /// As `_describe` in the library does.
    fn describe(&self, name: &str) -> String {
        let default = match self.default {
            Initial::None => "",
            Initial::Value(_) => "=",
            Initial::Empty(class) => class,
            Initial::Factory => "()",
        };
        let flags = [self.is_init_var, self.init, self.kw_only, self.compare, self.hash];
        format!(
            "{name}:{default}:{}",
            String::from_iter(flags.map(|it| if it { '1' } else { '0' }))
        )
    }
}

fn quoted<'n>(names: impl Iterator<Item = &'n str>) -> String {
    names.map(|name| format!("'{name}', ")).collect()
}

struct Methods<'f> {
    fields: &'f IndexMap<Name, Field>,
    has_slots: bool,
    has_post_init: bool,
    is_frozen: bool,
}

impl Methods<'_> {
    /// Each method's name, and the rest of its source.
    fn write(&self, options: &Options) -> Option<Vec<(&'static str, String)>> {
        let compared = || self.names(|field| !field.is_init_var && field.compare);
        let tuple = |of: &str, names: Vec<&str>| -> String {
            names.iter().map(|it| format!("{of}.{it}, ")).collect()
        };
        let binary = |result: String| {
            format!(
                "(self, other):\n if __builtins_type__(other) is __builtins_type__(self): return {result}\n \
                 return __builtins_NotImplemented__"
            )
        };
        let mut methods = Vec::new();
        if options.flag("init", true)? {
            methods.push(("__init__", self.initialiser()));
        }
        if options.flag("repr", true)? {
            methods.push((
                "__repr__",
                "(self): return __dataclasses__show__(self, __class__)".to_owned(),
            ));
        }
        let has_eq = options.flag("eq", true)?;
        if has_eq {
            let tests: Vec<_> =
                compared().iter().map(|it| format!("self.{it} == other.{it}")).collect();
            let all = if tests.is_empty() { "True".to_owned() } else { tests.join(" and ") };
            methods.push(("__eq__", binary(format!("self is other or {all}"))));
        }
        if options.flag("order", false)? {
            for (name, operator) in
                [("__lt__", "<"), ("__le__", "<="), ("__gt__", ">"), ("__ge__", ">=")]
            {
                let [left, right] = ["self", "other"].map(|of| tuple(of, compared()));
                methods.push((name, binary(format!("({left}) {operator} ({right})"))));
            }
        }
        if options.flag("unsafe_hash", false)? || (has_eq && self.is_frozen) {
            let hashed = tuple("self", self.names(|field| !field.is_init_var && field.hash));
            methods.push(("__hash__", format!("(self): return __builtins_hash__(({hashed}))")));
        }
        if self.is_frozen {
            let assign = "__dataclasses__assign__(__class__, self, name";
            methods.push(("__setattr__", format!("(self, name, value): {assign}, value)")));
            methods
                .push(("__delattr__", format!("(self, name): {assign}, __dataclasses_MISSING__)")));
        }
        Some(methods)
    }

    fn names(&self, wanted: impl Fn(&Field) -> bool) -> Vec<&str> {
        self.fields.iter().filter(|(_, field)| wanted(field)).map(|(name, _)| &**name).collect()
    }

    fn initialiser(&self) -> String {
        const MARK: &str = "__dataclasses__FACTORY__";
        let this = if self.fields.contains_key("self") { "__dataclass_self__" } else { "self" };
        let (mut positional, mut named, mut body) = (this.to_owned(), String::new(), String::new());
        for (name, field) in self.fields {
            let record = format!("__class__.__dataclass_fields__['{name}']");
            let (default, made) = match &field.default {
                Initial::None => (String::new(), None),
                Initial::Value(value) => (format!("={value}"), None),
                Initial::Empty("list") => (format!("={MARK}"), Some("[]".to_owned())),
                Initial::Empty("dict") => (format!("={MARK}"), Some("{}".to_owned())),
                Initial::Empty(_) => (format!("={MARK}"), Some("{*()}".to_owned())),
                Initial::Factory => {
                    (format!("={MARK}"), Some(format!("{record}.default_factory()")))
                }
            };
            if field.init {
                _ = write!(
                    if field.kw_only { &mut named } else { &mut positional },
                    ", {name}{default}"
                );
            }
            let value = match (made, field.init) {
                _ if field.is_init_var => continue,
                (Some(made), true) => format!("{made} if {name} is {MARK} else {name}"),
                (Some(made), false) => made,
                (None, true) => name.to_string(),
                (None, false) if self.has_slots && field.default != Initial::None => {
                    format!("{record}.default")
                }
                (None, false) => continue,
            };
            _ = match self.is_frozen {
                true => {
                    write!(body, "\n __builtins_object__.__setattr__({this}, '{name}', {value})")
                }
                false => write!(body, "\n {this}.{name} = {value}"),
            };
        }
        if self.has_post_init {
            _ = write!(
                body,
                "\n {this}.__post_init__({})",
                self.names(|field| field.is_init_var).join(", ")
            );
        }
        let star = if named.is_empty() { "" } else { ", *" };
        format!("({positional}{star}{named}):{body}\n pass")
    }
}
