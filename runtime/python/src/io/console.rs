//! The standard streams, `print` and `input`.

use super::file::{File, Mode};
use super::text::{Format, TextFile};
use crate::prelude::*;

/// Each has the number of its descriptor.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standard {
    Input,
    Output,
    Error,
}

impl Standard {
    /// The stream that the program started with.
    #[inline]
    pub fn original(self) -> Value {
        static STREAMS: [Root<TextFile>; 3] = [const { Root::new() }; 3];
        STREAMS[self as usize].get_or_init(|| self.open()).into()
    }

    /// What the program has in `sys` now.
    #[inline]
    pub fn current(self) -> Value {
        let name = [literal!("stdin"), literal!("stdout"), literal!("stderr")][self as usize];
        crate::sys::variable(name).unwrap_or_else(|| self.original())
    }

    fn open(self) -> TextFile {
        let name = [literal!("<stdin>"), literal!("<stdout>"), literal!("<stderr>")][self as usize];
        let (letter, spelling) =
            if self == Standard::Input { (b'r', literal!("r")) } else { (b'w', literal!("w")) };
        let file =
            File::new(self as _, name.into(), Mode { letter, is_updating: false }, true, false);
        let is_error = self == Standard::Error;
        let is_unbuffered = std::env::var_os("PYTHONUNBUFFERED").is_some_and(|set| !set.is_empty());
        file.writes_through.set(is_error || is_unbuffered);
        let errors =
            if is_error { literal!("backslashreplace") } else { literal!("surrogateescape") };
        let is_line_buffered = is_error || matches!(file.is_terminal(), Ok(true));
        TextFile::new(file, Some(spelling), Format::standard(errors), is_line_buffered)
            .expect("UTF-8 has no mark to look for")
    }
}

/// Writes `str(value)` to anything that has a `write` method.
#[inline]
fn write(target: Value, value: Value) -> Outcome<()> {
    let Some(file) = target.exact::<TextFile>() else {
        let method = protocol::get_attribute(target, literal!("write"))?;
        return protocol::call(method, &[protocol::str(value)?.into()]).map(drop);
    };
    match value.as_small_int() {
        Some(number) if file.try_append_ascii(itoa::Buffer::new().format(number)) => Ok(()),
        _ => file.append(value.exact().map_or_else(|| protocol::str(value), Ok)?),
    }
}

fn flush(target: Value) -> Outcome<()> {
    match target.exact::<TextFile>() {
        Some(text) => text.file().flush(),
        None => protocol::call_method(target, literal!("flush"), &[]).map(drop),
    }
}

/// The argument `sep` or `end`.
#[inline]
fn punctuation(given: Option<Value>, name: &str, default: Str) -> Outcome {
    match given.and_then(Value::unless_none) {
        Some(text) if text.cast::<Str>().is_some() => Ok(text),
        Some(other) => {
            raise!(TypeError, "{name} must be None or a string, not {}", other.type_name())
        }
        None => Ok(default.into()),
    }
}

natives! { "builtins":
    fn print(arguments) {
        let [separator, end, file, must_flush] = arguments.options(&["sep", "end", "file", "flush"])?;
        let must_flush = must_flush.map_or(Ok(false), protocol::truth)?;
        let target = file.and_then(Value::unless_none).unwrap_or_else(|| Standard::Output.current());
        if target.is_none() {
            return Ok(());
        }
        let separator = punctuation(separator, "sep", literal!(" "))?;
        let end = punctuation(end, "end", literal!("\n"))?;
        for (index, value) in arguments.positional().iter().enumerate() {
            if index > 0 {
                write(target, separator)?;
            }
            write(target, *value)?;
        }
        write(target, end)?;
        match target.exact::<TextFile>() {
            _ if must_flush => flush(target),
            Some(file) => file.settle(|| true),
            None => Ok(()),
        }
    }

    fn input(arguments) {
        let ([], [prompt]) = arguments.unpack()?;
        let (source, target) = (Standard::Input.current(), Standard::Output.current());
        if source.is_none() || target.is_none() {
            return raise!(RuntimeError, "lost sys.{}", if source.is_none() { "stdin" } else { "stdout" });
        }
        prompt.map_or(Ok(()), |prompt| write(target, prompt))?;
        // A real file is flushed when the program has to wait.
        if target.exact::<TextFile>().is_none()
            && let Err(raised) = flush(target)
        {
            crate::exceptions::catch_only(raised, BuiltinClass::Exception)?;
        }
        let line = match source.exact::<TextFile>() {
            Some(file) => Some(file.read_line(None)?),
            None => protocol::call_method(source, literal!("readline"), &[])?.cast(),
        };
        let Some(line) = line else { return raise!(TypeError, "object.readline() returned non-string") };
        match line.len().checked_sub(1) {
            Some(last) if line.units().at(last) == u32::from(b'\n') => Ok(line.substring(0..last)),
            Some(_) => Ok(line),
            None => raise!(EOFError, "EOF when reading a line"),
        }
    }
}
