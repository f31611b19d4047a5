//! `io.StringIO` and `io.BytesIO`.

use std::cell::Cell;

use super::file::{self, Attributes};
use super::newline::{Endings, Newline};
use crate::containers::header;
use crate::prelude::*;
use crate::text::{ByteArray, Bytes, Units, bytes_argument};

#[repr(C)]
pub struct MemoryObject {
    header: Header,
    data: Field<ByteArray>,
    /// Whether each code point takes four bytes, as all do once one has needed to.
    is_wide: Cell<bool>,
    is_closed: Cell<bool>,
    newline: Cell<Newline>,
    /// It may be beyond the end.
    position: Cell<usize>,
    endings: Cell<Endings>,
    attributes: Attributes,
}

pub type Memory = Gc<MemoryObject>;

heap::layout!(MemoryObject, StringIo | BytesIo);

impl Memory {
    fn make(class: BuiltinClass) -> Outcome {
        let memory = Gc::allocate(MemoryObject {
            header: header(class),
            data: Field::new(ByteArray::new(&[])),
            is_wide: Cell::new(false),
            is_closed: Cell::new(false),
            newline: Cell::new(Newline::PLAIN),
            position: Cell::new(0),
            endings: Cell::default(),
            attributes: Attributes::default(),
        });
        Ok(memory.into())
    }

    fn start_with(self, contents: Option<Value>) -> Outcome<()> {
        self.data.set(ByteArray::new(&[]));
        self.is_wide.set(false);
        self.position.set(0);
        contents.and_then(Value::unless_none).map_or(Ok(0), |contents| self.write(contents))?;
        self.position.set(0);
        Ok(())
    }

    #[inline]
    fn is_text(self) -> bool {
        self.header.class == BuiltinClass::StringIo as u32
    }

    #[inline]
    fn open(self) -> Outcome<Memory> {
        match self.is_closed.get() {
            false => Ok(self),
            true if self.is_text() => raise!(ValueError, "I/O operation on closed file"),
            true => raise!(ValueError, "{}", file::CLOSED),
        }
    }

    #[inline]
    fn unit_size(self) -> usize {
        if self.is_wide.get() { 4 } else { 1 }
    }

    fn all<'a>(self) -> Units<'a> {
        let bytes = self.data.get().as_slice();
        if self.is_wide.get() {
            Units::Wide(crate::text::as_wide(bytes))
        } else {
            Units::Latin1(bytes)
        }
    }

    fn value_of(self, units: Units<'_>) -> Value {
        if self.is_text() {
            Str::from_units(units).into()
        } else {
            Bytes::new(units.as_bytes()).into()
        }
    }

