"""Reads dates and times by a format, in the C locale, for `time` and `datetime`."""

import time
from calendar import day_name, month_name
from datetime import date, timedelta, timezone
from typing import Any

SHORTHANDS = {
    "c": "%a %b %d %H:%M:%S %Y",
    "r": "%I:%M:%S %p",
    "R": "%H:%M",
    "T": "%H:%M:%S",
    "x": "%m/%d/%y",
    "X": "%H:%M:%S",
}
SYNONYMS = {"e": "d", "k": "H", "l": "I", "P": "p"}
# The fewest and the most digits, then the least and the greatest value.
NUMBERS = {
    "d": (1, 2, 1, 31),
    "f": (1, 6, 0, 999_999),
    "G": (4, 4, 0, 9999),
    "H": (1, 2, 0, 23),
    "I": (1, 2, 1, 12),
    "j": (1, 3, 1, 366),
    "m": (1, 2, 1, 12),
    "M": (1, 2, 0, 59),
    "S": (1, 2, 0, 61),
    "u": (1, 1, 1, 7),
    "U": (1, 2, 0, 53),
    "V": (1, 2, 0, 53),
    "w": (1, 1, 0, 6),
    "W": (1, 2, 0, 53),
    "y": (2, 2, 0, 99),
    "Y": (4, 4, 0, 9999),
}
NAMES = {
    "a": [day[:3].lower() for day in day_name],
    "A": [day.lower() for day in day_name],
    "b": [month[:3].lower() for month in month_name[1:]],
    "B": [month.lower() for month in month_name[1:]],
    "p": ["am", "pm"],
}
SPACE, LITERAL = " ", ""
MAX_CACHED_FORMATS = 100

_formats: dict[str, list[tuple[str, str]]] = {}


def _steps(format: str, whole: str) -> list[tuple[str, str]]:
    """Each is a directive's letter, `SPACE`, or `LITERAL` with its character."""
    steps: list[tuple[str, str]] = []
    characters = iter(format)
    for character in characters:
        if character.isspace():
            steps += [(SPACE, "")] * (steps[-1:] != [(SPACE, "")])
        elif character != "%":
            steps.append((LITERAL, character.lower()))
        elif not (letter := next(characters, "")):
            raise ValueError(f"stray % in format '{whole}'")
        elif letter == "%":
            steps.append((LITERAL, "%"))
        elif letter in SHORTHANDS:
            steps += _steps(SHORTHANDS[letter], whole)
        elif letter in NUMBERS or letter in NAMES or letter in SYNONYMS or letter in "zZ":
            steps.append((SYNONYMS.get(letter, letter), ""))
        else:
            raise ValueError(f"'{letter}' is a bad directive in format '{whole}'")
    return steps


def _digits_end(text: str, at: int, most: int) -> int:
    end, limit = at, min(len(text), at + most)
    while end < limit and text[end].isdecimal():
        end += 1
    return end


def _offset(text: str, at: int) -> tuple[int, int] | None:
    """Where a `%z` ends, and its value in microseconds."""
    if text.startswith("Z", at):
        return at + 1, 0
    if not text.startswith(("+", "-"), at) or _digits_end(text, at + 1, 2) != at + 3:
        return None
    fields, end = [int(text[at + 1 : at + 3])], at + 3
    while len(fields) < 3:
        start = end + text.startswith(":", end)
        if _digits_end(text, start, 2) != start + 2 or text[start] > "5":
            break
        fields.append(int(text[start : start + 2]))
        end = start + 2
    if len(fields) < 2:
        return None
    total = sum(field * unit for field, unit in zip(fields, (3600, 60, 1))) * 1_000_000
    if len(fields) == 3 and text.startswith(".", end):
        if fraction := text[end + 1 : _digits_end(text, end + 1, 6)]:
            total, end = total + int(fraction.ljust(6, "0")), end + 1 + len(fraction)
    return end, -total if text[at] == "-" else total


