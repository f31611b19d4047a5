//! Lustre's declarations and statements: LustreC's, and the common ones of other dialects. A word
//! that only some dialects reserve, such as `state` or `current`, is a keyword only where a name
//! cannot stand.

use compact_str::CompactString;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Parser;
use super::lex::Kind;
use crate::fault::Result;
use crate::tree::*;

#[rustfmt::skip]
pub fn is_keyword(word: &str) -> bool {
    matches!(
        word,
        "and" | "assert" | "const" | "div" | "else" | "false" | "fby" | "function" | "if" | "let"
            | "mod" | "node" | "not" | "or" | "pre" | "returns" | "tel" | "then" | "true" | "type"
            | "var" | "when" | "whenot" | "xor"
    )
}

/// What the node being read does with its `const` inputs.
#[derive(Default)]
pub struct ConstantUses<'s> {
    inputs: FxHashMap<CompactString, usize>,
    /// The words in sizes and constants.
    static_words: FxHashSet<&'s str>,
    /// The innermost node whose arguments are being read.
    pub callee: Option<&'s str>,
    passed: Vec<(usize, CompactString)>,
}

impl ConstantUses<'_> {
    pub fn mention(&mut self, name: &str) {
        if let (Some(callee), Some(&input)) = (self.callee, self.inputs.get(name)) {
            self.passed.push((input, callee.into()));
        }
    }
}

