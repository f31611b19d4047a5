//! Notes where the user's code starts a thread, or may.

use super::{Certainty, Position, Walk};
use crate::hir::Operation;
use crate::tree::{Expr, ExprKind};

const THREAD_MAKERS: [&str; 3] =
    ["threading.Thread", "threading.Timer", "_thread.start_new_thread"];

impl Walk<'_, '_, '_, '_> {
    fn is_thread_class(&self, expression: &Expr, position: Position) -> bool {
        let path = match &expression.kind {
            ExprKind::Operation(Operation::GetAttribute(_), owner) => format!(
                "{}.{}",
                self.last_name(&owner[0], position),
                self.last_name(expression, position)
            ),
            ExprKind::Name(symbol) => {
                position.tree.scopes.member_of(*symbol).unwrap_or_default().to_owned()
            }
            _ => return false,
        };
        position.is_users && THREAD_MAKERS.contains(&&*path)
    }

    pub(super) fn makes_thread(&self, value: &Expr, position: Position) -> bool {
        matches!(&value.kind, ExprKind::Operation(Operation::Call(_), operands) if self.is_thread_class(&operands[0], position))
    }

    /// Making a thread, or a class of them, may start one. Calling its `start` does.
    pub(super) fn note_thread(&mut self, callee: &Expr, position: Position) {
        let is_thread = |it: &Expr| match it.kind {
            ExprKind::Name(symbol) => self.thread_names.contains(&(position.module, symbol)),
            _ => self.makes_thread(it, position),
        };
        let certainty = match &callee.kind {
            ExprKind::Operation(_, owner)
                if self.last_name(callee, position) == "start" && is_thread(&owner[0]) =>
            {
                position.certainty
            }
            _ if self.is_thread_class(callee, position) => Certainty::Guarded,
            _ => return,
        };
        let known = self.reach.threads.entry(position.module).or_insert((certainty, callee.span));
        if known.0 < certainty {
            *known = (certainty, callee.span);
        }
    }
}
