//! The table behind a dictionary.
//!
//! Entries lie in an array in the order of their insertion, and removing one leaves a hole until
//! the array is full and is rebuilt. A short array is searched by its [`Tags`], and a longer
//! one by an [`Index`].

mod index;
pub mod methods;
pub mod views;

use std::cell::Cell;

use davit_python_abi::objects;

use self::index::{Index, Tags};
use super::keys::{self, TableHeader};
use crate::prelude::*;

#[repr(C)]
pub struct DictObject {
    header: TableHeader,
    length: Cell<usize>,
    entries: Buffer<Entry>,
    index: Field<Option<Index>>,
    /// Only holes precede it, so a dictionary that is used as a queue finds its head at once.
    first: Cell<usize>,
    tags: Cell<Tags>,
}

pub type Dict = Gc<DictObject>;

heap::layout!(DictObject, Dict);
const _: () = assert!(size_of::<DictObject>() == size_of::<objects::Dict<Value>>());

/// [`objects::DictEntry`].
#[repr(C)]
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub hash: i64,
    pub key: Value,
    pub value: Value,
}

impl Entry {
    /// Nothing hashes to -1, so no search stops here.
    const HOLE: Entry = Entry { hash: objects::HOLE, key: Value::NONE, value: Value::NONE };

    #[inline(always)]
    fn is_live(&self) -> bool {
        self.hash != Entry::HOLE.hash
    }
}

#[inline(always)]
fn hash(key: Value) -> Outcome<i64> {
    keys::hash_as(key, &"dict key")
}

impl Dict {
    #[inline]
    pub fn new() -> Dict {
        Dict::with_capacity(0)
    }

    #[inline(never)]
    pub fn with_capacity(capacity: usize) -> Dict {
        let is_short = capacity <= Tags::CAPACITY;
        let dict = Gc::allocate(DictObject {
            header: TableHeader::new(BuiltinClass::Dict),
            length: Cell::new(0),
            entries: Buffer::with_capacity(if is_short { capacity } else { 0 }),
            index: Field::new(None),
            first: Cell::new(0),
            tags: Cell::default(),
        });
        if !is_short {
            dict.rebuild(capacity);
        }
        dict
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.length.get()
    }

    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// In bytes, roughly.
    pub fn table_size(self) -> usize {
        self.entries.capacity() * (size_of::<Entry>() + 2 * size_of::<u32>())
    }

    #[inline(always)]
    pub fn get(self, key: Value) -> Outcome<Option<Value>> {
        self.get_or_absent(key).map(|value| (value != Value::ABSENT).then_some(value))
    }

    #[inline(never)]
    fn get_or_absent(self, key: Value) -> Outcome {
        self.look_up(key, |found| Ok(found.unwrap_or(Value::ABSENT)))
    }

    /// Gives what `answer` makes of the key's value. It needs no frame: it calls only to finish.
    #[inline(always)]
    fn look_up(self, key: Value, answer: impl FnOnce(Option<Value>) -> Outcome) -> Outcome {
        #[inline(never)]
        fn slowly(
            dict: Dict,
            key: Value,
            answer: impl FnOnce(Option<Value>) -> Outcome,
        ) -> Outcome {
            answer(dict.get_slowly(key)?)
        }
        match self.find_quickly(key) {
            Some((_, found)) => answer(found.map(|position| self.entry(position).value)),
            None => slowly(self, key, answer),
        }
    }

    #[inline(never)]
    fn get_slowly(self, key: Value) -> Outcome<Option<Value>> {
        self.get_hashed(key, hash(key)?)
    }

    #[inline]
    pub(super) fn get_hashed(self, key: Value, hash: i64) -> Outcome<Option<Value>> {
        Ok(self.find(key, hash)?.map(|position| self.entry(position).value))
    }

    #[inline(never)]
    pub fn set(self, key: Value, value: Value) -> Outcome<()> {
        match self.find_quickly(key) {
            Some((hash, found)) => Ok(self.store(found, Entry { hash, key, value })),
            None => self.set_slowly(key, value),
        }
    }

    #[inline(never)]
    fn set_slowly(self, key: Value, value: Value) -> Outcome<()> {
        self.insert(Entry { hash: hash(key)?, key, value })
    }

