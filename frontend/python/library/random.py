"""Pseudo-random numbers. Each method draws what CPython's does, so a seed gives the same stream."""

import _hashlib
import _random
import math
import os
from collections.abc import Sequence
from typing import Any

_LOG_4 = 1.3862943611198906


class Random(_random.Random):
    VERSION = 3
    __keep__ = ("_randbelow",)

    def __init__(self, x: Any = None) -> None:
        self.gauss_next: float | None = None
        self.seed(x)

    def __init_subclass__(cls, **options: Any) -> None:
        """Integers come from the nearest source of randomness that a subclass supplies."""
        super().__init_subclass__(**options)
        for base in cls.__mro__:
            own = base.__dict__
            if base is Random or "_randbelow" in own:
                return
            if "getrandbits" in own or "random" in own:
                cls._randbelow = _below_by_bits if "getrandbits" in own else _below_by_floats
                return

    def seed(self, a: Any = None, version: int = 2) -> None:
        if version == 1 and isinstance(a, (str, bytes)):
            a = _old_hash(a.decode("latin-1") if isinstance(a, bytes) else a)
        elif isinstance(a, (str, bytes, bytearray)):
            data = a.encode() if isinstance(a, str) else a
            a = int.from_bytes(data + _hashlib.sha512(data).digest())
        elif a is not None and not isinstance(a, (int, float)):
            raise TypeError(
                "The only supported seed types are:\nNone, int, float, str, bytes, and bytearray."
            )
        super().seed(a)
        self.gauss_next = None

    def getstate(self) -> tuple[Any, ...]:
        return self.VERSION, super().getstate(), self.gauss_next

    def setstate(self, state: tuple[Any, ...]) -> None:
        if state[0] != self.VERSION:
            raise ValueError(
                f"state with version {state[0]} passed to Random.setstate() of version 3"
            )
        _, words, self.gauss_next = state
        super().setstate(words)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (), self.getstate()

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.setstate(state)

    def randbytes(self, n: int) -> bytes:
        return self.getrandbits(8 * n).to_bytes(n, "little")

    def sample(self, population: Sequence[Any], k: int, *, counts: Any = None) -> list[Any]:
        if isinstance(population, dict) or not hasattr(population, "__getitem__"):
            raise TypeError("Population must be a sequence.  For dicts or sets, use sorted(d).")
        size = len(population)
        if counts is not None:
            ends = _running_totals(counts)
            if len(ends) != size:
                raise ValueError("The number of counts does not match the population")
            total = ends[-1] if ends else 0
            if not isinstance(total, int):
                raise TypeError("Counts must be integers")
            if total < 0:
                raise ValueError("Counts must be non-negative")
            return [population[_place(ends, drawn)] for drawn in self.sample(range(total), k)]
        if not 0 <= k <= size:
            raise ValueError("Sample larger than population or is negative")
        # The stream depends on where drawing from a shrinking pool gives way to drawing again.
        if size <= 21 + (4 ** math.ceil(math.log(3 * k, 4)) if k > 5 else 0):
            pool, chosen = list(population), []
            for left in range(size, size - k, -1):
                place = self._randbelow(left)
                chosen.append(pool[place])
                pool[place] = pool[left - 1]
            return chosen
        places: dict[int, None] = {}
        while len(places) < k:
            places[self._randbelow(size)] = None
        return [population[place] for place in places]

    def choices(
        self, population: Sequence[Any], weights: Any = None, *, cum_weights: Any = None, k: int = 1
    ) -> list[Any]:
        size = len(population)
        if weights is None and cum_weights is None:
            return [population[int(self.random() * size)] for _ in range(k)]
        if weights is not None and cum_weights is not None:
            raise TypeError("Cannot specify both weights and cumulative weights")
        if isinstance(weights, int):
            raise TypeError(f"The number of choices must be a keyword argument: k={weights}")
        ends = cum_weights if weights is None else _running_totals(weights)
        if len(ends) != size:
            raise ValueError("The number of weights does not match the population")
        total = ends[-1] + 0.0
        if total <= 0:
            raise ValueError("Total of weights must be greater than zero")
        if not math.isfinite(total):
            raise ValueError("Total of weights must be finite")
        return [population[_place(ends, self.random() * total)] for _ in range(k)]

    def uniform(self, a: float, b: float) -> float:
        return a + (b - a) * self.random()

    def triangular(self, low: float = 0.0, high: float = 1.0, mode: float | None = None) -> float:
        drawn = self.random()
        if mode is not None and high == low:
            return low
        peak = 0.5 if mode is None else (mode - low) / (high - low)
        if drawn > peak:
            return high + (low - high) * math.sqrt((1.0 - drawn) * (1.0 - peak))
        return low + (high - low) * math.sqrt(drawn * peak)

    def normalvariate(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        """Kinderman and Monahan's ratio of uniforms."""
        while True:
            across, up = self.random() - 0.5, 1.0 - self.random()
            ratio = 1.7155277699214135 * across / up
            if ratio * ratio / 4.0 <= -math.log(up):
                return mu + ratio * sigma

    def gauss(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        """Box and Muller's transform, which gives two at a time."""
        deviate, self.gauss_next = self.gauss_next, None
        if deviate is None:
            angle = self.random() * math.tau
            radius = math.sqrt(-2.0 * math.log(1.0 - self.random()))
            deviate, self.gauss_next = math.cos(angle) * radius, math.sin(angle) * radius
        return mu + deviate * sigma

    def lognormvariate(self, mu: float, sigma: float) -> float:
        return math.exp(self.normalvariate(mu, sigma))

    def expovariate(self, lambd: float = 1.0) -> float:
        return -math.log(1.0 - self.random()) / lambd

    def paretovariate(self, alpha: float) -> float:
        return (1.0 - self.random()) ** (-1.0 / alpha)

    def weibullvariate(self, alpha: float, beta: float) -> float:
        return alpha * (-math.log(1.0 - self.random())) ** (1.0 / beta)

    def vonmisesvariate(self, mu: float, kappa: float) -> float:
        """Best and Fisher's rejection from a wrapped Cauchy distribution."""
        if kappa <= 1e-6:
            return math.tau * self.random()
        half = 0.5 / kappa
        scale = half + math.sqrt(1.0 + half * half)
        while True:
            cosine = math.cos(math.pi * self.random())
            gap, drawn = cosine / (scale + cosine), self.random()
            if drawn < 1.0 - gap * gap or drawn <= (1.0 - gap) * math.exp(gap):
                angle = math.acos((1.0 / scale + cosine) / (1.0 + 1.0 / scale * cosine))
                return (mu + angle if self.random() > 0.5 else mu - angle) % math.tau

    def gammavariate(self, alpha: float, beta: float) -> float:
        if alpha <= 0.0 or beta <= 0.0:
            raise ValueError("gammavariate: alpha and beta must be > 0.0")
        if alpha == 1.0:
            return -math.log(1.0 - self.random()) * beta
        return (
            _gamma_above_one(self, alpha) if alpha > 1.0 else _gamma_below_one(self, alpha)
        ) * beta

    def betavariate(self, alpha: float, beta: float) -> float:
        share = self.gammavariate(alpha, 1.0)
        return share and share / (share + self.gammavariate(beta, 1.0))

    def binomialvariate(self, n: int = 1, p: float = 0.5) -> int:
        if n < 0:
            raise ValueError("n must be non-negative")
        if not 0.0 <= p <= 1.0:
            raise ValueError("p must be in the range 0.0 <= p <= 1.0")
        if p in (0.0, 1.0):
            return n if p else 0
        if n == 1:
            return int(self.random() < p)
        if p > 0.5:
            return n - self.binomialvariate(n, 1.0 - p)
        return (
            _binomial_by_waiting(self, n, p) if n * p < 10.0 else _binomial_by_rejection(self, n, p)
        )


def _below_by_bits(source: Random, limit: int) -> int:
    while (drawn := source.getrandbits(limit.bit_length())) >= limit:
        pass
    return drawn


def _below_by_floats(source: Random, limit: int) -> int:
    if limit >= 2**53:
        return math.floor(source.random() * limit)
    while (drawn := math.floor(source.random() * 2**53)) >= 2**53 - 2**53 % limit:
        pass
    return drawn % limit


class SystemRandom(Random):
    def random(self) -> float:
        return self.getrandbits(53) / 2**53

    def getrandbits(self, k: int) -> int:
        if k < 0:
            raise ValueError("number of bits must be non-negative")
        return int.from_bytes(os.urandom((k + 7) // 8)) >> -k % 8

    def seed(self, a: Any = None, version: int = 2) -> None:
        pass

    def getstate(self) -> Any:
        raise NotImplementedError("System entropy source does not have state.")

    def setstate(self, state: tuple[Any, ...]) -> None:
        self.getstate()


def _old_hash(text: str) -> int:
    """Python 2's hash of a string."""
    state = ord(text[0]) << 7 if text else 0
    for char in text:
        state = (state * 1000003 ^ ord(char)) % 2**64
    return state ^ len(text)


def _running_totals(amounts: Any) -> list[Any]:
    totals: list[Any] = []
    for amount in amounts:
        totals.append(totals[-1] + amount if totals else amount)
    return totals


def _place(ends: Sequence[Any], drawn: float) -> int:
    """The first place that ends after what was drawn, or the last."""
    low, high = 0, len(ends) - 1
    while low < high:
        middle = (low + high) // 2
        if drawn < ends[middle]:
            high = middle
        else:
            low = middle + 1
    return low


def _gamma_above_one(source: Random, shape: float) -> float:
    """Cheng's algorithm GB."""
    root = math.sqrt(2.0 * shape - 1.0)
    while True:
        first = source.random()
        if 1e-7 < first < 0.9999999:
            volume = first * first * (1.0 - source.random())
            logit = math.log(first / (1.0 - first)) / root
            deviate = shape * math.exp(logit)
            bound = shape - _LOG_4 + (shape + root) * logit - deviate
            if bound + 2.504077396776274 - 4.5 * volume >= 0.0 or bound >= math.log(volume):
                return deviate


def _gamma_below_one(source: Random, shape: float) -> float:
    """Ahrens and Dieter's algorithm GS."""
    area = (math.e + shape) / math.e
    while True:
        point = area * source.random()
        if point <= 1.0:
            deviate = point ** (1.0 / shape)
            chance = math.exp(-deviate)
        else:
            deviate = -math.log((area - point) / shape)
            chance = deviate ** (shape - 1.0)
        if source.random() <= chance:
            return deviate


def _binomial_by_waiting(source: Random, trials: int, chance: float) -> int:
    """Counts the geometric waits between successes that fit, after Devroye."""
    rate, successes = math.log2(1.0 - chance), 0
    while rate:
        if drawn := source.random():
            trials -= math.floor(math.log2(drawn) / rate) + 1
            if trials < 0:
                break
            successes += 1
    return successes


def _binomial_by_rejection(source: Random, trials: int, chance: float) -> int:
    """Hörmann's algorithm BTRS."""
    spread = math.sqrt(trials * chance * (1.0 - chance))
    slope = 1.15 + 2.53 * spread
    bend = -0.0873 + 0.0248 * slope + 0.01 * chance
    mode = math.floor((trials + 1) * chance)
    while True:
        offset = source.random() - 0.5
        margin = 0.5 - abs(offset)
        if not margin:
            continue
        count = math.floor((2.0 * bend / margin + slope) * offset + (trials * chance + 0.5))
        if not 0 <= count <= trials:
            continue
        height = source.random()
        if margin >= 0.07 and height <= 0.92 - 4.2 / slope:
            return count
        height *= (2.83 + 5.1 / slope) * spread / (bend / (margin * margin) + slope)
        ways = math.lgamma(mode + 1) + math.lgamma(trials - mode + 1)
        ways = ways - math.lgamma(count + 1) - math.lgamma(trials - count + 1)
        if math.log(height) <= ways + (count - mode) * math.log(chance / (1.0 - chance)):
            return count


_shared = Random()
seed = _shared.seed
random = _shared.random
uniform = _shared.uniform
triangular = _shared.triangular
randint = _shared.randint
choice = _shared.choice
randrange = _shared.randrange
sample = _shared.sample
shuffle = _shared.shuffle
choices = _shared.choices
normalvariate = _shared.normalvariate
lognormvariate = _shared.lognormvariate
expovariate = _shared.expovariate
vonmisesvariate = _shared.vonmisesvariate
gammavariate = _shared.gammavariate
gauss = _shared.gauss
betavariate = _shared.betavariate
binomialvariate = _shared.binomialvariate
paretovariate = _shared.paretovariate
weibullvariate = _shared.weibullvariate
getstate = _shared.getstate
setstate = _shared.setstate
getrandbits = _shared.getrandbits
randbytes = _shared.randbytes
