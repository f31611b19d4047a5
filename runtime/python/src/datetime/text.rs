//! Dates and times as text: `repr`, ISO 8601 and `strftime`.

use super::SECOND;
use super::calendar::{Clock, Day};
use super::moment::Moment;
use crate::prelude::*;
use crate::text::{StrBuilder, str_argument};
use crate::time::calendar as system;

const DAYS: [&str; 7] =
    ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
#[rustfmt::skip]
const MONTHS: [&str; 12] = [
    "January", "February", "March", "April", "May", "June", "July", "August", "September",
    "October", "November", "December",
];

pub struct Line(StrBuilder);

impl Line {
    pub fn new() -> Line {
        Line(StrBuilder::new())
    }

    /// It is ASCII.
    #[inline]
    pub fn text(&mut self, text: &str) -> &mut Line {
        self.0.tail().extend_from_slice(text.as_bytes());
        self
    }

    /// Its last `width` digits, of at most six.
    #[inline]
    pub fn number(&mut self, number: impl Into<u32>, width: usize) -> &mut Line {
        let (mut digits, mut number) = ([0; 6], number.into());
        for digit in digits[..width].iter_mut().rev() {
            (*digit, number) = (b'0' + (number % 10) as u8, number / 10);
        }
        self.0.tail().extend_from_slice(&digits[..width]);
        self
    }

    /// `offset` is in microseconds.
    pub fn offset(&mut self, offset: Option<i64>, separator: &str) -> &mut Line {
        let Some(offset) = offset else { return self };
        let (seconds, fraction) = ((offset.abs() / SECOND) as u32, (offset.abs() % SECOND) as u32);
        self.text(if offset < 0 { "-" } else { "+" }).number(seconds / 3600, 2);
        self.text(separator).number(seconds / 60 % 60, 2);
        if seconds % 60 != 0 || fraction != 0 {
            self.text(separator).number(seconds % 60, 2);
        }
        if fraction == 0 { self } else { self.text(".").number(fraction, 6) }
    }

    pub fn day(&mut self, Day { year, month, day }: Day) -> &mut Line {
        self.number(year, 4).text("-").number(month, 2).text("-").number(day, 2)
    }

    fn whole_seconds(&mut self, Clock { hour, minute, second, .. }: Clock) -> &mut Line {
        self.number(hour, 2).text(":").number(minute, 2).text(":").number(second, 2)
    }

    /// With its offset.
    pub fn clock(&mut self, moment: Moment, precision: Option<Str>) -> Outcome<&mut Line> {
        let spare = match precision.map_or("auto", |it| it.as_ascii().unwrap_or_default()) {
            "hours" => 13,
            "minutes" => 10,
            "seconds" => 7,
            "auto" if moment.clock.microsecond == 0 => 7,
            "milliseconds" => 3,
            "microseconds" | "auto" => 0,
            _ => return raise!(ValueError, "Unknown timespec value"),
        };
        let offset = moment.offset()?;
        let tail =
            self.whole_seconds(moment.clock).text(".").number(moment.clock.microsecond, 6).0.tail();
        tail.truncate(tail.len() - spare);
        Ok(self.offset(offset, ":"))
    }

    pub fn code_point(&mut self, code: u32) -> &mut Line {
        self.0.push_code_point(code);
        self
    }

    pub fn finish(&mut self) -> Str {
        Str::from_units(self.0.units())
    }
}

pub fn repr(this: Value) -> Outcome<Str> {
    let moment: Moment = this.to();
    let Day { year, month, day } = moment.day;
    let [hour, minute, second, microsecond, fold] = moment.clock.fields();
    let numbers = [year.into(), month.into(), day.into(), hour, minute, second, microsecond];
    let end = if microsecond != 0 { 7 } else { 5 + usize::from(second != 0) };
    let is_time = moment.is(BuiltinClass::Time);
    let shown =
        if is_time { 3..end } else { 0..if moment.is(BuiltinClass::Date) { 3 } else { end } };
    let shown = numbers[shown].iter().map(i32::to_string).collect::<Vec<_>>().join(", ");
    let zone = moment.zone.map(protocol::repr).transpose()?;
    let zone = zone.map(|zone| format!(", tzinfo={zone}")).unwrap_or_default();
    let fold = if fold == 0 { "" } else { ", fold=1" };
    let (first, last) = if is_time { (&*zone, fold) } else { (fold, &*zone) };
    Ok(Str::new(&format!("{}({shown}{first}{last})", this.type_name())))
}

