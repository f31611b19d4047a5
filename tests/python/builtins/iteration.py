# The builtins that take iterables.
def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(f"{type(error).__name__}: {error}")


class Squares:
    def __len__(self):
        return 3

    def __getitem__(self, index):
        if index >= 3:
            raise IndexError
        return index * index


class OneWay(Squares):
    __reversed__ = None


def stop(*_):
    raise StopIteration


nan, inf = float("nan"), float("inf")
shared = iter(range(7))
show(
    lambda: (list(enumerate("ab", 2**49 - 1)), list(enumerate(iterable=[0], start=True))),
    lambda: (list(zip()), list(zip("ab")), list(zip(shared, shared, "abc")), list(shared)),
    lambda: (list(map(pow, [2, 3], range(5))), list(map(stop, "a")), list(filter(stop, "a"))),
    lambda: (list(filter(None, [0, 1, "", "a"])), list(filter(str.isupper, "aBc"))),
    lambda: [list(reversed(it)) for it in ("aé", (1, 2), b"ab", Squares(), [1, 2], range(2))],
    lambda: (list(Squares()), 4 in Squares(), list(iter([1, 2, 0, 3].pop, 2)), next(iter(()), 5)),
    lambda: [type(iter(it)).__name__ for it in ([], (), range(1), {1}, Squares(), zip())],
    lambda: (any([]), all([]), any(n > 1 for n in range(3)), all("a"), all([1, 0, 1 / 2])),
    lambda: (min(1, 1.0), max(1.0, 1), max("ab", "b", "a", key=len), min([], default=None)),
    lambda: (max(nan, 1), max(1, nan), min([(1, "b"), (1, "a")]), max({1: 2}, key=None)),
    lambda: (sum([]), sum([True, 2]), sum([2**62] * 4), sum([[1], [2]], []), sum((), start=True)),
    lambda: (sum([0.1] * 10), sum([1e100, 1.0, -1e100]), sum([1, 1e100, 1, -1e100], 0.5)),
    lambda: (sum([2**70, 1e100, 1.0, -1e100]), sum([inf, 1.0]), sum([-0.0], -0.0), sum([1e308] * 2)),
    lambda: (sum([0.1j] * 10), sum([1, 0.5, 2j, 3, 0.25])),
    lambda: list(zip("ab", "a", strict=True)),
    lambda: list(zip("a", "a", "ab", strict=True)),
    lambda: list(map(max, "ab", "a", strict=True)),
    lambda: zip(1),
    lambda: zip("a", size=1),
    lambda: map(len),
    lambda: filter(None),
    lambda: enumerate(),
    lambda: enumerate("a", "b"),
    lambda: reversed({1}),
    lambda: reversed(OneWay()),
    lambda: iter(1),
    lambda: iter(1, 2),
    lambda: next([]),
    lambda: next(iter([])),
    lambda: len(1),
    lambda: len(),
    lambda: min(),
    lambda: min(1),
    lambda: max([]),
    lambda: max(1, 2, default=0),
    lambda: max(1, "a"),
    lambda: sum(["a"], ""),
    lambda: sum(["a"]),
    lambda: sum([0.5, 10**400]),
    lambda: sum(),
)
