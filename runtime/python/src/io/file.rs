//! An open file, and what binary and text files do alike.

use std::cell::{Cell, UnsafeCell};
use std::ffi::c_int;
use std::mem::ManuallyDrop;

use super::foreign::Foreign;
use super::stream::Stream;
use super::{retry, unsupported};
use crate::containers::cursor::Cursor;
use crate::containers::header;
use crate::containers::slice::clamped_index;
use crate::numbers::Int;
use crate::prelude::*;
use crate::system::descriptors;

/// A binary file. A text file wraps one, and has no buffer of its own.
#[repr(C)]
pub struct FileObject {
    header: Header,
    /// Closing it frees its buffers.
    stream: ManuallyDrop<UnsafeCell<Stream>>,
    /// What it reads and writes in place of a descriptor. Nothing written to that is held back.
    pub foreign: Option<Foreign>,
    /// Whether it only joins a text file to a foreign stream, and the program does not see it.
    pub is_hidden: bool,
    pub name: Value,
    pub mode: Mode,
    pub owns_descriptor: bool,
    /// Whether each write goes to the descriptor at once.
    pub writes_through: Cell<bool>,
    pub attributes: Attributes,
}

pub type File = Gc<FileObject>;

heap::layout!(FileObject, FileIo | BufferedReader | BufferedWriter | BufferedRandom);

#[derive(Clone, Copy)]
pub struct Mode {
    /// `r`, `w`, `a` or `x`.
    pub letter: u8,
    pub is_updating: bool,
}

impl Mode {
    pub fn is_readable(self) -> bool {
        self.letter == b'r' || self.is_updating
    }

    #[inline(always)]
    pub fn is_writable(self) -> bool {
        self.letter != b'r' || self.is_updating
    }
}

impl FileObject {
    fn new(stream: Stream, name: Value, mode: Mode, is_buffered: bool) -> FileObject {
        let class = match (is_buffered, mode.is_readable(), mode.is_writable()) {
            (false, ..) => BuiltinClass::FileIo,
            (_, true, true) => BuiltinClass::BufferedRandom,
            (_, true, _) => BuiltinClass::BufferedReader,
            _ => BuiltinClass::BufferedWriter,
        };
        FileObject {
            header: header(class),
            stream: ManuallyDrop::new(UnsafeCell::new(stream)),
            foreign: None,
            is_hidden: false,
            name,
            mode,
            owns_descriptor: false,
            writes_through: Cell::new(!is_buffered),
            attributes: Attributes::default(),
        }
    }
}

impl File {
    pub fn new(
        descriptor: c_int,
        name: Value,
        mode: Mode,
        is_buffered: bool,
        owns_descriptor: bool,
    ) -> File {
        let object = FileObject::new(Stream::new(descriptor), name, mode, is_buffered);
        File::register(FileObject { owns_descriptor, ..object })
    }

    /// A file that gives these bytes.
    pub fn in_memory(bytes: Vec<u8>) -> File {
        let mode = Mode { letter: b'r', is_updating: false };
        File::register(FileObject::new(Stream::from_bytes(bytes), Value::NONE, mode, true))
    }

    /// A file over any binary stream. With no mode of its own it is hidden, and takes the stream's.
    pub fn over(stream: Value, mode: Option<Mode>) -> Outcome<File> {
        let (foreign, is_hidden) = (Foreign(stream), mode.is_none());
        let (offered, name) =
            (foreign.mode()?, protocol::find_attribute(stream, literal!("name"))?);
        let mode = mode.unwrap_or(offered);
        if mode.is_readable() && !offered.is_readable() {
            return Err(unsupported("File or stream is not readable."));
        } else if mode.is_writable() && !offered.is_writable() {
            return Err(unsupported("File or stream is not writable."));
        }
        let object = FileObject::new(Stream::new(-1), name.into(), mode, true);
        Ok(File::register(FileObject { foreign: Some(foreign), is_hidden, ..object }))
    }

