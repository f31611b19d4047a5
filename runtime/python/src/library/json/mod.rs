//! The native part of `json`.

mod decode;
mod encode;
