//! `_runtime`: what `atexit`, `copy`, `functools`, `gc` and `traceback` need of the runtime itself.

use crate::exceptions::{self, Exception};
use crate::model::class::Class;
use crate::model::instance::Instance;
use crate::model::{cache, finalisers};
use crate::prelude::*;

fn exception(value: Value) -> Outcome<Exception> {
    let refuse = || raised!(TypeError, "Exception expected for value, {} found", value.type_name());
    Exception::of(value).ok_or_else(refuse)
}

fn list_of(pieces: &[String]) -> List {
    List::from_buffer(pieces.iter().map(|piece| piece.as_str().into()).collect())
}

/// `gc.callbacks`.
static CALLBACKS: Root<List> = Root::new();

fn announce(phase: &str, generation: isize, collected: usize) -> Outcome<()> {
    let Some(callbacks) = CALLBACKS.get() else { return Ok(()) };
    protocol::for_each(callbacks.into(), |callback| {
        let details = Dict::new();
        details.set_name(literal!("generation"), generation.into());
        details.set_name(literal!("collected"), collected.into());
        details.set_name(literal!("uncollectable"), 0.into());
        protocol::call(callback, &[phase.into(), details.into()]).map(drop)
    })
}

#[inline(never)]
fn start_collection(arguments: Arguments<'_>) -> Outcome<isize> {
    let ([], [generation]) = arguments.bind(&["generation"])?;
    match generation.map_or(Ok(2), protocol::to_isize)? {
        generation @ 0..=2 => announce("start", generation, 0).map(|()| generation),
        _ => raise!(ValueError, "invalid generation"),
    }
}

/// Clears what earlier calls have left where the next frames will be.
#[inline(never)]
fn wipe_stack() {
    std::hint::black_box(&mut [0usize; 512]);
}

#[inline(never)]
fn finish_collection(generation: isize) -> Outcome<usize> {
    heap::collect();
    let count = finalisers::run_pending();
    announce("stop", generation, count).map(|()| count)
}

natives! { "_runtime":
    fn at_exit(arguments) {
        Ok(exceptions::AT_EXIT.set(arguments.one()?))
    }

    // The scan must meet no stale word below the caller, so this frame holds next to nothing.
    fn collect(arguments) {
        let generation = start_collection(arguments)?;
        wipe_stack();
        finish_collection(generation)
    }

    fn callbacks(_) {
        Ok(CALLBACKS.get_or_init(List::new))
    }

    fn collections(arguments) {
        arguments.none().map(|()| heap::collections())
    }

    fn awaits_finaliser(arguments) {
        arguments.one().map(finalisers::is_watched)
    }

    // Gives `None` for all but an iterator that is only a place in a container.
    fn copy_iterator(arguments) {
        use BuiltinClass::*;
        let iterator = arguments.one()?;
        let is_place = iterator.builtin_class().is_some_and(|class| {
            (IndexIterator..=DictReverseItemIterator).contains(&class) && class != CallableIterator
                || [StrIterator, BytesIterator, ByteArrayIterator, Reversed].contains(&class)
                || [DequeIterator, DequeReverseIterator].contains(&class)
        });
        Ok(is_place.then(|| heap::duplicate(iterator)).flatten())
    }

    fn describe_exception(arguments) {
        let ([value, limit, chain], []) = arguments.unpack()?;
        let limit = limit.unless_none().map_or(Ok(isize::MAX), protocol::to_isize)?;
        Ok(list_of(&exceptions::describe(exception(value)?, limit, protocol::truth(chain)?)))
    }

    fn describe_headline(arguments) {
        Ok(list_of(&exceptions::headline(exception(arguments.one()?)?.into())))
    }

    fn has_dict(arguments) {
        Ok(arguments.one()?.class().layout.has_dict)
    }

    fn builtin_base(arguments) {
        Ok(Class::of(arguments.one()?).map(|class| Class::builtin(class.layout.solid)))
    }

    fn payload(arguments) {
        Ok(arguments.one()?.payload())
    }

    fn report_ignored(arguments) {
        let ([doing, value], []) = arguments.unpack()?;
        Ok(exceptions::report_ignored(&protocol::str(doing)?.to_string(), exception(value)?.into()))
    }

    // Like `vars(object).update(attributes)`, then `setattr` for each of `members`, but the
    // attributes stay in their slots.
    fn restore_state(arguments) {
        let ([object, attributes, members], []) = arguments.unpack()?;
        let instance = Instance::of(object).filter(|_| object.class().layout.has_dict);
        // A data class may be frozen, and so refuse `setattr`.
        let is_data_class = object.class().lookup(literal!("__dataclass_params__")).is_some();
        for (state, instance) in [(attributes, instance), (members, None)] {
            let Some(state) = state.unless_none() else { continue };
            let state = state.cast::<Dict>().ok_or_else(|| raised!(TypeError, "state is not a dictionary"))?;
            for (name, value) in state.entries() {
                let name = protocol::attribute_name(name)?;
                match instance {
                    Some(instance) => instance.store(name, cache::find(object.class_id(), name), value),
                    None if is_data_class => crate::model::object::assign(object, name, Some(value))?,
                    None => protocol::set_attribute(object, name, value)?,
                }
            }
        }
        Ok(())
    }
}
