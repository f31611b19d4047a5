//! The table behind a `set` or a `frozenset`.
//!
//! A set iterates in the order of its slots, and programs print sets of numbers. So the probe
//! sequence, the sizes and the moments of growth are all CPython's. Most slots are empty, so a bit
//! for each says which are not, and walking the elements never branches on a slot.

mod algebra;
pub mod methods;

use std::cell::Cell;

pub use self::algebra::compare_by_inclusion;
use super::keys::{self, TableHeader};
use crate::heap::Contents;
use crate::prelude::*;
use crate::state::Global;

const SMALLEST: usize = 8;
/// How many neighbours of a slot are tried before the probe jumps.
const NEIGHBOURS: usize = 9;

#[repr(C)]
pub struct SetObject {
    header: TableHeader,
    length: Cell<usize>,
    slots: Field<*mut Slot>,
    /// The bits of the slots that hold an element: in this word if they fit, or else at its address.
    occupancy: Field<usize>,
    /// The number of slots, which is a power of two, less one.
    mask: Cell<usize>,
    /// The slots that hold an element or once did.
    filled: Cell<usize>,
    /// For a `set`, the slot where `pop` looks first. For a `frozenset`, its hash or 0.
    memo: Cell<usize>,
    summary: Cell<Summary>,
}

/// A bit for each value that the low bits of a hash can have. For small sets it settles most
/// questions of which the answer is no, without a look at the slots.
#[derive(Clone, Copy, Default)]
struct Summary {
    /// No element has any other.
    possible: u64,
    /// Some element has each of these.
    certain: u64,
}

