//! `None`, `NotImplemented` and `Ellipsis`.

use crate::prelude::*;

static NOT_IMPLEMENTED: Header = Header { class: BuiltinClass::NotImplementedType as u32, aux: 0 };

#[inline(always)]
pub fn not_implemented() -> Value {
    Value::from_bits(&raw const NOT_IMPLEMENTED as u64)
}

static ELLIPSIS: Header = Header { class: BuiltinClass::Ellipsis as u32, aux: 0 };

routines! {
    fn singleton(class: usize) -> Value {
        if class == BuiltinClass::Ellipsis as usize {
            Value::from_bits(&raw const ELLIPSIS as u64)
        } else {
            not_implemented()
        }
    }
}
