//! Ends the program on a panic or when `malloc` fails, without Rust's printer of backtraces.
//!
//! That printer reads debug data that programs do not have, and would be a fifth of a small one.
//! These are the only two ways into it, so the build cuts its references for the linker to drop it.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{Write, stderr};

#[used]
#[unsafe(link_section = ".init_array")]
static AT_START: extern "C" fn() = report_panics_briefly;

extern "C" fn report_panics_briefly() {
    std::panic::set_hook(Box::new(|panic| _ = writeln!(stderr(), "davit's runtime {panic}")));
}

struct Infallible;

#[global_allocator]
static ALLOCATOR: Infallible = Infallible;

#[inline]
fn granted(memory: *mut u8) -> *mut u8 {
    if memory.is_null() { out_of_memory() } else { memory }
}

#[cold]
#[inline(never)]
fn out_of_memory() -> ! {
    _ = stderr().write_all(b"out of memory\n");
    std::process::exit(1)
}

// SAFETY: each passes its caller's promises on to the system's allocator.
unsafe impl GlobalAlloc for Infallible {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        granted(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        granted(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above.
        granted(unsafe { System.realloc(memory, layout, size) })
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(memory, layout) }
    }
}