impl Summary {
    #[inline(always)]
    fn bit(hash: i64) -> u64 {
        1 << (hash & 63)
    }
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
        Ok(Element { key, hash: keys::hash_as(key, &"set element")? })
    }

    /// A `set` is unhashable, but may be looked for as the `frozenset` that it equals.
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
            header: TableHeader::new(class),
            length: Cell::new(0),
            slots: Field::new(NO_SLOTS.as_ptr().cast()),
            occupancy: Field::new(0),
            mask: Cell::new(SMALLEST - 1),
            filled: Cell::new(0),
            memo: Cell::new(0),
            summary: Cell::default(),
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
        (self.mask.get() + 1) * size_of::<Slot>()
    }

    pub fn is_mutable(self) -> bool {
        self.header.class == BuiltinClass::Set as u32
    }

    fn class(self) -> BuiltinClass {
        if self.is_mutable() { BuiltinClass::Set } else { BuiltinClass::FrozenSet }
    }

    #[inline(never)]
    pub fn add_key(self, key: Value) -> Outcome<()> {
        match self.find_quickly(key) {
            Some((_, Ok(_))) => Ok(()),
            Some((hash, Err(at))) => self.add_at(at, key, hash),
            None => self.add_slowly(key),
        }
    }

    #[inline(never)]
    fn add_at(self, at: usize, key: Value, hash: i64) -> Outcome<()> {
        Ok(self.fill(at, Element { key, hash }))
    }

    #[inline(never)]
    fn add_slowly(self, key: Value) -> Outcome<()> {
        self.insert(Element::of(key)?)
    }

    #[inline(never)]
    pub fn contains(self, key: Value) -> Outcome<bool> {
        self.find_quickly(key)
            .map_or_else(|| self.contains_slowly(key), |(_, place)| Ok(place.is_ok()))
    }

    #[inline(never)]
    fn contains_slowly(self, key: Value) -> Outcome<bool> {
        self.has(Element::sought(key)?)
    }

    /// Gives whether it was there.
    pub fn discard(self, key: Value) -> Outcome<bool> {
        match self.find_quickly(key) {
            Some((_, place)) => Ok(place.map(|at| self.vacate(at)).is_ok()),
            None => self.remove(Element::sought(key)?),
        }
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
    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = Value> {
        self.elements().map(|element| element.key)
    }

    pub(super) fn hashed_keys(self) -> impl Iterator<Item = (Value, i64)> {
        self.elements().map(|element| (element.key, element.hash))
    }

    #[inline(always)]
    fn elements(self) -> Elements {
        let (&word, words) = self.words().split_first().unwrap_or((&0, &[]));
        Elements { slots: self.slots.get(), word, words }
    }

    #[inline(always)]
    fn element_from(self, start: usize) -> Option<(usize, Element)> {
        let (words, mut index) = (self.words(), start / 64);
        let mut word = words.get(index)? & u64::MAX << (start % 64);
        while word == 0 {
            index += 1;
            word = *words.get(index)?;
        }
        let at = 64 * index + word.trailing_zeros() as usize;
        let Slot { key, hash } = self.slot(at);
        Some((at, Element { key: key?, hash }))
    }

    #[inline(always)]
    fn first_word(self) -> *mut u64 {
        // SAFETY: the set is an object.
        let own = unsafe { &raw mut (*self.raw()).occupancy };
        if self.mask.get() < 64 { own.cast() } else { self.occupancy.get() as *mut u64 }
    }

    /// The bits of the slots, to be read before the set changes.
    #[inline(always)]
    fn words<'a>(self) -> &'a [u64] {
        // SAFETY: there is a bit for each slot.
        unsafe { std::slice::from_raw_parts(self.first_word(), self.mask.get() / 64 + 1) }
    }

    #[inline(always)]
    fn flip_bit(self, at: usize) {
        debug_assert!(at <= self.mask.get());
        // SAFETY: there is a bit for each slot.
        unsafe { *self.first_word().add(at / 64) ^= 1 << (at % 64) };
    }

    /// Takes over the table of `other`, which is not used again.
    fn become_like(self, other: Set) {
        self.header.admit_keys_of(&other.header);
        self.slots.set(other.slots.get());
        self.occupancy.set(other.occupancy.get());
        self.summary.set(other.summary.get());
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
        let bit = Summary::bit(hash);
        self.summary
            .update(|it| Summary { possible: it.possible | bit, certain: it.certain | bit });
        self.flip_bit(at);
    }

    fn vacate(self, at: usize) {
        let bit = Summary::bit(self.slot(at).hash);
        self.summary.update(|it| Summary { certain: it.certain & !bit, ..it });
        // SAFETY: an element was found there.
        unsafe { self.slots.get().add(at).write(Slot::VACATED) };
        self.flip_bit(at);
        self.length.set(self.len() - 1);
    }

    /// Visits the runs of slots where `hash` may be, each as its first slot and how many follow,
    /// until `visit` gives something.
    #[inline(always)]
    fn probe<R>(self, hash: i64, mut visit: impl FnMut(usize, usize) -> Option<R>) -> R {
        let (mask, mut unused_bits) = (self.mask.get(), hash as usize);
        let mut start = unused_bits & mask;
        loop {
            if let Some(result) =
                visit(start, if start + NEIGHBOURS <= mask { NEIGHBOURS } else { 0 })
            {
                return result;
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
        self.probe(
            hash,
            #[inline(always)]
            |start, neighbours| {
                for at in start..start + neighbours + 1 {
                    match self.slot(at) {
                        Slot { key: Some(key), hash: own } if own == hash && accept(at, key) => {
                            return Some(Ok(at));
                        }
                        Slot { key: Some(_), .. } => {}
                        slot if slot.hash == Slot::UNUSED.hash => {
                            return Some(Err(vacated.unwrap_or(at)));
                        }
                        _ => vacated = Some(at),
                    }
                }
                None
            },
        )
    }

    /// The hash of `key` and its place, unless finding them takes a call.
    #[inline(always)]
    fn find_quickly(self, key: Value) -> Option<(i64, Place)> {
        self.header.find_quickly(
            key,
            #[inline(always)]
            |hash| {
                let place = self.search(hash, |_, _| true);
                ((hash, place), place.ok().and_then(|at| self.slot(at).key))
            },
        )
    }

    /// `is_trusted` says that equal hashes mean equal keys.
    #[inline(always)]
    fn find(self, element: Element, is_trusted: bool) -> Outcome<Place> {
        let place = self.search(element.hash, |_, _| true);
        match place.ok().and_then(|at| self.slot(at).key) {
            Some(other) if !is_trusted && !keys::is_plainly_equal(other, element.key) => {
                self.find_by_comparing(element)
            }
            _ => Ok(place),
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

    #[inline(never)]
    fn has(self, element: Element) -> Outcome<bool> {
        Ok(self.find(element, false)?.is_ok())
    }

    /// The same for an element of `other`.
    #[inline(always)]
    fn shares(self, other: Set, element: Element) -> Outcome<bool> {
        if self.summary.get().possible & Summary::bit(element.hash) == 0 {
            return Ok(false);
        }
        let is_trusted = self.header.has_only_plain_pairs() && other.header.has_only_plain_pairs();
        Ok(self.find(element, is_trusted)?.is_ok())
    }

    /// The elements, for a search of each in `other`. In large sets of objects that would mostly
    /// wait for memory, so the keys to be compared are fetched a few elements ahead.
    #[inline(always)]
    fn elements_to_find_in(self, other: Set) -> impl Iterator<Item = Element> {
        const FEWEST: usize = 1 << 13;
        #[inline(never)]
        fn fetch(ahead: &mut Elements, other: Set) {
            let Some(Element { key, hash }) = ahead.next() else { return };
            let met = other.search(hash, |_, _| true).ok().and_then(|at| other.slot(at).key);
            heap::prefetch(key.bits() as *const u8);
            heap::prefetch(met.unwrap_or(key).bits() as *const u8);
        }
        let is_large = self.len().min(other.len()) >= FEWEST && !self.header.has_only_plain_pairs();
        let has_objects = || self.iter().next().is_some_and(Value::is_object);
        let mut ahead = (is_large && has_objects()).then(|| self.elements());
        ahead.iter_mut().for_each(|ahead| _ = ahead.nth(8));
        self.elements().inspect(move |_| ahead.iter_mut().for_each(|ahead| fetch(ahead, other)))
    }

    #[inline(never)]
    fn remove(self, element: Element) -> Outcome<bool> {
        Ok(self.find(element, false)?.map(|at| self.vacate(at)).is_ok())
    }

    #[inline(never)]
    fn insert(self, element: Element) -> Outcome<()> {
        self.insert_in_line(element)
    }

    #[inline(always)]
    fn insert_in_line(self, element: Element) -> Outcome<()> {
        if let Err(at) = self.find(element, false)? {
            self.fill(at, element);
        }
        Ok(())
    }

    /// Adds a new element at the place that a search gave.
    #[inline(always)]
    fn fill(self, at: usize, element: Element) {
        self.header.admit(element.key);
        self.own_table();
        self.occupy(at, element, self.slot(at).hash == Slot::UNUSED.hash);
    }

    /// Adds a new element to a set that has lost none. The caller has told the header.
    #[inline(always)]
    fn push(self, element: Element) {
        self.own_table();
        self.occupy(self.first_free_slot(element.hash), element, true);
    }

    #[inline(always)]
    fn occupy(self, at: usize, element: Element, was_unused: bool) {
        self.put(at, element);
        self.length.set(self.len() + 1);
        self.filled.set(self.filled.get() + usize::from(was_unused));
        if was_unused && self.would_be_crowded(0) {
            self.resize_to_fit();
        }
    }

    /// It reads only the bits, so it neither waits for the table nor branches on each slot.
    #[inline(always)]
    fn first_free_slot(self, hash: i64) -> usize {
        let words = self.first_word();
        self.probe(hash, |start, neighbours| {
            // SAFETY: there is a bit for each slot.
            let word = |at: usize| u128::from(unsafe { words.add(at / 64).read() });
            let taken = (word(start + neighbours) << 64 | word(start)) >> (start % 64);
            let offset = (taken as u64).trailing_ones() as usize;
            (offset <= neighbours).then_some(start + offset)
        })
    }

    #[inline(always)]
    fn own_table(self) {
        if self.slots.get() == NO_SLOTS.as_ptr().cast() {
            self.replace_table(SMALLEST, false);
        }
    }

    /// Gives it an empty table of `size` slots, or one that the caller `copies` into at once.
    #[inline(never)]
    fn replace_table(self, size: usize, copies: bool) {
        let (mut occupancy, bytes) = (0, size * size_of::<Slot>());
        if size > 64 {
            let words = heap::allocate(size / 8, Contents::PointerFree);
            // SAFETY: it has that size.
            unsafe { words.write_bytes(0, size / 8) };
            occupancy = words.as_ptr() as usize;
        }
        let table = heap::try_allocate_to_fill(bytes, if copies { bytes } else { 0 });
        self.slots
            .set(table.unwrap_or_else(|_| crate::exceptions::out_of_memory()).as_ptr().cast());
        self.occupancy.set(occupancy);
        self.summary.take();
        self.mask.set(size - 1);
    }

    #[inline(always)]
    fn would_be_crowded(self, more: usize) -> bool {
        (self.filled.get() + more) * 5 >= self.mask.get() * 3
    }

    /// The size of table that it moves to before taking `more` elements, if it must.
    fn size_for(self, more: usize) -> Option<usize> {
        self.would_be_crowded(more).then(|| size_above((self.len() + more) * 2))
    }

    fn reserve(self, more: usize) {
        self.size_for(more).inspect(|&size| self.resize(size));
    }

    #[inline(never)]
    fn resize_to_fit(self) {
        self.resize(size_above(self.len() * if self.len() > 50_000 { 2 } else { 4 }));
    }

    fn resize(self, size: usize) {
        let elements = self.elements();
        self.replace_table(size, false);
        self.filled.set(self.len());
        self.place_all(elements);
    }

    /// Puts distinct elements in a new table that has room.
    #[inline(never)]
    fn place_all(self, elements: Elements) {
        let (slots, words, mask, mut bits) =
            (self.slots.get(), self.first_word(), self.mask.get(), 0);
        for Element { key, hash } in elements {
            // SAFETY: each position is that of a slot, and a new table needs no barrier.
            unsafe {
                // Such a table is sparse, so this branch is predictable.
                let home = hash as usize & mask;
                let at = if (*slots.add(home)).key.is_none() {
                    home
                } else {
                    self.first_free_slot(hash)
                };
                slots.add(at).write(Slot { key: Some(key), hash });
                *words.add(at / 64) |= 1 << (at % 64);
            }
            bits |= Summary::bit(hash);
        }
        self.summary.set(Summary { possible: bits, certain: bits });
    }

    fn merge(self, other: Set) -> Outcome<()> {
        if other == self || other.is_empty() {
            return Ok(());
        } else if self.filled.get() != 0 {
            self.reserve(other.len());
            if self.filled.get() != 0 {
                for element in other.elements() {
                    self.insert_in_line(element)?;
                }
                return Ok(());
            }
        }
        let size = self.size_for(other.len()).unwrap_or(self.mask.get() + 1);
        let copies = size == other.mask.get() + 1 && other.filled.get() == other.len();
        self.replace_table(size, copies);
        if copies {
            // SAFETY: the tables are distinct and of one size, and a new one needs no barrier.
            unsafe {
                self.slots.get().copy_from_nonoverlapping(other.slots.get(), size);
                self.first_word().copy_from_nonoverlapping(other.first_word(), size.div_ceil(64));
            }
            self.summary.set(other.summary.get());
        } else {
            self.place_all(other.elements());
        }
        self.header.admit_keys_of(&other.header);
        self.length.set(other.len());
        self.filled.set(other.len());
        Ok(())
    }
}

fn size_above(least: usize) -> usize {
    (least + 1).next_power_of_two().max(SMALLEST)
}

/// Walks the table that a set had at the start.
struct Elements {
    /// The slot of the lowest bit of `word`.
    slots: *const Slot,
    word: u64,
    words: &'static [u64],
}

impl Iterator for Elements {
    type Item = Element;

    #[inline(always)]
    fn next(&mut self) -> Option<Element> {
        loop {
            while self.word == 0 {
                self.word = *self.words.split_off_first()?;
                self.slots = self.slots.wrapping_add(64);
            }
            // SAFETY: each bit has a slot, and the pointer keeps the table alive.
            let Slot { key, hash } =
                unsafe { self.slots.add(self.word.trailing_zeros() as usize).read() };
            self.word &= self.word - 1;
            if let Some(key) = key {
                return Some(Element { key, hash });
            }
        }
    }
}
