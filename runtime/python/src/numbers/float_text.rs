//! Floats to and from decimal and hexadecimal text.

use std::io::Write;

/// No float has more digits than this after its point, or more significant ones.
const MAX_DIGITS: usize = 1100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Notation {
    /// The fewest digits that read back as the same float.
    Shortest,
    /// With this many digits after the point.
    Fixed(usize),
    Scientific(usize),
    /// With this many significant digits, in whichever notation suits the exponent.
    General(usize),
}

#[derive(Clone, Copy)]
pub struct Style {
    pub notation: Notation,
    /// The `#` flag: keeps the point, and in the general notation the zeros after it.
    pub keep_point: bool,
    /// Ends a whole number with `.0`.
    pub add_zero: bool,
}

impl Style {
    pub const REPR: Style =
        Style { notation: Notation::Shortest, keep_point: false, add_zero: true };
}

/// Appends the magnitude, in lower case.
pub fn write_magnitude(out: &mut Vec<u8>, value: f64, style: Style) {
    let value = value.abs();
    let start = out.len();
    if !value.is_finite() {
        return out.extend_from_slice(if value.is_nan() { b"nan" } else { b"inf" });
    }
    let (exponent, positional_below) = match style.notation {
        Notation::Fixed(decimals) => {
            write_fixed(out, value, decimals);
            return out.extend((style.keep_point && decimals == 0).then_some(b'.'));
        }
        Notation::Shortest => {
            out.extend_from_slice(zmij::Buffer::new().format_finite(value).as_bytes());
            if style.add_zero && (1e-4..1e15).contains(&value) {
                return;
            }
            (reduce_to_digits(out, start), 16)
        }
        Notation::Scientific(decimals) => {
            let exponent = write_digits(out, value, decimals + 1);
            out.resize(start + decimals + 1, b'0');
            (exponent, i64::MIN)
        }
        Notation::General(digits) => {
            let digits = digits.max(1);
            let exponent = write_digits(out, value, digits);
            if style.keep_point {
                out.resize(start + digits, b'0');
            }
            (exponent, digits as i64 - i64::from(style.add_zero))
        }
    };
    let count = out.len() - start;
    if !(-4..positional_below).contains(&exponent) {
        if count > 1 || style.keep_point {
            out.insert(start + 1, b'.');
        }
        out.extend_from_slice(if exponent < 0 { b"e-" } else { b"e+" });
        out.extend((exponent.abs() < 10).then_some(b'0'));
        out.extend_from_slice(itoa::Buffer::new().format(exponent.abs()).as_bytes());
    } else if exponent < 0 {
        let zeros = &b"0.000"[..(1 - exponent) as usize];
        out.extend_from_slice(zeros);
        out[start..].rotate_right(zeros.len());
    } else if count > exponent as usize + 1 {
        out.insert(start + exponent as usize + 1, b'.');
    } else {
        out.resize(start + exponent as usize + 1, b'0');
        out.extend((style.add_zero || style.keep_point).then_some(b'.'));
        out.extend(style.add_zero.then_some(b'0'));
    }
}

/// Appends at most `count` significant digits, and gives the first one's power of ten.
fn write_digits(out: &mut Vec<u8>, value: f64, count: usize) -> i64 {
    let start = out.len();
    if let Some((scaled, decimals)) = scale_to_digits(value, count) {
        out.extend_from_slice(itoa::Buffer::new().format(scaled).as_bytes());
        let exponent = (out.len() - start - 1) as i64 - decimals as i64;
        while out.pop_if(|byte| *byte == b'0').is_some() {}
        return exponent;
    }
    _ = write!(out, "{value:.*e}", count.min(MAX_DIGITS) - 1);
    reduce_to_digits(out, start)
}

