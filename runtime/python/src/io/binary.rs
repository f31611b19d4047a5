//! The classes of binary files.

use super::file::{self, CLOSED, File, Mode, common_members};
use super::newline::Newline;
use super::unsupported;
use crate::prelude::*;
use crate::text::{Bytes, bytes_argument};

impl File {
    fn file(self) -> File {
        self
    }

    fn check_open(self, message: &str) -> Outcome<()> {
        if self.is_closed() && self.is_buffered() {
            return raise!(ValueError, "{message}");
        }
        self.descriptor().map(drop)
    }

    fn check_readable(self, method: &str) -> Outcome<()> {
        if self.is_closed() {
            self.check_open(&format!("{method} of closed file"))
        } else if !self.mode.is_readable() {
            Err(unsupported(if self.is_buffered() { "read" } else { "File not open for reading" }))
        } else {
            Ok(())
        }
    }

    fn write_value(self, value: Value) -> Outcome<usize> {
        let bytes = bytes_argument(value)?;
        self.check_open("write to closed file")?;
        if !self.mode.is_writable() {
            let message = if self.is_buffered() { "write" } else { "File not open for writing" };
            return Err(unsupported(message));
        }
        self.write(bytes)?;
        if self.writes_through.get() {
            self.flush()?;
        }
        Ok(bytes.len())
    }

    /// An unbuffered file gives what one system call does.
    fn read<'a>(self, limit: Option<usize>) -> Outcome<&'a [u8]> {
        match limit {
            Some(limit) if !self.is_buffered() => self.read_once(limit),
            _ => self.take(usize::MAX, |bytes, _| limit.filter(|limit| *limit <= bytes.len())),
        }
    }

    fn read_once<'a>(self, limit: usize) -> Outcome<&'a [u8]> {
        self.take(limit, |bytes, _| {
            (limit == 0 || !bytes.is_empty()).then(|| bytes.len().min(limit))
        })
    }

    fn read_line(self, limit: usize) -> Outcome<Bytes> {
        self.check_readable("readline")?;
        let line = self.take(1, |bytes, seen| {
            let end = Newline::PLAIN.line_length(&bytes[..bytes.len().min(limit)], seen);
            end.or((bytes.len() >= limit).then_some(limit))
        });
        line.map(Bytes::new)
    }

    fn mode_text(self) -> Str {
        let letter = match self.mode.letter {
            b'w' if self.mode.is_updating => 'r',
            letter => letter.into(),
        };
        Str::new(&format!("{letter}b{}", if self.mode.is_updating { "+" } else { "" }))
    }
}

pub const RAW_SLOTS: Slots = Slots {
    new: Some(|_| Ok(File::blank(Mode { letter: b'r', is_updating: false }, false).into())),
    init: Some(|this, arguments| {
        this.to::<File>().take_over(super::open::open_raw(arguments)?.to())
    }),
    ..SLOTS
};
pub const READER_SLOTS: Slots = buffered::<b'r', false>();
pub const WRITER_SLOTS: Slots = buffered::<b'w', false>();
pub const RANDOM_SLOTS: Slots = buffered::<b'r', true>();

const fn buffered<const LETTER: u8, const IS_UPDATING: bool>() -> Slots {
    Slots {
        new: Some(|_| {
            Ok(File::blank(Mode { letter: LETTER, is_updating: IS_UPDATING }, true).into())
        }),
        init: Some(wrap),
        ..SLOTS
    }
}

fn wrap(this: Value, arguments: Arguments<'_>) -> Outcome<()> {
    let (file, ([raw], [size])) = (this.to::<File>(), arguments.bind(&["raw", "buffer_size"])?);
    if size.map_or(Ok(1), protocol::to_isize)? <= 0 {
        return raise!(ValueError, "buffer size must be strictly positive");
    }
    file.take_over(File::over(raw, Some(file.mode))?)
}

