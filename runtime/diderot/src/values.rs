//! Values of any format: as numbers, as text, and packed as files and C arrays hold them.

use std::io::Write;
use std::ops::{Add, Mul, Sub};

use davit_diderot_abi::{Format, Scalar};

use crate::system::{self, CText};

/// The type of a program's reals.
pub trait Real:
    Copy
    + Default
    + Send
    + Sync
    + PartialOrd
    + Into<f64>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + 'static
{
    fn round_from(number: f64) -> Self;
}

impl Real for f32 {
    fn round_from(number: f64) -> f32 {
        number as f32
    }
}

impl Real for f64 {
    fn round_from(number: f64) -> f64 {
        number
    }
}

fn first<const COUNT: usize>(bytes: &[u8]) -> [u8; COUNT] {
    *bytes.first_chunk().expect("there is a whole scalar")
}

/// The scalar that `bytes` start with.
pub fn read_number(scalar: Scalar, bytes: &[u8]) -> f64 {
    match scalar {
        Scalar::Bool => bytes[0].into(),
        Scalar::Int => i32::from_le_bytes(first(bytes)).into(),
        Scalar::Long | Scalar::Address => i64::from_le_bytes(first(bytes)) as f64,
        Scalar::Float => f32::from_le_bytes(first(bytes)).into(),
        Scalar::Double => f64::from_le_bytes(first(bytes)),
    }
}

pub fn append_number(scalar: Scalar, number: f64, bytes: &mut Vec<u8>) {
    match scalar {
        Scalar::Bool => bytes.push((number != 0.0).into()),
        Scalar::Int => bytes.extend((number as i32).to_le_bytes()),
        Scalar::Long | Scalar::Address => bytes.extend((number as i64).to_le_bytes()),
        Scalar::Float => bytes.extend((number as f32).to_le_bytes()),
        Scalar::Double => bytes.extend(number.to_le_bytes()),
    }
}

/// Appends the components of runs of values, without their padding.
pub fn pack<'a>(format: &Format, runs: impl Iterator<Item = &'a [u8]>, packed: &mut Vec<u8>) {
    let (length, stride) = format.row();
    let bytes = length * format.scalar.bytes();
    for mut run in runs {
        while let Some(row) = run.split_off(..stride) {
            packed.extend(&row[..bytes]);
        }
    }
}

/// The inverse of [`pack`].
pub fn unpack(format: &Format, packed: &[u8], values: &mut [u8]) {
    let (length, stride) = format.row();
    for (from, to) in packed.chunks(length * format.scalar.bytes()).zip(values.chunks_mut(stride)) {
        to[..from.len()].copy_from_slice(from);
    }
}

/// Finds a string by its address.
type Strings<'a> = &'a dyn Fn(usize) -> CText;

/// Appends what `print` shows of a value, or of the elements of a dynamic sequence.
pub fn show(format: &Format, contents: &[u8], strings: Strings, text: &mut Vec<u8>) {
    let mut values = contents.chunks(format.bytes());
    let count = values.len();
    let mut show_next = |text: &mut Vec<u8>| {
        let value = values.next().unwrap_or_default();
        show_axes(format, 0, &mut format.offsets().map(|offset| &value[offset..]), strings, text)
    };
    if format.is_dynamic() { bracket(*b"{}", count, text, show_next) } else { show_next(text) }
}

fn show_axes<'a>(
    format: &Format,
    axis: usize,
    scalars: &mut impl Iterator<Item = &'a [u8]>,
    strings: Strings,
    text: &mut Vec<u8>,
) {
    let Some(&extent) = format.shape().get(axis) else {
        return show_scalar(format.scalar, scalars.next().unwrap_or_default(), strings, text);
    };
    let ends = if axis < format.sequences { *b"{}" } else { *b"[]" };
    bracket(ends, extent, text, |text| show_axes(format, axis + 1, scalars, strings, text));
}

fn bracket(ends: [u8; 2], count: usize, text: &mut Vec<u8>, mut item: impl FnMut(&mut Vec<u8>)) {
    text.push(ends[0]);
    for index in 0..count {
        text.extend((index > 0).then_some(b','));
        item(text);
    }
    text.push(ends[1]);
}

fn show_scalar(scalar: Scalar, bytes: &[u8], strings: Strings, text: &mut Vec<u8>) {
    let number = read_number(scalar, bytes);
    match scalar {
        Scalar::Bool => _ = write!(text, "{}", number != 0.0),
        Scalar::Int => _ = write!(text, "{}", number as i32),
        Scalar::Long => _ = write!(text, "{}", i64::from_le_bytes(first(bytes))),
        Scalar::Address => text.extend(strings(usize::from_le_bytes(first(bytes))).bytes()),
        // Its sign depends on the processor.
        _ if number.is_nan() => text.extend(b"nan"),
        Scalar::Float => system::write_real(number, 9, text),
        Scalar::Double => system::write_real(number, 17, text),
    }
}
