"""The subclasses of `dict`."""

from _collections import count_elements, move_to_end, pop_end
from heapq import nlargest
from typing import Any, Callable, Iterator

from .abc import ItemsView, KeysView, ValuesView

_being_shown: set[int] = set()


def unless_recursive(value: object, show: Callable[[], str]) -> str:
    if id(value) in _being_shown:
        return "..."
    _being_shown.add(id(value))
    try:
        return show()
    finally:
        _being_shown.remove(id(value))


class defaultdict(dict[Any, Any]):
    __module__ = "collections"
    __slots__ = ("default_factory",)

    def __init__(self, default_factory: Any = None, /, *args: Any, **kwargs: Any) -> None:
        if default_factory is not None and not callable(default_factory):
            raise TypeError("first argument must be callable or None")
        self.default_factory = default_factory
        if args or kwargs:
            dict.__init__(self, *args, **kwargs)

    def __missing__(self, key: Any) -> Any:
        if self.default_factory is None:
            raise KeyError(key)
        value = self[key] = self.default_factory()
        return value

    def __repr__(self) -> str:
        factory = unless_recursive(self.default_factory, lambda: repr(self.default_factory))
        return f"{type(self).__name__}({factory}, {dict.__repr__(self)})"

    def __or__(self, other: Any) -> Any:
        if not isinstance(other, dict):
            return NotImplemented
        return type(self)(self.default_factory, dict.__or__(self, other))

    def __ror__(self, other: Any) -> Any:
        if not isinstance(other, dict):
            return NotImplemented
        return type(self)(self.default_factory, dict.__or__(other, self))

    def __reduce__(self) -> Any:
        return type(self), (self.default_factory,), None, None, iter(dict.items(self))

    def copy(self) -> Any:
        return type(self)(self.default_factory, self)

    __copy__ = copy


class Counter(dict[Any, Any]):
    __module__ = "collections"

    def __init__(self, iterable: Any = None, /, **kwds: Any) -> None:
        self.update(iterable, **kwds)

    def __missing__(self, key: Any) -> int:
        return 0

    def __delitem__(self, elem: Any) -> None:
        dict.pop(self, elem, None)

    def __repr__(self) -> str:
        try:
            shown = dict(self.most_common())
        except TypeError:
            shown = dict(self)
        return f"{type(self).__name__}({shown or ''})"

    def __reduce__(self) -> Any:
        return type(self), (dict(self),)

    @classmethod
    def fromkeys(cls, iterable: Any, v: Any = None) -> Any:
        raise NotImplementedError(
            "Counter.fromkeys() is undefined.  Use Counter(iterable) instead."
        )

    def copy(self) -> Any:
        return type(self)(self)

    def total(self) -> Any:
        return sum(self.values())

    def most_common(self, n: int | None = None) -> list[tuple[Any, Any]]:
        if n is None:
            return sorted(self.items(), key=_count, reverse=True)
        return nlargest(n, self.items(), _count)

    def elements(self) -> Iterator[Any]:
        return (key for key, count in self.items() for _ in range(count))

    def update(self, iterable: Any = None, /, **kwds: Any) -> None:
        if _has_counts(iterable):
            is_first = not self
            for key, count in iterable.items():
                self[key] = count if is_first else count + self.get(key, 0)
        elif iterable is not None:
            count_elements(self, iterable)
        if kwds:
            self.update(kwds)

    def subtract(self, iterable: Any = None, /, **kwds: Any) -> None:
        for counts in iterable if _has_counts(iterable) else Counter(iterable), kwds:
            for key, count in counts.items():
                self[key] = self.get(key, 0) - count

    def _holds_for_all(self, other: Any, test: Callable[[Any, Any], bool]) -> Any:
        if not isinstance(other, Counter):
            return NotImplemented
        return all([test(self[key], other[key]) for key in {**self, **other}])

    def __eq__(self, other: Any) -> Any:
        if isinstance(other, Counter) and dict.__eq__(self, other):
            return True
        return self._holds_for_all(other, lambda own, others: own == others)

    def __ne__(self, other: Any) -> Any:
        return not self == other if isinstance(other, Counter) else NotImplemented

    def __le__(self, other: Any) -> Any:
        return self._holds_for_all(other, lambda own, others: own <= others)

    def __ge__(self, other: Any) -> Any:
        return self._holds_for_all(other, lambda own, others: own >= others)

    def __lt__(self, other: Any) -> Any:
        return self <= other and self != other if isinstance(other, Counter) else NotImplemented

    def __gt__(self, other: Any) -> Any:
        return self >= other and self != other if isinstance(other, Counter) else NotImplemented

    def _combined(self, other: Any, combine: Callable[[Any, Any], Any]) -> Any:
        if not isinstance(other, Counter):
            return NotImplemented
        result = Counter()
        for key in {**self, **other}:
            count = combine(self[key], other[key])
            if count > 0:
                result[key] = count
        return result

    def __add__(self, other: Any) -> Any:
        return self._combined(other, _add)

    def __sub__(self, other: Any) -> Any:
        return self._combined(other, _subtract)

    def __or__(self, other: Any) -> Any:
        return self._combined(other, max)

    def __and__(self, other: Any) -> Any:
        return self._combined(other, min)

    def __pos__(self) -> Any:
        return self + Counter()

    def __neg__(self) -> Any:
        return Counter() - self

    def _absorb(self, other: Any, keys: Any, combine: Callable[[Any, Any], Any]) -> Any:
        for key in list(keys):
            self[key] = combine(self[key], other[key])
        for key in [key for key, count in self.items() if not count > 0]:
            del self[key]
        return self

    def __iadd__(self, other: Any) -> Any:
        return self._absorb(other, other.keys(), _add)

    def __isub__(self, other: Any) -> Any:
        return self._absorb(other, other.keys(), _subtract)

    def __ior__(self, other: Any) -> Any:
        return self._absorb(other, other.keys(), max)

    def __iand__(self, other: Any) -> Any:
        return self._absorb(other, self, min)


