//! Strings and bytes as sequences: subscripts, operators and iteration.

use std::cell::Cell;

use super::bytes::byte_argument;
use super::str::check_length;
use super::{Kind, StrBuilder, Text, Units, bytes_argument, bytes_like, percent};
use crate::containers::slice::{Span, Subscript};
use crate::numbers::{Int, satisfies};
use crate::prelude::*;

/// What the three classes have in common.
pub const SLOTS: Slots = Slots {
    subclassable: true,
    compare: Some(compare),
    binary: Some(binary),
    operators: &[Binary::Add, Binary::Multiply, Binary::Modulo],
    is_sequence: true,
    length: Some(|this| Ok(this.to::<Text>().len())),
    get_item: Some(get_item),
    contains: Some(contains),
    iterate: Some(iterate),
    ..Slots::NONE
};

fn compare(operator: Comparison, left: Value, right: Value) -> Outcome {
    let left = left.to::<Text>();
    let Some(right) = right.cast::<Text>().filter(|right| right.is_str() == left.is_str()) else {
        return Ok(Value::not_implemented());
    };
    Ok(Value::from(match operator {
        Comparison::Equal => left.units.equals(right.units),
        Comparison::NotEqual => !left.units.equals(right.units),
        _ => satisfies(operator, Some(left.units.compare(right.units))),
    }))
}

fn binary(operator: Binary, left: Value, right: Value) -> Outcome {
    if let (Binary::Add, Some(left), Some(right)) = (operator, left.cast::<Str>(), right.cast()) {
        return left.concatenate(right).map(Value::from);
    }
    match (operator, left.cast::<Text>(), right.cast::<Text>()) {
        (Binary::Add, Some(left), _) if !left.is_str() => {
            let Some(right) = bytes_like(right) else { return Ok(Value::not_implemented()) };
            left.kind.try_fill_bytes(left.len() + right.len(), |out| {
                out[..left.len()].copy_from_slice(left.units.as_bytes());
                out[left.len()..].copy_from_slice(right);
            })
        }
        (Binary::Modulo, Some(template), _) => percent::format(template, right),
        (Binary::Multiply, Some(text), _) => repeat(text, right),
        (Binary::Multiply, _, Some(text)) => repeat(text, left),
        _ => Ok(Value::not_implemented()),
    }
}

/// A count that fits a word, or nothing for a value that is not an integer.
#[inline]
pub(super) fn count(value: Value) -> Outcome<Option<isize>> {
    let fit = |index: Value| {
        index.to::<Int>().fit().ok_or_else(|| {
            raised!(OverflowError, "cannot fit '{}' into an index-sized integer", value.type_name())
        })
    };
    protocol::try_index(value)?.map(fit).transpose()
}

pub(super) fn repeat(this: Text, count: Value) -> Outcome {
    let Some(count) = self::count(count)? else {
        return Ok(Value::not_implemented());
    };
    let Some(length) = count.max(0).checked_mul(this.len() as isize).map(isize::cast_unsigned)
    else {
        let subject = if this.is_str() { "string is" } else { "bytes are" };
        return raise!(OverflowError, "repeated {subject} too long");
    };
    if length <= this.len() {
        return Ok(this.piece(0..length));
    }
    let fill = |out: &mut [u8]| match this.units.as_bytes() {
        &[byte] => out.fill(byte),
        bytes => {
            out[..bytes.len()].copy_from_slice(bytes);
            let mut done = bytes.len();
            while done < out.len() {
                out.copy_within(..done.min(out.len() - done), done);
                done *= 2;
            }
        }
    };
    if !this.is_str() {
        return this.kind.try_fill_bytes(length, fill);
    }
    check_length(length)?;
    Ok(Str::fill(length, this.units.width(), fill).into())
}

#[inline]
pub(super) fn subscript(kind: Kind, key: Value) -> Outcome<Subscript> {
    match kind {
        Kind::Str => Subscript::try_of(key)?.ok_or_else(|| {
            raised!(TypeError, "string indices must be integers, not '{}'", key.type_name())
        }),
        Kind::Bytes => Subscript::of(key, "byte"),
        Kind::ByteArray => Subscript::of(key, "bytearray"),
    }
}

