//! The slots of the program's classes, derived from their special methods.
//!
//! Where a class inherits a builtin's method it gets the builtin's slot, and otherwise one that
//! calls the method. The operators are left out: `protocol` looks their methods up itself.

use super::class::Class;
use super::special::{Special, Wrapper};
use crate::exceptions::catch_only;
use crate::numbers;
use crate::prelude::*;
use crate::protocol::call_found;

/// Where a class gets a special method from.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Nowhere,
    Builtin(BuiltinClass),
    Program,
}

fn origin(class: Class, special: Special) -> Origin {
    let Some(found) = class.search(special.name()) else { return Origin::Nowhere };
    let applies = |wrapper: &Wrapper| {
        wrapper.special == special && class.is_subclass_of(Class::builtin(wrapper.owner))
    };
    found.exact().filter(applies).map_or(Origin::Program, |wrapper| Origin::Builtin(wrapper.owner))
}

pub fn derive_slots(class: Class) -> Slots {
    macro_rules! slot {
        ($field:ident, $first:ident $($second:ident)?, $dispatch:expr) => {
            match origin(class, Special::$first) {
                $(first if first != origin(class, Special::$second) => Some($dispatch),)?
                Origin::Nowhere => None,
                Origin::Builtin(owner) => Slots::of_builtin(owner).$field,
                Origin::Program => Some($dispatch),
            }
        };
    }
    let solid = Slots::of_builtin(class.layout.solid);
    let has_builtin_new = origin(class, Special::New) == Origin::Builtin(class.layout.solid);
    let inherits_init = origin(class, Special::Init) == Origin::Builtin(BuiltinClass::Object);
    let has_iterate = origin(class, Special::Iterate) != Origin::Nowhere;
    let is_inherited = |special: Special| {
        class.search(special.name()) == Class::builtin(class.layout.solid).search(special.name())
    };
    // A class turns an operation off by setting its method to `None`.
    let is_disabled = |special: Special| class.search(special.name()) == Some(Value::NONE);
    Slots {
        subclassable: true,
        construct: if has_builtin_new { None } else { Some(construct) },
        init: if inherits_init { None } else { slot!(init, Init, init) },
        call: slot!(call, Call, |this, arguments| call_with(this, Special::Call, arguments)),
        repr: slot!(repr, Repr, |this| text(call(Special::Repr, [this])?, "__repr__")),
        str: slot!(str, Str, |this| text(call(Special::Str, [this])?, "__str__")),
        format: slot!(format, Format, format),
        hash: match is_disabled(Special::Hash) {
            true => Some(|this| Err(protocol::unhashable(this))),
            false => slot!(hash, Hash, hash),
        },
        equals_by_identity: [Comparison::Equal, Comparison::NotEqual].iter().all(|&it| {
            origin(class, Special::Compare(it)) == Origin::Builtin(BuiltinClass::Object)
        }),
        compares_payload: class.layout.has_payload()
            && Comparison::ALL.iter().all(|&it| is_inherited(Special::Compare(it))),
        computes_payload: matches!(class.layout.solid, BuiltinClass::Int | BuiltinClass::Float)
            && Binary::ALL.iter().all(|&it| {
                [Special::Binary(it), Special::Reflected(it), Special::InPlace(it)]
                    .into_iter()
                    .all(is_inherited)
            }),
        truth: slot!(truth, Truth, |this| check_truth(call(Special::Truth, [this])?)),
        length: slot!(length, Length, |this| check_length(call(Special::Length, [this])?)),
        get_item: slot!(get_item, GetItem, |this, key| call(Special::GetItem, [this, key])),
        set_item: slot!(set_item, SetItem, |this, key, value| {
            call(Special::SetItem, [this, key, value]).map(drop)
        }),
        delete_item: slot!(delete_item, DeleteItem, |this, key| {
            call(Special::DeleteItem, [this, key]).map(drop)
        }),
        contains: match is_disabled(Special::Contains) {
            true => Some(|this, _| {
                raise!(TypeError, "'{}' object is not a container", this.type_name())
            }),
            false => slot!(contains, Contains, contains),
        },
        iterate: match is_disabled(Special::Iterate) {
            true => Some(|this| Err(protocol::not_iterable(this))),
            false => slot!(iterate, Iterate, iterate as fn(_) -> _).or(has_iterate.then_some(Ok)),
        },
        next: slot!(next, Next, |this| match call(Special::Next, [this]) {
            Ok(item) => Ok(Some(item)),
            Err(raised) => catch_only(raised, BuiltinClass::StopIteration).map(|_| None),
        }),
        get_attribute: solid.get_attribute,
        set_attribute: solid.set_attribute,
        look_up: slot!(look_up, GetAttribute, |this, name: Str| {
            call(Special::GetAttribute, [this, name.into()]).map(Some)
        }),
        assign: slot!(assign, SetAttribute DeleteAttribute, |this, name: Str, value| {
            store(this, [Special::SetAttribute, Special::DeleteAttribute], name.into(), value)
        }),
        get: slot!(get, Get, |this, instance: Option<Value>, class: Class| {
            call(Special::Get, [this, instance.into(), class.into()])
        }),
        set: slot!(set, Set Delete, |this, instance, value| {
            store(this, [Special::Set, Special::Delete], instance, value)
        }),
        ..Slots::NONE
    }
}

