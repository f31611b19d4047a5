//! Formatting with `%`, for strings and bytes.

use davit_python_abi::operators::Conversion;

use super::builder::Pieces;
use super::format::{code_point, convert, write_float, write_int};
use super::specification::{Align, Scanner, Specification};
use super::{Bytes, StrBuilder, Text, Units, bytes_like};
use crate::numbers::{Int, float, to_f64};
use crate::prelude::*;

struct Formatter<'a> {
    template: Text,
    scanner: Scanner<'a>,
    out: StrBuilder,
    /// The values that no conversion has taken.
    values: &'a [Value],
    operand: Value,
}

/// `template % operand`.
#[inline(never)]
pub fn format(template: Text, operand: Value) -> Outcome {
    let mut formatter = Formatter {
        template,
        scanner: Scanner { units: template.units, position: 0 },
        out: StrBuilder::new(),
        values: operand.cast().map_or(std::slice::from_ref(&operand), Tuple::as_slice),
        operand,
    };
    let pieces = Pieces::default();
    loop {
        let Formatter { scanner, out, values, .. } = &mut formatter;
        let end = template.units.skip_until(scanner.position, |code| code == '%'.into());
        out.push_units(template.units.slice(scanner.position..end));
        scanner.position = end;
        if scanner.take(b"%").is_none() {
            break;
        } else if scanner.take(b"%").is_some() {
            out.tail().push(b'%');
        } else if let [value, rest @ ..] = *values
            && (value.as_small_int().is_some() && scanner.take(b"d").is_some()
                || template.is_str() && scanner.take(b"s").is_some())
        {
            *values = rest;
            pieces.push_display(out, *value)?;
        } else {
            formatter.conversion()?;
        }
    }
    if !formatter.values.is_empty() && !formatter.has_mapping() {
        let class = if template.is_str() { "string" } else { "bytes" };
        return raise!(TypeError, "not all arguments converted during {class} formatting");
    }
    match template.is_str() {
        true => pieces.finish(&mut formatter.out).map(Value::from),
        false => Ok(template.kind.make(formatter.out.units())),
    }
}