    /// The value of `key`, which is first set to `default` if it is missing.
    pub fn get_or_insert(self, key: Value, default: Value) -> Outcome {
        match self.locate(key)? {
            (_, Some(position)) => Ok(self.entry(position).value),
            (hash, None) => {
                self.append(Entry { hash, key, value: default });
                Ok(default)
            }
        }
    }

    pub fn remove(self, key: Value) -> Outcome<Option<Value>> {
        Ok(self.locate(key)?.1.map(|position| self.remove_at(position).value))
    }

    /// The `_name` operations run no Python code: only a `str` key can match.
    #[inline]
    pub fn get_name(self, name: Str) -> Option<Value> {
        self.find_name(name).map(|position| self.entry(position).value)
    }

    pub fn set_name(self, name: Str, value: Value) {
        self.store(
            self.find_name(name),
            Entry { hash: name.hash().into(), key: name.into(), value },
        );
    }

    pub fn remove_name(self, name: Str) -> Option<Value> {
        self.find_name(name).map(|position| self.remove_at(position).value)
    }

    /// Removes the newest entry.
    pub fn pop_last(self) -> Option<(Value, Value)> {
        let (position, _) = self.entry_before(self.entries.len())?;
        let Entry { key, value, .. } = self.remove_at(position);
        self.entries.truncate(position);
        self.first.set(self.first.get().min(position));
        Some((key, value))
    }

    pub fn pop_first(self) -> Option<(Value, Value)> {
        let Entry { key, value, .. } = self.remove_at(self.entry_from(0)?.0);
        Some((key, value))
    }

    /// Makes `key` the newest entry, or else the oldest. Gives `false` if it is missing.
    pub fn move_to_end(self, key: Value, is_newest: bool) -> Outcome<bool> {
        let (_, Some(position)) = self.locate(key)? else { return Ok(false) };
        if !is_newest {
            self.prepend(self.remove_at(position));
        } else if self.entries.len() == self.entries.capacity() {
            self.append(self.remove_at(position));
        } else if position + 1 < self.entries.len() {
            let entry = self.entry(position);
            match self.index.get() {
                Some(index) => index.relocate(entry.hash, position, self.entries.len()),
                None => self.note(entry.hash, self.entries.len()),
            }
            self.entries.push(entry);
            self.make_hole(position);
        }
        Ok(true)
    }

    /// Adds 1 to the value of `key` with one search, if that is missing or a small integer.
    #[inline]
    pub fn try_increment(self, key: Value) -> Outcome<bool> {
        let (hash, found) = self.locate(key)?;
        let count = found.map_or(Some(0), |position| self.entry(position).value.as_small_int());
        let value = count.and_then(|count| Value::small_int(count + 1));
        Ok(value.map(|value| self.store(found, Entry { hash, key, value })).is_some())
    }

    /// Gives an empty dictionary these keys, which differ from each other.
    pub(super) fn fill_with_keys(
        self,
        count: usize,
        keys: impl Iterator<Item = (Value, i64)>,
        value: Value,
    ) {
        self.rebuild(count);
        keys.for_each(|(key, hash)| self.append(Entry { hash, key, value }));
    }

    pub fn clear(self) {
        self.entries.take();
        self.index.set(None);
        self.length.set(0);
        self.first.set(0);
    }

    /// The entries in order. It stays safe if the dictionary changes meanwhile.
    pub fn entries(self) -> impl Iterator<Item = (Value, Value)> {
        self.hashed_entries().map(|entry| (entry.key, entry.value))
    }

    pub(super) fn hashed_entries(self) -> impl Iterator<Item = Entry> {
        let mut next = 0;
        std::iter::from_fn(move || {
            let (position, entry) = self.entry_from(next)?;
            next = position + 1;
            Some(entry)
        })
    }

    pub fn copy(self) -> Dict {
        let copy = Dict::new();
        copy.fill_from(self);
        copy
    }

    /// Adds or replaces every entry of `other`.
    pub fn merge(self, other: Dict) -> Outcome<()> {
        if self.is_empty() {
            self.fill_from(other);
            return Ok(());
        }
        if other.len() > self.entries.capacity() {
            self.rebuild(self.len() + other.len());
        }
        let used = other.entries.len();
        other.hashed_entries().try_for_each(|entry| {
            self.insert(entry)?;
            if other.entries.len() != used {
                return raise!(RuntimeError, "dict mutated during update");
            }
            Ok(())
        })
    }

