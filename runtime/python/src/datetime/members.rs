//! The methods and attributes of `date`, `time` and `datetime`.

use super::calendar::Day;
use super::moment::{self, CLOCK_PARAMETERS, Moment, PARAMETERS, Parts};
use super::text::{self, Line};
use super::{SECOND, field, iso, zone};
use crate::model::class::Class;
use crate::prelude::*;
use crate::system::clocks::Query;
use crate::text::str_argument;
use crate::time::{NANOSECONDS, ask, time_argument};

fn from_iso(class: Value, arguments: Arguments<'_>) -> Outcome {
    let class = Class::known(class);
    iso::read(class.layout.solid, arguments.one()?)?.make_as(class)
}

fn strftime(this: Moment, arguments: Arguments<'_>) -> Outcome<Str> {
    let ([template], []) = arguments.bind(&["format"])?;
    text::strftime(this, str_argument(template, "strftime", "argument 1")?)
}

fn precision(given: Option<Value>, which: &str) -> Outcome<Option<Str>> {
    given.map(|it| str_argument(it, "isoformat", which)).transpose()
}

fn now(class: Value, zone: Option<Value>) -> Outcome {
    let now = ask(Query::Time, libc::CLOCK_REALTIME)?;
    let microsecond = (now.rem_euclid(NANOSECONDS) / 1000) as u32;
    moment::at_instant(Class::known(class), now.div_euclid(NANOSECONDS), microsecond, zone)
}

fn zone_argument(given: Option<Value>) -> Outcome<Option<Value>> {
    given.map_or(Ok(None), zone::checked)
}

natives! { "datetime.date":
    fn year(this: Moment, _) { Ok(u32::from(this.day.year)) }
    fn month(this: Moment, _) { Ok(this.day.month) }
    fn day(this: Moment, _) { Ok(this.day.day) }
    fn toordinal(this: Moment, arguments) { arguments.none().map(|()| this.day.ordinal()) }
    fn weekday(this: Moment, arguments) { arguments.none().map(|()| this.day.weekday()) }
    fn isoweekday(this: Moment, arguments) { arguments.none().map(|()| this.day.weekday() + 1) }
    fn isoformat(this: Moment, arguments) { arguments.none().map(|()| Line::new().day(this.day).finish()) }
    fn strftime(this: Moment, arguments) { strftime(this, arguments) }
    fn fromisoformat(class: Value, arguments) { from_iso(class, arguments) }
    fn today(class: Value, arguments) { arguments.none().and_then(|()| today(class)) }

    fn fromtimestamp(class: Value, arguments) {
        let instant = time_argument(arguments.one()?, 1, f64::floor)?;
        let local = moment::at_instant(Class::builtin(BuiltinClass::DateTime), instant, 0, None)?;
        Parts::on(local.to::<Moment>().day).make_as(Class::known(class))
    }

    fn fromordinal(class: Value, arguments) {
        let ordinal @ 1.. = field(arguments.one()?)? else {
            return raise!(ValueError, "ordinal must be >= 1");
        };
        Parts::on(Day::from_ordinal(ordinal.into())?).make_as(Class::known(class))
    }

    fn fromisocalendar(class: Value, arguments) {
        let ([year, week, day], []) = arguments.bind(&["year", "week", "day"])?;
        let day = Day::from_iso_week(field(year)?, field(week)?, field(day)?)?;
        Parts::on(day).make_as(Class::known(class))
    }

    fn replace(this: Moment, arguments) {
        let ([], day) = arguments.bind(&["year", "month", "day"])?;
        this.with_day(day)?.make_as(this.value.class())
    }

    fn _iso_week(this: Moment, _) {
        let (year, week) = this.day.iso_week();
        Ok(Tuple::new(&[year, week, this.day.weekday() + 1].map(Value::from)))
    }

    // The first eight items of a `struct_time`.
    fn _fields(this: Moment, _) {
        let (Day { year, month, day }, [hour, minute, second, ..]) = (this.day, this.clock.fields());
        let (weekday, of_year) = (this.day.weekday() as i32, this.day.of_year() as i32);
        let fields = [year.into(), month.into(), day.into(), hour, minute, second, weekday, of_year];
        Ok(Tuple::new(&fields.map(Value::from)))
    }
}

/// A subclass may replace `fromtimestamp`.
fn today(class: Value) -> Outcome {
    if Class::known(class).as_builtin().is_none() {
        let now = ask(Query::Time, libc::CLOCK_REALTIME)? as f64 / NANOSECONDS as f64;
        return protocol::call_method(class, literal!("fromtimestamp"), &[now.into()]);
    }
    let moment = now(Class::builtin(BuiltinClass::DateTime).into(), None)?;
    match Class::known(class).layout.solid {
        BuiltinClass::Date => Ok(Parts::on(moment.to::<Moment>().day).make(BuiltinClass::Date)),
        _ => Ok(moment),
    }
}

