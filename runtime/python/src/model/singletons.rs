//! `None`, `NotImplemented` and `Ellipsis`.

use crate::prelude::*;

#[repr(C, align(8))]
struct Singleton(Header);

static NOT_IMPLEMENTED: Singleton =
    Singleton(Header { class: BuiltinClass::NotImplementedType as u32, aux: 0 });
static ELLIPSIS: Singleton = Singleton(Header { class: BuiltinClass::Ellipsis as u32, aux: 0 });

#[inline(always)]
pub fn not_implemented() -> Value {
    Value::from_bits(&raw const NOT_IMPLEMENTED as u64)
}

pub fn ellipsis() -> Value {
    Value::from_bits(&raw const ELLIPSIS as u64)
}

pub const NONE_SLOTS: Slots = Slots {
    new: Some(|arguments| arguments.none().map(Value::from)),
    repr: Some(|_| Ok(literal!("None"))),
    // CPython's constant, which decides the order of sets that hold `None`.
    hash: Some(|_| Ok(0xfca8_6420)),
    truth: Some(|_| Ok(false)),
    ..Slots::NONE
};

pub const NOT_IMPLEMENTED_SLOTS: Slots = Slots {
    new: Some(|arguments| arguments.none().map(|()| not_implemented())),
    repr: Some(|_| Ok(literal!("NotImplemented"))),
    truth: Some(|_| raise!(TypeError, "NotImplemented should not be used in a boolean context")),
    ..Slots::NONE
};

pub const ELLIPSIS_SLOTS: Slots = Slots {
    new: Some(|arguments| arguments.none().map(|()| ellipsis())),
    repr: Some(|_| Ok(literal!("Ellipsis"))),
    ..Slots::NONE
};

routines! {
    fn singleton(class: usize) -> Value {
        if class == BuiltinClass::Ellipsis as usize { ellipsis() } else { not_implemented() }
    }
}
