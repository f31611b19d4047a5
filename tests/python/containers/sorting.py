# Sorting is stable, takes every kind of key, and compares as CPython does.
from checks import Random, digest, show

random = Random(7)
STEMS = ["", "a", "a\0", "é", "€", "a long common prefix ", "a long common prefix\0"]
KEYS = [
    lambda: random.below(50) - 25,
    lambda: (random.below(9) - 4) * 2**47,
    lambda: (random.below(9) - 4) * 2**62 + random.below(2),
    lambda: (random.below(50) - 25) / 4,
    lambda: (0, 0.0, -0.0, False, True, 1.5, -2, float("inf"))[random.below(8)],
    lambda: float("nan") if random.below(9) == 0 else random.below(40) / 2,
    lambda: "a long common prefix " + str(random.below(300)),
    lambda: STEMS[random.below(4)] + "ab"[: random.below(3)],
    lambda: STEMS[random.below(7)] * random.below(3),
    lambda: (random.below(3), "key number " + str(random.below(3)), -random.below(4) / 2),
    lambda: tuple(random.below(2) for _ in range(random.below(4))),
    lambda: (random.below(2), [random.below(3)]),
    lambda: frozenset(range(random.below(3), random.below(6))),
]
for make in KEYS:
    total = 0
    for size in (0, 1, 7, 40, 150):
        keys = [make() for _ in range(size)]
        for reverse in (False, True):
            total = digest(total, sorted(range(size), key=keys.__getitem__, reverse=reverse))
            total = digest(total, repr(sorted(keys, reverse=reverse)).encode()[::7])
    print(total)


class Logged:
    log = 0

    def __init__(self, value):
        self.value = value

    def __lt__(self, other):
        Logged.log = (Logged.log * 31 + self.value * 7 + other.value) % 1000000007
        return self.value < other.value


for _ in range(3):
    values = []
    for _ in range(6):
        base = random.below(300)
        run = [base + random.below(200) for _ in range(random.below(120))]
        values += run if random.below(3) == 0 else sorted(run, reverse=random.below(2))
    sorted(map(Logged, values))
    print(len(values), Logged.log)


class Fickle:
    def __lt__(self, other):
        return random.below(2)


items = [Fickle() for _ in range(300)]
print(set(map(id, sorted(items))) == set(map(id, items)))

items = [3, 1, 2, "a", 0]
show(items.sort, lambda: items)
items = [2, 3, 1]
show(
    lambda: items.sort(key=lambda item: print(items, end=" ") or item),
    lambda: items.sort(key=lambda item: items.append(0) or -item),
    lambda: items.sort(key=lambda item: 1 / (item - 1)),
    lambda: items,
    lambda: items.sort(None),
    lambda: sorted(items, cmp=None),
    lambda: sorted(),
    lambda: sorted([None]),
    lambda: sorted([(1, None)] * 20 + [(0, None)])[:2],
    lambda: sorted([(n % 2, {n: n}) for n in range(20)]),
)
