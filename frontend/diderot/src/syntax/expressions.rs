//! Parses expressions.

use davit_frontend::Span;

use super::lex::{self, Token};
use super::parser::Parser;
use super::{Expression, ExpressionKind as Kind, Iteration};
use crate::Result;

/// The binary operators that group to the left, loosest first.
const LEVELS: &[&[&str]] = &[
    &[".."],
    &["||"],
    &["&&"],
    &["<", "<=", "==", "!=", ">=", ">"],
    &["+", "-", "@"],
    &["*", "/", "%", "⊛", "•", "×", "⊗", ":"],
    &["∘"],
];

impl<'a> Parser<'a> {
    pub fn expression(&mut self) -> Result<Expression<'a>> {
        let open_norms = std::mem::take(&mut self.open_norms);
        let expression = self.conditional();
        self.open_norms = open_norms;
        expression
    }

    pub fn parenthesized(&mut self) -> Result<Expression<'a>> {
        self.expect("(")?;
        let expression = self.expression()?;
        self.expect(")").map(|()| expression)
    }

    pub fn shape(&mut self) -> Result<Vec<Expression<'a>>> {
        self.expect("[")?;
        self.list("]", Self::expression)
    }

    pub fn iteration(&mut self) -> Result<Iteration<'a>> {
        let name = self.name()?;
        self.expect("in")?;
        Ok(Iteration { name, over: self.expression()? })
    }

    fn node(&self, first: Span, kind: Kind<'a>) -> Expression<'a> {
        Expression { kind: Box::new(kind), span: self.since(first) }
    }

    fn conditional(&mut self) -> Result<Expression<'a>> {
        self.nested(|parser| {
            let (first, then) = (parser.span(), parser.binary(0)?);
            if !parser.eat("if") {
                return Ok(then);
            }
            let condition = parser.expression()?;
            parser.expect("else")?;
            let otherwise = parser.conditional()?;
            Ok(parser.node(first, Kind::Conditional { condition, then, otherwise }))
        })
    }

    /// An expression whose operators are of this level or tighter.
    fn binary(&mut self, loosest: usize) -> Result<Expression<'a>> {
        let (first, mut left) = (self.span(), self.prefixed()?);
        while let Some((operator, level)) = self.operator().filter(|&(_, level)| level >= loosest) {
            self.next += if operator == "||" { 2 } else { 1 };
            self.deepen()?;
            let right = self.nested(|parser| parser.binary(level + 1))?;
            left = self.node(first, Kind::Binary(operator, left, right));
        }
        Ok(left)
    }

    fn operator(&self) -> Option<(&'static str, usize)> {
        let operator = match (self.ahead(0), self.ahead(1)) {
            ((Token::Symbol("|"), first), (Token::Symbol("|"), second))
                if first.end == second.start && self.open_norms < 2 =>
            {
                "||"
            }
            ((Token::Symbol(symbol), _), _) => symbol,
            _ => return None,
        };
        Some((operator, LEVELS.iter().position(|level| level.contains(&operator))?))
    }

    fn prefixed(&mut self) -> Result<Expression<'a>> {
        self.nested(|parser| {
            let first = parser.span();
            let kind = match parser.eat_one_of(&["-", "!"]) {
                Some(operator) => {
                    let operand = parser.prefixed()?;
                    match *operand.kind {
                        // The least integer has no positive twin.
                        Kind::Int(number) if operator == "-" => Kind::Int(-number),
                        _ => Kind::Unary(operator, operand),
                    }
                }
                None => match parser.suffixed()? {
                    base if parser.eat("^") => Kind::Binary("^", base, parser.prefixed()?),
                    base => return Ok(base),
                },
            };
            Ok(parser.node(first, kind))
        })
    }

    fn suffixed(&mut self) -> Result<Expression<'a>> {
        let (first, mut base) = (self.span(), self.derivative()?);
        loop {
            let (open, index) = (self.span(), |parser: &mut Self| {
                (!parser.eat(":")).then(|| parser.expression()).transpose()
            });
            let kind = match self.eat_one_of(&["(", "[", "{", "."]) {
                Some("(") => Kind::Call(base, self.list(")", Self::expression)?),
                Some("[") => Kind::Index(base, self.list("]", index)?),
                Some("{") => match self.braced()? {
                    Kind::Sequence(indices) => {
                        Kind::Index(base, indices.into_iter().map(Some).collect())
                    }
                    comprehension => Kind::Call(base, vec![self.node(open, comprehension)]),
                },
                Some(_) => Kind::Member(base, self.name()?),
                None => return Ok(base),
            };
            self.deepen()?;
            base = self.node(first, kind);
        }
    }

    fn derivative(&mut self) -> Result<Expression<'a>> {
        let first = self.span();
        let kind = match self.eat_one_of(&["∇", "∇⊗", "∇×", "∇•"]) {
            Some(operator) => Kind::Unary(operator, self.nested(Self::derivative)?),
            None if self.at("(") => {
                return self.parenthesized().map(|it| Expression { span: self.since(first), ..it });
            }
            None => self.atom()?,
        };
        Ok(self.node(first, kind))
    }

    /// What follows an opening brace.
    fn braced(&mut self) -> Result<Kind<'a>> {
        let mut items = Vec::new();
        while !self.at("}") && (items.is_empty() || self.eat(",")) {
            let item = self.expression()?;
            if items.is_empty() && self.eat("|") {
                let iteration = self.iteration()?;
                return self.expect("}").map(|()| Kind::Comprehension(item, iteration));
            }
            items.push(item);
        }
        self.expect("}").map(|()| Kind::Sequence(items))
    }

    fn atom(&mut self) -> Result<Kind<'a>> {
        let (keyword, (token, span)) = (self.keyword(), self.ahead(0));
        if matches!(token, Token::Word("load" | "load_image" | "load_sequence"))
            && matches!([1, 2].map(|it| self.ahead(it).0), [Token::Symbol("("), Token::Text(_)])
        {
            self.check_version()?;
        }
        self.next += 1;
        Ok(match (keyword, token) {
            (_, Token::Int(number)) => Kind::Int(number),
            (_, Token::Real(number)) => Kind::Real(number),
            (_, Token::Text(written)) => Kind::Text(lex::unescape(written, span)?),
            (None, Token::Word(name)) if self.eat("#") => Kind::Kernel(name, self.continuity()?),
            (None | Some("real"), Token::Word(name)) => Kind::Name(name),
            (Some(truth @ ("true" | "false")), _) => Kind::Bool(truth == "true"),
            (Some("nan"), _) if !self.at("[") => Kind::Real(f64::NAN),
            (Some("nan"), _) => Kind::Filled(f64::NAN, self.shape()?),
            (Some("zeros"), _) => Kind::Filled(0.0, self.shape()?),
            (Some("identity"), _) => {
                let size = self.expect("[").and_then(|()| self.expression())?;
                self.expect("]").map(|()| Kind::Identity(size))?
            }
            (Some("image"), _) if self.is_version_2 => {
                let error =
                    davit_frontend::Diagnostic::error(span, "an image is loaded by `load_image`");
                return Err(self.blame_version(error).into());
            }
            (Some("image" | "load_image"), _) => Kind::LoadImage(self.parenthesized()?),
            (Some("load" | "load_sequence"), _) => Kind::LoadSequence(self.parenthesized()?),
            (Some("["), _) => Kind::Tensor(self.list("]", Self::expression)?),
            (Some("{"), _) => self.braced()?,
            (Some("|"), _) => {
                self.open_norms += 1;
                let operand = self.conditional()?;
                self.open_norms -= 1;
                self.expect("|").map(|()| Kind::Unary("|", operand))?
            }
            _ => {
                self.next -= 1;
                return self.expected("an expression");
            }
        })
    }
}
