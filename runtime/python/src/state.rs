//! The variables that compiled code shares with the runtime, and the cell that holds a static.

use std::cell::UnsafeCell;

use davit_python_abi::state::{Cursor, MAX_INLINE_WORDS, State};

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

#[unsafe(export_name = "davit_state")]
pub static STATE: Global<State<Value>> = Global::new(State {
    depth_left: DEFAULT_RECURSION_LIMIT as isize,
    exception: None,
    handled: None,
    surprise: None,
    cursors: [Cursor { next: 0, limit: 0 }; MAX_INLINE_WORDS + 1],
});
