"""The operations that treat a coefficient as a row of digits."""

from _decimal import Decimal, Settings, make, propagate
from typing import Any

from _exact import from_digits, power_of_ten, to_digits

from ._core import QUIET, infinity, invalid


def logical(context: Settings, operation: Any, *operands: Decimal) -> Any:
    rows = [to_digits(number._coefficient) for number in operands]
    if any(number._kind or number._sign or number._exponent for number in operands) or "".join(
        rows
    ).strip("01"):
        return invalid(context)
    bits = operation(*[int(row, 2) for row in rows]) & ((1 << context._prec) - 1)
    return make(0, from_digits(f"{bits:b}"), 0)


def shift(context: Settings, number: Decimal, places: Decimal, rotates: bool) -> Any:
    length = context._prec
    if (
        max(number._kind, places._kind) >= QUIET
        or places._kind
        or places._exponent
        or places._coefficient > length
    ):
        return propagate(context, number, places) or invalid(context)
    if number._kind:
        return infinity(number._sign)
    unit = power_of_ten(length)
    left = length - places._coefficient if places._sign else places._coefficient
    high, low = divmod(number._coefficient % unit * power_of_ten(left), unit)
    return make(
        number._sign, high + low if rotates else high if places._sign else low, number._exponent
    )
