//! Tuples.

use davit_python_abi::objects;

use super::sequence::{self, Sequence};
use super::slice::{Span, Subscript};
use super::{iterators, keys, repr};
use crate::exports::Items;
use crate::heap::Contents;
use crate::heap::copying;
use crate::prelude::*;
use crate::state::Global;

pub type TupleObject = objects::Tuple<Value>;
pub type Tuple = Gc<TupleObject>;

heap::layout!(TupleObject, Tuple);

static EMPTY: Global<TupleObject> =
    Global::new(TupleObject { header: TupleObject::HEADER, items: [] });

impl Tuple {
    #[inline(always)]
    pub fn empty() -> Tuple {
        // SAFETY: it is a static tuple.
        unsafe { Gc::from_raw(EMPTY.as_ptr()) }
    }

    #[inline]
    pub fn new(items: &[Value]) -> Tuple {
        Tuple::joined(items, &[])
    }

    #[inline(always)]
    pub fn joined(front: &[Value], back: &[Value]) -> Tuple {
        let tuple = Tuple::blank(front.len() + back.len());
        // SAFETY: the tail has room.
        unsafe {
            copying::copy(front, tuple.tail());
            copying::copy(back, tuple.tail::<Value>().add(front.len()));
        }
        tuple
    }

    /// `item` must not allocate.
    #[inline(always)]
    pub fn from_fn(length: usize, mut item: impl FnMut(usize) -> Value) -> Tuple {
        let tuple = Tuple::blank(length);
        // SAFETY: the tail has room.
        (0..length).for_each(|at| unsafe { tuple.tail::<Value>().add(at).write(item(at)) });
        tuple
    }

    /// `item` may allocate, and raise.
    #[inline(always)]
    pub fn build(length: usize, mut item: impl FnMut(usize) -> Outcome) -> Outcome<Tuple> {
        Ok(Tuple::try_from_fn(length, |index| item(index).map(Some))?.unwrap_or_else(Tuple::empty))
    }

    /// Stops, and gives nothing, as soon as `item` does.
    #[inline(always)]
    pub fn try_from_fn(
        length: usize,
        mut item: impl FnMut(usize) -> Outcome<Option<Value>>,
    ) -> Outcome<Option<Tuple>> {
        let tuple = Tuple::blank(length);
        for index in 0..length {
            let Some(item) = item(index)? else { return Ok(None) };
            let place = tuple.tail::<Value>().wrapping_add(index);
            // SAFETY: the tail has room.
            unsafe { place.write(item) };
            heap::write_barrier(place);
        }
        Ok(Some(tuple))
    }

    /// `tuple(iterable)`.
    pub fn collect(iterable: Value) -> Outcome<Tuple> {
        iterable.exact().map_or_else(|| Ok(Tuple::new(sequence::all_items(iterable)?)), Ok)
    }

    /// The caller fills it before any other code sees it.
    #[inline(always)]
    fn blank(length: usize) -> Tuple {
        match u32::try_from(length) {
            Ok(0) => Tuple::empty(),
            Ok(aux) => {
                let header = Header { aux, ..TupleObject::HEADER };
                let tail = length * size_of::<Value>();
                Gc::allocate_with_tail(TupleObject { header, items: [] }, tail, Contents::Scanned)
            }
            Err(_) => crate::exceptions::out_of_memory(),
        }
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.header.aux as usize
    }

    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    #[inline(always)]
    pub fn as_slice<'a>(self) -> &'a [Value] {
        // SAFETY: `aux` items follow, and the slice keeps them alive.
        unsafe { std::slice::from_raw_parts(self.tail(), self.len()) }
    }

    #[inline]
    pub fn slice(self, span: Span) -> Tuple {
        match span.contiguous() {
            Some(_) if span.length == self.len() => self,
            Some(range) => Tuple::new(&self.as_slice()[range]),
            None => Tuple::from_fn(span.length, |at| self.as_slice()[span.position(at)]),
        }
    }

    fn repeated(self, count: usize) -> Outcome<Tuple> {
        let total = self.len().saturating_mul(count);
        if total == self.len() {
            return Ok(self);
        } else if total > u32::MAX as usize {
            return Err(heap::memory_error());
        }
        let (tuple, first) = (Tuple::blank(total), self.len().min(total));
        // SAFETY: the tail has room.
        unsafe {
            tuple.tail::<Value>().copy_from_nonoverlapping(self.tail(), first);
            copying::fill_by_doubling(tuple.tail(), first, total);
        }
        Ok(tuple)
    }
}

impl Sequence for Tuple {
    #[inline(always)]
    fn as_slice<'a>(self) -> &'a [Value] {
        Tuple::as_slice(self)
    }
}

