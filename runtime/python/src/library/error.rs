//! The exception classes of native modules.

use crate::containers::record::new_class;
use crate::exceptions::raise_instance_of;
use crate::model::class::Class;
use crate::prelude::*;

/// A class such as `struct.error`, which is made when first needed.
pub struct LibraryError {
    module: &'static str,
    name: &'static str,
    base: BuiltinClass,
    class: Root<Value>,
}

impl LibraryError {
    pub const fn new(module: &'static str, name: &'static str, base: BuiltinClass) -> Self {
        LibraryError { module, name, base, class: Root::new() }
    }

    pub fn class(&'static self) -> Outcome {
        if self.class.get().is_none() {
            let (module, name) = (Str::new(self.module), Str::new(self.name));
            self.class.set(new_class(
                module,
                name,
                &[Class::builtin(self.base).into()],
                Dict::new(),
            )?);
        }
        Ok(self.class.get().into())
    }

    #[cold]
    pub fn raise(&'static self, message: &str) -> Raised {
        self.class().map_or(Raised, |class| raise_instance_of(class, &[message.into()]))
    }
}
