"""The containers that keep their contents in other containers."""

from typing import Any, Iterator

from ._dictionaries import unless_recursive
from .abc import Mapping, MutableMapping, MutableSequence, Sequence


class ChainMap(MutableMapping):
    __module__ = "collections"

    def __init__(self, *maps: Any) -> None:
        self.maps: list[Any] = list(maps or [{}])

    def __getitem__(self, key: Any) -> Any:
        for layer in self.maps:
            try:
                return layer[key]
            except KeyError:
                continue
        return self.__missing__(key)

    def __missing__(self, key: Any) -> Any:
        raise KeyError(key)

    def __setitem__(self, key: Any, value: Any) -> None:
        self.maps[0][key] = value

    def __delitem__(self, key: Any) -> None:
        ChainMap.pop(self, key)

    def __contains__(self, key: Any) -> bool:
        for layer in self.maps:
            if key in layer:
                return True
        return False

    def _keys(self) -> dict[Any, None]:
        return {key: None for layer in self.maps[::-1] for key in layer}

    def __iter__(self) -> Iterator[Any]:
        return iter(self._keys())

    def __len__(self) -> int:
        return len(self._keys())

    def __bool__(self) -> bool:
        return any(self.maps)

    def __repr__(self) -> str:
        return unless_recursive(self, lambda: f"{type(self).__name__}({repr(self.maps)[1:-1]})")

    def __or__(self, other: Any) -> Any:
        return self.copy().__ior__(other) if isinstance(other, Mapping) else NotImplemented

    def __ror__(self, other: Any) -> Any:
        return type(self)({**other, **self}) if isinstance(other, Mapping) else NotImplemented

    def __ior__(self, other: Any) -> Any:
        self.maps[0].update(other)
        return self

    @classmethod
    def fromkeys(cls, iterable: Any, value: Any = None, /) -> Any:
        return cls(dict.fromkeys(iterable, value))

    def get(self, key: Any, default: Any = None) -> Any:
        return self[key] if key in self else default

    def pop(self, key: Any, *default: Any) -> Any:
        if not default and key not in self.maps[0]:
            raise KeyError(f"Key not found in the first mapping: {key!r}")
        return self.maps[0].pop(key, *default)

    def popitem(self) -> tuple[Any, Any]:
        if not self.maps[0]:
            raise KeyError("No keys found in the first mapping.")
        return self.maps[0].popitem()

    def clear(self) -> None:
        self.maps[0].clear()

    def copy(self) -> Any:
        return (
            self.parents.new_child(self.maps[0].copy())
            if self.maps[1:]
            else type(self)(self.maps[0].copy())
        )

    __copy__ = copy

    def new_child(self, m: Any = None, **kwargs: Any) -> Any:
        layer = {} if m is None else m
        if kwargs:
            layer.update(kwargs)
        return type(self)(layer, *self.maps)

    @property
    def parents(self) -> Any:
        return type(self)(*self.maps[1:])


class _Wrapper:
    """Passes what all three kinds do alike on to `data`."""

    __slots__ = ()
    data: Any

    def __repr__(self) -> str:
        return repr(self.data)

    def __len__(self) -> int:
        return len(self.data)

    def __contains__(self, item: Any) -> bool:
        return item in self.data

    def __copy__(self) -> Any:
        clone = object.__new__(type(self))
        clone.__dict__.update(self.__dict__)
        if not isinstance(self.data, str):
            clone.data = self.data.copy()
        return clone


def _bare(value: Any) -> Any:
    return value.data if isinstance(value, _Wrapper) else value


class UserDict(_Wrapper, MutableMapping):
    __module__ = "collections"

    def __init__(self, dict: Any = None, /, **kwargs: Any) -> None:
        self.data = {}
        if dict is not None or kwargs:
            self.update(() if dict is None else dict, **kwargs)

    def __getitem__(self, key: Any) -> Any:
        if key not in self.data and hasattr(type(self), "__missing__"):
            return self.__missing__(key)
        return self.data[key]

    def __setitem__(self, key: Any, item: Any) -> None:
        self.data[key] = item

    def __delitem__(self, key: Any) -> None:
        del self.data[key]

    def __iter__(self) -> Iterator[Any]:
        return iter(self.data)

    def __or__(self, other: Any) -> Any:
        other = _bare(other)
        return type(self)(self.data | other) if isinstance(other, dict) else NotImplemented

    def __ror__(self, other: Any) -> Any:
        other = _bare(other)
        return type(self)(other | self.data) if isinstance(other, dict) else NotImplemented

    def __ior__(self, other: Any) -> Any:
        self.data |= _bare(other)
        return self

    @classmethod
    def fromkeys(cls, iterable: Any, value: Any = None) -> Any:
        mapping = cls()
        mapping.update((key, value) for key in iterable)
        return mapping

    def get(self, key: Any, default: Any = None) -> Any:
        return self[key] if key in self else default

    def copy(self) -> Any:
        return self.__copy__()