def _match(steps: list[tuple[str, str]], index: int, text: str, at: int, found: Any) -> int:
    """Returns where the match ends, or -1. A number gives digits back if the rest then fits."""
    if index == len(steps):
        return at
    letter, character = steps[index]
    if letter in NUMBERS:
        fewest, most, least, greatest = NUMBERS[letter]
        if letter in "dHI" and text.startswith(" ", at):
            at, most = at + 1, 1
        for end in range(_digits_end(text, at, most), at + fewest - 1, -1):
            value = int(text[at:end])
            if least <= value <= greatest:
                found[letter] = value * 10 ** (6 - (end - at)) if letter == "f" else value
                if (last := _match(steps, index + 1, text, end, found)) >= 0:
                    return last
        return -1
    end = at
    if letter == LITERAL:
        end += text[at : at + 1].lower() == character
    elif letter == SPACE:
        while text[end : end + 1].isspace():
            end += 1
    elif letter == "z":
        end, found["z"] = _offset(text, at) or (at, 0)
    else:
        names = NAMES.get(letter) or [name.lower() for name in ("utc", "gmt", *time.tzname)]
        for number, name in enumerate(names):
            if len(name) > end - at and text[at : at + len(name)].lower() == name:
                end = at + len(name)
                found[letter] = text[at:end] if letter == "Z" else number
    return _match(steps, index + 1, text, end, found) if end > at else -1


def _split(day: date) -> tuple[int, int, int]:
    return day.year, day.month, day.day


class Found:
    def __init__(self, fields: dict[str, Any]) -> None:
        self.fields = fields
        self.offset, self.zone = fields.get("z"), fields.get("Z")

    def tzinfo(self) -> Any:
        if self.offset is None:
            return None
        offset = timedelta(microseconds=self.offset)
        return timezone(offset, self.zone) if self.zone else timezone(offset)

    def weekday(self) -> int | None:
        for letter, value in reversed(self.fields.items()):
            if letter in "aAuw":
                return value if letter in "aA" else (value - 1) % 7
        return None

    def day(self) -> tuple[int, int, int]:
        fields, weekday = self.fields, self.weekday()
        short_year = fields.get("y")
        year = fields.get("Y", 1900 if short_year is None else 1969 + (short_year - 69) % 100)
        if "G" in fields or "V" in fields:
            return self._iso_day(weekday)
        if "j" in fields:
            return _split(date.fromordinal(date(year, 1, 1).toordinal() + fields["j"] - 1))
        if weekday is not None and ("U" in fields or "W" in fields):
            week, first = (fields["U"], 6) if "U" in fields else (fields["W"], 0)
            new_year = date(year, 1, 1).toordinal()
            week_one = new_year + (first - (new_year - 1)) % 7
            start = (
                new_year - (new_year - 1 - first) % 7 if week == 0 else week_one + 7 * (week - 1)
            )
            return _split(date.fromordinal(start + (weekday - first) % 7))
        return year, fields.get("m", fields.get("b", fields.get("B", 0)) + 1), fields.get("d", 1)

    def _iso_day(self, weekday: int | None) -> tuple[int, int, int]:
        fields = self.fields
        if "G" in fields and "V" in fields and weekday is not None and "j" not in fields:
            return _split(date.fromisocalendar(fields["G"], fields["V"], weekday + 1))
        raise ValueError("'%G' and '%V' must be used together, with a weekday and without '%j'")

    def clock(self) -> tuple[int, int, int, int]:
        fields = self.fields
        hour = fields["I"] % 12 + 12 * fields.get("p", 0) if "I" in fields else fields.get("H", 0)
        second = fields.get("S", 0)
        return hour, fields.get("M", 0), second, fields.get("f", 0)


def parse(text: str, format: str) -> Found:
    for place, value in (1, text), (2, format):
        if not isinstance(value, str):
            kind = "None" if value is None else type(value).__name__
            raise TypeError(f"strptime() argument {place} must be str, not {kind}")
    if format not in _formats:
        if len(_formats) == MAX_CACHED_FORMATS:
            _formats.clear()
        _formats[format] = _steps(format, format)
    fields: dict[str, Any] = {}
    end = _match(_formats[format], 0, text, 0, fields)
    if end < 0:
        raise ValueError(f"time data {text!r} does not match format {format!r}")
    if end < len(text):
        raise ValueError(f"unconverted data remains: {text[end:]}")
    return Found(fields)


def parse_time(text: str, format: str) -> time.struct_time:
    found = parse(text, format)
    year, month, day = found.day()
    # With no year, 29 February is placed as in a leap year.
    has_year = "Y" in found.fields or "y" in found.fields
    calendar = date(
        1904 if (month, day) == (2, 29) and not has_year else year, month, day
    ).timetuple()
    weekday = calendar.tm_wday if found.weekday() is None else found.weekday()
    is_summer = time.daylight and (found.zone or "").lower() == time.tzname[1].lower()
    saving = -1 if found.zone is None else int(is_summer)
    offset = found.offset and int(found.offset / 1_000_000)
    fields = year, month, day, *found.clock()[:3], weekday, calendar.tm_yday, saving
    result: Any = time.struct_time(fields)
    result.tm_zone, result.tm_gmtoff = found.zone, offset
    return result
