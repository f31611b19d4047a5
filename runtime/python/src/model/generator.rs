//! Generators, and what coroutines and asynchronous generators share with them: resuming,
//! `throw` and `close`.

use std::cell::Cell;

use davit_python_abi::objects::status::{DELEGATING, FINISHED, IDLE};
use davit_python_abi::objects::{self, Resume};
use davit_python_abi::program::{Code, CodeKind};

use super::descriptors::Accessor;
use super::function::{Function, code_object};
use super::{compiled, finalisers, frames};
use crate::exceptions::{self, Exception, catch_only, raise_stop};
use crate::heap::Contents;
use crate::prelude::*;

/// [`objects::Generator`], with the fields that change.
#[repr(C)]
pub struct GeneratorObject {
    pub(super) header: Cell<Header>,
    point: Cell<u32>,
    pub(super) status: Cell<u8>,
    resume: Resume<Value>,
    pub(super) function: Function,
    pub(super) delegate: Field<Option<Value>>,
    pub(super) link: Field<Option<Generator>>,
    pub(super) handled: Field<Option<Value>>,
}

heap::layout!(GeneratorObject, Generator);
const _: () = assert!(size_of::<GeneratorObject>() == size_of::<objects::Generator<Value>>());

/// Any of the three kinds.
pub type Generator = Gc<GeneratorObject>;

/// Why a generator stopped.
#[derive(Clone, Copy)]
pub enum Step {
    Yielded(Value),
    /// What it delegates to yielded.
    Passed(Value),
    Returned(Value),
}

impl Step {
    /// As `send` gives it.
    pub fn or_stop(self) -> Outcome {
        match self {
            Step::Yielded(value) | Step::Passed(value) => Ok(value),
            Step::Returned(value) => Err(raise_stop(value)),
        }
    }

    /// As the slot `next` gives it.
    #[inline(always)]
    pub fn item(self) -> Option<Value> {
        match self {
            Step::Yielded(value) | Step::Passed(value) => Some(value),
            Step::Returned(_) => None,
        }
    }

    /// For the result of an iterator's `send`, `throw` or `__next__`.
    pub(super) fn from_call(outcome: Outcome) -> Outcome<Step> {
        outcome.map(Step::Yielded).or_else(|raised| {
            let stop = Exception::known(catch_only(raised, BuiltinClass::StopIteration)?);
            Ok(Step::Returned(stop.stop_value()))
        })
    }
}

impl Generator {
    #[inline(always)]
    pub fn known(value: Value) -> Generator {
        Generator::of(value).expect("the value is a generator")
    }

    fn kind(self) -> CodeKind {
        self.function.code.kind
    }