class _SequenceWrapper(_Wrapper):
    __slots__ = ()

    def _wrap(self, data: Any) -> Any:
        constructor: Any = type(self)
        return constructor(data)

    def __eq__(self, other: Any) -> Any:
        return self.data == _bare(other)

    def __lt__(self, other: Any) -> Any:
        return self.data < _bare(other)

    def __le__(self, other: Any) -> Any:
        return self.data <= _bare(other)

    def __gt__(self, other: Any) -> Any:
        return self.data > _bare(other)

    def __ge__(self, other: Any) -> Any:
        return self.data >= _bare(other)

    def __add__(self, other: Any) -> Any:
        return self._wrap(self.data + type(self.data)(_bare(other)))

    def __radd__(self, other: Any) -> Any:
        return self._wrap(type(self.data)(_bare(other)) + self.data)

    def __mul__(self, n: int) -> Any:
        return self._wrap(self.data * n)

    __rmul__ = __mul__


class UserList(_SequenceWrapper, MutableSequence):
    __module__ = "collections"

    def __init__(self, initlist: Any = None) -> None:
        self.data = [] if initlist is None else list(_bare(initlist))

    def __getitem__(self, i: Any) -> Any:
        return self._wrap(self.data[i]) if isinstance(i, slice) else self.data[i]

    def __setitem__(self, i: Any, item: Any) -> None:
        self.data[i] = item

    def __delitem__(self, i: Any) -> None:
        del self.data[i]

    def __iadd__(self, other: Any) -> Any:
        self.data += _bare(other)
        return self

    def __imul__(self, n: int) -> Any:
        self.data *= n
        return self

    def append(self, item: Any) -> None:
        self.data.append(item)

    def insert(self, i: int, item: Any) -> None:
        self.data.insert(i, item)

    def extend(self, other: Any) -> None:
        self.data.extend(_bare(other))

    def pop(self, i: int = -1) -> Any:
        return self.data.pop(i)

    def remove(self, item: Any) -> None:
        self.data.remove(item)

    def clear(self) -> None:
        self.data.clear()

    def copy(self) -> Any:
        return self._wrap(self)

    def count(self, item: Any) -> int:
        return self.data.count(item)

    def index(self, item: Any, *args: Any) -> int:
        return self.data.index(item, *args)

    def reverse(self) -> None:
        self.data.reverse()

    def sort(self, /, **kwds: Any) -> None:
        self.data.sort(**kwds)


def _passed_on(method: Any, wraps: bool = False) -> Any:
    """A method of `UserString` that calls one of `str`."""

    def call(self: UserString, /, *args: Any, **kwargs: Any) -> Any:
        result = method(self.data, *map(_bare, args), **kwargs)
        return self._wrap(result) if wraps else result

    return call


class UserString(_SequenceWrapper, Sequence):
    __module__ = "collections"

    def __init__(self, seq: Any) -> None:
        self.data = seq if isinstance(seq, str) else str(_bare(seq))

    def __str__(self) -> str:
        return str(self.data)

    def __int__(self) -> int:
        return int(self.data)

    def __float__(self) -> float:
        return float(self.data)

    def __complex__(self) -> complex:
        return complex(self.data)

    def __hash__(self) -> int:
        return hash(self.data)

    def __contains__(self, char: Any) -> bool:
        return _bare(char) in self.data

    def __getitem__(self, index: Any) -> Any:
        return self._wrap(self.data[index])

    def __mod__(self, args: Any) -> Any:
        return self._wrap(self.data % args)

    def __rmod__(self, template: Any) -> Any:
        return self._wrap(str(template) % self)

    maketrans = staticmethod(str.maketrans)
    capitalize = _passed_on(str.capitalize, True)
    casefold = _passed_on(str.casefold, True)
    center = _passed_on(str.center, True)
    expandtabs = _passed_on(str.expandtabs, True)
    ljust = _passed_on(str.ljust, True)
    lower = _passed_on(str.lower, True)
    lstrip = _passed_on(str.lstrip, True)
    removeprefix = _passed_on(str.removeprefix, True)
    removesuffix = _passed_on(str.removesuffix, True)
    replace = _passed_on(str.replace, True)
    rjust = _passed_on(str.rjust, True)
    rstrip = _passed_on(str.rstrip, True)
    strip = _passed_on(str.strip, True)
    swapcase = _passed_on(str.swapcase, True)
    title = _passed_on(str.title, True)
    translate = _passed_on(str.translate, True)
    upper = _passed_on(str.upper, True)
    zfill = _passed_on(str.zfill, True)
    count = _passed_on(str.count)
    encode = _passed_on(str.encode)
    endswith = _passed_on(str.endswith)
    find = _passed_on(str.find)
    format = _passed_on(str.format)
    format_map = _passed_on(str.format_map)
    index = _passed_on(str.index)
    isalnum = _passed_on(str.isalnum)
    isalpha = _passed_on(str.isalpha)
    isascii = _passed_on(str.isascii)
    isdecimal = _passed_on(str.isdecimal)
    isdigit = _passed_on(str.isdigit)
    isidentifier = _passed_on(str.isidentifier)
    islower = _passed_on(str.islower)
    isnumeric = _passed_on(str.isnumeric)
    isprintable = _passed_on(str.isprintable)
    isspace = _passed_on(str.isspace)
    istitle = _passed_on(str.istitle)
    isupper = _passed_on(str.isupper)
    join = _passed_on(str.join)
    partition = _passed_on(str.partition)
    rfind = _passed_on(str.rfind)
    rindex = _passed_on(str.rindex)
    rpartition = _passed_on(str.rpartition)
    rsplit = _passed_on(str.rsplit)
    split = _passed_on(str.split)
    splitlines = _passed_on(str.splitlines)
    startswith = _passed_on(str.startswith)
