//! Raising and catching exceptions. One on its way out is pending in the shared state, and every
//! function on the way returns [`Raised`].

mod classes;
mod description;
mod groups;
mod report;
mod statements;
mod system;
pub mod traceback;

use std::fmt;

pub use self::classes::{Exception, ExceptionObject, is_exception_class, slots};
pub use self::description::{describe, headline};
pub use self::report::{AT_EXIT, IS_FINALISING, finish, out_of_memory, report_ignored};
pub use self::statements::{catch, to_throw, undefined_name};
pub use self::system::raise_os_error;
use crate::model::class::Class;
use crate::prelude::*;
use crate::state::{Global, STATE};

/// Makes an exception pending and gives [`Raised`]: `raised!(TypeError, "not {name}")`.
macro_rules! raised {
    ($class:ident, $($message:tt)*) => {
        $crate::exceptions::raise_message(
            $crate::prelude::BuiltinClass::$class,
            format_args!($($message)*),
        )
    };
}
pub(crate) use raised;

/// The same as an `Err`: `return raise!(TypeError, "not {name}")`.
macro_rules! raise {
    ($($all:tt)*) => { Err($crate::exceptions::raised!($($all)*)) };
}
pub(crate) use raise;

#[cold]
pub fn raise_message(class: BuiltinClass, message: fmt::Arguments<'_>) -> Raised {
    raise_about(class, message, &[])
}

/// The same, with values for attributes such as `name`.
#[cold]
pub fn raise_about(
    class: BuiltinClass,
    message: fmt::Arguments<'_>,
    details: &[(Str, Value)],
) -> Raised {
    let message = message.as_str().map_or_else(|| Str::new(&message.to_string()), Str::new);
    let exception = Exception::new(Class::builtin(class), &[message.into()]);
    details.iter().for_each(|(name, value)| exception.set_detail(*name, *value));
    raise_exception(exception)
}

/// Raises `class(*arguments)`.
#[cold]
pub fn raise_with(class: BuiltinClass, arguments: &[Value]) -> Raised {
    let class = Class::builtin(class);
    match crate::model::metatype::instantiate(class, Arguments::new(arguments, None)) {
        Ok(exception) => raise_exception(Exception::known(exception)),
        Err(raised) => raised,
    }
}

/// The same for any exception class.
#[cold]
pub fn raise_instance_of(class: Value, arguments: &[Value]) -> Raised {
    let exception = protocol::call(class, arguments);
    exception.map_or(Raised, |exception| raise_exception(Exception::known(exception)))
}

/// Raises the `StopIteration` that carries an iterator's result.
pub fn raise_stop(result: Value) -> Raised {
    let class = Class::builtin(BuiltinClass::StopIteration);
    raise_exception(Exception::new(class, result.unless_none().as_slice()))
}

/// Raises it with the exception being handled as its context.
fn raise_exception(exception: Exception) -> Raised {
    if let Some(handled) = handled() {
        exception.chain_to(Exception::known(handled));
    }
    make_pending(exception.into())
}

/// Raises an exception object without touching it.
#[inline]
pub fn make_pending(exception: Value) -> Raised {
    STATE.with(|state| state.exception = Some(exception));
    Raised
}

fn pending() -> Exception {
    Exception::known(STATE.with(|state| state.exception).expect("an exception is pending"))
}

/// Gives the pending exception a cause, as if it were raised from it while handling it.
pub fn caused_by(raised: Raised, cause: Value) -> Raised {
    pending().chain_to(Exception::known(cause));
    pending().set_cause(Some(Exception::known(cause)));
    raised
}

/// Clears the pending exception if it is a `class`, and otherwise passes it on.
pub fn catch_only(raised: Raised, class: BuiltinClass) -> Outcome<Value> {
    if Value::from(pending()).is_instance(class) { Ok(catch()) } else { Err(raised) }
}

/// Runs `action` as if no exception were pending or being handled.
pub fn aside<T>(action: impl FnOnce() -> T) -> T {
    let pending = STATE.with(|state| state.exception.take());
    let outside = enter_generator(None);
    HANDLED_OUTSIDE.set(None);
    let result = action();
    leave_generator(outside);
    STATE.with(|state| state.exception = pending);
    result
}

/// What the callers of the running generator are handling. It is also on their stacks.
static HANDLED_OUTSIDE: Global<Option<Value>> = Global::new(None);

/// The exception being handled, as for `sys.exception()`.
#[inline]
pub fn handled() -> Option<Value> {
    STATE.with(|state| state.handled).and_then(Value::unless_none).or(HANDLED_OUTSIDE.get())
}

/// What was being handled when a generator was resumed.
pub struct Outside(Option<Value>, Option<Value>);

/// A generator has its own exception being handled, and sees its caller's while it has none.
#[inline(always)]
pub fn enter_generator(own: Option<Value>) -> Outside {
    let further = HANDLED_OUTSIDE.get();
    HANDLED_OUTSIDE.set(handled());
    Outside(STATE.with(|state| std::mem::replace(&mut state.handled, own)), further)
}

/// Gives the generator's own.
#[inline(always)]
pub fn leave_generator(Outside(nearest, further): Outside) -> Option<Value> {
    HANDLED_OUTSIDE.set(further);
    STATE.with(|state| std::mem::replace(&mut state.handled, nearest))
}
