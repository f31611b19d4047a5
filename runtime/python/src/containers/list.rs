//! Lists.

use std::ops::Range;

use davit_python_abi::state::MAX_INLINE_WORDS;

use super::cursor::Cursor;
use super::sequence::{self, Sequence};
use super::slice::{Bounds, Index, Span, Subscript};
use super::{iterators, repr, sort};
use crate::exports::Items;
use crate::heap::Contents;
use crate::heap::copying;
use crate::prelude::*;

/// What fits after a list in the largest object that is allocated without a call.
pub const MOST_INLINE: usize = MAX_INLINE_WORDS - size_of::<ListObject>() / size_of::<Value>();
/// A shorter list moves its items when it loses the first, and so keeps its room.
const SHORTEST_QUEUE: usize = 32;

#[repr(C)]
pub struct ListObject {
    header: Header,
    pub items: Buffer,
}

pub type List = Gc<ListObject>;

heap::layout!(ListObject, List);

impl List {
    #[inline]
    pub fn new() -> List {
        List::from_buffer(Buffer::new())
    }

    /// A short list has its first storage in the same allocation.
    #[inline(always)]
    pub fn with_capacity(capacity: usize) -> List {
        if !(1..=MOST_INLINE).contains(&capacity) {
            return List::from_buffer(Buffer::with_capacity(capacity));
        }
        let object = ListObject { header: ListObject::HEADER, items: Buffer::new() };
        let list = Gc::allocate_with_tail(object, capacity * size_of::<Value>(), Contents::Scanned);
        // SAFETY: the tail is scanned and has that much room, and the list is new.
        unsafe { (*list.raw()).items = Buffer::over(list.tail(), capacity) };
        list
    }

    /// # Safety
    /// `fill` writes `length` values, and does not allocate.
    #[inline(always)]
    unsafe fn try_filled(length: usize, fill: impl FnOnce(*mut Value)) -> Outcome<List> {
        if length > MOST_INLINE {
            // A list that came before its storage could grow old meanwhile, and an old list keeps
            // its storage until the next major collection, even if it is dead.
            // SAFETY: the caller's promise.
            return unsafe { Buffer::try_filled(length, fill) }.map(List::from_buffer);
        }
        let list = List::with_capacity(length);
        fill(list.items.as_ptr());
        // SAFETY: the caller's promise.
        unsafe { list.items.set_len(length) };
        Ok(list)
    }

    #[inline(never)]
    pub fn from_slice(items: &[Value]) -> List {
        // SAFETY: it copies that many.
        unsafe { List::try_filled(items.len(), |to| copying::copy(items, to)) }
            .unwrap_or_else(|_| crate::exceptions::out_of_memory())
    }

    fn joined(front: &[Value], back: &[Value]) -> Outcome<List> {
        // SAFETY: it copies that many.
        unsafe {
            List::try_filled(front.len() + back.len(), |to| {
                copying::copy(front, to);
                copying::copy(back, to.add(front.len()));
            })
        }
    }

    #[inline]
    pub fn from_buffer(items: Buffer) -> List {
        Gc::allocate(ListObject { header: ListObject::HEADER, items })
    }

    /// `list(iterable)`.
    pub fn collect(iterable: Value) -> Outcome<List> {
        if let Some(items) = sequence::exact_items(iterable) {
            return Ok(List::from_slice(items));
        } else if let Some(queue) = iterable.exact::<crate::library::deque::Deque>() {
            return Ok(queue.to_list());
        }
        Cursor::new(iterable)?.collect()
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.items.len()
    }

    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// Must not be held while Python code may change the list.
    #[inline(always)]
    pub fn as_slice<'a>(self) -> &'a [Value] {
        self.items.as_slice()
    }

    #[inline(always)]
    pub fn push(self, item: Value) {
        self.items.push(item);
    }

    pub fn to_tuple(self) -> Tuple {
        Tuple::new(self.as_slice())
    }

