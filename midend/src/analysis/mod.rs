//! Facts about a function. Each holds until the function changes.

mod alias;
mod cfg;
mod definitions;
mod dominators;
mod frequency;
mod liveness;
mod loops;
mod paths;
mod range;

pub(crate) use alias::{Aliasing, Location};
pub use cfg::{Cfg, Incoming};
pub(crate) use definitions::Definitions;
pub use dominators::Dominators;
pub use frequency::frequencies;
pub use liveness::Liveness;
pub use loops::{Loop, Loops};
pub(crate) use paths::{Arrival, Exits, Paths};
pub(crate) use range::Range;
