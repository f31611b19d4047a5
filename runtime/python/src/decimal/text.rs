//! Reading and writing decimals.

use dashu_int::UBig;

use super::context::Context;
use super::{Decimal, HUGE_EXPONENT, Kind, digits};
use crate::exceptions::catch_only;
use crate::numbers::Int;
use crate::numbers::float_text::split_sign;
use crate::prelude::*;
use crate::text::StrBuilder;
use crate::text::specification::Specification;

/// The number that the digits of the two parts spell.
fn read_digits(first: &[u8], second: &[u8]) -> Option<Int> {
    let all = || first.iter().chain(second);
    if !all().all(u8::is_ascii_digit) {
        return None;
    } else if first.len() + second.len() <= 18 {
        return Some(all().fold(0_i64, |total, digit| 10 * total + i64::from(digit - b'0')).into());
    }
    let text: String = all().copied().map(char::from).collect();
    Some(Int::from_ubig(false, &text.parse().ok()?))
}

pub fn parse(text: &[u8]) -> Option<Decimal> {
    let (is_negative, text) = split_sign(text);
    if text.first()?.is_ascii_alphabetic() {
        let (kind, payload) = match &*text.to_ascii_lowercase() {
            b"inf" | b"infinity" => (Kind::Infinite, Int::ZERO),
            [b'n', b'a', b'n', payload @ ..] => (Kind::Quiet, read_digits(payload, &[])?),
            [b's', b'n', b'a', b'n', payload @ ..] => (Kind::Signaling, read_digits(payload, &[])?),
            _ => return None,
        };
        return Some(Decimal::of_kind(is_negative, payload, 0, kind));
    }
    let mut parts = text.splitn(2, |byte| matches!(byte, b'e' | b'E'));
    let mut mantissa = parts.next()?.splitn(2, |byte| *byte == b'.');
    let (whole, fraction) = (mantissa.next()?, mantissa.next().unwrap_or_default());
    let (is_small, scale) = parts.next().map_or((false, &b"0"[..]), split_sign);
    if scale.is_empty() || whole.is_empty() && fraction.is_empty() {
        return None;
    }
    let scale = (read_digits(scale, &[])?.saturate() as i64).min(HUGE_EXPONENT);
    let exponent = if is_small { -scale } else { scale } - fraction.len() as i64;
    Some(Decimal::of_kind(is_negative, read_digits(whole, fraction)?, exponent, Kind::Finite))
}

pub fn write_digits(out: &mut Vec<u8>, number: &UBig) {
    match u128::try_from(number) {
        Ok(word @ ..=0xffff_ffff_ffff_ffff) => {
            out.extend_from_slice(itoa::Buffer::new().format(word as u64).as_bytes())
        }
        Ok(small) => out.extend_from_slice(itoa::Buffer::new().format(small).as_bytes()),
        Err(_) => Int::from_ubig(false, number).write_any_decimal(out),
    }
}

fn write_name(out: &mut Vec<u8>, number: Decimal) {
    out.extend_from_slice(["", "Infinity", "NaN", "sNaN"][number.kind as usize].as_bytes());
    if !number.coefficient.is_zero() {
        write_digits(out, &number.digits());
    }
}

/// Puts the point `point` digits from their start, and gives where it is or would be.
fn write_with_point(out: &mut StrBuilder, number: &UBig, point: i64) -> Outcome<usize> {
    let start = out.tail().len();
    out.push_repeated('0'.into(), (1 - point).max(0) as usize)?;
    write_digits(out.tail(), number);
    let (place, end) = (start + point.max(1) as usize, out.tail().len());
    out.push_repeated('0'.into(), place.saturating_sub(end))?;
    if place < end {
        out.tail().insert(place, b'.');
    }
    Ok(place)
}

fn write_exponent(out: &mut StrBuilder, is_capital: bool, exponent: i64) {
    out.push_str(if is_capital { "E" } else { "e" });
    out.push_str(if exponent < 0 { "" } else { "+" });
    out.push_str(itoa::Buffer::new().format(exponent));
}

