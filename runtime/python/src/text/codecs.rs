//! Encodings, and the handlers of what they cannot encode or decode.

use std::borrow::Cow;
use std::ops::Range;

use davit_python_abi::text::Width;

use super::str::write;
use super::str_class::write_numeric_escape;
use super::unicode::{MAX_CODE_POINT, is_surrogate};
use super::units::{Unit, leading};
use super::{
    Bytes, StrBuilder, Units, bytes_argument, bytes_like, escapes, str_argument, utf8, with_slice,
};
use crate::exceptions::raise_with;
use crate::model::class::Class;
use crate::model::module;
use crate::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Codec {
    Utf8,
    /// UTF-8 after a byte-order mark, which decoding does not require.
    Utf8Signed,
    Ascii,
    Latin1,
    /// One that extends ASCII by a byte for each character: a string of the 256, and bytes that
    /// are indexed by code point.
    Table(Tuple),
    /// The program's own: functions that encode and decode, given the name of a handler.
    Registered(Tuple),
    Utf16(Order),
    Utf32(Order),
    Escapes {
        is_raw: bool,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    /// As a byte-order mark says, and otherwise little-endian.
    Marked,
    Little,
    Big,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Handler {
    Strict,
    Ignore,
    Replace,
    BackslashReplace,
    XmlCharacterReference,
    SurrogateEscape,
    SurrogatePass,
    /// One that the program may have registered. It is looked up only if it is needed.
    Unknown(Str),
}

const BYTE_ORDER_MARK: u32 = 0xfeff;

/// Stands in a table for a byte that has no meaning.
const UNDEFINED: u32 = 0xfffe;

impl Codec {
    /// Raises `LookupError`.
    #[inline]
    pub fn named(name: Str) -> Outcome<Codec> {
        Codec::builtin(name).map_or_else(|| Codec::from_library(name, false), Ok)
    }

    /// The same for a file, each of whose writes carries on from the last.
    pub fn for_file(name: Str) -> Outcome<Codec> {
        Codec::builtin(name).map_or_else(|| Codec::from_library(name, true), Ok)
    }

    #[cold]
    fn from_library(name: Str, is_for_file: bool) -> Outcome<Codec> {
        let find = module::member(literal!("_encodings"), literal!("find"))?;
        let found = find.map(|find| protocol::call(find, &[name.into(), is_for_file.into()]));
        match found.transpose()?.and_then(Value::cast::<Tuple>) {
            Some(pair) if pair.as_slice()[0].cast::<Str>().is_some() => Ok(Codec::Table(pair)),
            Some(pair) => Ok(Codec::Registered(pair)),
            None => raise!(LookupError, "unknown encoding: {name}"),
        }
    }

    pub fn builtin(name: Str) -> Option<Codec> {
        // The usual spellings need no tidying.
        match name.as_ascii() {
            Some("utf-8") => return Some(Codec::Utf8),
            Some("ascii") => return Some(Codec::Ascii),
            Some("latin-1") => return Some(Codec::Latin1),
            Some("utf-16") => return Some(Codec::Utf16(Order::Marked)),
            _ => {}
        }
        let mut key = StrBuilder::new();
        let letters = name.units().as_bytes().iter().filter(|byte| !b"-_ ".contains(byte));
        key.tail().extend(letters.map(u8::to_ascii_lowercase));
        Some(match &key.tail()[..] {
            b"utf8" | b"utf" | b"u8" | b"cp65001" => Codec::Utf8,
            b"utf8sig" => Codec::Utf8Signed,
            b"ascii" | b"usascii" | b"us" | b"646" | b"ansix3.41968" => Codec::Ascii,
            b"latin1" | b"latin" | b"l1" | b"iso88591" | b"8859" | b"cp819" => Codec::Latin1,
            b"utf16" | b"u16" => Codec::Utf16(Order::Marked),
            b"utf16le" => Codec::Utf16(Order::Little),
            b"utf16be" => Codec::Utf16(Order::Big),
            b"utf32" | b"u32" => Codec::Utf32(Order::Marked),
            b"utf32le" => Codec::Utf32(Order::Little),
            b"utf32be" => Codec::Utf32(Order::Big),
            b"unicodeescape" => Codec::Escapes { is_raw: false },
            b"rawunicodeescape" => Codec::Escapes { is_raw: true },
            _ => return None,
        })
    }

    /// As `codecs.lookup` gives it.
    pub fn usual_name(self) -> &'static str {
        match self {
            Codec::Utf8Signed => "utf-8-sig",
            Codec::Latin1 => "iso8859-1",
            Codec::Escapes { is_raw } => {
                ["unicode-escape", "raw-unicode-escape"][usize::from(is_raw)]
            }
            _ => self.name(),
        }
    }

    /// As an error gives it.
    fn name(self) -> &'static str {
        match self {
            Codec::Utf8 | Codec::Utf8Signed => "utf-8",
            Codec::Ascii => "ascii",
            Codec::Latin1 => "latin-1",
            Codec::Table(_) | Codec::Registered(_) => "charmap",
            Codec::Escapes { is_raw } => ["unicodeescape", "rawunicodeescape"][usize::from(is_raw)],
            Codec::Utf16(order) => ["utf-16", "utf-16-le", "utf-16-be"][order as usize],
            Codec::Utf32(order) => ["utf-32", "utf-32-le", "utf-32-be"][order as usize],
        }
    }

    /// The size of its code unit in bytes.
    fn unit_size(self) -> usize {
        match self {
            Codec::Utf16(_) => 2,
            Codec::Utf32(_) => 4,
            _ => 1,
        }
    }

    fn is_unicode(self) -> bool {
        !matches!(self, Codec::Ascii | Codec::Latin1 | Codec::Table(_))
    }

    fn is_marked(self) -> bool {
        matches!(
            self,
            Codec::Utf8Signed | Codec::Utf16(Order::Marked) | Codec::Utf32(Order::Marked)
        )
    }

    fn is_big_endian(self) -> bool {
        matches!(self, Codec::Utf16(Order::Big) | Codec::Utf32(Order::Big))
    }

    /// Why a character has no encoding, and for all but UTF-8 why a byte has no meaning.
    fn limitation(self) -> &'static str {
        match self {
            Codec::Ascii => "ordinal not in range(128)",
            Codec::Latin1 => "ordinal not in range(256)",
            Codec::Table(_) => "character maps to <undefined>",
            _ => "surrogates not allowed",
        }
    }

    #[inline]
    fn can_encode(self, code: u32) -> bool {
        match self {
            Codec::Ascii => code < 0x80,
            Codec::Latin1 => code < 0x100,
            Codec::Table(table) => code < 0x80 || byte_in(table, code).is_some(),
            _ => !is_surrogate(code),
        }
    }

    /// Appends up to the first character that it cannot encode, and gives how many there were.
    fn put_all<T: Unit>(self, out: &mut Vec<u8>, units: &[T]) -> usize {
        if matches!(self, Codec::Utf8 | Codec::Utf8Signed) {
            let (start, count) = (out.len(), utf8::encodable(units));
            out.resize(start + count * (size_of::<T>() + 1).min(4), 0);
            let size = utf8::encode(&mut out[start..], &units[..count]);
            out.truncate(start + size);
            return count;
        }
        let mut done = 0;
        loop {
            // Each of these is one byte, of its own value.
            let is_plain = |unit: T| self.unit_size() == 1 && unit.code() < 0x80;
            let plain = &units[done..][..leading(&units[done..], is_plain)];
            out.extend(plain.iter().map(|unit| unit.code() as u8));
            done += plain.len();
            while let Some(unit) =
                units.get(done).filter(|&&unit| !is_plain(unit) && self.can_encode(unit.code()))
            {
                self.put(out, unit.code());
                done += 1;
            }
            if !units.get(done).is_some_and(|&unit| is_plain(unit)) {
                return done;
            }
        }
    }

    /// Appends a character that it can encode, or a surrogate as if it could.
    #[inline]
    fn put(self, out: &mut Vec<u8>, code: u32) {
        match (self, code) {
            (Codec::Utf16(_), 0x1_0000..) => {
                self.put_unit(out, 0xd800 | (code - 0x1_0000) >> 10);
                self.put_unit(out, 0xdc00 | code & 0x3ff);
            }
            (Codec::Utf16(_) | Codec::Utf32(_), _) => self.put_unit(out, code),
            (Codec::Ascii | Codec::Latin1, _) | (_, ..0x80) => out.push(code as u8),
            (Codec::Table(table), _) => out.extend(byte_in(table, code)),
            _ => utf8::append(out, code),
        }
    }

    #[inline]
    fn put_unit(self, out: &mut Vec<u8>, unit: u32) {
        match (self.unit_size(), self.is_big_endian()) {
            (2, false) => out.extend((unit as u16).to_le_bytes()),
            (2, true) => out.extend((unit as u16).to_be_bytes()),
            (_, false) => out.extend(unit.to_le_bytes()),
            (_, true) => out.extend(unit.to_be_bytes()),
        }
    }

    #[inline]
    fn unit_at(self, bytes: &[u8], at: usize) -> Option<u32> {
        let bytes = bytes.get(at..)?;
        Some(match (self.unit_size(), self.is_big_endian()) {
            (2, false) => u16::from_le_bytes(*bytes.first_chunk()?).into(),
            (2, true) => u16::from_be_bytes(*bytes.first_chunk()?).into(),
            (_, false) => u32::from_le_bytes(*bytes.first_chunk()?),
            (_, true) => u32::from_be_bytes(*bytes.first_chunk()?),
        })
    }
}

