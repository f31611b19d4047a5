//! The small descriptors: accessors of builtin classes, members of `__slots__`, `staticmethod`
//! and `classmethod`.

use super::class::{self, Class};
use super::instance::Instance;
use super::{method, object};
use crate::prelude::*;

/// Sets an attribute, or deletes it if given nothing.
type Setter = fn(Value, Option<Value>) -> Outcome<()>;

/// An attribute of a builtin class's instances that is computed.
pub struct Accessor {
    name: &'static str,
    get: fn(Value) -> Outcome,
    set: Option<Setter>,
}

impl Accessor {
    pub const fn new(name: &'static str, get: fn(Value) -> Outcome) -> Accessor {
        Accessor { name, get, set: None }
    }

    pub const fn or_set(self, set: Setter) -> Accessor {
        Accessor { set: Some(set), ..self }
    }
}

#[repr(C)]
struct AccessorObject {
    header: Header,
    owner: BuiltinClass,
    accessor: &'static Accessor,
}

heap::layout!(AccessorObject, Accessor);

pub fn add_accessors(owner: BuiltinClass, accessors: &'static [Accessor], members: Dict) {
    for accessor in accessors {
        let object =
            Gc::allocate(AccessorObject { header: AccessorObject::HEADER, owner, accessor });
        members.set_name(Str::new(accessor.name), object.into());
    }
}

fn accessor_for(descriptor: Value, instance: Value) -> Outcome<&'static Accessor> {
    let AccessorObject { owner, accessor, .. } = *descriptor.to::<Gc<AccessorObject>>();
    if owner == BuiltinClass::Object || instance.is_instance(owner) {
        return Ok(accessor);
    }
    Err(does_not_apply(&accessor.name, &owner.name(), instance))
}

#[cold]
pub fn does_not_apply(
    name: &dyn std::fmt::Display,
    owner: &dyn std::fmt::Display,
    to: Value,
) -> Raised {
    let given = to.type_name();
    raised!(
        TypeError,
        "descriptor '{name}' for '{owner}' objects doesn't apply to a '{given}' object"
    )
}

pub const ACCESSOR_SLOTS: Slots = Slots {
    repr: Some(|this| {
        let AccessorObject { owner, accessor, .. } = *this.to::<Gc<AccessorObject>>();
        Ok(Str::new(&format!("<attribute '{}' of '{}' objects>", accessor.name, owner.name())))
    }),
    get: Some(|this, instance, _| match instance {
        Some(instance) => (accessor_for(this, instance)?.get)(instance),
        None => Ok(this),
    }),
    set: Some(|this, instance, value| match accessor_for(this, instance)? {
        Accessor { set: Some(set), .. } => set(instance, value),
        Accessor { name, .. } => Err(object::not_writable(instance, Str::new(name))),
    }),
    ..Slots::NONE
};

#[repr(C)]
pub struct MemberObject {
    header: Header,
    owner: Class,
    name: Str,
}

heap::layout!(MemberObject, Member);

pub type Member = Gc<MemberObject>;

impl Member {
    pub fn new(owner: Class, name: Str) -> Member {
        Gc::allocate(MemberObject { header: MemberObject::HEADER, owner, name })
    }

    /// Whether it gives the slot called `name` in instances of `class`.
    pub fn is_slot_of(self, class: Class, name: Str) -> bool {
        self.name.equals(name) && class.is_subclass_of(self.owner)
    }

    fn slot<'a>(self, object: Value) -> Outcome<&'a Field<Option<Value>>> {
        let instance = Instance::of(object).filter(|_| object.class().is_subclass_of(self.owner));
        let slot = instance.and_then(|instance| instance.member(self.name));
        slot.ok_or_else(|| does_not_apply(&self.name, &self.owner.name(), object))
    }
}

