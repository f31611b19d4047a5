//! Splits the text into tokens.

use davit_frontend::{FileId, Span, limits};

use crate::{Result, error};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    /// A name or a keyword.
    Word(&'a str),
    Symbol(&'static str),
    Int(i64),
    Real(f64),
    /// What stands between quotes, with its escapes as written.
    Text(&'a str),
    End,
}

/// Longer symbols come first. `||` is two bars, since it may also open or close two norms.
const SYMBOLS: &[&str] = &[
    "+=", "-=", "*=", "/=", "%=", "&&", "<=", ">=", "==", "!=", "..", "∇⊗", "∇×", "∇•", "∇", "⊛",
    "•", "×", "⊗", "∘", "=", "<", ">", "+", "-", "*", "/", "%", "^", "@", "(", ")", "[", "]", "{",
    "}", ",", ";", ":", "#", "!", "|", ".",
];
const OTHER_SPELLINGS: &[(&str, &str)] = &[("∇⋅", "∇•"), ("⋅", "•")];

pub fn tokens(file: FileId, text: &str) -> Result<Vec<(Token<'_>, Span)>> {
    let (mut tokens, mut start) = (Vec::new(), 0);
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        let span = |length: usize| Span::new(file, start as u32, (start + length) as u32);
        let symbols = OTHER_SPELLINGS.iter().copied().chain(SYMBOLS.iter().map(|&it| (it, it)));
        let (token, length) = match first {
            _ if first.is_whitespace() => (None, first.len_utf8()),
            '/' if rest.starts_with("//") => (None, rest.find('\n').unwrap_or(rest.len())),
            '/' if rest.starts_with("/*") => match rest[2..].find("*/") {
                Some(end) => (None, end + 4),
                None => return error(span(2), "this comment is never closed"),
            },
            '"' => match string_length(rest) {
                Some(length) => (Some(Token::Text(&rest[1..length - 1])), length),
                None => return error(span(1), "this string does not end on its line"),
            },
            '0'..='9' => {
                let digits = &rest[..number_length(rest)];
                let token = match digits.contains(['.', 'e', 'E']) {
                    true => digits.parse().ok().map(Token::Real),
                    false => digits.parse().ok().map(Token::Int),
                };
                if token.is_none() {
                    return error(span(digits.len()), "this integer is too large");
                }
                (token, digits.len())
            }
            '∞' => (Some(Token::Real(f64::INFINITY)), first.len_utf8()),
            _ if first.is_alphabetic() || first == '_' => {
                let is_outside = |it: char| !it.is_alphanumeric() && it != '_' && it != '\'';
                match &rest[..rest.find(is_outside).unwrap_or(rest.len())] {
                    "π" => (Some(Token::Real(std::f64::consts::PI)), first.len_utf8()),
                    word => (Some(Token::Word(word)), word.len()),
                }
            }
            _ => match symbols.into_iter().find(|(spelling, _)| rest.starts_with(spelling)) {
                Some((spelling, symbol)) => (Some(Token::Symbol(symbol)), spelling.len()),
                None => {
                    return error(
                        span(first.len_utf8()),
                        format!("unexpected character {first:?}"),
                    );
                }
            },
        };
        if let Some(token) = token {
            limits::check_tokens(tokens.len(), span(length))?;
            tokens.push((token, span(length)));
        }
        start += length;
    }
    let end = tokens.last().map_or(0, |(_, span)| span.end);
    tokens.push((Token::End, Span::new(file, end, end)));
    Ok(tokens)
}

fn string_length(text: &str) -> Option<usize> {
    let mut bytes = text.bytes().enumerate().skip(1).take_while(|&(_, byte)| byte != b'\n');
    loop {
        match bytes.next()? {
            (index, b'"') => return Some(index + 1),
            (_, b'\\') => _ = bytes.next(),
            _ => {}
        }
    }
}

fn number_length(text: &str) -> usize {
    let past_digits =
        |start: usize| start + text[start..].bytes().take_while(u8::is_ascii_digit).count();
    let mut end = past_digits(0);
    if text[end..].starts_with('.') && !text[end..].starts_with("..") {
        end = past_digits(end + 1);
    }
    if let Some(exponent) = text[end..].strip_prefix(['e', 'E']) {
        let digits = end + 1 + usize::from(exponent.starts_with(['+', '-']));
        end = Some(past_digits(digits)).filter(|&after| after > digits).unwrap_or(end);
    }
    end
}

/// The escapes are C's letters, and three decimal digits.
pub fn unescape(written: &str, span: Span) -> Result<String> {
    let (mut text, mut letters) = (String::new(), written.chars());
    while let Some(letter) = letters.next() {
        let meaning = match (letter == '\\').then(|| letters.next()).flatten() {
            None => Some(letter),
            Some(quoted @ ('\\' | '"' | '\'')) => Some(quoted),
            Some(digit @ '0'..='9') => {
                let digits = String::from_iter([digit].into_iter().chain(letters.by_ref().take(2)));
                digits.parse::<u8>().ok().filter(|_| digits.len() == 3).map(char::from)
            }
            Some(name) => "abtnvfr".find(name).map(|index| char::from(7 + index as u8)),
        };
        match meaning {
            Some('\0') => return error(span, "a string cannot hold a zero byte"),
            Some(letter) => text.push(letter),
            None => return error(span, "this string has an unknown escape"),
        }
    }
    Ok(text)
}
