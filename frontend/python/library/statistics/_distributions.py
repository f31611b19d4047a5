"""The normal distribution, and densities estimated from samples."""

import random
from math import acos, asin, atan, cos, cosh, erfc, exp, hypot, log, pi, sin, sqrt, tan, tau
from typing import Any

from ._moments import StatisticsError, mean, stdev

# Wichura's algorithm AS 241: a numerator and a denominator for each region, highest power first.
_CENTRAL = (
    (
        2.5090809287301226727e3,
        3.3430575583588128105e4,
        6.7265770927008700853e4,
        4.5921953931549871457e4,
        1.3731693765509461125e4,
        1.9715909503065514427e3,
        1.3314166789178437745e2,
        3.3871328727963666080,
    ),
    (
        5.2264952788528545610e3,
        2.8729085735721942674e4,
        3.9307895800092710610e4,
        2.1213794301586595867e4,
        5.3941960214247511077e3,
        6.8718700749205790830e2,
        4.2313330701600911252e1,
        1.0,
    ),
)
_NEAR_TAIL = (
    (
        7.7454501427834140764e-4,
        2.2723844989269184583e-2,
        2.4178072517745061177e-1,
        1.2704582524523683826,
        3.6478483247632046050,
        5.7694972214606914055,
        4.6303378461565452959,
        1.4234371107496835773,
    ),
    (
        1.0507500716444168432e-9,
        5.4759380849953449460e-4,
        1.5198666563616457197e-2,
        1.4810397642748007459e-1,
        6.8976733498510000455e-1,
        1.6763848301838038494,
        2.0531916266377588219,
        1.0,
    ),
)
_FAR_TAIL = (
    (
        2.0103343992922881327e-7,
        2.7115555687434875782e-5,
        1.2426609473880784386e-3,
        2.6532189526576123093e-2,
        2.9656057182850489123e-1,
        1.7848265399172913358,
        5.4637849111641143699,
        6.6579046435011037772,
    ),
    (
        2.0442631033899397856e-15,
        1.4215117583164458887e-7,
        1.8463183175100546818e-5,
        7.8686913114561329059e-4,
        1.4875361290850614853e-2,
        1.3692988092273580531e-1,
        5.9983220655588793769e-1,
        1.0,
    ),
)


def _polynomial(coefficients: Any, x: float) -> float:
    total = 0.0
    for coefficient in coefficients:
        total = total * x + coefficient
    return total


def _normal_quantile(p: float) -> float:
    offset = p - 0.5
    if abs(offset) <= 0.425:
        x = 0.180625 - offset * offset
        return _polynomial(_CENTRAL[0], x) * offset / _polynomial(_CENTRAL[1], x)
    depth = sqrt(-log(min(p, 1.0 - p)))
    (top, bottom), x = (_NEAR_TAIL, depth - 1.6) if depth <= 5.0 else (_FAR_TAIL, depth - 5.0)
    distance = _polynomial(top, x) / _polynomial(bottom, x)
    return -distance if offset < 0.0 else distance


class NormalDist:
    __module__ = "statistics"
    __slots__ = ("_mu", "_sigma")

    def __init__(self, mu: Any = 0.0, sigma: Any = 1.0) -> None:
        if sigma < 0.0:
            raise StatisticsError("sigma must be non-negative")
        self._mu = float(mu)
        self._sigma = float(sigma)

    @classmethod
    def from_samples(cls, data: Any) -> Any:
        data = list(data)
        deviation = stdev(data)
        return cls(mean(data), deviation)

    @property
    def mean(self) -> float:
        return self._mu

    median = mode = mean

    @property
    def stdev(self) -> float:
        return self._sigma

    @property
    def variance(self) -> float:
        return self._sigma * self._sigma

    def _require_spread(self, method: str) -> None:
        if not self._sigma:
            raise StatisticsError(f"{method}() not defined when sigma is zero")

    def samples(self, n: int, *, seed: Any = None) -> list[float]:
        draw = random.random if seed is None else random.Random(seed).random
        return [self._mu + _normal_quantile(draw()) * self._sigma for _ in range(n)]

    def pdf(self, x: Any) -> float:
        self._require_spread("pdf")
        distance = x - self._mu
        return exp(distance * distance / (-2.0 * self.variance)) / sqrt(tau * self.variance)

    def cdf(self, x: Any) -> float:
        self._require_spread("cdf")
        return 0.5 * erfc((self._mu - x) / (self._sigma * sqrt(2.0)))

    def inv_cdf(self, p: Any) -> float:
        if p <= 0.0 or p >= 1.0:
            raise StatisticsError("p must be in the range 0.0 < p < 1.0")
        return self._mu + _normal_quantile(float(p)) * self._sigma

    def quantiles(self, n: int = 4) -> list[float]:
        return [self.inv_cdf(part / n) for part in range(1, n)]

    def zscore(self, x: Any) -> float:
        self._require_spread("zscore")
        return (x - self._mu) / self._sigma

    def overlap(self, other: Any) -> float:
        """The area under both densities, found from the points where they cross."""
        if not isinstance(other, NormalDist):
            raise TypeError("Expected another NormalDist instance")
        narrow, wide = sorted((self, other), key=lambda normal: (normal._sigma, normal._mu))
        narrow._require_spread("overlap")
        apart, extra = abs(wide._mu - narrow._mu), wide.variance - narrow.variance
        if not extra:
            return erfc(apart / (2.0 * narrow._sigma * sqrt(2.0)))
        middle = narrow._mu * wide.variance - wide._mu * narrow.variance
        root = sqrt(apart * apart + extra * log(wide.variance / narrow.variance))
        reach = narrow._sigma * wide._sigma * root
        crossings = (middle + reach) / extra, (middle - reach) / extra
        gaps = [abs(wide.cdf(x) - narrow.cdf(x)) for x in crossings]
        return 1.0 - (gaps[0] + gaps[1])

    def __add__(self, other: Any) -> Any:
        if isinstance(other, NormalDist):
            return NormalDist(self._mu + other._mu, hypot(self._sigma, other._sigma))
        return NormalDist(self._mu + other, self._sigma)

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -(self - other)

    def __mul__(self, factor: Any) -> Any:
        return NormalDist(self._mu * factor, self._sigma * abs(factor))

    __radd__ = __add__
    __rmul__ = __mul__

    def __truediv__(self, divisor: Any) -> Any:
        return NormalDist(self._mu / divisor, self._sigma / abs(divisor))

    def __pos__(self) -> Any:
        return NormalDist(self._mu, self._sigma)

    def __neg__(self) -> Any:
        return NormalDist(-self._mu, self._sigma)

    def __eq__(self, other: Any) -> Any:
        if not isinstance(other, NormalDist):
            return NotImplemented
        return self._mu == other._mu and self._sigma == other._sigma

    def __hash__(self) -> int:
        return hash((self._mu, self._sigma))

    def __repr__(self) -> str:
        return f"{type(self).__name__}(mu={self._mu!r}, sigma={self._sigma!r})"

    def __reduce__(self) -> Any:
        return type(self), (self._mu, self._sigma)


