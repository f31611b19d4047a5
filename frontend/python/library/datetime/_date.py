"""Days of the calendar."""

import time
from typing import Any

from . import _text
from ._calendar import (
    DAYS,
    LAST_DAY,
    MAXYEAR,
    MINYEAR,
    MONTHS,
    Ordered,
    checked,
    first_iso_monday,
    from_iso_week,
    from_ordinal,
    month_length,
    title,
    to_ordinal,
)
from ._span import DAY, span, timedelta

# The default of a field that `replace` is to keep.
KEEP: Any = object()


class IsoCalendarDate(tuple[int, ...]):
    __module__ = "datetime"
    __slots__ = ()
    year = property(lambda self: self[0])
    week = property(lambda self: self[1])
    weekday = property(lambda self: self[2])

    def __repr__(self) -> str:
        return f"{title(self)}(year={self[0]}, week={self[1]}, weekday={self[2]})"


def shifted(ordinal: int) -> tuple[int, int, int]:
    """The day that arithmetic has reached."""
    if not 1 <= ordinal <= LAST_DAY:
        raise OverflowError("date value out of range")
    return from_ordinal(ordinal)


class date(Ordered):
    __module__ = "datetime"
    __slots__ = ("_year", "_month", "_day")
    _has_clock = False

    def __new__(cls, year: int, month: int, day: int) -> Any:
        self = object.__new__(cls)
        self._set_day(year, month, day)
        return self

    def _set_day(self, year: int, month: int, day: int) -> None:
        self._year = year = checked("year", year, MINYEAR, MAXYEAR)
        self._month = month = checked("month", month, 1, 12)
        self._day = day = checked("day", day, -(2**31), 2**31)
        if not 1 <= day <= month_length(year, month):
            days = f"1..{month_length(year, month)}"
            raise ValueError(f"day {day} must be in range {days} for month {month} in year {year}")

    @property
    def year(self) -> int:
        return self._year

    @property
    def month(self) -> int:
        return self._month

    @property
    def day(self) -> int:
        return self._day

    @classmethod
    def today(cls) -> Any:
        return cls.fromtimestamp(time.time())

    @classmethod
    def fromtimestamp(cls, timestamp: float, /) -> Any:
        if timestamp is None:
            raise TypeError("'NoneType' object cannot be interpreted as an integer or float")
        return cls(*time.localtime(timestamp)[:3])

    @classmethod
    def fromordinal(cls, ordinal: int, /) -> Any:
        if ordinal < 1:
            raise ValueError("ordinal must be >= 1")
        year, month, day = from_ordinal(ordinal)
        return cls(year, month, day)

    @classmethod
    def fromisoformat(cls, text: str, /) -> Any:
        year, month, day = _text.parse(text, _text.read_date)
        return cls(year, month, day)

    @classmethod
    def fromisocalendar(cls, year: int, week: int, day: int) -> Any:
        return cls(*from_iso_week(year, week, day))

    @classmethod
    def strptime(cls, text: str, format: str, /) -> Any:
        from _strptime import parse

        return cls(*parse(text, format).day())

    def replace(self, year: int = KEEP, month: int = KEEP, day: int = KEEP) -> Any:
        return type(self)(*self._day_with(year, month, day))

    __replace__ = replace

    def _day_with(self, year: int, month: int, day: int) -> tuple[int, int, int]:
        return (
            self._year if year is KEEP else year,
            self._month if month is KEEP else month,
            self._day if day is KEEP else day,
        )

    def toordinal(self) -> int:
        return to_ordinal(self._year, self._month, self._day)

    def weekday(self) -> int:
        return (self.toordinal() - 1) % 7

    def isoweekday(self) -> int:
        return self.weekday() + 1

    def isocalendar(self) -> IsoCalendarDate:
        # A week belongs to the year of its Thursday.
        thursday = self.toordinal() - self.weekday() + 3
        year = from_ordinal(thursday)[0]
        week = (thursday - first_iso_monday(year)) // 7 + 1
        return IsoCalendarDate((year, week, self.isoweekday()))

    def _fields(self) -> Any:
        return self._fields_at(0, 0, 0, -1)

    def _fields_at(self, hour: int, minute: int, second: int, saving: int) -> Any:
        day_of_year = self.toordinal() - to_ordinal(self._year, 1, 0)
        day = self._year, self._month, self._day
        return *day, hour, minute, second, self.weekday(), day_of_year, saving

    def timetuple(self) -> time.struct_time:
        return time.struct_time(self._fields())

    def isoformat(self) -> str:
        return f"{self._year:04}-{self._month:02}-{self._day:02}"

    def ctime(self) -> str:
        year, month, day, hour, minute, second, weekday, _, _ = self._fields()
        names = f"{DAYS[weekday][:3]} {MONTHS[month - 1][:3]}"
        return f"{names} {day:2} {hour:02}:{minute:02}:{second:02} {year:04}"

    def strftime(self, format: str) -> str:
        return _text.strftime(format, self._fields(), self if self._has_clock else None)

    def __format__(self, format: str) -> str:
        return self.strftime(format) if format else str(self)

    def __str__(self) -> str:
        return self.isoformat()

    def __repr__(self) -> str:
        return f"{title(self)}({self._year}, {self._month}, {self._day})"

    def __add__(self, other: Any) -> Any:
        return self._plus(other._length // DAY) if isinstance(other, timedelta) else NotImplemented

    __radd__ = __add__

    def _plus(self, days: int) -> Any:
        year, month, day = self._year, self._month, self._day + days
        if not 1 <= day <= 28:
            year, month, day = shifted(to_ordinal(year, month, day))
        return type(self)(year, month, day)

    def __sub__(self, other: Any) -> Any:
        if isinstance(other, timedelta):
            return self._plus(-(other._length // DAY))
        if isinstance(other, date) and not other._has_clock:
            return span((self.toordinal() - other.toordinal()) * DAY)
        return NotImplemented

    def _key(self) -> int:
        return (self._year * 16 + self._month) * 32 + self._day

    def _compare(self, other: Any) -> Any:
        return (
            self._key() - other._key() if isinstance(other, date) and not other._has_clock else None
        )

    def __eq__(self, other: object) -> bool:
        sign = self._compare(other)
        return NotImplemented if sign is None else sign == 0

    def __hash__(self) -> int:
        return self._key()

    def __reduce__(self) -> Any:
        return type(self), (self._year, self._month, self._day)


date.min = date(MINYEAR, 1, 1)
date.max = date(MAXYEAR, 12, 31)
date.resolution = span(DAY)
