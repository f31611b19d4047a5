//! The classes `int` and `bool`: construction, operators and methods.

use super::arithmetic::twos_complement;
use super::int::{Draft, check_bit_length};
use super::int_text::{numeric_text, parse, plain_decimal};
use super::{Int, call_override, construct_as, float, limbs, satisfies};
use crate::exports::Items;
use crate::prelude::*;
use crate::text::{self, Bytes, str_argument};

pub const INT_SLOTS: Slots = Slots {
    subclassable: true,
    new: Some(new),
    repr: Some(|this| this.to::<Int>().to_str(10, "")),
    format: Some(text::format::format_builtin),
    hash: Some(|this| Ok(this.to::<Int>().hash())),
    compare: Some(compare),
    truth: Some(|this| Ok(!this.to::<Int>().is_zero())),
    binary: Some(binary),
    operators: {
        use Binary::*;
        &[
            Add,
            Subtract,
            Multiply,
            Divide,
            FloorDivide,
            Modulo,
            Power,
            ShiftLeft,
            ShiftRight,
            And,
            Or,
            Xor,
        ]
    },
    unary: Some(unary),
    ..Slots::NONE
};

pub const BOOL_SLOTS: Slots = Slots {
    subclassable: false,
    new: Some(|arguments| {
        let ([], [value]) = arguments.unpack()?;
        value.map_or(Ok(false), protocol::truth).map(Value::from)
    }),
    repr: Some(|this| Ok(if this == Value::TRUE { literal!("True") } else { literal!("False") })),
    binary: Some(|operator, left, right| match (operator, left.as_bool(), right.as_bool()) {
        (Binary::And, Some(left), Some(right)) => Ok((left & right).into()),
        (Binary::Or, Some(left), Some(right)) => Ok((left | right).into()),
        (Binary::Xor, Some(left), Some(right)) => Ok((left ^ right).into()),
        _ => binary(operator, left, right),
    }),
    ..INT_SLOTS
};

routines! {
    fn to_int(value: Value) -> Outcome<Int> {
        convert(value)
    }

    fn int_from_signed(value: i64) -> Value {
        value.into()
    }

    fn int_from_unsigned(value: u64) -> Value {
        value.into()
    }

    fn box_integers(words: Items<u64>, signed: u64, unsigned: u64) {
        let count = 64 - (signed | unsigned).leading_zeros() as usize;
        let words = words.slice(count).iter_mut().enumerate();
        for (index, word) in words.filter(|(index, _)| (signed | unsigned) >> index & 1 != 0) {
            let is_signed = signed >> index & 1 != 0;
            *word = if is_signed { Value::from(*word as i64) } else { Value::from(*word) }.bits();
        }
    }
}

fn new(arguments: Arguments<'_>) -> Outcome {
    let int = match arguments.bind(&["x", "/", "base"])? {
        ([], [None, None]) => Int::ZERO,
        ([], [None, Some(_)]) => return raise!(TypeError, "int() missing string argument"),
        ([], [Some(value), None]) => convert(value)?,
        ([], [Some(value), Some(base)]) => {
            let base @ (0 | 2..=36) = Int::index(base)?.saturate() else {
                return raise!(ValueError, "int() base must be >= 2 and <= 36, or 0");
            };
            let Some(text) = numeric_text(value) else {
                return raise!(TypeError, "int() can't convert non-string with explicit base");
            };
            from_text(value, &text, base as u32)?
        }
    };
    Ok(int.into())
}

impl Int {
    /// What `int` makes of a number, or nothing if the value is not one.
    #[inline]
    pub fn from_number(value: Value) -> Outcome<Option<Int>> {
        if let Some(result) = call_override(value, literal!("__int__"), &[])? {
            let name = result.type_name();
            let wrong = || raised!(TypeError, "__int__ returned non-int (type {name})");
            return result.cast().ok_or_else(wrong).map(Some);
        }
        match value.cast::<f64>() {
            Some(float) => Int::from_f64(float).map(Some),
            None if value.has_program_class() => Ok(protocol::try_index(value)?.map(Value::to)),
            None => Ok(value.exact()),
        }
    }

    /// Rounds, half to even, to a multiple of a positive unit.
    pub(super) fn round_to_multiple(self, unit: Int) -> Outcome<Int> {
        let (quotient, remainder) = self.div_mod(unit)?;
        let past_half = remainder.shifted_left(1).cmp(&unit);
        let up = past_half.is_gt() || (past_half.is_eq() && quotient.is_odd());
        Ok(if up { self - remainder + unit } else { self - remainder })
    }

