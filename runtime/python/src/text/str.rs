//! Strings: their storage, construction, concatenation, hash and order.
//!
//! A string's code points follow it, unless it was built by appending again and again. It then
//! points into a buffer with spare room, and the next piece goes into that room, after the end of
//! every string that shares the buffer. That makes `s += piece` linear without knowing who else
//! holds `s`.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::ops::Range;
use std::slice;

use davit_python_abi::objects::Str as StrObject;
use davit_python_abi::text::{self, Width};

use super::units::{Unit, Units, copy_bytes, leading, same_bytes, with_slice};
use super::{codecs, short, utf8};
use crate::exceptions::out_of_memory;
use crate::heap::Contents;
use crate::numbers::Int;
use crate::prelude::*;
use crate::state::Global;

pub type Str = Gc<StrObject>;

// SAFETY: it is the layout of a `str`.
unsafe impl Object for StrObject {
    const CLASS: BuiltinClass = BuiltinClass::Str;
}

/// A shorter string is as quick to copy as to share.
const SHORTEST_SHARED: usize = 96;
/// So many appends in a row suggest a loop, and not one expression.
const APPENDS_TO_SHARE: u8 = 4;

/// What comes before the data of a shared buffer. Both count bytes.
#[repr(C)]
struct Room {
    used: usize,
    capacity: usize,
}

/// A static `Str` of ASCII text. It may be used in constants.
macro_rules! literal {
    ($text:expr) => {{
        static LITERAL: $crate::text::str::Literal = $crate::text::str::Literal::new($text);
        LITERAL.get()
    }};
}
pub(crate) use literal;

pub struct Literal(Global<StrObject>);

impl Literal {
    pub const fn new(text: &'static str) -> Literal {
        assert!(text.is_ascii());
        Literal::from_latin1(text.as_bytes())
    }

    const fn from_latin1(bytes: &'static [u8]) -> Literal {
        let header = Header { aux: text::hash(bytes), ..StrObject::HEADER };
        let width = if bytes.is_ascii() { Width::Ascii } else { Width::Latin1 };
        let (length, data) = (bytes.len() as u32, bytes.as_ptr());
        Literal(Global::new(StrObject { header, length, width, appends: 0, data }))
    }

    #[inline(always)]
    pub const fn get(&'static self) -> Str {
        // SAFETY: it is a static string.
        unsafe { Gc::from_raw(self.0.as_ptr()) }
    }
}

pub(super) static EVERY_BYTE: [u8; 256] = {
    let (mut bytes, mut index) = ([0; 256], 0);
    while index < bytes.len() {
        bytes[index] = index as u8;
        index += 1;
    }
    bytes
};

#[unsafe(export_name = "davit_characters")]
static CHARACTERS: [Literal; 256] = {
    let (mut characters, mut index) = ([const { Literal::new("") }; 256], 0);
    while index < characters.len() {
        characters[index] = Literal::from_latin1(slice::from_ref(&EVERY_BYTE[index]));
        index += 1;
    }
    characters
};

routines! {
    fn character(code_point: usize) -> Str {
        Str::character(code_point as u32)
    }

    fn str_equal(left: Str, right: Str) -> usize {
        left.equals(right).into()
    }

    fn join_strings(items: crate::exports::Items, count: usize) -> Outcome<Str> {
        let items = items.slice(count);
        for item in &mut *items {
            item.as_small_int().inspect(|&number| *item = Int::small_to_str(number).into());
        }
        Str::EMPTY.join(items)
    }

    fn concatenate(left: Str, right: Str) -> Outcome<Str> {
        left.concatenate(right)
    }
}

/// Writes at the start of `out`, which holds code points of this width, and gives the rest of it.
#[inline(always)]
pub(super) fn write<'a>(out: &'a mut [u8], width: Width, units: Units<'_>) -> &'a mut [u8] {
    let (out, rest) = out.split_at_mut(units.len() * width.size());
    if out.len() == units.as_bytes().len() {
        copy_bytes(out, units.as_bytes());
    } else {
        write_converted(out, width, units);
    }
    rest
}

#[inline(never)]
fn write_converted(out: &mut [u8], width: Width, units: Units<'_>) {
    #[inline(always)]
    fn convert<To: Unit>(out: &mut [u8], units: &[impl Unit]) {
        let pairs = To::in_bytes(out).iter_mut().zip(units);
        pairs.for_each(|(out, unit)| *out = To::from_code(unit.code()));
    }
    with_slice!(units, units => match width {
        Width::Ascii | Width::Latin1 => convert::<u8>(out, units),
        Width::Basic => convert::<u16>(out, units),
        Width::Wide => convert::<u32>(out, units),
    })
}

