# Remainders of products, sums past a word, and complex numbers, at the edges of their quick forms.
import itertools

EDGES = [0, 1, -1, 7, 2**31, 2**49, 2**62 + 3, 2**63 - 1, -(2**63), 2**64 - 59]
INF, NAN = float("inf"), float("nan")


def attempt(action, *arguments):
    try:
        return action(*arguments)
    except (ArithmeticError, TypeError, ValueError) as error:
        return type(error).__name__


def remainders(a, b, c, m):
    return (a * b + c) % m, (c + a * b) % m, (a * b - c) % m, (c - a * b) % m


def rolling(text, base, modulus=2**61 - 1):
    hashed, power = 0, pow(base, 3, modulus)
    for index, letter in enumerate(text):
        hashed = (hashed * base + ord(letter)) % modulus
        if index >= 3:
            hashed = (hashed - ord(text[index - 3]) * power) % modulus
    return hashed


def small(seed):
    for _ in range(50):
        seed = (seed * seed + 12345) % 1_000_000_000_039
    return seed


def sums(step, count, last):
    plain = sum(step * index for index in range(count))
    reduced = sum(step * index for index in range(count)) % 1_000_000_007
    there_and_back = sum(step * sign for sign in [1] * count + [-1] * count)
    return plain, reduced, there_and_back, sum(x for x in [step] * count + [last])


def arithmetic(z, w):
    return z + w, z - w, z * w, attempt(lambda: z / w), w - z, w * z


def orbit(c):
    z = 0
    for step in range(60):
        z = z * z + c
        if abs(z) > 2:
            break
    return step, z.real, z.imag, complex(step, z.imag) / 2 + 1j


def words(count):
    state = [0x9E3779B97F4A7C15]
    for _ in range(count):
        state.append(state[-1] >> 9 ^ state[-1] << 3 & 0xFFFFFFFFFFFFFFFF if state[-1] % 3 else 5)
    return state[:4], state[-1], len(set(state))


check = 0
for a, b, c, m in itertools.product(EDGES, EDGES, EDGES[::2], [0, -5, 97, 2**61 - 1, 2**64 - 59]):
    check = hash((check, remainders(a, b, c, m) if m else attempt(remainders, a, b, c, m) < "a"))
print(check, rolling("the quick brown fox", 1_000_003**2), rolling("abcdef", 131), small(3), small(-(2**40)))
for step, last in [(3, 1), (2**48, 2), (2**56, 0.5), (-(2**56), True), (2**62, 2**70), (2**62, 1j)]:
    print(sums(step, 100, last))
print(attempt(sums, 2**62, 9, "text"))
for z in [1.5 - 2j, complex(-0.0, 0.0), complex(INF, NAN), complex(1e308, 1e308)]:
    print([arithmetic(z, w) for w in (2 + 1j, complex(0.0, -INF))], attempt(lambda: abs(z * 1.5)))
    print([arithmetic(z, x) for x in (-0.0, INF)], [arithmetic(z, n) for n in (0, 2**53 + 1)])
print(orbit(0.3 + 0.5j), orbit(-0.75 + 0.1j), words(300), -float("inf"), float("-inf"))
print([int.from_bytes(b"\xff" * size) * 3 & 0xFFFFFFFF for size in (1, 4, 8, 12)])
