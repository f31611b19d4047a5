//! Slices, and the arithmetic of subscripts.
//!
//! A subscript is read in two steps, since `__index__` may change the length of a list: first to
//! an [`Index`] or [`Bounds`], then against a length to a position or a [`Span`].

use std::ops::Range;

use super::{repr, sequence, tuple};
use crate::numbers::Int;
use crate::prelude::*;
use crate::text::{ByteArray, Text};

#[repr(C)]
pub struct SliceObject {
    header: Header,
    /// The start, the stop and the step.
    parts: [Value; 3],
}

pub type Slice = Gc<SliceObject>;

heap::layout!(SliceObject, Slice);

pub enum Subscript {
    Index(Index),
    Slice(Bounds),
}

/// Counts from the end if it is negative.
#[derive(Clone, Copy)]
pub struct Index(pub isize);

/// A slice's parts as machine integers. The step is neither 0 nor the least `isize`.
#[derive(Clone, Copy)]
pub struct Bounds {
    start: isize,
    stop: isize,
    step: isize,
}

/// The positions that a slice selects.
#[derive(Clone, Copy)]
pub struct Span {
    pub start: usize,
    pub step: isize,
    pub length: usize,
}

impl Subscript {
    /// `class` names the sequence in the message for a key of another kind.
    #[inline(always)]
    pub fn of(key: Value, class: &str) -> Outcome<Subscript> {
        Subscript::try_of(key)?.ok_or_else(|| {
            raised!(
                TypeError,
                "{class} indices must be integers or slices, not {}",
                key.type_name()
            )
        })
    }

    /// Gives nothing if the key is neither an integer nor a slice.
    #[inline(always)]
    pub fn try_of(key: Value) -> Outcome<Option<Subscript>> {
        if let Some(index) = key.as_small_int() {
            return Ok(Some(Subscript::Index(Index(index as isize))));
        }
        match key.exact::<Slice>() {
            Some(slice) => Ok(Some(Subscript::Slice(slice.bounds()?))),
            None => Ok(Index::convert(key)?.map(Subscript::Index)),
        }
    }
}

impl Index {
    /// Gives nothing if the key is not an integer.
    #[inline]
    pub fn convert(key: Value) -> Outcome<Option<Index>> {
        let Some(index) = try_index(key)? else { return Ok(None) };
        match index.fit() {
            Some(index) => Ok(Some(Index(index))),
            None => {
                raise!(IndexError, "cannot fit '{}' into an index-sized integer", key.type_name())
            }
        }
    }

    /// Reads the argument of a method.
    #[inline]
    pub fn argument(value: Value) -> Outcome<Index> {
        protocol::to_isize(value).map(Index)
    }

    #[inline(always)]
    pub fn position(self, length: usize) -> Option<usize> {
        let position = if self.0 < 0 { self.0 + length as isize } else { self.0 } as usize;
        (position < length).then_some(position)
    }

    /// The nearest position from 0 to `length`.
    #[inline(always)]
    pub fn clamped(self, length: usize) -> usize {
        if self.0 < 0 { length.saturating_add_signed(self.0) } else { length.min(self.0 as usize) }
    }

    /// Raises "`what` index out of range".
    #[inline(always)]
    pub fn within(self, length: usize, what: &str) -> Outcome<usize> {
        self.position(length).ok_or_else(|| raised!(IndexError, "{what} index out of range"))
    }
}

/// An integer as the nearest `isize`; nothing if the value is not one.
pub fn clamped_index(value: Value) -> Outcome<Option<isize>> {
    Ok(try_index(value)?.map(Int::saturate))
}

#[inline]
pub fn try_index(value: Value) -> Outcome<Option<Int>> {
    value
        .as_small_int()
        .map_or_else(|| Ok(protocol::try_index(value)?.map(Value::to)), |_| Ok(value.exact()))
}

#[cold]
pub fn not_an_index() -> Raised {
    raised!(TypeError, "slice indices must be integers or None or have an __index__ method")
}

#[cold]
fn zero_step() -> Raised {
    raised!(ValueError, "slice step cannot be zero")
}

