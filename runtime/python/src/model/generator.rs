//! Generators, and what coroutines and asynchronous generators share with them: resuming,
//! delegation, `throw` and `close`.

use std::cell::Cell;

use davit_python_abi::objects::{self, FINISHED, Resume};
use davit_python_abi::program::{Code, CodeKind};

use super::class::Class;
use super::descriptors::Accessor;
use super::function::{Function, code_object};
use super::{finalisers, frames};
use crate::exceptions::{self, Exception, catch_only, raise_stop};
use crate::heap::Contents;
use crate::prelude::*;
use crate::stack;

/// [`objects::Generator`], with the fields that change.
#[repr(C)]
pub struct GeneratorObject {
    header: Header,
    point: Cell<u32>,
    running: Cell<bool>,
    resume: Resume<Value>,
    function: Function,
    delegate: Cell<Option<Value>>,
    handled: Cell<Option<Value>>,
}

heap::layout!(GeneratorObject, Generator);
const _: () = assert!(size_of::<GeneratorObject>() == size_of::<objects::Generator<Value>>());

/// A chain of delegates is walked again whenever one ends, so it is taken in pieces of this length.
const MOST_SKIPPED: usize = 64;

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
    fn from_call(outcome: Outcome) -> Outcome<Step> {
        outcome.map(Step::Yielded).or_else(|raised| {
            let stop = Exception::known(catch_only(raised, BuiltinClass::StopIteration)?);
            Ok(Step::Returned(stop.stop_value()))
        })
    }
}

impl Generator {
    #[inline(always)]
    pub fn of(value: Value) -> Option<Generator> {
        let kinds = BuiltinClass::Generator as u32..=BuiltinClass::AsyncGenerator as u32;
        // SAFETY: the three classes have this layout.
        kinds.contains(&value.header()?.class).then(|| unsafe { Gc::from_value(value) })
    }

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

    pub fn is_finished(self) -> bool {
        self.point.get() == FINISHED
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
        let point = self.point.get();
        if self.running.get() || point == FINISHED || point == 0 && sent != Some(Value::NONE) {
            return self.refuse(sent);
        }
        let has_cleanup = point == 0 && self.function.code.has_cleanup;
        self.running.set(true);
        if has_cleanup {
            finalisers::run_pending();
        }
        let outer = exceptions::enter_generator(self.handled.get());
        let outcome = if self.is_delegating() { self.delegate(sent) } else { self.resume(sent) };
        self.handled.set(exceptions::leave_generator(outer));
        self.running.set(false);
        let words = size_of::<GeneratorObject>() / 8 + self.header.aux as usize;
        heap::write_barrier_range(self.raw().cast::<Value>(), words);
        outcome
    }

    #[cold]
    fn refuse(self, sent: Option<Value>) -> Outcome<Step> {
        let noun = self.noun();
        match sent {
            _ if self.running.get() => raise!(ValueError, "{noun} already executing"),
            _ if self.is_finished() && self.kind() == CodeKind::Coroutine => {
                raise!(RuntimeError, "cannot reuse already awaited coroutine")
            }
            Some(_) if self.is_finished() => Ok(Step::Returned(Value::NONE)),
            Some(_) => raise!(TypeError, "can't send non-None value to a just-started {noun}"),
            None if self.is_finished() => Err(Raised),
            None => Err(self.fail()),
        }
    }

    /// Runs its own code once.
    #[inline(always)]
    fn enter(self, sent: Option<Value>) -> Outcome<Step> {
        // SAFETY: it is the function that the generator was made with.
        match unsafe { (self.resume)(self.into(), sent) } {
            Some(value) if self.is_finished() => Ok(Step::Returned(value)),
            Some(value) => Ok(Step::Yielded(value)),
            None => Err(self.fail()),
        }
    }

    #[inline(always)]
    fn resume(self, sent: Option<Value>) -> Outcome<Step> {
        let step = self.enter(sent)?;
        if self.is_delegating() { self.delegate(Some(Value::NONE)) } else { Ok(step) }
    }

    /// Drives one delegate after another until something yields.
    #[inline(never)]
    fn delegate(self, mut sent: Option<Value>) -> Outcome<Step> {
        // Whether `sent` is how a delegate ended, rather than what came from outside.
        let mut is_outcome = false;
        loop {
            let (owner, skipped) = self.descend(sent.is_some() || is_outcome);
            let delegate = owner.delegate.get().expect("it is delegating");
            let outcome = stack::as_frame(|| {
                frames::record(owner.function.code);
                match Generator::of(delegate) {
                    Some(generator) if sent.is_some() || is_outcome => generator.step(sent),
                    _ => forward(delegate, sent),
                }
            });
            self.ascend(skipped);
            sent = match outcome {
                Ok(Step::Yielded(value) | Step::Passed(value)) => return Ok(Step::Passed(value)),
                Ok(Step::Returned(value)) => Some(value),
                Err(Raised) => None,
            };
            owner.delegate.set(None);
            is_outcome = owner != self;
            if owner == self {
                let step = self.enter(sent)?;
                if !self.is_delegating() {
                    return Ok(step);
                }
                sent = Some(Value::NONE);
            }
        }
    }

