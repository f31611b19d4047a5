//! Coroutines, asynchronous generators, `await` and `async for`.

use std::cell::Cell;

use super::generator::{self, Generator, SHARED_SLOTS, Step, Verb, protocol_natives};
use crate::exceptions::{self, catch_only, raise_stop, raise_with};
use crate::prelude::*;

pub const COROUTINE_SLOTS: Slots = SHARED_SLOTS;
pub const GENERATOR_SLOTS: Slots = SHARED_SLOTS;

/// What an event loop has called on each asynchronous generator that starts, and on each that is
/// abandoned.
pub static HOOKS: Root<[Value; 2]> = Root::new();

/// Gives nothing if the hook is not set, or the generator is of another kind.
pub fn call_hook(which: usize, generator: Value) -> Option<Outcome<()>> {
    let hook = HOOKS.get()?[which].unless_none()?;
    generator
        .is_instance(BuiltinClass::AsyncGenerator)
        .then(|| protocol::call(hook, &[generator]).map(drop))
}

/// What a coroutine's `__await__` gives.
#[repr(C)]
struct WrapperObject {
    header: Header,
    coroutine: Value,
}

heap::layout!(WrapperObject, CoroutineWrapper);

pub const WRAPPER_SLOTS: Slots = Slots {
    next: Some(|this| generator::next(Generator::known(unwrap_coroutine(this)))),
    ..Slots::NONE
};

/// Gives any other value as it is.
pub fn unwrap_coroutine(value: Value) -> Value {
    value.exact::<Gc<WrapperObject>>().map_or(value, |wrapper| wrapper.coroutine)
}

/// The awaitable that runs an asynchronous generator to its next `yield`.
#[repr(C)]
struct AsyncStepObject {
    header: Header,
    generator: Generator,
    request: Request,
    progress: Cell<Progress>,
}

heap::layout!(AsyncStepObject, AsyncStep);

type AsyncStep = Gc<AsyncStepObject>;

#[derive(Clone, Copy)]
enum Request {
    Send(Value),
    Throw(Value),
    Close,
}

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    New,
    Begun,
    Done,
}

pub const STEP_SLOTS: Slots = Slots {
    next: Some(|this| this.to::<AsyncStep>().advance(Some(Value::NONE)).map(Step::item)),
    ..Slots::NONE
};

impl AsyncStep {
    fn request(generator: Value, request: Request) -> Value {
        let (header, generator) = (AsyncStepObject::HEADER, Generator::known(generator));
        let progress = Cell::new(Progress::New);
        Gc::allocate(AsyncStepObject { header, generator, request, progress }).into()
    }

    fn invoke(self, verb: Verb, arguments: Arguments<'_>) -> Outcome {
        match verb {
            Verb::Send => self.advance(Some(arguments.one()?))?.or_stop(),
            Verb::Throw => {
                exceptions::make_pending(exceptions::to_throw(arguments)?);
                self.advance(None)?.or_stop()
            }
            Verb::Close if self.progress.replace(Progress::Done) == Progress::Begun => {
                self.generator.close().map(|_| Value::NONE)
            }
            Verb::Close => Ok(Value::NONE),
        }
    }

    /// As [`Generator::step`]: the generator's `yield` is this awaitable's return.
    fn advance(self, mut sent: Option<Value>) -> Outcome<Step> {
        let is_send = matches!(self.request, Request::Send(_));
        match self.progress.replace(Progress::Done) {
            Progress::Done => {
                let methods = if is_send { "__anext__()/asend()" } else { "aclose()/athrow()" };
                return raise!(RuntimeError, "cannot reuse already awaited {methods}");
            }
            Progress::New if self.generator.is_delegating() => {
                return raise!(RuntimeError, "asynchronous generator is already running");
            }
            Progress::New if !is_send && self.generator.is_finished() => {
                return Err(raise_stop(Value::NONE));
            }
            Progress::New if sent == Some(Value::NONE) => {
                if !self.generator.is_under_way() && !self.generator.is_finished() {
                    call_hook(0, self.generator.into()).transpose()?;
                }
                sent = match self.request {
                    Request::Send(value) => Ok(value),
                    Request::Throw(exception) => Err(exceptions::make_pending(exception)),
                    Request::Close => Err(raise_with(BuiltinClass::GeneratorExit, &[])),
                }
                .ok();
            }
            Progress::New | Progress::Begun => {}
        }
        match (self.generator.step(sent), self.request) {
            (Ok(Step::Passed(value)), _) => {
                self.progress.set(Progress::Begun);
                Ok(Step::Passed(value))
            }
            (Ok(Step::Yielded(_)), Request::Close) => {
                raise!(RuntimeError, "async generator ignored GeneratorExit")
            }
            (Ok(Step::Yielded(value)), _) => Ok(Step::Returned(value)),
            (Ok(Step::Returned(_)), Request::Close) => Ok(Step::Returned(Value::NONE)),
            (Ok(Step::Returned(_)), _) => Err(raise_with(BuiltinClass::StopAsyncIteration, &[])),
            (Err(raised), Request::Close) => {
                catch_only(raised, BuiltinClass::GeneratorExit).map(|_| Step::Returned(Value::NONE))
            }
            (Err(raised), _) => Err(raised),
        }
    }
}

/// What `anext` gives when it has a default.
#[repr(C)]
struct DefaultedObject {
    header: Header,
    iterator: Value,
    default: Value,
}

