//! `object`: the default behaviour, and the ordinary way to get and set an attribute.

use super::cache::{self, Entry, Kind};
use super::class::Class;
use super::descriptors::Accessor;
use super::instance::{self, Instance};
use super::{method, module};
use crate::arguments::plural;
use crate::exceptions::raise_about;
use crate::prelude::*;

pub const SLOTS: Slots = Slots {
    subclassable: true,
    construct: Some(construct),
    init: Some(init),
    repr: Some(repr),
    str: Some(protocol::repr),
    format: Some(format),
    hash: Some(|this| Ok(hash(this))),
    compare: Some(compare),
    accessors: &[Accessor::new("__class__", |this| Ok(this.class().into())).or_set(set_class)],
    ..Slots::NONE
};

/// What the first class to have a `__dict__` adds.
pub const DICT_ACCESSORS: &[Accessor] = &[DICT, Accessor::new("__weakref__", |_| Ok(Value::NONE))];

pub const DICT: Accessor =
    Accessor::new("__dict__", |this| Ok(with_dict(this)?.dict())).or_set(|this, dict| {
        let dict = dict.unwrap_or_else(|| Dict::new().into());
        if dict.cast::<Dict>().is_none() {
            let given = dict.type_name();
            return raise!(TypeError, "__dict__ must be set to a dictionary, not a '{given}'");
        }
        with_dict(this).map(|instance| instance.set_dict(dict))
    });

fn with_dict(this: Value) -> Outcome<Instance> {
    let instance = Instance::of(this).filter(|_| this.class().layout.has_dict);
    instance.ok_or_else(|| raised!(AttributeError, "This object has no __dict__"))
}

/// Whether a class of the program replaces `__new__`, and whether it replaces `__init__`.
fn replaces(class: Class) -> (bool, bool) {
    let is_object = class.id == BuiltinClass::Object as u32;
    let has_new = class.slots().construct.is_some() || class.layout.solid != BuiltinClass::Object;
    (!is_object && has_new, !is_object && class.slots().init.is_some())
}

fn construct(class: Class, arguments: Arguments<'_>) -> Outcome {
    match replaces(class) {
        _ if arguments.values().is_empty() => {}
        (false, true) => {}
        (false, false) => return raise!(TypeError, "{}() takes no arguments", class.name()),
        (true, _) => {
            return raise!(
                TypeError,
                "object.__new__() takes exactly one argument (the type to instantiate)"
            );
        }
    }
    if class.is_abstract.get() {
        return refuse_abstract(class);
    }
    Ok(instance::allocate(class).into())
}

#[cold]
fn refuse_abstract(class: Class) -> Outcome {
    let mut names = Vec::new();
    let methods = protocol::get_attribute(class.into(), literal!("__abstractmethods__"))?;
    protocol::for_each(methods, |name| protocol::str(name).map(|it| names.push(it.to_string())))?;
    names.sort();
    let (class, s, names) = (class.name(), plural(names.len()), names.join("', '"));
    raise!(
        TypeError,
        "Can't instantiate abstract class {class} without an implementation for \
         abstract method{s} '{names}'"
    )
}

fn init(this: Value, arguments: Arguments<'_>) -> Outcome<()> {
    let owner = match replaces(this.class()) {
        _ if arguments.values().is_empty() => return Ok(()),
        (true, false) => return Ok(()),
        (false, false) => this.type_name(),
        (_, true) => literal!("object"),
    };
    raise!(TypeError, "{owner}.__init__() takes exactly one argument (the instance to initialize)")
}

pub fn repr(this: Value) -> Outcome<Str> {
    Ok(Str::new(&format!("<{} object at {:#x}>", this.class().full_name(), this.bits())))
}

pub fn format(this: Value, specification: Str) -> Outcome<Str> {
    if specification.is("") {
        return protocol::str(this);
    }
    raise!(TypeError, "unsupported format string passed to {}.__format__", this.type_name())
}

#[inline]
pub fn hash(this: Value) -> i64 {
    (this.bits() >> 3) as i64
}

fn compare(operator: Comparison, this: Value, other: Value) -> Outcome {
    match operator {
        Comparison::Equal if this == other => Ok(Value::TRUE),
        Comparison::NotEqual => match protocol::ask(Comparison::Equal, this, other)? {
            answer if answer.is_not_implemented() => Ok(answer),
            answer => Ok((!protocol::truth(answer)?).into()),
        },
        _ => Ok(Value::not_implemented()),
    }
}

fn set_class(this: Value, new: Option<Value>) -> Outcome<()> {
    let Some(new) = new else { return raise!(TypeError, "can't delete __class__ attribute") };
    let Some(class) = Class::of(new) else {
        return raise!(
            TypeError,
            "__class__ must be set to a class, not '{}' object",
            new.type_name()
        );
    };
    if class.as_builtin().is_some() || !this.has_program_class() {
        return raise!(
            TypeError,
            "__class__ assignment only supported for mutable types or ModuleType subclasses"
        );
    } else if Instance::of(this).is_some_and(|instance| instance.change_class(class)) {
        return Ok(());
    }
    let (new, old) = (class.name(), this.type_name());
    raise!(TypeError, "__class__ assignment: '{new}' object layout differs from '{old}'")
}

/// `object.__getattribute__`, but gives nothing if there is no such attribute.
pub fn look_up(object: Value, name: Str) -> Outcome<Option<Value>> {
    look_up_with(object, name, cache::find(object.class_id(), name))
}

