//! Typed views of the objects whose layout follows from more than the number of their class.

use super::cache::Entry;
use super::class::Class;
use super::generator::Generator;
use crate::exceptions::{Exception, is_exception_class};
use crate::prelude::*;

impl Class {
    /// The value as a class, whatever its metaclass.
    #[inline]
    pub fn of(value: Value) -> Option<Class> {
        let has_metaclass =
            || value.has_program_class() && value.class().layout.solid == BuiltinClass::Type;
        // SAFETY: every instance of a subclass of `type` is a class object.
        value.exact().or_else(|| has_metaclass().then(|| unsafe { Gc::from_value(value) }))
    }
}

/// For a class's bases or its resolution order.
#[inline]
pub(super) fn classes_in(tuple: Tuple) -> impl Iterator<Item = Class> {
    // SAFETY: those hold only classes.
    tuple.as_slice().iter().map(|class| unsafe { Gc::from_value(*class) })
}

impl Entry {
    /// The object that the entry was found for, if its attributes are read as a class's are.
    #[inline(always)]
    pub fn class_read(&self, object: Value) -> Option<Class> {
        // SAFETY: only a class has the `__getattribute__` of `type`.
        self.reads_class.then(|| unsafe { Gc::from_value(object) })
    }
}

impl Generator {
    #[inline(always)]
    pub fn of(value: Value) -> Option<Generator> {
        let kinds = BuiltinClass::Generator as u32..=BuiltinClass::AsyncGenerator as u32;
        // SAFETY: the three classes have this layout.
        kinds.contains(&value.header()?.class).then(|| unsafe { Gc::from_value(value) })
    }
}

impl Exception {
    #[inline]
    pub fn of(value: Value) -> Option<Exception> {
        // SAFETY: every instance of a subclass of `BaseException` starts this way.
        is_exception_class(value.class()).then(|| unsafe { Gc::from_value(value) })
    }
}
