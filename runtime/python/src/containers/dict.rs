//! Dictionaries.

use crate::prelude::*;

#[repr(C)]
pub struct DictObject {
    header: Header,
    entries: Buffer<(Value, Value)>,
}

pub type Dict = Gc<DictObject>;

// SAFETY: it is the layout of a `dict`.
unsafe impl Object for DictObject {
    const CLASS: BuiltinClass = BuiltinClass::Dict;
}

impl Dict {
    pub fn new() -> Dict {
        Gc::allocate(DictObject { header: DictObject::HEADER, entries: Buffer::new() })
    }

    pub fn get(self, key: Value) -> Outcome<Option<Value>> {
        protocol::get_item(self.into(), key).map(Some)
    }

    pub fn set(self, key: Value, value: Value) -> Outcome<()> {
        protocol::set_item(self.into(), key, value)
    }

    pub fn len(self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// The entries in order. It stays safe if the dictionary changes meanwhile.
    pub fn entries(self) -> impl Iterator<Item = (Value, Value)> {
        (0..).map_while(move |index| self.entries.get(index))
    }

    pub fn copy(self) -> Dict {
        Gc::allocate(DictObject { header: DictObject::HEADER, entries: self.entries().collect() })
    }

    /// The `_name` operations run no Python code: only a `str` key can match.
    pub fn get_name(self, name: Str) -> Option<Value> {
        self.entries().find(|(key, _)| key.to::<Str>().equals(name)).map(|(_, value)| value)
    }

    pub fn set_name(self, name: Str, value: Value) {
        self.remove_name(name);
        self.entries.push((name.into(), value));
    }

    pub fn remove_name(self, name: Str) -> Option<Value> {
        let old = self.get_name(name);
        self.entries.replace(self.entries().filter(|e| !e.0.to::<Str>().equals(name)).collect());
        old
    }
}