    pub(super) fn round(self, decimals: Option<Value>) -> Outcome<Int> {
        let zeros = -decimals.map_or(Ok(Int::ZERO), Int::index)?;
        if zeros <= Int::ZERO {
            Ok(self)
        } else if zeros > self.bit_length().into() {
            Ok(Int::ZERO)
        } else {
            self.round_to_multiple(Int::from(10).power(zeros)?)
        }
    }
}

fn convert(value: Value) -> Outcome<Int> {
    if let Some(digits) = value.exact().and_then(Str::as_ascii).and_then(plain_decimal) {
        return Ok(digits.into());
    } else if let Some(int) = Int::from_number(value)? {
        return Ok(int);
    }
    match numeric_text(value) {
        Some(text) => from_text(value, &text, 10),
        None => raise!(
            TypeError,
            "int() argument must be a string, a bytes-like object or a real number, not '{}'",
            value.type_name()
        ),
    }
}

fn from_text(source: Value, text: &[u8], base: u32) -> Outcome<Int> {
    if let Some(int) = parse(text, base)? {
        return Ok(int);
    }
    let source = text::bytes_like(source).map_or(source, |bytes| Bytes::new(bytes).into());
    let shown = protocol::repr(source)?;
    let shown = shown.substring(0..shown.len().min(200));
    raise!(ValueError, "invalid literal for int() with base {base}: {shown}")
}

fn compare(operator: Comparison, left: Value, right: Value) -> Outcome {
    let Some(right) = right.cast::<Int>() else { return Ok(Value::not_implemented()) };
    Ok(satisfies(operator, Some(left.to::<Int>().cmp(&right))).into())
}

fn binary(operator: Binary, left: Value, right: Value) -> Outcome {
    match (left.cast::<Int>(), right.cast()) {
        (Some(left), Some(right)) => left.apply(operator, right),
        _ => Ok(Value::not_implemented()),
    }
}

impl Int {
    /// Any operator. `@` gives `NotImplemented`.
    #[inline(never)]
    pub fn apply(self, operator: Binary, other: Int) -> Outcome {
        let small = || match (operator, self.as_small()?, other.as_small()?) {
            (Binary::Multiply, left, right) => Value::small_int(left.checked_mul(right)?),
            (Binary::FloorDivide, left, right @ 1..) => Value::small_int(left.div_euclid(right)),
            (Binary::Modulo, left, right @ 1..) => Value::small_int(left.rem_euclid(right)),
            (Binary::And, left, right) => Value::small_int(left & right),
            (Binary::Or, left, right) => Value::small_int(left | right),
            (Binary::Xor, left, right) => Value::small_int(left ^ right),
            _ => None,
        };
        if let Some(result) = small() {
            return Ok(result);
        }
        Ok(Value::from(match operator {
            Binary::Add => self + other,
            Binary::Subtract => self - other,
            Binary::Multiply => self * other,
            Binary::Divide => return self.true_divide(other).map(Value::from),
            Binary::FloorDivide => self.floor_divide(other)?,
            Binary::Modulo => self.modulo(other)?,
            Binary::Power if other.is_negative() => {
                return float::power(self.to_f64()?, other.to_f64()?);
            }
            Binary::Power => self.power(other)?,
            Binary::ShiftLeft => self.shift_left(other)?,
            Binary::ShiftRight => self.shift_right(other)?,
            Binary::And => self.bitwise(other, |left, right| left & right),
            Binary::Or => self.bitwise(other, |left, right| left | right),
            Binary::Xor => self.bitwise(other, |left, right| left ^ right),
            Binary::MatrixMultiply => return Ok(Value::not_implemented()),
        }))
    }
}

fn unary(operator: Unary, operand: Value) -> Outcome {
    let operand = operand.to::<Int>();
    Ok(Value::from(match operator {
        Unary::Negate => -operand,
        Unary::Plus => operand,
        Unary::Invert => !operand,
    }))
}

/// Gives `NotImplemented` unless both are integers.
pub(super) fn div_mod(left: Value, right: Value) -> Outcome {
    let (Some(left), Some(right)) = (left.cast::<Int>(), right.cast()) else {
        return Ok(Value::not_implemented());
    };
    let (quotient, remainder) = left.div_mod(right)?;
    Ok(Tuple::new(&[quotient.into(), remainder.into()]).into())
}

fn is_big_endian(method: &str, order: Option<Value>) -> Outcome<bool> {
    let Some(order) = order else { return Ok(true) };
    match str_argument(order, method, "argument 'byteorder'")?.as_ascii() {
        Some("big") => Ok(true),
        Some("little") => Ok(false),
        _ => raise!(ValueError, "byteorder must be either 'little' or 'big'"),
    }
}

