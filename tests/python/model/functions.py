"""Binding arguments, and the attributes of functions."""


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


def mixed(a, b=2, /, c=3, *rest, d, e=5, **others):
    "Takes everything."
    return a, b, c, rest, d, e, others


def strict(a, b, c, /, *, d, e):
    return a, b, c, d, e


def short(a, b=1, *, c=2):
    return a, b, c


def wide(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r=[0], *rest, **others):
    return a, q, r, rest, others


class Keys:
    def keys(self):
        return ["a"]

    def __getitem__(self, key):
        return key * 2

    def method(self, *values):
        return len(values)


show(
    lambda: mixed(1, d=4),
    lambda: mixed(1, 2, 3, 4, 5, d=6, a=7, z=8),
    lambda: mixed(*"ab", *[1], **{"d": 0}, **Keys()),
    lambda: wide(*range(17)),
    lambda: wide(*[[n] for n in range(20)], z=[1]),
    lambda: Keys().method(*range(30)),
    lambda: strict(),
    lambda: strict(1),
    lambda: strict(1, 2),
    lambda: strict(1, 2, 3),
    lambda: strict(1, 2, 3, 4, d=1),
    lambda: strict(1, b=2, c=3),
    lambda: short(1, 2, 3),
    lambda: short(1, a=2),
    lambda: short(1, zzz=2),
    lambda: (lambda: 0)(1),
    lambda: short(*1),
    lambda: short(**1),
    lambda: short(**{1: 2}),
    lambda: short(a=1, **Keys()),
    lambda: Keys.keys(),
    lambda: Keys().keys(1),
    lambda: len(),
    lambda: len(x=1),
    lambda: getattr(1),
    lambda: [].pop(1, 2),
    lambda: "".split(",", sep=","),
    lambda: setattr(short, "__name__", 1),
    lambda: setattr(short, "__defaults__", 1),
    lambda: short.absent,
)
print(mixed.__name__, mixed.__doc__, mixed.__module__, mixed.__defaults__, mixed.__kwdefaults__)
code = mixed.__code__
print(code.co_name, code.co_argcount, code.co_posonlyargcount, code.co_varnames, code.co_flags & 15)
short.__defaults__, short.__kwdefaults__ = (7, 8), {"c": 9}
short.calls = 1
short.__name__ = short.__qualname__ = "renamed"
print(short(), vars(short), short.__name__, Keys.keys.__qualname__, repr(short).split(" at ")[0])
show(lambda: short(1, 2, 3))


def counter():
    count = 5
    return lambda: count


print(counter().__closure__[0].cell_contents, counter.__closure__, counter().__qualname__)
