//! The iterators over products, permutations and combinations. Each counts with a row of indices,
//! in lexicographic order.

use std::cell::Cell;

use super::iterator;
use crate::containers::slice::Index;
use crate::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Fresh,
    Running,
    Finished,
}

struct Counter {
    indices: Buffer<usize>,
    stage: Cell<Stage>,
}

impl Counter {
    /// One that `is_possible` starts at the row that `first` describes.
    fn new(is_possible: bool, length: usize, first: fn(usize) -> usize) -> Outcome<Counter> {
        let (length, stage) =
            if is_possible { (length, Stage::Fresh) } else { (0, Stage::Finished) };
        let indices = Buffer::new();
        indices.try_reserve(length)?;
        indices.extend_within_capacity((0..length).map(first));
        Ok(Counter { indices, stage: Cell::new(stage) })
    }

    /// `advance` moves to the next row unless this was the last. The tuple has the `item` for
    /// the position and value of each of the first `width` indices.
    #[inline(always)]
    fn next(
        &self,
        width: usize,
        advance: impl FnOnce(&mut [usize]) -> Option<()>,
        item: impl Fn(usize, usize) -> Value,
    ) -> Outcome<Option<Value>> {
        let stage = self.stage.replace(Stage::Running);
        if stage == Stage::Finished
            || stage == Stage::Running && self.indices.with_numbers(advance).is_none()
        {
            self.stage.set(Stage::Finished);
            return Ok(None);
        }
        let indices = self.indices.as_slice();
        Ok(Some(Tuple::from_fn(width, |at| item(at, indices[at])).into()))
    }
}

fn width(given: Value) -> Outcome<usize> {
    Index::argument(given)?.0.try_into().map_err(|_| raised!(ValueError, "r must be non-negative"))
}

iterator!("itertools.product" Product { pools: Buffer<Tuple>, counter: Counter });

impl Product {
    fn new(arguments: Arguments<'_>) -> Outcome<Product> {
        let [repeat] = arguments.options(&["repeat"])?;
        let Ok(repeat) = usize::try_from(repeat.map_or(Ok(Index(1)), Index::argument)?.0) else {
            return raise!(ValueError, "repeat argument cannot be negative");
        };
        let (iterables, pools) = (arguments.positional(), Buffer::new());
        let total = iterables.len().saturating_mul(repeat);
        pools.try_reserve(total)?;
        for index in 0..total {
            let earlier = index.checked_sub(iterables.len()).and_then(|index| pools.get(index));
            pools.push(earlier.map_or_else(|| Tuple::collect(iterables[index]), Ok)?);
        }
        let counter =
            Counter::new(!pools.as_slice().iter().any(|pool| pool.is_empty()), total, |_| 0)?;
        Ok(Product { header: Product::HEADER, pools, counter })
    }

    fn next(&self) -> Outcome<Option<Value>> {
        let pools = self.pools.as_slice();
        let advance = |indices: &mut [usize]| {
            indices.iter_mut().zip(pools).rev().find_map(|(index, pool)| {
                *index = if *index + 1 == pool.len() { 0 } else { *index + 1 };
                (*index != 0).then_some(())
            })
        };
        self.counter.next(pools.len(), advance, |at, index| pools[at].as_slice()[index])
    }
}

iterator!("itertools.permutations" Permutations {
    pool: Tuple,
    counter: Counter,
    /// For each place in a row, how often it has advanced since an earlier one did.
    turns: Counter,
});

impl Permutations {
    fn new(arguments: Arguments<'_>) -> Outcome<Permutations> {
        let ([iterable], [given]) = arguments.bind(&["iterable", "r"])?;
        let (pool, given) = (Tuple::collect(iterable)?, given.and_then(Value::unless_none));
        if given.is_some_and(|given| !given.is_instance(BuiltinClass::Int)) {
            return raise!(TypeError, "Expected int as r");
        }
        let width = given.map_or(Ok(pool.len()), width)?;
        let counter = Counter::new(width <= pool.len(), pool.len(), |at| at)?;
        let turns = Counter::new(width <= pool.len(), width, |_| 0)?;
        Ok(Permutations { header: Self::HEADER, pool, counter, turns })
    }

    fn next(&self) -> Outcome<Option<Value>> {
        let width = self.turns.indices.len();
        // The indices after the one that advances ascend, so it takes each of them in turn.
        let turn = |turns: &mut [usize], indices: &mut [usize]| {
            for (at, turn) in turns.iter_mut().enumerate().rev() {
                *turn += 1;
                if at + *turn < indices.len() {
                    indices.swap(at, at + *turn);
                    return Some(());
                }
                *turn = 0;
                for next in at + 1..indices.len() {
                    indices.swap(next - 1, next);
                }
            }
            None
        };
        let advance = |indices: &mut _| self.turns.indices.with_numbers(|it| turn(it, indices));
        self.counter.next(width, advance, |_, index| self.pool.as_slice()[index])
    }
}

/// Rows in which each index exceeds the one before by at least `GAP`.
struct Choices<const GAP: usize> {
    pool: Tuple,
    width: usize,
    counter: Counter,
}

impl<const GAP: usize> Choices<GAP> {
    fn new(arguments: Arguments<'_>) -> Outcome<Self> {
        let ([iterable, given], []) = arguments.bind(&["iterable", "r"])?;
        let (width, pool) = (width(given)?, Tuple::collect(iterable)?);
        let is_possible = width == 0 || (width - 1) * GAP < pool.len();
        Ok(Choices { pool, width, counter: Counter::new(is_possible, width, |at| at * GAP)? })
    }

    fn next(&self) -> Outcome<Option<Value>> {
        let advance = |indices: &mut [usize]| {
            let has_room =
                |at: &usize| indices[*at] + (self.width - 1 - at) * GAP + 1 < self.pool.len();
            let pivot = (0..self.width).rfind(has_room)?;
            let first = indices[pivot] + 1;
            indices[pivot..]
                .iter_mut()
                .enumerate()
                .for_each(|(at, index)| *index = first + at * GAP);
            Some(())
        };
        self.counter.next(self.width, advance, |_, index| self.pool.as_slice()[index])
    }
}

macro_rules! choices {
    ($($name:literal $class:ident $gap:literal;)*) => {$(
        iterator!($name $class { choices: Choices<$gap> });

        impl $class {
            fn new(arguments: Arguments<'_>) -> Outcome<Self> {
                Ok($class { header: Self::HEADER, choices: Choices::new(arguments)? })
            }

            fn next(&self) -> Outcome<Option<Value>> {
                self.choices.next()
            }
        }
    )*};
}

choices! {
    "itertools.combinations" Combinations 1;
    "itertools.combinations_with_replacement" Multisets 0;
}