/// As [`write`], for copies of one code point.
#[inline]
pub(super) fn write_repeated(out: &mut [u8], width: Width, code: u32, count: usize) -> &mut [u8] {
    let (out, rest) = out.split_at_mut(count * width.size());
    match width {
        Width::Ascii | Width::Latin1 => out.fill(code as u8),
        Width::Basic => u16::in_bytes(out).fill(code as u16),
        Width::Wide => u32::in_bytes(out).fill(code),
    }
    rest
}

/// Raises `MemoryError` for more code points than a string can hold.
#[inline]
pub(super) fn check_length(length: usize) -> Outcome<()> {
    if length > u32::MAX as usize { Err(heap::memory_error()) } else { Ok(()) }
}

/// The end of what is still to be written of a new string.
struct Backward(*mut u8);

impl Backward {
    #[inline(always)]
    fn put(&mut self, narrow: Str) {
        // SAFETY: callers give narrow strings whose lengths add up to that of the new one.
        unsafe {
            short::copy_ending_at(self.0, slice::from_raw_parts(narrow.data, narrow.len()));
            self.0 = self.0.sub(narrow.len());
        }
    }
}

impl Str {
    pub const EMPTY: Str = literal!("");

    #[inline(never)]
    pub fn new(text: &str) -> Str {
        if text.is_ascii() {
            return Str::from_units(Units::Ascii(text.as_bytes()));
        }
        utf8::decode(text.as_bytes()).expect("it is UTF-8")
    }

    /// Raises `UnicodeDecodeError`.
    pub fn from_utf8(bytes: &[u8]) -> Outcome<Str> {
        codecs::decode_utf8(bytes, codecs::Handler::Strict)
    }

    #[inline(always)]
    pub fn character(code: u32) -> Str {
        CHARACTERS.get(code as usize).map_or_else(|| Str::wide_character(code), Literal::get)
    }

    #[inline(always)]
    pub fn from_units(units: Units<'_>) -> Str {
        match units.is_narrow() {
            true => Str::from_bytes(units.as_bytes(), units.width() == Width::Ascii),
            false => Str::from_codes(units),
        }
    }

    /// From Latin-1, of which the caller may know that it `is_ascii`.
    #[inline(never)]
    fn from_bytes(bytes: &[u8], is_ascii: bool) -> Str {
        const HIGH_BITS: u128 = u128::MAX / 255 * 0x80;
        match short::load(bytes) {
            Some(word) if bytes.len() == 1 => CHARACTERS[usize::from(word as u8)].get(),
            Some(word) if word & HIGH_BITS == 0 => {
                Str::from_ascii_word(word, bytes.len(), bytes.len())
            }
            _ => Str::copy_of_bytes(bytes, is_ascii),
        }
    }

    /// The first `length` bytes of the word, in room for that many or more, from 1 to 16.
    #[inline(always)]
    pub fn from_ascii_word(word: u128, length: usize, room: usize) -> Str {
        debug_assert!((1..=room).contains(&length) && room <= short::MOST);
        let object = StrObject {
            length: length as u32,
            ..Str::describe(0, Width::Ascii, 0, std::ptr::null())
        };
        let string = Gc::allocate_with_tail(object, room, Contents::PointerFree);
        // SAFETY: the tail is rounded up to whole words, and nothing else refers to the string yet.
        unsafe {
            (*string.raw()).data = string.tail();
            string.tail::<u64>().add(usize::from(room > 8)).write((word >> 64) as u64);
            string.tail::<u64>().write(word as u64);
        }
        string
    }

    #[inline(never)]
    fn copy_of_bytes(bytes: &[u8], is_ascii: bool) -> Str {
        let width = if is_ascii || bytes.is_ascii() { Width::Ascii } else { Width::Latin1 };
        match *bytes {
            [] => Str::EMPTY,
            [byte] => CHARACTERS[usize::from(byte)].get(),
            _ => Str::fill(bytes.len(), width, |out| out.copy_from_slice(bytes)),
        }
    }

    #[inline(never)]
    fn from_codes(units: Units<'_>) -> Str {
        let width = with_slice!(units, codes => {
            let mut rest = codes;
            let mut all_below = |limit| {
                rest = &rest[leading(rest, |unit| unit.code() < limit)..];
                rest.is_empty()
            };
            match () {
                () if all_below(0x80) => Width::Ascii,
                () if all_below(0x100) => Width::Latin1,
                () if units.width() == Width::Basic || all_below(0x1_0000) => Width::Basic,
                () => Width::Wide,
            }
        });
        match units.len() {
            0 => Str::EMPTY,
            1 => Str::character(units.at(0)),
            length => Str::fill(length, width, |out| _ = write(out, width, units)),
        }
    }

    #[inline(never)]
    fn wide_character(code: u32) -> Str {
        let width = Width::of(code);
        Str::fill(1, width, |out| _ = write_repeated(out, width, code, 1))
    }

