//! Signals.

use crate::prelude::*;

pub fn check() -> Outcome<()> {
    Ok(())
}
