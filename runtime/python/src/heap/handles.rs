//! Typed pointers to objects, fields with a write barrier, and static roots.

use std::cell::Cell;
use std::ops::Deref;
use std::ptr::NonNull;

use super::{Contents, allocate, write_barrier};
use crate::prelude::*;
use crate::state::Global;

/// The layout of a builtin class's instances.
///
/// # Safety
/// The type is `repr(C)` and starts with a [`Header`], and every object of the class has it.
pub unsafe trait Object: 'static {
    const CLASS: BuiltinClass;
    const HEADER: Header = Header { class: Self::CLASS as u32, aux: 0 };
}

/// Declares that a `repr(C)` structure that starts with a header is the layout of a class, or of
/// several: `layout!(SetObject, Set | FrozenSet)`.
macro_rules! layout {
    ($type:ty, $class:ident) => {
        const _: () = assert!(std::mem::offset_of!($type, header) == 0);

        #[allow(unsafe_code, reason = "the assertion above checks what can be checked")]
        // SAFETY: it starts with a header, and only its own module makes objects of the class.
        unsafe impl $crate::heap::Object for $type {
            const CLASS: $crate::prelude::BuiltinClass = $crate::prelude::BuiltinClass::$class;
        }
    };
    ($type:ty, $first:ident $(| $class:ident)+) => {
        const _: () = assert!(std::mem::offset_of!($type, header) == 0);

        impl Cast for Gc<$type> {
            const CLASS: BuiltinClass = BuiltinClass::$first;

            #[allow(unsafe_code, reason = "the assertion above checks what can be checked")]
            #[inline(always)]
            fn exactly(value: Value) -> Option<Self> {
                let class = value.header()?.class;
                let fits = class == BuiltinClass::$first as u32
                    $(|| class == BuiltinClass::$class as u32)+;
                // SAFETY: only its own module makes objects of these classes.
                fits.then(|| unsafe { Gc::from_value(value) })
            }
        }

        impl From<Gc<$type>> for Value {
            #[inline(always)]
            fn from(object: Gc<$type>) -> Value {
                Value::from_bits(object.raw() as u64)
            }
        }
    };
}
pub(crate) use layout;

/// A pointer to an object in the heap or in static data. `==` is identity.
#[repr(transparent)]
pub struct Gc<T>(NonNull<T>);

impl<T> Gc<T> {
    /// Moves `object` to the heap.
    #[inline(always)]
    pub fn allocate(object: T) -> Gc<T> {
        Gc::allocate_with_tail(object, 0, Contents::Scanned)
    }

    /// Leaves room for `tail` more bytes after the object.
    #[inline(always)]
    pub fn allocate_with_tail(object: T, tail: usize, contents: Contents) -> Gc<T> {
        const { assert!(!std::mem::needs_drop::<T>() && align_of::<T>() <= 8) };
        let address = allocate(size_of::<T>() + tail, contents).cast::<T>();
        // SAFETY: the allocation is large enough, aligned and unshared.
        unsafe { address.write(object) };
        Gc(address)
    }

    /// Allocates an object together with a copy of `items`, which `make` is given.
    #[inline(always)]
    pub fn allocate_with_items<Item: Copy + 'static>(
        items: &[Item],
        make: impl FnOnce(&'static [Item]) -> T,
    ) -> Gc<T> {
        const { assert!(align_of::<Item>() <= align_of::<T>()) };
        const { assert!(!std::mem::needs_drop::<T>() && align_of::<T>() <= 8) };
        let object: Gc<T> =
            Gc(allocate(size_of::<T>() + size_of_val(items), Contents::Scanned).cast());
        // SAFETY: the allocation has room for both, and a reference into it keeps it alive.
        unsafe {
            object.tail::<Item>().copy_from_nonoverlapping(items.as_ptr(), items.len());
            object.raw().write(make(std::slice::from_raw_parts(object.tail(), items.len())));
        }
        object
    }

