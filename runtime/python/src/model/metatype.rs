//! `type`: calling a class, and the attributes of one.

use super::cache::{self, Kind};
use super::class::Class;
use super::descriptors::Accessor;
use super::special::{self, class_name};
use super::{annotations, creation, object, proxy};
use crate::containers::alias;
use crate::prelude::*;

pub const SLOTS: Slots = Slots {
    subclassable: true,
    construct: Some(creation::construct),
    init: Some(|_, arguments| match arguments.positional().len() {
        1 | 3 => Ok(()),
        _ => raise!(TypeError, "type.__init__() takes 1 or 3 arguments"),
    }),
    call: Some(|class, arguments| instantiate(Class::known(class), arguments)),
    repr: Some(|class| Ok(Str::new(&format!("<class '{}'>", Class::known(class).full_name())))),
    binary: Some(|_, left, right| alias::union(left, right)),
    operators: &[Binary::Or],
    look_up: Some(|class, name| look_up(Class::known(class), name)),
    assign: Some(|class, name, value| assign(Class::known(class), name, value)),
    accessors: ACCESSORS,
    ..Slots::NONE
};

/// An attribute that is kept among the class's own members, and is not inherited.
macro_rules! own_member {
    ($name:literal, $default:expr) => {
        Accessor::new($name, |class| {
            let (class, default): (_, fn(Class) -> Option<Value>) = (Class::known(class), $default);
            let own =
                class.members().get_name(literal!($name)).filter(|_| class.as_builtin().is_none());
            own.or_else(|| default(class)).ok_or_else(|| raised!(AttributeError, $name))
        })
        .or_set(|class, value| set_member(mutable(class, literal!($name))?, literal!($name), value))
    };
}

const ACCESSORS: &[Accessor] = &[
    Accessor::new("__name__", |class| Ok(Class::known(class).short_name().into()))
        .or_set(|class, name| rename(class, literal!("__name__"), name, |class| &class.name)),
    Accessor::new("__qualname__", |class| Ok(Class::known(class).qualified_name().into())).or_set(
        |class, name| rename(class, literal!("__qualname__"), name, |class| &class.qualified_name),
    ),
    Accessor::new("__bases__", |class| Ok(Class::known(class).bases.into())),
    Accessor::new("__base__", |class| {
        let class = Class::known(class);
        Ok(class
            .bases()
            .find(|base| base.layout.solid == class.layout.solid)
            .or(class.bases().next())
            .into())
    }),
    Accessor::new("__mro__", |class| Ok(Class::known(class).order.get().into())),
    Accessor::new("__dict__", |class| Ok(proxy::new(Class::known(class).members()))),
    own_member!("__module__", Class::module_name),
    own_member!("__doc__", |_| Some(Value::NONE)),
    own_member!("__abstractmethods__", |_| None),
    own_member!("__type_params__", |_| Some(Tuple::empty().into())),
    Accessor::new("__annotate__", |class| {
        Ok(Class::known(class).members().get_name(literal!("__annotate_func__")).into())
    }),
    Accessor::new("__annotations__", |class| {
        let (class, cache) = (Class::known(class), literal!("__annotations_cache__"));
        if class.as_builtin().is_some() {
            return Err(object::no_attribute(class.into(), literal!("__annotations__")));
        }
        let own = |name| class.members().get_name(name);
        let known = own(literal!("__annotations__")).or(own(cache));
        annotations::read(known, own(literal!("__annotate_func__")), |it| {
            set_member(class, cache, Some(it))
        })
    })
    .or_set(|class, value| {
        let name = literal!("__annotations__");
        set_member(mutable(class, name)?, name, value)
    }),
];

#[inline]
pub fn instantiate(class: Class, arguments: Arguments<'_>) -> Outcome {
    if let ([value], None) = (arguments.values(), arguments.names())
        && class.id == BuiltinClass::Type as u32
    {
        return Ok(value.class().into());
    }
    let arguments = arguments.named(class_name(class.layout.solid));
    let instance = match class.slots().construct {
        Some(construct) => construct(class, arguments)?,
        None => special::make(class, arguments)?,
    };
    let actual = instance.class();
    if let Some(init) = actual.slots().init
        && (actual == class || actual.is_subclass_of(class))
    {
        init(instance, arguments)?;
    }
    Ok(instance)
}

