//! From text to the symbol tree, by recursive descent. This module holds what the two grammars
//! share: the cursor, names, literals and the climbing of precedences.

mod annotations;
mod heptagon;
mod heptagon_expressions;
mod lex;
mod lustre;
mod lustre_expressions;

use std::collections::VecDeque;
use std::ops::Range;

use davit_frontend::{Diagnostic, FileId, Span};
use lex::{Kind, Token, Tokens};
use lustre::ConstantUses;

use crate::clocked::Dialect;
use crate::fault::{Result, fail, limit};
use crate::tree::{
    Expression, ExpressionKind, File, Fixity, Import, Name, Operator, Path, Sampling, Transition,
};

/// In an interface, a Heptagon node needs no `external` to go without a body.
pub fn parse(file: FileId, text: &str, dialect: Dialect, is_interface: bool) -> Result<File> {
    let mut parser = Parser::new(file, text, 0..text.len(), dialect)?;
    let mut items = Vec::new();
    while parser.peek().kind != Kind::End {
        match dialect {
            Dialect::Heptagon => parser.heptagon_item(&mut items, is_interface)?,
            Dialect::Lustre => parser.lustre_item(&mut items)?,
        }
    }
    Ok(File { imports: parser.imports, items })
}

struct Parser<'s> {
    file: FileId,
    text: &'s str,
    dialect: Dialect,
    tokens: Vec<Token<'s>>,
    next: usize,
    /// The annotations that no block has taken yet.
    annotations: VecDeque<Range<usize>>,
    imports: Vec<Import>,
    constants: ConstantUses<'s>,
    block_depth: usize,
    depth: usize,
    /// A bound on the depth of any leaf of the expression being read.
    deepest: usize,
}

impl<'s> Parser<'s> {
    fn new(file: FileId, text: &'s str, range: Range<usize>, dialect: Dialect) -> Result<Self> {
        let Tokens { tokens, annotations } = lex::lex(file, text, range, dialect)?;
        Ok(Parser {
            file,
            text,
            dialect,
            tokens,
            next: 0,
            annotations: annotations.into(),
            imports: Vec::new(),
            constants: ConstantUses::default(),
            block_depth: 0,
            depth: 0,
            deepest: 0,
        })
    }