    /// Passes over as much as `measure` wants of at most `limit` units.
    #[inline]
    fn take<'a>(
        self,
        limit: Option<usize>,
        measure: impl FnOnce(Units<'_>) -> usize,
    ) -> Outcome<Units<'a>> {
        let all = self.open()?.all();
        let rest = all.slice(self.position.get().min(all.len())..);
        let length = measure(rest.slice(..rest.len().min(limit.unwrap_or(usize::MAX))));
        self.position.set(self.position.get() + length);
        Ok(rest.slice(..length))
    }

    fn read(self, limit: Option<usize>) -> Outcome {
        self.take(limit, |rest| rest.len()).map(|units| self.value_of(units))
    }

    fn line<'a>(self, limit: Option<usize>) -> Outcome<Units<'a>> {
        self.take(limit, |rest| self.newline.get().first_line(rest))
    }

    pub fn write(self, value: Value) -> Outcome<usize> {
        if !self.is_text() {
            let bytes = bytes_argument(value)?;
            return self.open()?.store(bytes).map(|()| bytes.len());
        }
        let Some(text) = value.cast::<Str>() else {
            return raise!(TypeError, "string argument expected, got '{}'", value.type_name());
        };
        let newline = self.open()?.newline.get();
        if !matches!(newline, Newline::Only(_)) {
            self.endings.update(|seen| seen.with_all(text.units()));
        }
        let units = newline.for_output(newline.for_input(text)).units();
        let widened =
            |units: Units<'_>| units.iter().flat_map(u32::to_ne_bytes).collect::<Vec<_>>();
        if !units.is_narrow() && !self.is_wide.get() {
            self.data.set(ByteArray::new(&widened(self.all())));
            self.is_wide.set(true);
        }
        match units.width().size() == self.unit_size() {
            true => self.store(units.as_bytes())?,
            false => self.store(&widened(units))?,
        }
        Ok(text.len())
    }

    #[inline]
    fn store(self, bytes: &[u8]) -> Outcome<()> {
        let (data, start) = (self.data.get(), self.position.get().saturating_mul(self.unit_size()));
        let size = data.as_slice().len();
        if start == size {
            data.extend(bytes)?;
            self.position.set(self.all().len());
            return Ok(());
        } else if start > size && !bytes.is_empty() {
            data.extend(ByteArray::try_fill(start - size, |gap| gap.fill(0))?.as_slice())?;
        }
        let (inside, beyond) = bytes.split_at(size.saturating_sub(start).min(bytes.len()));
        if !inside.is_empty() {
            let inside = apart(inside, data.as_slice().as_ptr_range());
            data.as_mut_slice()[start..][..inside.len()].copy_from_slice(&inside);
        }
        data.extend(beyond)?;
        self.position.set(self.position.get() + bytes.len() / self.unit_size());
        Ok(())
    }

    fn seek(self, offset: i64, whence: i64) -> Outcome<usize> {
        let base = match (whence, self.open()?.is_text()) {
            (0, true) if offset < 0 => {
                return raise!(ValueError, "Negative seek position {offset}");
            }
            (0, false) if offset < 0 => return raise!(ValueError, "negative seek value {offset}"),
            (1 | 2, true) if offset != 0 => {
                return raise!(OSError, "Can't do nonzero cur-relative seeks");
            }
            (0, _) => 0,
            (1, _) => self.position.get(),
            (2, _) => self.all().len(),
            (_, is_text) => {
                let first = if is_text { 'I' } else { 'i' };
                return raise!(ValueError, "{first}nvalid whence ({whence}, should be 0, 1 or 2)");
            }
        };
        self.position.set(base.saturating_add_signed(offset as isize));
        Ok(self.position.get())
    }

    fn truncate(self, size: Option<Value>) -> Outcome<usize> {
        let size = size.and_then(Value::unless_none).map(file::offset).transpose()?;
        if let Some(size @ ..0) = size {
            let first = if self.is_text() { 'N' } else { 'n' };
            return raise!(ValueError, "{first}egative size value {size}");
        }
        let (size, length) =
            (size.map_or(self.position.get(), |size| size as usize), self.open()?.all().len());
        let dropped = size.min(length) * self.unit_size()..length * self.unit_size();
        self.data.get().splice(dropped, &[]).map(|()| size)
    }
}

const SLOTS: Slots = Slots {
    subclassable: true,
    iterate: Some(|this| this.to::<Memory>().open().map(|_| this)),
    next: Some(|this| {
        if this.has_program_class() && this.to::<Memory>().is_text() {
            return file::next_as_defined(this);
        }
        let line = this.to::<Memory>().line(None)?;
        Ok((!line.is_empty()).then(|| this.to::<Memory>().value_of(line)))
    }),
    get_attribute: Some(|this, name| this.to::<Memory>().attributes.get(name)),
    set_attribute: Some(|this, name, value| this.to::<Memory>().attributes.set(this, name, value)),
    ..Slots::NONE
};

fn start_text(this: Value, arguments: Arguments<'_>) -> Outcome<()> {
    let ([], [contents, newline]) = arguments.bind(&["initial_value", "newline"])?;
    let text = |given: Option<Value>, name: &str| match given.and_then(Value::unless_none) {
        Some(value) => value.cast::<Str>().map(Some).ok_or_else(|| {
            raised!(TypeError, "{name} must be str or None, not {}", value.type_name())
        }),
        None => Ok(None),
    };
    let ending = text(newline.or(Some(literal!("\n").into())), "newline")?;
    let Some(newline) = Newline::named(ending) else {
        return raise!(ValueError, "illegal newline value: {}", protocol::repr(ending.into())?);
    };
    this.to::<Memory>().newline.set(newline);
    this.to::<Memory>().start_with(text(contents, "initial_value")?.map(Value::from))
}

