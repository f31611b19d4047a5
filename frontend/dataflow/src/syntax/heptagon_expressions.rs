//! Heptagon's expressions.
//!
//! The left of `fby` and `->` is a single term, whatever comes before it: `1 + 2 -> a` is
//! `1 + (2 -> a)`.

use davit_frontend::Span;

use super::lex::Kind;
use super::{Parser, bracketed, is_capitalised, named, truth};
use crate::clocked::Dialect;
use crate::fault::Result;
use crate::tree::precedence::heptagon::*;
use crate::tree::{Call, Expression, ExpressionKind, ITERATORS, Iteration, Operator, Path};

impl Parser<'_> {
    pub(super) fn at_heptagon_suffix(&self, minimum: u8) -> bool {
        let precedence = match self.peek().text {
            "@" => CONCATENATE,
            "->" => ARROW,
            "when" | "whenot" => WHEN,
            "fby" => FBY,
            "^" => REPEAT,
            text if self.peek().kind == Kind::Operator => own_operator(text).0,
            _ => return false,
        };
        precedence >= minimum
    }

    pub(super) fn heptagon_suffix(&mut self, start: Span, left: Expression) -> Result<Expression> {
        self.deepen()?;
        if self.peek().kind == Kind::Operator {
            let operator = self.take();
            let right = self.binding(own_operator(&operator.text).1)?;
            let call = Call::new(operator.into(), vec![left, right]);
            return Ok(self.finish(start, ExpressionKind::Call(call.into())));
        }
        let left = Box::new(left);
        let kind = match &*self.take().text {
            "@" => ExpressionKind::Concatenate(left, self.operand(CONCATENATE)?),
            "->" => ExpressionKind::Arrow(left, self.operand(ARROW)?),
            "fby" => ExpressionKind::Fby(left, self.operand(FBY)?),
            "^" => ExpressionKind::Repeat(left, self.simple()?.into()),
            word => ExpressionKind::When(left, self.sampling(word == "whenot")?.into()),
        };
        Ok(self.finish(start, kind))
    }

    pub(super) fn heptagon_term(&mut self) -> Result<Expression> {
        let start = self.here();
        let kind = if self.eat("pre") {
            ExpressionKind::Pre(self.operand(REPEAT)?)
        } else if self.eat("if") {
            self.conditional(ARROW)?
        } else if self.eat("last") {
            ExpressionKind::Last(self.name()?)
        } else if self.eat("merge") {
            self.heptagon_merge()?
        } else if self.eat("split") {
            ExpressionKind::Split(self.variable()?.into(), self.simple()?.into())
        } else if self.peek().kind == Kind::Operator
            && self.peek().text.starts_with(['!', '?', '~'])
        {
            ExpressionKind::Call(Call::new(self.take().into(), vec![self.binding(PREFIX)?]).into())
        } else if self.at("reinit") {
            ExpressionKind::Call(Call::new(self.take().into(), self.arguments()?).into())
        } else if self.at_call() {
            ExpressionKind::Call(self.heptagon_call()?.into())
        } else {
            let simple = self.simple()?;
            let term = self.selections(start, simple)?;
            let is_delay = self.at("fby") || self.at("->");
            return if is_delay { self.heptagon_suffix(start, term) } else { Ok(term) };
        };
        let term = self.finish(start, kind);
        self.selections(start, term)
    }

    fn heptagon_merge(&mut self) -> Result<ExpressionKind> {
        let selector = self.variable()?;
        let arms = if self.at_merge_arm() {
            self.merge_arms()?
        } else {
            let mut arm = |value| self.simple().map(|arm| (truth(value, arm.span), arm));
            vec![arm(true)?, arm(false)?]
        };
        Ok(ExpressionKind::Merge(selector.into(), arms))
    }

    fn selections(&mut self, start: Span, mut term: Expression) -> Result<Expression> {
        while matches!(self.peek().text, "[" | "[>" | ".") {
            self.deepen()?;
            let kind = if self.eat("[") {
                self.selection(term)?
            } else if self.eat("[>") {
                let index = self.operand(0)?;
                self.expect("<]")?;
                ExpressionKind::IndexClamped(term.into(), index)
            } else if self.eat(".") && self.at("[") {
                let indices = self.indices()?;
                self.expect("default")?;
                ExpressionKind::IndexOr(term.into(), indices, self.operand(ARROW)?)
            } else {
                ExpressionKind::Field(term.into(), self.path()?.name)
            };
            term = self.finish(start, kind);
        }
        Ok(term)
    }

    fn indices(&mut self) -> Result<Vec<Expression>> {
        let mut indices = Vec::new();
        while indices.is_empty() || self.at("[") {
            self.expect("[")?;
            indices.push(self.expression()?);
            self.expect("]")?;
        }
        Ok(indices)
    }

    /// What can stand beside another expression, as the arms of `merge c a b` do.
    pub(super) fn simple(&mut self) -> Result<Expression> {
        let start = self.here();
        let mut term = self.heptagon_atom()?;
        while self.at(".") && self.ahead(1).text != "[" {
            self.deepen()?;
            self.skip();
            let field = self.path()?.name;
            term = self.finish(start, ExpressionKind::Field(term.into(), field));
        }
        Ok(term)
    }

    fn heptagon_atom(&mut self) -> Result<Expression> {
        let start = self.here();
        let kind = if self.eat("(") {
            let parts = if self.at(")") { vec![] } else { self.separated(",", Self::expression)? };
            let clock = self.clock_annotation()?;
            self.expect(")")?;
            let inner = bracketed(parts, self.since(start));
            let Some(clock) = clock else { return Ok(inner) };
            ExpressionKind::OnClock(inner.into(), clock)
        } else if self.eat("[") {
            self.heptagon_array()?
        } else if self.eat("{") {
            self.heptagon_record()?
        } else if self.is_name(self.peek()) || is_capitalised(self.peek()) {
            let module = self.module_prefix();
            let name = if is_capitalised(self.peek()) { self.take() } else { self.name()? };
            return Ok(named(Path { module, name }));
        } else {
            return self.literal();
        };
        Ok(self.finish(start, kind))
    }

    fn heptagon_array(&mut self) -> Result<ExpressionKind> {
        let mut elements = self.separated(",", Self::expression)?;
        let kind = if elements.len() == 1 && self.eat("with") {
            let indices = self.indices()?;
            self.expect("=")?;
            ExpressionKind::WithElement(elements.remove(0).into(), indices, self.operand(0)?)
        } else {
            ExpressionKind::Array(elements)
        };
        self.expect("]")?;
        Ok(kind)
    }

    fn heptagon_record(&mut self) -> Result<ExpressionKind> {
        if self.ahead(self.path_length()).text == "=" {
            return Ok(ExpressionKind::Record(None, self.field_values(Self::path)?));
        }
        let record = self.operand(0)?;
        self.expect("with")?;
        self.expect(".")?;
        let field = self.path()?.name;
        self.expect("=")?;
        let value = self.operand(0)?;
        self.expect("}")?;
        Ok(ExpressionKind::WithField(record, field, value))
    }

    /// What follows the `{` of a record.
    pub(super) fn field_values(
        &mut self,
        field: fn(&mut Self) -> Result<Path>,
    ) -> Result<Vec<(Path, Expression)>> {
        self.until("}", &[";", ","], |parser| {
            let field = field(parser)?;
            parser.expect("=")?;
            Ok((field, parser.expression()?))
        })
    }

    fn path_length(&self) -> usize {
        if is_capitalised(self.peek()) && self.ahead(1).text == "." { 3 } else { 1 }
    }

    /// Whether an operator is next as a name: `(+)`.
    fn at_operator_name(&self) -> bool {
        let text = self.ahead(1).text;
        let operator = || {
            Operator::infix(Dialect::Heptagon, text).or(Operator::prefix(Dialect::Heptagon, text))
        };
        self.at("(")
            && self.ahead(2).text == ")"
            && (self.ahead(1).kind == Kind::Operator || operator().is_some())
    }

    fn at_call(&self) -> bool {
        let length = self.path_length();
        self.is_name(self.ahead(length - 1)) && matches!(self.ahead(length).text, "(" | "<<")
            || self.at("inlined")
            || self.at_operator_name()
            || ITERATORS.iter().any(|kind| self.at(kind.name))
    }

    fn heptagon_call(&mut self) -> Result<Call> {
        let inlined = self.eat("inlined");
        let Some(kind) = ITERATORS.iter().find(|kind| self.eat(kind.name)) else {
            let call = self.callee()?;
            return Ok(Call { arguments: self.arguments()?, inlined, ..call });
        };
        self.expect("<<")?;
        let sizes = self.separated(",", Self::expression)?;
        self.expect(">>")?;
        let is_bracketed = !self.at_operator_name() && self.eat("(");
        let call = self.callee()?;
        if is_bracketed {
            self.expect(")")?;
        }
        let mut shared = Vec::new();
        if self.eat("<") {
            shared = self.arguments()?;
            self.expect(">")?;
        }
        let iterator = Some(Iteration { kind, sizes, shared });
        Ok(Call { arguments: self.arguments()?, iterator, ..call })
    }

    pub(super) fn node_name(&mut self) -> Result<Path> {
        if !self.at_operator_name() {
            return self.path();
        }
        self.skip();
        let operator = self.take();
        self.skip();
        Ok(operator.into())
    }

    /// A node and its static arguments.
    fn callee(&mut self) -> Result<Call> {
        let callee = self.node_name()?;
        let parameters = if self.eat("<<") { self.expressions(">>")? } else { Vec::new() };
        Ok(Call { parameters, ..Call::new(callee, Vec::new()) })
    }

    pub(super) fn arguments(&mut self) -> Result<Vec<Expression>> {
        self.expect("(")?;
        self.expressions(")")
    }
}
