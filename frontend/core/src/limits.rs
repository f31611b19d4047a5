//! The limits that every language shares. `docs/limits.md` lists them with each language's own.

use davit_midend::text::too_many_tokens;

pub use davit_midend::text::MAX_TOKENS;

use crate::{Diagnostic, Span};

/// In one source file.
pub const MAX_FILE_BYTES: usize = 64 << 20;

/// The stack that [`Frontend::compile`](crate::Frontend::compile) is called on, so that it can
/// recurse as deep as its language nests. Only what is touched takes memory, but all of it counts
/// against a limit on address space.
pub const STACK_BYTES: usize = 320 << 20;

/// Refuses a token that has `count` before it, if that is the limit.
pub fn check_tokens(count: usize, span: Span) -> Result<(), Box<Diagnostic>> {
    if count < MAX_TOKENS { Ok(()) } else { Err(Diagnostic::error(span, too_many_tokens()).into()) }
}
