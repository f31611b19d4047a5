//! The routines behind the sequence, mapping and class patterns of `match`.

use super::sequence::{self, Sequence};
use crate::arguments::plural;
use crate::model::class::Class;
use crate::prelude::*;

routines! {
    fn match_sequence(subject: Value) -> Outcome<bool> {
        use BuiltinClass::{List, Range, Tuple};
        Ok(matches!(subject.payload().builtin_class(), Some(List | Tuple | Range)))
    }

    fn match_keys(subject: Value, keys: Tuple) -> Outcome<Option<Tuple>> {
        let Some(dict) = subject.cast::<Dict>() else { return Ok(None) };
        if protocol::length(subject)? < keys.len() {
            return Ok(None);
        }
        Tuple::try_from_fn(keys.len(), |index| {
            let key = keys.as_slice()[index];
            if sequence::find(keys, key, 0, index)?.is_some() {
                let key = protocol::repr(key)?;
                return raise!(ValueError, "mapping pattern checks duplicate key ({key})");
            }
            let get = subject.has_program_class().then(|| subject.class().lookup(literal!("get")));
            if get.flatten().is_none_or(|get| get.builtin_class() == Some(BuiltinClass::Native)) {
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
