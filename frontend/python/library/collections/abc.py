"""The abstract classes of containers, iterators and awaitables."""

from _collections import deque
from abc import ABCMeta, abstractmethod
from array import array
from types import GenericAlias
from typing import Any

_NOTHING: Any = object()


def _provides(*names: str) -> Any:
    """A `__subclasshook__` by which any class with these methods is a subclass of its owner."""

    def hook(cls: type, other: type) -> Any:
        if cls.__dict__.get("__subclasshook__") is not method:
            return NotImplemented
        for name in names:
            owners = [base for base in other.__mro__ if name in base.__dict__]
            if not owners or owners[0].__dict__[name] is None:
                return NotImplemented
        return True

    method: Any = classmethod(hook)
    return method


def _alias(cls: type, item: Any) -> Any:
    return GenericAlias(cls, item)


class Hashable(metaclass=ABCMeta):
    __slots__ = ()
    __subclasshook__ = _provides("__hash__")

    @abstractmethod
    def __hash__(self) -> int:
        return 0


class Sized(metaclass=ABCMeta):
    __slots__ = ()
    __subclasshook__ = _provides("__len__")

    @abstractmethod
    def __len__(self) -> int:
        return 0


class Container(metaclass=ABCMeta):
    __slots__ = ()
    __subclasshook__ = _provides("__contains__")
    __class_getitem__: Any = classmethod(_alias)

    @abstractmethod
    def __contains__(self, item: Any) -> bool:
        return False


class Callable(metaclass=ABCMeta):
    __slots__ = ()
    __subclasshook__ = _provides("__call__")
    __class_getitem__: Any = classmethod(_alias)

    @abstractmethod
    def __call__(self, *args: Any, **kwds: Any) -> Any:
        return False


class Buffer(metaclass=ABCMeta):
    __slots__ = ()
    __subclasshook__ = _provides("__buffer__")

    @abstractmethod
    def __buffer__(self, flags: int, /) -> Any:
        raise NotImplementedError


Buffer.register(bytes)
Buffer.register(bytearray)
Buffer.register(memoryview)


class Iterable(metaclass=ABCMeta):
    __slots__ = ()
    __subclasshook__ = _provides("__iter__")
    __class_getitem__: Any = classmethod(_alias)

    @abstractmethod
    def __iter__(self) -> Any:
        yield from ()


class Iterator(Iterable):
    __slots__ = ()
    __subclasshook__ = _provides("__iter__", "__next__")

    @abstractmethod
    def __next__(self) -> Any:
        raise StopIteration

    def __iter__(self) -> Any:
        return self


class Reversible(Iterable):
    __slots__ = ()
    __subclasshook__ = _provides("__iter__", "__reversed__")

    @abstractmethod
    def __reversed__(self) -> Any:
        yield from ()


def _exception(kind: Any, value: Any, traceback: Any) -> BaseException:
    """What the arguments of `throw` stand for."""
    exception = kind if value is None and traceback is None else value or kind()
    return exception if traceback is None else exception.with_traceback(traceback)


def _close(stepper: Any, kind: str) -> None:
    try:
        stepper.throw(GeneratorExit)
    except GeneratorExit, StopIteration:
        return
    raise RuntimeError(f"{kind} ignored GeneratorExit")


class Generator(Iterator):
    __slots__ = ()
    __subclasshook__ = _provides("__iter__", "__next__", "send", "throw", "close")

    def __next__(self) -> Any:
        return self.send(None)

    @abstractmethod
    def send(self, value: Any) -> Any:
        raise StopIteration

    @abstractmethod
    def throw(self, typ: Any, val: Any = None, tb: Any = None) -> Any:
        raise _exception(typ, val, tb)

    def close(self) -> None:
        _close(self, "generator")


class Awaitable(metaclass=ABCMeta):
    __slots__ = ()
    __subclasshook__ = _provides("__await__")
    __class_getitem__: Any = classmethod(_alias)

    @abstractmethod
    def __await__(self) -> Any:
        yield


class Coroutine(Awaitable):
    __slots__ = ()
    __subclasshook__ = _provides("__await__", "send", "throw", "close")

    @abstractmethod
    def send(self, value: Any) -> Any:
        raise StopIteration

    @abstractmethod
    def throw(self, typ: Any, val: Any = None, tb: Any = None) -> Any:
        raise _exception(typ, val, tb)

    def close(self) -> None:
        _close(self, "coroutine")


class AsyncIterable(metaclass=ABCMeta):
    __slots__ = ()
    __subclasshook__ = _provides("__aiter__")
    __class_getitem__: Any = classmethod(_alias)

    @abstractmethod
    def __aiter__(self) -> Any:
        raise NotImplementedError


class AsyncIterator(AsyncIterable):
    __slots__ = ()
    __subclasshook__ = _provides("__aiter__", "__anext__")

    @abstractmethod
    async def __anext__(self) -> Any:
        raise StopAsyncIteration

    def __aiter__(self) -> Any:
        return self