/// Leaves only the significant digits of the number from `start` on, or one zero, and gives the
/// first one's power of ten.
fn reduce_to_digits(out: &mut Vec<u8>, start: usize) -> i64 {
    let mut exponent = 0;
    if let Some(mark) = out[start..].iter().rposition(|&byte| byte == b'e') {
        let text = str::from_utf8(&out[start + mark + 1..]);
        exponent = text.ok().and_then(|text| text.parse().ok()).unwrap_or(0);
        out.truncate(start + mark);
    }
    let point = out[start..].iter().position(|&byte| byte == b'.');
    let whole = point.unwrap_or(out.len() - start);
    if point.is_some() {
        out.remove(start + whole);
    }
    let Some(first) = out[start..].iter().position(|&byte| byte != b'0') else {
        out.truncate(start + 1);
        return 0;
    };
    while out.pop_if(|byte| *byte == b'0').is_some() {}
    out.drain(start..start + first);
    exponent + whole as i64 - first as i64 - 1
}

fn write_fixed(out: &mut Vec<u8>, value: f64, decimals: usize) {
    let Some(scaled) = scale(value, decimals) else {
        _ = write!(out, "{value:.*}", decimals.min(MAX_DIGITS));
        return out.resize(out.len() + decimals.saturating_sub(MAX_DIGITS), b'0');
    };
    let mut buffer = itoa::Buffer::new();
    let digits = buffer.format(scaled).as_bytes();
    let (whole, fraction) = digits.split_at(digits.len().saturating_sub(decimals));
    out.extend_from_slice(if whole.is_empty() { b"0" } else { whole });
    if decimals > 0 {
        out.push(b'.');
        out.resize(out.len() + decimals - fraction.len(), b'0');
        out.extend_from_slice(fraction);
    }
}

/// A finite magnitude as a whole number and the power of two that multiplies it.
pub fn decompose(value: f64) -> (u64, i32) {
    let (fraction, biased) = (value.to_bits() & ((1 << 52) - 1), value.to_bits() >> 52 & 0x7ff);
    if biased == 0 { (fraction, -1074) } else { (fraction | 1 << 52, biased as i32 - 1075) }
}

/// The magnitude times a power of ten, rounded half to even, where 128 bits can work it out.
fn scale(value: f64, decimals: usize) -> Option<u64> {
    let (mantissa, exponent) = decompose(value);
    if decimals > 19 || exponent >= 0 {
        return None;
    }
    let product = u128::from(mantissa) * u128::from(10u64.pow(decimals as u32));
    let shift = exponent.unsigned_abs().min(127);
    let is_odd = product >> shift & 1;
    u64::try_from((product + (1 << (shift - 1)) - 1 + is_odd) >> shift).ok()
}

/// The magnitude scaled to `count` digits, or to the power of ten just past them, and by how many
/// places.
fn scale_to_digits(value: f64, count: usize) -> Option<(u64, usize)> {
    let limit = 10u64.checked_pow(count.try_into().ok()?)?;
    // The first digit's power of ten is this or the next.
    let power = (f64::from(decompose(value).1 + 52) * std::f64::consts::LOG10_2).floor() as isize;
    let decimals = (count - 1).checked_add_signed(-power)?;
    match scale(value, decimals)? {
        scaled if scaled <= limit => Some((scaled, decimals)),
        _ => Some((scale(value, decimals.checked_sub(1)?)?, decimals - 1)),
    }
}

/// The float nearest to a finite value rounded, half to even, to this many decimals.
pub fn round_to_decimals(value: f64, decimals: usize) -> f64 {
    let magnitude = match scale(value, decimals) {
        // Both are exact, so the quotient is rounded correctly.
        Some(scaled) if scaled < 1 << 53 => scaled as f64 / 10u64.pow(decimals as u32) as f64,
        _ => format!("{value:.*}", decimals.min(MAX_DIGITS)).parse().unwrap_or(value),
    };
    magnitude.copysign(value)
}