    fn peek(&self) -> Token<'s> {
        self.tokens[self.next]
    }

    fn ahead(&self, count: usize) -> Token<'s> {
        self.tokens[(self.next + count).min(self.tokens.len() - 1)]
    }

    fn span_of(&self, token: Token) -> Span {
        Span::new(self.file, token.start, token.start + token.text.len() as u32)
    }

    fn here(&self) -> Span {
        self.span_of(self.peek())
    }

    fn previous(&self) -> Span {
        self.span_of(self.tokens[self.next.saturating_sub(1)])
    }

    fn since(&self, start: Span) -> Span {
        start.to(self.previous())
    }

    /// Takes the next token, whatever it is.
    fn take(&mut self) -> Name {
        let name = Name { text: self.peek().text.into(), span: self.here() };
        self.skip();
        name
    }

    fn skip(&mut self) {
        self.next += usize::from(self.peek().kind != Kind::End);
    }

    fn at(&self, text: &str) -> bool {
        self.peek().text == text
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.at(text);
        self.next += usize::from(found);
        found
    }

    fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) { Ok(()) } else { self.expected(&format!("`{text}`")) }
    }

    fn expected<T>(&self, wanted: &str) -> Result<T> {
        Err(match self.peek() {
            Token { kind: Kind::End, .. } => {
                Diagnostic::error(self.previous(), format!("expected {wanted} after this"))
            }
            Token { kind: Kind::String, .. } => {
                Diagnostic::error(self.here(), format!("expected {wanted}, found a string"))
            }
            Token { text, .. } => {
                Diagnostic::error(self.here(), format!("expected {wanted}, found `{text}`"))
            }
        }
        .into())
    }

    /// Takes the `;` that ends something. A missing one is reported where it belongs.
    fn semicolon(&mut self) -> Result<()> {
        let (previous, next) = (self.previous(), self.here());
        if self.at(";") || !self.text[previous.end as usize..next.start as usize].contains('\n') {
            return self.expect(";");
        }
        let end = Span { start: previous.end, ..previous };
        Err(Diagnostic::error(previous, "expected `;` after this").fix("add it", end, ";").into())
    }

    /// One item or more.
    fn separated<T>(
        &mut self,
        separator: &str,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(separator) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Any number of items up to `close`, which may follow a separator.
    fn until<T>(
        &mut self,
        close: &str,
        separators: &[&str],
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if !self.at(close) && !separators.iter().any(|separator| self.eat(separator)) {
                return self.expected(&format!("`{}` or `{close}`", separators[0]));
            }
        }
        Ok(items)
    }

    fn is_name(&self, token: Token) -> bool {
        token.kind == Kind::Word
            && match self.dialect {
                Dialect::Heptagon => !heptagon::is_keyword(token.text) && !is_capitalised(token),
                Dialect::Lustre => !lustre::is_keyword(token.text),
            }
    }

    fn name(&mut self) -> Result<Name> {
        match self.peek() {
            token if self.is_name(token) => Ok(self.take()),
            token if is_capitalised(token) => self.expected("a name that starts in lower case"),
            _ => self.expected("a name"),
        }
    }

    fn variable(&mut self) -> Result<Expression> {
        self.name().map(|name| named(name.into()))
    }

    /// `true`, `false` or a constructor. The selector's type says whose, so a module is dropped.
    fn case(&mut self) -> Result<Name> {
        match self.dialect {
            _ if self.at("true") || self.at("false") => Ok(self.take()),
            Dialect::Lustre => self.name(),
            Dialect::Heptagon => {
                self.module_prefix();
                self.constructor()
            }
        }
    }

    /// How many tokens a case here would take, or 0.
    fn case_length(&self, from: usize) -> usize {
        let token = self.ahead(from);
        match self.dialect {
            _ if matches!(token.text, "true" | "false") => 1,
            Dialect::Lustre => usize::from(self.is_name(token)),
            Dialect::Heptagon if !is_capitalised(token) => 0,
            Dialect::Heptagon if self.ahead(from + 1).text != "." => 1,
            Dialect::Heptagon => 3 * usize::from(is_capitalised(self.ahead(from + 2))),
        }
    }

    /// What follows `when` or `on`: `c`, `not c` or `Case(c)`. After `whenot`, it is `negated`.
    fn sampling(&mut self, negated: bool) -> Result<Sampling> {
        let length = self.case_length(0);
        if !negated && length > 0 && self.ahead(length).text == "(" {
            let case = self.case()?;
            self.skip();
            let selector = self.variable()?;
            self.expect(")")?;
            return Ok(Sampling { case, selector });
        }
        let holds = !(negated || self.eat("not"));
        if self.dialect == Dialect::Lustre && self.at("(") {
            let selector = self.lustre_atom()?;
            return Ok(match selector.kind {
                ExpressionKind::Unary(operator, inner) if operator.text == "not" => {
                    Sampling { case: truth(!holds, inner.span), selector: *inner }
                }
                _ => Sampling { case: truth(holds, selector.span), selector },
            });
        }
        let selector = self.variable()?;
        Ok(Sampling { case: truth(holds, selector.span), selector })
    }

    /// Whether `(Case ->` is next.
    fn at_merge_arm(&self) -> bool {
        let length = self.case_length(1);
        self.at("(") && length > 0 && self.ahead(1 + length).text == "->"
    }

    fn merge_arms(&mut self) -> Result<Vec<(Name, Expression)>> {
        let mut arms = Vec::new();
        while arms.is_empty() || self.at_merge_arm() {
            self.expect("(")?;
            let case = self.case()?;
            self.expect("->")?;
            arms.push((case, self.expression()?));
            self.expect(")")?;
        }
        Ok(arms)
    }

    /// A guard, the word that restarts or the word that resumes, and a state.
    fn transition(
        &mut self,
        [restart, resume]: [&str; 2],
        state: fn(&mut Self) -> Result<Name>,
    ) -> Result<Transition> {
        let guard = self.expression()?;
        let restarts = self.eat(restart);
        if !restarts && !self.eat(resume) {
            return self.expected(&format!("`{restart}` or `{resume}`"));
        }
        Ok(Transition { guard, restarts, target: state(self)? })
    }

    fn nested_block<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.block_depth == limit::BLOCK_DEPTH {
            let message = format!("blocks nest more than {} deep here", limit::BLOCK_DEPTH);
            return fail(self.previous(), message);
        }
        self.block_depth += 1;
        let block = parse(self);
        self.block_depth -= 1;
        block
    }

    fn nested(
        &mut self,
        parse: impl FnOnce(&mut Self) -> Result<Expression>,
    ) -> Result<Expression> {
        let outside = std::mem::replace(&mut self.deepest, self.depth);
        self.depth += 1;
        self.deepen()?;
        let expression = parse(self);
        self.depth -= 1;
        self.deepest = self.deepest.max(outside);
        expression
    }

    /// Comes before each expression that is to hold the one just read.
    fn deepen(&mut self) -> Result<()> {
        self.deepest += 1;
        if self.deepest <= limit::EXPRESSION_DEPTH {
            return Ok(());
        }
        let message = format!("this expression nests more than {} deep", limit::EXPRESSION_DEPTH);
        Err(Diagnostic::error(self.here(), message).help("give parts of it names").into())
    }

    /// The expression that started at `start` and ends here.
    fn finish(&self, start: Span, kind: ExpressionKind) -> Expression {
        Expression { kind, span: self.since(start) }
    }

    fn expression(&mut self) -> Result<Expression> {
        self.binding(0)
    }

    fn expressions(&mut self, close: &str) -> Result<Vec<Expression>> {
        self.until(close, &[","], Self::expression)
    }

    fn operand(&mut self, minimum: u8) -> Result<Box<Expression>> {
        self.binding(minimum).map(Box::new)
    }

    /// An expression whose operators have at least the `minimum` precedence.
    fn binding(&mut self, minimum: u8) -> Result<Expression> {
        self.nested(|parser| {
            let start = parser.here();
            let mut left = parser.prefixed()?;
            while !matches!(parser.peek().text, ";" | ")" | ",") {
                let infix = Operator::infix(parser.dialect, parser.peek().text);
                left = match (infix, parser.dialect) {
                    (Some(operator), _) if operator.precedence >= minimum => {
                        parser.chain(start, left, operator)?
                    }
                    (None, Dialect::Heptagon) if parser.at_heptagon_suffix(minimum) => {
                        parser.heptagon_suffix(start, left)?
                    }
                    (None, Dialect::Lustre) if parser.at_lustre_suffix(minimum) => {
                        parser.lustre_suffix(start, left)?
                    }
                    _ => break,
                };
            }
            Ok(left)
        })
    }

    fn chain(
        &mut self,
        start: Span,
        left: Expression,
        operator: &'static Operator,
    ) -> Result<Expression> {
        if !matches!(left.kind, ExpressionKind::Chain(..)) {
            self.deepen()?;
        }
        self.skip();
        let groups_left = matches!(operator.fixity, Fixity::Left(_));
        let right = (operator, self.binding(operator.precedence + u8::from(groups_left))?);
        let kind = match left.kind {
            ExpressionKind::Chain(first, mut rest) => {
                rest.push(right);
                ExpressionKind::Chain(first, rest)
            }
            _ => ExpressionKind::Chain(left.into(), vec![right]),
        };
        Ok(self.finish(start, kind))
    }

    fn prefixed(&mut self) -> Result<Expression> {
        let start = self.here();
        if let Some(operator) = Operator::prefix(self.dialect, self.peek().text) {
            self.skip();
            let operand = self.operand(operator.precedence)?;
            return Ok(self.finish(start, ExpressionKind::Unary(operator, operand)));
        }
        match self.dialect {
            Dialect::Heptagon => self.heptagon_term(),
            Dialect::Lustre => self.lustre_term(),
        }
    }

    /// What follows `if`. The last arm takes operators from the `minimum` precedence.
    fn conditional(&mut self, minimum: u8) -> Result<ExpressionKind> {
        let condition = self.expression()?;
        self.expect("then")?;
        let then = self.expression()?;
        self.expect("else")?;
        Ok(ExpressionKind::If(Box::new([condition, then, self.binding(minimum)?])))
    }

    /// What follows `array[`: an index or a slice.
    fn selection(&mut self, array: Expression) -> Result<ExpressionKind> {
        let first = self.expression()?;
        let kind = match self.eat("..") {
            true => ExpressionKind::Slice(Box::new([array, first, self.expression()?])),
            false => ExpressionKind::Index(array.into(), first.into()),
        };
        self.expect("]")?;
        Ok(kind)
    }

    fn literal(&mut self) -> Result<Expression> {
        let (token, span) = (self.peek(), self.here());
        let kind = match (token.kind, token.text) {
            (Kind::Int, digits) => ExpressionKind::Int(self.integer(digits)?),
            (Kind::Float, digits) => ExpressionKind::Float(digits.into()),
            (Kind::String, quoted) => ExpressionKind::String(lex::unescape(quoted)),
            (_, "true") => ExpressionKind::Bool(true),
            (_, "false") => ExpressionKind::Bool(false),
            _ => return self.expected("an expression"),
        };
        self.skip();
        Ok(Expression { kind, span })
    }

    /// A pattern of bits may fill all 32, and the lowest integer is written with a minus sign.
    fn integer(&self, text: &str) -> Result<i32> {
        let is_negated = self.text[self.previous().range()] == *"-";
        let (radix, digits, highest) = match text.as_bytes().get(1) {
            Some(b'x' | b'X') => (16, &text[2..], u32::MAX),
            Some(b'o' | b'O') => (8, &text[2..], u32::MAX),
            Some(b'b' | b'B') => (2, &text[2..], u32::MAX),
            _ => (10, text, i32::MAX as u32 + u32::from(is_negated)),
        };
        match u32::from_str_radix(digits, radix) {
            Ok(value) if value <= highest => Ok(value as i32),
            _ if digits.chars().all(|digit| digit.is_digit(radix)) => {
                fail(self.here(), "this integer does not fit in 32 bits")
            }
            _ => fail(self.here(), format!("this is not an integer in base {radix}")),
        }
    }
}

fn is_capitalised(token: Token) -> bool {
    token.text.starts_with(|first: char| first.is_ascii_uppercase())
}

fn named(path: Path) -> Expression {
    Expression { span: path.span(), kind: ExpressionKind::Name(path) }
}

/// The case `true` or `false`, where the source only implies it.
fn truth(value: bool, span: Span) -> Name {
    Name { text: if value { "true" } else { "false" }.into(), span }
}

/// What was in brackets at `span`.
fn bracketed(mut parts: Vec<Expression>, span: Span) -> Expression {
    let only = if parts.len() == 1 { parts.pop() } else { None };
    Expression { kind: only.map_or(ExpressionKind::Tuple(parts), |only| only.kind), span }
}