impl Bounds {
    #[inline(always)]
    pub fn new(start: Value, stop: Value, step: Value) -> Outcome<Bounds> {
        Bounds::plain(start, stop, step).map_or_else(|| Bounds::convert(start, stop, step), Ok)
    }

    /// For parts that are each `None` or a small integer.
    #[inline(always)]
    fn plain(start: Value, stop: Value, step: Value) -> Option<Bounds> {
        let read = |part: Value| match part.as_small_int() {
            Some(index) => Some(Some(index as isize)),
            None => part.is_none().then_some(None),
        };
        let step = read(step)?.unwrap_or(1);
        (step != 0).then_some(Bounds::with_defaults(read(start)?, read(stop)?, step))
    }

    #[inline(never)]
    fn convert(start: Value, stop: Value, step: Value) -> Outcome<Bounds> {
        let read = |part: Value| {
            part.unless_none().map(|part| clamped_index(part)?.ok_or_else(not_an_index)).transpose()
        };
        match read(step)?.unwrap_or(1).max(-isize::MAX) {
            0 => Err(zero_step()),
            step => Ok(Bounds::with_defaults(read(start)?, read(stop)?, step)),
        }
    }

    #[inline(always)]
    fn with_defaults(start: Option<isize>, stop: Option<isize>, step: isize) -> Bounds {
        let (first, last) = if step > 0 { (0, isize::MAX) } else { (isize::MAX, isize::MIN) };
        Bounds { start: start.unwrap_or(first), stop: stop.unwrap_or(last), step }
    }

    #[inline(always)]
    pub fn span(self, length: usize) -> Span {
        let (step, length) = (self.step, length as isize);
        let least = if step < 0 { -1 } else { 0 };
        let clamp = |index: isize| match index {
            0.. => index.min(length + least),
            _ => (index + length).max(least),
        };
        let (start, stop) = (clamp(self.start), clamp(self.stop));
        let distance = if step < 0 { start - stop } else { stop - start }.max(0) as usize;
        let length = match step.unsigned_abs() {
            1 => distance,
            stride => distance.div_ceil(stride),
        };
        Span { start: start.max(0) as usize, step, length }
    }
}

impl Span {
    #[inline(always)]
    pub fn contiguous(self) -> Option<Range<usize>> {
        (self.step == 1).then_some(self.start..self.start + self.length)
    }

    #[inline(always)]
    pub fn positions(self) -> impl ExactSizeIterator<Item = usize> + DoubleEndedIterator {
        (0..self.length).map(move |at| self.position(at))
    }

    #[inline(always)]
    pub fn position(self, index: usize) -> usize {
        self.start.wrapping_add_signed(index as isize * self.step)
    }

    /// The same positions, lowest first.
    pub fn ascending(self) -> Span {
        match self.positions().next_back() {
            Some(start) if self.step < 0 => Span { start, step: -self.step, ..self },
            _ => self,
        }
    }
}

impl Slice {
    pub fn new(start: Value, stop: Value, step: Value) -> Slice {
        Gc::allocate(SliceObject { header: SliceObject::HEADER, parts: [start, stop, step] })
    }

    #[inline(always)]
    pub fn bounds(self) -> Outcome<Bounds> {
        let [start, stop, step] = self.parts;
        Bounds::new(start, stop, step)
    }

    pub fn span(self, length: usize) -> Outcome<Span> {
        Ok(self.bounds()?.span(length))
    }

    /// The start, stop and step within a length, all of any size.
    pub(super) fn indices(self, length: Int) -> Outcome<[Int; 3]> {
        let read = |part: Value| match part.unless_none() {
            Some(part) => Ok(Some(try_index(part)?.ok_or_else(not_an_index)?)),
            None => Ok(None),
        };
        let [start, stop, step] = self.parts;
        let step = read(step)?.unwrap_or(Int::ONE);
        if step.is_zero() {
            return Err(zero_step());
        }
        let least = Int::from(-i64::from(step.is_negative()));
        let most = length + least;
        let clamp = |index: Int| match index.is_negative() {
            true => least.max(index + length),
            false => most.min(index),
        };
        let (first, last) = if step.is_negative() { (most, least) } else { (least, most) };
        Ok([read(start)?.map_or(first, clamp), read(stop)?.map_or(last, clamp), step])
    }
}

