# Dictionaries and their views.
from checks import Random, digest, show


class Mapping:
    def keys(self):
        return "ab"

    def __getitem__(self, key):
        return key * 2


d = {"a": 1, 2: "b", (3, "c"): None}
keys, values, items = d.keys(), d.values(), d.items()
show(
    lambda: (dict(), dict(d, z=0), dict([(1, 2), "xy"]), dict(Mapping()), {**Mapping(), "a": 0}),
    lambda: ({1: "int", 1.0: "float", True: "bool"}, {2**61: 0, 1: 1, -1: 2, -2: 3}),
    lambda: (d[2.0], d[3.0, "c"], d.get(0), d.get(0, 5), "a" in d, len(d), bool({})),
    lambda: (dict.fromkeys("ab"), {}.fromkeys(range(2), []), d | {"a": 0}, d.copy() == d),
    lambda: (d == dict(reversed(items)), d != {**d, 2: 0}, {} == []),
    lambda: (keys, values, items, list(reversed(values)), list(reversed(d))),
    lambda: (2 in keys, "b" in values, (2, "b") in items, [2, "b"] in items, len(items)),
    lambda: (keys == set(d), keys > {2}, {2} <= keys, items == items, values == d.values()),
    lambda: (keys & [2, 5], [2, 5] - keys, {1: 0, 9: 0}.keys() | {17}, {1: 0}.keys() ^ (1, 2)),
    lambda: ({1: [], 2: 2}.items() ^ {1: [], 3: 3}.items(), keys.isdisjoint("xyz")),
    lambda: [type(iter(view)).__name__ for view in (keys, values, items, reversed(items))],
    lambda: d[0],
    lambda: d[1, 2],
    lambda: d[[]],
    lambda: {(1, {}): 0},
    lambda: hash(d),
    lambda: hash(keys),
    lambda: d < d,
    lambda: d | [],
    lambda: dict(1),
    lambda: dict({}, {}),
    lambda: dict([(1, 2), (3,)]),
    lambda: dict([1]),
    lambda: {**[]},
    lambda: d.get(),
    lambda: d.get(0, default=1),
    lambda: d.pop(0),
    lambda: {}.popitem(),
)
d |= [("e", 5)]
d.update({"a": 0}, f=d)
print(d.setdefault("a", 9), d.setdefault("g"), d.pop(2), d.pop(2, "gone"), d.popitem(), d, keys)

# Growth, holes and reuse, against a digest.
random = Random(3)
for make, limit in (int, 6), (lambda n: n << 20, 300), (lambda n: (n % 9, n // 9), 90), (float, 40):
    d, total = {}, 0
    for step in range(1200):
        key, kind = make(random.below(limit)), random.below(12)
        if kind < 6:
            d[key] = step
        elif kind < 9:
            total += d.pop(key, 1)
        elif kind == 9 and d:
            total += d.popitem()[1]
        elif kind == 10 and d:
            del d[next(iter(d))]
        elif step % 5 == 0:
            d = d.copy()
            total = digest(digest(total, d.items()), reversed(d))
        total += d.get(key, -1)
    print(total, len(d))

words = {str(n): n for n in range(500)}
print(all(words[str(n)] == n for n in range(500)), "500" in words)


def grow(d):
    for key in d:
        d[key + 10] = 0


def replace(d):
    for key in d:
        d[key + 10] = d.pop(key)
    return d


show(lambda: grow({1: 0}), *(lambda n=n: replace(dict.fromkeys(range(n))) for n in (1, 3, 5, 6)))


class Colliding:
    def __init__(self, name, action=None):
        self.name, self.action = name, action

    def __hash__(self):
        return 7

    def __eq__(self, other):
        action, self.action = self.action, None
        if action:
            action()
        return self.name == getattr(other, "name", other)


d = {Colliding(n): n for n in range(20)}
del d[Colliding(3)]
print(d[Colliding(19)], Colliding(3) in d, d[7])
d = {Colliding("a", lambda: d.clear()): 1}
print(d.get(Colliding("a")), len(d))
d = {Colliding("a", lambda: d.update(dict.fromkeys(range(8, 99)))): 1}
print(d.get(Colliding("a")), len(d))
show(lambda: {Colliding("a", lambda: 1 / 0): 1}[Colliding("a")])
