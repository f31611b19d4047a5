//! `str.format` and `str.format_map`.

use davit_python_abi::operators::Conversion;

use super::specification::{Scanner, TOO_MANY_DIGITS, show_code_point};
use super::{StrBuilder, Units, format};
use crate::exceptions::raise_with;
use crate::prelude::*;

natives! { "str":
    fn format(this: Str, arguments) { render(this, Source::Arguments(arguments)) }
    fn format_map(this: Str, arguments) { render(this, Source::Mapping(arguments.one()?)) }
}

#[derive(Clone, Copy)]
enum Source<'a> {
    Arguments(Arguments<'a>),
    Mapping(Value),
}

enum Numbering {
    Undecided,
    Manual,
    /// With the number of the next field.
    Automatic(usize),
}

struct Template<'a> {
    source: Source<'a>,
    numbering: Numbering,
}

/// `{name!conversion:specification}`.
struct Field<'a> {
    name: Units<'a>,
    conversion: Option<u32>,
    specification: Units<'a>,
    has_nested_fields: bool,
}

fn render(text: Str, source: Source<'_>) -> Outcome<Str> {
    let mut out = StrBuilder::new();
    // A field's specification may have fields, but theirs may not.
    Template { source, numbering: Numbering::Undecided }.write(&mut out, text.units(), 2)?;
    Ok(out.finish())
}

impl Template<'_> {
    fn write(&mut self, out: &mut StrBuilder, units: Units<'_>, depth: u32) -> Outcome<()> {
        if depth == 0 {
            return raise!(ValueError, "Max string recursion exceeded");
        }
        let mut scanner = Scanner { units, position: 0 };
        loop {
            let end = units.skip_until(scanner.position, |code| matches!(code, 0x7b | 0x7d));
            out.push_units(units.slice(scanner.position..end));
            scanner.position = end;
            let Some(brace) = scanner.take(b"{}") else { return Ok(()) };
            if scanner.take(&[brace]).is_some() {
                out.tail().push(brace);
            } else if brace == b'}' || scanner.peek().is_none() {
                let brace = char::from(brace);
                return raise!(ValueError, "Single '{brace}' encountered in format string");
            } else {
                self.write_field(out, read_field(&mut scanner)?, depth)?;
            }
        }
    }

    fn write_field(&mut self, out: &mut StrBuilder, field: Field<'_>, depth: u32) -> Outcome<()> {
        let value = self.look_up(field.name)?;
        let conversion = match field.conversion.map(|code| (code, code.min(0xff) as u8)) {
            None => Conversion::None,
            Some((_, b's')) => Conversion::Str,
            Some((_, b'r')) => Conversion::Repr,
            Some((_, b'a')) => Conversion::Ascii,
            Some((code, _)) => {
                return raise!(
                    ValueError,
                    "Unknown conversion specifier {}",
                    show_code_point(code)
                );
            }
        };
        let value = format::convert(value, conversion)?;
        if !field.has_nested_fields {
            return format::write(out, value, field.specification);
        }
        let mut specification = StrBuilder::new();
        self.write(&mut specification, field.specification, depth - 1)?;
        format::write(out, value, specification.units())
    }

    /// Follows a name such as `0.points[3]`.
    fn look_up(&mut self, name: Units<'_>) -> Outcome {
        let is_accessor = |code| code == '.'.into() || code == '['.into();
        let mut scanner = Scanner { units: name, position: name.skip_until(0, is_accessor) };
        let mut value = self.argument(name.slice(..scanner.position))?;
        while scanner.position < name.len() {
            let Some(accessor) = scanner.take(b".[") else {
                return raise!(
                    ValueError,
                    "Only '.' or '[' may follow ']' in format field specifier"
                );
            };
            let end = match accessor {
                b'.' => name.skip_until(scanner.position, is_accessor),
                _ => name.skip_until(scanner.position, |code| code == ']'.into()),
            };
            let key = name.slice(scanner.position..end);
            if key.is_empty() {
                return raise!(ValueError, "Empty attribute in format string");
            }
            scanner.position = end + usize::from(accessor == b'[');
            value = match accessor {
                b'.' => protocol::get_attribute(value, Str::from_units(key))?,
                _ => {
                    let key =
                        as_number(key)?.map_or_else(|| Str::from_units(key).into(), Value::from);
                    protocol::get_item(value, key)?
                }
            };
        }
        Ok(value)
    }

    fn argument(&mut self, name: Units<'_>) -> Outcome {
        let index = match (as_number(name)?, &self.numbering) {
            (None, _) if !name.is_empty() => return self.keyword(name),
            (None, Numbering::Undecided) => 0,
            (None, &Numbering::Automatic(next)) => next,
            (Some(index), Numbering::Undecided | Numbering::Manual) => index,
            (None, Numbering::Manual) => {
                return raise!(
                    ValueError,
                    "cannot switch from manual field specification to automatic field numbering"
                );
            }
            (Some(_), Numbering::Automatic(_)) => {
                return raise!(
                    ValueError,
                    "cannot switch from automatic field numbering to manual field specification"
                );
            }
        };
        self.numbering =
            if name.is_empty() { Numbering::Automatic(index + 1) } else { Numbering::Manual };
        let Source::Arguments(arguments) = self.source else {
            return raise!(ValueError, "Format string contains positional fields");
        };
        arguments.positional().get(index).copied().ok_or_else(|| {
            raised!(IndexError, "Replacement index {index} out of range for positional args tuple")
        })
    }

    fn keyword(&self, name: Units<'_>) -> Outcome {
        match self.source {
            Source::Mapping(mapping) => protocol::get_item(mapping, Str::from_units(name).into()),
            Source::Arguments(arguments) => {
                let found = arguments.keywords().find(|(keyword, _)| keyword.units().equals(name));
                let missing =
                    || raise_with(BuiltinClass::KeyError, &[Str::from_units(name).into()]);
                found.map(|(_, value)| value).ok_or_else(missing)
            }
        }
    }
}

