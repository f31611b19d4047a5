//! The table behind a `set` or a `frozenset`.
//!
//! A set iterates in the order of its slots, and programs print sets of numbers. So the probe
//! sequence, the sizes and the moments of growth are all CPython's.

mod algebra;
pub mod methods;

use std::cell::Cell;

pub use self::algebra::compare_by_inclusion;
use super::{header, items};
use crate::heap::Contents;
use crate::prelude::*;
use crate::state::Global;

const SMALLEST: usize = 8;
/// How many neighbours of a slot are tried before the probe jumps.
const NEIGHBOURS: usize = 9;

#[repr(C)]
pub struct SetObject {
    header: Header,
    length: Cell<usize>,
    slots: Field<*mut Slot>,
    /// The number of slots, which is a power of two, less one.
    mask: Cell<usize>,
    /// The slots that hold an element or once did.
    filled: Cell<usize>,
    /// For a `set`, the slot where `pop` looks first. For a `frozenset`, its hash or 0.
    memo: Cell<usize>,
}

pub type Set = Gc<SetObject>;

heap::layout!(SetObject, Set | FrozenSet);

#[derive(Clone, Copy)]
struct Slot {
    key: Option<Value>,
    hash: i64,
}

impl Slot {
    const UNUSED: Slot = Slot { key: None, hash: 0 };
    const VACATED: Slot = Slot { key: None, hash: -1 };
}

/// Shared by the sets that have never had an element, and never written.
static NO_SLOTS: Global<[Slot; SMALLEST]> = Global::new([Slot::UNUSED; SMALLEST]);

#[derive(Clone, Copy)]
struct Element {
    key: Value,
    hash: i64,
}

impl Element {
    #[inline(always)]
    fn of(key: Value) -> Outcome<Element> {
        Ok(Element { key, hash: items::hash_as(key, &"set element")? })
    }

    /// A `set` is unhashable, but may be looked for as the `frozenset` that it equals.
    #[inline(always)]
    fn sought(key: Value) -> Outcome<Element> {
        Element::of(key).or_else(|raised| {
            let Some(set) = key.cast::<Set>() else { return Err(raised) };
            crate::exceptions::catch_only(raised, BuiltinClass::TypeError)?;
            Ok(Element { key, hash: set.content_hash() })
        })
    }
}

/// The outcome of a search: the slot that holds the element, or the one where it belongs.
type Place = Result<usize, usize>;

impl Set {
    /// `class` is `set` or `frozenset`.
    pub fn new(class: BuiltinClass) -> Set {
        Gc::allocate(SetObject {
            header: header(class),
            length: Cell::new(0),
            slots: Field::new(NO_SLOTS.as_ptr().cast()),
            mask: Cell::new(SMALLEST - 1),
            filled: Cell::new(0),
            memo: Cell::new(0),
        })
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.length.get()
    }

    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// In bytes.
    pub fn table_size(self) -> usize {
        size_of_val(self.table())
    }

    pub fn is_mutable(self) -> bool {
        self.header.class == BuiltinClass::Set as u32
    }

    fn class(self) -> BuiltinClass {
        if self.is_mutable() { BuiltinClass::Set } else { BuiltinClass::FrozenSet }
    }

    #[inline(always)]
    pub fn add_key(self, key: Value) -> Outcome<()> {
        self.insert(Element::of(key)?)
    }

    #[inline(always)]
    pub fn contains(self, key: Value) -> Outcome<bool> {
        self.has(Element::sought(key)?)
    }

    /// Gives whether it was there.
    pub fn discard(self, key: Value) -> Outcome<bool> {
        self.remove(Element::sought(key)?)
    }

    pub fn pop(self) -> Option<Value> {
        let after = self.element_from(self.memo.get() & self.mask.get());
        let (at, element) = after.or_else(|| self.element_from(0))?;
        self.vacate(at);
        self.memo.set(at + 1);
        Some(element.key)
    }

