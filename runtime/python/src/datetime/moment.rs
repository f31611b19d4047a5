//! `date`, `time` and `datetime`, which share one layout: making, comparing and adding.

use std::cmp::Ordering;

use super::calendar::{Clock, Day, UNIX_EPOCH};
use super::duration::Duration;
use super::zone::{self, FixedZone};
use super::{DAY, SECOND, SECONDS_A_DAY, field, scatter, text};
use crate::containers::header;
use crate::model::class::Class;
use crate::numbers;
use crate::prelude::*;

#[derive(Clone, Copy)]
pub struct Parts {
    pub day: Day,
    pub clock: Clock,
    pub zone: Option<Value>,
}

#[repr(C)]
pub struct MomentObject {
    header: Header,
    /// The fields from the year to the microsecond, packed so that later is greater.
    rank: u64,
    parts: Parts,
}

heap::layout!(MomentObject, Date | DateTime | Time);

/// An instance of one of the three classes, or of a subclass.
#[derive(Clone, Copy)]
pub struct Moment {
    pub value: Value,
    object: Gc<MomentObject>,
}

impl std::ops::Deref for Moment {
    type Target = Parts;

    #[inline(always)]
    fn deref(&self) -> &Parts {
        &self.object.parts
    }
}

impl Cast for Moment {
    const CLASS: BuiltinClass = BuiltinClass::Date;

    #[inline(always)]
    fn exactly(value: Value) -> Option<Moment> {
        Some(Moment { value, object: value.cast()? })
    }
}

impl Parts {
    pub const BLANK: Parts = Parts { day: Day::NONE, clock: Clock::MIDNIGHT, zone: None };

    #[inline]
    pub fn on(day: Day) -> Parts {
        Parts { day, ..Parts::BLANK }
    }

    /// `wall` is in seconds from 1970.
    fn at(wall: i64, microsecond: u32, zone: Option<Value>) -> Outcome<Parts> {
        let day = Day::from_ordinal(wall.div_euclid(SECONDS_A_DAY) + UNIX_EPOCH)?;
        Ok(Parts {
            day,
            clock: Clock::at(wall.rem_euclid(SECONDS_A_DAY) as u32, microsecond),
            zone,
        })
    }

    /// With those of the year, the month and the day that are given.
    #[inline]
    pub fn with_day(self, [year, month, day]: [Option<Value>; 3]) -> Outcome<Parts> {
        let own = self.day;
        let day = Day::new(
            year.map_or(Ok(own.year.into()), field)?,
            month.map_or(Ok(own.month.into()), field)?,
            day.map_or(Ok(own.day.into()), field)?,
        )?;
        Ok(Parts { day, ..self })
    }

    /// With those of the hour, minute, second, microsecond, zone and fold that are given.
    #[inline]
    pub fn with_clock(self, given: [Option<Value>; 6]) -> Outcome<Parts> {
        let [hour, minute, second, microsecond, zone, fold] = given;
        let mut fields = self.clock.fields();
        for (own, given) in fields.iter_mut().zip([hour, minute, second, microsecond, fold]) {
            *own = given.map_or(Ok(*own), field)?;
        }
        let clock = Clock::new(fields)?;
        Ok(Parts { clock, zone: zone.map_or(Ok(self.zone), zone::checked)?, ..self })
    }

    #[inline]
    pub fn make(self, class: BuiltinClass) -> Value {
        let Day { year, month, day } = self.day;
        let day = u64::from(year) << 9 | u64::from(month) << 5 | u64::from(day);
        let rank = day << 37 | self.clock.microseconds() as u64;
        Gc::allocate(MomentObject { header: header(class), rank, parts: self }).into()
    }

    /// A subclass is called, and need not know of folds until it meets one.
    #[inline]
    pub fn make_as(self, class: Class) -> Outcome {
        match class.as_builtin() {
            Some(class) => Ok(self.make(class)),
            None => self.call(class),
        }
    }

    #[cold]
    fn call(self, class: Class) -> Outcome {
        let Day { year, month, day } = self.day;
        let [hour, minute, second, microsecond, fold] = self.clock.fields().map(Value::from);
        let [year, month, day] = [year, month.into(), day.into()].map(|it| u32::from(it).into());
        let all = [year, month, day, hour, minute, second, microsecond, self.zone.into(), fold];
        let has_fold = self.clock.fold != 0;
        let given = match class.layout.solid {
            BuiltinClass::Date => return protocol::call(class.into(), &all[..3]),
            BuiltinClass::Time => &all[3..8 + usize::from(has_fold)],
            _ => &all[..8 + usize::from(has_fold)],
        };
        let names = has_fold.then(|| Tuple::new(&[literal!("fold").into()]));
        protocol::call_with(class.into(), Arguments::new(given, names))
    }

    /// The whole seconds on the wall clock since 1970.
    #[inline]
    pub fn seconds(self) -> i64 {
        (self.day.ordinal() - UNIX_EPOCH) * SECONDS_A_DAY + self.clock.seconds()
    }