pub const SLOTS: Slots = Slots {
    new: Some(|arguments| {
        Ok(match arguments.unpack()? {
            ([stop], [None, _]) => new_slice(Value::NONE, stop, Value::NONE),
            ([start], [Some(stop), step]) => new_slice(start, stop, step.into()),
        })
    }),
    repr: Some(|this| repr::call("slice", &this.to::<Slice>().parts)),
    hash: Some(|this| tuple::combine_hashes(&this.to::<Slice>().parts).map(tuple::finish_hash)),
    compare: Some(|operator, left, right| {
        let Some(right) = right.exact::<Slice>() else { return Ok(Value::not_implemented()) };
        sequence::compare(operator, Tuple::new(&left.to::<Slice>().parts), Tuple::new(&right.parts))
    }),
    ..Slots::NONE
};

natives! { "slice":
    fn start(this: Slice, _) {
        Ok(this.parts[0])
    }

    fn stop(this: Slice, _) {
        Ok(this.parts[1])
    }

    fn step(this: Slice, _) {
        Ok(this.parts[2])
    }

    fn indices(this: Slice, arguments) {
        let length = Int::index(arguments.one()?)?;
        if length.is_negative() {
            return raise!(ValueError, "length should not be negative");
        }
        Ok(Tuple::new(&this.indices(length)?.map(Value::from)))
    }
}

routines! {
    fn new_slice(start: Value, stop: Value, step: Value) -> Value {
        Slice::new(start, stop, step).into()
    }

    fn set_slice(container: Value, start: Value, stop: Value, step: Value, items: Value) -> Outcome<()> {
        match (container.exact::<List>(), Bounds::plain(start, stop, step)) {
            (Some(list), Some(bounds)) => list.assign_slice(bounds, items),
            _ => protocol::set_item(container, new_slice(start, stop, step), items),
        }
    }

    fn get_slice(container: Value, start: Value, stop: Value, step: Value) -> Outcome {
        match (container.exact::<List>(), container.exact::<Str>()) {
            (Some(list), _) if step.is_none() => slice_of_list(list, start, stop),
            (_, Some(text)) if step.is_none() => substring(text, start, stop),
            _ => slice_of(container, start, stop, step),
        }
    }
}

/// What `[start:stop]` selects, if each is `None` or a small integer.
#[inline(always)]
fn plain_range(start: Value, stop: Value, length: usize) -> Option<Range<usize>> {
    let read = |part: Value, default| match part.as_small_int() {
        Some(index) => Some(Index(index as isize).clamped(length)),
        None => part.is_none().then_some(default),
    };
    let start = read(start, 0)?;
    Some(start..read(stop, length)?.max(start))
}

#[inline(never)]
fn slice_of_list(list: List, start: Value, stop: Value) -> Outcome {
    match plain_range(start, stop, list.len()) {
        Some(Range { start, end }) => {
            list.slice(Span { start, step: 1, length: end - start }).map(Value::from)
        }
        None => slice_of(list.into(), start, stop, Value::NONE),
    }
}

#[inline(never)]
fn substring(text: Str, start: Value, stop: Value) -> Outcome {
    match plain_range(start, stop, text.len()) {
        Some(range) => Ok(text.substring(range).into()),
        None => slice_of(text.into(), start, stop, Value::NONE),
    }
}

#[inline(never)]
fn slice_of(container: Value, start: Value, stop: Value, step: Value) -> Outcome {
    if let Some(list) = container.exact::<List>() {
        let bounds = Bounds::new(start, stop, step)?;
        list.slice(bounds.span(list.len())).map(Value::from)
    } else if let Some(tuple) = container.exact::<Tuple>() {
        Ok(tuple.slice(Bounds::new(start, stop, step)?.span(tuple.len())).into())
    } else if let Some(text) =
        container.exact::<Text>().filter(|_| container.exact::<ByteArray>().is_none())
    {
        Ok(text.select(Bounds::new(start, stop, step)?.span(text.len())))
    } else {
        protocol::get_item(container, new_slice(start, stop, step))
    }
}
