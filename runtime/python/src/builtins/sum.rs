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
    let mut sum = Sum { total: start, errors: [0.0; 2], stage: 0 };
    sum.add_all(&mut cursor).map(|()| sum.corrected())
}

routines! {
    fn sum_step(total: Value, error: Value, item: Value) -> Outcome<Tuple> {
        let mut sum = Sum::resumed(total, error);
        sum.add_all(&mut Cursor::Tuple(Tuple::new(&[item]), 0))?;
        let error = match sum.stage {
            ..COMPLEX_STAGE => sum.errors[0].into(),
            COMPLEX_STAGE => Complex::new(sum.errors[0], sum.errors[1]).into(),
            _ => Value::NONE,
        };
        Ok(Tuple::new(&[sum.total, error]))
    }

    fn sum_end(total: Value, error: Value) -> Value {
        Sum::resumed(total, error).corrected()
    }
}

type Stage = fn(&mut Sum, &mut Cursor) -> Outcome<Stop>;

const STAGES: [Stage; 4] = [add_integers, add_floats, add_complex_numbers, add_anything];
const COMPLEX_STAGE: usize = 2;

struct Sum {
    total: Value,
    /// What rounding has taken from the real and the imaginary part.
    errors: [f64; 2],
    stage: usize,
}

impl Sum {
    fn resumed(total: Value, error: Value) -> Sum {
        if let (Some(low), Some(carries)) = (total.exact::<Int>(), error.as_float())
            && carries != 0.0
        {
            let total = (low + Int::from((carries as i128) << 64)).into();
            return Sum { total, errors: [0.0; 2], stage: 0 };
        }
        let (errors, stage) = match (error.as_float(), error.exact::<Complex>()) {
            (Some(real), _) => ([real, 0.0], 0),
            (_, Some(error)) => ([error.real, error.imaginary], COMPLEX_STAGE),
            _ => ([0.0; 2], COMPLEX_STAGE + 1),
        };
        Sum { total, errors, stage }
    }

    fn add_all(&mut self, cursor: &mut Cursor) -> Outcome<()> {
        loop {
            match STAGES[self.stage](self, cursor)? {
                Stop::NotStarted => {}
                Stop::At(item) => {
                    self.total = protocol::binary(Binary::Add, self.corrected(), item)?;
                    self.errors = [0.0; 2];
                }
                Stop::AtEnd => return Ok(()),
            }
            self.stage += 1;
        }
    }

    fn corrected(&self) -> Value {
        let part =
            |rounded, index: usize| Compensated { rounded, error: self.errors[index] }.total();
        match (self.total.as_float(), self.total.exact::<Complex>()) {
            (Some(real), _) => part(real, 0).into(),
            (_, Some(total)) => Complex::new(part(total.real, 0), part(total.imaginary, 1)).into(),
            _ => self.total,
        }
    }
}

enum Stop {
    /// The total is not of the stage's kind.
    NotStarted,
    /// This item is not.
    At(Value),
    AtEnd,
}

/// Feeds items to `add`, which runs no Python code, until it refuses one.
#[inline(always)]
fn run(cursor: &mut Cursor, mut add: impl FnMut(Value) -> Outcome<bool>) -> Outcome<Stop> {
    if let Cursor::List(list, index) = cursor {
        for item in list.as_slice().get(*index..).unwrap_or_default() {
            *index += 1;
            if !add(*item)? {
                return Ok(Stop::At(*item));
            }
        }
        return Ok(Stop::AtEnd);
    }
    let mut local = *cursor;
    while let Some(item) = local.next()? {
        if !add(item)? {
            *cursor = local;
            return Ok(Stop::At(item));
        }
    }
    Ok(Stop::AtEnd)
}

fn add_integers(Sum { total, .. }: &mut Sum, cursor: &mut Cursor) -> Outcome<Stop> {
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

fn add_floats(Sum { total, errors, .. }: &mut Sum, cursor: &mut Cursor) -> Outcome<Stop> {
    let Some(rounded) = total.as_float() else { return Ok(Stop::NotStarted) };
    let mut sum = Compensated { rounded, error: errors[0] };
    let stop = run(cursor, |item| match item.as_float() {
        Some(float) => Ok(sum.add(float)),
        None => item.cast::<Int>().map_or(Ok(false), |int| Ok(sum.add(int.to_f64()?))),
    })?;
    (*total, errors[0]) = (sum.rounded.into(), sum.error);
    Ok(stop)
}

fn add_complex_numbers(Sum { total, errors, .. }: &mut Sum, cursor: &mut Cursor) -> Outcome<Stop> {
    let Some(start) = total.exact::<Complex>() else { return Ok(Stop::NotStarted) };
    let [mut real, mut imaginary] = [(start.real, errors[0]), (start.imaginary, errors[1])]
        .map(|(rounded, error)| Compensated { rounded, error });
    let stop = run(cursor, |item| match (item.exact::<Complex>(), item.cast::<Int>()) {
        (Some(complex), _) => Ok(real.add(complex.real) & imaginary.add(complex.imaginary)),
        (_, Some(int)) => Ok(real.add(int.to_f64()?)),
        _ => Ok(item.cast::<f64>().is_some_and(|float| real.add(float))),
    })?;
    *total = Complex::new(real.rounded, imaginary.rounded).into();
    *errors = [real.error, imaginary.error];
    Ok(stop)
}

fn add_anything(Sum { total, .. }: &mut Sum, cursor: &mut Cursor) -> Outcome<Stop> {
    while let Some(item) = cursor.next()? {
        *total = protocol::binary(Binary::Add, *total, item)?;
    }
    Ok(Stop::AtEnd)
}

/// Neumaier's summation.
struct Compensated {
    rounded: f64,
    error: f64,
}

impl Compensated {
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