    #[inline]
    fn microseconds(self) -> i64 {
        self.day.ordinal() * DAY + self.clock.microseconds()
    }

    #[inline]
    pub fn later(self, seconds: i64, microseconds: i64) -> Outcome<Parts> {
        let microseconds = microseconds + i64::from(self.clock.microsecond);
        let seconds = seconds + self.clock.seconds() + microseconds.div_euclid(SECOND);
        let (in_day, rest) = (seconds.rem_euclid(SECONDS_A_DAY), microseconds.rem_euclid(SECOND));
        let day = self.day.plus(seconds.div_euclid(SECONDS_A_DAY))?;
        Ok(Parts { day, clock: Clock::at(in_day as u32, rest as u32), zone: self.zone })
    }
}

/// The `datetime` at an instant, in a zone or on the local clock.
pub fn at_instant(class: Class, instant: i64, microsecond: u32, zone: Option<Value>) -> Outcome {
    if let Some(zone) = zone {
        return from_utc(class, Parts::at(instant, microsecond, Some(zone))?, zone);
    }
    let wall = zone::wall_clock(instant)?;
    let mut parts = Parts::at(wall, microsecond, None)?;
    // Only a clock that has been put back shows a time twice.
    let was_put_back = zone::wall_clock(instant - SECONDS_A_DAY)? + SECONDS_A_DAY > wall;
    parts.clock.fold = (was_put_back && zone::instant_of(wall, 0)? != instant).into();
    parts.make_as(class)
}

fn from_utc(class: Class, utc: Parts, zone: Value) -> Outcome {
    match zone.exact::<FixedZone>().map(|fixed| fixed.offset) {
        Some(offset) => utc.later(offset.seconds, offset.microseconds())?.make_as(class),
        None => protocol::call_method(zone, literal!("fromutc"), &[utc.make_as(class)?]),
    }
}

impl Moment {
    #[inline]
    pub fn is(self, class: BuiltinClass) -> bool {
        self.object.header.class == class as u32
    }

    /// What the zone's methods are given.
    pub fn for_zone(self) -> Value {
        if self.is(BuiltinClass::Time) { Value::NONE } else { self.value }
    }

    #[inline]
    pub fn utc_offset(self) -> Outcome<Option<Value>> {
        match self.zone.map(Value::exact::<FixedZone>) {
            None => Ok(None),
            Some(Some(fixed)) => Ok(Some(fixed.offset.into())),
            Some(None) => zone::ask(self.zone, literal!("utcoffset"), self.for_zone()),
        }
    }

    /// In microseconds.
    #[inline]
    pub fn offset(self) -> Outcome<Option<i64>> {
        Ok(self.utc_offset()?.and_then(|offset| offset.to::<Duration>().as_offset()))
    }

    pub fn zone_name(self) -> Outcome<Option<Str>> {
        let Some(zone) = self.zone else { return Ok(None) };
        let name = protocol::call_method(zone, literal!("tzname"), &[self.for_zone()])?;
        if name.cast::<Str>().is_none() && !name.is_none() {
            let class = name.type_name();
            return raise!(
                TypeError,
                "tzinfo.tzname() must return None or a string, not '{class}'"
            );
        }
        Ok(name.cast())
    }

    fn with_fold(self, fold: u8) -> Outcome<Moment> {
        let parts = Parts { clock: Clock { fold, ..self.clock }, ..*self };
        parts.make_as(self.value.class()).map(Value::to)
    }

    fn offset_or_local(self) -> Outcome<i64> {
        let local =
            || Ok((self.seconds() - zone::instant_of(self.seconds(), self.clock.fold)?) * SECOND);
        self.offset()?.map_or_else(local, Ok)
    }

    pub fn timestamp(self) -> Outcome<f64> {
        let (offset, fraction) = (self.offset_or_local()?, i64::from(self.clock.microsecond));
        if self.zone.is_none() {
            return Ok((self.seconds() - offset / SECOND) as f64 + fraction as f64 / SECOND as f64);
        }
        numbers::Int::from(self.seconds() * SECOND + fraction - offset).true_divide(SECOND.into())
    }

    pub fn in_zone(self, zone: Option<Value>) -> Outcome {
        if zone.is_some() && zone == self.zone {
            return Ok(self.value);
        }
        let utc = self.later(0, -self.offset_or_local()?)?;
        let zone = zone.map_or_else(|| zone::local_zone(utc.seconds()).map(Value::from), Ok)?;
        from_utc(self.value.class(), Parts { zone: Some(zone), ..utc }, zone)
    }

    /// In microseconds, or nothing if only one of the two knows its offset.
    #[inline]
    fn minus(self, other: Moment) -> Outcome<Option<i64>> {
        let wall = self.microseconds() - other.microseconds();
        if self.zone == other.zone {
            return Ok(Some(wall));
        }
        Ok(match (self.offset()?, other.offset()?) {
            (Some(own), Some(others)) => Some(wall - own + others),
            (None, None) => Some(wall),
            _ => None,
        })
    }

