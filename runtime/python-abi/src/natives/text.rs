//! The members of numbers and strings, and the `math` and `time` modules.

use super::{NativeClass, NativeModule, members};
use crate::classes::BuiltinClass;

pub const MODULES: &[NativeModule] = &[NativeModule {
    name: "math",
    members: members! {
        Function sqrt -> Float;
    },
    classes: &[],
}];

pub const CLASSES: &[NativeClass] = &[NativeClass {
    class: BuiltinClass::Str,
    members: members! {
        Method upper -> Str;
    },
}];
