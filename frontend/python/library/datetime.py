"""Dates, times and the differences between them. The runtime has the classes' common methods."""

from _datetime import date, datetime, time, timedelta, timezone, tzinfo
from time import struct_time
from typing import Any

import _runtime

__all__ = [
    "date", "datetime", "time", "timedelta", "timezone", "tzinfo", "MINYEAR", "MAXYEAR", "UTC",
]  # fmt: skip

MINYEAR = 1
MAXYEAR = 9999
UTC = timezone(timedelta(0))


class _IsoCalendarDate(tuple[int, ...]):
    __qualname__ = "IsoCalendarDate"
    __slots__ = ()
    year = property(lambda self: self[0])
    week = property(lambda self: self[1])
    weekday = property(lambda self: self[2])

    def __repr__(self) -> str:
        return f"datetime.IsoCalendarDate(year={self[0]}, week={self[1]}, weekday={self[2]})"


def _parsed(text: str, format: str) -> Any:
    from _strptime import parse

    return parse(text, format)


def _reduce(self: Any, *fields: Any) -> Any:
    """A subclass's constructor need not know of folds until it meets one."""
    fields += self.hour, self.minute, self.second, self.microsecond, self.tzinfo
    if self.fold:
        return _with_fold, (type(self), *fields), self.__getstate__()
    return type(self), fields, self.__getstate__()


def _with_fold(cls: Any, *fields: Any) -> Any:
    return cls(*fields, fold=1)


class _Span:
    min = timedelta(-999_999_999)
    max = timedelta(999_999_999, 86_399, 999_999)
    resolution = timedelta(0, 0, 1)

    def __reduce__(self: Any) -> Any:
        return type(self), (self.days, self.seconds, self.microseconds), self.__getstate__()


class _Date:
    min = date(MINYEAR, 1, 1)
    max = date(MAXYEAR, 12, 31)
    resolution = timedelta(1)

    @classmethod
    def strptime(cls: Any, text: str, format: str, /) -> Any:
        return cls(*_parsed(text, format).day())

    def isocalendar(self) -> _IsoCalendarDate:
        return _IsoCalendarDate(self._iso_week)

    def timetuple(self) -> struct_time:
        return struct_time((*self._fields, -1))

    def ctime(self: Any) -> str:
        return date.strftime(self, f"%a %b {self.day:2} %H:%M:%S %Y")

    def __replace__(self, /, **changes: Any) -> Any:
        return self.replace(**changes)

    def __reduce__(self) -> Any:
        return type(self), (self.year, self.month, self.day), self.__getstate__()


class _Time:
    min = time()
    max = time(23, 59, 59, 999_999)
    resolution = timedelta(0, 0, 1)

    @classmethod
    def strptime(cls: Any, text: str, format: str, /) -> Any:
        found = _parsed(text, format)
        return cls(*found.clock(), found.tzinfo())

    def __replace__(self, /, **changes: Any) -> Any:
        return self.replace(**changes)

    def __reduce__(self) -> Any:
        return _reduce(self)


class _Moment:
    min = datetime(MINYEAR, 1, 1)
    max = datetime(MAXYEAR, 12, 31, 23, 59, 59, 999_999)
    resolution = timedelta(0, 0, 1)

    @classmethod
    def strptime(cls: Any, text: str, format: str, /) -> Any:
        found = _parsed(text, format)
        return cls(*found.day(), *found.clock(), found.tzinfo())

    @classmethod
    def utcnow(cls) -> Any:
        return cls.now(UTC).replace(tzinfo=None)

    @classmethod
    def utcfromtimestamp(cls, timestamp: float, /) -> Any:
        return cls.fromtimestamp(timestamp, UTC).replace(tzinfo=None)

    def timetuple(self) -> struct_time:
        saving = self.dst()
        return struct_time((*self._fields, -1 if saving is None else int(bool(saving))))

    def utctimetuple(self: Any) -> struct_time:
        return struct_time((*(self - (self.utcoffset() or timedelta(0)))._fields, 0))

    def __reduce__(self) -> Any:
        return _reduce(self, self.year, self.month, self.day)


def _check_own(zone: Any, moment: Any) -> None:
    if not isinstance(moment, datetime):
        raise TypeError("fromutc: argument must be a datetime")
    if moment.tzinfo is not zone:
        raise ValueError("fromutc: dt.tzinfo is not self")


class _Zone:
    def utcoffset(self, moment: Any, /) -> Any:
        raise NotImplementedError("a tzinfo subclass must implement utcoffset()")

    def dst(self, moment: Any, /) -> Any:
        raise NotImplementedError("a tzinfo subclass must implement dst()")

    def tzname(self, moment: Any, /) -> Any:
        raise NotImplementedError("a tzinfo subclass must implement tzname()")

    def fromutc(self, moment: Any, /) -> Any:
        _check_own(self, moment)
        offset, saving = moment.utcoffset(), moment.dst()
        if offset is None or saving is None:
            method = "utcoffset" if offset is None else "dst"
            raise ValueError(f"fromutc: non-None {method}() result required")
        standard = moment + (offset - saving)
        if (saving := standard.dst()) is None:
            raise ValueError("fromutc: tz.dst() gave inconsistent results; cannot convert")
        return standard + saving

    def __reduce__(self) -> Any:
        return type(self), getattr(self, "__getinitargs__", tuple)(), self.__getstate__()


class _FixedZone:
    utc = UTC
    min = timezone(timedelta(hours=-23, minutes=-59))
    max = timezone(timedelta(hours=23, minutes=59))

    def fromutc(self, moment: Any, /) -> Any:
        _check_own(self, moment)
        return moment + self.utcoffset(None)


# The runtime calls these on a zone or a subclass.
__keep__ = "utcoffset", "dst", "tzname", "fromutc", "fromtimestamp", "isoformat", "strftime"

_runtime.extend(timedelta, _Span)
_runtime.extend(date, _Date)
_runtime.extend(time, _Time)
_runtime.extend(datetime, _Moment)
_runtime.extend(tzinfo, _Zone)
_runtime.extend(timezone, _FixedZone)
