//! Operations on whole sets. Which operand is walked and which searched decides the order of the
//! result, so each choice here is the one that CPython makes.

use super::{Element, Set};
use crate::containers::cursor::Cursor;
use crate::prelude::*;

/// Calls `visit` with each element of `iterable` for as long as it gives `true`, and gives whether
/// it always did. Sets and dictionaries supply the hashes that they have.
#[inline]
fn all_elements(iterable: Value, mut visit: impl FnMut(Element) -> Outcome<bool>) -> Outcome<bool> {
    let mut of_set = iterable.cast().map(Set::elements);
    let mut of_dict = iterable.exact().map(Dict::hashed_entries);
    let is_hashed = of_set.is_some() || of_dict.is_some();
    let mut cursor = if is_hashed { Cursor::spent() } else { Cursor::new(iterable)? };
    loop {
        let element = match (&mut of_set, &mut of_dict) {
            (Some(elements), _) => elements.next(),
            (_, Some(entries)) => entries.next().map(|at| Element { key: at.key, hash: at.hash }),
            _ => cursor.next()?.map(Element::of).transpose()?,
        };
        match element {
            Some(element) if visit(element)? => {}
            _ => return Ok(element.is_none()),
        }
    }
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
        }
        all_elements(iterable, |element| self.insert(element).map(|()| true)).map(drop)
    }

    pub fn union(self, others: &[Value]) -> Outcome<Set> {
        let result = self.copy()?;
        let mut others = others.iter().filter(|other| other.payload() != self.into());
        others.try_for_each(|other| result.update(*other))?;
        Ok(result)
    }

    pub fn intersection(self, other: Value) -> Outcome<Set> {
        let (searched, walked) = match other.cast::<Set>() {
            Some(other) if other == self => return self.copy(),
            Some(other) if other.len() > self.len() => (other, self.into()),
            _ => (self, other),
        };
        let result = Set::new(self.class());
        all_elements(walked, |element| {
            if !searched.has(element)? {
                return Ok(true);
            }
            result.insert(element)?;
            Ok(result.len() < searched.len())
        })?;
        Ok(result)
    }

    pub fn difference(self, other: Value) -> Outcome<Set> {
        let (set, dict) = (other.cast::<Set>(), other.exact::<Dict>());
        if set.map(Set::len).or(dict.map(Dict::len)).is_none_or(|size| self.len() / 4 > size) {
            let result = self.copy()?;
            result.difference_update(other)?;
            return Ok(result);
        }
        let result = Set::new(self.class());
        for element in self.elements() {
            let is_shared = match set {
                Some(set) => set.has(element)?,
                None => other.to::<Dict>().get_hashed(element.key, element.hash)?.is_some(),
            };
            if !is_shared {
                result.insert(element)?;
            }
        }
        Ok(result)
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
        all_elements(removed, |element| self.remove(element).map(|_| true))?;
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
        let toggle = |element| {
            if !self.remove(element)? {
                self.insert(element)?;
            }
            Ok(true)
        };
        all_elements(distinct, toggle).map(drop)
    }

    pub fn is_subset(self, other: Value) -> Outcome<bool> {
        match other.cast::<Set>() {
            Some(other) => other.is_superset(self.into()),
            None => Ok(self.intersection(other)?.len() == self.len()),
        }
    }

    pub fn is_superset(self, other: Value) -> Outcome<bool> {
        let is_larger = other.cast::<Set>().is_some_and(|other| other.len() > self.len());
        Ok(!is_larger && all_elements(other, |element| self.has(element))?)
    }

    pub fn is_disjoint(self, other: Value) -> Outcome<bool> {
        let (searched, walked) = match other.exact::<Set>() {
            Some(other) if other.len() > self.len() => (other, self.into()),
            _ => (self, other),
        };
        all_elements(walked, |element| Ok(!searched.has(element)?))
    }
}

/// Compares two collections of these sizes as sets.
pub fn compare_by_inclusion(
    operator: Comparison,
    [left, right]: [Value; 2],
    sizes: [usize; 2],
    is_subset: fn(Value, Value) -> Outcome<bool>,
) -> Outcome {
    let is_negated = operator == Comparison::NotEqual;
    let operator = if is_negated { Comparison::Equal } else { operator };
    let (part, whole) = if sizes[0] > sizes[1] { (right, left) } else { (left, right) };
    let sizes_allow = crate::numbers::satisfies(operator, Some(sizes[0].cmp(&sizes[1])));
    Ok(((sizes_allow && is_subset(part, whole)?) != is_negated).into())
}
