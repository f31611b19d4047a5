"""Times of day, alone and on a date."""

from time import struct_time, time_ns
from typing import Any

from . import _text
from ._calendar import (
    MAXYEAR,
    MINYEAR,
    UNIX_EPOCH_DAY,
    Ordered,
    checked,
    from_ordinal,
    title,
    to_ordinal,
)
from ._date import KEEP, date, shifted
from ._span import DAY, SECOND, span, timedelta
from ._text import pair
from ._zone import UTC, checked_offset, checked_zone, instant_of, local_zone, timezone, wall_clock


class _Clock(Ordered):
    """What `time` and `datetime` share."""

    __slots__ = ()
    _hour: int
    _minute: int
    _second: int
    _microsecond: int
    _tzinfo: Any
    _fold: int

    def _set_clock(
        self: Any, hour: int, minute: int, second: int, microsecond: int, zone: Any, fold: int
    ) -> None:
        self._hour = checked("hour", hour, 0, 23)
        self._minute = checked("minute", minute, 0, 59)
        self._second = checked("second", second, 0, 59)
        self._microsecond = checked("microsecond", microsecond, 0, 999_999)
        if fold != 0 and fold != 1:
            raise ValueError(f"fold must be either 0 or 1, not {fold}")
        self._tzinfo, self._fold = checked_zone(zone), int(fold)

    def _clock_with(self, *changes: Any) -> list[Any]:
        """The hour, minute, second, microsecond, zone and fold, with those given replaced."""
        own = self._hour, self._minute, self._second, self._microsecond, self._tzinfo, self._fold
        return [old if new is KEEP else new for old, new in zip(own, changes + (KEEP,) * 6)]

    @property
    def hour(self) -> int:
        return self._hour

    @property
    def minute(self) -> int:
        return self._minute

    @property
    def second(self) -> int:
        return self._second

    @property
    def microsecond(self) -> int:
        return self._microsecond

    @property
    def tzinfo(self) -> Any:
        return self._tzinfo

    @property
    def fold(self) -> int:
        return self._fold

    def _seconds(self) -> int:
        """The whole seconds on the wall clock: since midnight, or with a date since 1970."""
        return (self._hour * 60 + self._minute) * 60 + self._second

    def _for_zone(self) -> Any:
        return self if isinstance(self, date) else None

    def utcoffset(self) -> Any:
        zone = self._tzinfo
        return (
            None if zone is None else checked_offset(zone.utcoffset(self._for_zone()), "utcoffset")
        )

    def dst(self) -> Any:
        zone = self._tzinfo
        return None if zone is None else checked_offset(zone.dst(self._for_zone()), "dst")

    def tzname(self) -> str | None:
        name = None if self._tzinfo is None else self._tzinfo.tzname(self._for_zone())
        if name is not None and not isinstance(name, str):
            raise TypeError(
                f"tzinfo.tzname() must return None or a string, not '{type(name).__name__}'"
            )
        return name

    def _is_peer(self, other: Any) -> bool:
        return isinstance(other, _Clock) and isinstance(other, date) == isinstance(self, date)

    def _minus(self, other: Any) -> int | None:
        """In microseconds, or None if only one of the two knows its offset."""
        wall = (
            (self._seconds() - other._seconds()) * SECOND + self._microsecond - other._microsecond
        )
        if self._tzinfo is other._tzinfo:
            return wall
        mine, theirs = self.utcoffset(), other.utcoffset()
        if mine is None or theirs is None:
            return wall if mine is theirs else None
        return wall - mine._length + theirs._length

    def _compare(self, other: Any) -> Any:
        if not self._is_peer(other):
            return None
        difference = self._minus(other)
        if difference is None:
            kind = "datetimes" if isinstance(self, date) else "times"
            raise TypeError(f"can't compare offset-naive and offset-aware {kind}")
        return difference

    def _depends_on_fold(self: Any) -> bool:
        return self.utcoffset() != self.replace(fold=1 - self._fold).utcoffset()

    def __eq__(self, other: Any) -> bool:
        if not self._is_peer(other):
            return NotImplemented
        if self._minus(other) != 0:
            return False
        # A hash ignores the fold, so a time that it would move equals none in another zone.
        return self._tzinfo is other._tzinfo or not (
            self._depends_on_fold() or other._depends_on_fold()
        )

    def __hash__(self: Any) -> int:
        offset = (self.replace(fold=0) if self._fold else self).utcoffset()
        fraction = self._microsecond - (0 if offset is None else offset._length)
        return (self._seconds() + fraction // SECOND) ^ fraction % SECOND << 24

    def _repr(self, *day: int) -> str:
        numbers = [*day, self._hour, self._minute]
        if self._second or self._microsecond:
            numbers += [self._second, self._microsecond] if self._microsecond else [self._second]
        named = [f"tzinfo={self._tzinfo!r}"] * (self._tzinfo is not None)
        if self._fold:
            named.insert(0 if day else 1, "fold=1")
        return f"{title(self)}({', '.join([*map(str, numbers), *named])})"

    def __setstate__(self: Any, fold: int) -> None:
        self._fold = fold


def _zone_at(offset: int | None, name: str | None = None) -> Any:
    if offset is None:
        return None
    return timezone(span(offset), name) if name else timezone(span(offset))


def _parsed(text: str, format: str) -> tuple[Any, Any]:
    from _strptime import parse

    found = parse(text, format)
    return found.day(), (*found.clock(), _zone_at(found.offset, found.zone))


def _is_end_of_day(clock: list[int]) -> bool:
    if clock[0] == 24 and any(clock[1:]):
        raise ValueError("minute, second, and microsecond must be 0 when hour is 24")
    return clock[0] == 24


class time(_Clock):
    __module__ = "datetime"
    __slots__ = ("_hour", "_minute", "_second", "_microsecond", "_tzinfo", "_fold")

    def __new__(
        cls,
        hour: int = 0,
        minute: int = 0,
        second: int = 0,
        microsecond: int = 0,
        tzinfo: Any = None,
        *,
        fold: int = 0,
    ) -> Any:
        self = object.__new__(cls)
        self._set_clock(hour, minute, second, microsecond, tzinfo, fold)
        return self

    @classmethod
    def fromisoformat(cls, text: str, /) -> Any:
        clock, offset = _text.parse(text, _text.read_time)
        hour, minute, second, microsecond = [0] * 4 if _is_end_of_day(clock) else clock
        return cls(hour, minute, second, microsecond, _zone_at(offset))

    @classmethod
    def strptime(cls, text: str, format: str, /) -> Any:
        return cls(*_parsed(text, format)[1])

    def replace(
        self,
        hour: int = KEEP,
        minute: int = KEEP,
        second: int = KEEP,
        microsecond: int = KEEP,
        tzinfo: Any = KEEP,
        *,
        fold: int = KEEP,
    ) -> Any:
        *clock, fold = self._clock_with(hour, minute, second, microsecond, tzinfo, fold)
        return type(self)(*clock, fold=fold)

    __replace__ = replace

    def isoformat(self, timespec: str = "auto") -> str:
        return _text.format_clock(self, timespec)

    def strftime(self, format: str) -> str:
        fields = 1900, 1, 1, self._hour, self._minute, self._second, 0, 1, -1
        return _text.strftime(format, fields, self)

    def __format__(self, format: str) -> str:
        return self.strftime(format) if format else str(self)

    def __str__(self) -> str:
        return self.isoformat()

    def __repr__(self) -> str:
        return self._repr()

    def __reduce__(self) -> Any:
        return type(self), tuple(self._clock_with()[:5]), self._fold or None


# Inside `datetime`, methods have these names.
_date = date
_time = time


class datetime(_Clock, date):
    __module__ = "datetime"
    __slots__ = ("_hour", "_minute", "_second", "_microsecond", "_tzinfo", "_fold")
    _has_clock = True

    def __new__(
        cls,
        year: int,
        month: int,
        day: int,
        hour: int = 0,
        minute: int = 0,
        second: int = 0,
        microsecond: int = 0,
        tzinfo: Any = None,
        *,
        fold: int = 0,
    ) -> Any:
        self = object.__new__(cls)
        self._set_day(year, month, day)
        self._set_clock(hour, minute, second, microsecond, tzinfo, fold)
        return self

    @classmethod
    def _on(cls, year: int, month: int, day: int, seconds: int, fraction: int, zone: Any) -> Any:
        hour, minute = seconds // 3600 % 24, seconds // 60 % 60
        return cls(year, month, day, hour, minute, seconds % 60, fraction, zone)

    @classmethod
    def _at(cls, instant: int, fraction: int, zone: Any) -> Any:
        wall = wall_clock(instant) if checked_zone(zone) is None else instant
        year, month, day = from_ordinal(wall // 86_400 + UNIX_EPOCH_DAY)
        moment = cls._on(year, month, day, wall, fraction, zone)
        if zone is not None:
            return zone.fromutc(moment)
        # Only a clock that has been put back shows a time twice.
        was_put_back = wall_clock(instant - 86_400) + 86_400 > wall
        return moment.replace(fold=1) if was_put_back and instant_of(wall, 0) != instant else moment

    @classmethod
    def now(cls, tz: Any = None) -> Any:
        return cls._at(*divmod(time_ns() // 1000, SECOND), tz)

    @classmethod
    def utcnow(cls) -> Any:
        return cls.now(UTC).replace(tzinfo=None)

    @classmethod
    def fromtimestamp(cls, timestamp: float, tz: Any = None) -> Any:
        if timestamp != timestamp:
            raise ValueError("Invalid value NaN (not a number)")
        if not isinstance(timestamp, (int, float)):
            kind = type(timestamp).__name__
            raise TypeError(f"'{kind}' object cannot be interpreted as an integer or float")
        if not abs(timestamp) < 2**63:
            raise OverflowError("timestamp out of range for platform time_t")
        carry, fraction = divmod(round((timestamp - int(timestamp)) * SECOND), SECOND)
        return cls._at(int(timestamp) + carry, fraction, tz)

    @classmethod
    def utcfromtimestamp(cls, timestamp: float, /) -> Any:
        return cls.fromtimestamp(timestamp, UTC).replace(tzinfo=None)

    @classmethod
    def combine(cls, date: _date, time: _time, tzinfo: Any = KEEP) -> Any:
        for place, value, kind in (1, date, _date), (2, time, _time):
            if not isinstance(value, kind):
                raise TypeError(
                    f"combine() argument {place} must be datetime.{kind.__name__}, not {title(value)}"
                )
        *clock, fold = time._clock_with(KEEP, KEEP, KEEP, KEEP, tzinfo)
        return cls._folded(fold, date._year, date._month, date._day, *clock)

    @classmethod
    def _folded(cls, fold: int, *fields: Any) -> Any:
        """A subclass's constructor need not know of folds until it meets one."""
        return cls(*fields, fold=fold) if fold else cls(*fields)

    @classmethod
    def fromisoformat(cls, text: str, /) -> Any:
        if _text.is_usual(text):
            year, month, day = 100 * pair(text, 0) + pair(text, 2), pair(text, 5), pair(text, 8)
            return cls(year, month, day, pair(text, 11), pair(text, 14), pair(text, 17))
        (year, month, day), clock, offset = _text.parse(text, _text.read_moment)
        if _is_end_of_day(clock):
            return cls(year, month, day, 0, 0, 0, 0, _zone_at(offset)) + span(DAY)
        return cls(year, month, day, clock[0], clock[1], clock[2], clock[3], _zone_at(offset))

    @classmethod
    def strptime(cls, text: str, format: str, /) -> Any:
        day, clock = _parsed(text, format)
        return cls(*day, *clock)

    def replace(
        self,
        year: int = KEEP,
        month: int = KEEP,
        day: int = KEEP,
        hour: int = KEEP,
        minute: int = KEEP,
        second: int = KEEP,
        microsecond: int = KEEP,
        tzinfo: Any = KEEP,
        *,
        fold: int = KEEP,
    ) -> Any:
        *clock, fold = self._clock_with(hour, minute, second, microsecond, tzinfo, fold)
        return self._folded(fold, *self._day_with(year, month, day), *clock)

    __replace__ = replace

    def date(self) -> _date:
        return _date(self._year, self._month, self._day)

    def time(self) -> _time:
        return _time(self._hour, self._minute, self._second, self._microsecond, fold=self._fold)

    def timetz(self) -> _time:
        return self.time().replace(tzinfo=self._tzinfo)

    def _seconds(self) -> int:
        return (self.toordinal() - UNIX_EPOCH_DAY) * 86_400 + _Clock._seconds(self)

    def _fields(self) -> Any:
        saving = self.dst()
        flag = -1 if saving is None else int(bool(saving))
        return self._fields_at(self._hour, self._minute, self._second, flag)

    def utctimetuple(self) -> struct_time:
        utc = self - (self.utcoffset() or span(0))
        return struct_time(utc._fields_at(utc._hour, utc._minute, utc._second, 0))

    def _offset_or_local(self) -> timedelta:
        offset = self.utcoffset()
        if offset is None:
            return span((self._seconds() - instant_of(self._seconds(), self._fold)) * SECOND)
        return offset

    def timestamp(self) -> float:
        offset = self._offset_or_local()._length
        if self._tzinfo is None:
            return self._seconds() - offset // SECOND + self._microsecond / SECOND
        return (self._seconds() * SECOND + self._microsecond - offset) / SECOND

    def astimezone(self, tz: Any = None) -> Any:
        if checked_zone(tz) is not None and tz is self._tzinfo:
            return self
        utc = self - self._offset_or_local()
        zone = local_zone(utc._seconds()) if tz is None else tz
        return zone.fromutc(utc.replace(tzinfo=zone))

    def isoformat(self, sep: str = "T", timespec: str = "auto") -> str:
        if not isinstance(sep, str) or len(sep) != 1:
            raise TypeError("isoformat() argument 1 must be a unicode character")
        return _date.isoformat(self) + sep + _text.format_clock(self, timespec)

    def __str__(self) -> str:
        return self.isoformat(" ")

    def __repr__(self) -> str:
        return self._repr(self._year, self._month, self._day)

    def __add__(self, other: Any) -> Any:
        return self._later(other._length) if isinstance(other, timedelta) else NotImplemented

    __radd__ = __add__

    def _later(self, microseconds: int) -> Any:
        microseconds += self._microsecond
        seconds = _Clock._seconds(self) + microseconds // SECOND
        year, month, day = self._year, self._month, self._day + seconds // 86_400
        if not 1 <= day <= 28:
            year, month, day = shifted(to_ordinal(year, month, day))
        return self._on(year, month, day, seconds, microseconds % SECOND, self._tzinfo)

    def __sub__(self, other: Any) -> Any:
        if isinstance(other, timedelta):
            return self._later(-other._length)
        if not isinstance(other, datetime):
            return NotImplemented
        difference = self._minus(other)
        if difference is None:
            raise TypeError("can't subtract offset-naive and offset-aware datetimes")
        return span(difference)

    def __reduce__(self) -> Any:
        fields = self._year, self._month, self._day, *self._clock_with()[:5]
        return type(self), fields, self._fold or None


time.min, time.max = time(), time(23, 59, 59, 999_999)
datetime.min, datetime.max = datetime(MINYEAR, 1, 1), datetime(MAXYEAR, 12, 31, 23, 59, 59, 999_999)
time.resolution = datetime.resolution = span(1)