#[inline]
fn as_number(units: Units<'_>) -> Outcome<Option<usize>> {
    let mut scanner = Scanner { units, position: 0 };
    Ok(scanner.number(TOO_MANY_DIGITS)?.filter(|_| scanner.position == units.len()))
}

/// Reads from after the opening brace to after the closing one.
fn read_field<'a>(scanner: &mut Scanner<'a>) -> Outcome<Field<'a>> {
    let (units, start) = (scanner.units, scanner.position);
    let name = loop {
        match scanner.peek() {
            None => return raise!(ValueError, "expected '}}' before end of string"),
            Some(b'{') => return raise!(ValueError, "unexpected '{{' in field name"),
            Some(b'}' | b':' | b'!') => break units.slice(start..scanner.position),
            Some(b'[') => {
                scanner.position = units.skip_until(scanner.position, |code| code == ']'.into())
            }
            Some(_) => scanner.position += 1,
        }
    };
    let mut conversion = None;
    if scanner.take(b"!").is_some() {
        conversion = scanner.next_code_point();
        if conversion.is_none() {
            return raise!(ValueError, "end of string while looking for conversion specifier");
        } else if scanner.peek().is_some_and(|next| next != b':' && next != b'}') {
            return raise!(ValueError, "expected ':' after conversion specifier");
        }
    }
    scanner.take(b":");
    let (start, mut open, mut has_nested_fields) = (scanner.position, 1, false);
    while open > 0 {
        match scanner.peek() {
            None => return raise!(ValueError, "unmatched '{{' in format spec"),
            Some(b'{') => (open, has_nested_fields) = (open + 1, true),
            Some(b'}') => open -= 1,
            Some(_) => {}
        }
        scanner.position += 1;
    }
    Ok(Field {
        name,
        conversion,
        specification: units.slice(start..scanner.position - 1),
        has_nested_fields,
    })
}
