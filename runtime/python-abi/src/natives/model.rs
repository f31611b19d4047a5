//! The members of the object model's classes.

use super::{Member, NativeClass, members};
use crate::classes::BuiltinClass;

const GENERATOR: &[Member] = members! {
    Method close -> Any;
    Method send -> Any;
    Method throw -> Any;
};

const AWAITABLE: &[Member] = members! {
    Method __await__ -> Any;
    Method close -> Any;
    Method send -> Any;
    Method throw -> Any;
};

pub const CLASSES: &[NativeClass] = &[
    NativeClass {
        class: BuiltinClass::Object,
        members: members! {
            Method __dir__ -> ListOfStr;
            Method __getstate__ -> Any;
            Method __reduce__ -> Any;
            Method __reduce_ex__ -> Any;
            ClassMethod __init_subclass__ -> None;
            ClassMethod __subclasshook__ -> Any;
        },
    },
    NativeClass {
        class: BuiltinClass::Type,
        members: members! {
            Method __instancecheck__ -> Bool;
            ClassMethod __prepare__ -> Any;
            Method __subclasscheck__ -> Bool;
            Method __subclasses__ -> Any;
            Method mro -> Any;
        },
    },
    NativeClass {
        class: BuiltinClass::Property,
        members: members! {
            Method __set_name__ -> None;
            Method deleter -> Any;
            Method getter -> Any;
            Method setter -> Any;
        },
    },
    NativeClass {
        class: BuiltinClass::MappingProxy,
        members: members! {
            Method copy -> Any;
            Method get -> Any;
            Method items -> Any;
            Method keys -> Any;
            Method values -> Any;
            Method __reversed__ -> Any;
        },
    },
    NativeClass {
        class: BuiltinClass::ModuleVariables,
        members: members! {
            Method copy -> Any;
            Method get -> Any;
            Method items -> Any;
            Method keys -> Any;
            Method pop -> Any;
            Method setdefault -> Any;
            Method update -> Any;
            Method values -> Any;
        },
    },
    NativeClass { class: BuiltinClass::Generator, members: GENERATOR },
    NativeClass { class: BuiltinClass::Coroutine, members: AWAITABLE },
    NativeClass { class: BuiltinClass::CoroutineWrapper, members: GENERATOR },
    NativeClass { class: BuiltinClass::AsyncDefault, members: GENERATOR },
    NativeClass { class: BuiltinClass::AsyncStep, members: AWAITABLE },
    NativeClass {
        class: BuiltinClass::AsyncGenerator,
        members: members! {
            Method __aiter__ -> Same;
            Method __anext__ -> Any;
            Method aclose -> Any;
            Method asend -> Any;
            Method athrow -> Any;
        },
    },
    NativeClass {
        class: BuiltinClass::BaseException,
        members: members! {
            Method add_note -> None;
            Method with_traceback -> Same;
            Method __reduce__ -> Any;
        },
    },
    NativeClass {
        class: BuiltinClass::BaseExceptionGroup,
        members: members! {
            Method derive -> Any;
            Method split -> Any;
            Method subgroup -> Any;
        },
    },
];