def _has_counts(value: Any) -> bool:
    return isinstance(value, dict) or hasattr(value, "keys") and hasattr(value, "items")


def _count(item: tuple[Any, Any]) -> Any:
    return item[1]


def _add(left: Any, right: Any) -> Any:
    return left + right


def _subtract(left: Any, right: Any) -> Any:
    return left - right


class _OrderedView:
    """Leaves the stepping to the view of a plain dictionary."""

    __slots__ = ()
    _mapping: Any

    def __iter__(self) -> Iterator[Any]:
        return iter(self._plain(self._mapping))

    def __reversed__(self) -> Iterator[Any]:
        return reversed(self._plain(self._mapping))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({list(self)})"


class odict_keys(_OrderedView, KeysView):
    _plain = staticmethod(dict.keys)


class odict_values(_OrderedView, ValuesView):
    _plain = staticmethod(dict.values)


class odict_items(_OrderedView, ItemsView):
    _plain = staticmethod(dict.items)


class OrderedDict(dict[Any, Any]):
    """A `dict` already keeps the order. Unlike its methods, these store through `__setitem__`."""

    __module__ = "collections"

    def __init__(self, other: Any = (), /, **kwds: Any) -> None:
        OrderedDict.update(self, other, **kwds)

    def __repr__(self) -> str:
        name = type(self).__name__
        return unless_recursive(self, lambda: f"{name}({dict(dict.items(self)) or ''})")

    def __eq__(self, other: Any) -> Any:
        equal = dict.__eq__(self, other)
        if equal is True and isinstance(other, OrderedDict):
            return list(self) == list(other)
        return equal

    def __ne__(self, other: Any) -> Any:
        equal = OrderedDict.__eq__(self, other)
        return equal if equal is NotImplemented else not equal

    def __or__(self, other: Any) -> Any:
        return type(self)(dict.__or__(self, other)) if isinstance(other, dict) else NotImplemented

    def __ror__(self, other: Any) -> Any:
        return type(self)(dict.__or__(other, self)) if isinstance(other, dict) else NotImplemented

    def __ior__(self, other: Any) -> Any:
        self.update(other)
        return self

    def __reduce__(self) -> Any:
        return type(self), (), self.__getstate__(), None, iter(dict.items(self))

    def update(self, other: Any = (), /, **kwds: Any) -> None:
        if type(self) is OrderedDict:
            dict.update(self, other, **kwds)
            return
        is_mapping = isinstance(other, dict) or hasattr(other, "keys")
        for key, value in [*(dict(other).items() if is_mapping else other), *kwds.items()]:
            self[key] = value

    def setdefault(self, key: Any, default: Any = None) -> Any:
        if key in self:
            return self[key]
        self[key] = default
        return default

    def move_to_end(self, key: Any, last: bool = True) -> None:
        move_to_end(self, key, last)

    def popitem(self, last: bool = True) -> tuple[Any, Any]:
        return pop_end(self, last)

    def copy(self) -> Any:
        return type(self)(self)

    def keys(self) -> Any:
        return odict_keys(self)

    def values(self) -> Any:
        return odict_values(self)

    def items(self) -> Any:
        return odict_items(self)
