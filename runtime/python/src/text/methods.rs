//! The methods of strings and bytes that search, replace and pad.

use std::ops::Range;

use davit_python_abi::text::Width;

use super::bytes::byte_argument;
use super::str::{EVERY_BYTE, check_length, write, write_repeated};
use super::{Kind, StrBuilder, Text, Unit, Units, bytes_like, shared_methods};
use crate::containers::slice::{clamped_index, not_an_index};
use crate::prelude::*;

shared_methods! {
    find => |this, arguments| {
        let found = find::<false>(this, arguments, "find() argument 1 must be str")?;
        Ok(found.map_or(-1, |index| index as i64))
    },
    rfind => |this, arguments| {
        let found = find::<true>(this, arguments, "rfind() argument 1 must be str")?;
        Ok(found.map_or(-1, |index| index as i64))
    },
    index => |this, arguments| {
        let found = find::<false>(this, arguments, "index() argument 1 must be str")?;
        found.ok_or_else(|| not_found(this))
    },
    rindex => |this, arguments| {
        let found = find::<true>(this, arguments, "rindex() argument 1 must be str")?;
        found.ok_or_else(|| not_found(this))
    },
    count => count,
    startswith => has_affix::<false>,
    endswith => has_affix::<true>,
    removeprefix => remove_prefix,
    removesuffix => remove_suffix,
    replace => replace,
    center => |this, arguments| {
        // An odd space goes on the left only if the width is odd.
        pad(this, arguments, "center", |space, width| space / 2 + (space & width & 1))
    },
    ljust => |this, arguments| pad(this, arguments, "ljust", |_, _| 0),
    rjust => |this, arguments| pad(this, arguments, "rjust", |space, _| space),
    zfill => zero_fill,
    expandtabs => expand_tabs,
}

/// The part that the arguments `start` and `end` select, or nothing if they cross.
#[inline]
fn window(length: usize, [start, end]: [Option<Value>; 2]) -> Outcome<Option<Range<usize>>> {
    let resolve = |bound: Option<Value>, default| {
        let Some(bound) = bound.and_then(Value::unless_none) else { return Ok(default) };
        let index = match bound.as_small_int() {
            Some(small) => small as isize,
            None => clamped_index(bound)?.ok_or_else(not_an_index)?,
        };
        Ok(if index < 0 { length.saturating_add_signed(index) } else { index as usize })
    };
    let (start, end) = (resolve(start, 0)?, resolve(end, length)?.min(length));
    Ok((start <= end).then_some(start..end))
}

/// What to search for. In bytes it may be the number of one.
#[inline]
fn needle(this: Text, value: Value, expected: &str) -> Outcome<Units<'static>> {
    if this.is_str() || bytes_like(value).is_some() {
        return this.operand(value, expected);
    }
    let Some(number) = protocol::try_index(value)? else {
        let name = value.type_name();
        return raise!(TypeError, "argument should be integer or bytes-like object, not '{name}'");
    };
    Ok(Units::Latin1(std::slice::from_ref(&EVERY_BYTE[usize::from(byte_argument(number)?)])))
}

#[inline]
fn find<const LAST: bool>(
    this: Text,
    arguments: Arguments<'_>,
    expected: &str,
) -> Outcome<Option<usize>> {
    let ([wanted], bounds) = arguments.unpack()?;
    let wanted = needle(this, wanted, expected)?;
    let Some(window) = window(this.len(), bounds)? else { return Ok(None) };
    let haystack = this.units.slice(window.clone());
    let found = if LAST { haystack.find_last(wanted) } else { haystack.find(wanted) };
    Ok(found.map(|offset| window.start + offset))
}

#[cold]
fn not_found(this: Text) -> Raised {
    raised!(ValueError, "{} not found", if this.is_str() { "substring" } else { "subsection" })
}

fn count(this: Text, arguments: Arguments<'_>) -> Outcome<usize> {
    let ([wanted], bounds) = arguments.unpack()?;
    let wanted = needle(this, wanted, "count() argument 1 must be str")?;
    Ok(window(this.len(), bounds)?.map_or(0, |window| this.units.slice(window).count(wanted)))
}

