# Enumerations in loops, where their members are predicted, and `min` and `max` with a key.
import enum
from enum import Enum, IntEnum, IntFlag, StrEnum, auto


class Op(Enum):
    PUSH = auto()
    ADD = auto()
    STOP = "stop"
    HALT = STOP
    LIMIT = enum.nonmember(9)

    @property
    def is_last(self):
        return self is Op.STOP

    def describe(self):
        return f"{self.name}={self._value_}"


class Level(IntEnum):
    LOW = 1
    HIGH = 2


class Planet(Enum):
    EARTH = 6.0, 2

    def __init__(self, mass, radius):
        self.gravity = mass / radius**2


class Coded(Enum):
    value = 3
    OTHER = 4

    def __new__(cls, number):
        member = object.__new__(cls)
        member._value_ = str(number)
        return member

    def __eq__(self, other):
        return True

    def __hash__(self):
        return 0


class Word(StrEnum):
    YES = auto()


class Mode(IntFlag):
    READ = 1
    WRITE = 2


def run(program):
    total = 0
    for op, argument in program:
        match op:
            case Op.PUSH:
                total += argument * op.value
            case Op.ADD if op != Op.STOP:
                total += Op.LIMIT
            case _ if op.is_last:
                break
    return total


def survey():
    for _ in range(2):
        print([op.describe() for op in Op], Op(2), Op["HALT"], Op.PUSH == 1, bool(Op.ADD))
        print([(it + 1, it.value, it >= Level.HIGH, it == 1, str(it)) for it in Level], Level(2).name)
        print(Planet.EARTH.gravity, Planet.EARTH.value, Coded.OTHER.value, Coded.OTHER == 5, Coded.value)
        print(Word.YES.upper(), Word.YES.value, Word.YES == "yes", repr(Mode.READ | Mode.WRITE))
        print(list(Enum("Made", "A B")), isinstance(Op.ADD, Op), {Op.ADD: 1}[Op.ADD])
        Op.__eq__ = lambda self, other: True


def extremes(table):
    print(max(table, key=lambda name: table[name]), min(range(9), key=lambda i: abs(i - 4.5)))
    print(min([], key=lambda x: x, default="none"), max(iter("abc"), key=lambda c: 0))
    for items in [[], 5, [1, "a"], table]:
        try:
            print(max(items, key=lambda x: table.pop(x) if items is table else x))
        except (TypeError, ValueError, RuntimeError) as error:
            print(type(error).__name__, error)


print(run([(Op.PUSH, 4), (Op.ADD, 0), (Op.HALT, 0), (Op.PUSH, 1)]))
survey()
print(run([(Op.ADD, 5)]))
extremes({"a": 1, "b": 3, "c": 3})
