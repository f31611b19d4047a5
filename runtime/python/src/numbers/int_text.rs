//! Integers to and from text, and the limit on the digits of such a conversion.

use std::borrow::Cow;
use std::io::Write;

use dashu_int::UBig;

use super::float_text::split_sign;
use super::{Int, limbs};
use crate::prelude::*;
use crate::state::Global;
use crate::text::{Text, Units, bytes_like, unicode};

/// The most digits in a base that is not a power of two, or 0 for no limit.
static MAX_DIGITS: Global<usize> = Global::new(4300);
const LOWEST_MAX_DIGITS: isize = 640;
const ADVICE: &str = "use sys.set_int_max_str_digits() to increase the limit";

natives! { "sys":
    fn get_int_max_str_digits(arguments) {
        arguments.none().map(|()| MAX_DIGITS.get())
    }

    fn set_int_max_str_digits(arguments) {
        let ([limit], []) = arguments.bind(&["maxdigits"])?;
        match protocol::to_isize(limit)? {
            limit @ (0 | LOWEST_MAX_DIGITS..) => MAX_DIGITS.set(limit as usize),
            _ => return raise!(ValueError, "maxdigits must be >= 640 or 0 for unlimited"),
        }
        Ok(())
    }
}

fn limit_exceeded_by(digits: usize) -> Option<usize> {
    Some(MAX_DIGITS.get()).filter(|&limit| limit != 0 && digits > limit)
}

/// Up to this many limbs, which are fewer digits than any limit, plain division is the fastest.
const SHORT: usize = 32;

fn write_short_decimal(out: &mut Vec<u8>, magnitude: &[u64]) {
    const DIGITS: usize = 19;
    let (mut rest, mut length, mut groups, mut count) =
        ([0; SHORT], magnitude.len(), [0; SHORT + 1], 0);
    rest[..length].copy_from_slice(magnitude);
    while length > 1 {
        let dividend = rest;
        groups[count] =
            limbs::divide_by_limb(&dividend[..length], 10u64.pow(DIGITS as u32), |at, limb| {
                rest[at] = limb
            });
        (length, count) = (limbs::trimmed(&rest[..length]).len(), count + 1);
    }
    let mut buffer = itoa::Buffer::new();
    out.extend_from_slice(buffer.format(rest[0]).as_bytes());
    for &group in groups[..count].iter().rev() {
        let digits = buffer.format(group).as_bytes();
        out.resize(out.len() + DIGITS - digits.len(), b'0');
        out.extend_from_slice(digits);
    }
}

impl Int {
    /// Appends the digits of its magnitude in base 2, 8, 10 or 16.
    pub fn write_digits(self, out: &mut Vec<u8>, radix: u32) -> Outcome<()> {
        let magnitude = self.magnitude();
        let bits = limbs::bit_length(&magnitude);
        match *magnitude {
            [] => out.push(b'0'),
            _ if radix == 8 => {
                let digit = |at: u64| b'0' + (limbs::bits_at(&magnitude, 3 * at) & 7) as u8;
                out.extend((0..bits.div_ceil(3)).rev().map(digit));
            }
            _ if radix != 10 => {
                let (start, step) = (out.len(), radix.ilog2());
                out.resize(start + bits.div_ceil(step.into()) as usize, 0);
                for (places, mut limb) in
                    out[start..].rchunks_mut(64 / step as usize).zip(magnitude.iter().copied())
                {
                    for place in places.iter_mut().rev() {
                        *place = b"0123456789abcdef"[(limb & u64::from(radix - 1) & 15) as usize];
                        limb >>= step;
                    }
                }
            }
            [limb] => out.extend_from_slice(itoa::Buffer::new().format(limb).as_bytes()),
            _ if magnitude.len() <= SHORT => write_short_decimal(out, &magnitude),
            _ => {
                let start = out.len();
                let fewest_digits = (bits * 3 / 10) as usize;
                if limit_exceeded_by(fewest_digits).is_none() {
                    _ = write!(out, "{}", self.to_ubig());
                }
                if let Some(limit) = limit_exceeded_by(fewest_digits.max(out.len() - start)) {
                    return raise!(
                        ValueError,
                        "Exceeds the limit ({limit} digits) for integer string conversion; {ADVICE}"
                    );
                }
            }
        }
        Ok(())
    }

