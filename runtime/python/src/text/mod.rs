//! `str`, `bytes`, `bytearray`, their encodings, and formatting.

mod builder;
#[allow(unsafe_code, reason = "owns a layout that compiled code shares")]
mod bytearray;
#[allow(unsafe_code, reason = "owns a layout that compiled code shares")]
mod bytes;
mod case;
pub mod codecs;
mod escapes;
pub mod format;
mod hexadecimal;
mod methods;
mod percent;
mod search;
mod sequence;
#[allow(unsafe_code, reason = "reads whole words around short strings")]
pub mod short;
pub mod specification;
mod split;
#[allow(unsafe_code, reason = "owns a layout that compiled code shares")]
pub mod str;
mod str_class;
mod template;
pub mod unicode;
#[allow(unsafe_code, reason = "views code points as bytes")]
mod units;
mod utf8;
mod view;

pub use self::builder::StrBuilder;
pub use self::bytearray::ByteArray;
pub use self::bytes::{Bytes, bytes_argument, bytes_like, writable_bytes};
pub use self::escapes::character_named;
pub use self::hexadecimal::{decode_hex_pairs, grouped_hexadecimal, hexadecimal};
pub use self::specification::Scanner;
pub use self::str::{Str, str_argument};
pub use self::str_class::ascii;
pub(crate) use self::units::with_slice;
pub use self::units::{Unit, Units, as_wide, copy_bytes, leading};
pub use self::view::{Kind, Text};
use crate::prelude::*;

pub const fn slots(class: BuiltinClass) -> Option<&'static Slots> {
    match class {
        BuiltinClass::Str => Some(&str_class::SLOTS),
        BuiltinClass::Bytes => Some(&bytes::SLOTS),
        BuiltinClass::ByteArray => Some(&bytearray::SLOTS),
        BuiltinClass::StrIterator
        | BuiltinClass::BytesIterator
        | BuiltinClass::ByteArrayIterator => Some(&sequence::ITERATOR_SLOTS),
        _ => None,
    }
}

/// Exports functions of a [`Text`] and its arguments as methods of all three classes.
macro_rules! shared_methods {
    ($($name:ident => $function:expr,)*) => {
        natives! { "str": $(fn $name(this: Str, arguments) { $function(Text::from(this), arguments) })* }
        $crate::text::bytes_methods! { $($name => $function,)* }
    };
}
use shared_methods;

/// The same for `bytes` and `bytearray` alone.
macro_rules! bytes_methods {
    ($($name:ident => $function:expr,)*) => {
        natives! { "bytes": $(fn $name(this: Text, arguments) { $function(this, arguments) })* }
        natives! { "bytearray": $(fn $name(this: Text, arguments) { $function(this, arguments) })* }
    };
}
use bytes_methods;
