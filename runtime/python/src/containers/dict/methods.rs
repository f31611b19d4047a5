//! The class `dict`, and the routines that build and search dictionaries.

use super::views::{self, Part};
use crate::containers::cursor::Cursor;
use crate::containers::items::{self, key_error};
use crate::containers::repr;
use crate::containers::sequence::{self, Sequence};
use crate::containers::set::Set;
use crate::exports::Items;
use crate::model::class::Class;
use crate::prelude::*;

impl Dict {
    /// `dict.update(source)`, for a mapping or an iterable of pairs.
    pub fn update(self, source: Value) -> Outcome<()> {
        if self.update_from_mapping(source)? { Ok(()) } else { self.update_from_pairs(source) }
    }

    /// Gives `false`, having done nothing, if `source` has no `keys`.
    pub fn update_from_mapping(self, source: Value) -> Outcome<bool> {
        if let Some(other) = plain_dict(source) {
            return self.merge(other).map(|()| true);
        } else if sequence::exact_items(source).is_some() {
            return Ok(false);
        }
        // The `keys` of a builtin class is linked only if the program names it.
        let is_builtin =
            source.cast::<Dict>().is_some() || source.is_instance(BuiltinClass::MappingProxy);
        let keys = protocol::find_attribute(source, literal!("keys"))?;
        if keys.is_none() && !is_builtin {
            return Ok(false);
        }
        let keys = match source.cast::<Dict>() {
            Some(_) if is_inherited(source, literal!("keys")) => {
                views::iterate(source.to(), Part::Key)
            }
            _ => keys.map_or(Ok(source), |keys| protocol::call(keys, &[]))?,
        };
        for key in List::collect(keys)?.iter() {
            self.set(key, protocol::get_item(source, key)?)?;
        }
        Ok(true)
    }

    fn update_from_pairs(self, pairs: Value) -> Outcome<()> {
        let (mut cursor, mut number) = (Cursor::new(pairs)?, 0_usize);
        while let Some(pair) = cursor.next()? {
            if sequence::exact_items(pair).is_none() && !protocol::is_iterable(pair) {
                return raise!(TypeError, "object is not iterable");
            }
            match *sequence::all_items(pair)? {
                [key, value] => self.set(key, value)?,
                ref items => {
                    return raise!(
                        ValueError,
                        "dictionary update sequence element #{number} has length {}; 2 is required",
                        items.len()
                    );
                }
            }
            number += 1;
        }
        Ok(())
    }

    fn update_from_arguments(self, arguments: Arguments<'_>, name: &str) -> Outcome<()> {
        match *arguments.positional() {
            [] => {}
            [source] => self.update(source)?,
            ref all => {
                return raise!(TypeError, "{name} expected at most 1 argument, got {}", all.len());
            }
        }
        arguments.keywords().try_for_each(|(name, value)| self.set(name.into(), value))
    }

    fn equals(self, other: Dict) -> Outcome<bool> {
        if self.len() != other.len() {
            return Ok(false);
        }
        for entry in self.hashed_entries() {
            match other.get_hashed(entry.key, entry.hash)? {
                Some(value) if items::equal(entry.value, value)? => {}
                _ => return Ok(false),
            }
        }
        Ok(true)
    }
}

/// A dictionary whose entries are what iterating over it gives.
pub fn plain_dict(value: Value) -> Option<Dict> {
    value.exact().or_else(|| value.cast().filter(|_| is_inherited(value, literal!("__iter__"))))
}

/// Whether the value's class has the member of `dict` itself.
pub fn is_inherited(value: Value, name: Str) -> bool {
    value.class().lookup(name) == Class::builtin(BuiltinClass::Dict).lookup(name)
}

pub const SLOTS: Slots = Slots {
    subclassable: true,
    new: Some(|_| Ok(Dict::new().into())),
    init: Some(|this, arguments| this.to::<Dict>().update_from_arguments(arguments, "dict")),
    repr: Some(repr),
    compare: Some(|operator, left, right| {
        protocol::equality(operator, right.cast(), |right| left.to::<Dict>().equals(right))
    }),
    binary: Some(|_, left, right| {
        let (Some(left), Some(_)) = (left.cast::<Dict>(), right.cast::<Dict>()) else {
            return Ok(Value::not_implemented());
        };
        let union = left.copy();
        union.update(right).map(|()| union.into())
    }),
    operators: &[Binary::Or],
    in_place: Some(|_, this, source| this.to::<Dict>().update(source).map(|()| this)),
    in_place_operators: &[Binary::Or],
    length: Some(|this| Ok(this.to::<Dict>().len())),
    get_item: Some(get_item),
    set_item: Some(|this, key, value| dict_store(this.to(), key, value)),
    delete_item: Some(|this, key| {
        this.to::<Dict>().remove(key)?.map(drop).ok_or_else(|| key_error(key))
    }),
    contains: Some(|this, key| Ok(this.to::<Dict>().get(key)?.is_some())),
    iterate: Some(|this| Ok(views::iterate(this.to(), Part::Key))),
    ..Slots::NONE
};