    pub fn extend(self, iterable: Value) -> Outcome<()> {
        let is_itself = iterable.payload() == self.into();
        let source = if is_itself { self.into() } else { iterable };
        if let Some(items) = sequence::exact_items(source) {
            self.items.try_reserve(items.len())?;
            self.items.extend_from_slice(items);
            return Ok(());
        }
        Cursor::new(iterable)?.drain_into(&self.items)
    }

    /// The span is within the list.
    #[inline(always)]
    pub fn slice(self, Span { start, step, length }: Span) -> Outcome<List> {
        let from = self.items.as_ptr().wrapping_add(start);
        // SAFETY: it writes one for each position.
        unsafe {
            List::try_filled(
                length,
                #[inline(always)]
                |to| copying::gather(from, step, length, to),
            )
        }
    }

    /// Lets `change`, which must not allocate, rearrange or replace the items in `range`.
    #[inline(always)]
    pub fn edit(self, range: Range<usize>, change: impl FnOnce(&mut [Value])) {
        self.items.edit(range, change);
    }

    /// Replaces the items in `range` by `new`, which must not be the list's own.
    #[inline(always)]
    pub fn splice(self, range: Range<usize>, new: &[Value]) {
        if range.len() == new.len() {
            // SAFETY: the two are distinct and of one length.
            return self.edit(range, |items| unsafe {
                copying::gather(new.as_ptr(), 1, new.len(), items.as_mut_ptr())
            });
        }
        self.splice_and_shift(range, new);
    }

    #[inline(never)]
    fn splice_and_shift(self, range: Range<usize>, new: &[Value]) {
        let (length, end) = (self.len(), range.start + new.len());
        if end > range.end {
            self.items.extend_from_slice(&new[range.len()..]);
        } else if range.start == 0 && range.end < length {
            // A list that is used as a queue loses its head in constant time.
            self.items.drop_front(range.end - end);
            return self.edit(0..end, |items| items.copy_from_slice(new));
        }
        self.edit(range.start..self.len(), |items| {
            items.copy_within(range.len()..length - range.start, new.len());
        });
        self.items.truncate(end + length - range.end);
        self.edit(range.start..end, |items| items.copy_from_slice(new));
    }

    /// Appends copies of its items until it has `count` times as many.
    fn repeat(self, count: usize) -> Outcome<()> {
        let (length, total) = (self.len(), self.len().saturating_mul(count));
        if total <= length {
            self.items.truncate(total);
            return Ok(());
        }
        self.items.try_reserve(total - length)?;
        // SAFETY: there is room, and the barrier follows.
        unsafe {
            copying::fill_by_doubling(self.items.as_ptr(), length, total);
            self.items.set_len(total);
        }
        heap::write_barrier_range(self.items.as_ptr(), total);
        Ok(())
    }

    fn repeated(self, count: usize) -> Outcome<List> {
        let total = self.len().saturating_mul(count);
        let first = &self.as_slice()[..self.len().min(total)];
        // SAFETY: it is given new storage with room for the total, which needs no barrier.
        let fill = |to| unsafe {
            copying::copy(first, to);
            copying::fill_by_doubling(to, first.len(), total);
        };
        // SAFETY: it writes that many.
        unsafe { List::try_filled(total, fill) }
    }

    #[inline(always)]
    pub fn assign_slice(self, bounds: Bounds, iterable: Value) -> Outcome<()> {
        let new = match sequence::exact_items(iterable) {
            _ if iterable.payload() == self.into() => self.to_tuple().as_slice(),
            Some(items) => items,
            None if protocol::is_iterable(iterable) => List::collect(iterable)?.as_slice(),
            None => return raise!(TypeError, "must assign iterable to extended slice"),
        };
        let span = bounds.span(self.len());
        if let Some(range) = span.contiguous() {
            self.splice(range, new);
        } else if new.len() == span.length {
            span.positions().zip(new).for_each(|(at, item)| self.items.set(at, *item));
        } else {
            let (given, wanted) = (new.len(), span.length);
            return raise!(
                ValueError,
                "attempt to assign sequence of size {given} to extended slice of size {wanted}"
            );
        }
        Ok(())
    }

