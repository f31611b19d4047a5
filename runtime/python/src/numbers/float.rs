//! The class `float`.

use super::float_text::{self, Style, decompose};
use super::int_text::numeric_text;
use super::{
    Complex, HASH_MODULUS, Int, call_override, construct_as, division_by_zero, satisfies,
    signed_hash,
};
use crate::exceptions::raise_with;
use crate::prelude::*;
use crate::state::Global;
use crate::text::{self, StrBuilder};

pub const SLOTS: Slots = Slots {
    subclassable: true,
    new: Some(|arguments| {
        let ([], [value]) = arguments.unpack()?;
        value.map_or(Ok(0.0), convert).map(Value::from)
    }),
    repr: Some(|this| {
        let mut out = StrBuilder::new();
        write_repr(out.tail(), this.to());
        Ok(out.finish())
    }),
    format: Some(text::format::format_builtin),
    hash: Some(|this| Ok(hash(this.to()))),
    compare: Some(|operator, left, right| {
        let order = super::compare(left.payload(), right.payload());
        Ok(order.map_or(Value::not_implemented(), |order| satisfies(operator, order).into()))
    }),
    truth: Some(|this| Ok(this.to::<f64>() != 0.0)),
    binary: Some(binary),
    operators: {
        use Binary::*;
        &[Add, Subtract, Multiply, Divide, FloorDivide, Modulo, Power]
    },
    unary: Some(|operator, this| match operator {
        Unary::Negate => Ok((-this.to::<f64>()).into()),
        Unary::Plus => Ok(this.payload()),
        Unary::Invert => raise!(TypeError, "bad operand type for unary ~: '{}'", this.type_name()),
    }),
    ..Slots::NONE
};

/// Gives a NaN a payload of its own, so that it can be a value and is identical only to itself.
/// Floats that come from outside arithmetic must pass through here.
#[inline]
pub fn admit(value: f64) -> f64 {
    static COUNT: Global<u64> = Global::new(0);
    if !value.is_nan() {
        return value;
    }
    COUNT.set(COUNT.get() + 1);
    f64::from_bits(f64::NAN.to_bits() | COUNT.get() & ((1 << 48) - 1)).copysign(value)
}

pub fn hash(value: f64) -> i64 {
    match value {
        f64::INFINITY => 314_159,
        f64::NEG_INFINITY => -314_159,
        _ if value.is_nan() => (value.to_bits() & HASH_MODULUS) as i64,
        _ => {
            // Doubling modulo the prime rotates 61 bits.
            let (mantissa, exponent) = decompose(value);
            let turn = exponent.rem_euclid(61);
            signed_hash(value < 0.0, (mantissa << turn) & HASH_MODULUS | mantissa >> (61 - turn))
        }
    }
}

pub fn write_repr(out: &mut Vec<u8>, value: f64) {
    out.extend(float_text::has_minus(value).then_some(b'-'));
    float_text::write_magnitude(out, value, Style::REPR);
}

/// The conversion for an argument that must be a real number.
#[inline]
pub fn to_f64(value: Value) -> Outcome<f64> {
    match value.as_float().or_else(|| value.as_small_int().map(|small| small as f64)) {
        Some(float) => Ok(float),
        None => try_to_f64(value)?
            .ok_or_else(|| raised!(TypeError, "must be real number, not {}", value.type_name())),
    }
}

/// The same, but nothing in place of the `TypeError`.
pub fn try_to_f64(value: Value) -> Outcome<Option<f64>> {
    value.cast().map_or_else(|| from_number(value), |float| Ok(Some(float)))
}

fn from_number(value: Value) -> Outcome<Option<f64>> {
    if let Some(result) = call_override(value, literal!("__float__"), &[])? {
        let (owner, name) = (value.type_name(), result.type_name());
        let wrong = || raised!(TypeError, "{owner}.__float__ returned non-float (type {name})");
        return result.cast().ok_or_else(wrong).map(Some);
    }
    if value.has_foreign_class()
        && let Some(int) = protocol::try_index(value)?
    {
        return operand(int);
    }
    operand(value)
}

