//! The `struct` module.

use std::cell::Cell;

use super::error::LibraryError;
use crate::model::slots::library_classes;
use crate::numbers::float::{admit, try_to_f64};
use crate::numbers::float_text::compose;
use crate::numbers::{Complex, Int, complex};
use crate::prelude::*;
use crate::text::{Bytes, Kind, Text, bytes_argument, bytes_like, writable_bytes};

static ERROR: LibraryError = LibraryError::new("struct", "error", &[BuiltinClass::Exception]);
static CACHE: Root<Dict> = Root::new();
const CACHE_SIZE: usize = 100;

/// Several values of one type side by side, or one string.
#[derive(Clone, Copy)]
struct Item {
    letter: u8,
    offset: usize,
    size: usize,
    count: usize,
}

#[derive(Clone, Copy)]
struct Layout {
    format: Str,
    items: &'static [Item],
    size: usize,
    values: usize,
    is_big_endian: bool,
    is_native: bool,
}

#[repr(C)]
struct StructObject {
    header: Header,
    layout: Field<Layout>,
}

heap::layout!(StructObject, Struct);

type Struct = Gc<StructObject>;

/// Both targets are little-endian, with 64-bit words.
fn size_of_letter(letter: u8, is_native: bool) -> Option<usize> {
    Some(match letter {
        b'x' | b'c' | b'b' | b'B' | b'?' | b's' | b'p' => 1,
        b'h' | b'H' | b'e' => 2,
        b'l' | b'L' | b'n' | b'N' | b'P' if is_native => 8,
        b'i' | b'I' | b'l' | b'L' | b'f' => 4,
        b'q' | b'Q' | b'd' | b'F' => 8,
        b'D' => 16,
        _ => return None,
    })
}

fn parse(format: Value) -> Outcome<Layout> {
    let Some(Text { units, .. }) =
        format.cast::<Text>().filter(|text| text.kind != Kind::ByteArray)
    else {
        let name = format.type_name();
        return raise!(TypeError, "Struct() argument 1 must be a str or bytes object, not {name}");
    };
    let mut letters = units.iter().map(|code| code.min(0xff) as u8).peekable();
    let order = letters.next_if(|letter| b"@=<>!".contains(letter)).unwrap_or(b'@');
    let (items, is_native, mut end, mut values) = (Buffer::new(), order == b'@', 0usize, 0);
    while letters.peek().is_some() {
        if letters.next_if(|letter| matches!(letter, 9..=13 | b' ')).is_some() {
            continue;
        }
        let mut count = None::<usize>;
        while let Some(digit) = letters.next_if(u8::is_ascii_digit) {
            count =
                Some(count.unwrap_or(0).saturating_mul(10).saturating_add((digit - b'0').into()));
        }
        let letter = letters
            .next()
            .ok_or_else(|| ERROR.raise("repeat count given without format specifier"))?;
        let size = size_of_letter(letter, is_native)
            .ok_or_else(|| ERROR.raise("bad char in struct format"))?;
        let alignment = if !is_native {
            1
        } else if b"FD".contains(&letter) {
            size / 2
        } else {
            size
        };
        let (offset, count) = (end.next_multiple_of(alignment), count.unwrap_or(1));
        end = offset.saturating_add(size.saturating_mul(count));
        if end > isize::MAX as usize {
            return Err(ERROR.raise("total struct size too long"));
        }
        let (size, count) = match letter {
            b'x' => continue,
            b's' | b'p' => (count, 1),
            _ => (size, count),
        };
        items.push(Item { letter, offset, size, count });
        values += count;
    }
    let (format, is_big_endian) = (Str::from_units(units), b">!".contains(&order));
    Ok(Layout { format, items: items.as_slice(), size: end, values, is_big_endian, is_native })
}

fn new(layout: Layout) -> Struct {
    Gc::allocate(StructObject { header: StructObject::HEADER, layout: Field::new(layout) })
}

/// Splits off the format that a function of the module takes first.
fn with_format(arguments: Arguments<'_>) -> Outcome<(Layout, Arguments<'_>)> {
    if arguments.positional().is_empty() {
        return raise!(TypeError, "missing format argument");
    }
    let ((format, rest), cache) = (arguments.receiver::<Value>()?, CACHE.get_or_init(Dict::new));
    if let Some(known) = cache.get(format)? {
        return Ok((known.to::<Struct>().layout.get(), rest));
    } else if cache.len() == CACHE_SIZE {
        cache.clear();
    }
    let layout = parse(format)?;
    cache.set(format, new(layout).into())?;
    Ok((layout, rest))
}

