"""Durations, each held as a whole number of microseconds."""

from typing import Any

from ._calendar import Ordered, title

SECOND = 1_000_000
DAY = 86_400 * SECOND
MAX_DAYS = 999_999_999


def _nearest(numerator: int, denominator: int) -> int:
    """The quotient, rounded half to even."""
    if denominator < 0:
        numerator, denominator = -numerator, -denominator
    quotient, rest = divmod(2 * numerator + denominator, 2 * denominator)
    return quotient - 1 if rest == 0 and quotient % 2 else quotient


def _total(parts: tuple[tuple[str, Any, int], ...]) -> int:
    """The whole microseconds of each part count exactly, and their fractions are rounded once."""
    total, fractions = 0, 0.0
    for name, count, unit in parts:
        if not isinstance(count, (int, float)):
            raise TypeError(
                f"unsupported type for timedelta {name} component: {type(count).__name__}"
            )
        whole = int(count)
        scaled = (count - whole) * unit
        total += whole * unit + int(scaled)
        fractions += scaled - int(scaled)
    odd = total % 2
    return (
        total - odd + round(fractions + odd) if fractions % 1 == 0.5 else total + round(fractions)
    )


def span(microseconds: int, kind: Any = None) -> Any:
    if not -MAX_DAYS <= microseconds // DAY <= MAX_DAYS:
        raise OverflowError(f"days={microseconds // DAY}; must have magnitude <= {MAX_DAYS}")
    result = object.__new__(kind or timedelta)
    result._length = microseconds
    return result


class timedelta(Ordered):
    __module__ = "datetime"
    __slots__ = ("_length",)
    _length: int

    def __new__(
        cls,
        days: Any = 0,
        seconds: Any = 0,
        microseconds: Any = 0,
        milliseconds: Any = 0,
        minutes: Any = 0,
        hours: Any = 0,
        weeks: Any = 0,
    ) -> Any:
        long = type(weeks) is type(days) is type(hours) is type(minutes) is int
        if long and type(seconds) is type(milliseconds) is type(microseconds) is int:
            seconds += (((weeks * 7 + days) * 24 + hours) * 60 + minutes) * 60
            return span(seconds * SECOND + milliseconds * 1000 + microseconds, cls)
        parts = (
            ("microseconds", microseconds, 1),
            ("milliseconds", milliseconds, 1000),
            ("seconds", seconds, SECOND),
            ("minutes", minutes, 60 * SECOND),
            ("hours", hours, 3600 * SECOND),
            ("days", days, DAY),
            ("weeks", weeks, 7 * DAY),
        )
        return span(_total(parts), cls)

    @property
    def days(self) -> int:
        return self._length // DAY

    @property
    def seconds(self) -> int:
        return self._length % DAY // SECOND

    @property
    def microseconds(self) -> int:
        return self._length % SECOND

    def total_seconds(self) -> float:
        return self._length / SECOND

    def __repr__(self) -> str:
        fields = ("days", self.days), ("seconds", self.seconds), ("microseconds", self.microseconds)
        return f"{title(self)}({', '.join(f'{name}={n}' for name, n in fields if n) or 0})"

    def __str__(self) -> str:
        days, seconds, fraction = self.days, self.seconds, self.microseconds
        text = f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}"
        if fraction:
            text += f".{fraction:06}"
        return f"{days} day{'s' * (abs(days) != 1)}, {text}" if days else text

    def __add__(self, other: Any) -> Any:
        return (
            span(self._length + other._length) if isinstance(other, timedelta) else NotImplemented
        )

    __radd__ = __add__

    def __sub__(self, other: Any) -> Any:
        return (
            span(self._length - other._length) if isinstance(other, timedelta) else NotImplemented
        )

    def __neg__(self) -> Any:
        return span(-self._length)

    def __pos__(self) -> Any:
        return span(self._length)

    def __abs__(self) -> Any:
        return span(abs(self._length))

    def __mul__(self, factor: Any) -> Any:
        if isinstance(factor, float):
            numerator, denominator = factor.as_integer_ratio()
            return span(_nearest(self._length * numerator, denominator))
        return span(self._length * factor) if isinstance(factor, int) else NotImplemented

    __rmul__ = __mul__

    def __truediv__(self, divisor: Any) -> Any:
        if isinstance(divisor, timedelta):
            return self._length / divisor._length
        if not isinstance(divisor, (int, float)):
            return NotImplemented
        numerator, denominator = divisor.as_integer_ratio()
        return span(_nearest(self._length * denominator, numerator))

    def __floordiv__(self, divisor: Any) -> Any:
        if isinstance(divisor, timedelta):
            return self._length // divisor._length
        return span(self._length // divisor) if isinstance(divisor, int) else NotImplemented

    def __mod__(self, other: Any) -> Any:
        return (
            span(self._length % other._length) if isinstance(other, timedelta) else NotImplemented
        )

    def __divmod__(self, other: Any) -> Any:
        return (self // other, self % other) if isinstance(other, timedelta) else NotImplemented

    def _compare(self, other: Any) -> Any:
        return self._length - other._length if isinstance(other, timedelta) else None

    def __eq__(self, other: object) -> bool:
        return self._length == other._length if isinstance(other, timedelta) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._length)

    def __bool__(self) -> bool:
        return self._length != 0

    def __reduce__(self) -> Any:
        return type(self), (self.days, self.seconds, self.microseconds)


timedelta.min = span(-MAX_DAYS * DAY)
timedelta.max = span((MAX_DAYS + 1) * DAY - 1)
timedelta.resolution = span(1)
