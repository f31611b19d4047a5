//! The iterators that give items one by one as they come.

use std::cell::Cell;

use super::{iterator, passes, pull, source};
use crate::containers::cursor::{Cursor, SharedCursor};
use crate::containers::repr;
use crate::containers::slice::{Index, try_index};
use crate::library::is_number;
use crate::prelude::*;

iterator!("itertools.count" Count { value: Field<Value>, step: Value } repr: |this| {
    let count: Gc<Count> = this.to();
    let shown = if count.step == 1.into() { 1 } else { 2 };
    repr::call(&this.class().short_name().to_utf8(), &[count.value.get(), count.step][..shown])
});

impl Count {
    fn new(arguments: Arguments<'_>) -> Outcome<Count> {
        let ([], [start, step]) = arguments.bind(&["start", "step"])?;
        let [start, step] = [start.unwrap_or(0.into()), step.unwrap_or(1.into())];
        if !is_number(start) || !is_number(step) {
            return raise!(TypeError, "a number is required");
        }
        let start = start.as_bool().map_or(start, |truth| i32::from(truth).into());
        Ok(Count { header: Count::HEADER, value: Field::new(start), step })
    }

    fn next(&self) -> Outcome<Option<Value>> {
        let next = protocol::binary(Binary::Add, self.value.get(), self.step)?;
        Ok(Some(self.value.replace(next)))
    }
}

iterator!("itertools.repeat" Repeat { item: Value, left: Cell<Option<usize>> } repr: |this| {
    let repeat: Gc<Repeat> = this.to();
    let shown = 1 + usize::from(repeat.left.get().is_some());
    repr::call(&this.class().short_name().to_utf8(), &[repeat.item, repeat.left.get().into()][..shown])
});

impl Repeat {
    fn new(arguments: Arguments<'_>) -> Outcome<Repeat> {
        let ([item], [times]) = arguments.bind(&["object", "times"])?;
        let left = times.map(Index::argument).transpose()?.map(|times| times.0.max(0) as usize);
        Ok(Repeat { header: Repeat::HEADER, item, left: Cell::new(left) })
    }

    fn next(&self) -> Outcome<Option<Value>> {
        let left = self.left.replace(self.left.get().map(|left| left.saturating_sub(1)));
        Ok((left != Some(0)).then_some(self.item))
    }
}

iterator!("itertools.cycle" Cycle {
    source: SharedCursor,
    seen: Buffer,
    /// Nothing during the first round.
    position: Cell<Option<usize>>,
});

impl Cycle {
    fn new(arguments: Arguments<'_>) -> Outcome<Cycle> {
        let ([iterable], []) = arguments.unpack()?;
        let (source, position) = (source(iterable)?, Cell::new(None));
        Ok(Cycle { header: Cycle::HEADER, source, seen: Buffer::new(), position })
    }

    fn next(&self) -> Outcome<Option<Value>> {
        if self.position.get().is_none()
            && let Some(item) = self.source.next()?
        {
            self.seen.push(item);
            return Ok(Some(item));
        }
        let position = self.position.get().filter(|at| *at < self.seen.len()).unwrap_or(0);
        self.position.set(Some(position + 1));
        Ok(self.seen.get(position))
    }
}

iterator!("itertools.accumulate" Accumulate {
    source: SharedCursor,
    function: Option<Value>,
    total: Field<Option<Value>>,
    owes_initial: Cell<bool>,
});

impl Accumulate {
    fn new(arguments: Arguments<'_>) -> Outcome<Accumulate> {
        let ([iterable], [function, initial]) =
            arguments.bind(&["iterable", "func", "*", "initial"])?;
        let [function, initial] = [function, initial].map(|given| given?.unless_none());
        let (total, owes_initial) = (Field::new(initial), Cell::new(initial.is_some()));
        Ok(Accumulate {
            header: Self::HEADER,
            source: source(iterable)?,
            function,
            total,
            owes_initial,
        })
    }

    fn next(&self) -> Outcome<Option<Value>> {
        if !self.owes_initial.replace(false) {
            let item = pull!(self.source);
            self.total.set(Some(match (self.total.get(), self.function) {
                (None, _) => item,
                (Some(total), None) => protocol::binary(Binary::Add, total, item)?,
                (Some(total), Some(function)) => protocol::call(function, &[total, item])?,
            }));
        }
        Ok(self.total.get())
    }
}

iterator!("itertools.chain" Chain { iterables: SharedCursor, current: SharedCursor });

impl Chain {
    fn new(arguments: Arguments<'_>) -> Outcome<Chain> {
        Chain::over(Tuple::new(arguments.variadic()?).into())
    }

