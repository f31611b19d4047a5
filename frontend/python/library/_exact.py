"""What fractions and decimals share: digits, rounding, and format specifications."""

from _decimal import count_digits as count_digits

_POWERS = [10**exponent for exponent in range(80)]
# Longer texts are converted in parts, because int() and str() refuse them.
_MAX_DIRECT_DIGITS = 600
_DIGITS = "0123456789"


def power_of_ten(exponent: int) -> int:
    return _POWERS[exponent] if exponent < 80 else 10**exponent


def to_digits(number: int) -> str:
    if number.bit_length() < 3 * _MAX_DIRECT_DIGITS:
        return str(number)
    half = count_digits(number) // 2
    high, low = divmod(number, power_of_ten(half))
    return to_digits(high) + to_digits(low).zfill(half)


def from_digits(digits: str) -> int:
    if len(digits) < _MAX_DIRECT_DIGITS:
        return int(digits)
    half = len(digits) // 2
    return from_digits(digits[:-half]) * power_of_ten(half) + from_digits(digits[-half:])


def divide_to_even(numerator: int, denominator: int) -> int:
    """The denominator is positive."""
    quotient, rest = divmod(2 * numerator + denominator, 2 * denominator)
    return quotient if rest else quotient - quotient % 2


class Specification:
    """A format specification. Parts that are left out are empty, or -1."""

    def __init__(self, text: str) -> None:
        self.fill = self.align = ""
        if len(text) > 1 and text[1] in "<>=^":
            self.fill, text = text[0], text[1:]
        self._rest = text
        self.align = self._take("<>=^")
        self.sign = self._take("+- ")
        self.drops_negative_zero = bool(self._take("z"))
        self.is_alternate = bool(self._take("#"))
        self.has_zero = bool(self._take("0"))
        self.width = self._take_number()
        self.pads_with_zeros = self.has_zero and self.width >= 0
        self.separator = self._take(",_")
        has_point = bool(self._take("."))
        self.precision = self._take_number() if has_point else -1
        self.fraction_separator = self._take(",_") if has_point else ""
        self.kind = self._take("eEfFgGn%")
        is_bare_point = has_point and self.precision < 0 and not self.fraction_separator
        self.is_valid = not self._rest and not is_bare_point

    def _take(self, choices: str) -> str:
        first = self._rest[:1]
        if not first or first not in choices:
            return ""
        self._rest = self._rest[1:]
        return first

    def _take_number(self) -> int:
        rest = self._rest.lstrip(_DIGITS)
        digits, self._rest = self._rest[: len(self._rest) - len(rest)], rest
        return int(digits) if digits else -1

    def group(self, digits: str) -> str:
        if not self.separator:
            return digits
        first = len(digits) % 3 or 3
        later = [digits[start : start + 3] for start in range(first, len(digits), 3)]
        return self.separator.join([digits[:first], *later])

    def number(self, is_negative: bool, whole: str, fraction: str, suffix: str) -> str:
        """Lays out the digits before and after the point, and what follows them."""
        if self.fraction_separator:
            groups = [fraction[start : start + 3] for start in range(0, len(fraction), 3)]
            fraction = self.fraction_separator.join(groups)
        tail = ("." if fraction or self.is_alternate else "") + fraction + suffix
        if self.pads_with_zeros:
            room = self.width - len(tail) - len(self._sign(is_negative))
            whole = whole.zfill(room - (room - 1) // 4 if self.separator else room)
        return self.pad(is_negative, self.group(whole) + tail)

    def _sign(self, is_negative: bool) -> str:
        return "-" if is_negative else self.sign.replace("-", "")

    def pad(self, is_negative: bool, body: str) -> str:
        sign = self._sign(is_negative)
        if self.width <= len(body):
            return sign + body
        padding = (self.fill or " ") * (self.width - len(sign) - len(body))
        if self.align == "=":
            return sign + padding + body
        before = {"<": 0, "^": len(padding) // 2}.get(self.align, len(padding))
        return padding[:before] + sign + body + padding[before:]
