//! Memory that is seen as a row of machine numbers: `memoryview` and `array.array`.

mod array;
mod format;
mod shape;
pub mod view;

use self::array::Array;
use self::view::Window;
use crate::prelude::*;

/// The contents of an array or a view, copied if they are not contiguous.
#[inline(never)]
pub fn bytes<'a>(value: Value) -> Option<&'a [u8]> {
    unless_released(Window::of(value)?.and_then(Window::contents))
}

/// The memory of a `bytearray`, an array or a view, if it is contiguous and may be changed.
pub fn writable<'a>(value: Value) -> Option<&'a mut [u8]> {
    let window = unless_released(Window::of(value)?)?;
    unless_released((!window.is_read_only && window.is_contiguous()).then(|| window.memory())?)
}

fn unless_released<T>(outcome: Outcome<T>) -> Option<T> {
    outcome.map_err(|raised| crate::exceptions::catch_only(raised, BuiltinClass::Exception)).ok()
}
