//! The native parts of the library modules for functions, references, signals and the runtime.

use super::{NativeClass, NativeModule, members};
use crate::classes::BuiltinClass::*;

pub const MODULES: &[NativeModule] = &[
    NativeModule {
        name: "operator",
        members: members! {
            Function abs -> Any;
            Function add -> Any;
            Function and_ -> Any;
            Function call -> Any;
            Function concat -> Any;
            Function contains -> Bool;
            Function countOf -> Int;
            Function delitem -> None;
            Function eq -> Any;
            Function floordiv -> Any;
            Function ge -> Any;
            Function getitem -> Any;
            Function gt -> Any;
            Function iadd -> Any;
            Function iand -> Any;
            Function iconcat -> Any;
            Function ifloordiv -> Any;
            Function ilshift -> Any;
            Function imatmul -> Any;
            Function imod -> Any;
            Function imul -> Any;
            Function index -> Int;
            Function indexOf -> Int;
            Function inv -> Any;
            Function invert -> Any;
            Function ior -> Any;
            Function ipow -> Any;
            Function irshift -> Any;
            Function is_ -> Bool;
            Function is_none -> Bool;
            Function is_not -> Bool;
            Function is_not_none -> Bool;
            Function isub -> Any;
            Function itruediv -> Any;
            Function ixor -> Any;
            Function le -> Any;
            Function length_hint -> Int;
            Function lshift -> Any;
            Function lt -> Any;
            Function matmul -> Any;
            Function mod -> Any;
            Function mul -> Any;
            Function ne -> Any;
            Function neg -> Any;
            Function not_ -> Bool;
            Function or_ -> Any;
            Function pos -> Any;
            Function pow -> Any;
            Function rshift -> Any;
            Function setitem -> None;
            Function sub -> Any;
            Function truediv -> Any;
            Function truth -> Bool;
            Function xor -> Any;
        },
        classes: &[AttrGetter, ItemGetter, MethodCaller],
    },
    NativeModule {
        name: "_functools",
        members: members! {
            Function cmp_to_key -> Any;
            Function reduce -> Any;
            Function update_wrapper -> Same;
        },
        classes: &[Partial, CachedFunction, KeyWrapper],
    },
    NativeModule {
        name: "_weakref",
        members: members! {
            Function getweakrefs -> Any;
        },
        classes: &[WeakReference],
    },
    NativeModule {
        name: "_signal",
        members: members! {
            Function alarm -> Int;
            Function default_int_handler -> None;
            Function getsignal -> Any;
            Function pause -> None;
            Function raise_signal -> None;
            Function setitimer -> Any;
            Function signal -> Any;
            Function strsignal -> Str;
        },
        classes: &[],
    },
    NativeModule {
        name: "_imp",
        members: members! {
            Function exists -> Bool;
            Function load -> Any;
        },
        classes: &[],
    },
    NativeModule {
        name: "_runtime",
        members: members! {
            Function at_exit -> None;
            Function awaits_finaliser -> Bool;
            Function builtin_base -> Any;
            Constant callbacks -> Any;
            Function collect -> Int;
            Function collections -> Int;
            Function copy_iterator -> Any;
            Function describe_exception -> ListOfStr;
            Function describe_headline -> ListOfStr;
            Function extend -> None;
            Function has_dict -> Bool;
            Function payload -> Any;
            Function rebuild -> Same;
            Function report_ignored -> None;
            Function restore_state -> None;
            Function tuple_field -> Any;
        },
        classes: &[],
    },
];

pub const CLASSES: &[NativeClass] = &[NativeClass {
    class: CachedFunction,
    members: members! {
        Method cache_clear -> None;
        Method cache_info -> Any;
    },
}];
