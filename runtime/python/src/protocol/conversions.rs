//! Truth, hashes, text and indices.

use crate::model::object;
use crate::numbers::Int;
use crate::prelude::*;
use crate::stack::descend;

routines! {
    #[inline]
    pub fn truth(value: Value) -> Outcome<bool> {
        match value.as_bool() {
            Some(truth) => Ok(truth),
            None if value.is_none() => Ok(false),
            None => truth_by_slots(value),
        }
    }

    fn hash_or_fail(value: Value) -> i64 {
        hash(value).unwrap_or(-1)
    }

    /// `operator.index`: exactly an `int`, small or big.
    #[inline]
    pub fn index(value: Value) -> Outcome {
        try_index(value)?.ok_or_else(|| not_an_integer(value))
    }
}

fn truth_by_slots(value: Value) -> Outcome<bool> {
    let slots = Slots::of(value);
    match (slots.truth, slots.length) {
        (Some(truth), _) => truth(value),
        (_, Some(length)) => Ok(length(value)? != 0),
        _ => Ok(true),
    }
}

#[inline]
pub fn hash(value: Value) -> Outcome<i64> {
    let slots = Slots::of(value);
    match slots.hash {
        Some(hash) => hash(value),
        None if slots.compare.is_some() => Err(unhashable(value)),
        None => Ok(object::hash(value)),
    }
}

#[cold]
pub fn unhashable(value: Value) -> Raised {
    raised!(TypeError, "unhashable type: '{}'", value.type_name())
}

pub fn repr(value: Value) -> Outcome<Str> {
    let _level = descend(" while getting the repr of an object")?;
    Slots::of(value).repr.unwrap_or(object::repr)(value)
}

#[inline]
pub fn str(value: Value) -> Outcome<Str> {
    if let Some(text) = value.exact() {
        return Ok(text);
    }
    let _level = descend(" while getting the str of an object")?;
    let slots = Slots::of(value);
    slots.str.or(slots.repr).unwrap_or(object::repr)(value)
}

pub fn format(value: Value, specification: Str) -> Outcome<Str> {
    Slots::of(value).format.unwrap_or(object::format)(value, specification)
}

/// As [`index`], but nothing in place of the `TypeError` for a class without `__index__`.
#[inline]
pub fn try_index(value: Value) -> Outcome<Option<Value>> {
    if value.as_small_int().is_some() { Ok(Some(value)) } else { try_index_slowly(value) }
}

fn try_index_slowly(value: Value) -> Outcome<Option<Value>> {
    let as_int = |value: Value| match value.payload() {
        flag if flag.as_bool().is_some() => Some(u8::from(flag == Value::TRUE).into()),
        other => (other.class_id() == BuiltinClass::Int as u32).then_some(other),
    };
    if as_int(value).is_some() || !value.has_program_class() {
        return Ok(as_int(value));
    }
    let check = |result: Value| {
        let refuse =
            || raised!(TypeError, "__index__ returned non-int (type {})", result.type_name());
        as_int(result).ok_or_else(refuse)
    };
    super::call_special(value, literal!("__index__"), &[])?.map(check).transpose()
}

#[cold]
fn not_an_integer(value: Value) -> Raised {
    raised!(TypeError, "'{}' object cannot be interpreted as an integer", value.type_name())
}

/// An index that fits a machine word, or `OverflowError`.
#[inline]
pub fn to_isize(value: Value) -> Outcome<isize> {
    if let Some(small) = value.as_small_int() {
        return Ok(small as isize);
    }
    let refuse = || raised!(OverflowError, "Python int too large to convert to C ssize_t");
    Int::index(value)?.fit().ok_or_else(refuse)
}
