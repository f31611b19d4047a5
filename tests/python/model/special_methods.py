"""Operators and protocols on classes of the program."""


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


class Left:
    def __add__(self, other):
        return NotImplemented if other == "decline" else "add"

    def __radd__(self, other):
        return "radd"

    def __imul__(self, other):
        return NotImplemented

    def __mul__(self, other):
        return "mul"

    def __rmatmul__(self, other):
        return "rmatmul"

    def __pow__(self, other, modulus=None):
        return "pow", modulus

    def __rdivmod__(self, other):
        return "rdivmod"

    def __invert__(self):
        return "invert"

    def __lt__(self, other):
        return "lt"


class Right(Left):
    def __radd__(self, other):
        return "subclass radd"

    def __gt__(self, other):
        return "subclass gt"


def grow(value, other):
    value += other
    return value


left = product = Left()
product *= 2
print(left + 1, 1 + left, [] + left, left + Right(), Right() + Right(), product, 1 @ left, ~left)
print(left**2, pow(left, 2, 5), divmod(1, left), left < 1, 1 > left, left < Right(), grow([], left))
show(
    lambda: left + "decline",
    lambda: left - left,
    lambda: 2**left,
    lambda: -left,
    lambda: ~1.5,
    lambda: left <= left,
    lambda: grow(None, 1),
    lambda: grow(1, "a"),
    lambda: [1] + (2,),
    lambda: "a" + 1,
    lambda: b"a" + "b",
    lambda: "a" * 1.5,
    lambda: None * [],
    lambda: 1 < "a",
    lambda: left(),
    lambda: left[0],
    lambda: 1 in left,
    lambda: iter(left),
    lambda: next(left),
    lambda: format(left, "5"),
    lambda: range(left),
    lambda: bool(NotImplemented),
)


def having(**methods):
    return type("Odd", (), {f"__{name}__": method for name, method in methods.items()})()


def giving(result):
    return lambda *arguments: result


show(
    lambda: repr(having(repr=giving(1))),
    lambda: str(having(str=giving(1))),
    lambda: str(having(repr=giving("from repr"))),
    lambda: f"{having(format=lambda self, spec: spec * 2):ab}{having(str=giving('s'))}",
    lambda: bool(having(bool=giving(1))),
    lambda: bool(having(len=giving(0))),
    lambda: len(having(len=giving(-1))),
    lambda: len(having(len=giving(2**70))),
    lambda: len(having(len=giving("a"))),
    lambda: [hash(having(hash=giving(value))) for value in (-1, 2**62, 2**70, True)],
    lambda: hash(having(hash=giving("a"))),
    lambda: hash(having(eq=giving(True))),
    lambda: having(eq=giving([])) != 1,
    lambda: [10, 20][having(index=giving(1))],
    lambda: [10, 20][having(index=giving("a"))],
    lambda: iter(having(iter=giving(1))),
    lambda: iter(having(iter=None, getitem=giving(1))),
    lambda: iter(having(next=giving(1))),
    lambda: 1 in having(contains=None),
    lambda: 1 in having(contains=giving("yes")),
    lambda: list(having(getitem=lambda self, index: "abc"[index])),
    lambda: "c" in having(getitem=lambda self, index: "abc"[index]),
    lambda: having(getitem=lambda self, key: key)[1:2, ...],
    lambda: having(call=lambda self, *rest, **named: (rest, named))(1, a=2),
    lambda: having(call=staticmethod(abs))(-1),
    lambda: having(len=classmethod(lambda cls: len(cls.__name__))).__len__(),
)


class Manager:
    def __init__(self, swallows):
        self.swallows = swallows

    def __enter__(self):
        return self.swallows

    def __exit__(self, kind, error, traceback):
        print("exit", kind, repr(error), traceback and traceback.tb_lineno)
        return self.swallows


def manage(manager):
    with manager as value:
        return 1 // value if value is not True else [][0]


show(*[lambda value=value: manage(Manager(value)) for value in (1, 0, True)], lambda: manage(left))
print([].__len__(), (1).__lt__(2), "a".__eq__(1), [1].__iter__().__next__(), list.__hash__)
print(int.__add__, str.upper, len, object.__eq__(left, left), object.__ne__(left, 1), ...)