impl Formatter<'_> {
    /// Whether the operand may be subscripted by the keys in `%(key)s`.
    fn has_mapping(&self) -> bool {
        let is_value = |text: Text| text.is_str() || !self.template.is_str();
        self.operand.cast::<Tuple>().is_none()
            && !self.operand.cast().is_some_and(is_value)
            && self.operand.class().lookup(literal!("__getitem__")).is_some()
    }

    #[inline]
    fn next_value(&mut self, keyed: &mut Option<Value>) -> Outcome {
        let next = keyed.take().or_else(|| self.values.split_off_first().copied());
        next.ok_or_else(|| raised!(TypeError, "not enough arguments for format string"))
    }

    /// Reads a key from after its opening bracket, and looks it up.
    fn keyed_value(&mut self) -> Outcome {
        if !self.has_mapping() {
            return raise!(TypeError, "format requires a mapping");
        }
        let (start, mut open) = (self.scanner.position, 1);
        while open > 0 {
            match self.scanner.peek() {
                None => return raise!(ValueError, "incomplete format key"),
                Some(byte) => open += i32::from(byte == b'(') - i32::from(byte == b')'),
            }
            self.scanner.position += 1;
        }
        self.values = &[];
        let kind = self.template.kind.frozen();
        let key = kind.make(self.template.units.slice(start..self.scanner.position - 1));
        protocol::get_item(self.operand, key)
    }

    /// A width or a precision.
    #[inline]
    fn size(&mut self, keyed: &mut Option<Value>, too_big: &str) -> Outcome<isize> {
        if self.scanner.take(b"*").is_none() {
            return Ok(self.scanner.number(too_big)?.unwrap_or(0) as isize);
        }
        match self.next_value(keyed)?.cast::<Int>() {
            Some(size) => protocol::to_isize(size.into()),
            None => raise!(TypeError, "* wants int"),
        }
    }

    /// Reads and writes one conversion, from after its `%`.
    #[inline(never)]
    fn conversion(&mut self) -> Outcome<()> {
        let keyed = &mut self.scanner.take(b"(").map(|_| self.keyed_value()).transpose()?;
        let (mut specification, mut zeros) = (Specification::PLAIN, false);
        while let Some(flag) = self.scanner.take(b"-+ #0") {
            match flag {
                b'-' => specification.align = Align::Left,
                b'#' => specification.alternate = true,
                b'0' => zeros = true,
                _ => specification.sign = specification.sign.max(Some(flag)),
            }
        }
        let width = self.size(keyed, "width too big")?;
        specification.width = width.unsigned_abs();
        if width < 0 {
            specification.align = Align::Left;
        }
        if self.scanner.take(b".").is_some() {
            specification.precision = Some(self.size(keyed, "precision too big")?.max(0) as usize);
        }
        self.scanner.take(b"hlL");
        let Some(code) = self.scanner.next_code_point() else {
            return raise!(ValueError, "incomplete format");
        };
        specification.kind = Some(code);
        let value = self.next_value(keyed)?;
        let number = match specification.align {
            Align::Right if zeros => {
                &Specification { fill: '0'.into(), align: Align::AfterSign, ..specification }
            }
            _ => &specification,
        };
        let (out, is_str) = (&mut self.out, self.template.is_str());
        let conversion = match code.min(0xff) as u8 {
            b's' if is_str && width == 0 && specification.precision.is_none() => {
                return out.push_display(value);
            }
            b's' if is_str => Conversion::Str,
            b'r' if is_str => Conversion::Repr,
            b'r' | b'a' => Conversion::Ascii,
            b's' | b'b' if !is_str => {
                return specification.write_text(out, Units::Latin1(bytes(value)?));
            }
            b'c' => {
                let code = if is_str { character(value)? } else { byte(value)?.into() };
                specification.precision = None;
                return specification.write_text(out, Str::character(code).units());
            }
            letter @ (b'd' | b'i' | b'u' | b'o' | b'x' | b'X') => {
                return write_int(out, integer(value, letter)?, number);
            }
            b'e' | b'E' | b'f' | b'F' | b'g' | b'G' => {
                let wrong =
                    || raised!(TypeError, "float argument required, not {}", value.type_name());
                let value = if is_str {
                    to_f64(value)?
                } else {
                    float::try_to_f64(value)?.ok_or_else(wrong)?
                };
                return write_float(out, value, number, false);
            }
            letter => {
                let shown = if matches!(letter, 31..127) { char::from(letter) } else { '?' };
                let index = self.scanner.position - 1;
                return raise!(
                    ValueError,
                    "unsupported format character '{shown}' ({code:#x}) at index {index}"
                );
            }
        };
        specification.write_text(out, convert(value, conversion)?.to::<Str>().units())
    }
}

#[inline]
fn integer(value: Value, letter: u8) -> Outcome<Int> {
    let (int, expected) = match (value.cast(), letter) {
        (Some(int), _) => return Ok(int),
        (_, b'o' | b'x' | b'X') => (protocol::try_index(value)?.map(Value::to), "an integer"),
        _ => (Int::from_number(value)?, "a real number"),
    };
    int.ok_or_else(|| {
        let (letter, name) = (char::from(letter), value.type_name());
        raised!(TypeError, "%{letter} format: {expected} is required, not {name}")
    })
}

fn character(value: Value) -> Outcome<u32> {
    let given = match (value.cast::<Str>(), protocol::try_index(value)?) {
        (Some(string), _) if string.len() == 1 => return Ok(string.units().at(0)),
        (Some(string), _) => format!("a string of length {}", string.len()),
        (None, Some(code)) => return code_point(code.to()),
        (None, None) => value.type_name().to_string(),
    };
    raise!(TypeError, "%c requires an int or a unicode character, not {given}")
}

fn byte(value: Value) -> Outcome<u8> {
    let given = match (bytes_like(value), protocol::try_index(value)?) {
        (Some(&[byte]), _) => return Ok(byte),
        (Some(bytes), _) => format!("a {} object of length {}", value.type_name(), bytes.len()),
        (None, Some(code)) => {
            return code
                .to::<Int>()
                .fit()
                .ok_or_else(|| raised!(OverflowError, "%c arg not in range(256)"));
        }
        (None, None) => value.type_name().to_string(),
    };
    raise!(TypeError, "%c requires an integer in range(256) or a single byte, not {given}")
}

fn bytes(value: Value) -> Outcome<&'static [u8]> {
    if let Some(bytes) = bytes_like(value) {
        return Ok(bytes);
    }
    Bytes::from_override(value)?.map(Bytes::as_slice).ok_or_else(|| {
        raised!(
            TypeError,
            "%b requires a bytes-like object, or an object that implements __bytes__, not '{}'",
            value.type_name()
        )
    })
}