#[inline(always)]
fn call<const COUNT: usize>(special: Special, operands: [Value; COUNT]) -> Outcome {
    let name = special.name();
    protocol::call_on_first(name, operands)?.ok_or_else(|| raised!(AttributeError, "{name}"))
}

#[inline(always)]
fn call_with(this: Value, special: Special, arguments: Arguments<'_>) -> Outcome {
    let name = special.name();
    call_found(this, name, arguments)?.ok_or_else(|| raised!(AttributeError, "{name}"))
}

fn construct(class: Class, arguments: Arguments<'_>) -> Outcome {
    let new = protocol::get_attribute(class.into(), Special::New.name())?;
    protocol::call_on(new, class.into(), arguments)
}

fn init(this: Value, arguments: Arguments<'_>) -> Outcome<()> {
    match call_with(this, Special::Init, arguments)? {
        Value::NONE => Ok(()),
        other => raise!(TypeError, "__init__() should return None, not '{}'", other.type_name()),
    }
}

fn text(result: Value, method: &str) -> Outcome<Str> {
    let refuse =
        || raised!(TypeError, "{method} returned non-string (type {})", result.type_name());
    result.cast().ok_or_else(refuse)
}

fn format(this: Value, specification: Str) -> Outcome<Str> {
    let result = call(Special::Format, [this, specification.into()])?;
    let refuse = || raised!(TypeError, "__format__ must return a str, not {}", result.type_name());
    result.cast().ok_or_else(refuse)
}

fn hash(this: Value) -> Outcome<i64> {
    let result = call(Special::Hash, [this])?;
    if !result.is_instance(BuiltinClass::Int) {
        return raise!(TypeError, "__hash__ method should return an integer");
    }
    let integer = numbers::Int::index(result)?;
    Ok(match integer.fit::<i64>() {
        Some(-1) => -2,
        Some(hash) => hash,
        None => integer.hash(),
    })
}

fn contains(this: Value, item: Value) -> Outcome<bool> {
    protocol::truth(call(Special::Contains, [this, item])?)
}

fn iterate(this: Value) -> Outcome {
    check_iterator(call(Special::Iterate, [this])?)
}

routines! {
    fn check_truth(result: Value) -> Outcome<bool> {
        let refuse =
            || raised!(TypeError, "__bool__ should return bool, returned {}", result.type_name());
        result.as_bool().ok_or_else(refuse)
    }

    fn check_length(result: Value) -> Outcome<usize> {
        let length = numbers::Int::index(result)?;
        if length.is_negative() {
            return raise!(ValueError, "__len__() should return >= 0");
        }
        let refuse = || raised!(OverflowError, "cannot fit 'int' into an index-sized integer");
        length.fit::<isize>().map(|length| length as usize).ok_or_else(refuse)
    }

    fn check_iterator(result: Value) -> Outcome {
        if !protocol::is_iterator(result) {
            return raise!(TypeError, "iter() returned non-iterator of type '{}'", result.type_name());
        }
        Ok(result)
    }
}

fn store(
    this: Value,
    [set, delete]: [Special; 2],
    key: Value,
    value: Option<Value>,
) -> Outcome<()> {
    match value {
        Some(value) => call(set, [this, key, value]).map(drop),
        None => call(delete, [this, key]).map(drop),
    }
}
