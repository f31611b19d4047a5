"""The operations that have an exact answer to round."""

from math import isqrt
from typing import Any

from _exact import count_digits, power_of_ten

from ._core import (
    CLAMPED,
    DIVISION_BY_ZERO,
    INEXACT,
    INFINITE,
    INVALID,
    OVERFLOW,
    QUIET,
    ROUNDED,
    SIGNALING,
    SUBNORMAL,
    UNDERFLOW,
    Number,
    Settings,
    adjusted,
    finish,
    finish_by,
    fit,
    infinity,
    integer,
    invalid,
    is_zero,
    largest,
    make,
    propagate,
    rescale,
    signal,
    strip_zeros,
    with_sign,
)
from ._signals import (
    ROUND_CEILING,
    ROUND_DOWN,
    ROUND_FLOOR,
    ROUND_HALF_EVEN,
    DivisionImpossible,
    DivisionUndefined,
    InvalidOperation,
)


def add(context: Settings, left: Number, right: Number, negate: int = 0) -> Any:
    sign = right._sign ^ negate
    if left._kind or right._kind:
        if left._kind == right._kind == INFINITE and left._sign != sign:
            return invalid(context)
        return propagate(context, left, right) or infinity(left._sign if left._kind else sign)
    first = -left._coefficient if left._sign else left._coefficient
    second = -right._coefficient if sign else right._coefficient
    if left._exponent == right._exponent:
        total, exponent = first + second, left._exponent
    elif left._exponent > right._exponent:
        total, exponent = _aligned_sum(context, first, left._exponent, second, right._exponent)
    else:
        total, exponent = _aligned_sum(context, second, right._exponent, first, left._exponent)
    if total:
        return finish(context, int(total < 0), abs(total), exponent)
    return finish(
        context, sign if sign == left._sign else int(context._rounding == ROUND_FLOOR), 0, exponent
    )


def _aligned_sum(
    context: Settings, high: int, high_exponent: int, low: int, exponent: int
) -> tuple[int, int]:
    """An operand far below the other's last digit can only tip the rounding, so it is brought near."""
    if not high:
        return low, exponent
    floor = high_exponent - context._prec - 3
    if exponent < floor and exponent + count_digits(abs(low)) <= floor:
        low, exponent = (low > 0) - (low < 0), floor
    return high * power_of_ten(high_exponent - exponent) + low, exponent


def plus(context: Settings, number: Number, negate: int = 0) -> Any:
    return add(context, make(0, 0, number._exponent), number, negate)


def multiply(context: Settings, left: Number, right: Number) -> Any:
    sign = left._sign ^ right._sign
    if left._kind or right._kind:
        is_undefined = is_zero(left) or is_zero(right)
        return propagate(context, left, right) or (
            invalid(context) if is_undefined else infinity(sign)
        )
    return finish(
        context, sign, left._coefficient * right._coefficient, left._exponent + right._exponent
    )


def fused_multiply_add(context: Settings, left: Number, right: Number, third: Number) -> Any:
    if not left._kind and not right._kind:
        exponent = left._exponent + right._exponent
        return add(
            context,
            make(left._sign ^ right._sign, left._coefficient * right._coefficient, exponent),
            third,
        )
    product = multiply(context, left, right)
    has_failed = product._kind == QUIET and max(left._kind, right._kind) != QUIET
    return product if has_failed else add(context, product, third)


def _by_zero(context: Settings, dividend: Number, sign: int) -> Any:
    if not dividend._coefficient:
        return invalid(context, DivisionUndefined)
    signal(context, DIVISION_BY_ZERO)
    return infinity(sign)


