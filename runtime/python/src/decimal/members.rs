//! The slots and methods of `Decimal`, and the functions that the library's part is built on.

use std::cmp::Ordering::{Greater, Less};

use super::context::{self, CURRENT, Cause, Context, DIVISION_BY_ZERO, HOOKS, Hook, INVALID};
use super::digits::{self, Rounding};
use super::{Decimal, HUGE_EXPONENT, Kind, arithmetic, text};
use crate::numbers::int_text::numeric_text;
use crate::numbers::{self, HASH_MODULUS, Int, float_text};
use crate::prelude::*;

const MAX_EXPONENT: i64 = 999_999_999_999_999_999;

fn from_text(text: &[u8], context: Option<Value>) -> Outcome<Decimal> {
    text::parse(text).map_or_else(|| Context::of(context)?.invalid(Cause::Syntax), Ok)
}

fn new(arguments: Arguments<'_>) -> Outcome {
    let ([], [value, context]) = arguments.bind(&["value", "context"])?;
    context.map(|given| Context::of(Some(given))).transpose()?;
    let value = value.unwrap_or(0.into());
    let number = match value.cast::<Str>().and_then(|_| numeric_text(value)) {
        Some(text) if text.contains(&b'_') => from_text(
            &text.iter().copied().filter(|byte| *byte != b'_').collect::<Vec<_>>(),
            context,
        )?,
        Some(text) => from_text(&text, context)?,
        None => match Decimal::operand(value) {
            Some(number) => number,
            None => Hook::Convert.call(&[context::chosen(context)?, value])?.to(),
        },
    };
    let is_extreme = number.exponent.abs() > MAX_EXPONENT / 2;
    if is_extreme && (number.adjusted() > MAX_EXPONENT || number.exponent <= -2 * MAX_EXPONENT) {
        return Context::of(context)?.invalid(Cause::Operation).map(Value::from);
    }
    Ok(number.into())
}

#[inline]
fn apply(context: Context, operator: Binary, left: Decimal, right: Decimal) -> Outcome<Decimal> {
    match operator {
        Binary::Add | Binary::Subtract => context.add(left, right, operator == Binary::Subtract),
        Binary::Multiply => context.multiply(left, right),
        Binary::Divide => context.divide(left, right),
        Binary::FloorDivide => context.divide_whole(left, right),
        Binary::Modulo => context.remainder(left, right, false),
        _ => context.small_power(left, right).unwrap_or_else(|| {
            Hook::Power.call(&[context::chosen(None)?, left.into(), right.into()]).map(Value::to)
        }),
    }
}

fn divide_with_remainder(context: Context, left: Value, right: Value) -> Outcome {
    let Some((left, right)) = Decimal::operand(left).zip(Decimal::operand(right)) else {
        return Ok(Value::not_implemented());
    };
    if right.is_zero() && left.is_finite() && !left.is_zero() {
        context.signal(DIVISION_BY_ZERO | INVALID)?;
    }
    let parts = [context.divide_whole(left, right)?, context.remainder(left, right, false)?];
    Ok(Tuple::new(&parts.map(Value::from)).into())
}

fn compare(operator: Comparison, left: Value, right: Value) -> Outcome {
    let (left, is_equality) =
        (left.to::<Decimal>(), matches!(operator, Comparison::Equal | Comparison::NotEqual));
    let (left, right) = match Decimal::operand(right) {
        Some(right) => (left, right),
        None => match Hook::Order
            .call(&[left.into(), right, is_equality.into()])?
            .cast()
            .map(Tuple::as_slice)
        {
            Some(&[left, right]) => (left.to(), right.to()),
            _ => return Ok(Value::not_implemented()),
        },
    };
    let order = match left.kind.max(right.kind) {
        Kind::Quiet if is_equality => None,
        Kind::Quiet | Kind::Signaling => Context::of(None)?.signal(INVALID).map(|()| None)?,
        _ => Some(arithmetic::compare(left, right)?),
    };
    Ok(numbers::satisfies(operator, order).into())
}

/// The sign, the exponent of the first digit in nine bits, and sixteen digits in the rest.
fn rank(number: Decimal) -> Option<u64> {
    const ZERO: u64 = 1 << 63;
    let coefficient = number.coefficient.as_small().filter(|_| number.is_finite())? as u64;
    if coefficient == 0 {
        return Some(ZERO);
    }
    let count = digits::count_short(coefficient.into());
    let scale = u64::try_from(number.exponent + count + 256).ok().filter(|&scale| scale < 512)?;
    let size = scale << 54 | (coefficient * digits::POWERS[16 - count as usize] as u64);
    Some(if number.is_negative { ZERO - size } else { ZERO + size })
}