/// For a character beyond ASCII.
#[inline]
fn byte_in(table: Tuple, code: u32) -> Option<u8> {
    let bytes = table.as_slice()[1].to::<Bytes>().as_slice();
    bytes.get(code as usize).copied().filter(|byte| *byte != 0)
}

const HANDLERS: [(&str, Handler); 7] = [
    ("strict", Handler::Strict),
    ("ignore", Handler::Ignore),
    ("replace", Handler::Replace),
    ("backslashreplace", Handler::BackslashReplace),
    ("xmlcharrefreplace", Handler::XmlCharacterReference),
    ("surrogateescape", Handler::SurrogateEscape),
    ("surrogatepass", Handler::SurrogatePass),
];

impl Handler {
    pub fn named(name: Str) -> Handler {
        HANDLERS.iter().find(|known| name.is(known.0)).map_or(Handler::Unknown(name), |it| it.1)
    }

    fn name(self) -> Str {
        match self {
            Handler::Unknown(name) => name,
            _ => Str::new(HANDLERS.iter().find(|known| known.1 == self).map_or("", |it| it.0)),
        }
    }
}

/// Reads the arguments `encoding` and `errors` of `callee`.
#[inline]
pub fn from_arguments(
    callee: &str,
    encoding: Option<Value>,
    errors: Option<Value>,
) -> Outcome<(Codec, Handler)> {
    let encoding =
        encoding.map(|name| str_argument(name, callee, "argument 'encoding'")).transpose()?;
    let errors = errors.map(|name| str_argument(name, callee, "argument 'errors'")).transpose()?;
    Ok((
        encoding.map_or(Ok(Codec::Utf8), Codec::named)?,
        errors.map_or(Handler::Strict, Handler::named),
    ))
}

