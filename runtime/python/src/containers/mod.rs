//! The containers and their iterators.

pub mod dict;
pub mod list;
pub mod slice;
pub mod tuple;

use crate::prelude::*;

pub const fn slots(_class: BuiltinClass) -> Option<&'static Slots> {
    None
}