    /// A reference keeps the object alive wherever a `Gc` would.
    #[inline(always)]
    pub fn as_static(self) -> &'static T {
        // SAFETY: the collector follows it as it does any pointer.
        unsafe { self.0.as_ref() }
    }

    /// For `__init__`: gives the object the contents of another. No reference into it may be held.
    pub fn overwrite(self, other: Gc<T>) {
        // SAFETY: both are of this type, and nothing in the heap is ever dropped.
        unsafe { self.raw().copy_from(other.raw(), 1) };
        super::write_barrier_range(self.raw(), 1);
    }

    /// # Safety
    /// `address` is that of a `T` in the heap or in static data.
    #[inline(always)]
    pub const unsafe fn from_raw(address: *const T) -> Gc<T> {
        // SAFETY: the address of an object is not null.
        Gc(unsafe { NonNull::new_unchecked(address.cast_mut()) })
    }

    /// # Safety
    /// `value` is an object with the layout `T`.
    #[inline(always)]
    pub unsafe fn from_value(value: Value) -> Gc<T> {
        // SAFETY: the caller's promise.
        unsafe { Gc::from_raw(value.bits() as *const T) }
    }

    #[inline(always)]
    pub const fn raw(self) -> *mut T {
        self.0.as_ptr()
    }

    /// The address just after the object.
    #[inline(always)]
    pub fn tail<Item>(self) -> *mut Item {
        self.raw().wrapping_add(1).cast()
    }
}

impl<T> Clone for Gc<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Gc<T> {}

impl<T> PartialEq for Gc<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for Gc<T> {}

impl<T> Deref for Gc<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: the collector keeps whatever the stack points into.
        unsafe { self.0.as_ref() }
    }
}

impl<T: Object> From<Gc<T>> for Value {
    #[inline(always)]
    fn from(object: Gc<T>) -> Value {
        Value::from_bits(object.raw() as u64)
    }
}

impl<T: Object> Cast for Gc<T> {
    const CLASS: BuiltinClass = T::CLASS;

    #[inline(always)]
    fn exactly(value: Value) -> Option<Gc<T>> {
        // SAFETY: every object of the class has this layout.
        (value.header()?.class == T::CLASS as u32).then(|| unsafe { Gc::from_value(value) })
    }
}

/// Moves something that points to nothing in the heap there, whatever its alignment. It is never
/// dropped, and the reference keeps it alive.
pub fn hold_opaque<T>(contents: T) -> &'static T {
    let room = allocate(size_of::<T>() + align_of::<T>(), Contents::PointerFree);
    // SAFETY: the allocation has room for it, once aligned.
    unsafe {
        let place = room.add(room.align_offset(align_of::<T>())).cast::<T>();
        place.write(contents);
        place.as_ref()
    }
}

/// A mutable field that may hold pointers. Numbers need only a [`Cell`].
#[repr(transparent)]
#[derive(Default)]
pub struct Field<T>(Cell<T>);

impl<T: Copy> Field<T> {
    pub const fn new(value: T) -> Self {
        Field(Cell::new(value))
    }

    #[inline(always)]
    pub fn get(&self) -> T {
        self.0.get()
    }

    #[inline(always)]
    pub fn set(&self, value: T) {
        self.0.set(value);
        if size_of::<T>() <= 8 {
            write_barrier(self);
        } else {
            super::write_barrier_range(self, 1);
        }
    }

    #[inline(always)]
    pub fn replace(&self, value: T) -> T {
        let old = self.get();
        self.set(value);
        old
    }

    /// Runs no barrier, so `action` must store no new pointer. Nor may it run Python code.
    #[inline(always)]
    pub fn with<R>(&self, action: impl FnOnce(&mut T) -> R) -> R {
        // SAFETY: there is one thread, and `action` does not reach the field again.
        action(unsafe { &mut *self.0.as_ptr() })
    }
}

/// A static that keeps what it holds alive: `static CACHE: Root<Dict> = Root::new();`.
pub struct Root<T> {
    contents: Global<Option<T>>,
    registered: Global<bool>,
}

/// The start and size in bytes of each root that has been set.
pub(super) static ROOTS: Global<Vec<(usize, usize)>> = Global::new(Vec::new());

impl<T: Copy> Root<T> {
    pub const fn new() -> Self {
        Root { contents: Global::new(None), registered: Global::new(false) }
    }

    #[inline(always)]
    pub fn get(&self) -> Option<T> {
        self.contents.get()
    }

    pub fn set(&'static self, value: T) {
        if !self.registered.get() {
            self.registered.set(true);
            add_roots(self.contents.as_ptr(), 1);
        }
        self.contents.set(Some(value));
    }

    #[inline(always)]
    pub fn get_or_init(&'static self, make: impl FnOnce() -> T) -> T {
        self.get().unwrap_or_else(|| self.initialise(make))
    }

    #[cold]
    fn initialise(&'static self, make: impl FnOnce() -> T) -> T {
        let value = make();
        self.set(value);
        value
    }
}

impl<T: Copy> Default for Root<T> {
    fn default() -> Self {
        Root::new()
    }
}

/// Has every collection scan `count` items of static data.
pub fn add_roots<T>(start: *const T, count: usize) {
    ROOTS.with(|roots| roots.push((start as usize, count * size_of::<T>())));
}
