"""How two inputs vary together."""

from math import frexp, fsum, isfinite, isqrt, ldexp, sqrt, sumprod
from typing import Any, NamedTuple

from ._moments import StatisticsError


class LinearRegression(NamedTuple):
    slope: float
    intercept: float


def _check(name: str, x: Any, y: Any) -> None:
    if len(x) != len(y):
        raise StatisticsError(f"{name} requires that both inputs have same number of data points")
    if len(x) < 2:
        raise StatisticsError(f"{name} requires at least two data points")


def _centred(data: Any) -> list[float]:
    centre = fsum(data) / len(data)
    return [number - centre for number in data]


def _ranks(data: Any) -> list[float]:
    """Equal items share the mean of their places."""
    places: dict[Any, list[int]] = {}
    for place, item in enumerate(sorted(data)):
        places.setdefault(item, []).append(place)
    return [(places[item][0] + places[item][-1]) / 2 for item in data]


def _root_of_product(left: float, right: float) -> float:
    """Rounded once, and safe from overflow in the product."""
    if not isfinite(left) or not isfinite(right):
        return sqrt(left * right)
    (first, exponent), (second, other_exponent) = frexp(left), frexp(right)
    half, odd = divmod(exponent + other_exponent, 2)
    product = int(ldexp(first, 64 + odd)) * int(ldexp(second, 64))
    root = isqrt(product)
    return ldexp(root | (root * root != product), half - 64)


def covariance(x: Any, y: Any, /) -> float:
    _check("covariance", x, y)
    return sumprod(_centred(x), _centred(y)) / (len(x) - 1)


def correlation(x: Any, y: Any, /, *, method: str = "linear") -> float:
    _check("correlation", x, y)
    if method not in ("linear", "ranked"):
        raise ValueError(f"Unknown method: {method!r}")
    x, y = [_centred(_ranks(data) if method == "ranked" else data) for data in (x, y)]
    spread = _root_of_product(sumprod(x, x), sumprod(y, y))
    if not spread:
        raise StatisticsError("at least one of the inputs is constant")
    return sumprod(x, y) / spread


def linear_regression(x: Any, y: Any, /, *, proportional: bool = False) -> LinearRegression:
    _check("linear regression", x, y)
    across, up = (x, y) if proportional else (_centred(x), _centred(y))
    spread = sumprod(across, across)
    if not spread:
        raise StatisticsError("x is constant")
    slope = float(sumprod(across, up)) / spread
    return LinearRegression(
        slope, 0.0 if proportional else fsum(y) / len(y) - slope * (fsum(x) / len(x))
    )
