//! The names of files, on their way to and from the operating system.

use std::ffi::CString;

use crate::prelude::*;
use crate::text::Bytes;
use crate::text::codecs::{self, Codec, Handler};

/// `os.fspath`.
pub fn of(target: Value) -> Outcome {
    let is_path = |value: Value| value.cast::<Str>().is_some() || value.cast::<Bytes>().is_some();
    if is_path(target) {
        return Ok(target);
    }
    let class = target.type_name();
    match protocol::call_special(target, literal!("__fspath__"), &[])? {
        Some(path) if is_path(path) => Ok(path),
        Some(other) => raise!(
            TypeError,
            "expected {class}.__fspath__() to return str or bytes, not {}",
            other.type_name()
        ),
        None => raise!(TypeError, "expected str, bytes or os.PathLike object, not {class}"),
    }
}

/// Takes what [`of`] gave.
pub fn encode(path: Value) -> Outcome<CString> {
    let bytes = match path.cast::<Str>() {
        Some(text) => codecs::encode(text, Codec::Utf8, Handler::SurrogateEscape)?,
        None => path.to::<Bytes>().as_slice().into(),
    };
    CString::new(bytes).map_err(|_| raised!(ValueError, "embedded null byte"))
}

pub fn decode(bytes: &[u8]) -> Outcome {
    codecs::decode_utf8(bytes, Handler::SurrogateEscape).map(Value::from)
}
