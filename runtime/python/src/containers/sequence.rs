//! What lists and tuples do alike.

use std::ops::Range;

use super::{items, slice};
use crate::model::class::Class;
use crate::numbers::satisfies;
use crate::prelude::*;

/// A list or a tuple. Comparing an item may change a list, so these functions ask for its items
/// afresh at each step.
pub trait Sequence: Copy {
    fn as_slice<'a>(self) -> &'a [Value];

    #[inline(always)]
    fn get(self, index: usize) -> Option<Value> {
        self.as_slice().get(index).copied()
    }

    #[inline(always)]
    fn iter(self) -> impl Iterator<Item = Value> {
        (0..).map_while(move |index| self.get(index))
    }
}

/// The items of exactly a list or a tuple, to be used before any Python code runs.
#[inline(always)]
pub fn exact_items<'a>(value: Value) -> Option<&'a [Value]> {
    value.exact().map(List::as_slice).or_else(|| value.exact().map(Tuple::as_slice))
}

/// The same for any iterable, which is read to its end.
pub fn all_items<'a>(iterable: Value) -> Outcome<&'a [Value]> {
    exact_items(iterable).map_or_else(|| Ok(List::collect(iterable)?.as_slice()), Ok)
}

#[inline]
pub fn compare<S: Sequence>(operator: Comparison, left: S, right: S) -> Outcome {
    let is_equality = matches!(operator, Comparison::Equal | Comparison::NotEqual);
    let start = identical_prefix(left.as_slice(), right.as_slice());
    for (left, right) in (start..).map_while(|index| left.get(index).zip(right.get(index))) {
        if left == right {
            continue;
        } else if is_equality {
            if !items::equal(left, right)? {
                return Ok((operator == Comparison::NotEqual).into());
            }
        } else if let Some(order) = items::quick_order(left, right) {
            if order.is_ne() {
                return Ok(satisfies(operator, Some(order)).into());
            }
        } else if !protocol::equal(left, right)? {
            return protocol::compare(operator, left, right);
        }
    }
    Ok(satisfies(operator, left.as_slice().len().partial_cmp(&right.as_slice().len())).into())
}

/// How many items at the start are plainly the same objects. It may stop short.
#[inline(always)]
fn identical_prefix(left: &[Value], right: &[Value]) -> usize {
    const GROUP: usize = 8;
    let are_same = |(left, right): &(&[Value; GROUP], &[Value; GROUP])| {
        (0..GROUP).fold(0, |bits, at| bits | left[at].bits() ^ right[at].bits()) == 0
    };
    GROUP * left.as_chunks().0.iter().zip(right.as_chunks().0).take_while(are_same).count()
}

/// The first position from `start` to `stop` of an item equal to `wanted`.
pub fn find(
    sequence: impl Sequence,
    wanted: Value,
    mut start: usize,
    stop: usize,
) -> Outcome<Option<usize>> {
    loop {
        let all = sequence.as_slice();
        let rest = all.get(start..stop.min(all.len())).unwrap_or_default();
        let Some(offset) = first_possible_match(rest, wanted) else { return Ok(None) };
        if items::equal(rest[offset], wanted)? {
            return Ok(Some(start + offset));
        }
        start += offset + 1;
    }
}

/// Skips the items that plainly differ from `wanted`.
fn first_possible_match(items: &[Value], wanted: Value) -> Option<usize> {
    let mut items = items.iter();
    if wanted.as_small_int().is_some() {
        items.position(|item| *item == wanted || item.as_small_int().is_none())
    } else if let Some(wanted) = wanted.exact::<Str>() {
        items.position(|item| item.exact::<Str>().is_none_or(|item| item.equals(wanted)))
    } else if wanted.has_program_class() && equals_only_itself(wanted) {
        let mut harmless = wanted.class_id();
        items.position(|item| {
            let is_harmless = item.class_id() == harmless || equals_only_itself(*item);
            harmless = item.class_id();
            *item == wanted || !is_harmless
        })
    } else if wanted.is_none() {
        use BuiltinClass::{Dict, List, Str, Tuple};
        let is_other = |item: Value| {
            !item.is_object() || matches!(item.builtin_class(), Some(Str | Tuple | List | Dict))
        };
        items.position(|item| *item == wanted || !is_other(*item))
    } else if wanted.is_object() {
        items.position(|item| items::quick_equal(*item, wanted) != Some(false))
    } else {
        let differs = |item: Value| match (item.as_bool(), wanted.as_bool()) {
            (Some(item), Some(wanted)) => item != wanted,
            _ => items::quick_equal(item, wanted) == Some(false),
        };
        items.position(|item| !differs(*item))
    }
}

/// Whether its `__eq__` is that of `object`.
fn equals_only_itself(value: Value) -> bool {
    let name = literal!("__eq__");
    value.class().lookup(name) == Class::builtin(BuiltinClass::Object).lookup(name)
}

pub fn contains(sequence: impl Sequence, wanted: Value) -> Outcome<bool> {
    Ok(find(sequence, wanted, 0, usize::MAX)?.is_some())
}

pub fn count(sequence: impl Sequence, wanted: Value) -> Outcome<usize> {
    let all = sequence.as_slice();
    // Among small integers, or among `None` and the booleans, only the same word is equal.
    let count_words = |is_alike: fn(Value) -> bool| {
        let add =
            |count, &item: &Value| is_alike(item).then_some(count + usize::from(item == wanted));
        is_alike(wanted).then(|| all.iter().try_fold(0, add))?
    };
    let counted = count_words(|it| it.as_small_int().is_some());
    if let Some(count) = counted.or_else(|| count_words(|it| it.bits() <= Value::TRUE.bits())) {
        return Ok(count);
    }
    let (mut count, mut start) = (0, 0);
    while let Some(position) = find(sequence, wanted, start, usize::MAX)? {
        (count, start) = (count + 1, position + 1);
    }
    Ok(count)
}

/// The `index` method of the class `name`.
pub fn index(sequence: impl Sequence, name: &str, arguments: Arguments<'_>) -> Outcome<usize> {
    let (wanted, range) = index_arguments(arguments, sequence.as_slice().len())?;
    find(sequence, wanted, range.start, range.end)?
        .ok_or_else(|| raised!(ValueError, "{name}.index(x): x not in {name}"))
}

/// What `index` is to look for, and where.
pub fn index_arguments(arguments: Arguments<'_>, length: usize) -> Outcome<(Value, Range<usize>)> {
    let ([wanted], [start, stop]) = arguments.unpack()?;
    let limit = |given: Option<Value>, default: usize| match given.map(slice::clamped_index) {
        None => Ok(default),
        Some(index) => index?.map(|index| slice::Index(index).clamped(length)).ok_or_else(|| {
            raised!(TypeError, "slice indices must be integers or have an __index__ method")
        }),
    };
    Ok((wanted, limit(start, 0)?..limit(stop, usize::MAX)?))
}

/// How often `*` repeats a sequence; nothing if `operand` is not an integer.
pub fn repetitions(operand: Value) -> Outcome<Option<usize>> {
    let Some(count) = slice::try_index(operand)? else { return Ok(None) };
    match count.fit::<isize>() {
        Some(count) => Ok(Some(count.max(0) as usize)),
        None => {
            raise!(
                OverflowError,
                "cannot fit '{}' into an index-sized integer",
                operand.type_name()
            )
        }
    }
}
