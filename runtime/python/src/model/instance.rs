//! How instances of the program's classes, and exceptions, keep their attributes.
//!
//! After the header comes `extras`, then the words that a builtin base reserves, then one slot for
//! each key of the class. A predicted class has the keys that the compiler chose. Any other
//! learns them from its instances, so older instances may have fewer: `aux` is an instance's size
//! in words. What has no slot goes in the dictionary `extras`, and asking for `__dict__` moves
//! everything there but the members of `__slots__`.
//!
//! Slots are filled only in order and before `extras` exists, so attributes keep the order in
//! which they were set. Compiled code looks only in a predicted class's slots, so those are filled
//! out of order too, and `extras` then records the order.

use std::cell::Cell;

use super::cache::{self, Entry, Kind};
use super::class::{self, Class};
use super::{finalisers, prediction};
use crate::exceptions::ExceptionObject;
use crate::heap::Contents;
use crate::prelude::*;

/// The words of the header and `extras`.
const FIRST_WORD: usize = 2;
/// In `extras`, holds the place in the order of an attribute whose value is in its slot.
const IN_SLOT: Value = Value::ABSENT;
const MOST_LEARNT_KEYS: usize = 28;
/// The spare slots of the first instance, which is made before anything has been learnt.
const FIRST_GUESS: usize = 10;

#[derive(Clone, Copy)]
pub struct Key {
    pub name: Str,
    /// Whether it is named in `__slots__`.
    pub is_member: bool,
}

pub struct Layout {
    /// The builtin class that decides the form of instances: `object`, `type`, `BaseException`,
    /// or that of a payload.
    pub solid: BuiltinClass,
    pub has_dict: bool,
    pub(super) keys: Buffer<Key>,
    pub(super) learns: Cell<bool>,
    pub(super) has_instances: Cell<bool>,
    pub(super) has_finaliser: Cell<bool>,
}

impl Layout {
    pub(super) fn new(solid: BuiltinClass, has_dict: bool, keys: Buffer<Key>) -> Layout {
        Layout {
            solid,
            has_dict,
            keys,
            learns: Cell::new(has_dict),
            has_instances: Cell::new(false),
            has_finaliser: Cell::new(false),
        }
    }

    pub(super) fn of_builtin(class: BuiltinClass) -> Layout {
        let is_exception = class.is_subclass_of(BuiltinClass::BaseException);
        let solid = if is_exception { BuiltinClass::BaseException } else { class };
        Layout { learns: Cell::new(false), ..Layout::new(solid, is_exception, Buffer::new()) }
    }

    #[inline]
    pub fn has_payload(&self) -> bool {
        !matches!(
            self.solid,
            BuiltinClass::Object | BuiltinClass::Type | BuiltinClass::BaseException
        )
    }

    #[inline]
    fn first_slot(&self) -> usize {
        match self.solid {
            BuiltinClass::BaseException => size_of::<ExceptionObject>() / 8,
            _ => FIRST_WORD + usize::from(self.has_payload()),
        }
    }

    #[inline]
    pub(super) fn words(&self) -> usize {
        self.first_slot() + self.keys.len()
    }

    /// Each key, with the word that is its slot.
    fn slots(&self) -> impl Iterator<Item = (usize, Key)> + use<> {
        (self.first_slot()..).zip(self.keys.as_slice().iter().copied())
    }

    pub(super) fn find(&self, name: Str) -> Option<(usize, Key)> {
        self.slots().find(|(_, key)| key.name.equals(name))
    }

    pub(super) fn members(&self) -> impl Iterator<Item = Str> + use<> {
        self.slots().filter(|(_, key)| key.is_member).map(|(_, key)| key.name)
    }
}

#[repr(C)]
pub struct InstanceObject {
    header: Cell<Header>,
    extras: Field<Option<Value>>,
}

heap::layout!(InstanceObject, Object);

pub type Instance = Gc<InstanceObject>;

