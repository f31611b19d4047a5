//! `_datetime`: the classes of the `datetime` module. The library adds their rarer methods.

mod calendar;
mod duration;
mod iso;
mod members;
mod moment;
mod text;
mod zone;

use crate::prelude::*;

/// In microseconds.
const SECOND: i64 = 1_000_000;
const DAY: i64 = SECONDS_A_DAY * SECOND;
const SECONDS_A_DAY: i64 = 86_400;

library_classes! {
    "datetime.date": Date => moment::DATE_SLOTS;
    "datetime.datetime": DateTime => moment::DATETIME_SLOTS;
    "datetime.time": Time => moment::TIME_SLOTS;
    "datetime.timedelta": Duration => duration::SLOTS;
    "datetime.tzinfo": Zone => zone::BASE_SLOTS;
    "datetime.timezone": FixedZone => zone::FIXED_SLOTS;
}

/// Spreads multiples of a day or a second over a hash table.
fn scatter(microseconds: i64) -> i64 {
    let product = (microseconds as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (product.rotate_left(26) >> 1) as i64
}

/// An argument that CPython reads as a C `int`.
#[inline]
fn field(value: Value) -> Outcome<i32> {
    if let Some(Ok(small)) = value.as_small_int().map(i32::try_from) {
        return Ok(small);
    }
    let number = crate::numbers::Int::index(value)?;
    number.fit().ok_or_else(|| raised!(OverflowError, "Python int too large to convert to C int"))
}

#[inline]
fn within(name: &str, value: i32, range: std::ops::RangeInclusive<i32>) -> Outcome<i32> {
    if range.contains(&value) {
        return Ok(value);
    }
    raise!(ValueError, "{name} must be in {}..{}, not {value}", range.start(), range.end())
}