impl Parser<'_> {
    pub(super) fn lustre_item(&mut self, items: &mut Vec<Item>) -> Result<()> {
        self.skip_annotations();
        if self.eat("#") {
            self.expect("open")?;
            self.import(ImportKind::Open)?;
        } else if self.eat("include") {
            self.import(ImportKind::Include)?;
        } else if self.eat("type") {
            self.declarations(|parser| {
                let mut names = parser.separated(",", Self::name)?;
                if names.len() == 1 && parser.eat("=") {
                    items.push(Item::Type(names.remove(0), parser.lustre_definition()?));
                }
                items.extend(
                    names.into_iter().map(|name| Item::Type(name, TypeDefinition::Abstract)),
                );
                Ok(())
            })?;
        } else if self.eat("const") {
            self.declarations(|parser| {
                let (name, ty, value) = parser.constant()?;
                items.push(Item::Constant(name, ty, value));
                Ok(())
            })?;
        } else if self.eat("contract") {
            // Only a prover can use it.
            while !self.at("tel") && self.peek().kind != Kind::End {
                self.skip();
            }
            self.node_end()?;
        } else {
            items.push(Item::Node(Box::new(self.lustre_node()?)));
        }
        Ok(())
    }

    /// One keyword may introduce many declarations, each with its `;`.
    fn declarations(&mut self, mut one: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        loop {
            one(self)?;
            // LustreC puts the semicolons of a group of constants after the last.
            if !self.at_declaration() {
                self.semicolon()?;
            }
            while self.eat(";") {}
            if !self.at_declaration() {
                return Ok(());
            }
        }
    }

    fn at_declaration(&self) -> bool {
        self.is_name(self.peek()) && matches!(self.ahead(1).text, "=" | ":" | "," | ";")
    }

    fn import(&mut self, mut kind: ImportKind) -> Result<()> {
        let start = self.here();
        if kind == ImportKind::Open && self.eat("<") {
            kind = ImportKind::OpenLibrary;
            while self.peek().kind == Kind::Word || self.at(".") || self.at("/") {
                self.skip();
            }
            self.expect(">")?;
        } else if self.peek().kind == Kind::String {
            self.skip();
        } else {
            return self.expected("a file's name in quotes");
        }
        let span = self.since(start);
        let text = self.text[span.start as usize + 1..span.end as usize - 1].trim().into();
        self.imports.push(Import { kind, name: Name { text, span } });
        self.eat(";");
        Ok(())
    }

    fn constant(&mut self) -> Result<(Name, Option<Type>, Expression)> {
        let name = self.name()?;
        let ty = if self.eat(":") { Some(self.lustre_type()?) } else { None };
        self.expect("=")?;
        Ok((name, ty, self.known_statically(Self::expression)?))
    }

    fn lustre_definition(&mut self) -> Result<TypeDefinition> {
        if self.eat("enum") {
            self.expect("{")?;
            let constructors = self.separated(",", Self::name)?;
            self.expect("}")?;
            return Ok(TypeDefinition::Enumeration(constructors));
        }
        if !self.eat("struct") && !self.at("{") {
            return Ok(TypeDefinition::Alias(self.lustre_type()?));
        }
        self.expect("{")?;
        let groups = self.until("}", &[";", ","], |parser| {
            let names = parser.separated(",", Self::name)?;
            parser.expect(":")?;
            let ty = parser.lustre_type()?;
            Ok(names.into_iter().map(move |name| (name, ty.clone())))
        })?;
        Ok(TypeDefinition::Record(groups.into_iter().flatten().collect()))
    }

    fn lustre_type(&mut self) -> Result<Type> {
        // The bounds of a subrange are a claim for a prover.
        if self.at("subrange") && self.ahead(1).text == "[" {
            self.next += 2;
            self.until("]", &[","], |parser| match parser.eat("*") {
                true => Ok(()),
                false => parser.expression().map(drop),
            })?;
            self.expect("of")?;
        }
        let mut ty = Type { base: self.name()?.into(), sizes: Vec::new() };
        while self.eat("^") {
            ty.sizes.push(self.size()?);
        }
        self.eat("clock");
        Ok(ty)
    }

    pub(super) fn size(&mut self) -> Result<Expression> {
        self.known_statically(Self::lustre_atom)
    }

    pub(super) fn known_statically<T>(
        &mut self,
        parse: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let first = self.next;
        let parsed = parse(self)?;
        self.constants
            .static_words
            .extend(self.tokens[first..self.next].iter().map(|token| token.text));
        Ok(parsed)
    }

    fn lustre_node(&mut self) -> Result<Node> {
        self.constants = ConstantUses::default();
        self.eat("extern");
        let is_function = self.eat("function");
        if !is_function && !self.eat("node") {
            return self.expected("`node`, `function`, `type`, `const`, `#open` or `include`");
        }
        if self.is_name(self.ahead(1)) {
            self.eat("imported");
        }
        let name = self.name()?;
        let mut inputs = self.lustre_ports()?;
        self.expect("returns")?;
        let outputs = self.lustre_ports()?;
        for (number, input) in inputs.iter().enumerate() {
            if let Role::Parameter = input.role {
                self.constants.inputs.insert(input.name.text.clone(), number);
            }
        }
        let body = self.lustre_body()?;
        // A `const` input that decides no size needs no instances, and so keeps its C interface.
        for input in &mut inputs {
            if !self.constants.static_words.contains(&*input.name.text) {
                input.role = Role::Stream;
            }
        }
        Ok(Node {
            name,
            is_function,
            is_unsafe: false,
            parameters: Vec::new(),
            constraints: Vec::new(),
            inputs,
            outputs,
            passed_constants: std::mem::take(&mut self.constants.passed),
            contract: None,
            body,
        })
    }

    fn lustre_body(&mut self) -> Result<Body> {
        let is_prototype = self.eat("prototype");
        if is_prototype {
            self.expect("C")?;
        }
        while self.eat("lib") {
            self.name()?;
        }
        let is_closed = self.eat(";");
        // Constants may be the node's own, or the file's after a node that has no body.
        let ends_constants = |word| matches!(word, "var" | "let" | "node" | "function");
        let after_constants = self.tokens[self.next..].iter().find(|t| ends_constants(t.text));
        let has_block = after_constants.is_some_and(|token| matches!(token.text, "var" | "let"));
        if is_prototype || is_closed && !has_block {
            return Ok(if is_prototype { Body::Prototype } else { Body::External });
        }
        let block = self.lustre_block()?;
        self.node_end()?;
        Ok(Body::Block(block))
    }

    fn node_end(&mut self) -> Result<()> {
        self.expect("tel")?;
        _ = self.eat(";") || self.eat(".");
        Ok(())
    }

    fn lustre_ports(&mut self) -> Result<Vec<Variable>> {
        self.expect("(")?;
        let groups = self.until(")", &[";"], |parser| {
            let role = if parser.eat("const") { Role::Parameter } else { Role::Stream };
            let mut variables = parser.lustre_variables(role)?;
            for Variable { name, ty, role, .. } in &mut variables {
                match (&ty, role) {
                    (Some(_), _) => {}
                    (None, Role::Parameter) => {
                        let base = Name { text: "int".into(), span: name.span }.into();
                        *ty = Some(Type { base, sizes: Vec::new() });
                    }
                    (None, _) => return parser.expected("`:`"),
                }
            }
            Ok(variables)
        })?;
        Ok(groups.into_iter().flatten().collect())
    }

    /// `a, b : ty when c`, or `(a : ty; b : ty) when c`.
    fn lustre_variables(&mut self, role: Role) -> Result<Vec<Variable>> {
        let mut variables = if self.at("(") {
            self.nested_block(Self::lustre_ports)?
        } else {
            let names = self.separated(",", Self::name)?;
            let ty = if self.eat(":") { Some(self.lustre_type()?) } else { None };
            Variable::each(names, ty, None, role)
        };
        let (start, mut samplings) = (self.here(), Vec::new());
        while self.at("when") || self.at("whenot") {
            let negated = self.take().text == "whenot";
            samplings.push(self.sampling(negated)?);
        }
        if !samplings.is_empty() {
            let clock = Box::new(Clock { from_base: false, samplings, span: self.since(start) });
            variables.iter_mut().for_each(|variable| variable.clock = Some(clock.clone()));
        }
        Ok(variables)
    }

    /// Locals and statements, up to `tel`.
    fn lustre_block(&mut self) -> Result<Block> {
        let mut block = Block::default();
        let mut in_constants = None;
        while !self.eat("let") {
            if self.eat("var") {
                in_constants = Some(false);
                continue;
            }
            let has_keyword = self.eat("const");
            if has_keyword && in_constants.is_none() {
                in_constants = Some(true);
            }
            match in_constants {
                None => return self.expected("`var` or `let`"),
                Some(false) if !has_keyword => {
                    block.locals.extend(self.lustre_variables(Role::Stream)?);
                }
                Some(_) => {
                    let (name, ty, value) = self.constant()?;
                    let role = Role::Constant(value.into());
                    block.locals.push(Variable { name, ty, clock: None, role });
                }
            }
            self.semicolon()?;
        }
        loop {
            self.take_annotations(&mut block.statements)?;
            if self.at("tel") {
                return Ok(block);
            }
            block.statements.push(self.lustre_statement()?);
        }
    }

    /// Whether `word` is next, and not as the first variable of an equation.
    fn eat_statement_word(&mut self, word: &str) -> bool {
        !matches!(self.ahead(1).text, "=" | ",") && self.eat(word)
    }

    fn lustre_statement(&mut self) -> Result<Statement> {
        let span = self.here();
        let kind = if self.eat_statement_word("automaton") {
            if !self.at("state") {
                self.name()?;
            }
            self.expect("state")?;
            let mut states = vec![self.nested_block(Self::lustre_state)?];
            while self.eat_statement_word("state") {
                states.push(self.nested_block(Self::lustre_state)?);
            }
            return Ok(Statement { kind: StatementKind::Automaton(states), span });
        } else if self.eat("assert") {
            StatementKind::Assert(self.expression()?)
        } else {
            let targets = match self.eat("(") {
                true => self.until(")", &[","], Self::name)?,
                false if self.is_name(self.peek()) => self.separated(",", Self::name)?,
                false => return self.expected("an equation or `tel`"),
            };
            self.expect("=")?;
            StatementKind::Equation(targets, self.expression()?)
        };
        let span = self.since(span);
        self.semicolon()?;
        Ok(Statement { kind, span })
    }

    fn lustre_state(&mut self) -> Result<State> {
        let name = self.name()?;
        self.expect(":")?;
        let unless = self.transitions("unless")?;
        let body = self.lustre_block()?;
        self.node_end()?;
        Ok(State { name, unless, body, until: self.transitions("until")? })
    }

    fn transitions(&mut self, word: &str) -> Result<Vec<Transition>> {
        let mut transitions = Vec::new();
        while self.eat_statement_word(word) {
            transitions.push(self.transition(["restart", "resume"], Self::name)?);
            self.eat(";");
        }
        Ok(transitions)
    }
}
