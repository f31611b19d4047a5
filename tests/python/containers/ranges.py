# Ranges of any size.
from checks import Index, digest, show

huge = range(-(10**30), 10**30, 7)
show(
    lambda: (range(3), range(1, 9, 2), range(True, Index(4)), list(range(5, -5, -4))),
    lambda: (huge[-1], huge[10**20], huge[:: -(10**29)], huge.index(huge[10**25]), 6 in huge),
    lambda: (list(range(2**49 - 2, 2**49 + 1)), list(reversed(range(2**63 - 1, 2**63 + 1)))),
    lambda: (next(iter(huge)), next(reversed(huge)), bool(huge), huge.step, bool(range(0))),
    lambda: (range(0) == range(5, 2), range(1, 2) == range(1, 3, 5), range(3) != range(4)),
    lambda: (hash(range(0, 3)) == hash(range(0, 3, 1)), len({range(0), range(2, 2)})),
    lambda: (2.0 in range(3), "a" in range(3), range(3).count(True), range(3).index(2.0)),
    lambda: len(huge),
    lambda: range(3)[3],
    lambda: range(3)["0"],
    lambda: range(3).index(3),
    lambda: range(3).index("a"),
    lambda: range(3) < range(4),
    lambda: range(1.0),
    lambda: range(1, 2, 0),
    lambda: range(),
    lambda: range(1, 2, 3, 4),
    lambda: range(stop=1),
)

total = 0
for start in (-7, 0, 3):
    for stop in (-8, 0, 3, 10):
        for step in (-3, -1, 1, 2):
            r = range(start, stop, step)
            total = digest(total, [len(r), *r, *reversed(r), *(n in r for n in range(-9, 11))])
            for key in slice(1, None), slice(None, None, -2), slice(-2, 0, -1), slice(9, -9):
                total = digest(total, (r[key].start, r[key].stop, r[key].step))
print(total)
