//! The class `str`, with what it does not share with bytes, and the builtin functions of strings.

use super::{StrBuilder, Text, Units, bytes_like, codecs, format, sequence, str_argument, unicode};
use crate::exceptions::catch_only;
use crate::numbers::Int;
use crate::prelude::*;

pub const SLOTS: Slots = Slots {
    new: Some(|arguments| new(arguments).map(Value::from)),
    repr: Some(|this| {
        let mut out = StrBuilder::new();
        write_repr(&mut out, this.to::<Str>().units());
        Ok(out.finish())
    }),
    str: Some(|this| Ok(this.to())),
    format: Some(format::format_builtin),
    hash: Some(|this| Ok(this.to::<Str>().hash().into())),
    ..sequence::SLOTS
};

fn new(arguments: Arguments<'_>) -> Outcome<Str> {
    let ([], [object, encoding, errors]) = arguments.bind(&["object", "encoding", "errors"])?;
    if encoding.is_none() && errors.is_none() {
        return match object.and_then(Value::as_small_int) {
            Some(small) => Ok(Int::small_to_str(small)),
            None => object.map_or(Ok(Str::EMPTY), protocol::str),
        };
    }
    let (codec, handler) = codecs::from_arguments("str", encoding, errors)?;
    let Some(object) = object else { return Ok(Str::EMPTY) };
    match bytes_like(object) {
        Some(bytes) => codecs::decode(bytes, codec, handler),
        None if object.cast::<Str>().is_some() => {
            raise!(TypeError, "decoding str is not supported")
        }
        None => {
            let name = object.type_name();
            raise!(TypeError, "decoding to str: need a bytes-like object, {name} found")
        }
    }
}

pub(super) fn write_repr(out: &mut StrBuilder, units: Units<'_>) {
    write_quoted(out, units, |code| unicode::is(unicode::PRINTABLE, code));
}

/// Writes a literal, in single quotes unless double ones save escaping.
#[inline]
pub(super) fn write_quoted(
    out: &mut StrBuilder,
    units: Units<'_>,
    is_printable: impl Fn(u32) -> bool,
) {
    let has = |quote: u8| units.find_code(quote.into()).is_some();
    let quote = if has(b'\'') && !has(b'"') { b'"' } else { b'\'' };
    let needs_escape = |code| code == quote.into() || code == '\\'.into() || !is_printable(code);
    out.tail().push(quote);
    write_escaped(out, units, needs_escape);
    out.tail().push(quote);
}

#[inline]
pub(super) fn write_escaped(
    out: &mut StrBuilder,
    units: Units<'_>,
    needs_escape: impl Fn(u32) -> bool,
) {
    let mut start = 0;
    loop {
        let end = units.skip_until(start, &needs_escape);
        out.push_units(units.slice(start..end));
        match units.get(end) {
            None => return,
            Some(9) => out.push_str("\\t"),
            Some(10) => out.push_str("\\n"),
            Some(13) => out.push_str("\\r"),
            Some(code @ 0x20..0x7f) => out.tail().extend([b'\\', code as u8]),
            Some(code) => write_numeric_escape(out.tail(), code),
        }
        start = end + 1;
    }
}

pub(super) fn write_numeric_escape(out: &mut Vec<u8>, code: u32) {
    let (letter, digits) = match code {
        ..0x100 => (b'x', 2),
        0x100..0x1_0000 => (b'u', 4),
        _ => (b'U', 8),
    };
    out.extend([b'\\', letter]);
    out.extend((0..digits).rev().map(|at| b"0123456789abcdef"[(code >> (4 * at) & 15) as usize]));
}

pub fn ascii(value: Value) -> Outcome<Str> {
    let mut out = StrBuilder::new();
    write_escaped(&mut out, protocol::repr(value)?.units(), |code| code >= 0x80);
    Ok(out.finish())
}

/// What a table for `translate` says of one character.
#[derive(Clone, Copy)]
enum Translation {
    Code(u32),
    Text(Str),
}

fn look_up(table: Value, code: u32) -> Outcome<Translation> {
    let found = match table.exact::<Dict>() {
        Some(table) => table.get(code.into())?,
        None => match protocol::get_item(table, code.into()) {
            Ok(found) => Some(found),
            Err(raised) => catch_only(raised, BuiltinClass::LookupError).map(|_| None)?,
        },
    };
    let Some(found) = found else { return Ok(Translation::Code(code)) };
    match (found.cast::<Int>(), found.cast()) {
        _ if found.is_none() => Ok(Translation::Text(Str::EMPTY)),
        (_, Some(text)) => Ok(Translation::Text(text)),
        (Some(code), _) => match code.fit() {
            Some(code @ ..=unicode::MAX_CODE_POINT) => Ok(Translation::Code(code)),
            _ => raise!(ValueError, "character mapping must be in range(0x110000)"),
        },
        _ => raise!(TypeError, "character mapping must return integer, None or str"),
    }
}