    fn noun(self) -> &'static str {
        match self.kind() {
            CodeKind::Coroutine => "coroutine",
            CodeKind::AsyncGenerator => "async generator",
            _ => "generator",
        }
    }

    #[inline(always)]
    pub fn is_idle(self) -> bool {
        self.status.get() == IDLE
    }

    pub fn is_finished(self) -> bool {
        self.status.get() == FINISHED
    }

    /// Whether it has begun and has not finished.
    pub fn is_under_way(self) -> bool {
        self.point.get() != 0 && !self.is_finished()
    }

    pub fn is_delegating(self) -> bool {
        self.delegate.get().is_some()
    }

    /// Runs it to its next stop. If `sent` is nothing, the pending exception is raised in it.
    #[inline(always)]
    pub fn step(self, sent: Option<Value>) -> Outcome<Step> {
        match self.status.get() {
            IDLE if sent == Some(Value::NONE) || self.point.get() != 0 => self.enter(sent),
            DELEGATING => self.drive(sent),
            _ => self.step_unusually(sent),
        }
    }

    #[cold]
    fn step_unusually(self, sent: Option<Value>) -> Outcome<Step> {
        let noun = self.noun();
        match sent {
            _ if self.is_running() => raise!(ValueError, "{noun} already executing"),
            _ if self.is_under_way() => {
                self.unlink();
                self.step(sent)
            }
            _ if self.is_finished() && self.kind() == CodeKind::Coroutine => {
                raise!(RuntimeError, "cannot reuse already awaited coroutine")
            }
            Some(_) if self.is_finished() => Ok(Step::Returned(Value::NONE)),
            Some(_) => raise!(TypeError, "can't send non-None value to a just-started {noun}"),
            None if self.is_finished() => Err(Raised),
            None => Err(self.fail()),
        }
    }

    /// Runs its own code once. It must be idle.
    #[inline(always)]
    pub fn enter(self, sent: Option<Value>) -> Outcome<Step> {
        let value = compiled::resume(self.resume, self, sent)?;
        Ok(match self.status.get() {
            FINISHED => Step::Returned(value),
            IDLE => Step::Yielded(value),
            _ => Step::Passed(value),
        })
    }

    /// Ends it with the pending exception.
    #[cold]
    fn fail(self) -> Raised {
        self.status.set(FINISHED);
        disguise_stop(self.noun(), self.kind() == CodeKind::AsyncGenerator)
    }

    pub fn close(self) -> Outcome {
        if self.point.get() == 0 && self.status.get() == IDLE || self.is_finished() {
            self.status.set(FINISHED);
            return Ok(Value::NONE);
        }
        exceptions::raise_with(BuiltinClass::GeneratorExit, &[]);
        match self.step(None) {
            Ok(Step::Returned(value)) => Ok(value),
            Ok(_) => raise!(RuntimeError, "{} ignored GeneratorExit", self.noun()),
            Err(raised) => catch_only(raised, BuiltinClass::GeneratorExit).map(|_| Value::NONE),
        }
    }

    pub fn throw(self, arguments: Arguments<'_>) -> Outcome<Step> {
        if let Some(step) = self.throw_at_foreign_delegate(arguments)? {
            return Ok(step);
        }
        exceptions::make_pending(exceptions::to_throw(arguments)?);
        self.step(None)
    }
}

/// An exception that leaves a generator must not look like the end of an iteration.
fn disguise_stop(noun: &str, is_asynchronous: bool) -> Raised {
    let ends = [BuiltinClass::StopIteration, BuiltinClass::StopAsyncIteration];
    for &end in &ends[..1 + usize::from(is_asynchronous)] {
        if let Ok(stop) = catch_only(Raised, end) {
            let raised = raised!(RuntimeError, "{noun} raised {}", end.name());
            return exceptions::caused_by(raised, stop);
        }
    }
    Raised
}

#[derive(Clone, Copy)]
pub enum Verb {
    Send,
    Throw,
    Close,
}

/// Calls a method of the generator protocol, if `target` has it. The builtin classes' methods
/// are linked only if the program names them, so they are not looked up.
pub fn invoke(target: Value, verb: Verb, arguments: &[Value]) -> Outcome<Option<Value>> {
    if let Some(outcome) = invoke_builtin(target, verb, Arguments::new(arguments, None)) {
        return outcome.map(Some);
    }
    let name = [literal!("send"), literal!("throw"), literal!("close")][verb as usize];
    let method = protocol::find_attribute(target, name)?;
    method.map(|method| protocol::call(method, arguments)).transpose()
}

pub fn invoke_builtin(target: Value, verb: Verb, arguments: Arguments<'_>) -> Option<Outcome> {
    let Some(generator) = Generator::of(super::asynchronous::unwrap_coroutine(target)) else {
        return super::asynchronous::invoke(target, verb, arguments);
    };
    Some(match verb {
        Verb::Send => arguments.one().and_then(|sent| generator.step(Some(sent))?.or_stop()),
        Verb::Throw => generator.throw(arguments).and_then(Step::or_stop),
        Verb::Close => arguments.none().and_then(|()| generator.close()),
    })
}

