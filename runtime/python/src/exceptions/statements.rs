//! What `raise`, `try`, `with` and the use of an unbound variable need.

use super::classes::{is_exception_class, set_traceback};
use super::{Exception, handled, make_pending, raise_about, raise_exception};
use crate::model::class::Class;
use crate::model::{cache, object};
use crate::prelude::*;
use crate::state::STATE;

routines! {
    fn raise(exception: Value, cause: Option<Value>) -> Outcome {
        let exception = instance(exception, &[], "exceptions must derive from BaseException")?;
        if let Some(cause) = cause {
            let refusal = "exception causes must derive from BaseException";
            exception.set_cause(cause.unless_none().map(|it| instance(it, &[], refusal)).transpose()?);
        }
        Err(raise_exception(exception))
    }

    fn reraise(exception: Value) -> Outcome {
        Err(make_pending(exception))
    }

    fn reraise_handled() -> Outcome {
        handled().map_or_else(|| raise!(RuntimeError, "No active exception to reraise"), reraise)
    }

    /// Takes the pending exception.
    pub fn catch() -> Value {
        STATE.with(|state| state.exception.take()).expect("an exception is pending")
    }

    fn swap_handled(exception: Value) -> Value {
        STATE.with(|state| std::mem::replace(&mut state.handled, exception.unless_none())).into()
    }

    pub fn exception_matches(exception: Value, classes: Value) -> Outcome<bool> {
        if let Some(class) = classes.exact().filter(|class| is_exception_class(*class)) {
            return Ok(exception.class().is_subclass_of(class));
        }
        let options = classes.cast::<Tuple>().map_or(std::slice::from_ref(&classes), Tuple::as_slice);
        options.iter().try_fold(false, |matched, option| {
            match Class::of(*option).filter(|class| is_exception_class(*class)) {
                Some(class) => Ok(matched || exception.class().is_subclass_of(class)),
                None => raise!(
                    TypeError,
                    "catching classes that do not inherit from BaseException is not allowed"
                ),
            }
        })
    }

    fn context_method(manager: Value, name: Str) -> Outcome {
        object::bind(cache::find(manager.class_id(), name), manager)?.ok_or_else(|| {
            let is_asynchronous = name.is("__aenter__") || name.is("__aexit__");
            let (class, kind) = (manager.class().full_name(), if is_asynchronous { "asynchronous " } else { "" });
            let class = class.strip_prefix("__main__.").unwrap_or(&class);
            raised!(
                TypeError,
                "'{class}' object does not support the {kind}context manager protocol \
                 (missed {name} method)"
            )
        })
    }

    fn exit_context(method: Value, exception: Value) -> Outcome {
        let traceback = Exception::known(exception).traceback.get();
        protocol::call(method, &[exception.class().into(), exception, traceback.into()])
    }

    fn unbound_global(name: Str) -> Outcome {
        Err(undefined_name(name))
    }

    fn unbound_local(name: Str) -> Outcome {
        raise!(
            UnboundLocalError,
            "cannot access local variable '{name}' where it is not associated with a value"
        )
    }

    fn unbound_free(name: Str) -> Outcome {
        let message = format_args!(
            "cannot access free variable '{name}' where it is not associated with a value \
             in enclosing scope"
        );
        Err(raise_about(BuiltinClass::NameError, message, &[(literal!("name"), name.into())]))
    }
}

pub fn undefined_name(name: Str) -> Raised {
    let message = format_args!("name '{name}' is not defined");
    raise_about(BuiltinClass::NameError, message, &[(literal!("name"), name.into())])
}

/// An exception as it is, or a new instance of an exception class.
fn instance(value: Value, arguments: &[Value], refusal: &str) -> Outcome<Exception> {
    if let Some(exception) = Exception::of(value) {
        return Ok(exception);
    } else if !Class::of(value).is_some_and(is_exception_class) {
        return raise!(TypeError, "{refusal}");
    }
    let made = protocol::call(value, arguments)?;
    let Some(exception) = Exception::of(made) else {
        let (class, given) = (protocol::repr(value)?, protocol::repr(made.class().into())?);
        return raise!(
            TypeError,
            "calling {class} should have returned an instance of BaseException, not {given}"
        );
    };
    Ok(exception)
}

/// The exception that the arguments of a generator's `throw` describe.
pub fn to_throw(arguments: Arguments<'_>) -> Outcome {
    let ([kind], [value, traceback]) = arguments.named(&"throw").unpack()?;
    let value = value.and_then(Value::unless_none);
    if value.is_some() && Exception::of(kind).is_some() {
        return raise!(TypeError, "instance exception may not have a separate value");
    }
    let is_instance =
        |value: &Value| Class::of(kind).is_some_and(|it| value.class().is_subclass_of(it));
    let arguments = value.and_then(Value::exact::<Tuple>).map_or(value.as_slice(), Tuple::as_slice);
    let refusal = format!(
        "exceptions must be classes or instances deriving from BaseException, not {}",
        kind.type_name()
    );
    let exception = instance(value.filter(is_instance).unwrap_or(kind), arguments, &refusal)?;
    if let Some(traceback) = traceback.and_then(Value::unless_none) {
        set_traceback(exception, traceback)?;
    }
    Ok(exception.into())
}