    fn depends_on_fold(self) -> Outcome<bool> {
        if self.is(BuiltinClass::Time)
            || self.zone.is_none_or(|it| it.exact::<FixedZone>().is_some())
        {
            return Ok(false);
        }
        Ok(self.offset()? != self.with_fold(1 - self.clock.fold)?.offset()?)
    }

    fn peer(self, other: Value) -> Option<Moment> {
        other.cast::<Moment>().filter(|it| it.object.header.class == self.object.header.class)
    }
}

fn compare(operator: Comparison, left: Value, right: Value) -> Outcome {
    let left: Moment = left.to();
    let Some(right) = left.peer(right) else { return Ok(Value::not_implemented()) };
    let order = match left.zone == right.zone {
        true => Some(left.object.rank.cmp(&right.object.rank)),
        false => order_across_zones(operator, left, right)?,
    };
    Ok(numbers::satisfies(operator, order).into())
}

#[inline(never)]
fn order_across_zones(
    operator: Comparison,
    left: Moment,
    right: Moment,
) -> Outcome<Option<Ordering>> {
    let is_equality = matches!(operator, Comparison::Equal | Comparison::NotEqual);
    Ok(match left.minus(right)? {
        // A hash ignores the fold, so a time that it would move equals none in another zone.
        Some(0) if is_equality && (left.depends_on_fold()? || right.depends_on_fold()?) => None,
        None if !is_equality => {
            let kind = if left.is(BuiltinClass::Time) { "times" } else { "datetimes" };
            return raise!(TypeError, "can't compare offset-naive and offset-aware {kind}");
        }
        difference => difference.map(|it| it.cmp(&0)),
    })
}

#[inline(never)]
fn hash_in_zone(moment: Moment) -> Outcome<i64> {
    let first = if moment.clock.fold == 0 { moment } else { moment.with_fold(0)? };
    Ok(scatter(first.offset()?.map_or(moment.object.rank as i64, |it| moment.microseconds() - it)))
}

fn binary(operator: Binary, left: Value, right: Value) -> Outcome {
    let Some(moment) = left.cast::<Moment>().filter(|it| !it.is(BuiltinClass::Time)) else {
        let is_reflected = operator == Binary::Add && left.cast::<Duration>().is_some();
        return if is_reflected {
            binary(operator, right, left)
        } else {
            Ok(Value::not_implemented())
        };
    };
    if let Some(span) = right.cast::<Duration>() {
        let sign = if operator == Binary::Add { 1 } else { -1 };
        let parts = match moment.is(BuiltinClass::Date) {
            true => Parts::on(moment.day.plus(sign * span.days())?),
            false => moment.later(sign * span.seconds, sign * span.microseconds())?,
        };
        return parts.make_as(left.class());
    }
    match moment.peer(right).filter(|_| operator == Binary::Subtract).map(|it| moment.minus(it)) {
        Some(Ok(Some(difference))) => Duration::new(0, difference).map(Value::from),
        Some(Ok(None)) => {
            raise!(TypeError, "can't subtract offset-naive and offset-aware datetimes")
        }
        Some(Err(raised)) => Err(raised),
        None => Ok(Value::not_implemented()),
    }
}

const SLOTS: Slots = Slots {
    subclassable: true,
    repr: Some(text::repr),
    rank: Some(|this| {
        let moment: Moment = this.to();
        moment.zone.is_none().then_some(moment.object.rank)
    }),
    str: Some(text::str),
    format: Some(text::format),
    hash: Some(|this| {
        let moment: Moment = this.to();
        if moment.zone.is_none() {
            Ok(scatter(moment.object.rank as i64))
        } else {
            hash_in_zone(moment)
        }
    }),
    compare: Some(compare),
    ..Slots::NONE
};

pub const DATE_SLOTS: Slots = Slots {
    new: Some(|arguments| {
        let (day, []) = arguments.bind(&["year", "month", "day"])?;
        Ok(Parts::BLANK.with_day(day.map(Some))?.make(BuiltinClass::Date))
    }),
    binary: Some(binary),
    operators: &[Binary::Add, Binary::Subtract],
    ..SLOTS
};

#[rustfmt::skip]
pub const PARAMETERS: &[&str] =
    &["year", "month", "day", "hour", "minute", "second", "microsecond", "tzinfo", "*", "fold"];
pub const CLOCK_PARAMETERS: &[&str] = PARAMETERS.split_at(3).1;

pub const DATETIME_SLOTS: Slots = Slots {
    new: Some(|arguments| {
        let (day, clock) = arguments.bind(PARAMETERS)?;
        Ok(Parts::BLANK.with_day(day.map(Some))?.with_clock(clock)?.make(BuiltinClass::DateTime))
    }),
    ..DATE_SLOTS
};

pub const TIME_SLOTS: Slots = Slots {
    new: Some(|arguments| {
        let ([], clock) = arguments.bind(CLOCK_PARAMETERS)?;
        Ok(Parts::BLANK.with_clock(clock)?.make(BuiltinClass::Time))
    }),
    ..SLOTS
};
