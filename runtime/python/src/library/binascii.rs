//! The `binascii` module.

use super::error::LibraryError;
use crate::numbers::Int;
use crate::prelude::*;
use crate::text::{Bytes, bytes_argument, bytes_like, grouped_hexadecimal};

static ERROR: LibraryError = LibraryError::new("binascii", "Error", &[BuiltinClass::ValueError]);

const BASE64_DIGITS: &[u8; 64] =
    b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const NOT_A_DIGIT: u8 = 0xff;

static BASE64_VALUES: [u8; 256] = {
    let (mut values, mut value) = ([NOT_A_DIGIT; 256], 0);
    while value < BASE64_DIGITS.len() {
        values[BASE64_DIGITS[value] as usize] = value as u8;
        value += 1;
    }
    values
};

fn ascii_argument(value: Value) -> Outcome<&'static [u8]> {
    match (value.cast().map(Str::as_ascii), bytes_like(value)) {
        (Some(Some(text)), _) => Ok(text.as_bytes()),
        (Some(None), _) => {
            raise!(ValueError, "string argument should contain only ASCII characters")
        }
        (_, Some(bytes)) => Ok(bytes),
        _ => raise!(
            TypeError,
            "argument should be bytes, buffer or ASCII string, not '{}'",
            value.type_name()
        ),
    }
}

fn to_base64(bytes: &[u8], ends_line: bool) -> Outcome<Bytes> {
    let digits = |[a, b, c]: [u8; 3]| {
        let group = u32::from_be_bytes([0, a, b, c]);
        [18, 12, 6, 0].map(|shift| BASE64_DIGITS[(group >> shift & 63) as usize])
    };
    Bytes::try_fill(bytes.len().div_ceil(3) * 4 + usize::from(ends_line), |out| {
        let ((quads, newline), (triples, rest)) =
            (out.as_chunks_mut::<4>(), bytes.as_chunks::<3>());
        quads.iter_mut().zip(triples).for_each(|(quad, &triple)| *quad = digits(triple));
        if let Some(last) = quads.get_mut(triples.len()) {
            *last = digits(std::array::from_fn(|index| rest.get(index).copied().unwrap_or(0)));
            last[rest.len() + 1..].fill(b'=');
        }
        newline.fill(b'\n');
    })
}

/// Unless it is strict, it skips whatever is not a digit.
fn from_base64(text: &[u8], is_strict: bool) -> Outcome<Bytes> {
    let value_of = |byte: u8| u32::from(BASE64_VALUES[usize::from(byte)]);
    let (mut out, mut rest) = (Vec::with_capacity(text.len() / 4 * 3 + 2), text);
    let (mut group, mut digits, mut padding) = (0u32, 0, 0);
    while let Some((&byte, after)) = rest.split_first() {
        if let (0, 0, Some((quad, after))) = (digits, padding, rest.split_first_chunk::<4>())
            && let [a, b, c, d] = quad.map(value_of)
            && (a | b | c | d) < 64
        {
            out.extend_from_slice(&(a << 18 | b << 12 | c << 6 | d).to_be_bytes()[1..]);
            rest = after;
            continue;
        }
        let problem = match (byte, value_of(byte)) {
            (b'=', _) if digits == 0 && rest.len() == text.len() => {
                Some("Leading padding not allowed")
            }
            (b'=', _) if digits == 1 && is_strict => break,
            (b'=', _) => {
                padding += 1;
                (digits == 0 || digits + padding > 4).then_some("Excess padding not allowed")
            }
            (_, 64..) => Some("Only base64 data is allowed"),
            (_, value) => {
                let problem = match padding {
                    0 => None,
                    _ if digits + padding == 4 => Some("Excess data after padding"),
                    _ => Some("Discontinuous padding not allowed"),
                };
                (group, digits, padding) = (group << 6 | value, (digits + 1) % 4, 0);
                out.extend((digits != 1).then_some((group >> ((4 - digits) % 4 * 2)) as u8));
                problem
            }
        };
        if let (Some(problem), true) = (problem, is_strict) {
            return Err(ERROR.raise(problem));
        }
        rest = after;
    }
    match digits {
        1 => Err(ERROR.raise(&format!(
            "Invalid base64-encoded string: number of data characters ({}) cannot be 1 more than a multiple of 4",
            out.len() / 3 * 4 + 1
        ))),
        2 | 3 if digits + padding < 4 => Err(ERROR.raise("Incorrect padding")),
        _ => Ok(Bytes::new(&out)),
    }
}

fn to_hex(arguments: Arguments<'_>) -> Outcome<Bytes> {
    let ([data], [separator, group]) = arguments.bind(&["data", "sep", "bytes_per_sep"])?;
    Ok(Bytes::new(grouped_hexadecimal(bytes_argument(data)?, separator, group)?.units().as_bytes()))
}

fn from_hex(arguments: Arguments<'_>) -> Outcome<Bytes> {
    let (pairs, []) = ascii_argument(arguments.one()?)?.as_chunks() else {
        return Err(ERROR.raise("Odd-length string"));
    };
    let mut decoded = 0;
    let bytes =
        Bytes::try_fill(pairs.len(), |out| decoded = crate::text::decode_hex_pairs(out, pairs))?;
    if decoded == pairs.len() { Ok(bytes) } else { Err(ERROR.raise("Non-hexadecimal digit found")) }
}

fn low_bits(value: Value) -> Outcome<u32> {
    Ok(
        Int::index(value)?
            .bitwise(u64::from(u32::MAX).into(), |left, right| left & right)
            .saturate() as u32,
    )
}

natives! { "binascii":
    fn Error(_) { ERROR.class() }
    fn hexlify(arguments) { to_hex(arguments) }
    fn b2a_hex(arguments) { to_hex(arguments) }
    fn unhexlify(arguments) { from_hex(arguments) }
    fn a2b_hex(arguments) { from_hex(arguments) }

    fn b2a_base64(arguments) {
        let ([data], [ends_line]) = arguments.bind(&["data", "/", "*", "newline"])?;
        let ends_line = ends_line.map_or(Ok(true), protocol::truth)?;
        to_base64(bytes_argument(data)?, ends_line)
    }

    fn a2b_base64(arguments) {
        let ([data], [is_strict]) = arguments.bind(&["data", "/", "*", "strict_mode"])?;
        let is_strict = is_strict.map_or(Ok(false), protocol::truth)?;
        from_base64(ascii_argument(data)?, is_strict)
    }

    fn crc32(arguments) {
        let ([data], [start]) = arguments.unpack()?;
        let mut sum = crc32fast::Hasher::new_with_initial(start.map_or(Ok(0), low_bits)?);
        sum.update(bytes_argument(data)?);
        Ok(sum.finalize())
    }

    fn crc_hqx(arguments) {
        let ([data, start], []) = arguments.unpack()?;
        // The polynomial is x^16 + x^12 + x^5 + 1.
        let append = |sum: u16, &byte: &u8| {
            let top = sum >> 8 ^ u16::from(byte);
            let top = top ^ top >> 4;
            sum << 8 ^ top << 12 ^ top << 5 ^ top
        };
        let start = low_bits(start)? as u16;
        Ok(u32::from(bytes_argument(data)?.iter().fold(start, append)))
    }
}
