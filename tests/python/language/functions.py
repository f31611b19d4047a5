"""  The module's docstring."""


def note(label, value=None):
    print(label, end=" ")
    return value


def everything(a, b=2, /, c=3, *rest, d, e=5, **others):
    """First line.

    Second line,
      indented.
    """
    return a, b, c, rest, d, e, others


print(everything(1, d=4), everything(1, 2, 3, 4, 5, d=6, a=7))
print(everything(*[1], *"xy", 9, e=0, **{"d": 1}, z=2, **{"y": 3}))
everything(note("a"), d=note("d"), *note("star", []), **note("more", {}), e=note("e"))
print(repr(everything.__doc__), repr(__doc__), note.__doc__)
print(everything.__defaults__, everything.__kwdefaults__)
for bad in (
    lambda: everything(),
    lambda: everything(1, d=1, **{"d": 2}),
    lambda: everything(1, 2, 3, c=4, d=1),
    lambda: note(1, 2, 3),
    lambda: note(label=1, other=2),
):
    try:
        bad()
    except TypeError as error:
        print(error)


def decorator(label):
    note(f"make:{label}")
    return lambda target: note(f"apply:{label}", target)


@decorator(1)
@decorator(2)
def decorated(a=note("default"), *, b=note("keyword")) -> undefined_annotation:
    pass


class Meta(type):
    @classmethod
    def __prepare__(cls, name, bases, **keywords):
        return note("prepare", {"given": keywords})

    def __new__(cls, name, bases, namespace, **keywords):
        return note("new", super().__new__(cls, name, bases, namespace))


@decorator(3)
class Made(*note("bases", [object]), metaclass=note("meta", Meta), **note("more", {"flag": 1})):
    "A class."

    note("body")


print(decorated(), Made.given, Made.__doc__, Made.__module__, type(Made).__name__)


class Base:
    def describe(self, depth=0):
        return f"Base{depth}"

    @classmethod
    def create(cls):
        return cls.__name__


class Left(Base):
    def describe(self, depth=0):
        return "Left " + super().describe(depth=depth + 1)


class Right(Base):
    def describe(self, depth=0):
        proxy = super()
        return ["Right " + proxy.describe(*[depth + 1]) + super().describe() for _ in "x"][0]


class Both(Left, Right):
    def describe(self):
        later = lambda: self
        return super().describe(), super(Left, later()).describe()

    @classmethod
    def create(cls):
        return "new " + super().create()

    def shadowed(self, super=lambda: "not the builtin"):
        return super()


print(Both().describe(), Both.create(), Both().shadowed())


def identity[T, *Shape, **Signature](value: T) -> T:
    return value


def own_parameter[T]():
    return T


class Stack[T](Base):
    def top(self) -> T:
        return T


class Numbers(Stack[int]):
    pass


type Later = note("evaluated", Defined)
type Pair[T] = (T, T)
Defined = int
print(identity(1), own_parameter(), Stack[int]().top(), Stack.__type_params__, Numbers.create())
print(Later, Later.__value__, Later.__value__, Pair.__value__, Stack[str])
