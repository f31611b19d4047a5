//! The operations that apply to any value. Each goes through the [`Slots`](crate::prelude::Slots)
//! of the value's class, and supplies the default and the error that Python specifies.

mod attributes;
mod calls;
mod conversions;
mod items;
mod operators;

pub use self::attributes::*;
pub use self::calls::*;
pub use self::conversions::*;
pub use self::items::*;
pub use self::operators::*;
