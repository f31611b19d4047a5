//! The `itertools` module.

mod combinatorics;
mod groups;
mod streams;

use crate::containers::cursor::{Cursor, SharedCursor};
use crate::prelude::*;

/// Defines the object `$class` with these fields, and exports the library class of that name. The
/// object has the methods `new`, which gives one, and `next`. More slots may follow the fields.
macro_rules! iterator {
    ($name:literal $class:ident { $($(#[$doc:meta])* $field:ident: $type:ty),* $(,)? } $($slot:ident: $value:expr),*) => {
        #[repr(C)]
        struct $class {
            header: Header,
            $($(#[$doc])* $field: $type,)*
        }

        heap::layout!($class, $class);

        library_classes! {
            $name: $class => Slots {
                subclassable: true,
                new: Some(|arguments| Ok(Gc::allocate($class::new(arguments)?).into())),
                next: Some(|this| this.to::<Gc<$class>>().next()),
                $($slot: Some($value),)*
                ..Slots::NONE
            };
        }
    };
}
use iterator;

fn source(iterable: Value) -> Outcome<SharedCursor> {
    Cursor::new(iterable).map(SharedCursor::from)
}

/// The next item, or gives up the enclosing `next`.
macro_rules! pull {
    ($source:expr) => {
        match $source.next()? {
            Some(item) => item,
            None => return Ok(None),
        }
    };
}
use pull;

fn passes(test: Value, item: Value) -> Outcome<bool> {
    protocol::truth(protocol::call(test, &[item])?)
}
