//! The `cmath` module. Ordinary arguments go through the formulas of Kahan's "Branch Cuts for
//! Complex Elementary Functions", as in CPython, so that the last digits agree. Zeros, infinities
//! and the ends of the range go to the C library, which follows Annex G of its standard.

use std::f64::consts::{E, LN_10, PI, TAU};

use crate::math::is_close;
use crate::numbers::complex::to_complex;
use crate::numbers::float::admit;
use crate::numbers::{Complex, to_f64};
use crate::prelude::*;
use crate::system::maths::{
    asinh, cacos, cacosh, casinh, catanh, ccosh, cexp, clog, csinh, csqrt, ctanh,
};

/// Whether squaring its parts neither overflows nor leaves nothing.
fn is_moderate(z: Complex) -> bool {
    z.is_finite() && (1e-150..1e150).contains(&z.real.abs().max(z.imaginary.abs()))
}

/// Whether `exp` of its real part is far from overflowing.
fn is_gentle(z: Complex) -> bool {
    z.real.abs() < 708.0 && z.imaginary.is_finite()
}

fn sqrt(z @ Complex { real: x, imaginary: y }: Complex) -> Complex {
    if !is_moderate(z) {
        return csqrt(z);
    }
    let larger = 2.0 * (x.abs() / 8.0 + (x / 8.0).hypot(y / 8.0)).sqrt();
    let smaller = y.abs() / (2.0 * larger);
    if x >= 0.0 {
        Complex::new(larger, smaller.copysign(y))
    } else {
        Complex::new(smaller, larger.copysign(y))
    }
}

fn root(real: f64, imaginary: f64) -> (f64, f64) {
    let Complex { real, imaginary } = sqrt(Complex::new(real, imaginary));
    (real, imaginary)
}

fn exp(z @ Complex { real: x, imaginary: y }: Complex) -> Complex {
    if is_gentle(z) { Complex::new(x.exp() * y.cos(), x.exp() * y.sin()) } else { cexp(z) }
}

fn log(z @ Complex { real: x, imaginary: y }: Complex) -> Complex {
    let (larger, smaller) = (x.abs().max(y.abs()), x.abs().min(y.abs()));
    match x.hypot(y) {
        _ if !is_moderate(z) => clog(z),
        0.71..=1.73 => Complex::new(
            ((larger - 1.0) * (larger + 1.0) + smaller * smaller).ln_1p() / 2.0,
            y.atan2(x),
        ),
        size => Complex::new(size.ln(), y.atan2(x)),
    }
}

fn acos(z @ Complex { real: x, imaginary: y }: Complex) -> Complex {
    let ((a, b), (c, d)) = (root(1.0 - x, -y), root(1.0 + x, y));
    if is_moderate(z) { Complex::new(2.0 * a.atan2(c), asinh(c * b - d * a)) } else { cacos(z) }
}

fn acosh(z @ Complex { real: x, imaginary: y }: Complex) -> Complex {
    let ((a, b), (c, d)) = (root(x - 1.0, y), root(x + 1.0, y));
    if is_moderate(z) { Complex::new(asinh(a * c + b * d), 2.0 * b.atan2(c)) } else { cacosh(z) }
}

fn arsinh(z @ Complex { real: x, imaginary: y }: Complex) -> Complex {
    let ((a, b), (c, d)) = (root(1.0 + y, -x), root(1.0 - y, x));
    if is_moderate(z) {
        Complex::new(asinh(a * d - c * b), y.atan2(a * c - b * d))
    } else {
        casinh(z)
    }
}

fn artanh(z @ Complex { real: x, imaginary: y }: Complex) -> Complex {
    if !is_moderate(z) || (x.abs() == 1.0 && y.abs() < 1e-150) {
        return catanh(z);
    } else if x < 0.0 {
        return artanh(z.map(|part| -part)).map(|part| -part);
    }
    let real = (4.0 * x / ((1.0 - x) * (1.0 - x) + y * y)).ln_1p() / 4.0;
    Complex::new(real, -(-2.0 * y).atan2((1.0 - x) * (1.0 + x) - y * y) / 2.0)
}

fn cosh(z @ Complex { real: x, imaginary: y }: Complex) -> Complex {
    if is_gentle(z) { Complex::new(y.cos() * x.cosh(), y.sin() * x.sinh()) } else { ccosh(z) }
}

fn sinh(z @ Complex { real: x, imaginary: y }: Complex) -> Complex {
    if is_gentle(z) { Complex::new(y.cos() * x.sinh(), y.sin() * x.cosh()) } else { csinh(z) }
}

fn tanh(z @ Complex { real: x, imaginary: y }: Complex) -> Complex {
    if !is_gentle(z) {
        return ctanh(z);
    }
    let (across, up, secant) = (x.tanh(), y.tan(), 1.0 / x.cosh());
    let divisor = 1.0 + (across * up) * (across * up);
    Complex::new(across * (1.0 + up * up) / divisor, up / divisor * secant * secant)
}