fn hash(this: Value) -> Outcome<i64> {
    const TENTH: u64 = (9 * HASH_MODULUS as u128 + 1).div_euclid(10) as u64;
    let number: Decimal = this.to();
    let times = |left: u64, right: u64| {
        (u128::from(left) * u128::from(right) % u128::from(HASH_MODULUS)) as u64
    };
    let mut residue = match number.kind {
        Kind::Signaling => return raise!(TypeError, "Cannot hash a signaling NaN value"),
        Kind::Quiet => return Ok(crate::model::object::hash(this)),
        Kind::Infinite => 314_159,
        Kind::Finite => number.coefficient.hash() as u64,
    };
    let (mut base, mut count) =
        (if number.exponent < 0 { TENTH } else { 10 }, number.exponent.unsigned_abs());
    while count != 0 {
        residue = if count & 1 == 1 { times(residue, base) } else { residue };
        (base, count) = (times(base, base), count >> 1);
    }
    Ok(Int::from_double_limb(number.is_negative, residue.into()).hash())
}

pub const SLOTS: Slots = Slots {
    subclassable: true,
    new: Some(new),
    repr: Some(|this| {
        Ok(Str::new(&format!("Decimal('{}')", text::show(this.to(), Context::of(None)?, false)?)))
    }),
    str: Some(|this| text::show(this.to(), Context::of(None)?, false)),
    format: Some(text::format),
    hash: Some(hash),
    compare: Some(compare),
    rank: Some(|this| rank(this.to())),
    truth: Some(|this| Ok(!this.to::<Decimal>().is_zero())),
    binary: Some(|operator, left, right| {
        match Decimal::operand(left).zip(Decimal::operand(right)) {
            Some((left, right)) => {
                apply(Context::of(None)?, operator, left, right).map(Value::from)
            }
            None => Ok(Value::not_implemented()),
        }
    }),
    operators: &[
        Binary::Add,
        Binary::Subtract,
        Binary::Multiply,
        Binary::Divide,
        Binary::FloorDivide,
        Binary::Modulo,
        Binary::Power,
    ],
    unary: Some(|operator, this| match operator {
        Unary::Invert => Ok(Value::not_implemented()),
        _ => Context::of(None)?.plus(this.to(), operator == Unary::Negate).map(Value::from),
    }),
    ..Slots::NONE
};

fn to_int(number: Decimal, rounding: Rounding) -> Outcome<Int> {
    match number.kind {
        Kind::Finite => Ok(Int::from_ubig(number.is_negative, &number.rescale(0, rounding)?.0)),
        Kind::Infinite => raise!(OverflowError, "cannot convert Infinity to integer"),
        _ => raise!(ValueError, "cannot convert NaN to integer"),
    }
}

fn to_float(number: Decimal) -> Outcome<f64> {
    let magnitude = match (number.kind, number.coefficient.as_small(), number.exponent) {
        (Kind::Signaling, ..) => {
            return raise!(ValueError, "cannot convert signaling NaN to float");
        }
        (Kind::Quiet, ..) => f64::NAN,
        (Kind::Infinite, ..) => f64::INFINITY,
        // Both operands are exact, so the one rounding is right.
        (_, Some(small), exponent @ -18..=0) => small as f64 / 10_i64.pow(-exponent as u32) as f64,
        (_, _, exponent) => float_text::parse(format!("{}e{exponent}", number.digits()).as_bytes())
            .unwrap_or(f64::NAN),
    };
    Ok(if number.is_negative { -magnitude } else { magnitude })
}

fn rounding_in(rounding: Option<Value>, context: Option<Value>) -> Outcome<(Context, Rounding)> {
    let context = Context::of(context)?;
    let rounding = rounding.and_then(Value::unless_none).map(Rounding::named);
    Ok((context, rounding.unwrap_or(Ok(context.rounding.get()))?))
}

fn integral(number: Decimal, arguments: Arguments<'_>, signals: bool) -> Outcome<Decimal> {
    let ([], [rounding, context]) = arguments.bind(&["rounding", "context"])?;
    let (context, rounding) = rounding_in(rounding, context)?;
    context.integral(number, rounding, signals)
}

fn only_context(arguments: Arguments<'_>) -> Outcome<Context> {
    arguments.bind(&["context"]).and_then(|([], [context])| Context::of(context))
}

fn with_other(
    arguments: Arguments<'_>,
    action: impl FnOnce(Context, Decimal) -> Outcome<Decimal>,
) -> Outcome<Decimal> {
    let ([other], [context]) = arguments.bind(&["other", "context"])?;
    action(Context::of(context)?, Decimal::required(other)?)
}