    fn over(iterables: Value) -> Outcome<Chain> {
        Ok(Chain {
            header: Chain::HEADER,
            iterables: source(iterables)?,
            current: Cursor::spent().into(),
        })
    }

    fn next(&self) -> Outcome<Option<Value>> {
        loop {
            if let Some(item) = self.current.next()? {
                return Ok(Some(item));
            }
            self.current.set(Cursor::spent());
            self.current.set(Cursor::new(pull!(self.iterables))?);
        }
    }
}

natives! { "itertools.chain":
    fn from_iterable(class: Value, arguments) {
        let chain = Gc::allocate(Chain::over(arguments.one()?)?).into();
        let class = crate::model::class::Class::known(class);
        Ok(if class.as_builtin().is_some() { chain } else { crate::model::instance::wrap(class, chain) })
    }
}

iterator!("itertools.compress" Compress { data: SharedCursor, selectors: SharedCursor });

impl Compress {
    fn new(arguments: Arguments<'_>) -> Outcome<Compress> {
        let ([data, selectors], []) = arguments.bind(&["data", "selectors"])?;
        Ok(Compress {
            header: Compress::HEADER,
            data: source(data)?,
            selectors: source(selectors)?,
        })
    }

    fn next(&self) -> Outcome<Option<Value>> {
        loop {
            let item = pull!(self.data);
            if protocol::truth(pull!(self.selectors))? {
                return Ok(Some(item));
            }
        }
    }
}

/// A function, and the items that it is applied to.
struct Applied {
    function: Value,
    source: SharedCursor,
}

impl Applied {
    fn new(arguments: Arguments<'_>) -> Outcome<Applied> {
        let ([function, iterable], []) = arguments.unpack()?;
        Ok(Applied { function, source: source(iterable)? })
    }
}

iterator!("itertools.dropwhile" DropWhile { on: Applied, has_begun: Cell<bool> });

impl DropWhile {
    fn new(arguments: Arguments<'_>) -> Outcome<DropWhile> {
        Ok(DropWhile {
            header: Self::HEADER,
            on: Applied::new(arguments)?,
            has_begun: Cell::new(false),
        })
    }

    fn next(&self) -> Outcome<Option<Value>> {
        loop {
            let item = pull!(self.on.source);
            if self.has_begun.get() || !passes(self.on.function, item)? {
                self.has_begun.set(true);
                return Ok(Some(item));
            }
        }
    }
}

iterator!("itertools.takewhile" TakeWhile { on: Applied });

impl TakeWhile {
    fn new(arguments: Arguments<'_>) -> Outcome<TakeWhile> {
        Ok(TakeWhile { header: Self::HEADER, on: Applied::new(arguments)? })
    }

    fn next(&self) -> Outcome<Option<Value>> {
        let item = pull!(self.on.source);
        if passes(self.on.function, item)? {
            return Ok(Some(item));
        }
        self.on.source.set(Cursor::spent());
        Ok(None)
    }
}

iterator!("itertools.filterfalse" FilterFalse { on: Applied });

impl FilterFalse {
    fn new(arguments: Arguments<'_>) -> Outcome<FilterFalse> {
        Ok(FilterFalse { header: Self::HEADER, on: Applied::new(arguments)? })
    }

    fn next(&self) -> Outcome<Option<Value>> {
        loop {
            let (item, test) = (pull!(self.on.source), self.on.function.unless_none());
            if !test.map_or_else(|| protocol::truth(item), |test| passes(test, item))? {
                return Ok(Some(item));
            }
        }
    }
}

iterator!("itertools.starmap" StarMap { on: Applied });

impl StarMap {
    fn new(arguments: Arguments<'_>) -> Outcome<StarMap> {
        Ok(StarMap { header: Self::HEADER, on: Applied::new(arguments)? })
    }

    fn next(&self) -> Outcome<Option<Value>> {
        let arguments = Tuple::collect(pull!(self.on.source))?;
        protocol::call(self.on.function, arguments.as_slice()).map(Some)
    }
}

iterator!("itertools.islice" IteratorSlice {
    source: SharedCursor,
    /// How many items have been taken from the source.
    taken: Cell<usize>,
    /// The index of the item to give next, or the stop if that is less.
    wanted: Cell<usize>,
    stop: usize,
    step: usize,
});

