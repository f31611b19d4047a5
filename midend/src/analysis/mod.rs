//! Facts about a function's flow graph. Each holds until the graph changes.

mod cfg;
mod dominators;
mod liveness;

pub use cfg::{Cfg, Incoming};
pub use dominators::Dominators;
pub use liveness::Liveness;