    /// One that is closed until [`File::take_over`] gives it a stream.
    pub fn blank(mode: Mode, is_buffered: bool) -> File {
        Gc::allocate(FileObject::new(
            Stream::from_bytes(Vec::new()),
            Value::NONE,
            mode,
            is_buffered,
        ))
    }

    /// Becomes `other`, a new file of the same class that is not used again.
    pub fn take_over(self, other: File) -> Outcome<()> {
        self.close()?;
        super::unregister(other);
        self.overwrite(other);
        Ok(super::register(self))
    }

    fn register(object: FileObject) -> File {
        let file = Gc::allocate(object);
        super::register(file);
        file
    }

    /// Must not be held across Python code or another use of the file.
    #[allow(unsafe_code, reason = "a check on each write would cost much of its time")]
    #[inline(always)]
    pub fn stream<'a>(self) -> &'a mut Stream {
        // SAFETY: there is one thread, and callers keep to the rule above.
        unsafe { &mut *self.stream.get() }
    }

    pub fn is_buffered(self) -> bool {
        self.header.class != BuiltinClass::FileIo as u32
    }

    #[inline(always)]
    pub fn is_closed(self) -> bool {
        self.stream().descriptor().is_none()
    }

    /// Raises if the file is closed.
    #[inline(always)]
    pub fn descriptor(self) -> Outcome<c_int> {
        self.stream()
            .descriptor()
            .ok_or_else(|| raised!(ValueError, "I/O operation on closed file"))
    }

    pub fn number(self) -> Outcome<usize> {
        let own = self.descriptor()? as usize;
        self.foreign.map_or(Ok(own), |foreign| foreign.number(literal!("fileno"), &[]))
    }

    pub fn is_terminal(self) -> Outcome<bool> {
        if let Some(foreign) = self.foreign {
            return foreign.says(literal!("isatty"));
        }
        Ok(descriptors::is_terminal(self.descriptor()?))
    }

    pub fn is_seekable(self) -> Outcome<bool> {
        if let Some(foreign) = self.foreign {
            return foreign.says(literal!("seekable"));
        }
        Ok(descriptors::seek(self.descriptor()?, 0, libc::SEEK_CUR).is_ok())
    }

    /// The file must be open for writing.
    #[inline(always)]
    pub fn write(self, bytes: &[u8]) -> Outcome<()> {
        if self.stream().try_write(bytes) { Ok(()) } else { self.write_slowly(bytes) }
    }

    #[inline(never)]
    fn write_slowly(self, mut bytes: &[u8]) -> Outcome<()> {
        if let Some(foreign) = self.foreign {
            if !self.stream().available().is_empty() && self.is_seekable()? {
                self.seek(0, libc::SEEK_CUR)?;
            }
            return foreign.write(bytes);
        }
        while !bytes.is_empty() {
            bytes = &bytes[retry(None, || self.stream().write(bytes))?..];
        }
        Ok(())
    }

    pub fn flush(self) -> Outcome<()> {
        match self.foreign {
            Some(foreign) if !self.is_closed() => foreign.perform(literal!("flush")),
            _ => retry(None, || self.stream().flush()),
        }
    }

