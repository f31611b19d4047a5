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
    pub fn collect(iterable: Value) -> Outcome<List> {
        let items = Buffer::new();
        protocol::for_each(iterable, |item| {
            items.push(item);
            Ok(())
        })?;
        Ok(List::from_buffer(items))
    }

    pub fn as_slice<'a>(self) -> &'a [Value] {
        self.items.as_slice()
    }

    pub fn from_buffer(items: Buffer) -> List {
        Gc::allocate(ListObject { header: ListObject::HEADER, items })
    }
}
