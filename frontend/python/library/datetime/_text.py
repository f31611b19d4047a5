"""ISO 8601, and the directives of `strftime` that the C library cannot do."""

import time
from typing import Any

from ._calendar import from_iso_week
from ._span import SECOND

USUAL = b"0000-00-00T00:00:00"
CLOCK_WIDTHS = {"hours": 2, "minutes": 5, "seconds": 8, "milliseconds": 12, "microseconds": 15}


def format_offset(offset: Any, separator: str) -> str:
    if offset is None:
        return ""
    seconds, fraction = divmod(abs(offset._length), SECOND)
    text = f"{'-' if offset._length < 0 else '+'}{seconds // 3600:02}{separator}{seconds // 60 % 60:02}"
    if seconds % 60 or fraction:
        text += f"{separator}{seconds % 60:02}"
    return f"{text}.{fraction:06}" if fraction else text


def format_clock(clock: Any, timespec: str) -> str:
    if timespec == "auto":
        timespec = "microseconds" if clock._microsecond else "seconds"
    if timespec not in CLOCK_WIDTHS:
        raise ValueError("Unknown timespec value")
    text = f"{clock._hour:02}:{clock._minute:02}:{clock._second:02}.{clock._microsecond:06}"
    return text[: CLOCK_WIDTHS[timespec]] + format_offset(clock.utcoffset(), ":")


def strftime(format: str, fields: tuple[int, ...], clock: Any) -> str:
    """`fields` are those of a `struct_time`. `clock` is None for a date."""
    if not isinstance(format, str):
        raise TypeError(f"strftime() argument 1 must be str, not {type(format).__name__}")
    parts: list[str] = []
    at = 0
    while (mark := format.find("%", at)) >= 0:
        directive = ":z" if format.startswith(":z", mark + 1) else format[mark + 1 : mark + 2]
        parts += format[at:mark], _expand(directive, fields, clock)
        at = mark + 1 + len(directive)
    return time.strftime("".join(parts) + format[at:], fields)  # type: ignore[arg-type]


def _expand(directive: str, fields: Any, clock: Any) -> str:
    if directive == "f":
        return f"{0 if clock is None else clock._microsecond:06}"
    if directive in ("z", ":z"):
        return "" if clock is None else format_offset(clock.utcoffset(), directive[:-1])
    if directive == "Z":
        return "" if clock is None else (clock.tzname() or "").replace("%", "%%")
    if fields[0] <= 1000 and directive in ("C", "F", "G", "Y"):
        return time.strftime("%" + directive, fields).zfill({"C": 2, "F": 10}.get(directive, 4))
    return "%" + directive


class Malformed(Exception):
    pass


def parse(text: str, reader: Any) -> Any:
    if not isinstance(text, str):
        raise TypeError("fromisoformat: argument must be str")
    try:
        return reader(text)
    except Malformed:
        raise ValueError(f"Invalid isoformat string: {text!r}") from None


def is_usual(text: Any) -> bool:
    """Whether the text is a date and whole seconds in the commonest form, with an hour below 24."""
    if type(text) is not str or len(text) != len(USUAL):
        return False
    for at in range(len(USUAL)):
        code, wanted = ord(text[at]), USUAL[at]
        if not (48 <= code <= 57 if wanted == 48 else code == wanted or at == 10):
            return False
    return pair(text, 11) < 24


def pair(text: str, at: int) -> int:
    """The number that two digits spell."""
    return 10 * ord(text[at]) + ord(text[at + 1]) - 11 * 48


def _number(part: str, digits: int) -> int:
    if len(part) != digits or not (part.isascii() and part.isdigit()):
        raise Malformed
    return int(part)


def read_date(text: str) -> tuple[int, int, int]:
    day, length = _date_at_start(text)
    if length != len(text):
        raise Malformed
    return day


def _date_at_start(text: str) -> tuple[tuple[int, int, int], int]:
    year, dash = _number(text[:4], 4), int(text[4:5] == "-")
    if text[4 + dash : 5 + dash] != "W":
        if dash and text[7:8] != "-":
            raise Malformed
        end = 8 + 2 * dash
        return (year, _number(text[4 + dash : 6 + dash], 2), _number(text[end - 2 : end], 2)), end
    week, end = _number(text[5 + dash : 7 + dash], 2), 7 + dash
    # What follows is the day, unless it is the separator before a time's pairs of digits.
    rest = text[end + dash :]
    digits = len(rest) - len(rest.lstrip("0123456789"))
    if dash:
        has_day = text[end : end + 1] == "-" and (digits == 1 or len(rest) == 2)
    else:
        has_day = digits == 1 or digits > 0 and digits % 2 == 0
    try:
        day = from_iso_week(year, week, _number(rest[:1], 1) if has_day else 1)
    except ValueError:
        raise Malformed from None
    return day, end + dash + 1 if has_day else end


def read_moment(text: str) -> tuple[tuple[int, int, int], list[int], int | None]:
    day, length = _date_at_start(text)
    clock, offset = _clock_and_offset(text[length + 1 :]) if text[length:] else ([0] * 4, None)
    return day, clock, offset


def read_time(text: str) -> tuple[list[int], int | None]:
    return _clock_and_offset(text.removeprefix("T"))


def _clock_and_offset(text: str) -> tuple[list[int], int | None]:
    """The offset is in microseconds."""
    if text.endswith("Z"):
        return _clock(text[:-1]), 0
    clock, sign, zone = text.partition("+" if "+" in text else "-")
    if not sign:
        return _clock(clock), None
    hours, minutes, seconds, fraction = _clock(zone)
    offset = ((hours * 60 + minutes) * 60 + seconds) * SECOND + fraction
    return _clock(clock), -offset if sign == "-" else offset


def _clock(text: str) -> list[int]:
    whole, point, fraction = text.replace(",", ".").partition(".")
    colons = whole[2:3] == ":"
    parts = whole.split(":") if colons else [whole[at : at + 2] for at in range(0, len(whole), 2)]
    if not 1 <= len(parts) <= 3 or point and (len(parts) < 3 or not fraction):
        raise Malformed
    fields = [_number(part, 2) for part in parts]
    fraction = fraction.ljust(6, "0")
    microseconds = _number(fraction, len(fraction)) // 10 ** (len(fraction) - 6)
    return [*fields, *[0] * (3 - len(fields)), microseconds]
