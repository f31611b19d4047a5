"""Exponentials, logarithms and powers, worked out in binary fixed point."""

from _decimal import (
    Decimal,
    Settings,
    compare,
    count_digits,
    finish_by,
    make,
    propagate,
    rescale,
    strip_zeros,
)
from math import isqrt
from typing import Any

from _exact import divide_to_even, power_of_ten

from ._core import INEXACT, QUIET, ROUNDED, adjusted, finish, infinity, integer, invalid, with_sign
from ._signals import ROUND_DOWN, ROUND_HALF_EVEN

# Carried beyond those asked for, to absorb the errors of truncation.
_SPARE_BITS = 64
# No finite result has an exponent of this many digits.
_HUGE_DIGITS = 20


def _bits_for(digits: int) -> int:
    return digits * 10 // 3 + _SPARE_BITS


def _log_ratio(top: int, bottom: int, bits: int) -> int:
    """For a ratio from 1 to 10. Square roots bring it near 1, where the series for atanh is quick."""
    halvings = isqrt(bits) // 2
    scale = bits + halvings + 16
    one, value = 1 << scale, (top << scale) // bottom
    for _ in range(halvings):
        value = isqrt(value << scale)
    term = ((value - one) << scale) // (value + one)
    square, total, divisor = term * term >> scale, 0, 1
    while term:
        total += term // divisor
        term, divisor = term * square >> scale, divisor + 2
    return total >> 15


_logs_of_ten = [(0, 0)]


def _log_ten(bits: int) -> int:
    if _logs_of_ten[0][0] < bits:
        _logs_of_ten[0] = bits, _log_ratio(10, 1, bits)
    known_bits, known = _logs_of_ten[0]
    return known >> known_bits - bits


def _log(number: Decimal, bits: int) -> int:
    first, extra = adjusted(number), 4 * _HUGE_DIGITS
    leading = _log_ratio(number._coefficient, power_of_ten(first - number._exponent), bits)
    return leading + (first * _log_ten(bits + extra) >> extra)


def _exp(value: int, bits: int, digits: int) -> tuple[int, int]:
    """A coefficient of more than `digits` digits, and its exponent."""
    extra, halvings = 4 * _HUGE_DIGITS + 8, isqrt(bits)
    tens, rest = divmod(value << extra, _log_ten(bits + extra))
    scale = bits + extra + halvings
    total, term, count = 0, 1 << scale, 0
    while term:
        total, count = total + term, count + 1
        term = (term * rest >> scale) // count
    for _ in range(halvings):
        total = total * total >> scale
    return total * power_of_ten(digits) >> scale, tens - digits


def _times(number: Decimal, value: int) -> int:
    product = (-value if number._sign else value) * number._coefficient
    if number._exponent >= 0:
        return product * power_of_ten(number._exponent)
    return product // power_of_ten(min(-number._exponent, product.bit_length()))


def _rounded(context: Settings, approximate: Any) -> Any:
    """Asks for more digits of an irrational number, until an error of two units cannot matter."""
    digits = context._prec + 6
    while True:
        value, exponent = approximate(digits)
        spare = count_digits(abs(value)) - context._prec
        if spare > 2:
            half = 5 * power_of_ten(spare - 1)
            if 2 < abs(value) % half < half - 2:
                return finish_by(
                    context, ROUND_HALF_EVEN, int(value < 0), abs(value) * 10 + 1, exponent - 1, 0
                )
        digits += digits // 2


def _beside_one(context: Settings, rounding: str, sign: int, is_below: int) -> Any:
    places = context._prec + 2
    return finish_by(
        context, rounding, sign, power_of_ten(places) + (-1 if is_below else 1), -places, 0
    )


def _out_of_range(context: Settings, rounding: str, sign: int, is_tiny: int) -> Any:
    exponent = context.Etiny() - 2 if is_tiny else context._emax + 1
    return finish_by(context, rounding, sign, 1, exponent, 0)


def exp(context: Settings, number: Decimal) -> Any:
    if number._kind:
        return propagate(context, number) or (integer(0) if number._sign else infinity(0))
    if not number._coefficient:
        return integer(1)
    if adjusted(number) >= _HUGE_DIGITS:
        return _out_of_range(context, ROUND_HALF_EVEN, 0, number._sign)
    if adjusted(number) < -context._prec - 2:
        return _beside_one(context, ROUND_HALF_EVEN, 0, number._sign)
    return _rounded(
        context,
        lambda digits: _exp(_times(number, 1 << _bits_for(digits)), _bits_for(digits), digits),
    )


