//! Lengths, items and iteration.

use crate::containers::cursor::Cursor;
use crate::containers::{alias, iterators, list};
use crate::exceptions::raise_stop;
use crate::model::class::Class;
use crate::model::generator::{self, Generator, Step};
use crate::prelude::*;

routines! {
    #[inline]
    pub fn length(value: Value) -> Outcome<usize> {
        match Slots::of(value).length {
            Some(length) => length(value),
            None => raise!(TypeError, "object of type '{}' has no len()", value.type_name()),
        }
    }

    #[inline]
    pub fn get_item(container: Value, key: Value) -> Outcome {
        match container.exact::<List>() {
            Some(_) => list::get_item(container, key),
            None => Slots::of(container).get_item.unwrap_or(subscript_class)(container, key),
        }
    }

    #[inline]
    pub fn set_item(container: Value, key: Value, value: Value) -> Outcome<()> {
        if container.exact::<List>().is_some() {
            return list::set_item(container, key, value);
        }
        match Slots::of(container).set_item {
            Some(set_item) => set_item(container, key, value),
            None => {
                raise!(TypeError, "'{}' object does not support item assignment", container.type_name())
            }
        }
    }

    pub fn delete_item(container: Value, key: Value) -> Outcome<()> {
        let slots = Slots::of(container);
        match slots.delete_item {
            Some(delete_item) => delete_item(container, key),
            None if slots.set_item.is_some() => raise!(AttributeError, "__delitem__"),
            None => {
                let is_sequence = slots.get_item.is_some() && key.is_instance(BuiltinClass::Int);
                let verb = if is_sequence { "doesn't" } else { "does not" };
                raise!(TypeError, "'{}' object {verb} support item deletion", container.type_name())
            }
        }
    }

    #[inline]
    pub fn contains(container: Value, item: Value) -> Outcome<bool> {
        Slots::of(container).contains.unwrap_or(search)(container, item)
    }

    #[inline]
    pub fn iterate(iterable: Value) -> Outcome {
        let slots = Slots::of(iterable);
        match slots.iterate {
            Some(iterate) => iterate(iterable),
            None if slots.next.is_some() && !iterable.has_program_class() => Ok(iterable),
            None if slots.get_item.is_some() => Ok(iterators::by_index(iterable)),
            None => Err(not_iterable(iterable)),
        }
    }
}

fn subscript_class(container: Value, key: Value) -> Outcome {
    let Some(class) = Class::of(container) else {
        return raise!(TypeError, "'{}' object is not subscriptable", container.type_name());
    };
    match super::find_attribute(container, literal!("__class_getitem__"))? {
        Some(hook) => super::call(hook, &[key]),
        None => alias::subscript(class, key)
            .unwrap_or_else(|| raise!(TypeError, "type '{}' is not subscriptable", class.name())),
    }
}

fn search(container: Value, wanted: Value) -> Outcome<bool> {
    if !is_iterable(container) {
        let given = container.type_name();
        return raise!(TypeError, "argument of type '{given}' is not a container or iterable");
    }
    let iterator = iterate(container)?;
    while let Some(item) = next(iterator)? {
        if super::equal(item, wanted)? {
            return Ok(true);
        }
    }
    Ok(false)
}

#[cold]
pub fn not_iterable(value: Value) -> Raised {
    raised!(TypeError, "'{}' object is not iterable", value.type_name())
}

pub fn is_iterable(value: Value) -> bool {
    let slots = Slots::of(value);
    let is_builtin_iterator = slots.next.is_some() && !value.has_program_class();
    slots.iterate.is_some() || slots.get_item.is_some() || is_builtin_iterator
}

pub fn is_iterator(value: Value) -> bool {
    Slots::of(value).next.is_some()
}

/// Gives nothing at the end.
#[inline(always)]
pub fn next(iterator: Value) -> Outcome<Option<Value>> {
    next_by(iterator, |iterator| Slots::of(iterator).next.unwrap_or(not_an_iterator)(iterator))
}

/// The same, where `step` serves for all but a generator that is ready to run.
#[inline(always)]
pub fn next_by(
    iterator: Value,
    step: impl FnOnce(Value) -> Outcome<Option<Value>>,
) -> Outcome<Option<Value>> {
    match iterator.exact::<Generator>() {
        Some(generator) if generator.is_idle() => {
            generator.enter(Some(Value::NONE)).map(Step::item)
        }
        _ => step(iterator),
    }
}

fn not_an_iterator(value: Value) -> Outcome<Option<Value>> {
    raise!(TypeError, "'{}' object is not an iterator", value.type_name())
}

/// Raises `StopIteration` at the end, with a generator's result.
pub fn next_or_stop(iterator: Value) -> Outcome {
    if ends_without_value(iterator) || !is_iterator(iterator) {
        return next(iterator)?.ok_or_else(|| raise_stop(Value::NONE));
    } else if iterator.builtin_class() == Some(BuiltinClass::Map) {
        return crate::builtins::adaptors::map_or_stop(iterator);
    } else if let Some(generator) = Generator::of(iterator) {
        return generator.step(Some(Value::NONE))?.or_stop();
    }
    let sent = Arguments::new(&[Value::NONE], None);
    generator::invoke_builtin(iterator, generator::Verb::Send, sent)
        .unwrap_or_else(|| Ok(super::call_special(iterator, literal!("__next__"), &[])?.into()))
}

/// Whether the `StopIteration` of this iterator never carries a result.
#[inline]
pub fn ends_without_value(iterator: Value) -> bool {
    use BuiltinClass::{AsyncDefault, AsyncStep, Coroutine, CoroutineWrapper, Generator, Map};
    !matches!(
        iterator.builtin_class(),
        None | Some(Generator | Coroutine | CoroutineWrapper | AsyncStep | AsyncDefault | Map)
    )
}

#[inline]
pub fn for_each(iterable: Value, mut action: impl FnMut(Value) -> Outcome<()>) -> Outcome<()> {
    let mut cursor = Cursor::new(iterable)?;
    while let Some(item) = cursor.next()? {
        action(item)?;
    }
    Ok(())
}