library_classes! {
    "_io.StringIO": StringIo => Slots {
        new: Some(|_| Memory::make(BuiltinClass::StringIo)),
        init: Some(start_text),
        ..SLOTS
    };
    "_io.BytesIO": BytesIo => Slots {
        new: Some(|_| Memory::make(BuiltinClass::BytesIo)),
        init: Some(|this, arguments| {
            let ([], [contents]) = arguments.bind(&["initial_bytes"])?;
            this.to::<Memory>().start_with(contents)
        }),
        ..SLOTS
    };
}

macro_rules! members {
    ($($class:literal)*) => {$(
        members!($class: isatty false, readable true, seekable true, writable true, flush ());

        natives! { $class:
            fn close(this: Memory, arguments) {
                arguments.none().map(|()| this.is_closed.set(true))
            }

            fn closed(this: Memory, _) {
                Ok(this.is_closed.get())
            }

            fn detach(_this: Memory, _) {
                Outcome::<()>::Err(super::unsupported("detach"))
            }

            fn fileno(_this: Memory, _) {
                Outcome::<()>::Err(super::unsupported("fileno"))
            }

            fn getvalue(this: Memory, arguments) {
                arguments.none()?;
                Ok(this.value_of(this.open()?.all()))
            }

            fn read(this: Memory, arguments) {
                this.read(file::limit(arguments)?)
            }

            fn readline(this: Memory, arguments) {
                Ok(this.value_of(this.line(file::limit(arguments)?)?))
            }

            fn readlines(this: Value, arguments) {
                file::read_lines(this, arguments)
            }

            fn seek(this: Memory, arguments) {
                let (offset, whence) = file::target(arguments)?;
                this.seek(offset, whence)
            }

            fn tell(this: Memory, arguments) {
                arguments.none().and_then(|()| this.seek(0, 1))
            }

            fn truncate(this: Memory, arguments) {
                let ([], [size]) = arguments.unpack()?;
                this.truncate(size)
            }

            fn write(this: Memory, arguments) {
                this.write(arguments.one()?)
            }

            fn writelines(stream: Value, arguments) {
                let this = stream.to::<Memory>().open()?;
                // As in CPython, only text goes through a subclass's `write`.
                let writer = if this.is_text() { stream } else { this.into() };
                file::write_lines(writer, arguments.one()?, |line| this.write(line))
            }

            fn __enter__(this: Value, arguments) {
                arguments.none().and_then(|()| this.to::<Memory>().open()).map(|_| this)
            }

            fn __exit__(this: Value, _) {
                file::close_as_defined(this, || {
                    this.to::<Memory>().is_closed.set(true);
                    Ok(())
                })
            }
        }
    )*};
    ($class:literal: $($name:ident $answer:expr),*) => {
        natives! { $class: $(
            fn $name(this: Memory, arguments) {
                arguments.none().and_then(|()| this.open()).map(|_| $answer)
            }
        )* }
    };
}

members!("_io.StringIO" "_io.BytesIO");

natives! { "_io.StringIO":
    fn encoding(_this: Memory, _) {
        Ok(())
    }

    fn errors(_this: Memory, _) {
        Ok(())
    }

    fn newlines(this: Memory, _) {
        Ok(this.open()?.newline.get().report(this.endings.get()))
    }

    fn line_buffering(_this: Memory, _) {
        Ok(false)
    }
}

natives! { "_io.BytesIO":
    fn getbuffer(this: Memory, arguments) {
        arguments.none().and_then(|()| crate::buffers::view::new(this.open()?.data.get().into()))
    }

    fn read1(this: Memory, arguments) {
        this.read(file::limit(arguments)?)
    }

    fn readinto(this: Memory, arguments) {
        read_into(this, arguments.one()?)
    }

    fn readinto1(this: Memory, arguments) {
        read_into(this, arguments.one()?)
    }
}

/// The bytes, or a copy if they overlap where they are to go, as they can through `getbuffer`.
fn apart(bytes: &[u8], target: std::ops::Range<*const u8>) -> std::borrow::Cow<'_, [u8]> {
    let source = bytes.as_ptr_range();
    let overlaps = source.start < target.end && target.start < source.end;
    if overlaps { bytes.to_vec().into() } else { bytes.into() }
}

fn read_into(memory: Memory, target: Value) -> Outcome<usize> {
    let room = file::room(target)?;
    let bytes = memory.take(Some(room.len()), |rest| rest.len())?.as_bytes();
    let bytes = apart(bytes, room.as_ptr_range());
    room[..bytes.len()].copy_from_slice(&bytes);
    Ok(bytes.len())
}
