//! Lists.

use crate::prelude::*;

#[repr(C)]
pub struct ListObject {
    header: Header,
    pub items: Buffer,
}

pub type List = Gc<ListObject>;

// SAFETY: it is the layout of a `list`.
unsafe impl Object for ListObject {
    const CLASS: BuiltinClass = BuiltinClass::List;
}

impl List {
    pub fn from_buffer(items: Buffer) -> List {
        Gc::allocate(ListObject { header: ListObject::HEADER, items })
    }
}
