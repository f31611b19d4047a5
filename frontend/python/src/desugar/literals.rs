//! Numbers, strings, f-strings, t-strings and docstrings.

use dashu_int::IBig;
use davit_frontend::Span;
use davit_python_abi::operators::Conversion;
use davit_python_abi::routines::Routine;
use ruff_python_ast::{self as ast, ConversionFlag, InterpolatedStringElement};
use ruff_text_size::{Ranged, TextRange};

use super::Desugarer;
use crate::hir::{ConstId, Constant, Operation};
use crate::tree::{Expr, ExprKind};

const REPLACEMENT: u32 = char::REPLACEMENT_CHARACTER as u32;
const TAB_WIDTH: usize = 8;

/// The parts of an f-string so far, and the literal text that follows them.
#[derive(Default)]
struct Pieces {
    finished: Vec<Expr>,
    text: Vec<u32>,
    is_template: bool,
}

impl Desugarer<'_> {
    pub(super) fn number(&mut self, number: &ast::ExprNumberLiteral) -> Expr {
        let span = self.span(number);
        match number.value {
            ast::Number::Int(_) => {
                let digits = self.source[number.range].to_ascii_lowercase();
                let (value, _) =
                    IBig::from_str_with_radix_prefix(&digits).expect("the lexer checks digits");
                self.integer(value, span)
            }
            ast::Number::Float(value) => self.constant(Constant::Float(value.to_bits()), span),
            ast::Number::Complex { imag, .. } => {
                Expr::operation(Operation::Imaginary(imag.to_bits()), [], span)
            }
        }
    }

    pub(super) fn string_literal(&mut self, literal: &ast::ExprStringLiteral) -> Expr {
        let points = self.concatenation(literal);
        self.constant(Constant::Str(points.into()), self.span(literal))
    }

    fn concatenation(&self, literal: &ast::ExprStringLiteral) -> Vec<u32> {
        literal.value.iter().flat_map(|part| self.plain_part(part)).collect()
    }

    fn plain_part(&self, part: &ast::StringLiteral) -> Vec<u32> {
        self.code_points(&part.value, part.range, part.flags.prefix().is_raw())
    }

    /// Ruff decodes a surrogate's escape as U+FFFD, so each U+FFFD is looked up in the source.
    fn code_points(&self, decoded: &str, written: TextRange, is_raw: bool) -> Vec<u32> {
        let mut points: Vec<_> = decoded.chars().map(u32::from).collect();
        if !is_raw && points.contains(&REPLACEMENT) {
            let replaced = points.iter_mut().filter(|point| **point == REPLACEMENT);
            replaced
                .zip(replacements(&self.source[written]))
                .for_each(|(point, meant)| *point = meant);
        }
        points
    }

    /// The docstring of a body, or `None`.
    pub(super) fn docstring(&mut self, body: &[ast::Stmt]) -> ConstId {
        let literal =
            body.first().and_then(|first| first.as_expr_stmt()?.value.as_string_literal_expr());
        let doc = literal.map(|literal| dedent(&self.concatenation(literal)));
        self.program.intern(doc.map_or(Constant::None, |points| Constant::Str(points.into())))
    }

    pub(super) fn formatted_string(&mut self, string: &ast::ExprFString) -> Expr {
        let mut pieces = Pieces::default();
        for part in &string.value {
            match part {
                ast::FStringPart::Literal(part) => pieces.text.extend(self.plain_part(part)),
                ast::FStringPart::FString(part) => {
                    self.interpolate(&part.elements, part.flags.prefix().is_raw(), &mut pieces);
                }
            }
        }
        self.join(pieces, self.span(string))
    }

    /// `Template(text, Interpolation(value, source, conversion, specification), ...)`.
    pub(super) fn template_string(&mut self, string: &ast::ExprTString) -> Expr {
        let (mut pieces, span) =
            (Pieces { is_template: true, ..Pieces::default() }, self.span(string));
        for part in &string.value {
            self.interpolate(&part.elements, part.flags.prefix().is_raw(), &mut pieces);
        }
        self.finish_text(&mut pieces, span);
        Expr::call(template_class("Template", span), pieces.finished, span)
    }

    fn interpolate(
        &mut self,
        elements: &[InterpolatedStringElement],
        is_raw: bool,
        pieces: &mut Pieces,
    ) {
        for element in elements {
            match element {
                InterpolatedStringElement::Literal(it) => {
                    pieces.text.extend(self.code_points(&it.value, it.range, is_raw));
                }
                InterpolatedStringElement::Interpolation(field) => {
                    let echo = field.debug_text.iter().flat_map(|text| text.as_str().chars());
                    pieces.text.extend(echo.map(u32::from));
                    self.finish_text(pieces, self.span(field));
                    pieces.finished.push(self.field(field, is_raw, pieces.is_template));
                }
            }
        }
    }

    fn field(&mut self, field: &ast::InterpolatedElement, is_raw: bool, is_template: bool) -> Expr {
        let (value, span) = (self.expression(&field.expression), self.span(field));
        let is_echo = field.debug_text.is_some() && field.format_spec.is_none();
        let (conversion, letter) = match field.conversion {
            ConversionFlag::Str => (Conversion::Str, Some("s")),
            ConversionFlag::Ascii => (Conversion::Ascii, Some("a")),
            ConversionFlag::None if !is_echo => (Conversion::None, None),
            ConversionFlag::Repr | ConversionFlag::None => (Conversion::Repr, Some("r")),
        };
        let specification = field.format_spec.as_deref().map(|it| {
            let mut pieces = Pieces::default();
            self.interpolate(&it.elements, is_raw, &mut pieces);
            self.join(pieces, span)
        });
        if !is_template {
            let specification = specification.unwrap_or(ExprKind::Nothing.at(span));
            return Expr::operation(
                Operation::FormatValue(conversion),
                [value, specification],
                span,
            );
        }
        // The source runs from the brace past any parentheses and spaces after the expression.
        let after = self.source[field.expression.end().into()..]
            .trim_start_matches(|it: char| it == ')' || it.is_whitespace());
        let source =
            self.source[usize::from(field.start()) + 1..self.source.len() - after.len()].to_owned();
        let letter = self.constant(letter.map_or(Constant::None, Constant::str), span);
        let arguments =
            [value, self.string(&source, span), letter].into_iter().chain(specification);
        Expr::call(template_class("Interpolation", span), arguments, span)
    }

    fn finish_text(&mut self, pieces: &mut Pieces, span: Span) {
        if !pieces.text.is_empty() {
            let text = Constant::Str(std::mem::take(&mut pieces.text).into());
            pieces.finished.push(self.constant(text, span));
        }
    }

    fn join(&mut self, mut pieces: Pieces, span: Span) -> Expr {
        self.finish_text(&mut pieces, span);
        if pieces.finished.len() > 1 {
            return Expr::routine(Routine::JoinStrings, pieces.finished, span);
        }
        pieces.finished.pop().unwrap_or_else(|| self.string("", span))
    }
}

