//! Operations on whole sets. Which operand is walked and which searched decides the order of the
//! result, so each choice here is the one that CPython makes.

use super::{Element, Set};
use crate::containers::cursor::Cursor;
use crate::containers::keys;
use crate::containers::sequence::Sequence;
use crate::prelude::*;

/// Calls `visit` with each element of `iterable` for as long as it gives `true`, and gives whether
/// it always did. Sets and dictionaries supply the hashes that they have.
#[inline(never)]
fn all_elements(iterable: Value, visit: &mut dyn FnMut(Element) -> Outcome<bool>) -> Outcome<bool> {
    if let Some(set) = iterable.cast::<Set>() {
        return all(set.elements(), visit);
    } else if let Some(dict) = iterable.exact::<Dict>() {
        return all(dict.hashed_entries().map(|at| Element { key: at.key, hash: at.hash }), visit);
    }
    let mut cursor = Cursor::new(iterable)?;
    while let Some(key) = cursor.next()? {
        if !visit(Element::of(key)?)? {
            return Ok(false);
        }
    }
    Ok(true)
}

#[inline(always)]
fn all(
    elements: impl Iterator<Item = Element>,
    mut visit: impl FnMut(Element) -> Outcome<bool>,
) -> Outcome<bool> {
    for element in elements {
        if !visit(element)? {
            return Ok(false);
        }
    }
    Ok(true)
}

impl Set {
    /// `set(iterable)` or `frozenset(iterable)`.
    pub fn collect(class: BuiltinClass, iterable: Value) -> Outcome<Set> {
        let set = Set::new(class);
        set.update(iterable)?;
        Ok(set)
    }

    pub fn copy(self) -> Outcome<Set> {
        Set::collect(self.class(), self.into())
    }

    pub fn update(self, iterable: Value) -> Outcome<()> {
        if let Some(other) = iterable.cast() {
            return self.merge(other);
        } else if let Some(dict) = iterable.exact::<Dict>() {
            self.reserve(dict.len());
            let mut entries = dict.hashed_entries();
            return entries.try_for_each(|at| self.insert(Element { key: at.key, hash: at.hash }));
        }
        let Some(items) = iterable.exact::<List>() else {
            return protocol::for_each(iterable, |key| self.add_key(key));
        };
        for key in items.iter() {
            match keys::known_hash(key) {
                Some(hash) => self.insert_in_line(Element { key, hash })?,
                None => self.add_key(key)?,
            }
        }
        Ok(())
    }

    pub fn union(self, others: &[Value]) -> Outcome<Set> {
        let result = self.copy()?;
        let mut others = others.iter().filter(|other| other.payload() != self.into());
        others.try_for_each(|other| result.update(*other))?;
        Ok(result)
    }

    /// Its elements for which being in `other` is `wanted`, in a new set of this class.
    #[inline(never)]
    fn filtered(self, other: Set, wanted: bool, class: BuiltinClass) -> Outcome<Set> {
        let result = Set::new(class);
        for element in self.elements_to_find_in(other) {
            if other.shares(self, element)? == wanted {
                result.push(element);
            }
        }
        result.header.admit_keys_of(&self.header);
        Ok(result)
    }

    pub fn intersection(self, other: Value) -> Outcome<Set> {
        match other.cast::<Set>() {
            Some(other) if other == self => return self.copy(),
            Some(other) if other.len() > self.len() => {
                return self.filtered(other, true, self.class());
            }
            Some(other) => return other.filtered(self, true, self.class()),
            None => {}
        }
        let result = Set::new(self.class());
        all_elements(other, &mut |element| {
            if !self.has(element)? {
                return Ok(true);
            }
            result.insert(element)?;
            Ok(result.len() < self.len())
        })?;
        Ok(result)
    }

