"""The time zones of the system's database, in the format of RFC 8536."""

import os
import re
import struct
import sys
from bisect import bisect_right
from datetime import date, datetime, timedelta, tzinfo
from typing import Any

_FOLDERS = "/usr/share/zoneinfo:/usr/lib/zoneinfo:/usr/share/lib/zoneinfo:/etc/zoneinfo"
_EPOCH = date(1970, 1, 1).toordinal()
_NAME, _TIME = r"(<[^>]*>|[A-Za-z]+)", r"([-+]?[\d:]+)"
_CHANGE = rf",([JM]?[\d.]+)(?:/{_TIME})?"

TZPATH = tuple(filter(os.path.isabs, os.environ.get("PYTHONTZPATH", _FOLDERS).split(":")))


class ZoneInfoNotFoundError(KeyError):
    pass


class InvalidTZPathWarning(RuntimeWarning):
    pass


def reset_tzpath(to: Any = None) -> None:
    global TZPATH
    TZPATH = tuple(map(os.fspath, _FOLDERS.split(":") if to is None else to))


def _roots() -> Any:
    """The package `tzdata` serves if the program imports it."""
    yield from TZPATH
    for folder in getattr(sys.modules.get("tzdata"), "__path__", ()):
        yield os.path.join(folder, "zoneinfo")


def available_timezones() -> set[str]:
    keys = set()
    for root in _roots():
        for folder, _, names in os.walk(root):
            for path in [os.path.join(folder, name) for name in names]:
                with open(path, "rb") as file:
                    keys.update([os.path.relpath(path, root)] * (file.read(4) == b"TZif"))
    return {key for key in keys if not key.startswith(("right/", "posix/", "posixrules"))}


class _Period:
    def __init__(self, offset: int, saving: int, name: str) -> None:
        self.seconds, self.name = offset, name
        self.offset, self.saving = timedelta(0, offset), timedelta(0, saving)


class _Timeline:
    """Each of `instants` lies between two of `periods`. All count seconds from 1970."""

    def __init__(self, instants: list[int], periods: list[_Period]) -> None:
        self.instants, self.periods = instants, periods
        # Where each change is on the wall clock, for a fold of 0 and of 1.
        sides = [(old.seconds, new.seconds) for old, new in zip(periods, periods[1:])]
        self.walls = [[at + pick(it) for at, it in zip(instants, sides)] for pick in (max, min)]


def _seconds(text: str) -> int:
    total = sum(int(it) * unit for it, unit in zip(text.lstrip("+-").split(":"), (3600, 60, 1)))
    return -total if text.startswith("-") else total


def _change(year: int, rule: str, time: str | None) -> int:
    """When a rule such as `M3.2.0` falls, on the wall clock."""
    if rule.startswith("M"):
        month, week, weekday = map(int, rule[1:].split("."))
        first = date(year, month, 1).toordinal()
        day = first + (weekday - first) % 7 + 7 * (week - 1)
        day -= 7 * (date.fromordinal(day).month != month)
    elif rule.startswith("J"):
        day = date.fromordinal(int(rule[1:])).replace(year=year).toordinal()
    else:
        day = date(year, 1, 1).toordinal() + int(rule)
    return (day - _EPOCH) * 86400 + _seconds(time or "2")


def _by_rule(rule: str, year: int) -> _Timeline:
    """The years around one, by a rule in the form of the `TZ` variable."""
    found = re.fullmatch(f"{_NAME}{_TIME}(?:{_NAME}{_TIME}?{_CHANGE}{_CHANGE})?", rule)
    if found is None:
        raise ValueError(f"{rule} is not a valid TZ string")
    winter = _Period(-_seconds(found[2]), 0, found[1].strip("<>"))
    if found[3] is None:
        return _Timeline([], [winter])
    offset = -_seconds(found[4]) if found[4] else winter.seconds + 3600
    summer = _Period(offset, offset - winter.seconds, found[3].strip("<>"))
    changes = []
    for near in range(max(year - 1, 1), min(year + 1, 9999) + 1):
        changes.append((_change(near, found[5], found[6]) - winter.seconds, summer))
        changes.append((_change(near, found[7], found[8]) - summer.seconds, winter))
    changes.sort(key=lambda change: change[0])
    first = winter if changes[0][1] is summer else summer
    return _Timeline([at for at, _ in changes], [first, *[period for _, period in changes]])