fn template_class(name: &str, span: Span) -> Expr {
    ExprKind::ImportFrom("string.templatelib".into(), name.into()).at(span)
}

/// The code point meant at each place in a literal that ruff decodes as U+FFFD.
fn replacements(written: &str) -> Vec<u32> {
    const BY_NAME: &str = "{REPLACEMENT CHARACTER}";
    let mut found = Vec::new();
    let mut characters = written.chars();
    while let Some(character) = characters.next() {
        let escape = if character == '\\' { characters.next() } else { None };
        let next = |length| characters.as_str().get(..length).unwrap_or_default();
        let point = match escape {
            Some('u') => u32::from_str_radix(next(4), 16).unwrap_or_default(),
            Some('U') => u32::from_str_radix(next(8), 16).unwrap_or_default(),
            Some('N') if next(BY_NAME.len()).eq_ignore_ascii_case(BY_NAME) => REPLACEMENT,
            other => other.unwrap_or(character).into(),
        };
        if point == REPLACEMENT || char::from_u32(point).is_none() {
            found.push(point);
        }
    }
    found
}

/// Expands tabs, and strips the first line's indentation and that common to the others.
fn dedent(doc: &[u32]) -> Vec<u32> {
    let [space, tab, newline] = [' ', '\t', '\n'].map(u32::from);
    let expand = |line: &[u32]| {
        line.iter().fold(Vec::new(), |mut expanded, &point| {
            match point == tab {
                true => expanded.resize((expanded.len() + 1).next_multiple_of(TAB_WIDTH), space),
                false => expanded.push(point),
            }
            expanded
        })
    };
    let lines: Vec<_> = doc.split_inclusive(|&point| point == newline).map(expand).collect();
    let indent = |line: &[u32]| line.iter().take_while(|&&point| point == space).count();
    let filled = lines.iter().skip(1).filter(|line| line.get(indent(line)) != Some(&newline));
    let margin = filled.map(|line| indent(line)).min().unwrap_or_default();
    let margins = std::iter::once(usize::MAX).chain(std::iter::repeat(margin));
    lines
        .iter()
        .zip(margins)
        .flat_map(|(line, margin)| &line[indent(line).min(margin)..])
        .copied()
        .collect()
}
