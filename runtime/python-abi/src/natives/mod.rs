//! The members of builtin classes and modules that the runtime implements.
//!
//! Each is a [`NativeEntry`](crate::objects::NativeEntry) exported as `davit.OWNER.NAME`. The
//! compiler refers only to those whose names a program mentions, so the linker drops the rest.

mod builtins;
mod callables;
mod containers;
mod formats;
mod image;
mod library;
mod model;
mod numbers;
mod quantities;
mod text;

use crate::classes::BuiltinClass;

/// The methods that the runtime calls on any object, whether or not the program names them.
pub const CALLED_BY_NAME: [&str; 13] = [
    "close", "fileno", "flush", "get", "insert", "items", "keys", "read", "readline", "send",
    "throw", "update", "write",
];

/// The modules, in groups that follow the runtime's own.
pub fn modules() -> impl Iterator<Item = &'static NativeModule> {
    [
        builtins::MODULES,
        callables::MODULES,
        formats::MODULES,
        image::MODULES,
        library::MODULES,
        numbers::MODULES,
        quantities::MODULES,
    ]
    .into_iter()
    .flatten()
}

pub fn classes() -> impl Iterator<Item = &'static NativeClass> {
    [
        model::CLASSES,
        callables::CLASSES,
        numbers::CLASSES,
        text::CLASSES,
        containers::CLASSES,
        formats::CLASSES,
        image::CLASSES,
        library::CLASSES,
        quantities::CLASSES,
    ]
    .into_iter()
    .flatten()
}

/// What each [library class](BuiltinClass::LIBRARY) has besides the members in its table.
pub const SLOTS: &Member = &Member { name: "slots", kind: Kind::Slots, result: Hint::None };

pub struct NativeModule {
    pub name: &'static str,
    pub members: &'static [Member],
    /// `builtins` also holds every exception class.
    pub classes: &'static [BuiltinClass],
}

pub struct NativeClass {
    pub class: BuiltinClass,
    pub members: &'static [Member],
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Member {
    pub name: &'static str,
    pub kind: Kind,
    pub result: Hint,
}

#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// A module's function, or a static method.
    Function,
    /// Takes the receiver first. Compiled code may call it directly on an exact instance.
    Method,
    /// Takes the class first.
    ClassMethod,
    /// Takes the receiver and gives the attribute.
    Getter,
    /// A module's variable: takes nothing, and gives its value at import.
    Constant,
    /// Takes nothing and gives a library class its behaviour. The runtime calls it at the start.
    Slots,
}

/// What a member usually gives. It steers inference, and a wrong one costs only speed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Hint {
    Any,
    None,
    Bool,
    Int,
    Float,
    Str,
    Bytes,
    ListOfStr,
    TupleOfStr,
    TupleOfInt,
    Image,
    /// Something of the first argument's type.
    Same,
}

/// `members! { Method upper -> Str; ... }`
macro_rules! members {
    ($($kind:ident $name:ident -> $result:ident;)*) => {
        &[$($crate::natives::Member {
            name: stringify!($name),
            kind: $crate::natives::Kind::$kind,
            result: $crate::natives::Hint::$result,
        }),*]
    };
}
use members;