/// A `float`, or an `int` converted.
#[inline]
pub(super) fn operand(value: Value) -> Outcome<Option<f64>> {
    match value.cast() {
        Some(float) => Ok(Some(float)),
        None => value.cast().map(Int::to_f64).transpose(),
    }
}

fn convert(value: Value) -> Outcome<f64> {
    if let Some(float) = from_number(value)? {
        return Ok(float);
    }
    let Some(text) = numeric_text(value) else {
        let name = value.type_name();
        return raise!(
            TypeError,
            "float() argument must be a string or a real number, not '{name}'"
        );
    };
    let parsed = float_text::parse(&text)
        .or_else(|| float_text::parse(&float_text::without_underscores(&text)?));
    match parsed {
        Some(float) => Ok(admit(float)),
        None => raise!(ValueError, "could not convert string to float: {}", protocol::repr(value)?),
    }
}

fn binary(operator: Binary, left: Value, right: Value) -> Outcome {
    match (operand(left)?, operand(right)?) {
        (Some(left), Some(right)) => apply(operator, left, right),
        _ => Ok(Value::not_implemented()),
    }
}

/// Any operator. Those that floats lack give `NotImplemented`.
#[inline]
pub fn apply(operator: Binary, left: f64, right: f64) -> Outcome {
    Ok(Value::from(match operator {
        Binary::Add => left + right,
        Binary::Subtract => left - right,
        Binary::Multiply => left * right,
        Binary::Divide if right == 0.0 => return Err(division_by_zero()),
        Binary::Divide => left / right,
        Binary::FloorDivide => floor_divide(left, right)?.0,
        Binary::Modulo => floor_divide(left, right)?.1,
        Binary::Power => return power(left, right),
        _ => return Ok(Value::not_implemented()),
    }))
}

/// The quotient rounded down, and the remainder with the divisor's sign.
#[inline]
fn floor_divide(left: f64, right: f64) -> Outcome<(f64, f64)> {
    if right == 0.0 {
        return Err(division_by_zero());
    }
    let remainder = left % right;
    let crosses_zero = remainder != 0.0 && (remainder < 0.0) != (right < 0.0);
    // This is whole, but for rounding.
    let quotient = (left - remainder) / right - f64::from(u8::from(crosses_zero));
    let below = quotient.floor();
    let quotient = match quotient {
        0.0 => 0f64.copysign(left / right),
        _ if quotient - below > 0.5 => below + 1.0,
        _ => below,
    };
    Ok((quotient, if crosses_zero { remainder + right } else { remainder.copysign(right) }))
}

/// Gives `NotImplemented` unless both are real.
pub(super) fn div_mod(left: Value, right: Value) -> Outcome {
    let (Some(left), Some(right)) = (operand(left)?, operand(right)?) else {
        return Ok(Value::not_implemented());
    };
    let (quotient, remainder) = floor_divide(left, right)?;
    Ok(Tuple::new(&[quotient.into(), remainder.into()]).into())
}

pub(super) fn power(base: f64, exponent: f64) -> Outcome {
    let result = base.powf(exponent);
    if result.is_finite() || !base.is_finite() || !exponent.is_finite() {
        Ok(result.into())
    } else if base == 0.0 {
        raise!(ZeroDivisionError, "zero to a negative power")
    } else if result.is_nan() {
        Complex::from(base).power(exponent.into()).map(Value::from)
    } else {
        let details = [libc::ERANGE.into(), "Numerical result out of range".into()];
        Err(raise_with(BuiltinClass::OverflowError, &details))
    }
}

