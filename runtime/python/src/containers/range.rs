//! Ranges, whose bounds are integers of any size.

use std::cell::Cell;

use super::cursor::Cursor;
use super::slice::{Index, Slice, try_index};
use super::{items, repr};
use crate::numbers::Int;
use crate::prelude::*;

/// [`davit_python_abi::objects::Range`].
#[repr(C)]
pub struct RangeObject {
    header: Header,
    start: Int,
    stop: Int,
    step: Int,
    length: Int,
}

pub type Range = Gc<RangeObject>;

heap::layout!(RangeObject, Range);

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
        let length = Int::ZERO.max(-steps_in(start - stop, step));
        Gc::allocate(RangeObject { header: RangeObject::HEADER, start, stop, step, length })
    }

    #[inline]
    pub fn progression(self) -> Option<Progression> {
        let small = |int: Int| int.as_small();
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
            None => Some(Int::from(index as u64))
                .filter(|at| *at < self.length)
                .map(|at| self.at(at).into()),
        }
    }

    fn at(self, index: Int) -> Int {
        self.start + index * self.step
    }

    pub fn reversed(self) -> Value {
        let (first, backwards) = (self.at(self.length - Int::ONE), -self.step);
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
        if let Some(wanted) = wanted.exact::<Int>() {
            let index = steps_in(wanted - self.start, self.step);
            let is_found = !index.is_negative() && index < self.length && self.at(index) == wanted;
            return Ok(is_found.then_some(index.into()));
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
        let if_longer = |than: i64, part: Int| (self.length > than.into()).then_some(part).into();
        Tuple::new(&[self.length.into(), if_longer(0, self.start), if_longer(1, self.step)]).into()
    }
}

/// Rounds down.
#[inline]
fn steps_in(distance: Int, step: Int) -> Int {
    if step == Int::ONE { distance } else { distance.div_mod(step).expect("no step is 0").0 }
}

pub const SLOTS: Slots = Slots {
    new: Some(new),
    repr: Some(|this| {
        let range: Range = this.to();
        let parts = [range.start, range.stop, range.step].map(Value::from);
        repr::call("range", &parts[..if range.step == Int::ONE { 2 } else { 3 }])
    }),
    hash: Some(|this| protocol::hash(this.to::<Range>().essence())),
    compare: Some(|operator, left, right| {
        protocol::equality(operator, right.cast(), |right: Range| {
            protocol::equal(left.to::<Range>().essence(), right.essence())
        })
    }),
    truth: Some(|this| Ok(this.to::<Range>().length != Int::ZERO)),
    length: Some(|this| Ok(Index::argument(this.to::<Range>().length.into())?.0 as usize)),
    get_item: Some(get_item),
    contains: Some(|this, item| Ok(this.to::<Range>().find(item)?.is_some())),
    iterate: Some(|this| Ok(this.to::<Range>().iterate())),
    ..Slots::NONE
};

fn new(arguments: Arguments<'_>) -> Outcome {
    let (start, stop, step) = match arguments.unpack()? {
        ([stop], [None, _]) => (Int::ZERO, Int::index(stop)?, None),
        ([start], [Some(stop), step]) => (Int::index(start)?, Int::index(stop)?, step),
    };
    let step = step.map_or(Ok(Int::ONE), Int::index)?;
    if step == Int::ZERO {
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
    let Some(index) = try_index(key)? else {
        let class = key.type_name();
        return raise!(TypeError, "range indices must be integers or slices, not {class}");
    };
    let index = if index.is_negative() { index + range.length } else { index };
    if index.is_negative() || index >= range.length {
        return raise!(IndexError, "range object index out of range");
    }
    Ok(range.at(index).into())
}

natives! { "range":
    fn start(this: Range, _) {
        Ok(this.start)
    }

    fn stop(this: Range, _) {
        Ok(this.stop)
    }

    fn step(this: Range, _) {
        Ok(this.step)
    }

    fn count(this: Range, arguments) {
        let wanted = arguments.one()?;
        match wanted.exact::<Int>() {
            Some(_) => Ok(usize::from(this.find(wanted)?.is_some())),
            None => super::sequence::count(List::collect(this.into())?, wanted),
        }
    }

    fn index(this: Range, arguments) {
        let wanted = arguments.one()?;
        this.find(wanted)?.ok_or_else(|| match wanted.exact::<Int>() {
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

heap::layout!(IteratorObject, RangeIterator);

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

heap::layout!(LongIteratorObject, LongRangeIterator);

pub const LONG_ITERATOR_SLOTS: Slots = Slots {
    next: Some(|this| {
        let iterator: Gc<LongIteratorObject> = this.to();
        Ok(iterator.range.get(iterator.index.replace(iterator.index.get() + 1)))
    }),
    ..Slots::NONE
};
