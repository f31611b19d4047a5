"""Time zones, and what the machine knows of its own."""

from time import localtime
from typing import Any

from ._calendar import title
from ._span import DAY, SECOND, span, timedelta
from ._text import format_offset


def checked_offset(offset: Any, source: str) -> Any:
    if offset is not None and not isinstance(offset, timedelta):
        raise TypeError(
            f"tzinfo.{source}() must return None or timedelta, not '{type(offset).__name__}'"
        )
    if offset is not None and not -DAY < offset._length < DAY:
        limits = "-timedelta(hours=24) and timedelta(hours=24)"
        raise ValueError(f"offset must be a timedelta strictly between {limits}, not {offset!r}")
    return offset


def checked_zone(zone: Any) -> Any:
    if zone is not None and not isinstance(zone, tzinfo):
        kind = type(zone).__name__
        raise TypeError(f"tzinfo argument must be None or of a tzinfo subclass, not type '{kind}'")
    return zone


class tzinfo:
    __module__ = "datetime"
    __slots__ = ()

    def utcoffset(self, moment: Any, /) -> Any:
        raise NotImplementedError("a tzinfo subclass must implement utcoffset()")

    def dst(self, moment: Any, /) -> Any:
        raise NotImplementedError("a tzinfo subclass must implement dst()")

    def tzname(self, moment: Any, /) -> Any:
        raise NotImplementedError("a tzinfo subclass must implement tzname()")

    def fromutc(self, moment: Any, /) -> Any:
        self._check_own(moment)
        offset, saving = moment.utcoffset(), moment.dst()
        if offset is None or saving is None:
            method = "utcoffset" if offset is None else "dst"
            raise ValueError(f"fromutc: non-None {method}() result required")
        standard = moment + (offset - saving)
        return standard + standard.dst()

    def _check_own(self, moment: Any) -> None:
        if not hasattr(moment, "astimezone"):
            raise TypeError("fromutc: argument must be a datetime")
        if moment.tzinfo is not self:
            raise ValueError("fromutc: dt.tzinfo is not self")


class timezone(tzinfo):
    __module__ = "datetime"
    __slots__ = ("_offset", "_name")
    _offset: timedelta
    _name: Any

    def __new__(cls, offset: Any, name: Any = ...) -> Any:
        if not isinstance(offset, timedelta):
            raise TypeError(
                f"timezone() argument 1 must be datetime.timedelta, not {type(offset).__name__}"
            )
        if name is not ... and not isinstance(name, str):
            kind = "None" if name is None else type(name).__name__
            raise TypeError(f"timezone() argument 2 must be str, not {kind}")
        if name is ... and not offset:
            return UTC
        return _fixed(checked_offset(offset, "utcoffset"), None if name is ... else name)

    def utcoffset(self, moment: Any, /) -> Any:
        return self._offset

    def dst(self, moment: Any, /) -> None:
        return None

    def tzname(self, moment: Any, /) -> str:
        return str(self)

    def fromutc(self, moment: Any, /) -> Any:
        self._check_own(moment)
        return moment + self._offset

    def __str__(self) -> str:
        if self._name is not None:
            return self._name
        return "UTC" + format_offset(self._offset, ":") if self._offset else "UTC"

    def __repr__(self) -> str:
        if self is UTC:
            return "datetime.timezone.utc"
        return f"{title(self)}({', '.join(map(repr, self.__reduce__()[1]))})"

    def __eq__(self, other: object) -> bool:
        return self._offset == other._offset if isinstance(other, timezone) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._offset)

    def __reduce__(self) -> Any:
        return timezone, (self._offset,) if self._name is None else (self._offset, self._name)


def _fixed(offset: timedelta, name: str | None) -> Any:
    zone = object.__new__(timezone)
    zone._offset, zone._name = offset, name
    return zone


UTC = timezone.utc = _fixed(span(0), None)
timezone.min = _fixed(span(60 * SECOND - DAY), None)
timezone.max = _fixed(span(DAY - 60 * SECOND), None)

# The functions below count seconds from 1970: `instant` in UTC, and `wall` on the local clock.


def local_zone(instant: int) -> Any:
    local = localtime(instant)
    return timezone(span(local.tm_gmtoff * SECOND), local.tm_zone)


def wall_clock(instant: int) -> int:
    return instant + localtime(instant).tm_gmtoff


def instant_of(wall: int, fold: int) -> int:
    """Near a change of offset, fold 0 goes by the offset before it and fold 1 by the one after."""
    before, after = (wall - (wall_clock(near) - near) for near in (wall - 86_400, wall + 86_400))
    wanted, other = (after, before) if fold else (before, after)
    is_misread = wanted != other and wall_clock(wanted) != wall and wall_clock(other) == wall
    return other if is_misread else wanted
