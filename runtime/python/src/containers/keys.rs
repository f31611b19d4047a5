//! Hashing and matching the keys of dictionaries and sets.
//!
//! Small integers, strings and pairs of them are found with no call. And since no two *plain
//! pairs*, such as the cells of a grid, have the same hash, a table that has had no other key finds
//! one by its hash alone. That saves a visit to the stored tuple, which is seldom in the cache.

use super::{items, tuple};
use crate::prelude::*;
use crate::state::STATE;

/// Both items of a plain pair are integers from 0 up to this.
const PLAIN_LIMIT: u64 = 1 << 20;

/// The header of a dictionary or a set, which notes whether it has had any key but plain pairs.
#[repr(C)]
pub struct TableHeader {
    pub class: u32,
    has_other_keys: std::cell::Cell<u32>,
}

impl TableHeader {
    #[inline(always)]
    pub fn new(class: BuiltinClass) -> TableHeader {
        TableHeader { class: class as u32, has_other_keys: 0.into() }
    }

    /// Must be told of each key that is added.
    #[inline(always)]
    pub fn admit(&self, key: Value) {
        if self.has_only_plain_pairs() && pair(key).and_then(plain_pair).is_none() {
            self.has_other_keys.set(1);
        }
    }

    /// The same for keys that come from another table.
    #[inline(always)]
    pub fn admit_keys_of(&self, other: &TableHeader) {
        self.has_other_keys.update(|own| own | other.has_other_keys.get());
    }

    #[inline(always)]
    pub fn has_only_plain_pairs(&self) -> bool {
        self.has_other_keys.get() == 0
    }

    /// `search` takes a hash, and gives its answer and the first key that it met with that hash.
    /// This gives the answer if it is sure, without a call, that such a key equals `key`.
    #[inline(always)]
    pub fn find_quickly<R>(
        &self,
        key: Value,
        search: impl Fn(i64) -> (R, Option<Value>),
    ) -> Option<R> {
        if let Some(number) = key.as_small_int() {
            let (answer, met) = search(usable_hash(number));
            met.is_none_or(|met| met == key).then_some(answer)
        } else if let Some(text) = key.exact::<Str>() {
            let (answer, met) = search(text.quick_hash()?.into());
            let is_alike =
                |met: Value| met == key || met.exact().is_some_and(|met| text.plainly_equals(met));
            met.is_none_or(is_alike).then_some(answer)
        } else {
            let items = pair(key)?;
            if let Some(numbers) = plain_pair(items).filter(|_| self.has_only_plain_pairs()) {
                return Some(search(tuple::pair_state(numbers) as i64).0);
            }
            let state = tuple::pair_state([known_hash(items[0])?, known_hash(items[1])?]);
            let (answer, met) = search(tuple::finish_hash(state));
            met.is_none_or(|met| pair(met) == Some(items)).then_some(answer)
        }
    }
}

#[inline(always)]
fn pair(value: Value) -> Option<[Value; 2]> {
    value.exact::<Tuple>()?.as_slice().try_into().ok()
}

#[inline(always)]
fn plain_pair(items: [Value; 2]) -> Option<[i64; 2]> {
    let [first, second] = items.map(|item| davit_python_abi::value::to_small_int(item.bits()));
    // Any value but a small integer is decoded as a number outside their range.
    (((first | second) as u64) < PLAIN_LIMIT).then_some([first, second])
}

/// The hash of a small `int`, or of a `str` that has been hashed before.
#[inline(always)]
pub fn known_hash(item: Value) -> Option<i64> {
    match item.as_small_int() {
        Some(number) => Some(usable_hash(number)),
        None => item.exact::<Str>()?.known_hash().map(i64::from),
    }
}

#[inline(always)]
pub fn hash(item: Value) -> Outcome<i64> {
    known_hash(item).map_or_else(|| hash_slowly(item), Ok)
}

#[inline(never)]
fn hash_slowly(item: Value) -> Outcome<i64> {
    match item.exact::<Str>() {
        Some(text) => Ok(text.hash().into()),
        None if item.exact::<Tuple>().is_some() => tuple::hash(item),
        None => protocol::hash(item),
    }
}

/// No hash is -1.
#[inline(always)]
fn usable_hash(hash: i64) -> i64 {
    hash - i64::from(hash == -1)
}

/// `role` is what the item was to be, for the message if it is unhashable.
#[inline(always)]
pub fn hash_as(item: Value, role: &'static &'static str) -> Outcome<i64> {
    hash(item).map_err(|raised| unusable(raised, item, role))
}

#[cold]
fn unusable(raised: Raised, item: Value, role: &&str) -> Raised {
    let is_plain = |error: &Value| error.builtin_class() == Some(BuiltinClass::TypeError);
    let Some(error) = STATE.with(|state| state.exception.take_if(|error| is_plain(error))) else {
        return raised;
    };
    match protocol::str(error) {
        Ok(why) => raised!(TypeError, "cannot use '{}' as a {role} ({why})", item.type_name()),
        Err(raised) => raised,
    }
}

/// For keys whose hashes agree, which are usually one object.
#[inline(always)]
pub fn is_plainly_equal(left: Value, right: Value) -> bool {
    #[inline(never)]
    fn compare(left: Value, right: Value) -> bool {
        items::quick_equal(left, right) == Some(true)
    }
    left == right || compare(left, right)
}

#[cfg(test)]
mod tests {
    use super::PLAIN_LIMIT;
    use super::tuple::{XXHASH_PRIME_1, XXHASH_PRIME_2, pair_state};

    fn inverse(odd: u64) -> u64 {
        (0..5).fold(odd, |it, _| it.wrapping_mul(2u64.wrapping_sub(odd.wrapping_mul(it))))
    }

    /// Undoing the last round leaves a number that depends on the first item, plus the second.
    /// So each first item has a stretch of such numbers, and no two stretches may overlap.
    #[test]
    fn plain_pairs_have_distinct_hashes() {
        let (first, second) = (inverse(XXHASH_PRIME_1), inverse(XXHASH_PRIME_2));
        let undo = |hash: u64| {
            let state = hash.wrapping_sub(super::tuple::length_term(2));
            state.wrapping_mul(first).rotate_right(31).wrapping_mul(second)
        };
        assert_eq!(undo(pair_state([5, 7])), undo(pair_state([5, 0])) + 7);
        let mut starts: Vec<_> =
            (0..PLAIN_LIMIT as i64).map(|item| undo(pair_state([item, 0]))).collect();
        // A hash of -1 is replaced by another, so no plain pair may have it.
        starts.push(undo(u64::MAX));
        starts.sort_unstable();
        starts.push(starts[0]);
        assert!(starts.windows(2).all(|pair| pair[1].wrapping_sub(pair[0]) >= PLAIN_LIMIT));
    }
}
