//! Notes where the program may name an encoding that the runtime must ask the library for.

use davit_frontend::Span;

use super::{Position, Walk};
use crate::hir::Constant;
use crate::tree::Expr;

/// What can be given the name of an encoding.
const TAKERS: [&str; 5] = ["decode", "encode", "open", "reconfigure", "TextIOWrapper"];

/// The commonest encodings and handlers of those that the runtime has itself.
const BUILTIN: [&str; 8] =
    ["utf-8", "utf8", "ascii", "latin-1", "strict", "ignore", "replace", "surrogateescape"];

impl Walk<'_, '_, '_, '_> {
    /// Comes before the callee is walked. Most calls plainly name no other encoding.
    pub(super) fn note_coding_call(
        &mut self,
        callee: &Expr,
        arguments: &[Expr],
        position: Position,
    ) {
        let name = self.last_name(callee, position);
        let has_subject = !matches!(&*name, "decode" | "encode" | "reconfigure");
        let is_plain = || arguments.iter().skip(has_subject.into()).all(|it| self.is_plain(it));
        if TAKERS.contains(&&*name) {
            self.plain_callee = is_plain().then_some(callee.span);
        } else if matches!(&*name, "str" | "bytes" | "bytearray") && !is_plain() {
            self.supply("_encodings", "find");
        }
    }

    /// For a variable, an attribute or a string.
    pub(super) fn note_coding_name(&mut self, name: &str, span: Option<Span>) {
        if TAKERS.contains(&name) && (span.is_none() || span != self.plain_callee) {
            self.supply("_encodings", "find");
        }
    }

    fn is_plain(&self, argument: &Expr) -> bool {
        let program = &self.loader.program;
        argument.as_constant().is_some_and(|id| match program.constant(id) {
            Constant::Str(_) => {
                let text = program.text(id).to_lowercase();
                // The others are a file's mode and a line's ending.
                BUILTIN.contains(&&*text) || text.chars().all(|it| "rwaxbt+\r\n".contains(it))
            }
            _ => true,
        })
    }
}