fn exponent(value: Value) -> Outcome<i64> {
    Ok((Int::index(value)?.saturate() as i64).clamp(-HUGE_EXPONENT, HUGE_EXPONENT))
}

natives! { "decimal.Decimal":
    fn _sign(this: Decimal, _) { Ok(u8::from(this.is_negative)) }
    fn _coefficient(this: Decimal, _) { Ok(this.coefficient) }
    fn _exponent(this: Decimal, _) { Ok(this.exponent) }
    fn _kind(this: Decimal, _) { Ok(this.kind as u8) }

    fn is_finite(this: Decimal, arguments) { arguments.none().map(|()| this.is_finite()) }
    fn is_infinite(this: Decimal, arguments) { arguments.none().map(|()| this.kind == Kind::Infinite) }
    fn is_nan(this: Decimal, arguments) { arguments.none().map(|()| this.is_nan()) }
    fn is_signed(this: Decimal, arguments) { arguments.none().map(|()| this.is_negative) }
    fn is_zero(this: Decimal, arguments) { arguments.none().map(|()| this.is_zero()) }
    fn adjusted(this: Decimal, arguments) { arguments.none().map(|()| if this.is_finite() { this.adjusted() } else { 0 }) }
    fn copy_abs(this: Decimal, arguments) { arguments.none().map(|()| this.with_sign(false)) }
    fn copy_negate(this: Decimal, arguments) { arguments.none().map(|()| this.with_sign(!this.is_negative)) }
    fn normalize(this: Decimal, arguments) { only_context(arguments)?.normalize(this) }
    fn to_eng_string(this: Decimal, arguments) { text::show(this, only_context(arguments)?, true) }
    fn to_integral(this: Decimal, arguments) { integral(this, arguments, false) }
    fn to_integral_value(this: Decimal, arguments) { integral(this, arguments, false) }
    fn to_integral_exact(this: Decimal, arguments) { integral(this, arguments, true) }

    fn quantize(this: Decimal, arguments) {
        let ([model], [rounding, context]) = arguments.bind(&["exp", "rounding", "context"])?;
        let (context, rounding) = rounding_in(rounding, context)?;
        context.quantize(this, Decimal::required(model)?, rounding)
    }

    fn remainder_near(this: Decimal, arguments) { with_other(arguments, |it, other| it.remainder(this, other, true)) }
    fn scaleb(this: Decimal, arguments) { with_other(arguments, |it, other| it.scale(this, other)) }
    fn max(this: Decimal, arguments) { with_other(arguments, |it, other| it.extreme(this, other, Greater, false)) }
    fn min(this: Decimal, arguments) { with_other(arguments, |it, other| it.extreme(this, other, Less, false)) }
    fn max_mag(this: Decimal, arguments) { with_other(arguments, |it, other| it.extreme(this, other, Greater, true)) }
    fn min_mag(this: Decimal, arguments) { with_other(arguments, |it, other| it.extreme(this, other, Less, true)) }

    fn compare_total(this: Decimal, arguments) {
        with_other(arguments, |_, other| Decimal::required((arithmetic::compare_total(this, other)? as i32).into()))
    }

    // What `as_tuple` holds.
    fn _parts(this: Decimal, _) {
        let mut row = Vec::new();
        if !(this.is_nan() && this.coefficient.is_zero()) {
            text::write_digits(&mut row, &this.digits());
        }
        let exponent = [this.exponent.into(), literal!("F").into(), literal!("n").into(), literal!("N").into()];
        let row = Tuple::from_fn(row.len(), |at| (row[at] - b'0').into());
        Ok(Tuple::new(&[u8::from(this.is_negative).into(), row.into(), exponent[this.kind as usize]]))
    }

    fn __abs__(this: Decimal, arguments) { arguments.none().and_then(|()| Context::of(None)?.plus(this, this.is_negative)) }
    fn __float__(this: Decimal, arguments) { arguments.none().and_then(|()| to_float(this)) }
    fn __int__(this: Decimal, arguments) { arguments.none().and_then(|()| to_int(this, Rounding::Down)) }
    fn __trunc__(this: Decimal, arguments) { arguments.none().and_then(|()| to_int(this, Rounding::Down)) }
    fn __floor__(this: Decimal, arguments) { arguments.none().and_then(|()| to_int(this, Rounding::Floor)) }
    fn __ceil__(this: Decimal, arguments) { arguments.none().and_then(|()| to_int(this, Rounding::Ceiling)) }
    fn __divmod__(this: Value, arguments) { divide_with_remainder(Context::of(None)?, this, arguments.one()?) }
    fn __rdivmod__(this: Value, arguments) { divide_with_remainder(Context::of(None)?, arguments.one()?, this) }

    fn __round__(this: Decimal, arguments) {
        let ([], [places]) = arguments.unpack()?;
        let Some(places) = places else { return to_int(this, Rounding::HalfEven).map(Value::from) };
        if places.cast::<Int>().is_none() {
            return raise!(TypeError, "optional arg must be an integer");
        }
        let (context, model) = (Context::of(None)?, Decimal::of_kind(false, Int::ZERO, -exponent(places)?, Kind::Finite));
        context.quantize(this, model, context.rounding.get()).map(Value::from)
    }
}