/// What could not be encoded or decoded.
pub(super) struct Fault {
    pub range: Range<usize>,
    pub reason: &'static str,
}

/// The functions that the program has registered as handlers, by name.
pub fn error_handlers() -> Dict {
    static HANDLERS: Root<Dict> = Root::new();
    HANDLERS.get_or_init(Dict::new)
}

/// Raises, unless the program's own handler gives a replacement and where to go on.
#[cold]
fn consult(
    codec: Codec,
    handler: Handler,
    subject: Value,
    fault: Fault,
) -> Outcome<(Value, usize)> {
    let (is_encoding, Fault { range, reason }) = (subject.exact::<Str>().is_some(), fault);
    let class = if is_encoding {
        BuiltinClass::UnicodeEncodeError
    } else {
        BuiltinClass::UnicodeDecodeError
    };
    let details =
        [codec.name().into(), subject, range.start.into(), range.end.into(), reason.into()];
    let Handler::Unknown(name) = handler else { return Err(raise_with(class, &details)) };
    let function = match error_handlers().get_name(name) {
        None if name.is("namereplace") => module::member(literal!("_encodings"), name)?,
        registered => registered,
    };
    let Some(function) = function else {
        return raise!(LookupError, "unknown error handler name '{name}'");
    };
    let answer =
        protocol::call(function, &[protocol::call(Class::builtin(class).into(), &details)?])?;
    let fits =
        |text: Value| text.cast::<Str>().is_some() || (is_encoding && bytes_like(text).is_some());
    match answer.cast().map(Tuple::as_slice) {
        Some(&[text, position]) if fits(text) => {
            let (position, length) =
                (protocol::to_isize(position)?, protocol::length(subject)? as isize);
            match if position < 0 { position + length } else { position } {
                position if (0..=length).contains(&position) => Ok((text, position as usize)),
                position => {
                    raise!(IndexError, "position {position} from error handler out of bounds")
                }
            }
        }
        _ if is_encoding => {
            raise!(TypeError, "encoding error handler must return (str/bytes, int) tuple")
        }
        _ => raise!(TypeError, "decoding error handler must return (str, int) tuple"),
    }
}