pub fn show(number: Decimal, context: Context, is_engineering: bool) -> Outcome<Str> {
    let mut out = StrBuilder::new();
    out.tail().extend(number.is_negative.then_some(b'-'));
    if !number.is_finite() {
        write_name(out.tail(), number);
        return Ok(out.finish());
    }
    let natural = number.adjusted() + 1;
    let point = match () {
        () if number.exponent <= 0 && natural > -6 => natural,
        () if !is_engineering => 1,
        () if number.is_zero() => (natural + 1).rem_euclid(3) - 1,
        () => (natural - 1).rem_euclid(3) + 1,
    };
    write_with_point(&mut out, &number.digits(), point)?;
    if point != natural {
        write_exponent(&mut out, context.capitals.get() != 0, natural - point);
    }
    Ok(out.finish())
}

pub fn format(this: Value, template: Str) -> Outcome<Str> {
    let (number, context) = (this.to::<Decimal>(), Context::of(None)?);
    let refuse = || raised!(ValueError, "invalid format string");
    let mut specification =
        Specification::read(template.units(), this, false).map_err(|raised| {
            catch_only(raised, BuiltinClass::ValueError).map_or(Raised, |_| refuse())
        })?;
    let letter = match specification.letter() {
        None if context.capitals.get() != 0 => b'G',
        None | Some(b'n') => b'g',
        Some(letter @ (b'e' | b'E' | b'f' | b'F' | b'g' | b'G' | b'%')) => letter,
        Some(_) => return Err(refuse()),
    };
    let (style, mut out) = (letter.to_ascii_lowercase(), StrBuilder::new());
    let digits = if number.is_finite() {
        let (coefficient, exponent) = rounded(number, context, style, specification.precision)?;
        let is_negative =
            number.is_negative && !(specification.no_negative_zero && coefficient.is_zero());
        out.tail().extend(specification.sign_of(is_negative));
        let (start, natural) = (out.tail().len(), exponent + digits::count(&coefficient));
        let point = match specification.precision {
            Some(places) if style == b'e' && coefficient.is_zero() => 1 - places as i64,
            _ if style == b'e' || style == b'g' && (exponent > 0 || natural <= -6) => 1,
            _ => natural,
        };
        let end = write_with_point(&mut out, &coefficient, point)?;
        let has_bare_point = specification.alternate && end == out.tail().len();
        out.tail().extend(has_bare_point.then_some(b'.'));
        if style == b'e' || point != natural {
            write_exponent(&mut out, letter.is_ascii_uppercase(), natural - point);
        }
        start..end
    } else {
        if specification.fill == '0'.into() && template.units().byte(1) != Some(b'=') {
            specification = Specification {
                width: specification.width,
                sign: specification.sign,
                ..Specification::PLAIN
            };
        }
        out.tail().extend(specification.sign_of(number.is_negative));
        let start = out.tail().len();
        write_name(out.tail(), number);
        start..start
    };
    out.tail().extend((style == b'%').then_some(b'%'));
    specification.finish_number(&mut out, 0, digits, 3)?;
    Ok(out.finish())
}

/// The coefficient and the exponent that a format shows.
fn rounded(
    number: Decimal,
    context: Context,
    style: u8,
    precision: Option<usize>,
) -> Outcome<(UBig, i64)> {
    let (shift, is_fixed) = (if style == b'%' { 2 } else { 0 }, matches!(style, b'f' | b'%'));
    let scaled = |exponent| number.rescale(exponent, context.rounding.get()).map(|it| it.0);
    match precision.map(|places| (places as i64).min(HUGE_EXPONENT)) {
        Some(places) if is_fixed => Ok((scaled(-places - shift)?, -places)),
        Some(places) if !number.is_zero() => {
            let length = digits::count(&number.digits());
            let figures = if style == b'e' { places + 1 } else { places.clamp(1, length) };
            let exponent = number.exponent + length - figures;
            let coefficient = scaled(exponent)?;
            let has_carried = digits::count(&coefficient) > figures;
            Ok(if has_carried {
                (coefficient / 10_u8, exponent + 1)
            } else {
                (coefficient, exponent)
            })
        }
        _ if is_fixed && number.is_zero() => Ok((UBig::ZERO, (number.exponent + shift).min(0))),
        _ => Ok((number.digits(), number.exponent + shift)),
    }
}
