//! `_signal`. The numbers 0 and 1 stand for `SIG_DFL` and `SIG_IGN`.

use std::ffi::c_int;

use crate::exceptions::{raise_os_error, raise_with};
use crate::model::method::Native;
use crate::prelude::*;
use crate::signals::{self, Response};
use crate::system::{self, clocks};
use crate::{io, numbers};

const SIGNALS: std::ops::RangeInclusive<isize> = 1..=64;

fn number(value: Value) -> Outcome<c_int> {
    match protocol::to_isize(value)? {
        number if SIGNALS.contains(&number) => Ok(number as c_int),
        _ => raise!(ValueError, "signal number out of range"),
    }
}

fn failure(error: std::io::Error) -> Raised {
    raise_os_error(&error, None)
}

fn to_timeval(seconds: Option<Value>) -> Outcome<libc::timeval> {
    let microseconds = (seconds.map_or(Ok(0.0), numbers::to_f64)? * 1e6).ceil() as i64;
    Ok(libc::timeval { tv_sec: microseconds / 1_000_000, tv_usec: microseconds % 1_000_000 })
}

natives! { "_signal":
    fn signal(arguments) {
        let ([signal, handler], []) = arguments.unpack()?;
        let signal = number(signal)?;
        let is_default = |it: Native| it.name.to::<Str>().is("default_int_handler");
        let response = match handler.payload().as_small_int() {
            Some(0) => Response::Default,
            Some(1) => Response::Ignore,
            _ if signal == libc::SIGINT && handler.exact().is_some_and(is_default) => Response::Interrupt,
            _ if protocol::is_callable(handler) => Response::Call,
            _ => return raise!(
                TypeError,
                "signal handler must be signal.SIG_IGN, signal.SIG_DFL, or a callable object"
            ),
        };
        if signals::respond(signal, response, handler)? { Ok(()) } else { Err(failure(std::io::Error::last_os_error())) }
    }

    // Gives `None` for the handler that Ctrl-C starts with.
    fn getsignal(arguments) {
        Ok(signals::response(number(arguments.one()?)?)?.unwrap_or_else(|response| match response {
            Response::Default => 0.into(),
            Response::Ignore => 1.into(),
            Response::Interrupt | Response::Call => Value::NONE,
        }))
    }

    fn default_int_handler(_) {
        Outcome::<()>::Err(raise_with(BuiltinClass::KeyboardInterrupt, &[]))
    }

    fn raise_signal(arguments) {
        let signal = number(arguments.one()?)?;
        io::flush_all();
        system::raise_signal(signal).map_err(failure)?;
        signals::check()
    }

    fn pause(arguments) {
        arguments.none()?;
        io::flush_all();
        system::wait_for_signal();
        signals::check()
    }

    fn alarm(arguments) {
        let seconds = protocol::to_isize(arguments.one()?)?;
        Ok(clocks::alarm(seconds as u32))
    }

    fn setitimer(arguments) {
        let ([which, delay], [interval]) = arguments.unpack()?;
        let which = protocol::to_isize(which)? as c_int;
        let new = libc::itimerval { it_interval: to_timeval(interval)?, it_value: to_timeval(Some(delay))? };
        let old = clocks::set_timer(which, new).map_err(failure)?;
        let seconds = |time: libc::timeval| Value::from(time.tv_sec as f64 + time.tv_usec as f64 / 1e6);
        Ok(Tuple::new(&[seconds(old.it_value), seconds(old.it_interval)]))
    }

    fn strsignal(arguments) {
        let signal = number(arguments.one()?)?;
        Ok(Str::new(&system::describe_signal(signal)))
    }
}
