//! Reading a pattern or a template: the backslash escapes and group names that both have.

use super::pattern_error;
use crate::prelude::*;
use crate::text::unicode::MAX_CODE_POINT;
use crate::text::{Scanner, Text, character_named};

pub const MAX_GROUPS: usize = (i32::MAX / 2) as usize;

pub struct Reader {
    pub source: Text,
    pub scanner: Scanner<'static>,
}

impl Reader {
    pub fn new(source: Text) -> Reader {
        Reader { source, scanner: Scanner { units: source.units, position: 0 } }
    }

    pub fn position(&self) -> usize {
        self.scanner.position
    }

    pub fn take(&mut self, byte: u8) -> bool {
        self.scanner.take(&[byte]).is_some()
    }

    /// What was read from `start` on.
    pub fn since(&self, start: usize) -> Str {
        Str::from_units(self.source.units.slice(start..self.position()))
    }

    pub fn fail<T>(&self, message: &str, position: usize) -> Outcome<T> {
        Err(pattern_error(message, Some((self.source.whole(), position))))
    }

    /// Quotes a name as the messages about this source do.
    pub fn quote(&self, name: Str) -> Outcome<Str> {
        if self.source.is_str() {
            protocol::repr(name.into())
        } else {
            crate::text::ascii(name.into())
        }
    }

    /// Takes at most so many digits, and gives their value and their number.
    pub fn digits(&mut self, radix: u32, most: usize) -> (u64, usize) {
        let (mut value, mut count) = (0u64, 0);
        while count < most
            && let Some(digit) =
                self.scanner.peek().and_then(|byte| char::from(byte).to_digit(radix))
        {
            value = value.saturating_mul(radix.into()).saturating_add(digit.into());
            count += 1;
            self.scanner.position += 1;
        }
        (value, count)
    }

    /// Takes a name and the byte that ends it.
    pub fn name(&mut self, end: u8, what: &str) -> Outcome<Str> {
        let start = self.position();
        self.scanner.position = self.source.units.skip_until(start, |code| code == end.into());
        match self.since(start) {
            name if name.is_empty() => self.fail(&format!("missing {what}"), start),
            name if self.take(end) => Ok(name),
            _ => self.fail(&format!("missing {}, unterminated name", char::from(end)), start),
        }
    }

    /// Checks the name that [`Reader::name`] just gave.
    pub fn check_group_name(&self, name: Str) -> Outcome<()> {
        if name.is_identifier() && (self.source.is_str() || name.as_ascii().is_some()) {
            return Ok(());
        }
        self.fail_at_name(&format!("bad character in group name {}", self.quote(name)?), name)
    }

    pub fn fail_at_name<T>(&self, message: &str, name: Str) -> Outcome<T> {
        self.fail(message, self.position() - name.len() - 1)
    }

    /// Takes the character after a backslash.
    pub fn escaped(&mut self) -> Outcome<u32> {
        match self.scanner.next_code_point() {
            Some(code) => Ok(code),
            None => self.fail("bad escape (end of pattern)", self.position() - 1),
        }
    }

    pub fn bad_escape<T>(&self, start: usize) -> Outcome<T> {
        self.fail(&format!("bad escape {}", self.since(start)), start)
    }

    /// Whether the digits after the backslash at `start` are octal, and not a group's number.
    pub fn is_octal_escape(&self, start: usize) -> bool {
        let digit = |offset| self.source.units.byte(start + offset);
        digit(1) == Some(b'0') || (1..=3).all(|offset| matches!(digit(offset), Some(b'0'..=b'7')))
    }

    /// Reads the octal escape whose backslash is at `start`.
    pub fn octal(&mut self, start: usize) -> Outcome<u32> {
        self.scanner.position = start + 1;
        match self.digits(8, 3) {
            (code @ ..=0o377, _) => Ok(code as u32),
            _ => {
                let escape = self.since(start);
                self.fail(&format!("octal escape value {escape} outside of range 0-0o377"), start)
            }
        }
    }

    /// Finishes `\N{name}`.
    fn named_character(&mut self, start: usize) -> Outcome<u32> {
        if !self.take(b'{') {
            return self.fail("missing {", self.position());
        }
        let name = self.name(b'}', "character name")?;
        match character_named(name) {
            Some(Some(code)) => Ok(code),
            Some(None) => {
                self.fail(&format!("undefined character name {}", self.quote(name)?), start)
            }
            None => self.fail("this program was compiled without characters' names", start),
        }
    }

    /// Finishes an escape in a pattern that stands for one character. `code` followed the backslash.
    pub fn character_escape(&mut self, code: u32, start: usize) -> Outcome<u32> {
        let letter = code.min(0xff) as u8;
        let length = match (letter, self.source.is_str()) {
            (b'0'..=b'7', _) => return self.octal(start),
            (b'N', true) => return self.named_character(start),
            (b'x', _) => 2,
            (b'u', true) => 4,
            (b'U', true) => 8,
            _ if !letter.is_ascii_alphanumeric() => return Ok(code),
            _ => return control_character(letter).map_or_else(|| self.bad_escape(start), Ok),
        };
        match self.digits(16, length) {
            (_, count) if count < length => {
                self.fail(&format!("incomplete escape {}", self.since(start)), start)
            }
            (code, _) if code > MAX_CODE_POINT.into() => self.bad_escape(start),
            (code, _) => Ok(code as u32),
        }
    }
}

pub fn control_character(letter: u8) -> Option<u32> {
    b"abtnvfr".iter().position(|&known| known == letter).map(|index| 7 + index as u32)
}

/// A group's number, if the name is one.
pub fn group_number(name: Str) -> Option<usize> {
    let digits = name.as_ascii().filter(|text| text.bytes().all(|byte| byte.is_ascii_digit()))?;
    Some(digits.parse().unwrap_or(usize::MAX))
}
