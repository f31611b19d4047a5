//! Splits the text of either language into tokens. Keywords are left to the parsers, since many
//! of Lustre's are ordinary names in other dialects.

use std::ops::Range;

use davit_frontend::{FileId, Span, limits};

use crate::clocked::Dialect;
use crate::fault::{Result, fail};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    Int,
    Float,
    /// With its quotes.
    String,
    Symbol,
    /// A Heptagon operator that only a program can define.
    Operator,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'s> {
    pub kind: Kind,
    pub text: &'s str,
    pub start: u32,
}

pub struct Tokens<'s> {
    /// The last is `End`.
    pub tokens: Vec<Token<'s>>,
    /// The insides of `(*! *)` and `--!` comments.
    pub annotations: Vec<Range<usize>>,
}

/// Those of more than one character, longest first.
const HEPTAGON_SYMBOLS: &[&str] = &[
    "<<<", ">>>", "&&&", "|||", "<=.", ">=.", "~-.", "...", "->", "=>", "<=", ">=", "<>", "<<",
    ">>", "<.", ">.", "+.", "-.", "*.", "/.", "~-", "~~", "::", "..", "[>", "<]",
];
const LUSTRE_SYMBOLS: &[&str] = &["->", "=>", "<=", ">=", "<>", "!=", "&&", "||", "::", ".."];

pub fn lex(file: FileId, text: &str, range: Range<usize>, dialect: Dialect) -> Result<Tokens<'_>> {
    let mut lexer = Lexer { file, text: &text[..range.end], at: range.start, dialect };
    let (mut tokens, mut annotations) = (Vec::new(), Vec::new());
    loop {
        lexer.skip_blanks(&mut annotations)?;
        let start = lexer.at;
        let kind = lexer.token()?;
        limits::check_tokens(tokens.len(), lexer.span(start, lexer.at - start))?;
        tokens.push(Token { kind, text: &text[start..lexer.at], start: start as u32 });
        if kind == Kind::End {
            return Ok(Tokens { tokens, annotations });
        }
    }
}

struct Lexer<'s> {
    file: FileId,
    text: &'s str,
    at: usize,
    dialect: Dialect,
}

