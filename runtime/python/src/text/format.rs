//! `format`, and the fields of f-strings: what a specification means for each builtin class.

use davit_python_abi::operators::Conversion;

use super::specification::{Align, Specification};
use super::{StrBuilder, Units, str_argument, str_class, unicode};
use crate::numbers::float_text::{self, Notation, Style};
use crate::numbers::int_text::short_decimal;
use crate::numbers::{Complex, Int};
use crate::prelude::*;

/// For a longer string it pays to ask first whether formatting would change it.
const LONGEST_COPIED: usize = 100;

routines! {
    fn format_value(value: Value, conversion: Conversion, specification: Option<Str>) -> Outcome<Str> {
        format(convert(value, conversion)?, specification.unwrap_or(Str::EMPTY))
    }
}

natives! { "builtins":
    fn format(arguments) {
        let ([value], [specification]) = arguments.unpack()?;
        let specification = specification.map(|text| str_argument(text, "format", "argument 2"));
        format(value, specification.unwrap_or(Ok(Str::EMPTY))?)
    }
}

/// Applies `!s`, `!r` or `!a`.
#[inline]
pub(super) fn convert(value: Value, conversion: Conversion) -> Outcome {
    Ok(Value::from(match conversion {
        Conversion::None => return Ok(value),
        Conversion::Str => protocol::str(value)?,
        Conversion::Repr => protocol::repr(value)?,
        Conversion::Ascii => str_class::ascii(value)?,
    }))
}

/// Whether it is exactly a string, a small integer or a float, which are formatted directly.
#[inline(always)]
fn is_common(value: Value) -> bool {
    value.as_small_int().is_some() || value.as_float().is_some() || value.exact::<Str>().is_some()
}

#[inline]
fn format(value: Value, specification: Str) -> Outcome<Str> {
    match (value.exact(), value.as_small_int()) {
        (Some(string), _) if specification.is_empty() => Ok(string),
        (_, Some(small)) if specification.is_empty() => Ok(Int::small_to_str(small)),
        _ if !is_common(value) => protocol::format(value, specification),
        _ => format_builtin(value, specification),
    }
}

/// The `format` slot of strings and numbers.
pub fn format_builtin(value: Value, specification: Str) -> Outcome<Str> {
    let mut out = StrBuilder::new();
    if let Some(string) = value.exact::<Str>().filter(|string| string.len() > LONGEST_COPIED) {
        let parsed = Specification::read(specification.units(), value, true)?;
        if parsed.width <= string.len()
            && parsed.precision.is_none()
            && parsed.letter() == Some(b's')
        {
            // Writing nothing checks the flags.
            write_str(&mut out, Str::EMPTY, &Specification { width: 0, ..parsed })?;
            return Ok(string);
        }
    }
    write_builtin(&mut out, value, specification.units())?;
    Ok(out.finish())
}

/// Appends `format(value, specification)`.
#[inline]
pub(super) fn write(out: &mut StrBuilder, value: Value, specification: Units<'_>) -> Outcome<()> {
    if is_common(value) && specification.is_empty() {
        return out.push_display(value);
    } else if is_common(value) {
        return write_builtin(out, value, specification);
    }
    out.push(protocol::format(value, Str::from_units(specification))?);
    Ok(())
}

fn write_builtin(out: &mut StrBuilder, value: Value, specification: Units<'_>) -> Outcome<()> {
    if specification.is_empty() {
        return out.push_display(value);
    }
    let payload = value.payload();
    let string = payload.exact::<Str>();
    let specification = &Specification::read(specification, value, string.is_some())?;
    let (int, float) = (payload.exact::<Int>(), payload.as_float());
    match (string, int, float, specification.letter()) {
        (Some(string), .., Some(b's')) => write_str(out, string, specification),
        (_, Some(int), _, Some(b'c')) => write_character(out, int, specification),
        (_, Some(int), _, None | Some(b'b' | b'd' | b'n' | b'o' | b'x' | b'X')) => {
            check_integer(specification)?;
            write_int(out, int, specification)
        }
        (_, Some(int), _, Some(b'e' | b'E' | b'f' | b'F' | b'g' | b'G' | b'%')) => {
            write_float(out, int.to_f64()?, specification, true)
        }
        (.., Some(float), None | Some(b'e' | b'E' | b'f' | b'F' | b'g' | b'G' | b'n' | b'%')) => {
            write_float(out, float, specification, true)
        }
        (None, None, None, None | Some(b'e' | b'E' | b'f' | b'F' | b'g' | b'G' | b'n')) => {
            write_complex(out, payload.to(), specification)
        }
        _ => {
            let (kind, name) = (specification.shown_kind(), value.type_name());
            raise!(ValueError, "Unknown format code '{kind}' for object of type '{name}'")
        }
    }
}

fn write_str(out: &mut StrBuilder, string: Str, specification: &Specification) -> Outcome<()> {
    let refused = match specification {
        Specification { sign: Some(b' '), .. } => "Space",
        Specification { sign: Some(_), .. } => "Sign",
        Specification { no_negative_zero: true, .. } => "Negative zero coercion (z)",
        Specification { alternate: true, .. } => "Alternate form (#)",
        Specification { align: Align::AfterSign, .. } => "'=' alignment",
        _ => return specification.write_text(out, string.units()),
    };
    raise!(ValueError, "{refused} not allowed in string format specifier")
}

