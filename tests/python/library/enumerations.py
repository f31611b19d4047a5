import enum
from enum import Enum, Flag, IntEnum, IntFlag, StrEnum, auto, unique


def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)


class Colour(Enum):
    "Colours."

    RED = 1
    GREEN = auto()
    BLUE = [3]
    CRIMSON = 1
    name = "a member called name"
    _ignore_ = ["helper"]
    helper = 9
    plain = enum.nonmember(5)

    @classmethod
    def _missing_(cls, value):
        return cls.__members__.get(str(value).upper())

    def describe(self):
        return f"{self.name}={self.value}"


print(list(Colour), len(Colour), Colour, Colour.__doc__, list(Colour.__members__), Colour.plain)
print(Colour(1), Colour["GREEN"], Colour([3]), Colour("red"), Colour.CRIMSON is Colour.RED)
print(f"{Colour.RED:>12}|{Colour.name.name}", Colour.RED == 1, 1 in Colour, 7 in Colour)
print(Colour.GREEN.describe(), {Colour.RED: 1}[Colour(1)], next(reversed(Colour)), bool(Colour.RED))
for action in (
    lambda: Colour(9),
    lambda: Colour["PINK"],
    lambda: Colour.PINK,
    lambda: setattr(Colour, "RED", 2),
    lambda: setattr(Colour.RED, "value", 2),
    lambda: delattr(Colour, "RED"),
    lambda: Colour.RED < Colour.GREEN,
    lambda: unique(Colour),
    lambda: Enum("Twice", [("A", 1), ("A", 2)]),
    lambda: list(Enum("Animal", "ANT, BEE CAT", start=5)),
    lambda: list(IntEnum("Level", {"LOW": 1, "HIGH": "9"})),
    lambda: StrEnum("Bad", {"A": 1}),
    lambda: enum.verify(enum.CONTINUOUS)(Enum("Gap", {"A": 1, "C": 3})),
):
    attempt(action)


class Planet(Enum):
    EARTH = 5.97, 6.37

    def __init__(self, mass, radius):
        self.mass, self.radius = mass, radius


class Coded(bytes, Enum):
    def __new__(cls, value, label):
        new = bytes.__new__(cls, [value])
        new._value_, new.label = value, label
        return new

    X = 65, "x"


class Number(IntEnum):
    ZERO = 0
    ONE = auto()


class Word(StrEnum):
    HELLO = auto()


class Mixed(str, Enum):
    def _generate_next_value_(name, start, count, last_values):
        return name * 2

    A = auto()


print(Planet(5.97, 6.37).radius, Coded(65), Coded.X.label, Coded.X.decode())
print(Number.ONE + 1, Number.ONE, repr(Number.ONE), f"{Number.ONE:03}", "ab"[Number.ONE])
print(bool(Number.ZERO), sorted(Number, reverse=True), {1: "x"}[Number.ONE], type(Number.ONE.value))
print(Word.HELLO, repr(Word.HELLO), Word.HELLO.upper(), Mixed.A, f"{Mixed.A}", Mixed.A == "AA")
match Number(1):
    case Number.ONE:
        print("matched")


class Access(Flag):
    NONE = 0
    READ = auto()
    WRITE = auto()
    RUN = auto()
    EDIT = READ | WRITE


class Mode(IntFlag):
    A = 1
    C = 4


both = Access.READ | Access.RUN
print(repr(both), both, list(both), len(both), ~both, both & Access.WRITE, both ^ Access.EDIT)
print(list(Access), Access(3), Access.READ in both, both is Access(5), Access(-1), bool(Access.NONE))
print(repr(Mode.A | 2), repr(Mode(0)), repr(Mode(8)), repr(~Mode.A), Mode.A | Mode.C, repr(4 | Mode.A))
for action in lambda: Access(8), lambda: Access.READ | 1, lambda: 1 in both, lambda: Mode.A + 1:
    attempt(action)
try:

    class More(Colour):
        pass
except TypeError as error:
    print(error)
