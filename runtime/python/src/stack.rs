//! The stack that programs run on, and the limits on recursion.
//!
//! Compiled code counts its frames but never looks at the stack pointer. So the far end of the
//! stack is a guard zone: touching it opens a little more and diverts the next function entry to
//! `recursion_overflow`, whatever the recursion limit is.

use std::arch::asm;
use std::ops::Range;

use crate::prelude::*;
use crate::signals;
use crate::state::{Global, STATE};

pub const DEFAULT_RECURSION_LIMIT: usize = 1000;
const STACK_BYTES: usize = 512 << 20;
const GUARD_BYTES: usize = 8 << 20;
/// How much of the guard zone one fault opens: a multiple of every page size.
const GUARD_STEP: usize = 64 << 10;
/// How much deeper than the program may recurse the runtime follows nested data.
const MOST_LEVELS: usize = 50_000;
const LEVELS_IN_FRAME: usize = 4;
/// More than a Python frame takes, with the runtime's frames that lead to it.
const ROOMY_FRAME_BYTES: usize = 4096;
/// Taken from `depth_left` to make the next entry fail. No real depth comes near it.
const DIVERSION: isize = 1 << 40;

static STACK: Global<Range<usize>> = Global::new(0..0);
static GUARD_IS_OPEN: Global<bool> = Global::new(false);
static LEVELS: Global<usize> = Global::new(0);
static RECURSION_CAP: Global<usize> = Global::new(isize::MAX as usize);
static RECURSION_LIMIT: Global<usize> = Global::new(DEFAULT_RECURSION_LIMIT);

/// Maps `bytes` of zeros that cost nothing until they are touched. Where the address space is
/// limited it maps less, and leaves as much again for others.
pub fn map_lazily(mut bytes: usize) -> Option<Range<usize>> {
    let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
    let access = libc::PROT_READ | libc::PROT_WRITE;
    let wanted = bytes;
    while bytes >= 4 * GUARD_BYTES {
        bytes = bytes.next_multiple_of(GUARD_STEP);
        // SAFETY: the mapping is new, and nothing refers to the half that is given back.
        unsafe {
            let start = libc::mmap(std::ptr::null_mut(), bytes, access, flags, -1, 0);
            if start != libc::MAP_FAILED {
                if bytes < wanted {
                    let kept = (bytes / 2).next_multiple_of(GUARD_STEP);
                    libc::munmap(start.byte_add(kept), bytes - kept);
                    bytes = kept;
                }
                return Some(start as usize..start as usize + bytes);
            }
        }
        bytes /= 2;
    }
    None
}

/// A new, large stack, with its guard zone closed.
pub fn map() -> Range<usize> {
    let stack = map_lazily(STACK_BYTES).unwrap_or_else(|| crate::exceptions::out_of_memory());
    // SAFETY: the advice changes no contents.
    unsafe { libc::madvise(stack.start as *mut _, stack.len(), libc::MADV_NOHUGEPAGE) };
    protect(stack.start..stack.start + GUARD_BYTES, libc::PROT_NONE);
    stack.start..stack.end - GUARD_STEP
}

/// The memory that [`map`] sets aside for signal handlers.
pub fn spare_above(stack: &Range<usize>) -> Range<usize> {
    stack.end..stack.end + GUARD_STEP
}

/// Makes it the stack that Python runs on, and that collections scan.
pub fn adopt(stack: Range<usize>) {
    STACK.set(stack);
}

/// For a runtime that handles no faults, and so has only the count of frames to protect it.
pub fn cap_recursion() {
    RECURSION_CAP.set(STACK.with(|stack| stack.len()) / ROOMY_FRAME_BYTES);
}

/// Runs `body` on the unused stack that ends at `top`.
pub fn run_at<T>(top: usize, body: impl FnOnce() -> T) -> T {
    extern "C" fn enter(run: &mut &mut dyn FnMut()) {
        run()
    }
    let (mut body, mut result) = (Some(body), None);
    let mut run: &mut dyn FnMut() = &mut || result = body.take().map(|body| body());
    // SAFETY: the new stack is aligned and unused, and `enter` preserves the register that holds
    // the old one.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        asm!(
            "mov r12, rsp", "mov rsp, rsi", "call {}", "mov rsp, r12",
            sym enter, in("rdi") &mut run, in("rsi") top, out("r12") _, clobber_abi("C"),
        );
        #[cfg(target_arch = "aarch64")]
        asm!(
            "mov x20, sp", "mov sp, x1", "bl {}", "mov sp, x20",
            sym enter, in("x0") &mut run, in("x1") top, out("x20") _, clobber_abi("C"),
        );
    }
    result.expect("it has run")
}

/// Gives `action` the part of the stack that is in use, with the callers' registers in it.
#[inline(always)]
pub fn with_live_range(action: impl FnOnce(Range<usize>)) {
    let mut registers = [0usize; 20];
    let pointer: usize;
    // SAFETY: this only copies the registers that a callee must preserve to `registers`. Any that
    // this function has already reused are in its frame.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        asm!(
            "mov [rdi], rbx", "mov [rdi + 8], rbp", "mov [rdi + 16], r12", "mov [rdi + 24], r13",
            "mov [rdi + 32], r14", "mov [rdi + 40], r15", "mov rax, rsp",
            in("rdi") &raw mut registers, out("rax") pointer,
        );
        #[cfg(target_arch = "aarch64")]
        asm!(
            "stp x19, x20, [x0]", "stp x21, x22, [x0, 16]", "stp x23, x24, [x0, 32]",
            "stp x25, x26, [x0, 48]", "stp x27, x28, [x0, 64]", "str x29, [x0, 80]",
            "stp d8, d9, [x0, 96]", "stp d10, d11, [x0, 112]", "stp d12, d13, [x0, 128]",
            "stp d14, d15, [x0, 144]", "mov x1, sp",
            in("x0") &raw mut registers, out("x1") pointer,
        );
    }
    action(pointer..STACK.with(|stack| stack.end));
    std::hint::black_box(&registers);
}

