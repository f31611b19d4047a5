# Subclasses of the containers, generic aliases, and patterns.
from checks import show


class Stack(list):
    def __iter__(self):
        return reversed(self)


class Pair(tuple):
    def __new__(cls, first, second):
        return super().__new__(cls, (first, second))


class Counts(dict):
    def __missing__(self, key):
        return 0


class Shouting(dict):
    def __getitem__(self, key):
        return super().__getitem__(key).upper()


class Bag(set):
    pass


class Frozen(frozenset):
    pass


class Row(list[int]):
    pass


stack, counts = Stack([1, 2]), Counts(a=1)
stack += [3]
counts["b"] += 2
show(
    lambda: (stack, list(stack), [*stack], stack[:], type(stack).__name__, type(stack * 2)),
    lambda: (Pair(1, 2), Pair(1, 2) == (1, 2), {(1, 2): "found"}[Pair(1, 2)], type(Pair(1, 2)[:])),
    lambda: (counts, counts["c"], counts.get("c"), type(counts.copy()), type(Counts.fromkeys(""))),
    lambda: (Shouting(a="b")["a"], dict(Shouting(a="b")), Shouting(a="b").get("a")),
    lambda: (Bag(), Bag([1]), Bag([1]) | {2}, Frozen([1]), Frozen([1]) in {frozenset([1])}),
    lambda: (list[int], dict[str, list[Bag]], tuple[int, ...], tuple[()], type[int]),
    lambda: (list[int]("a"), list[int] == list[int], list[int].__origin__, set[int].__args__),
    lambda: (int | None, list[int] | str | int | str, int | str == str | int, int | int),
    lambda: (isinstance(1, str | int), isinstance(None, int | None), Row([1]), Row.__bases__),
    lambda: int[0],
    lambda: isinstance([], list[int]),
)


class Point:
    __match_args__ = ("x", "y")

    def __init__(self, x, y):
        self.x, self.y = x, y


def describe(subject):
    match subject:
        case [first, *rest]:
            return "sequence", first, rest
        case {"a": value, **rest}:
            return "mapping", value, rest
        case {"never": _}:
            return "made up"
        case Point(0, y=y):
            return "on the axis", y
        case Point(1, x=_):
            return "twice"
        case int(number) | str(number):
            return "itself", number
        case float(_, _):
            return "too many"


for subject in stack, range(2), "ab", counts, Counts(b=1), Point(0, 5), Point(1, 1), True, 1.5, {1}:
    show(lambda: describe(subject))
