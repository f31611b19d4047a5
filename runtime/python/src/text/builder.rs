//! Building a string, or bytes, from pieces.

use std::fmt;
use std::iter::repeat_n;

use super::short;
use super::str::check_length;
use super::units::Units;
use crate::numbers::int_text::short_decimal;
use crate::prelude::*;
use crate::state::Global;

/// Buffers that builders have finished with, so that most need no allocation.
static SPARE: Global<Vec<Vec<u8>>> = Global::new(Vec::new());
static SPARE_WIDE: Global<Vec<u32>> = Global::new(Vec::new());
const MOST_SPARE: usize = 8;
const LARGEST_SPARE: usize = 1 << 19;

/// Its text is `wide` and then `tail`, so a narrow piece is appended in the same way whatever came
/// before it.
pub struct StrBuilder {
    wide: Vec<u32>,
    tail: Vec<u8>,
}

impl StrBuilder {
    #[inline]
    pub fn new() -> StrBuilder {
        StrBuilder { wide: Vec::new(), tail: SPARE.with(Vec::pop).unwrap_or_default() }
    }

    /// In code points.
    #[inline]
    pub fn len(&self) -> usize {
        self.wide.len() + self.tail.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The end of the text, in Latin-1, to be appended to.
    #[inline(always)]
    pub fn tail(&mut self) -> &mut Vec<u8> {
        &mut self.tail
    }

    #[inline(never)]
    pub fn push(&mut self, string: Str) {
        self.push_units(string.units());
    }

    #[inline]
    pub fn push_str(&mut self, text: &str) {
        if text.is_ascii() {
            self.tail.extend_from_slice(text.as_bytes());
        } else {
            self.push_decoded(text);
        }
    }

    #[inline(never)]
    fn push_decoded(&mut self, text: &str) {
        text.chars().for_each(|char| self.push_code_point(char.into()));
    }

    #[inline(always)]
    pub fn push_units(&mut self, units: Units<'_>) {
        if units.is_narrow() { self.push_latin1(units.as_bytes()) } else { self.push_wide(units) }
    }

    #[inline(never)]
    fn push_latin1(&mut self, bytes: &[u8]) {
        match short::load(bytes) {
            Some(word) => self.push_word(word, bytes.len()),
            None if bytes.is_empty() => {}
            None => self.tail.extend_from_slice(bytes),
        }
    }

    /// Appends the first `length` bytes of the word.
    #[inline(always)]
    pub fn push_word(&mut self, word: u128, length: usize) {
        let end = self.tail.len() + length;
        self.tail.extend_from_slice(&word.to_le_bytes());
        self.tail.truncate(end);
    }

    #[inline(never)]
    fn push_wide(&mut self, units: Units<'_>) {
        match units {
            Units::Basic(codes) => self.widen().extend(codes.iter().copied().map(u32::from)),
            Units::Wide(codes) => self.widen().extend_from_slice(codes),
            _ => unreachable!("it is wide"),
        }
    }

    #[inline]
    pub fn push_code_point(&mut self, code: u32) {
        match u8::try_from(code) {
            Ok(byte) if self.wide.is_empty() => self.tail.push(byte),
            _ => self.widen().push(code),
        }
    }

    /// For a count that the program chose: raises `MemoryError`.
    #[inline(always)]
    pub fn push_repeated(&mut self, code: u32, count: usize) -> Outcome<()> {
        match u8::try_from(code) {
            Ok(byte) if count <= short::MOST => {
                Ok(self.push_word(u128::from_le_bytes([byte; 16]), count))
            }
            _ => self.push_many(code, count),
        }
    }

    #[inline(never)]
    fn push_many(&mut self, code: u32, count: usize) -> Outcome<()> {
        check_length(count)?;
        match u8::try_from(code) {
            _ if count == 0 => {}
            Ok(byte) => self.tail.resize(self.tail.len() + count, byte),
            Err(_) => self.widen().extend(repeat_n(code, count)),
        }
        Ok(())
    }

    /// Appends `repr(value)`.
    #[inline]
    pub fn push_repr(&mut self, value: Value) -> Outcome<()> {
        if let Some(string) = value.exact::<Str>() {
            super::str_class::write_repr(self, string.units());
        } else if !self.push_number(value) {
            self.push(protocol::repr(value)?);
        }
        Ok(())
    }

    /// Appends `str(value)`.
    #[inline]
    pub fn push_display(&mut self, value: Value) -> Outcome<()> {
        if !self.push_number(value) {
            self.push(value.exact().map_or_else(|| protocol::str(value), Ok)?);
        }
        Ok(())
    }

    /// Appends the value if it is a small integer or a float.
    #[inline(never)]
    fn push_number(&mut self, value: Value) -> bool {
        if let Some(small) = value.as_small_int() {
            let (text, length) = short_decimal(small);
            self.push_word(text, length);
        } else if let Some(float) = value.as_float() {
            crate::numbers::float::write_repr(&mut self.tail, float);
        } else {
            return false;
        }
        true
    }

    /// All of the text, to be appended to.
    #[inline]
    pub fn widen(&mut self) -> &mut Vec<u32> {
        if !self.tail.is_empty() || self.wide.capacity() == 0 {
            self.move_tail();
        }
        &mut self.wide
    }

    #[inline(never)]
    fn move_tail(&mut self) {
        if self.wide.capacity() == 0 {
            self.wide = SPARE_WIDE.with(std::mem::take);
        }
        self.wide.extend(self.tail.iter().copied().map(u32::from));
        self.tail.clear();
    }

    #[inline]
    pub fn units(&mut self) -> Units<'_> {
        if self.wide.is_empty() { Units::Latin1(&self.tail) } else { Units::Wide(self.widen()) }
    }

    #[inline(never)]
    pub fn finish(mut self) -> Str {
        Str::from_units(self.units())
    }
}

/// What precedes the text of a builder. Long strings are set aside here, to be copied only once.
#[derive(Default)]
pub struct Pieces(Buffer);

impl Pieces {
    /// As [`StrBuilder::push_display`].
    #[inline(always)]
    pub fn push_display(&self, out: &mut StrBuilder, value: Value) -> Outcome<()> {
        const SHORTEST: usize = 2048;
        match value.exact::<Str>() {
            Some(string) if string.len() >= SHORTEST => Ok(self.set_aside(out, string)),
            _ => out.push_display(value),
        }
    }

    #[cold]
    fn set_aside(&self, out: &mut StrBuilder, string: Str) {
        self.0.extend_from_slice(&[std::mem::take(out).finish().into(), string.into()]);
    }

    #[inline]
    pub fn finish(&self, out: &mut StrBuilder) -> Outcome<Str> {
        if self.0.is_empty() {
            return Ok(Str::from_units(out.units()));
        }
        self.set_aside(out, Str::EMPTY);
        Str::EMPTY.join(self.0.as_slice())
    }
}

impl Default for StrBuilder {
    fn default() -> StrBuilder {
        StrBuilder::new()
    }
}

impl Drop for StrBuilder {
    #[inline(never)]
    fn drop(&mut self) {
        if (1..=LARGEST_SPARE / 4).contains(&self.wide.capacity()) {
            self.wide.clear();
            SPARE_WIDE.set(std::mem::take(&mut self.wide));
        }
        SPARE.with(|spare| {
            if spare.len() < MOST_SPARE && self.tail.capacity() <= LARGEST_SPARE {
                self.tail.clear();
                spare.push(std::mem::take(&mut self.tail));
            }
        });
    }
}

impl fmt::Write for StrBuilder {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.push_str(text);
        Ok(())
    }
}
