//! The classes `set` and `frozenset`, their iterator, and the routines for sets.

use std::cell::Cell;

use super::{Set, compare_by_inclusion};
use crate::containers::items::key_error;
use crate::containers::repr;
use crate::containers::sequence::Sequence;
use crate::exports::Items;
use crate::prelude::*;

const OPERATORS: &[Binary] = &[Binary::Subtract, Binary::And, Binary::Or, Binary::Xor];

const COMMON_SLOTS: Slots = Slots {
    subclassable: true,
    repr: Some(repr),
    compare: Some(compare),
    binary: Some(binary),
    operators: OPERATORS,
    length: Some(|this| Ok(this.to::<Set>().len())),
    contains: Some(|this, key| set_contains(this.to(), key)),
    iterate: Some(iterate),
    ..Slots::NONE
};

pub const SET_SLOTS: Slots = Slots {
    new: Some(|_| Ok(Set::new(BuiltinClass::Set).into())),
    init: Some(|this, arguments| {
        let (set, ([], [iterable])) = (this.to::<Set>(), arguments.unpack()?);
        if set.filled.get() != 0 {
            set.clear();
        }
        iterable.map_or(Ok(()), |iterable| set.update(iterable))
    }),
    in_place: Some(in_place),
    in_place_operators: OPERATORS,
    ..COMMON_SLOTS
};

pub const FROZEN_SLOTS: Slots = Slots {
    new: Some(|arguments| match arguments.unpack()? {
        ([], [None]) => Ok(Set::new(BuiltinClass::FrozenSet).into()),
        ([], [Some(frozen)]) if is_exactly_frozen(frozen) => Ok(frozen),
        ([], [Some(iterable)]) => Ok(Set::collect(BuiltinClass::FrozenSet, iterable)?.into()),
    }),
    hash: Some(|this| {
        let set: Set = this.to();
        if set.memo.get() == 0 {
            set.memo.set(set.content_hash() as usize);
        }
        Ok(set.memo.get() as i64)
    }),
    ..COMMON_SLOTS
};

fn is_exactly_frozen(value: Value) -> bool {
    value.builtin_class() == Some(BuiltinClass::FrozenSet)
}

fn repr(this: Value) -> Outcome<Str> {
    let (set, name) = (this.to::<Set>(), this.type_name());
    let text = repr::unless_recursive(this, &mut |out| {
        let is_bare = this.builtin_class() == Some(BuiltinClass::Set) && !set.is_empty();
        if !is_bare {
            out.push(name);
        }
        let brackets = match is_bare {
            true => ["{", "}"],
            false if set.is_empty() => ["(", ")"],
            false => ["({", "})"],
        };
        repr::write_items(out, brackets, &mut List::collect(this)?.iter())
    })?;
    Ok(text.unwrap_or_else(|| Str::new(&format!("{name}(...)"))))
}

fn compare(operator: Comparison, left: Value, right: Value) -> Outcome {
    right
        .cast()
        .map_or(Ok(Value::not_implemented()), |right| left.to::<Set>().compare(operator, right))
}

impl Set {
    #[inline(never)]
    pub fn compare(self, operator: Comparison, other: Set) -> Outcome {
        if operator == Comparison::LessEqual {
            return self.is_within(other).map(Value::from);
        }
        compare_by_inclusion(operator, [self, other], [self.len(), other.len()], Set::is_within)
    }
}

fn binary(operator: Binary, left: Value, right: Value) -> Outcome {
    let (Some(set), Some(_)) = (left.cast::<Set>(), right.cast::<Set>()) else {
        return Ok(Value::not_implemented());
    };
    let result = match operator {
        Binary::Or => set.union(&[right]),
        Binary::And => set.intersection(right),
        Binary::Subtract => set.difference(right),
        _ => set.symmetric_difference(right),
    };
    result.map(Value::from)
}

fn in_place(operator: Binary, this: Value, other: Value) -> Outcome {
    let set: Set = this.to();
    match operator {
        _ if other.cast::<Set>().is_none() => return Ok(Value::not_implemented()),
        Binary::Or => set.update(other)?,
        Binary::And => set.become_like(set.intersection(other)?),
        Binary::Subtract => set.difference_update(other)?,
        _ => set.symmetric_difference_update(other)?,
    }
    Ok(this)
}

fn intersect_all(set: Set, others: &[Value]) -> Outcome<Set> {
    match others {
        [] => set.copy(),
        _ => others.iter().try_fold(set, |result, other| result.intersection(*other)),
    }
}

fn subtract_all(set: Set, others: &[Value]) -> Outcome<()> {
    others.iter().try_for_each(|other| set.difference_update(*other))
}

