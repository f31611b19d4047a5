//! Writing containers that may contain themselves.

use crate::prelude::*;
use crate::state::Global;
use crate::text::StrBuilder;

/// The containers being written. The stack keeps them alive.
static IN_PROGRESS: Global<Vec<Value>> = Global::new(Vec::new());

/// Gives what `write` writes, or nothing if `container` is already being written.
pub fn unless_recursive(
    container: Value,
    write: &mut dyn FnMut(&mut StrBuilder) -> Outcome<()>,
) -> Outcome<Option<Str>> {
    if IN_PROGRESS.with(|containers| containers.contains(&container)) {
        return Ok(None);
    }
    IN_PROGRESS.with(|containers| containers.push(container));
    let mut out = StrBuilder::new();
    let outcome = write(&mut out);
    IN_PROGRESS.with(Vec::pop);
    outcome.map(|()| Some(out.finish()))
}

/// Writes the items between two brackets, with commas.
pub fn write_items(
    out: &mut StrBuilder,
    [open, close]: [&str; 2],
    items: &mut dyn Iterator<Item = Value>,
) -> Outcome<()> {
    out.push_str(open);
    for (index, item) in items.enumerate() {
        if index > 0 {
            out.push_str(", ");
        }
        out.push_repr(item)?;
    }
    out.push_str(close);
    Ok(())
}

/// `name(items...)`.
pub fn call(name: &str, items: &[Value]) -> Outcome<Str> {
    let mut out = StrBuilder::new();
    out.push_str(name);
    write_items(&mut out, ["(", ")"], &mut items.iter().copied())?;
    Ok(out.finish())
}
