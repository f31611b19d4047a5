//! Values on their way to and from C.

mod hosted;

use std::ffi::{CStr, c_char};

use davit_python_abi::foreign::{CType, FLOAT32_OVERFLOW};

use crate::io;
use crate::numbers::Int;
use crate::prelude::*;
use crate::text::{Bytes, bytes_like};

/// An address in the result keeps what it points into alive.
fn to_words(value: Value, kind: CType, subject: Str) -> Outcome<[u64; 2]> {
    let mismatch =
        |wanted| raised!(TypeError, "{subject} must be {wanted}, not {}", value.type_name());
    let overflow = |room| raised!(OverflowError, "{subject} does not fit in {room}");
    let int = || value.cast::<Int>().ok_or_else(|| mismatch("int"));
    let word = match kind {
        CType::Void => 0,
        CType::Bool => value.as_bool().ok_or_else(|| mismatch("bool"))?.into(),
        CType::Int32 => int()?.fit::<i32>().ok_or_else(|| overflow("32 bits"))? as u64,
        CType::Int64 => int()?.fit::<i64>().ok_or_else(|| overflow("64 bits"))? as u64,
        CType::Float32 | CType::Float64 => {
            let from_int = || value.cast::<Int>().ok_or_else(|| mismatch("float"))?.to_f64();
            let float = value.cast::<f64>().map_or_else(from_int, Ok)?;
            if kind == CType::Float32 && float.is_finite() && float.abs() >= FLOAT32_OVERFLOW {
                return Err(overflow("a 32-bit float"));
            }
            float.to_bits()
        }
        CType::Str => {
            let text = value.cast::<Str>().ok_or_else(|| mismatch("str"))?.encode_utf8()?;
            if text.contains(&0) {
                return raise!(ValueError, "{subject} has a null character");
            }
            let ended = Bytes::new(&[&text[..], &[0]].concat());
            return Ok([ended.as_slice().as_ptr() as u64, text.len() as u64 + 1]);
        }
        CType::Bytes => {
            let bytes = bytes_like(value).ok_or_else(|| mismatch("bytes"))?;
            return Ok([bytes.as_ptr() as u64, bytes.len() as u64]);
        }
    };
    Ok([word, 0])
}

/// A NaN from C may have a payload that would pass for another value.
fn float_from(bits: u64) -> Value {
    let float = f64::from_bits(bits);
    (if float.is_nan() { f64::NAN } else { float }).into()
}

routines! {
    fn to_c(value: Value, kind: CType, subject: Str, words: *mut [u64; 2]) -> Outcome<()> {
        let converted = to_words(value, kind, subject)?;
        // SAFETY: compiled code passes room for two words.
        unsafe { words.write(converted) };
        Ok(())
    }

    fn from_c(kind: CType, first: u64, second: u64) -> Outcome {
        Ok(match kind {
            CType::Void => Value::NONE,
            CType::Bool => (first != 0).into(),
            CType::Int32 | CType::Int64 => (first as i64).into(),
            CType::Float32 | CType::Float64 => float_from(first),
            CType::Bytes if second == 0 => Bytes::new(&[]).into(),
            CType::Str | CType::Bytes if first == 0 => Value::NONE,
            // SAFETY: the program's annotation promises a C string.
            CType::Str => Str::from_utf8(unsafe { CStr::from_ptr(first as *const c_char) }.to_bytes())?.into(),
            // SAFETY: the program's annotation promises that many bytes.
            CType::Bytes => Bytes::new(unsafe { std::slice::from_raw_parts(first as *const u8, second as usize) }).into(),
        })
    }

    fn flush_files() {
        io::flush_all();
    }

    fn damaged_node() -> Outcome {
        raise!(ValueError, "the memory of the node has been replaced")
    }
}
