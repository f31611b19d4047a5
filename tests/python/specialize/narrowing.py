"""Tests of a class or of a short string steer later code, and must hold for any value."""

from enum import IntEnum, StrEnum


class Shape:
    size = 1


class Square(Shape):
    size = 4


def measure(item):
    if isinstance(item, Shape):
        return item.size
    if not isinstance(item, (int, float)):
        return len(item) if isinstance(item, (str, list)) else None
    return item + 1


hidden = {"late": type("Late", (Square,), {"size": 9})(), "big": 2**70, "flag": True}
items = [Shape(), Square(), 1, 2.5, "abc", [1], None, *[hidden[it] for it in hidden]]
print([measure(it) for it in items], [measure(getattr(Square, "__call__")())])


def keyword(word):
    if word == "":
        return 0
    if word in ("if", "def", "while"):
        return 1
    return 2 if word == "continue" else 3 if word == "sixteen letters!" else 4 if "né" == word else 5


words = "if iff of def deg while whale continue continuE kontinue né ně 楦x".split()
print([keyword(it) for it in [*words, "", "sixteen letters!", "sixteen_letters!", "\u6669\0"]])
print([round(it * 0.5) for it in range(-5, 6)], [round(it) for it in (2.0**51 + 0.5, -1e300 / 1e280)])


class Level(IntEnum):
    LOW = 1
    HIGH = 2


class Name(StrEnum):
    A = "a"


class Odd(int):
    def __radd__(self, other):
        return "reflected"

    def __gt__(self, other):
        return "greater"


for left in Level.LOW, 2, 1.5, Odd(1), Name.A:
    for right in Level.HIGH, Odd(2), "a":
        try:
            print(left == right, left < right, left + right, end="; ")
        except TypeError as error:
            print(error, end="; ")
    print()
