//! `collections.deque`, as a ring whose size is a power of two.

use std::cell::Cell;

use crate::containers::cursor::Cursor;
use crate::containers::sequence::{self, Sequence};
use crate::containers::slice::Index;
use crate::containers::{header, items, repr};
use crate::prelude::*;

/// Starts as a [`Table`](davit_python_abi::objects::Table).
#[repr(C)]
pub struct DequeObject {
    header: Header,
    length: Cell<usize>,
    head: Cell<usize>,
    /// Places that are not in use hold `None`.
    ring: Buffer,
    /// `usize::MAX` if it is unbounded.
    most: Cell<usize>,
    /// Counts the changes of length or order, for iterators to notice.
    version: Cell<usize>,
}

pub type Deque = Gc<DequeObject>;

heap::layout!(DequeObject, Deque);

#[derive(Clone, Copy, PartialEq, Eq)]
enum End {
    Left,
    Right,
}

impl Deque {
    fn new(most: usize) -> Deque {
        Gc::allocate(DequeObject {
            header: DequeObject::HEADER,
            length: Cell::new(0),
            head: Cell::new(0),
            ring: Buffer::new(),
            most: Cell::new(most),
            version: Cell::new(0),
        })
    }

    #[inline(always)]
    fn len(self) -> usize {
        self.length.get()
    }

    /// Where in the ring an index is. It may be one below 0.
    #[inline(always)]
    fn place(self, index: usize) -> usize {
        self.head.get().wrapping_add(index) & self.ring.len().wrapping_sub(1)
    }

    #[inline(always)]
    fn at(self, index: usize) -> Value {
        self.ring.as_slice()[self.place(index)]
    }

    #[inline(always)]
    fn put(self, index: usize, item: Value) {
        self.ring.set(self.place(index), item);
    }

    #[inline(always)]
    fn set_length(self, length: usize) {
        self.length.set(length);
        self.version.set(self.version.get() + 1);
    }

    /// Drops an item from the other end if it is full.
    #[inline(always)]
    fn push(self, end: End, item: Value) {
        if self.len() == self.most.get()
            && self.pop(if end == End::Left { End::Right } else { End::Left }).is_none()
        {
            return;
        }
        if self.len() == self.ring.len() {
            self.grow();
        }
        if end == End::Left {
            self.head.set(self.place(usize::MAX));
        }
        self.put(if end == End::Left { 0 } else { self.len() }, item);
        self.set_length(self.len() + 1);
    }

    #[inline(always)]
    fn pop(self, end: End) -> Option<Value> {
        let last = self.len().checked_sub(1)?;
        let index = if end == End::Left { 0 } else { last };
        let item = self.ring.replace_with_none(self.place(index));
        if end == End::Left {
            self.head.set(self.place(1));
        }
        self.set_length(last);
        Some(item)
    }

    #[cold]
    fn grow(self) {
        let size = (self.ring.len() * 2).max(8);
        let ring = self.copy_items(size);
        ring.extend_within_capacity(std::iter::repeat(Value::NONE));
        self.ring.replace(ring);
        self.head.set(0);
    }