fn repr(this: Value) -> Outcome<Str> {
    let dict: Dict = this.to();
    let text = repr::unless_recursive(dict.into(), &mut |out| {
        out.push_str("{");
        for (index, (key, value)) in dict.entries().enumerate() {
            out.push_str(if index == 0 { "" } else { ", " });
            out.push_repr(key)?;
            out.push_str(": ");
            out.push_repr(value)?;
        }
        out.push_str("}");
        Ok(())
    })?;
    Ok(text.unwrap_or(literal!("{...}")))
}

fn get_item(this: Value, key: Value) -> Outcome {
    match this.to::<Dict>().get(key)? {
        Some(value) => Ok(value),
        None if !this.has_program_class() => Err(key_error(key)),
        None => dict_missing(this, key),
    }
}

natives! { "dict":
    fn clear(this: Dict, arguments) {
        arguments.none().map(|()| this.clear())
    }

    fn copy(this: Value, arguments) {
        arguments.none()?;
        let copy = Dict::new();
        copy.update(this).map(|()| copy)
    }

    fn fromkeys(class: Value, arguments) {
        let ([keys], [value]) = arguments.unpack()?;
        let result = protocol::call(class, &[])?;
        if let Some(dict) = result.exact::<Dict>().filter(|dict| dict.is_empty()) {
            if let Some(set) = keys.exact::<Set>() {
                dict.fill_with_keys(set.len(), set.hashed_keys(), value.into());
                return Ok(result);
            } else if let Some(other) = keys.exact::<Dict>() {
                let keys = other.hashed_entries().map(|entry| (entry.key, entry.hash));
                dict.fill_with_keys(other.len(), keys, value.into());
                return Ok(result);
            }
        }
        let mut cursor = Cursor::new(keys)?;
        while let Some(key) = cursor.next()? {
            match result.exact::<Dict>() {
                Some(dict) => dict_store(dict, key, value.into())?,
                None => protocol::set_item(result, key, value.into())?,
            }
        }
        Ok(result)
    }

    fn get(this: Dict, arguments) {
        let ([key], [default]) = arguments.unpack()?;
        Ok(this.get(key)?.or(default))
    }

    fn items(this: Dict, arguments) {
        arguments.none().map(|()| views::view(this, Part::Item))
    }

    fn keys(this: Dict, arguments) {
        arguments.none().map(|()| views::view(this, Part::Key))
    }

    fn values(this: Dict, arguments) {
        arguments.none().map(|()| views::view(this, Part::Value))
    }

    fn pop(this: Dict, arguments) {
        let ([key], [default]) = arguments.unpack()?;
        let removed = if this.is_empty() { None } else { this.remove(key)? };
        removed.or(default).ok_or_else(|| key_error(key))
    }

    fn popitem(this: Dict, arguments) {
        arguments.none()?;
        match this.pop_last() {
            Some((key, value)) => Ok(Tuple::new(&[key, value])),
            None => raise!(KeyError, "popitem(): dictionary is empty"),
        }
    }

    fn setdefault(this: Dict, arguments) {
        let ([key], [default]) = arguments.unpack()?;
        this.get_or_insert(key, default.into())
    }

    fn update(this: Dict, arguments) {
        this.update_from_arguments(arguments, "update")
    }

    fn __reversed__(this: Dict, arguments) {
        arguments.none().map(|()| views::iterate_backward(this, Part::Key))
    }
}

routines! {
    fn new_dict(items: Items, count: usize) -> Outcome<Dict> {
        let dict = Dict::with_capacity(count / 2);
        for [key, value] in items.slice(count).as_chunks().0 {
            dict.set(*key, *value)?;
        }
        Ok(dict)
    }

    fn dict_update(dict: Dict, mapping: Value) -> Outcome<()> {
        if !dict.update_from_mapping(mapping)? {
            return raise!(TypeError, "'{}' object is not a mapping", mapping.type_name());
        }
        Ok(())
    }

    #[inline]
    fn dict_find(dict: Dict, key: Value) -> Outcome {
        dict.get_or_absent(key)
    }

    fn dict_missing(instance: Value, key: Value) -> Outcome {
        protocol::call_special(instance, literal!("__missing__"), &[key])?.ok_or_else(|| key_error(key))
    }

    #[inline]
    fn dict_item(dict: Dict, key: Value) -> Outcome {
        dict.look_up(key, move |found| found.ok_or_else(|| key_error(key)))
    }

    #[inline]
    fn dict_store(dict: Dict, key: Value, value: Value) -> Outcome<()> {
        dict.set(key, value)
    }

    #[inline(always)]
    fn dict_contains(dict: Dict, key: Value) -> Outcome {
        dict.look_up(key, |found| Ok(found.is_some().into()))
    }
}
