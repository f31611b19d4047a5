//! Remembers what a name means for the instances of a class.
//!
//! The collector does not look here. An entry's name is static, and its value is in a class's
//! dictionary until the entry is forgotten.

use davit_python_abi::natives;

use super::class::Class;
use super::descriptors::Member;
use super::function::Function;
use super::method::Native;
use super::special::{Special, Wrapper};
use crate::prelude::*;
use crate::state::Global;

const SIZE: usize = 2048;

/// How the class's attribute behaves when it is read from an instance.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// It is absent, or is no descriptor.
    Plain,
    /// Calling it with the instance first is the same as binding and calling it.
    Method,
    /// It has `__get__`, but the instance's own attribute comes first.
    Descriptor,
    /// It has `__get__`, and comes first.
    DataDescriptor,
    /// It is named in `__slots__`.
    Member,
}

#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct Entry {
    name: Option<Str>,
    id: u32,
    /// The slot in which instances keep the attribute, if they are large enough. It is 0 for
    /// none, and otherwise counts words from the header.
    pub word: u32,
    /// What the class or a base has.
    pub value: Option<Value>,
    pub kind: Kind,
    /// Whether compiled code may make assumptions about instances with this number.
    pub is_predicted: bool,
    pub has_dict: bool,
    /// Whether `value` has `__set__` or `__delete__`.
    pub intercepts_stores: bool,
    /// Whether the class has `object`'s `__getattribute__`.
    pub reads_plainly: bool,
    /// Whether its instances are classes, whose own attribute of this name nothing hides.
    pub reads_class: bool,
    /// Whether it has `object`'s `__setattr__` and `__delattr__`.
    pub stores_plainly: bool,
    /// Whether instances keep attributes in a form of their own, as modules do.
    pub has_own_storage: bool,
}

const EMPTY: Entry = Entry {
    name: None,
    id: 0,
    word: 0,
    value: None,
    kind: Kind::Plain,
    is_predicted: false,
    has_dict: false,
    intercepts_stores: false,
    reads_plainly: false,
    reads_class: false,
    stores_plainly: false,
    has_own_storage: false,
};

/// The one past the table is the latest that had to be worked out.
static ENTRIES: Global<[Entry; SIZE + 1]> = Global::new([EMPTY; SIZE + 1]);

#[inline(always)]
fn position(id: u32, hash: u32) -> usize {
    hash.wrapping_add(id.wrapping_mul(97)) as usize % SIZE
}

/// `id` is the number in an instance's header.
#[inline(always)]
pub fn find(id: u32, name: Str) -> Entry {
    // Joining the two as positions leaves a caller to read only the fields that it wants.
    let position = stored(id, name).unwrap_or_else(|| {
        find_slowly(id, name);
        SIZE
    });
    ENTRIES.with(|entries| entries[position])
}

/// Gives the entry only if that takes no work.
#[inline(always)]
pub fn peek(id: u32, name: Str) -> Option<Entry> {
    stored(id, name).map(|position| ENTRIES.with(|entries| entries[position]))
}

#[inline(always)]
fn stored(id: u32, name: Str) -> Option<usize> {
    let position = position(id, name.header.aux);
    let is_it = |entry: &Entry| entry.id == id && entry.name == Some(name);
    ENTRIES.with(|entries| is_it(&entries[position])).then_some(position)
}

#[inline(never)]
fn find_slowly(id: u32, name: Str) {
    let position = position(id, name.hash());
    let old = ENTRIES.with(|entries| entries[position]);
    let is_current = old.id == id && old.name.is_some_and(|old| old.equals(name));
    let entry = if is_current { Entry { name: Some(name), ..old } } else { describe(id, name) };
    if !heap::contains(name.raw()) {
        ENTRIES.with(|entries| entries[position] = entry);
    }
    ENTRIES.with(|entries| entries[SIZE] = entry);
}

fn describe(id: u32, name: Str) -> Entry {
    let class = Class::with_id(id);
    let value = class.search(name);
    let kind = value.map_or(Kind::Plain, |value| classify(class, name, value));
    let word = class.layout.find(name).filter(|(_, key)| match kind {
        Kind::DataDescriptor => false,
        _ => key.is_member == (kind == Kind::Member),
    });
    Entry {
        name: Some(name),
        id,
        word: word.map_or(0, |(word, _)| word as u32),
        value,
        kind,
        is_predicted: id != class.id,
        has_dict: class.layout.has_dict,
        intercepts_stores: kind == Kind::DataDescriptor
            || kind != Kind::Member && value.is_some_and(|value| Slots::of(value).set.is_some()),
        reads_plainly: class.slots().look_up.is_none(),
        reads_class: class.layout.solid == BuiltinClass::Type
            && kind != Kind::DataDescriptor
            && class.search(Special::GetAttribute.name())
                == Class::builtin(BuiltinClass::Type).search(Special::GetAttribute.name()),
        stores_plainly: class.slots().assign.is_none(),
        has_own_storage: class.slots().get_attribute.is_some(),
    }
}

fn classify(class: Class, name: Str, value: Value) -> Kind {
    let slots = Slots::of(value);
    if let Some(native) = value.exact::<Native>() {
        match native.kind() {
            natives::Kind::Method => Kind::Method,
            natives::Kind::ClassMethod => Kind::Descriptor,
            natives::Kind::Getter => Kind::DataDescriptor,
            natives::Kind::Function | natives::Kind::Constant | natives::Kind::Slots => Kind::Plain,
        }
    } else if let Some(wrapper) = value.exact::<Wrapper>() {
        if wrapper.special == Special::New { Kind::Plain } else { Kind::Method }
    } else if value.exact::<Function>().is_some() {
        Kind::Method
    } else if value.exact::<Member>().is_some_and(|member| member.is_slot_of(class, name)) {
        Kind::Member
    } else {
        match (slots.get, slots.set) {
            (None, _) => Kind::Plain,
            (Some(_), None) => Kind::Descriptor,
            (Some(_), Some(_)) => Kind::DataDescriptor,
        }
    }
}

/// Whether entries for other names depend on this special method.
pub fn depends_on(name: Str) -> bool {
    use Special::{Delete, DeleteAttribute, Get, GetAttribute, Set, SetAttribute};
    let specials = [Get, Set, Delete, GetAttribute, SetAttribute, DeleteAttribute];
    specials.iter().any(|special| special.name().equals(name))
}

pub fn forget(class: Class, name: Str) {
    let predicted = class.prediction.get().map(|prediction| prediction.id as u32);
    for id in [class.id].into_iter().chain(predicted) {
        let position = position(id, name.hash());
        ENTRIES.with(|entries| entries[position].id = 0);
    }
}

pub fn clear() {
    // Entries that were never used stay untouched, so that they take no memory.
    ENTRIES.with(|entries| {
        entries.iter_mut().filter(|entry| entry.id != 0).for_each(|entry| entry.id = 0);
    });
}
