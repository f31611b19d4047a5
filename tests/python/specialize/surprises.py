"""Flows that inference cannot see must still give the right results."""

import math
import sys

LIMIT = 10
SCALE = 2


def poke(items, index, value):
    getattr(items, "__set" + "item__")(index, value)


def total(items):
    result = 0.0
    for item in items:
        result += item
    return result


def first(items):
    return items[0]


def use_first(items):
    before = len(items)
    value = first(items)
    return before, value, value * 2


def lists():
    floats = [1.5, 2.5, 3.5]
    print(total(floats), use_first(floats))
    poke(floats, 1, 4)
    print(total(floats))
    poke(floats, 0, "ab")
    print(use_first(floats))
    try:
        total(floats)
    except TypeError as error:
        print(error)
    ints = [1, 2, 3]
    poke(ints, 2, True)
    print([n + 0 for n in ints], [n for n in ints], ints[-1], ints[True], ints[-3])


def scaled():
    return [index * SCALE for index in range(LIMIT) if index % 4 == 0]


def rebinding():
    print(scaled())
    module = sys.modules[__name__]
    for value in 3, 2.5, "x", 2**70:
        setattr(module, "SCALE", value)
        print(scaled())


class Point:
    def __init__(self, x, y):
        self.x = x
        self.y = y

    def norm(self):
        return math.sqrt(self.x * self.x + self.y * self.y)

    def __add__(self, other):
        if not isinstance(other, Point):
            return NotImplemented
        return Point(self.x + other.x, self.y + other.y)

    def __lt__(self, other):
        return self.x < other.x if isinstance(other, Point) else NotImplemented


class Greedy(Point):
    def __radd__(self, other):
        return "reflected first"

    def __gt__(self, other):
        return "greater"


def objects():
    p = Point(3.0, 4.0)
    for step in range(6):
        if step == 1:
            setattr(p, "x", 12)
        if step == 2:
            setattr(p, "norm", lambda: "own")
        if step == 3:
            delattr(p, "norm")
        if step == 4:
            setattr(Point, "norm", lambda self: -1)
        print(p.norm(), (p + p).x)
    q = Point(1.0, 2.0)
    print(q + Greedy(0.0, 0.0), q < Greedy(0.0, 0.0), q < p)
    for other in 1, None:
        try:
            q + other
        except TypeError as error:
            print(error)
    delattr(q, "y")
    try:
        print(q.y)
    except AttributeError as error:
        print(error)


class Tally:
    def add(self, amount):
        return amount + 1


def lookup_comes_first():
    def patch():
        setattr(Tally, "a" + "dd", lambda self, amount: "patched")
        return 1

    tally = Tally()
    print(tally.add(patch() + len(Point(1, 2).__class__.__name__)), tally.add(0))


def with_default(a, b=2):
    return a * b


def defaults():
    print(with_default(3))
    for new in (2.5,), (1, "z"), None:
        setattr(with_default, "__defaults__", new)
        try:
            print(with_default(3))
        except TypeError as error:
            print(error)


def doubling(value):
    for step in range(75):
        value += value
        if step % 15 == 0:
            sent = yield value
            value = value if sent is None else sent
    return value


def generators():
    print(list(doubling(1)))
    steps = doubling(1)
    print(next(steps), steps.send(0.5), next(steps), steps.send(3), list(steps))


def shapes(values):
    for value in values:
        a, b = value
        print(a, b, len(value), value[0], bool(value), "yes" if value else "no")


def maths(values):
    for x in values:
        try:
            print(math.sqrt(x), math.log(x), math.exp(x), math.floor(x), int(x), x % 3.0, x**0.5)
        except (ValueError, OverflowError) as error:
            print(type(error).__name__)
    print(values[0] ** 0.5, min(values[0], values[1]), max(0.0, -0.0), min(math.nan, 1.0))


def text(words):
    for word in words:
        print([c == "é" for c in word], word[0] == word[-1], ord(word[-1]), word == "ab", word[0])


def deep(n):
    return 0 if n == 0 else 1 + deep(n - 1)


def recursion():
    try:
        deep(100000)
    except RecursionError:
        print("too deep", deep(900))


lists()
rebinding()
objects()
lookup_comes_first()
defaults()
generators()
pairs = [(1, 2), (3, 4), (5, 6)]
poke(pairs, 1, [7.5, "x"])
poke(pairs, 2, "ab")
shapes(pairs)
maths([-4.0, 2.0, 0.0, 1e300, 700.5])
text(["ab", "été", "a€a", "é"])
recursion()
