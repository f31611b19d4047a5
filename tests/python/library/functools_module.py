import functools
from collections.abc import Mapping, Sequence
from functools import Placeholder, cache, lru_cache, partial, reduce


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


def gather(*values, **named):
    "Gives its arguments."
    return values, named


first = partial(gather, 1, a=2)
second = partial(first, 3, b=4)
second.note = "n"
print(first(5, a=6), second(), second.func is gather, second.args, second.keywords, second.note)
print(partial(gather, Placeholder, 2)(1, 3), partial(gather, 1, 2)(3, k=4), partial(int, base=2))
print(reduce(lambda a, b: a * 10 + b, [1, 2, 3]), reduce(max, [], 7), reduce(max, [1], initial=2))
print(sorted("bCa", key=functools.cmp_to_key(lambda a, b: ord(b) - ord(a))))
gather.extra = 1
wrapper = functools.wraps(gather)(lambda: 0)
print(wrapper.__name__, wrapper.__doc__, wrapper.extra, wrapper.__wrapped__ is gather)


@cache
def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


calls = []


@lru_cache(maxsize=3)
def noted(*values, **named):
    calls.append(values)


print(fibonacci(90), fibonacci.cache_info(), fibonacci.__name__, fibonacci.cache_parameters())
for key in "abcadbaecdd":
    noted(key)
print("".join(call[0] for call in calls), noted.cache_info(), noted.cache_info().hits)
noted.cache_clear()
noted(1, 2), noted(1.0, 2), noted(1, b=2), noted(1, c=2), noted(1, b=2)
typed, none = lru_cache(typed=True)(gather), lru_cache(0)(gather)
print(noted.cache_info(), typed(1, 1), typed(1.0, 1), none(1), none(1), none.cache_info())


class Shape:
    def __init__(self, size):
        self.size = size

    @functools.cached_property
    def area(self):
        print("computing")
        return self.size**2

    @lru_cache
    def scaled(self, factor):
        return self.size * factor

    doubled = functools.partialmethod(scaled, 2)
    listed = functools.partialmethod(staticmethod(gather), 1, k=2)

    @functools.singledispatchmethod
    def take(self, value):
        return "other"

    @take.register(int)
    def _(self, value):
        return self.size + value


shape = Shape(3)
print(shape.area, shape.area, vars(shape), shape.doubled(), Shape.doubled(shape), shape.listed(5))
del shape.area
print(shape.area, shape.take(1), shape.take("a"))

for name in ["__lt__", "__le__", "__gt__", "__ge__"]:
    members = {name: lambda a, b: getattr(a.size, name)(b.size), "__eq__": lambda a, b: a.size == b.size}
    Ordered = functools.total_ordering(type("Ordered", (Shape,), members))
    pairs = [(Ordered(2), Ordered(size)) for size in (1, 2, 3)]
    print([(a < b, a <= b, a > b, a >= b) for a, b in pairs])


@functools.singledispatch
def kind(value):
    return "object"


@kind.register
def _(value: int | float):
    return "number"


kind.register(Sequence, lambda value: "sequence")
kind.register(Mapping)(lambda value: "mapping")
kind.register(str, lambda value: "text")
print([kind(value) for value in (True, 1.5, "", [], {}, None)], kind.dispatch(tuple)(0))
show(
    lambda: partial(1),
    lambda: partial(),
    lambda: partial(gather, Placeholder),
    lambda: partial(gather, Placeholder, 1)(),
    lambda: reduce(max, []),
    lambda: reduce(max, 1),
    lambda: lru_cache("a"),
    lambda: functools.total_ordering(Shape),
    lambda: kind(),
    lambda: kind.register(1, gather),
)
