//! The routines behind the sequence, mapping and class patterns of `match`.

use super::sequence::{self, Sequence};
use crate::arguments::plural;
use crate::model::class::Class;
use crate::model::module::{self, Module};
use crate::prelude::*;

routines! {
    fn match_sequence(subject: Value) -> Outcome<bool> {
        use BuiltinClass::{Array, ByteArray, Bytes, Deque, List, MemoryView, Range, Str, Tuple};
        match subject.payload().builtin_class() {
            Some(List | Tuple | Range | Deque | Array | MemoryView) => Ok(true),
            Some(Str | Bytes | ByteArray) => Ok(false),
            _ => is_registered(subject, literal!("Sequence")),
        }
    }

    fn match_keys(subject: Value, keys: Tuple) -> Outcome<Option<Tuple>> {
        let (dict, is_proxy) = (subject.cast::<Dict>(), subject.is_instance(BuiltinClass::MappingProxy));
        let dict = if is_proxy { Some(match_rest(subject, Tuple::empty())?) } else { dict };
        let is_mapping = dict.is_some() || is_registered(subject, literal!("Mapping"))?;
        if !is_mapping || protocol::length(subject)? < keys.len() {
            return Ok(None);
        }
        Tuple::try_from_fn(keys.len(), |index| {
            let key = keys.as_slice()[index];
            if sequence::find(keys, key, 0, index)?.is_some() {
                let key = protocol::repr(key)?;
                return raise!(ValueError, "mapping pattern checks duplicate key ({key})");
            }
            let get = subject.has_program_class().then(|| subject.class().lookup(literal!("get")));
            let is_own = get.flatten().is_some_and(|get| !get.is_instance(BuiltinClass::Native));
            if let Some(dict) = dict.filter(|_| !is_own) {
                return dict.get(key);
            }
            let missing = List::new().into();
            let found = protocol::call_method(subject, literal!("get"), &[key, missing])?;
            Ok((found != missing).then_some(found))
        })
    }

    fn match_rest(subject: Value, keys: Tuple) -> Outcome<Dict> {
        let rest = Dict::new();
        rest.update(subject)?;
        keys.iter().try_for_each(|key| rest.remove(key).map(drop))?;
        Ok(rest)
    }

    fn match_class(subject: Value, class: Value, count: Value, names: Tuple)
        -> Outcome<Option<Tuple>>
    {
        let Some(class) = Class::of(class) else {
            return raise!(TypeError, "called match pattern must be a class");
        };
        if !protocol::is_instance(subject, class.into())? {
            return Ok(None);
        }
        let count = protocol::to_isize(count)? as usize;
        let positional = if count == 0 { &[] } else { positional_names(class, count)? };
        let all = if count == 0 { names } else { Tuple::joined(positional, names.as_slice()) };
        Tuple::try_from_fn(all.len(), |index| {
            let name = all.as_slice()[index];
            if name == Value::ABSENT {
                return Ok(Some(subject));
            }
            let Some(name) = name.exact::<Str>() else {
                let found = name.type_name();
                return raise!(TypeError, "__match_args__ elements must be strings (got {found})");
            };
            let mut earlier = all.iter().take(index).filter_map(Value::exact::<Str>);
            if earlier.any(|earlier| earlier.equals(name)) {
                let class = class.name();
                return raise!(
                    TypeError,
                    "{class}() got multiple sub-patterns for attribute '{name}'"
                );
            }
            protocol::find_attribute(subject, name)
        })
    }
}

/// Whether the subject is an instance of this class of `collections.abc`. If the program cannot
/// reach the class, nothing derives from it or is registered with it.
fn is_registered(subject: Value, name: Str) -> Outcome<bool> {
    let module = module::loaded().get_name(literal!("collections.abc"));
    match module.and_then(|module| module.exact::<Module>()?.get(name)) {
        Some(class) if subject.has_program_class() => protocol::is_instance(subject, class),
        _ => Ok(false),
    }
}

/// The attributes that `count` positional patterns stand for; `ABSENT` is the subject itself.
fn positional_names(class: Class, count: usize) -> Outcome<&'static [Value]> {
    use BuiltinClass::{ByteArray, Bytes, Dict, Float, FrozenSet, Int, List, Set, Str};
    let matching_self =
        [Int, Float, Str, Bytes, ByteArray, BuiltinClass::Tuple, List, Dict, Set, FrozenSet];
    let derives_from = |base| class.is_subclass_of(Class::builtin(base));
    let name = class.name();
    let names = match protocol::find_attribute(class.into(), literal!("__match_args__"))? {
        Some(names) => names.exact().map(Tuple::as_slice).ok_or_else(|| {
            let found = names.type_name();
            raised!(TypeError, "{name}.__match_args__ must be a tuple (got {found})")
        })?,
        None if matching_self.into_iter().any(derives_from) => &[Value::ABSENT],
        None => &[],
    };
    names.get(..count).ok_or_else(|| {
        let (most, s) = (names.len(), plural(names.len()));
        raised!(TypeError, "{name}() accepts {most} positional sub-pattern{s} ({count} given)")
    })
}