    /// Reads until `measure` can tell how many of the bytes in hand are wanted, and takes those;
    /// at the end of the file, takes all. `measure` is also told how many it has seen before.
    /// An unbuffered file is read no more than `step` bytes at a time.
    #[inline(always)]
    pub fn take<'a>(
        self,
        step: usize,
        mut measure: impl FnMut(&[u8], usize) -> Option<usize>,
    ) -> Outcome<&'a [u8]> {
        let mut seen = 0;
        loop {
            let available = self.stream().available();
            if let Some(count) = measure(available, seen) {
                return Ok(self.stream().consume(count));
            }
            seen = available.len();
            if !self.read_more(step)? {
                return Ok(self.stream().consume(self.stream().available().len()));
            }
        }
    }

    /// Gives `false` at the end.
    #[inline(never)]
    pub fn read_more(self, step: usize) -> Outcome<bool> {
        if let Some(foreign) = self.foreign {
            let bytes = if self.is_hidden { foreign.read()? } else { foreign.read_raw()? };
            self.stream().receive(bytes);
            return Ok(!bytes.is_empty());
        }
        super::flush_all();
        let most = if self.is_buffered() { usize::MAX } else { step };
        retry(None, || self.stream().read_more(most))
    }

    pub fn position(self) -> Outcome<usize> {
        self.descriptor()?;
        match self.foreign {
            Some(foreign) => {
                let position = foreign.number(literal!("tell"), &[])?;
                Ok(position.saturating_sub(self.stream().available().len()))
            }
            None => retry(None, || self.stream().position()),
        }
    }

    pub fn seek(self, offset: i64, whence: c_int) -> Outcome<usize> {
        if let Some(foreign) = self.foreign {
            let offset = self.stream().offset_for_source(offset, whence);
            let position = foreign.number(literal!("seek"), &[offset.into(), whence.into()])?;
            self.stream().discard_input();
            return Ok(position);
        }
        super::flush_all();
        retry(None, || self.stream().seek(offset, whence))
    }

    pub fn truncate(self, size: Option<Value>) -> Outcome<i64> {
        let descriptor = self.descriptor()?;
        if !self.mode.is_writable() {
            return Err(unsupported("truncate"));
        }
        let position = self.seek(0, libc::SEEK_CUR)? as i64;
        let size = size.and_then(Value::unless_none).map_or(Ok(position), offset)?;
        if let Some(foreign) = self.foreign {
            return foreign.number(literal!("truncate"), &[size.into()]).map(|_| size);
        }
        retry(None, || descriptors::truncate(descriptor, size)).map(|_| size)
    }

    /// It ends up closed even if the last flush raises.
    pub fn close(self) -> Outcome<()> {
        let flushed = match self.foreign {
            Some(foreign) if !self.is_closed() => foreign.perform(literal!("close")),
            _ => self.flush(),
        };
        super::unregister(self);
        let closed = self.stream().close(self.owns_descriptor);
        flushed?;
        closed.or_else(|error| super::raise_unless_interrupted(&error, None))
    }
}

/// Those that the program has set on a stream, such as `name`.
#[derive(Default)]
pub struct Attributes(Field<Option<Dict>>);

impl Attributes {
    pub fn get(&self, name: Str) -> Outcome<Option<Value>> {
        Ok(self.0.get().and_then(|attributes| attributes.get_name(name)))
    }

    pub fn set(&self, stream: Value, name: Str, value: Option<Value>) -> Outcome<()> {
        let attributes = self.0.get().unwrap_or_else(Dict::new);
        self.0.set(Some(attributes));
        crate::model::descriptors::store_in(attributes, stream, name, value)
    }

    /// A file's methods are called directly, so nothing may hide one.
    pub fn add(&self, file: Value, name: Str, value: Option<Value>) -> Outcome<()> {
        if file.class().lookup(name).is_some() {
            return raise!(
                AttributeError,
                "'{}' object attribute '{name}' is read-only",
                file.type_name()
            );
        }
        self.set(file, name, value)
    }
}

/// The next line for a loop over a subclass's instance, which may have its own `readline`.
#[cold]
pub fn next_as_defined(file: Value) -> Outcome<Option<Value>> {
    let line = protocol::call_method(file, literal!("readline"), &[])?;
    Ok(protocol::truth(line)?.then_some(line))
}

pub fn offset(value: Value) -> Outcome<i64> {
    let class = value.type_name();
    let offset = Int::index(value)?.fit();
    offset.ok_or_else(|| raised!(ValueError, "cannot fit '{class}' into an offset-sized integer"))
}

/// The arguments of `seek`.
pub fn target(arguments: Arguments<'_>) -> Outcome<(i64, i64)> {
    let ([place], [whence]) = arguments.unpack()?;
    Ok((offset(place)?, whence.map_or(Ok(0), offset)?))
}

