//! What `functools.lru_cache` wraps a function in.

use std::cell::Cell;

use crate::model::descriptors::{Accessor, store_in};
use crate::model::method;
use crate::prelude::*;

#[repr(C)]
struct CachedObject {
    header: Header,
    function: Value,
    /// Nothing if it is unbounded.
    most: Option<usize>,
    is_typed: bool,
    /// Gives each key's result if it is unbounded, and otherwise the position of its link.
    table: Dict,
    /// A ring in order of use, which starts and ends at the unused first link.
    links: Buffer<Link>,
    hits: Cell<usize>,
    misses: Cell<usize>,
    make_info: Value,
    attributes: Dict,
}

heap::layout!(CachedObject, CachedFunction);

type Cached = Gc<CachedObject>;

#[derive(Clone, Copy)]
struct Link {
    key: Value,
    result: Value,
    older: u32,
    newer: u32,
}

const ENDS: Link = Link { key: Value::NONE, result: Value::NONE, older: 0, newer: 0 };

impl Cached {
    #[inline]
    fn key(self, arguments: Arguments<'_>) -> Value {
        let is_simple =
            |it: Value| matches!(it.builtin_class(), Some(BuiltinClass::Int | BuiltinClass::Str));
        match (arguments.values(), arguments.names(), self.is_typed) {
            ([only], None, false) if is_simple(*only) => *only,
            (values, None, false) => Tuple::new(values).into(),
            (values, names, _) => {
                // The wrapper itself separates the values from what describes them.
                let key = Buffer::from_slice(values);
                key.extend_from_slice(&[self.into(), names.into()]);
                values.iter().filter(|_| self.is_typed).for_each(|it| key.push(it.class().into()));
                Tuple::new(key.as_slice()).into()
            }
        }
    }

    fn call(self, arguments: Arguments<'_>) -> Outcome {
        let key = self.key(arguments);
        let found = if self.most == Some(0) { None } else { self.table.get(key)? };
        if let Some(result) = found.and_then(|it| self.most.map_or(Some(it), |_| self.refresh(it)))
        {
            self.hits.set(self.hits.get() + 1);
            return Ok(result);
        }
        self.misses.set(self.misses.get() + 1);
        let result = protocol::call_with(self.function, arguments)?;
        match self.most {
            None => self.table.set(key, result)?,
            // The call may have cached the same key.
            Some(most) if most > 0 && self.table.get(key)?.is_none() => {
                self.add(key, result, most)?
            }
            Some(_) => {}
        }
        Ok(result)
    }

    fn update(self, position: u32, change: impl FnOnce(&mut Link)) {
        if let Some(mut link) = self.links.get(position as usize) {
            change(&mut link);
            self.links.set(position as usize, link);
        }
    }

    /// Makes a link the newest, and gives its result.
    fn refresh(self, position: Value) -> Option<Value> {
        let position = position.as_small_int()? as u32;
        let Link { result, older, newer, .. } = self.links.get(position as usize)?;
        self.update(older, |link| link.newer = newer);
        self.update(newer, |link| link.older = older);
        let newest = self.links.get(0)?.older;
        self.update(position, |link| (link.older, link.newer) = (newest, 0));
        self.update(newest, |link| link.newer = position);
        self.update(0, |link| link.older = position);
        Some(result)
    }

    fn add(self, key: Value, result: Value, most: usize) -> Outcome<()> {
        let mut position = self.links.len() as u32;
        if self.links.len() <= most {
            self.links.push(Link { key, result, older: position, newer: position });
        } else {
            position = self.links.as_slice()[0].newer;
            self.table.remove(self.links.as_slice()[position as usize].key)?;
            self.update(position, |link| (link.key, link.result) = (key, result));
        }
        self.refresh(position.into());
        self.table.set(key, position.into())
    }
}

const SLOTS: Slots = Slots {
    new: Some(|arguments| {
        let ([function, most, is_typed, make_info], []) = arguments.unpack()?;
        if !protocol::is_callable(function) {
            return raise!(TypeError, "the first argument must be callable");
        }
        let most = most.unless_none().map(protocol::to_isize).transpose()?;
        let cached = CachedObject {
            header: CachedObject::HEADER,
            function,
            most: most.map(|most| most.max(0) as usize),
            is_typed: protocol::truth(is_typed)?,
            table: Dict::new(),
            links: Buffer::from_slice(&[ENDS]),
            hits: Cell::new(0),
            misses: Cell::new(0),
            make_info,
            attributes: Dict::new(),
        };
        Ok(Gc::allocate(cached).into())
    }),
    call: Some(|this, arguments| this.to::<Cached>().call(arguments)),
    get: Some(|this, instance, _| Ok(instance.map_or(this, |it| method::bind(this, it)))),
    get_attribute: Some(|this, name| Ok(this.to::<Cached>().attributes.get_name(name))),
    set_attribute: Some(|this, name, value| {
        store_in(this.to::<Cached>().attributes, this, name, value)
    }),
    accessors: &[Accessor::new("__dict__", |this| Ok(this.to::<Cached>().attributes.into()))],
    ..Slots::NONE
};

library_classes! { "functools._lru_cache_wrapper": CachedFunction => SLOTS; }

natives! { "functools._lru_cache_wrapper":
    fn cache_info(this: Cached, arguments) {
        arguments.none()?;
        let (hits, misses) = (this.hits.get().into(), this.misses.get().into());
        protocol::call(this.make_info, &[hits, misses, this.most.into(), this.table.len().into()])
    }

    fn cache_clear(this: Cached, arguments) {
        arguments.none()?;
        this.table.clear();
        this.links.replace(Buffer::from_slice(&[ENDS]));
        this.hits.set(0);
        this.misses.set(0);
        Ok(())
    }
}
