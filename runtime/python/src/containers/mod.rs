//! The containers and their iterators.

pub mod alias;
pub mod cursor;
#[allow(unsafe_code, reason = "probes its table with no checks of bounds")]
pub mod dict;
pub mod items;
pub mod iterators;
mod keys;
#[allow(unsafe_code, reason = "owns a layout that compiled code shares")]
pub mod list;
mod patterns;
pub mod range;
pub mod record;
pub mod repr;
pub mod sequence;
#[allow(unsafe_code, reason = "probes its table with no checks of bounds")]
pub mod set;
pub mod slice;
pub mod sort;
#[allow(unsafe_code, reason = "owns a layout that compiled code shares")]
pub mod tuple;

use crate::prelude::*;

pub const fn slots(class: BuiltinClass) -> Option<&'static Slots> {
    use BuiltinClass as Class;
    Some(match class {
        Class::Tuple => &tuple::SLOTS,
        Class::List => &list::SLOTS,
        Class::Dict => &dict::methods::SLOTS,
        Class::DictKeys | Class::DictItems => &dict::views::SET_LIKE_SLOTS,
        Class::DictValues => &dict::views::VALUES_SLOTS,
        Class::Set => &set::methods::SET_SLOTS,
        Class::FrozenSet => &set::methods::FROZEN_SLOTS,
        Class::Range => &range::SLOTS,
        Class::MemoryView => &crate::buffers::view::SLOTS,
        Class::Slice => &slice::SLOTS,
        Class::GenericAlias => &alias::ALIAS_SLOTS,
        Class::Union => &alias::UNION_SLOTS,
        Class::ListIterator | Class::TupleIterator => &iterators::FORWARD_SLOTS,
        Class::ListReverseIterator => &iterators::BACKWARD_SLOTS,
        Class::IndexIterator => &iterators::BY_INDEX_SLOTS,
        Class::RangeIterator => &range::ITERATOR_SLOTS,
        Class::LongRangeIterator => &range::LONG_ITERATOR_SLOTS,
        Class::SetIterator => &set::methods::ITERATOR_SLOTS,
        Class::DictKeyIterator
        | Class::DictValueIterator
        | Class::DictItemIterator
        | Class::DictReverseKeyIterator
        | Class::DictReverseValueIterator
        | Class::DictReverseItemIterator => &dict::views::ITERATOR_SLOTS,
        _ if crate::io::slots(class).is_some() => return crate::io::slots(class),
        _ => return crate::builtins::slots(class),
    })
}

pub const fn header(class: BuiltinClass) -> Header {
    Header { class: class as u32, aux: 0 }
}
