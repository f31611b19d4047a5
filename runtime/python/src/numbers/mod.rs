//! `int`, `bool`, `float` and `complex`, and the builtin functions of numbers.

mod arithmetic;
mod builtins;
pub mod complex;
mod division;
pub mod float;
pub mod float_text;
mod gcd;
#[allow(unsafe_code, reason = "owns a layout that compiled code shares")]
pub mod int;
mod int_class;
pub mod int_text;
#[allow(unsafe_code, reason = "works in place, and in assembly")]
mod limbs;
mod modular;
mod multiplication;

use std::cmp::Ordering;

pub use self::builtins::abs;
pub use self::complex::Complex;
pub use self::division::divide_by_limb;
pub use self::float::to_f64;
pub use self::int::Int;
use crate::prelude::*;

pub const fn slots(class: BuiltinClass) -> Option<&'static Slots> {
    match class {
        BuiltinClass::Int => Some(&int_class::INT_SLOTS),
        BuiltinClass::Bool => Some(&int_class::BOOL_SLOTS),
        BuiltinClass::Float => Some(&float::SLOTS),
        BuiltinClass::Complex => Some(&complex::SLOTS),
        _ => None,
    }
}

/// A number's hash is its value modulo this prime, so that equal numbers of any class agree.
pub const HASH_MODULUS: u64 = (1 << 61) - 1;

/// No hash is -1.
#[inline(always)]
fn signed_hash(negative: bool, residue: u64) -> i64 {
    match if negative { -(residue as i64) } else { residue as i64 } {
        -1 => -2,
        hash => hash,
    }
}

/// The hash of exactly an `int`, a `bool` or a `float`.
#[inline]
pub fn hash(value: Value) -> Option<i64> {
    match value.as_float() {
        Some(float) => Some(float::hash(float)),
        None => value.exact().map(Int::hash),
    }
}

/// The order of two values that are each exactly an `int`, a `bool` or a `float`. A NaN has none.
#[inline]
pub fn compare(left: Value, right: Value) -> Option<Option<Ordering>> {
    Some(match (left.as_float(), right.as_float()) {
        (Some(left), Some(right)) => left.partial_cmp(&right),
        (None, Some(right)) => left.exact::<Int>()?.compare_float(right),
        (Some(left), None) => right.exact::<Int>()?.compare_float(left).map(Ordering::reverse),
        (None, None) => Some(left.exact::<Int>()?.cmp(&right.exact()?)),
    })
}

/// Whether the comparison holds between values in this order.
#[inline(always)]
pub fn satisfies(operator: Comparison, order: Option<Ordering>) -> bool {
    let Some(order) = order else { return operator == Comparison::NotEqual };
    match operator {
        Comparison::Equal => order.is_eq(),
        Comparison::NotEqual => order.is_ne(),
        Comparison::Less => order.is_lt(),
        Comparison::LessEqual => order.is_le(),
        Comparison::Greater => order.is_gt(),
        Comparison::GreaterEqual => order.is_ge(),
    }
}

#[cold]
pub fn division_by_zero() -> Raised {
    raised!(ZeroDivisionError, "division by zero")
}

/// Calls a special method if the program or the library gave the value's class one. Those of the
/// core classes are linked only when the program names them, so callers know those themselves.
#[inline]
pub fn call_override(value: Value, name: Str, arguments: &[Value]) -> Outcome<Option<Value>> {
    if value.has_foreign_class() {
        protocol::call_special(value, name, arguments)
    } else {
        Ok(None)
    }
}

/// What an alternative constructor, such as `int.from_bytes`, gives when called on `class`.
pub fn construct_as(class: Value, value: Value) -> Outcome {
    if class == value.class().into() { Ok(value) } else { protocol::call(class, &[value]) }
}
