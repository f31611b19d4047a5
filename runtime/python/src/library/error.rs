//! The exception classes of native modules.

use crate::containers::record::new_class;
use crate::exceptions::raise_instance_of;
use crate::model::class::Class;
use crate::prelude::*;

/// A class such as `struct.error`, which is made when first needed.
pub struct LibraryError {
    module: &'static str,
    name: &'static str,
    bases: &'static [BuiltinClass],
    class: Root<Value>,
}

impl LibraryError {
    pub const fn new(
        module: &'static str,
        name: &'static str,
        bases: &'static [BuiltinClass],
    ) -> Self {
        LibraryError { module, name, bases, class: Root::new() }
    }

    pub fn class(&'static self) -> Outcome {
        if self.class.get().is_none() {
            let (module, name) = (Str::new(self.module), Str::new(self.name));
            let bases: Buffer = self.bases.iter().map(|it| Class::builtin(*it).into()).collect();
            self.class.set(new_class(module, name, bases.as_slice(), Dict::new())?);
        }
        Ok(self.class.get().into())
    }

    #[cold]
    pub fn raise(&'static self, message: &str) -> Raised {
        self.class().map_or(Raised, |class| raise_instance_of(class, &[message.into()]))
    }
}