class AsyncGenerator(AsyncIterator):
    __slots__ = ()
    __subclasshook__ = _provides("__aiter__", "__anext__", "asend", "athrow", "aclose")

    async def __anext__(self) -> Any:
        return await self.asend(None)

    @abstractmethod
    async def asend(self, value: Any) -> Any:
        raise StopAsyncIteration

    @abstractmethod
    async def athrow(self, typ: Any, val: Any = None, tb: Any = None) -> Any:
        raise _exception(typ, val, tb)

    async def aclose(self) -> None:
        try:
            await self.athrow(GeneratorExit)
        except GeneratorExit, StopAsyncIteration:
            return
        raise RuntimeError("asynchronous generator ignored GeneratorExit")


class Collection(Sized, Iterable, Container):
    __slots__ = ()
    __subclasshook__ = _provides("__len__", "__iter__", "__contains__")


class Set(Collection):
    __slots__ = ()

    @classmethod
    def _from_iterable(cls: Any, it: Any) -> Any:
        return cls(it)

    def _as_set(self, other: Any) -> Any:
        return other if isinstance(other, Set) else self._from_iterable(other)

    def _hash(self) -> int:
        return hash(frozenset(self))

    def __le__(self, other: Any) -> Any:
        return _is_subset(self, other) if isinstance(other, Set) else NotImplemented

    def __ge__(self, other: Any) -> Any:
        return _is_subset(other, self) if isinstance(other, Set) else NotImplemented

    def __lt__(self, other: Any) -> Any:
        return (
            len(self) < len(other) and self <= other if isinstance(other, Set) else NotImplemented
        )

    def __gt__(self, other: Any) -> Any:
        return (
            len(self) > len(other) and self >= other if isinstance(other, Set) else NotImplemented
        )

    def __eq__(self, other: Any) -> Any:
        return (
            len(self) == len(other) and self <= other if isinstance(other, Set) else NotImplemented
        )

    def __and__(self, other: Any) -> Any:
        if not isinstance(other, Iterable):
            return NotImplemented
        return self._from_iterable(item for item in other if item in self)

    def __or__(self, other: Any) -> Any:
        if not isinstance(other, Iterable):
            return NotImplemented
        return self._from_iterable(iter([*self, *other]))

    def __sub__(self, other: Any) -> Any:
        if not isinstance(other, Iterable):
            return NotImplemented
        return self._from_iterable(_without(self, self._as_set(other)))

    def __rsub__(self, other: Any) -> Any:
        if not isinstance(other, Iterable):
            return NotImplemented
        return self._from_iterable(_without(self._as_set(other), self))

    def __xor__(self, other: Any) -> Any:
        if not isinstance(other, Iterable):
            return NotImplemented
        others = self._as_set(other)
        return self._from_iterable(iter([*_without(self, others), *_without(others, self)]))

    __rand__ = __and__
    __ror__ = __or__
    __rxor__ = __xor__

    def isdisjoint(self, other: Any) -> bool:
        return not any(item in self for item in other)


def _is_subset(part: Any, whole: Any) -> bool:
    return len(part) <= len(whole) and all(item in whole for item in part)


def _without(items: Any, unwanted: Any) -> Any:
    return (item for item in items if item not in unwanted)


Set.register(frozenset)


class MutableSet(Set):
    __slots__ = ()

    @abstractmethod
    def add(self, value: Any) -> None:
        raise NotImplementedError

    @abstractmethod
    def discard(self, value: Any) -> None:
        raise NotImplementedError

    def remove(self, value: Any) -> None:
        if value not in self:
            raise KeyError(value)
        self.discard(value)

    def pop(self) -> Any:
        for item in self:
            self.discard(item)
            return item
        raise KeyError

    def clear(self) -> None:
        while len(self):
            self.pop()

    def __ior__(self, it: Any) -> Any:
        for item in it:
            self.add(item)
        return self

    def __isub__(self, it: Any) -> Any:
        for item in list(it):
            self.discard(item)
        return self

    def __iand__(self, it: Any) -> Any:
        return MutableSet.__isub__(self, self - it)

    def __ixor__(self, it: Any) -> Any:
        for item in list(self._as_set(it)):
            (self.discard if item in self else self.add)(item)
        return self


MutableSet.register(set)


class Mapping(Collection):
    __slots__ = ()
    __reversed__ = None

    @abstractmethod
    def __getitem__(self, key: Any) -> Any:
        raise KeyError

    def __contains__(self, key: Any) -> bool:
        return Mapping.get(self, key, _NOTHING) is not _NOTHING

    def __eq__(self, other: Any) -> Any:
        if not isinstance(other, Mapping):
            return NotImplemented
        return dict(self.items()) == dict(other.items())

    def get(self, key: Any, default: Any = None) -> Any:
        try:
            return self[key]
        except KeyError:
            return default

    def keys(self) -> Any:
        return KeysView(self)

    def values(self) -> Any:
        return ValuesView(self)

    def items(self) -> Any:
        return ItemsView(self)


