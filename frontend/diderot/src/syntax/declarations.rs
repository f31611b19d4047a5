//! Parses a program, its declarations and its statements.

use davit_frontend::{Context, Diagnostic, FileId, Span};

use super::lex::{self, Token};
use super::parser::{Parser, TYPE_WORDS};
use super::{
    Creation, Declaration, Function, Global, Program, Statement, StatementKind, Strand, Type,
    TypeKind,
};
use crate::{Result, error};

const CREATION_WORDS: &[&str] = &["initially", "create_array", "create_collection"];

pub fn parse<'a>(file: FileId, text: &'a str, context: &mut Context) -> Result<Program<'a>> {
    let mut parser = Parser::new(lex::tokens(file, text)?);
    if parser.eat("#") {
        if parser.take() != Token::Word("version") {
            return error(parser.since(parser.tokens[0].1), "expected `#version`");
        }
        parser.is_version_2 = match parser.ahead(0) {
            (Token::Int(1) | Token::Real(1.0), _) => false,
            (Token::Int(2) | Token::Real(2.0), _) => true,
            (_, span) => return error(span, "the versions are 1.0 and 2.0"),
        };
        parser.take();
    } else {
        let warning =
            Diagnostic::warning(parser.span(), "there is no `#version`, so 1.0 is assumed");
        context.report(warning.help("start the file with `#version 1.0` or `#version 2.0`"));
    }
    parser.program()
}

