//! The members of the containers.

use super::{NativeClass, members};
use crate::classes::BuiltinClass;

pub const CLASSES: &[NativeClass] = &[NativeClass {
    class: BuiltinClass::List,
    members: members! {
        Method append -> None;
    },
}];
