//! The members of the object model's classes.

use super::{NativeClass, members};
use crate::classes::BuiltinClass;

pub const CLASSES: &[NativeClass] = &[NativeClass {
    class: BuiltinClass::Generator,
    members: members! {
        Method send -> Any;
    },
}];
