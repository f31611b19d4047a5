//! Building a string, or bytes, from pieces.

use std::fmt;
use std::iter::repeat_n;

use super::str::check_length;
use super::units::{Units, copy_bytes, leading};
use crate::prelude::*;
use crate::state::Global;

/// Buffers that builders have finished with, so that most need no allocation.
static SPARE: Global<Vec<Vec<u8>>> = Global::new(Vec::new());
const MOST_SPARE: usize = 8;
const LARGEST_SPARE: usize = 1 << 16;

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

    #[inline]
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

    fn push_decoded(&mut self, text: &str) {
        fn decode<T>(out: &mut Vec<T>, mut text: &str, unit: impl Fn(u32) -> T) {
            out.reserve(text.len());
            while !text.is_empty() {
                let (ascii, rest) = text.split_at(leading(text.as_bytes(), |byte| byte.is_ascii()));
                out.extend(ascii.bytes().map(|byte| unit(byte.into())));
                let mut chars = rest.chars();
                while chars.as_str().as_bytes().first().is_some_and(|byte| !byte.is_ascii()) {
                    out.extend(chars.next().map(|char| unit(char.into())));
                }
                text = chars.as_str();
            }
        }
        // A code point above U+00FF starts with a higher byte.
        if leading(text.as_bytes(), |byte| byte < 0xc4) == text.len() {
            decode(&mut self.tail, text, |code| code as u8);
        } else {
            decode(self.widen(), text, |code| code);
        }
    }

    #[inline]
    pub fn push_units(&mut self, units: Units<'_>) {
        match units {
            Units::Wide(codes) => self.push_wide(codes),
            Units::Ascii(bytes) | Units::Latin1(bytes) => {
                self.tail.reserve(bytes.len());
                // SAFETY: there is room, and the bytes are written before they are counted.
                unsafe {
                    let end = self.tail.as_mut_ptr().add(self.tail.len());
                    copy_bytes(std::slice::from_raw_parts_mut(end, bytes.len()), bytes);
                    self.tail.set_len(self.tail.len() + bytes.len());
                }
            }
        }
    }

    #[inline(never)]
    fn push_wide(&mut self, codes: &[u32]) {
        self.widen().extend_from_slice(codes);
    }

    #[inline]
    pub fn push_code_point(&mut self, code: u32) {
        match u8::try_from(code) {
            Ok(byte) if self.wide.is_empty() => self.tail.push(byte),
            _ => self.widen().push(code),
        }
    }

    /// For a count that the program chose: raises `MemoryError`.
    pub fn push_repeated(&mut self, code: u32, count: usize) -> Outcome<()> {
        check_length(count)?;
        match u8::try_from(code) {
            _ if count == 0 => {}
            Ok(byte) => self.tail.extend(repeat_n(byte, count)),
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
    #[inline]
    fn push_number(&mut self, value: Value) -> bool {
        if let Some(small) = value.as_small_int() {
            self.push_units(Units::Ascii(itoa::Buffer::new().format(small).as_bytes()));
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
        if !self.tail.is_empty() {
            self.wide.extend(self.tail.drain(..).map(u32::from));
        }
        &mut self.wide
    }

    #[inline]
    pub fn units(&mut self) -> Units<'_> {
        if self.wide.is_empty() { Units::Latin1(&self.tail) } else { Units::Wide(self.widen()) }
    }

    #[inline]
    pub fn finish(mut self) -> Str {
        Str::from_units(self.units())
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
