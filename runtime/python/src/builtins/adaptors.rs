//! The iterators that are made from others: `enumerate`, `zip`, `map`, `filter` and `reversed`.

use std::cell::Cell;

use crate::containers::cursor::{Cursor, SharedCursor};
use crate::containers::dict::views;
use crate::containers::range::Range;
use crate::containers::{items, iterators};
use crate::exceptions::catch_only;
use crate::numbers::Int;
use crate::prelude::*;

/// Calls a function for an iterator, which ends if that raises `StopIteration`.
#[inline]
fn call_or_end(function: Value, arguments: &[Value]) -> Outcome<Option<Value>> {
    let outcome = protocol::call(function, arguments).map(Some);
    outcome.or_else(|raised| catch_only(raised, BuiltinClass::StopIteration).map(|_| None))
}

#[repr(C)]
struct EnumerateObject {
    header: Header,
    source: SharedCursor,
    count: Field<Int>,
}

heap::layout!(EnumerateObject, Enumerate);

pub const ENUMERATE_SLOTS: Slots = Slots {
    subclassable: true,
    new: Some(|arguments| {
        if arguments.values().is_empty() {
            return raise!(TypeError, "enumerate() missing required argument 'iterable'");
        }
        let ([iterable], [start]) = arguments.bind(&["iterable", "start"])?;
        let count = Field::new(start.map_or(Ok(Int::ZERO), Int::index)?);
        let source = Cursor::new(iterable)?.into();
        Ok(Gc::allocate(EnumerateObject { header: EnumerateObject::HEADER, source, count }).into())
    }),
    next: Some(|this| {
        let this: Gc<EnumerateObject> = this.to();
        let Some(item) = this.source.next()? else { return Ok(None) };
        let count = this.count.replace(this.count.get() + Int::ONE);
        Ok(Some(Tuple::new(&[count.into(), item]).into()))
    }),
    ..Slots::NONE
};

/// The sources of a `zip` or a `map`, which advance together.
struct Lanes {
    cursors: Buffer<Cursor>,
    is_strict: bool,
}

impl Lanes {
    fn new(iterables: &[Value], arguments: Arguments<'_>) -> Outcome<Lanes> {
        let [strict] = arguments.options(&["strict"])?;
        let is_strict = strict.map_or(Ok(false), protocol::truth)?;
        let cursors = Buffer::with_capacity(iterables.len());
        iterables
            .iter()
            .try_for_each(|iterable| Cursor::new(*iterable).map(|at| cursors.push(at)))?;
        Ok(Lanes { cursors, is_strict })
    }

    #[inline(always)]
    fn all(&self) -> &[SharedCursor] {
        self.cursors.fields()
    }

    /// `name` is the class, for messages.
    #[inline(always)]
    fn next(&self, lane: usize, name: &str) -> Outcome<Option<Value>> {
        let item = self.all()[lane].next()?;
        if item.is_none() && self.is_strict {
            self.check_all_end_with(lane, name)?;
        }
        Ok(item)
    }

    #[inline(always)]
    fn next_tuple(&self, name: &str) -> Outcome<Option<Tuple>> {
        Tuple::try_from_fn(self.all().len(), |lane| self.next(lane, name))
    }

    #[cold]
    fn check_all_end_with(&self, ended: usize, name: &str) -> Outcome<()> {
        let complain = |lane: usize, how: &str| {
            let (number, others) = (lane + 1, if lane == 1 { " " } else { "s 1-" });
            raise!(ValueError, "{name}() argument {number} is {how} than argument{others}{lane}")
        };
        if ended > 0 {
            return complain(ended, "shorter");
        }
        for (lane, cursor) in self.all().iter().enumerate().skip(1) {
            if cursor.next()?.is_some() {
                return complain(lane, "longer");
            }
        }
        Ok(())
    }
}

#[repr(C)]
struct ZipObject {
    header: Header,
    lanes: Lanes,
}

heap::layout!(ZipObject, Zip);

pub const ZIP_SLOTS: Slots = Slots {
    subclassable: true,
    new: Some(|arguments| {
        let lanes = Lanes::new(arguments.positional(), arguments)?;
        Ok(Gc::allocate(ZipObject { header: ZipObject::HEADER, lanes }).into())
    }),
    next: Some(|this| {
        let tuple = this.to::<Gc<ZipObject>>().lanes.next_tuple("zip")?;
        Ok(tuple.filter(|tuple| !tuple.is_empty()).map(Value::from))
    }),
    ..Slots::NONE
};

#[repr(C)]
struct MapObject {
    header: Header,
    function: Value,
    lanes: Lanes,
}

heap::layout!(MapObject, Map);