heap::layout!(DefaultedObject, AsyncDefault);

pub const DEFAULTED_SLOTS: Slots = Slots {
    next: Some(|this| match protocol::next_or_stop(this) {
        Ok(item) => Ok(Some(item)),
        Err(raised) => catch_only(raised, BuiltinClass::StopIteration).map(|_| None),
    }),
    ..Slots::NONE
};

impl DefaultedObject {
    fn invoke(&self, verb: Verb, arguments: Arguments<'_>) -> Outcome {
        let outcome = match (verb, arguments.values()) {
            (Verb::Send, [Value::NONE]) if protocol::is_iterator(self.iterator) => {
                protocol::next_or_stop(self.iterator)
            }
            (_, values) => generator::invoke(self.iterator, verb, values).map(Value::from),
        };
        outcome.or_else(|raised| {
            catch_only(raised, BuiltinClass::StopAsyncIteration)?;
            Err(raise_stop(self.default))
        })
    }
}

/// `send`, `throw` or `close`, if `target` is one of this module's awaitables.
pub fn invoke(target: Value, verb: Verb, arguments: Arguments<'_>) -> Option<Outcome> {
    match target.exact::<AsyncStep>() {
        Some(step) => Some(step.invoke(verb, arguments)),
        None => Some(target.exact::<Gc<DefaultedObject>>()?.invoke(verb, arguments)),
    }
}

natives! { "builtins":
    fn aiter(arguments) {
        let iterable = arguments.one()?;
        if !is_generator(iterable) && iterable.class().lookup(literal!("__aiter__")).is_none() {
            return raise!(TypeError, "'{}' object is not an async iterable", iterable.type_name());
        }
        async_iterate(iterable)
    }

    fn anext(arguments) {
        let ([iterator], [default]) = arguments.unpack()?;
        let next = async_next(iterator)?;
        let Some(default) = default else { return Ok(next) };
        let (header, iterator) = (DefaultedObject::HEADER, awaitable(next)?);
        Ok(Value::from(Gc::allocate(DefaultedObject { header, iterator, default })))
    }
}

protocol_natives!("anext_awaitable");
protocol_natives!("coroutine");
protocol_natives!("coroutine_wrapper");
protocol_natives!("async_generator_asend");

natives! { "coroutine":
    fn __await__(coroutine: Value, arguments) {
        arguments.none()?;
        Ok(Gc::allocate(WrapperObject { header: WrapperObject::HEADER, coroutine }))
    }
}

natives! { "async_generator_asend":
    fn __await__(this: Value, arguments) {
        arguments.none().map(|()| this)
    }
}

natives! { "async_generator":
    fn __aiter__(this: Value, arguments) {
        arguments.none().map(|()| this)
    }

    fn __anext__(this: Value, arguments) {
        arguments.none().and_then(|()| async_next(this))
    }

    fn asend(this: Value, arguments) {
        Ok(AsyncStep::request(this, Request::Send(arguments.one()?)))
    }

    fn athrow(this: Value, arguments) {
        Ok(AsyncStep::request(this, Request::Throw(exceptions::to_throw(arguments)?)))
    }

    fn aclose(this: Value, arguments) {
        arguments.none().map(|()| AsyncStep::request(this, Request::Close))
    }
}

fn is_generator(value: Value) -> bool {
    value.builtin_class() == Some(BuiltinClass::AsyncGenerator)
}

routines! {
    fn awaitable(value: Value) -> Outcome {
        match value.builtin_class() {
            Some(BuiltinClass::Coroutine) if Generator::known(value).is_delegating() => {
                return raise!(RuntimeError, "coroutine is being awaited already");
            }
            Some(BuiltinClass::Coroutine | BuiltinClass::AsyncStep | BuiltinClass::AsyncDefault) => return Ok(value),
            _ => {}
        }
        match protocol::call_special(value, literal!("__await__"), &[])? {
            Some(iterator) if protocol::is_iterator(iterator) => Ok(iterator),
            Some(other) if other.builtin_class() == Some(BuiltinClass::Coroutine) => {
                raise!(TypeError, "__await__() returned a coroutine")
            }
            Some(other) => {
                raise!(TypeError, "__await__() returned non-iterator of type '{}'", other.type_name())
            }
            None => raise!(TypeError, "'{}' object can't be awaited", value.type_name()),
        }
    }

    fn async_iterate(iterable: Value) -> Outcome {
        if is_generator(iterable) {
            return Ok(iterable);
        }
        match protocol::call_special(iterable, literal!("__aiter__"), &[])? {
            Some(it) if is_generator(it) || it.class().lookup(literal!("__anext__")).is_some() => Ok(it),
            Some(other) => raise!(
                TypeError,
                "'async for' received an object from __aiter__ that does not implement \
                 __anext__: {}",
                other.type_name()
            ),
            None => raise!(
                TypeError,
                "'async for' requires an object with __aiter__ method, got {}",
                iterable.type_name()
            ),
        }
    }

    fn async_next(iterator: Value) -> Outcome {
        if is_generator(iterator) {
            return Ok(AsyncStep::request(iterator, Request::Send(Value::NONE)));
        }
        protocol::call_special(iterator, literal!("__anext__"), &[])?.ok_or_else(|| {
            raised!(TypeError, "'{}' object is not an async iterator", iterator.type_name())
        })
    }
}
