//! The `unicodedata` module.

use unicode_normalization::UnicodeNormalization;

use crate::prelude::*;
use crate::text::unicode::{self, categories, decompositions, properties};
use crate::text::{StrBuilder, str_argument};

fn character(value: Value, callee: &str, which: &str) -> Outcome<u32> {
    match value.cast::<Str>() {
        Some(text) if text.len() == 1 => Ok(text.units().at(0)),
        Some(text) => raise!(
            TypeError,
            "{callee}(): {which} must be a unicode character, not a string of length {}",
            text.len()
        ),
        None => raise!(
            TypeError,
            "{callee}() {which} must be a unicode character, not {}",
            value.type_name()
        ),
    }
}

/// Finds a character in runs, each of which is a first code point above a byte that indexes names.
fn property(
    arguments: Arguments<'_>,
    callee: &str,
    runs: &[u32],
    names: &[&'static str],
) -> Outcome<&'static str> {
    let code = character(arguments.one()?, callee, "argument")?;
    Ok(names[(runs[runs.partition_point(|run| run >> 8 <= code) - 1] & 0xff) as usize])
}

/// Looks up the first argument, and falls back on the second.
fn or_default<T: Into<Value>>(
    arguments: Arguments<'_>,
    callee: &str,
    missing: &str,
    look_up: impl Fn(u32) -> Option<T>,
) -> Outcome {
    let ([value], [default]) = arguments.unpack()?;
    let found = look_up(character(value, callee, "argument 1")?).map(Into::into);
    found.or(default).ok_or_else(|| raised!(ValueError, "{missing}"))
}

fn numeric(code: u32) -> Option<f64> {
    let runs = properties::NUMBER_RUNS;
    let run = runs.get(runs.partition_point(|run| run.1 < code)).filter(|run| run.0 <= code);
    run.map(|&(first, _, value)| value + f64::from(code - first))
}

/// A character that this version of Unicode has. The crates may know of later ones.
fn assigned(code: u32) -> Option<char> {
    let runs = categories::CATEGORY_RUNS;
    let is_known = || runs[runs.partition_point(|run| run >> 8 <= code) - 1] & 0xff != 0;
    char::from_u32(code).filter(|_| code < 0x378 || is_known())
}

fn normalize(arguments: Arguments<'_>, callee: &str) -> Outcome<(Str, Str)> {
    let ([form, text], []) = arguments.unpack()?;
    let (form, text) =
        (str_argument(form, callee, "argument 1")?, str_argument(text, callee, "argument 2")?);
    let (compatible, composes) = match form.as_ascii() {
        Some("NFC") => (false, true),
        Some("NFD") => (false, false),
        Some("NFKC") => (true, true),
        Some("NFKD") => (true, false),
        _ => return raise!(ValueError, "invalid normalization form"),
    };
    // None of these changes in any form, or combines with what comes before it.
    let first_changed = match (compatible, composes) {
        (true, _) => 0xa0,
        (false, true) => 0x300,
        (false, false) => 0xc0,
    };
    let (units, mut out, mut done) = (text.units(), StrBuilder::new(), 0);
    loop {
        let first = done + units.slice(done..).leading(|code| code < first_changed);
        if first == units.len() {
            out.push_units(units.slice(done..));
            return Ok((text, out.finish()));
        }
        let start = first.saturating_sub(1).max(done);
        let end = units.skip_until(first, |code| code < first_changed || assigned(code).is_none());
        out.push_units(units.slice(done..start));
        let run = units.slice(start..end).iter().filter_map(char::from_u32);
        let push = |char: char| out.push_code_point(char.into());
        match (compatible, composes) {
            (false, true) => run.nfc().for_each(push),
            (false, false) => run.nfd().for_each(push),
            (true, true) => run.nfkc().for_each(push),
            (true, false) => run.nfkd().for_each(push),
        }
        done = end + usize::from(end == first);
        out.push_units(units.slice(end..done));
    }
}

/// One step of decomposing. Most go all the way, and those are the normal form.
fn decomposition(arguments: Arguments<'_>) -> Outcome<Str> {
    use decompositions::{KIND_NAMES, KIND_RUNS, STEPS};
    let kind = property(arguments, "decomposition", KIND_RUNS, KIND_NAMES)?;
    let code = character(arguments.one()?, "decomposition", "argument")?;
    let (whole, tag) = (char::from_u32(code).into_iter(), kind.starts_with('<').then_some(kind));
    let parts = match STEPS.binary_search_by_key(&code, |step| step.0) {
        Ok(at) => STEPS[at].1.to_vec(),
        Err(_) if kind.is_empty() => Vec::new(),
        Err(_) if tag.is_none() => whole.nfd().map(u32::from).collect(),
        Err(_) => whole.nfkd().map(u32::from).collect(),
    };
    let words =
        tag.map(str::to_owned).into_iter().chain(parts.iter().map(|it| format!("{it:04X}")));
    Ok(Str::new(&words.collect::<Vec<_>>().join(" ")))
}

natives! { "unicodedata":
    fn unidata_version(_) { Ok(properties::VERSION) }
    fn category(arguments) { property(arguments, "category", categories::CATEGORY_RUNS, categories::CATEGORY_NAMES) }
    fn bidirectional(arguments) { property(arguments, "bidirectional", properties::DIRECTION_RUNS, properties::DIRECTION_NAMES) }
    fn east_asian_width(arguments) { property(arguments, "east_asian_width", properties::WIDTH_RUNS, properties::WIDTH_NAMES) }
    fn decomposition(arguments) { decomposition(arguments) }
    fn decimal(arguments) { or_default(arguments, "decimal", "not a decimal", unicode::decimal_value) }
    fn numeric(arguments) { or_default(arguments, "numeric", "not a numeric character", numeric) }
    fn normalize(arguments) { normalize(arguments, "normalize").map(|(_, normal)| normal) }
    fn is_normalized(arguments) { normalize(arguments, "is_normalized").map(|(text, normal)| text.equals(normal)) }

    fn mirrored(arguments) {
        let name = property(arguments, "mirrored", properties::MIRRORED_RUNS, properties::MIRRORED_NAMES)?;
        Ok(u8::from(name == "1"))
    }

    fn digit(arguments) {
        let digit = |code| numeric(code).filter(|_| unicode::is(unicode::DIGIT, code)).map(|value| value as u8);
        or_default(arguments, "digit", "not a digit", digit)
    }

    fn combining(arguments) {
        let known = assigned(character(arguments.one()?, "combining", "argument")?);
        Ok(known.map_or(0, unicode_normalization::char::canonical_combining_class))
    }

    fn name(arguments) {
        let name = |code| Some(Str::new(&unicode_names2::name(assigned(code)?)?.to_string()));
        or_default(arguments, "name", "no such name", name)
    }

    fn lookup(arguments) {
        let name = str_argument(arguments.one()?, "lookup", "argument")?;
        let found = unicode_names2::character(&name.to_utf8()).map(|char| Str::character(char.into()));
        found.ok_or_else(|| raised!(KeyError, "undefined character name '{name}'"))
    }
}
