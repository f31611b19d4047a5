//! `timedelta`.

use super::text::Line;
use super::{DAY, SECOND, SECONDS_A_DAY, scatter};
use crate::numbers::{self, Int};
use crate::prelude::*;

const MAX_DAYS: i64 = 999_999_999;

#[repr(C)]
pub struct DurationObject {
    /// `aux` is the microseconds beyond the seconds.
    header: Header,
    pub seconds: i64,
}

heap::layout!(DurationObject, Duration);

pub type Duration = Gc<DurationObject>;

impl Duration {
    #[inline]
    pub fn new(seconds: i64, microseconds: i64) -> Outcome<Duration> {
        let seconds = seconds + microseconds.div_euclid(SECOND);
        if !(-MAX_DAYS * SECONDS_A_DAY..(MAX_DAYS + 1) * SECONDS_A_DAY).contains(&seconds) {
            return Err(too_long(seconds.div_euclid(SECONDS_A_DAY)));
        }
        let aux = microseconds.rem_euclid(SECOND) as u32;
        Ok(Gc::allocate(DurationObject {
            header: Header { aux, ..DurationObject::HEADER },
            seconds,
        }))
    }

    fn from_total(microseconds: Int) -> Outcome<Duration> {
        if let Some(microseconds) = microseconds.fit() {
            return Duration::new(0, microseconds);
        }
        let (seconds, rest) = microseconds.div_mod(SECOND.into())?;
        Duration::new((seconds.saturate() as i64).clamp(-1 << 62, 1 << 62), rest.saturate() as i64)
    }

    #[inline]
    pub fn microseconds(self) -> i64 {
        self.header.aux.into()
    }

    #[inline]
    pub fn days(self) -> i64 {
        self.seconds.div_euclid(SECONDS_A_DAY)
    }

    #[inline]
    fn key(self) -> (i64, i64) {
        (self.seconds, self.microseconds())
    }

    #[inline]
    fn total(self) -> Int {
        Value::from(i128::from(self.seconds) * i128::from(SECOND) + i128::from(self.header.aux))
            .to()
    }

    /// In microseconds, if it is less than a day either way.
    #[inline]
    pub fn as_offset(self) -> Option<i64> {
        let total = self.seconds.checked_mul(SECOND)?.checked_add(self.microseconds())?;
        (total.unsigned_abs() < DAY as u64).then_some(total)
    }

    fn negated(self) -> Outcome<Duration> {
        Duration::new(-self.seconds, -self.microseconds())
    }

    /// Times `top / bottom`, rounded half to even.
    fn scaled(self, top: Int, bottom: Int) -> Outcome<Duration> {
        let (top, bottom) = if bottom.is_negative() { (-top, -bottom) } else { (top, bottom) };
        let product = self.total() * top;
        let (quotient, rest) = (product + product + bottom).div_mod(bottom + bottom)?;
        let is_odd_tie = rest.is_zero() && quotient.is_odd();
        Duration::from_total(quotient - i64::from(is_odd_tie).into())
    }
}

#[cold]
fn too_long(days: i64) -> Raised {
    match i32::try_from(days) {
        Ok(_) => raised!(OverflowError, "days={days}; must have magnitude <= {MAX_DAYS}"),
        Err(_) => raised!(OverflowError, "Python int too large to convert to C int"),
    }
}

/// The whole microseconds of each part count exactly, and their fractions are rounded once.
fn new(arguments: Arguments<'_>) -> Outcome {
    const NAMES: [&str; 7] =
        ["days", "seconds", "microseconds", "milliseconds", "minutes", "hours", "weeks"];
    const UNITS: [i64; 7] = [DAY, SECOND, 1, 1000, 60 * SECOND, 3600 * SECOND, 7 * DAY];
    let ([], parts) = arguments.bind::<0, 7>(&NAMES)?;
    let (mut total, mut fractions) = (Int::ZERO, 0.0);
    for index in [2, 3, 1, 4, 5, 0, 6] {
        let (Some(part), unit) = (parts[index], UNITS[index]) else { continue };
        if let Some(count) = part.cast::<Int>() {
            total = total + count * unit.into();
        } else if let Some(count) = part.cast::<f64>() {
            let scaled = count.fract() * unit as f64;
            total = total + Int::from_f64(count)? * unit.into() + Int::from_f64(scaled)?;
            fractions += scaled.fract();
        } else {
            let (name, class) = (NAMES[index], part.type_name());
            return raise!(TypeError, "unsupported type for timedelta {name} component: {class}");
        }
    }
    if fractions != 0.0 {
        let odd = f64::from(u8::from(total.is_odd()));
        let is_tie = fractions.fract().abs() == 0.5;
        let whole =
            if is_tie { (fractions + odd).round_ties_even() - odd } else { fractions.round() };
        total = total + Int::from_f64(whole)?;
    }
    Duration::from_total(total).map(Value::from)
}

/// The numerator and the denominator of an `int` or a `float`.
fn ratio(number: Value) -> Outcome<Option<(Int, Int)>> {
    let one = Int::from(1_i64);
    let Some(float) = number.cast::<f64>() else { return Ok(number.cast().map(|int| (int, one))) };
    if float.is_nan() {
        return raise!(ValueError, "cannot convert NaN to integer ratio");
    } else if float.is_infinite() {
        return raise!(OverflowError, "cannot convert Infinity to integer ratio");
    }
    let (mantissa, exponent) = numbers::float_text::decompose(float.abs());
    let top = Int::from_double_limb(float < 0.0, mantissa.into());
    let (up, down) = (exponent.max(0) as u64, (-exponent).max(0) as u64);
    Ok(Some((top.shifted_left(up), one.shifted_left(down))))
}