    /// Makes an empty dictionary like `other`, without comparing keys.
    fn fill_from(self, other: Dict) {
        if other.is_empty() {
            return;
        }
        self.clear();
        self.header.admit_keys_of(&other.header);
        if other.len() == other.entries.len() && other.len() > other.entries.capacity() / 3 {
            self.index.set(other.index.get().map(Index::copy));
            self.tags.set(other.tags.get());
            self.entries.replace(Buffer::with_capacity(other.entries.capacity()));
            self.entries.extend_from_slice(other.entries.as_slice());
            self.length.set(other.len());
        } else {
            self.rebuild(other.len());
            other.hashed_entries().for_each(|entry| self.append(entry));
        }
    }

    /// The first live entry at or after `position`.
    #[inline(always)]
    fn entry_from(self, position: usize) -> Option<(usize, Entry)> {
        let mut position = position.max(self.first.get());
        loop {
            match self.entries.get(position)? {
                entry if entry.is_live() => return Some((position, entry)),
                _ => position += 1,
            }
        }
    }

    /// The last live entry before `position`.
    fn entry_before(self, position: usize) -> Option<(usize, Entry)> {
        let entries = self.entries.as_slice().get(self.first.get()..)?;
        let entries = &entries[..entries.len().min(position.checked_sub(self.first.get())?)];
        let offset = entries.iter().rposition(Entry::is_live)?;
        Some((self.first.get() + offset, entries[offset]))
    }

    /// `position` was found, and the dictionary has not changed since.
    #[inline(always)]
    fn entry(self, position: usize) -> Entry {
        debug_assert!(position < self.entries.len());
        // SAFETY: searches give only positions in the array.
        unsafe { self.entries.get_unchecked(position) }
    }

    /// The position of the first key with this hash that is accepted. If `accept` changes the
    /// dictionary, it must accept.
    #[inline(always)]
    fn search(self, hash: i64, mut accept: impl FnMut(usize, Value) -> bool) -> Option<usize> {
        let mut test = |position| {
            let entry = self.entry(position);
            entry.hash == hash && accept(position, entry.key)
        };
        match self.index.get() {
            Some(index) => index.search(hash, test),
            None => self
                .tags
                .get()
                .search(hash, |position| position < self.entries.len() && test(position)),
        }
    }

    /// The hash of `key` and its position, unless finding them takes a call.
    #[inline(always)]
    fn find_quickly(self, key: Value) -> Option<(i64, Option<usize>)> {
        self.header.find_quickly(
            key,
            #[inline(always)]
            |hash| {
                let found = self.search(hash, |_, _| true);
                ((hash, found), found.map(|position| self.entry(position).key))
            },
        )
    }

    /// The same for any key.
    #[inline(never)]
    fn locate(self, key: Value) -> Outcome<(i64, Option<usize>)> {
        self.find_quickly(key)
            .map_or_else(|| hash(key).and_then(|hash| Ok((hash, self.find(key, hash)?))), Ok)
    }

    #[inline(always)]
    fn find_name(self, name: Str) -> Option<usize> {
        #[inline(never)]
        fn has_text(key: Value, name: Str) -> bool {
            key.cast::<Str>().is_some_and(|key| key.equals(name))
        }
        self.search(name.hash().into(), |_, key| key == name.into() || has_text(key, name))
    }

    #[inline(always)]
    fn find(self, key: Value, hash: i64) -> Outcome<Option<usize>> {
        match self.search(hash, |_, _| true) {
            Some(position) if !keys::is_plainly_equal(self.entry(position).key, key) => {
                self.find_by_comparing(key, hash)
            }
            found => Ok(found),
        }
    }

    /// Starts again whenever `__eq__` changes the dictionary.
    #[inline(never)]
    fn find_by_comparing(self, key: Value, hash: i64) -> Outcome<Option<usize>> {
        loop {
            let shape = || (self.entries.as_ptr(), self.entries.len(), self.len());
            let (before, mut verdict, mut is_changed) = (shape(), Ok(false), false);
            let found = self.search(hash, |position, other| {
                verdict = protocol::equal(other, key);
                is_changed = shape() != before || self.entry(position).key != other;
                is_changed || !matches!(verdict, Ok(false))
            });
            verdict?;
            if !is_changed {
                return Ok(found);
            }
        }
    }

