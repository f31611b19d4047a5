//! A growable array whose items the collector sees.

use std::cell::Cell;
use std::ops::Range;
use std::ptr::{self, NonNull};

use super::{
    Contents, allocate, allocator, try_allocate_to_fill, write_barrier, write_barrier_range,
};
use crate::prelude::*;

/// Lives on the stack or in an object, and is laid out as the fields of a `list`. Storage that it
/// outgrows is left to the collector, so a slice of it stays readable whatever happens.
#[repr(C)]
pub struct Buffer<T = Value> {
    length: Cell<usize>,
    items: Field<*mut T>,
    capacity: Cell<usize>,
}

impl<T: Copy> Buffer<T> {
    pub const fn new() -> Self {
        Buffer { length: Cell::new(0), items: Field::new(ptr::null_mut()), capacity: Cell::new(0) }
    }

    #[inline]
    pub fn with_capacity(capacity: usize) -> Self {
        if capacity == 0 {
            return Buffer::new();
        }
        let items = allocate(capacity.saturating_mul(size_of::<T>()), Contents::Scanned);
        let items = Field::new(items.as_ptr().cast());
        Buffer { length: Cell::new(0), items, capacity: Cell::new(capacity) }
    }

    /// # Safety
    /// `storage` is in a scanned allocation, and has room for `capacity` items.
    #[inline(always)]
    pub unsafe fn over(storage: *mut T, capacity: usize) -> Self {
        Buffer { length: Cell::new(0), items: Field::new(storage), capacity: Cell::new(capacity) }
    }

    /// Raises `MemoryError`.
    ///
    /// # Safety
    /// `fill` writes `length` items, and does not allocate.
    #[inline(always)]
    pub unsafe fn try_filled(length: usize, fill: impl FnOnce(*mut T)) -> Outcome<Self> {
        let buffer = Buffer::with_room(length, length)?;
        fill(buffer.as_ptr());
        buffer.length.set(length);
        Ok(buffer)
    }

    /// The caller writes the first `filled` items at once. New storage needs no barrier.
    #[inline(never)]
    fn with_room(capacity: usize, filled: usize) -> Outcome<Self> {
        if capacity == 0 {
            return Ok(Buffer::new());
        }
        let [bytes, filled] = [capacity, filled].map(|count| count.saturating_mul(size_of::<T>()));
        // SAFETY: it is scanned, and has that much room.
        Ok(unsafe { Buffer::over(try_allocate_to_fill(bytes, filled)?.as_ptr().cast(), capacity) })
    }

    pub fn from_slice(items: &[T]) -> Self {
        // SAFETY: it copies that many.
        unsafe {
            Buffer::try_filled(items.len(), |to: *mut T| {
                to.copy_from_nonoverlapping(items.as_ptr(), items.len())
            })
        }
        .unwrap_or_else(|_| crate::exceptions::out_of_memory())
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.length.get()
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline(always)]
    pub fn capacity(&self) -> usize {
        self.capacity.get()
    }

    #[inline(always)]
    pub fn as_ptr(&self) -> *mut T {
        NonNull::new(self.items.get()).unwrap_or(NonNull::dangling()).as_ptr()
    }

    /// Must not be held while the buffer may change, as it may when Python code can reach it.
    #[inline(always)]
    pub fn as_slice<'a>(&self) -> &'a [T] {
        // SAFETY: the first `length` items are initialised, and the slice keeps them alive.
        unsafe { std::slice::from_raw_parts(self.as_ptr(), self.len()) }
    }

    /// The items, each of which may change while it is shared. The buffer must keep its length.
    #[inline(always)]
    pub fn fields<'a>(&self) -> &'a [Field<T>] {
        // SAFETY: a field is laid out as its contents, and the slice keeps them alive.
        unsafe { std::slice::from_raw_parts(self.as_ptr().cast(), self.len()) }
    }

