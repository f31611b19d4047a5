//! Reads ISO 8601, as `fromisoformat` does.

use super::calendar::{Clock, Day};
use super::duration::Duration;
use super::moment::Parts;
use super::zone::FixedZone;
use super::{SECOND, SECONDS_A_DAY};
use crate::exceptions::catch_only;
use crate::prelude::*;

pub fn read(class: BuiltinClass, argument: Value) -> Outcome<Parts> {
    let Some(string) = argument.cast::<Str>() else {
        return raise!(TypeError, "fromisoformat: argument must be str");
    };
    // Only the separator may be other than ASCII.
    let narrowed =
        || string.units().iter().map(|code| code.min(0xff) as u8).collect::<Vec<_>>().into();
    let text = string.as_ascii().map_or_else(narrowed, |it| std::borrow::Cow::from(it.as_bytes()));
    let parts = match class {
        BuiltinClass::Time => with_clock(Day::NONE, text.strip_prefix(b"T").unwrap_or(&text)),
        _ => match day_at_start(&text) {
            Some((day, [])) => Some(day.map(Parts::on)),
            Some((Ok(day), [_, rest @ ..])) if class == BuiltinClass::DateTime => {
                with_clock(day, rest)
            }
            Some((Err(raised), _)) => Some(Err(raised)),
            _ => None,
        },
    };
    let Some(parts) = parts else {
        return raise!(ValueError, "Invalid isoformat string: {}", protocol::repr(argument)?);
    };
    parts.map(|it| if class == BuiltinClass::Time { Parts { day: Day::NONE, ..it } } else { it })
}

#[inline]
fn number(text: &[u8], start: usize, digits: usize) -> Option<i32> {
    let add =
        |total, digit: &u8| digit.is_ascii_digit().then(|| 10 * total + i32::from(digit - b'0'));
    text.get(start..start + digits)?.iter().try_fold(0, add)
}

/// Gives what follows it too.
fn day_at_start(text: &[u8]) -> Option<(Outcome<Day>, &[u8])> {
    let (year, dash) = (number(text, 0, 4)?, usize::from(*text.get(4)? == b'-'));
    if *text.get(4 + dash)? != b'W' {
        let (month, day) = (number(text, 4 + dash, 2)?, number(text, 6 + 2 * dash, 2)?);
        return (dash == 0 || text[7] == b'-')
            .then(|| (Day::new(year, month, day), &text[8 + 2 * dash..]));
    }
    let (week, end) = (number(text, 5 + dash, 2)?, 7 + dash);
    // What follows is the day, unless it is the separator before a time's pairs of digits.
    let rest = text.get(end + dash..).unwrap_or_default();
    let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let has_day = match dash {
        0 => digits == 1 || digits > 0 && digits % 2 == 0,
        _ => text.get(end) == Some(&b'-') && (digits == 1 || rest.len() == 2 && digits != 2),
    };
    let (weekday, rest) =
        if has_day { (number(rest, 0, 1)?, &rest[1..]) } else { (1, &text[end..]) };
    match Day::from_iso_week(year, week, weekday) {
        Ok(day) => Some((Ok(day), rest)),
        Err(raised) => catch_only(raised, BuiltinClass::ValueError).err().map(|it| (Err(it), rest)),
    }
}

/// The hour, the minute, the second and the microsecond.
fn clock(text: &[u8]) -> Option<[i32; 4]> {
    let (mut fields, colon, mut at) = ([0; 4], usize::from(text.get(2) == Some(&b':')), 0);
    for (index, field) in fields[..3].iter_mut().enumerate() {
        if index != 0 && colon == 1 && text[at] != b':' {
            return None;
        }
        at += if index == 0 { 0 } else { colon };
        (*field, at) = (number(text, at, 2)?, at + 2);
        if at == text.len() {
            return Some(fields);
        }
    }
    let [b'.' | b',', fraction @ ..] = &text[at..] else { return None };
    let digits = fraction.len().min(6);
    fields[3] = number(fraction, 0, digits)? * 10_i32.pow(6 - digits as u32);
    (digits != 0 && fraction.iter().all(u8::is_ascii_digit)).then_some(fields)
}

fn with_clock(day: Day, text: &[u8]) -> Option<Outcome<Parts>> {
    let end = text.iter().position(|byte| matches!(byte, b'Z' | b'+' | b'-')).unwrap_or(text.len());
    let offset = match &text[end..] {
        [] => None,
        [b'Z'] => Some(0),
        [b'Z', ..] => return None,
        [sign, rest @ ..] => {
            let [hours, minutes, seconds, fraction] = clock(rest)?.map(i64::from);
            let size = ((hours * 60 + minutes) * 60 + seconds) * SECOND + fraction;
            Some(if *sign == b'-' { -size } else { size })
        }
    };
    Some(assemble(day, clock(&text[..end])?, offset))
}

fn assemble(day: Day, fields: [i32; 4], offset: Option<i64>) -> Outcome<Parts> {
    let zone = offset.map(|it| FixedZone::new(Duration::new(0, it)?, None)).transpose()?;
    let midnight = Parts { zone: zone.map(Value::from), ..Parts::on(day) };
    match fields {
        [24, 0, 0, 0] => midnight.later(SECONDS_A_DAY, 0),
        [24, ..] => raise!(ValueError, "minute, second, and microsecond must be 0 when hour is 24"),
        [hour, minute, second, fraction] => {
            Ok(Parts { clock: Clock::new([hour, minute, second, fraction, 0])?, ..midnight })
        }
    }
}
