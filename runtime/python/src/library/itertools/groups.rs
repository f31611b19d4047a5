//! The iterators that gather items together.

use std::cell::Cell;

use super::{iterator, pull, source};
use crate::containers::cursor::{Cursor, SharedCursor};
use crate::containers::items;
use crate::containers::slice::Index;
use crate::prelude::*;

iterator!("itertools.batched" Batched { source: SharedCursor, size: usize, is_strict: bool });

impl Batched {
    fn new(arguments: Arguments<'_>) -> Outcome<Batched> {
        let ([iterable, size], [strict]) = arguments.bind(&["iterable", "n", "*", "strict"])?;
        let Ok(size @ 1..) = usize::try_from(Index::argument(size)?.0) else {
            return raise!(ValueError, "n must be at least one");
        };
        let is_strict = strict.map_or(Ok(false), protocol::truth)?;
        Ok(Batched { header: Batched::HEADER, source: source(iterable)?, size, is_strict })
    }

    fn next(&self) -> Outcome<Option<Value>> {
        let batch = Buffer::with_capacity(self.size.min(64));
        while batch.len() < self.size
            && let Some(item) = self.source.next()?
        {
            batch.push(item);
        }
        if batch.is_empty() {
            self.source.set(Cursor::spent());
            return Ok(None);
        } else if self.is_strict && batch.len() < self.size {
            return raise!(ValueError, "batched(): incomplete batch");
        }
        Ok(Some(Tuple::new(batch.as_slice()).into()))
    }
}

iterator!("itertools.pairwise" Pairwise { source: SharedCursor, last: Field<Option<Value>> });

impl Pairwise {
    fn new(arguments: Arguments<'_>) -> Outcome<Pairwise> {
        let ([iterable], []) = arguments.unpack()?;
        Ok(Pairwise { header: Pairwise::HEADER, source: source(iterable)?, last: Field::new(None) })
    }

    fn next(&self) -> Outcome<Option<Value>> {
        let first = match self.last.get() {
            Some(last) => last,
            None => pull!(self.source),
        };
        let second = pull!(self.source);
        self.last.set(Some(second));
        Ok(Some(Tuple::new(&[first, second]).into()))
    }
}

iterator!("itertools.zip_longest" ZipLongest {
    /// Those that have ended are gone.
    sources: Buffer<Option<Value>>,
    active: Cell<usize>,
    filler: Value,
});

impl ZipLongest {
    fn new(arguments: Arguments<'_>) -> Outcome<ZipLongest> {
        let ([filler], sources) = (arguments.options(&["fillvalue"])?, Buffer::new());
        for iterable in arguments.positional() {
            sources.push(Some(protocol::iterate(*iterable)?));
        }
        let active = Cell::new(sources.len());
        Ok(ZipLongest { header: Self::HEADER, sources, active, filler: filler.into() })
    }

    fn next(&self) -> Outcome<Option<Value>> {
        let row = Tuple::try_from_fn(self.sources.len(), |lane| {
            let item = self.sources.get(lane).flatten().map(protocol::next).transpose()?;
            if item == Some(None) && self.sources.get(lane) != Some(None) {
                self.sources.set(lane, None);
                self.active.set(self.active.get() - 1);
            }
            Ok(item.flatten().or((self.active.get() > 0).then_some(self.filler)))
        })?;
        Ok(row.filter(|row| !row.is_empty()).map(Value::from))
    }
}

iterator!("itertools.groupby" GroupBy {
    source: SharedCursor,
    function: Option<Value>,
    /// The key and the item that have been read and not yet given.
    ahead: Field<Option<(Value, Value)>>,
    /// The key of the latest group.
    key: Field<Option<Value>>,
    /// How many groups have been given. Only the latest may go on.
    groups: Cell<usize>,
});

impl GroupBy {
    fn new(arguments: Arguments<'_>) -> Outcome<GroupBy> {
        let ([iterable], [function]) = arguments.bind(&["iterable", "key"])?;
        Ok(GroupBy {
            header: GroupBy::HEADER,
            source: source(iterable)?,
            function: function.and_then(Value::unless_none),
            ahead: Field::new(None),
            key: Field::new(None),
            groups: Cell::new(0),
        })
    }

    /// The key and item ahead, and whether they belong to the latest group.
    fn peek(&self) -> Outcome<Option<(Value, Value, bool)>> {
        let (key, item) = match self.ahead.get() {
            Some(ahead) => ahead,
            None => {
                let item = pull!(self.source);
                (
                    self.function.map_or(Ok(item), |function| protocol::call(function, &[item]))?,
                    item,
                )
            }
        };
        self.ahead.set(Some((key, item)));
        let belongs = self.key.get().map_or(Ok(false), |latest| items::equal(latest, key))?;
        Ok(Some((key, item, belongs)))
    }
}

impl Gc<GroupBy> {
    fn next(self) -> Outcome<Option<Value>> {
        self.groups.set(self.groups.get() + 1);
        while let Some((key, _, belongs)) = self.peek()? {
            if !belongs {
                self.key.set(Some(key));
                let (parent, number) = (self, self.groups.get());
                let group = Gc::allocate(Grouper { header: Grouper::HEADER, parent, number });
                return Ok(Some(Tuple::new(&[key, group.into()]).into()));
            }
            self.ahead.set(None);
        }
        Ok(None)
    }
}

#[repr(C)]
struct Grouper {
    header: Header,
    parent: Gc<GroupBy>,
    number: usize,
}

heap::layout!(Grouper, Grouper);

library_classes! {
    "itertools._grouper": Grouper => Slots {
        next: Some(|this| {
            let Grouper { parent, number, .. } = *this.to::<Gc<Grouper>>();
            let ahead = if parent.groups.get() == number { parent.peek()? } else { None };
            let Some((_, item, true)) = ahead else { return Ok(None) };
            parent.ahead.set(None);
            Ok(Some(item))
        }),
        ..Slots::NONE
    };
}
