//! The class `complex`. Its arithmetic follows Annex G of the C standard: a real operand is not
//! given an imaginary part, and an infinite operand gives an infinite result where it should.

use davit_python_abi::objects::Complex as ComplexObject;

use super::float::{self, admit, operand, try_to_f64};
use super::int_text::numeric_text;
use super::{call_override, construct_as, division_by_zero, float_text, satisfies, to_f64};
use crate::heap::Contents;
use crate::prelude::*;
use crate::text;

#[derive(Clone, Copy, PartialEq)]
#[repr(C)]
pub struct Complex {
    pub real: f64,
    pub imaginary: f64,
}

heap::layout!(ComplexObject, Complex);

impl Cast for Complex {
    const CLASS: BuiltinClass = BuiltinClass::Complex;

    #[inline(always)]
    fn exactly(value: Value) -> Option<Complex> {
        value
            .exact::<Gc<ComplexObject>>()
            .map(|object| Complex::new(object.parts[0], object.parts[1]))
    }
}

impl From<Complex> for Value {
    #[inline]
    fn from(value: Complex) -> Value {
        let object =
            ComplexObject { header: ComplexObject::HEADER, parts: [value.real, value.imaginary] };
        Gc::allocate_with_tail(object, 0, Contents::PointerFree).into()
    }
}

impl From<f64> for Complex {
    fn from(real: f64) -> Complex {
        Complex::new(real, 0.0)
    }
}

pub const SLOTS: Slots = Slots {
    subclassable: true,
    new: Some(|arguments| new(arguments).map(Value::from)),
    repr: Some(|this| text::format::format_builtin(this.payload(), literal!(">"))),
    format: Some(text::format::format_builtin),
    hash: Some(|this| {
        let Complex { real, imaginary } = this.to();
        let hash = float::hash(real).wrapping_add(float::hash(imaginary).wrapping_mul(1_000_003));
        Ok(if hash == -1 { -2 } else { hash })
    }),
    compare: Some(compare),
    truth: Some(|this| Ok(this.to::<Complex>() != 0.0.into())),
    binary: Some(binary),
    operators: &[Binary::Add, Binary::Subtract, Binary::Multiply, Binary::Divide, Binary::Power],
    unary: Some(|operator, this| match operator {
        Unary::Negate => Ok(this.to::<Complex>().map(|part| -part).into()),
        Unary::Plus => Ok(this.payload()),
        Unary::Invert => raise!(TypeError, "bad operand type for unary ~: '{}'", this.type_name()),
    }),
    ..Slots::NONE
};

impl Complex {
    pub const fn new(real: f64, imaginary: f64) -> Complex {
        Complex { real, imaginary }
    }

    pub fn map(self, change: impl Fn(f64) -> f64) -> Complex {
        Complex::new(change(self.real), change(self.imaginary))
    }

    fn conjugate(self) -> Complex {
        Complex::new(self.real, -self.imaginary)
    }

    pub fn is_infinite(self) -> bool {
        self.real.is_infinite() || self.imaginary.is_infinite()
    }

    pub fn is_finite(self) -> bool {
        self.real.is_finite() && self.imaginary.is_finite()
    }

    fn is_lost(self) -> bool {
        self.real.is_nan() && self.imaginary.is_nan()
    }

    /// Where an infinite number points: each infinite part becomes 1, and each other 0.
    fn direction(self) -> Complex {
        self.map(|part| f64::from(u8::from(part.is_infinite())).copysign(part))
    }

    #[inline(always)]
    fn plain_product(self, other: Complex) -> Complex {
        Complex::new(
            self.real * other.real - self.imaginary * other.imaginary,
            self.real * other.imaginary + self.imaginary * other.real,
        )
    }

    #[inline]
    fn times(self, other: Complex) -> Complex {
        let product = self.plain_product(other);
        if !product.is_lost() {
            return product;
        }
        let overflows = |part: f64| other.map(|factor| part * factor).is_infinite();
        if !(self.is_infinite()
            || other.is_infinite()
            || overflows(self.real)
            || overflows(self.imaginary))
        {
            return product;
        }
        let tame = |factor: Complex| match factor.is_infinite() {
            true => factor.direction(),
            false => factor.map(|part| if part.is_nan() { 0f64.copysign(part) } else { part }),
        };
        tame(self).plain_product(tame(other)).map(|part| part * f64::INFINITY)
    }

