//! `OSError` and its subclasses.

use std::io;

use super::{Exception, raise_with};
use crate::model::cache;
use crate::model::class::Class;
use crate::model::instance::Instance;
use crate::prelude::*;

/// Raises the `OSError` that the error's number calls for.
#[cold]
pub fn raise_os_error(error: &io::Error, filename: Option<Value>) -> Raised {
    if let Err(interrupted) = crate::signals::check() {
        return interrupted;
    }
    let Some(number) = error.raw_os_error() else { return raised!(OSError, "{error}") };
    let message = crate::system::describe_error(number);
    let arguments = [number.into(), Value::from(&*message), filename.into()];
    raise_with(BuiltinClass::OSError, &arguments[..2 + usize::from(filename.is_some())])
}

/// The class that calling `class` gives: `OSError` itself picks a subclass by the error's number.
pub fn refine(class: Class, arguments: &[Value]) -> Class {
    let number = match arguments {
        [number, _, ..] if class.id == BuiltinClass::OSError as u32 => number.as_small_int(),
        _ => return class,
    };
    Class::builtin(match number.and_then(|number| i32::try_from(number).ok()).unwrap_or(0) {
        libc::EAGAIN | libc::EALREADY | libc::EINPROGRESS => BuiltinClass::BlockingIOError,
        libc::ECHILD => BuiltinClass::ChildProcessError,
        libc::EPIPE | libc::ESHUTDOWN => BuiltinClass::BrokenPipeError,
        libc::ECONNABORTED => BuiltinClass::ConnectionAbortedError,
        libc::ECONNREFUSED => BuiltinClass::ConnectionRefusedError,
        libc::ECONNRESET => BuiltinClass::ConnectionResetError,
        libc::EEXIST => BuiltinClass::FileExistsError,
        libc::ENOENT => BuiltinClass::FileNotFoundError,
        libc::EINTR => BuiltinClass::InterruptedError,
        libc::EISDIR => BuiltinClass::IsADirectoryError,
        libc::ENOTDIR => BuiltinClass::NotADirectoryError,
        libc::EACCES | libc::EPERM => BuiltinClass::PermissionError,
        libc::ESRCH => BuiltinClass::ProcessLookupError,
        libc::ETIMEDOUT => BuiltinClass::TimeoutError,
        _ => BuiltinClass::OSError,
    })
}

/// The arguments are the number, its text, a file's name, a number for Windows, and another name.
pub fn init(exception: Exception, arguments: &[Value]) {
    let [number, text, files @ ..] = arguments else { return };
    if files.len() > 3 {
        return;
    }
    exception.set_detail(literal!("errno"), *number);
    exception.set_detail(literal!("strerror"), *text);
    let is_blocked = Value::from(exception).is_instance(BuiltinClass::BlockingIOError);
    if let Some(count) = files.first().filter(|it| is_blocked && it.as_small_int().is_some()) {
        let name = literal!("characters_written");
        Instance::of(exception.into()).inspect(|it| {
            it.store(name, cache::find(Value::from(exception).class_id(), name), *count)
        });
    } else if let Some(file) = files.first().filter(|file| !file.is_none()) {
        exception.set_detail(literal!("filename"), *file);
        exception.set_detail(literal!("filename2"), files.get(2).copied().into());
        exception.set_arguments(&arguments[..2]);
    }
}

pub fn describe(exception: Exception) -> Outcome<Option<String>> {
    let (number, text) =
        (exception.detail(literal!("errno")), exception.detail(literal!("strerror")));
    let file = |name| exception.detail(name).and_then(Value::unless_none);
    if number.zip(text).is_none() && file(literal!("filename")).is_none() {
        return Ok(None);
    }
    let mut message =
        format!("[Errno {}] {}", protocol::str(number.into())?, protocol::str(text.into())?);
    for (separator, name) in [(":", literal!("filename")), (" ->", literal!("filename2"))] {
        let Some(file) = file(name) else { break };
        message += &format!("{separator} {}", protocol::repr(file)?);
    }
    Ok(Some(message))
}
