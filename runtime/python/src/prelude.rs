//! What nearly every module of the runtime needs.

pub use davit_python_abi::classes::BuiltinClass;
pub use davit_python_abi::objects::Header;
pub use davit_python_abi::operators::{Binary, Comparison, Unary};

pub use crate::arguments::Arguments;
pub use crate::containers::dict::Dict;
pub use crate::containers::list::List;
pub use crate::containers::tuple::Tuple;
pub(crate) use crate::exceptions::{raise, raised};
pub(crate) use crate::exports::{natives, routines};
pub use crate::heap::{self, Buffer, Field, Gc, Object, Root};
pub use crate::model::slots::Slots;
pub(crate) use crate::model::slots::library_classes;
pub use crate::protocol;
pub use crate::text::str::Str;
pub(crate) use crate::text::str::literal;
pub use crate::value::{Cast, Outcome, Raised, Value};