pub const MAP_SLOTS: Slots = Slots {
    subclassable: true,
    new: Some(|arguments| {
        let &[function, ref iterables @ ..] = arguments.positional() else { return too_few() };
        if iterables.is_empty() {
            return too_few();
        }
        let lanes = Lanes::new(iterables, arguments)?;
        Ok(Gc::allocate(MapObject { header: MapObject::HEADER, function, lanes }).into())
    }),
    next: Some(|this| {
        let this: Gc<MapObject> = this.to();
        if let [only] = this.lanes.all() {
            return only.next()?.map_or(Ok(None), |item| call_or_end(this.function, &[item]));
        }
        let items = this.lanes.next_tuple("map")?;
        items.map_or(Ok(None), |items| call_or_end(this.function, items.as_slice()))
    }),
    ..Slots::NONE
};

/// `next` of a `map`, which passes on a `StopIteration` that its function raises, with its value.
pub fn map_or_stop(this: Value) -> Outcome {
    let (this, stop): (Gc<MapObject>, _) =
        (this.to(), || crate::exceptions::raise_stop(Value::NONE));
    match this.lanes.all() {
        [only] => protocol::call(this.function, &[only.next()?.ok_or_else(stop)?]),
        _ => protocol::call(
            this.function,
            this.lanes.next_tuple("map")?.ok_or_else(stop)?.as_slice(),
        ),
    }
}

fn too_few() -> Outcome {
    raise!(TypeError, "map() must have at least two arguments.")
}

#[repr(C)]
struct FilterObject {
    header: Header,
    test: Option<Value>,
    source: SharedCursor,
}

heap::layout!(FilterObject, Filter);

pub const FILTER_SLOTS: Slots = Slots {
    subclassable: true,
    new: Some(|arguments| {
        let ([test, iterable], []) = arguments.unpack()?;
        let (test, source) = (test.unless_none(), Cursor::new(iterable)?.into());
        Ok(Gc::allocate(FilterObject { header: FilterObject::HEADER, test, source }).into())
    }),
    next: Some(|this| {
        let this: Gc<FilterObject> = this.to();
        while let Some(item) = this.source.next()? {
            match this.test.map_or(Ok(Some(item)), |test| call_or_end(test, &[item]))? {
                Some(verdict) if protocol::truth(verdict)? => return Ok(Some(item)),
                Some(_) => {}
                None => break,
            }
        }
        Ok(None)
    }),
    ..Slots::NONE
};

#[repr(C)]
struct ReversedObject {
    header: Header,
    sequence: Value,
    left: Cell<usize>,
}

heap::layout!(ReversedObject, Reversed);

pub const REVERSED_SLOTS: Slots = Slots {
    new: Some(|arguments| arguments.unpack().and_then(|([sequence], [])| reversed(sequence))),
    next: Some(|this| {
        let this: Gc<ReversedObject> = this.to();
        let Some(index) = this.left.replace(0).checked_sub(1) else { return Ok(None) };
        let item = iterators::item_unless_past_end(this.sequence, index)?;
        this.left.set(if item.is_some() { index } else { 0 });
        Ok(item)
    }),
    ..Slots::NONE
};

fn reversed(sequence: Value) -> Outcome {
    let (class, name, payload) = (sequence.class(), literal!("__reversed__"), sequence.payload());
    let refuse = || raise!(TypeError, "'{}' object is not reversible", class.name());
    if sequence.builtin_class().is_none_or(|class| BuiltinClass::LIBRARY.contains(&class)) {
        if class.lookup(name) == Some(Value::NONE) {
            return refuse();
        } else if let Some(iterator) = protocol::call_special(sequence, name, &[])? {
            return Ok(iterator);
        }
    }
    let special = payload.exact().map(iterators::backward).or_else(|| views::reversed(payload));
    if let Some(iterator) = special.or_else(|| payload.exact().map(Range::reversed)) {
        return Ok(iterator);
    }
    let is_indexed = match sequence.builtin_class() {
        Some(class) => Slots::of_builtin(class).get_item.is_some(),
        None => class.lookup(literal!("__getitem__")).is_some(),
    };
    if !is_indexed {
        return refuse();
    }
    let left = Cell::new(protocol::length(sequence)?);
    Ok(Gc::allocate(ReversedObject { header: ReversedObject::HEADER, sequence, left }).into())
}

#[repr(C)]
struct CallableObject {
    header: Header,
    /// Dropped at the end.
    function: Cell<Option<Value>>,
    sentinel: Value,
}

heap::layout!(CallableObject, CallableIterator);

/// `iter(function, sentinel)`.
pub fn until_sentinel(function: Value, sentinel: Value) -> Outcome {
    if !protocol::is_callable(function) {
        return raise!(TypeError, "iter(v, w): v must be callable");
    }
    let function = Cell::new(Some(function));
    Ok(Gc::allocate(CallableObject { header: CallableObject::HEADER, function, sentinel }).into())
}

pub const CALLABLE_SLOTS: Slots = Slots {
    next: Some(|this| {
        let this: Gc<CallableObject> = this.to();
        let Some(function) = this.function.get() else { return Ok(None) };
        match call_or_end(function, &[])? {
            Some(item) if !items::equal(this.sentinel, item)? => return Ok(Some(item)),
            _ => this.function.set(None),
        }
        Ok(None)
    }),
    ..Slots::NONE
};
