//! Modules.

use crate::prelude::*;

pub fn loaded() -> Dict {
    Dict::new()
}
