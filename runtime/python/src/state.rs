//! The variables that compiled code shares with the runtime, and the cell that holds a static.

use std::cell::UnsafeCell;

use davit_python_abi::program::Code;
use davit_python_abi::state::{Cursor, MAX_INLINE_WORDS, SITE_COUNT, State};

use crate::stack::DEFAULT_RECURSION_LIMIT;
use crate::value::Value;

/// A mutable static. The collector does not look in it.
#[repr(transparent)]
pub struct Global<T>(UnsafeCell<T>);

// SAFETY: only one thread runs the runtime at a time.
unsafe impl<T> Sync for Global<T> {}

impl<T> Global<T> {
    pub const fn new(value: T) -> Self {
        Global(UnsafeCell::new(value))
    }

    pub const fn as_ptr(&self) -> *mut T {
        self.0.get()
    }

    pub fn set(&self, value: T) {
        // SAFETY: references to the contents exist only within `with`.
        unsafe { *self.as_ptr() = value }
    }

    pub fn get(&self) -> T
    where
        T: Copy,
    {
        // SAFETY: as for `set`.
        unsafe { *self.as_ptr() }
    }

    /// `action` must not reach this static again, so it must not run Python code.
    #[inline(always)]
    pub fn with<R>(&self, action: impl FnOnce(&mut T) -> R) -> R {
        // SAFETY: there is one thread, and `action` does not re-enter.
        action(unsafe { &mut *self.as_ptr() })
    }
}

/// A static that changes only through its own cells.
pub struct Shared<T>(pub T);

// SAFETY: only one thread runs the runtime at a time.
unsafe impl<T> Sync for Shared<T> {}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Site {
    pub code: Option<&'static Code<Value>>,
    pub line: usize,
}

#[unsafe(export_name = "davit_sites")]
pub static SITES: Global<[Site; SITE_COUNT]> =
    Global::new([Site { code: None, line: 0 }; SITE_COUNT]);

#[unsafe(export_name = "davit_state")]
pub static STATE: Global<State<Value>> = Global::new(State {
    depth_left: DEFAULT_RECURSION_LIMIT as isize,
    exception: None,
    handled: None,
    surprise: None,
    cursors: [Cursor { next: 0, limit: 0 }; MAX_INLINE_WORDS + 1],
});
