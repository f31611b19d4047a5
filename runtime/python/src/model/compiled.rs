//! Calls into compiled code, and reaches the cells and objects that the compiler emitted.

use std::cell::Cell;
use std::slice;

use davit_python_abi::natives::Kind;
use davit_python_abi::objects::{self, Resume};
use davit_python_abi::program::{Assumption, Module, StaticClass};

use super::binding;
use super::function::Function;
use super::generator::Generator;
use super::method::Native;
use crate::heap::Contents;
use crate::prelude::*;

/// A function with more parameters has them bound in the heap.
const BOUND_ON_STACK: usize = 16;

impl Function {
    #[inline(always)]
    pub fn call(self, arguments: Arguments<'_>) -> Outcome {
        let code = self.code;
        let is_exact = arguments.names().is_none()
            && arguments.values().len() == code.positional as usize
            && code.keyword_only == 0
            && !(code.has_star | code.has_double_star);
        if is_exact {
            // SAFETY: there is one value for each parameter.
            unsafe { self.enter(arguments.values().as_ptr()) }
        } else {
            self.bind_and_call(arguments)
        }
    }

    #[inline(never)]
    fn bind_and_call(self, arguments: Arguments<'_>) -> Outcome {
        let names = self.code.parameters.to::<Tuple>().as_slice();
        let mut on_stack = [None; BOUND_ON_STACK];
        let values = on_stack.get_mut(..names.len()).unwrap_or_else(|| {
            // Since it is held on the stack and has a header, of zeros, it needs no barrier.
            let start = heap::allocate((1 + names.len()) * 8, Contents::Headed).cast();
            // SAFETY: the allocation is new, large enough and zeroed.
            unsafe { slice::from_raw_parts_mut(start.add(1).as_ptr(), names.len()) }
        });
        binding::bind(self, names, arguments, values)?;
        // SAFETY: `bind` filled every place.
        unsafe { self.enter(values.as_ptr().cast()) }
    }

    /// # Safety
    /// `values` holds one value for each parameter.
    #[inline(always)]
    unsafe fn enter(self, values: *const Value) -> Outcome {
        // SAFETY: only the code of a module has no entry, and no function has that.
        unsafe { self.code.entry.unwrap_unchecked()(self.into(), values) }.ok_or(Raised)
    }

    pub(super) fn cells<'a>(self) -> &'a [Value] {
        // SAFETY: its cells follow a function.
        unsafe { slice::from_raw_parts(self.tail(), self.code.cells as usize) }
    }
}

impl Native {
    pub(super) fn emitted(native: &'static objects::Native<Value>) -> Native {
        // SAFETY: it is a static object.
        unsafe { Gc::from_raw(native) }
    }

    #[inline(always)]
    pub fn kind(self) -> Kind {
        // SAFETY: the compiler stored one there.
        unsafe { std::mem::transmute::<u32, Kind>(self.header.aux) }
    }

    /// Any receiver has been checked.
    #[inline(always)]
    pub(super) fn enter(self, arguments: Arguments<'_>) -> Outcome {
        let (values, names) = (arguments.values().as_ptr(), arguments.names().map(Value::from));
        // SAFETY: the values are as a native takes them.
        unsafe { (self.entry)(values, arguments.positional().len(), names) }.ok_or(Raised)
    }
}

/// `code` is that of this generator, which is idle.
#[inline(always)]
pub(super) fn resume(code: Resume<Value>, generator: Generator, sent: Option<Value>) -> Outcome {
    // SAFETY: only `generator` calls this, with the code that the compiler gave for the generator.
    unsafe { code(generator.into(), sent) }.ok_or(Raised)
}

/// Runs a module's statements.
pub(super) fn run(module: &Module<Value>) -> Option<Value> {
    // SAFETY: it is a compiled function that takes nothing.
    unsafe { (module.body)() }
}

/// One for each of its names.
pub(super) fn variables(module: &'static Module<Value>) -> &'static [Field<Option<Value>>] {
    match module.names.length {
        0 => &[],
        // SAFETY: the compiler emitted so many among the roots.
        count => unsafe { slice::from_raw_parts(module.globals.cast(), count) },
    }
}

type RootCell = &'static Cell<Option<Value>>;

pub(super) fn module_cell(module: &'static Module<Value>) -> RootCell {
    // SAFETY: the compiler emitted the cell among the roots.
    unsafe { &*module.object.cast() }
}

pub(super) fn class_cell(class: &StaticClass<Value>) -> RootCell {
    // SAFETY: as above.
    unsafe { &*class.object.cast() }
}

/// Puts what an assumption found where compiled code looks for it, if it does.
pub(super) fn publish(assumption: &Assumption<Value>, found: Option<Value>) {
    // SAFETY: as above, unless it is null.
    let cell: Option<RootCell> = unsafe { assumption.function.cast::<Cell<_>>().as_ref() };
    cell.inspect(|cell| cell.set(found));
}
