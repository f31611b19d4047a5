//! The builtin functions and classes that work on any iterable.

pub mod adaptors;
mod sum;

use crate::containers::cursor::Cursor;
use crate::containers::set::Set;
use crate::containers::{items, sequence, sort};
use crate::exceptions::raise_with;
use crate::prelude::*;

pub const fn slots(class: BuiltinClass) -> Option<&'static Slots> {
    Some(match class {
        BuiltinClass::Enumerate => &adaptors::ENUMERATE_SLOTS,
        BuiltinClass::Zip => &adaptors::ZIP_SLOTS,
        BuiltinClass::Map => &adaptors::MAP_SLOTS,
        BuiltinClass::Filter => &adaptors::FILTER_SLOTS,
        BuiltinClass::Reversed => &adaptors::REVERSED_SLOTS,
        BuiltinClass::CallableIterator => &adaptors::CALLABLE_SLOTS,
        _ => return None,
    })
}

natives! { "builtins":
    fn all(arguments) {
        Ok(!any_is(false, arguments.one()?)?)
    }

    fn any(arguments) {
        any_is(true, arguments.one()?)
    }

    fn exit(arguments) {
        exit(arguments)
    }

    fn quit(arguments) {
        exit(arguments)
    }

    fn hash(arguments) {
        protocol::hash(arguments.one()?)
    }

    fn iter(arguments) {
        match arguments.unpack()? {
            ([iterable], [None]) => protocol::iterate(iterable),
            ([function], [Some(sentinel)]) => adaptors::until_sentinel(function, sentinel),
        }
    }

    fn len(arguments) {
        let value = arguments.one()?;
        value.exact().map_or_else(|| protocol::length(value), |text: Str| Ok(text.len()))
    }

    fn max(arguments) {
        extreme(Comparison::Greater, "max", arguments)
    }

    fn min(arguments) {
        extreme(Comparison::Less, "min", arguments)
    }

    fn next(arguments) {
        match arguments.unpack()? {
            ([iterator], [None]) => protocol::next_or_stop(iterator),
            ([iterator], [Some(default)]) => Ok(protocol::next(iterator)?.unwrap_or(default)),
        }
    }

    fn sorted(arguments) {
        let ([iterable], []) = Arguments::new(arguments.positional(), None).named(&"sorted").unpack()?;
        let list = List::collect(iterable)?;
        let [key, reverse] = arguments.named(&"sort").options(&["key", "reverse"])?;
        sort::sort(list, key, reverse).map(|()| list)
    }

    fn sum(arguments) {
        let ([iterable], [start]) = arguments.bind(&["iterable", "/", "start"])?;
        sum::sum(iterable, start.unwrap_or(0.into()))
    }
}

fn exit(arguments: Arguments<'_>) -> Outcome {
    let ([], [code]) = arguments.bind(&["code"])?;
    Err(raise_with(BuiltinClass::SystemExit, &[code.into()]))
}

fn any_is(wanted: bool, iterable: Value) -> Outcome<bool> {
    let mut cursor = Cursor::new(iterable)?;
    while let Some(item) = cursor.next()? {
        if protocol::truth(item)? == wanted {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Small integers are encoded in order and above every other value, so one pass finds both the
/// answer and whether it is one.
#[inline(never)]
fn extreme_of_small_integers(beats: Comparison, iterable: Value) -> Option<Value> {
    let widen =
        |(least, most): (u64, u64), item: Value| (least.min(item.bits()), most.max(item.bits()));
    let (least, most) = match (sequence::exact_items(iterable), iterable.exact::<Set>()) {
        (Some(items @ [first, ..]), _) if first.as_small_int().is_some() => {
            items.iter().copied().fold((u64::MAX, 0), widen)
        }
        (_, Some(set)) if !set.is_empty() => set.iter().fold((u64::MAX, 0), widen),
        _ => return None,
    };
    Value::from_bits(least).as_small_int()?;
    Some(Value::from_bits(if beats == Comparison::Less { least } else { most }))
}

/// The first item that no later one `beats`.
#[inline(always)]
fn extreme(beats: Comparison, name: &str, arguments: Arguments<'_>) -> Outcome {
    if let (&[first, second], false) = (arguments.values(), arguments.has_keywords()) {
        return Ok(if items::holds(beats, second, first)? { second } else { first });
    }
    let [key, default] = arguments.options(&["key", "default"])?;
    if let ([iterable], None) = (arguments.positional(), key)
        && let Some(best) = extreme_of_small_integers(beats, *iterable)
    {
        return Ok(best);
    }
    let mut cursor = match (arguments.positional(), default) {
        ([], _) => return raise!(TypeError, "{name} expected at least 1 argument, got 0"),
        ([iterable], _) => Cursor::new(*iterable)?,
        (candidates, None) => Cursor::Tuple(Tuple::new(candidates), 0),
        (_, Some(_)) => {
            return raise!(
                TypeError,
                "Cannot specify a default for {name}() with multiple positional arguments"
            );
        }
    };
    let key = key.and_then(Value::unless_none);
    let measure = |item| key.map_or(Ok(item), |key| protocol::call(key, &[item]));
    let Some(mut best) = cursor.next()? else {
        return default.ok_or_else(|| raised!(ValueError, "{name}() iterable argument is empty"));
    };
    let mut best_measure = measure(best)?;
    while let Some(item) = cursor.next()? {
        let measured = measure(item)?;
        if items::holds(beats, measured, best_measure)? {
            (best, best_measure) = (item, measured);
        }
    }
    Ok(best)
}
