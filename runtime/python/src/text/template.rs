//! `str.format` and `str.format_map`.

use davit_python_abi::operators::Conversion;

use super::builder::Pieces;
use super::specification::{Scanner, TOO_MANY_DIGITS, show_code_point};
use super::{StrBuilder, Units, format, str_argument};
use crate::exceptions::raise_with;
use crate::prelude::*;

natives! { "str":
    fn format(this: Str, arguments) { render(this, Source::Arguments(arguments)) }
    fn format_map(this: Str, arguments) { render(this, Source::Mapping(arguments.one()?)) }
}

natives! { "_string":
    /// What `string.Formatter.parse` gives.
    fn parse_format(arguments) {
        let units = str_argument(arguments.one()?, "parse", "argument")?.units();
        let (mut scanner, pieces) = (Scanner { units, position: 0 }, List::new());
        while scanner.position < units.len() {
            let (literal, field) = read_piece(&mut scanner)?;
            let parts = field.map_or([None; 3], |field| {
                let [name, rest] = [field.name, field.specification].map(Str::from_units);
                [Some(name), Some(rest), field.conversion.map(Str::character)]
            });
            pieces.push(Tuple::joined(&[Str::from_units(literal).into()], &parts.map(Value::from)).into());
        }
        Ok(pieces)
    }

    /// The key of the argument, and for each step whether it is an attribute and its key.
    fn split_field_name(arguments) {
        let name = str_argument(arguments.one()?, "get_field", "argument")?.units();
        let ((first, mut scanner), steps) = (split_name(name), List::new());
        while scanner.position < name.len() {
            let (is_attribute, key) = read_step(&mut scanner)?;
            steps.push(Tuple::new(&[is_attribute.into(), key]).into());
        }
        Ok(Tuple::new(&[as_key(first)?, steps.into()]))
    }
}

/// A field's specification may have fields, but theirs may not.
const DEEPEST: u32 = 2;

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
    pieces: Pieces,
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
    let mut template =
        Template { source, numbering: Numbering::Undecided, pieces: Pieces::default() };
    template.write(&mut out, text.units(), DEEPEST)?;
    template.pieces.finish(&mut out)
}

impl Template<'_> {
    fn write(&mut self, out: &mut StrBuilder, units: Units<'_>, depth: u32) -> Outcome<()> {
        if depth == 0 {
            return raise!(ValueError, "Max string recursion exceeded");
        }
        let mut scanner = Scanner { units, position: 0 };
        while scanner.position < units.len() {
            let end = units.skip_until(scanner.position, is_brace);
            out.push_units(units.slice(scanner.position..end));
            scanner.position = end;
            if (units.byte(end), units.byte(end + 1)) == (Some(b'{'), Some(b'}')) {
                scanner.position += 2;
                match self.argument(Units::Ascii(&[]))? {
                    text if text.exact::<Str>().is_some() && depth == DEEPEST => {
                        self.pieces.push_display(out, text)?
                    }
                    value => format::write(out, value, Units::Ascii(&[]))?,
                }
                continue;
            }
            let (literal, field) = read_piece(&mut scanner)?;
            out.push_units(literal);
            field.map_or(Ok(()), |field| self.write_field(out, field, depth))?;
        }
        Ok(())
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
        let (first, mut scanner) = split_name(name);
        let mut value = self.argument(first)?;
        while scanner.position < name.len() {
            value = match read_step(&mut scanner)? {
                (true, key) => protocol::get_attribute(value, key.to())?,
                (false, key) => protocol::get_item(value, key)?,
            };
        }
        Ok(value)
    }

    #[inline(always)]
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

    #[inline(never)]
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

fn as_key(units: Units<'_>) -> Outcome {
    Ok(as_number(units)?.map_or_else(|| Str::from_units(units).into(), Value::from))
}

fn is_brace(code: u32) -> bool {
    code == '{'.into() || code == '}'.into()
}

fn starts_step(code: u32) -> bool {
    code == '.'.into() || code == '['.into()
}

/// The argument that a field's name starts with, and the steps after it.
#[inline]
fn split_name(units: Units<'_>) -> (Units<'_>, Scanner<'_>) {
    let position = units.skip_until(0, starts_step);
    (units.slice(..position), Scanner { units, position })
}

/// Reads `.name` or `[key]`, and says whether it was the first.
fn read_step(scanner: &mut Scanner<'_>) -> Outcome<(bool, Value)> {
    let Some(is_attribute) = scanner.take(b".[").map(|mark| mark == b'.') else {
        return raise!(ValueError, "Only '.' or '[' may follow ']' in format field specifier");
    };
    let is_end = |code| if is_attribute { starts_step(code) } else { code == ']'.into() };
    let end = scanner.units.skip_until(scanner.position, is_end);
    let key = scanner.units.slice(scanner.position..end);
    if key.is_empty() {
        return raise!(ValueError, "Empty attribute in format string");
    }
    scanner.position = end + usize::from(!is_attribute);
    Ok((is_attribute, if is_attribute { Str::from_units(key).into() } else { as_key(key)? }))
}

/// Reads literal text, up to a doubled brace or a field, and that field.
#[inline]
fn read_piece<'a>(scanner: &mut Scanner<'a>) -> Outcome<(Units<'a>, Option<Field<'a>>)> {
    let (units, start) = (scanner.units, scanner.position);
    let end = units.skip_until(start, is_brace);
    scanner.position = end;
    match scanner.take(b"{}") {
        None => Ok((units.slice(start..), None)),
        Some(brace) if scanner.take(&[brace]).is_some() => Ok((units.slice(start..=end), None)),
        Some(b'{') if scanner.peek().is_some() => {
            Ok((units.slice(start..end), Some(read_field(scanner)?)))
        }
        Some(brace) => {
            raise!(ValueError, "Single '{}' encountered in format string", char::from(brace))
        }
    }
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