/// The optional argument that limits a read. Nothing means no limit.
pub fn limit(arguments: Arguments<'_>) -> Outcome<Option<usize>> {
    let ([], [size]) = arguments.unpack()?;
    let Some(size) = size.and_then(Value::unless_none) else { return Ok(None) };
    match clamped_index(size)? {
        Some(size) => Ok(size.try_into().ok()),
        None => raise!(TypeError, "argument should be integer or None, not '{}'", size.type_name()),
    }
}

/// The argument of `readinto`.
pub fn room<'a>(target: Value) -> Outcome<&'a mut [u8]> {
    crate::text::writable_bytes(target).ok_or_else(|| {
        let class = target.type_name();
        raised!(TypeError, "readinto() argument must be read-write bytes-like object, not {class}")
    })
}

pub fn read_lines(file: Value, arguments: Arguments<'_>) -> Outcome<List> {
    let Some(enough) = limit(arguments)?.filter(|hint| *hint > 0) else {
        return List::collect(file);
    };
    let (lines, mut cursor, mut total) = (List::new(), Cursor::new(file)?, 0);
    while total <= enough
        && let Some(line) = cursor.next()?
    {
        total += protocol::length(line)?;
        lines.push(line);
    }
    Ok(lines)
}

pub fn write_lines(
    file: Value,
    lines: Value,
    mut write: impl FnMut(Value) -> Outcome<usize>,
) -> Outcome<()> {
    let mut cursor = Cursor::new(lines)?;
    while let Some(line) = cursor.next()? {
        if file.has_program_class() {
            protocol::call_method(file, literal!("write"), &[line])?;
        } else {
            write(line)?;
        }
    }
    Ok(())
}

/// Calls the `close` of a subclass, and otherwise `close_builtin`.
pub fn close_as_defined(file: Value, close_builtin: impl FnOnce() -> Outcome<()>) -> Outcome<()> {
    let own = crate::numbers::call_override(file, literal!("close"), &[])?;
    if own.is_some() { Ok(()) } else { close_builtin() }
}

/// Exports the members that need only the [`File`], which `$handle` gives by its method `file`.
macro_rules! common_members {
    ($class:literal: $handle:ty) => {
        natives! { $class:
            fn close(this: $handle, arguments) {
                arguments.none().and_then(|()| this.close())
            }

            fn closed(this: $handle, _) {
                Ok(this.file().is_closed())
            }

            fn fileno(this: $handle, arguments) {
                arguments.none().and_then(|()| this.file().number())
            }

            fn flush(this: $handle, arguments) {
                arguments.none()?;
                this.check_open("flush of closed file")?;
                this.file().flush()
            }

            fn isatty(this: $handle, arguments) {
                arguments.none().and_then(|()| this.file().is_terminal())
            }

            fn name(this: $handle, _) {
                Ok(this.file().name)
            }

            fn readable(this: $handle, arguments) {
                arguments.none()?;
                this.file().descriptor().map(|_| this.file().mode.is_readable())
            }

            fn readlines(this: Value, arguments) {
                $crate::io::file::read_lines(this, arguments)
            }

            fn seekable(this: $handle, arguments) {
                arguments.none().and_then(|()| this.file().is_seekable())
            }

            fn truncate(this: $handle, arguments) {
                let ([], [size]) = arguments.unpack()?;
                this.file().truncate(size)
            }

            fn writable(this: $handle, arguments) {
                arguments.none()?;
                this.file().descriptor().map(|_| this.file().mode.is_writable())
            }

            fn write(this: $handle, arguments) {
                this.write_value(arguments.one()?)
            }

            fn writelines(file: Value, arguments) {
                let (this, lines) = (file.to::<$handle>(), arguments.one()?);
                this.check_open($crate::io::file::CLOSED)?;
                $crate::io::file::write_lines(file, lines, |line| this.write_value(line))
            }

            fn __enter__(this: Value, arguments) {
                arguments.none()?;
                this.to::<$handle>().check_open($crate::io::file::CLOSED).map(|()| this)
            }

            fn __exit__(this: Value, _) {
                $crate::io::file::close_as_defined(this, || this.to::<$handle>().close())
            }
        }
    };
}
pub(super) use common_members;

pub const CLOSED: &str = "I/O operation on closed file.";