fn translate(this: Str, table: Value) -> Outcome<Str> {
    let (mut out, mut known) = (StrBuilder::new(), [None; 128]);
    let mut rest = this.units();
    if let Units::Ascii(bytes) = rest {
        // While each character becomes one other, or none, a byte is enough to remember that.
        const UNKNOWN: u8 = 0xff;
        const DELETED: u8 = 0xfe;
        let (mut simple, mut done, mut length) = ([UNKNOWN; 256], 0, 0);
        out.tail().resize(bytes.len(), 0);
        let room = out.tail().as_mut_slice();
        while let Some(&byte) = bytes.get(done) {
            if let (Some(group), 0) = (bytes[done..].first_chunk::<8>(), done % 8) {
                let changed = group.map(|byte| simple[usize::from(byte)]);
                if changed.is_ascii() {
                    room[length..length + 8].copy_from_slice(&changed);
                    (done, length) = (done + 8, length + 8);
                    continue;
                }
            }
            let entry = &mut simple[usize::from(byte)];
            if *entry == UNKNOWN {
                *entry = match *known[usize::from(byte)].insert(look_up(table, byte.into())?) {
                    Translation::Code(code @ ..0x80) => code as u8,
                    Translation::Text(text) if text.is_empty() => DELETED,
                    _ => break,
                };
            }
            room[length] = *entry;
            (done, length) = (done + 1, length + usize::from(*entry != DELETED));
        }
        out.tail().truncate(length);
        rest = rest.slice(done..);
    }
    for code in rest.iter() {
        let translation = match known.get_mut(code as usize) {
            Some(Some(translation)) => *translation,
            Some(unknown) => *unknown.insert(look_up(table, code)?),
            None => look_up(table, code)?,
        };
        match translation {
            Translation::Code(code) => out.push_code_point(code),
            Translation::Text(text) => out.push(text),
        }
    }
    Ok(out.finish())
}

fn table_from_dict(source: Value) -> Outcome<Dict> {
    let Some(source) = source.exact::<Dict>() else {
        return raise!(TypeError, "if you give only one argument to maketrans it must be a dict");
    };
    let table = Dict::new();
    for (key, value) in source.entries() {
        let key = match key.cast::<Str>() {
            Some(key) if key.len() == 1 => key.units().at(0).into(),
            Some(_) => {
                return raise!(ValueError, "string keys in translatetable must be of length 1");
            }
            None if key.cast::<Int>().is_some() => key,
            None => return raise!(TypeError, "keys in translate table mustbe strings or integers"),
        };
        table.set(key, value)?;
    }
    Ok(table)
}

natives! { "str":
    fn __getnewargs__(this: Str, arguments) { arguments.none().map(|()| Tuple::new(&[this.into()])) }
    fn translate(this: Str, arguments) { translate(this, arguments.one()?) }

    fn encode(this: Str, arguments) {
        let ([], [encoding, errors]) = arguments.bind(&["encoding", "errors"])?;
        let (codec, handler) = codecs::from_arguments("encode", encoding, errors)?;
        codecs::encode_to_bytes(this, codec, handler)
    }

    fn maketrans(arguments) {
        let ([from], [to, deleted]) = arguments.unpack()?;
        let Some(to) = to else { return table_from_dict(from) };
        let to = str_argument(to, "maketrans", "argument 2")?;
        let deleted = deleted.map_or(Ok(Str::EMPTY), |text| str_argument(text, "maketrans", "argument 3"))?;
        let Some(from) = from.cast::<Str>() else {
            return raise!(TypeError, "first maketrans argument must be a string if there is a second argument");
        };
        if from.len() != to.len() {
            return raise!(ValueError, "the first two maketrans arguments must have equal length");
        }
        let table = Dict::new();
        for (from, to) in from.units().iter().zip(to.units().iter()) {
            table.set(from.into(), to.into())?;
        }
        deleted.units().iter().try_for_each(|code| table.set(code.into(), Value::NONE))?;
        Ok(table)
    }
}

natives! { "builtins":
    fn ascii(arguments) { ascii(arguments.one()?) }
    fn repr(arguments) { protocol::repr(arguments.one()?) }

    fn chr(arguments) {
        match Int::index(arguments.one()?)?.fit() {
            Some(code @ ..=unicode::MAX_CODE_POINT) => Ok(Str::character(code)),
            _ => raise!(ValueError, "chr() arg not in range(0x110000)"),
        }
    }

    fn ord(arguments) {
        let value = arguments.one()?;
        match value.cast::<Text>() {
            Some(text) if text.len() == 1 => Ok(text.units.at(0)),
            Some(text) => {
                let length = text.len();
                raise!(TypeError, "ord() expected a character, but string of length {length} found")
            }
            None => {
                let name = value.type_name();
                raise!(TypeError, "ord() expected string of length 1, but {name} found")
            }
        }
    }
}
