import dataclasses
from dataclasses import KW_ONLY, InitVar, asdict, astuple, dataclass, field, fields, replace
from typing import ClassVar


def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)


def exercise(Point, Item, Slotted):
    a, b = Point(1), Point(y=2.5, x=1)
    print(a, b, a == Point(1, 0), a < b, a != 1, hash(a) == hash((1, 0)), Point.__match_args__)
    item = Item("pen", 3, note="n")
    item.tags.append(item)
    print(item, Item("a", 1).tags, Item("a", 1) == Item("a", 1, note="other"), Item.made, Item.note)
    print(asdict(Item("a", 2, [b, {1: a}])), astuple(b), replace(b, x=7), Slotted(1), Slotted.__slots__)
    print([(it.name, it.type, it.kw_only) for it in fields(Item)], Point.__doc__)
    for action in (
        Point,
        lambda: Point(1, 2, 3),
        lambda: Point(1, x=2),
        lambda: Point(1, z=2),
        lambda: setattr(a, "x", 2),
        lambda: delattr(a, "other"),
        lambda: a < 1,
        lambda: hash(item),
        lambda: replace(item, name="x"),
        lambda: hasattr(Slotted(1), "__dict__"),
        lambda: Slotted(1).describe(),
    ):
        attempt(action)


def expanded():
    @dataclass(frozen=True, order=True)
    class Point:
        x: int
        y: float = 0

    @dataclass
    class Named:
        name: str
        made: ClassVar[int] = 0

    @dataclasses.dataclass
    class Item(Named):
        scale: InitVar[int]
        tags: list[str] = field(default_factory=list)
        size: int = field(init=False, default_factory=lambda: 10)
        _: KW_ONLY
        note: str = field(default="", compare=False, repr=False)

        def __post_init__(self, scale):
            self.size *= scale

    @dataclass(slots=True)
    class Slotted:
        self: int
        other: tuple = (1, 2)

        def describe(self):
            return super().__eq__(self)

    return Point, Item, Slotted


def hidden(dataclass=dataclass):
    @dataclass(frozen=True, order=True)
    class Point:
        x: int
        y: float = 0

    @dataclass
    class Named:
        name: str
        made: ClassVar[int] = 0

    # The compiler cannot see this base's fields, so its methods are replaced.
    @dataclasses.dataclass
    class Item(Named):
        scale: InitVar[int]
        tags: list[str] = field(default_factory=list)
        size: int = field(init=False, default_factory=lambda: 10)
        _: KW_ONLY
        note: str = field(default="", compare=False, repr=False)

        def __post_init__(self, scale):
            self.size *= scale

    @dataclass(slots=True)
    class Slotted:
        self: int
        other: tuple = (1, 2)

        def describe(self):
            return super().__eq__(self)

    return Point, Item, Slotted


exercise(*expanded())
exercise(*hidden())

type = object = "shadowed"


@dataclass(unsafe_hash=True)
class Node:
    value: int
    next: Node | None = None

    def __repr__(self):
        return f"<{self.value}>"


print({Node(1, Node(2)), Node(1, Node(2))}, fields(Node)[1].type is not None)
del type, object


def default_first():
    @dataclass
    class Bad:
        a: int = 1
        b: int


def mutable():
    @dataclass
    class Bad:
        a: list = []


def unannotated():
    @dataclass
    class Bad:
        a = field()


def thawed():
    @dataclass
    class Bad(expanded()[0]):
        pass


def ordered_twice():
    @dataclass(order=True)
    class Bad:
        def __lt__(self, other): ...


for action in default_first, mutable, unannotated, thawed, ordered_twice, lambda: asdict(1):
    attempt(action)
Made = dataclasses.make_dataclass("Made", ["a", ("b", int, field(default=2))], order=True)
print(Made(1), Made(1) < Made(2), dataclasses.is_dataclass(Made), fields(Made)[1].type)
