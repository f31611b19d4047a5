//! `yield from` and `await`, after their first step.
//!
//! Generators that delegate to one another form a *chain*. Its *root* remembers the last of them,
//! and each of the others its parent, so a step costs the same however long the chain is. To step
//! any but the root, or to throw an exception in, the chain is taken apart first.

use davit_python_abi::objects::status::{DELEGATING, IDLE, RUNNING};

use super::class::Class;
use super::frames;
use super::generator::{Generator, Step, Verb, invoke};
use crate::prelude::*;
use crate::{exceptions, stack, start};

/// Added to the status of a stopped generator whose `link` is its parent. Without it, `link` is the
/// last of the chain, and `aux` counts the generators above that.
const LINKED: u8 = 8;

impl Generator {
    fn parent(self) -> Generator {
        self.link.get().expect("it is part of a chain")
    }

    fn root(self) -> Generator {
        let mut generator = self;
        while generator.status.get() & LINKED != 0 {
            generator = generator.parent();
        }
        generator
    }

    pub(super) fn is_running(self) -> bool {
        self.root().status.get() == RUNNING
    }

    /// For a root: the last of its chain, and how many lie above that.
    #[inline(always)]
    fn chain(self) -> (Generator, u32) {
        (self.link.get().unwrap_or(self), self.header.get().aux)
    }

    #[inline(always)]
    fn set_chain(self, last: Generator, depth: u32) {
        self.link.set((depth != 0).then_some(last));
        self.header.set(Header { aux: depth, ..self.header.get() });
    }

    /// Takes its chain apart. That must not be running.
    pub(super) fn unlink(self) {
        let root = self.root();
        let (mut last, _) = root.chain();
        while last != root {
            let parent = last.parent();
            last.status.set(last.status.get() & !LINKED);
            last.set_chain(last, 0);
            last = parent;
        }
        root.set_chain(root, 0);
    }

    /// Extends its chain by the generators that have been delegated to since the last step.
    #[inline(always)]
    fn descend(self) -> (Generator, u32) {
        let (mut last, mut depth) = self.chain();
        // Below an exception that is being handled, `pass_on` has to stay on the stack.
        while let Some(inner) = last.delegate.get().and_then(Generator::of)
            && matches!(inner.status.get(), IDLE | DELEGATING)
            && last.handled.get().is_none()
        {
            let (below, more) = inner.chain();
            inner.link.set(Some(last));
            inner.status.set(inner.status.get() | LINKED);
            (last, depth) = (below, depth + 1 + more);
        }
        (last, depth)
    }

    /// Steps a root that is delegating.
    #[inline(never)]
    pub(super) fn drive(self, mut sent: Option<Value>) -> Outcome<Step> {
        if sent.is_none() {
            self.unlink();
        }
        self.status.set(RUNNING);
        let (mut last, mut depth) = if sent.is_some() { self.descend() } else { (self, 0) };
        while last != self || last.is_delegating() {
            let is_passing = last.is_delegating();
            last.count_parents(depth);
            let outcome = if is_passing { last.pass_on(sent) } else { last.enter(sent) };
            stack::count_frames(-(depth as isize));
            sent = match outcome {
                Ok(Step::Yielded(value) | Step::Passed(value)) => {
                    last.status.set(last.status.get() | LINKED);
                    self.status.set(DELEGATING);
                    self.set_chain(last, depth);
                    return Ok(Step::Passed(value));
                }
                Ok(Step::Returned(value)) => Some(value),
                Err(Raised) => None,
            };
            if !is_passing {
                let finished = last;
                (last, depth) = (finished.parent(), depth - 1);
                finished.link.set(None);
            }
            last.delegate.set(None);
        }
        self.set_chain(self, 0);
        self.enter(sent)
    }

    /// Counts the frames of the generators above it, which are not on the stack.
    #[inline(always)]
    fn count_parents(self, depth: u32) {
        stack::count_frames(depth as isize);
        if start::program().has_sites {
            let parents = std::iter::successors(self.link.get(), |it| it.link.get());
            for (outward, parent) in parents.take(depth as usize).enumerate() {
                frames::record(outward, parent.function.code);
            }
        }
    }

    /// Steps a delegate that cannot join the chain.
    #[inline(always)]
    fn pass_on(self, sent: Option<Value>) -> Outcome<Step> {
        let delegate = self.delegate.get().expect("it is delegating");
        let outer = self.handled.get().map(|own| exceptions::enter_generator(Some(own)));
        let outcome = stack::as_frame(|| {
            frames::record(0, self.function.code);
            forward(delegate, sent)
        });
        outer.map(exceptions::leave_generator);
        outcome
    }

    /// If delegation ends at an object of the program's that has `throw`, that is given the
    /// arguments as they are.
    pub(super) fn throw_at_foreign_delegate(
        self,
        arguments: Arguments<'_>,
    ) -> Outcome<Option<Step>> {
        let is_exit = arguments.values().first().is_some_and(|&thrown| {
            let class = Class::of(thrown).unwrap_or(thrown.class());
            class.is_subclass_of(Class::builtin(BuiltinClass::GeneratorExit))
        });
        let mut owner = self;
        while let Some(delegate) = owner.delegate.get().filter(|_| !is_exit && !owner.is_running())
        {
            owner.unlink();
            if let Some(inner) = Generator::of(delegate) {
                owner = inner;
                continue;
            }
            let throw = match delegate.has_program_class() {
                true => protocol::find_attribute(delegate, literal!("throw"))?,
                false => None,
            };
            let Some(throw) = throw else { break };
            owner.status.set(RUNNING);
            let outcome = Step::from_call(protocol::call_with(throw, arguments));
            owner.status.set(DELEGATING);
            let sent = match outcome {
                Ok(Step::Yielded(value) | Step::Passed(value)) => {
                    return Ok(Some(Step::Passed(value)));
                }
                Ok(Step::Returned(value)) => Some(value),
                Err(Raised) => None,
            };
            owner.delegate.set(None);
            owner.status.set(IDLE);
            return self.step(sent).map(Some);
        }
        Ok(None)
    }
}

/// Passes a value, or the pending exception, to the iterator that a generator delegates to.
#[inline(always)]
fn forward(delegate: Value, sent: Option<Value>) -> Outcome<Step> {
    if sent == Some(Value::NONE) && protocol::ends_without_value(delegate) {
        return Ok(protocol::next(delegate)?.map_or(Step::Returned(Value::NONE), Step::Yielded));
    }
    forward_with_result(delegate, sent)
}

#[inline(never)]
fn forward_with_result(delegate: Value, sent: Option<Value>) -> Outcome<Step> {
    match (sent, Generator::of(delegate)) {
        (None, _) => forward_exception(delegate),
        (_, Some(generator)) => generator.step(sent),
        (Some(Value::NONE), None) => Step::from_call(protocol::next_or_stop(delegate)),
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

routines! {
    fn start_delegate(generator: Generator, iterator: Value) -> Outcome {
        Ok(match forward(iterator, Some(Value::NONE))? {
            Step::Returned(value) => value,
            Step::Yielded(value) | Step::Passed(value) => {
                generator.delegate.set(Some(iterator));
                value
            }
        })
    }
}