/// The methods of a context that take two numbers.
macro_rules! operations {
    ($($name:ident $operator:ident)*) => {
        natives! { "_decimal.Settings": $(
            fn $name(this: Context, arguments) {
                let ([left, right], []) = arguments.unpack()?;
                apply(this, Binary::$operator, Decimal::required(left)?, Decimal::required(right)?)
            }
        )* }
    };
}

operations!(add Add subtract Subtract multiply Multiply divide Divide divide_int FloorDivide remainder Modulo);

natives! { "_decimal.Settings":
    fn plus(this: Context, arguments) { this.plus(Decimal::required(arguments.one()?)?, false) }
    fn minus(this: Context, arguments) { this.plus(Decimal::required(arguments.one()?)?, true) }
    fn to_sci_string(this: Context, arguments) { text::show(Decimal::required(arguments.one()?)?, this, false) }

    fn divmod(this: Context, arguments) {
        let ([left, right], []) = arguments.unpack()?;
        divide_with_remainder(this, Decimal::required(left)?.into(), Decimal::required(right)?.into())
    }
}

// Each takes what the Rust function of its name does, with a context first and a sign as 0 or 1.
natives! { "_decimal":
    fn install(arguments) { arguments.variadic().map(|hooks| HOOKS.set(Tuple::new(hooks))) }
    fn set_current(arguments) { arguments.one().map(|context| CURRENT.set(context)) }
    fn settings(arguments) { arguments.unpack().and_then(|([], [given])| context::chosen(given)) }
    fn operand(arguments) { Decimal::required(arguments.one()?) }
    fn count_digits(arguments) { Ok(digits::count(&Int::index(arguments.one()?)?.to_ubig())) }

    fn make(arguments) {
        let ([sign, coefficient, scale], [kind]) = arguments.unpack()?;
        let kinds = [Kind::Finite, Kind::Infinite, Kind::Quiet, Kind::Signaling];
        let kind = kinds[kind.map_or(Ok(0), protocol::to_isize)? as usize];
        Ok(Decimal::of_kind(protocol::truth(sign)?, Int::index(coefficient)?, exponent(scale)?, kind))
    }

    fn parse(arguments) {
        let ([context, text], []) = arguments.unpack()?;
        from_text(text.to::<Str>().to_utf8().as_bytes(), Some(context))
    }

    fn signal(arguments) {
        let ([context, status], [cause]) = arguments.unpack()?;
        context.to::<Context>().signal_for(exponent(status)?, cause.map_or(Ok(0), exponent)?)
    }

    fn propagate(context: Context, arguments) {
        let operands: smallvec::SmallVec<[Decimal; 3]> = arguments.variadic()?.iter().map(|it| it.to()).collect();
        context.propagate(&operands)
    }

    fn fit(context: Context, arguments) { context.fit(arguments.one()?.to()) }
    fn largest(context: Context, arguments) { context.largest(protocol::truth(arguments.one()?)?) }

    fn finish_by(context: Context, arguments) {
        let ([rounding, sign, coefficient, scale, status], []) = arguments.unpack()?;
        let (rounding, coefficient) = (Rounding::named(rounding)?, Int::index(coefficient)?.to_ubig());
        context.finish_by(rounding, protocol::truth(sign)?, coefficient, exponent(scale)?, exponent(status)?)
    }

    fn compare(left: Decimal, arguments) {
        arithmetic::compare(left, arguments.one()?.to()).map(|order| order as i32)
    }

    fn rescale(number: Decimal, arguments) {
        let ([scale, rounding], []) = arguments.unpack()?;
        let (coefficient, is_inexact) = number.rescale(exponent(scale)?, Rounding::named(rounding)?)?;
        Ok(Tuple::new(&[Int::from_ubig(false, &coefficient).into(), is_inexact.into()]))
    }

    fn strip_zeros(arguments) {
        let ([coefficient, scale, limit], []) = arguments.unpack()?;
        let (stem, scale) = digits::strip_zeros(Int::index(coefficient)?.to_ubig(), exponent(scale)?, exponent(limit)?);
        Ok(Tuple::new(&[Int::from_ubig(false, &stem).into(), scale.into()]))
    }
}
