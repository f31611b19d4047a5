//! Walks the code that can run, reading each module that it imports.
//!
//! All of the user's code is taken to run. Most of the library is
//! [optional](StmtKind::Optional): it is walked only once some walked code has asked for it by
//! name, so an import that is never reached is never read.

mod encodings;
mod imports;
mod threads;

use davit_frontend::{Failed, Span};
use davit_python_abi::natives;
use davit_python_abi::routines::Routine;
use rustc_hash::FxHashSet;

use super::reach::{Certainty, Reach, Site};
use super::{Loader, MAIN, standard};
use crate::hir::{ConstId, Constant, ModuleId, Operation};
use crate::tree::{
    self, Block, Expr, ExprKind, Name, Need, Place, Stmt, StmtKind, SymbolId, Target,
};

/// The builtins that can reach an attribute whose name the program never spells out.
const REFLECTIVE: [&str; 3] = ["getattr", "hasattr", "dir"];

#[derive(Clone, Copy)]
struct Position<'t> {
    module: ModuleId,
    tree: &'t tree::Module,
    is_users: bool,
    certainty: Certainty,
}

impl Position<'_> {
    fn at_most(self, certainty: Certainty) -> Self {
        Position { certainty: self.certainty.min(certainty), ..self }
    }
}

/// Fills in the loader's modules and their [`Reach`].
pub(super) fn explore(loader: &mut Loader) -> Result<Vec<Site>, Failed> {
    let mentioned = natives::CALLED_BY_NAME.map(Name::from).into_iter().collect();
    let reach = Reach { mentioned, ..Reach::default() };
    let (sites, waiting, bindings, strings, thread_names) = Default::default();
    let mut walk = Walk {
        loader,
        reach,
        sites,
        waiting,
        bindings,
        strings,
        imports_by_name: None,
        plain_callee: None,
        thread_names,
        outcome: Ok(()),
    };
    let mut next = MAIN;
    loop {
        walk.outcome?;
        if let Some(module) = walk.loader.modules.all.get(next) {
            if let Some(tree) = module.tree {
                let is_users = !module.is_standard;
                walk.block(
                    &tree.code.body,
                    Position { module: next, tree, is_users, certainty: Certainty::Must },
                );
            }
            next += 1;
        } else if !walk.resume() && next == walk.loader.modules.all.len() {
            walk.loader.modules.reach = walk.reach;
            return Ok(walk.sites);
        }
    }
}