    /// Smith's method, which scales by the larger part. `self` is real if it has no `imaginary`.
    fn quotient(real: f64, imaginary: Option<f64>, divisor: Complex) -> Outcome<Complex> {
        if divisor == 0.0.into() {
            return Err(division_by_zero());
        }
        let Complex { real: c, imaginary: d } = divisor;
        // Adding -0.0 changes nothing, not even the sign of a zero.
        let plus = |factor: f64| imaginary.map_or(-0.0, |imaginary| imaginary * factor);
        let quotient = if c.abs() >= d.abs() {
            let ratio = d / c;
            Complex::new(real + plus(ratio), plus(1.0) - real * ratio).map(|x| x / (c + d * ratio))
        } else {
            let ratio = c / d;
            Complex::new(real * ratio + plus(1.0), plus(ratio) - real).map(|x| x / (c * ratio + d))
        };
        let dividend = Complex::new(real, imaginary.unwrap_or(0.0));
        Ok(if !quotient.is_lost() {
            quotient
        } else if dividend.is_infinite() && divisor.is_finite() && imaginary.is_some() {
            dividend.direction().plain_product(divisor.conjugate()).map(|x| x * f64::INFINITY)
        } else if divisor.is_infinite() && dividend.is_finite() {
            let towards = divisor.direction().conjugate();
            let product = match imaginary {
                Some(_) => dividend.plain_product(towards),
                None => towards.map(|part| real * part),
            };
            product.map(|part| part * 0.0)
        } else {
            quotient
        })
    }

    pub fn abs(self) -> Outcome<f64> {
        match self.real.hypot(self.imaginary) {
            f64::INFINITY if self.is_finite() => raise!(OverflowError, "absolute value too large"),
            size => Ok(size),
        }
    }

    pub fn power(self, exponent: Complex) -> Outcome<Complex> {
        let Complex { real: count, imaginary: twist } = exponent;
        let undefined = || raise!(ZeroDivisionError, "zero to a negative or complex power");
        let result = if twist == 0.0 && count.fract() == 0.0 && count.abs() <= 100.0 {
            let (mut product, mut square, mut bits) =
                (Complex::from(1.0), self, count.abs() as u32);
            while bits != 0 {
                product = if bits & 1 == 1 { product.times(square) } else { product };
                (square, bits) = (square.times(square), bits >> 1);
            }
            match count < 0.0 {
                true if product == 0.0.into() => return undefined(),
                true => Complex::quotient(1.0, Some(0.0), product)?,
                false => product,
            }
        } else if self == 0.0.into() {
            return if twist != 0.0 || count < 0.0 { undefined() } else { Ok(0.0.into()) };
        } else {
            let (radius, angle) =
                (self.real.hypot(self.imaginary), self.imaginary.atan2(self.real));
            let (mut size, mut phase) = (radius.powf(count), angle * count);
            if twist != 0.0 {
                size *= (-angle * twist).exp();
                phase += twist * radius.ln();
            }
            if phase.is_infinite() {
                return undefined();
            }
            Complex::new(size * phase.cos(), size * phase.sin())
        };
        if result.is_infinite() {
            raise!(OverflowError, "complex exponentiation")
        } else {
            Ok(result)
        }
    }
}

fn compare(operator: Comparison, left: Value, right: Value) -> Outcome {
    let left = left.to::<Complex>();
    let equal = match right.cast::<Complex>() {
        Some(right) => Some(left == right),
        None => super::compare(left.real.into(), right.payload())
            .map(|order| left.imaginary == 0.0 && satisfies(Comparison::Equal, order)),
    };
    Ok(match (operator, equal) {
        (Comparison::Equal, Some(equal)) => equal.into(),
        (Comparison::NotEqual, Some(equal)) => (!equal).into(),
        _ => Value::not_implemented(),
    })
}

/// The real part, and the imaginary one if the value is complex.
#[inline]
fn parts(value: Value) -> Outcome<Option<(f64, Option<f64>)>> {
    match value.cast() {
        Some(Complex { real, imaginary }) => Ok(Some((real, Some(imaginary)))),
        None => Ok(operand(value)?.map(|real| (real, None))),
    }
}

fn binary(operator: Binary, left: Value, right: Value) -> Outcome {
    let (Some((a, b)), Some((c, d))) = (parts(left)?, parts(right)?) else {
        return Ok(Value::not_implemented());
    };
    let (left, right) = (Complex::new(a, b.unwrap_or(0.0)), Complex::new(c, d.unwrap_or(0.0)));
    // Adding -0.0, or taking away 0.0, changes nothing.
    Ok(Value::from(match (operator, b, d) {
        (Binary::Add, ..) => Complex::new(a + c, b.unwrap_or(-0.0) + d.unwrap_or(-0.0)),
        (Binary::Subtract, ..) => Complex::new(a - c, b.unwrap_or(-0.0) - right.imaginary),
        (Binary::Multiply, None, _) => right.map(|part| a * part),
        (Binary::Multiply, _, None) => left.map(|part| part * c),
        (Binary::Multiply, ..) => left.times(right),
        (Binary::Divide, _, None) if c != 0.0 => left.map(|part| part / c),
        (Binary::Divide, ..) => Complex::quotient(a, b, right)?,
        _ => left.power(right)?,
    }))
}

