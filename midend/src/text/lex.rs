//! Splits the text into tokens, and steps through them.

use std::ops::Range;

use super::{Error, MAX_TOKENS, Words, meaning_of, too_many_tokens};

pub type Span = Range<usize>;
pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    /// A keyword, a name or a number.
    Word(&'a str),
    /// What stands between quotes, with its escapes as written.
    Quoted(&'a str),
    Mark(char),
    Arrow,
    EndOfLine,
    EndOfText,
}

pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.')
}

pub fn fail<T>(span: Span, message: impl Into<String>) -> Result<T> {
    Err(Error { span, message: message.into() })
}

pub struct Tokens<'a> {
    tokens: Vec<(Token<'a>, Span)>,
    next: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Result<Self> {
        let mut tokens = Vec::new();
        let mut start = 0;
        while let Some(first) = text[start..].chars().next() {
            let rest = &text[start..];
            let (token, length) = match first {
                ' ' | '\t' | '\r' | '\u{feff}' => (None, first.len_utf8()),
                ';' => (None, rest.find('\n').unwrap_or(rest.len())),
                '\n' => (Some(Token::EndOfLine), 1),
                '-' if rest.starts_with("->") => (Some(Token::Arrow), 2),
                '"' => match rest[1..].find(['"', '\n']) {
                    Some(end) if rest[1 + end..].starts_with('"') => {
                        (Some(Token::Quoted(&rest[1..=end])), end + 2)
                    }
                    _ => return fail(start..start + 1, "this string does not end on its line"),
                },
                _ if "(){},:=+-@%$".contains(first) => (Some(Token::Mark(first)), 1),
                _ if is_word_byte(rest.as_bytes()[0]) => {
                    let length = word_length(rest.as_bytes());
                    (Some(Token::Word(&rest[..length])), length)
                }
                _ => {
                    let span = start..start + first.len_utf8();
                    return fail(span, format!("unexpected character {first:?}"));
                }
            };
            tokens.extend(token.map(|token| (token, start..start + length)));
            if tokens.len() > MAX_TOKENS {
                return fail(start..start + length, too_many_tokens());
            }
            start += length;
        }
        tokens.push((Token::EndOfText, text.len()..text.len()));
        Ok(Tokens { tokens, next: 0 })
    }

    pub fn rewind(&mut self) {
        self.next = 0;
    }

    pub fn peek(&self) -> Token<'a> {
        self.tokens[self.next].0
    }

    /// The span of the next token.
    pub fn span(&self) -> Span {
        self.tokens[self.next].1.clone()
    }

    /// From the start of `first` to the end of the last token taken.
    pub fn span_from(&self, first: &Span) -> Span {
        first.start..self.tokens[self.next.saturating_sub(1)].1.end.max(first.start)
    }

    pub fn take(&mut self) -> Token<'a> {
        let token = self.peek();
        self.next += usize::from(token != Token::EndOfText);
        token
    }

    pub fn eat(&mut self, token: Token<'_>) -> bool {
        let found = self.peek() == token;
        if found {
            self.take();
        }
        found
    }

    pub fn eat_mark(&mut self, mark: char) -> bool {
        self.eat(Token::Mark(mark))
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        self.eat(Token::Word(word))
    }

    pub fn eat_one_of<T: Copy>(&mut self, words: Words<T>) -> Option<T> {
        let Token::Word(word) = self.peek() else { return None };
        meaning_of(words, word).inspect(|_| self.next += 1)
    }

    pub fn skip_blank_lines(&mut self) {
        while self.eat(Token::EndOfLine) {}
    }

    pub fn expected<T>(&self, wanted: &str) -> Result<T> {
        let found = match self.peek() {
            Token::Word(word) => format!("`{word}`"),
            Token::Quoted(_) => "a string".to_owned(),
            Token::Mark(mark) => format!("`{mark}`"),
            Token::Arrow => "`->`".to_owned(),
            Token::EndOfLine => "the end of the line".to_owned(),
            Token::EndOfText => "the end of the file".to_owned(),
        };
        fail(self.span(), format!("expected {wanted}, found {found}"))
    }

    pub fn mark(&mut self, mark: char) -> Result<()> {
        if self.eat_mark(mark) { Ok(()) } else { self.expected(&format!("`{mark}`")) }
    }

    pub fn one_of<T: Copy>(&mut self, words: Words<T>, wanted: &str) -> Result<T> {
        self.eat_one_of(words).map_or_else(|| self.expected(wanted), Ok)
    }

    pub fn at_end_of_line(&self) -> bool {
        matches!(self.peek(), Token::EndOfLine | Token::EndOfText)
    }

    pub fn end_of_line(&mut self) -> Result<()> {
        if !self.at_end_of_line() {
            return self.expected("the end of the line");
        }
        self.skip_blank_lines();
        Ok(())
    }

    /// A word, or any text in quotes.
    pub fn name(&mut self) -> Result<String> {
        let span = self.span();
        let bytes = match self.peek() {
            Token::Word(word) => word.into(),
            Token::Quoted(written) => unescape(written, &span)?,
            _ => return self.expected("a name"),
        };
        self.take();
        String::from_utf8(bytes).or_else(|_| fail(span, "a name must be UTF-8"))
    }

    /// A decimal or hexadecimal integer, perhaps negative.
    pub fn integer<T: TryFrom<i128>>(&mut self) -> Result<T> {
        let first = self.span();
        let sign = if self.eat_mark('-') { -1 } else { 1 };
        let Some(magnitude) = self.peek_magnitude() else { return self.expected("an integer") };
        self.take();
        T::try_from(sign * i128::from(magnitude))
            .or_else(|_| fail(self.span_from(&first), "this number is out of range"))
    }

    pub fn peek_magnitude(&self) -> Option<u64> {
        let Token::Word(word) = self.peek() else { return None };
        let (digits, radix) = word.strip_prefix("0x").map_or((word, 10), |digits| (digits, 16));
        u64::from_str_radix(digits, radix).ok()
    }

    /// `+N` or `-N`; zero when neither is written.
    pub fn offset<T: TryFrom<i128> + Default>(&mut self) -> Result<T> {
        let written = self.eat_mark('+') || self.peek() == Token::Mark('-');
        if written { self.integer() } else { Ok(T::default()) }
    }
}

/// The sign of a decimal exponent belongs to its number.
fn word_length(rest: &[u8]) -> usize {
    let decimal = rest[0].is_ascii_digit() && !rest.starts_with(b"0x");
    let in_word = |index: usize| {
        is_word_byte(rest[index])
            || decimal && matches!(rest[index - 1..=index], [b'e', b'+' | b'-'])
    };
    (1..rest.len()).find(|&index| !in_word(index)).unwrap_or(rest.len())
}

pub fn unescape(written: &str, span: &Span) -> Result<Vec<u8>> {
    let mut pieces = written.split('\\');
    let mut bytes: Vec<u8> = pieces.next().unwrap_or_default().into();
    for piece in pieces {
        let digits = piece.get(..2).filter(|digits| !digits.starts_with('+'));
        let (byte, rest) = match digits.and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
            Some(byte) => (byte, &piece[2..]),
            None if piece.starts_with('n') => (b'\n', &piece[1..]),
            None => return fail(span.clone(), "an escape is `\\n`, or `\\` and two hex digits"),
        };
        bytes.push(byte);
        bytes.extend_from_slice(rest.as_bytes());
    }
    Ok(bytes)
}
