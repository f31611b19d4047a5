//! `str`, `bytes` and formatting.

pub mod str;

use crate::prelude::*;

pub const fn slots(_class: BuiltinClass) -> Option<&'static Slots> {
    None
}
