"""The rarer methods of `Decimal`, and its conversions."""

import numbers
from _decimal import (
    Decimal,
    Settings,
    compare,
    make,
    operand,
    parse,
    propagate,
    rescale,
    settings,
    signal,
)
from math import copysign, gcd, isfinite
from typing import Any, NamedTuple

import _runtime
from _exact import from_digits, power_of_ten

from . import _arithmetic as arithmetic
from . import _digits as digitwise
from . import _powers as powers
from ._core import (
    FLOAT_OPERATION,
    INVALID,
    QUIET,
    SIGNALING,
    adjusted,
    infinity,
    integer,
    with_sign,
)
from ._signals import ROUND_DOWN


class DecimalTuple(NamedTuple):
    sign: int
    digits: tuple[int, ...]
    exponent: int | str


class _Methods:
    @classmethod
    def from_float(cls, f: Any, /) -> Any:
        if not isinstance(f, (int, float)):
            raise TypeError("argument must be int or float")
        return cls.from_number(f)

    @classmethod
    def from_number(cls: Any, number: Any, /) -> Any:
        return cls(_from_float(number) if isinstance(number, float) else operand(number))

    def __complex__(self: Any) -> complex:
        return complex(float(self))

    def as_integer_ratio(self: Any) -> tuple[int, int]:
        if self._kind >= QUIET:
            raise ValueError("cannot convert NaN to integer ratio")
        if self._kind:
            raise OverflowError("cannot convert Infinity to integer ratio")
        top = rescale(self, min(self._exponent, 0), ROUND_DOWN)[0]
        bottom = power_of_ten(max(-self._exponent, 0)) if top else 1
        common = gcd(top, bottom)
        return (-top if self._sign else top) // common, bottom // common

    def as_tuple(self: Any) -> DecimalTuple:
        return tuple.__new__(DecimalTuple, self._parts)

    def __reduce__(self: Any) -> Any:
        return type(self), (str(self),)

    def __copy__(self: Any) -> Any:
        return self

    def __deepcopy__(self: Any, memo: Any) -> Any:
        return self

    def canonical(self: Any) -> Any:
        return self

    def conjugate(self: Any) -> Any:
        return self

    @property
    def real(self: Any) -> Any:
        return self

    @property
    def imag(self: Any) -> Any:
        return integer(0)

    def radix(self: Any) -> Any:
        return integer(10)

    def is_canonical(self: Any) -> bool:
        return True

    def is_qnan(self: Any) -> bool:
        return self._kind == QUIET

    def is_snan(self: Any) -> bool:
        return self._kind == SIGNALING

    def is_normal(self: Any, context: Any = None) -> bool:
        return self.number_class(context).endswith("Normal")

    def is_subnormal(self: Any, context: Any = None) -> bool:
        return self.number_class(context).endswith("Subnormal")

    def number_class(self: Any, context: Any = None) -> str:
        if self._kind >= QUIET:
            return "NaN" if self._kind == QUIET else "sNaN"
        size = "Subnormal" if adjusted(self) < settings(context)._emin else "Normal"
        return "+-"[self._sign] + (
            "Infinity" if self._kind else size if self._coefficient else "Zero"
        )

    def same_quantum(self: Any, other: Any, context: Any = None) -> bool:
        other = operand(other)
        return (
            min(self._kind, QUIET) == min(other._kind, QUIET) and self._exponent == other._exponent
        )

    def __pow__(self: Any, other: Any, modulo: Any = None) -> Any:
        if not all(isinstance(it, (Decimal, int)) for it in (other, modulo or 0)):
            return NotImplemented
        return settings().power(self, other, modulo)

    def __rpow__(self: Any, other: Any, modulo: Any = None) -> Any:
        is_number = isinstance(other, (Decimal, int))
        return operand(other).__pow__(self, modulo) if is_number else NotImplemented

    def compare(self: Any, other: Any, context: Any = None) -> Any:
        other = operand(other)
        return propagate(settings(context), self, other) or integer(compare(self, other))

    def compare_signal(self: Any, other: Any, context: Any = None) -> Any:
        if QUIET in (self._kind, operand(other)._kind):
            signal(settings(context), INVALID)
        return self.compare(other, context)

    def fma(self: Any, other: Any, third: Any, context: Any = None) -> Any:
        return arithmetic.fused_multiply_add(
            settings(context), self, operand(other), operand(third)
        )

    def exp(self: Any, context: Any = None) -> Any:
        return powers.exp(settings(context), self)

    def ln(self: Any, context: Any = None) -> Any:
        return powers.log(settings(context), self, False)

    def log10(self: Any, context: Any = None) -> Any:
        return powers.log(settings(context), self, True)

    def sqrt(self: Any, context: Any = None) -> Any:
        return arithmetic.square_root(settings(context), self)

    def logb(self: Any, context: Any = None) -> Any:
        return arithmetic.magnitude(settings(context), self)

    def next_plus(self: Any, context: Any = None) -> Any:
        return arithmetic.neighbour(settings(context), self, 0)

    def next_minus(self: Any, context: Any = None) -> Any:
        return arithmetic.neighbour(settings(context), self, 1)

    def logical_invert(self: Any, context: Any = None) -> Any:
        return digitwise.logical(settings(context), lambda bits: ~bits, self)

    def next_toward(self: Any, other: Any, context: Any = None) -> Any:
        return arithmetic.toward(settings(context), self, operand(other))

    def compare_total_mag(self: Any, other: Any, context: Any = None) -> Any:
        return self.copy_abs().compare_total(operand(other).copy_abs())

    def copy_sign(self: Any, other: Any, context: Any = None) -> Any:
        return with_sign(self, operand(other)._sign)

    def shift(self: Any, other: Any, context: Any = None) -> Any:
        return digitwise.shift(settings(context), self, operand(other), False)

    def rotate(self: Any, other: Any, context: Any = None) -> Any:
        return digitwise.shift(settings(context), self, operand(other), True)

    def logical_and(self: Any, other: Any, context: Any = None) -> Any:
        return digitwise.logical(settings(context), lambda x, y: x & y, self, operand(other))

    def logical_or(self: Any, other: Any, context: Any = None) -> Any:
        return digitwise.logical(settings(context), lambda x, y: x | y, self, operand(other))

    def logical_xor(self: Any, other: Any, context: Any = None) -> Any:
        return digitwise.logical(settings(context), lambda x, y: x ^ y, self, operand(other))


