"""The proleptic Gregorian calendar, in which day 1 is Monday 1 January of year 1."""

from operator import index
from typing import Any

MINYEAR = 1
MAXYEAR = 9999
LAST_DAY = 3_652_059
UNIX_EPOCH_DAY = 719_163
DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
MONTHS = (
    "January February March April May June July August September October November December".split()
)


def checked(name: str, value: Any, least: int, most: int) -> int:
    if type(value) is not int:
        value = index(value)
    if not least <= value <= most:
        raise ValueError(f"{name} must be in {least}..{most}, not {value}")
    return value


def month_length(year: int, month: int) -> int:
    if month == 2:
        return 29 if year % 4 == 0 and (year % 100 != 0 or year % 400 == 0) else 28
    return 30 + (month + month // 8) % 2


# Counting years from March puts the leap day last, and the months' lengths then repeat every
# 153 days.


def to_ordinal(year: int, month: int, day: int) -> int:
    if month < 3:
        year, month = year - 1, month + 12
    leap_days = year // 4 - year // 100 + year // 400
    return 365 * year + leap_days + (153 * (month - 3) + 2) // 5 + day - 306


def from_ordinal(ordinal: int) -> tuple[int, int, int]:
    quarters = 4 * (ordinal + 305) + 3
    in_century = quarters % 146_097 | 3
    fifths = 5 * (in_century % 1461 // 4) + 2
    year, month = 100 * (quarters // 146_097) + in_century // 1461, fifths // 153
    return year + month // 10, (month + 2) % 12 + 1, fifths % 153 // 5 + 1


def first_iso_monday(year: int) -> int:
    fourth = to_ordinal(year, 1, 4)
    return fourth - (fourth - 1) % 7


def from_iso_week(year: int, week: int, day: int) -> tuple[int, int, int]:
    monday = first_iso_monday(checked("year", year, MINYEAR, MAXYEAR)) + 7 * (week - 1)
    if week < 1 or monday >= first_iso_monday(year + 1):
        raise ValueError(f"Invalid week: {week}")
    if not 1 <= day <= 7:
        raise ValueError(f"Invalid weekday: {day} (range is [1, 7])")
    return from_ordinal(monday + day - 1)


def title(value: object) -> str:
    """What `repr` calls the class: qualified if it is one of this module's, as in CPython."""
    kind = type(value)
    return f"datetime.{kind.__name__}" if kind.__module__ == "datetime" else kind.__name__


class Ordered:
    """Comparisons, from `_compare`, which gives a number with the sign of self minus other."""

    __slots__ = ()

    def _compare(self, other: Any) -> Any:
        raise NotImplementedError

    def __lt__(self, other: Any) -> bool:
        sign = self._compare(other)
        return NotImplemented if sign is None else sign < 0

    def __le__(self, other: Any) -> bool:
        sign = self._compare(other)
        return NotImplemented if sign is None else sign <= 0

    def __gt__(self, other: Any) -> bool:
        sign = self._compare(other)
        return NotImplemented if sign is None else sign > 0

    def __ge__(self, other: Any) -> bool:
        sign = self._compare(other)
        return NotImplemented if sign is None else sign >= 0
