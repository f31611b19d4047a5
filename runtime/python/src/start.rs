//! The start and end of a program.

use std::ffi::{CStr, c_char};

use davit_python_abi::program::{Array, Program};

use crate::model::{class, module};
use crate::prelude::*;
use crate::state::Global;
use crate::{exceptions, stack};

static PROGRAM: Global<Option<&'static Program<Value>>> = Global::new(None);
static ARGUMENTS: Global<&[*const c_char]> = Global::new(&[]);

pub fn program() -> &'static Program<Value> {
    PROGRAM.get().expect("the program has started")
}

/// The items of an array in the program's description.
#[inline]
pub fn items<T>(array: &'static Array<T>) -> &'static [T] {
    // SAFETY: the compiler emitted that many. An empty array may have any address.
    if array.length == 0 {
        &[]
    } else {
        unsafe { std::slice::from_raw_parts(array.items, array.length) }
    }
}

/// The command line.
pub fn arguments() -> impl Iterator<Item = &'static CStr> {
    // SAFETY: these are the arguments of `main`.
    ARGUMENTS.get().iter().map(|argument| unsafe { CStr::from_ptr(*argument) })
}

routines! {
    fn start(program: &'static Program<Value>, count: usize, arguments: *mut *const c_char) -> usize {
        PROGRAM.set(Some(program));
        // SAFETY: these are the arguments of `main`, whose count is a C `int`.
        ARGUMENTS.set(unsafe { std::slice::from_raw_parts(arguments, count as u32 as usize) });
        heap::add_roots(program.roots.items, program.roots.length);
        if std::env::var_os("DAVIT_GC_STRESS").is_some_and(|value| value == "1") {
            heap::stress();
        }
        stack::run_on_new_stack(run_main)
    }
}

extern "C" fn run_main() -> usize {
    crate::model::slots::install_library(items(&program().methods));
    class::reserve_numbers(program().first_dynamic_class);
    exceptions::finish(module::import_module(0)) as usize
}
