"""The Decimal class."""

import numbers
import sys
from math import copysign, gcd, isfinite
from typing import Any, NamedTuple

from _exact import from_digits, power_of_ten, signed_hash, to_digits

from . import _arithmetic as arithmetic
from . import _digits as digitwise
from . import _powers as powers
from ._core import (
    FINITE,
    FLOAT_OPERATION,
    INFINITE,
    INVALID,
    QUIET,
    SIGNALING,
    Number,
    Settings,
    adjusted,
    check_rounding,
    infinity,
    integer,
    invalid,
    is_zero,
    make,
    operand,
    propagate,
    rescale,
    settings,
    signal,
    with_sign,
)
from ._signals import (
    MAX_EMAX,
    MIN_ETINY,
    ROUND_CEILING,
    ROUND_DOWN,
    ROUND_FLOOR,
    ROUND_HALF_EVEN,
    ConversionSyntax,
)
from ._text import parse, to_format, to_text


class DecimalTuple(NamedTuple):
    sign: int
    digits: tuple[int, ...]
    exponent: int | str


class Decimal(Number):
    __module__ = "decimal"
    __slots__ = ()

    def __new__(cls, value: Any = "0", context: Any = None) -> Any:
        if isinstance(value, str):
            value = value.strip().replace("_", "")
        number = value if isinstance(value, Number) else convert(settings(context), value)
        if abs(number._exponent) > MAX_EMAX // 2:
            if adjusted(number) > MAX_EMAX or number._exponent < MIN_ETINY:
                number = invalid(settings(context))
        if cls is Decimal and type(number) is Decimal:
            return number
        self = object.__new__(cls)
        self._sign, self._coefficient = number._sign, number._coefficient
        self._exponent, self._kind = number._exponent, number._kind
        return self

    @classmethod
    def from_float(cls, f: Any, /) -> Any:
        if not isinstance(f, (int, float)):
            raise TypeError("argument must be int or float")
        return cls.from_number(f)

    @classmethod
    def from_number(cls, number: Any, /) -> Any:
        return cls(_from_float(number) if isinstance(number, float) else operand(number))

    def __repr__(self) -> str:
        return f"Decimal('{to_text(self, settings()._capitals)}')"

    def __str__(self) -> str:
        return to_text(self, settings()._capitals)

    def to_eng_string(self, context: Any = None) -> str:
        return to_text(self, settings(context)._capitals, True)

    def __format__(self, format_spec: str, /) -> str:
        return to_format(settings(), self, format_spec)

    def __bool__(self) -> bool:
        return not is_zero(self)

    def __hash__(self) -> int:
        if self._kind == SIGNALING:
            raise TypeError("Cannot hash a signaling NaN value")
        if self._kind == QUIET:
            return object.__hash__(self)
        scale = pow(10, self._exponent, sys.hash_info.modulus)
        return signed_hash(
            self._sign == 1, sys.hash_info.inf if self._kind else self._coefficient * scale
        )

    def __float__(self) -> float:
        if self._kind == SIGNALING:
            raise ValueError("cannot convert signaling NaN to float")
        return float(("nan", "-nan")[self._sign] if self._kind == QUIET else to_text(self, 0))

    def __complex__(self) -> complex:
        return complex(float(self))

    def _require_finite(self, wanted: str) -> None:
        if self._kind >= QUIET:
            raise ValueError(f"cannot convert NaN to {wanted}")
        if self._kind:
            raise OverflowError(f"cannot convert Infinity to {wanted}")

    def _to_int(self, rounding: str) -> int:
        self._require_finite("integer")
        magnitude = rescale(self, 0, rounding)[0]
        return -magnitude if self._sign else magnitude

    def __int__(self) -> int:
        return self._to_int(ROUND_DOWN)

    __trunc__ = __int__

    def __floor__(self) -> int:
        return self._to_int(ROUND_FLOOR)

    def __ceil__(self) -> int:
        return self._to_int(ROUND_CEILING)

    def __round__(self, ndigits: Any = None) -> Any:
        if ndigits is None:
            return self._to_int(ROUND_HALF_EVEN)
        if not isinstance(ndigits, int):
            raise TypeError("optional arg must be an integer")
        return self.quantize(make(0, 1, -ndigits))

    def as_integer_ratio(self) -> tuple[int, int]:
        self._require_finite("integer ratio")
        top = rescale(self, min(self._exponent, 0), ROUND_DOWN)[0]
        bottom = power_of_ten(max(-self._exponent, 0)) if top else 1
        common = gcd(top, bottom)
        return (-top if self._sign else top) // common, bottom // common

    def as_tuple(self) -> DecimalTuple:
        digits = to_digits(self._coefficient) if self._coefficient or self._kind < QUIET else ""
        exponent = " FnN"[self._kind] if self._kind else self._exponent
        return DecimalTuple(self._sign, tuple(map(int, digits)), exponent)

    def __reduce__(self) -> Any:
        return type(self), (str(self),)

    def __copy__(self) -> Any:
        return self

    def __deepcopy__(self, memo: Any) -> Any:
        return self

    def canonical(self) -> Any:
        return self

    def conjugate(self) -> Any:
        return self

    @property
    def real(self) -> Any:
        return self

    @property
    def imag(self) -> Any:
        return integer(0)

    def radix(self) -> Any:
        return integer(10)

    def adjusted(self) -> int:
        return 0 if self._kind else adjusted(self)

    def is_canonical(self) -> bool:
        return True

    def is_finite(self) -> bool:
        return self._kind == FINITE

    def is_infinite(self) -> bool:
        return self._kind == INFINITE

    def is_nan(self) -> bool:
        return self._kind >= QUIET

    def is_qnan(self) -> bool:
        return self._kind == QUIET

    def is_snan(self) -> bool:
        return self._kind == SIGNALING

    def is_signed(self) -> bool:
        return self._sign == 1

    def is_zero(self) -> bool:
        return is_zero(self)

    def is_normal(self, context: Any = None) -> bool:
        return self.number_class(context).endswith("Normal")

    def is_subnormal(self, context: Any = None) -> bool:
        return self.number_class(context).endswith("Subnormal")

    def number_class(self, context: Any = None) -> str:
        if self._kind >= QUIET:
            return "NaN" if self._kind == QUIET else "sNaN"
        size = "Subnormal" if adjusted(self) < settings(context)._emin else "Normal"
        return "+-"[self._sign] + (
            "Infinity" if self._kind else size if self._coefficient else "Zero"
        )

    def same_quantum(self, other: Any, context: Any = None) -> bool:
        other = operand(other)
        return (
            min(self._kind, QUIET) == min(other._kind, QUIET) and self._exponent == other._exponent
        )

    def __pos__(self) -> Any:
        return arithmetic.plus(settings(), self)

    def __neg__(self) -> Any:
        return arithmetic.plus(settings(), self, 1)

    def __abs__(self) -> Any:
        return arithmetic.plus(settings(), self, self._sign)

    def copy_abs(self) -> Any:
        return with_sign(self, 0)

    def copy_negate(self) -> Any:
        return with_sign(self, self._sign ^ 1)

    def __add__(self, other: Any) -> Any:
        other = _coerced(other)
        return NotImplemented if other is None else arithmetic.add(settings(), self, other)

    def __radd__(self, other: Any) -> Any:
        other = _coerced(other)
        return NotImplemented if other is None else arithmetic.add(settings(), other, self)

    def __sub__(self, other: Any) -> Any:
        other = _coerced(other)
        return NotImplemented if other is None else arithmetic.add(settings(), self, other, 1)

    def __rsub__(self, other: Any) -> Any:
        other = _coerced(other)
        return NotImplemented if other is None else arithmetic.add(settings(), other, self, 1)

    def __mul__(self, other: Any) -> Any:
        other = _coerced(other)
        return NotImplemented if other is None else arithmetic.multiply(settings(), self, other)

    def __rmul__(self, other: Any) -> Any:
        other = _coerced(other)
        return NotImplemented if other is None else arithmetic.multiply(settings(), other, self)

    def __truediv__(self, other: Any) -> Any:
        other = _coerced(other)
        return NotImplemented if other is None else arithmetic.divide(settings(), self, other)

    def __rtruediv__(self, other: Any) -> Any:
        other = _coerced(other)
        return NotImplemented if other is None else arithmetic.divide(settings(), other, self)

    def __floordiv__(self, other: Any) -> Any:
        other = _coerced(other)
        return NotImplemented if other is None else arithmetic.divide_whole(settings(), self, other)

    def __rfloordiv__(self, other: Any) -> Any:
        other = _coerced(other)
        return NotImplemented if other is None else arithmetic.divide_whole(settings(), other, self)

    def __mod__(self, other: Any) -> Any:
        other = _coerced(other)
        return NotImplemented if other is None else arithmetic.remainder(settings(), self, other)

    def __rmod__(self, other: Any) -> Any:
        other = _coerced(other)
        return NotImplemented if other is None else arithmetic.remainder(settings(), other, self)

    def __divmod__(self, other: Any) -> Any:
        other = _coerced(other)
        return (
            NotImplemented
            if other is None
            else arithmetic.divide_with_remainder(settings(), self, other)
        )

    def __rdivmod__(self, other: Any) -> Any:
        other = _coerced(other)
        return (
            NotImplemented
            if other is None
            else arithmetic.divide_with_remainder(settings(), other, self)
        )

    def __lt__(self, other: Any) -> Any:
        order = _order(self, other, False)
        return order if order is NotImplemented else order is not None and order < 0

    def __le__(self, other: Any) -> Any:
        order = _order(self, other, False)
        return order if order is NotImplemented else order is not None and order <= 0

    def __gt__(self, other: Any) -> Any:
        order = _order(self, other, False)
        return order if order is NotImplemented else order is not None and order > 0

    def __ge__(self, other: Any) -> Any:
        order = _order(self, other, False)
        return order if order is NotImplemented else order is not None and order >= 0

    def __eq__(self, other: Any) -> Any:
        order = _order(self, other, True)
        return order if order is NotImplemented else order == 0

    def __pow__(self, other: Any, modulo: Any = None) -> Any:
        if _coerced(other) is None or modulo is not None and _coerced(modulo) is None:
            return NotImplemented
        return settings().power(self, other, modulo)

    def __rpow__(self, other: Any, modulo: Any = None) -> Any:
        other = _coerced(other)
        return NotImplemented if other is None else other.__pow__(self, modulo)

    def compare(self, other: Any, context: Any = None) -> Any:
        other = operand(other)
        return propagate(settings(context), self, other) or integer(arithmetic.compare(self, other))

    def compare_signal(self, other: Any, context: Any = None) -> Any:
        if QUIET in (self._kind, operand(other)._kind):
            signal(settings(context), INVALID)
        return self.compare(other, context)

    def fma(self, other: Any, third: Any, context: Any = None) -> Any:
        return arithmetic.fused_multiply_add(
            settings(context), self, operand(other), operand(third)
        )

    def quantize(self, exp: Any, rounding: Any = None, context: Any = None) -> Any:
        context = settings(context)
        return arithmetic.quantize(context, self, operand(exp), _rounding(context, rounding))

    def to_integral_value(self, rounding: Any = None, context: Any = None) -> Any:
        context = settings(context)
        return arithmetic.to_integral(context, self, _rounding(context, rounding), False)

    to_integral = to_integral_value

    def to_integral_exact(self, rounding: Any = None, context: Any = None) -> Any:
        context = settings(context)
        return arithmetic.to_integral(context, self, _rounding(context, rounding), True)

    def exp(self, context: Any = None) -> Any:
        return powers.exp(settings(context), self)

    def ln(self, context: Any = None) -> Any:
        return powers.log(settings(context), self, False)

    def log10(self, context: Any = None) -> Any:
        return powers.log(settings(context), self, True)

    def sqrt(self, context: Any = None) -> Any:
        return arithmetic.square_root(settings(context), self)

    def logb(self, context: Any = None) -> Any:
        return arithmetic.magnitude(settings(context), self)

    def normalize(self, context: Any = None) -> Any:
        return arithmetic.normalize(settings(context), self)

    def next_plus(self, context: Any = None) -> Any:
        return arithmetic.neighbour(settings(context), self, 0)

    def next_minus(self, context: Any = None) -> Any:
        return arithmetic.neighbour(settings(context), self, 1)

    def logical_invert(self, context: Any = None) -> Any:
        return digitwise.logical(settings(context), lambda bits: ~bits, self)

    def remainder_near(self, other: Any, context: Any = None) -> Any:
        return arithmetic.remainder(settings(context), self, operand(other), True)

    def scaleb(self, other: Any, context: Any = None) -> Any:
        return arithmetic.scale(settings(context), self, operand(other))

    def next_toward(self, other: Any, context: Any = None) -> Any:
        return arithmetic.toward(settings(context), self, operand(other))

    def max(self, other: Any, context: Any = None) -> Any:
        return arithmetic.extreme(settings(context), self, operand(other), 1, False)

    def min(self, other: Any, context: Any = None) -> Any:
        return arithmetic.extreme(settings(context), self, operand(other), -1, False)

    def max_mag(self, other: Any, context: Any = None) -> Any:
        return arithmetic.extreme(settings(context), self, operand(other), 1, True)

    def min_mag(self, other: Any, context: Any = None) -> Any:
        return arithmetic.extreme(settings(context), self, operand(other), -1, True)

    def compare_total(self, other: Any, context: Any = None) -> Any:
        return integer(arithmetic.compare_total(self, operand(other)))

    def compare_total_mag(self, other: Any, context: Any = None) -> Any:
        return self.copy_abs().compare_total(operand(other).copy_abs())

    def copy_sign(self, other: Any, context: Any = None) -> Any:
        return with_sign(self, operand(other)._sign)

    def shift(self, other: Any, context: Any = None) -> Any:
        return digitwise.shift(settings(context), self, operand(other), False)

    def rotate(self, other: Any, context: Any = None) -> Any:
        return digitwise.shift(settings(context), self, operand(other), True)

    def logical_and(self, other: Any, context: Any = None) -> Any:
        return digitwise.logical(settings(context), lambda x, y: x & y, self, operand(other))

    def logical_or(self, other: Any, context: Any = None) -> Any:
        return digitwise.logical(settings(context), lambda x, y: x | y, self, operand(other))

    def logical_xor(self, other: Any, context: Any = None) -> Any:
        return digitwise.logical(settings(context), lambda x, y: x ^ y, self, operand(other))


