//! `__annotations__`, which is computed from `__annotate__` when it is first read.

use crate::prelude::*;

/// `annotationlib.Format.VALUE`.
const VALUE_FORMAT: i64 = 1;

/// Gives `known`, or else calls `annotate` and passes the result to `keep`.
pub fn read(
    known: Option<Value>,
    annotate: Option<Value>,
    keep: impl FnOnce(Value) -> Outcome<()>,
) -> Outcome {
    let annotations = match (known, annotate.and_then(Value::unless_none)) {
        (Some(known), _) => return Ok(known),
        (None, Some(annotate)) => protocol::call(annotate, &[VALUE_FORMAT.into()])?,
        (None, None) => Dict::new().into(),
    };
    keep(annotations).map(|()| annotations)
}