pub fn str(this: Value) -> Outcome<Str> {
    let (moment, mut line) = (this.to::<Moment>(), Line::new());
    let is_both = moment.is(BuiltinClass::DateTime);
    if this.has_program_class() {
        let separator = is_both.then_some(literal!(" ").into());
        return protocol::str(protocol::call_method(
            this,
            literal!("isoformat"),
            separator.as_slice(),
        )?);
    } else if !moment.is(BuiltinClass::Time) {
        line.day(moment.day).text(if is_both { " " } else { "" });
    }
    if !moment.is(BuiltinClass::Date) {
        line.clock(moment, None)?;
    }
    Ok(line.finish())
}

pub fn format(this: Value, template: Str) -> Outcome<Str> {
    if template.is_empty() {
        protocol::str(this)
    } else if this.has_program_class() {
        let text = protocol::call_method(this, literal!("strftime"), &[template.into()])?;
        str_argument(text, "__format__", "result")
    } else {
        strftime(this.to(), template)
    }
}

/// The common directives are written here, and the rest by the C library.
pub fn strftime(moment: Moment, template: Str) -> Outcome<Str> {
    let (units, mut line, mut at) = (template.units(), Line::new(), 0);
    let (day, clock) = (moment.day, moment.clock);
    let (weekday, month) = (DAYS[day.weekday() as usize], MONTHS[usize::from(day.month) - 1]);
    while let Some(code) = units.get(at) {
        let start = at;
        at += 1;
        if code != '%'.into() {
            line.code_point(code);
            continue;
        }
        at += 1;
        match units.byte(start + 1).unwrap_or(0) {
            b'a' => line.text(&weekday[..3]),
            b'A' => line.text(weekday),
            b'b' => line.text(&month[..3]),
            b'B' => line.text(month),
            b'C' => line.number(day.year / 100, 2),
            b'd' => line.number(day.day, 2),
            b'f' => line.number(clock.microsecond, 6),
            b'F' => line.day(day),
            b'G' => line.number(day.iso_week().0 as u32, 4),
            b'H' => line.number(clock.hour, 2),
            b'm' => line.number(day.month, 2),
            b'M' => line.number(clock.minute, 2),
            b'S' => line.number(clock.second, 2),
            b'T' => line.whole_seconds(clock),
            b'Y' => line.number(day.year, 4),
            b'z' => line.offset(moment.offset()?, ""),
            b':' if units.byte(at) == Some(b'z') => {
                at += 1;
                line.offset(moment.offset()?, ":")
            }
            b'Z' => {
                moment.zone_name()?.inspect(|name| line.0.push(*name));
                &mut line
            }
            _ => {
                let is_flag = |code| {
                    matches!(
                        char::from_u32(code),
                        Some('0'..='9' | '_' | '-' | '^' | '#' | 'E' | 'O')
                    )
                };
                at = units.len().min(units.skip_until(start + 1, |code| !is_flag(code)) + 1);
                line.0
                    .push(system::format(template.substring(start..at), &broken_down(day, clock)));
                &mut line
            }
        };
    }
    Ok(line.finish())
}

fn broken_down(day: Day, clock: Clock) -> libc::tm {
    libc::tm {
        tm_year: i32::from(day.year) - 1900,
        tm_mon: i32::from(day.month) - 1,
        tm_mday: day.day.into(),
        tm_hour: clock.hour.into(),
        tm_min: clock.minute.into(),
        tm_sec: clock.second.into(),
        tm_wday: (day.weekday() as i32 + 1) % 7,
        tm_yday: day.of_year() as i32 - 1,
        tm_isdst: -1,
        ..crate::system::clocks::blank_date()
    }
}
