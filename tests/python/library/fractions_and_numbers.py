import math
import numbers
from fractions import Fraction as F


def show(action, *args, **options):
    try:
        print(repr(action(*args, **options)))
    except Exception as error:
        print(type(error).__name__, error)


for value in [3, True, 0.75, -1e-3, "3/9", " -1_0 / 4 ", "1.5e-2", ".5", "2.E3", F(1, 3)]:
    show(F, value)
for value in ["", "1/-2", "1/0", "1._5", "e3", "1/2.0", math.nan, math.inf, None, 1j]:
    show(F, value)
for pair in [(6, -4), (0, 5), (F(1, 2), F(3, 4)), (1, 0), (1.0, 2)]:
    show(F, *pair)
for make in [F.from_float, F.from_number, F.from_decimal]:
    for value in [2, 0.1, "1"]:
        show(make, value)

x = F(-7, 3)
for y in [F(5, 6), 2, -3, 0, 0.5, 2j, F(2**70, 3**40)]:
    show(lambda: (x + y, y + x, x - y, y - x, x * y, y * x, y / x, x == y, x != y))
    show(lambda: x / y)
    show(lambda: (x // y, x % y, divmod(y, x), y // x, y % x, x < y, y <= x, x > y, y >= x))
for base, exponent in [(x, 3), (x, -2), (F(4), F(1, 2)), (2, F(-2)), (2, F(3)), (9, F(1, 2)), (2.0, F(2)), (F(0), -1)]:
    show(lambda: base**exponent)
show(lambda: x + "a")
print(x < math.inf, x == math.nan, F(1, 2) == 0.5 + 0j, F(1, 10) == 0.1, +x, -x, abs(x), bool(F(0)))
print(int(x), math.trunc(x), math.floor(x), math.ceil(x), float(x), complex(x), x.real, x.imag, x.conjugate())
print([round(F(n, 2)) for n in range(-3, 4)], repr(round(x, 2)), repr(round(F(1250), -2)))
print(hash(x), hash(F(1, 2)) == hash(0.5), hash(F(-1)), hash(F(1, 2**61 - 1)), {F(2): "two"}[2])
print([F(math.pi).limit_denominator(n) for n in (1, 7, 100, 1000, 10**6)], F(1, 2).limit_denominator(1))
show(x.limit_denominator, 0)
print(x.as_integer_ratio(), x.is_integer(), x.numerator, x.denominator, sum(F(1, n) for n in range(1, 40)))
show(setattr, x, "other", 1)
for spec in ["", "#", ">12,", "*^+13", "=12", ".2f", "012,.1f", "#.0f", "e", ".3E", "g", "#.3g", ".1%", "z.0f", ".8_f", "d", "010"]:
    show(lambda: [format(value, spec) for value in (x, F(1234567), F(-1, 80000), F(0), F(9999, 1000))])


class Tenths(F):
    pass


print(repr(Tenths(1, 10)), repr(Tenths(1, 10) * 2))
tower = [numbers.Number, numbers.Complex, numbers.Real, numbers.Rational, numbers.Integral]
for value in [1, True, 1.0, 1j, x, "1"]:
    print([isinstance(value, kind) for kind in tower])
print(sorted(numbers.Integral.__abstractmethods__))
show(numbers.Complex)


class Half:
    numerator, denominator = 1, 2


numbers.Rational.register(Half)
print(F(Half()), Half() + x, F(1, 2) == Half())
