//! `mappingproxy`, the read-only view of a class's members.

use crate::prelude::*;

#[repr(C)]
struct ProxyObject {
    header: Header,
    mapping: Value,
}

heap::layout!(ProxyObject, MappingProxy);

pub fn new(mapping: impl Into<Value>) -> Value {
    Gc::allocate(ProxyObject { header: ProxyObject::HEADER, mapping: mapping.into() }).into()
}

/// The mapping behind a proxy, and any other value as it is.
fn mapping(value: Value) -> Value {
    value.exact::<Gc<ProxyObject>>().map_or(value, |proxy| proxy.mapping)
}

/// The same for what may reach the program, which must not change a class behind its back.
fn copy(value: Value) -> Value {
    let is_proxy = value != mapping(value);
    mapping(value)
        .exact::<Dict>()
        .filter(|_| is_proxy)
        .map_or(mapping(value), |dict| dict.copy().into())
}

pub const SLOTS: Slots = Slots {
    new: Some(|arguments| {
        let ([given], []) = arguments.bind(&["mapping"])?;
        if Slots::of(given).get_item.is_none() || Slots::of(given.payload()).is_sequence {
            let given = given.type_name();
            return raise!(TypeError, "mappingproxy() argument must be a mapping, not {given}");
        }
        Ok(new(given))
    }),
    repr: Some(|this| Ok(Str::new(&format!("mappingproxy({})", protocol::repr(mapping(this))?)))),
    str: Some(|this| protocol::str(mapping(this))),
    compare: Some(|operator, this, other| protocol::compare(operator, copy(this), other)),
    binary: Some(|operator, left, right| protocol::binary(operator, copy(left), copy(right))),
    operators: &[Binary::Or],
    length: Some(|this| protocol::length(mapping(this))),
    get_item: Some(|this, key| protocol::get_item(mapping(this), key)),
    contains: Some(|this, key| protocol::contains(mapping(this), key)),
    iterate: Some(|this| protocol::iterate(mapping(this))),
    ..Slots::NONE
};

macro_rules! forward {
    ($($name:ident)*) => {
        natives! { "mappingproxy": $(
            fn $name(this: Value, arguments) {
                protocol::call_method(mapping(this), literal!(stringify!($name)), arguments.variadic()?)
            }
        )* }
    };
}

forward!(get keys values items copy __reversed__);
