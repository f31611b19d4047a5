//! The `time` module's dates, which the C library works out.

use std::ffi::CString;

use libc::{time_t, tm};

use super::{NANOSECONDS, ask, time_argument};
use crate::containers::record;
use crate::exceptions::raise_os_error;
use crate::numbers::Int;
use crate::prelude::*;
use crate::system::clocks::{self, Query, Zone, blank_date, tzset};
use crate::text::{StrBuilder, str_argument};

fn struct_time() -> Outcome {
    static CLASS: Root<Value> = Root::new();
    if CLASS.get().is_none() {
        let fields = "tm_year tm_mon tm_mday tm_hour tm_min tm_sec tm_wday tm_yday tm_isdst";
        let class = record::class(literal!("time"), literal!("struct_time"), fields)?;
        describe_zone(class, Value::NONE, Value::NONE)?;
        CLASS.set(class);
    }
    Ok(CLASS.get().into())
}

/// Sets the attributes that are not items.
fn describe_zone(object: Value, name: Value, offset: Value) -> Outcome<()> {
    protocol::set_attribute(object, literal!("tm_zone"), name)?;
    protocol::set_attribute(object, literal!("tm_gmtoff"), offset)
}

fn now() -> Outcome<time_t> {
    Ok(ask(Query::Time, libc::CLOCK_REALTIME)? / NANOSECONDS)
}

pub fn date_at(seconds: time_t, zone: Zone) -> Outcome<tm> {
    clocks::date_at(seconds, zone).map_err(|error| raise_os_error(&error, None))
}

/// The date at the optional argument, or now.
fn date_from_seconds(arguments: Arguments<'_>, zone: Zone) -> Outcome<tm> {
    let ([], [seconds]) = arguments.unpack()?;
    let seconds = seconds.and_then(Value::unless_none);
    date_at(seconds.map_or_else(now, |seconds| time_argument(seconds, 1, f64::floor))?, zone)
}

pub fn zone_name(date: &tm) -> Value {
    Value::from(&*clocks::zone_name(date))
}

fn to_struct_time(date: tm) -> Outcome {
    let fields = [
        date.tm_mon + 1,
        date.tm_mday,
        date.tm_hour,
        date.tm_min,
        date.tm_sec,
        (date.tm_wday + 6) % 7,
        date.tm_yday + 1,
        date.tm_isdst,
    ];
    let items = Tuple::joined(&[(i64::from(date.tm_year) + 1900).into()], &fields.map(Value::from));
    let instance = protocol::call(struct_time()?, &[items.into()])?;
    describe_zone(instance, zone_name(&date), date.tm_gmtoff.into())?;
    Ok(instance)
}

fn from_struct_time(value: Value, callee: &str) -> Outcome<tm> {
    let Some(items) = value.cast().map(Tuple::as_slice) else {
        return raise!(TypeError, "Tuple or struct_time argument required");
    };
    let mut fields = [0i32; 9];
    if items.len() != fields.len() {
        return raise!(TypeError, "{callee}(): illegal time tuple argument");
    }
    for (field, &item) in fields.iter_mut().zip(items) {
        let too_large = || raised!(OverflowError, "signed integer is greater than maximum");
        *field = Int::index(item)?.fit().ok_or_else(too_large)?;
    }
    let [year, month, tm_mday, tm_hour, tm_min, tm_sec, weekday, day_of_year, tm_isdst] = fields;
    Ok(tm {
        tm_year: year
            .checked_sub(1900)
            .ok_or_else(|| raised!(OverflowError, "year out of range"))?,
        tm_mon: month.saturating_sub(1),
        tm_wday: weekday.saturating_add(1) % 7,
        tm_yday: day_of_year.saturating_sub(1),
        tm_mday,
        tm_hour,
        tm_min,
        tm_sec,
        tm_isdst,
        ..blank_date()
    })
}

/// The date to show: a tuple whose fields are in range, where 0 may stand for the first, or now.
fn date_to_show(value: Option<Value>, callee: &str) -> Outcome<tm> {
    let Some(value) = value else { return date_at(now()?, Zone::Local) };
    let mut date = from_struct_time(value, callee)?;
    let limits = [
        ("month", &mut date.tm_mon, -1..=11, 0),
        ("day of month", &mut date.tm_mday, 0..=31, 1),
        ("hour", &mut date.tm_hour, 0..=23, 0),
        ("minute", &mut date.tm_min, 0..=59, 0),
        ("seconds", &mut date.tm_sec, 0..=61, 0),
        ("day of week", &mut date.tm_wday, 0..=6, 0),
        ("day of year", &mut date.tm_yday, -1..=365, 0),
    ];
    for (name, field, range, first) in limits {
        if !range.contains(field) {
            return raise!(ValueError, "{name} out of range");
        }
        *field = first.max(*field);
    }
    date.tm_isdst = date.tm_isdst.signum();
    Ok(date)
}