#[inline]
fn check_integer(specification: &Specification) -> Outcome<()> {
    let refused = match specification {
        Specification { precision: Some(_), .. } => "Precision",
        Specification { no_negative_zero: true, .. } => "Negative zero coercion (z)",
        _ => return Ok(()),
    };
    raise!(ValueError, "{refused} not allowed in integer format specifier")
}

fn write_character(out: &mut StrBuilder, code: Int, specification: &Specification) -> Outcome<()> {
    check_integer(specification)?;
    let refused = match specification {
        Specification { sign: Some(_), .. } => "Sign",
        Specification { alternate: true, .. } => "Alternate form (#)",
        _ if code.fit::<i64>().is_none() => {
            return raise!(OverflowError, "Python int too large to convert to C long");
        }
        _ => return specification.write_text(out, Units::Wide(&[code_point(code)?])),
    };
    raise!(ValueError, "{refused} not allowed with integer format specifier 'c'")
}

pub(super) fn code_point(code: Int) -> Outcome<u32> {
    let code = code.fit().filter(|&code| code <= unicode::MAX_CODE_POINT);
    code.ok_or_else(|| raised!(OverflowError, "%c arg not in range(0x110000)"))
}

/// A precision, which only `%` allows, is the fewest digits.
pub(super) fn write_int(
    out: &mut StrBuilder,
    int: Int,
    specification: &Specification,
) -> Outcome<()> {
    let (radix, prefix, group) = match specification.letter() {
        Some(b'b') => (2, "0b", 4),
        Some(b'o') => (8, "0o", 4),
        Some(b'x' | b'X') => (16, "0x", 4),
        _ => (10, "", 3),
    };
    if let Specification { sign: None, separator: None, precision: None, .. } = specification
        && let (10, Some(small @ 0..)) = (radix, int.as_small())
    {
        let (text, length) = short_decimal(small);
        return specification.pad(out, length, |out| out.push_word(text, length));
    }
    let start = out.tail().len();
    out.tail().extend(specification.sign_of(int.is_negative()));
    if specification.alternate {
        out.push_str(prefix);
    }
    let first = out.tail().len();
    int.write_digits(out.tail(), radix)?;
    if let Some(fewest) = specification.precision {
        let zeros = fewest.saturating_sub(out.tail().len() - first);
        out.push_repeated('0'.into(), zeros)?;
        out.tail()[first..].rotate_right(zeros);
    }
    if specification.letter() == Some(b'X') {
        out.tail()[start..].make_ascii_uppercase();
    }
    let end = out.tail().len();
    specification.finish_number(out, start, first..end, group)
}

/// `add_zero` ends a whole number with `.0` when there is no presentation type.
pub(super) fn write_float(
    out: &mut StrBuilder,
    value: f64,
    specification: &Specification,
    add_zero: bool,
) -> Outcome<()> {
    let (letter, precision) = (specification.letter(), specification.precision.unwrap_or(6));
    if precision > i32::MAX as usize {
        return raise!(ValueError, "precision too big");
    }
    let notation = match letter {
        None if specification.precision.is_none() => Notation::Shortest,
        Some(b'f' | b'F' | b'%') => Notation::Fixed(precision),
        Some(b'e' | b'E') => Notation::Scientific(precision),
        _ => Notation::General(precision),
    };
    let add_zero = add_zero && letter.is_none();
    let style = Style { notation, keep_point: specification.alternate, add_zero };
    let (negative, tail) = (float_text::has_minus(value), out.tail());
    let start = tail.len();
    tail.extend(specification.sign_of(negative));
    let mut first = tail.len();
    float_text::write_magnitude(
        tail,
        if letter == Some(b'%') { value * 100.0 } else { value },
        style,
    );
    let is_zero = |text: &[u8]| {
        text.iter().take_while(|&&byte| byte != b'e').all(|byte| b"0.".contains(byte))
    };
    if negative && specification.no_negative_zero && is_zero(&tail[first..]) {
        let sign = specification.sign_of(false);
        tail.splice(start..first, sign);
        first = start + usize::from(sign.is_some());
    }
    match letter {
        Some(b'%') => tail.push(b'%'),
        Some(b'E' | b'F' | b'G') => tail[first..].make_ascii_uppercase(),
        _ => {}
    }
    let whole = tail[first..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    specification.finish_number(out, start, first..first + whole, 3)
}

#[inline(never)]
fn write_complex(
    out: &mut StrBuilder,
    value: Complex,
    specification: &Specification,
) -> Outcome<()> {
    if specification.fill == '0'.into() {
        return raise!(ValueError, "Zero padding is not allowed in complex format specifier");
    } else if specification.align == Align::AfterSign {
        return raise!(ValueError, "'=' alignment flag is not allowed in complex format specifier");
    }
    let has_real = specification.kind.is_some() || value.real.to_bits() != 0;
    let has_brackets = has_real && specification.kind.is_none();
    let (mut text, mut part) = (StrBuilder::new(), Specification { width: 0, ..*specification });
    text.tail().extend(has_brackets.then_some(b'('));
    if has_real {
        write_float(&mut text, value.real, &part, false)?;
        part.sign = Some(b'+');
    }
    write_float(&mut text, value.imaginary, &part, false)?;
    text.push_str(if has_brackets { "j)" } else { "j" });
    Specification { precision: None, ..*specification }.write_text(out, text.units())
}