    fn delete_slice(self, span: Span) {
        let span = span.ascending();
        if let Some(range) = span.contiguous() {
            return self.splice(range, &[]);
        }
        self.edit(0..self.len(), |items| {
            for (removed, at) in span.positions().enumerate() {
                let is_last = removed + 1 == span.length;
                let next = if is_last { items.len() } else { at + span.step as usize };
                items.copy_within(at + 1..next, at - removed);
            }
        });
        self.items.truncate(self.len() - span.length);
    }

    /// The position is at most the length.
    pub fn insert(self, position: usize, item: Value) {
        self.push(item);
        if position + 1 < self.len() {
            self.edit(position..self.len(), |items| {
                items.copy_within(..items.len() - 1, 1);
                items[0] = item;
            });
        }
    }

    #[inline]
    pub fn remove_at(self, position: usize) -> Value {
        let item = self.as_slice()[position];
        if position == 0 && self.len() >= SHORTEST_QUEUE {
            self.items.drop_front(1);
            return item;
        } else if position + 1 < self.len() {
            self.edit(position..self.len(), |items| items.copy_within(1.., 0));
        }
        self.items.pop();
        item
    }
}

impl Sequence for List {
    #[inline(always)]
    fn as_slice<'a>(self) -> &'a [Value] {
        List::as_slice(self)
    }

    #[inline(always)]
    fn get(self, index: usize) -> Option<Value> {
        self.items.get(index)
    }
}

pub const SLOTS: Slots = Slots {
    subclassable: true,
    new: Some(|_| Ok(List::new().into())),
    init: Some(|this, arguments| {
        let (list, ([], [iterable])) = (this.to::<List>(), arguments.unpack()?);
        list.items.truncate(0);
        iterable.map_or(Ok(()), |iterable| list.extend(iterable))
    }),
    repr: Some(repr),
    compare: Some(compare),
    binary: Some(binary),
    operators: &[Binary::Add, Binary::Multiply],
    in_place: Some(in_place),
    in_place_operators: &[Binary::Add, Binary::Multiply],
    is_sequence: true,
    length: Some(|this| Ok(this.to::<List>().len())),
    get_item: Some(get_item),
    set_item: Some(set_item),
    delete_item: Some(delete_item),
    contains: Some(|this, item| sequence::contains(this.to::<List>(), item)),
    iterate: Some(|this| Ok(iterators::forward(BuiltinClass::ListIterator, this.payload()))),
    ..Slots::NONE
};

fn repr(this: Value) -> Outcome<Str> {
    let list: List = this.to();
    let text = repr::unless_recursive(list.into(), &mut |out| {
        repr::write_items(out, ["[", "]"], &mut list.iter())
    })?;
    Ok(text.unwrap_or(literal!("[...]")))
}

fn compare(operator: Comparison, left: Value, right: Value) -> Outcome {
    let (left, Some(right)) = (left.to::<List>(), right.cast::<List>()) else {
        return Ok(Value::not_implemented());
    };
    match operator {
        Comparison::Equal if left.len() != right.len() => Ok(Value::FALSE),
        Comparison::NotEqual if left.len() != right.len() => Ok(Value::TRUE),
        _ => sequence::compare(operator, left, right),
    }
}

fn binary(operator: Binary, left: Value, right: Value) -> Outcome {
    let result = match (operator, left.cast::<List>(), right.cast::<List>()) {
        (Binary::Add, Some(left), Some(right)) => {
            Some(List::joined(left.as_slice(), right.as_slice())?)
        }
        (Binary::Multiply, Some(list), _) | (Binary::Multiply, _, Some(list)) => {
            let count = if left.cast() == Some(list) { right } else { left };
            sequence::repetitions(count)?.map(|count| list.repeated(count)).transpose()?
        }
        _ => None,
    };
    Ok(result.map_or(Value::not_implemented(), Value::from))
}

fn in_place(operator: Binary, this: Value, operand: Value) -> Outcome {
    if operator == Binary::Add {
        this.to::<List>().extend(operand)?;
    } else if let Some(count) = sequence::repetitions(operand)? {
        this.to::<List>().repeat(count)?;
    } else {
        return Ok(Value::not_implemented());
    }
    Ok(this)
}

