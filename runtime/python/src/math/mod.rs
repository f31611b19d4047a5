//! The `math` module: its constants and its functions of a few real numbers.

mod gamma;
mod integers;
mod sums;

use std::f64::consts;

use crate::numbers::float::admit;
use crate::numbers::float_text::{compose, decompose};
use crate::numbers::{Complex, Int, call_override, division_by_zero, to_f64};
use crate::prelude::*;
use crate::system::maths::{acosh, asinh, atanh, cbrtf64, erf, erfc, remainder};

const FINITE: &str = "a finite input";
const POSITIVE: &str = "a positive input";
const UNIT_RANGE: &str = "a number in range from -1 up to 1";
const NOT_A_POLE: &str = "a noninteger or positive integer";

/// A function that is defined everywhere. Raises if a finite argument overflows.
#[inline(always)]
fn total(arguments: Arguments<'_>, function: impl Fn(f64) -> f64) -> Outcome<f64> {
    partial(arguments, function, FINITE)
}

/// A function that gives a NaN outside its domain, which `expected` describes.
#[inline(always)]
fn partial(
    arguments: Arguments<'_>,
    function: impl Fn(f64) -> f64,
    expected: &str,
) -> Outcome<f64> {
    apply(to_f64(arguments.one()?)?, function, expected)
}

#[inline(always)]
fn apply(x: f64, function: impl Fn(f64) -> f64, expected: &str) -> Outcome<f64> {
    match function(x) {
        result if result.is_nan() && !x.is_nan() => Err(outside_domain(x, expected)),
        result if result.is_infinite() && x.is_finite() => Err(range_error()),
        result => Ok(result),
    }
}

#[cold]
fn outside_domain(x: f64, expected: &str) -> Raised {
    protocol::repr(x.into()).map_or(Raised, |x| raised!(ValueError, "expected {expected}, got {x}"))
}

#[cold]
fn range_error() -> Raised {
    raised!(OverflowError, "math range error")
}

#[inline(always)]
fn reals<const COUNT: usize>(arguments: Arguments<'_>) -> Outcome<[f64; COUNT]> {
    let ((values, []), mut reals) = (arguments.unpack::<COUNT, 0>()?, [0.0; COUNT]);
    for (real, value) in reals.iter_mut().zip(values) {
        *real = to_f64(value)?;
    }
    Ok(reals)
}

#[inline(always)]
fn of_two(arguments: Arguments<'_>, function: impl Fn(f64, f64) -> f64) -> Outcome<f64> {
    let [x, y] = reals(arguments)?;
    match function(x, y) {
        result if result.is_finite() || x.is_nan() || y.is_nan() => Ok(result),
        result if result.is_infinite() && (x.is_infinite() || y.is_infinite()) => Ok(result),
        result if result.is_infinite() && x != 0.0 => Err(range_error()),
        _ => raise!(ValueError, "math domain error"),
    }
}

/// Also takes an integer that is too large for a float.
#[inline(always)]
fn logarithm(value: Value, function: fn(f64) -> f64) -> Outcome<f64> {
    let Some(int) = value.cast::<Int>() else {
        return apply(to_f64(value)?, |x| if x == 0.0 { f64::NAN } else { function(x) }, POSITIVE);
    };
    if int <= Int::ZERO {
        return raise!(ValueError, "expected {POSITIVE}");
    }
    match int.as_small().map_or_else(|| int.scaled_to_f64(0), |small| small as f64) {
        f64::INFINITY => {
            let bits = int.bit_length() as i64;
            let (fraction, carry) = split_exponent(int.scaled_to_f64(-bits));
            Ok(function(fraction) + function(2.0) * (bits + carry) as f64)
        }
        nearest => Ok(function(nearest)),
    }
}

/// A fraction from a half to one, and the power of two that multiplies it.
fn split_exponent(x: f64) -> (f64, i64) {
    if x == 0.0 || !x.is_finite() {
        return (x, 0);
    }
    let (mantissa, exponent) = decompose(x);
    let bits = i64::from(mantissa.ilog2()) + 1;
    (compose(mantissa, -bits).copysign(x), i64::from(exponent) + bits)
}

/// `x * 2^exponent`.
fn scale(x: f64, exponent: i64) -> f64 {
    let (mantissa, own) = decompose(x);
    let exponent = exponent.clamp(-5000, 5000) + i64::from(own);
    if x.is_finite() { compose(mantissa, exponent).copysign(x) } else { x }
}

