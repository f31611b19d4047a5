//! What a module's names stand for, where only one statement binds them.

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, Stmt};
use rustc_hash::{FxHashMap, FxHashSet};

/// How many names may stand for one another in a row.
const MAX_ALIASES: usize = 16;

pub enum Global<'a> {
    /// A module or a member of one, or a builtin, by its dotted name.
    Import(String),
    Value(&'a Expr),
    Function(&'a ast::StmtFunctionDef),
}

pub struct Names<'a> {
    globals: FxHashMap<&'a str, Global<'a>>,
    /// Those of the functions that are open, which hide globals.
    pub locals: Vec<FxHashSet<&'a str>>,
}

impl<'a> Names<'a> {
    pub fn of_module(suite: &'a [Stmt]) -> Self {
        let mut globals = FxHashMap::default();
        for statement in suite {
            let mut value = |target: &'a Expr, value| {
                globals
                    .extend(target.as_name_expr().map(|it| (it.id.as_str(), Global::Value(value))));
            };
            match statement {
                Stmt::Assign(it) => it.targets.iter().for_each(|target| value(target, &it.value)),
                Stmt::AnnAssign(ast::StmtAnnAssign { target, value: Some(it), .. }) => {
                    value(target, it)
                }
                Stmt::TypeAlias(it) => value(&it.name, &it.value),
                Stmt::FunctionDef(it) if it.decorator_list.is_empty() && !it.is_async => {
                    globals.insert(it.name.as_str(), Global::Function(it));
                }
                Stmt::Import(it) => globals.extend(it.names.iter().map(|alias| {
                    let module =
                        if alias.asname.is_some() { alias.name.as_str() } else { bound_by(alias) };
                    (bound_by(alias), Global::Import(module.to_owned()))
                })),
                Stmt::ImportFrom(ast::StmtImportFrom {
                    module: Some(module),
                    names,
                    level: 0,
                    ..
                }) => {
                    globals.extend(
                        names.iter().map(|it| {
                            (bound_by(it), Global::Import(format!("{module}.{}", it.name)))
                        }),
                    );
                }
                _ => {}
            }
        }
        let mut bindings = FxHashMap::<_, u32>::default();
        // `import davit` and `import davit.image` bind the same thing.
        let others = suite.iter().filter(|it| !it.is_import_stmt());
        for name in others.flat_map(|it| bound(std::slice::from_ref(it))) {
            *bindings.entry(name).or_default() += 1;
        }
        let imports = suite.iter().filter(|it| it.is_import_stmt());
        for name in FxHashSet::from_iter(imports.flat_map(|it| bound(std::slice::from_ref(it)))) {
            *bindings.entry(name).or_default() += 1;
        }
        globals.retain(|name, _| bindings.get(name) == Some(&1));
        for builtin in ["abs", "min", "max"].into_iter().filter(|it| !bindings.contains_key(it)) {
            globals.insert(builtin, Global::Import(builtin.to_owned()));
        }
        Names { globals, locals: Vec::new() }
    }

    pub fn global(&self, name: &Expr) -> Option<&Global<'a>> {
        let name = name.as_name_expr()?.id.as_str();
        self.globals.get(name).filter(|_| self.locals.iter().all(|it| !it.contains(name)))
    }

    /// What an alias is of.
    pub fn resolve(&self, expression: &'a Expr) -> &'a Expr {
        let step = |it: &&'a Expr| {
            if let Global::Value(value) = self.global(it)? { Some(*value) } else { None }
        };
        std::iter::successors(Some(expression), step).take(MAX_ALIASES).last().unwrap_or(expression)
    }

    /// The dotted name of something imported or built in.
    pub fn import(&self, expression: &Expr) -> Option<String> {
        match (expression, self.global(expression)) {
            (Expr::Attribute(it), _) => Some(format!("{}.{}", self.import(&it.value)?, it.attr)),
            (_, Some(Global::Import(name))) => Some(name.clone()),
            _ => None,
        }
    }
}

pub fn locals(function: &ast::StmtFunctionDef) -> FxHashSet<&str> {
    let parameters = function.parameters.iter().map(|it| it.name().as_str());
    parameters.chain(bound(&function.body)).collect()
}

/// The names that statements may bind in their own scope, once for each binding.
pub fn bound(statements: &[Stmt]) -> Vec<&str> {
    let mut binder = Binder { names: Vec::new(), is_nested: false };
    binder.visit_body(statements);
    binder.names
}

fn bound_by(alias: &ast::Alias) -> &str {
    alias.asname.as_ref().unwrap_or(&alias.name).as_str().split('.').next().unwrap_or_default()
}

struct Binder<'a> {
    names: Vec<&'a str>,
    is_nested: bool,
}

impl<'a> Binder<'a> {
    fn bind(&mut self, name: Option<&'a str>) {
        self.names.extend(name.filter(|_| !self.is_nested));
    }
}

impl<'a> Visitor<'a> for Binder<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        let was_nested = self.is_nested;
        match statement {
            Stmt::FunctionDef(ast::StmtFunctionDef { name, .. })
            | Stmt::ClassDef(ast::StmtClassDef { name, .. }) => {
                self.bind(Some(name.as_str()));
                self.is_nested = true;
            }
            Stmt::Global(ast::StmtGlobal { names, .. })
            | Stmt::Nonlocal(ast::StmtNonlocal { names, .. }) => {
                self.names.extend(names.iter().map(|it| it.as_str()));
            }
            _ => {}
        }
        visitor::walk_stmt(self, statement);
        self.is_nested = was_nested;
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        self.bind(
            expression.as_name_expr().filter(|it| !it.ctx.is_load()).map(|it| it.id.as_str()),
        );
        visitor::walk_expr(self, expression);
    }

    fn visit_alias(&mut self, alias: &'a ast::Alias) {
        self.bind(Some(bound_by(alias)));
    }

    fn visit_except_handler(&mut self, handler: &'a ast::ExceptHandler) {
        self.bind(
            handler.as_except_handler().and_then(|it| it.name.as_ref()).map(|it| it.as_str()),
        );
        visitor::walk_except_handler(self, handler);
    }

    fn visit_pattern(&mut self, pattern: &'a ast::Pattern) {
        let name = match pattern {
            ast::Pattern::MatchAs(it) => it.name.as_ref(),
            ast::Pattern::MatchStar(it) => it.name.as_ref(),
            ast::Pattern::MatchMapping(it) => it.rest.as_ref(),
            _ => None,
        };
        self.bind(name.map(|it| it.as_str()));
        visitor::walk_pattern(self, pattern);
    }
}
