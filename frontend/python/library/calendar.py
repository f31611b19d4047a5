"""Facts about the Gregorian calendar. Names are English, and days of the week are integers."""

import datetime
from typing import Any

MONDAY, TUESDAY, WEDNESDAY, THURSDAY, FRIDAY, SATURDAY, SUNDAY = range(7)

day_name = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
day_abbr = [name[:3] for name in day_name]
month_name = (
    " January February March April May June July August September October November December"
).split(" ")
month_abbr = [name[:3] for name in month_name]
mdays = [0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]
_first_weekday = 0


class IllegalMonthError(ValueError, IndexError):
    def __str__(self) -> str:
        return f"bad month number {self.args[0]!r}; must be 1-12"


class IllegalWeekdayError(ValueError):
    def __str__(self) -> str:
        return f"bad weekday number {self.args[0]!r}; must be 0 (Monday) to 6 (Sunday)"


def firstweekday() -> int:
    return _first_weekday


def setfirstweekday(firstweekday: int) -> None:
    global _first_weekday
    if not 0 <= firstweekday <= 6:
        raise IllegalWeekdayError(firstweekday)
    _first_weekday = firstweekday


def isleap(year: int) -> bool:
    return year % (400 if year % 100 == 0 else 4) == 0


def leapdays(y1: int, y2: int) -> int:
    return sum(
        sign * ((y2 - 1) // it - (y1 - 1) // it) for sign, it in ((1, 4), (-1, 100), (1, 400))
    )


def weekday(year: int, month: int, day: int) -> int:
    # The calendar repeats every 400 years.
    return datetime.date(2000 + year % 400, month, day).weekday()


def monthrange(year: int, month: int) -> tuple[int, int]:
    if not 1 <= month <= 12:
        raise IllegalMonthError(month)
    return weekday(year, month, 1), mdays[month] + (month == 2 and isleap(year))


def monthcalendar(year: int, month: int) -> list[list[int]]:
    first, length = monthrange(year, month)
    days = [0] * ((first - _first_weekday) % 7) + list(range(1, length + 1))
    days += [0] * (-len(days) % 7)
    return [days[start : start + 7] for start in range(0, len(days), 7)]


def timegm(tuple: Any) -> int:
    year, month, day, hour, minute, second = tuple[:6]
    days = (datetime.date(year, month, 1) - datetime.date(1970, 1, 1)).days + day - 1
    return days * 86400 + hour * 3600 + minute * 60 + second
