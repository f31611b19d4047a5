//! The limits on recursion.

use crate::prelude::*;

pub const DEFAULT_RECURSION_LIMIT: usize = 1000;

/// One level of recursion in the runtime, until it is dropped.
pub struct Level(());

/// For Rust that recurses over the program's data: `let _level = descend(" in comparison")?`.
/// The functions of [`protocol`] already do this.
pub fn descend(_doing: &'static str) -> Outcome<Level> {
    Ok(Level(()))
}

pub fn recursion_limit() -> usize {
    DEFAULT_RECURSION_LIMIT
}

/// Raises what `sys.setrecursionlimit` does.
pub fn set_recursion_limit(_limit: isize) -> Outcome<()> {
    Ok(())
}