/// Makes an instance with no attributes. The words that a builtin base reserves are zero.
#[inline]
pub fn allocate(class: Class) -> Instance {
    let layout = &class.layout;
    let is_first = !layout.has_instances.replace(true);
    let words = layout.words() + if is_first && layout.learns.get() { FIRST_GUESS } else { 0 };
    let header = match class.prediction.get() {
        Some(prediction) => Header { class: prediction.id as u32, aux: 0 },
        None => Header { class: class.id, aux: words as u32 },
    };
    let object = InstanceObject { header: Cell::new(header), extras: Field::new(None) };
    let instance = Gc::allocate_with_tail(object, (words - FIRST_WORD) * 8, Contents::Headed);
    if layout.has_finaliser.get() {
        finalisers::run_pending();
        finalisers::watch(instance.into());
    }
    instance
}

/// Makes an instance of a subclass of the payload's class.
pub fn wrap(class: Class, payload: Value) -> Value {
    let instance = allocate(class);
    instance.word(FIRST_WORD).set(Some(payload));
    instance.into()
}

/// For a value whose class the program defined.
#[inline(never)]
pub fn payload(value: Value) -> Value {
    if !value.class().layout.has_payload() {
        return value;
    }
    // SAFETY: such a class has instances of this form.
    unsafe { Instance::from_value(value) }.word(FIRST_WORD).get().unwrap_or(value)
}

impl Entry {
    /// The slot of `object`, which has the class number that this entry is for.
    #[inline(always)]
    pub fn slot<'a>(&self, object: Value) -> Option<&'a Field<Option<Value>>> {
        if self.word == 0 {
            return None;
        }
        // SAFETY: only a class whose instances have this form has keys.
        let instance = unsafe { Instance::from_value(object) };
        let fits = self.is_predicted || self.word < instance.header.get().aux;
        fits.then(|| instance.word(self.word as usize))
    }

    /// `object` as an instance, if it may have any attribute.
    #[inline(always)]
    pub fn open_instance(&self, object: Value) -> Option<Instance> {
        // SAFETY: only a class whose instances have this form has `has_dict`.
        self.has_dict.then(|| unsafe { Instance::from_value(object) })
    }
}

impl Instance {
    pub fn of(value: Value) -> Option<Instance> {
        let solid = value.class().layout.solid;
        let has_form = solid == BuiltinClass::BaseException
            || value.has_program_class() && solid != BuiltinClass::Type;
        // SAFETY: those are the classes whose instances `allocate` makes.
        has_form.then(|| unsafe { Gc::from_value(value) })
    }

    #[inline(always)]
    fn word<'a>(self, word: usize) -> &'a Field<Option<Value>> {
        // SAFETY: callers keep within the instance's size, and the reference keeps it alive.
        unsafe { &*self.raw().cast::<Field<Option<Value>>>().add(word) }
    }

    fn class(self) -> Class {
        Value::from(self).class()
    }

    fn is_predicted(self) -> bool {
        self.header.get().class != self.class().id
    }

    fn words(self) -> usize {
        if self.is_predicted() {
            self.class().layout.words()
        } else {
            self.header.get().aux as usize
        }
    }