#[inline(always)]
fn to_whole(value: Value, method: Str, round: fn(f64) -> f64) -> Outcome {
    match (call_override(value, method, &[])?, value.cast::<Int>()) {
        (Some(result), _) => Ok(result),
        (None, Some(int)) => Ok(int.into()),
        (None, None) => Int::from_f64(round(to_f64(value)?)).map(Value::from),
    }
}

/// `isclose`, of the numbers that `convert` makes.
#[inline(always)]
pub fn is_close(arguments: Arguments<'_>, convert: fn(Value) -> Outcome<Complex>) -> Outcome<bool> {
    let ([a, b], [relative, absolute]) = arguments.bind(&["a", "b", "*", "rel_tol", "abs_tol"])?;
    let (a, b) = (convert(a)?, convert(b)?);
    let (relative, absolute) =
        (relative.map_or(Ok(1e-9), to_f64)?, absolute.map_or(Ok(0.0), to_f64)?);
    if relative < 0.0 || absolute < 0.0 {
        return raise!(ValueError, "tolerances must be non-negative");
    }
    let size = |x: f64, y: f64| if y == 0.0 { x.abs() } else { x.hypot(y) };
    let tolerance =
        absolute.max(relative * size(a.real, a.imaginary).max(size(b.real, b.imaginary)));
    Ok(a == b
        || (a.is_finite()
            && b.is_finite()
            && size(a.real - b.real, a.imaginary - b.imaginary) <= tolerance))
}

/// Steps through the floats in order, stopping at `target`.
fn step_towards(x: f64, target: f64, steps: u64) -> f64 {
    let rank = |x: f64| i128::from(x.abs().to_bits()) * if x.is_sign_negative() { -1 } else { 1 };
    let distance = rank(target) - rank(x);
    match rank(x) + distance.signum() * i128::from(steps) {
        _ if steps == 0 || x.is_nan() => x,
        _ if target.is_nan() || distance.unsigned_abs() < steps.into() => target,
        0 => 0f64.copysign(x),
        rank => f64::from_bits(rank.unsigned_abs() as u64).copysign(rank as f64),
    }
}

