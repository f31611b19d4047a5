"""Machine integers must give way to exact ones at every boundary."""

EDGES = [0, 1, -1, 2, 7, -7, 63, 64, 65, 255, 2**31, 2**32 - 1, 2**32, 2**49 - 1, 2**49, -(2**49)]
MASK32 = 0xFFFFFFFF
MASK64 = (1 << 64) - 1
MODULUS = 2**64
PRIME = (1 << 61) - 1


def digest(values):
    total = 0
    for value in values:
        total = (total * 1000003 + hash(value) + len(repr(value))) % PRIME
    return total


def grow(seed, steps):
    """Values that inference expects to stay small."""
    value = seed
    seen = []
    for _ in range(steps):
        seen.append(value)
        value = value + value + 1
    return seen


def arithmetic(a, b):
    out = [a + b, a - b, a * b, a & b, a | b, a ^ b, -a, ~a, abs(a), a < b, a == b, a >= b]
    out += [min(a, b), max(a, b), a**2, a**3, a.bit_length(), a.bit_count(), a // 8, a % 8, a % 10]
    if b:
        out += [a // b, a % b, a / b]
    if 0 <= b < 200:
        out += [a << b, a >> b]
    return out + [a / 4, a // -3, a % -3, float(a), a < 1e15 + 0.5, a == float(a)]


def masked(a, b):
    return [
        (a * b + 12345) & MASK32,
        (a * b - a) & MASK64,
        ((a << 40) ^ ~b) & MASK64,
        (a * 6364136223846793005 + b) % MODULUS,
        -a & MASK64,
        (a + b) % 256,
        a * b % PRIME,
        a * b % 1000000007,
        a * b % -97,
        (a * b) & b,
        a & -a,
    ]


def unsigned(a, b):
    a &= MASK64
    b &= MASK64
    out = [a + 1, a - 1, a + b, a - b, a * 3, a >> 1, a >> 70, a ^ b, a | 1, a & ~7, a & -b]
    out += [a < b, a > -1, a % 1000, a // 1000, a.bit_length(), a / 3, float(a), a * b % MASK64]
    return out + [a % b if b else 0, max(a, b), a << 1]


def small(values):
    return [int(str(value)) for value in values]


def main():
    values = small(EDGES + [2**53 + 1, 2**62, 2**63 - 1, -(2**63), 2**63, 2**64 - 1, 2**64, -(2**70)])
    for name, function in ("arithmetic", arithmetic), ("masked", masked), ("unsigned", unsigned):
        print(name, digest(digest(function(a, b)) for a in values for b in values))
    print(grow(1, 70)[-1], grow(-3, 70)[-1], digest(grow(5, 80)))
    for index in range(2**63 - 2, 2**63 + 2):
        print(index)
    product = 1
    for factor in range(1, 26):
        product *= factor
    print(product, product is product)


def hash_with_surprise(parts):
    state = 17
    for part in parts:
        state = (state * 0x100000001B3 + describe(part)) & MASK64
    return state


def describe(part):
    return part * part * part * part


def errors(a, b):
    for attempt in range(3):
        try:
            print([a // b, a % b, a << b][attempt])
        except (ZeroDivisionError, ValueError) as error:
            print(type(error).__name__, error)


main()
print(hash_with_surprise([1, 2, 3, 100000, 4]))
errors(5, 0)
errors(5, -1)
print(True + True, True & False, True | 2, -True, ~5, True * 2.5, 7 // True)
