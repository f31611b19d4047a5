//! The class `bytes`, and what `bytearray` shares with it and not with `str`.

use std::slice;

use davit_python_abi::objects::Bytes as BytesObject;

use super::hexadecimal::{from_hex, grouped_hexadecimal};
use super::sequence;
use super::str::EVERY_BYTE;
use super::str_class::write_quoted;
use super::units::copy_bytes;
use super::{ByteArray, Kind, StrBuilder, Text, Units, bytes_methods, codecs};
use crate::containers::sequence::exact_items;
use crate::heap::Contents;
use crate::numbers::{Int, call_override, construct_as};
use crate::prelude::*;

pub type Bytes = Gc<BytesObject>;

// SAFETY: it is the layout of `bytes`.
unsafe impl Object for BytesObject {
    const CLASS: BuiltinClass = BuiltinClass::Bytes;
}

pub const SLOTS: Slots = Slots {
    new: Some(|arguments| {
        if let ([source], false) = (arguments.positional(), arguments.has_keywords())
            && let Some(bytes) = Bytes::from_override(*source)?.or(source.exact())
        {
            return Ok(bytes.into());
        }
        construct(Kind::Bytes, arguments)
    }),
    repr: Some(|this| {
        let mut out = StrBuilder::new();
        write_repr(&mut out, this.to());
        Ok(out.finish())
    }),
    hash: Some(|this| Ok(this.to::<Bytes>().hash().into())),
    ..sequence::SLOTS
};

impl Bytes {
    #[inline]
    pub fn new(bytes: &[u8]) -> Bytes {
        let size = size_of::<BytesObject>() + bytes.len();
        let memory = heap::allocate(size, Contents::PointerFree);
        Bytes::initialise(memory, bytes.len(), |out| copy_bytes(out, bytes))
    }

    /// For a length that the program chose: raises `MemoryError`. `fill` writes every byte.
    #[inline]
    pub fn try_fill(length: usize, fill: impl FnOnce(&mut [u8])) -> Outcome<Bytes> {
        let size = size_of::<BytesObject>().saturating_add(length);
        Ok(Bytes::initialise(heap::try_allocate(size, Contents::PointerFree)?, length, fill))
    }

    #[inline(always)]
    fn initialise(
        memory: std::ptr::NonNull<u8>,
        length: usize,
        fill: impl FnOnce(&mut [u8]),
    ) -> Bytes {
        // SAFETY: the callers' memory has room for the object and then `length` bytes.
        unsafe {
            let bytes = Bytes::from_raw(memory.as_ptr().cast());
            bytes.raw().write(BytesObject {
                header: BytesObject::HEADER,
                length,
                data: bytes.tail(),
            });
            fill(slice::from_raw_parts_mut(bytes.tail(), length));
            bytes
        }
    }

    #[inline(always)]
    pub fn as_slice<'a>(self) -> &'a [u8] {
        // SAFETY: the data is `length` bytes, which the slice keeps alive.
        unsafe { slice::from_raw_parts(self.data, self.length) }
    }

    /// For a `memoryview`, which never writes to a `bytes` that the program can see.
    #[inline(always)]
    pub fn as_viewed_slice<'a>(self) -> &'a mut [u8] {
        // SAFETY: it is that many bytes, in the heap or in writable data.
        unsafe { slice::from_raw_parts_mut(self.data.cast_mut(), self.length) }
    }

    /// It is never 0.
    pub fn hash(self) -> u32 {
        if self.header.aux == 0 {
            // SAFETY: every object is writable, and no reference to this one is held.
            unsafe { (*self.raw()).header.aux = super::short::hash(self.as_slice()) };
        }
        self.header.aux
    }

    /// What the program's `__bytes__` gives.
    pub(super) fn from_override(value: Value) -> Outcome<Option<Bytes>> {
        let check = |result: Value| {
            let wrong =
                || raised!(TypeError, "__bytes__ returned non-bytes (type {})", result.type_name());
            result.cast().ok_or_else(wrong)
        };
        call_override(value, literal!("__bytes__"), &[])?.map(check).transpose()
    }

    /// From anything that `bytes` takes, other than a count or a string.
    pub fn convert(value: Value) -> Outcome<Bytes> {
        match Bytes::from_override(value)?.or(value.exact()) {
            Some(bytes) => Ok(bytes),
            None => gather(Kind::Bytes, value).map(Value::to),
        }
    }
}

/// The contents of `bytes`, a `bytearray`, an array or a view. They stay readable if that changes.
#[inline]
pub fn bytes_like<'a>(value: Value) -> Option<&'a [u8]> {
    let own = value.cast().map(Bytes::as_slice).or_else(|| value.cast().map(ByteArray::as_slice));
    own.or_else(|| crate::buffers::bytes(value))
}

/// The same for what can be changed. It must not be held while Python code runs.
pub fn writable_bytes<'a>(value: Value) -> Option<&'a mut [u8]> {
    crate::buffers::writable(value)
}

#[inline]
pub fn bytes_argument<'a>(value: Value) -> Outcome<&'a [u8]> {
    bytes_like(value).ok_or_else(|| {
        raised!(TypeError, "a bytes-like object is required, not '{}'", value.type_name())
    })
}

#[inline]
pub(super) fn byte_argument(value: Value) -> Outcome<u8> {
    Int::index(value)?.fit().ok_or_else(|| raised!(ValueError, "byte must be in range(0, 256)"))
}

