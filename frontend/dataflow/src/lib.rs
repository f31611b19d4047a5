//! The front end for the synchronous dataflow languages, Heptagon and Lustre.

pub mod clocked;