#[inline]
pub fn encode<'a>(string: Str, codec: Codec, handler: Handler) -> Outcome<Cow<'a, [u8]>> {
    match (string.units(), codec) {
        (Units::Ascii(bytes), Codec::Utf8 | Codec::Ascii | Codec::Latin1 | Codec::Table(_))
        | (Units::Latin1(bytes), Codec::Latin1) => Ok(bytes.into()),
        (units, Codec::Escapes { is_raw }) => Ok(escapes::encode(units, is_raw).into()),
        (_, Codec::Registered(pair)) => {
            let bytes =
                protocol::call(pair.as_slice()[0], &[string.into(), handler.name().into()])?;
            bytes_argument(bytes).map(Cow::from)
        }
        _ => transcode(string, codec, handler).map(Cow::from),
    }
}

/// As [`encode`]. What cannot fail is written straight into the result.
pub fn encode_to_bytes(string: Str, codec: Codec, handler: Handler) -> Outcome<Bytes> {
    let units = string.units();
    let is_encodable = || with_slice!(units, codes => utf8::encodable(codes)) == units.len();
    match codec {
        Codec::Utf8 if units.width() != Width::Ascii && is_encodable() => {
            return with_slice!(units, codes => {
                Bytes::try_fill(utf8::measure(codes), |out| _ = utf8::encode(out, codes))
            });
        }
        Codec::Utf16(Order::Marked | Order::Little)
            if units.width() <= Width::Basic && is_encodable() =>
        {
            let mark = &[BYTE_ORDER_MARK as u16][..usize::from(codec.is_marked())];
            return Bytes::try_fill(2 * (mark.len() + units.len()), |out| {
                write(write(out, Width::Basic, Units::Basic(mark)), Width::Basic, units);
            });
        }
        _ => {}
    }
    Ok(Bytes::new(&encode(string, codec, handler)?))
}

