//! Lustre's expressions. `current`, `condact`, `fbyn` and the conversions are read as calls, so
//! that a program may give those names to its own nodes.

use davit_frontend::Span;

use super::{Parser, bracketed, named};
use crate::fault::Result;
use crate::tree::precedence::lustre::*;
use crate::tree::{Call, Expression, ExpressionKind, StatementKind};

impl Parser<'_> {
    pub(super) fn at_lustre_suffix(&self, minimum: u8) -> bool {
        let precedence = match self.peek().text {
            "->" | "fby" => ARROW,
            "|" => CONCATENATE,
            "when" | "whenot" => WHEN,
            "^" => REPEAT,
            "[" | "." => SELECT,
            _ => return false,
        };
        precedence >= minimum
    }

    pub(super) fn lustre_suffix(&mut self, start: Span, left: Expression) -> Result<Expression> {
        self.deepen()?;
        let kind = match &*self.take().text {
            "->" => ExpressionKind::Arrow(left.into(), self.operand(ARROW)?),
            "fby" => ExpressionKind::Fby(left.into(), self.operand(ARROW)?),
            "|" => ExpressionKind::Concatenate(left.into(), self.operand(WHEN)?),
            "^" => ExpressionKind::Repeat(left.into(), self.size()?.into()),
            "[" => self.selection(left)?,
            "." => ExpressionKind::Field(left.into(), self.name()?),
            word => ExpressionKind::When(left.into(), self.sampling(word == "whenot")?.into()),
        };
        Ok(self.finish(start, kind))
    }

    pub(super) fn lustre_term(&mut self) -> Result<Expression> {
        let (start, next) = (self.here(), self.ahead(1));
        let kind = if self.eat("pre") {
            ExpressionKind::Pre(self.operand(SELECT)?)
        } else if self.eat("if") {
            self.conditional(ARROW)?
        } else if !self.is_name(self.peek()) {
            return self.lustre_atom();
        } else if next.text == "(" {
            ExpressionKind::Call(self.lustre_call()?.into())
        } else if next.text == "{" {
            let ty = Box::new(self.take().into());
            self.skip();
            ExpressionKind::Record(Some(ty), self.field_values(|p| p.name().map(Into::into))?)
        } else if self.is_name(next) && self.ahead(2).text == "(" && self.eat("merge") {
            ExpressionKind::Merge(self.variable()?.into(), self.merge_arms()?)
        } else if self.at_current() {
            let callee = self.take().into();
            ExpressionKind::Call(Call::new(callee, vec![self.binding(SELECT)?]).into())
        } else {
            self.constants.mention(self.peek().text);
            return self.variable();
        };
        Ok(self.finish(start, kind))
    }

    fn at_current(&self) -> bool {
        let next = self.ahead(1);
        let starts_operand = self.is_name(next) && !matches!(next.text, "restart" | "resume");
        self.at("current") && (starts_operand || next.text == "pre")
    }

    fn lustre_call(&mut self) -> Result<Call> {
        let outer = self.constants.callee.replace(self.peek().text);
        let callee = self.take();
        let arguments = match &*callee.text {
            "fbyn" => self.known_statically(Self::arguments)?,
            _ => self.arguments()?,
        };
        self.constants.callee = outer;
        let reset = if self.eat("every") { Some(self.expression()?) } else { None };
        Ok(Call { reset, ..Call::new(callee.into(), arguments) })
    }

    pub(super) fn lustre_atom(&mut self) -> Result<Expression> {
        let start = self.here();
        let kind = if self.at("(") {
            return self.lustre_brackets();
        } else if self.eat("[") {
            let elements = self.separated(",", Self::expression)?;
            self.expect("]")?;
            ExpressionKind::Array(elements)
        } else if self.eat("{") {
            ExpressionKind::Record(None, self.field_values(|p| p.name().map(Into::into))?)
        } else if self.is_name(self.peek()) {
            return Ok(named(self.take().into()));
        } else {
            return self.literal();
        };
        Ok(self.finish(start, kind))
    }

    /// A tuple, or one expression, which may be annotated: `((*! /inlining/: true; *) f(x))`.
    fn lustre_brackets(&mut self) -> Result<Expression> {
        let (start, mut annotations) = (self.here(), Vec::new());
        self.skip();
        if self.annotations.front().is_some_and(|first| first.start > start.start as usize) {
            self.take_annotations(&mut annotations)?;
        }
        let parts = self.expressions(")")?;
        let mut expression = bracketed(parts, self.since(start));
        if let ExpressionKind::Call(call) = &mut expression.kind {
            call.inlined |= annotations.iter().any(|annotation| match &annotation.kind {
                StatementKind::Annotation(key, value) => {
                    key.text == "/inlining/" && matches!(value.kind, ExpressionKind::Bool(true))
                }
                _ => false,
            });
        }
        Ok(expression)
    }
}
