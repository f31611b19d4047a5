//! `_weakref`: weak references.

use std::cell::Cell;
use std::collections::BTreeMap;

use crate::heap::Watched;
use crate::model::class::Class;
use crate::model::descriptors::Accessor;
use crate::model::{finalisers, instance};
use crate::prelude::*;
use crate::state::Global;

#[repr(C)]
struct ReferenceObject {
    header: Header,
    /// The complement of the referent's address, which the collector takes for no pointer; or 0.
    hidden: Cell<u64>,
    callback: Field<Option<Value>>,
    hash: Cell<Option<i64>>,
}

heap::layout!(ReferenceObject, WeakReference);

type Reference = Gc<ReferenceObject>;

/// The references whose referents are alive, as the program sees them: not as payloads.
static WATCHED: Global<Option<Watched<Value>>> = Global::new(None);
/// The same, by the addresses of the referent and of the reference.
static BY_REFERENT: Global<BTreeMap<(u64, u64), Value>> = Global::new(BTreeMap::new());

impl Reference {
    fn referent(self) -> Option<Value> {
        (self.hidden.get() != 0).then(|| Value::from_bits(!self.hidden.get()))
    }
}

fn references_to(referent: Value) -> List {
    // Allocating may change the map, so it is read one entry at a time.
    let after = |last: u64| {
        let range = (referent.bits(), last + 1)..=(referent.bits(), u64::MAX);
        BY_REFERENT.with(|map| map.range(range).next().map(|(_, reference)| *reference))
    };
    let list = List::new();
    std::iter::successors(after(0), |last| after(last.bits())).for_each(|it| list.push(it));
    list
}

fn clear_the_dead(major: bool) {
    let is_live = |object: Value| heap::is_live(object.bits() as *const u8);
    let mut due = Vec::new();
    let keep = |&outer: &Value| {
        let reference = outer.to::<Reference>();
        let Some(referent) = reference.referent() else { return false };
        if is_live(referent) && is_live(outer) {
            return true;
        }
        reference.hidden.set(0);
        BY_REFERENT.with(|map| map.remove(&(referent.bits(), outer.bits())));
        let callback = reference.callback.replace(None).filter(|_| is_live(outer));
        due.extend(callback.map(|callback| [callback, outer]));
        false
    };
    WATCHED.with(|watched| watched.as_mut().map(|watched| watched.retain(major, keep)));
    // The newest reference hears first.
    due.into_iter().rev().for_each(heap::revive);
}

fn can_refer_to(value: Value) -> bool {
    use BuiltinClass as B;
    let class = value.class();
    match class.layout.solid {
        B::Int | B::Bytes | B::Tuple => false,
        _ if Class::of(value).is_some() => true,
        _ if value.has_program_class() => {
            class.layout.has_dict || class.lookup(literal!("__weakref__")).is_some()
        }
        B::Object | B::NoneType | B::Bool | B::Float | B::Complex | B::Str | B::ByteArray => false,
        B::List | B::Dict | B::Range | B::Slice | B::BaseException | B::Property => false,
        B::Ellipsis | B::NotImplementedType | B::WeakReference => false,
        _ => true,
    }
}

fn construct(class: Class, arguments: Arguments<'_>) -> Outcome {
    let ([referent], [callback]) =
        Arguments::new(arguments.positional(), None).named(&"__new__").unpack()?;
    if !can_refer_to(referent) {
        return raise!(
            TypeError,
            "cannot create weak reference to '{}' object",
            referent.type_name()
        );
    }
    finalisers::run_pending();
    let (callback, is_exact) =
        (callback.and_then(Value::unless_none), class.as_builtin().is_some());
    let is_plain =
        |it: &&Value| it.exact::<Reference>().is_some_and(|it| it.callback.get().is_none());
    if callback.is_none()
        && is_exact
        && let Some(shared) = references_to(referent).as_slice().iter().find(is_plain)
    {
        return Ok(*shared);
    }
    let (header, callback) = (ReferenceObject::HEADER, Field::new(callback));
    let reference = Gc::allocate(ReferenceObject {
        header,
        hidden: Cell::new(0),
        callback,
        hash: Cell::new(None),
    });
    let outer = if is_exact { reference.into() } else { instance::wrap(class, reference.into()) };
    // The referent must be held in full until the collector knows about the reference.
    reference.hidden.set(!std::hint::black_box(referent).bits());
    WATCHED.with(|watched| {
        let watched = watched.get_or_insert_with(|| {
            finalisers::start_watching();
            heap::before_reviving(clear_the_dead);
            Watched::new()
        });
        watched.push(outer);
    });
    BY_REFERENT.with(|map| map.insert((referent.bits(), outer.bits()), outer));
    Ok(outer)
}

const SLOTS: Slots = Slots {
    subclassable: true,
    construct: Some(construct),
    init: Some(|_, arguments| arguments.unpack::<1, 1>().map(drop)),
    call: Some(|this, arguments| {
        arguments.named(&"weakref").none().map(|()| this.to::<Reference>().referent().into())
    }),
    repr: Some(|this| {
        let state = this.to::<Reference>().referent().map_or("dead".into(), |referent| {
            format!("to '{}' at {:#x}", referent.type_name(), referent.bits())
        });
        Ok(Str::new(&format!("<weakref at {:#x}; {state}>", this.bits())))
    }),
    hash: Some(|this| {
        let reference = this.to::<Reference>();
        let hash = match (reference.hash.get(), reference.referent()) {
            (Some(hash), _) => hash,
            (None, Some(referent)) => protocol::hash(referent)?,
            (None, None) => return raise!(TypeError, "weak object has gone away"),
        };
        reference.hash.set(Some(hash));
        Ok(hash)
    }),
    compare: Some(|operator, this, other| {
        let this = this.to::<Reference>();
        protocol::equality(operator, other.cast::<Reference>(), |other| {
            let referents = this.referent().zip(other.referent());
            referents.map_or(Ok(this == other), |(one, other)| protocol::equal(one, other))
        })
    }),
    accessors: &[Accessor::new("__callback__", |this| {
        Ok(this.to::<Reference>().callback.get().into())
    })],
    ..Slots::NONE
};

library_classes! { "weakref.ReferenceType": WeakReference => SLOTS; }

natives! { "_weakref":
    fn getweakrefs(arguments) {
        Ok(references_to(arguments.one()?))
    }
}
