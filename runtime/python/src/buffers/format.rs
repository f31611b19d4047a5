//! The machine forms of numbers and characters, each named by a letter as in `struct`.

use crate::numbers::{Int, float, to_f64};
use crate::prelude::*;
use crate::text::Bytes;

#[repr(C)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Format {
    pub letter: u8,
    pub size: u8,
}

/// A value in its machine form is the first `size` of these. Every target is little-endian.
pub type Packed = [u8; 8];

pub enum Misfit {
    TooLow,
    TooHigh,
}

impl Format {
    pub const BYTE: Format = Format { letter: b'B', size: 1 };

    /// The format that `name` names, if its letter is one of `allowed`.
    pub fn named(name: &str, allowed: &[u8]) -> Option<Format> {
        let &[letter] = name.as_bytes() else { return None };
        let size = match letter.to_ascii_lowercase() {
            b'b' | b'c' | b'?' => 1,
            b'h' => 2,
            b'i' | b'f' | b'u' | b'w' => 4,
            _ => 8,
        };
        allowed.contains(&letter).then_some(Format { letter, size })
    }

    #[inline(always)]
    pub fn size(self) -> usize {
        self.size.into()
    }

    pub fn name(self) -> Str {
        Str::character(self.letter.into())
    }

    pub fn is_text(self) -> bool {
        matches!(self.letter, b'u' | b'w')
    }

    /// The value at the start of `bytes`.
    #[inline]
    pub fn read(self, bytes: &[u8]) -> Value {
        let word = match (self.size, bytes) {
            (2, &[a, b, ..]) => u16::from_le_bytes([a, b]).into(),
            (4, &[a, b, c, d, ..]) => u32::from_le_bytes([a, b, c, d]).into(),
            (8, &[a, b, c, d, e, f, g, h, ..]) => u64::from_le_bytes([a, b, c, d, e, f, g, h]),
            _ => bytes[0].into(),
        };
        let unused = 64 - 8 * self.size();
        match self.letter {
            b'd' => float::admit(f64::from_bits(word)).into(),
            b'f' => float::admit(f32::from_bits(word as u32).into()).into(),
            b'?' => (word != 0).into(),
            b'c' => Bytes::new(&bytes[..1]).into(),
            b'u' | b'w' => Str::character((word as u32).min(char::MAX.into())).into(),
            b'A'..=b'Z' => word.into(),
            _ => ((word << unused) as i64 >> unused).into(),
        }
    }

    #[inline]
    pub fn pack(self, value: Value) -> Outcome<Result<Packed, Misfit>> {
        let word = match self.letter {
            b'd' => to_f64(value)?.to_bits(),
            b'f' => (to_f64(value)? as f32).to_bits().into(),
            b'?' => protocol::truth(value)?.into(),
            b'c' | b'u' | b'w' => self.character(value)?.into(),
            letter => {
                let (number, span) = (Int::index(value)?, 1_i128 << (8 * self.size()));
                let least = if letter.is_ascii_uppercase() { 0 } else { -span / 2 };
                match number.fit::<i128>() {
                    Some(number) if (least..least + span).contains(&number) => number as u64,
                    _ if number.is_negative() => return Ok(Err(Misfit::TooLow)),
                    _ => return Ok(Err(Misfit::TooHigh)),
                }
            }
        };
        Ok(Ok(word.to_le_bytes()))
    }

    fn character(self, value: Value) -> Outcome<u32> {
        let given = match (value.cast::<Str>(), value.cast().map(Bytes::as_slice)) {
            (_, Some(&[byte])) if !self.is_text() => return Ok(byte.into()),
            (Some(text), _) if self.is_text() && text.len() == 1 => return Ok(text.units().at(0)),
            (Some(text), _) => format!("a string of length {}", text.len()),
            _ => value.type_name().to_string(),
        };
        raise!(TypeError, "array item must be a unicode character, not {given}")
    }

    /// Stores at the start of `bytes`.
    #[inline]
    pub fn write(self, bytes: &mut [u8], packed: Packed) {
        // Constant lengths keep these from becoming calls.
        match self.size {
            1 => bytes[0] = packed[0],
            2 => bytes[..2].copy_from_slice(&packed[..2]),
            4 => bytes[..4].copy_from_slice(&packed[..4]),
            _ => bytes[..8].copy_from_slice(&packed),
        }
    }
}
