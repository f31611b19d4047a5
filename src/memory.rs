//! The allocator of the `davit` command, which says plainly when memory has run out, and the limit
//! that it works under.

use std::alloc::{GlobalAlloc, Layout};

use mimalloc::MiMalloc;

use crate::outputs;

/// Compiling makes many small, short-lived allocations, on several threads at once.
pub struct Allocator;

/// Whether `ulimit -v` is in force, against which even memory that is never touched counts.
pub fn is_address_space_limited() -> bool {
    let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
    // SAFETY: it only writes the limit.
    unsafe { libc::getrlimit(libc::RLIMIT_AS, &mut limit) };
    limit.rlim_cur != libc::RLIM_INFINITY
}

#[inline]
fn granted(memory: *mut u8) -> *mut u8 {
    if memory.is_null() { out_of_memory() } else { memory }
}

#[cold]
fn out_of_memory() -> ! {
    outputs::say("davit: error: out of memory\n");
    // SAFETY: it only ends the process. Exit handlers would need memory, and race with other threads.
    unsafe { libc::_exit(1) }
}

// SAFETY: each method passes its caller's promises on to mimalloc.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        granted(unsafe { MiMalloc.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        granted(unsafe { MiMalloc.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above.
        granted(unsafe { MiMalloc.realloc(memory, layout, size) })
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { MiMalloc.dealloc(memory, layout) }
    }
}