    fn slots<'a>(self) -> impl Iterator<Item = (Key, &'a Field<Option<Value>>)> {
        let words = self.words();
        let slots = self.class().layout.slots().take_while(move |(word, _)| *word < words);
        slots.map(move |(word, key)| (key, self.word(word)))
    }

    /// The slot of a member of `__slots__`.
    pub(super) fn member<'a>(self, name: Str) -> Option<&'a Field<Option<Value>>> {
        self.slots().find(|(key, _)| key.is_member && key.name.equals(name)).map(|(_, slot)| slot)
    }

    #[inline(always)]
    pub fn has_extras(self) -> bool {
        self.extras.get().is_some()
    }

    #[inline(always)]
    pub fn extra(self, name: Str) -> Option<Value> {
        self.extras.get()?.to::<Dict>().get_name(name).filter(|value| *value != IN_SLOT)
    }

    /// Whether an empty slot may be filled without upsetting the order of attributes.
    #[inline(always)]
    pub fn may_fill(self, entry: &Entry) -> bool {
        let mut later = entry.word as usize + 1..self.words();
        entry.is_predicted && self.class().prediction.get().is_some_and(|it| !it.keeps_order)
            || entry.kind == Kind::Member
            || !self.has_extras() && later.all(|word| self.word(word).get().is_none())
    }

    pub fn store(self, name: Str, mut entry: Entry, value: Value) {
        let (class, layout) = (self.class(), &self.class().layout);
        let has_room = layout.learns.get() && layout.keys.len() < MOST_LEARNT_KEYS;
        if has_room && entry.word == 0 && layout.find(name).is_none() {
            layout.keys.push(Key { name, is_member: false });
            cache::forget(class, name);
            entry = cache::find(class.id, name);
        }
        match entry.slot(self.into()) {
            Some(slot) if slot.get().is_some() || self.may_fill(&entry) => slot.set(Some(value)),
            Some(slot) if entry.is_predicted => {
                slot.set(Some(value));
                self.extras().to::<Dict>().set_name(name, IN_SLOT);
            }
            _ => {
                if entry.is_predicted && prediction::assumes(class, name) {
                    self.renumber();
                }
                self.extras().to::<Dict>().set_name(name, value);
            }
        }
    }

    /// Gives whether the attribute was there.
    pub fn remove(self, name: Str, entry: Entry) -> bool {
        let from_extras = self.extras.get().and_then(|it| it.to::<Dict>().remove_name(name));
        entry.slot(self.into()).and_then(|slot| slot.replace(None)).or(from_extras).is_some()
    }

    fn extras(self) -> Value {
        self.extras.get().unwrap_or_else(|| {
            let extras = Dict::new().into();
            self.extras.set(Some(extras));
            extras
        })
    }

    fn renumber(self) {
        self.header.set(Header { class: self.class().id, aux: self.words() as u32 });
    }

    /// A copy of what `__dict__` would hold.
    pub fn attributes(self) -> Dict {
        let attributes = Dict::new();
        for (key, slot) in self.slots().filter(|(key, _)| !key.is_member) {
            slot.get().inspect(|value| attributes.set_name(key.name, *value));
        }
        for (name, value) in self.extras.get().into_iter().flat_map(|d| d.to::<Dict>().entries()) {
            let Some(name) = name.cast::<Str>() else { continue };
            let moved = (value == IN_SLOT).then(|| attributes.remove_name(name)).flatten();
            attributes.set_name(name, moved.unwrap_or(value));
        }
        attributes
    }

    /// The members of `__slots__` that are set.
    pub fn members(self) -> Dict {
        let members = Dict::new();
        for (key, slot) in self.slots().filter(|(key, _)| key.is_member) {
            slot.get().inspect(|value| members.set_name(key.name, *value));
        }
        members
    }

    /// `__dict__`.
    pub fn dict(self) -> Value {
        if self.slots().any(|(key, slot)| !key.is_member && slot.get().is_some()) {
            self.set_dict(self.attributes().into());
        }
        self.renumber();
        self.extras()
    }

    /// `dict` is a `dict`, or an instance of a subclass.
    pub fn set_dict(self, dict: Value) {
        self.slots().filter(|(key, _)| !key.is_member).for_each(|(_, slot)| slot.set(None));
        self.renumber();
        self.extras.set(Some(dict));
    }

    /// Gives whether instances of `new` have a form that this one can take.
    pub(super) fn change_class(self, new: Class) -> bool {
        let (from, to) = (&self.class().layout, &new.layout);
        let is_compatible = (from.solid, from.has_dict) == (to.solid, to.has_dict)
            && from.members().count() == to.members().count()
            && to
                .slots()
                .filter(|(_, key)| key.is_member)
                .all(|(word, key)| word < self.words() && self.member(key.name).is_some());
        if !is_compatible {
            return false;
        }
        if from.has_dict {
            self.dict();
        }
        let take = |name| self.member(name).and_then(|slot| slot.replace(None));
        let members: Buffer<Option<Value>> = to.members().map(take).collect();
        let was_descriptor = self.class().slots().is_descriptor();
        self.header.set(Header { class: new.id, aux: self.words() as u32 });
        to.has_instances.set(true);
        if to.has_finaliser.get() && !from.has_finaliser.get() {
            finalisers::watch(self.into());
        }
        for (name, value) in to.members().zip(members.as_slice()) {
            self.member(name).inspect(|slot| slot.set(*value));
        }
        if was_descriptor || new.slots().is_descriptor() {
            class::everything_changed();
        }
        true
    }
}

impl Slots {
    pub(super) fn is_descriptor(&self) -> bool {
        self.get.is_some() || self.set.is_some()
    }
}
