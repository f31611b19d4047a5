//! What the operators and protocols do for each builtin class.
//!
//! The special methods that a program sees (`list.__len__`) are derived from these, and for the
//! program's own classes it is the other way round.

use davit_python_abi::classes::FIRST_STATIC_CLASS;
use davit_python_abi::natives::Kind;
use davit_python_abi::objects::Native;

use super::class::Class;
use super::descriptors::Accessor;
use crate::prelude::*;
use crate::state::Global;

pub type Slot<T = Value> = Option<fn(Value) -> Outcome<T>>;
pub type SlotWith<Operand, T = Value> = Option<fn(Value, Operand) -> Outcome<T>>;
pub type OperatorSlot<Operator> = Option<fn(Operator, Value, Value) -> Outcome>;
pub type DescriptorSlot = Option<fn(Value, Option<Value>, Class) -> Outcome>;
pub type StoreSlot<Key, Item> = Option<fn(Value, Key, Item) -> Outcome<()>>;

/// Write `Slots { repr: Some(repr), ..Slots::NONE }`. An empty slot does what `object` does;
/// nothing else is inherited.
///
/// The receiver is an instance of the class or of a subclass, and [`Value::to`] gives its
/// payload. The operators give `NotImplemented` for operands that they do not know.
#[derive(Clone, Copy)]
pub struct Slots {
    /// Whether the program may derive a class from this one.
    pub subclassable: bool,
    /// Makes an exact instance, which becomes the payload if a subclass was called.
    pub new: Option<fn(Arguments<'_>) -> Outcome>,
    /// Mutable classes fill themselves here, and their `new` ignores its arguments.
    pub init: Option<fn(Value, Arguments<'_>) -> Outcome<()>>,
    pub call: Option<fn(Value, Arguments<'_>) -> Outcome>,
    pub repr: Slot<Str>,
    pub str: Slot<Str>,
    pub format: SlotWith<Str, Str>,
    /// What `hash()` gives. A class that has `compare` and not this is unhashable.
    pub hash: Slot<i64>,
    /// The receiver is the left operand.
    pub compare: OperatorSlot<Comparison>,
    /// A number that orders exact instances just as `compare` does, for those that have one.
    pub rank: Option<fn(Value) -> Option<u64>>,
    /// For a class of the program: whether it has `object`'s `==` and `!=`.
    pub equals_by_identity: bool,
    /// For a class of the program: whether it leaves all comparisons to its payload.
    pub compares_payload: bool,
    /// The same for arithmetic, and only for a subclass of a number.
    pub computes_payload: bool,
    /// If empty, `length` decides.
    pub truth: Slot<bool>,
    /// The receiver is either operand. It is called only for `operators`.
    pub binary: OperatorSlot<Binary>,
    pub operators: &'static [Binary],
    /// The receiver is the left operand. It is called only for `in_place_operators`.
    pub in_place: OperatorSlot<Binary>,
    pub in_place_operators: &'static [Binary],
    /// Whether `+` and `*` concatenate and repeat. They are then tried after the other operand's
    /// methods, and the messages for wrong operands are those of a sequence.
    pub is_sequence: bool,
    pub unary: Option<fn(Unary, Value) -> Outcome>,
    pub length: Slot<usize>,
    pub get_item: SlotWith<Value>,
    pub set_item: StoreSlot<Value, Value>,
    pub delete_item: SlotWith<Value, ()>,
    /// If empty, iteration decides.
    pub contains: SlotWith<Value, bool>,
    /// If empty, a class that has `next` gives the receiver.
    pub iterate: Slot,
    /// Gives nothing at the end, without raising `StopIteration`.
    pub next: Slot<Option<Value>>,
    /// An attribute that the instance keeps itself, or nothing.
    pub get_attribute: SlotWith<Str, Option<Value>>,
    /// Sets one, or deletes it if given nothing.
    pub set_attribute: StoreSlot<Str, Option<Value>>,
    /// Attributes that are computed, and may be set.
    pub accessors: &'static [Accessor],
    /// In place of `new`, for a class whose subclasses need no payload.
    pub construct: Option<fn(Class, Arguments<'_>) -> Outcome>,
    /// `__getattribute__`. It may give nothing in place of an `AttributeError`.
    pub look_up: SlotWith<Str, Option<Value>>,
    /// `__setattr__`, or `__delattr__` if given nothing.
    pub assign: StoreSlot<Str, Option<Value>>,
    /// `__get__`: takes the descriptor, the instance if there is one, and its class.
    pub get: DescriptorSlot,
    /// `__set__`, or `__delete__` if given nothing: takes the descriptor and the instance.
    pub set: StoreSlot<Value, Option<Value>>,
}

impl Slots {
    pub const NONE: Slots = Slots {
        subclassable: false,
        new: None,
        init: None,
        call: None,
        repr: None,
        str: None,
        format: None,
        hash: None,
        compare: None,
        rank: None,
        equals_by_identity: false,
        compares_payload: false,
        computes_payload: false,
        truth: None,
        binary: None,
        operators: &[],
        in_place: None,
        in_place_operators: &[],
        is_sequence: false,
        unary: None,
        length: None,
        get_item: None,
        set_item: None,
        delete_item: None,
        contains: None,
        iterate: None,
        next: None,
        get_attribute: None,
        set_attribute: None,
        accessors: &[],
        construct: None,
        look_up: None,
        assign: None,
        get: None,
        set: None,
    };

    #[inline(always)]
    pub fn of(value: Value) -> &'static Slots {
        match value.class_id() {
            id if id < FIRST_STATIC_CLASS => BUILTIN.with(|table| table[id as usize]),
            id => Class::with_id(id).slots(),
        }
    }

    pub fn of_builtin(class: BuiltinClass) -> &'static Slots {
        BUILTIN.with(|table| table[class as usize])
    }

    pub fn install(&'static self, class: BuiltinClass) {
        BUILTIN.with(|table| table[class as usize] = self);
    }

    const fn declared(class: BuiltinClass) -> &'static Slots {
        if let Some(slots) = super::slots(class) {
            slots
        } else if let Some(slots) = crate::numbers::slots(class) {
            slots
        } else if let Some(slots) = crate::text::slots(class) {
            slots
        } else if let Some(slots) = crate::containers::slots(class) {
            slots
        } else {
            &Slots::NONE
        }
    }
}

static BUILTIN: Global<[&Slots; BuiltinClass::ALL.len() + 1]> = {
    let mut table = [&Slots::NONE; BuiltinClass::ALL.len() + 1];
    let mut index = 0;
    while index < BuiltinClass::ALL.len() {
        table[index + 1] = Slots::declared(BuiltinClass::ALL[index]);
        index += 1;
    }
    Global::new(table)
};

pub(super) fn is_installer(native: &Native<Value>) -> bool {
    native.header.aux == Kind::Slots as u32
}

/// Gives their slots to the library classes that the program has linked.
pub fn install_library(methods: &[&'static Native<Value>]) {
    for native in methods.iter().filter(|native| is_installer(native)) {
        _ = super::method::Native::emitted(native).enter(Arguments::new(&[], None));
    }
}

/// Exports the slots of [library classes](BuiltinClass::LIBRARY):
/// `library_classes! { "collections.deque": Deque => SLOTS; }`.
macro_rules! library_classes {
    ($($name:literal: $class:ident => $slots:expr;)*) => {$(
        natives! { $name:
            fn slots(_) {
                static SLOTS_OF_CLASS: Slots = $slots;
                SLOTS_OF_CLASS.install(BuiltinClass::$class);
                Ok(())
            }
        }
    )*};
}
pub(crate) use library_classes;
