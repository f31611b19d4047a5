"""The rarer operations that have an exact answer to round."""

from _decimal import (
    Decimal,
    Settings,
    compare,
    count_digits,
    finish_by,
    fit,
    largest,
    make,
    propagate,
    signal,
)
from math import isqrt
from typing import Any

from _exact import power_of_ten

from ._core import (
    CLAMPED,
    DIVISION_BY_ZERO,
    INEXACT,
    OVERFLOW,
    QUIET,
    ROUNDED,
    SUBNORMAL,
    UNDERFLOW,
    adjusted,
    infinity,
    integer,
    invalid,
    with_sign,
)
from ._signals import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN


def fused_multiply_add(context: Settings, left: Decimal, right: Decimal, third: Decimal) -> Any:
    if not left._kind and not right._kind:
        exponent = left._exponent + right._exponent
        return context.add(
            make(left._sign ^ right._sign, left._coefficient * right._coefficient, exponent),
            third,
        )
    product = context.multiply(left, right)
    has_failed = product._kind == QUIET and max(left._kind, right._kind) != QUIET
    return product if has_failed else context.add(product, third)


def square_root(context: Settings, number: Decimal) -> Any:
    if number._kind >= QUIET or number._sign and not number.is_zero():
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


def magnitude(context: Settings, number: Decimal) -> Any:
    if number._kind:
        return propagate(context, number) or infinity(0)
    if number._coefficient:
        return fit(context, integer(adjusted(number)))
    signal(context, DIVISION_BY_ZERO)
    return infinity(1)


def neighbour(context: Settings, number: Decimal, sign: int) -> Any:
    """The next number that the context holds: the one above for a `sign` of 0, and below for 1."""
    if number._kind:
        is_outward = number._sign == sign
        return propagate(context, number) or (
            infinity(sign) if is_outward else largest(context, number._sign)
        )
    directed = Settings()
    directed._take(context)
    directed.rounding, directed._traps = ROUND_FLOOR if sign else ROUND_CEILING, 0
    directed._flags = 0
    fitted = fit(directed, number)
    return (
        fitted
        if directed._flags & INEXACT
        else directed.add(fitted, make(sign, 1, context.Etiny() - 1))
    )


def toward(context: Settings, number: Decimal, target: Decimal) -> Any:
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