impl Lexer<'_> {
    fn rest(&self) -> &[u8] {
        &self.text.as_bytes()[self.at..]
    }

    fn span(&self, start: usize, length: usize) -> Span {
        Span::new(self.file, start as u32, (start + length) as u32)
    }

    fn skip_while(&mut self, wanted: impl Fn(u8) -> bool) {
        self.at += self.rest().iter().take_while(|&&byte| wanted(byte)).count();
    }

    fn skip_blanks(&mut self, annotations: &mut Vec<Range<usize>>) -> Result<()> {
        loop {
            // Pasted text has no-break spaces, and joined files have byte-order marks.
            let is_blank = |character: char| character.is_whitespace() || character == '\u{feff}';
            self.at = self.text.len() - self.text[self.at..].trim_start_matches(is_blank).len();
            let start = self.at;
            let end = match self.rest() {
                [b'-', b'-', ..] => {
                    self.skip_while(|byte| byte != b'\n');
                    self.at
                }
                [b'(', b'*', ..] => self.skip_comment(Some(b"(*"), b"*)")?,
                [b'/', b'*', ..] if self.dialect == Dialect::Lustre => {
                    self.skip_comment(None, b"*/")?;
                    continue;
                }
                _ => return Ok(()),
            };
            if self.text[start + 2..end].starts_with('!') {
                annotations.push(start + 3..end);
            }
        }
    }

    /// Gives the offset of the closing mark.
    fn skip_comment(&mut self, nests_at: Option<&[u8; 2]>, closes_at: &[u8; 2]) -> Result<usize> {
        let (start, mut depth) = (self.at, 1usize);
        self.at += 2;
        while depth > 0 {
            match self.rest().first_chunk() {
                None => return fail(self.span(start, 2), "this comment is never closed"),
                Some(pair) if pair == closes_at => (self.at, depth) = (self.at + 2, depth - 1),
                pair if pair == nests_at => (self.at, depth) = (self.at + 2, depth + 1),
                Some(_) => self.at += 1,
            }
        }
        Ok(self.at - 2)
    }

    fn token(&mut self) -> Result<Kind> {
        let is_heptagon = self.dialect == Dialect::Heptagon;
        match *self.rest() {
            [] => Ok(Kind::End),
            [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
                self.skip_while(|byte| {
                    byte.is_ascii_alphanumeric() || byte == b'_' || (byte == b'\'' && is_heptagon)
                });
                Ok(Kind::Word)
            }
            [b'0', b'x' | b'X' | b'o' | b'O' | b'b' | b'B', b'0'..=b'9', ..]
            | [b'0', b'x' | b'X', b'a'..=b'f' | b'A'..=b'F', ..] => {
                self.skip_while(|byte| byte.is_ascii_alphanumeric());
                Ok(Kind::Int)
            }
            [b'0'..=b'9', ..] => Ok(self.number()),
            [b'"', ..] => self.string(),
            [first, ..] if first.is_ascii_punctuation() => {
                let symbols = if is_heptagon { HEPTAGON_SYMBOLS } else { LUSTRE_SYMBOLS };
                let rest = self.rest();
                let may_be_long = rest.get(1).is_some_and(u8::is_ascii_punctuation);
                let long = symbols.iter().find(|s| may_be_long && rest.starts_with(s.as_bytes()));
                let known = long.map_or(1, |symbol| symbol.len());
                let own = if is_heptagon { own_operator_length(rest, known) } else { None };
                self.at += own.unwrap_or(known);
                Ok(own.map_or(Kind::Symbol, |_| Kind::Operator))
            }
            _ => {
                let message = match self.text[self.at..].chars().next() {
                    Some(char::REPLACEMENT_CHARACTER | '\0') | None => {
                        "this is not ASCII or UTF-8 text".to_owned()
                    }
                    Some(other) => format!("unexpected character U+{:04X}", u32::from(other)),
                };
                fail(self.span(self.at, 1), message)
            }
        }
    }

    fn number(&mut self) -> Kind {
        self.skip_while(|byte| byte.is_ascii_digit());
        let whole_end = self.at;
        if self.rest().starts_with(b".") && !self.rest().starts_with(b"..") {
            self.at += 1;
            self.skip_while(|byte| byte.is_ascii_digit());
        }
        if let [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] =
            self.rest()
        {
            self.at += 2;
            self.skip_while(|byte| byte.is_ascii_digit());
        }
        if self.at == whole_end { Kind::Int } else { Kind::Float }
    }

    fn string(&mut self) -> Result<Kind> {
        let start = self.at;
        self.at += 1;
        loop {
            match self.rest() {
                [] => return fail(self.span(start, 1), "this string is never closed"),
                [b'"', ..] => break,
                [b'\\', _, ..] => self.at += 2,
                _ => self.at += 1,
            }
        }
        self.at += 1;
        Ok(Kind::String)
    }
}

/// The length of the operator that starts `text`, unless that is the symbol of length `known`,
/// perhaps followed by a sign as in `x=-1`.
fn own_operator_length(text: &[u8], known: usize) -> Option<usize> {
    let length = text.iter().take_while(|byte| b"!$%&*+-./:<=>?@^|~".contains(byte)).count();
    let is_own = match (text[0], text.get(known)) {
        (b'.' | b':', _) => false,
        (b'!' | b'?' | b'$' | b'~', _) if known == 1 => true,
        (_, next) => length > known && !matches!(next, Some(b'-' | b'~')),
    };
    is_own.then_some(length)
}

/// The text that a string token stands for.
pub fn unescape(token: &str) -> String {
    let (mut text, mut rest) = (String::new(), &token[1..token.len() - 1]);
    while let Some((plain, escape)) = rest.split_once('\\') {
        text += plain;
        let code = escape.get(..3).and_then(|digits| digits.parse::<u8>().ok());
        let (meaning, length) = match (escape.as_bytes().first(), code) {
            (_, Some(code)) => (char::from(code), 3),
            (Some(b'n'), _) => ('\n', 1),
            (Some(b't'), _) => ('\t', 1),
            (Some(b'r'), _) => ('\r', 1),
            (Some(b'b'), _) => ('\u{8}', 1),
            (Some(&quoted @ (b'"' | b'\\')), _) => (char::from(quoted), 1),
            _ => ('\\', 0),
        };
        text.push(meaning);
        rest = &escape[length..];
    }
    text + rest
}
