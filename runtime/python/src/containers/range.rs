//! Ranges, whose bounds are integers of any size.

use std::cell::Cell;
use std::cmp::Ordering;

use super::cursor::Cursor;
use super::slice::Slice;
use super::{items, layout, repr};
use crate::prelude::*;

/// Exactly an `int`, with the arithmetic that cannot fail.
#[derive(Clone, Copy)]
pub(super) struct Int(pub Value);

impl Int {
    #[inline(always)]
    fn apply(self, operator: Binary, other: Int, quick: fn(i64, i64) -> Option<i64>) -> Int {
        let small = self.0.as_small_int().zip(other.0.as_small_int());
        let result = small.and_then(|(left, right)| quick(left, right)).map(Value::from);
        let result = result.or_else(|| protocol::binary(operator, self.0, other.0).ok());
        Int(result.unwrap_or_else(|| crate::exceptions::out_of_memory()))
    }

    /// The divisor is not 0.
    fn floor_divide(self, divisor: Int) -> Int {
        self.apply(Binary::FloorDivide, divisor, |left, right| match right {
            1 => Some(left),
            _ => Some((left * right.signum()).div_euclid(right.abs())),
        })
    }

    pub fn is_negative(self) -> bool {
        self < Int::from(0)
    }

    pub fn to_isize(self) -> Option<isize> {
        let fits = || (Int::from(i64::MIN)..=Int::from(i64::MAX)).contains(&self);
        let small = self.0.as_small_int().map(|small| small as isize);
        small.or_else(|| fits().then(|| protocol::to_isize(self.0).ok())?)
    }
}

macro_rules! arithmetic {
    ($($trait:ident $method:ident $operator:ident $quick:ident;)*) => {$(
        impl std::ops::$trait for Int {
            type Output = Int;

            fn $method(self, other: Int) -> Int {
                self.apply(Binary::$operator, other, i64::$quick)
            }
        }
    )*};
}

arithmetic! {
    Add add Add checked_add;
    Sub sub Subtract checked_sub;
    Mul mul Multiply checked_mul;
}

impl From<i64> for Int {
    fn from(value: i64) -> Int {
        Int(value.into())
    }
}

impl Ord for Int {
    fn cmp(&self, other: &Int) -> Ordering {
        let order = items::quick_order(self.0, other.0);
        order.or_else(|| crate::numbers::compare(self.0, other.0)?).expect("integers are ordered")
    }
}

