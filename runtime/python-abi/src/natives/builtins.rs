//! The `builtins` and `sys` modules.

use super::{NativeModule, members};
use crate::classes::BuiltinClass::*;

pub const MODULES: &[NativeModule] = &[NativeModule {
    name: "builtins",
    members: members! {
        Function isinstance -> Bool;
        Function len -> Int;
        Function print -> None;
    },
    classes: &[
        Object,
        Type,
        Property,
        StaticMethod,
        ClassMethod,
        Super,
        Int,
        Bool,
        Float,
        Complex,
        Str,
        Bytes,
        Tuple,
        List,
        Dict,
        Set,
        FrozenSet,
        Range,
        Slice,
        Enumerate,
        Zip,
        Reversed,
        Map,
        Filter,
    ],
}];
