"""Long integers on both sides of each change of algorithm, with limbs that force rare carries."""

import math
import random
import sys

sys.set_int_max_str_digits(0)
rng = random.Random(2)
FULL = (1 << 64) - 1
LIMBS = [0, 0, 1, FULL, FULL, FULL - 1, 1 << 63, (1 << 63) - 1]


def number(limbs, style):
    if style == 0:
        return rng.getrandbits(64 * limbs - rng.randrange(64)) | 1
    if style == 1:
        return (1 << 64 * limbs) - rng.randrange(1, 3)
    return int.from_bytes(b"".join(rng.choice(LIMBS).to_bytes(8) for _ in range(limbs))) + 1


def digest(results):
    return hash(tuple(results))


for long, short in [(1, 1), (2, 2), (3, 2), (9, 8), (13, 12), (17, 3), (33, 32), (70, 33), (140, 70), (330, 131)]:
    results = []
    for style in [0, 1, 2, 2, 2]:
        a, b = number(long, style), number(short, style)
        for x, y in [(a, b), (-a, b), (b, -a), (a * b, b), (a * b - 1, a), ((b << 64 * long) - 1, b)]:
            results += [x + y, x - y, x * y, x * x, x // y, x % y, x ^ y, x & y, math.gcd(x, y)]
            assert divmod(x, y) == (x // y, x % y)
        results += [math.gcd(a * b << 70, (a + 2) * b << 3), math.gcd(a, a), math.gcd(a, a + 2), a**3]
        assert int(str(a)) == int(hex(a), 16) == int(oct(a), 8) == -int(f"{-a:_}") == a
        results += [int(str(a), 11), int(str(b), 32), int.from_bytes(str(a).encode())]
        assert int.from_bytes((-a).to_bytes(8 * long + 11, signed=True), signed=True) == -a
        if short < 20:
            results += [pow(a, b, b | 1), pow(a, b >> 40, a + 1), pow(b, 5, -a), pow(a, a, b << 1)]
    print(long, short, digest(results))

print([len(str(10**digits - less)) for digits in (304, 305, 608, 1217) for less in (0, 1)])
print(pow(3, -1, 10**80 + 1) * 3 - 1 == 10**80 + 1, pow(7, 0, 10**40), pow(0, 5, 10**40 + 1))
huge = number(4100, 0)
print(digest([huge * huge, huge * (huge >> 9)]))
for size in range(16):
    for value in (10**size - 1, 10**size, 5 * 10**size // 9):
        assert str(value) == "%i" % value and str(-value - 1) == "%i" % (-value - 1)
        assert int(str(value)) == int("0" + str(value)) == value
print(digest(math.comb(n, k) for n in (67, 68, 100, 268, 269) for k in range(n + 1)))
floats = [mantissa * 10.0**power for power in range(-18, 19) for mantissa in (1, 0.99999951, 2.5, 9.5, rng.random())]
print(int.from_bytes("".join(f"{x:.0e}{x:e}{x:g}{x:.17g}{x:.19g}" for x in floats).encode()) % (10**18 + 9))
