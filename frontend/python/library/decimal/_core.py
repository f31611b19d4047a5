"""The parts of a number and of a context, and the rounding that every operation ends with."""

import decimal
from typing import Any

from _exact import count_digits, power_of_ten

from ._signals import (
    ROUND_05UP,
    ROUND_CEILING,
    ROUND_DOWN,
    ROUND_FLOOR,
    ROUND_HALF_DOWN,
    ROUND_HALF_EVEN,
    ROUND_HALF_UP,
    ROUND_UP,
    Clamped,
    DivisionByZero,
    FloatOperation,
    Inexact,
    InvalidOperation,
    Overflow,
    Rounded,
    Subnormal,
    Underflow,
)

FINITE, INFINITE, QUIET, SIGNALING = 0, 1, 2, 3

# Flags and traps are sets of these bits, in the order in which one is chosen to be raised.
SIGNALS = (
    InvalidOperation,
    FloatOperation,
    DivisionByZero,
    Overflow,
    Underflow,
    Subnormal,
    Inexact,
    Rounded,
    Clamped,
)
INVALID, FLOAT_OPERATION, DIVISION_BY_ZERO, OVERFLOW, UNDERFLOW = 1, 2, 4, 8, 16
SUBNORMAL, INEXACT, ROUNDED, CLAMPED = 32, 64, 128, 256


class Number:
    """A NaN's coefficient is its payload."""

    __slots__ = ("_sign", "_coefficient", "_exponent", "_kind")
    _sign: int
    _coefficient: int
    _exponent: int
    _kind: int


class Settings:
    __slots__ = ("_prec", "_rounding", "_emin", "_emax", "_capitals", "_clamp", "_flags", "_traps")
    _prec: int
    _rounding: str
    _emin: int
    _emax: int
    _capitals: int
    _clamp: int
    _flags: int
    _traps: int

    def _take(self, model: Settings) -> None:
        self._prec, self._rounding = model._prec, model._rounding
        self._emin, self._emax = model._emin, model._emax
        self._capitals, self._clamp = model._capitals, model._clamp
        self._flags, self._traps = model._flags, model._traps

    def Etiny(self) -> int:
        return self._emin - self._prec + 1

    def Etop(self) -> int:
        return self._emax - self._prec + 1


class Current:
    """Holds the context in force, once anything has asked for it."""

    context: Any = None


current = Current()


def settings(context: Any = None) -> Any:
    if context is None:
        if current.context is None:
            decimal.setcontext(decimal.DefaultContext)
        return current.context
    if not isinstance(context, Settings):
        raise TypeError("optional argument must be a context")
    return context


def check_rounding(rounding: Any) -> str:
    halves = (ROUND_HALF_EVEN, ROUND_HALF_UP, ROUND_HALF_DOWN)
    if rounding not in halves and rounding not in (
        ROUND_DOWN,
        ROUND_UP,
        ROUND_CEILING,
        ROUND_FLOOR,
        ROUND_05UP,
    ):
        raise TypeError(
            "valid values for rounding are:\n  [ROUND_CEILING, ROUND_FLOOR, ROUND_UP, ROUND_DOWN,\n"
            "   ROUND_HALF_UP, ROUND_HALF_DOWN, ROUND_HALF_EVEN,\n   ROUND_05UP]"
        )
    return rounding


def make(sign: int, coefficient: int, exponent: int, kind: int = FINITE) -> Any:
    number: Any = object.__new__(decimal.Decimal)
    number._sign = sign
    number._coefficient = coefficient
    number._exponent = exponent
    number._kind = kind
    return number


def integer(value: int) -> Any:
    return make(1, -value, 0) if value < 0 else make(0, +value, 0)


def infinity(sign: int) -> Any:
    return make(sign, 0, 0, INFINITE)


def with_sign(number: Number, sign: int) -> Any:
    return make(sign, number._coefficient, number._exponent, number._kind)


def operand(value: Any) -> Any:
    if isinstance(value, Number):
        return value
    if isinstance(value, int):
        return integer(value)
    raise TypeError(f"conversion from {type(value).__name__} to Decimal is not supported")


def is_zero(number: Number) -> bool:
    return not number._coefficient and number._kind == FINITE


def adjusted(number: Number) -> int:
    """The exponent of the first digit."""
    return number._exponent + count_digits(number._coefficient) - 1


def signal(context: Settings, status: int, cause: Any = InvalidOperation) -> None:
    context._flags |= status
    if status & context._traps:
        trapped = [kind for bit, kind in enumerate(SIGNALS) if (status & context._traps) >> bit & 1]
        raise trapped[0]([cause if kind is InvalidOperation else kind for kind in trapped])


