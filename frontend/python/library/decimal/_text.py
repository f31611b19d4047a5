"""Reading and writing decimals."""

from typing import Any

from _exact import Specification, count_digits, from_digits, to_digits

from ._core import QUIET, SIGNALING, Number, Settings, adjusted, infinity, make, rescale


def parse(text: str) -> Any:
    """`None` if the text is not a number."""
    sign = int(text.startswith("-"))
    text = (text[1:] if sign or text.startswith("+") else text).lower()
    mantissa, marker, exponent = text.partition("e")
    whole, _, fraction = mantissa.partition(".")
    digits = whole + fraction
    if digits.isdecimal():
        if not marker:
            return make(sign, from_digits(digits), -len(fraction))
        unsigned = exponent[1:] if exponent.startswith(("+", "-")) else exponent
        if unsigned.isdecimal():
            scale = -from_digits(unsigned) if exponent[0] == "-" else from_digits(unsigned)
            return make(sign, from_digits(digits), scale - len(fraction))
    if text in ("inf", "infinity"):
        return infinity(sign)
    prefix, name, payload = text.partition("nan")
    if name and prefix in ("", "s") and (payload + "0").isdecimal():
        return make(sign, from_digits(payload or "0"), 0, SIGNALING if prefix else QUIET)
    return None


def _name(number: Number) -> str:
    payload = to_digits(number._coefficient) if number._coefficient else ""
    return ("", "Infinity", "NaN", "sNaN")[number._kind] + payload


def _split(digits: str, point: int) -> tuple[str, str]:
    """The digits before and after a point that stands `point` digits from their start."""
    if point <= 0:
        return "0", "0" * -point + digits
    return digits[:point].ljust(point, "0"), digits[point:]


def to_text(number: Number, capitals: int, is_engineering: bool = False) -> str:
    sign = "-" if number._sign else ""
    if number._kind:
        return sign + _name(number)
    digits = to_digits(number._coefficient)
    point = natural = number._exponent + len(digits)
    if number._exponent > 0 or natural <= -6:
        point = 1
        if is_engineering:
            point = (natural - 1) % 3 + 1 if number._coefficient else (natural + 1) % 3 - 1
    whole, fraction = _split(digits, point)
    suffix = "" if point == natural else f"{'E' if capitals else 'e'}{natural - point:+d}"
    return sign + whole + ("." + fraction if fraction else "") + suffix


def to_format(context: Settings, number: Number, format_spec: str) -> str:
    spec = Specification(format_spec)
    has_stray_zero = spec.has_zero and spec.align
    if not spec.is_valid or has_stray_zero or spec.kind == "n" and spec.separator:
        raise ValueError("invalid format string")
    kind = (spec.kind or ("G" if context._capitals else "g")).replace("n", "g")
    style, percent = kind.lower(), "%" if kind == "%" else ""
    if number._kind:
        return spec.pad(bool(number._sign), _name(number) + percent)

    number = make(number._sign, number._coefficient, number._exponent + 2 * len(percent))
    coefficient, exponent, places = number._coefficient, number._exponent, spec.precision
    if places >= 0 and style in "f%":
        coefficient, exponent = rescale(number, -places, context._rounding)[0], -places
    elif places >= 0 and coefficient:
        figures = places + 1 if style == "e" else min(max(places, 1), count_digits(coefficient))
        exponent = adjusted(number) + 1 - figures
        coefficient = rescale(number, exponent, context._rounding)[0]
        if count_digits(coefficient) > figures:
            coefficient, exponent = coefficient // 10, exponent + 1
    elif not coefficient and style in "f%":
        exponent = min(exponent, 0)

    digits = to_digits(coefficient)
    point = natural = exponent + len(digits)
    if style == "e" or style == "g" and (exponent > 0 or natural <= -6):
        point = 1 - places if style == "e" and not coefficient and places >= 0 else 1
    suffix = percent
    if style == "e" or point != natural:
        suffix = f"{'E' if kind in 'EG' else 'e'}{natural - point:+d}"
    is_negative = bool(number._sign) and not (spec.drops_negative_zero and not coefficient)
    return spec.number(is_negative, *_split(digits, point), suffix)
