//! What compiled Diderot programs link: strands and their threads, images, and the two ways to
//! drive a program, from a `command` line or as a C `library`.
//!
//! Compiled code passes addresses of the things that `davit_diderot_abi` describes. Every routine
//! trusts them, which is the one safety condition of all the `extern` functions here.
#![allow(clippy::missing_safety_doc)]

mod command;
mod console;
mod eigen;
mod images;
mod inputs;
mod library;
mod neighbours;
mod outputs;
mod sequences;
mod team;
mod values;
mod worker;
mod world;

use std::borrow::Cow;
use std::ffi::{CStr, OsStr, c_char};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use davit_diderot_abi::List;

type Program = davit_diderot_abi::Program<worker::Worker>;

/// An error is a whole message, without the word "error".
type Result<T> = std::result::Result<T, String>;

/// The address of a strand's state.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
struct Strand(*mut u8);

// SAFETY: in each step, a strand is given to one thread.
unsafe impl Send for Strand {}
unsafe impl Sync for Strand {}

/// # Safety
/// It is a C string that outlives the result.
unsafe fn text<'a>(string: *const c_char) -> Cow<'a, str> {
    unsafe { CStr::from_ptr(string) }.to_string_lossy()
}

/// # Safety
/// As for [`text`].
unsafe fn path<'a>(string: *const c_char) -> &'a Path {
    Path::new(OsStr::from_bytes(unsafe { CStr::from_ptr(string) }.to_bytes()))
}

fn items<T>(list: &List<T>) -> &[T] {
    // SAFETY: the lists of a program are static data.
    unsafe { std::slice::from_raw_parts(list.items, list.count) }
}

/// Each routine has the signature that the compiler expects.
mod signatures {
    use std::ffi::c_char;

    use davit_diderot_abi::{Border, Format, Sequence, Status, StrandSet, View};

    use crate::images::*;
    use crate::{
        Program, command::*, eigen::*, inputs::*, neighbours::*, sequences::*, worker::*, world::*,
    };

    macro_rules! check {
        ($($variant:ident $symbol:ident($($name:ident: $ty:ty),*) -> $result:ty;)*) => {
            $(const _: unsafe extern "C" fn($($ty),*) -> $result = $symbol;)*
        };
    }
    davit_diderot_abi::routines!(check);
}
