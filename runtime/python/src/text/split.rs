//! The methods of strings and bytes that split, strip and join.

use super::methods::limit;
use super::{Text, Units, bytes_like, copy_bytes, shared_methods, unicode};
use crate::containers::sequence::{all_items, exact_items};
use crate::prelude::*;

shared_methods! {
    split => split,
    rsplit => split_from_end,
    splitlines => split_lines,
    partition => partition::<false>,
    rpartition => partition::<true>,
    strip => strip::<true, true>,
    lstrip => strip::<true, false>,
    rstrip => strip::<false, true>,
    join => join,
}

/// Room for the pieces of a typical line.
const FIRST_CAPACITY: usize = 8;

#[inline]
fn separator(this: Text, value: Value, expected: &str) -> Outcome<Units<'static>> {
    match this.operand(value, expected)? {
        separator if separator.is_empty() => raise!(ValueError, "empty separator"),
        separator => Ok(separator),
    }
}

#[inline]
fn split_arguments(
    this: Text,
    arguments: Arguments<'_>,
) -> Outcome<(Option<Units<'static>>, usize)> {
    let ([], [value, most]) = arguments.bind(&["sep", "maxsplit"])?;
    let most = limit(most)?;
    let value = value.and_then(Value::unless_none);
    Ok((value.map(|value| separator(this, value, "must be str or None")).transpose()?, most))
}

#[inline]
fn split(this: Text, arguments: Arguments<'_>) -> Outcome<List> {
    let (separator, most) = split_arguments(this, arguments)?;
    Ok(split_forward(this, separator, most))
}

#[inline(always)]
fn split_forward(this: Text, separator: Option<Units<'_>>, most: usize) -> List {
    let (pieces, units, mut start) = (List::with_capacity(FIRST_CAPACITY), this.units, 0);
    if let Some(separator) = separator {
        for end in units.occurrences(separator).take(most) {
            pieces.push(this.piece(start..end));
            start = end + separator.len();
        }
        pieces.push(this.piece(start..units.len()));
        return pieces;
    }
    for end in units.possible_breaks::<true>() {
        if !this.is_space(units.at(end)) {
            continue;
        } else if end > start {
            if pieces.len() == most {
                break;
            }
            pieces.push(this.piece(start..end));
        }
        start = end + 1;
    }
    if start < units.len() {
        pieces.push(this.piece(start..units.len()));
    }
    pieces
}

fn split_from_end(this: Text, arguments: Arguments<'_>) -> Outcome<List> {
    let (separator, most) = split_arguments(this, arguments)?;
    if most >= this.len() && separator.is_none_or(|separator| separator.len() == 1) {
        return Ok(split_forward(this, separator, usize::MAX));
    }
    let (pieces, units) = (Buffer::with_capacity(FIRST_CAPACITY), this.units);
    let mut end = units.len();
    if let Some(separator) = separator {
        while pieces.len() < most
            && let Some(index) = units.slice(..end).find_last(separator)
        {
            pieces.push(this.piece(index + separator.len()..end));
            end = index;
        }
        pieces.push(this.piece(0..end));
    } else {
        while let last @ 1.. = units.skip_back_until(end, |code| !this.is_space(code)) {
            end = match pieces.len() < most {
                true => units.skip_back_until(last, |code| this.is_space(code)),
                false => 0,
            };
            pieces.push(this.piece(end..last));
        }
    }
    Ok(List::from_buffer(pieces.as_slice().iter().rev().copied().collect()))
}

fn split_lines(this: Text, arguments: Arguments<'_>) -> Outcome<List> {
    let ([], [keep_ends]) = arguments.bind(&["keepends"])?;
    let keep_ends = keep_ends.map_or(Ok(false), protocol::truth)?;
    let (lines, units, mut start) = (Buffer::new(), this.units, 0);
    for end in units.possible_breaks::<false>() {
        let code = units.at(end);
        let is_break =
            if this.is_str() { unicode::is_line_break(code) } else { matches!(code, 10 | 13) };
        if is_break && end >= start {
            let next = end + 1 + usize::from(code == 13 && units.get(end + 1) == Some(10));
            lines.push(this.piece(start..if keep_ends { next } else { end }));
            start = next;
        }
    }
    if start < units.len() {
        lines.push(this.piece(start..units.len()));
    }
    Ok(List::from_buffer(lines))
}

#[inline]
fn partition<const LAST: bool>(this: Text, arguments: Arguments<'_>) -> Outcome<Tuple> {
    let separator = separator(this, arguments.one()?, "must be str")?;
    let found = if LAST { this.units.find_last(separator) } else { this.units.find(separator) };
    let (start, end) = match found {
        Some(index) => (index, index + separator.len()),
        None if LAST => (0, 0),
        None => (this.len(), this.len()),
    };
    Ok(Tuple::new(&[this.piece(0..start), this.piece(start..end), this.piece(end..this.len())]))
}

#[inline]
fn strip<const START: bool, const END: bool>(this: Text, arguments: Arguments<'_>) -> Outcome {
    let ([], [characters]) = arguments.unpack()?;
    let Some(characters) = characters.and_then(Value::unless_none) else {
        return Ok(trim::<START, END>(this, |code| !this.is_space(code)));
    };
    if this.is_str() && characters.cast::<Str>().is_none() {
        let side = if !END {
            "l"
        } else if !START {
            "r"
        } else {
            ""
        };
        return raise!(TypeError, "{side}strip arg must be None or str");
    }
    let characters = this.operand(characters, "")?;
    Ok(trim::<START, END>(this, |code| characters.all(|unwanted| unwanted != code)))
}

#[inline(always)]
fn trim<const START: bool, const END: bool>(this: Text, stays: impl Fn(u32) -> bool) -> Value {
    let end = if END { this.units.skip_back_until(this.len(), &stays) } else { this.len() };
    this.piece(if START { this.units.slice(..end).skip_until(0, stays) } else { 0 }..end)
}

#[inline]
fn join(this: Text, arguments: Arguments<'_>) -> Outcome {
    let iterable = arguments.one()?;
    let items = match exact_items(iterable) {
        Some(items) => items,
        None if protocol::is_iterable(iterable) => all_items(iterable)?,
        None => return raise!(TypeError, "can only join an iterable"),
    };
    if this.is_str() {
        return this.whole().to::<Str>().join(items).map(Value::from);
    }
    let mut length = this.len() * items.len().saturating_sub(1);
    for (index, &item) in items.iter().enumerate() {
        let Some(bytes) = bytes_like(item) else {
            let name = item.type_name();
            return raise!(
                TypeError,
                "sequence item {index}: expected a bytes-like object, {name} found"
            );
        };
        length += bytes.len();
    }
    this.kind.try_fill_bytes(length, |mut out| {
        let pieces = items
            .iter()
            .flat_map(|&item| [this.units.as_bytes(), bytes_like(item).unwrap_or_default()]);
        pieces.skip(1).for_each(|piece| {
            copy_bytes(out.split_off_mut(..piece.len()).unwrap_or_default(), piece)
        });
    })
}
