# Integer arithmetic across the boundaries of small integers, one limb, two limbs and many.


def attempt(action, *arguments):
    try:
        return action(*arguments)
    except (ArithmeticError, ValueError, TypeError) as error:
        return f"{type(error).__name__}: {error}"


def digest(values):
    total = 0
    for byte in repr(values).encode():
        total = (total * 31 + byte) % 1000000007
    return total


sizes = [0, 1, 3, 10**9 + 7, 3**50, 7**100, 11**500]
for bits in (49, 53, 63, 64, 126, 128, 192):
    sizes += [2**bits - 1, 2**bits]
numbers = sizes + [-size for size in sizes[1:]]

operators = {
    "+": lambda a, b: a + b,
    "-": lambda a, b: a - b,
    "*": lambda a, b: a * b,
    "/": lambda a, b: a / b,
    "//": lambda a, b: a // b,
    "%": lambda a, b: a % b,
    "&": lambda a, b: a & b,
    "|": lambda a, b: a | b,
    "^": lambda a, b: a ^ b,
    "order": lambda a, b: (a < b, a == b, a >= b),
    "divmod": divmod,
}
for name, operator in operators.items():
    results = [attempt(operator, a, b) for a in numbers for b in numbers]
    print(name, digest([hash(r) if isinstance(r, (int, tuple)) else r for r in results]))

for count in (0, 1, 15, 63, 64, 65, 128, 200):
    print(count, digest([(n << count, n >> count) for n in numbers]))
print(digest([(-n, +n, ~n, abs(n), n.bit_length(), n.bit_count(), hash(n)) for n in numbers]))
print(digest([(bin(n), oct(n), hex(n), attempt(float, n)) for n in numbers]))
print(digest([n**e for n in numbers for e in (0, 1, 2, 3)]), (-2) ** 127, (-1) ** 10**30, 2**-2)
print(digest([round(n, d) for n in numbers for d in (2, 0, -1, -5, -30)]))
print([round(n, -1) for n in (5, 15, 25, -5, -15, 26)], round(True), round(7, -1000))

for modulus in (1, 2, -7, 10**9 + 7, 2**64 - 59, 2**64, 2**127 - 1, -(3**100), 10**60, 2**521 - 1):
    exponents = (0, 1, 5, 2**70 + 3, -1)
    print(digest([attempt(pow, n, e, modulus) for n in numbers[::3] for e in exponents]))

print(all(int(str(n)) == n == int(hex(n), 16) == int(bin(n), 0) == int(oct(n), 8) for n in numbers))
for text in (" -12\n", "+1_000", "1__0", "_1", "1_", "", "-", "١٢٣", "\u2003 7", "1.0", "007", b"42"):
    print(attempt(int, text))
for text, base in [("0x_ff", 0), ("0b1", 16), ("010", 0), ("0_0", 0), ("zz", 36), ("2", 2), ("1", 1)]:
    print(attempt(int, text, base))
print(int(), int(True), int(-2.9), int(1e30), attempt(int, []), attempt(int, 1, 2))
print(attempt(int, "1" * 4301), attempt(str, 10**4300), len(str(10**4300 - 1)), sep="\n")

for n, length in [(0, 0), (-1, 1), (128, 1), (-128, 1), (-129, 1), (2**64, 9), (-(2**63), 8)]:
    for order in ("big", "little"):
        data = attempt(lambda: n.to_bytes(length, order, signed=True))
        print(data, isinstance(data, bytes) and int.from_bytes(data, order, signed=True))
print((258).to_bytes(2), int.from_bytes([1, 2]), attempt((-1).to_bytes), attempt((256).to_bytes))

print(True + True, True & False, True | 2, True ^ True, -True, True.real, (5).as_integer_ratio())
print(attempt(lambda: 1 << -1), attempt(lambda: 1 << 10**30), 0 << 10**30, -5 >> 10**30)
print(attempt(lambda: 0**-1), attempt(pow, 2, 3, 0), attempt(pow, 2.0, 3, 4), sep="\n")
print(2**53 + 1 == 2.0**53, 2**53 + 1 > 2.0**53, 10**400 < float("inf"), {2**70: 1}[2.0**70])


class Count(int):
    def __abs__(self):
        return "own abs"


class Three:
    def __index__(self):
        return 3


print(Count(5) + 1, abs(Count(5)), round(Count(15), -1), type(Count.from_bytes(b"a")).__name__)
print(int(Three()), hex(Three()), float(Three()), round(1.23456, Three()), divmod(Count(7), 2))