fn protect(range: Range<usize>, access: i32) {
    // SAFETY: callers pass parts of the guard zone, and close only what holds no frame.
    unsafe { libc::mprotect(range.start as *mut _, range.len(), access) };
}

/// For the handler of a fault at `address`: whether the program can go on.
pub fn open_guard(address: usize) -> bool {
    let bottom = STACK.with(|stack| stack.start);
    let offset = address.wrapping_sub(bottom);
    let inside = (GUARD_STEP..GUARD_BYTES).contains(&offset);
    if inside {
        let start = bottom + offset / GUARD_STEP * GUARD_STEP;
        protect(start..bottom + GUARD_BYTES, libc::PROT_READ | libc::PROT_WRITE);
        GUARD_IS_OPEN.set(true);
        divert_next_entry();
    }
    inside
}

/// Closes the guard zone again once the stack has left it.
pub fn rearm_guard() {
    let bottom = STACK.with(|stack| stack.start);
    let here = &raw const bottom as usize;
    if GUARD_IS_OPEN.get() && here > bottom + GUARD_BYTES + GUARD_STEP {
        protect(bottom..bottom + GUARD_BYTES, libc::PROT_NONE);
        GUARD_IS_OPEN.set(false);
    }
}

fn is_diverted() -> bool {
    STATE.with(|state| state.depth_left < -DIVERSION / 2)
}

/// Makes the next function entry call `recursion_overflow`. Signal handlers use it.
pub fn divert_next_entry() {
    if !is_diverted() {
        STATE.with(|state| state.depth_left -= DIVERSION);
    }
}

pub fn end_diversion() {
    if is_diverted() {
        STATE.with(|state| state.depth_left += DIVERSION);
    }
}

/// Counts as one Python frame while `body` runs.
#[inline(always)]
pub fn as_frame<T>(body: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
    count_frames(1);
    let outcome = if STATE.with(|state| state.depth_left < 0) { Err(overflow()) } else { body() };
    count_frames(-1);
    outcome
}

/// Counts frames in or out, and leaves it to the next entry to notice an overflow.
#[inline(always)]
pub fn count_frames(frames: isize) {
    STATE.with(|state| state.depth_left -= frames);
}

#[cold]
fn overflow() -> Raised {
    end_diversion();
    match signals::check_interrupt() {
        Ok(()) => raised!(RecursionError, "maximum recursion depth exceeded"),
        Err(interrupted) => interrupted,
    }
}

/// One level of recursion in the runtime, until it is dropped.
pub struct Level(());

impl Drop for Level {
    #[inline(always)]
    fn drop(&mut self) {
        LEVELS.with(|levels| *levels -= 1);
    }
}

/// For Rust that recurses over the program's data: `let _level = descend(" in comparison")?`.
/// The functions of [`protocol`] already do this.
#[inline(always)]
pub fn descend(doing: &'static str) -> Outcome<Level> {
    if LEVELS.get() >= MOST_LEVELS {
        check_depth(doing)?;
    }
    LEVELS.with(|levels| *levels += 1);
    Ok(Level(()))
}

#[cold]
fn check_depth(doing: &str) -> Outcome<()> {
    // A call of a class or of a bound method takes levels, and counts as frames too.
    let frames = depth();
    let here = &raw const frames as usize;
    let is_near_end = here < STACK.with(|stack| stack.start) + 2 * GUARD_BYTES;
    if is_near_end || LEVELS.get() >= MOST_LEVELS + LEVELS_IN_FRAME * frames {
        return raise!(RecursionError, "maximum recursion depth exceeded{doing}");
    }
    Ok(())
}

/// How many Python frames there are.
pub fn depth() -> usize {
    let left = STATE.with(|state| state.depth_left) + if is_diverted() { DIVERSION } else { 0 };
    (recursion_limit() as isize - left) as usize
}

pub fn recursion_limit() -> usize {
    RECURSION_LIMIT.get()
}

/// Raises what `sys.setrecursionlimit` does.
pub fn set_recursion_limit(limit: isize) -> Outcome<()> {
    if i32::try_from(limit).is_err() {
        return raise!(OverflowError, "Python int too large to convert to C int");
    } else if limit < 1 {
        return raise!(ValueError, "recursion limit must be greater or equal than 1");
    }
    signals::check()?;
    end_diversion();
    let (depth, limit) = (depth() as isize, limit.min(RECURSION_CAP.get() as isize));
    if depth >= limit {
        return raise!(
            RecursionError,
            "cannot set the recursion limit to {limit} at the recursion depth {depth}: \
             the limit is too low"
        );
    }
    crate::model::frames::shift(depth as usize, limit - recursion_limit() as isize);
    RECURSION_LIMIT.set(limit as usize);
    STATE.with(|state| state.depth_left = limit - depth);
    Ok(())
}

routines! {
    fn recursion_overflow() -> Outcome {
        Err(overflow())
    }
}