    /// Enters the generators below this one that would only pass a value on, without calling them.
    /// Gives the last, or else this one, and how many there were.
    #[inline(always)]
    fn descend(self, is_wanted: bool) -> (Generator, usize) {
        let only_passes =
            |it: &Generator| it.is_delegating() && it.handled.get().is_none() && !it.running.get();
        let (mut owner, mut skipped) = (self, 0);
        while is_wanted
            && skipped < MOST_SKIPPED
            && let Some(inner) = owner.delegate.get().and_then(Generator::of).filter(only_passes)
        {
            stack::count_frames(1);
            frames::record(owner.function.code);
            inner.running.set(true);
            (owner, skipped) = (inner, skipped + 1);
        }
        (owner, skipped)
    }

    #[inline(always)]
    fn ascend(self, skipped: usize) {
        stack::count_frames(-(skipped as isize));
        let below = std::iter::successors(Some(self), |it| Generator::of(it.delegate.get()?));
        below.skip(1).take(skipped).for_each(|inner| inner.running.set(false));
    }

    /// Ends it with the pending exception.
    #[cold]
    fn fail(self) -> Raised {
        self.point.set(FINISHED);
        self.delegate.set(None);
        disguise_stop(self.noun(), self.kind() == CodeKind::AsyncGenerator)
    }

    pub fn close(self) -> Outcome {
        if self.point.get() == 0 && !self.running.get() || self.is_finished() {
            self.point.set(FINISHED);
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
        let Some((owner, throw)) = self.foreign_throw(arguments)? else {
            exceptions::make_pending(exceptions::to_throw(arguments)?);
            return self.step(None);
        };
        let sent = match Step::from_call(protocol::call_with(throw, arguments)) {
            Ok(Step::Yielded(value) | Step::Passed(value)) => return Ok(Step::Passed(value)),
            Ok(Step::Returned(value)) => Some(value),
            Err(Raised) => None,
        };
        owner.delegate.set(None);
        self.step(sent)
    }

    /// If delegation ends at an object of the program's that has `throw`, that is given the
    /// arguments as they are. Gives the method, after the generator that delegates to it.
    fn foreign_throw(self, arguments: Arguments<'_>) -> Outcome<Option<(Generator, Value)>> {
        let is_exit = arguments.values().first().is_some_and(|&thrown| {
            let class = Class::of(thrown).unwrap_or(thrown.class());
            class.is_subclass_of(Class::builtin(BuiltinClass::GeneratorExit))
        });
        let mut owner = self;
        while let Some(delegate) = owner.delegate.get().filter(|_| !is_exit && !owner.running.get())
        {
            if delegate.has_program_class() {
                let method = protocol::find_attribute(delegate, literal!("throw"))?;
                return Ok(method.map(|method| (owner, method)));
            }
            let Some(inner) = Generator::of(delegate) else { break };
            owner = inner;
        }
        Ok(None)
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

/// Passes a value, or the pending exception, to the iterator that a generator delegates to.
fn forward(delegate: Value, sent: Option<Value>) -> Outcome<Step> {
    match (sent, Generator::of(delegate)) {
        (None, _) => forward_exception(delegate),
        (_, Some(generator)) => generator.step(sent),
        (Some(Value::NONE), None) => match protocol::ends_without_value(delegate) {
            true => {
                Ok(protocol::next(delegate)?.map_or(Step::Returned(Value::NONE), Step::Yielded))
            }
            false => Step::from_call(protocol::next_or_stop(delegate)),
        },
        (Some(sent), None) => {
            let missing = || super::object::no_attribute(delegate, literal!("send"));
            Step::from_call(
                invoke(delegate, Verb::Send, &[sent]).and_then(|it| it.ok_or_else(missing)),
            )
        }
    }
}

#[cold]
fn forward_exception(delegate: Value) -> Outcome<Step> {
    let exception = exceptions::catch();
    let is_exit = exception.is_instance(BuiltinClass::GeneratorExit);
    let outcome = match is_exit {
        true => invoke(delegate, Verb::Close, &[]).map(|_| None),
        false => invoke(delegate, Verb::Throw, &[exception]),
    };
    match outcome.transpose() {
        Some(outcome) => Step::from_call(outcome),
        None => Err(exceptions::make_pending(exception)),
    }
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
    let (code, is_running) = (generator.function.code, generator.running.get());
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
    fn leave_generator(code: &'static Code<Value>, line: usize) {
        exceptions::traceback::add_traceback(code, line);
        disguise_stop("generator", false);
    }

    fn new_generator(function: Function, resume: Resume<Value>, slots: usize) -> Generator {
        let class = match function.code.kind {
            CodeKind::Coroutine => BuiltinClass::Coroutine,
            CodeKind::AsyncGenerator => BuiltinClass::AsyncGenerator,
            _ => BuiltinClass::Generator,
        };
        let header = Header { class: class as u32, aux: slots as u32 };
        let (point, running, delegate, handled) = Default::default();
        let generator = GeneratorObject { header, point, running, resume, function, delegate, handled };
        let generator = Gc::allocate_with_tail(generator, slots * 8, Contents::Headed);
        if function.code.has_cleanup {
            finalisers::watch(generator.into());
        }
        generator
    }
}