macro_rules! common_methods {
    ($($class:literal)*) => {$(natives! { $class:
        fn copy(this: Value, arguments) {
            arguments.none()?;
            if is_exactly_frozen(this) { Ok(this.to()) } else { this.to::<Set>().copy() }
        }

        fn difference(this: Set, arguments) {
            let Some((first, rest)) = arguments.variadic()?.split_first() else {
                return this.copy();
            };
            let result = this.difference(*first)?;
            subtract_all(result, rest).map(|()| result)
        }

        fn intersection(this: Set, arguments) {
            intersect_all(this, arguments.variadic()?)
        }

        fn isdisjoint(this: Set, arguments) {
            this.is_disjoint(arguments.one()?)
        }

        fn issubset(this: Set, arguments) {
            this.is_subset(arguments.one()?)
        }

        fn issuperset(this: Set, arguments) {
            this.is_superset(arguments.one()?)
        }

        fn symmetric_difference(this: Set, arguments) {
            this.symmetric_difference(arguments.one()?)
        }

        fn union(this: Set, arguments) {
            this.union(arguments.variadic()?)
        }
    })*};
}

common_methods!("set" "frozenset");

natives! { "set":
    fn add(this: Set, arguments) {
        this.add_key(arguments.one()?)
    }

    fn clear(this: Set, arguments) {
        arguments.none().map(|()| this.clear())
    }

    fn difference_update(this: Set, arguments) {
        subtract_all(this, arguments.variadic()?)
    }

    fn discard(this: Set, arguments) {
        this.discard(arguments.one()?).map(drop)
    }

    fn intersection_update(this: Set, arguments) {
        intersect_all(this, arguments.variadic()?).map(|result| this.become_like(result))
    }

    fn pop(this: Set, arguments) {
        arguments.none()?;
        this.pop().ok_or_else(|| raised!(KeyError, "pop from an empty set"))
    }

    fn remove(this: Set, arguments) {
        let key = arguments.one()?;
        if this.discard(key)? { Ok(()) } else { Err(key_error(key)) }
    }

    fn symmetric_difference_update(this: Set, arguments) {
        this.symmetric_difference_update(arguments.one()?)
    }

    fn update(this: Set, arguments) {
        arguments.variadic()?.iter().try_for_each(|other| this.update(*other))
    }
}

routines! {
    fn new_set(items: Items, count: usize) -> Outcome<Set> {
        let set = Set::new(BuiltinClass::Set);
        items.slice(count).iter().try_for_each(|item| set_add(set, *item))?;
        Ok(set)
    }

    #[inline]
    fn set_add(set: Set, item: Value) -> Outcome<()> {
        set.add_key(item)
    }

    fn set_update(set: Set, iterable: Value) -> Outcome<()> {
        set.update(iterable)
    }

    #[inline]
    fn set_contains(set: Set, item: Value) -> Outcome<bool> {
        set.contains(item)
    }
}

#[repr(C)]
pub struct IteratorObject {
    header: Header,
    /// Dropped at the end.
    set: Cell<Option<Set>>,
    slot: Cell<usize>,
    /// The length that the set must keep.
    length: Cell<usize>,
    left: Cell<usize>,
}

pub type SetIterator = Gc<IteratorObject>;

heap::layout!(IteratorObject, SetIterator);

fn iterate(this: Value) -> Outcome {
    let set: Set = this.to();
    let iterator = IteratorObject {
        header: IteratorObject::HEADER,
        set: Cell::new(Some(set)),
        slot: Cell::new(0),
        length: Cell::new(set.len()),
        left: Cell::new(set.len()),
    };
    Ok(Gc::allocate(iterator).into())
}

impl SetIterator {
    pub fn drain_into(self, buffer: &Buffer) -> Outcome<()> {
        buffer.reserve(self.left.get());
        let is_fresh = |set: &Set| self.slot.get() == 0 && set.len() == self.length.get();
        if let Some(set) = self.set.get().filter(is_fresh) {
            buffer.extend_within_capacity(set.iter());
            self.set.set(None);
        }
        while let Some(item) = self.next()? {
            buffer.push(item);
        }
        Ok(())
    }

    #[inline]
    pub fn next(self) -> Outcome<Option<Value>> {
        let Some(set) = self.set.get() else { return Ok(None) };
        if set.len() != self.length.get() {
            self.length.set(usize::MAX);
            return raise!(RuntimeError, "Set changed size during iteration");
        }
        let Some((at, element)) = set.element_from(self.slot.get()) else {
            self.set.set(None);
            return Ok(None);
        };
        self.slot.set(at + 1);
        self.left.set(self.left.get().saturating_sub(1));
        Ok(Some(element.key))
    }
}

pub const ITERATOR_SLOTS: Slots =
    Slots { next: Some(|this| this.to::<SetIterator>().next()), ..Slots::NONE };
