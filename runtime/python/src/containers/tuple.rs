//! Tuples.

use davit_python_abi::objects;

use crate::heap::Contents;
use crate::prelude::*;

pub type TupleObject = objects::Tuple<Value>;
pub type Tuple = Gc<TupleObject>;

// SAFETY: it is the layout of a `tuple`.
unsafe impl Object for TupleObject {
    const CLASS: BuiltinClass = BuiltinClass::Tuple;
}

impl Tuple {
    pub fn new(items: &[Value]) -> Tuple {
        let header = Header { aux: items.len() as u32, ..TupleObject::HEADER };
        let object = TupleObject { header, items: [] };
        let tuple = Gc::allocate_with_tail(object, size_of_val(items), Contents::Scanned);
        // SAFETY: the tail has room.
        unsafe { std::ptr::copy_nonoverlapping(items.as_ptr(), tuple.tail(), items.len()) };
        tuple
    }

    #[inline(always)]
    pub fn as_slice<'a>(self) -> &'a [Value] {
        // SAFETY: `aux` items follow, and the slice keeps them alive.
        unsafe { std::slice::from_raw_parts(self.tail(), self.header.aux as usize) }
    }
}