def divide(context: Settings, left: Number, right: Number) -> Any:
    sign = left._sign ^ right._sign
    if left._kind or right._kind:
        if left._kind == right._kind == INFINITE:
            return invalid(context)
        if not left._kind and right._kind == INFINITE:
            return finish_by(context, context._rounding, sign, 0, context.Etiny(), CLAMPED)
        return propagate(context, left, right) or infinity(sign)
    top, bottom, ideal = left._coefficient, right._coefficient, left._exponent - right._exponent
    if not bottom:
        return _by_zero(context, left, sign)
    if not top % bottom:
        return finish(context, sign, top // bottom, ideal)
    wanted = max(context._prec + 1 + count_digits(bottom) - count_digits(top), 0)
    # A quotient that ends does so within this many places, however high the precision.
    for places in (min(wanted, bottom.bit_length()), wanted):
        quotient, rest = divmod(top * power_of_ten(places), bottom)
        if not rest:
            return finish(context, sign, *strip_zeros(quotient, ideal - places, ideal))
    return finish(context, sign, quotient * 10 + 1, ideal - wanted - 1)


def _whole_quotient(context: Settings, left: Number, right: Number) -> Any:
    """The quotient, the remainder, the divisor and the exponent of those two; or `None` if too long."""
    exponent = min(left._exponent, right._exponent)
    gap = adjusted(left) - adjusted(right)
    if not left._coefficient or gap < -1:
        rest = rescale(left, exponent, ROUND_DOWN)[0]
        return 0, rest, 2 * rest + 1, exponent
    if gap > context._prec:
        return None
    divisor = rescale(right, exponent, ROUND_DOWN)[0]
    quotient, rest = divmod(rescale(left, exponent, ROUND_DOWN)[0], divisor)
    return None if count_digits(quotient) > context._prec else (quotient, rest, divisor, exponent)


def divide_whole(context: Settings, left: Number, right: Number) -> Any:
    sign = left._sign ^ right._sign
    if not left._kind and right._kind == INFINITE:
        return make(sign, 0, 0)
    if left._kind or right._kind or not right._coefficient:
        return divide(context, left, right)
    parts = _whole_quotient(context, left, right)
    return (
        invalid(context, DivisionImpossible)
        if parts is None
        else finish(context, sign, parts[0], 0)
    )


def remainder(context: Settings, left: Number, right: Number, is_near: bool = False) -> Any:
    if left._kind or right._kind:
        return propagate(context, left, right) or (
            invalid(context) if left._kind else fit(context, left)
        )
    if not right._coefficient:
        return invalid(context, InvalidOperation if left._coefficient else DivisionUndefined)
    parts = _whole_quotient(context, left, right)
    if parts is None:
        return invalid(context, DivisionImpossible)
    quotient, rest, divisor, exponent = parts
    if is_near and 2 * rest + (quotient & 1) > divisor:
        if count_digits(quotient + 1) > context._prec:
            return invalid(context, DivisionImpossible)
        return finish(context, left._sign ^ 1, divisor - rest, exponent)
    return finish(context, left._sign, rest, exponent)


def divide_with_remainder(context: Settings, left: Number, right: Number) -> tuple[Any, Any]:
    if is_zero(right) and not left._kind and left._coefficient:
        signal(context, DIVISION_BY_ZERO | INVALID)
    return divide_whole(context, left, right), remainder(context, left, right)


def square_root(context: Settings, number: Number) -> Any:
    if number._kind >= QUIET or number._sign and not is_zero(number):
        return propagate(context, number) or invalid(context)
    if number._kind:
        return infinity(0)
    ideal, odd = divmod(number._exponent, 2)
    square = number._coefficient * (10 if odd else 1)
    root = isqrt(square)
    if root * root != square:
        places = max(context._prec + 1 - count_digits(root), 0)
        root, ideal = isqrt(square * power_of_ten(2 * places)) * 10 + 1, ideal - places - 1
    return finish_by(context, ROUND_HALF_EVEN, number._sign, root, ideal, 0)


def quantize(context: Settings, number: Number, model: Number, rounding: str) -> Any:
    if number._kind or model._kind:
        is_allowed = number._kind == model._kind
        return propagate(context, number, model) or (
            infinity(number._sign) if is_allowed else invalid(context)
        )
    exponent = model._exponent
    is_too_long = number._coefficient and adjusted(number) - exponent >= context._prec
    if is_too_long or not context.Etiny() <= exponent <= context._emax:
        return invalid(context)
    coefficient, is_inexact = rescale(number, exponent, rounding)
    length = count_digits(coefficient)
    if length > context._prec or exponent + length - 1 > context._emax:
        return invalid(context)
    result = finish(context, number._sign, coefficient, exponent)
    if number._coefficient and exponent > number._exponent:
        signal(context, ROUNDED | INEXACT if is_inexact else ROUNDED)
    return result


def to_integral(context: Settings, number: Number, rounding: str, is_exact: bool) -> Any:
    if number._kind or number._exponent >= 0:
        return propagate(context, number) or with_sign(number, number._sign)
    coefficient, is_inexact = rescale(number, 0, rounding)
    if is_exact and number._coefficient:
        signal(context, ROUNDED | INEXACT if is_inexact else ROUNDED)
    return make(number._sign, coefficient, 0)


def normalize(context: Settings, number: Number) -> Any:
    fitted = fit(context, number)
    if fitted._kind or not fitted._coefficient:
        return make(fitted._sign, fitted._coefficient, 0, fitted._kind)
    highest = context.Etop() if context._clamp else context._emax
    return make(fitted._sign, *strip_zeros(fitted._coefficient, fitted._exponent, highest))


def scale(context: Settings, number: Number, places: Number) -> Any:
    limit = 2 * (context._emax + context._prec)
    if (
        max(number._kind, places._kind) >= QUIET
        or places._kind
        or places._exponent
        or places._coefficient > limit
    ):
        return propagate(context, number, places) or invalid(context)
    if number._kind:
        return infinity(number._sign)
    shift = -places._coefficient if places._sign else places._coefficient
    return finish(context, number._sign, number._coefficient, number._exponent + shift)


def magnitude(context: Settings, number: Number) -> Any:
    if number._kind:
        return propagate(context, number) or infinity(0)
    return (
        fit(context, integer(adjusted(number)))
        if number._coefficient
        else _by_zero(context, integer(1), 1)
    )


def neighbour(context: Settings, number: Number, sign: int) -> Any:
    """The next number that the context holds: the one above for a `sign` of 0, and below for 1."""
    if number._kind:
        is_outward = number._sign == sign
        return propagate(context, number) or (
            infinity(sign) if is_outward else largest(context, number._sign)
        )
    directed = Settings()
    directed._take(context)
    directed._rounding, directed._traps = ROUND_FLOOR if sign else ROUND_CEILING, 0
    directed._flags = 0
    fitted = fit(directed, number)
    return (
        fitted
        if directed._flags & INEXACT
        else add(directed, fitted, make(sign, 1, context.Etiny() - 1))
    )


def toward(context: Settings, number: Number, target: Number) -> Any:
    if max(number._kind, target._kind) >= QUIET:
        return propagate(context, number, target)
    order = compare(number, target)
    if not order:
        return with_sign(number, target._sign)
    result = neighbour(context, number, int(order > 0))
    if result._kind:
        signal(context, OVERFLOW | INEXACT | ROUNDED)
    elif adjusted(result) < context._emin:
        signal(
            context,
            UNDERFLOW | SUBNORMAL | INEXACT | ROUNDED | (0 if result._coefficient else CLAMPED),
        )
    return result


def compare(left: Number, right: Number) -> int:
    """-1, 0 or 1, for numbers that are not NaNs."""
    first = 0 if is_zero(left) else 1 - 2 * left._sign
    second = 0 if is_zero(right) else 1 - 2 * right._sign
    if first != second or not first:
        return _order(first, second)
    if left._kind or right._kind:
        return first * _order(left._kind, right._kind)
    if left._exponent == right._exponent:
        return first * _order(left._coefficient, right._coefficient)
    if adjusted(left) != adjusted(right):
        return first * _order(adjusted(left), adjusted(right))
    exponent = min(left._exponent, right._exponent)
    return first * _order(
        rescale(left, exponent, ROUND_DOWN)[0], rescale(right, exponent, ROUND_DOWN)[0]
    )


def _order(left: int, right: int) -> int:
    return -1 if left < right else 1 if left > right else 0


def compare_total(left: Number, right: Number) -> int:
    """Orders all representations: a signaling NaN lies between infinity and a quiet one."""
    if left._sign != right._sign:
        return right._sign - left._sign
    direction = 1 - 2 * left._sign
    if left._kind or right._kind:
        first, second = [(0, 1, 3, 2)[number._kind] for number in (left, right)]
        return direction * (_order(first, second) or _order(left._coefficient, right._coefficient))
    return compare(left, right) or direction * _order(left._exponent, right._exponent)


def extreme(
    context: Settings, left: Number, right: Number, direction: int, by_magnitude: bool
) -> Any:
    """The greater for a `direction` of 1, and the lesser for -1. A quiet NaN is passed over."""
    if (left._kind == QUIET) != (right._kind == QUIET) and SIGNALING not in (
        left._kind,
        right._kind,
    ):
        return fit(context, right if left._kind == QUIET else left)
    if max(left._kind, right._kind) >= QUIET:
        return propagate(context, left, right)
    order = compare(with_sign(left, 0), with_sign(right, 0)) if by_magnitude else 0
    return fit(context, left if direction * (order or compare_total(left, right)) >= 0 else right)
