//! The comments that mean something: `(*! key: value; *)`, and `--! key: value;`.

use super::Parser;
use super::lex::Kind;
use crate::clocked::Dialect;
use crate::fault::{Result, fail};
use crate::tree::{Name, Statement, StatementKind};

const RANGE_KEY: &str = "/salsa/ranges/";

impl Parser<'_> {
    /// Forgets the annotations before the next token, which are outside any node.
    pub(super) fn skip_annotations(&mut self) {
        while self.next_annotation().is_some() {}
    }

    fn next_annotation(&mut self) -> Option<std::ops::Range<usize>> {
        let here = self.peek().start as usize;
        self.annotations.pop_front_if(|range| range.start < here)
    }

    /// Reads the annotations before the next token.
    pub(super) fn take_annotations(&mut self, statements: &mut Vec<Statement>) -> Result<()> {
        while let Some(range) = self.next_annotation() {
            // To heptc they are all comments, so any text may be there.
            let is_range = self.text[range.clone()].trim_start().starts_with(RANGE_KEY);
            if self.dialect == Dialect::Lustre || is_range {
                let mut inner = Parser::new(self.file, self.text, range, Dialect::Lustre)?;
                while inner.peek().kind != Kind::End {
                    statements.extend(inner.annotation()?);
                }
            }
        }
        Ok(())
    }

    fn annotation(&mut self) -> Result<Option<Statement>> {
        let start = self.here();
        let mut last_word = None;
        if self.eat("/") {
            while self.peek().kind == Kind::Word {
                last_word = Some(self.take());
                self.expect("/")?;
            }
        } else {
            self.name()?;
        }
        let span = self.since(start);
        let key = Name { text: self.text[span.range()].into(), span };
        self.expect(":")?;
        // Only a prover can use a quantified formula.
        if matches!(self.peek().text, "forall" | "exists") && self.is_name(self.ahead(1)) {
            self.next = self.tokens.len() - 1;
            return Ok(None);
        }
        let kind = match (key.text.strip_prefix(RANGE_KEY), last_word) {
            (Some(rest), Some(name)) if rest.strip_suffix('/') == Some(&name.text) => {
                StatementKind::Range(name, Box::new(self.bounds()?))
            }
            (Some(_), _) => return fail(span, "a range's key is `/salsa/ranges/VARIABLE/`"),
            (None, _) => StatementKind::Annotation(key, self.expression()?),
        };
        self.expect(";")?;
        Ok(Some(Statement { kind, span: self.since(start) }))
    }

    fn bounds(&mut self) -> Result<[Name; 2]> {
        self.expect("(")?;
        let low = self.bound()?;
        self.expect(",")?;
        let high = self.bound()?;
        self.expect(")")?;
        match (low.text.parse::<f64>(), high.text.parse::<f64>()) {
            (Ok(lowest), Ok(highest)) if lowest <= highest => Ok([low, high]),
            (Ok(_), Ok(_)) => fail(low.span.to(high.span), "this range ends before it starts"),
            _ => fail(low.span.to(high.span), "the bounds of a range are decimal numbers"),
        }
    }

    fn bound(&mut self) -> Result<Name> {
        let start = self.here();
        let sign = if self.eat("-") { "-" } else { "" };
        if !sign.is_empty() {
            self.eat("."); // Heptagon's `-.`
        }
        if !matches!(self.peek().kind, Kind::Float | Kind::Int) {
            return self.expected("a number");
        }
        let digits = self.take();
        Ok(Name { text: format!("{sign}{digits}").into(), span: self.since(start) })
    }
}