/// Exports `send`, `throw` and `close` for a class that [`invoke_builtin`] knows.
macro_rules! protocol_natives {
    ($owner:literal) => {
        $crate::model::generator::protocol_natives!($owner: send Send, throw Throw, close Close);
    };
    ($owner:literal: $($name:ident $verb:ident),*) => {
        natives! { $owner: $(
            fn $name(this: Value, arguments) {
                use $crate::model::generator::{Verb, invoke_builtin};
                invoke_builtin(this, Verb::$verb, arguments).expect("the class has the protocol")
            }
        )* }
    };
}
pub(crate) use protocol_natives;

protocol_natives!("generator");

/// What the three kinds have in common.
pub const SHARED_SLOTS: Slots = Slots {
    repr: Some(|this| {
        let (class, name) = (this.type_name(), Generator::known(this).function.qualified_name());
        Ok(Str::new(&format!("<{class} object {name} at {:#x}>", this.bits())))
    }),
    get_attribute: Some(|this, name| Ok(attribute(Generator::known(this), name))),
    accessors: &[
        Accessor::new("__name__", |this| Ok(Generator::known(this).function.name().into())),
        Accessor::new("__qualname__", |this| {
            Ok(Generator::known(this).function.qualified_name().into())
        }),
    ],
    ..Slots::NONE
};

pub const SLOTS: Slots = Slots { next: Some(|this| next(Generator::known(this))), ..SHARED_SLOTS };

#[inline(always)]
pub fn next(generator: Generator) -> Outcome<Option<Value>> {
    generator.step(Some(Value::NONE)).map(Step::item)
}

fn attribute(generator: Generator, name: Str) -> Option<Value> {
    let (prefix, delegate) = match generator.kind() {
        CodeKind::Coroutine => ("cr_", "await"),
        CodeKind::AsyncGenerator => ("ag_", "await"),
        _ => ("gi_", "yieldfrom"),
    };
    let (code, is_running) = (generator.function.code, generator.is_running());
    Some(match name.as_ascii()?.strip_prefix(prefix)? {
        "running" => is_running.into(),
        "suspended" => (generator.is_under_way() && !is_running).into(),
        "frame" => (!generator.is_finished()).then(|| frames::new(code, code.line, None)).into(),
        "code" => code_object(code),
        name if name == delegate => generator.delegate.get().into(),
        _ => return None,
    })
}

routines! {
    fn resume_guarded(generator: Generator, sent: Option<Value>, body: Resume<Value>) -> Outcome {
        if generator.point.get() == 0 {
            generator.status.set(objects::status::RUNNING);
            finalisers::run_pending();
        }
        let outer = exceptions::enter_generator(generator.handled.get());
        let outcome = compiled::resume(body, generator, sent);
        generator.handled.set(exceptions::leave_generator(outer));
        outcome
    }

    fn fail_generator(generator: Generator) {
        generator.fail();
    }

    fn stop_with(result: Value) -> Outcome {
        Err(raise_stop(result))
    }

    fn catch_stop() -> Outcome {
        catch_only(Raised, BuiltinClass::StopIteration).map(|_| Value::ABSENT)
    }

    fn leave_generator(code: &'static Code<Value>, line: usize) {
        exceptions::traceback::add_traceback(code, line);
        disguise_stop("generator", false);
    }

    fn new_generator(function: Function, resume: Resume<Value>, slots: usize) -> Generator {
        let class = function.code.kind.class().expect("the code is that of a generator");
        let header = Cell::new(Header { class: class as u32, aux: 0 });
        let (point, status) = Default::default();
        let (delegate, link, handled) = (Field::new(None), Field::new(None), Field::new(None));
        let generator = GeneratorObject { header, point, status, resume, function, delegate, link, handled };
        let generator = Gc::allocate_with_tail(generator, slots * 8, Contents::Headed);
        if function.code.has_cleanup {
            finalisers::watch(generator.into());
        }
        generator
    }
}
