//! The views of a dictionary's keys, values and items, and the iterators over them.

use std::cell::Cell;

use davit_python_abi::objects;
pub use davit_python_abi::objects::Part;

use super::Entry;
use crate::containers::cursor::Cursor;
use crate::containers::sequence::Sequence;
use crate::containers::set::Set;
use crate::containers::{header, items, repr};
use crate::prelude::*;

#[inline(always)]
fn shown(part: Part, Entry { key, value, .. }: Entry) -> Value {
    match part {
        Part::Key => key,
        Part::Value => value,
        Part::Item => Tuple::new(&[key, value]).into(),
    }
}

/// [`objects::DictView`].
#[repr(C)]
struct ViewObject {
    header: Header,
    dict: Dict,
    part: Part,
}

type View = Gc<ViewObject>;

heap::layout!(ViewObject, DictKeys | DictValues | DictItems);

pub fn view(dict: Dict, part: Part) -> Value {
    Gc::allocate(ViewObject { header: header(part.view()), dict, part }).into()
}

pub const VALUES_SLOTS: Slots = Slots {
    repr: Some(|this| {
        let text = repr::unless_recursive(this, &mut |out| {
            out.push(this.type_name());
            repr::write_items(out, ["([", "])"], &mut List::collect(this)?.iter())
        })?;
        Ok(text.unwrap_or(literal!("...")))
    }),
    length: Some(|this| Ok(this.to::<View>().dict.len())),
    iterate: Some(|this| Ok(iterate(this.to::<View>().dict, this.to::<View>().part))),
    ..Slots::NONE
};

pub const SET_LIKE_SLOTS: Slots = Slots {
    compare: Some(compare),
    binary: Some(binary),
    operators: &[Binary::Subtract, Binary::And, Binary::Or, Binary::Xor],
    contains: Some(contains),
    ..VALUES_SLOTS
};

fn set_like(value: Value) -> Option<View> {
    value.exact::<View>().filter(|view| view.part != Part::Value)
}

fn contains(this: Value, item: Value) -> Outcome<bool> {
    let view: View = this.to();
    match (view.part, item.cast().map(Tuple::as_slice)) {
        (Part::Key, _) => Ok(view.dict.get(item)?.is_some()),
        (_, Some(&[key, value])) => {
            view.dict.get(key)?.map_or(Ok(false), |found| items::equal(found, value))
        }
        _ => Ok(false),
    }
}

/// Whether, for some item of `iterable`, being in `container` is `wanted`.
fn any_membership(iterable: Value, container: Value, wanted: bool) -> Outcome<bool> {
    let mut cursor = Cursor::new(iterable)?;
    while let Some(item) = cursor.next()? {
        if protocol::contains(container, item)? == wanted {
            return Ok(true);
        }
    }
    Ok(false)
}

fn compare(operator: Comparison, left: Value, right: Value) -> Outcome {
    if set_like(right).is_none() && right.cast::<Set>().is_none() {
        return Ok(Value::not_implemented());
    }
    let sizes = [protocol::length(left)?, protocol::length(right)?];
    let is_subset = |part: Value, whole: Value| Ok(!any_membership(part, whole, false)?);
    crate::containers::set::compare_by_inclusion(operator, [left, right], sizes, is_subset)
}

fn binary(operator: Binary, left: Value, right: Value) -> Outcome {
    if operator == Binary::And {
        return intersection(left, right).map(Value::from);
    }
    let views = [left, right].map(set_like);
    if let (Binary::Xor, [Some(left), Some(right)]) = (operator, views)
        && [left.part, right.part] == [Part::Item; 2]
    {
        return differing_items(left.dict, right.dict).map(Value::from);
    }
    let keys_of = views[0].filter(|view| view.part == Part::Key).map(|view| view.dict.into());
    let result = Set::collect(BuiltinClass::Set, keys_of.unwrap_or(left))?;
    match operator {
        Binary::Or => result.update(right)?,
        Binary::Subtract => result.difference_update(right)?,
        _ => result.symmetric_difference_update(right)?,
    }
    Ok(result.into())
}

fn intersection(left: Value, right: Value) -> Outcome<Set> {
    let (view, other) = if set_like(left).is_some() { (left, right) } else { (right, left) };
    let length = view.to::<View>().dict.len();
    if let Some(set) = other.exact::<Set>().filter(|set| set.is_mutable() && length <= set.len()) {
        return set.intersection(view);
    }
    let is_larger = set_like(other).is_some_and(|other| other.dict.len() > length);
    let (searched, walked) = if is_larger { (other, view) } else { (view, other) };
    let result = Set::new(BuiltinClass::Set);
    if let [Some(searched), Some(walked)] = [searched, walked].map(set_like)
        && [searched.part, walked.part] == [Part::Key; 2]
    {
        let entries: DictIterator = iterate(walked.dict, Part::Key).to();
        while let Some(Entry { key, hash, .. }) = entries.next_entry()? {
            if searched.dict.get_hashed(key, hash)?.is_some() {
                result.add_key(key)?;
            }
        }
        return Ok(result);
    }
    let mut cursor = Cursor::new(walked)?;
    while let Some(item) = cursor.next()? {
        if contains(searched, item)? {
            result.add_key(item)?;
        }
    }
    Ok(result)
}