def _read(data: bytes, start: int = 0, size: int = 4) -> tuple[_Timeline, str]:
    if data[start : start + 4] != b"TZif":
        raise ValueError("Invalid TZif file: magic not found")
    flags, more_flags, leaps, count, kinds, letters = struct.unpack_from(">6l", data, start + 20)
    body = f">{count}{'l' if size == 4 else 'q'}{count}B{'l?B' * kinds}{letters}s"
    end = start + 44 + struct.calcsize(body) + leaps * (size + 4) + flags + more_flags
    if size == 4 and data[4]:
        return _read(data, end, 8)
    *fields, names = struct.unpack_from(body, data, start + 44)
    rows = [fields[2 * count + 3 * kind :][:3] for kind in (0, *fields[count : 2 * count])]
    periods = []
    savings: dict[tuple[int, int], int] = {}
    for place, (offset, is_summer, at) in enumerate(rows):
        # The file does not say how much is saved, but the standard time beside it shows that.
        beside = [offset - it[0] for it in rows[max(place - 1, 1) : place + 2] if not it[1]]
        if is_summer and any(beside):
            savings.setdefault((offset, at), next(filter(None, beside)))
    for offset, is_summer, at in rows:
        saving = savings.get((offset, at), 3600) if is_summer else 0
        periods.append(_Period(offset, saving, names[at:].partition(b"\0")[0].decode()))
    return _Timeline(fields[:count], periods), data[end:].strip().decode()


def _wall(moment: Any) -> int:
    clock = (moment.hour * 60 + moment.minute) * 60 + moment.second
    return (moment.toordinal() - _EPOCH) * 86400 + clock


class ZoneInfo(tzinfo):
    _cache: dict[tuple[type, str], Any] = {}
    key: str | None

    def __new__(cls, key: str) -> Any:
        if (cls, key) not in cls._cache:
            cls._cache[cls, key] = cls.no_cache(key)
        return cls._cache[cls, key]

    @classmethod
    def no_cache(cls, key: str) -> Any:
        if os.path.isabs(key):
            raise ValueError(f"ZoneInfo keys may not be absolute paths, got: {key}")
        if os.path.normpath(key) != key:
            raise ValueError(f"ZoneInfo keys must be normalized relative paths, got: {key}")
        if key.startswith(".."):
            raise ValueError(f"ZoneInfo keys must refer to subdirectories of TZPATH, got: {key}")
        for path in filter(os.path.isfile, (os.path.join(root, key) for root in _roots())):
            with open(path, "rb") as file:
                return cls.from_file(file, key)
        raise ZoneInfoNotFoundError(f"No time zone found with key {key}")

    @classmethod
    def from_file(cls, file_obj: Any, /, key: str | None = None) -> Any:
        self = tzinfo.__new__(cls)
        self._past, self._rule = _read(file_obj.read())
        self.key, self._source, self._years = key, repr(file_obj), {}
        return self

    @classmethod
    def clear_cache(cls, *, only_keys: Any = None) -> None:
        for owner, key in list(cls._cache):
            if owner is cls and (only_keys is None or key in only_keys):
                del cls._cache[owner, key]

    def _timeline(self, year: int, seconds: int, changes: list[int]) -> _Timeline:
        if not self._rule or changes and seconds <= changes[-1]:
            return self._past
        if year not in self._years:
            self._years[year] = _by_rule(self._rule, year)
        return self._years[year]

    def _period(self, moment: Any) -> Any:
        if moment is None:
            return (
                self._past.periods[0] if not self._past.instants and "," not in self._rule else None
            )
        wall, fold = _wall(moment), moment.fold
        timeline = self._timeline(moment.year, wall, self._past.walls[fold])
        return timeline.periods[bisect_right(timeline.walls[fold], wall)]

    def utcoffset(self, moment: Any, /) -> Any:
        return (period := self._period(moment)) and period.offset

    def dst(self, moment: Any, /) -> Any:
        return (period := self._period(moment)) and period.saving

    def tzname(self, moment: Any, /) -> Any:
        return (period := self._period(moment)) and period.name

    def fromutc(self, moment: Any, /) -> Any:
        if not isinstance(moment, datetime):
            raise TypeError("fromutc: argument must be a datetime")
        if moment.tzinfo is not self:
            raise ValueError("fromutc: dt.tzinfo is not self")
        instant = _wall(moment)
        timeline = self._timeline(moment.year, instant, self._past.instants)
        place = bisect_right(timeline.instants, instant)
        period = timeline.periods[place]
        is_repeat = place and instant + period.seconds < timeline.walls[0][place - 1]
        return (moment + period.offset).replace(fold=1) if is_repeat else moment + period.offset

    def __repr__(self) -> str:
        name = "zoneinfo.ZoneInfo" if type(self) is ZoneInfo else type(self).__name__
        return (
            f"{name}.from_file({self._source})" if self.key is None else f"{name}(key={self.key!r})"
        )

    def __str__(self) -> str:
        return repr(self) if self.key is None else self.key

    def __reduce__(self) -> Any:
        return type(self), (self.key,)