fn from_half(bits: u64) -> f64 {
    let size = match (bits >> 10 & 31, bits & 1023) {
        (0, fraction) => compose(fraction, -24),
        (31, fraction) => {
            if fraction == 0 {
                f64::INFINITY
            } else {
                f64::NAN
            }
        }
        (exponent, fraction) => compose(1024 + fraction, exponent as i64 - 25),
    };
    if bits >> 15 == 0 { size } else { -size }
}

/// Gives nothing for a finite number that is too large.
fn to_half(value: f64) -> Option<u64> {
    let size = match value.abs() {
        f64::INFINITY => 0x7c00,
        size if size.is_nan() => 0x7e00,
        size => {
            let exponent = ((size.to_bits() >> 52) as i64 - 1023).max(-14);
            let units = (size * compose(1, 10 - exponent)).round_ties_even() as u64;
            Some((((exponent + 14) as u64) << 10) + units).filter(|&bits| bits < 0x7c00)?
        }
    };
    Some(size | u64::from(value.is_sign_negative()) << 15)
}

impl Layout {
    #[inline(always)]
    fn read_word(&self, bytes: &[u8]) -> u64 {
        let word = match *bytes {
            [byte] => byte.into(),
            [a, b] => u16::from_le_bytes([a, b]).into(),
            [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
            _ => bytes.first_chunk().map_or(0, |&word| u64::from_le_bytes(word)),
        };
        if self.is_big_endian { word.swap_bytes() >> (64 - 8 * bytes.len()) } else { word }
    }

    #[inline(always)]
    fn write_word(&self, out: &mut [u8], word: u64) {
        let word =
            if self.is_big_endian { word.swap_bytes() >> (64 - 8 * out.len()) } else { word };
        crate::text::copy_bytes(out, &word.to_le_bytes()[..out.len()]);
    }

    fn read_real(&self, bytes: &[u8]) -> f64 {
        admit(match (bytes.len(), self.read_word(bytes)) {
            (2, bits) => from_half(bits),
            (4, bits) => f32::from_bits(bits as u32).into(),
            (_, bits) => f64::from_bits(bits),
        })
    }

    fn write_real(&self, out: &mut [u8], value: f64) -> Outcome<()> {
        // A NaN's payload is the runtime's own.
        let value = if value.is_nan() { f64::NAN.copysign(value) } else { value };
        let fits = |single: &f32| single.is_finite() == value.is_finite() || self.is_native;
        let (bits, letter) = match out.len() {
            2 => (to_half(value), 'e'),
            4 => (Some(value as f32).filter(fits).map(|single| single.to_bits().into()), 'f'),
            _ => (Some(value.to_bits()), 'd'),
        };
        let too_large = || raised!(OverflowError, "float too large to pack with {letter} format");
        Ok(self.write_word(out, bits.ok_or_else(too_large)?))
    }

    #[inline]
    fn read(&self, letter: u8, bytes: &[u8]) -> Value {
        match letter {
            b'c' | b's' => Bytes::new(bytes).into(),
            b'p' => {
                let (&length, rest) = bytes.split_first().unwrap_or((&0, &[]));
                Bytes::new(&rest[..rest.len().min(length.into())]).into()
            }
            b'?' => (bytes[0] != 0).into(),
            b'e' | b'f' | b'd' => self.read_real(bytes).into(),
            b'F' | b'D' => {
                let (real, imaginary) = bytes.split_at(bytes.len() / 2);
                Complex::new(self.read_real(real), self.read_real(imaginary)).into()
            }
            b'a'..=b'z' => {
                let unused = 64 - 8 * bytes.len();
                ((self.read_word(bytes) << unused) as i64 >> unused).into()
            }
            _ => self.read_word(bytes).into(),
        }
    }

    /// `out` holds zeros.
    #[inline]
    fn write(&self, letter: u8, out: &mut [u8], value: Value) -> Outcome<()> {
        let shown = char::from(letter);
        match (letter, letter.is_ascii_lowercase()) {
            (b'c', _) => match value.cast().map(Bytes::as_slice) {
                Some(&[byte]) => Ok(out[0] = byte),
                _ => Err(ERROR.raise("char format requires a bytes object of length 1")),
            },
            (b's' | b'p', _) => {
                let wrong =
                    || ERROR.raise(&format!("argument for '{shown}' must be a bytes object"));
                let (bytes, (prefix, rest)) = (
                    bytes_like(value).ok_or_else(wrong)?,
                    out.split_at_mut(out.len().min((letter == b'p').into())),
                );
                let length = bytes.len().min(rest.len());
                prefix.fill(length.min(255) as u8);
                Ok(rest[..length].copy_from_slice(&bytes[..length]))
            }
            (b'?', _) => Ok(out[0] = protocol::truth(value)?.into()),
            (b'e' | b'f' | b'd', _) => match try_to_f64(value)? {
                Some(real) => self.write_real(out, real),
                None => Err(ERROR.raise("required argument is not a float")),
            },
            (b'F' | b'D', _) => {
                let (number, (real, imaginary)) =
                    (complex::to_complex(value)?, out.split_at_mut(out.len() / 2));
                self.write_real(real, number.real)
                    .and_then(|()| self.write_real(imaginary, number.imaginary))
            }
            (_, is_signed) => {
                let Some(int) = value.exact::<Int>().map_or_else(
                    || Ok(protocol::try_index(value)?.map(Value::to)),
                    |int| Ok(Some(int)),
                )?
                else {
                    return Err(ERROR.raise("required argument is not an integer"));
                };
                let count = 1i128 << (8 * out.len());
                let (least, most) =
                    if is_signed { (-count / 2, count / 2 - 1) } else { (0, count - 1) };
                match int.fit::<i128>().filter(|number| (least..=most).contains(number)) {
                    Some(number) => Ok(self.write_word(out, number as u64)),
                    None => Err(ERROR
                        .raise(&format!("'{shown}' format requires {least} <= number <= {most}"))),
                }
            }
        }
    }

    /// Each value's letter and place.
    #[inline(always)]
    fn places(&self) -> impl Iterator<Item = (u8, std::ops::Range<usize>)> {
        self.items.iter().flat_map(|&Item { letter, offset, size, count }| {
            (0..count)
                .map(move |index| (letter, offset + index * size..offset + (index + 1) * size))
        })
    }

    fn pack(&self, callee: &str, values: &[Value]) -> Outcome<Bytes> {
        if values.len() != self.values {
            let (wanted, given) = (self.values, values.len());
            return Err(
                ERROR.raise(&format!("{callee} expected {wanted} items for packing (got {given})"))
            );
        }
        let mut outcome = Ok(());
        let bytes = Bytes::try_fill(self.size, |out| {
            out.fill(0);
            outcome = self.places().zip(values).try_for_each(|((letter, place), &value)| {
                self.write(letter, &mut out[place], value)
            });
        });
        outcome.and(bytes)
    }

    fn unpack(&self, bytes: &[u8]) -> Outcome<Tuple> {
        if bytes.len() != self.size {
            return Err(ERROR.raise(&format!("unpack requires a buffer of {} bytes", self.size)));
        }
        let mut values = self.places().map(|(letter, place)| self.read(letter, &bytes[place]));
        Tuple::build(self.values, |_| Ok(values.next().into()))
    }

    /// Where a value lies in a buffer of this length.
    fn locate(
        &self,
        offset: isize,
        length: usize,
        callee: &str,
        verb: &str,
    ) -> Outcome<std::ops::Range<usize>> {
        let size = self.size;
        let start =
            if offset < 0 { length.checked_add_signed(offset) } else { Some(offset as usize) };
        Err(ERROR.raise(&match start {
            _ if offset < 0 && offset.unsigned_abs() < size && verb == "packing" => {
                format!("no space to pack {size} bytes at offset {offset}")
            }
            _ if offset < 0 && offset.unsigned_abs() < size => {
                format!("not enough data to unpack {size} bytes at offset {offset}")
            }
            None => format!("offset {offset} out of range for {length}-byte buffer"),
            Some(start) if start + size <= length => return Ok(start..start + size),
            Some(start) => format!(
                "{callee} requires a buffer of at least {} bytes for {verb} {size} bytes at offset {start} \
                 (actual buffer size is {length})",
                start + size
            ),
        }))
    }

    fn unpack_from(&self, arguments: Arguments<'_>) -> Outcome<Tuple> {
        let ([buffer], [offset]) = arguments.bind(&["buffer", "offset"])?;
        let (offset, bytes) = (offset.map_or(Ok(0), protocol::to_isize)?, bytes_argument(buffer)?);
        self.unpack(&bytes[self.locate(offset, bytes.len(), "unpack_from", "unpacking")?])
    }

    fn pack_into(&self, arguments: Arguments<'_>) -> Outcome<()> {
        let [buffer, offset, values @ ..] = arguments.variadic()? else {
            let missing = if arguments.positional().is_empty() { "buffer" } else { "offset" };
            return Err(ERROR.raise(&format!("pack_into expected {missing} argument")));
        };
        let (offset, packed) = (protocol::to_isize(*offset)?, self.pack("pack_into", values)?);
        let Some(out) = writable_bytes(*buffer) else {
            return raise!(
                TypeError,
                "argument must be read-write bytes-like object, not {}",
                buffer.type_name()
            );
        };
        let place = self.locate(offset, out.len(), "pack_into", "packing")?;
        Ok(out[place].copy_from_slice(packed.as_slice()))
    }

    fn iterate(self, buffer: Value) -> Outcome<Gc<Unpacker>> {
        match (bytes_argument(buffer)?, self.size) {
            (_, 0) => Err(ERROR.raise("cannot iteratively unpack with a struct of length 0")),
            (bytes, size) if bytes.len().is_multiple_of(size) => Ok(Gc::allocate(Unpacker {
                header: Unpacker::HEADER,
                layout: self,
                bytes,
                done: Cell::new(0),
            })),
            (_, size) => Err(ERROR.raise(&format!(
                "iterative unpacking requires a buffer of a multiple of {size} bytes"
            ))),
        }
    }
}

#[repr(C)]
struct Unpacker {
    header: Header,
    layout: Layout,
    bytes: &'static [u8],
    done: Cell<usize>,
}

heap::layout!(Unpacker, Unpacker);

library_classes! {
    "_struct.Struct": Struct => Slots {
        subclassable: true,
        new: Some(|_| Ok(new(parse(Str::EMPTY.into())?).into())),
        init: Some(|this, arguments| {
            let ([format], []) = arguments.bind(&["format"])?;
            Ok(this.to::<Struct>().layout.set(parse(format)?))
        }),
        repr: Some(|this| {
            let format = protocol::repr(this.to::<Struct>().layout.get().format.into())?;
            Ok(Str::new(&format!("{}({format})", this.class().qualified_name())))
        }),
        ..Slots::NONE
    };
    "_struct.unpack_iterator": Unpacker => Slots {
        next: Some(|this| {
            let this = this.to::<Gc<Unpacker>>();
            let Unpacker { layout, bytes, done, .. } = &*this;
            let Some(record) = bytes[done.get()..].get(..layout.size) else { return Ok(None) };
            done.set(done.get() + layout.size);
            Ok(Some(layout.unpack(record)?.into()))
        }),
        ..Slots::NONE
    };
}

natives! { "_struct.Struct":
    fn pack(this: Struct, arguments) { this.layout.get().pack("pack", arguments.variadic()?) }
    fn pack_into(this: Struct, arguments) { this.layout.get().pack_into(arguments) }
    fn unpack(this: Struct, arguments) { this.layout.get().unpack(bytes_argument(arguments.one()?)?) }
    fn unpack_from(this: Struct, arguments) { this.layout.get().unpack_from(arguments) }
    fn iter_unpack(this: Struct, arguments) { this.layout.get().iterate(arguments.one()?) }
    fn format(this: Struct, _) { Ok(this.layout.get().format) }
    fn size(this: Struct, _) { Ok(this.layout.get().size) }
}

natives! { "struct":
    fn error(_) { ERROR.class() }
    fn calcsize(arguments) { arguments.one().and_then(|_| with_format(arguments)).map(|(layout, _)| layout.size) }
    fn pack(arguments) { with_format(arguments).and_then(|(layout, rest)| layout.pack("pack", rest.variadic()?)) }
    fn pack_into(arguments) { with_format(arguments).and_then(|(layout, rest)| layout.pack_into(rest)) }
    fn unpack(arguments) { with_format(arguments).and_then(|(layout, rest)| layout.unpack(bytes_argument(rest.one()?)?)) }
    fn unpack_from(arguments) { with_format(arguments).and_then(|(layout, rest)| layout.unpack_from(rest)) }
    fn iter_unpack(arguments) { with_format(arguments).and_then(|(layout, rest)| layout.iterate(rest.one()?)) }
}
