"""Exact rational numbers."""

import sys
from functools import lru_cache
from math import gcd, isfinite
from numbers import Complex, Number, Rational, Real
from typing import Any

from _exact import Specification, count_digits, divide_to_even, power_of_ten

__all__ = ["Fraction"]


class Fraction(Rational):
    """Always in lowest terms, with a positive denominator."""

    __slots__ = ("_numerator", "_denominator")
    _numerator: int
    _denominator: int

    def __new__(cls, numerator: Any = 0, denominator: Any = None) -> Any:
        if denominator is None:
            top, bottom = _parse(numerator) if isinstance(numerator, str) else _ratio(numerator)
        elif type(numerator) is int and type(denominator) is int:
            top, bottom = numerator, denominator
        elif _is_rational(numerator) and _is_rational(denominator):
            top = numerator.numerator * denominator.denominator
            bottom = numerator.denominator * denominator.numerator
        else:
            raise TypeError("both arguments should be Rational instances")
        if bottom == 0:
            raise ZeroDivisionError(f"Fraction({top}, 0)")
        common = gcd(top, bottom) if bottom > 0 else -gcd(top, bottom)
        self = object.__new__(cls)
        self._numerator = top // common
        self._denominator = bottom // common
        return self

    @classmethod
    def from_number(cls, number: Any) -> Any:
        if not isinstance(number, Rational) and not _has_ratio(number):
            raise TypeError(
                "argument should be a Rational instance or have the as_integer_ratio() method"
            )
        return cls(*_ratio(number))

    @classmethod
    def from_float(cls, f: Any) -> Any:
        return cls._from_kind(f, isinstance(f, float), "from_float() only takes floats")

    @classmethod
    def from_decimal(cls, dec: Any) -> Any:
        is_decimal = isinstance(dec, Number) and not isinstance(dec, Complex)
        return cls._from_kind(dec, is_decimal, "from_decimal() only takes Decimals")

    @classmethod
    def _from_kind(cls, number: Any, is_right: bool, complaint: str) -> Any:
        if not is_right and not isinstance(number, int):
            kind = type(number).__name__
            raise TypeError(f"{cls.__name__}.{complaint}, not {number!r} ({kind})")
        return cls(*number.as_integer_ratio())

    @property
    def numerator(self) -> int:
        return self._numerator

    @property
    def denominator(self) -> int:
        return self._denominator

    def as_integer_ratio(self) -> tuple[int, int]:
        return self._numerator, self._denominator

    def is_integer(self) -> bool:
        return self._denominator == 1

    def limit_denominator(self, max_denominator: int = 1000000) -> Any:
        """The answer is the last convergent that fits, or a semiconvergent just after it."""
        if max_denominator < 1:
            raise ValueError("max_denominator should be at least 1")
        if self._denominator <= max_denominator:
            return Fraction(self)
        old_top, old_bottom, new_top, new_bottom = 0, 1, 1, 0
        top, bottom = self._numerator, self._denominator
        while old_bottom + (term := top // bottom) * new_bottom <= max_denominator:
            old_top, new_top = new_top, old_top + term * new_top
            old_bottom, new_bottom = new_bottom, old_bottom + term * new_bottom
            top, bottom = bottom, top - term * bottom
        steps = (max_denominator - old_bottom) // new_bottom
        between = old_top + steps * new_top, old_bottom + steps * new_bottom
        # Each one's distance from this fraction, times all three denominators.
        own = abs(between[0] * self._denominator - self._numerator * between[1]) * new_bottom
        return _coprime(*between) if own < bottom * between[1] else _coprime(new_top, new_bottom)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._numerator}, {self._denominator})"

    def __str__(self) -> str:
        if self._denominator == 1:
            return str(self._numerator)
        return f"{self._numerator}/{self._denominator}"

    def __format__(self, format_spec: str, /) -> str:
        spec = _specification(format_spec)
        is_plain = spec.precision < 0 and not spec.fraction_separator
        is_plain = is_plain and not spec.pads_with_zeros and not spec.drops_negative_zero
        if spec.is_valid and spec.kind == "" and is_plain:
            body = spec.group(str(abs(self._numerator)))
            if self._denominator > 1 or spec.is_alternate:
                body += "/" + spec.group(str(self._denominator))
            return spec.pad(self._numerator < 0, body)
        if not spec.is_valid or spec.kind in "n" or spec.align and spec.pads_with_zeros:
            kind = type(self).__name__
            raise ValueError(
                f"Invalid format specifier {format_spec!r} for object of type {kind!r}"
            )
        return _format_as_float(self._numerator, self._denominator, spec)

    def __hash__(self) -> int:  # type: ignore[override]
        return (
            hash(self._numerator)
            if self._denominator == 1
            else _hash(self._numerator, self._denominator)
        )

    def __bool__(self) -> bool:
        return self._numerator != 0

    def __float__(self) -> float:
        return self._numerator / self._denominator

    def __trunc__(self) -> int:
        return self.__ceil__() if self._numerator < 0 else self.__floor__()

    def __int__(self) -> int:
        return self.__trunc__()

    def __floor__(self) -> int:
        return self._numerator // self._denominator

    def __ceil__(self) -> int:
        return -(-self._numerator // self._denominator)

    def __round__(self, ndigits: Any = None) -> Any:
        if ndigits is None:
            return divide_to_even(self._numerator, self._denominator)
        units = _scaled(self._numerator, self._denominator, ndigits)
        return Fraction(units, 10**ndigits) if ndigits > 0 else Fraction(units * 10**-ndigits)

    def __pos__(self) -> Any:
        return _coprime(self._numerator, self._denominator)

    def __neg__(self) -> Any:
        return _coprime(-self._numerator, self._denominator)

    def __abs__(self) -> Any:
        return _coprime(abs(self._numerator), self._denominator)

    def __add__(self, other: Any) -> Any:
        if isinstance(other, Fraction):
            return _sum(self, other._numerator, other._denominator)
        if isinstance(other, int):
            return _sum(self, other, 1)
        return float(self) + other if isinstance(other, (float, complex)) else NotImplemented

    def __radd__(self, other: Any) -> Any:
        if _is_rational(other):
            return _sum(self, other.numerator, other.denominator)
        return _inexact(other) + float(self) if isinstance(other, Complex) else NotImplemented

    def __sub__(self, other: Any) -> Any:
        if isinstance(other, Fraction):
            return _sum(self, -other._numerator, other._denominator)
        if isinstance(other, int):
            return _sum(self, -other, 1)
        return float(self) - other if isinstance(other, (float, complex)) else NotImplemented

    def __rsub__(self, other: Any) -> Any:
        if _is_rational(other):
            return _sum(-self, other.numerator, other.denominator)
        return _inexact(other) - float(self) if isinstance(other, Complex) else NotImplemented

    def __mul__(self, other: Any) -> Any:
        if isinstance(other, Fraction):
            return _product(
                self._numerator, self._denominator, other._numerator, other._denominator
            )
        if isinstance(other, int):
            return _product(self._numerator, self._denominator, other, 1)
        return float(self) * other if isinstance(other, (float, complex)) else NotImplemented

    def __rmul__(self, other: Any) -> Any:
        if _is_rational(other):
            return _product(self._numerator, self._denominator, other.numerator, other.denominator)
        return _inexact(other) * float(self) if isinstance(other, Complex) else NotImplemented

    def __truediv__(self, other: Any) -> Any:
        if isinstance(other, Fraction):
            return _product(
                self._numerator, self._denominator, other._denominator, other._numerator
            )
        if isinstance(other, int):
            return _product(self._numerator, self._denominator, 1, other)
        return float(self) / other if isinstance(other, (float, complex)) else NotImplemented

    def __rtruediv__(self, other: Any) -> Any:
        if _is_rational(other):
            return _product(other.numerator, other.denominator, self._denominator, self._numerator)
        return _inexact(other) / float(self) if isinstance(other, Complex) else NotImplemented

    def __divmod__(self, other: Any) -> Any:
        if isinstance(other, (Fraction, int)):
            return _floor_divide(self, other)
        return divmod(float(self), other) if isinstance(other, float) else NotImplemented

    def __rdivmod__(self, other: Any) -> Any:
        if _is_rational(other):
            return _floor_divide(other, self)
        return divmod(float(other), float(self)) if isinstance(other, Real) else NotImplemented

    def __floordiv__(self, other: Any) -> Any:
        return _part(self.__divmod__(other), 0)

    def __rfloordiv__(self, other: Any) -> Any:
        return _part(self.__rdivmod__(other), 0)

    def __mod__(self, other: Any) -> Any:
        return _part(self.__divmod__(other), 1)

    def __rmod__(self, other: Any) -> Any:
        return _part(self.__rdivmod__(other), 1)

    def __pow__(self, other: Any, modulo: Any = None) -> Any:
        if modulo is not None:
            return NotImplemented
        if not _is_rational(other):
            return float(self) ** other if isinstance(other, (float, complex)) else NotImplemented
        if other.denominator != 1:
            return float(self) ** float(other)
        base = self if other.numerator >= 0 else _product(1, 1, self._denominator, self._numerator)
        count = abs(other.numerator)
        return _coprime(base._numerator**count, base._denominator**count)

    def __rpow__(self, other: Any, modulo: Any = None) -> Any:
        if modulo is not None:
            return NotImplemented
        if _is_rational(other) and (self._denominator != 1 or self._numerator < 0):
            return Fraction(other.numerator, other.denominator) ** self
        return other ** (self._numerator if self._denominator == 1 else float(self))

    def __eq__(self, other: Any) -> Any:
        if isinstance(other, complex) and other.imag == 0:
            other = other.real
        difference = _difference(self, other)
        return NotImplemented if difference is None else difference == 0

    def __lt__(self, other: Any) -> Any:
        difference = _difference(self, other)
        return NotImplemented if difference is None else difference < 0

    def __le__(self, other: Any) -> Any:
        difference = _difference(self, other)
        return NotImplemented if difference is None else difference <= 0

    def __gt__(self, other: Any) -> Any:
        difference = _difference(self, other)
        return NotImplemented if difference is None else difference > 0

    def __ge__(self, other: Any) -> Any:
        difference = _difference(self, other)
        return NotImplemented if difference is None else difference >= 0

    def __reduce__(self) -> Any:
        return type(self), (self._numerator, self._denominator)

    def __copy__(self) -> Any:
        return self if type(self) is Fraction else type(self)(self._numerator, self._denominator)

    def __deepcopy__(self, memo: Any) -> Any:
        return self.__copy__()


_specification = lru_cache(64)(Specification)


@lru_cache(16384)
def _hash(numerator: int, denominator: int) -> int:
    modulus, magnitude = sys.hash_info.modulus, sys.hash_info.inf
    if denominator % modulus:
        magnitude = abs(numerator) * pow(denominator, -1, modulus) % modulus
    return hash(-magnitude if numerator < 0 else magnitude)


def _coprime(numerator: int, denominator: int) -> Fraction:
    result = object.__new__(Fraction)
    result._numerator = numerator
    result._denominator = denominator
    return result


def _sum(left: Fraction, top: int, bottom: int) -> Fraction:
    """Only a factor that the denominators share can divide the sum, which keeps both gcds small."""
    shared = gcd(left._denominator, bottom)
    own = left._denominator // shared
    total = left._numerator * (bottom // shared) + top * own
    common = 1 if shared == 1 else gcd(total, shared)
    return _coprime(total // common, own * (bottom // common))


def _product(top: int, bottom: int, other_top: int, other_bottom: int) -> Fraction:
    """Each pair is coprime, and only the second's denominator may be negative or zero."""
    if other_bottom == 0:
        raise ZeroDivisionError("Fraction(1, 0)")
    one, other = gcd(top, other_bottom), gcd(other_top, bottom)
    if other_bottom < 0:
        one = -one
    return _coprime(top // one * (other_top // other), bottom // other * (other_bottom // one))


def _floor_divide(left: Any, right: Any) -> tuple[int, Fraction]:
    quotient, rest = divmod(left.numerator * right.denominator, right.numerator * left.denominator)
    return quotient, Fraction(rest, left.denominator * right.denominator)


def _part(pair: Any, index: int) -> Any:
    return pair if pair is NotImplemented else pair[index]


def _difference(left: Fraction, right: Any) -> Any:
    """A number with the sign of `left - right`, or `None` if the two have no order."""
    if isinstance(right, Fraction):
        return left._numerator * right._denominator - right._numerator * left._denominator
    if _is_rational(right):
        return left._numerator * right.denominator - right.numerator * left._denominator
    if isinstance(right, float):
        return _difference(left, Fraction(right)) if isfinite(right) else -right
    return None


def _is_rational(number: Any) -> bool:
    return isinstance(number, int) or isinstance(number, Rational)


def _inexact(number: Any) -> Any:
    return float(number) if isinstance(number, Real) else complex(number)


def _has_ratio(number: Any) -> bool:
    return not isinstance(number, type) and hasattr(number, "as_integer_ratio")


def _ratio(number: Any) -> tuple[int, int]:
    if _is_rational(number):
        return number.numerator, number.denominator
    if not _has_ratio(number):
        raise TypeError(
            "argument should be a string or a Rational instance"
            " or have the as_integer_ratio() method"
        )
    return number.as_integer_ratio()


def _is_digits(text: str) -> bool:
    return all(group.isdecimal() for group in text.split("_"))


def _unsigned(text: str) -> str:
    return text[1:] if text.startswith(("+", "-")) else text


def _parse(literal: str) -> tuple[int, int]:
    text = literal.strip()
    sign, text = -1 if text.startswith("-") else 1, _unsigned(text)
    top, slash, bottom = text.partition("/")
    if slash and _is_digits(top.rstrip()) and _is_digits(bottom.lstrip()):
        return sign * int(top), int(bottom)
    mantissa, marker, exponent = text.replace("E", "e").partition("e")
    whole, _, fraction = mantissa.partition(".")
    parts = [part for part in (whole, fraction) if part]
    if (
        not parts
        or not all(map(_is_digits, parts))
        or marker
        and not _is_digits(_unsigned(exponent))
    ):
        raise ValueError(f"Invalid literal for Fraction: {literal!r}")
    scale = int(exponent or "0") - len(fraction.replace("_", ""))
    return sign * int(whole + fraction) * 10 ** max(scale, 0), 10 ** max(-scale, 0)


def _scaled(top: int, bottom: int, places: int) -> int:
    """The ratio in units of the given decimal place, rounded."""
    return divide_to_even(
        top * power_of_ten(max(places, 0)), bottom * power_of_ten(max(-places, 0))
    )


def _format_as_float(numerator: int, bottom: int, spec: Specification) -> str:
    top, kind = abs(numerator), spec.kind.lower()
    places = 6 if spec.precision < 0 else spec.precision
    if kind in "f%":
        units, suffix = _scaled(top * 100 if kind == "%" else top, bottom, places), kind.strip("f")
    else:
        figures = places + 1 if kind == "e" else max(places, 1)
        exponent = count_digits(top) - count_digits(bottom) if top else 0
        if top and top * power_of_ten(max(-exponent, 0)) < bottom * power_of_ten(max(exponent, 0)):
            exponent -= 1
        units = _scaled(top, bottom, figures - 1 - exponent)
        if units == power_of_ten(figures):
            units, exponent = units // 10, exponent + 1
        if kind == "g" and -4 <= exponent < figures:
            places, suffix = figures - 1 - exponent, ""
        else:
            places, suffix = figures - 1, f"{'E' if spec.kind in 'EG' else 'e'}{exponent:+03d}"
    digits = str(units).zfill(places + 1)
    whole, fraction = digits[: len(digits) - places], digits[len(digits) - places :]
    if kind == "g" and not spec.is_alternate:
        fraction = fraction.rstrip("0")
    is_negative = numerator < 0 and not (spec.drops_negative_zero and units == 0)
    return spec.number(is_negative, whole, fraction, suffix)
