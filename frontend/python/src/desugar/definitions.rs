//! Functions, classes and type aliases.

use davit_frontend::Span;
use davit_python_abi::classes::BuiltinClass;
use davit_python_abi::program::CodeKind;
use davit_python_abi::routines::Routine;
use ruff_python_ast as ast;

use super::dataclasses::Expansion;
use super::displays::Item;
use super::foreign::Decorator;
use super::{Desugarer, Frame, FrameKind};
use crate::hir::{Constant, Operation, Parameters};
use crate::tree::{Block, Code, Declaration, Expr, ExprKind, ScopeKind, Stmt, StmtKind, SymbolId};

/// What `def` and `lambda` have in common.
struct Header<'a> {
    kind: FrameKind,
    name: &'a str,
    parameters: Option<&'a ast::Parameters>,
    span: Span,
}

impl Desugarer<'_> {
    /// Reads what runs in a frame of its own. The result has no parameters and no docstring.
    pub(super) fn code(
        &mut self,
        kind: FrameKind,
        name: &str,
        span: Span,
        read: impl FnOnce(&mut Self) -> Block,
    ) -> Box<Code> {
        let symbol = self.scopes[self.statement_scope].symbols.get(&self.mangle(name));
        let qualified_name = match symbol.and_then(|&symbol| self.scopes[symbol].declaration) {
            Some((Declaration::Global, _)) => name.to_owned(),
            _ => format!("{}{name}", self.frame.prefix),
        };
        let (scope_kind, separator) = match kind {
            FrameKind::Class => (ScopeKind::Class, "."),
            FrameKind::GeneratorExpression => (ScopeKind::Function, "."),
            _ => (ScopeKind::Function, ".<locals>."),
        };
        let mut frame = Frame::new(kind, format!("{qualified_name}{separator}"));
        frame.is_method = self.frame.kind == FrameKind::Class;
        if kind == FrameKind::Annotation {
            frame.class_types.clone_from(&self.frame.class_types);
        }

        let outer = (std::mem::replace(&mut self.frame, frame), self.statement_scope);
        let (scope, body) = self.in_scope(scope_kind, |this| {
            if kind != FrameKind::GeneratorExpression {
                this.statement_scope = this.scope;
            }
            (this.scope, read(this))
        });
        let is_async = kind == FrameKind::AsyncFunction || self.frame.awaits;
        let kind = match (is_async, self.frame.yields) {
            (false, false) => CodeKind::Plain,
            (false, true) => CodeKind::Generator,
            (true, false) => CodeKind::Coroutine,
            (true, true) => CodeKind::AsyncGenerator,
        };
        (self.frame, self.statement_scope) = outer;

        Box::new(Code {
            scope,
            name: name.into(),
            qualified_name: qualified_name.into(),
            doc: self.program.intern(Constant::None),
            span,
            kind,
            signature: Parameters::default(),
            parameters: Vec::new(),
            body,
        })
    }

    /// A function of one parameter, which no source can name. `read` is given that parameter.
    pub(super) fn hidden_function(
        &mut self,
        kind: FrameKind,
        name: &str,
        span: Span,
        read: impl FnOnce(&mut Self, Expr) -> Block,
    ) -> Expr {
        const PARAMETER: &str = ".0";
        let mut code = self.code(kind, name, span, |this| {
            let parameter = Expr::name(this.bind(PARAMETER), span);
            read(this, parameter)
        });
        code.parameters = vec![self.scopes[code.scope].symbols[PARAMETER]];
        let names = vec![self.program.intern_str(PARAMETER)];
        code.signature = Parameters { names, positional: 1, ..Default::default() };
        ExprKind::Function(code, self.defaults(None, span)).at(span)
    }

    pub(super) fn function_definition(&mut self, function: &ast::StmtFunctionDef) -> Stmt {
        let (name, span) = (function.name.as_str(), self.span(&function.name));
        let decorators = self.decorators(&function.decorator_list);
        let defaults = self.defaults(Some(&function.parameters), span);
        let kind = if function.is_async { FrameKind::AsyncFunction } else { FrameKind::Function };
        let header = Header {
            kind,
            name,
            parameters: Some(&function.parameters),
            span: self.span(function),
        };
        let value = self.generic(function.type_params.as_deref(), |this, parameters| {
            let stub = decorators
                .iter()
                .find_map(|it| if let Decorator::Extern(it) = it { Some(it) } else { None });
            let mut code = this.function(header, |this| match stub {
                Some(prototype) => this.extern_body(prototype),
                None => this.function_body(function),
            });
            code.doc = this.docstring(&function.body);
            let value =
                this.annotate_function(ExprKind::Function(code, defaults).at(span), function);
            if parameters.is_empty() {
                return value;
            }
            let parameters = this.type_parameters(parameters, span);
            this.set_if_asked(value, "__type_params__", parameters, "__type_params__")
        });
        Stmt::assign(self.bind(name), self.decorate(decorators, value))
    }

    fn function_body(&mut self, function: &ast::StmtFunctionDef) -> Block {
        let start = function.range.start();
        let shortcut = self.generated_at.is_none().then(|| self.shortcuts.remove(&start));
        let Some((kept, shortcut)) = shortcut.flatten() else { return self.block(&function.body) };
        let mut block = self.block(&function.body[..kept]);
        block.extend(self.generated(&shortcut, self.span(&function.name)));
        block.extend(self.block(&function.body[kept..]));
        block
    }

    pub(super) fn lambda(&mut self, lambda: &ast::ExprLambda) -> Expr {
        self.expression_function(
            "<lambda>",
            lambda.parameters.as_deref(),
            &lambda.body,
            self.span(lambda),
        )
    }

    fn expression_function(
        &mut self,
        name: &str,
        parameters: Option<&ast::Parameters>,
        result: &ast::Expr,
        span: Span,
    ) -> Expr {
        let defaults = self.defaults(parameters, span);
        let code = self
            .function(Header { kind: FrameKind::Function, name, parameters, span }, |this| {
                vec![StmtKind::Return(this.expression(result)).at(this.span(result))]
            });
        ExprKind::Function(code, defaults).at(span)
    }

    fn function(&mut self, header: Header, read: impl FnOnce(&mut Self) -> Block) -> Box<Code> {
        let none = ast::Parameters::default();
        let written = header.parameters.unwrap_or(&none);
        let positional = || written.posonlyargs.iter().chain(&written.args);
        let named = positional().chain(&written.kwonlyargs).map(|it| &it.parameter);
        let all = named.chain(written.vararg.as_deref()).chain(written.kwarg.as_deref());

        let mut parameters = Vec::new();
        let mut code = self.code(header.kind, header.name, header.span, |this| {
            parameters.extend(all.map(|parameter| this.bind(&parameter.name)));
            this.frame.receiver = positional().next().map(|first| first.name().as_str().into());
            read(this)
        });
        code.signature = Parameters {
            names: parameters
                .iter()
                .map(|&it| self.program.intern_str(&self.scopes[it].name))
                .collect(),
            positional_only: written.posonlyargs.len() as u32,
            positional: positional().count() as u32,
            keyword_only: written.kwonlyargs.len() as u32,
            has_star: written.vararg.is_some(),
            has_double_star: written.kwarg.is_some(),
        };
        code.parameters = parameters;
        code
    }

    fn defaults(&mut self, parameters: Option<&ast::Parameters>, span: Span) -> Box<[Expr; 2]> {
        let mut defaults = Box::new([ExprKind::Nothing.at(span), ExprKind::Nothing.at(span)]);
        let Some(parameters) = parameters else { return defaults };
        let positional = parameters.posonlyargs.iter().chain(&parameters.args);
        let values = positional.filter_map(|parameter| parameter.default());
        let items: Vec<_> = values.map(|value| Item::plain(self.expression(value))).collect();
        if !items.is_empty() {
            defaults[0] = self.tuple_of(items, span);
        }
        let mut entries = Vec::new();
        for parameter in &parameters.kwonlyargs {
            if let Some(value) = parameter.default() {
                entries.push(self.string(&self.mangle(parameter.name()), span));
                entries.push(self.expression(value));
            }
        }
        if !entries.is_empty() {
            defaults[1] = Expr::routine(Routine::NewDict, entries, span);
        }
        defaults
    }

    fn decorators(&mut self, decorators: &[ast::Decorator]) -> Vec<Decorator> {
        decorators.iter().map(|decorator| self.decorator(decorator)).collect()
    }

    pub(super) fn class_definition(&mut self, class: &ast::StmtClassDef) -> Stmt {
        let (name, span) = (class.name.as_str(), self.span(&class.name));
        let mut decorators = self.decorators(&class.decorator_list);
        let expansion = self.expand_dataclass(class);
        let (bases, keywords) = match class.arguments.as_deref() {
            Some(arguments) => (&*arguments.args, &*arguments.keywords),
            None => (&[][..], &[][..]),
        };
        let mut value = self.generic(
            class.type_params.as_deref().filter(|_| !self.identity.is_standard),
            |this, parameters| {
                let mut bases = this.bases(bases);
                if !parameters.is_empty() {
                    let generic = typing_member("Generic", span);
                    let operands = [generic, this.type_parameters(parameters, span)];
                    bases.push(Item::plain(Expr::routine(Routine::GetItem, operands, span)));
                }
                let bases = this.tuple_of(bases, span);
                let callee =
                    || Expr::operation(Operation::BuiltinClass(BuiltinClass::Type), [], span);
                let keywords = this.keywords(keywords, span, callee);
                let code = this.code(FrameKind::Class, name, this.span(class), |this| {
                    let outer = this.private.replace(name.into());
                    let body = this.class_body(class, parameters, expansion.as_ref(), span);
                    this.private = outer;
                    body
                });
                ExprKind::Class(code, Box::new([bases, keywords])).at(span)
            },
        );
        let symbol = self.bind(name);
        self.dataclasses.remove(&symbol);
        if let Some(Expansion { fields, has_post_init, .. }) = expansion {
            self.dataclasses.insert(symbol, (fields, has_post_init));
            // The decorator gives this same class, which inference would not be sure of.
            let Some(Decorator::Call(decorator)) = decorators.pop() else {
                unreachable!("it is a dataclass")
            };
            let mut block = Block::new();
            let [decorator, class] = [decorator, value].map(|it| self.hold(it, &mut block));
            block.push(
                Expr::call(Expr::name(decorator, span), [Expr::name(class, span)], span)
                    .discarded(),
            );
            value = Expr::name(class, span).after(block);
        }
        Stmt::assign(symbol, self.decorate(decorators, value))
    }

    /// In the library, `dict[str, Any]` is only for the type checker, and must not import `typing`.
    fn bases(&mut self, bases: &[ast::Expr]) -> Vec<Item> {
        let is_standard = self.identity.is_standard;
        let base = |base: &ast::Expr| match base.as_subscript_expr() {
            Some(generic)
                if is_standard
                    && self
                        .imported_name(&generic.value)
                        .is_none_or(|it| !it.starts_with("typing.")) =>
            {
                vec![Item::plain(self.expression(&generic.value))]
            }
            _ => self.items(std::slice::from_ref(base)),
        };
        bases.iter().flat_map(base).collect()
    }

    fn class_body(
        &mut self,
        class: &ast::StmtClassDef,
        parameters: &[ast::TypeParam],
        expansion: Option<&Expansion>,
        span: Span,
    ) -> Block {
        let qualified_name = self.frame.prefix.trim_end_matches('.').to_owned();
        let mut implicit = vec![
            ("__module__", self.read("__name__", span)),
            ("__qualname__", self.string(&qualified_name, span)),
        ];
        if !parameters.is_empty() {
            implicit.push(("__type_params__", self.type_parameters(parameters, span)));
        }
        let doc = self.docstring(&class.body);
        if *self.program.constant(doc) != Constant::None {
            implicit.push(("__doc__", Expr::operation(Operation::Constant(doc), [], span)));
        }
        let mut body: Block = implicit
            .into_iter()
            .map(|(name, value)| Stmt::assign(self.bind(name), value))
            .collect();
        self.frame.is_dataclass = expansion.is_some();
        body.extend(expansion.map(|it| self.generated(&it.before, span)).unwrap_or_default());
        body.extend(self.block(&class.body));
        body.extend(expansion.map(|it| self.generated(&it.after, span)).unwrap_or_default());
        body.extend(self.named_tuple_body(class));
        let is_record =
            |base: &ast::Expr| base.as_name_expr().is_some_and(|it| it.id == "NamedTuple");
        if !self.identity.is_standard || expansion.is_some() || class.bases().iter().any(is_record)
        {
            body.extend(self.annotate_body(&class.body, span));
        }
        body
    }

    /// The value is evaluated when it is first asked for.
    pub(super) fn type_alias(&mut self, alias: &ast::StmtTypeAlias) -> Stmt {
        let span = self.span(alias);
        let name = alias.name.as_name_expr().expect("the parser takes only a name").id.as_str();
        let value = self.generic(alias.type_params.as_deref(), |this, parameters| {
            let class = typing_member("_alias", span);
            let value = this.expression_function(name, None, &alias.value, span);
            Expr::call(
                class,
                [this.string(name, span), value, this.type_parameters(parameters, span)],
                span,
            )
        });
        Stmt::assign(self.bind(name), value)
    }

    /// Reads a definition in the scope of its type parameters, and makes those that it evaluates.
    fn generic(
        &mut self,
        parameters: Option<&ast::TypeParams>,
        read: impl FnOnce(&mut Self, &[ast::TypeParam]) -> Expr,
    ) -> Expr {
        let Some(parameters) = parameters else { return read(self, &[]) };
        let span = self.span(parameters);
        self.in_scope(ScopeKind::TypeParameters, |this| {
            let first = this.scopes.symbols().len();
            let symbols: Vec<_> = parameters.iter().map(|it| this.bind(it.name())).collect();
            let definition = read(this, parameters);
            // The last comes first, since each may name those before it.
            let is_read = |this: &Self, symbol: SymbolId| {
                let name = &this.scopes[symbol].name;
                this.scopes.symbols()[first..].iter().any(|it| it.is_read && it.name == *name)
            };
            let mut block = Block::new();
            for (parameter, symbol) in parameters.iter().zip(symbols).rev() {
                if is_read(this, symbol) {
                    block.push(Stmt::assign(symbol, this.type_parameter(parameter, span)));
                }
            }
            block.push(StmtKind::Enter(this.scope).at(span));
            block.reverse();
            definition.after(block)
        })
    }

    /// Its bound and its default are evaluated when they are first asked for.
    fn type_parameter(&mut self, parameter: &ast::TypeParam, span: Span) -> Expr {
        let (class, bound) = match parameter {
            ast::TypeParam::TypeVar(it) => ("TypeVar", it.bound.as_deref()),
            ast::TypeParam::TypeVarTuple(_) => ("TypeVarTuple", None),
            ast::TypeParam::ParamSpec(_) => ("ParamSpec", None),
        };
        let [bound, default] = [bound, parameter.default()].map(|hint| match hint {
            Some(hint) => {
                self.hidden_function(FrameKind::Annotation, "__annotate__", span, |this, _| {
                    vec![StmtKind::Return(this.hint(hint)).at(span)]
                })
            }
            None => self.constant(Constant::None, span),
        });
        let arguments =
            [typing_member(class, span), self.string(parameter.name(), span), bound, default];
        Expr::call(typing_member("_parameter", span), arguments, span)
    }

    fn type_parameters(&mut self, parameters: &[ast::TypeParam], span: Span) -> Expr {
        let items = parameters.iter().map(|it| Item::plain(self.read(it.name(), span))).collect();
        self.tuple_of(items, span)
    }
}

fn typing_member(name: &str, span: Span) -> Expr {
    ExprKind::ImportFrom("typing".into(), name.into()).at(span)
}
