//! Bytes to and from hexadecimal digits.

use davit_python_abi::text::Width;

use super::{Kind, StrBuilder, Text, Units};
use crate::prelude::*;

#[inline(always)]
fn digits(byte: u8) -> [u8; 2] {
    [byte >> 4, byte & 15].map(|nibble| nibble + if nibble < 10 { b'0' } else { b'a' - 10 })
}

pub fn hexadecimal(bytes: &[u8]) -> Str {
    Str::fill(2 * bytes.len(), Width::Ascii, |out| {
        out.as_chunks_mut().0.iter_mut().zip(bytes).for_each(|(out, &byte)| *out = digits(byte));
    })
}

/// Takes the arguments of `bytes.hex`.
pub fn grouped_hexadecimal(
    bytes: &[u8],
    separator: Option<Value>,
    group: Option<Value>,
) -> Outcome<Str> {
    let group = group.map_or(Ok(1), protocol::to_isize)?;
    let separator = separator.map(|separator| match separator.cast::<Text>() {
        _ if protocol::length(separator)? != 1 => raise!(ValueError, "sep must be length 1."),
        Some(text) if text.units.at(0) < 0x80 => Ok(text.units.at(0) as u8),
        Some(_) => raise!(ValueError, "sep must be ASCII."),
        None => raise!(TypeError, "sep must be str or bytes."),
    });
    let (Some(separator), size @ 1..) = (separator.transpose()?, group.unsigned_abs()) else {
        return Ok(hexadecimal(bytes));
    };
    // A positive size counts its groups from the end.
    let (head, rest) = bytes.split_at(if group > 0 { bytes.len() % size } else { 0 });
    let mut out = StrBuilder::new();
    for chunk in head.chunks(size).chain(rest.chunks(size)) {
        out.tail().extend(chunk.iter().flat_map(|&byte| digits(byte)));
        out.tail().push(separator);
    }
    out.tail().pop();
    Ok(out.finish())
}

/// Decodes up to the first pair that is not two digits, and gives how many it did.
pub fn decode_hex_pairs(out: &mut [u8], pairs: &[[u8; 2]]) -> usize {
    static VALUES: [u8; 256] = {
        let (mut values, mut byte) = ([u8::MAX; 256], 0u8);
        while byte.is_ascii() {
            if let Some(value) = (byte as char).to_digit(16) {
                values[byte as usize] = value as u8;
            }
            byte += 1;
        }
        values
    };
    // Whole groups are worked out without the table, in vectors.
    let mut done = 0;
    for (out, group) in out.as_chunks_mut::<16>().0.iter_mut().zip(pairs.as_chunks::<16>().0) {
        let is_digit =
            |byte: u8| (byte.wrapping_sub(b'0') < 10) | ((byte | 0x20).wrapping_sub(b'a') < 6);
        if !group.as_flattened().iter().fold(true, |all, &byte| all & is_digit(byte)) {
            break;
        }
        let values =
            group.map(u16::from_le_bytes).map(|pair| (pair & 0x0f0f) + 9 * (pair >> 6 & 0x0101));
        (*out, done) = (values.map(|pair| (pair << 4 | pair >> 8) as u8), done + 16);
    }
    let wrong = out[done..].iter_mut().zip(&pairs[done..]).position(|(out, pair)| {
        let [high, low] = pair.map(|digit| VALUES[usize::from(digit)]);
        *out = high << 4 | low;
        high | low > 15
    });
    wrong.map_or(pairs.len(), |at| done + at)
}

/// `bytes.fromhex`.
pub(super) fn from_hex(kind: Kind, source: Value) -> Outcome {
    let Some(Text { units, .. }) = source.cast::<Text>() else {
        let name = source.type_name();
        return raise!(TypeError, "fromhex() argument must be str or bytes-like, not {name}");
    };
    let wrong =
        |at| raise!(ValueError, "non-hexadecimal number found in fromhex() arg at position {at}");
    if source.cast::<Str>().is_some_and(|text| text.as_ascii().is_none()) {
        return wrong(units.skip_until(0, |code| code >= 0x80));
    }
    let (text, mut out, mut length, mut at) = (units.as_bytes(), vec![0; units.len() / 2], 0, 0);
    loop {
        let count = decode_hex_pairs(&mut out[length..], text[at..].as_chunks().0);
        (length, at) = (length + count, at + 2 * count);
        match text[at..] {
            [] => return Ok(kind.make(Units::Latin1(&out[..length]))),
            [9..=13 | b' ', ..] => at += 1,
            [first, ..] if !first.is_ascii_hexdigit() => return wrong(at),
            [_] => {
                return raise!(
                    ValueError,
                    "fromhex() arg must contain an even number of hexadecimal digits"
                );
            }
            _ => return wrong(at + 1),
        }
    }
}