pub(super) fn round(value: f64, decimals: Option<Value>) -> Outcome {
    let Some(decimals) = decimals else {
        return Int::from_f64(value.round_ties_even()).map(Value::from);
    };
    let rounded = match Int::index(decimals)?.saturate() {
        _ if !value.is_finite() => value,
        decimals @ 0.. => float_text::round_to_decimals(value, decimals as usize),
        ..-308 => 0.0 * value,
        decimals => {
            // One more bit records whether there is a fraction, which breaks a tie.
            let fraction = Int::from(i32::from(value.fract() != 0.0));
            let doubled = Int::from_f64(value.abs())?.shifted_left(1) + fraction;
            let unit = Int::from(10).power((-decimals as i64).into())?.shifted_left(1);
            match doubled.round_to_multiple(unit)?.scaled_to_f64(-1) {
                f64::INFINITY => {
                    return raise!(OverflowError, "rounded value too large to represent");
                }
                size => size.copysign(value),
            }
        }
    };
    Ok(rounded.into())
}

fn as_integer_ratio(value: f64) -> Outcome<Tuple> {
    if value.is_nan() {
        return raise!(ValueError, "cannot convert NaN to integer ratio");
    } else if value.is_infinite() {
        return raise!(OverflowError, "cannot convert Infinity to integer ratio");
    }
    let (mantissa, exponent) = decompose(value);
    let twos = mantissa.trailing_zeros().min(63);
    let exponent = if mantissa == 0 { 0 } else { exponent + twos as i32 };
    let odd = Int::from_double_limb(value < 0.0, (mantissa >> twos).into());
    let numerator = odd.shifted_left(exponent.max(0) as u64);
    Ok(Tuple::new(&[numerator.into(), Int::ONE.shifted_left((-exponent).max(0) as u64).into()]))
}

fn from_hex(source: Value) -> Outcome<f64> {
    let Some(string) = source.cast::<Str>() else {
        return raise!(TypeError, "bad argument type for built-in operation");
    };
    let text = text::Text::trim_bytes(string.as_ascii().unwrap_or_default().as_bytes());
    match float_text::parse_hex(text) {
        Some(float) if float.is_finite() => Ok(float),
        Some(_) => raise!(OverflowError, "hexadecimal value too large to represent as a float"),
        None => (float_text::parse(text).filter(|float| !float.is_finite()).map(admit))
            .ok_or_else(|| raised!(ValueError, "invalid hexadecimal floating-point string")),
    }
}

natives! { "float":
    fn __abs__(this: f64, arguments) { arguments.none().map(|()| this.abs()) }
    fn __ceil__(this: f64, arguments) { arguments.none().and_then(|()| Int::from_f64(this.ceil())) }
    fn __floor__(this: f64, arguments) { arguments.none().and_then(|()| Int::from_f64(this.floor())) }
    fn __trunc__(this: f64, arguments) { arguments.none().and_then(|()| Int::from_f64(this)) }
    fn __int__(this: f64, arguments) { arguments.none().and_then(|()| Int::from_f64(this)) }
    fn __float__(this: f64, arguments) { arguments.none().map(|()| this) }
    fn __divmod__(this: Value, arguments) { div_mod(this, arguments.one()?) }
    fn __rdivmod__(this: Value, arguments) { div_mod(arguments.one()?, this) }
    fn __getnewargs__(this: f64, arguments) { arguments.none().map(|()| Tuple::new(&[this.into()])) }
    fn conjugate(this: f64, arguments) { arguments.none().map(|()| this) }
    fn is_integer(this: f64, arguments) { arguments.none().map(|()| this.fract() == 0.0) }
    fn as_integer_ratio(this: f64, arguments) { arguments.none().and_then(|()| as_integer_ratio(this)) }
    fn real(this: f64, _) { Ok(this) }
    fn imag(_this: f64, _) { Ok(0.0) }

    fn __round__(this: f64, arguments) {
        let ([], [decimals]) = arguments.unpack()?;
        round(this, decimals.and_then(Value::unless_none))
    }

    fn hex(this: f64, arguments) {
        arguments.none()?;
        if this.is_finite() { Ok(Str::new(&float_text::to_hex(this))) } else { protocol::repr(this.into()) }
    }

    fn fromhex(class: Value, arguments) {
        construct_as(class, from_hex(arguments.one()?)?.into())
    }

    fn from_number(class: Value, arguments) {
        construct_as(class, to_f64(arguments.one()?)?.into())
    }
}