fn look_up(class: Class, name: Str) -> Outcome<Option<Value>> {
    let in_metaclass = cache::find(class.header.get().class, name);
    match class.lookup(name).filter(|_| in_metaclass.kind != Kind::DataDescriptor) {
        Some(own) => object::through_descriptor(own, None, class).map(Some),
        None => object::bind(in_metaclass, class.into()),
    }
}

fn assign(class: Class, name: Str, value: Option<Value>) -> Outcome<()> {
    mutable(class.into(), name)?;
    if cache::find(class.header.get().class, name).intercepts_stores {
        return object::assign(class.into(), name, value);
    }
    set_member(class, name, value)
}

fn set_member(class: Class, name: Str, value: Option<Value>) -> Outcome<()> {
    if value.is_none() && class.members().get_name(name).is_none() {
        return Err(object::no_attribute(class.into(), name));
    } else if name.is("__abstractmethods__") {
        class.is_abstract.set(value.map_or(Ok(false), protocol::truth)?);
    }
    class.set_member(name, value);
    Ok(())
}

fn mutable(class: Value, attribute: Str) -> Outcome<Class> {
    match Class::known(class) {
        class if class.as_builtin().is_none() => Ok(class),
        class => {
            let class = class.name();
            raise!(TypeError, "cannot set '{attribute}' attribute of immutable type '{class}'")
        }
    }
}

fn rename(
    class: Value,
    attribute: Str,
    name: Option<Value>,
    field: fn(&Class) -> &Field<Str>,
) -> Outcome<()> {
    let class = mutable(class, attribute)?;
    let old = class.name();
    match name.map(|name| name.cast().ok_or(name.type_name())) {
        Some(Ok(name)) => Ok(field(&class).set(name)),
        Some(Err(given)) => {
            raise!(TypeError, "can only assign string to {old}.{attribute}, not '{given}'")
        }
        None => {
            raise!(TypeError, "cannot delete '{attribute}' attribute of immutable type '{old}'")
        }
    }
}

/// `type.__instancecheck__`.
#[inline]
pub fn has_instance(class: Class, value: Value) -> Outcome<bool> {
    let actual = value.class();
    match actual.is_subclass_of(class) {
        false if actual.may_pretend.get() => claims_to_be(class, value),
        answer => Ok(answer),
    }
}

#[cold]
fn claims_to_be(class: Class, value: Value) -> Outcome<bool> {
    let claimed = protocol::find_attribute(value, literal!("__class__"))?;
    Ok(claimed.and_then(Class::of).is_some_and(|claimed| claimed.is_subclass_of(class)))
}

/// `type.__subclasscheck__`.
pub fn has_subclass(class: Class, other: Value) -> Outcome<bool> {
    let other =
        Class::of(other).ok_or_else(|| raised!(TypeError, "issubclass() arg 1 must be a class"))?;
    Ok(other.is_subclass_of(class))
}

natives! { "type":
    fn mro(class: Value, arguments) {
        arguments.none()?;
        Ok(List::from_buffer(Class::known(class).order().map(Value::from).collect()))
    }

    fn __subclasses__(class: Value, arguments) {
        arguments.none()?;
        let class = Class::known(class);
        // Builtin classes are made on demand.
        BuiltinClass::ALL.iter().for_each(|builtin| _ = Class::builtin(*builtin));
        Ok(List::from_buffer(class.subclasses.as_slice().iter().copied().map(Value::from).collect()))
    }

    fn __instancecheck__(class: Value, arguments) {
        has_instance(Class::known(class), arguments.one()?)
    }

    fn __subclasscheck__(class: Value, arguments) {
        has_subclass(Class::known(class), arguments.one()?)
    }

    fn __prepare__(_) {
        Ok(Dict::new())
    }
}
