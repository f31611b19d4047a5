"""Means and variances. Sums are exact, so each result is rounded once."""

from math import exp, fsum, gcd, inf, isqrt, log, nan, sumprod
from typing import Any

from _exact import count_digits


class StatisticsError(ValueError):
    __module__ = "statistics"


class _Sums:
    """Sums of the data and of its squares, over `scale` and its square."""

    def __init__(self, data: Any) -> None:
        self.count = 0
        self.scale = 1
        self.kind: Any = int
        self.not_finite: Any = None
        by_denominator: dict[int, list[int]] = {}
        for number in data:
            self.count += 1
            if type(number) is not self.kind:
                self._admit(type(number))
            try:
                top, bottom = _ratio(number)
            except OverflowError, ValueError:
                self.not_finite = number if self.not_finite is None else self.not_finite + number
                continue
            if bottom in by_denominator:
                by_denominator[bottom].append(top)
            else:
                by_denominator[bottom] = [top]
                self.scale *= bottom // gcd(self.scale, bottom)
        self._groups = by_denominator
        self.total = sum(
            [sum(tops) * (self.scale // bottom) for bottom, tops in by_denominator.items()]
        )

    def _admit(self, kind: Any) -> None:
        """Integers give way to all other classes, and fractions to floats."""
        known = self.kind
        if kind in (int, bool) or issubclass(known, kind):
            return
        if issubclass(kind, known) or issubclass(known, int):
            self.kind = kind
        elif _is_fraction(known) and issubclass(kind, float):
            self.kind = kind
        elif not issubclass(kind, int) and not (_is_fraction(kind) and issubclass(known, float)):
            if hasattr(kind, "as_integer_ratio"):
                raise TypeError(f"don't know how to coerce {known.__name__} and {kind.__name__}")

    def sum_of_squares(self) -> int:
        groups = self._groups.items()
        return sum(
            [
                sum([top * top for top in tops]) * (self.scale // bottom) ** 2
                for bottom, tops in groups
            ]
        )

    def convert(self, top: int, bottom: int) -> Any:
        kind = self.kind
        if issubclass(kind, int):
            return top / bottom if top % bottom else kind(top // bottom)
        if issubclass(kind, float):
            return kind(top / bottom)
        common = gcd(top, bottom)
        return (
            kind(top, bottom)
            if _is_fraction(kind)
            else kind(top // common) / kind(bottom // common)
        )


def _is_fraction(kind: Any) -> bool:
    return hasattr(kind, "denominator") and not issubclass(kind, int)


def _ratio(number: Any) -> tuple[int, int]:
    try:
        return number.as_integer_ratio()
    except AttributeError:
        if hasattr(number, "denominator"):
            return number.numerator, number.denominator
    raise TypeError(f"can't convert type '{type(number).__name__}' to numerator/denominator")


def mean(data: Any) -> Any:
    sums = _Sums(data)
    if not sums.count:
        raise StatisticsError("mean requires at least one data point")
    if sums.not_finite is not None:
        return sums.not_finite
    return sums.convert(sums.total, sums.scale * sums.count)


def fmean(data: Any, weights: Any = None) -> float:
    data = data if type(data) is list else list(data)
    if weights is None:
        if not data:
            raise StatisticsError("fmean requires at least one data point")
        return fsum(data) / len(data)
    weights = list(weights)
    if len(weights) != len(data):
        raise StatisticsError("data and weights must be the same length")
    total = fsum(weights)
    if not total:
        raise StatisticsError("sum of weights must be non-zero")
    return sumprod(data, weights) / total


def geometric_mean(data: Any) -> float:
    data = list(data)
    for number in data:
        if number < 0:
            raise StatisticsError("No negative inputs allowed", number)
    if not data:
        raise StatisticsError("Must have a non-empty dataset")
    total = fsum([log(number) for number in data if number])
    if total != total or total == inf and 0 in data:
        return nan
    return 0.0 if 0 in data else exp(total / len(data))


def harmonic_mean(data: Any, weights: Any = None) -> Any:
    data = list(data)
    if not data:
        raise StatisticsError("harmonic_mean requires at least one data point")
    is_single = len(data) == 1 and weights is None
    if is_single and not hasattr(data[0], "as_integer_ratio"):
        raise TypeError("unsupported type")
    weights = [1] * len(data) if weights is None else list(weights)
    if len(weights) != len(data):
        raise StatisticsError("Number of weights does not match data size")
    complaint = "harmonic mean does not support negative values"
    if any(weight < 0 for weight in weights):
        raise StatisticsError(complaint)
    terms = []
    for number, weight in zip(data, weights):
        if number < 0:
            raise StatisticsError(complaint)
        if is_single or weight and not number:
            return number if is_single else 0
        terms.append(weight / number if weight else 0)
    weight_sums, sums = _Sums(weights), _Sums(terms)
    if sums.not_finite is not None:
        return sum(weights) / sums.not_finite
    if sums.total <= 0:
        raise StatisticsError("Weighted sum must be positive")
    return sums.convert(weight_sums.total * sums.scale, weight_sums.scale * sums.total)


def _mean_square(data: Any, centre: Any, name: str) -> tuple[_Sums, int, int]:
    """The sums, and the variance as a ratio. A name that starts with `p` is of a population."""
    sums = _Sums(
        data if centre is None else [(number - centre) * (number - centre) for number in data]
    )
    freedom = sums.count if name.startswith("p") else sums.count - 1
    if freedom < 1:
        wanted = "one data point" if name.startswith("p") else "two data points"
        raise StatisticsError(f"{name} requires at least {wanted}")
    if centre is not None:
        return sums, sums.total, sums.scale * freedom
    spread = sums.count * sums.sum_of_squares() - sums.total * sums.total
    return sums, spread, sums.scale * sums.scale * sums.count * freedom


def _variance(data: Any, centre: Any, name: str) -> Any:
    sums, top, bottom = _mean_square(data, centre, name)
    return sums.convert(top, bottom) if sums.not_finite is None else sums.not_finite


def _deviation(data: Any, centre: Any, name: str) -> Any:
    sums, top, bottom = _mean_square(data, centre, name)
    if sums.not_finite is not None:
        raise ValueError("inf or nan encountered in data")
    if hasattr(sums.kind, "sqrt"):
        return _decimal_root(sums.kind, top, bottom)
    # With spare bits and an odd last one, the root rounds as the true root does.
    shift = max(0, 120 + bottom.bit_length() - top.bit_length()) // 2
    root = isqrt((top << 2 * shift) // bottom)
    return (root | (root * root * bottom != top << 2 * shift)) / (1 << shift)


def _decimal_root(kind: Any, top: int, bottom: int) -> Any:
    if not top:
        return kind("0.0")
    common = gcd(top, bottom)
    guess = (kind(top // common) / kind(bottom // common)).sqrt()
    places = count_digits(bottom) + 2 * len(guess.next_plus().as_tuple().digits)
    close = +kind(f"{isqrt(top * 100**places // bottom)}1e-{places + 1}")
    return guess if guess == close else close


def variance(data: Any, xbar: Any = None) -> Any:
    return _variance(data, xbar, "variance")


def pvariance(data: Any, mu: Any = None) -> Any:
    return _variance(data, mu, "pvariance")


def stdev(data: Any, xbar: Any = None) -> Any:
    return _deviation(data, xbar, "stdev")


def pstdev(data: Any, mu: Any = None) -> Any:
    return _deviation(data, mu, "pstdev")
