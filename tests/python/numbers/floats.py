# Floats and complex numbers: text, rounding, and arithmetic at the edges.


def attempt(action, *arguments):
    try:
        return action(*arguments)
    except (ArithmeticError, ValueError, TypeError) as error:
        return f"{type(error).__name__}: {error}"


inf, nan = float("inf"), float("nan")
samples = [0.0, -0.0, 0.1, 1 / 3, -2.5, 1e-4, 9.5e-5, 1e15, 1e16, 1.5e300, 5e-324, 2.0**-44, inf, nan]
for x in samples:
    print(x, x.hex(), x.is_integer(), attempt(round, x), x != x or hash(x))
    print(str(attempt(x.as_integer_ratio))[:60], [attempt(round, x, d) for d in (0, 1, 5, 25, -1, -299)])
    print(repr(float(repr(x))) == repr(x) == repr(float.fromhex(x.hex())))
print([round(x, 2) for x in (2.675, 0.125, 0.375, 1e22, -0.001)], round(25.0, -1), round(25.5, -1))
print(attempt(round, 1.7e308, -308), round(1.5, 10**30), round(-1.5, -(10**30)))

for text in (" 1_0.5e1 ", "-.5", "5.", "1e400", "-Infinity", "+nAn", "1_e5", ".", "0x1", "１.５", b"2"):
    print(attempt(float, text))
for text in ("0x1.8p1", "-.8", "1p-1075", "1.00000000000008", "1.000000000000080001", "1p1024", "p1"):
    print(attempt(float.fromhex, text))

for a in (7.5, -7.5, -0.0, inf):
    for b in (2.0, -2.0, 0.1, 0.0, -inf):
        print(a, b, attempt(divmod, a, b), attempt(pow, a, b))
print(attempt(pow, 1e300, 5), attempt(lambda: 1.0 + 10**400), attempt(lambda: ~1.0), sep="\n")
other = float("nan")
print(nan in [nan], other in [nan], len({nan, nan, other}))

points = [0j, 1 + 2j, -3.5 - 0.25j, complex(-0.0, -0.0), complex(inf, 1), complex(nan, inf), 1e300j]
for z in points:
    print(z, -z, z.conjugate(), abs(z), bool(z), z + 1, 1.5 - z, z * 2, z / 4, attempt(lambda: 2 / z))
    print([z * w for w in points], [attempt(lambda: z / w) for w in points[1:]], sep="\n")
    print([attempt(pow, z, e) for e in (0, 2)])
# Where a power overflows, its reciprocal takes its sign from a NaN, which varies with the processor.
print([attempt(pow, z, -3) for z in points[:4]])
print(f"{(1 + 2j) ** 0.5:.12f} {2 ** 1j:.12f} {(-8) ** (1 / 3):.12f}", attempt(pow, 0j, 1j))
print(hash(1 + 2j), hash(3 + 0j) == hash(3), 3 + 0j == 3, 1j != 1, attempt(lambda: 1j < 2j))
for text in ("1+2j", " ( -1.5e3-J ) ", "j", "1e+2j", "inf+nanj", "1_0", "1+", "1 + 2j", "", "1_"):
    print(attempt(complex, text))
print(complex(), complex(1, -0.0), complex(imag=2), attempt(complex, []), attempt(complex, "1", 1))


class Metres(float):
    pass


class Convertible:
    def __float__(self):
        return 2.5

    def __complex__(self):
        return 1j

    def __round__(self, digits=None):
        return "rounded", digits


print(Metres(1.5) * 2, Metres("3") == 3, f"{Metres(2):.1f}", type(Metres.fromhex("1")).__name__)
print(float(Convertible()), complex(Convertible()), round(Convertible(), 2), attempt(round, "a"))