    pub fn clear(self) {
        self.become_like(Set::new(BuiltinClass::Set));
    }

    /// The elements in order. It stays safe if the set changes meanwhile.
    pub fn iter(self) -> impl Iterator<Item = Value> {
        self.elements().map(|element| element.key)
    }

    fn elements(self) -> impl Iterator<Item = Element> {
        let mut next = 0;
        std::iter::from_fn(move || {
            let (at, element) = self.element_from(next)?;
            next = at + 1;
            Some(element)
        })
    }

    #[inline(always)]
    fn element_from(self, start: usize) -> Option<(usize, Element)> {
        (start..self.mask.get() + 1).find_map(|at| {
            let Slot { key, hash } = self.slot(at);
            Some((at, Element { key: key?, hash }))
        })
    }

    /// Takes over the table of `other`, which is not used again.
    fn become_like(self, other: Set) {
        self.slots.set(other.slots.get());
        self.mask.set(other.mask.get());
        self.length.set(other.len());
        self.filled.set(other.filled.get());
    }

    /// Does not depend on the order of the elements.
    fn content_hash(self) -> i64 {
        let scatter = |hash: u64| (hash ^ 89_869_747 ^ hash << 16).wrapping_mul(3_644_798_167);
        let size = (self.len() as u64 + 1).wrapping_mul(1_927_868_237);
        let all = self.elements().fold(size, |all, element| all ^ scatter(element.hash as u64));
        match (all ^ all >> 11 ^ all >> 25).wrapping_mul(69_069).wrapping_add(907_133_923) {
            u64::MAX => 590_923_713,
            hash => hash as i64,
        }
    }

    #[inline(always)]
    fn slot(self, at: usize) -> Slot {
        debug_assert!(at <= self.mask.get());
        // SAFETY: every slot number is masked or compared with the mask.
        unsafe { self.slots.get().add(at).read() }
    }

    #[inline(always)]
    fn put(self, at: usize, Element { key, hash }: Element) {
        debug_assert!(at <= self.mask.get());
        let place = self.slots.get().wrapping_add(at);
        // SAFETY: as for `slot`; the set has its own table by now.
        unsafe {
            place.write(Slot { key: Some(key), hash });
            heap::write_barrier(&raw const (*place).key);
        }
    }

    fn vacate(self, at: usize) {
        // SAFETY: an element was found there.
        unsafe { self.slots.get().add(at).write(Slot::VACATED) };
        self.length.set(self.len() - 1);
    }

    /// Visits the slots where `hash` may be, until `visit` gives something.
    #[inline(always)]
    fn probe<R>(self, hash: i64, mut visit: impl FnMut(usize, Slot) -> Option<R>) -> R {
        let (mask, mut unused_bits) = (self.mask.get(), hash as usize);
        let mut start = unused_bits & mask;
        loop {
            let last = if start + NEIGHBOURS <= mask { start + NEIGHBOURS } else { start };
            for at in start..last + 1 {
                if let Some(result) = visit(at, self.slot(at)) {
                    return result;
                }
            }
            unused_bits >>= 5;
            start = (start * 5 + 1).wrapping_add(unused_bits) & mask;
        }
    }

    /// Finds the first key with this hash that is accepted. If `accept` changes the set, it must
    /// accept.
    #[inline(always)]
    fn search(self, hash: i64, mut accept: impl FnMut(usize, Value) -> bool) -> Place {
        let mut vacated = None;
        self.probe(hash, |at, slot| match slot.key {
            Some(key) => (slot.hash == hash && accept(at, key)).then_some(Ok(at)),
            None if slot.hash == Slot::UNUSED.hash => Some(Err(vacated.unwrap_or(at))),
            None => {
                vacated = Some(at);
                None
            }
        })
    }

    #[inline(always)]
    fn find(self, element: Element) -> Outcome<Place> {
        let mut other = element.key;
        let place = self.search(element.hash, |_, key| {
            other = key;
            true
        });
        match items::is_plainly_equal(other, element.key) {
            true => Ok(place),
            false => self.find_by_comparing(element),
        }
    }