const SLOTS: Slots = Slots {
    subclassable: true,
    get_attribute: Some(|this, name| this.to::<File>().attributes.get(name)),
    set_attribute: Some(|this, name, value| this.to::<File>().attributes.add(this, name, value)),
    repr: Some(|this| {
        let (file, class) = (this.to::<File>(), this.type_name());
        let (name, mode) = (protocol::repr(file.name)?, file.mode_text());
        let owns = if file.owns_descriptor { "True" } else { "False" };
        Ok(Str::new(&match file.is_buffered() {
            true => format!("<{class} name={name}>"),
            false if file.is_closed() => format!("<{class} [closed]>"),
            false => format!("<{class} name={name} mode='{mode}' closefd={owns}>"),
        }))
    }),
    iterate: Some(|this| this.to::<File>().check_open(CLOSED).map(|()| this)),
    next: Some(|this| {
        if this.has_program_class() {
            return file::next_as_defined(this);
        }
        let line = this.to::<File>().read_line(usize::MAX)?;
        Ok((!line.as_slice().is_empty()).then(|| line.into()))
    }),
    ..Slots::NONE
};

macro_rules! binary_members {
    ($($class:literal)*) => {$(
        common_members!($class: File);

        natives! { $class:
            fn mode(this: File, _) {
                Ok(this.mode_text())
            }

            fn peek(this: File, arguments) {
                file::limit(arguments)?;
                this.check_readable("peek")?;
                if this.stream().available().is_empty() {
                    this.read_more(1)?;
                }
                Ok(Bytes::new(this.stream().available()))
            }

            fn raw(this: File, _) {
                Ok(this.foreign.map_or(this.into(), |raw| raw.0))
            }

            fn readall(this: File, arguments) {
                arguments.none().and_then(|()| this.check_readable("read"))?;
                this.read(None).map(Bytes::new)
            }

            fn read(this: File, arguments) {
                let limit = file::limit(arguments)?;
                this.check_readable("read")?;
                this.read(limit).map(Bytes::new)
            }

            fn read1(this: File, arguments) {
                let limit = file::limit(arguments)?;
                this.check_readable("read")?;
                this.read_once(limit.unwrap_or(usize::MAX)).map(Bytes::new)
            }

            fn readinto(this: File, arguments) {
                read_into(this, arguments.one()?, |file, size| file.read(Some(size)))
            }

            fn readinto1(this: File, arguments) {
                read_into(this, arguments.one()?, File::read_once)
            }

            fn closefd(this: File, _) {
                Ok(this.owns_descriptor)
            }

            fn detach(this: File, arguments) {
                arguments.none().and_then(|()| this.flush())?;
                Ok(this.foreign.map_or(this.into(), |raw| raw.0))
            }

            fn readline(this: File, arguments) {
                this.read_line(file::limit(arguments)?.unwrap_or(usize::MAX))
            }

            fn seek(this: File, arguments) {
                let (offset, whence) = file::target(arguments)?;
                this.check_open("seek of closed file")?;
                seek(this, offset, whence)
            }

            fn tell(this: File, arguments) {
                arguments.none().and_then(|()| this.position())
            }
        }
    )*};
}

binary_members!("_io.FileIO" "_io.BufferedReader" "_io.BufferedWriter" "_io.BufferedRandom");

fn seek(file: File, offset: i64, whence: i64) -> Outcome<usize> {
    if !(0..=2).contains(&whence) {
        return raise!(ValueError, "whence value {whence} unsupported");
    } else if file.is_buffered() && !file.is_seekable()? {
        return Err(unsupported("File or stream is not seekable."));
    }
    file.seek(offset, whence as _)
}

fn read_into(
    file: File,
    target: Value,
    read: fn(File, usize) -> Outcome<&'static [u8]>,
) -> Outcome<usize> {
    let size = file::room(target)?.len();
    file.check_readable("readinto")?;
    let bytes = read(file, size)?;
    // Reading may have run Python code, so the room is found again.
    let room = file::room(target)?;
    let count = bytes.len().min(room.len());
    room[..count].copy_from_slice(&bytes[..count]);
    Ok(count)
}