Mapping.register(type(object.__dict__))


class MappingView(Sized):
    __slots__ = ("_mapping",)
    __class_getitem__: Any = classmethod(_alias)

    def __init__(self, mapping: Any) -> None:
        self._mapping = mapping

    def __len__(self) -> int:
        return len(self._mapping)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._mapping!r})"


class KeysView(MappingView, Set):
    __slots__ = ()
    _from_iterable: Any = set

    def __contains__(self, key: Any) -> bool:
        return key in self._mapping

    def __iter__(self) -> Any:
        return iter(self._mapping)


KeysView.register(type({}.keys()))


class ItemsView(MappingView, Set):
    __slots__ = ()
    _from_iterable: Any = set

    def __contains__(self, item: Any) -> bool:
        key, value = item
        return value in (Mapping.get(self._mapping, key, _NOTHING),)

    def __iter__(self) -> Any:
        return ((key, self._mapping[key]) for key in self._mapping)


ItemsView.register(type({}.items()))


class ValuesView(MappingView, Collection):
    __slots__ = ()

    def __contains__(self, value: Any) -> bool:
        return value in iter(self)

    def __iter__(self) -> Any:
        return (self._mapping[key] for key in self._mapping)


ValuesView.register(type({}.values()))


class MutableMapping(Mapping):
    __slots__ = ()

    @abstractmethod
    def __setitem__(self, key: Any, value: Any) -> None:
        raise KeyError

    @abstractmethod
    def __delitem__(self, key: Any) -> None:
        raise KeyError

    def pop(self, key: Any, default: Any = _NOTHING) -> Any:
        value = self[key] if default is _NOTHING else Mapping.get(self, key, _NOTHING)
        if value is _NOTHING:
            return default
        del self[key]
        return value

    def popitem(self) -> tuple[Any, Any]:
        for key in self:
            return key, MutableMapping.pop(self, key)
        raise KeyError

    def clear(self) -> None:
        while len(self):
            self.popitem()

    def setdefault(self, key: Any, default: Any = None) -> Any:
        value = Mapping.get(self, key, _NOTHING)
        if value is _NOTHING:
            value = self[key] = default
        return value

    def update(self, other: Any = (), /, **kwds: Any) -> None:
        sources: tuple[Any, Any] = other, kwds
        for source in sources:
            pairs = (
                ((key, source[key]) for key in source.keys()) if hasattr(source, "keys") else source
            )
            for key, value in pairs:
                self[key] = value


MutableMapping.register(dict)


class Sequence(Reversible, Collection):
    __slots__ = ()

    @abstractmethod
    def __getitem__(self, index: Any) -> Any:
        raise IndexError

    def __iter__(self) -> Any:
        return _items_from(self, 0)

    def __reversed__(self) -> Any:
        return (self[index] for index in range(len(self) - 1, -1, -1))

    def __contains__(self, value: Any) -> bool:
        return value in iter(self)

    def index(self, value: Any, start: int = 0, stop: int | None = None) -> int:
        indices = range(len(self))[start:stop]
        for index, item in zip(indices, _items_from(self, indices.start)):
            if item is value or item == value:
                return index
        raise ValueError

    def count(self, value: Any) -> int:
        return list(self).count(value)


def _items_from(sequence: Any, index: int) -> Any:
    while True:
        try:
            item = sequence[index]
        except IndexError:
            return
        yield item
        index += 1


Sequence.register(tuple)
Sequence.register(str)
Sequence.register(bytes)
Sequence.register(range)
Sequence.register(memoryview)


class MutableSequence(Sequence):
    __slots__ = ()

    @abstractmethod
    def __setitem__(self, index: Any, value: Any) -> None:
        raise IndexError

    @abstractmethod
    def __delitem__(self, index: Any) -> None:
        raise IndexError

    @abstractmethod
    def insert(self, index: int, value: Any) -> None:
        raise IndexError

    def __iadd__(self, values: Any) -> Any:
        self.extend(values)
        return self

    def append(self, value: Any) -> None:
        self.insert(len(self), value)

    def extend(self, values: Any) -> None:
        for value in list(self) if values is self else values:
            self.append(value)

    def pop(self, index: int = -1) -> Any:
        value = self[index]
        del self[index]
        return value

    def remove(self, value: Any) -> None:
        del self[self.index(value)]

    def clear(self) -> None:
        while len(self):
            self.pop()

    def reverse(self) -> None:
        for low in range(len(self) // 2):
            high = len(self) - 1 - low
            self[low], self[high] = self[high], self[low]


MutableSequence.register(list)
MutableSequence.register(bytearray)
MutableSequence.register(deque)
MutableSequence.register(array)


class ByteString(Sequence):
    __slots__ = ()

    @classmethod
    def __subclasshook__(cls, other: type) -> Any:
        return cls is ByteString and issubclass(other, (bytes, bytearray)) or NotImplemented
