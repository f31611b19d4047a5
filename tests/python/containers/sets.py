# Sets, and the order in which sets of numbers iterate.
from checks import Random, digest, show

s, f = {1, 2, 3}, frozenset([3, 4])
show(
    lambda: (set(), frozenset(), set("aa"), f, {1, 1.0, True}, {(1, 2), (1.0, 2)}),
    lambda: ({100, 8, 64, 33, 17, 0}, [n for n in {100, 8, 64, 33, 17, 0}], {-1, -2, 0.5, 2**61}),
    lambda: (s | f, f | s, s & f, s - f, f ^ s, s.union([9], (8,)), s.intersection()),
    lambda: (s <= s, s < s, s > {1}, s >= f, s == frozenset(s), s != f, s == [1, 2, 3]),
    lambda: (s.issubset(range(9)), s.issuperset([1, 1]), s.isdisjoint("ab"), f.isdisjoint(s)),
    lambda: ({3, 4} in {f}, f.copy() is f, frozenset(f) is f, hash(f), hash(frozenset())),
    lambda: s | [1],
    lambda: s < [1],
    lambda: {[]},
    lambda: {s},
    lambda: [] in s,
    lambda: s.remove((9,)),
    lambda: set().pop(),
    lambda: set(1),
    lambda: set([], []),
    lambda: f.add(1),
    lambda: [s.add(n + 9) for n in s],
)

random = Random(5)
for make in (
    lambda: random.below(40),
    lambda: random.below(2000) - 1000,
    lambda: random.below(60) / 8,
    lambda: (random.below(9), random.below(9) - 4),
):
    s, total = set(), 0
    for step in range(400):
        items = [make() for _ in range(random.below((4, 12, 70)[random.below(3)]))]
        other = (set, set, frozenset, list, dict.fromkeys)[random.below(5)](items)
        kind = random.below(14)
        if kind == 0:
            s = s.union(other, items[:2])
        elif kind == 1:
            s = s.intersection(other)
        elif kind == 2:
            s = s.difference(other)
        elif kind == 3:
            s = s.symmetric_difference(other)
        elif kind == 4:
            s.update(other)
        elif kind == 5:
            s.intersection_update(other)
        elif kind == 6:
            s.difference_update(other)
        elif kind == 7:
            s.symmetric_difference_update(other)
        elif kind == 8:
            total = digest(total, [s.pop() for _ in range(len(s) // 3)])
        elif kind == 9:
            s = s.copy()
        elif kind == 10:
            keys = dict.fromkeys(s).keys()
            total = digest(total, [*keys & other, *keys | other, *keys - other, *keys ^ other])
        else:
            for item in items:
                s.discard(item) if item in s else s.add(item)
        total = digest(total, s) + hash(frozenset(s))
    print(total, len(s))
