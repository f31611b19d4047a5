"""Making classes: resolution order, metaclasses, hooks, super and __slots__."""


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


class A:
    "Documented."

    def who(self):
        return ["A"]

    @classmethod
    def make(cls):
        return cls.__name__


class B(A):
    def who(self):
        return ["B"] + super().who()

    @classmethod
    def make(cls):
        return "B:" + super().make()


class C(A):
    def who(self):
        return ["C"] + super(C, self).who()


class D(B, C):
    class Inner:
        pass

    def who(self):
        return ["D"] + super().who()

    def lost(self):
        return super().lost()


print(D().who(), D.make(), D().make(), D.__mro__, D.mro() == list(D.__mro__), D.__bases__)
print(A.__doc__, B.__doc__, D.Inner, D.Inner.__qualname__, D.__module__, A.__subclasses__())
print(D.__base__, object.__base__, bool.__mro__, type(type), super(B, D()), super(B, D).who(D()))
show(
    D().lost,
    lambda: super(B, C()),
    lambda: super(1, 1),
    lambda: type("X", (A, B), {}),
    lambda: type("X", (A, A), {}),
    lambda: type("X", (int, str), {}),
    lambda: type("X", (bool,), {}),
    lambda: type("X", [], {}),
    lambda: type(1, 2),
    lambda: type("X", (A,), {"n": 1})().n,
    lambda: A(1),
    lambda: object(1),
    lambda: object.__new__(int),
    lambda: int.__new__(A),
    lambda: type(len)(),
    lambda: setattr(int, "x", 1),
    lambda: A.missing,
    lambda: delattr(A, "missing"),
    lambda: A[0],
    lambda: type(None)(),
)


class Meta(type):
    @classmethod
    def __prepare__(cls, name, bases, **options):
        return {"prepared": options}

    def __new__(cls, name, bases, namespace, **options):
        print("new", name, [key for key in namespace if not key.startswith("__")])
        return super().__new__(cls, name, bases, namespace)

    def __init__(cls, name, bases, namespace, **options):
        super().__init__(name, bases, namespace)
        cls.count = 0

    def __call__(cls, *arguments):
        cls.count += 1
        return super().__call__(*arguments)

    def __iter__(cls):
        return iter("ab")

    def __instancecheck__(cls, value):
        return value == 7

    def __subclasscheck__(cls, other):
        return other is int

    def __getattr__(cls, name):
        return name.upper()

    def __repr__(cls):
        return f"<meta {cls.__name__}>"

    @property
    def label(cls):
        return cls.__name__ * 2


class M(metaclass=Meta, flavour=1):
    label = "hidden"

    def __init__(self, value):
        self.value = value


class N(M):
    pass


print(M(1).value, M(2).label, M.label, M.count, N.count, M.prepared, list(N), N, N.absent)
print(isinstance(7, M), isinstance(8, M), isinstance(M(1), M), issubclass(int, (str, M)))
show(lambda: type("X", (M, type("Other", (type,), {})("O", (), {})), {}))


class Named:
    def __set_name__(self, owner, name):
        print("named", owner.__name__, name)


class Plugin:
    registry = []

    def __init_subclass__(cls, tag=None, **rest):
        super().__init_subclass__(**rest)
        cls.registry.append((cls.__name__, tag))

    def __class_getitem__(cls, item):
        return cls, item


class First(Plugin, tag="one"):
    field = Named()


class Stand:
    def __mro_entries__(self, bases):
        return (First,)


class Second(Stand()):
    pass


print(Plugin.registry, Second[1], len(Second.__orig_bases__))
show(lambda: type("X", (Plugin,), {}, unknown=1))


class Point:
    __slots__ = ("x", "y", "__secret")

    def __init__(self):
        self.x = 1
        self.__secret = 3


class Open(Point):
    pass


class Other:
    __slots__ = "z"


point, opened = Point(), Open()
opened.y, opened.extra = 5, 6
print(point._Point__secret, vars(opened), opened.x, opened.y, Point.x, Point.x.__get__(opened))
del point.x
show(
    lambda: point.x,
    lambda: point.y,
    lambda: delattr(point, "x"),
    lambda: setattr(point, "z", 1),
    lambda: setattr(point, "__init__", 1),
    lambda: vars(point),
    lambda: Point.x.__get__(Other()),
    lambda: type("X", (Point, Other), {}),
    lambda: type("X", (), {"__slots__": ["a"], "a": 1}),
    lambda: type("X", (int,), {"__slots__": ["a"]}),
)


class Single:
    only = None

    def __new__(cls, *arguments):
        if cls.only is None:
            cls.only = super().__new__(cls)
        return cls.only

    def __init__(self, *arguments):
        self.arguments = arguments


class Foreign:
    def __new__(cls):
        return 42

    def __init__(self):
        print("never")


class Chatty:
    def __init__(self):
        return 1


print(Single(1) is Single(2), Single.only.arguments, Foreign())
A.__abstractmethods__ = frozenset(["b", "a"])
show(Chatty, A, lambda: isinstance(1, 1), lambda: issubclass(1, int), lambda: issubclass(A, 1))
print(isinstance(True, (str, (float, int))), isinstance(None, int | None), callable(A), callable(1))
print([name for name in dir(D()) if not name.startswith("_")], "who" in D.__dict__)


class Stack(list):
    def __init__(self, items, name):
        super().__init__(items)
        self.name = name

    def __getitem__(self, index):
        return super().__getitem__(index) * 2


class Pair(tuple):
    def __new__(cls, first, second):
        return super().__new__(cls, (first, second))


class Count(int):
    def __add__(self, other):
        return Count(int.__add__(self, other))


class Defaults(dict):
    def __missing__(self, key):
        return key


stack = Stack([1], "s")
stack += [2]
print(type(stack).__name__, stack, stack[1], len(stack), stack.name, stack == [1, 2], [0] + stack)
print(Pair(1, 2), hash(Pair(1, 2)) == hash((1, 2)), type(Count(1) + 2), type(2 + Count(1)))
print(Defaults(a=1)["a"], Defaults()["b"], "xyz"[Count(1)], -Count(3), {Count(1): 2}[1])
show(lambda: hash(stack), lambda: list.append(1, 2), lambda: list.__len__(1), lambda: (3).__add__("a"))