    /// Makes a narrow string of the pieces that `give` hands over, last first. Each may spill over
    /// what comes before it, so the header is written at the end.
    #[inline(always)]
    fn from_pieces(
        length: usize,
        width: Width,
        appends: u8,
        give: impl FnOnce(&mut Backward),
    ) -> Str {
        const { assert!(size_of::<StrObject>() >= short::MOST) };
        let memory = heap::allocate(size_of::<StrObject>() + length, Contents::PointerFree);
        // SAFETY: there is room for the object and then the pieces.
        unsafe {
            let string = Str::from_raw(memory.as_ptr().cast());
            give(&mut Backward(string.tail::<u8>().add(length)));
            string.raw().write(Str::describe(length, width, appends, string.tail()));
            string
        }
    }

    /// `fill` writes every byte, and `width` is the narrowest for what it writes.
    #[inline(always)]
    pub(super) fn fill(length: usize, width: Width, fill: impl FnOnce(&mut [u8])) -> Str {
        let size = length * width.size();
        let object = Str::describe(length, width, 0, std::ptr::null());
        let string = Gc::allocate_with_tail(object, size, Contents::PointerFree);
        // SAFETY: the tail has this size, and nothing else refers to the string yet.
        unsafe {
            (*string.raw()).data = string.tail();
            fill(slice::from_raw_parts_mut(string.tail(), size));
        }
        string
    }

    #[inline(always)]
    fn describe(length: usize, width: Width, appends: u8, data: *const u8) -> StrObject {
        let length = u32::try_from(length).unwrap_or_else(|_| out_of_memory());
        StrObject { header: StrObject::HEADER, length, width, appends, data }
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.length as usize
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.length == 0
    }

    #[inline(always)]
    pub fn units<'a>(self) -> Units<'a> {
        // SAFETY: the data is `length` code points of that width, which the slice keeps alive.
        unsafe { Units::from_raw(self.width, self.data, self.len()) }
    }

    /// The string of the code point at `index`.
    #[inline]
    pub fn at(self, index: usize) -> Str {
        Str::character(self.units().at(index))
    }

    #[inline]
    pub fn substring(self, range: Range<usize>) -> Str {
        if range.len() == self.len() { self } else { Str::from_units(self.units().slice(range)) }
    }

    /// Its text, if that is all ASCII.
    #[inline]
    pub fn as_ascii<'a>(self) -> Option<&'a str> {
        let Units::Ascii(bytes) = self.units() else { return None };
        // SAFETY: ASCII is UTF-8.
        Some(unsafe { std::str::from_utf8_unchecked(bytes) })
    }

