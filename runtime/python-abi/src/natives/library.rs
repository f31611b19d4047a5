//! The native parts of the library modules for collections, iteration and the operating system.

use super::{NativeClass, NativeModule, members};
use crate::classes::BuiltinClass::*;

pub const MODULES: &[NativeModule] = &[NativeModule {
    name: "_collections",
    members: members! {},
    classes: &[Deque, DequeIterator, DequeReverseIterator],
}];

pub const CLASSES: &[NativeClass] = &[NativeClass {
    class: Deque,
    members: members! {
        Method append -> None;
        Method appendleft -> None;
        Method clear -> None;
        Method copy -> Same;
        Method count -> Int;
        Method extend -> None;
        Method extendleft -> None;
        Method index -> Int;
        Method insert -> None;
        Getter maxlen -> Any;
        Method pop -> Any;
        Method popleft -> Any;
        Method remove -> None;
        Method reverse -> None;
        Method rotate -> None;
        Method __copy__ -> Same;
        Method __reduce__ -> Any;
        Method __reversed__ -> Any;
    },
}];
