"""`collections.namedtuple`."""

import keyword
from typing import Any

import _runtime
from _binding import bind


def _checked(typename: str, names: list[str], rename: bool) -> tuple[str, ...]:
    for index, name in enumerate([typename, *names]):
        fault = None
        if not name.isidentifier():
            fault = "Type names and field names must be valid identifiers"
        elif keyword.iskeyword(name):
            fault = "Type names and field names cannot be a keyword"
        elif index and name.startswith("_"):
            fault = "Field names cannot start with an underscore"
        elif index and name in names[: index - 1]:
            fault = "Encountered duplicate field name"
        if fault and rename and index:
            names[index - 1] = f"_{index - 1}"
        elif fault:
            raise ValueError(f"{fault}: {name!r}")
    return tuple(names)


def namedtuple(
    typename: str,
    field_names: Any,
    *,
    rename: bool = False,
    defaults: Any = None,
    module: str | None = None,
) -> Any:
    if isinstance(field_names, str):
        field_names = field_names.replace(",", " ").split()
    typename = str(typename)
    fields = _checked(typename, [str(name) for name in field_names], rename)
    defaults, count, title = tuple(defaults or ()), len(fields), f"{typename}.__new__()"
    if len(defaults) > count:
        raise TypeError("Got more default values than field names")

    class Named(tuple[Any, ...]):
        __slots__ = ()
        _fields = __match_args__ = fields
        _field_defaults = dict(zip(fields[count - len(defaults) :], defaults))

        def __new__(cls, /, *arguments: Any, **keywords: Any) -> Any:
            if keywords or len(arguments) != count:
                # Older programs give defaults by setting this attribute.
                known = dict(zip(fields[::-1], (Named.__new__.__defaults__ or ())[::-1]))
                given = bind(title, fields, (), known, arguments, keywords)
                arguments = tuple([given[name] for name in fields])
            return tuple.__new__(cls, arguments)

        @classmethod
        def _make(cls, iterable: Any) -> Any:
            made = tuple.__new__(cls, iterable)
            if len(made) != count:
                raise TypeError(f"Expected {count} arguments, got {len(made)}")
            return made

        def _replace(self, /, **changes: Any) -> Any:
            made = self._make([changes.pop(name, it) for name, it in zip(fields, self)])
            if changes:
                raise TypeError(f"Got unexpected field names: {list(changes)!r}")
            return made

        def __replace__(self, /, **changes: Any) -> Any:
            return self._replace(**changes)

        def _asdict(self) -> dict[str, Any]:
            return dict(zip(fields, self))

        def __getnewargs__(self) -> tuple[Any, ...]:
            return tuple(self)

        def __repr__(self) -> str:
            shown = [f"{name}={it!r}" for name, it in zip(fields, self)]
            return f"{type(self).__name__}({', '.join(shown)})"

    Named.__name__ = Named.__qualname__ = typename
    Named.__module__ = module or "__main__"
    Named.__doc__ = f"{typename}({', '.join(fields)}{',' * (count == 1)})"
    Named.__new__.__defaults__ = defaults or None
    for index, name in enumerate(fields):
        setattr(Named, name, _runtime.tuple_field(index, f"Alias for field number {index}"))
    return Named


def install(cls: Any, constructor: Any) -> Any:
    """Gives a class the `__new__` that the compiler has written for it."""
    if constructor and constructor.__code__.co_varnames[1:] == getattr(cls, "_fields", None):
        constructor.__defaults__ = cls.__new__.__defaults__
        constructor.__name__, constructor.__qualname__ = "__new__", f"{cls.__name__}.__new__"
        cls.__new__ = staticmethod(constructor)
        if cls.__module__ == "__main__":
            cls.__module__ = constructor.__module__
    return cls


def hand_back(name: str, bases: Any, body: dict[str, Any], made: Any) -> Any:
    """The metaclass of the statement that the compiler wraps around a call of `namedtuple`."""
    return install(made, body.get("__record_new__"))
