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
    Slots {
        subclassable: true,
        construct: if has_builtin_new { None } else { Some(construct) },
        init: if inherits_init { None } else { slot!(init, Init, init) },
        call: slot!(call, Call, |this, arguments| call_with(this, Special::Call, arguments)),
        repr: slot!(repr, Repr, |this| text(call(this, Special::Repr, &[])?, "__repr__")),
        str: slot!(str, Str, |this| text(call(this, Special::Str, &[])?, "__str__")),
        format: slot!(format, Format, format),
        hash: slot!(hash, Hash, hash),
        truth: slot!(truth, Truth, truth),
        length: slot!(length, Length, length),
        get_item: slot!(get_item, GetItem, |this, key| call(this, Special::GetItem, &[key])),
        set_item: slot!(set_item, SetItem, |this, key, value| {
            call(this, Special::SetItem, &[key, value]).map(drop)
        }),
        delete_item: slot!(delete_item, DeleteItem, |this, key| {
            call(this, Special::DeleteItem, &[key]).map(drop)
        }),
        contains: slot!(contains, Contains, contains),
        iterate: slot!(iterate, Iterate, iterate as fn(_) -> _).or(has_iterate.then_some(Ok)),
        next: slot!(next, Next, |this| match call(this, Special::Next, &[]) {
            Ok(item) => Ok(Some(item)),
            Err(raised) => catch_only(raised, BuiltinClass::StopIteration).map(|_| None),
        }),
        get_attribute: solid.get_attribute,
        set_attribute: solid.set_attribute,
        look_up: slot!(look_up, GetAttribute, |this, name: Str| {
            call(this, Special::GetAttribute, &[name.into()]).map(Some)
        }),
        assign: slot!(assign, SetAttribute DeleteAttribute, |this, name: Str, value| {
            store(this, [Special::SetAttribute, Special::DeleteAttribute], name.into(), value)
        }),
        get: slot!(get, Get, |this, instance: Option<Value>, class: Class| {
            call(this, Special::Get, &[instance.into(), class.into()])
        }),
        set: slot!(set, Set Delete, |this, instance, value| {
            store(this, [Special::Set, Special::Delete], instance, value)
        }),
        ..Slots::NONE
    }
}

#[inline(always)]
fn call(this: Value, special: Special, arguments: &[Value]) -> Outcome {
    call_with(this, special, Arguments::new(arguments, None))
}

#[inline(always)]
fn call_with(this: Value, special: Special, arguments: Arguments<'_>) -> Outcome {
    let name = special.name();
    call_found(this, name, arguments)?.ok_or_else(|| raised!(AttributeError, "{name}"))
}

/// Whether the class turns an operation off by setting its method to `None`.
fn is_disabled(this: Value, special: Special) -> bool {
    this.class().lookup(special.name()) == Some(Value::NONE)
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
    let result = call(this, Special::Format, &[specification.into()])?;
    let refuse = || raised!(TypeError, "__format__ must return a str, not {}", result.type_name());
    result.cast().ok_or_else(refuse)
}

fn hash(this: Value) -> Outcome<i64> {
    if is_disabled(this, Special::Hash) {
        return Err(protocol::unhashable(this));
    }
    let result = call(this, Special::Hash, &[])?;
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

fn truth(this: Value) -> Outcome<bool> {
    let result = call(this, Special::Truth, &[])?;
    let refuse =
        || raised!(TypeError, "__bool__ should return bool, returned {}", result.type_name());
    result.as_bool().ok_or_else(refuse)
}

fn length(this: Value) -> Outcome<usize> {
    let length = numbers::Int::index(call(this, Special::Length, &[])?)?;
    if length.is_negative() {
        return raise!(ValueError, "__len__() should return >= 0");
    }
    let refuse = || raised!(OverflowError, "cannot fit 'int' into an index-sized integer");
    length.fit::<isize>().map(|length| length as usize).ok_or_else(refuse)
}

fn contains(this: Value, item: Value) -> Outcome<bool> {
    if is_disabled(this, Special::Contains) {
        return raise!(TypeError, "'{}' object is not a container", this.type_name());
    }
    protocol::truth(call(this, Special::Contains, &[item])?)
}

fn iterate(this: Value) -> Outcome {
    if is_disabled(this, Special::Iterate) {
        return Err(protocol::not_iterable(this));
    }
    let iterator = call(this, Special::Iterate, &[])?;
    if !protocol::is_iterator(iterator) {
        return raise!(
            TypeError,
            "iter() returned non-iterator of type '{}'",
            iterator.type_name()
        );
    }
    Ok(iterator)
}

fn store(
    this: Value,
    [set, delete]: [Special; 2],
    key: Value,
    value: Option<Value>,
) -> Outcome<()> {
    match value {
        Some(value) => call(this, set, &[key, value]).map(drop),
        None => call(this, delete, &[key]).map(drop),
    }
}
