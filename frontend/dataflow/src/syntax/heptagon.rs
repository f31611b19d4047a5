//! Heptagon's declarations and statements. Programs and interfaces share one grammar.

use super::{Parser, is_capitalised, truth};
use crate::fault::Result;
use crate::tree::*;

#[rustfmt::skip]
pub fn is_keyword(word: &str) -> bool {
    matches!(
        word,
        "and" | "assume" | "at" | "attractive" | "automaton" | "const" | "continue" | "contract"
            | "default" | "do" | "done" | "else" | "end" | "enforce" | "every" | "external"
            | "false" | "fby" | "fold" | "foldi" | "fun" | "if" | "in" | "init" | "inlined" | "last"
            | "let" | "map" | "mapfold" | "mapi" | "merge" | "node" | "not" | "on" | "onot" | "open"
            | "or" | "pre" | "present" | "reachable" | "reinit" | "reset" | "returns" | "split"
            | "state" | "switch" | "tel" | "then" | "true" | "type" | "unless" | "unsafe" | "until"
            | "val" | "var" | "when" | "whenot" | "with" | "xor"
    )
}

impl Parser<'_> {
    pub(super) fn heptagon_item(
        &mut self,
        items: &mut Vec<Item>,
        is_interface: bool,
    ) -> Result<()> {
        self.skip_annotations();
        if self.eat("open") {
            let name = self.constructor()?;
            self.imports.push(Import { kind: ImportKind::Open, name });
        } else if self.eat("type") {
            items.push(Item::Type(self.name()?, self.heptagon_definition()?));
        } else if self.eat("const") {
            let (name, ty) = self.typed_name()?;
            self.expect("=")?;
            items.push(Item::Constant(name, Some(ty), self.expression()?));
        } else {
            items.push(Item::Node(Box::new(self.heptagon_node(is_interface)?)));
        }
        self.eat(";");
        Ok(())
    }

    pub(super) fn constructor(&mut self) -> Result<Name> {
        if is_capitalised(self.peek()) {
            Ok(self.take())
        } else {
            self.expected("a name that starts with a capital")
        }
    }

    pub(super) fn module_prefix(&mut self) -> Option<Box<Name>> {
        (is_capitalised(self.peek()) && self.ahead(1).text == ".").then(|| {
            let name = self.take();
            self.skip();
            self.imports.push(Import { kind: ImportKind::Mention, name: name.clone() });
            Box::new(name)
        })
    }

    pub(super) fn path(&mut self) -> Result<Path> {
        Ok(Path { module: self.module_prefix(), name: self.name()? })
    }

    fn typed_name(&mut self) -> Result<(Name, Type)> {
        let name = self.name()?;
        self.expect(":")?;
        Ok((name, self.heptagon_type()?))
    }

    fn heptagon_definition(&mut self) -> Result<TypeDefinition> {
        Ok(if !self.eat("=") {
            TypeDefinition::Abstract
        } else if self.eat("{") {
            TypeDefinition::Record(self.until("}", &[";"], Self::typed_name)?)
        } else if self.eat("|") || is_capitalised(self.peek()) && self.ahead(1).text != "." {
            TypeDefinition::Enumeration(self.separated("|", Self::constructor)?)
        } else {
            TypeDefinition::Alias(self.heptagon_type()?)
        })
    }

    fn heptagon_type(&mut self) -> Result<Type> {
        let mut ty = Type { base: self.path()?, sizes: Vec::new() };
        while self.eat("^") {
            ty.sizes.push(self.simple()?);
        }
        // `at r` only advises heptc where to put the value.
        if self.eat("at") {
            self.name()?;
        }
        Ok(ty)
    }

    fn heptagon_node(&mut self, is_interface: bool) -> Result<Node> {
        let is_external = self.eat("external") || is_interface;
        let is_unsafe = self.eat("unsafe");
        self.eat("val");
        let is_function = self.eat("fun");
        if !is_function && !self.eat("node") {
            return self.expected("`node`, `fun`, `type`, `const` or `open`");
        }
        let name = self.node_name()?.name;
        let (mut parameters, mut constraints) = (Vec::new(), Vec::new());
        if self.eat("<<") {
            parameters = self.separated(";", Self::heptagon_variables)?.concat();
            parameters.iter_mut().for_each(|parameter| parameter.role = Role::Parameter);
            if self.eat("|") {
                constraints = self.separated(";", Self::expression)?;
            }
            self.expect(">>")?;
        }
        let inputs = self.ports("in")?;
        if !self.eat("=") {
            self.expect("returns")?;
        }
        let outputs = self.ports("out")?;
        self.eat(";");
        let contract = if self.eat("contract") { Some(self.contract()?) } else { None };
        let body = if is_external { Body::External } else { Body::Block(self.let_block()?) };
        Ok(Node {
            name,
            is_function,
            is_unsafe,
            parameters,
            constraints,
            inputs,
            outputs,
            passed_constants: Vec::new(),
            contract,
            body,
        })
    }

    /// An interface may give a port only its type, and then its name is `prefix` and a number.
    fn ports(&mut self, prefix: &str) -> Result<Vec<Variable>> {
        self.expect("(")?;
        let mut count = 0;
        let groups = self.until(")", &[";"], |parser| {
            count += 1;
            if parser.at("last") || matches!(parser.ahead(1).text, ":" | ",") {
                return parser.heptagon_variables();
            }
            let name = Name { text: format!("{prefix}_{count}").into(), span: parser.here() };
            let (ty, clock) = (Some(parser.heptagon_type()?), parser.clock_annotation()?);
            Ok(vec![Variable { name, ty, clock, role: Role::Stream }])
        })?;
        Ok(groups.into_iter().flatten().collect())
    }

    fn heptagon_variables(&mut self) -> Result<Vec<Variable>> {
        let is_last = self.eat("last");
        let names = self.separated(",", Self::name)?;
        self.expect(":")?;
        let (ty, clock) = (Some(self.heptagon_type()?), self.clock_annotation()?);
        let role = match is_last {
            true if self.eat("=") => Role::Last(Some(self.operand(0)?)),
            true => Role::Last(None),
            false => Role::Stream,
        };
        Ok(Variable::each(names, ty, clock, role))
    }

    /// `:: . on c onot d`, `on c` or `when c`, if one is next.
    pub(super) fn clock_annotation(&mut self) -> Result<Option<Box<Clock>>> {
        let start = self.here();
        if !(self.eat("::") || self.eat("on") || self.eat("when")) {
            return Ok(None);
        }
        let from_base = self.eat(".");
        let mut samplings = if from_base { vec![] } else { vec![self.sampling(false)?] };
        while self.at("on") || self.at("onot") {
            let negated = self.take().text == "onot";
            samplings.push(self.sampling(negated)?);
        }
        Ok(Some(Box::new(Clock { from_base, samplings, span: self.since(start) })))
    }

    fn contract(&mut self) -> Result<Contract> {
        let has_block = self.at("var") || self.at("let");
        let block = if has_block { self.let_block()? } else { Block::default() };
        let mut conditions = Vec::new();
        while ["assume", "enforce", "reachable", "attractive"].iter().any(|word| self.eat(word)) {
            conditions.push(self.expression()?);
        }
        let controllables = if self.eat("with") { self.ports("in")? } else { Vec::new() };
        Ok(Contract { block, conditions, controllables })
    }

    fn let_block(&mut self) -> Result<Block> {
        let block = self.opened_block("let")?;
        self.expect("tel")?;
        Ok(block)
    }

    /// Any variables, then `opener`, then statements.
    fn opened_block(&mut self, opener: &str) -> Result<Block> {
        let mut locals = Vec::new();
        while self.eat("var") {
            while self.at("last") || self.is_name(self.peek()) || is_capitalised(self.peek()) {
                locals.extend(self.heptagon_variables()?);
                if !self.at(opener) {
                    self.semicolon()?;
                }
            }
        }
        self.expect(opener)?;
        Ok(Block { locals, statements: self.nested_block(Self::heptagon_statements)? })
    }

    /// Statements, which may follow `var ... in`.
    fn bare_block(&mut self) -> Result<Block> {
        if self.at("var") {
            return self.opened_block("in");
        }
        Ok(Block { locals: Vec::new(), statements: self.nested_block(Self::heptagon_statements)? })
    }

    fn heptagon_statements(&mut self) -> Result<Vec<Statement>> {
        let mut statements = Vec::new();
        loop {
            self.take_annotations(&mut statements)?;
            if self.at_block_end() {
                return Ok(statements);
            }
            statements.push(self.heptagon_statement()?);
            if !self.at_block_end() {
                self.semicolon()?;
            }
        }
    }

    #[rustfmt::skip]
    fn at_block_end(&self) -> bool {
        matches!(
            self.peek().text,
            "" | "|" | "tel" | "end" | "done" | "else" | "every" | "state" | "until" | "unless"
                | "default" | "node" | "fun"
        )
    }

    fn heptagon_statement(&mut self) -> Result<Statement> {
        let span = self.here();
        let (kind, closer) = if self.eat("automaton") {
            let mut states = vec![self.heptagon_state()?];
            while self.at("state") {
                states.push(self.heptagon_state()?);
            }
            (StatementKind::Automaton(states), "end")
        } else if self.eat("switch") {
            (StatementKind::Switch(self.expression()?, self.handlers(Self::case)?), "end")
        } else if self.eat("present") {
            let cases = self.handlers(Self::expression)?;
            let mut default = Block::default();
            if self.eat("default") {
                let opens_with_variables = self.at("var");
                default = match opens_with_variables {
                    true => self.opened_block("do")?,
                    false => self.expect("do").and_then(|()| self.bare_block())?,
                };
            }
            (StatementKind::Present(cases, default), "end")
        } else if self.eat("if") {
            let condition = self.expression()?;
            let mut cases = Vec::new();
            for (word, value) in [("then", true), ("else", false)] {
                self.expect(word)?;
                cases.push((truth(value, self.previous()), self.bare_block()?));
            }
            (StatementKind::Switch(condition, cases), "end")
        } else if self.eat("do") {
            (StatementKind::Block(self.bare_block()?), "done")
        } else if self.eat("reset") {
            let block = self.bare_block()?;
            self.expect("every")?;
            return Ok(Statement { kind: StatementKind::Reset(block, self.expression()?), span });
        } else {
            let targets = self.pattern()?;
            self.expect("=")?;
            let kind = StatementKind::Equation(targets, self.expression()?);
            return Ok(Statement { kind, span: self.since(span) });
        };
        self.expect(closer)?;
        Ok(Statement { kind, span })
    }

    /// The variables of a pattern, whose nesting does not matter.
    fn pattern(&mut self) -> Result<Vec<Name>> {
        if self.eat("(") {
            let parts = self.nested_block(|parser| parser.until(")", &[","], Self::pattern))?;
            return Ok(parts.concat());
        }
        if self.at("init") && self.ahead(1).text == "<<" {
            self.next += 2;
            self.name()?;
            self.expect(">>")?;
        }
        Ok(vec![self.name()?])
    }

    fn handlers<T>(&mut self, head: fn(&mut Self) -> Result<T>) -> Result<Vec<(T, Block)>> {
        self.eat("|");
        self.separated("|", |parser| Ok((head(parser)?, parser.opened_block("do")?)))
    }

    fn heptagon_state(&mut self) -> Result<State> {
        self.expect("state")?;
        let (name, body) = (self.constructor()?, self.opened_block("do")?);
        let mut state = State { name, unless: Vec::new(), body, until: Vec::new() };
        while self.at("until") || self.at("unless") {
            let is_weak = self.take().text == "until";
            self.eat("|");
            let transitions = self.separated("|", |parser| {
                parser.transition(["then", "continue"], Self::constructor)
            })?;
            if is_weak { &mut state.until } else { &mut state.unless }.extend(transitions);
        }
        Ok(state)
    }
}