    #[inline(always)]
    fn insert(self, entry: Entry) -> Outcome<()> {
        self.store(self.find(entry.key, entry.hash)?, entry);
        Ok(())
    }

    /// Replaces the value at the position found, or else adds the entry.
    #[inline(always)]
    fn store(self, found: Option<usize>, entry: Entry) {
        let Some(position) = found else { return self.append(entry) };
        // SAFETY: searches give only positions in the array.
        unsafe {
            let place = &raw mut (*self.entries.as_ptr().add(position)).value;
            place.write(entry.value);
            heap::write_barrier(place);
        }
    }

    /// Adds an entry whose key is new.
    #[inline(always)]
    fn append(self, Entry { hash, key, value }: Entry) {
        self.append_parts(hash, key, value);
    }

    #[inline(never)]
    fn append_parts(self, hash: i64, key: Value, value: Value) {
        let entry = Entry { hash, key, value };
        self.header.admit(key);
        if self.entries.len() == self.entries.capacity() {
            self.rebuild(self.len() * 2);
        }
        self.note(entry.hash, self.entries.len());
        self.entries.push(entry);
        self.length.set(self.len() + 1);
    }

    /// Lets searches find the entry at `position`.
    #[inline(always)]
    fn note(self, hash: i64, position: usize) {
        match self.index.get() {
            Some(index) => index.insert(hash, position),
            None => self.tags.update(|tags| tags.with(hash, position)),
        }
    }

    /// As `append` for the other end, where it takes the place of a hole.
    fn prepend(self, entry: Entry) {
        if self.first.get() == 0 {
            self.rebuild_after(self.len() / 2 + 1, self.len() * 2 + 2);
        }
        let position = self.first.get() - 1;
        self.note(entry.hash, position);
        self.entries.set(position, entry);
        self.first.set(position);
        self.length.set(self.len() + 1);
    }

    fn remove_at(self, position: usize) -> Entry {
        let entry = self.entry(position);
        if let Some(index) = self.index.get() {
            index.remove(position, |position| self.entry(position).hash);
        }
        self.length.set(self.len() - 1);
        self.make_hole(position);
        entry
    }

    fn make_hole(self, position: usize) {
        self.entries.set(position, Entry::HOLE);
        if position == self.first.get() {
            self.first.set(self.entry_from(position).map_or(self.entries.len(), |next| next.0));
        }
    }

    /// Closes the holes and makes room for at least `wanted` entries. Capacities are CPython's,
    /// two thirds of a power of two, since a loop that replaces keys can tell when holes close.
    fn rebuild(self, wanted: usize) {
        self.rebuild_after(0, wanted);
    }

    /// The same, but leaves `holes` at the front.
    #[inline(never)]
    fn rebuild_after(self, holes: usize, wanted: usize) {
        let size = (wanted * 3).div_ceil(2).next_power_of_two().max(8);
        if size == 8 && holes + self.entries.len() == 0 && self.index.get().is_none() {
            self.entries.replace(Buffer::with_capacity(size * 2 / 3));
            return self.first.set(0);
        }
        let entries = Buffer::with_capacity(size * 2 / 3);
        let index = (entries.capacity() > Tags::CAPACITY).then(|| Index::new(size));
        (0..holes).for_each(|_| entries.push(Entry::HOLE));
        let live = self.entries.as_slice().iter().filter(|entry| entry.is_live());
        // SAFETY: the storage has room, and the barrier follows.
        unsafe {
            let start: *mut Entry = entries.as_ptr().add(holes);
            live.enumerate().for_each(|(offset, entry)| start.add(offset).write(*entry));
            entries.set_len(holes + self.len());
            heap::write_barrier_range(start, self.len());
        }
        let placed = entries.as_slice().iter().enumerate().skip(holes);
        match index {
            Some(index) => placed.for_each(|(position, entry)| index.insert(entry.hash, position)),
            None => self
                .tags
                .set(placed.fold(Tags::default(), |tags, (at, entry)| tags.with(entry.hash, at))),
        }
        self.entries.replace(entries);
        self.index.set(index);
        self.first.set(holes);
    }
}