#[inline]
pub fn look_up_with(object: Value, name: Str, entry: Entry) -> Outcome<Option<Value>> {
    match own_attribute(object, name, entry)? {
        None => bind(entry, object),
        own => Ok(own),
    }
}

/// What the object itself has, unless its class hides that.
#[inline(always)]
pub fn own_attribute(object: Value, name: Str, entry: Entry) -> Outcome<Option<Value>> {
    let in_slot = entry.slot(object).and_then(Field::get);
    if in_slot.is_some() || matches!(entry.kind, Kind::DataDescriptor | Kind::Member) {
        return Ok(in_slot);
    }
    match entry.open_instance(object).and_then(|instance| instance.extra(name)) {
        None if entry.has_own_storage => {
            Slots::of(object).get_attribute.map_or(Ok(None), |get| get(object, name))
        }
        extra => Ok(extra),
    }
}

/// What the class's attribute gives for `object`.
#[inline]
pub fn bind(entry: Entry, object: Value) -> Outcome<Option<Value>> {
    Ok(match (entry.value, entry.kind) {
        (None, _) => None,
        (Some(_), Kind::Member) => entry.slot(object).and_then(Field::get),
        (Some(value), Kind::Plain) => Some(value),
        (Some(value), Kind::Method) => Some(method::bind(value, object)),
        (Some(value), _) => Some(through_descriptor(value, Some(object), object.class())?),
    })
}

/// Applies `__get__`, if the attribute has it.
#[inline]
pub fn through_descriptor(attribute: Value, instance: Option<Value>, class: Class) -> Outcome {
    Slots::of(attribute).get.map_or(Ok(attribute), |get| get(attribute, instance, class))
}

/// `object.__setattr__`, or `object.__delattr__` if given nothing.
pub fn assign(object: Value, name: Str, value: Option<Value>) -> Outcome<()> {
    let entry = cache::find(object.class_id(), name);
    if let Some(descriptor) =
        entry.value.filter(|_| entry.intercepts_stores || entry.kind == Kind::Member)
    {
        return match Slots::of(descriptor).set {
            Some(set) => set(descriptor, object, value),
            None => Err(not_writable(object, name)),
        };
    }
    match (entry.open_instance(object), value, Slots::of(object).set_attribute) {
        (Some(instance), Some(value), _) => Ok(instance.store(name, entry, value)),
        (Some(instance), None, _) if instance.remove(name, entry) => Ok(()),
        (Some(_), None, _) => Err(no_attribute(object, name)),
        (None, _, Some(set)) => set(object, name, value),
        (None, _, None) => Err(cannot_store(object, name)),
    }
}

/// The error for an object that has nowhere to keep an attribute.
#[cold]
pub fn cannot_store(object: Value, name: Str) -> Raised {
    let class = object.type_name();
    if object.class().lookup(name).is_some() {
        return raised!(AttributeError, "'{class}' object attribute '{name}' is read-only");
    }
    raised!(
        AttributeError,
        "'{class}' object has no attribute '{name}' and no __dict__ for setting new attributes"
    )
}

#[cold]
pub fn not_writable(object: Value, name: Str) -> Raised {
    let class = object.class().order().find(|class| class.members().get_name(name).is_some());
    let class = class.unwrap_or(object.class()).name();
    raised!(AttributeError, "attribute '{name}' of '{class}' objects is not writable")
}

#[cold]
pub fn no_attribute(object: Value, name: Str) -> Raised {
    let subject = match (Class::of(object), object.cast::<module::Module>()) {
        (Some(class), _) => format!("type object '{}'", class.name()),
        (_, Some(module)) => format!("module '{}'", module.name()),
        _ => format!("'{}' object", object.type_name()),
    };
    let details = [(literal!("name"), name.into()), (literal!("obj"), object)];
    let message = format_args!("{subject} has no attribute '{name}'");
    raise_about(BuiltinClass::AttributeError, message, &details)
}

natives! { "object":
    fn __init_subclass__(class: Value, arguments) {
        super::creation::accept_subclass(Class::known(class), arguments)
    }

    fn __subclasshook__(_) {
        Ok(Value::not_implemented())
    }

    fn __getstate__(this: Value, arguments) {
        arguments.none()?;
        let unless_empty = |dict: &Dict| !dict.is_empty();
        let attributes = Instance::of(this).map(Instance::attributes).filter(unless_empty);
        Ok(match Instance::of(this).map(Instance::members).filter(unless_empty) {
            Some(members) => Tuple::new(&[attributes.into(), members.into()]).into(),
            None => Value::from(attributes),
        })
    }

    fn __reduce__(this: Value, arguments) {
        arguments.none()?;
        if this.class().layout.solid != BuiltinClass::Object {
            return raise!(TypeError, "cannot pickle '{}' object", this.type_name());
        }
        let object = Class::builtin(BuiltinClass::Object).into();
        let make = protocol::get_attribute(object, literal!("__new__"))?;
        let state = protocol::call_method(this, literal!("__getstate__"), &[])?;
        Ok(Tuple::new(&[make, Tuple::new(&[this.class().into()]).into(), state]))
    }

    fn __reduce_ex__(this: Value, arguments) {
        arguments.one()?;
        protocol::call_method(this, literal!("__reduce__"), &[])
    }

    fn __dir__(this: Value, arguments) {
        arguments.none()?;
        super::introspection::attribute_names(this)
    }
}