pub const SLOTS: Slots = Slots {
    subclassable: true,
    new: Some(|arguments| {
        let ([], [iterable]) = arguments.unpack()?;
        Ok(iterable.map_or(Ok(Tuple::empty()), Tuple::collect)?.into())
    }),
    repr: Some(repr),
    hash: Some(hash),
    compare: Some(|operator, left, right| match right.cast::<Tuple>() {
        Some(right) => sequence::compare(operator, left.to(), right),
        None => Ok(Value::not_implemented()),
    }),
    binary: Some(binary),
    operators: &[Binary::Add, Binary::Multiply],
    is_sequence: true,
    length: Some(|this| Ok(this.to::<Tuple>().len())),
    get_item: Some(get_item),
    contains: Some(|this, item| sequence::contains(this.to::<Tuple>(), item)),
    iterate: Some(|this| Ok(iterators::forward(BuiltinClass::TupleIterator, this.payload()))),
    ..Slots::NONE
};

fn repr(this: Value) -> Outcome<Str> {
    let tuple: Tuple = this.to();
    let brackets = ["(", if tuple.len() == 1 { ",)" } else { ")" }];
    let text = repr::unless_recursive(tuple.into(), &mut |out| {
        repr::write_items(out, brackets, &mut tuple.iter())
    })?;
    Ok(text.unwrap_or(literal!("(...)")))
}

/// The order of a set of tuples follows from this, so it is CPython's number.
pub fn hash(this: Value) -> Outcome<i64> {
    let items = this.to::<Tuple>().as_slice();
    Ok(finish_hash(combine_hashes(items)?.wrapping_add(length_term(items.len()))))
}

/// The same for two items with these hashes, before it is finished.
#[inline(always)]
pub(super) fn pair_state([first, second]: [i64; 2]) -> u64 {
    absorb(absorb(XXHASH_PRIME_5, first), second).wrapping_add(length_term(2))
}

pub(super) const XXHASH_PRIME_1: u64 = 0x9e37_79b1_85eb_ca87;
pub(super) const XXHASH_PRIME_2: u64 = 0xc2b2_ae3d_27d4_eb4f;
const XXHASH_PRIME_5: u64 = 0x27d4_eb2f_1656_67c5;

#[inline(always)]
pub(super) fn length_term(length: usize) -> u64 {
    length as u64 ^ XXHASH_PRIME_5 ^ 3_527_539
}

/// One round of xxHash.
#[inline(always)]
fn absorb(state: u64, hash: i64) -> u64 {
    let mixed = state.wrapping_add((hash as u64).wrapping_mul(XXHASH_PRIME_2));
    mixed.rotate_left(31).wrapping_mul(XXHASH_PRIME_1)
}

#[inline(always)]
pub(super) fn combine_hashes(items: &[Value]) -> Outcome<u64> {
    let mut state = XXHASH_PRIME_5;
    for &item in items {
        state = absorb(state, keys::hash(item)?);
    }
    Ok(state)
}

#[inline(always)]
pub(super) fn finish_hash(state: u64) -> i64 {
    if state == u64::MAX { 1_546_275_796 } else { state as i64 }
}

fn binary(operator: Binary, left: Value, right: Value) -> Outcome {
    let result = match (operator, left.cast::<Tuple>(), right.cast::<Tuple>()) {
        (Binary::Add, Some(left), Some(right)) => {
            Some(Tuple::joined(left.as_slice(), right.as_slice()))
        }
        (Binary::Multiply, Some(tuple), _) | (Binary::Multiply, _, Some(tuple)) => {
            let count = if left.cast() == Some(tuple) { right } else { left };
            sequence::repetitions(count)?.map(|count| tuple.repeated(count)).transpose()?
        }
        _ => None,
    };
    Ok(result.map_or(Value::not_implemented(), Value::from))
}

fn get_item(this: Value, key: Value) -> Outcome {
    let tuple: Tuple = this.to();
    match Subscript::of(key, "tuple")? {
        Subscript::Index(index) => Ok(tuple.as_slice()[index.within(tuple.len(), "tuple")?]),
        Subscript::Slice(bounds) => Ok(tuple.slice(bounds.span(tuple.len())).into()),
    }
}

natives! { "tuple":
    fn count(this: Tuple, arguments) {
        sequence::count(this, arguments.one()?)
    }

    fn index(this: Tuple, arguments) {
        sequence::index(this, "tuple", arguments)
    }

    fn __getnewargs__(this: Tuple, arguments) {
        arguments.none()?;
        Ok(Tuple::new(&[this.into()]))
    }
}

routines! {
    fn new_tuple(items: Items, count: usize) -> Tuple {
        Tuple::new(items.slice(count))
    }
}
