"""What the operations that are written in Python share. The runtime has the rounding."""

from _decimal import Decimal, Settings, count_digits, finish_by, make, signal
from typing import Any

from ._signals import (
    Clamped,
    ConversionSyntax,
    DivisionByZero,
    DivisionImpossible,
    DivisionUndefined,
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

CAUSES = InvalidOperation, ConversionSyntax, DivisionImpossible, DivisionUndefined


def trap(bits: int, cause: int) -> None:
    trapped = [kind for bit, kind in enumerate(SIGNALS) if bits >> bit & 1]
    raise trapped[0]([CAUSES[cause] if kind is InvalidOperation else kind for kind in trapped])


def invalid(context: Settings, cause: Any = InvalidOperation) -> Any:
    signal(context, INVALID, CAUSES.index(cause))
    return make(0, 0, 0, QUIET)


def integer(value: int) -> Any:
    return make(value < 0, abs(value), 0)


def infinity(sign: int) -> Any:
    return make(sign, 0, 0, INFINITE)


def with_sign(number: Decimal, sign: int) -> Any:
    return make(sign, number._coefficient, number._exponent, number._kind)


def adjusted(number: Decimal) -> int:
    """The exponent of the first digit."""
    return number._exponent + count_digits(number._coefficient) - 1


def finish(context: Settings, sign: int, coefficient: int, exponent: int) -> Any:
    """Fits an exact result to the context."""
    return finish_by(context, context.rounding, sign, coefficient, exponent, 0)