pub const MEMBER_SLOTS: Slots = Slots {
    repr: Some(|this| {
        let MemberObject { owner, name, .. } = *this.to::<Member>();
        Ok(Str::new(&format!("<member '{name}' of '{}' objects>", owner.name())))
    }),
    get: Some(|this, instance, _| {
        let (Some(instance), member) = (instance, this.to::<Member>()) else { return Ok(this) };
        member.slot(instance)?.get().ok_or_else(|| object::no_attribute(instance, member.name))
    }),
    set: Some(|this, instance, value| {
        let member = this.to::<Member>();
        match (member.slot(instance)?.replace(value), value) {
            (None, None) => raise!(AttributeError, "{}", member.name),
            _ => Ok(()),
        }
    }),
    accessors: &[Accessor::new("__name__", |this| Ok(this.to::<Member>().name.into()))],
    ..Slots::NONE
};

/// A `staticmethod` or a `classmethod`.
#[repr(C)]
pub struct Decorated<const TAKES_CLASS: bool> {
    header: Header,
    function: Field<Option<Value>>,
    attributes: Dict,
}

heap::layout!(Decorated<false>, StaticMethod);
heap::layout!(Decorated<true>, ClassMethod);

pub type StaticMethod = Gc<Decorated<false>>;
pub type ClassMethod = Gc<Decorated<true>>;

impl<const TAKES_CLASS: bool> Gc<Decorated<TAKES_CLASS>>
where
    Decorated<TAKES_CLASS>: Object,
{
    pub fn new(function: Value) -> Self {
        let decorated = Self::empty();
        decorated.function.set(Some(function));
        decorated
    }

    fn empty() -> Self {
        let header = Decorated::<TAKES_CLASS>::HEADER;
        Gc::allocate(Decorated { header, function: Field::new(None), attributes: Dict::new() })
    }

    pub fn function(self) -> Value {
        self.function.get().into()
    }

    const SLOTS: Slots = Slots {
        subclassable: true,
        new: Some(|_| Ok(Self::empty().into())),
        init: Some(|this, arguments| {
            let ([function], []) = arguments.unpack()?;
            if this.to::<Self>().function.replace(Some(function)).is_some() {
                class::everything_changed();
            }
            Ok(())
        }),
        repr: Some(|this| {
            let function = protocol::repr(this.to::<Self>().function())?;
            Ok(Str::new(&format!("<{}({function})>", Self::CLASS.name())))
        }),
        get_attribute: Some(|this, name| this.to::<Self>().attribute(name)),
        set_attribute: Some(|this, name, value| {
            store_in(this.to::<Self>().attributes, this, name, value)
        }),
        ..Slots::NONE
    };

    fn attribute(self, name: Str) -> Outcome<Option<Value>> {
        match (self.attributes.get_name(name), name.as_ascii().unwrap_or_default()) {
            (None, "__func__" | "__wrapped__") => Ok(Some(self.function())),
            (None, "__dict__") => Ok(Some(self.attributes.into())),
            (None, "__isabstractmethod__") => Ok(Some(is_abstract(self.function())?.into())),
            (
                None,
                "__name__" | "__qualname__" | "__module__" | "__doc__" | "__annotations__"
                | "__annotate__",
            ) => protocol::find_attribute(self.function(), name),
            (own, _) => Ok(own),
        }
    }
}

pub const STATIC_METHOD_SLOTS: Slots = Slots {
    call: Some(|this, arguments| {
        protocol::call_with(this.to::<StaticMethod>().function(), arguments)
    }),
    get: Some(|this, _, _| Ok(this.to::<StaticMethod>().function())),
    ..StaticMethod::SLOTS
};

pub const CLASS_METHOD_SLOTS: Slots = Slots {
    get: Some(|this, _, class| Ok(method::bind(this.to::<ClassMethod>().function(), class.into()))),
    ..ClassMethod::SLOTS
};

pub fn is_abstract(function: Value) -> Outcome<bool> {
    let flag = protocol::find_attribute(function, literal!("__isabstractmethod__"))?;
    flag.map_or(Ok(false), protocol::truth)
}

/// Sets or deletes an attribute that `object` keeps in a dictionary.
pub fn store_in(attributes: Dict, object: Value, name: Str, value: Option<Value>) -> Outcome<()> {
    match value {
        Some(value) => attributes.set_name(name, value),
        None => {
            _ = attributes.remove_name(name).ok_or_else(|| object::no_attribute(object, name))?
        }
    }
    Ok(())
}
