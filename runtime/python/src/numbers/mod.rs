//! `int`, `bool`, `float` and `complex`.

pub mod int;

use crate::prelude::*;

pub const fn slots(_class: BuiltinClass) -> Option<&'static Slots> {
    None
}
