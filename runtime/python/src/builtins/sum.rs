//! `sum`. Its total is in turn a machine integer, a float, a complex number and any value, and
//! never goes back; only while it is a float or complex are rounding errors made up for.

use crate::containers::cursor::Cursor;
use crate::numbers::{Complex, Int};
use crate::prelude::*;

pub fn sum(iterable: Value, start: Value) -> Outcome {
    let mut cursor = Cursor::new(iterable)?;
    let joinable = match start.payload().builtin_class() {
        Some(BuiltinClass::Str) => Some("strings [use ''.join(seq) instead]"),
        Some(BuiltinClass::Bytes) => Some("bytes [use b''.join(seq) instead]"),
        Some(BuiltinClass::ByteArray) => Some("bytearray [use b''.join(seq) instead]"),
        _ => None,
    };
    if let Some(advice) = joinable {
        return raise!(TypeError, "sum() can't sum {advice}");
    }
    let mut total = start;
    for stage in [add_integers, add_floats, add_complex_numbers, add_anything] {
        match stage(&mut total, &mut cursor)? {
            Stop::NotStarted => {}
            Stop::At(item) => total = protocol::binary(Binary::Add, total, item)?,
            Stop::AtEnd => break,
        }
    }
    Ok(total)
}

enum Stop {
    /// The total is not of the stage's kind.
    NotStarted,
    /// This item is not.
    At(Value),
    AtEnd,
}

/// Feeds items to `add` until it refuses one.
#[inline(always)]
fn run(cursor: &mut Cursor, mut add: impl FnMut(Value) -> Outcome<bool>) -> Outcome<Stop> {
    let mut local = *cursor;
    while let Some(item) = local.next()? {
        if !add(item)? {
            *cursor = local;
            return Ok(Stop::At(item));
        }
    }
    Ok(Stop::AtEnd)
}

fn add_integers(total: &mut Value, cursor: &mut Cursor) -> Outcome<Stop> {
    let word = |value: Value| value.as_small_int().or_else(|| value.exact::<Int>()?.fit());
    let Some(mut sum) = word(*total).filter(|_| total.as_bool().is_none()) else {
        return Ok(Stop::NotStarted);
    };
    let stop = run(cursor, |item| {
        Ok(word(item).and_then(|item| sum.checked_add(item)).map(|new| sum = new).is_some())
    })?;
    *total = sum.into();
    Ok(stop)
}

fn add_floats(total: &mut Value, cursor: &mut Cursor) -> Outcome<Stop> {
    let Some(mut sum) = total.as_float().map(Compensated::new) else { return Ok(Stop::NotStarted) };
    let stop = run(cursor, |item| match item.as_float() {
        Some(float) => Ok(sum.add(float)),
        None => item.cast::<Int>().map_or(Ok(false), |int| Ok(sum.add(int.to_f64()?))),
    })?;
    *total = sum.total().into();
    Ok(stop)
}

fn add_complex_numbers(total: &mut Value, cursor: &mut Cursor) -> Outcome<Stop> {
    let Some(start) = total.exact::<Complex>() else { return Ok(Stop::NotStarted) };
    let [mut real, mut imaginary] = [start.real, start.imaginary].map(Compensated::new);
    let stop = run(cursor, |item| match (item.exact::<Complex>(), item.cast::<Int>()) {
        (Some(complex), _) => Ok(real.add(complex.real) & imaginary.add(complex.imaginary)),
        (_, Some(int)) => Ok(real.add(int.to_f64()?)),
        _ => Ok(item.cast::<f64>().is_some_and(|float| real.add(float))),
    })?;
    *total = Complex::new(real.total(), imaginary.total()).into();
    Ok(stop)
}

fn add_anything(total: &mut Value, cursor: &mut Cursor) -> Outcome<Stop> {
    run(cursor, |item| {
        *total = protocol::binary(Binary::Add, *total, item)?;
        Ok(true)
    })
}

/// Neumaier's summation.
struct Compensated {
    rounded: f64,
    error: f64,
}

impl Compensated {
    fn new(start: f64) -> Compensated {
        Compensated { rounded: start, error: 0.0 }
    }

    /// Gives `true`, for the item was accepted.
    #[inline(always)]
    fn add(&mut self, term: f64) -> bool {
        let is_smaller = self.rounded.abs() >= term.abs();
        let (large, small) = if is_smaller { (self.rounded, term) } else { (term, self.rounded) };
        self.rounded += term;
        self.error += (large - self.rounded) + small;
        true
    }

    /// The error must not turn an infinite total into a NaN, nor -0.0 into 0.0.
    fn total(&self) -> f64 {
        let is_usable = self.error != 0.0 && self.error.is_finite();
        if is_usable { self.rounded + self.error } else { self.rounded }
    }
}