fn transcode(string: Str, codec: Codec, handler: Handler) -> Outcome<Vec<u8>> {
    let (units, mut start) = (string.units(), 0);
    let mut out = Vec::with_capacity(4 + units.len() * codec.unit_size());
    if codec.is_marked() {
        codec.put(&mut out, BYTE_ORDER_MARK);
    }
    loop {
        let end = start + with_slice!(units, codes => codec.put_all(&mut out, &codes[start..]));
        let Some(code) = units.get(end) else { return Ok(out) };
        let mut substitute = Vec::new();
        match handler {
            Handler::Ignore => {}
            Handler::Replace => substitute.push(b'?'),
            Handler::BackslashReplace => write_numeric_escape(&mut substitute, code),
            Handler::XmlCharacterReference => substitute = format!("&#{code};").into_bytes(),
            Handler::SurrogatePass if codec.is_unicode() => codec.put(&mut out, code),
            Handler::SurrogateEscape
                if matches!(code, 0xdc80..=0xdcff) && codec.unit_size() == 1 =>
            {
                out.push(code as u8);
            }
            _ => {
                let stop = units
                    .skip_until(end + 1, |code| codec.unit_size() > 1 || codec.can_encode(code));
                let fault = Fault { range: end..stop, reason: codec.limitation() };
                let text;
                (text, start) = consult(codec, handler, string.into(), fault)?;
                match text.cast::<Str>() {
                    Some(text) => {
                        let mark = encode(Str::EMPTY, codec, handler)?.len();
                        out.extend(&encode(text, codec, Handler::Strict)?[mark..]);
                    }
                    None => out.extend(bytes_like(text).unwrap_or_default()),
                }
                continue;
            }
        }
        substitute.into_iter().for_each(|byte| codec.put(&mut out, byte.into()));
        start = end + 1;
    }
}

#[inline]
pub fn decode_utf8(bytes: &[u8], handler: Handler) -> Outcome<Str> {
    decode(bytes, Codec::Utf8, handler)
}

#[inline(never)]
pub fn decode(bytes: &[u8], codec: Codec, handler: Handler) -> Outcome<Str> {
    match codec {
        Codec::Latin1 => Ok(Str::from_units(Units::Latin1(bytes))),
        Codec::Escapes { .. } => decode_from(bytes, 0, codec, handler),
        Codec::Registered(pair) => {
            let arguments = [Bytes::new(bytes).into(), handler.name().into()];
            protocol::str(protocol::call(pair.as_slice()[1], &arguments)?)
        }
        _ if codec.unit_size() == 1 && bytes.is_ascii() => Ok(Str::from_units(Units::Ascii(bytes))),
        Codec::Utf8 => {
            utf8::decode(bytes).map_or_else(|| decode_from(bytes, 0, codec, handler), Ok)
        }
        Codec::Utf8Signed => {
            decode(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes), Codec::Utf8, handler)
        }
        Codec::Utf16(Order::Marked) => decode_marked(bytes, Codec::Utf16, handler),
        Codec::Utf32(Order::Marked) => decode_marked(bytes, Codec::Utf32, handler),
        _ => decode_from(bytes, 0, codec, handler),
    }
}

fn decode_marked(bytes: &[u8], family: fn(Order) -> Codec, handler: Handler) -> Outcome<Str> {
    let is_marked = |codec: &Codec| codec.unit_at(bytes, 0) == Some(BYTE_ORDER_MARK);
    match [Order::Little, Order::Big].map(family).into_iter().find(is_marked) {
        Some(codec) => decode_from(bytes, codec.unit_size(), codec, handler),
        None => decode_from(bytes, 0, family(Order::Little), handler),
    }
}

fn decode_from(bytes: &[u8], mut start: usize, codec: Codec, handler: Handler) -> Outcome<Str> {
    let mut out = StrBuilder::new();
    while let Some(fault) = decode_valid(&mut out, bytes, start, codec) {
        let (at, bad) = (fault.range.start, &bytes[fault.range.clone()]);
        start = fault.range.end;
        match (handler, surrogate_at(bytes, at, codec)) {
            (Handler::Ignore, _) => {}
            (Handler::Replace, _) => out.push_code_point(char::REPLACEMENT_CHARACTER.into()),
            (Handler::BackslashReplace, _) => {
                bad.iter().for_each(|&byte| write_numeric_escape(out.tail(), byte.into()))
            }
            (Handler::SurrogateEscape, _) if !bad[0].is_ascii() => {
                start = at + bad.iter().take_while(|byte| !byte.is_ascii()).count();
                bytes[at..start]
                    .iter()
                    .for_each(|&byte| out.push_code_point(0xdc00 | u32::from(byte)));
            }
            (Handler::SurrogatePass, Some((code, size))) => {
                out.push_code_point(code);
                start = at + size;
            }
            (Handler::XmlCharacterReference, _) => {
                return raise!(
                    TypeError,
                    "don't know how to handle UnicodeDecodeError in error callback"
                );
            }
            _ => {
                let text;
                (text, start) = consult(codec, handler, Bytes::new(bytes).into(), fault)?;
                out.push(text.to());
            }
        }
    }
    Ok(out.finish())
}

