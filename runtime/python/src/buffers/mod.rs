//! Memory that is seen as a row of machine numbers: `memoryview` and `array.array`.

mod array;
mod format;
pub mod view;

use self::array::Array;
use self::view::Window;
use crate::prelude::*;

/// The contents of an array or a view, copied if they are not contiguous.
#[inline(never)]
pub fn bytes<'a>(value: Value) -> Option<&'a [u8]> {
    let contents = Window::of(value)?.and_then(Window::contents);
    contents.map_err(|raised| crate::exceptions::catch_only(raised, BuiltinClass::ValueError)).ok()
}

/// The memory of anything that `readinto` may fill. It must not be held while Python code runs.
pub fn writable<'a>(value: Value) -> Outcome<&'a mut [u8]> {
    let window = Window::of(value).transpose()?.filter(|it| !it.is_read_only && it.is_contiguous());
    window.map(Window::memory).unwrap_or_else(|| {
        let class = value.type_name();
        raise!(TypeError, "readinto() argument must be read-write bytes-like object, not {class}")
    })
}
