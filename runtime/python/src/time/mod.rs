//! The `time` module: its clocks, and sleeping.

pub mod calendar;

use libc::{
    CLOCK_MONOTONIC, CLOCK_PROCESS_CPUTIME_ID, CLOCK_REALTIME, CLOCK_THREAD_CPUTIME_ID, clockid_t,
};

use crate::exceptions::raise_os_error;
use crate::numbers::Int;
use crate::prelude::*;
pub use crate::system::clocks::NANOSECONDS;
use crate::system::clocks::{self, Query};

/// Gives nanoseconds.
pub fn ask(query: Query, clock: clockid_t) -> Outcome<i64> {
    clocks::ask(query, clock).map_err(|error| raise_os_error(&error, None))
}

fn read(arguments: Arguments<'_>, clock: clockid_t) -> Outcome<i64> {
    arguments.none()?;
    ask(Query::Time, clock)
}

fn seconds(nanoseconds: i64) -> f64 {
    nanoseconds as f64 / NANOSECONDS as f64
}

fn clock_argument(arguments: Arguments<'_>) -> Outcome<clockid_t> {
    let clock = Int::index(arguments.one()?)?.fit();
    clock.ok_or_else(|| raised!(OverflowError, "Python int too large to convert to C int"))
}

/// Reads a number of seconds, in units of which there are `per_second`.
pub fn time_argument(value: Value, per_second: i64, round: fn(f64) -> f64) -> Outcome<i64> {
    let units = match (value.cast::<f64>(), protocol::try_index(value)?) {
        (Some(float), _) if float.is_nan() => {
            return raise!(ValueError, "Invalid value NaN (not a number)");
        }
        (Some(float), _) => {
            Int::from_f64(round(float * per_second as f64).clamp(f64::MIN, f64::MAX))?
        }
        (None, Some(int)) => int.to::<Int>() * per_second.into(),
        (None, None) => {
            let name = value.type_name();
            return raise!(
                TypeError,
                "'{name}' object cannot be interpreted as an integer or float"
            );
        }
    };
    units.fit().ok_or_else(|| raised!(OverflowError, "timestamp out of range for platform time_t"))
}

fn sleep(duration: Value) -> Outcome<()> {
    let duration @ 0.. = time_argument(duration, NANOSECONDS, |x| x.abs().ceil().copysign(x))?
    else {
        return raise!(ValueError, "sleep length must be non-negative");
    };
    crate::io::flush_all();
    let end = ask(Query::Time, CLOCK_MONOTONIC)?.saturating_add(duration);
    while !clocks::sleep_until(end) {
        crate::signals::check()?;
    }
    Ok(())
}

natives! { "_time":
    fn CLOCK_BOOTTIME(_) { Ok(libc::CLOCK_BOOTTIME) }
    fn CLOCK_MONOTONIC(_) { Ok(CLOCK_MONOTONIC) }
    fn CLOCK_MONOTONIC_RAW(_) { Ok(libc::CLOCK_MONOTONIC_RAW) }
    fn CLOCK_PROCESS_CPUTIME_ID(_) { Ok(CLOCK_PROCESS_CPUTIME_ID) }
    fn CLOCK_REALTIME(_) { Ok(CLOCK_REALTIME) }
    fn CLOCK_THREAD_CPUTIME_ID(_) { Ok(CLOCK_THREAD_CPUTIME_ID) }

    fn time(arguments) { read(arguments, CLOCK_REALTIME).map(seconds) }
    fn time_ns(arguments) { read(arguments, CLOCK_REALTIME) }
    fn monotonic(arguments) { read(arguments, CLOCK_MONOTONIC).map(seconds) }
    fn monotonic_ns(arguments) { read(arguments, CLOCK_MONOTONIC) }
    fn perf_counter(arguments) { read(arguments, CLOCK_MONOTONIC).map(seconds) }
    fn perf_counter_ns(arguments) { read(arguments, CLOCK_MONOTONIC) }
    fn process_time(arguments) { read(arguments, CLOCK_PROCESS_CPUTIME_ID).map(seconds) }
    fn process_time_ns(arguments) { read(arguments, CLOCK_PROCESS_CPUTIME_ID) }
    fn thread_time(arguments) { read(arguments, CLOCK_THREAD_CPUTIME_ID).map(seconds) }
    fn thread_time_ns(arguments) { read(arguments, CLOCK_THREAD_CPUTIME_ID) }
    fn clock_gettime(arguments) { ask(Query::Time, clock_argument(arguments)?).map(seconds) }
    fn clock_gettime_ns(arguments) { ask(Query::Time, clock_argument(arguments)?) }
    fn clock_getres(arguments) { ask(Query::Resolution, clock_argument(arguments)?).map(seconds) }
    fn sleep(arguments) { sleep(arguments.one()?) }
}