numbers.Number.register(Decimal)


def _rounding(context: Settings, rounding: Any) -> str:
    return context._rounding if rounding is None else check_rounding(rounding)


def _coerced(value: Any) -> Any:
    return (
        value if isinstance(value, Number) else integer(value) if isinstance(value, int) else None
    )


def convert(context: Settings, value: Any) -> Any:
    """The exact value of anything that a decimal can be made from."""
    if isinstance(value, str):
        number = parse(value)
        return invalid(context, ConversionSyntax) if number is None else number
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


def _order(left: Number, right: Any, is_equality: bool) -> Any:
    """-1, 0 or 1; `None` with a NaN; `NotImplemented` if `right` is no real number."""
    if not isinstance(right, Number):
        if is_equality and isinstance(right, complex) and right.imag == 0:
            right = right.real
        if isinstance(right, int):
            right = integer(right)
        elif isinstance(right, float):
            settings()._flags |= FLOAT_OPERATION
            signal(settings(), 0 if is_equality else FLOAT_OPERATION)
            right = _from_float(right)
        elif isinstance(right, numbers.Rational):
            left = make(
                left._sign, left._coefficient * int(right.denominator), left._exponent, left._kind
            )
            right = integer(int(right.numerator))
        else:
            return NotImplemented
    if left._kind < QUIET and right._kind < QUIET:
        return arithmetic.compare(left, right)
    if not is_equality or SIGNALING in (left._kind, right._kind):
        signal(settings(), INVALID)
    return None