macro_rules! clock_members {
    ($($class:literal)*) => {$(
        natives! { $class:
            fn hour(this: Moment, _) { Ok(this.clock.hour) }
            fn minute(this: Moment, _) { Ok(this.clock.minute) }
            fn second(this: Moment, _) { Ok(this.clock.second) }
            fn microsecond(this: Moment, _) { Ok(this.clock.microsecond) }
            fn fold(this: Moment, _) { Ok(this.clock.fold) }
            fn tzinfo(this: Moment, _) { Ok(this.zone) }
            fn utcoffset(this: Moment, arguments) { arguments.none().and_then(|()| this.utc_offset()) }
            fn tzname(this: Moment, arguments) { arguments.none().and_then(|()| this.zone_name()) }

            fn dst(this: Moment, arguments) {
                arguments.none().and_then(|()| zone::ask(this.zone, literal!("dst"), this.for_zone()))
            }
        }
    )*};
}

clock_members!("datetime.time" "datetime.datetime");

natives! { "datetime.time":
    fn strftime(this: Moment, arguments) { strftime(this, arguments) }
    fn fromisoformat(class: Value, arguments) { from_iso(class, arguments) }

    fn isoformat(this: Moment, arguments) {
        let ([], [given]) = arguments.bind(&["timespec"])?;
        Ok(Line::new().clock(this, precision(given, "argument 1")?)?.finish())
    }

    fn replace(this: Moment, arguments) {
        let ([], clock) = arguments.bind(CLOCK_PARAMETERS)?;
        this.with_clock(clock)?.make_as(this.value.class())
    }
}

fn combined(value: Value, class: BuiltinClass, position: u8) -> Outcome<Moment> {
    value.cast().filter(|_| value.is_instance(class)).ok_or_else(|| {
        let (wanted, given) = (class.name(), value.type_name());
        raised!(TypeError, "combine() argument {position} must be {wanted}, not {given}")
    })
}

natives! { "datetime.datetime":
    fn timestamp(this: Moment, arguments) { arguments.none().and_then(|()| this.timestamp()) }

    fn date(this: Moment, arguments) {
        arguments.none().map(|()| Parts::on(this.day).make(BuiltinClass::Date))
    }

    fn time(this: Moment, arguments) {
        arguments.none().map(|()| Parts { clock: this.clock, ..Parts::BLANK }.make(BuiltinClass::Time))
    }

    fn timetz(this: Moment, arguments) {
        arguments.none().map(|()| Parts { day: Day::NONE, ..*this }.make(BuiltinClass::Time))
    }

    fn astimezone(this: Moment, arguments) {
        let ([], [zone]) = arguments.bind(&["tz"])?;
        this.in_zone(zone_argument(zone)?)
    }

    fn now(class: Value, arguments) {
        let ([], [zone]) = arguments.bind(&["tz"])?;
        now(class, zone_argument(zone)?)
    }

    fn fromtimestamp(class: Value, arguments) {
        let ([time], [zone]) = arguments.bind(&["timestamp", "tz"])?;
        let (zone, whole) = (zone_argument(zone)?, time_argument(time, 1, f64::trunc)?);
        let fraction = time.cast::<f64>().map_or(0.0, f64::fract);
        let fraction = (fraction * SECOND as f64).round_ties_even() as i64;
        let (instant, rest) = (whole.saturating_add(fraction.div_euclid(SECOND)), fraction.rem_euclid(SECOND));
        moment::at_instant(Class::known(class), instant, rest as u32, zone)
    }

    fn combine(class: Value, arguments) {
        let ([date, time], [zone]) = arguments.bind(&["date", "time", "tzinfo"])?;
        let (date, time) = (combined(date, BuiltinClass::Date, 1)?, combined(time, BuiltinClass::Time, 2)?);
        let zone = zone.map_or(Ok(time.zone), zone::checked)?;
        Parts { day: date.day, clock: time.clock, zone }.make_as(Class::known(class))
    }

    fn isoformat(this: Moment, arguments) {
        let ([], [separator, given]) = arguments.bind(&["sep", "timespec"])?;
        let Some(separator) = separator.map_or(Some(literal!("T")), Value::cast).filter(|it| it.len() == 1) else {
            return raise!(TypeError, "isoformat() argument 1 must be a unicode character");
        };
        let given = precision(given, "argument 2")?;
        Ok(Line::new().day(this.day).code_point(separator.units().at(0)).clock(this, given)?.finish())
    }

    fn replace(this: Moment, arguments) {
        let ([], [year, month, day, clock @ ..]) = arguments.bind::<0, 9>(PARAMETERS)?;
        this.with_day([year, month, day])?.with_clock(clock)?.make_as(this.value.class())
    }
}
