//! The memory of dynamic sequences.
//!
//! A sequence is a prefix of a buffer. The longest can grow in place, since the others do not see
//! past their own ends, so appending takes constant time on average.
//!
//! Buffers count their users, but not the values in a method's registers. The worker holds each
//! new buffer, and each that a variable lets go of, until the method is over.

use std::alloc::{self, Layout};
use std::ptr::{self, NonNull};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{AcqRel, Relaxed};

use davit_diderot_abi::{Format, Held, Sequence, VECTOR_BYTES};

use crate::values;

/// It comes just before the elements.
#[repr(C, align(16))]
struct Header {
    users: AtomicUsize,
    filled: AtomicUsize,
    capacity: usize,
}

/// One use of a buffer, by the address of its elements.
pub struct Buffer(NonNull<u8>);

// SAFETY: the header is atomic, and each byte of the elements is written once, by its claimant.
unsafe impl Send for Buffer {}
// SAFETY: as above.
unsafe impl Sync for Buffer {}

impl Buffer {
    /// The caller is to write the `filled` bytes.
    fn new(filled: usize, capacity: usize) -> Buffer {
        let header = Header { users: 1.into(), filled: filled.into(), capacity };
        // SAFETY: the layout has room for the header, and davit's allocator never gives null.
        unsafe {
            let start = alloc::alloc_zeroed(layout(capacity)).cast::<Header>();
            start.write(header);
            Buffer(NonNull::new(start.add(1).cast()).expect("it follows the header"))
        }
    }

    /// A sequence whose elements have these components, and the use that keeps it.
    pub fn unpacked(format: &Format, packed: &[u8]) -> (Sequence, Buffer) {
        let length = packed.len() / (format.components() * format.scalar.bytes());
        let bytes = length * format.bytes();
        let buffer = Buffer::new(bytes, bytes);
        // SAFETY: the buffer is new, and has so many bytes.
        let room = unsafe { std::slice::from_raw_parts_mut(buffer.elements(), bytes) };
        values::unpack(format, packed, room);
        (Sequence { elements: buffer.elements(), length }, buffer)
    }

    /// # Safety
    /// `elements` is null or belongs to a buffer that has a user.
    pub unsafe fn share(elements: *mut u8) -> Option<Buffer> {
        let buffer = Buffer(NonNull::new(elements)?);
        buffer.header().users.fetch_add(1, Relaxed);
        Some(buffer)
    }

    fn elements(&self) -> *mut u8 {
        self.0.as_ptr()
    }

    fn header(&self) -> &Header {
        // SAFETY: this use keeps the buffer alive.
        unsafe { &*header(self.elements()) }
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        if self.header().users.fetch_sub(1, AcqRel) == 1 {
            // SAFETY: that was the last use.
            unsafe {
                alloc::dealloc(header(self.elements()).cast(), layout(self.header().capacity))
            };
        }
    }
}

fn header(elements: *mut u8) -> *mut Header {
    elements.cast::<Header>().wrapping_sub(1)
}

fn layout(capacity: usize) -> Layout {
    Layout::from_size_align(size_of::<Header>() + capacity, VECTOR_BYTES)
        .expect("it fits in memory")
}

/// Makes the variables at `offsets` users of their present values, and gives up their old uses.
///
/// # Safety
/// `record` has a [`Held`] at each offset.
pub unsafe fn keep(record: *mut u8, offsets: &[usize], released: &mut Vec<Buffer>) {
    for &offset in offsets {
        // SAFETY: the caller's promise.
        let held = unsafe { &mut *record.add(offset).cast::<Held>() };
        if held.counted != held.value.elements {
            // SAFETY: whatever gave the variable its value is still a user of it.
            std::mem::forget(unsafe { Buffer::share(held.value.elements) });
            released.extend(NonNull::new(held.counted).map(Buffer));
            held.counted = held.value.elements;
        }
    }
}

/// Gives up the uses of a record that is about to go.
///
/// # Safety
/// As for [`keep`].
pub unsafe fn discard(record: *mut u8, offsets: &[usize]) {
    for &offset in offsets {
        // SAFETY: the caller's promise.
        let held = unsafe { &mut *record.add(offset).cast::<Held>() };
        drop(NonNull::new(std::mem::replace(&mut held.counted, ptr::null_mut())).map(Buffer));
    }
}

/// Appends bytes to a sequence, in place if it is the longest in its buffer. Gives the elements of
/// the result, and adds any new buffer to `held`.
///
/// # Safety
/// The first two are a sequence, and `more` has that many bytes.
#[inline]
pub unsafe fn join(
    mut elements: *mut u8,
    bytes: usize,
    more: *const u8,
    more_bytes: usize,
    held: &mut Vec<Buffer>,
) -> *mut u8 {
    let total = bytes + more_bytes;
    let claim = |header: &Header| {
        total <= header.capacity
            && header.filled.compare_exchange(bytes, total, Relaxed, Relaxed).is_ok()
    };
    // SAFETY: the bytes that are written are newly claimed or newly allocated.
    unsafe {
        if more_bytes > 0 && (elements.is_null() || !claim(&*header(elements))) {
            let buffer = Buffer::new(total, total.max(2 * bytes));
            buffer.elements().copy_from_nonoverlapping(elements, bytes);
            elements = buffer.elements();
            held.push(buffer);
        }
        elements.add(bytes).copy_from_nonoverlapping(more, more_bytes);
    }
    elements
}