/// A `complex`, or what `__complex__` gives.
fn as_complex(value: Value) -> Outcome<Option<Complex>> {
    let Some(result) = call_override(value, literal!("__complex__"), &[])? else {
        return Ok(value.cast());
    };
    let name = result.type_name();
    let wrong = || raised!(TypeError, "__complex__ returned non-complex (type {name})");
    result.cast().ok_or_else(wrong).map(Some)
}

/// The conversion for an argument that must be a number.
pub fn to_complex(value: Value) -> Outcome<Complex> {
    as_complex(value)?.map_or_else(|| to_f64(value).map(Complex::from), Ok)
}

fn new(arguments: Arguments<'_>) -> Outcome<Complex> {
    let part = |value: Value| match as_complex(value)? {
        Some(Complex { real, imaginary }) => Ok(Some((real, Some(imaginary)))),
        None => Ok(try_to_f64(value)?.map(|real| (real, None))),
    };
    if let ([value], false) = (arguments.positional(), arguments.has_keywords()) {
        if value.cast::<Str>().is_some() {
            return from_text(*value);
        }
        let Some((real, imaginary)) = part(*value)? else {
            let name = value.type_name();
            return raise!(
                TypeError,
                "complex() argument must be a string or a number, not {name}"
            );
        };
        return Ok(Complex::new(real, imaginary.unwrap_or(0.0)));
    }
    let named_part = |value: Value, name: &str| {
        part(value)?.ok_or_else(|| {
            let class = value.type_name();
            raised!(TypeError, "complex() argument '{name}' must be a real number, not {class}")
        })
    };
    let ([], [real, imaginary]) = arguments.bind(&["real", "imag"])?;
    let (a, b) = real.map_or(Ok((0.0, None)), |real| named_part(real, "real"))?;
    let Some(imaginary) = imaginary else { return Ok(Complex::new(a, b.unwrap_or(0.0))) };
    let (c, d) = named_part(imaginary, "imag")?;
    Ok(Complex::new(a - d.unwrap_or(0.0), c + b.unwrap_or(-0.0)))
}

fn from_text(source: Value) -> Outcome<Complex> {
    let Some(text) = numeric_text(source).and_then(|text| float_text::without_underscores(&text))
    else {
        let shown = protocol::repr(source)?;
        return raise!(ValueError, "could not convert string to complex: {shown}");
    };
    let parsed = match &text[..] {
        [b'(', inner @ .., b')'] => parse(text::Text::trim_bytes(inner)),
        text => parse(text),
    };
    let malformed = || raised!(ValueError, "complex() arg is a malformed string");
    parsed.map(|value| value.map(admit)).ok_or_else(malformed)
}

fn parse(text: &[u8]) -> Option<Complex> {
    let [text @ .., b'j' | b'J'] = text else { return float_text::parse(text).map(Complex::from) };
    let is_operator = |pair: &[u8]| b"+-".contains(&pair[1]) && !b"eE".contains(&pair[0]);
    let (real, imaginary) =
        text.split_at(text.windows(2).rposition(is_operator).map_or(0, |at| at + 1));
    let imaginary = match imaginary {
        b"" | b"+" => 1.0,
        b"-" => -1.0,
        _ => float_text::parse(imaginary)?,
    };
    Some(Complex::new(if real.is_empty() { 0.0 } else { float_text::parse(real)? }, imaginary))
}

natives! { "complex":
    fn __abs__(this: Complex, arguments) { arguments.none().and_then(|()| this.abs()) }
    fn __complex__(this: Complex, arguments) { arguments.none().map(|()| this) }
    fn conjugate(this: Complex, arguments) { arguments.none().map(|()| this.conjugate()) }
    fn real(this: Complex, _) { Ok(this.real) }
    fn imag(this: Complex, _) { Ok(this.imaginary) }

    fn __getnewargs__(this: Complex, arguments) {
        arguments.none()?;
        Ok(Tuple::new(&[this.real.into(), this.imaginary.into()]))
    }

    fn from_number(class: Value, arguments) {
        construct_as(class, to_complex(arguments.one()?)?.into())
    }
}