fn times_i(z: Complex) -> Complex {
    Complex::new(-z.imaginary, z.real)
}

/// The circular function that goes with an odd hyperbolic one.
fn turned(function: fn(Complex) -> Complex) -> impl Fn(Complex) -> Complex {
    move |z| times_i(function(times_i(z))).map(|part| -part)
}

fn has_nan(z: Complex) -> bool {
    z.real.is_nan() || z.imaginary.is_nan()
}

fn domain_error<T>() -> Outcome<T> {
    raise!(ValueError, "math domain error")
}

/// An infinity from a finite argument is a pole if the function `has_poles`, and else an overflow.
fn check(z: Complex, result: Complex, has_poles: bool) -> Outcome<Complex> {
    match z.is_finite() && result.is_infinite() {
        _ if has_nan(result) && !has_nan(z) => domain_error(),
        true if has_poles => domain_error(),
        true => raise!(OverflowError, "math range error"),
        false => Ok(result),
    }
}

fn apply(value: Value, function: impl Fn(Complex) -> Complex, has_poles: bool) -> Outcome<Complex> {
    let z = to_complex(value)?;
    check(z, function(z), has_poles)
}

natives! { "cmath":
    fn e(_) { Ok(E) }
    fn pi(_) { Ok(PI) }
    fn tau(_) { Ok(TAU) }
    fn inf(_) { Ok(f64::INFINITY) }
    fn nan(_) { Ok(admit(f64::NAN)) }
    fn infj(_) { Ok(Complex::new(0.0, f64::INFINITY)) }
    fn nanj(_) { Ok(Complex::new(0.0, f64::NAN)) }

    fn acos(arguments) { apply(arguments.one()?, acos, false) }
    fn acosh(arguments) { apply(arguments.one()?, acosh, false) }
    fn asin(arguments) { apply(arguments.one()?, turned(arsinh), false) }
    fn asinh(arguments) { apply(arguments.one()?, arsinh, false) }
    fn atan(arguments) { apply(arguments.one()?, turned(artanh), true) }
    fn atanh(arguments) { apply(arguments.one()?, artanh, true) }
    fn cos(arguments) { apply(arguments.one()?, |z| cosh(times_i(z)), false) }
    fn cosh(arguments) { apply(arguments.one()?, cosh, false) }
    fn exp(arguments) { apply(arguments.one()?, exp, false) }
    fn log10(arguments) { apply(arguments.one()?, |z| log(z).map(|part| part / LN_10), true) }
    fn sin(arguments) { apply(arguments.one()?, turned(sinh), false) }
    fn sinh(arguments) { apply(arguments.one()?, sinh, false) }
    fn sqrt(arguments) { apply(arguments.one()?, sqrt, false) }
    fn tan(arguments) { apply(arguments.one()?, turned(tanh), false) }
    fn tanh(arguments) { apply(arguments.one()?, tanh, false) }
    fn isfinite(arguments) { to_complex(arguments.one()?).map(Complex::is_finite) }
    fn isinf(arguments) { to_complex(arguments.one()?).map(Complex::is_infinite) }
    fn isnan(arguments) { to_complex(arguments.one()?).map(has_nan) }
    fn isclose(arguments) { is_close(arguments, to_complex) }
    fn phase(arguments) { to_complex(arguments.one()?).map(|z| z.imaginary.atan2(z.real)) }

    fn log(arguments) {
        let ([z], [base]) = arguments.unpack()?;
        let natural = apply(z, log, true)?;
        match base.map(|base| apply(base, log, true)).transpose()? {
            None => Ok(natural.into()),
            Some(unit) if unit == 0.0.into() => domain_error(),
            Some(unit) => protocol::binary(Binary::Divide, natural.into(), unit.into()),
        }
    }

    fn polar(arguments) {
        let z = to_complex(arguments.one()?)?;
        let size = check(z, z.real.hypot(z.imaginary).into(), false)?.real;
        Ok(Tuple::new(&[size.into(), z.imaginary.atan2(z.real).into()]))
    }

    fn rect(arguments) {
        let ([size, angle], []) = arguments.unpack()?;
        match (to_f64(size)?, to_f64(angle)?) {
            (size, angle) if angle == 0.0 => Ok(Complex::new(size, if size.is_nan() { 0.0 } else { angle * size.signum() })),
            (size, angle) if angle.is_finite() || size.is_nan() => Ok(Complex::new(size * angle.cos(), size * angle.sin())),
            (0.0, _) => Ok(0.0.into()),
            (_, angle) if angle.is_infinite() => domain_error(),
            (size, _) => Ok(Complex::new(if size.is_infinite() { f64::INFINITY } else { f64::NAN }, f64::NAN)),
        }
    }
}
