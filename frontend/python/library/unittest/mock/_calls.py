"""Records of calls, and the markers that tests compare them with."""

from typing import Any


class _SentinelObject:
    def __init__(self, name: str) -> None:
        self.name = name

    def __repr__(self) -> str:
        return f"sentinel.{self.name}"

    def __reduce__(self) -> str:
        return repr(self)


class _Sentinel:
    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self.__dict__.setdefault(name, _SentinelObject(name))


sentinel = _Sentinel()
DEFAULT = sentinel.DEFAULT


class _ANY:
    def __eq__(self, other: object) -> bool:
        return True

    def __ne__(self, other: object) -> bool:
        return False

    def __repr__(self) -> str:
        return "<ANY>"


ANY = _ANY()


def spell(name: str, args: Any, kwargs: Any) -> str:
    words = [*map(repr, args), *[f"{key}={value!r}" for key, value in kwargs.items()]]
    return f"{name}({', '.join(words)})"


def joined(path: str, step: str) -> str:
    """A step is an attribute's name or `()`."""
    return path + step if not path or not step or step.startswith("()") else f"{path}.{step}"


def parts(value: Any) -> tuple[Any, Any, Any]:
    """The name, arguments and keywords of a call, or of a tuple that leaves out empty ones."""
    items = list(value)
    name = items.pop(0) if items and isinstance(items[0], str) else ""
    args = items.pop(0) if items and isinstance(items[0], (tuple, list)) else ()
    kwargs = items.pop(0) if items else {}
    return (None if items else name), args, kwargs


_INHERITED = frozenset(
    f"__{name}__"
    for name in "getitem iter len contains add mul rmul eq ne lt le gt ge hash str format".split()
)


class _Path:
    """A path may go through any special method, even one that this object has itself."""

    def __getattribute__(self, name: str) -> Any:
        if name in _INHERITED:
            raise AttributeError(name)
        return object.__getattribute__(self, name)


class _Call(_Path, tuple[Any, ...]):
    """A call's arguments and keywords, after its path from the mock unless it is the mock's own."""

    __hash__: Any = None
    _mock_previous: Any = None

    def __eq__(self, other: Any) -> bool:
        if not isinstance(other, (tuple, list)):
            return NotImplemented
        (name, *ours), (other_name, *theirs) = parts(self), parts(other)
        previous = self._mock_previous, getattr(other, "_mock_previous", None)
        if all(previous) and previous[0] != previous[1]:
            return False
        if other_name is None or (name and name != other_name):
            return False
        # What the test expects goes first, so that `ANY` is asked.
        return theirs == ours

    def __ne__(self, other: Any) -> bool:
        return not self == other

    @property
    def args(self) -> Any:
        return self[-2]

    @property
    def kwargs(self) -> Any:
        return self[-1]

    def _result(self) -> _CallMaker:
        return _CallMaker(joined(parts(self)[0], "()"), self)

    def __call__(self, /, *args: Any, **kwargs: Any) -> _Call:
        return self._result()(*args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._result(), name)

    count: Any = property(lambda self: self._result().count)
    index: Any = property(lambda self: self._result().index)

    def call_list(self) -> Any:
        earlier = [] if self._mock_previous is None else self._mock_previous.call_list()
        return CallList([*earlier, self])

    def __repr__(self) -> str:
        name, args, kwargs = parts(self)
        return spell(joined("call", name), args, kwargs)


class _CallMaker(_Path):
    """`call`, or a path from it that has yet to be called."""

    def __init__(self, path: str, previous: Any) -> None:
        self._mock_path, self._mock_previous = path, previous

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_mock_") or name in ("_fields", "__deepcopy__", "__setstate__"):
            raise AttributeError(name)
        return _CallMaker(joined(self._mock_path, name), self._mock_previous)

    def __call__(self, /, *args: Any, **kwargs: Any) -> _Call:
        made = _Call((self._mock_path, args, kwargs))
        made._mock_previous = self._mock_previous
        return made

    def __repr__(self) -> str:
        return joined("call", self._mock_path)


call = _CallMaker("", None)


class CallList(list[Any]):
    def __contains__(self, value: Any) -> bool:
        """A list is looked for as a run."""
        if not isinstance(value, list):
            return super().__contains__(value)
        return any(self[at : at + len(value)] == value for at in range(len(self) - len(value) + 1))

    def __repr__(self) -> str:
        line = repr(list(self))
        return line if len(line) <= 80 else "[" + ",\n ".join(map(repr, self)) + "]"