fn to_bytes(int: Int, length: usize, big_endian: bool, signed: bool) -> Outcome<Bytes> {
    if int.is_negative() && !signed {
        return raise!(OverflowError, "can't convert negative int to unsigned");
    }
    let bits = if int.is_negative() { !int } else { int }.bit_length();
    if (bits + u64::from(signed && !int.is_zero())).div_ceil(8) > length as u64 {
        return raise!(OverflowError, "int too big to convert");
    }
    let limbs = twos_complement(&int.magnitude(), length.div_ceil(8).min(int.magnitude().len()));
    Bytes::try_fill(length, |bytes| {
        let digits = super::limbs::as_bytes(&limbs);
        let (used, rest) = bytes.split_at_mut(length.min(digits.len()));
        used.copy_from_slice(&digits[..used.len()]);
        rest.fill(u8::from(int.is_negative()).wrapping_neg());
        if big_endian {
            bytes.reverse();
        }
    })
}

fn from_bytes(bytes: &[u8], big_endian: bool, signed: bool) -> Outcome<Int> {
    check_bit_length(8 * bytes.len() as u128)?;
    let top = if big_endian { bytes.first() } else { bytes.last() };
    let negative = signed && top.is_some_and(|&byte| byte >= 0x80);
    let extension = u64::from(negative).wrapping_neg();
    let append = |limb: u64, &byte: &u8| limb << 8 | u64::from(byte);
    let mut draft = Draft::new(bytes.len().div_ceil(8));
    for (limb, (low, high)) in draft.iter_mut().zip(bytes.chunks(8).zip(bytes.rchunks(8))) {
        *limb = if big_endian {
            high.iter().fold(extension, append)
        } else {
            low.iter().rfold(extension, append)
        };
    }
    if negative {
        limbs::negate(&mut draft);
    }
    Ok(draft.finish(negative))
}

natives! { "int":
    fn __abs__(this: Int, arguments) { arguments.none().map(|()| this.abs()) }
    fn __ceil__(this: Int, arguments) { arguments.none().map(|()| this) }
    fn __floor__(this: Int, arguments) { arguments.none().map(|()| this) }
    fn __trunc__(this: Int, arguments) { arguments.none().map(|()| this) }
    fn __index__(this: Int, arguments) { arguments.none().map(|()| this) }
    fn __int__(this: Int, arguments) { arguments.none().map(|()| this) }
    fn __float__(this: Int, arguments) { arguments.none().and_then(|()| this.to_f64()) }
    fn __divmod__(this: Value, arguments) { div_mod(this, arguments.one()?) }
    fn __rdivmod__(this: Value, arguments) { div_mod(arguments.one()?, this) }
    fn __getnewargs__(this: Int, arguments) { arguments.none().map(|()| Tuple::new(&[this.into()])) }
    fn conjugate(this: Int, arguments) { arguments.none().map(|()| this) }
    fn is_integer(_this: Int, arguments) { arguments.none().map(|()| true) }
    fn bit_length(this: Int, arguments) { arguments.none().map(|()| this.bit_length()) }
    fn real(this: Int, _) { Ok(this) }
    fn imag(_this: Int, _) { Ok(Int::ZERO) }
    fn numerator(this: Int, _) { Ok(this) }
    fn denominator(_this: Int, _) { Ok(Int::ONE) }

    fn __round__(this: Int, arguments) {
        let ([], [decimals]) = arguments.unpack()?;
        this.round(decimals.and_then(Value::unless_none))
    }

    fn as_integer_ratio(this: Int, arguments) {
        arguments.none()?;
        Ok(Tuple::new(&[this.into(), Int::ONE.into()]))
    }

    fn bit_count(this: Int, arguments) {
        arguments.none()?;
        Ok(this.magnitude().iter().map(|limb| u64::from(limb.count_ones())).sum::<u64>())
    }

    fn to_bytes(this: Int, arguments) {
        let ([], [length, order, signed]) = arguments.bind(&["length", "byteorder", "*", "signed"])?;
        let length = length.map_or(Ok(1), protocol::to_isize)?;
        let big_endian = is_big_endian("to_bytes", order)?;
        let Ok(length) = usize::try_from(length) else {
            return raise!(ValueError, "length argument must be non-negative");
        };
        to_bytes(this, length, big_endian, signed.map_or(Ok(false), protocol::truth)?)
    }

    fn from_bytes(class: Value, arguments) {
        let ([bytes], [order, signed]) = arguments.bind(&["bytes", "byteorder", "*", "signed"])?;
        let big_endian = is_big_endian("from_bytes", order)?;
        let signed = signed.map_or(Ok(false), protocol::truth)?;
        let bytes = Bytes::convert(bytes)?;
        construct_as(class, from_bytes(bytes.as_slice(), big_endian, signed)?.into())
    }
}