fn get_item(this: Value, key: Value) -> Outcome {
    let subscript = subscript(this.to::<Text>().kind, key)?;
    let this = this.to::<Text>();
    let index = match subscript {
        Subscript::Index(index) => index,
        Subscript::Slice(bounds) => return Ok(this.select(bounds.span(this.len()))),
    };
    match (index.position(this.len()), this.kind) {
        (Some(position), _) => Ok(this.item(position)),
        (None, Kind::Str) => raise!(IndexError, "string index out of range"),
        (None, Kind::Bytes) => raise!(IndexError, "index out of range"),
        (None, Kind::ByteArray) => raise!(IndexError, "bytearray index out of range"),
    }
}

impl Text {
    /// A string of one character, or a byte's number.
    #[inline(always)]
    pub fn item(self, index: usize) -> Value {
        let code = self.units.at(index);
        if self.is_str() { Str::character(code).into() } else { code.into() }
    }

    #[inline]
    pub fn select(self, span: Span) -> Value {
        match span {
            Span { length: 0, .. } => self.piece(0..0),
            Span { start, step: 1, length } => self.piece(start..start + length),
            _ => self.select_with_step(span),
        }
    }

    fn select_with_step(self, span: Span) -> Value {
        let mut out = StrBuilder::new();
        let (Span { start, step, length }, indices) = (span, span.positions());
        match self.units {
            Units::Basic(codes) => return self.kind.make(Units::Basic(&selected(codes, span))),
            Units::Wide(codes) => return self.kind.make(Units::Wide(&selected(codes, span))),
            Units::Ascii(bytes) | Units::Latin1(bytes) if step == -1 => {
                out.tail().extend(bytes[start + 1 - length..=start].iter().rev());
            }
            Units::Ascii(bytes) | Units::Latin1(bytes) => {
                out.tail().extend(indices.map(|index| bytes[index]));
            }
        }
        self.kind.make(out.units())
    }
}

fn selected<T: Copy>(codes: &[T], span: Span) -> Vec<T> {
    span.positions().map(|index| codes[index]).collect()
}

fn contains(this: Value, item: Value) -> Outcome<bool> {
    let this = this.to::<Text>();
    let found = if this.is_str() {
        let Some(needle) = item.cast::<Str>() else {
            let name = item.type_name();
            return raise!(TypeError, "'in <string>' requires string as left operand, not {name}");
        };
        this.units.find(needle.units())
    } else if bytes_like(item).is_none() && protocol::try_index(item)?.is_some() {
        this.units.find_code(byte_argument(item)?.into())
    } else {
        this.units.find(Units::Latin1(bytes_argument(item)?))
    };
    Ok(found.is_some())
}

/// The layout of the iterators of all three classes.
#[repr(C)]
struct TextIterator {
    header: Header,
    source: Value,
    /// Past any length once the iterator is exhausted.
    index: Cell<usize>,
}

heap::layout!(TextIterator, StrIterator | BytesIterator | ByteArrayIterator);

fn iterate(this: Value) -> Outcome {
    let class = match this.to::<Text>().kind {
        Kind::Str => BuiltinClass::StrIterator,
        Kind::Bytes => BuiltinClass::BytesIterator,
        Kind::ByteArray => BuiltinClass::ByteArrayIterator,
    };
    let header = Header { class: class as u32, aux: 0 };
    Ok(Gc::allocate(TextIterator { header, source: this.payload(), index: Cell::new(0) }).into())
}

pub const ITERATOR_SLOTS: Slots = Slots {
    next: Some(|this| {
        let this: Gc<TextIterator> = this.to();
        let (source, index) = (this.source.to::<Text>(), this.index.replace(usize::MAX));
        Ok((index < source.len()).then(|| {
            this.index.set(index + 1);
            source.item(index)
        }))
    }),
    ..Slots::NONE
};
