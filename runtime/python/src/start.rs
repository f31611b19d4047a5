//! The start and end of a program.

use std::ffi::{CStr, c_char};
use std::ops::Range;

use davit_python_abi::program::{Array, Program};

use crate::exports::Items;
use crate::model::{class, module};
use crate::prelude::*;
use crate::state::Global;
use crate::{exceptions, signals, stack};

static PROGRAM: Global<Option<&'static Program<Value>>> = Global::new(None);
static ARGUMENTS: Global<&[*const c_char]> = Global::new(&[c"".as_ptr()]);

pub fn program() -> &'static Program<Value> {
    PROGRAM.get().expect("the program has started")
}

/// The items of an array in the program's description.
#[inline]
pub fn items<T>(array: &'static Array<T>) -> &'static [T] {
    // An empty array may have any address.
    if array.length == 0 {
        &[]
    } else {
        // SAFETY: the compiler emitted that many.
        unsafe { std::slice::from_raw_parts(array.items, array.length) }
    }
}

/// The command line.
pub fn arguments() -> impl Iterator<Item = &'static CStr> {
    // SAFETY: these are the arguments of `main`.
    ARGUMENTS.get().iter().map(|argument| unsafe { CStr::from_ptr(*argument) })
}

/// Makes the runtime ready for the program's code. It must be on the stack that it has adopted.
pub fn prepare(program: &'static Program<Value>) {
    PROGRAM.set(Some(program));
    heap::add_roots(program.roots.items, program.roots.length);
    if std::env::var_os("DAVIT_GC_STRESS").is_some_and(|value| value == "1") {
        heap::stress();
    }
    crate::model::slots::install_library(items(&program.methods));
    class::reserve_numbers(program.first_dynamic_class);
}

/// Does the work of `main` on `stack`, which [`stack::map`] gave, and gives the exit status.
pub fn run_program(
    program: &'static Program<Value>,
    stack: Range<usize>,
    count: usize,
    arguments: Items<*const c_char>,
) -> usize {
    // The count is a C `int`.
    ARGUMENTS.set(arguments.slice(count as u32 as usize));
    signals::install(stack::spare_above(&stack));
    stack::adopt(stack);
    prepare(program);
    exceptions::finish(module::import_module(0)) as usize
}

routines! {
    fn start(program: &'static Program<Value>, count: usize, arguments: Items<*const c_char>) -> usize {
        let stack = stack::map();
        stack::run_at(stack.end, || run_program(program, stack.clone(), count, arguments))
    }
}