/// The lone surrogate that is encoded there, and its size.
fn surrogate_at(bytes: &[u8], at: usize, codec: Codec) -> Option<(u32, usize)> {
    match (codec, &bytes[at..]) {
        (Codec::Utf8, &[0xed, high @ 0xa0..0xc0, low @ 0x80..0xc0, ..]) => {
            Some((0xd000 | u32::from(high & 0x3f) << 6 | u32::from(low & 0x3f), 3))
        }
        (Codec::Utf16(_) | Codec::Utf32(_), _) => codec
            .unit_at(bytes, at)
            .filter(|&unit| is_surrogate(unit))
            .map(|unit| (unit, codec.unit_size())),
        _ => None,
    }
}

/// Decodes from `at` to the end or the first fault.
fn decode_valid(out: &mut StrBuilder, bytes: &[u8], mut at: usize, codec: Codec) -> Option<Fault> {
    if let Codec::Escapes { is_raw } = codec {
        return escapes::decode(out, bytes, at, is_raw);
    } else if codec == Codec::Utf8 {
        let error = str::from_utf8(&bytes[at..]).map(|text| out.push_str(text)).err()?;
        out.push_str(str::from_utf8(&bytes[at..at + error.valid_up_to()]).ok()?);
        at += error.valid_up_to();
        let (size, reason) = match (error.error_len(), bytes[at]) {
            (None, _) => (bytes.len() - at, "unexpected end of data"),
            (Some(size), 0xc2..=0xf4) => (size, "invalid continuation byte"),
            (Some(size), _) => (size, "invalid start byte"),
        };
        return Some(Fault { range: at..at + size, reason });
    }
    while at < bytes.len() {
        match next_character(bytes, at, codec) {
            Ok((code, size)) => {
                out.push_code_point(code);
                at += size;
            }
            Err((size, reason)) => return Some(Fault { range: at..at + size, reason }),
        }
    }
    None
}

/// The character there and its size, or the size of what is wrong and why, for all but UTF-8.
#[inline]
fn next_character(
    bytes: &[u8],
    at: usize,
    codec: Codec,
) -> Result<(u32, usize), (usize, &'static str)> {
    let rest = bytes.len() - at;
    let unit = match codec.unit_size() {
        1 => bytes[at].into(),
        _ => codec.unit_at(bytes, at).ok_or((rest, "truncated data"))?,
    };
    match (codec, unit) {
        (Codec::Utf16(_), 0xd800..0xdc00) => match codec.unit_at(bytes, at + 2) {
            Some(low @ 0xdc00..0xe000) => Ok((0x1_0000 + ((unit & 0x3ff) << 10 | low & 0x3ff), 4)),
            Some(_) => Err((2, "illegal UTF-16 surrogate")),
            None => Err((rest, "unexpected end of data")),
        },
        (Codec::Utf16(_), 0xdc00..0xe000) => Err((2, "illegal encoding")),
        (_, 0xd800..0xe000) => Err((4, "code point in surrogate code point range(0xd800, 0xe000)")),
        _ if unit > MAX_CODE_POINT => Err((4, "code point not in range(0x110000)")),
        (Codec::Ascii, 0x80..) => Err((1, codec.limitation())),
        (Codec::Table(table), 0x80..) => {
            match table.as_slice()[0].to::<Str>().units().at(unit as usize) {
                UNDEFINED => Err((1, codec.limitation())),
                code => Ok((code, 1)),
            }
        }
        _ => Ok((unit, codec.unit_size())),
    }
}