fn binary(operator: Binary, left: Value, right: Value) -> Outcome {
    use Binary::{Add, Divide, FloorDivide, Modulo, Multiply, Subtract};
    let result = match (operator, left.cast::<Duration>(), right.cast::<Duration>()) {
        (Add, Some(left), Some(right)) => {
            Duration::new(left.seconds + right.seconds, left.microseconds() + right.microseconds())?
        }
        (Subtract, Some(left), Some(right)) => {
            Duration::new(left.seconds - right.seconds, left.microseconds() - right.microseconds())?
        }
        (Divide | FloorDivide, Some(left), Some(right)) => {
            return left.total().apply(operator, right.total());
        }
        (Modulo, Some(left), Some(right)) => {
            Duration::from_total(left.total().modulo(right.total())?)?
        }
        (Multiply, None, Some(_)) => return binary(operator, right, left),
        (Multiply, Some(left), None) if right.cast::<Int>().is_some() => {
            Duration::from_total(left.total() * right.to())?
        }
        (FloorDivide, Some(left), None) if right.cast::<Int>().is_some() => {
            Duration::from_total(left.total().div_mod(right.to())?.0)?
        }
        (Multiply | Divide, Some(left), None) => match ratio(right)? {
            Some((top, bottom)) if operator == Multiply => left.scaled(top, bottom)?,
            Some((top, bottom)) => left.scaled(bottom, top)?,
            None => return Ok(Value::not_implemented()),
        },
        _ => return Ok(Value::not_implemented()),
    };
    Ok(result.into())
}

fn repr(this: Value) -> Outcome<Str> {
    let it: Duration = this.to();
    let seconds = it.seconds.rem_euclid(SECONDS_A_DAY);
    let parts = [("days", it.days()), ("seconds", seconds), ("microseconds", it.microseconds())];
    let shown = parts.iter().filter(|it| it.1 != 0).map(|(name, count)| format!("{name}={count}"));
    let shown = shown.collect::<Vec<_>>().join(", ");
    Ok(Str::new(&format!("{}({})", this.type_name(), if shown.is_empty() { "0" } else { &shown })))
}

fn str(this: Value) -> Outcome<Str> {
    let (it, mut line) = (this.to::<Duration>(), Line::new());
    let seconds = it.seconds.rem_euclid(SECONDS_A_DAY) as u32;
    if it.days() != 0 {
        line.text(itoa::Buffer::new().format(it.days()));
        line.text(if it.days().abs() == 1 { " day, " } else { " days, " });
    }
    line.number(seconds / 3600, if seconds < 36_000 { 1 } else { 2 });
    line.text(":").number(seconds / 60 % 60, 2).text(":").number(seconds % 60, 2);
    if it.microseconds() != 0 {
        line.text(".").number(it.header.aux, 6);
    }
    Ok(line.finish())
}

pub const SLOTS: Slots = Slots {
    subclassable: true,
    new: Some(new),
    repr: Some(repr),
    str: Some(str),
    hash: Some(|this| {
        let (seconds, microseconds) = this.to::<Duration>().key();
        Ok(scatter(seconds.wrapping_mul(SECOND).wrapping_add(microseconds)))
    }),
    compare: Some(|operator, left, right| {
        let Some(right) = right.cast::<Duration>() else { return Ok(Value::not_implemented()) };
        Ok(numbers::satisfies(operator, Some(left.to::<Duration>().key().cmp(&right.key()))).into())
    }),
    truth: Some(|this| Ok(this.to::<Duration>().key() != (0, 0))),
    binary: Some(binary),
    operators: &[
        Binary::Add,
        Binary::Subtract,
        Binary::Multiply,
        Binary::Divide,
        Binary::FloorDivide,
        Binary::Modulo,
    ],
    unary: Some(|operator, this| match operator {
        Unary::Negate => this.to::<Duration>().negated().map(Value::from),
        Unary::Plus => Ok(this.payload()),
        Unary::Invert => Ok(Value::not_implemented()),
    }),
    ..Slots::NONE
};

natives! { "datetime.timedelta":
    fn days(this: Duration, _) { Ok(this.days()) }
    fn seconds(this: Duration, _) { Ok(this.seconds.rem_euclid(SECONDS_A_DAY)) }
    fn microseconds(this: Duration, _) { Ok(this.microseconds()) }

    fn total_seconds(this: Duration, arguments) {
        arguments.none().and_then(|()| this.total().true_divide(SECOND.into()))
    }

    fn __abs__(this: Duration, arguments) {
        arguments.none().and_then(|()| if this.seconds < 0 { this.negated() } else { Ok(this) })
    }

    fn __divmod__(this: Duration, arguments) {
        let Some(other) = arguments.one()?.cast::<Duration>() else { return Ok(Value::not_implemented()) };
        let (quotient, rest) = this.total().div_mod(other.total())?;
        Ok(Tuple::new(&[quotient.into(), Duration::from_total(rest)?.into()]).into())
    }
}