    /// With a sign, and a prefix such as `0x`.
    pub fn to_str(self, radix: u32, prefix: &str) -> Outcome<Str> {
        if let (Some(small), 10) = (self.as_small(), radix) {
            let mut digits = itoa::Buffer::new();
            return Ok(Str::from_units(Units::Ascii(digits.format(small).as_bytes())));
        }
        let mut out = crate::text::StrBuilder::new();
        out.tail().extend(self.is_negative().then_some(b'-'));
        out.push_str(prefix);
        self.write_digits(out.tail(), radix)?;
        Ok(out.finish())
    }
}

/// A string or bytes as ASCII, with every script's digits translated and no surrounding space.
#[inline]
pub fn numeric_text(value: Value) -> Option<Cow<'static, [u8]>> {
    let Some(string) = value.cast::<Str>() else {
        return bytes_like(value).map(|bytes| Text::trim_bytes(bytes).into());
    };
    if let Some(text) = string.as_ascii() {
        return Some(Text::trim_bytes(text.as_bytes()).into());
    }
    let translate = |code| match code {
        ..0x80 => code as u8,
        _ if unicode::is_space(code) => b' ',
        _ => unicode::decimal_value(code).map_or(b'?', |digit| b'0' + digit),
    };
    let text: Vec<u8> = string.units().iter().map(translate).collect();
    Some(Text::trim_bytes(&text).to_vec().into())
}

/// Gives nothing for an invalid literal. Base 0 takes the base from the prefix.
#[inline]
pub fn parse(text: &[u8], base: u32) -> Outcome<Option<Int>> {
    let (negative, digits) = split_sign(text);
    if base == 10 && matches!(digits.len(), 1..=19) {
        let append = |sum: u64, digit: &u8| {
            digit.is_ascii_digit().then(|| 10 * sum + u64::from(digit - b'0'))
        };
        if let Some(size) = digits.iter().try_fold(0, append) {
            return Ok(Some(Int::from_double_limb(negative, size.into())));
        }
    }
    parse_any(negative, digits, base)
}

fn parse_any(negative: bool, text: &[u8], base: u32) -> Outcome<Option<Int>> {
    let prefixed = match text {
        [b'0', b'b' | b'B', ..] => 2,
        [b'0', b'o' | b'O', ..] => 8,
        [b'0', b'x' | b'X', ..] => 16,
        _ => 0,
    };
    let (radix, text) = match base {
        _ if prefixed != 0 && (base == 0 || base == prefixed) => {
            (prefixed, text[2..].strip_prefix(b"_").unwrap_or(&text[2..]))
        }
        0 if text.starts_with(b"0") && text.iter().any(|byte| !b"0_".contains(byte)) => {
            return Ok(None);
        }
        0 => (10, text),
        _ => (base, text),
    };
    let (mut digits, mut after_digit, mut machine) = (0, false, Some(0u64));
    for &byte in text {
        match char::from(byte).to_digit(radix) {
            Some(digit) => {
                let append = |sum: u64| sum.checked_mul(radix.into())?.checked_add(digit.into());
                (digits, after_digit, machine) = (digits + 1, true, machine.and_then(append));
            }
            None if byte == b'_' && after_digit => after_digit = false,
            None => return Ok(None),
        }
    }
    if !after_digit {
        return Ok(None);
    }
    if let Some(limit) = limit_exceeded_by(digits).filter(|_| !radix.is_power_of_two()) {
        return raise!(
            ValueError,
            "Exceeds the limit ({limit} digits) for integer string conversion: \
             value has {digits} digits; {ADVICE}"
        );
    }
    if let Some(size) = machine {
        return Ok(Some(Int::from_double_limb(negative, size.into())));
    }
    let size = str::from_utf8(text).ok().and_then(|text| UBig::from_str_radix(text, radix).ok());
    Ok(size.map(|size| Int::from_ubig(negative, &size)))
}
