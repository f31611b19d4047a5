//! Values of any format: as numbers, as text, and packed as files and C arrays hold them.

use std::ffi::{CStr, c_char};
use std::io::Write;
use std::ops::{Add, Mul, Sub};
use std::slice;

use davit_diderot_abi::{Format, Scalar, Sequence};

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

/// # Safety
/// There is such a scalar at `place`, as for all that follow.
pub unsafe fn read_number(scalar: Scalar, place: *const u8) -> f64 {
    unsafe {
        match scalar {
            Scalar::Bool => place.read().into(),
            Scalar::Int => place.cast::<i32>().read_unaligned().into(),
            Scalar::Long | Scalar::Address => place.cast::<i64>().read_unaligned() as f64,
            Scalar::Float => place.cast::<f32>().read_unaligned().into(),
            Scalar::Double => place.cast::<f64>().read_unaligned(),
        }
    }
}

pub unsafe fn write_number(scalar: Scalar, place: *mut u8, number: f64) {
    unsafe {
        match scalar {
            Scalar::Bool => place.write((number != 0.0).into()),
            Scalar::Int => place.cast::<i32>().write_unaligned(number as i32),
            Scalar::Long | Scalar::Address => place.cast::<i64>().write_unaligned(number as i64),
            Scalar::Float => place.cast::<f32>().write_unaligned(number as f32),
            Scalar::Double => place.cast::<f64>().write_unaligned(number),
        }
    }
}

/// Appends the components of values, without their padding. Each run is an address and a count.
pub unsafe fn pack(
    format: &Format,
    runs: impl Iterator<Item = (*const u8, usize)>,
    packed: &mut Vec<u8>,
) {
    let (length, stride) = format.row();
    let (rows, bytes) = (format.components() / length, length * format.scalar.bytes());
    for (values, count) in runs {
        for row in 0..count * rows {
            packed.extend(unsafe { slice::from_raw_parts(values.add(row * stride), bytes) });
        }
    }
}

/// The inverse of [`pack`].
pub unsafe fn unpack(format: &Format, packed: &[u8], values: *mut u8) {
    let (length, stride) = format.row();
    for (index, row) in packed.chunks(length * format.scalar.bytes()).enumerate() {
        unsafe { values.add(index * stride).copy_from(row.as_ptr(), row.len()) };
    }
}

/// Appends what `print` shows of a value.
pub unsafe fn show(format: &Format, value: *const u8, text: &mut Vec<u8>) {
    if !format.is_dynamic() {
        return unsafe { show_axes(format, 0, &mut format.offsets(), value, text) };
    }
    let Sequence { elements, length } = unsafe { value.cast::<Sequence>().read() };
    bracket(*b"{}", length, text, |index, text| unsafe {
        show_axes(format, 0, &mut format.offsets(), elements.add(index * format.bytes()), text)
    });
}

unsafe fn show_axes(
    format: &Format,
    axis: usize,
    offsets: &mut impl Iterator<Item = usize>,
    value: *const u8,
    text: &mut Vec<u8>,
) {
    let Some(&extent) = format.shape().get(axis) else {
        return unsafe { show_scalar(format.scalar, value.add(offsets.next().unwrap_or(0)), text) };
    };
    let ends = if axis < format.sequences { *b"{}" } else { *b"[]" };
    bracket(ends, extent, text, |_, text| unsafe {
        show_axes(format, axis + 1, offsets, value, text)
    });
}

fn bracket(
    ends: [u8; 2],
    count: usize,
    text: &mut Vec<u8>,
    mut item: impl FnMut(usize, &mut Vec<u8>),
) {
    text.push(ends[0]);
    for index in 0..count {
        text.extend((index > 0).then_some(b','));
        item(index, text);
    }
    text.push(ends[1]);
}

unsafe fn show_scalar(scalar: Scalar, place: *const u8, text: &mut Vec<u8>) {
    let number = unsafe { read_number(scalar, place) };
    match scalar {
        Scalar::Bool => _ = write!(text, "{}", number != 0.0),
        Scalar::Int => _ = write!(text, "{}", number as i32),
        Scalar::Long => _ = write!(text, "{}", unsafe { place.cast::<i64>().read() }),
        Scalar::Address => {
            text.extend(unsafe { CStr::from_ptr(place.cast::<*const c_char>().read()) }.to_bytes());
        }
        // Its sign depends on the processor.
        _ if number.is_nan() => text.extend(b"nan"),
        Scalar::Float | Scalar::Double => {
            let (mut buffer, digits) = ([0u8; 32], if scalar == Scalar::Float { 9 } else { 17 });
            let (start, size) = (buffer.as_mut_ptr().cast(), buffer.len());
            // SAFETY: the arguments match the pattern.
            let length = unsafe { libc::snprintf(start, size, c"%.*g".as_ptr(), digits, number) };
            text.extend(&buffer[..length as usize]);
        }
    }
}

/// Copies a few whole vectors, for which a call to `memcpy` would be most of the cost.
pub unsafe fn copy_vectors(from: *const u8, to: *mut u8, bytes: usize) {
    for index in 0..bytes / size_of::<u128>() {
        unsafe {
            to.cast::<u128>().add(index).write(from.cast::<u128>().add(index).read_volatile())
        };
    }
}

/// Zeroed memory, aligned for any value.
pub fn zeroed(bytes: usize) -> Vec<u128> {
    vec![0; bytes.div_ceil(size_of::<u128>())]
}