#[inline]
fn has_affix<const END: bool>(this: Text, arguments: Arguments<'_>) -> Outcome<bool> {
    let ([affix], bounds) = arguments.unpack()?;
    let part = window(this.len(), bounds)?.map(|window| this.units.slice(window));
    let matches = |affix| {
        part.is_some_and(|part| if END { part.ends_with(affix) } else { part.starts_with(affix) })
    };
    let single = match this.kind {
        Kind::Str => affix.cast().map(Str::units),
        _ => bytes_like(affix).map(Units::Latin1),
    };
    if let Some(affix) = single {
        return Ok(matches(affix));
    }
    let (method, expected) = match END {
        true => ("endswith", "tuple for endswith must only contain str"),
        false => ("startswith", "tuple for startswith must only contain str"),
    };
    let Some(choices) = affix.cast::<Tuple>() else {
        let (class, name) = (if this.is_str() { "str" } else { "bytes" }, affix.type_name());
        return raise!(
            TypeError,
            "{method} first arg must be {class} or a tuple of {class}, not {name}"
        );
    };
    for &choice in choices.as_slice() {
        if matches(this.operand(choice, expected)?) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn remove_prefix(this: Text, arguments: Arguments<'_>) -> Outcome {
    let prefix = this.operand(arguments.one()?, "removeprefix() argument must be str")?;
    Ok(this.piece(if this.units.starts_with(prefix) { prefix.len() } else { 0 }..this.len()))
}

fn remove_suffix(this: Text, arguments: Arguments<'_>) -> Outcome {
    let suffix = this.operand(arguments.one()?, "removesuffix() argument must be str")?;
    Ok(this.piece(0..this.len() - if this.units.ends_with(suffix) { suffix.len() } else { 0 }))
}

/// A limit on splits or replacements, where a negative one is none.
#[inline]
pub(super) fn limit(count: Option<Value>) -> Outcome<usize> {
    Ok(count.map_or(Ok(-1), protocol::to_isize)? as usize)
}

fn replace(this: Text, arguments: Arguments<'_>) -> Outcome {
    let ([old, new], [count]) = match this.kind {
        Kind::Str => arguments.bind(&["old", "new", "/", "count"])?,
        _ => arguments.unpack()?,
    };
    let old = this.operand(old, "replace() argument 1 must be str")?;
    let new = this.operand(new, "replace() argument 2 must be str")?;
    let (count, units) = (limit(count)?, this.units);
    let Some(first) = units.find(old).filter(|_| count > 0) else { return Ok(this.whole()) };
    let mut out = StrBuilder::new();
    match (units, old.len(), new.len(), count >= units.len()) {
        (Units::Basic(codes), 1, 1, true) if new.width() <= Width::Basic => {
            return Ok(this.kind.make(Units::Basic(&replace_unit(codes, old.at(0), new.at(0)))));
        }
        (Units::Wide(codes), 1, 1, true) => {
            return Ok(this.kind.make(Units::Wide(&replace_unit(codes, old.at(0), new.at(0)))));
        }
        (Units::Ascii(bytes) | Units::Latin1(bytes), 1, ..=1, true)
            if new.as_bytes().len() <= 1 =>
        {
            replace_byte(out.tail(), bytes, old.at(0) as u8, new.byte(0));
            return Ok(this.kind.make(out.units()));
        }
        _ => {}
    }
    let mut start = 0;
    let replace_at = |end: usize| {
        out.push_units(units.slice(start..end));
        out.push_units(new);
        start = end + old.len();
    };
    if old.is_empty() {
        (0..=units.len()).take(count).for_each(replace_at);
    } else {
        units.slice(first..).occurrences(old).take(count).map(|at| first + at).for_each(replace_at);
    }
    out.push_units(units.slice(start..));
    Ok(this.kind.make(out.units()))
}

fn replace_unit<T: Unit>(units: &[T], old: u32, new: u32) -> Vec<T> {
    let [old, new] = [old, new].map(T::from_code);
    units.iter().map(|&unit| if unit == old { new } else { unit }).collect()
}

/// Neither loop branches on the bytes.
fn replace_byte(out: &mut Vec<u8>, bytes: &[u8], old: u8, new: Option<u8>) {
    if let Some(new) = new {
        return out.extend(bytes.iter().map(|&byte| if byte == old { new } else { byte }));
    }
    out.resize(bytes.len(), 0);
    let (all, mut kept) = (out.as_mut_slice(), 0);
    for &byte in bytes {
        all[kept] = byte;
        kept += usize::from(byte != old);
    }
    out.truncate(kept);
}

fn fill_argument(this: Text, fill: Value, method: &str) -> Outcome<u32> {
    let name = fill.type_name();
    match (this.is_str(), fill.cast::<Text>().filter(|fill| fill.is_str() == this.is_str())) {
        (_, Some(fill)) if fill.len() == 1 => Ok(fill.units.at(0)),
        (true, Some(_)) => {
            raise!(TypeError, "The fill character must be exactly one character long")
        }
        (true, None) => {
            raise!(TypeError, "The fill character must be a unicode character, not {name}")
        }
        (false, Some(fill)) => raise!(
            TypeError,
            "{method}(): argument 2 must be a byte string of length 1, not a {name} object of length {}",
            fill.len()
        ),
        (false, None) => {
            raise!(TypeError, "{method}() argument 2 must be a byte string of length 1, not {name}")
        }
    }
}

fn width_argument(width: Value) -> Outcome<usize> {
    Ok(protocol::to_isize(width)?.max(0) as usize)
}

/// `before` takes the spare space and the width, and gives the space that goes on the left.
fn pad(
    this: Text,
    arguments: Arguments<'_>,
    method: &str,
    before: fn(usize, usize) -> usize,
) -> Outcome {
    let ([width], [fill]) = arguments.unpack()?;
    let width = width_argument(width)?;
    let fill = fill.map_or(Ok(' '.into()), |fill| fill_argument(this, fill, method))?;
    let space = width.saturating_sub(this.len());
    padded(this, fill, 0, before(space, width), space)
}

fn zero_fill(this: Text, arguments: Arguments<'_>) -> Outcome {
    let zeros = width_argument(arguments.one()?)?.saturating_sub(this.len());
    let sign = usize::from(matches!(this.units.byte(0), Some(b'+' | b'-')));
    padded(this, '0'.into(), sign, zeros, zeros)
}

/// Adds `space` copies of `fill`: `before` of them at index `at`, and the others at the end.
fn padded(this: Text, fill: u32, at: usize, before: usize, space: usize) -> Outcome {
    let (head, rest) = (this.units.slice(..at), this.units.slice(at..));
    if space == 0 {
        return Ok(this.whole());
    }
    let (length, width) = (this.len() + space, this.units.width().max(Width::of(fill)));
    let write_all = |out: &mut [u8]| {
        let out = write_repeated(write(out, width, head), width, fill, before);
        write_repeated(write(out, width, rest), width, fill, space - before);
    };
    if !this.is_str() {
        return this.kind.try_fill_bytes(length, write_all);
    }
    check_length(length)?;
    Ok(Str::fill(length, width, write_all).into())
}

fn expand_tabs(this: Text, arguments: Arguments<'_>) -> Outcome {
    let ([], [size]) = arguments.bind(&["tabsize"])?;
    let size = size.map_or(Ok(8), width_argument)?;
    let (mut out, mut start, mut line_start) = (StrBuilder::new(), 0, 0);
    loop {
        let end = this.units.skip_until(start, |code| matches!(code, 9 | 10 | 13));
        out.push_units(this.units.slice(start..end));
        match this.units.get(end) {
            None => return Ok(this.kind.make(out.units())),
            Some(9) => {
                let used = (out.len() - line_start).checked_rem(size).unwrap_or(0);
                out.push_repeated(' '.into(), size - used)?;
            }
            Some(line_end) => {
                out.push_code_point(line_end);
                line_start = out.len();
            }
        }
        start = end + 1;
    }
}
