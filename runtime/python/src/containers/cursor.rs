//! Stepping through any iterable, with no iterator object for the builtin sequences: for the
//! runtime's own loops, and for the loops and unpacking of compiled code.

use davit_python_abi::text::Width;

use super::dict::views::DictIterator;
use super::range::{Progression, Range};
use super::sequence::{Sequence, exact_items};
use super::set::methods::SetIterator;
use crate::prelude::*;
use crate::text::Bytes;

#[derive(Clone, Copy)]
pub enum Cursor {
    List(List, usize),
    Tuple(Tuple, usize),
    Str(Str, usize),
    Bytes(Bytes, usize),
    Range(Progression),
    /// With the function that steps it.
    Iterator(Value, fn(Value) -> Outcome<Option<Value>>),
}

impl Cursor {
    #[inline(never)]
    pub fn new(iterable: Value) -> Outcome<Cursor> {
        Ok(if let Some(list) = iterable.exact() {
            Cursor::List(list, 0)
        } else if let Some(tuple) = iterable.exact() {
            Cursor::Tuple(tuple, 0)
        } else if let Some(text) = iterable.exact() {
            Cursor::Str(text, 0)
        } else if let Some(bytes) = iterable.exact() {
            Cursor::Bytes(bytes, 0)
        } else if let Some(progression) = iterable.exact().and_then(Range::progression) {
            Cursor::Range(progression)
        } else {
            let iterator = protocol::iterate(iterable)?;
            // A class of the program's may change its `__next__`.
            let fixed = iterator.builtin_class().and_then(|class| Slots::of_builtin(class).next);
            Cursor::Iterator(iterator, fixed.unwrap_or(protocol::next))
        })
    }

    /// One that has no items.
    pub fn spent() -> Cursor {
        Cursor::Tuple(Tuple::empty(), 0)
    }

    /// Gives nothing at the end.
    #[inline(always)]
    #[allow(clippy::should_implement_trait, reason = "it may raise")]
    pub fn next(&mut self) -> Outcome<Option<Value>> {
        let (item, index) = match self {
            Cursor::List(list, index) => (list.get(*index), index),
            Cursor::Tuple(tuple, index) => (tuple.get(*index), index),
            Cursor::Str(text, index) => (character(*text, *index), index),
            Cursor::Bytes(bytes, index) => (byte(*bytes, *index), index),
            Cursor::Range(progression) => return Ok(progression.next()),
            Cursor::Iterator(iterator, next) => return next(*iterator),
        };
        // A list that grows after its end was seen is not resumed.
        *index = if item.is_some() { *index + 1 } else { usize::MAX };
        Ok(item)
    }

    /// A list of the items that are left.
    pub fn collect(self) -> Outcome<List> {
        let items = Buffer::new();
        let (Cursor::Iterator(iterator, next), false) = (self, self.knows_length()) else {
            return self.drain_into(&items).map(|()| List::from_buffer(items));
        };
        // They wait on the stack, so that a short list is made at once and at its final size.
        let (mut batch, mut count) = ([Value::NONE; 16], 0);
        while let Some(item) = protocol::next_by(iterator, next)? {
            if count == batch.len() {
                items.try_reserve(2 * count)?;
                items.extend_from_slice(&batch);
                count = 0;
            }
            batch[count] = item;
            count += 1;
        }
        if items.is_empty() {
            return Ok(List::from_slice(&batch[..count]));
        }
        items.extend_from_slice(&batch[..count]);
        Ok(List::from_buffer(items))
    }

    fn knows_length(self) -> bool {
        let Cursor::Iterator(iterator, _) = self else { return true };
        iterator.exact::<DictIterator>().is_some()
            || iterator.exact::<SetIterator>().is_some()
            || iterator.builtin_class() == Some(BuiltinClass::ListReverseIterator)
    }

    /// Appends all the items that are left.
    #[inline(never)]
    pub fn drain_into(mut self, buffer: &Buffer) -> Outcome<()> {
        match self {
            Cursor::Range(progression) => {
                buffer.try_reserve(progression.len())?;
                buffer.extend_within_capacity(progression);
            }
            Cursor::Bytes(bytes, start) => {
                let rest = bytes.as_slice().get(start..).unwrap_or_default();
                buffer.try_reserve(rest.len())?;
                buffer.extend_within_capacity(rest.iter().map(|&byte| byte.into()));
            }
            Cursor::Iterator(iterator, next) => {
                if let Some(iterator) = iterator.exact::<DictIterator>() {
                    return iterator.drain_into(buffer);
                } else if let Some(iterator) = iterator.exact::<SetIterator>() {
                    return iterator.drain_into(buffer);
                } else if !super::iterators::drain_backward(iterator, buffer) {
                    while let Some(item) = next(iterator)? {
                        buffer.try_push(item)?;
                    }
                }
            }
            Cursor::Str(text, 0) if text.width <= Width::Latin1 => {
                let character = |&byte: &u8| Str::character(byte.into()).into();
                buffer.try_reserve(text.len())?;
                buffer.extend_within_capacity(text.units().as_bytes().iter().map(character));
            }
            Cursor::List(..) | Cursor::Tuple(..) | Cursor::Str(..) => {
                if let Cursor::Str(text, _) = self {
                    buffer.try_reserve(text.len())?;
                }
                while let Some(item) = self.next()? {
                    buffer.try_push(item)?;
                }
            }
        }
        Ok(())
    }
}