    /// Starts again whenever `__eq__` changes the set.
    #[inline(never)]
    fn find_by_comparing(self, element: Element) -> Outcome<Place> {
        loop {
            let shape = || (self.slots.get(), self.filled.get(), self.len());
            let (before, mut verdict, mut is_changed) = (shape(), Ok(false), false);
            let place = self.search(element.hash, |at, other| {
                verdict = protocol::equal(other, element.key);
                is_changed = shape() != before || self.slot(at).key != Some(other);
                is_changed || !matches!(verdict, Ok(false))
            });
            verdict?;
            if !is_changed {
                return Ok(place);
            }
        }
    }

    #[inline(always)]
    fn has(self, element: Element) -> Outcome<bool> {
        Ok(self.find(element)?.is_ok())
    }

    fn remove(self, element: Element) -> Outcome<bool> {
        Ok(self.find(element)?.map(|at| self.vacate(at)).is_ok())
    }

    #[inline]
    fn insert(self, element: Element) -> Outcome<()> {
        let Err(at) = self.find(element)? else { return Ok(()) };
        self.own_table();
        let was_unused = self.slot(at).hash == Slot::UNUSED.hash;
        self.put(at, element);
        self.length.set(self.len() + 1);
        self.filled.set(self.filled.get() + usize::from(was_unused));
        if was_unused && self.would_be_crowded(0) {
            self.resize_to_fit();
        }
        Ok(())
    }

    #[inline(always)]
    fn own_table(self) {
        if self.slots.get() == NO_SLOTS.as_ptr().cast() {
            let table = heap::allocate(size_of::<[Slot; SMALLEST]>(), Contents::Scanned);
            self.slots.set(table.as_ptr().cast());
        }
    }

    fn would_be_crowded(self, more: usize) -> bool {
        (self.filled.get() + more) * 5 >= self.mask.get() * 3
    }

    fn reserve(self, more: usize) {
        if self.would_be_crowded(more) {
            self.resize((self.len() + more) * 2);
        }
    }

    fn resize_to_fit(self) {
        self.resize(self.len() * if self.len() > 50_000 { 2 } else { 4 });
    }

    /// Moves to a table of more than `least` slots.
    #[inline(never)]
    fn resize(self, least: usize) {
        let size = (least + 1).next_power_of_two().max(SMALLEST);
        let new = heap::allocate(size * size_of::<Slot>(), Contents::Scanned);
        let old = self.table();
        self.slots.set(new.as_ptr().cast());
        self.mask.set(size - 1);
        self.filled.set(self.len());
        self.place_all(old);
    }

    fn table<'a>(self) -> &'a [Slot] {
        // SAFETY: the table has this many slots, and the slice keeps it alive.
        unsafe { std::slice::from_raw_parts(self.slots.get(), self.mask.get() + 1) }
    }

    /// Puts distinct elements in an unused table that has room.
    fn place_all(self, slots: &[Slot]) {
        for &Slot { key, hash } in slots {
            if let Some(key) = key {
                let at = self.probe(hash, |at, slot| slot.key.is_none().then_some(at));
                self.put(at, Element { key, hash });
            }
        }
    }

    fn merge(self, other: Set) -> Outcome<()> {
        if other == self || other.is_empty() {
            return Ok(());
        }
        self.reserve(other.len());
        if self.filled.get() != 0 {
            return other.elements().try_for_each(|element| self.insert(element));
        }
        self.own_table();
        let (slots, size) = (self.slots.get(), self.mask.get() + 1);
        if size == other.table().len() && other.filled.get() == other.len() {
            // SAFETY: the tables are distinct and of one size.
            unsafe { slots.copy_from_nonoverlapping(other.slots.get(), size) };
            heap::write_barrier_range(slots, size);
        } else {
            self.place_all(other.table());
        }
        self.length.set(other.len());
        self.filled.set(other.len());
        Ok(())
    }
}