def log(context: Settings, number: Decimal, is_common: bool) -> Any:
    if number.is_zero():
        return infinity(1)
    if number._kind or number._sign:
        return propagate(context, number) or (invalid(context) if number._sign else infinity(0))
    first = adjusted(number)
    if number._coefficient == power_of_ten(first - number._exponent) and (is_common or not first):
        return finish_by(context, ROUND_HALF_EVEN, int(first < 0), abs(first), 0, 0)

    def approximate(digits: int) -> tuple[int, int]:
        bits = _bits_for(digits + _HUGE_DIGITS)
        return _log(number, bits) * power_of_ten(digits) // (
            _log_ten(bits) if is_common else 1 << bits
        ), -digits

    return _rounded(context, approximate)


def _is_whole(number: Decimal) -> bool:
    return not number._kind and (number._exponent >= 0 or not rescale(number, 0, ROUND_DOWN)[1])


def power(context: Settings, base: Decimal, exponent: Decimal) -> Any:
    if max(base._kind, exponent._kind) >= QUIET:
        return propagate(context, base, exponent)
    if exponent.is_zero():
        return invalid(context) if base.is_zero() else integer(1)
    is_whole = _is_whole(exponent)
    if base._sign and not is_whole and not base.is_zero():
        return invalid(context)
    is_odd = is_whole and exponent._exponent <= 0 and rescale(exponent, 0, ROUND_DOWN)[0] % 2
    sign = base._sign if is_odd else 0
    side = compare(with_sign(base, 0), integer(1))
    is_shrinking = int((side < 0) != exponent._sign)
    if not side:
        return _power_of_one(context, sign, -base._exponent, exponent, is_whole)
    if base._kind or exponent._kind or not base._coefficient:
        return make(sign, 0, 0) if is_shrinking else infinity(sign)
    if is_whole and adjusted(exponent) < _HUGE_DIGITS:
        exact = _whole_power(
            context, sign, base, rescale(exponent, 0, ROUND_DOWN)[0], exponent._sign
        )
        if exact is not None:
            return exact

    # The logarithm is at least about one unit in the base's last place.
    length, digits = count_digits(base._coefficient), context._prec + 20
    if adjusted(exponent) > length + _HUGE_DIGITS + 2:
        return _out_of_range(context, context.rounding, sign, is_shrinking)
    bits = _bits_for(digits + max(adjusted(exponent), 0))
    product = _times(exponent, _log(base, bits))
    if abs(product) >> bits >= power_of_ten(_HUGE_DIGITS):
        return _out_of_range(context, context.rounding, sign, is_shrinking)
    if abs(product) * power_of_ten(context._prec + 2) < 1 << bits:
        return _beside_one(context, context.rounding, sign, is_shrinking)
    value, scale = _exp(product, bits, digits)
    value = divide_to_even(value, 10**5)
    return finish_by(context, context.rounding, sign, value, scale + 5, INEXACT)


def _power_of_one(
    context: Settings, sign: int, places: int, exponent: Decimal, is_whole: bool
) -> Any:
    most = context._prec - 1
    if not is_whole:
        places, status = most, INEXACT | ROUNDED
    elif exponent._sign or not places:
        places, status = 0, 0
    else:
        places *= (
            rescale(exponent, 0, ROUND_DOWN)[0]
            if adjusted(exponent) < _HUGE_DIGITS
            else context._prec
        )
        places, status = min(places, most), ROUNDED if places > most else 0
    return finish_by(context, context.rounding, sign, power_of_ten(places), -places, status)


def _whole_power(context: Settings, sign: int, base: Decimal, count: int, inverts: int) -> Any:
    """`None` if the power has too many digits to be worth finding, in which case it is inexact."""
    stem, scale = strip_zeros(base._coefficient, base._exponent, adjusted(base))
    if (stem.bit_length() - 1) * count > 12 * context._prec + 600:
        return None
    if inverts:
        return context.divide(make(sign, 1, 0), make(0, stem**count, scale * count))
    zeros = min((scale - base._exponent) * count, context._prec + 1)
    return finish(context, sign, stem**count * power_of_ten(zeros), scale * count - zeros)


def modular_power(context: Settings, base: Decimal, exponent: Decimal, modulus: Decimal) -> Any:
    operands = (base, exponent, modulus)
    if not all(map(_is_whole, operands)):
        return propagate(context, *operands) or invalid(context)
    is_negative = exponent._sign and exponent._coefficient
    is_undefined = not base._coefficient and not exponent._coefficient
    if (
        is_negative
        or is_undefined
        or not modulus._coefficient
        or adjusted(modulus) >= context._prec
    ):
        return invalid(context)
    value, count, divisor = [rescale(number, 0, ROUND_DOWN)[0] for number in operands]
    return make(base._sign & count, pow(value, count, divisor), 0)