impl PartialOrd for Int {
    fn partial_cmp(&self, other: &Int) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Int {
    fn eq(&self, other: &Int) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Int {}

#[repr(C)]
pub struct RangeObject {
    header: Header,
    start: Int,
    stop: Int,
    step: Int,
    length: Int,
}

pub type Range = Gc<RangeObject>;

layout!(RangeObject: Range);

/// The rest of a range whose items are all small integers.
#[derive(Clone, Copy)]
pub struct Progression {
    next: i64,
    step: i64,
    left: usize,
}

impl Iterator for Progression {
    type Item = Value;

    #[inline(always)]
    fn next(&mut self) -> Option<Value> {
        self.left = self.left.checked_sub(1)?;
        let item = self.next;
        self.next += self.step;
        Some(Value::from_bits(davit_python_abi::value::from_small_int(item)))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }
}

impl ExactSizeIterator for Progression {}

impl Range {
    fn new(start: Int, stop: Int, step: Int) -> Range {
        let zero = Int::from(0);
        let length = zero.max(zero - (start - stop).floor_divide(step));
        Gc::allocate(RangeObject { header: RangeObject::HEADER, start, stop, step, length })
    }

    #[inline]
    pub fn progression(self) -> Option<Progression> {
        let small = |int: Int| int.0.as_small_int();
        let (next, step, left) = (small(self.start)?, small(self.step)?, small(self.length)?);
        small(self.stop).map(|_| Progression { next, step, left: left as usize })
    }

    /// The item at an index that is not negative.
    #[inline]
    pub fn get(self, index: usize) -> Option<Value> {
        match self.progression() {
            Some(Progression { next, step, left }) => {
                (index < left).then(|| (next + index as i64 * step).into())
            }
            None => Some(Int(index.into())).filter(|at| *at < self.length).map(|at| self.at(at).0),
        }
    }

    fn at(self, index: Int) -> Int {
        self.start + index * self.step
    }

    pub fn reversed(self) -> Value {
        let (first, backwards) = (self.at(self.length - Int::from(1)), Int::from(0) - self.step);
        Range::new(first, self.start - self.step, backwards).iterate()
    }

    fn iterate(self) -> Value {
        if let Some(rest) = self.progression() {
            let (header, rest) = (IteratorObject::HEADER, Cell::new(rest));
            return Gc::allocate(IteratorObject { header, rest }).into();
        }
        let (header, index) = (LongIteratorObject::HEADER, Cell::new(0));
        Gc::allocate(LongIteratorObject { header, range: self, index }).into()
    }

    /// The first index of an item equal to `wanted`.
    fn find(self, wanted: Value) -> Outcome<Option<Value>> {
        if let Some(wanted) = plain_integer(wanted) {
            let index = (wanted - self.start).floor_divide(self.step);
            let is_found = !index.is_negative() && index < self.length && self.at(index) == wanted;
            return Ok(is_found.then_some(index.0));
        }
        let (mut cursor, mut index) = (Cursor::new(self.into())?, 0_usize);
        while let Some(item) = cursor.next()? {
            if items::equal(item, wanted)? {
                return Ok(Some(index.into()));
            }
            index += 1;
        }
        Ok(None)
    }

    /// What equal ranges have in common.
    fn essence(self) -> Value {
        let if_longer = |than: i64, part: Int| (self.length > than.into()).then_some(part.0).into();
        Tuple::new(&[self.length.0, if_longer(0, self.start), if_longer(1, self.step)]).into()
    }
}

/// An `int` or a `bool`, whose equality no subclass has changed.
fn plain_integer(value: Value) -> Option<Int> {
    let int = (value.builtin_class() == Some(BuiltinClass::Int)).then_some(Int(value));
    int.or_else(|| value.as_bool().map(|truth| Int::from(i64::from(truth))))
}

pub const SLOTS: Slots = Slots {
    new: Some(new),
    repr: Some(|this| {
        let range: Range = this.to();
        let parts = [range.start.0, range.stop.0, range.step.0];
        repr::call("range", &parts[..if range.step == Int::from(1) { 2 } else { 3 }])
    }),
    hash: Some(|this| protocol::hash(this.to::<Range>().essence())),
    compare: Some(|operator, left, right| {
        items::equality(operator, right, |right: Range| {
            protocol::equal(left.to::<Range>().essence(), right.essence())
        })
    }),
    truth: Some(|this| Ok(this.to::<Range>().length != Int::from(0))),
    length: Some(|this| Ok(super::slice::Index::argument(this.to::<Range>().length.0)?.0 as usize)),
    get_item: Some(get_item),
    contains: Some(|this, item| Ok(this.to::<Range>().find(item)?.is_some())),
    iterate: Some(|this| Ok(this.to::<Range>().iterate())),
    ..Slots::NONE
};

fn new(arguments: Arguments<'_>) -> Outcome {
    let read = |value: Value| protocol::index(value).map(Int);
    let (start, stop, step) = match arguments.unpack()? {
        ([stop], [None, _]) => (Int::from(0), read(stop)?, None),
        ([start], [Some(stop), step]) => (read(start)?, read(stop)?, step),
    };
    let step = step.map_or(Ok(Int::from(1)), read)?;
    if step == Int::from(0) {
        return raise!(ValueError, "range() arg 3 must not be zero");
    }
    Ok(Range::new(start, stop, step).into())
}

fn get_item(this: Value, key: Value) -> Outcome {
    let range: Range = this.to();
    if let Some(slice) = key.exact::<Slice>() {
        let [start, stop, step] = slice.indices(range.length)?;
        return Ok(Range::new(range.at(start), range.at(stop), range.step * step).into());
    }
    let Some(index) = protocol::try_index(key)?.map(Int) else {
        let class = key.type_name();
        return raise!(TypeError, "range indices must be integers or slices, not {class}");
    };
    let index = if index.is_negative() { index + range.length } else { index };
    if index.is_negative() || index >= range.length {
        return raise!(IndexError, "range object index out of range");
    }
    Ok(range.at(index).0)
}

natives! { "range":
    fn start(this: Range, _) {
        Ok(this.start.0)
    }

    fn stop(this: Range, _) {
        Ok(this.stop.0)
    }

    fn step(this: Range, _) {
        Ok(this.step.0)
    }

    fn count(this: Range, arguments) {
        let wanted = arguments.one()?;
        match plain_integer(wanted) {
            Some(_) => Ok(usize::from(this.find(wanted)?.is_some())),
            None => super::sequence::count(List::collect(this.into())?, wanted),
        }
    }

    fn index(this: Range, arguments) {
        let wanted = arguments.one()?;
        this.find(wanted)?.ok_or_else(|| match plain_integer(wanted) {
            Some(_) => raised!(ValueError, "range.index(x): x not in range"),
            None => raised!(ValueError, "sequence.index(x): x not in sequence"),
        })
    }

    fn __reversed__(this: Range, arguments) {
        arguments.none().map(|()| this.reversed())
    }
}

#[repr(C)]
struct IteratorObject {
    header: Header,
    rest: Cell<Progression>,
}

layout!(IteratorObject: RangeIterator);

pub const ITERATOR_SLOTS: Slots = Slots {
    next: Some(|this| {
        let iterator: Gc<IteratorObject> = this.to();
        let mut rest = iterator.rest.get();
        let item = rest.next();
        iterator.rest.set(rest);
        Ok(item)
    }),
    ..Slots::NONE
};

natives! { "range_iterator":
    fn __length_hint__(this: Gc<IteratorObject>, arguments) {
        arguments.none().map(|()| this.rest.get().len())
    }
}

#[repr(C)]
struct LongIteratorObject {
    header: Header,
    range: Range,
    index: Cell<usize>,
}

layout!(LongIteratorObject: LongRangeIterator);

pub const LONG_ITERATOR_SLOTS: Slots = Slots {
    next: Some(|this| {
        let iterator: Gc<LongIteratorObject> = this.to();
        Ok(iterator.range.get(iterator.index.replace(iterator.index.get() + 1)))
    }),
    ..Slots::NONE
};
