//! Attributes, and the tests of a value's class.

use super::{call_special, taking_receiver};
use crate::containers::alias;
use crate::exceptions::catch_only;
use crate::model::cache::{self, Kind};
use crate::model::class::Class;
use crate::model::{metatype, object};
use crate::prelude::*;
use crate::stack::descend;

routines! {
    #[inline]
    pub fn get_attribute(object: Value, name: Str) -> Outcome {
        if let Some(entry) = cache::peek(object.class_id(), name) {
            if entry.reads_plainly && let Some(value) = entry.slot(object).and_then(Field::get) {
                return Ok(value);
            }
            if let Some(value) = entry.class_read(object).and_then(|it| plain_class_attribute(it, name)) {
                return Ok(value);
            }
        }
        get_attribute_slowly(object, name)
    }

    /// The attribute, or a callee that is [`taking_receiver`].
    #[inline]
    pub fn find_method(receiver: Value, name: Str) -> Outcome {
        let entry = cache::find(receiver.class_id(), name);
        match (entry.value, entry.kind) {
            (Some(method), Kind::Method) if entry.reads_plainly => {
                Ok(object::own_attribute(receiver, name, entry)?.unwrap_or(taking_receiver(method)))
            }
            _ => get_attribute_slowly(receiver, name),
        }
    }

    #[inline]
    pub fn set_attribute(object: Value, name: Str, value: Value) -> Outcome<()> {
        if let Some(entry) = cache::peek(object.class_id(), name)
            && entry.stores_plainly
            && !entry.intercepts_stores
            && let Some(slot) = entry.slot(object)
            && (slot.get().is_some() || entry.open_instance(object).is_none_or(|it| it.may_fill(&entry)))
        {
            slot.set(Some(value));
            return Ok(());
        }
        assign(object, name, Some(value))
    }

    pub fn delete_attribute(object: Value, name: Str) -> Outcome<()> {
        assign(object, name, None)
    }

    #[inline]
    pub fn is_instance(value: Value, class: Value) -> Outcome<bool> {
        match class.exact::<Class>() {
            Some(class) => metatype::has_instance(class, value),
            None if class == value.class().into() => Ok(true),
            None => Test::Instance.apply(value, class),
        }
    }
}

/// Such as the member of an enumeration.
#[inline(always)]
fn plain_class_attribute(class: Class, name: Str) -> Option<Value> {
    cache::peek(class.id, name).filter(|entry| entry.kind == Kind::Plain)?.value
}

pub fn is_subclass(class: Value, classes: Value) -> Outcome<bool> {
    Test::Subclass.apply(class, classes)
}

#[inline(never)]
fn assign(object: Value, name: Str, value: Option<Value>) -> Outcome<()> {
    Slots::of(object).assign.unwrap_or(object::assign)(object, name, value)
}

#[inline(never)]
fn get_attribute_slowly(object: Value, name: Str) -> Outcome {
    look_up(object, name)?.ok_or_else(|| object::no_attribute(object, name))
}

/// Gives nothing in place of an `AttributeError`.
pub fn find_attribute(object: Value, name: Str) -> Outcome<Option<Value>> {
    look_up(object, name)
        .or_else(|raised| catch_only(raised, BuiltinClass::AttributeError).map(|_| None))
}

/// `__getattribute__`, then `__getattr__`. Gives nothing only if nothing was raised.
#[inline(always)]
fn look_up(object: Value, name: Str) -> Outcome<Option<Value>> {
    let entry = cache::find(object.class_id(), name);
    let found = match entry.reads_plainly {
        true => object::look_up_with(object, name, entry),
        false => Slots::of(object).look_up.unwrap_or(object::look_up)(object, name),
    };
    let hook = literal!("__getattr__");
    if matches!(found, Ok(Some(_)))
        || !object.has_program_class()
        || object.class().lookup(hook).is_none()
    {
        return found;
    } else if let Err(raised) = found {
        catch_only(raised, BuiltinClass::AttributeError)?;
    }
    call_special(object, hook, &[name.into()])
}

pub fn attribute_name(name: Value) -> Outcome<Str> {
    let refuse = || raised!(TypeError, "attribute name must be string, not '{}'", name.type_name());
    name.cast().ok_or_else(refuse)
}

#[derive(Clone, Copy, PartialEq)]
enum Test {
    Instance,
    Subclass,
}

impl Test {
    fn apply(self, subject: Value, classes: Value) -> Outcome<bool> {
        let (function, hook) = match self {
            Test::Instance => ("isinstance", literal!("__instancecheck__")),
            Test::Subclass => ("issubclass", literal!("__subclasscheck__")),
        };
        if let Some(options) = classes.cast::<Tuple>().or_else(|| alias::union_members(classes)) {
            let _level = descend(" while testing a class")?;
            for &option in options.as_slice() {
                let passes = match self {
                    Test::Instance => is_instance(subject, option)?,
                    Test::Subclass => self.apply(subject, option)?,
                };
                if passes {
                    return Ok(true);
                }
            }
            return Ok(false);
        } else if classes.has_program_class()
            && !Class::of(classes).is_some_and(crate::model::prediction::is_nominal)
            && let Some(answer) = call_special(classes, hook, &[subject])?
        {
            return protocol::truth(answer);
        }
        match (Class::of(classes), self) {
            (Some(class), Test::Instance) => metatype::has_instance(class, subject),
            (Some(class), Test::Subclass) => metatype::has_subclass(class, subject),
            _ if alias::origin(classes).is_some() => {
                raise!(TypeError, "{function}() argument 2 cannot be a parameterized generic")
            }
            (None, Test::Instance) => {
                raise!(TypeError, "isinstance() arg 2 must be a type, a tuple of types, or a union")
            }
            (None, Test::Subclass) => {
                raise!(
                    TypeError,
                    "issubclass() arg 2 must be a class, a tuple of classes, or a union"
                )
            }
        }
    }
}
