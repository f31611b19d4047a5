//! The native parts of library modules.

mod binascii;
mod bisect;
mod cmath;
mod codecs;
mod csv;
mod deflate;
pub mod deque;
pub mod error;
mod functools;
mod hashlib;
mod heapq;
mod itertools;
mod json;
mod lru_cache;
mod mappings;
mod operator;
#[allow(unsafe_code, reason = "is a table of system calls")]
mod os;
mod packing;
mod random;
mod re;
mod runtime;
mod signal;
mod unicodedata;
mod weakref;

use crate::prelude::*;

/// Whether the value is a number, or can be converted to one.
fn is_number(value: Value) -> bool {
    use BuiltinClass::{Bool, Complex, Float, Int};
    let conversions = [literal!("__index__"), literal!("__int__"), literal!("__float__")];
    match value.payload().builtin_class() {
        Some(class) => matches!(class, Int | Bool | Float | Complex | BuiltinClass::Decimal),
        None => conversions.into_iter().any(|name| value.class().lookup(name).is_some()),
    }
}