    /// `change` must not run Python code, nor reach the buffer.
    #[inline(always)]
    fn with_items<R>(&self, change: impl FnOnce(&mut [T]) -> R) -> R {
        // SAFETY: the items are initialised, and nothing else reads them meanwhile.
        change(unsafe { std::slice::from_raw_parts_mut(self.as_ptr(), self.len()) })
    }

    /// `change` must not allocate, nor reach the buffer.
    #[inline(always)]
    pub fn edit(&self, range: Range<usize>, change: impl FnOnce(&mut [T])) {
        self.with_items(|items| {
            let part = &mut items[range];
            change(part);
            write_barrier_range(part.as_ptr(), part.len());
        })
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Option<T> {
        // SAFETY: the index is in bounds.
        (index < self.len()).then(|| unsafe { self.get_unchecked(index) })
    }

    /// # Safety
    /// The index is in bounds.
    #[inline(always)]
    pub unsafe fn get_unchecked(&self, index: usize) -> T {
        // SAFETY: the caller's promise.
        unsafe { self.items.get().add(index).read() }
    }

    #[inline(always)]
    pub fn set(&self, index: usize, item: T) {
        assert!(index < self.len());
        self.store(index, item);
    }

    #[inline(always)]
    fn store(&self, index: usize, item: T) {
        // SAFETY: callers keep `index` below the capacity.
        let place = unsafe { self.items.get().add(index) };
        // SAFETY: as above.
        unsafe { place.write(item) };
        if size_of::<T>() <= 8 { write_barrier(place) } else { write_barrier_range(place, 1) }
    }

    #[inline(always)]
    pub fn push(&self, item: T) {
        let length = self.len();
        self.reserve(1);
        self.store(length, item);
        self.length.set(length + 1);
    }

    /// Raises `MemoryError`.
    #[inline(always)]
    pub fn try_push(&self, item: T) -> Outcome<()> {
        if self.len() == self.capacity() {
            self.try_reserve(1)?;
        }
        Ok(self.push(item))
    }

    #[inline]
    pub fn pop(&self) -> Option<T> {
        let last = self.len().checked_sub(1)?;
        let item = self.get(last);
        // SAFETY: the index is in bounds. Clearing it keeps nothing alive.
        unsafe { self.items.get().add(last).write_bytes(0, 1) };
        self.length.set(last);
        item
    }

    #[inline]
    pub fn extend_from_slice(&self, items: &[T]) {
        self.reserve(items.len());
        // SAFETY: there is room, beyond every item that `items` could be.
        let end = unsafe { self.as_ptr().add(self.len()) };
        // SAFETY: as above.
        unsafe { ptr::copy_nonoverlapping(items.as_ptr(), end, items.len()) };
        write_barrier_range(end, items.len());
        self.length.set(self.len() + items.len());
    }

    /// Appends as many as there is room for. `items` must not allocate, nor reach the buffer.
    #[inline(always)]
    pub fn extend_within_capacity(&self, items: impl Iterator<Item = T>) {
        let (end, mut count) = (self.as_ptr().wrapping_add(self.len()), 0);
        for item in items.take(self.capacity() - self.len()) {
            // SAFETY: there is room, and the barrier follows.
            unsafe { end.add(count).write(item) };
            count += 1;
        }
        write_barrier_range(end, count);
        self.length.set(self.len() + count);
    }

    /// Clears the items dropped, so that they keep nothing alive.
    #[inline]
    pub fn truncate(&self, length: usize) {
        if length < self.len() {
            // SAFETY: the range is in bounds.
            unsafe { self.items.get().add(length).write_bytes(0, self.len() - length) };
            self.length.set(length);
        }
    }

    /// Drops the first `count` items without moving the others.
    #[inline]
    pub fn drop_front(&self, count: usize) {
        assert!(count < self.len());
        // SAFETY: the range is in bounds, and a pointer into storage keeps all of it alive.
        unsafe {
            self.items.get().write_bytes(0, count);
            self.items.set(self.items.get().add(count));
        }
        self.length.set(self.len() - count);
        self.capacity.set(self.capacity() - count);
    }

    /// # Safety
    /// The first `length` items are initialised, and their barriers have run.
    #[inline(always)]
    pub unsafe fn set_len(&self, length: usize) {
        self.length.set(length);
    }

    /// Leaves it empty.
    pub fn take(&self) -> Self {
        self.replace(Buffer::new())
    }

    pub fn replace(&self, other: Self) -> Self {
        Buffer {
            length: Cell::new(self.length.replace(other.len())),
            items: Field::new(self.items.replace(other.items.get())),
            capacity: Cell::new(self.capacity.replace(other.capacity())),
        }
    }

    #[inline(always)]
    pub fn reserve(&self, more: usize) {
        if more > self.capacity() - self.len() {
            self.grow_or_end(more);
        }
    }

    #[cold]
    #[inline(never)]
    fn grow_or_end(&self, more: usize) {
        self.grow(more).unwrap_or_else(|_| crate::exceptions::out_of_memory());
    }

    /// For an amount that the program chose: raises `MemoryError`.
    #[inline(never)]
    pub fn try_reserve(&self, more: usize) -> Outcome<()> {
        if more > self.capacity() - self.len() { self.grow(more) } else { Ok(()) }
    }

    #[inline(always)]
    fn grow(&self, more: usize) -> Outcome<()> {
        let old = self.capacity();
        let geometric = if old < 1024 { (old * 2).max(4) } else { old + old / 2 };
        let capacity = self.len().saturating_add(more).max(geometric);
        let bytes = capacity.saturating_mul(size_of::<T>());
        if old < 1024 || allocator::lengthen(self.items.get() as usize, bytes).is_none() {
            let items = try_allocate_to_fill(bytes, size_of_val(self.as_slice()))?.as_ptr().cast();
            if old != 0 {
                // SAFETY: the new storage is larger, and needs no barrier.
                unsafe { ptr::copy_nonoverlapping(self.as_ptr(), items, self.len()) };
            }
            self.items.set(items);
        }
        self.capacity.set(capacity);
        Ok(())
    }
}

impl Buffer {
    /// Gives the item that was there.
    #[inline(always)]
    pub fn replace_with_none(&self, index: usize) -> Value {
        assert!(index < self.len());
        // SAFETY: the index is in bounds, and `None` needs no barrier.
        unsafe { self.items.get().add(index).replace(Value::NONE) }
    }
}

impl Buffer<Value> {
    /// Moves a run of items to a place apart from it, and leaves `None` where it was.
    #[inline(always)]
    pub fn move_within(&self, from: usize, to: usize, count: usize) {
        assert!(from.max(to) + count <= self.len() && from.abs_diff(to) >= count);
        // SAFETY: both runs are in bounds, and they are apart.
        unsafe {
            let (from, to) = (self.items.get().add(from), self.items.get().add(to));
            super::copying::copy(std::slice::from_raw_parts(from, count), to);
            std::slice::from_raw_parts_mut(from, count).fill(Value::NONE);
            if count == 1 { write_barrier(to) } else { write_barrier_range(to, count) }
        }
    }
}

impl Buffer<usize> {
    /// Numbers need no barrier. `change` must not run Python code, nor reach the buffer.
    #[inline(always)]
    pub fn with_numbers<R>(&self, change: impl FnOnce(&mut [usize]) -> R) -> R {
        self.with_items(change)
    }
}

impl<T: Copy> Default for Buffer<T> {
    fn default() -> Self {
        Buffer::new()
    }
}

impl<T: Copy> FromIterator<T> for Buffer<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let items = items.into_iter();
        let buffer = Buffer::with_capacity(items.size_hint().0);
        items.for_each(|item| buffer.push(item));
        buffer
    }
}