def invalid(context: Settings, cause: Any = InvalidOperation) -> Any:
    signal(context, INVALID, cause)
    return make(0, 0, 0, QUIET)


def propagate(context: Settings, *operands: Number) -> Any:
    """The NaN that the operands give, or `None`."""
    worst = max([number._kind for number in operands])
    if worst < QUIET:
        return None
    if worst == SIGNALING:
        signal(context, INVALID)
    return quiet(context, next(number for number in operands if number._kind == worst))


def quiet(context: Settings, number: Number) -> Any:
    payload, room = number._coefficient, context._prec - context._clamp
    if count_digits(payload) > room:
        payload %= power_of_ten(room)
    return make(number._sign, payload, 0, QUIET)


def drop_digits(sign: int, coefficient: int, count: int, rounding: str) -> tuple[int, bool]:
    """The coefficient rounded to `count` fewer digits, and whether that lost anything."""
    unit = power_of_ten(min(count, coefficient.bit_length() + 1))
    kept = coefficient // unit
    lost = coefficient - kept * unit
    if not lost:
        return kept, False
    if rounding == ROUND_HALF_EVEN:
        is_raised = 2 * lost + (kept & 1) > unit
    elif rounding == ROUND_HALF_UP:
        is_raised = 2 * lost >= unit
    elif rounding == ROUND_HALF_DOWN:
        is_raised = 2 * lost > unit
    elif rounding == ROUND_05UP:
        is_raised = kept % 5 == 0
    else:
        is_raised = rounding == ROUND_UP or rounding == (ROUND_FLOOR if sign else ROUND_CEILING)
    return kept + 1 if is_raised else kept, True


def rescale(number: Number, exponent: int, rounding: str) -> tuple[int, bool]:
    """The coefficient for another exponent, and whether that lost anything."""
    spare = number._exponent - exponent
    if spare < 0:
        return drop_digits(number._sign, number._coefficient, -spare, rounding)
    return number._coefficient and number._coefficient * power_of_ten(spare), False


def strip_zeros(coefficient: int, exponent: int, limit: int) -> tuple[int, int]:
    """Raises the exponent toward `limit` for as long as the value stays the same."""
    for step in (256, 16, 4, 1):
        while exponent + step <= limit and coefficient and not coefficient % power_of_ten(step):
            coefficient, exponent = coefficient // power_of_ten(step), exponent + step
    return coefficient, exponent


def finish(context: Settings, sign: int, coefficient: int, exponent: int) -> Any:
    """Fits an exact result to the context. An inexact one is passed with a spare digit of 1."""
    precision = context._prec
    fits = precision < 80 and coefficient < power_of_ten(precision)
    if fits and context._emin <= exponent <= context._emax - precision:
        return make(sign, coefficient, exponent)
    return finish_by(context, context._rounding, sign, coefficient, exponent, 0)


def finish_by(
    context: Settings, rounding: str, sign: int, coefficient: int, exponent: int, status: int
) -> Any:
    highest = context.Etop() if context._clamp else context._emax
    if not coefficient:
        bounded = min(max(exponent, context.Etiny()), highest)
        signal(context, status if bounded == exponent else status | CLAMPED)
        return make(sign, 0, bounded)
    first = exponent + count_digits(coefficient) - 1
    least = max(first, context._emin) - context._prec + 1
    if first < context._emin:
        status |= SUBNORMAL
    if exponent < least:
        coefficient, is_inexact = drop_digits(sign, coefficient, least - exponent, rounding)
        exponent = least
        status |= ROUNDED | (INEXACT if is_inexact else 0) | (0 if coefficient else CLAMPED)
        if coefficient == power_of_ten(context._prec):
            coefficient, exponent, first = coefficient // 10, exponent + 1, first + 1
    if status & SUBNORMAL and status & INEXACT:
        status |= UNDERFLOW
    if first > context._emax:
        signal(context, status | OVERFLOW | INEXACT | ROUNDED)
        rounds_away = drop_digits(sign, 99, 1, rounding)[0] == 10
        return infinity(sign) if rounds_away else largest(context, sign)
    if exponent > highest:
        coefficient, exponent = coefficient * power_of_ten(exponent - highest), highest
        status |= CLAMPED
    signal(context, status)
    return make(sign, coefficient, exponent)


def largest(context: Settings, sign: int) -> Any:
    return make(sign, power_of_ten(context._prec) - 1, context.Etop())


def fit(context: Settings, number: Number) -> Any:
    if number._kind:
        return propagate(context, number) or infinity(number._sign)
    return finish(context, number._sign, number._coefficient, number._exponent)