_runtime.extend(Decimal, _Methods)
numbers.Number.register(Decimal)


def convert(context: Settings, value: Any) -> Any:
    """The exact value of anything that a decimal can be made from."""
    if isinstance(value, str):
        return parse(context, value)
    if isinstance(value, float):
        signal(context, FLOAT_OPERATION)
        return _from_float(value)
    return _from_parts(value) if isinstance(value, (tuple, list)) else operand(value)


def _from_float(value: float) -> Any:
    sign = int(copysign(1.0, value) < 0)
    if not isfinite(value):
        return infinity(sign) if value == value else make(0, 0, 0, QUIET)
    top, bottom = abs(value).as_integer_ratio()
    places = bottom.bit_length() - 1
    return make(sign, top * 5**places, -places)


def _from_parts(parts: Any) -> Any:
    if len(parts) != 3:
        raise ValueError("argument must be a sequence of length 3")
    sign, digits, exponent = parts
    if not isinstance(sign, int) or sign not in (0, 1):
        raise ValueError("sign must be an integer with the value 0 or 1")
    if isinstance(exponent, str) and exponent not in ("F", "n", "N"):
        raise ValueError("string argument in the third position must be 'F', 'n' or 'N'")
    if not isinstance(exponent, (int, str)):
        raise ValueError("exponent must be an integer")
    if not isinstance(digits, (tuple, list)) or not all(
        isinstance(digit, int) and 0 <= digit <= 9 for digit in digits
    ):
        raise ValueError("coefficient must be a tuple of digits")
    coefficient = from_digits("0" + "".join([str(+digit) for digit in digits]))
    if isinstance(exponent, int):
        return make(+sign, coefficient, exponent)
    return (
        infinity(+sign) if exponent == "F" else make(+sign, coefficient, 0, " FnN".index(exponent))
    )


def comparable(left: Decimal, right: Any, is_equality: bool) -> Any:
    """Two decimals that are in the same order as these, or `None` if `right` is no real number."""
    if is_equality and isinstance(right, complex) and right.imag == 0:
        right = right.real
    if isinstance(right, float):
        settings()._flags |= FLOAT_OPERATION
        signal(settings(), 0 if is_equality else FLOAT_OPERATION)
        return left, _from_float(right)
    if isinstance(right, numbers.Rational):
        top = left._coefficient * int(right.denominator)
        return make(left._sign, top, left._exponent, left._kind), integer(int(right.numerator))
    return None
