//! What compiled Diderot programs link: strands and their threads, images, and the two ways to
//! drive a program, from a `command` line or as a C `library`.

#![deny(unsafe_code, clippy::undocumented_unsafe_blocks)]

mod command;
mod console;
mod eigen;
mod images;
mod inputs;
#[allow(unsafe_code, reason = "reads and writes what the compiler laid out")]
mod layout;
#[allow(unsafe_code, reason = "takes a C caller's pointers")]
mod library;
#[allow(unsafe_code, reason = "its inner loop checks no bounds")]
mod neighbours;
mod outputs;
mod partition;
#[allow(unsafe_code, reason = "takes compiled code's pointers")]
mod routines;
#[allow(unsafe_code, reason = "counts the users of buffers that compiled code points into")]
mod sequences;
mod staging;
#[allow(unsafe_code, reason = "calls the C library")]
mod system;
mod team;
mod values;
mod worker;
mod world;

type Program = davit_diderot_abi::Program<worker::Worker>;

/// An error is a whole message, without the word "error".
type Result<T> = std::result::Result<T, String>;