struct Walk<'l, 'a, 't, 'c> {
    loader: &'l mut Loader<'a, 't, 'c>,
    reach: Reach,
    sites: Vec<Site>,
    /// The optional statements whose needs have not been met.
    waiting: Vec<(&'t [Need], &'t Block, Position<'t>)>,
    /// Each name that `import` binds, and its module.
    bindings: Vec<(Name, ModuleId)>,
    /// The user's strings that have not yet been tried as names of modules.
    strings: Vec<Name>,
    /// Where the user's code imports a module by a name that it computes.
    imports_by_name: Option<(Position<'t>, Span)>,
    /// The callee of the latest call that could have named a rare encoding, if it does not.
    plain_callee: Option<Span>,
    /// The variables that have been given a thread.
    thread_names: FxHashSet<(ModuleId, SymbolId)>,
    outcome: Result<(), Failed>,
}

impl<'t> Walk<'_, '_, 't, '_> {
    /// Walks what has come to be needed, and says whether there was any.
    fn resume(&mut self) -> bool {
        let reach = &mut self.reach;
        for &(source, importer) in &reach.stars {
            reach.mentioned.extend(reach.globals.get(&importer).into_iter().flatten().cloned());
            reach.inspected.extend(source.filter(|_| reach.inspected.contains(&importer)));
        }
        let is_listed = reach.mentions("modules");
        let is_named = |(name, _): &&(Name, _)| is_listed || reach.mentioned.contains(name);
        reach.exposed.extend(self.bindings.iter().filter(is_named).map(|&(_, module)| module));
        // `getattr(os.path, name)` can reach anything in a module that it never named.
        if reach.is_reflective {
            let all = self.loader.modules.all.iter_enumerated();
            let children =
                all.filter_map(|(id, module)| Some((module.name.rsplit_once('.')?.1, id)));
            let named = children.chain(self.bindings.iter().map(|(name, id)| (&**name, *id)));
            let held = named.filter(|(name, _)| reach.user_attributes.contains(*name));
            reach.inspected.extend(held.map(|(_, id)| id));
        }
        if let Some((position, span)) = self.imports_by_name {
            for name in std::mem::take(&mut self.strings) {
                self.import_by_name(&name, span, position);
            }
        }

        let is_met = |it: &mut (_, _, Position)| self.reach.meets(it.2.module, it.0);
        let ready: Vec<_> = self.waiting.extract_if(.., is_met).collect();
        ready.iter().for_each(|&(_, block, position)| self.block(block, position));
        !ready.is_empty()
    }

    fn block(&mut self, block: &'t Block, position: Position<'t>) {
        block.iter().for_each(|statement| self.statement(statement, position));
    }

    fn statement(&mut self, statement: &'t Stmt, mut position: Position<'t>) {
        let maybe = position.at_most(Certainty::May);
        match &statement.kind {
            StmtKind::Break | StmtKind::Continue | StmtKind::Enter(_) => {}
            StmtKind::Evaluate(value) | StmtKind::Return(value) => self.expression(value, position),
            StmtKind::Delete(symbol) => self.read(*symbol, statement.span, position),
            StmtKind::Optional { needs, body } => self.waiting.push((needs, body, position)),
            StmtKind::ImportAll(module) => self.import_all(module, statement.span, position),
            StmtKind::Assign(target, value) => match (target, &value.kind) {
                (&Target::Name(symbol), ExprKind::Import(name))
                    if position.tree.scopes.module_of(symbol).is_some() =>
                {
                    let module = self.import(name, None, value.span, position);
                    let name = &position.tree.scopes[symbol].name;
                    // The user's code may have used the name before the module was known.
                    let is_late = position.is_users && self.reach.reads(position.module, name);
                    self.reach.exposed.extend(module.filter(|_| is_late));
                    self.bindings.extend(module.map(|module| (name.clone(), module)));
                }
                _ => {
                    if let (&Target::Name(symbol), true) =
                        (target, self.makes_thread(value, position))
                    {
                        self.thread_names.insert((position.module, symbol));
                    }
                    self.expression(value, position);
                    self.target(target, position);
                }
            },
            StmtKind::If { arms, otherwise } => {
                for (test, body) in arms {
                    self.expression(test, position);
                    match test.as_constant().map(|test| self.loader.program.constant(test)) {
                        Some(Constant::Bool(true)) => return self.block(body, position),
                        Some(Constant::Bool(false)) => {}
                        _ => {
                            position = maybe;
                            self.block(body, maybe);
                        }
                    }
                }
                self.block(otherwise, position);
            }
            StmtKind::While { test: start, body, otherwise }
            | StmtKind::For { source: start, body, otherwise, .. } => {
                self.expression(start, position);
                if let StmtKind::For { target, .. } = &statement.kind {
                    self.target(target, maybe);
                }
                [body, otherwise].into_iter().for_each(|block| self.block(block, maybe));
            }
            StmtKind::Try(it) => {
                let guard =
                    if it.catches_import_error { Certainty::Guarded } else { Certainty::Must };
                let first = self.sites.len();
                self.block(&it.body, position.at_most(guard));
                // The fallback for imports that all succeed is not worth a warning.
                let imports = &self.sites[first..];
                let is_spare = it.catches_import_error
                    && !imports.is_empty()
                    && imports.iter().all(Site::is_found);
                self.block(
                    &it.handler,
                    if is_spare { position.at_most(Certainty::Guarded) } else { maybe },
                );
                [&it.on_leave, &it.otherwise].into_iter().for_each(|it| self.block(it, maybe));
            }
            StmtKind::Finally { body, cleanup } => {
                [body, cleanup].into_iter().for_each(|block| self.block(block, position));
            }
        }
    }

    fn target(&mut self, target: &'t Target, position: Position<'t>) {
        match target {
            Target::Name(symbol) => {
                let symbol = &position.tree.scopes[*symbol];
                if matches!(symbol.place, Place::Namespace(_))
                    && (position.is_users || !symbol.name.starts_with("__"))
                {
                    self.reach.mentioned.insert(symbol.name.clone());
                }
            }
            Target::Store(operation, operands, span) => {
                self.operation(*operation, operands, *span, position)
            }
            Target::Unpack { targets, .. } => {
                targets.iter().for_each(|it| self.target(it, position))
            }
        }
    }

    fn expressions(&mut self, expressions: &'t [Expr], position: Position<'t>) {
        expressions.iter().for_each(|expression| self.expression(expression, position));
    }

    fn expression(&mut self, expression: &'t Expr, position: Position<'t>) {
        let span = expression.span;
        match &expression.kind {
            ExprKind::Nothing => {}
            ExprKind::Name(symbol) => {
                self.read(*symbol, span, position);
                let name = &*position.tree.scopes[*symbol].name;
                self.reach.is_reflective |= position.is_users && REFLECTIVE.contains(&name);
                if let Some(module) = self.module_named(expression, position) {
                    self.expose(module, position);
                }
            }
            ExprKind::Operation(operation, operands) => {
                self.operation(*operation, operands, span, position)
            }
            ExprKind::ImplicitSuper(parts) => self.expressions(&**parts, position),
            ExprKind::Not(operand) | ExprKind::Once(operand) => self.expression(operand, position),
            ExprKind::And(parts) | ExprKind::Or(parts) => self.alternatives(parts, position),
            ExprKind::Conditional(parts) => self.alternatives(&**parts, position),
            ExprKind::Block(block, value) => {
                self.block(block, position);
                self.expression(value, position);
            }
            ExprKind::Function(code, operands) => {
                self.expressions(&**operands, position);
                self.block(&code.body, Position { certainty: Certainty::May, ..position });
            }
            ExprKind::Class(code, operands) => {
                let bases = operands[0].operands_of(Operation::Routine(Routine::NewTuple));
                bases.into_iter().flatten().for_each(|base| self.note_thread(base, position));
                self.expressions(&**operands, position);
                self.block(&code.body, position);
            }
            ExprKind::Import(name) => {
                let module = self.import(name, None, span, position);
                self.reach.exposed.extend(module);
            }
            ExprKind::ImportFrom(module, member) => {
                self.note_coding_name(member, None);
                self.import(module, Some(member), span, position);
            }
        }
    }

    /// Only the first is sure to be evaluated.
    fn alternatives(&mut self, parts: &'t [Expr], position: Position<'t>) {
        self.expression(&parts[0], position);
        self.expressions(&parts[1..], position.at_most(Certainty::May));
    }

    fn operation(
        &mut self,
        operation: Operation,
        operands: &'t [Expr],
        span: Span,
        position: Position<'t>,
    ) {
        match operation {
            Operation::Constant(constant) => self.constant(constant, position),
            Operation::GetAttribute(name) | Operation::SetAttribute(name) => {
                let name = Name::from(self.loader.program.text(name));
                self.note_coding_name(&name, Some(span));
                self.reach.user_attributes.extend(position.is_users.then(|| name.clone()));
                self.reach.user_lists_modules |= position.is_users && &*name == "modules";
                if let (Some(module), ExprKind::Name(symbol)) =
                    (self.module_named(&operands[0], position), &operands[0].kind)
                    && &*name != "__dict__"
                {
                    self.read(*symbol, span, position);
                    return self.want(module, name);
                }
                // Setting a special attribute does not ask for what would have been there.
                if matches!(operation, Operation::GetAttribute(_)) || !name.starts_with("__") {
                    self.reach.mentioned.insert(name);
                }
            }
            Operation::Call(_) => return self.call(&operands[0], &operands[1..], position),
            _ => {}
        }
        self.expressions(operands, position);
    }

    fn call(&mut self, callee: &'t Expr, arguments: &'t [Expr], position: Position<'t>) {
        let was_reflective = self.reach.is_reflective;
        self.note_coding_call(callee, arguments, position);
        self.expression(callee, position);
        if position.is_users {
            let name = self.last_name(callee, position);
            self.note_thread(callee, position);
            let text = |index: usize| self.text(arguments.get(index)?.as_constant()?);
            match (&*name, text(0), text(1)) {
                ("getattr" | "hasattr", _, Some(attribute)) => {
                    self.reach.is_reflective &=
                        was_reflective || !matches!(callee.kind, ExprKind::Name(_));
                    if let (Some(module), ExprKind::Name(symbol)) =
                        (self.module_named(&arguments[0], position), &arguments[0].kind)
                    {
                        self.read(*symbol, callee.span, position);
                        self.want(module, attribute);
                        return self.expressions(&arguments[1..], position);
                    }
                }
                ("import_module" | "__import__", Some(module), _) => {
                    self.import_by_name(&module, callee.span, position)
                }
                ("import_module" | "__import__", None, _) => {
                    self.imports_by_name = Some((position, callee.span))
                }
                ("globals", ..) => _ = self.reach.inspected.insert(position.module),
                _ => {}
            }
            self.reach
                .certain_callees
                .extend((position.certainty == Certainty::Must).then_some(callee.span));
        }
        self.expressions(arguments, position);
    }

    /// `b`, for `b` or `a.b`.
    fn last_name(&self, expression: &Expr, position: Position) -> String {
        match expression.kind {
            ExprKind::Name(symbol) => position.tree.scopes[symbol].name.to_string(),
            ExprKind::Operation(Operation::GetAttribute(name), _) => self.loader.program.text(name),
            _ => String::new(),
        }
    }

    fn text(&self, constant: ConstId) -> Option<Name> {
        let program = &self.loader.program;
        matches!(program.constant(constant), Constant::Str(_))
            .then(|| program.text(constant).into())
    }

    fn constant(&mut self, constant: ConstId, position: Position<'t>) {
        if let Constant::Tuple(items) = self.loader.program.constant(constant) {
            return items.clone().iter().for_each(|&item| self.constant(item, position));
        }
        let has_named_escape = match self.loader.program.constant(constant) {
            Constant::Str(points) => points.windows(3).any(|it| it == b"\\N{".map(u32::from)),
            Constant::Bytes(bytes) => bytes.windows(3).any(|it| it == b"\\N{"),
            _ => false,
        };
        if has_named_escape {
            self.supply("unicodedata", "lookup");
        }
        let Some(text) = self.text(constant) else { return };
        self.note_coding_name(&text, None);
        let ends_word = |it: char| !it.is_alphanumeric() && it != '_';
        // `attrgetter("a.b")` and `"{0.b}".format` name attributes too.
        let parts = text.split('.').filter_map(|part| part.split(ends_word).next());
        let is_path = !text.contains(|it| ends_word(it) && it != '.');
        self.reach.mentioned.extend(parts.skip(usize::from(!is_path)).map(Name::from));
        match (is_path, position.is_users) {
            (true, true) => self.strings.push(text),
            (true, false) => self.want(position.module, text),
            (false, _) => {}
        }
    }

    fn want(&mut self, module: ModuleId, name: Name) {
        self.reach.globals.entry(module).or_default().insert(name);
    }

    /// Keeps a member of the library that only the runtime will ask for.
    fn supply(&mut self, module: &str, member: &str) {
        let start = self.loader.modules.all[MAIN].tree.map(|tree| tree.code.span);
        if let Some(module) = start.and_then(|span| self.find(module, span)) {
            self.reach.exposed.insert(module);
            self.want(module, member.into());
        }
    }

    fn expose(&mut self, module: ModuleId, position: Position) {
        self.reach.exposed.insert(module);
        self.reach.inspected.extend(position.is_users.then_some(module));
    }

    /// The module that a name is bound to by `import`, and by nothing else.
    fn module_named(&mut self, expression: &Expr, position: Position) -> Option<ModuleId> {
        let ExprKind::Name(symbol) = expression.kind else { return None };
        let name = position.tree.scopes.module_of(symbol)?;
        // The statement that imports it may be optional, or in a branch that never runs.
        let known = self.loader.modules.get(name);
        known.or_else(|| (!position.is_users).then(|| self.find(name, expression.span))?)
    }

    fn read(&mut self, symbol: SymbolId, span: Span, position: Position<'t>) {
        let symbol = &position.tree.scopes[symbol];
        let name = symbol.name.clone();
        if let Place::Namespace(_) = symbol.place {
            self.reach.mentioned.insert(name.clone());
        }
        if !matches!(symbol.place, Place::Variable(_)) {
            if standard::PYTHON_BUILTINS.contains(&&*name) && !position.tree.binds(&name) {
                self.import(standard::BUILTINS_MODULE, Some(&name), span, position);
            }
            self.note_coding_name(&name, Some(span));
            self.want(position.module, name);
        }
    }
}
