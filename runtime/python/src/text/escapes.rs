//! The encodings `unicode_escape` and `raw_unicode_escape`.

use super::codecs::Fault;
use super::str_class::{write_escaped, write_numeric_escape};
use super::unicode::MAX_CODE_POINT;
use super::{StrBuilder, Units};
use crate::exceptions;
use crate::model::module;
use crate::prelude::*;

const MALFORMED_NAME: &str = "malformed \\N character escape";

/// What `\N{name}` stands for, if anything. The names are large, so a program has them only if it
/// spells such an escape or uses `unicodedata.lookup`; without them this gives nothing.
pub fn character_named(name: Str) -> Option<Option<u32>> {
    let look_up = module::member(literal!("unicodedata"), literal!("lookup")).ok()??;
    let found = protocol::call(look_up, &[name.into()]).map_err(|Raised| exceptions::catch());
    Some(found.ok().map(|character| character.to::<Str>().units().at(0)))
}

pub fn encode(units: Units<'_>, is_raw: bool) -> Vec<u8> {
    let mut out = StrBuilder::new();
    if is_raw {
        units.iter().for_each(|code| match u8::try_from(code) {
            Ok(byte) => out.tail().push(byte),
            Err(_) => write_numeric_escape(out.tail(), code),
        });
    } else {
        write_escaped(&mut out, units, |code| !matches!(code, 0x20..0x7f) || code == '\\'.into());
    }
    out.units().iter().map(|code| code as u8).collect()
}

/// Decodes from `at` to the end or the first fault.
pub fn decode(out: &mut StrBuilder, bytes: &[u8], mut at: usize, is_raw: bool) -> Option<Fault> {
    loop {
        let start = Units::Latin1(bytes).skip_until(at, |code| code == '\\'.into());
        out.tail().extend(&bytes[at..start]);
        let fault = |end, reason| Some(Fault { range: start..end, reason });
        let number = |from: usize, radix, most| {
            let digits =
                bytes[from..].iter().take(most).map_while(|&byte| char::from(byte).to_digit(radix));
            digits.fold((0, from), |(value, end), digit| (value * radix + digit, end + 1))
        };
        at = bytes.len().min(start + 2);
        let (length, reason) = match (bytes.get(start).map(|_| bytes.get(start + 1))?, is_raw) {
            (Some(b'u'), _) => (4, "truncated \\uXXXX escape"),
            (Some(b'U'), _) => (8, "truncated \\UXXXXXXXX escape"),
            (Some(b'x'), false) => (2, "truncated \\xXX escape"),
            (Some(b'N'), false) => {
                let end = Units::Latin1(bytes).skip_until(at, |code| code == '}'.into());
                let [b'{', name @ ..] = &bytes[at..end] else { return fault(at, MALFORMED_NAME) };
                if name.is_empty() || end == bytes.len() {
                    return fault(end, MALFORMED_NAME);
                }
                at = end + 1;
                match character_named(Str::from_units(Units::Latin1(name))) {
                    Some(Some(code)) => out.push_code_point(code),
                    Some(None) => return fault(at, "unknown Unicode character name"),
                    None => return fault(at, "\\N escapes not supported"),
                }
                continue;
            }
            (None, false) => return fault(at, "\\ at end of string"),
            (Some(b'0'..=b'7'), false) => {
                let code;
                (code, at) = number(start + 1, 8, 3);
                out.push_code_point(code);
                continue;
            }
            (Some(b'\n'), false) => continue,
            (letter, _) => {
                match b"abtnvfr\\'\"".iter().position(|known| Some(known) == letter && !is_raw) {
                    Some(index) => out.tail().push(b"\x07\x08\t\n\x0b\x0c\r\\'\""[index]),
                    None => out.tail().extend(&bytes[start..at]),
                }
                continue;
            }
        };
        match number(at, 16, length) {
            (_, end) if end < at + length => return fault(end, reason),
            (code @ ..=MAX_CODE_POINT, _) => out.push_code_point(code),
            (_, end) => return fault(end, "illegal Unicode character"),
        }
        at += length;
    }
}
