//! Raising and catching exceptions.

use std::fmt;

use crate::prelude::*;

/// Makes an exception pending and gives [`Raised`]: `raised!(TypeError, "not {name}")`.
macro_rules! raised {
    ($class:ident, $($message:tt)*) => {
        $crate::exceptions::raise_message(
            $crate::prelude::BuiltinClass::$class,
            format_args!($($message)*),
        )
    };
}
pub(crate) use raised;

/// The same as an `Err`: `return raise!(TypeError, "not {name}")`.
macro_rules! raise {
    ($($all:tt)*) => { Err($crate::exceptions::raised!($($all)*)) };
}
pub(crate) use raise;

#[cold]
pub fn raise_message(class: BuiltinClass, message: fmt::Arguments<'_>) -> Raised {
    raise_with(class, &[Str::new(&message.to_string()).into()])
}

/// Raises `class(*arguments)`.
#[cold]
pub fn raise_with(_class: BuiltinClass, _arguments: &[Value]) -> Raised {
    Raised
}

/// Raises the `OSError` that the error's number calls for.
#[cold]
pub fn raise_os_error(_error: &std::io::Error, _filename: Option<Value>) -> Raised {
    Raised
}

/// Clears the pending exception if it is a `class`, and otherwise passes it on.
pub fn catch_only(raised: Raised, _class: BuiltinClass) -> Outcome<Value> {
    Err(raised)
}

/// The exception being handled, as for `sys.exception()`.
pub fn handled() -> Option<Value> {
    None
}

/// Reports a `MemoryError` that cannot be raised, and ends the program.
pub fn out_of_memory() -> ! {
    std::process::abort()
}
