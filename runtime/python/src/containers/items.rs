//! Comparing the items of containers, with short cuts for the commonest classes.

use std::cmp::Ordering;
use std::hint::select_unpredictable;

use super::set::Set;
use crate::numbers::satisfies;
use crate::prelude::*;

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

#[inline(always)]
pub fn equal(left: Value, right: Value) -> Outcome<bool> {
    #[inline(never)]
    fn compare(left: Value, right: Value) -> Outcome<bool> {
        quick_equal(left, right).map_or_else(|| protocol::equal(left, right), Ok)
    }
    if left.as_small_int().is_some() && right.as_small_int().is_some() {
        return Ok(left == right);
    }
    compare(left, right)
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

/// The same for any numbers too, and for tuples if such items decide it. It looks no more than
/// `depth` tuples in.
#[inline(never)]
fn deep_order(left: Value, right: Value, depth: u32) -> Option<Ordering> {
    let (Some(left), Some(right)) = (left.exact::<Tuple>(), right.exact::<Tuple>()) else {
        return quick_order(left, right).or_else(|| crate::numbers::compare(left, right)?);
    };
    for (&left, &right) in left.as_slice().iter().zip(right.as_slice()).filter(|(a, b)| a != b) {
        match quick_order(left, right).or_else(|| deep_order(left, right, depth.checked_sub(1)?))? {
            Ordering::Equal => {}
            order => return Some(order),
        }
    }
    Some(left.len().cmp(&right.len()))
}

/// `<`, if that can be told without running Python code. For numbers, and tuples that one of their
/// first two numbers decides, no branch depends on the answer.
#[inline(always)]
pub fn quick_less(left: Value, right: Value) -> Option<bool> {
    let (mut one, mut other) = (left, right);
    if let (Some(left), Some(right)) = (left.exact::<Tuple>(), right.exact::<Tuple>())
        && let (&[a, b, ..], &[c, d, ..]) = (left.as_slice(), right.as_slice())
    {
        (one, other) = (select_unpredictable(a == c, b, a), select_unpredictable(a == c, d, c));
    }
    if let (Some(one), Some(other)) = (one.as_small_int(), other.as_small_int()) {
        if one != other || left == right {
            return Some(one < other);
        }
    } else if let (Some(one), Some(other)) = (one.as_float(), other.as_float())
        && (one - other).abs() > 0.0
    {
        return Some(one < other);
    } else if left.has_foreign_class() {
        return None;
    }
    deep_order(left, right, 3).map(Ordering::is_lt)
}

/// Any comparison of two sets, or of two tuples that plain items decide.
#[inline(always)]
pub fn compare_alike(operator: Comparison, left: Value, right: Value) -> Option<Outcome> {
    if let Some(left) = left.exact::<Set>() {
        return Some(left.compare(operator, right.exact()?));
    }
    let tuples = (left.exact::<Tuple>()?, right.exact::<Tuple>()?);
    let answer = match operator {
        Comparison::Equal | Comparison::NotEqual => {
            flat_tuples_equal(tuples.0, tuples.1)? == (operator == Comparison::Equal)
        }
        Comparison::Less => quick_less(left, right)?,
        _ => satisfies(operator, Some(deep_order(left, right, 3)?)),
    };
    Some(Ok(answer.into()))
}

/// The truth of an ordering comparison.
#[inline(always)]
pub fn holds(operator: Comparison, left: Value, right: Value) -> Outcome<bool> {
    let quick = match operator {
        Comparison::Less => quick_less(left, right),
        Comparison::Greater => quick_less(right, left),
        _ => deep_order(left, right, 3).map(|order| satisfies(operator, Some(order))),
    };
    quick.map_or_else(|| protocol::holds(operator, left, right), Ok)
}
