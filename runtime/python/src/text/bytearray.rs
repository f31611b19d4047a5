//! The class `bytearray`.

use std::ops::Range;
use std::slice;

use davit_python_abi::objects::ByteArray as ByteArrayObject;

use super::bytes::{byte_argument, construct, gather, write_repr};
use super::sequence::{self, repeat, subscript};
use super::{Kind, StrBuilder, bytes_like};
use crate::containers::slice::{Index, Span, Subscript};
use crate::exceptions::out_of_memory;
use crate::heap::Contents;
use crate::prelude::*;

pub type ByteArray = Gc<ByteArrayObject>;

// SAFETY: it is the layout of a `bytearray`.
unsafe impl Object for ByteArrayObject {
    const CLASS: BuiltinClass = BuiltinClass::ByteArray;
}

pub const SLOTS: Slots = Slots {
    new: Some(|_| Ok(ByteArray::new(&[]).into())),
    init: Some(|this, arguments| {
        this.to::<ByteArray>().take_contents(construct(Kind::ByteArray, arguments)?.to())
    }),
    repr: Some(|this| {
        let mut out = StrBuilder::new();
        out.push(this.type_name());
        out.push_str("(");
        write_repr(&mut out, this.to());
        out.push_str(")");
        Ok(out.finish())
    }),
    in_place: Some(in_place),
    in_place_operators: &[Binary::Add, Binary::Multiply],
    set_item: Some(set_item),
    delete_item: Some(delete_item),
    ..sequence::SLOTS
};

impl ByteArray {
    pub fn new(bytes: &[u8]) -> ByteArray {
        ByteArray::try_fill(bytes.len(), |out| out.copy_from_slice(bytes))
            .unwrap_or_else(|_| out_of_memory())
    }

    /// For a length that the program chose: raises `MemoryError`. `fill` writes every byte.
    pub fn try_fill(length: usize, fill: impl FnOnce(&mut [u8])) -> Outcome<ByteArray> {
        let data = match length {
            0 => std::ptr::dangling_mut(),
            _ => heap::try_allocate(length, Contents::PointerFree)?.as_ptr(),
        };
        let header = ByteArrayObject::HEADER;
        let array = Gc::allocate(ByteArrayObject { header, length, data, capacity: length });
        fill(array.as_mut_slice());
        Ok(array)
    }

    #[inline(always)]
    pub fn as_slice<'a>(self) -> &'a [u8] {
        self.as_mut_slice()
    }

    /// Must not be held while Python code runs.
    #[inline(always)]
    pub fn as_mut_slice<'a>(self) -> &'a mut [u8] {
        // SAFETY: the data is `length` bytes, which the slice keeps alive.
        unsafe { slice::from_raw_parts_mut(self.data, self.length) }
    }

    /// Callers pass storage with this capacity, which is no less than the length.
    #[inline(always)]
    fn set_storage(self, data: *mut u8, length: usize, capacity: usize) {
        // SAFETY: no reference to the object is held.
        unsafe {
            self.raw().write(ByteArrayObject { header: self.header, length, data, capacity });
            heap::write_barrier(&raw const (*self.raw()).data);
        }
    }

    /// Whether a `memoryview` of it may be in use.
    pub fn set_viewed(self, is_viewed: bool) {
        // SAFETY: no reference to the object is held.
        unsafe { (*self.raw()).header.aux = is_viewed.into() };
    }

    #[inline(always)]
    fn check_resize(self, length: usize) -> Outcome<()> {
        let is_free = self.header.aux == 0 || length == self.length;
        if is_free { Ok(()) } else { crate::buffers::view::allow_resize(self) }
    }

    /// Nothing else refers to `other`.
    fn take_contents(self, other: ByteArray) -> Outcome<()> {
        self.check_resize(other.length)?;
        Ok(self.set_storage(other.data, other.length, other.capacity))
    }

    /// New bytes are arbitrary.
    #[inline]
    fn set_length(self, length: usize) -> Outcome<()> {
        self.check_resize(length)?;
        if length > self.capacity || length < self.capacity / 8 {
            return self.reallocate(length);
        }
        self.set_storage(self.data, length, self.capacity);
        Ok(())
    }

    fn reallocate(self, length: usize) -> Outcome<()> {
        let kept = &self.as_slice()[..length.min(self.length)];
        let capacity = length.max(kept.len() + kept.len() / 2).max(16);
        let storage = ByteArray::try_fill(capacity, |out| out[..kept.len()].copy_from_slice(kept))?;
        self.set_storage(storage.data, length, capacity);
        Ok(())
    }

    /// `bytes` must not be part of this array.
    pub fn splice(self, range: Range<usize>, bytes: &[u8]) -> Outcome<()> {
        let (old, new) = (self.length, self.length - range.len() + bytes.len());
        self.check_resize(new)?;
        if range.start == 0 && (1..old).contains(&new) {
            // Dropping from the front moves nothing, so an array can be a queue.
            self.set_storage(self.data.wrapping_add(old - new), new, self.capacity - (old - new));
        } else if new != old {
            self.set_length(old.max(new))?;
            self.as_mut_slice().copy_within(range.end..old, range.start + bytes.len());
            if new < old {
                self.set_length(new)?;
            }
        }
        self.as_mut_slice()[range.start..][..bytes.len()].copy_from_slice(bytes);
        Ok(())
    }

    #[inline]
    pub fn extend(self, bytes: &[u8]) -> Outcome<()> {
        // Growing leaves the old bytes where they are, so these may be the array's own.
        let old = self.length;
        self.set_length(old + bytes.len())?;
        self.as_mut_slice()[old..].copy_from_slice(bytes);
        Ok(())
    }
}