/// A cursor in an object, which Python code may step while it is being stepped.
pub type SharedCursor = Field<Cursor>;

impl From<Cursor> for SharedCursor {
    fn from(cursor: Cursor) -> SharedCursor {
        Field::new(cursor)
    }
}

impl SharedCursor {
    #[inline(always)]
    pub fn next(&self) -> Outcome<Option<Value>> {
        #[inline(never)]
        fn step(cursor: &mut Cursor) -> Outcome<Option<Value>> {
            cursor.next()
        }
        // Only an iterator runs Python code, and no step changes a pointer.
        let iterator = self.with(|cursor| match *cursor {
            Cursor::Iterator(iterator, next) => Some((iterator, next)),
            _ => None,
        });
        match iterator {
            Some((iterator, next)) => protocol::next_by(iterator, next),
            None => self.with(step),
        }
    }
}

#[inline(never)]
fn character(text: Str, index: usize) -> Option<Value> {
    (index < text.len()).then(|| text.at(index).into())
}

#[inline(always)]
fn byte(bytes: Bytes, index: usize) -> Option<Value> {
    bytes.as_slice().get(index).map(|&byte| byte.into())
}

/// Whether a compiled loop steps through it by index, with no iterator.
#[inline(always)]
fn is_indexed(value: Value) -> bool {
    use BuiltinClass::{Bytes, List, Range, Str, Tuple};
    value.header().is_some_and(|header| {
        [List, Tuple, Str, Bytes, Range].into_iter().any(|class| class as u32 == header.class)
    })
}

#[inline(never)]
fn item_at(sequence: Value, index: usize) -> Option<Value> {
    match sequence.builtin_class() {
        Some(BuiltinClass::Str) => character(sequence.to(), index),
        Some(BuiltinClass::Range) => sequence.to::<Range>().get(index),
        Some(BuiltinClass::Bytes) => byte(sequence.to(), index),
        _ => exact_items(sequence)?.get(index).copied(),
    }
}

routines! {
    fn loop_source(iterable: Value) -> Outcome {
        if is_indexed(iterable) { Ok(iterable) } else { protocol::iterate(iterable) }
    }

    fn expect_items(source: Value, list: List) {
        /// A long loop may well raise before it has filled the room.
        const MOST: usize = 1 << 20;
        let count = match source.builtin_class() {
            Some(BuiltinClass::Str) => Some(source.to::<Str>().len()),
            Some(BuiltinClass::Range) => source.to::<Range>().progression().map(|it| it.len()),
            Some(BuiltinClass::Int) => source.as_small_int().and_then(|it| it.try_into().ok()),
            _ => exact_items(source).map(<[Value]>::len),
        };
        list.items.reserve(count.unwrap_or(0).min(MOST));
    }

    fn loop_next(source: Value, index: Value) -> Outcome {
        let index = davit_python_abi::value::to_small_int(index.bits()) as usize;
        let item = if is_indexed(source) { item_at(source, index) } else { protocol::next(source)? };
        Ok(item.unwrap_or(Value::ABSENT))
    }

    fn unpack(iterable: Value, count: usize, star: isize) -> Outcome<Tuple> {
        match (usize::try_from(star), exact_items(iterable)) {
            (Ok(star), _) => unpack_with_star(iterable, count - 1, star),
            (_, Some(items)) if items.len() == count => {
                Ok(iterable.exact().unwrap_or_else(|| Tuple::new(items)))
            }
            _ => unpack_exactly(iterable, count),
        }
    }
}

fn start_unpacking(iterable: Value) -> Outcome<Cursor> {
    if !protocol::is_iterable(iterable) && iterable.class().lookup(literal!("__iter__")).is_none() {
        return raise!(TypeError, "cannot unpack non-iterable {} object", iterable.type_name());
    }
    Cursor::new(iterable)
}

fn unpack_exactly(iterable: Value, count: usize) -> Outcome<Tuple> {
    let mut cursor = start_unpacking(iterable)?;
    let tuple = Tuple::try_from_fn(count, |got| match cursor.next()? {
        None => raise!(ValueError, "not enough values to unpack (expected {count}, got {got})"),
        item => Ok(item),
    })?;
    if let (Some(tuple), None) = (tuple, cursor.next()?) {
        return Ok(tuple);
    }
    let length = exact_items(iterable).map(<[Value]>::len);
    match length.or_else(|| iterable.exact().map(Dict::len)).filter(|length| *length > count) {
        Some(got) => raise!(ValueError, "too many values to unpack (expected {count}, got {got})"),
        None => raise!(ValueError, "too many values to unpack (expected {count})"),
    }
}

/// `least` targets have no star, and `before` of them precede the one that has.
fn unpack_with_star(iterable: Value, least: usize, before: usize) -> Outcome<Tuple> {
    let items = match exact_items(iterable) {
        Some(items) => items,
        None => {
            let buffer = Buffer::new();
            start_unpacking(iterable)?.drain_into(&buffer)?;
            buffer.as_slice()
        }
    };
    let got = items.len();
    let Some(surplus) = got.checked_sub(least) else {
        return raise!(
            ValueError,
            "not enough values to unpack (expected at least {least}, got {got})"
        );
    };
    let rest = List::from_slice(&items[before..before + surplus]);
    Ok(Tuple::from_fn(least + 1, |index| match index.cmp(&before) {
        std::cmp::Ordering::Less => items[index],
        std::cmp::Ordering::Equal => rest.into(),
        std::cmp::Ordering::Greater => items[index + surplus - 1],
    }))
}