/// Reads a decimal number, an infinity or a NaN that has no spaces or underscores.
pub fn parse(text: &[u8]) -> Option<f64> {
    str::from_utf8(text).ok()?.parse().ok()
}

/// Removes underscores, each of which must lie between two digits.
pub fn without_underscores(text: &[u8]) -> Option<Vec<u8>> {
    let is_digit = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_digit);
    let pieces: Vec<_> = text.split(|&byte| byte == b'_').collect();
    let well_placed = |pair: &[&[u8]]| is_digit(pair[0].last()) && is_digit(pair[1].first());
    pieces.windows(2).all(well_placed).then(|| pieces.concat())
}

/// Whether the text starts with a minus, and what follows its sign.
pub fn split_sign(text: &[u8]) -> (bool, &[u8]) {
    match text {
        [sign @ (b'-' | b'+'), rest @ ..] => (*sign == b'-', rest),
        _ => (false, text),
    }
}

/// What `float.hex` gives for a finite value.
pub fn to_hex(value: f64) -> String {
    let sign = if value.is_sign_negative() { "-" } else { "" };
    match decompose(value) {
        (0, _) => format!("{sign}0x0.0p+0"),
        (mantissa, exponent) => {
            let fraction = mantissa & ((1 << 52) - 1);
            format!("{sign}0x{}.{fraction:013x}p{:+}", mantissa >> 52, exponent + 52)
        }
    }
}

/// Reads a finite number as `float.fromhex` does. One that is too large becomes an infinity.
pub fn parse_hex(text: &[u8]) -> Option<f64> {
    let text = text.to_ascii_lowercase();
    let (negative, text) = split_sign(&text);
    let mut parts = text.strip_prefix(b"0x").unwrap_or(text).splitn(2, |&byte| byte == b'p');
    let mut halves = parts.next()?.splitn(2, |&byte| byte == b'.');
    let (whole, fraction) = (halves.next()?, halves.next().unwrap_or_default());
    let (shrinks, power) = split_sign(parts.next().unwrap_or(b"0"));
    if whole.len() + fraction.len() == 0 || power.is_empty() {
        return None;
    }
    let power = power.iter().try_fold(0, |power: i64, &digit| {
        Some((10 * power + i64::from(char::from(digit).to_digit(10)?)).min(1 << 48))
    })?;
    let mut exponent = if shrinks { -power } else { power } - 4 * fraction.len() as i64;
    let mut mantissa = 0u64;
    for &digit in whole.iter().chain(fraction) {
        let digit = u64::from(char::from(digit).to_digit(16)?);
        if mantissa >> 60 == 0 {
            mantissa = mantissa << 4 | digit;
        } else {
            mantissa |= u64::from(digit != 0);
            exponent += 4;
        }
    }
    let magnitude = compose(mantissa, exponent);
    Some(if negative { -magnitude } else { magnitude })
}

/// The float nearest to `mantissa * 2^exponent`, rounding once even if it is subnormal. A mantissa
/// that was cut short must keep 55 bits, and have its lowest set.
pub fn compose(mantissa: u64, exponent: i64) -> f64 {
    let top = exponent + 64 - i64::from(mantissa.leading_zeros());
    if mantissa == 0 || top < -1075 {
        return 0.0;
    }
    if top > 1024 {
        return f64::INFINITY;
    }
    let last_place = (top - 53).max(-1074);
    let rounded = match last_place - exponent {
        extra @ ..=0 => mantissa << -extra,
        extra => {
            let mantissa = u128::from(mantissa);
            ((mantissa + (1 << (extra - 1)) - 1 + (mantissa >> extra & 1)) >> extra) as u64
        }
    };
    // The leading bit adds one to the exponent field, as does a carry out of the rounding.
    f64::from_bits((((last_place + 1074) as u64) << 52) + rounded)
}

/// Whether its text starts with a minus, which that of a NaN never does.
pub fn has_minus(value: f64) -> bool {
    value.is_sign_negative() && !value.is_nan()
}
