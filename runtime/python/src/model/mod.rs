//! The object model: classes, instances, attributes, functions, generators and modules.

pub mod class;
pub mod instance;
pub mod module;
pub mod singletons;
pub mod slots;
