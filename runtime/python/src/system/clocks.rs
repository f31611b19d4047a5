//! Clocks, timers and the calendar.

use std::ffi::{CStr, c_int};
use std::{io, mem, ptr};

use libc::{clockid_t, itimerval, time_t, timespec, tm};

use super::{checked, text};

pub const NANOSECONDS: i64 = 1_000_000_000;

unsafe extern "C" {
    pub safe fn tzset();
    pub safe fn alarm(seconds: u32) -> u32;
}

#[derive(Clone, Copy)]
pub enum Query {
    Time,
    Resolution,
}

/// Gives nanoseconds.
#[inline]
pub fn ask(query: Query, clock: clockid_t) -> io::Result<i64> {
    let call = match query {
        Query::Time => libc::clock_gettime,
        Query::Resolution => libc::clock_getres,
    };
    let mut answer = timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: it only writes the answer.
    checked(unsafe { call(clock, &mut answer) })?;
    Ok(answer.tv_sec * NANOSECONDS + answer.tv_nsec)
}

/// Takes nanoseconds of the monotonic clock. Gives false if a signal came first.
pub fn sleep_until(end: i64) -> bool {
    let (clock, flags) = (libc::CLOCK_MONOTONIC, libc::TIMER_ABSTIME);
    let end = timespec { tv_sec: end / NANOSECONDS, tv_nsec: end % NANOSECONDS };
    // SAFETY: it only reads `end`.
    unsafe { libc::clock_nanosleep(clock, flags, &end, ptr::null_mut()) != libc::EINTR }
}

/// Gives the timer's old setting.
pub fn set_timer(which: c_int, new: itimerval) -> io::Result<itimerval> {
    let mut old = new;
    // SAFETY: it only reads the one and writes the other.
    checked(unsafe { libc::setitimer(which, &new, &mut old) }).map(|_| old)
}

#[derive(Clone, Copy)]
pub enum Zone {
    Local,
    Universal,
}

pub fn blank_date() -> tm {
    // SAFETY: zeros are a valid `tm`.
    unsafe { mem::zeroed() }
}

pub fn date_at(seconds: time_t, zone: Zone) -> io::Result<tm> {
    let convert = match zone {
        Zone::Local => libc::localtime_r,
        Zone::Universal => libc::gmtime_r,
    };
    let mut date = blank_date();
    // SAFETY: it only reads the seconds and writes the date.
    let has_failed = unsafe { convert(&seconds, &mut date) }.is_null();
    if has_failed { Err(io::Error::last_os_error()) } else { Ok(date) }
}

/// Of a date that [`date_at`] gave.
pub fn zone_name(date: &tm) -> String {
    // SAFETY: the C library gives the name as a static string.
    unsafe { text(date.tm_zone) }.into_owned()
}

/// Of a local date, whose fields it brings into their ranges.
pub fn seconds_at(date: &mut tm) -> time_t {
    // SAFETY: it only reads and writes the date.
    unsafe { libc::mktime(date) }
}

/// Gives the size of the text, which is 0 if it does not fit.
pub fn write_date(buffer: &mut [u8], format: &CStr, date: &tm) -> usize {
    // SAFETY: it writes no more than the buffer holds.
    unsafe { libc::strftime(buffer.as_mut_ptr().cast(), buffer.len(), format.as_ptr(), date) }
}