impl<'a> Parser<'a> {
    fn program(mut self) -> Result<Program<'a>> {
        let mut globals = Vec::new();
        while !self.at("strand") && !self.at("initialize") {
            globals.push(self.global()?);
        }
        let initialize = self.named_block("initialize")?;
        let strand = self.strand()?;
        let start = self.named_block("start")?;
        let update = self.named_block(if self.is_version_2 { "update" } else { "global" })?;
        let first = self.span();
        let creation = self.creation(&strand)?;
        let span = self.since(first);
        if self.keyword().is_some_and(|word| CREATION_WORDS.contains(&word)) {
            let error = Diagnostic::error(self.span(), "a program has only one creation clause");
            return Err(error.label(span, "the first is here").into());
        } else if self.peek() != Token::End {
            return self.expected("the end of the file after the creation clause");
        }
        Ok(Program {
            globals,
            initialize,
            strand,
            start,
            update,
            creation,
            assigned: self.assigned,
        })
    }

    fn named_block(&mut self, word: &str) -> Result<Option<Statement<'a>>> {
        if !self.eat(word) {
            return Ok(None);
        }
        let block = self.block()?;
        self.eat(";");
        Ok(Some(block))
    }

    fn global(&mut self) -> Result<Global<'a>> {
        self.check_version()?;
        if self.eat("const") {
            return Ok(Global::Constant(self.declaration()?));
        } else if self.eat("function") {
            return self.function();
        }
        let is_input = self.eat("input");
        if !is_input && !self.at_declaration() {
            return self.expected("a declaration or the strand");
        }
        let heading = self.heading()?;
        let has_parenthesis = self.eat("(");
        Ok(match self.ahead(0) {
            (Token::Text(written), span) if has_parenthesis && is_input => {
                self.take();
                self.expect(")")?;
                Global::Input(self.valued(heading)?, lex::unescape(written, span)?)
            }
            _ if has_parenthesis && is_input => return self.expected("a description in quotes"),
            _ if is_input => Global::Input(self.valued(heading)?, String::new()),
            _ if has_parenthesis && matches!(heading.ty.kind, TypeKind::Field(..)) => {
                let position = self.name()?;
                self.expect(")")?;
                Global::Field(self.valued(heading)?, position)
            }
            _ if has_parenthesis => {
                return error(heading.ty.span, "a function starts with the word `function`");
            }
            _ => Global::Variable(self.valued(heading)?),
        })
    }

    fn function(&mut self) -> Result<Global<'a>> {
        let (mut heading, parameters, mut body) = (self.heading()?, self.parameters()?, None);
        if self.at("=") {
            heading = self.valued(heading)?;
        } else {
            body = Some(self.block()?);
            self.eat(";");
        }
        Ok(Global::Function(Function { heading, parameters, body }))
    }

    fn parameters(&mut self) -> Result<Vec<Declaration<'a>>> {
        self.expect("(")?;
        self.list(")", Self::heading)
    }

    fn heading(&mut self) -> Result<Declaration<'a>> {
        Ok(Declaration { ty: self.ty()?, name: self.name()?, value: None })
    }

    fn valued(&mut self, heading: Declaration<'a>) -> Result<Declaration<'a>> {
        let value = self.eat("=").then(|| self.expression()).transpose()?;
        self.expect(";")?;
        Ok(Declaration { value, ..heading })
    }

    fn declaration(&mut self) -> Result<Declaration<'a>> {
        self.heading().and_then(|heading| self.valued(heading))
    }

    fn at_declaration(&self) -> bool {
        match (self.keyword(), [0, 1, 2].map(|distance| self.ahead(distance).0)) {
            (Some(word), _) => TYPE_WORDS.contains(&word),
            (_, [Token::Word(_), Token::Word(_), _]) => true,
            (_, [Token::Word(_), Token::Symbol("[" | "{"), Token::Symbol("]" | "}")]) => true,
            _ => false,
        }
    }

    fn strand(&mut self) -> Result<Strand<'a>> {
        self.expect("strand")?;
        let (name, parameters, mut state) = (self.name()?, self.parameters()?, Vec::new());
        self.expect("{")?;
        while self.at("output") || self.at_declaration() {
            let is_output = self.eat("output");
            state.push((self.declaration()?, is_output));
        }
        const METHODS: [&str; 4] = ["initialize", "start", "update", "stabilize"];
        let mut methods = [None, None, None, None];
        while !self.eat("}") {
            let Some(index) = METHODS.iter().position(|method| self.at(method)) else {
                return self.expected("a method such as `update`, or `}`");
            };
            if methods[index].is_some() {
                return error(
                    self.span(),
                    format!("the strand has a `{}` method already", METHODS[index]),
                );
            }
            methods[index] = self.named_block(METHODS[index])?;
        }
        self.eat(";");
        let [initialize, start, update, stabilize] = methods;
        Ok(Strand { name, parameters, state, initialize, start, update, stabilize })
    }

    fn creation(&mut self, strand: &Strand) -> Result<Creation<'a>> {
        if self.at("strand") {
            return error(self.span(), "a program has only one strand");
        } else if self.peek() == Token::End {
            let [open, close] =
                if self.is_version_2 { ["create_array {", "}"] } else { ["initially [", "];"] };
            let example = format!("{open} {}(...) | i in 0..9 {close}", strand.name.text);
            let error = Diagnostic::error(
                self.tokens[self.next - 1].1,
                "the program has no creation clause",
            );
            return Err(error.help(format!("end it with one such as `{example}`")).into());
        }
        let Some(word) = self.eat_one_of(CREATION_WORDS) else {
            return self.expected("the creation clause");
        };
        let is_bracketed = word == "initially" && self.eat("[");
        if !is_bracketed {
            self.expect("{")?;
        }
        let strand = self.name()?;
        self.expect("(")?;
        let arguments = self.list(")", Self::expression)?;
        self.expect("|")?;
        let (mut iterators, mut dependence) = (Vec::<super::Iteration>::new(), None);
        while iterators.is_empty() || self.eat(",") {
            let (first, iteration) = (self.next + 1, self.iteration()?);
            let is_earlier = |token| iterators.iter().any(|it| token == Token::Word(it.name.text));
            let mention =
                self.tokens[first..self.next].iter().find(|(token, _)| is_earlier(*token));
            dependence = dependence.or(mention.map(|&(_, span)| span));
            iterators.push(iteration);
        }
        self.expect(if is_bracketed { "]" } else { "}" })?;
        self.eat(";");
        Ok(Creation {
            is_grid: is_bracketed || word == "create_array",
            strand,
            arguments,
            iterators,
            dependence,
        })
    }

    fn ty(&mut self) -> Result<Type<'a>> {
        let first = self.span();
        let kind = match self.eat_one_of(TYPE_WORDS) {
            Some("tensor") => TypeKind::Tensor(self.shape()?),
            Some("image") => TypeKind::Image(self.parenthesized()?, self.shape()?),
            Some("field") => {
                let continuity = self.eat("#").then(|| self.continuity()).transpose()?;
                TypeKind::Field(continuity, self.parenthesized()?, self.shape()?)
            }
            Some("kernel") => TypeKind::Kernel(self.expect("#").and_then(|()| self.continuity())?),
            Some(word) => TypeKind::Named(word),
            None if self.keyword().is_some() => return self.expected("a type"),
            None => TypeKind::Named(self.name()?.text),
        };
        self.nested(|parser| parser.sequence_type(Type { kind, span: parser.since(first) }))
    }

    fn sequence_type(&mut self, mut ty: Type<'a>) -> Result<Type<'a>> {
        while let Some(open) = self.eat_one_of(&["[", "{"]) {
            self.deepen()?;
            let close = if open == "[" { "]" } else { "}" };
            let length = (!self.at(close)).then(|| self.expression()).transpose()?;
            self.expect(close)?;
            let span = self.since(ty.span);
            if (open == "[") != self.is_version_2 {
                let wanted =
                    if self.is_version_2 { "real[3]` or `real[]" } else { "real{3}` or `real{}" };
                let error =
                    Diagnostic::error(span, format!("a sequence type is written as in `{wanted}`"));
                return Err(self.blame_version(error).into());
            }
            ty = Type { kind: TypeKind::Sequence(Box::new(ty), length), span };
        }
        Ok(ty)
    }

    fn block(&mut self) -> Result<Statement<'a>> {
        let (first, mut statements) = (self.span(), Vec::new());
        self.expect("{")?;
        while !self.eat("}") {
            statements.push(self.statement()?);
        }
        Ok(self.statement_since(first, StatementKind::Block(statements)))
    }

    fn statement_since(&self, first: Span, kind: StatementKind<'a>) -> Statement<'a> {
        Statement { kind: Box::new(kind), span: self.since(first) }
    }

    fn statement(&mut self) -> Result<Statement<'a>> {
        self.nested(|parser| {
            let first = parser.span();
            let kind = if parser.at("{") {
                return parser.block();
            } else if parser.at_declaration() {
                StatementKind::Declare(parser.declaration()?)
            } else if parser.eat("if") {
                let (condition, then) = (parser.parenthesized()?, parser.statement()?);
                let otherwise = parser.eat("else").then(|| parser.statement()).transpose()?;
                StatementKind::If(condition, then, otherwise)
            } else if parser.eat("foreach") {
                parser.expect("(")?;
                let (ty, iteration) = (parser.ty()?, parser.iteration()?);
                parser.expect(")")?;
                StatementKind::Foreach(ty, iteration, parser.statement()?)
            } else {
                let kind = parser.simple_statement()?;
                parser.expect(";")?;
                kind
            };
            Ok(parser.statement_since(first, kind))
        })
    }

    fn simple_statement(&mut self) -> Result<StatementKind<'a>> {
        Ok(match self.eat_one_of(&["print", "new", "return", "continue", "stabilize", "die"]) {
            Some("print") => {
                self.expect("(")?;
                StatementKind::Print(self.list(")", Self::expression)?)
            }
            Some("new") => {
                let name = self.name()?;
                self.expect("(")?;
                StatementKind::New(name, self.list(")", Self::expression)?)
            }
            Some("return") => StatementKind::Return(self.expression()?),
            Some("continue") => StatementKind::Continue,
            Some("stabilize") => StatementKind::Stabilize,
            Some(_) => StatementKind::Die,
            None if !matches!(self.peek(), Token::Word(_)) || self.keyword().is_some() => {
                return self.expected("a statement");
            }
            None => {
                let name = self.name()?;
                let operator = match self.eat_one_of(&["=", "+=", "-=", "*=", "/=", "%="]) {
                    Some(symbol) => {
                        symbol.strip_suffix('=').filter(|operator| !operator.is_empty())
                    }
                    None if self.at("[") || self.at("{") || self.at(".") => {
                        return error(
                            name.span.to(self.span()),
                            "only a whole variable can be assigned to",
                        );
                    }
                    None if ["while", "for"].contains(&name.text) => {
                        return error(
                            name.span,
                            "the only loops are `foreach` and a strand's own steps",
                        );
                    }
                    None => return self.expected("`=`"),
                };
                self.assigned.insert(name.text);
                StatementKind::Assign(name, operator, self.expression()?)
            }
        })
    }
}
