//! The builtin `open`.

use std::ffi::c_int;

use super::file::{File, Mode};
use super::text::{Format, TextFile};
use super::{flush_all, path, retry, with_descriptor};
use crate::exceptions::raise_os_error;
use crate::numbers::Int;
use crate::prelude::*;
use crate::system::descriptors;
use crate::text::str_argument;

natives! { "builtins":
    fn open(arguments) {
        open(arguments)
    }
}

fn open(arguments: Arguments<'_>) -> Outcome {
    let ([target], [mode, buffering, encoding, errors, newline, closefd, opener]) = arguments
        .bind(&[
            "file",
            "mode",
            "buffering",
            "encoding",
            "errors",
            "newline",
            "closefd",
            "opener",
        ])?;
    let spelling =
        mode.map_or(Ok(literal!("r")), |mode| str_argument(mode, "open", "argument 'mode'"))?;
    let buffering = buffering.map_or(Ok(-1), protocol::to_isize)?;
    let owns_descriptor = closefd.map_or(Ok(true), protocol::truth)?;
    let name = if target.cast::<Int>().is_some() { target } else { path::of(target)? };
    let (mode, is_binary) = parse_mode(spelling)?;
    let for_text = [encoding, errors, newline];
    let format = Format::DEFAULT.with("open", for_text)?;
    let given = for_text.iter().position(|given| given.and_then(Value::unless_none).is_some());
    if let (true, Some(index)) = (is_binary, given) {
        let which = ["an encoding", "an errors", "a newline"][index];
        return raise!(ValueError, "binary mode doesn't take {which} argument");
    } else if buffering == 0 && !is_binary {
        return raise!(ValueError, "can't have unbuffered text I/O");
    }

    let descriptor = match name.cast::<Int>() {
        Some(number) => as_descriptor(number)?,
        None if !owns_descriptor => {
            return raise!(ValueError, "Cannot use closefd=False with file name");
        }
        None => open_path(name, mode, opener.and_then(Value::unless_none))?,
    };
    let file = File::new(descriptor, name, mode, buffering != 0, owns_descriptor);
    prepare(file, descriptor)?;
    if is_binary {
        return Ok(Value::from(file));
    }
    let is_line_buffered = buffering == 1 || buffering < 0 && file.is_terminal()?;
    Ok(TextFile::new(file, Some(spelling), format, is_line_buffered)?.into())
}

/// `io.FileIO(...)`.
pub fn open_raw(arguments: Arguments<'_>) -> Outcome {
    let ([target], [mode, closefd, opener]) =
        arguments.bind(&["file", "mode", "closefd", "opener"])?;
    let mode =
        mode.map_or(Ok(literal!("r")), |mode| str_argument(mode, "FileIO", "argument 'mode'"))?;
    let mode = Str::new(&(mode.to_utf8().replace('b', "") + "b")).into();
    let (none, closefd) = (Value::NONE, closefd.unwrap_or(Value::TRUE));
    open(Arguments::new(&[target, mode, 0.into(), none, none, none, closefd, opener.into()], None))
}

/// Also gives whether it is binary.
fn parse_mode(spelling: Str) -> Outcome<(Mode, bool)> {
    let letters = spelling.as_ascii().unwrap_or("?").as_bytes();
    let is_new = |(at, letter)| b"rwaxtb+".contains(letter) && !letters[..at].contains(letter);
    if !letters.iter().enumerate().all(is_new) {
        return raise!(ValueError, "invalid mode: '{spelling}'");
    } else if letters.contains(&b't') && letters.contains(&b'b') {
        return raise!(ValueError, "can't have text and binary mode at once");
    }
    let mut kinds = letters.iter().filter(|letter| b"rwax".contains(letter));
    match (kinds.next(), kinds.next()) {
        (Some(&letter), None) => {
            Ok((Mode { letter, is_updating: letters.contains(&b'+') }, letters.contains(&b'b')))
        }
        (None, _) => raise!(
            ValueError,
            "Must have exactly one of create/read/write/append mode and at most one plus"
        ),
        _ => raise!(ValueError, "must have exactly one of create/read/write/append mode"),
    }
}

fn as_descriptor(number: Int) -> Outcome<c_int> {
    match number.fit() {
        Some(descriptor @ 0..) => Ok(descriptor),
        Some(_) => raise!(ValueError, "negative file descriptor"),
        None => raise!(TypeError, "expected str, bytes or os.PathLike object, not int"),
    }
}

fn open_path(name: Value, mode: Mode, opener: Option<Value>) -> Outcome<c_int> {
    let access = match (mode.is_readable(), mode.is_writable()) {
        (true, true) => libc::O_RDWR,
        (true, _) => libc::O_RDONLY,
        _ => libc::O_WRONLY,
    };
    let creation = match mode.letter {
        b'w' => libc::O_CREAT | libc::O_TRUNC,
        b'a' => libc::O_CREAT | libc::O_APPEND,
        b'x' => libc::O_CREAT | libc::O_EXCL,
        _ => 0,
    };
    let flags = access | creation | libc::O_CLOEXEC;
    let path = path::encode(name)?;
    flush_all();
    if let Some(opener) = opener {
        return as_descriptor(Int::index(protocol::call(opener, &[name, flags.into()])?)?);
    }
    retry(Some(name), || with_descriptor(|| descriptors::open(&path, flags)))
}

/// Refuses a directory, and moves to the end for appending.
fn prepare(file: File, descriptor: c_int) -> Outcome<()> {
    let error = match descriptors::status(descriptor) {
        Ok(status) if status.st_mode & libc::S_IFMT == libc::S_IFDIR => {
            std::io::Error::from_raw_os_error(libc::EISDIR)
        }
        Ok(_) if file.mode.letter == b'a' && file.is_seekable()? => {
            return file.seek(0, libc::SEEK_END).map(drop);
        }
        Ok(_) => return Ok(()),
        Err(error) => error,
    };
    let path = Some(file.name).filter(|name| name.cast::<Int>().is_none());
    super::unregister(file);
    _ = file.stream().close(path.is_some());
    Err(raise_os_error(&error, path))
}