impl IteratorSlice {
    fn new(arguments: Arguments<'_>) -> Outcome<IteratorSlice> {
        let (iterable, [start, stop, step]) = match arguments.unpack()? {
            ([iterable, stop], [None, _]) => (iterable, [Value::NONE, stop, Value::NONE]),
            ([iterable, start], [Some(stop), step]) => (iterable, [start, stop, step.into()]),
        };
        let read = |given: Value, default: usize| -> Outcome<Option<usize>> {
            let Some(given) = given.unless_none() else { return Ok(Some(default)) };
            let index = try_index(given)?.and_then(|index| index.fit::<isize>());
            Ok(index.and_then(|index| index.try_into().ok()))
        };
        const BOUNDS: &str = "must be None or an integer: 0 <= x <= sys.maxsize.";
        let stop = read(stop, usize::MAX)?
            .ok_or_else(|| raised!(ValueError, "Stop argument for islice() {BOUNDS}"))?;
        let start =
            read(start, 0)?.ok_or_else(|| raised!(ValueError, "Indices for islice() {BOUNDS}"))?;
        let Some(step @ 1..) = read(step, 1)? else {
            return raise!(ValueError, "Step for islice() must be a positive integer or None.");
        };
        let (taken, wanted) = (Cell::new(0), Cell::new(start));
        Ok(IteratorSlice {
            header: Self::HEADER,
            source: source(iterable)?,
            taken,
            wanted,
            stop,
            step,
        })
    }

    fn next(&self) -> Outcome<Option<Value>> {
        loop {
            let index = self.taken.get();
            let is_wanted = index >= self.wanted.get();
            let item = if is_wanted && index >= self.stop { None } else { self.source.next()? };
            if item.is_none() {
                self.source.set(Cursor::spent());
                return Ok(None);
            }
            self.taken.set(index + 1);
            if is_wanted {
                self.wanted.set(index.saturating_add(self.step).min(self.stop));
                return Ok(item);
            }
        }
    }
}

/// A stretch of the items that the copies made by `tee` share.
struct Stretch {
    items: Buffer,
    next: Field<Option<Gc<Stretch>>>,
    /// The copies that are in it, and the stretch before if that still leads here.
    holders: Cell<usize>,
}

const STRETCH_LENGTH: usize = 64;

impl Stretch {
    fn new(capacity: usize, holders: usize) -> Gc<Stretch> {
        let items = Buffer::with_capacity(capacity);
        Gc::allocate(Stretch { items, next: Field::new(None), holders: Cell::new(holders) })
    }

    /// Moves a copy on. The last to leave cuts the link, or else one stale word that pointed here
    /// would keep every later item alive.
    fn leave(&self) -> Gc<Stretch> {
        let next = self.next.get().unwrap_or_else(|| Stretch::new(STRETCH_LENGTH, 1));
        self.holders.update(|holders| holders - 1);
        let stays_linked = self.holders.get() != 0;
        self.next.set(stays_linked.then_some(next));
        next.holders.update(|holders| holders + usize::from(stays_linked));
        next
    }
}

iterator!("itertools._tee" Tee { source: Value, stretch: Field<Gc<Stretch>>, index: Cell<usize> });

impl Tee {
    fn new(arguments: Arguments<'_>) -> Outcome<Tee> {
        Tee::over(arguments.one()?)
    }

    fn over(iterable: Value) -> Outcome<Tee> {
        let source = protocol::iterate(iterable)?;
        let (source, stretch, index) = match source.exact::<Gc<Tee>>() {
            Some(tee) => (tee.source, tee.stretch.get(), tee.index.get()),
            None => (source, Stretch::new(0, 0), 0),
        };
        stretch.holders.update(|holders| holders + 1);
        Ok(Tee {
            header: Tee::HEADER,
            source,
            stretch: Field::new(stretch),
            index: Cell::new(index),
        })
    }

    fn next(&self) -> Outcome<Option<Value>> {
        if self.index.get() == STRETCH_LENGTH {
            self.stretch.set(self.stretch.get().leave());
            self.index.set(0);
        }
        let (stretch, index) = (self.stretch.get(), self.index.get());
        if index == stretch.items.len() {
            let Some(item) = protocol::next(self.source)? else { return Ok(None) };
            if index != stretch.items.len() {
                return raise!(RuntimeError, "cannot re-enter the tee iterator");
            }
            stretch.items.push(item);
        }
        self.index.set(index + 1);
        Ok(stretch.items.get(index))
    }
}

natives! { "itertools._tee":
    fn __copy__(this: Value, arguments) {
        arguments.none().and_then(|()| Tee::over(this)).map(Gc::allocate)
    }
}

natives! { "itertools":
    fn tee(arguments) {
        let ([mut iterable], [count]) = arguments.unpack()?;
        let Ok(count) = usize::try_from(count.map_or(Ok(Index(2)), Index::argument)?.0) else {
            return raise!(ValueError, "n must be >= 0");
        };
        let copies = List::new();
        copies.items.try_reserve(count)?;
        for _ in 0..count {
            iterable = Gc::allocate(Tee::over(iterable)?).into();
            copies.push(iterable);
        }
        Ok(copies.to_tuple())
    }
}