/// Only the items that differ are hashed, so the others may have unhashable values.
fn differing_items(left: Dict, right: Dict) -> Outcome<Set> {
    let (result, unmatched) = (Set::new(BuiltinClass::Set), left.copy());
    for entry in right.hashed_entries() {
        match unmatched.get_hashed(entry.key, entry.hash)? {
            Some(value) if items::equal(value, entry.value)? => _ = unmatched.remove(entry.key)?,
            _ => result.add_key(shown(Part::Item, entry))?,
        }
    }
    result.update(view(unmatched, Part::Item))?;
    Ok(result)
}

fn is_disjoint(this: View, other: Value) -> Outcome<bool> {
    let is_set = set_like(other).is_some() || other.exact::<Set>().is_some();
    let is_larger = is_set && protocol::length(other)? > this.dict.len();
    let (walked, searched) = if is_larger { (this.into(), other) } else { (other, this.into()) };
    Ok(!any_membership(walked, searched, true)?)
}

macro_rules! view_methods {
    ($($class:literal)* + $values:literal) => {
        $(natives! { $class:
            fn isdisjoint(this: View, arguments) {
                is_disjoint(this, arguments.one()?)
            }
        })*
        view_methods!($($class)* $values);
    };
    ($($class:literal)*) => {$(
        natives! { $class:
            fn mapping(this: View, _) {
                Ok(crate::model::proxy::new(this.dict))
            }

            fn __reversed__(this: View, arguments) {
                arguments.none().map(|()| iterate_backward(this.dict, this.part))
            }
        }
    )*};
}

view_methods!("dict_keys" "dict_items" + "dict_values");

/// The reverse iterator over exactly a dictionary or a view of one.
pub fn reversed(value: Value) -> Option<Value> {
    let view = value.exact::<View>().map(|view| (view.dict, view.part));
    let (dict, part) = view.or_else(|| Some((value.exact()?, Part::Key)))?;
    Some(iterate_backward(dict, part))
}

#[repr(C)]
pub struct IteratorObject {
    header: Header,
    /// Dropped at the end.
    dict: Cell<Option<Dict>>,
    /// The boundary between the entries seen and the others.
    position: Cell<usize>,
    /// The length that the dictionary must keep.
    length: Cell<usize>,
    left: Cell<usize>,
    part: Part,
    is_backward: bool,
}

pub type DictIterator = Gc<IteratorObject>;

const _: () = assert!(size_of::<IteratorObject>() == size_of::<objects::DictIterator<Value>>());

heap::layout!(
    IteratorObject,
    DictKeyIterator
        | DictValueIterator
        | DictItemIterator
        | DictReverseKeyIterator
        | DictReverseValueIterator
        | DictReverseItemIterator
);

pub fn iterate(dict: Dict, part: Part) -> Value {
    DictIterator::make(part.iterator(), dict, part, false)
}

pub fn iterate_backward(dict: Dict, part: Part) -> Value {
    use BuiltinClass::{DictReverseItemIterator, DictReverseKeyIterator, DictReverseValueIterator};
    let classes = [DictReverseKeyIterator, DictReverseValueIterator, DictReverseItemIterator];
    DictIterator::make(classes[part as usize], dict, part, true)
}

impl DictIterator {
    fn make(class: BuiltinClass, dict: Dict, part: Part, is_backward: bool) -> Value {
        let iterator = IteratorObject {
            header: header(class),
            dict: Cell::new(Some(dict)),
            position: Cell::new(if is_backward { dict.entries.len() } else { 0 }),
            length: Cell::new(dict.len()),
            left: Cell::new(dict.len()),
            part,
            is_backward,
        };
        Gc::allocate(iterator).into()
    }

    #[inline(always)]
    pub fn next(self) -> Outcome<Option<Value>> {
        Ok(self.next_entry()?.map(|entry| shown(self.part, entry)))
    }

    #[inline(always)]
    fn next_entry(self) -> Outcome<Option<Entry>> {
        let Some(dict) = self.dict.get() else { return Ok(None) };
        if dict.len() != self.length.get() {
            self.length.set(usize::MAX);
            return raise!(RuntimeError, "dictionary changed size during iteration");
        }
        let found = match self.is_backward {
            true => dict.entry_before(self.position.get()),
            false => dict.entry_from(self.position.get()).map(|(at, entry)| (at + 1, entry)),
        };
        let Some((position, entry)) = found else {
            self.dict.set(None);
            return Ok(None);
        };
        if self.left.get() == 0 && !self.is_backward {
            self.dict.set(None);
            return raise!(RuntimeError, "dictionary keys changed during iteration");
        }
        self.position.set(position);
        self.left.set(self.left.get().saturating_sub(1));
        Ok(Some(entry))
    }

    pub fn drain_into(self, buffer: &Buffer) -> Outcome<()> {
        buffer.reserve(self.left.get());
        let is_fresh = |dict: &Dict| {
            !self.is_backward && self.position.get() == 0 && dict.len() == self.length.get()
        };
        if let Some(dict) = self.dict.get().filter(is_fresh) {
            let live = dict.entries.as_slice().iter().filter(|entry| entry.is_live());
            match self.part {
                Part::Item => live.for_each(|entry| buffer.push(shown(Part::Item, *entry))),
                Part::Key => buffer.extend_within_capacity(live.map(|entry| entry.key)),
                Part::Value => buffer.extend_within_capacity(live.map(|entry| entry.value)),
            }
            self.dict.set(None);
        }
        while let Some(item) = self.next()? {
            buffer.push(item);
        }
        Ok(())
    }
}

pub const ITERATOR_SLOTS: Slots =
    Slots { next: Some(|this| this.to::<DictIterator>().next()), ..Slots::NONE };