    /// Its text, with U+FFFD for each lone surrogate.
    pub fn to_utf8<'a>(self) -> Cow<'a, str> {
        let lossy = |code| char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER);
        self.as_ascii().map_or_else(|| self.units().iter().map(lossy).collect(), Cow::from)
    }

    /// Raises `UnicodeEncodeError` for a lone surrogate.
    #[inline]
    pub fn encode_utf8<'a>(self) -> Outcome<Cow<'a, [u8]>> {
        codecs::encode(self, codecs::Codec::Utf8, codecs::Handler::Strict)
    }

    /// Whether it is this ASCII text.
    #[inline]
    pub fn is(self, text: &str) -> bool {
        self.as_ascii() == Some(text)
    }

    /// The memory that holds its code points.
    #[inline(always)]
    fn stored<'a>(self) -> &'a [u8] {
        // SAFETY: as for `units`.
        unsafe { slice::from_raw_parts(self.data, self.len() * self.width.size()) }
    }

    #[inline]
    pub fn equals(self, other: Str) -> bool {
        self == other
            || (self.length == other.length
                && self.width == other.width
                && same_bytes(self.stored(), other.stored()))
    }

    /// Whether the two are short and equal. It makes no call.
    #[inline(always)]
    pub fn plainly_equals(self, other: Str) -> bool {
        self.length == other.length
            && self.width == other.width
            && short::load(self.stored()).is_some_and(|word| {
                // SAFETY: it has as many bytes.
                short::load(unsafe { slice::from_raw_parts(other.data, self.stored().len()) })
                    == Some(word)
            })
    }

    #[inline(never)]
    pub fn compare(self, other: Str) -> Ordering {
        self.units().compare(other.units())
    }

    /// It is never 0.
    #[inline(always)]
    pub fn hash(self) -> u32 {
        self.known_hash().unwrap_or_else(|| self.compute_hash())
    }

    #[inline(always)]
    pub fn known_hash(self) -> Option<u32> {
        Some(self.header.aux).filter(|&hash| hash != 0)
    }

    /// The hash, unless that takes a call.
    #[inline(always)]
    pub fn quick_hash(self) -> Option<u32> {
        if let Some(hash) = self.known_hash() {
            return Some(hash);
        }
        Some(self.remember_hash(text::short_hash(short::load(self.stored())?, self.stored().len())))
    }

    #[inline(never)]
    fn compute_hash(self) -> u32 {
        self.remember_hash(short::hash(self.stored()))
    }

    #[inline(always)]
    fn remember_hash(self, hash: u32) -> u32 {
        // SAFETY: every string is writable, and no reference to it is held.
        unsafe { (*self.raw()).header.aux = hash };
        hash
    }

    #[inline(never)]
    pub fn concatenate(self, other: Str) -> Outcome<Str> {
        if self.is_empty() || other.is_empty() {
            return Ok(if other.is_empty() { self } else { other });
        }
        let (length, width) = (self.len() + other.len(), self.width.max(other.width));
        check_length(length)?;
        if self.appends + 1 >= APPENDS_TO_SHARE {
            return self.append(other, length, width);
        }
        let appends = if length >= SHORTEST_SHARED { self.appends + 1 } else { 0 };
        if width > Width::Latin1 {
            return Ok(self.copy_with(other, width, appends));
        }
        Ok(Str::from_pieces(length, width, appends, |out| {
            out.put(other);
            out.put(self);
        }))
    }

    #[inline(never)]
    fn copy_with(self, other: Str, width: Width, appends: u8) -> Str {
        let result = Str::fill(self.len() + other.len(), width, |out| {
            write(write(out, width, self.units()), width, other.units());
        });
        // SAFETY: nothing else refers to the string yet.
        unsafe { (*result.raw()).appends = appends };
        result
    }

    #[inline(never)]
    fn append(self, other: Str, length: usize, width: Width) -> Outcome<Str> {
        let (start, size) = (self.len() * width.size(), length * width.size());
        let mut data = self.data.cast_mut();
        let room = |data: *mut u8| data.cast::<Room>().wrapping_sub(1);
        // SAFETY: the data of a string with that many appends follows a `Room`, and no string
        // reaches past what it has used.
        unsafe {
            let shares = self.appends == APPENDS_TO_SHARE && self.width.size() == width.size();
            if shares && (*room(data)).used != start {
                // Another string took the room, so this one is a common prefix.
                return Ok(self.copy_with(other, width, 0));
            }
            if !shares || (*room(data)).capacity < size {
                let capacity = size + size / 2;
                let buffer =
                    heap::try_allocate(size_of::<Room>() + capacity, Contents::PointerFree)?;
                data = buffer.as_ptr().add(size_of::<Room>());
                room(data).write(Room { used: start, capacity });
                write(slice::from_raw_parts_mut(data, start), width, self.units());
            }
            write(slice::from_raw_parts_mut(data.add(start), size - start), width, other.units());
            (*room(data)).used = size;
        }
        Ok(Gc::allocate(Str::describe(length, width, APPENDS_TO_SHARE, data)))
    }

    /// `separator.join(items)`.
    pub fn join(self, items: &[Value]) -> Outcome<Str> {
        let mut length = self.len() * items.len().saturating_sub(1);
        let mut width = if items.len() > 1 { self.width } else { Width::Ascii };
        for (index, item) in items.iter().enumerate() {
            let Some(item) = item.cast::<Str>() else {
                let name = item.type_name();
                return raise!(
                    TypeError,
                    "sequence item {index}: expected str instance, {name} found"
                );
            };
            (length, width) = (length + item.len(), width.max(item.width));
        }
        check_length(length)?;
        Ok(match items {
            _ if length == 0 => Str::EMPTY,
            [only] => only.to(),
            [first, rest @ ..] if width <= Width::Latin1 => {
                Str::from_pieces(length, width, 0, |out| {
                    for item in rest.iter().rev() {
                        out.put(item.to());
                        if !self.is_empty() {
                            out.put(self);
                        }
                    }
                    out.put(first.to());
                })
            }
            _ => Str::fill(length, width, |mut out| {
                let separator = self.units();
                for (index, item) in items.iter().enumerate() {
                    if index != 0 && !separator.is_empty() {
                        out = write(out, width, separator);
                    }
                    out = write(out, width, item.to::<Str>().units());
                }
            }),
        })
    }
}

impl fmt::Display for Str {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.to_utf8())
    }
}

/// The cast for an argument of `callee`, where `which` is like `argument 2`.
#[inline]
pub fn str_argument(value: Value, callee: &str, which: &str) -> Outcome<Str> {
    value.cast().ok_or_else(|| {
        let name = if value.is_none() { literal!("None") } else { value.type_name() };
        raised!(TypeError, "{callee}() {which} must be str, not {name}")
    })
}
