//! `_heapq`. Programs print heaps, so items move as they do in CPython: a hole sinks all the way
//! to a leaf, and the item that fills it then rises.

use crate::containers::items;
use crate::prelude::*;

/// A list in which no item is below its parent, or above it if `LARGEST_FIRST`.
#[derive(Clone, Copy)]
struct Heap<const LARGEST_FIRST: bool>(List);

impl<const LARGEST_FIRST: bool> Heap<LARGEST_FIRST> {
    /// `argument` names it in the message for a value of another class.
    #[inline(always)]
    fn of(value: Value, argument: &str) -> Outcome<Self> {
        let wrong = || raised!(TypeError, "{argument} must be list, not {}", value.type_name());
        value.cast().map(Heap).ok_or_else(wrong)
    }

    #[inline(always)]
    fn plainly_precedes(first: Value, second: Value) -> Option<bool> {
        if LARGEST_FIRST {
            items::quick_less(second, first)
        } else {
            items::quick_less(first, second)
        }
    }

    /// Raises if comparing changes the length, so that positions stay valid.
    #[inline(never)]
    fn precedes(self, first: Value, second: Value) -> Outcome<bool> {
        if let Some(answer) = Self::plainly_precedes(first, second) {
            return Ok(answer);
        }
        let (left, right) = if LARGEST_FIRST { (second, first) } else { (first, second) };
        let length = self.0.len();
        let is_less = protocol::holds(Comparison::Less, left, right)?;
        if self.0.len() != length {
            return raise!(RuntimeError, "list changed size during iteration");
        }
        Ok(is_less)
    }

    #[inline(always)]
    fn at(self, position: usize) -> Value {
        self.0.as_slice()[position]
    }

    /// Swapping, unlike leaving a hole, loses no item if a comparison raises.
    #[inline(always)]
    fn swap(self, first: usize, second: usize) {
        let (one, other) = (self.at(first), self.at(second));
        self.0.items.set(first, other);
        self.0.items.set(second, one);
    }

    /// The items, for as long as no Python code runs.
    #[inline(always)]
    fn places<'a>(self) -> &'a [Field<Value>] {
        self.0.items.fields()
    }

    /// Each walk first moves a hole for as long as comparing runs no Python code.
    #[inline(never)]
    fn rise(self, mut position: usize, top: usize) -> Outcome<()> {
        let (places, mut verdict) = (self.places(), Some(false));
        let item = places[position].get();
        while position > top {
            let parent = places[(position - 1) / 2].get();
            verdict = Self::plainly_precedes(item, parent);
            if verdict != Some(true) {
                break;
            }
            places[position].set(parent);
            position = (position - 1) / 2;
        }
        places[position].set(item);
        if verdict.is_some() {
            return Ok(());
        }
        while position > top && self.precedes(self.at(position), self.at((position - 1) / 2))? {
            self.swap(position, (position - 1) / 2);
            position = (position - 1) / 2;
        }
        Ok(())
    }

    #[inline(never)]
    fn sink(self, top: usize) -> Outcome<()> {
        let (places, mut position, length) = (self.places(), top, self.0.len());
        let item = places[top].get();
        while let Some([left, right]) = places.get(2 * position + 1..2 * position + 3)
            && let Some(is_left) = Self::plainly_precedes(left.get(), right.get())
        {
            if item.is_object()
                && let Some(below) = places.get(8 * position + 7..8 * position + 15)
            {
                // Each step waits for two items that are seldom in the nearest cache.
                below.iter().for_each(|place| heap::prefetch(place.get().bits() as *const u8));
            }
            places[position].set(std::hint::select_unpredictable(is_left, left.get(), right.get()));
            position = 2 * position + 2 - usize::from(is_left);
        }
        places[position].set(item);
        while position < length / 2 {
            let mut child = 2 * position + 1;
            if child + 1 < length {
                child += usize::from(!self.precedes(self.at(child), self.at(child + 1))?);
            }
            self.swap(position, child);
            position = child;
        }
        self.rise(position, top)
    }

    fn push(self, item: Value) -> Outcome<()> {
        self.0.push(item);
        self.rise(self.0.len() - 1, 0)
    }

    fn pop(self) -> Outcome {
        let last = self.0.items.pop().ok_or_else(empty)?;
        if self.0.is_empty() { Ok(last) } else { self.replace(last) }
    }

    fn replace(self, item: Value) -> Outcome {
        let first = self.0.items.get(0).ok_or_else(empty)?;
        self.0.items.set(0, item);
        self.sink(0).map(|()| first)
    }

    fn push_and_pop(self, item: Value) -> Outcome {
        match self.0.items.get(0) {
            Some(first) if self.precedes(first, item)? => self.replace(item),
            _ => Ok(item),
        }
    }

    fn arrange(self) -> Outcome<()> {
        (0..self.0.len() / 2).rev().try_for_each(|top| self.sink(top))
    }
}

#[cold]
fn empty() -> Raised {
    raised!(IndexError, "index out of range")
}

macro_rules! functions {
    ($order:literal: $($alone:ident => $on_heap:ident),*; $($with_item:ident => $method:ident),*) => {
        natives! { "_heapq":
            $(fn $alone(arguments) {
                Heap::<$order>::of(arguments.one()?, concat!(stringify!($alone), "() argument"))?.$on_heap()
            })*
            $(fn $with_item(arguments) {
                let ([heap, item], []) = arguments.unpack()?;
                Heap::<$order>::of(heap, concat!(stringify!($with_item), "() argument 1"))?.$method(item)
            })*
        }
    };
}

functions!(false: heapify => arrange, heappop => pop;
    heappush => push, heapreplace => replace, heappushpop => push_and_pop);
functions!(true: heapify_max => arrange, heappop_max => pop;
    heappush_max => push, heapreplace_max => replace, heappushpop_max => push_and_pop);