fn in_place(operator: Binary, this: Value, operand: Value) -> Outcome {
    let array = this.to::<ByteArray>();
    if operator == Binary::Add {
        let Some(bytes) = bytes_like(operand) else { return Ok(Value::not_implemented()) };
        array.extend(bytes)?;
    } else {
        let Some(repeated) = repeat(this.to(), operand)?.exact() else {
            return Ok(Value::not_implemented());
        };
        array.take_contents(repeated)?;
    }
    Ok(this)
}

fn set_item(this: Value, key: Value, value: Value) -> Outcome<()> {
    let array = this.to::<ByteArray>();
    let bounds = match subscript(Kind::ByteArray, key)? {
        Subscript::Slice(bounds) => bounds,
        Subscript::Index(index) => {
            let byte = byte_argument(value)?;
            array.as_mut_slice()[index.within(array.length, "bytearray")?] = byte;
            return Ok(());
        }
    };
    let scalars = [BuiltinClass::Str, BuiltinClass::Int, BuiltinClass::Float];
    let bytes = match bytes_like(value) {
        Some(bytes) if value.payload() != array.into() => bytes,
        _ if scalars.iter().any(|&class| value.is_instance(class)) => {
            return raise!(
                TypeError,
                "can assign only bytes, buffers, or iterables of ints in range(0, 256)"
            );
        }
        _ => gather(Kind::ByteArray, value)?.to::<ByteArray>().as_slice(),
    };
    let span = bounds.span(array.length);
    match (span.contiguous(), bytes.len(), span.length) {
        (Some(range), ..) => array.splice(range, bytes),
        (_, 0, _) => delete_span(array, span),
        (_, given, size) if given == size => {
            let out = array.as_mut_slice();
            span.positions().zip(bytes).for_each(|(position, &byte)| out[position] = byte);
            Ok(())
        }
        (_, given, size) => raise!(
            ValueError,
            "attempt to assign bytes of size {given} to extended slice of size {size}"
        ),
    }
}

fn delete_item(this: Value, key: Value) -> Outcome<()> {
    let array = this.to::<ByteArray>();
    match subscript(Kind::ByteArray, key)? {
        Subscript::Slice(bounds) => delete_span(array, bounds.span(array.length)),
        Subscript::Index(index) => {
            let position = index.within(array.length, "bytearray")?;
            array.splice(position..position + 1, &[])
        }
    }
}

fn delete_span(array: ByteArray, span: Span) -> Outcome<()> {
    let Span { start, step, length: length @ 1.. } = span.ascending() else { return Ok(()) };
    array.check_resize(array.length - length)?;
    let step = step.unsigned_abs();
    for gap in 0..if step > 1 { length - 1 } else { 0 } {
        let from = start + gap * step + 1;
        array.as_mut_slice().copy_within(from..from + step - 1, from - gap - 1);
    }
    let end = start + (length - 1) * step + 1;
    array.splice(end - length..end, &[])
}

natives! { "bytearray":
    fn clear(this: ByteArray, arguments) { arguments.none().and_then(|()| this.set_length(0)) }
    fn copy(this: ByteArray, arguments) { arguments.none().map(|()| ByteArray::new(this.as_slice())) }
    fn reverse(this: ByteArray, arguments) { arguments.none().map(|()| this.as_mut_slice().reverse()) }
    fn append(this: ByteArray, arguments) { this.extend(&[byte_argument(arguments.one()?)?]) }

    fn extend(this: ByteArray, arguments) {
        let source = arguments.one()?;
        let name = source.type_name();
        match bytes_like(source) {
            Some(bytes) => this.extend(bytes),
            None if source.cast() == Some(Str::EMPTY) => Ok(()),
            None if source.cast::<Str>().is_some() => {
                raise!(TypeError, "expected iterable of integers; got: 'str'")
            }
            None if !protocol::is_iterable(source) => raise!(TypeError, "can't extend bytearray with {name}"),
            None => this.extend(gather(Kind::ByteArray, source)?.to::<ByteArray>().as_slice()),
        }
    }

    fn insert(this: ByteArray, arguments) {
        let ([index, item], []) = arguments.unpack()?;
        let (index, byte) = (protocol::to_isize(index)?, byte_argument(item)?);
        let index = if index < 0 { this.length.saturating_add_signed(index) } else { this.length.min(index as usize) };
        this.splice(index..index, &[byte])
    }

    fn pop(this: ByteArray, arguments) {
        let ([], [index]) = arguments.unpack()?;
        match index.map_or(Ok(Index(-1)), Index::argument)?.position(this.length) {
            Some(index) => {
                let byte = this.as_slice()[index];
                this.splice(index..index + 1, &[]).map(|()| byte)
            }
            None if this.length == 0 => raise!(IndexError, "pop from empty bytearray"),
            None => raise!(IndexError, "pop index out of range"),
        }
    }

    fn remove(this: ByteArray, arguments) {
        let byte = byte_argument(arguments.one()?)?;
        match memchr::memchr(byte, this.as_slice()) {
            Some(index) => this.splice(index..index + 1, &[]),
            None => raise!(ValueError, "value not found in bytearray"),
        }
    }

    fn resize(this: ByteArray, arguments) {
        let size = protocol::to_isize(arguments.one()?)?;
        let Ok(length) = usize::try_from(size) else {
            return raise!(ValueError, "Can only resize to positive sizes, got {size}");
        };
        let kept = this.length.min(length);
        this.set_length(length).map(|()| this.as_mut_slice()[kept..].fill(0))
    }
}
