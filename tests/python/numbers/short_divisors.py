"""Integers whose lengths select each way to add, multiply, divide and print, and exact sums."""

import math
import random
from binascii import crc32
from datetime import date, datetime, timedelta
from decimal import Decimal

rng = random.Random(3)


def numbers(limbs):
    top = 1 << 64 * limbs
    return [top - 1, top >> 1, top >> 64 | 1, rng.randrange(top), -rng.randrange(top >> 9)]


for length in 1, 2, 3, 4, 5, 8, 19, 20, 23, 39, 40, 43, 70:
    total = 0
    for a in numbers(length):
        divisors = [1, 2, 3, 10**19, 1 << 40, -4]
        for b in divisors + [b for limbs in (1, 2, 3, 4, 5, 9) for b in numbers(limbs)]:
            row = a + b, a * b, a // b, a % b, divmod(a, b), math.gcd(a, b), math.gcd(12 * a, 18 * b)
            total = crc32(repr(row).encode(), total)
        total = crc32(f"{a:x} {a:b} {a >> 3:X} {a >> 5:#b}".encode(), total)
    print(length, total)

print(math.comb(131, 65), math.comb(132, 66), math.comb(68, 34), math.comb(200, 3))
floats = [rng.uniform(-1, 1) * 10.0 ** rng.randint(-30, 30) for _ in range(200)]
print(math.fsum(floats), math.fsum(floats + [-x for x in floats] + [1e-200, -0.0]))
print(math.fsum(floats + [5e-324]), math.fsum([0.1] * 100), math.fsum([2.0**53, 1.0] + [0.0] * 70))
print(math.prod(floats[:9]), math.sumprod(floats, floats[::-1]), math.sumprod([-0.0], [1.0]))
print(sum(math.hypot(x, y) for x, y in zip(floats, floats[1:])), math.hypot(3e-200, 4e-200))

prices = "0 -0 1.0 1 1.00 -1 -1.5 1e3 999.9 1e-200 -1e200 123456789012345 0.5 0e9".split()
print(*sorted(map(Decimal, prices)))
print(*sorted(map(Decimal, prices + ["1e300", "-Inf", "1" * 30]), reverse=True))
steps = [timedelta(hours=rng.randrange(10**6)) for _ in range(4)]
print(*sorted(datetime(1999, 1, 1) + step for step in steps), *sorted(date.max - it for it in steps))