/// The C library sees only runs of ASCII other than NUL, which is all that directives use.
pub fn format(template: Str, date: &tm) -> Str {
    let (units, mut out, mut start) = (template.units(), StrBuilder::new(), 0);
    while start < units.len() {
        let end = units.skip_until(start, |code| !matches!(code, 1..0x80));
        // After a space, the result is empty only if it does not fit.
        let run = units.slice(start..end).iter().map(|code| code as u8);
        let run =
            CString::new(b" ".iter().copied().chain(run).collect::<Vec<_>>()).unwrap_or_default();
        let mut buffer = vec![0u8; 1024 + 256 * (end - start)];
        let size = clocks::write_date(&mut buffer, &run, date);
        out.push_str(&String::from_utf8_lossy(&buffer[size.min(1)..size]));
        out.push_units(units.slice(end..units.len().min(end + 1)));
        start = end + 1;
    }
    out.finish()
}

fn show(date: tm) -> Str {
    let start = format(literal!("%a %b %e %H:%M:%S"), &date);
    Str::new(&format!("{start} {}", i64::from(date.tm_year) + 1900))
}

/// This year's standard and summer times, sampled in January and July.
fn seasons() -> Outcome<[tm; 2]> {
    const YEAR: time_t = (365 * 24 + 6) * 3600;
    let january = now()? / YEAR * YEAR;
    let mut dates = [date_at(january, Zone::Local)?, date_at(january + YEAR / 2, Zone::Local)?];
    if dates[0].tm_gmtoff > dates[1].tm_gmtoff {
        dates.reverse();
    }
    Ok(dates)
}

fn zone_facts() -> Outcome<[Value; 4]> {
    let dates = seasons()?;
    let [standard, summer] = dates.each_ref().map(|date| -date.tm_gmtoff);
    let names = Tuple::new(&dates.each_ref().map(zone_name));
    Ok([standard.into(), summer.into(), i32::from(standard != summer).into(), names.into()])
}

natives! { "_time":
    // Gives the new `timezone`, `altzone`, `daylight` and `tzname`.
    fn tzset(arguments) { arguments.none().map(|()| tzset()).and_then(|()| zone_facts()).map(|it| Tuple::new(&it)) }
    fn struct_time(_) { struct_time() }
    fn timezone(_) { Ok(zone_facts()?[0]) }
    fn altzone(_) { Ok(zone_facts()?[1]) }
    fn daylight(_) { Ok(zone_facts()?[2]) }
    fn tzname(_) { Ok(zone_facts()?[3]) }
    fn gmtime(arguments) { to_struct_time(date_from_seconds(arguments, Zone::Universal)?) }
    fn localtime(arguments) { to_struct_time(date_from_seconds(arguments, Zone::Local)?) }
    fn ctime(arguments) { date_from_seconds(arguments, Zone::Local).map(show) }

    fn asctime(arguments) {
        let ([], [date]) = arguments.unpack()?;
        date_to_show(date, "asctime").map(show)
    }

    fn strftime(arguments) {
        let ([template], [given]) = arguments.unpack()?;
        let template = str_argument(template, "strftime", "argument 1")?;
        let mut date = date_to_show(given, "strftime")?;
        let extra = |name| given.map_or(Ok(None), |given| protocol::find_attribute(given, name));
        let zone = extra(literal!("tm_zone"))?.and_then(Value::cast::<Str>);
        let zone = zone.and_then(|zone| CString::new(zone.to_string()).ok());
        date.tm_zone = zone.as_ref().map_or(date.tm_zone, |zone| zone.as_ptr());
        let offset = extra(literal!("tm_gmtoff"))?.and_then(Value::as_small_int);
        date.tm_gmtoff = offset.unwrap_or(date.tm_gmtoff);
        Ok(format(template, &date))
    }

    fn mktime(arguments) {
        // A failure leaves the day of the week as it was.
        let mut date = tm { tm_wday: -1, ..from_struct_time(arguments.one()?, "mktime")? };
        let seconds = clocks::seconds_at(&mut date);
        if date.tm_wday == -1 { raise!(OverflowError, "mktime argument out of range") } else { Ok(seconds as f64) }
    }
}
