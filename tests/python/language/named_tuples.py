"""Named tuples, which compiled code makes and reads directly until the program changes them."""

from collections import namedtuple
from dataclasses import InitVar, dataclass, field, replace
from typing import NamedTuple

Point = namedtuple("Point", "x y")
Span = namedtuple("Span", ["start", "stop", "step"], defaults=[None, 1])


class Token(NamedTuple):
    kind: str
    value: float = 0.5

    def doubled(self):
        return self._replace(value=self.value * 2)


class Vector(Point):
    @property
    def y(self):
        return -self[1]


class Checked(Point):
    def __new__(cls, x, y):
        return super().__new__(cls, abs(x), y)


def total(points):
    result = 0
    for point in points:
        x, y = point
        result += point.x + point.y + x * y + point[0] + len(point)
    return result


points = [Point(it, y=it + 1) for it in range(4)]
print(total(points), total(map(Point._make, [(1.5, 2), [3, 2**70]])))
print(total([Vector(1, 2), Checked(-3, 4), points[1]._replace(y=True)]))
print(Span(1), Span(1, 2).step, Span(stop=2, start=0), Point.x.__doc__, Point._fields)
print([Token("a").doubled(), Token(value=2, kind="b").doubled()], Token._field_defaults)
print(points[1] == (1, 2), {points[2]: 1}[2, 3], isinstance(points[0], tuple), type(points[0]))
for action in (
    lambda: total([tuple.__new__(Point, (1,))]),
    lambda: tuple.__new__(Point, (1,)).y,
    lambda: tuple.__new__(int, (1,)),
    lambda: Point(1),
    lambda: setattr(points[0], "x", 1),
    lambda: Point.x.__get__(3),
):
    try:
        action()
    except (TypeError, ValueError, IndexError, AttributeError) as error:
        print(type(error).__name__, error)
Point.x = Point.y
print(total(points))
Point.__new__ = lambda cls, x, y: "replaced"
print([Point(it, it) for it in range(2)])


def local(count):
    Pair = namedtuple("Pair", "left right")
    return sum(Pair(it, count).right for it in range(count))


print(local(3), local(4))


@dataclass(frozen=True)
class Line:
    name: str
    count: int = 1
    tags: list = field(default_factory=list, kw_only=True)


@dataclass
class Seeded:
    size: int
    seed: InitVar[int] = 3


line = Line("a")
for count in 2, 2.5, None:
    match line := replace(line, count=count):
        case Line("a", int(whole)):
            print("whole", whole)
        case Line(name, other):
            print(name, other, line)
print(Line.__match_args__, Seeded.__match_args__, replace(Seeded(1), size=2))
try:
    replace(line, colour=1)
except TypeError as error:
    print(error)
