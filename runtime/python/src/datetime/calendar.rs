//! The proleptic Gregorian calendar, in which day 1 is Monday 1 January of year 1, and the clock.

use super::{SECOND, within};
use crate::prelude::*;

pub const LAST_ORDINAL: i64 = 3_652_059;
pub const UNIX_EPOCH: i64 = 719_163;

#[derive(Clone, Copy)]
pub struct Day {
    pub year: u16,
    pub month: u8,
    pub day: u8,
}

fn month_length(year: i32, month: i32) -> i32 {
    match month {
        2 => 28 + i32::from(year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)),
        _ => 30 + (month + month / 8) % 2,
    }
}

// Counting years from March puts the leap day last, and the months' lengths then repeat every
// 153 days.

#[inline]
fn ordinal(year: u32, month: u32, day: u32) -> i64 {
    let (year, month) = if month < 3 { (year - 1, month + 9) } else { (year, month - 3) };
    i64::from(365 * year + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day) - 306
}

/// The year, the month and the day.
#[inline]
fn split(ordinal: i64) -> (i64, i64, i64) {
    let quarters = 4 * (ordinal + 305) + 3;
    let in_century = quarters.rem_euclid(146_097) | 3;
    let fifths = 5 * (in_century % 1461 / 4) + 2;
    let (year, month) = (100 * quarters.div_euclid(146_097) + in_century / 1461, fifths / 153);
    (year + month / 10, (month + 2) % 12 + 1, fifths % 153 / 5 + 1)
}

fn first_iso_monday(year: u32) -> i64 {
    let fourth = ordinal(year, 1, 4);
    fourth - (fourth - 1) % 7
}

impl Day {
    /// The day of a `time`, as `strftime` shows it.
    pub const NONE: Day = Day { year: 1900, month: 1, day: 1 };

    #[inline]
    pub fn new(year: i32, month: i32, day: i32) -> Outcome<Day> {
        let length = month_length(within("year", year, 1..=9999)?, within("month", month, 1..=12)?);
        if !(1..=length).contains(&day) {
            return raise!(
                ValueError,
                "day {day} must be in range 1..{length} for month {month} in year {year}"
            );
        }
        Ok(Day { year: year as u16, month: month as u8, day: day as u8 })
    }

    pub fn from_ordinal(ordinal: i64) -> Outcome<Day> {
        let (year, month, day) = split(ordinal);
        let year = year.clamp(i32::MIN.into(), i32::MAX.into());
        Day::new(year as i32, month as i32, day as i32)
    }

    pub fn from_iso_week(year: i32, week: i32, weekday: i32) -> Outcome<Day> {
        let year = within("year", year, 1..=9999)? as u32;
        let monday = first_iso_monday(year) + 7 * (i64::from(week) - 1);
        if week < 1 || monday >= first_iso_monday(year + 1) {
            raise!(ValueError, "Invalid week: {week}")
        } else if !(1..=7).contains(&weekday) {
            raise!(ValueError, "Invalid weekday: {weekday} (range is [1, 7])")
        } else {
            Day::from_ordinal(monday + i64::from(weekday) - 1)
        }
    }

    #[inline]
    pub fn plus(self, days: i64) -> Outcome<Day> {
        if let day @ 1..=28 = i64::from(self.day) + days {
            return Ok(Day { day: day as u8, ..self });
        }
        let ordinal @ 1..=LAST_ORDINAL = self.ordinal() + days else {
            return raise!(OverflowError, "date value out of range");
        };
        let (year, month, day) = split(ordinal);
        Ok(Day { year: year as u16, month: month as u8, day: day as u8 })
    }

    #[inline]
    pub fn ordinal(self) -> i64 {
        ordinal(self.year.into(), self.month.into(), self.day.into())
    }

    /// Monday is 0.
    pub fn weekday(self) -> i64 {
        (self.ordinal() - 1) % 7
    }

    /// The first is 1.
    pub fn of_year(self) -> i64 {
        self.ordinal() - ordinal(self.year.into(), 1, 0)
    }

    /// The year and the week. A week belongs to the year of its Thursday.
    pub fn iso_week(self) -> (i64, i64) {
        let thursday = self.ordinal() - self.weekday() + 3;
        let year = split(thursday).0;
        (year, (thursday - first_iso_monday(year as u32)) / 7 + 1)
    }
}

#[derive(Clone, Copy)]
pub struct Clock {
    pub hour: u8,
    pub minute: u8,
    pub second: u8,
    /// 1 for the second time that a clock shows this, having been put back.
    pub fold: u8,
    pub microsecond: u32,
}

impl Clock {
    pub const MIDNIGHT: Clock = Clock { hour: 0, minute: 0, second: 0, fold: 0, microsecond: 0 };

    #[inline]
    pub fn new([hour, minute, second, microsecond, fold]: [i32; 5]) -> Outcome<Clock> {
        Ok(Clock {
            hour: within("hour", hour, 0..=23)? as u8,
            minute: within("minute", minute, 0..=59)? as u8,
            second: within("second", second, 0..=59)? as u8,
            microsecond: within("microsecond", microsecond, 0..=999_999)? as u32,
            fold: match fold {
                0 | 1 => fold as u8,
                _ => return raise!(ValueError, "fold must be either 0 or 1, not {fold}"),
            },
        })
    }

    /// `seconds` are fewer than a day has.
    #[inline]
    pub fn at(seconds: u32, microsecond: u32) -> Clock {
        let [hour, minute, second] = [seconds / 3600, seconds / 60 % 60, seconds % 60];
        Clock { hour: hour as u8, minute: minute as u8, second: second as u8, fold: 0, microsecond }
    }

    /// In the order that [`Clock::new`] takes.
    pub fn fields(self) -> [i32; 5] {
        let Clock { hour, minute, second, fold, microsecond } = self;
        [hour.into(), minute.into(), second.into(), microsecond as i32, fold.into()]
    }

    #[inline]
    pub fn seconds(self) -> i64 {
        (i64::from(self.hour) * 60 + i64::from(self.minute)) * 60 + i64::from(self.second)
    }

    #[inline]
    pub fn microseconds(self) -> i64 {
        self.seconds() * SECOND + i64::from(self.microsecond)
    }
}
