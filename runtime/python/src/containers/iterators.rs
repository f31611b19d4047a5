//! The iterators that step through a sequence by index.

use std::cell::Cell;

use super::header;
use super::sequence::exact_items;
use crate::exceptions::catch_only;
use crate::prelude::*;

#[repr(C)]
struct IteratorObject {
    header: Header,
    /// Dropped at the end, so that a list that grows afterwards is not resumed.
    sequence: Cell<Option<Value>>,
    index: Cell<usize>,
    fetch: Fetch,
}

type Stepper = Gc<IteratorObject>;

heap::layout!(IteratorObject, ListIterator | TupleIterator | ListReverseIterator | IndexIterator);

impl Stepper {
    #[inline(always)]
    fn make(class: BuiltinClass, sequence: Value, index: usize, fetch: Fetch) -> Value {
        let (sequence, index) = (Cell::new(Some(sequence)), Cell::new(index));
        Gc::allocate(IteratorObject { header: header(class), sequence, index, fetch }).into()
    }

    #[inline(always)]
    fn advance(
        self,
        step: isize,
        fetch: impl FnOnce(Value, usize) -> Outcome<Option<Value>>,
    ) -> Outcome<Option<Value>> {
        let Some(sequence) = self.sequence.get() else { return Ok(None) };
        let item = fetch(sequence, self.index.get())?;
        match item {
            Some(_) => self.index.set(self.index.get().wrapping_add_signed(step)),
            None => self.sequence.set(None),
        }
        Ok(item)
    }

    fn length(self) -> usize {
        self.sequence.get().and_then(exact_items).map_or(0, <[Value]>::len)
    }
}

/// Appends all that is left if the value is a reverse iterator of a list, and gives whether it is.
pub(super) fn drain_backward(value: Value, buffer: &Buffer) -> bool {
    if value.builtin_class() != Some(BuiltinClass::ListReverseIterator) {
        return false;
    }
    let stepper: Stepper = value.to();
    let items = stepper.sequence.take().and_then(exact_items).unwrap_or_default();
    let items = items.get(..stepper.index.get().wrapping_add(1)).unwrap_or_default();
    let length = buffer.len();
    buffer.extend_from_slice(items);
    buffer.edit(length..buffer.len(), <[Value]>::reverse);
    true
}

/// Over exactly a list or a tuple.
pub fn forward(class: BuiltinClass, sequence: Value) -> Value {
    Stepper::make(class, sequence, 0, item_of_builtin)
}

pub fn backward(list: List) -> Value {
    Stepper::make(
        BuiltinClass::ListReverseIterator,
        list.into(),
        list.len().wrapping_sub(1),
        item_of_builtin,
    )
}

/// Gives the item at an index, or nothing at the end.
type Fetch = fn(Value, usize) -> Outcome<Option<Value>>;

/// Over an object that has `__getitem__` and no `__iter__`.
pub fn by_index(sequence: Value) -> Value {
    by_fetching(sequence, item_unless_past_end)
}

pub fn by_fetching(sequence: Value, fetch: Fetch) -> Value {
    Stepper::make(BuiltinClass::IndexIterator, sequence, 0, fetch)
}

/// `sequence[index]`, or nothing if it raises one of the exceptions that end an iteration.
#[inline]
pub fn item_unless_past_end(sequence: Value, index: usize) -> Outcome<Option<Value>> {
    if let Some(tuple) = sequence.exact::<Tuple>() {
        return Ok(tuple.as_slice().get(index).copied());
    }
    protocol::get_item(sequence, index.into()).map(Some).or_else(|raised| {
        catch_only(raised, BuiltinClass::IndexError)
            .or_else(|raised| catch_only(raised, BuiltinClass::StopIteration))
            .map(|_| None)
    })
}

fn item_of_builtin(sequence: Value, index: usize) -> Outcome<Option<Value>> {
    Ok(exact_items(sequence).and_then(|items| items.get(index).copied()))
}

pub const FORWARD_SLOTS: Slots =
    Slots { next: Some(|this| this.to::<Stepper>().advance(1, item_of_builtin)), ..Slots::NONE };

pub const BACKWARD_SLOTS: Slots =
    Slots { next: Some(|this| this.to::<Stepper>().advance(-1, item_of_builtin)), ..Slots::NONE };

pub const BY_INDEX_SLOTS: Slots = Slots {
    next: Some(|this| this.to::<Stepper>().advance(1, this.to::<Stepper>().fetch)),
    ..Slots::NONE
};

natives! { "list_iterator":
    fn __length_hint__(this: Stepper, arguments) {
        arguments.none().map(|()| this.length().saturating_sub(this.index.get()))
    }
}

natives! { "tuple_iterator":
    fn __length_hint__(this: Stepper, arguments) {
        arguments.none().map(|()| this.length().saturating_sub(this.index.get()))
    }
}

natives! { "list_reverseiterator":
    fn __length_hint__(this: Stepper, arguments) {
        let left = this.index.get().wrapping_add(1);
        arguments.none().map(|()| if left <= this.length() { left } else { 0 })
    }
}
