import abc
from abc import ABC, ABCMeta, abstractmethod


def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)


class Shape(ABC):
    @abstractmethod
    def area(self): ...

    @property
    @abstractmethod
    def name(self): ...

    @classmethod
    @abstractmethod
    def unit(cls): ...


class Partial(Shape):
    name = "partial"


class Square(Partial):
    def area(self):
        return 4

    @classmethod
    def unit(cls):
        return cls()


class Stranger:
    def fly(self): ...


class Flyer(metaclass=ABCMeta):
    @classmethod
    def __subclasshook__(cls, other):
        return hasattr(other, "fly") or NotImplemented


def kinds():
    return [isinstance(it, Shape) for it in (Square(), Stranger(), 1)]


for cls in Shape, Partial, lambda: Square.unit().area():
    attempt(cls)
print(sorted(Shape.__abstractmethods__), type(Square) is ABCMeta, kinds())
token = abc.get_cache_token()
print(Partial.register(Stranger).__name__, kinds(), token == abc.get_cache_token())
print(issubclass(Stranger, Square), isinstance(Stranger(), Flyer), issubclass(int, Flyer))
attempt(lambda: Shape.register(1))
attempt(lambda: Square.register(Shape))
attempt(lambda: issubclass(1, Shape))
Partial.area = Partial.unit = lambda self: 0
print(abc.update_abstractmethods(Partial)().area())
