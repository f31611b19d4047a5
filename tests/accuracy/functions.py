# test-flags: -faccuracy
import math
from typing import Annotated

import davit
from davit import Range

ONE = 1.0
NearOne = Annotated[float, Range(0.75, 1.25)]


def square(x):
    return x * x


def cubic(x: NearOne):
    """Arguments outside the range, and those that are not floats, get the body as written."""
    return x**3 - 3 * square(x) + 3 * x - ONE


class Arc:
    def depth(self, radius: Annotated[float, davit.Range(500, 2000)], half: NearOne):
        if half > radius:
            raise ValueError("no such arc")
        drop = radius - math.sqrt(radius * radius - half * half)
        return drop, min(2 * drop, 0.002)


def loose(x: NearOne, offset):
    return offset + 0.1 * x


def looping(x: NearOne):
    while x > 1:
        return x
    return 1.0
