//! One view of a `str`, `bytes` or `bytearray`, for the methods that they share.

use std::ops::Range;

use super::{ByteArray, Bytes, Units, bytes_argument, unicode};
use crate::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Str,
    Bytes,
    ByteArray,
}

/// A view of a `bytearray` stays readable if that changes, but does not follow its length.
#[derive(Clone, Copy)]
pub struct Text {
    pub kind: Kind,
    pub units: Units<'static>,
    object: Value,
}

impl From<Str> for Text {
    #[inline(always)]
    fn from(string: Str) -> Text {
        Text { kind: Kind::Str, units: string.units(), object: string.into() }
    }
}

impl Cast for Text {
    const CLASS: BuiltinClass = BuiltinClass::Str;

    #[inline(always)]
    fn exactly(object: Value) -> Option<Text> {
        if let Some(string) = object.exact::<Str>() {
            return Some(string.into());
        }
        let (kind, bytes) = match object.exact::<Bytes>() {
            Some(bytes) => (Kind::Bytes, bytes.as_slice()),
            None => (Kind::ByteArray, object.exact::<ByteArray>()?.as_slice()),
        };
        Some(Text { kind, units: Units::Latin1(bytes), object })
    }
}

impl Kind {
    /// `Bytes` in place of `ByteArray`.
    pub fn frozen(self) -> Kind {
        if self == Kind::Str { self } else { Kind::Bytes }
    }

    #[inline(always)]
    pub fn make(self, units: Units<'_>) -> Value {
        if self == Kind::Str {
            Str::from_units(units).into()
        } else {
            self.make_bytes(units.as_bytes())
        }
    }

    #[inline(never)]
    fn make_bytes(self, bytes: &[u8]) -> Value {
        if self == Kind::Bytes { Bytes::new(bytes).into() } else { ByteArray::new(bytes).into() }
    }

    /// Makes `bytes` or a `bytearray`, of which `fill` writes every byte.
    #[inline]
    pub fn try_fill_bytes(self, length: usize, fill: impl FnOnce(&mut [u8])) -> Outcome {
        match self {
            Kind::ByteArray => ByteArray::try_fill(length, fill).map(Value::from),
            _ => Bytes::try_fill(length, fill).map(Value::from),
        }
    }
}

/// The space of bytes, and of the text of a number.
#[inline(always)]
fn is_ascii_space(code: u32) -> bool {
    matches!(code, 9..=13 | 0x20)
}

impl Text {
    #[inline(always)]
    pub fn len(self) -> usize {
        self.units.len()
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.units.is_empty()
    }

    #[inline(always)]
    pub fn is_str(self) -> bool {
        self.kind == Kind::Str
    }

    /// A value of the same class, which is the same object only if that cannot change.
    #[inline(always)]
    pub fn piece(self, range: Range<usize>) -> Value {
        if range.len() == self.len() && self.kind != Kind::ByteArray {
            return self.object;
        }
        self.kind.make(self.units.slice(range))
    }

    pub fn whole(self) -> Value {
        self.piece(0..self.len())
    }

    /// An argument that must be a string if this is one, and like bytes if not. `expected` starts
    /// a string's message.
    #[inline(always)]
    pub fn operand(self, value: Value, expected: &str) -> Outcome<Units<'static>> {
        if !self.is_str() {
            return bytes_argument(value).map(Units::Latin1);
        }
        value.cast().map(Str::units).ok_or_else(|| wrong_operand(value, expected))
    }

    #[inline(always)]
    pub fn is_space(self, code: u32) -> bool {
        code == 0x20 || if self.is_str() { unicode::is_space(code) } else { is_ascii_space(code) }
    }

    /// The classes of a character. Bytes outside ASCII have none.
    #[inline(always)]
    pub fn flags(self, code: u32) -> u16 {
        if self.is_str() || code < 0x80 { unicode::flags(code) } else { 0 }
    }

    #[inline]
    pub fn trim_bytes(bytes: &[u8]) -> &[u8] {
        let units = Units::Latin1(bytes);
        let end = units.skip_back_until(bytes.len(), |code| !is_ascii_space(code));
        &bytes[units.slice(..end).skip_until(0, |code| !is_ascii_space(code))..end]
    }
}

#[cold]
fn wrong_operand(value: Value, expected: &str) -> Raised {
    let is_parsed = expected.contains("()");
    let name = if value.is_none() && is_parsed { literal!("None") } else { value.type_name() };
    raised!(TypeError, "{expected}, not {name}")
}