def _inverted(cumulative: Any) -> Any:
    """The inverse of a function that rises on [-1, 1], by bisection."""

    def quantile(p: float) -> float:
        point = 0.0
        for step in range(1, 54):
            point += 0.5**step if cumulative(point) < p else -(0.5**step)
        return point

    return quantile


def _kernel(name: str) -> tuple[Any, Any, Any, bool]:
    """The density, its integral, the inverse of that, and whether it is zero outside [-1, 1]."""
    if name in ("normal", "gauss"):
        return (
            lambda t: exp(-t * t / 2) / sqrt(tau),
            lambda t: erfc(-t / sqrt(2)) / 2,
            _normal_quantile,
            False,
        )
    if name == "logistic":
        return (
            lambda t: 0.5 / (1.0 + cosh(t)),
            lambda t: 1.0 - 1.0 / (exp(t) + 1.0),
            lambda p: log(p / (1 - p)),
            False,
        )
    if name == "sigmoid":
        return (
            lambda t: 1 / pi / cosh(t),
            lambda t: 2 / pi * atan(exp(t)),
            lambda p: log(tan(p * pi / 2)),
            False,
        )
    if name in ("rectangular", "uniform"):
        return lambda t: 0.5, lambda t: (t + 1) / 2, lambda p: 2 * p - 1, True
    if name == "triangular":
        return (
            lambda t: 1.0 - abs(t),
            lambda t: t - t * abs(t) / 2 + 0.5,
            lambda p: sqrt(2 * p) - 1 if p < 0.5 else 1 - sqrt(2 - 2 * p),
            True,
        )
    if name in ("parabolic", "epanechnikov"):
        return (
            lambda t: 0.75 * (1.0 - t * t),
            lambda t: -0.25 * t**3 + 0.75 * t + 0.5,
            lambda p: 2 * cos((acos(2 * p - 1) + pi) / 3),
            True,
        )
    if name == "cosine":
        return (
            lambda t: pi / 4 * cos(pi / 2 * t),
            lambda t: (sin(pi / 2 * t) + 1) / 2,
            lambda p: 2 * asin(2 * p - 1) / pi,
            True,
        )
    if name not in ("quartic", "biweight", "triweight"):
        raise StatisticsError(f"Unknown kernel name: {name!r}")
    power, height, terms = (
        (3, 35 / 32, (-1 / 7, 3 / 5, -1, 1))
        if name == "triweight"
        else (2, 15 / 16, (1 / 5, -2 / 3, 1))
    )

    def cumulative(t: float) -> float:
        return height * t * _polynomial(terms, t * t) + 0.5

    return lambda t: height * (1.0 - t * t) ** power, cumulative, _inverted(cumulative), True


def _check_sample(data: Any, h: float) -> None:
    if not len(data):
        raise StatisticsError("Empty data sequence")
    if not isinstance(data[0], (int, float)):
        raise TypeError("Data sequence must contain ints or floats")
    if h <= 0.0:
        raise StatisticsError(f"Bandwidth h must be positive, not h={h!r}")


def kde(data: Any, h: float, kernel: str = "normal", *, cumulative: bool = False) -> Any:
    _check_sample(data, h)
    density, integral, _, is_bounded = _kernel(kernel)

    def near(x: float) -> Any:
        return sorted([point for point in data if x - h <= point <= x + h]) if is_bounded else data

    def pdf(x: float) -> float:
        return sum([density((x - point) / h) for point in near(x)]) / (len(data) * h)

    def cdf(x: float) -> float:
        passed = sum([point < x - h for point in data]) if is_bounded else 0
        return sum([integral((x - point) / h) for point in near(x)], passed) / len(data)

    return cdf if cumulative else pdf


def kde_random(data: Any, h: float, kernel: str = "normal", *, seed: Any = None) -> Any:
    _check_sample(data, h)
    quantile, generator = _kernel(kernel)[2], random.Random(seed)
    return lambda: generator.choice(data) + h * quantile(generator.random())
