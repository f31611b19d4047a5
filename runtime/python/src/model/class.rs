//! Classes.

use crate::prelude::*;

#[repr(C)]
pub struct ClassObject {
    header: Header,
}

// SAFETY: it starts with a header.
unsafe impl Object for ClassObject {
    const CLASS: BuiltinClass = BuiltinClass::Type;
}

pub type Class = Gc<ClassObject>;

pub fn builtin_with_id(id: u32) -> Option<BuiltinClass> {
    BuiltinClass::ALL.get(id as usize - 1).copied()
}

impl Class {
    /// The value as a class, whatever its metaclass.
    pub fn of(value: Value) -> Option<Class> {
        value.exact()
    }

    pub fn with_id(_id: u32) -> Class {
        Gc::allocate(ClassObject { header: ClassObject::HEADER })
    }

    pub fn builtin(class: BuiltinClass) -> Class {
        Class::with_id(class as u32)
    }

    pub fn as_builtin(self) -> Option<BuiltinClass> {
        None
    }

    pub fn name(self) -> Str {
        literal!("object")
    }

    pub fn is_subclass_of(self, other: Class) -> bool {
        self == other
    }

    /// Searches the method resolution order, and binds nothing.
    pub fn lookup(self, _name: Str) -> Option<Value> {
        None
    }
}