pub(super) fn write_repr(out: &mut StrBuilder, this: Text) {
    // A `bytearray` escapes a single quote even between double ones.
    let escaped = if this.kind == Kind::ByteArray { '\''.into() } else { 0 };
    out.tail().push(b'b');
    write_quoted(out, this.units, |code| matches!(code, 0x20..0x7f) && code != escaped);
}

fn class_name(kind: Kind) -> &'static str {
    if kind == Kind::Bytes { "bytes" } else { "bytearray" }
}

/// Calls either class.
pub(super) fn construct(kind: Kind, arguments: Arguments<'_>) -> Outcome {
    let ([], [source, encoding, errors]) = arguments.bind(&["source", "encoding", "errors"])?;
    let (codec, handler) = codecs::from_arguments(class_name(kind), encoding, errors)?;
    match (source, source.and_then(Value::cast::<Str>)) {
        (_, Some(_)) if encoding.is_none() => {
            raise!(TypeError, "string argument without an encoding")
        }
        (_, Some(string)) => Ok(kind.make(Units::Latin1(&codecs::encode(string, codec, handler)?))),
        _ if encoding.is_some() => raise!(TypeError, "encoding without a string argument"),
        _ if errors.is_some() => raise!(TypeError, "errors without a string argument"),
        (None, _) => Ok(kind.make(Units::Latin1(&[]))),
        (Some(source), _) => match sequence::count(source)? {
            Some(..0) => raise!(ValueError, "negative count"),
            Some(count) => kind.try_fill_bytes(count as usize, |out| out.fill(0)),
            None => gather(kind, source),
        },
    }
}

/// Copies bytes, or collects the numbers of an iterable.
pub(super) fn gather(kind: Kind, source: Value) -> Outcome {
    if let Some(bytes) = bytes_like(source) {
        return Ok(kind.make(Units::Latin1(bytes)));
    }
    if source.cast::<Str>().is_some() || !protocol::is_iterable(source) {
        let (name, class) = (source.type_name(), class_name(kind));
        return raise!(TypeError, "cannot convert '{name}' object to {class}");
    }
    let mut out = StrBuilder::new();
    if let Some(items) = exact_items(source) {
        let as_number = |item: &Value| davit_python_abi::value::to_small_int(item.bits()) as u64;
        // Any value but a small integer is decoded as a number outside their range.
        if items.iter().fold(0, |all, item| all | as_number(item)) < 256 {
            out.tail().extend(items.iter().map(|item| as_number(item) as u8));
            return Ok(kind.make(out.units()));
        }
    }
    protocol::for_each(source, |item| {
        let subject = if kind == Kind::Bytes { "bytes" } else { "byte" };
        let wrong = || raised!(ValueError, "{subject} must be in range(0, 256)");
        out.tail().push(Int::index(item)?.fit().ok_or_else(wrong)?);
        Ok(())
    })?;
    Ok(kind.make(out.units()))
}

bytes_methods! {
    decode => |this: Text, arguments: Arguments<'_>| {
        let ([], [encoding, errors]) = arguments.bind(&["encoding", "errors"])?;
        let (codec, handler) = codecs::from_arguments("decode", encoding, errors)?;
        codecs::decode(this.units.as_bytes(), codec, handler)
    },
    hex => |this: Text, arguments: Arguments<'_>| {
        let ([], [separator, group]) = arguments.bind(&["sep", "bytes_per_sep"])?;
        grouped_hexadecimal(this.units.as_bytes(), separator, group)
    },
    translate => translate,
}

natives! { "bytes":
    fn __bytes__(this: Bytes, arguments) { arguments.none().map(|()| this) }
    fn __getnewargs__(this: Bytes, arguments) { arguments.none().map(|()| Tuple::new(&[this.into()])) }
    fn fromhex(class: Value, arguments) { construct_as(class, from_hex(Kind::Bytes, arguments.one()?)?) }
    fn maketrans(arguments) { make_table(arguments) }
}

natives! { "bytearray":
    fn fromhex(class: Value, arguments) { construct_as(class, from_hex(Kind::ByteArray, arguments.one()?)?) }
    fn maketrans(arguments) { make_table(arguments) }
}

fn make_table(arguments: Arguments<'_>) -> Outcome<Bytes> {
    let ([from, to], []) = arguments.unpack()?;
    let (from, to, mut table) = (bytes_argument(from)?, bytes_argument(to)?, EVERY_BYTE);
    if from.len() != to.len() {
        return raise!(ValueError, "maketrans arguments must have same length");
    }
    from.iter().zip(to).for_each(|(&from, &to)| table[usize::from(from)] = to);
    Ok(Bytes::new(&table))
}

fn translate(this: Text, arguments: Arguments<'_>) -> Outcome {
    let ([table], [deleted]) = arguments.bind(&["table", "/", "delete"])?;
    let table = table.unless_none().map_or(Ok(&EVERY_BYTE[..]), bytes_argument)?;
    let Ok(table) = <&[u8; 256]>::try_from(table) else {
        return raise!(ValueError, "translation table must be 256 characters long");
    };
    let (bytes, change) = (this.units.as_bytes().iter(), |&byte: &u8| table[usize::from(byte)]);
    let mut out = StrBuilder::new();
    if let Some(deleted) = deleted {
        let mut stays = [true; 256];
        bytes_argument(deleted)?.iter().for_each(|&byte| stays[usize::from(byte)] = false);
        out.tail().extend(bytes.filter(|&&byte| stays[usize::from(byte)]).map(change));
    } else {
        out.tail().extend(bytes.map(change));
    }
    Ok(this.kind.make(out.units()))
}