    pub fn difference(self, other: Value) -> Outcome<Set> {
        let is_worth_walking = |size| self.len() / 4 <= size;
        if let Some(set) = other.cast::<Set>().filter(|set| is_worth_walking(set.len())) {
            return self.filtered(set, false, self.class());
        } else if let Some(dict) = other.exact::<Dict>().filter(|dict| is_worth_walking(dict.len()))
        {
            let result = Set::new(self.class());
            for element in self.elements() {
                if dict.get_hashed(element.key, element.hash)?.is_none() {
                    result.insert(element)?;
                }
            }
            return Ok(result);
        }
        let result = self.copy()?;
        result.difference_update(other).map(|()| result)
    }

    pub fn difference_update(self, other: Value) -> Outcome<()> {
        let removed = match other.cast::<Set>() {
            Some(set) if set == self => {
                self.clear();
                return Ok(());
            }
            Some(set) if set.len() / 8 > self.len() => self.intersection(other)?.into(),
            _ => other,
        };
        all_elements(removed, &mut |element| self.remove(element).map(|_| true))?;
        if self.filled.get() - self.len() > self.mask.get() / 4 {
            self.resize_to_fit();
        }
        Ok(())
    }

    pub fn symmetric_difference(self, other: Value) -> Outcome<Set> {
        let result = Set::collect(self.class(), other)?;
        result.symmetric_difference_update(self.into())?;
        Ok(result)
    }

    pub fn symmetric_difference_update(self, other: Value) -> Outcome<()> {
        let distinct = match other.cast::<Set>() {
            Some(set) if set == self => {
                self.clear();
                return Ok(());
            }
            None if other.exact::<Dict>().is_none() => Set::collect(self.class(), other)?.into(),
            _ => other,
        };
        let toggle = &mut |element| {
            match self.find(element, false)? {
                Ok(at) => self.vacate(at),
                Err(at) => self.fill(at, element),
            }
            Ok(true)
        };
        all_elements(distinct, toggle).map(drop)
    }

    pub fn is_subset(self, other: Value) -> Outcome<bool> {
        match other.cast::<Set>() {
            Some(other) => self.is_within(other),
            None => Ok(self.intersection(other)?.len() == self.len()),
        }
    }

    #[inline(always)]
    pub fn is_within(self, other: Set) -> Outcome<bool> {
        #[inline(never)]
        fn search(part: Set, whole: Set) -> Outcome<bool> {
            let _level = crate::stack::descend(" in comparison")?;
            all(part.elements_to_find_in(whole), |element| whole.shares(part, element))
        }
        let lacks_one = self.summary.get().certain & !other.summary.get().possible != 0;
        if lacks_one || self.len() > other.len() { Ok(false) } else { search(self, other) }
    }

    pub fn is_superset(self, other: Value) -> Outcome<bool> {
        match other.cast::<Set>() {
            Some(other) => other.is_within(self),
            None => all_elements(other, &mut |element| self.has(element)),
        }
    }

    pub fn is_disjoint(self, other: Value) -> Outcome<bool> {
        let (searched, walked) = match other.exact::<Set>() {
            Some(other) if other.len() > self.len() => (other, self),
            Some(other) => (self, other),
            None => return all_elements(other, &mut |element| Ok(!self.has(element)?)),
        };
        all(walked.elements(), |element| Ok(!searched.shares(walked, element)?))
    }
}

/// Compares two collections of these sizes as sets.
#[inline(always)]
pub fn compare_by_inclusion<T>(
    operator: Comparison,
    [left, right]: [T; 2],
    sizes: [usize; 2],
    is_subset: impl FnOnce(T, T) -> Outcome<bool>,
) -> Outcome {
    let is_negated = operator == Comparison::NotEqual;
    let operator = if is_negated { Comparison::Equal } else { operator };
    let (part, whole) = if sizes[0] > sizes[1] { (right, left) } else { (left, right) };
    let sizes_allow = crate::numbers::satisfies(operator, Some(sizes[0].cmp(&sizes[1])));
    Ok(((sizes_allow && is_subset(part, whole)?) != is_negated).into())
}