    /// The items, in two runs, to be read before it changes.
    fn runs<'a>(self) -> [&'a [Value]; 2] {
        let (wrapped, first) = self.ring.as_slice().split_at(self.head.get());
        let in_first = first.len().min(self.len());
        [&first[..in_first], &wrapped[..self.len() - in_first]]
    }

    fn copy_items(self, capacity: usize) -> Buffer {
        let items = Buffer::with_capacity(capacity);
        self.runs().into_iter().for_each(|run| items.extend_from_slice(run));
        items
    }

    pub fn to_list(self) -> List {
        List::from_buffer(self.copy_items(self.len()))
    }

    fn clear(self) {
        self.ring.take();
        self.head.set(0);
        self.set_length(0);
    }

    #[inline]
    fn extend(self, end: End, iterable: Value) -> Outcome<()> {
        let is_itself = iterable.payload() == self.into();
        let mut cursor = Cursor::new(if is_itself { self.to_list().into() } else { iterable })?;
        while let Some(item) = cursor.next()? {
            self.push(end, item);
        }
        Ok(())
    }

    /// Moves items from the right end to the left, by the shorter way round.
    fn rotate(self, steps: isize) {
        let Some(steps) = steps.checked_rem_euclid(self.len() as isize) else { return };
        let (steps, length) = (steps as usize, self.len());
        let is_rightward = steps <= length / 2;
        let mut count = if is_rightward { steps } else { length - steps };
        let size = self.ring.len();
        self.set_length(length);
        if length == size {
            return self.head.set(self.place(length - steps));
        }
        if count <= 8 {
            let (mut head, mask) = (self.head.get() + size, size - 1);
            for _ in 0..count {
                let (from, to) = if is_rightward {
                    (head + length - 1, head - 1)
                } else {
                    (head, head + length)
                };
                self.ring.move_within(from & mask, to & mask, 1);
                head = if is_rightward { head - 1 } else { head + 1 };
            }
            return self.head.set(head & mask);
        }
        // Each turn moves what is contiguous at both ends and fits in the gap.
        while count > 0 {
            let (head, tail) = (self.head.get(), self.place(length));
            let behind = |place: usize| if place == 0 { size } else { place };
            let room =
                if is_rightward { behind(head).min(behind(tail)) } else { size - head.max(tail) };
            let moved = count.min(size - length).min(room);
            let (from, to) = if is_rightward {
                (behind(tail) - moved, behind(head) - moved)
            } else {
                (head, tail)
            };
            self.ring.move_within(from, to, moved);
            self.head.set(if is_rightward { to } else { self.place(moved) });
            count -= moved;
        }
    }

    fn remove_at(self, index: usize) {
        self.rotate(-(index as isize));
        self.pop(End::Left);
        self.rotate(index as isize);
    }

    fn repeat(self, count: usize) -> Outcome<()> {
        let items = self.to_list();
        let useful =
            if items.is_empty() { 0 } else { count.min(self.most.get().div_ceil(items.len())) };
        if items.len().saturating_mul(useful).min(self.most.get()) > u32::MAX as usize {
            return Err(crate::exceptions::raise_with(BuiltinClass::MemoryError, &[]));
        }
        self.clear();
        (0..useful).try_for_each(|_| self.extend(End::Right, items.into()))
    }

    /// The first index in the range of an item equal to `wanted`.
    fn find(self, wanted: Value, range: std::ops::Range<usize>) -> Outcome<Option<usize>> {
        let version = self.version.get();
        for index in range.start..range.end.min(self.len()) {
            let is_equal = items::equal(self.at(index), wanted)?;
            if self.version.get() != version {
                return Err(mutated());
            } else if is_equal {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    fn position(self, key: Value) -> Outcome<usize> {
        let Some(index) = Index::convert(key)? else {
            return raise!(TypeError, "sequence index must be integer, not '{}'", key.type_name());
        };
        index.within(self.len(), "deque")
    }

    fn bound(self) -> Option<usize> {
        Some(self.most.get()).filter(|most| *most != usize::MAX)
    }

    fn iterate(self, class: BuiltinClass) -> Value {
        let (version, left) = (self.version.get(), Cell::new(self.len()));
        Gc::allocate(IteratorObject { header: header(class), deque: self, version, left }).into()
    }
}

#[cold]
fn mutated() -> Raised {
    raised!(RuntimeError, "deque mutated during iteration")
}

/// A subclass is called to make its copy.
fn copy(this: Value) -> Outcome {
    let deque: Deque = this.to();
    if this.has_program_class() {
        let arguments = [this, deque.bound().into()];
        let given = &arguments[..1 + usize::from(deque.bound().is_some())];
        let copy = protocol::call(this.class().into(), given)?;
        let (class, other) = (this.type_name(), copy.type_name());
        let checked = copy.cast::<Deque>().map(|_| copy);
        return checked
            .ok_or_else(|| raised!(TypeError, "{class}() must return a deque, not {other}"));
    }
    let copy = Deque::new(deque.most.get());
    copy.ring.replace(Buffer::from_slice(deque.ring.as_slice()));
    copy.head.set(deque.head.get());
    copy.length.set(deque.len());
    Ok(copy.into())
}

fn in_place(operator: Binary, this: Value, operand: Value) -> Outcome {
    if operator == Binary::Add {
        this.to::<Deque>().extend(End::Right, operand)?;
    } else if let Some(count) = sequence::repetitions(operand)? {
        this.to::<Deque>().repeat(count)?;
    } else {
        return Ok(Value::not_implemented());
    }
    Ok(this)
}

fn binary(operator: Binary, left: Value, right: Value) -> Outcome {
    match (operator, left.cast::<Deque>(), right.cast::<Deque>()) {
        (Binary::Add, Some(_), Some(_)) | (Binary::Multiply, Some(_), _) => {
            in_place(operator, copy(left)?, right)
        }
        (Binary::Add, Some(_), None) => {
            let class = right.type_name();
            raise!(TypeError, "can only concatenate deque (not \"{class}\") to deque")
        }
        (Binary::Multiply, ..) => in_place(operator, copy(right)?, left),
        _ => Ok(Value::not_implemented()),
    }
}

fn init(this: Value, arguments: Arguments<'_>) -> Outcome<()> {
    let (deque, ([], [iterable, most])) =
        (this.to::<Deque>(), arguments.bind(&["iterable", "maxlen"])?);
    deque.most.set(match most.and_then(Value::unless_none) {
        None => usize::MAX,
        Some(most) if !most.is_instance(BuiltinClass::Int) => {
            return raise!(TypeError, "an integer is required");
        }
        Some(most) => usize::try_from(protocol::to_isize(most)?)
            .map_err(|_| raised!(ValueError, "maxlen must be non-negative"))?,
    });
    deque.clear();
    iterable.map_or(Ok(()), |iterable| deque.extend(End::Right, iterable))
}

fn repr(this: Value) -> Outcome<Str> {
    let text = repr::unless_recursive(this, &mut |out| {
        out.push(this.class().short_name());
        repr::write_items(out, ["([", "]"], &mut List::collect(this)?.iter())?;
        this.to::<Deque>().bound().inspect(|most| out.push_str(&format!(", maxlen={most}")));
        out.push_str(")");
        Ok(())
    })?;
    Ok(text.unwrap_or(literal!("[...]")))
}

library_classes! {
    "collections.deque": Deque => Slots {
        subclassable: true,
        new: Some(|_| Ok(Deque::new(usize::MAX).into())),
        init: Some(init),
        repr: Some(repr),
        compare: Some(|operator, left, right| {
            let Some(right) = right.cast::<Deque>() else { return Ok(Value::not_implemented()) };
            protocol::compare(operator, left.to::<Deque>().to_list().into(), right.to_list().into())
        }),
        binary: Some(binary),
        operators: &[Binary::Add, Binary::Multiply],
        in_place: Some(in_place),
        in_place_operators: &[Binary::Add, Binary::Multiply],
        is_sequence: true,
        length: Some(|this| Ok(this.to::<Deque>().len())),
        get_item: Some(|this, key| this.to::<Deque>().position(key).map(|at| this.to::<Deque>().at(at))),
        set_item: Some(|this, key, item| {
            let deque: Deque = this.to();
            deque.position(key).map(|at| deque.put(at, item))
        }),
        delete_item: Some(|this, key| {
            let deque: Deque = this.to();
            deque.position(key).map(|at| deque.remove_at(at))
        }),
        contains: Some(|this, item| Ok(this.to::<Deque>().find(item, 0..usize::MAX)?.is_some())),
        iterate: Some(|this| Ok(this.to::<Deque>().iterate(BuiltinClass::DequeIterator))),
        ..Slots::NONE
    };
    "collections._deque_iterator": DequeIterator => ITERATOR_SLOTS;
    "collections._deque_reverse_iterator": DequeReverseIterator => ITERATOR_SLOTS;
}

#[cold]
fn empty() -> Raised {
    raised!(IndexError, "pop from an empty deque")
}

natives! { "collections.deque":
    fn append(this: Deque, arguments) {
        arguments.one().map(|item| this.push(End::Right, item))
    }

    fn appendleft(this: Deque, arguments) {
        arguments.one().map(|item| this.push(End::Left, item))
    }

    fn clear(this: Deque, arguments) {
        arguments.none().map(|()| this.clear())
    }

    fn copy(this: Value, arguments) {
        arguments.none().and_then(|()| copy(this))
    }

    fn count(this: Deque, arguments) {
        let (wanted, mut count, mut start) = (arguments.one()?, 0_usize, 0);
        while let Some(index) = this.find(wanted, start..usize::MAX)? {
            (count, start) = (count + 1, index + 1);
        }
        Ok(count)
    }

    fn extend(this: Deque, arguments) {
        this.extend(End::Right, arguments.one()?)
    }

    fn extendleft(this: Deque, arguments) {
        this.extend(End::Left, arguments.one()?)
    }

    fn index(this: Deque, arguments) {
        let (wanted, range) = sequence::index_arguments(arguments, this.len())?;
        this.find(wanted, range)?.ok_or_else(|| raised!(ValueError, "deque.index(x): x not in deque"))
    }

    fn insert(this: Deque, arguments) {
        let ([index, item], []) = arguments.unpack()?;
        let at = Index::argument(index)?.clamped(this.len()) as isize;
        if this.len() == this.most.get() {
            return raise!(IndexError, "deque already at its maximum size");
        }
        this.rotate(-at);
        this.push(End::Left, item);
        this.rotate(at);
        Ok(())
    }

    fn maxlen(this: Deque, _) {
        Ok(this.bound())
    }

    fn pop(this: Deque, arguments) {
        arguments.none().and_then(|()| this.pop(End::Right).ok_or_else(empty))
    }

    fn popleft(this: Deque, arguments) {
        arguments.none().and_then(|()| this.pop(End::Left).ok_or_else(empty))
    }

    fn remove(this: Deque, arguments) {
        let found = this.find(arguments.one()?, 0..usize::MAX)?.map(|at| this.remove_at(at));
        found.ok_or_else(|| raised!(ValueError, "deque.remove(x): x not in deque"))
    }

    fn reverse(this: Deque, arguments) {
        arguments.none()?;
        let last = this.ring.len().wrapping_sub(1);
        let (head, tail) = (this.head.get(), this.head.get() + this.len());
        this.ring.edit(0..this.ring.len(), |ring| {
            for offset in 0..(tail - head) / 2 {
                ring.swap((head + offset) & last, (tail - 1 - offset) & last);
            }
        });
        this.set_length(this.len());
        Ok(())
    }

    fn rotate(this: Deque, arguments) {
        let ([], [steps]) = arguments.unpack()?;
        steps.map_or(Ok(Index(1)), Index::argument).map(|steps| this.rotate(steps.0))
    }

    fn __copy__(this: Value, arguments) {
        arguments.none().and_then(|()| copy(this))
    }

    fn __reduce__(this: Value, arguments) {
        arguments.none()?;
        let deque: Deque = this.to();
        let made_with = match deque.bound() {
            Some(most) => Tuple::new(&[Tuple::empty().into(), most.into()]),
            None => Tuple::empty(),
        };
        let state = protocol::find_attribute(this, literal!("__dict__"))?;
        let items = deque.iterate(BuiltinClass::DequeIterator);
        Ok(Tuple::new(&[this.class().into(), made_with.into(), state.into(), items]))
    }

    fn __reversed__(this: Deque, arguments) {
        arguments.none().map(|()| this.iterate(BuiltinClass::DequeReverseIterator))
    }
}

#[repr(C)]
struct IteratorObject {
    header: Header,
    deque: Deque,
    version: usize,
    left: Cell<usize>,
}

heap::layout!(IteratorObject, DequeIterator | DequeReverseIterator);

const ITERATOR_SLOTS: Slots = Slots {
    next: Some(|this| {
        let iterator: Gc<IteratorObject> = this.to();
        let deque = iterator.deque;
        if deque.version.get() != iterator.version {
            return Err(mutated());
        }
        let Some(left) = iterator.left.get().checked_sub(1) else { return Ok(None) };
        iterator.left.set(left);
        let is_forward = iterator.header.class == BuiltinClass::DequeIterator as u32;
        Ok(Some(deque.at(if is_forward { deque.len() - 1 - left } else { left })))
    }),
    ..Slots::NONE
};
