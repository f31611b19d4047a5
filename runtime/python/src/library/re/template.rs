//! Replacements that refer to groups, such as `\1-\g<name>`.

use super::escapes::{Reader, control_character, group_number};
use super::pattern::Pattern;
use crate::prelude::*;
use crate::text::{Kind, StrBuilder, Text, Units};

#[derive(Clone, Copy)]
pub struct Template {
    /// Each group, with the text before it.
    pieces: &'static [(Str, usize)],
    ending: Units<'static>,
}

impl Template {
    #[inline]
    pub fn of(pattern: Pattern, source: Value) -> Outcome<Template> {
        if source.cast::<Text>().is_none() {
            let name = source.type_name();
            return raise!(TypeError, "decoding to str: need a bytes-like object, {name} found");
        }
        let ending = source.to::<Text>().units;
        match pattern.last_template.get() {
            Some((last, template)) if last == source => Ok(template),
            _ if ending.all(|code| code != '\\'.into()) => Ok(Template { pieces: &[], ending }),
            _ => {
                let template = parse(pattern, Reader::new(source.to()))?;
                let can_change = source.to::<Text>().kind == Kind::ByteArray;
                pattern.last_template.set((!can_change).then_some((source, template)));
                Ok(template)
            }
        }
    }

    #[inline]
    pub fn write(self, out: &mut StrBuilder, text: Units<'_>, spans: &[[usize; 2]]) {
        for &(before, group) in self.pieces {
            out.push(before);
            if let [start, end] = spans[group]
                && start <= end
                && end <= text.len()
            {
                out.push_units(text.slice(start..end));
            }
        }
        out.push_units(self.ending);
    }
}

fn parse(pattern: Pattern, mut reader: Reader) -> Outcome<Template> {
    let (pieces, mut text) = (Buffer::new(), StrBuilder::new());
    while let Some(code) = reader.scanner.next_code_point() {
        if code != '\\'.into() {
            text.push_code_point(code);
            continue;
        }
        let (start, code) = (reader.position() - 1, reader.escaped()?);
        let (group, position) = match code.min(0xff) as u8 {
            b'g' => (named_group(pattern, &mut reader)?, start + 3),
            b'1'..=b'9' if !reader.is_octal_escape(start) => {
                reader.scanner.position = start + 1;
                (reader.digits(10, 2).0 as usize, start + 1)
            }
            letter => {
                match control_character(letter) {
                    Some(code) => text.push_code_point(code),
                    None if letter.is_ascii_digit() => text.push_code_point(reader.octal(start)?),
                    None if letter.is_ascii_alphabetic() => return reader.bad_escape(start),
                    None if letter == b'\\' => text.push_code_point(code),
                    None => text.push(reader.since(start)),
                }
                continue;
            }
        };
        if group >= pattern.program.groups {
            return reader.fail(&format!("invalid group reference {group}"), position);
        }
        pieces.push((std::mem::take(&mut text).finish(), group));
    }
    Ok(Template { pieces: pieces.as_slice(), ending: text.finish().units() })
}

/// Reads `<name>` or `<number>`.
fn named_group(pattern: Pattern, reader: &mut Reader) -> Outcome<usize> {
    if !reader.take(b'<') {
        return reader.fail("missing <", reader.position());
    }
    let name = reader.name(b'>', "group name")?;
    if let Some(group) = group_number(name) {
        return Ok(group);
    }
    reader.check_group_name(name)?;
    match pattern.group_names.get_name(name).and_then(Value::as_small_int) {
        Some(group) => Ok(group as usize),
        None => raise!(IndexError, "unknown group name {}", reader.quote(name)?),
    }
}
