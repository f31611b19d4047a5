//! Hashing and comparing the items of containers, with short cuts for the commonest classes.

use std::cmp::Ordering;

use super::tuple;
use crate::numbers::satisfies;
use crate::prelude::*;
use crate::state::STATE;

/// The hash of a small `int` or a `str`.
#[inline(always)]
pub fn quick_hash(item: Value) -> Option<i64> {
    match item.as_small_int() {
        Some(number) => Some(usable_hash(number)),
        None => item.exact::<Str>().map(|text| text.hash().into()),
    }
}

/// No hash is -1.
#[inline(always)]
pub fn usable_hash(hash: i64) -> i64 {
    hash - i64::from(hash == -1)
}

/// `role` is what the item was to be, for the message if it is unhashable.
#[inline(always)]
pub fn hash_as(item: Value, role: &'static &'static str) -> Outcome<i64> {
    quick_hash(item).map_or_else(|| slow_hash_as(item, role), Ok)
}

#[inline(never)]
fn slow_hash_as(item: Value, role: &'static &'static str) -> Outcome<i64> {
    let hash = if item.exact::<Tuple>().is_some() { tuple::hash } else { protocol::hash };
    hash(item).map_err(|raised| unusable(raised, item, role))
}

#[cold]
fn unusable(raised: Raised, item: Value, role: &str) -> Raised {
    let is_plain = |error: &Value| error.builtin_class() == Some(BuiltinClass::TypeError);
    let Some(error) = STATE.with(|state| state.exception.take_if(|error| is_plain(error))) else {
        return raised;
    };
    match protocol::str(error) {
        Ok(why) => raised!(TypeError, "cannot use '{}' as a {role} ({why})", item.type_name()),
        Err(raised) => raised,
    }
}

#[cold]
pub fn key_error(key: Value) -> Raised {
    crate::exceptions::raise_with(BuiltinClass::KeyError, &[key])
}

/// Identity or `==`, if that can be told without running Python code.
#[inline(always)]
pub fn quick_equal(left: Value, right: Value) -> Option<bool> {
    scalars_equal(left, right).or_else(|| flat_tuples_equal(left.exact()?, right.exact()?))
}

#[inline(always)]
fn scalars_equal(left: Value, right: Value) -> Option<bool> {
    if left == right {
        Some(true)
    } else if left.as_small_int().is_some() && right.as_small_int().is_some() {
        Some(false)
    } else if let (Some(left), Some(right)) = (left.exact::<Str>(), right.exact::<Str>()) {
        Some(left.equals(right))
    } else {
        Some(left.as_float()? == right.as_float()?)
    }
}

#[inline(never)]
fn flat_tuples_equal(left: Tuple, right: Tuple) -> Option<bool> {
    for (left, right) in left.as_slice().iter().zip(right.as_slice()) {
        if !scalars_equal(*left, *right)? {
            return Some(false);
        }
    }
    Some(left.len() == right.len())
}

/// For keys whose hashes agree, which are usually one object.
#[inline(always)]
pub fn is_plainly_equal(left: Value, right: Value) -> bool {
    #[inline(never)]
    fn compare(left: Value, right: Value) -> bool {
        quick_equal(left, right) == Some(true)
    }
    left == right || compare(left, right)
}

#[inline(always)]
pub fn equal(left: Value, right: Value) -> Outcome<bool> {
    quick_equal(left, right).map_or_else(|| protocol::equal(left, right), Ok)
}

/// The order of two small integers, two floats or two strings.
#[inline(always)]
pub fn quick_order(left: Value, right: Value) -> Option<Ordering> {
    if let (Some(left), Some(right)) = (left.as_small_int(), right.as_small_int()) {
        Some(left.cmp(&right))
    } else if let (Some(left), Some(right)) = (left.as_float(), right.as_float()) {
        left.partial_cmp(&right)
    } else {
        Some(left.exact::<Str>()?.compare(right.exact()?))
    }
}

/// The same, or that of two tuples if such items decide it.
#[inline(always)]
pub fn deep_quick_order(left: Value, right: Value) -> Option<Ordering> {
    let (Some(left), Some(right)) = (left.exact::<Tuple>(), right.exact::<Tuple>()) else {
        return quick_order(left, right);
    };
    match (left.as_slice(), right.as_slice()) {
        ([first, ..], [other, ..]) if first != other && is_number_pair(*first, *other) => {
            quick_order(*first, *other)
                .filter(|it| it.is_ne())
                .or_else(|| tuple_order(left, right, 2))
        }
        _ => tuple_order(left, right, 2),
    }
}

#[inline(always)]
fn is_number_pair(left: Value, right: Value) -> bool {
    !left.is_object() && !right.is_object()
}

/// Looks no more than `depth` tuples further in.
#[inline(never)]
fn tuple_order(left: Tuple, right: Tuple, depth: u32) -> Option<Ordering> {
    for (&left, &right) in left.as_slice().iter().zip(right.as_slice()).filter(|(a, b)| a != b) {
        let nested = || tuple_order(left.exact()?, right.exact()?, depth.checked_sub(1)?);
        let mixed = || crate::numbers::compare(left, right)?;
        match quick_order(left, right).or_else(nested).or_else(mixed)? {
            Ordering::Equal => {}
            order => return Some(order),
        }
    }
    Some(left.len().cmp(&right.len()))
}

/// The truth of an ordering comparison.
#[inline(always)]
pub fn holds(operator: Comparison, left: Value, right: Value) -> Outcome<bool> {
    match deep_quick_order(left, right) {
        order @ Some(_) => Ok(satisfies(operator, order)),
        None => protocol::holds(operator, left, right),
    }
}