natives! { "math":
    fn e(_) { Ok(consts::E) }
    fn pi(_) { Ok(consts::PI) }
    fn tau(_) { Ok(consts::TAU) }
    fn inf(_) { Ok(f64::INFINITY) }
    fn nan(_) { Ok(admit(f64::NAN)) }

    fn acos(arguments) { partial(arguments, f64::acos, UNIT_RANGE) }
    fn asin(arguments) { partial(arguments, f64::asin, UNIT_RANGE) }
    fn acosh(arguments) { partial(arguments, |x| acosh(x), "argument value not less than 1") }
    fn asinh(arguments) { total(arguments, |x| asinh(x)) }
    fn atan(arguments) { total(arguments, f64::atan) }
    fn cbrt(arguments) { total(arguments, |x| cbrtf64(x)) }
    fn cos(arguments) { partial(arguments, f64::cos, FINITE) }
    fn sin(arguments) { partial(arguments, f64::sin, FINITE) }
    fn tan(arguments) { partial(arguments, f64::tan, FINITE) }
    fn cosh(arguments) { total(arguments, f64::cosh) }
    fn sinh(arguments) { total(arguments, f64::sinh) }
    fn tanh(arguments) { total(arguments, f64::tanh) }
    fn erf(arguments) { total(arguments, |x| erf(x)) }
    fn erfc(arguments) { total(arguments, |x| erfc(x)) }
    fn exp(arguments) { total(arguments, f64::exp) }
    fn exp2(arguments) { total(arguments, f64::exp2) }
    fn expm1(arguments) { total(arguments, f64::exp_m1) }
    fn fabs(arguments) { total(arguments, f64::abs) }
    fn gamma(arguments) { partial(arguments, gamma::gamma, NOT_A_POLE) }
    fn lgamma(arguments) { partial(arguments, gamma::log_gamma, NOT_A_POLE) }
    fn sqrt(arguments) { partial(arguments, f64::sqrt, "a nonnegative input") }
    fn log2(arguments) { logarithm(arguments.one()?, f64::log2) }
    fn log10(arguments) { logarithm(arguments.one()?, f64::log10) }
    fn degrees(arguments) { Ok(to_f64(arguments.one()?)? * (180.0 / consts::PI)) }
    fn radians(arguments) { Ok(to_f64(arguments.one()?)? * (consts::PI / 180.0)) }
    fn isfinite(arguments) { to_f64(arguments.one()?).map(f64::is_finite) }
    fn isinf(arguments) { to_f64(arguments.one()?).map(f64::is_infinite) }
    fn isnan(arguments) { to_f64(arguments.one()?).map(f64::is_nan) }
    fn ceil(arguments) { to_whole(arguments.one()?, literal!("__ceil__"), f64::ceil) }
    fn floor(arguments) { to_whole(arguments.one()?, literal!("__floor__"), f64::floor) }
    fn atan2(arguments) { of_two(arguments, f64::atan2) }
    fn copysign(arguments) { of_two(arguments, f64::copysign) }
    fn fmod(arguments) { of_two(arguments, |x, y| x % y) }
    fn pow(arguments) { of_two(arguments, f64::powf) }
    fn remainder(arguments) { of_two(arguments, |x, y| remainder(x, y)) }

    fn atanh(arguments) {
        let function = |x: f64| if x.abs() == 1.0 { f64::NAN } else { atanh(x) };
        partial(arguments, function, "a number between -1 and 1")
    }

    fn log1p(arguments) {
        partial(arguments, |x| if x == -1.0 { f64::NAN } else { x.ln_1p() }, "argument value > -1")
    }

    fn log(arguments) {
        let ([x], [base]) = arguments.unpack()?;
        let natural = logarithm(x, f64::ln)?;
        match base.map_or(Ok(1.0), |base| logarithm(base, f64::ln))? {
            0.0 => Err(division_by_zero()),
            unit => Ok(natural / unit),
        }
    }

    fn trunc(arguments) {
        let (value, method) = (arguments.one()?, literal!("__trunc__"));
        if value.cast::<f64>().is_some() || value.cast::<Int>().is_some() {
            return to_whole(value, method, f64::trunc);
        }
        let missing = || raised!(TypeError, "type {} doesn't define __trunc__ method", value.type_name());
        call_override(value, method, &[])?.ok_or_else(missing)
    }

    fn frexp(arguments) {
        let (fraction, exponent) = split_exponent(to_f64(arguments.one()?)?);
        Ok(Tuple::new(&[fraction.into(), exponent.into()]))
    }

    fn ldexp(arguments) {
        let ([x, exponent], []) = arguments.unpack()?;
        let (x, Some(exponent)) = (to_f64(x)?, exponent.cast::<Int>()) else {
            return raise!(TypeError, "Expected an int as second argument to ldexp.");
        };
        apply(x, |x| scale(x, exponent.saturate() as i64), FINITE)
    }

    fn modf(arguments) {
        let x = to_f64(arguments.one()?)?;
        let fraction = if x.is_infinite() { 0.0 } else { x.fract() };
        Ok(Tuple::new(&[fraction.copysign(x).into(), x.trunc().into()]))
    }

    fn fma(arguments) {
        let operands @ [x, y, z] = reals(arguments)?;
        match x.mul_add(y, z) {
            result if result.is_nan() && !operands.iter().any(|x| x.is_nan()) => {
                raise!(ValueError, "invalid operation in fma")
            }
            result if result.is_infinite() && operands.iter().all(|x| x.is_finite()) => {
                raise!(OverflowError, "overflow in fma")
            }
            result => Ok(result),
        }
    }

    fn isclose(arguments) { is_close(arguments, |value| to_f64(value).map(Complex::from)) }

    fn nextafter(arguments) {
        let ([x, target], [steps]) = arguments.bind(&["x", "y", "/", "*", "steps"])?;
        let (x, target) = (to_f64(x)?, to_f64(target)?);
        match steps.and_then(Value::unless_none).map_or(Ok(Int::ONE), Int::index)? {
            steps if steps.is_negative() => raise!(ValueError, "steps must be a non-negative integer"),
            steps => Ok(step_towards(x, target, steps.fit().unwrap_or(u64::MAX))),
        }
    }

    fn ulp(arguments) {
        let x = to_f64(arguments.one()?)?;
        Ok(if x.is_finite() { compose(1, decompose(x).1.into()) } else { x.abs() })
    }
}