#[inline]
pub fn get_item(this: Value, key: Value) -> Outcome {
    let list: List = this.to();
    key.as_small_int()
        .and_then(|index| list.get(index as usize))
        .map_or_else(|| subscript(list, key), Ok)
}

#[inline(never)]
fn subscript(list: List, key: Value) -> Outcome {
    match Subscript::of(key, "list")? {
        Subscript::Index(index) => Ok(list.as_slice()[index.within(list.len(), "list")?]),
        Subscript::Slice(bounds) => list.slice(bounds.span(list.len())).map(Value::from),
    }
}

#[inline]
pub fn set_item(this: Value, key: Value, item: Value) -> Outcome<()> {
    let list: List = this.to();
    match key.as_small_int().filter(|&index| (index as usize) < list.len()) {
        Some(index) => Ok(list.items.set(index as usize, item)),
        None => assign(list, key, item),
    }
}

#[inline(never)]
fn assign(list: List, key: Value, item: Value) -> Outcome<()> {
    match Subscript::of(key, "list")? {
        Subscript::Index(at) => list.items.set(at.within(list.len(), "list assignment")?, item),
        Subscript::Slice(bounds) => list.assign_slice(bounds, item)?,
    }
    Ok(())
}

fn delete_item(this: Value, key: Value) -> Outcome<()> {
    let list: List = this.to();
    match Subscript::of(key, "list")? {
        Subscript::Index(at) => _ = list.remove_at(at.within(list.len(), "list assignment")?),
        Subscript::Slice(bounds) => list.delete_slice(bounds.span(list.len())),
    }
    Ok(())
}

natives! { "list":
    fn append(this: List, arguments) {
        arguments.one().map(|item| this.push(item))
    }

    fn clear(this: List, arguments) {
        arguments.none().map(|()| _ = this.items.take())
    }

    fn copy(this: List, arguments) {
        arguments.none().map(|()| List::from_slice(this.as_slice()))
    }

    fn count(this: List, arguments) {
        sequence::count(this, arguments.one()?)
    }

    fn extend(this: List, arguments) {
        this.extend(arguments.one()?)
    }

    fn index(this: List, arguments) {
        sequence::index(this, "list", arguments)
    }

    fn insert(this: List, arguments) {
        let ([index, item], []) = arguments.unpack()?;
        let at = Index::argument(index)?.clamped(this.len());
        this.insert(at, item);
        Ok(())
    }

    fn pop(this: List, arguments) {
        let ([], [index]) = arguments.unpack()?;
        let index = index.map_or(Ok(Index(-1)), Index::argument)?;
        if this.is_empty() {
            return raise!(IndexError, "pop from empty list");
        }
        Ok(this.remove_at(index.within(this.len(), "pop")?))
    }

    fn remove(this: List, arguments) {
        let Some(position) = sequence::find(this, arguments.one()?, 0, usize::MAX)? else {
            return raise!(ValueError, "list.remove(x): x not in list");
        };
        if position < this.len() {
            this.remove_at(position);
        }
        Ok(())
    }

    fn reverse(this: List, arguments) {
        arguments.none().map(|()| this.edit(0..this.len(), <[Value]>::reverse))
    }

    fn sort(this: List, arguments) {
        let ([], [key, reverse]) = arguments.bind(&["*", "key", "reverse"])?;
        sort::sort(this, key, reverse)
    }

    fn __reversed__(this: List, arguments) {
        arguments.none().map(|()| iterators::backward(this))
    }
}

routines! {
    fn new_list(items: Items, count: usize) -> List {
        List::from_slice(items.slice(count))
    }

    fn list_append(list: List, item: Value) {
        list.push(item);
    }

    fn list_reserve(list: List, more: usize) {
        list.items.reserve(more);
    }

    fn list_extend(list: List, iterable: Value) -> Outcome<()> {
        if !protocol::is_iterable(iterable) {
            let class = iterable.type_name();
            return raise!(TypeError, "Value after * must be an iterable, not {class}");
        }
        list.extend(iterable)
    }

    fn list_to_tuple(list: List) -> Outcome<Tuple> {
        Ok(list.to_tuple())
    }
}
