//! The argument `newline` of text streams: what ends a line, and how endings are translated.

use memchr::{memchr, memchr2, memmem};

use crate::prelude::*;
use crate::text::{StrBuilder, Units};

const FEED: u32 = b'\n' as u32;
const RETURN: u32 = b'\r' as u32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Newline {
    /// Any of the three endings ends a line, and is read as `\n`.
    Translated,
    /// The same, but it is read as it is.
    Universal,
    /// Only this ends a line, and `\n` is written as it.
    Only(&'static [u8]),
}

impl Newline {
    pub const PLAIN: Newline = Newline::Only(b"\n");

    pub fn named(name: Option<Str>) -> Option<Newline> {
        Some(match name.map(Str::as_ascii) {
            None => Newline::Translated,
            Some(Some("")) => Newline::Universal,
            Some(Some("\n")) => Newline::PLAIN,
            Some(Some("\r")) => Newline::Only(b"\r"),
            Some(Some("\r\n")) => Newline::Only(b"\r\n"),
            Some(_) => return None,
        })
    }

    /// The attribute `newlines`.
    pub fn report(self, seen: Endings) -> Value {
        let kinds = ["\r", "\n", "\r\n"].into_iter().enumerate();
        let kinds: Buffer =
            kinds.filter(|(bit, _)| seen.0 >> bit & 1 != 0).map(|it| it.1.into()).collect();
        match (self, kinds.as_slice()) {
            (Newline::Only(_), _) | (_, []) => Value::NONE,
            (_, [only]) => *only,
            (_, all) => Tuple::new(all).into(),
        }
    }

    pub fn changes_output(self) -> bool {
        matches!(self, Newline::Only([b'\r', ..]))
    }

    pub fn for_output(self, text: Str) -> Str {
        let Newline::Only(ending @ [b'\r', ..]) = self else { return text };
        let mut out = StrBuilder::new();
        text.units().iter().for_each(|code| match code {
            FEED => out.tail().extend_from_slice(ending),
            _ => out.push_code_point(code),
        });
        out.finish()
    }

    #[inline]
    pub fn for_input(self, text: Str) -> Str {
        if self == Newline::Translated { without_returns(text) } else { text }
    }

    /// The length of the first line, if it is complete. It does not end in the first `seen` bytes.
    #[inline(always)]
    pub fn line_length(self, bytes: &[u8], seen: usize) -> Option<usize> {
        let start = seen.saturating_sub(1);
        let rest = bytes.get(start..)?;
        let length = match self {
            Newline::Only(&[ending]) => memchr(ending, rest)? + 1,
            Newline::Only(ending) => memmem::find(rest, ending)? + ending.len(),
            _ => match memchr2(b'\n', b'\r', rest)? {
                at if rest[at] == b'\r' && *rest.get(at + 1)? == b'\n' => at + 2,
                at => at + 1,
            },
        };
        Some(start + length)
    }

    /// The length of the first line of a whole text.
    pub fn first_line(self, text: Units<'_>) -> usize {
        match (text, self) {
            (Units::Basic(_) | Units::Wide(_), Newline::Only(ending)) => {
                text.find(Units::Ascii(ending)).map_or(text.len(), |at| at + ending.len())
            }
            (Units::Basic(_) | Units::Wide(_), _) => {
                let at = text.skip_until(0, |code| code == FEED || code == RETURN);
                let is_pair = text.slice(at..).starts_with(Units::Ascii(b"\r\n"));
                text.len().min(at + 1 + usize::from(is_pair))
            }
            _ => self.line_length(text.as_bytes(), 0).unwrap_or(text.len()),
        }
    }
}

/// The endings that a stream has met: a bit each for `\r`, `\n` and `\r\n`.
#[derive(Clone, Copy, Default)]
pub struct Endings(u8);

impl Endings {
    #[inline(always)]
    pub fn with_last(self, line: &[u8]) -> Endings {
        Endings(match line {
            [.., b'\r', b'\n'] => self.0 | 4,
            [.., b'\n'] => self.0 | 2,
            [.., b'\r'] => self.0 | 1,
            _ => self.0,
        })
    }

    pub fn with_all(mut self, mut text: Units<'_>) -> Endings {
        loop {
            let at = text.find_code(RETURN).unwrap_or(text.len());
            if self.0 & 2 == 0 && text.slice(..at).find_code(FEED).is_some() {
                self.0 |= 2;
            }
            if at == text.len() {
                return self;
            }
            let is_pair = text.get(at + 1) == Some(FEED);
            self.0 |= if is_pair { 4 } else { 1 };
            text = text.slice(at + 1 + usize::from(is_pair)..);
        }
    }
}

fn without_returns(text: Str) -> Str {
    let mut rest = text.units();
    let Some(mut at) = rest.find_code(RETURN) else { return text };
    let mut out = StrBuilder::new();
    while at < rest.len() {
        out.push_units(rest.slice(..at));
        out.push_code_point(FEED);
        rest = rest.slice(at + 1 + usize::from(rest.get(at + 1) == Some(FEED))..);
        at = rest.find_code(RETURN).unwrap_or(rest.len());
    }
    out.push_units(rest);
    out.finish()
}
