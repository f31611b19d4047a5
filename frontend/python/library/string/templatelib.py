"""What template strings make."""

from types import GenericAlias
from typing import Any


def convert(obj: Any, /, conversion: str | None) -> Any:
    if conversion is None:
        return obj
    if conversion not in ("a", "r", "s"):
        raise ValueError(f"invalid conversion specifier: {conversion}")
    return ascii(obj) if conversion == "a" else repr(obj) if conversion == "r" else str(obj)


class _Frozen:
    __slots__: tuple[str, ...] = ()
    __class_getitem__: Any = classmethod(GenericAlias)

    def _fill(self, *values: Any) -> None:
        for name, value in zip(self.__slots__, values):
            object.__setattr__(self, name, value)

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError("readonly attribute")


class Interpolation(_Frozen):
    __slots__ = __match_args__ = ("value", "expression", "conversion", "format_spec")

    def __init__(
        self, value: Any, expression: str = "", conversion: str | None = None, format_spec: str = ""
    ) -> None:
        if conversion not in (None, "a", "r", "s"):
            raise ValueError("Interpolation() argument 'conversion' must be one of 's', 'a' or 'r'")
        self._fill(value, expression, conversion, format_spec)

    def __reduce__(self) -> Any:
        return Interpolation, (self.value, self.expression, self.conversion, self.format_spec)

    def __repr__(self) -> str:
        return f"Interpolation{self.__reduce__()[1]!r}"


class Template(_Frozen):
    __slots__ = ("strings", "interpolations")

    def __init__(self, *parts: Any) -> None:
        strings, interpolations = [""], []
        for part in parts:
            if isinstance(part, str):
                strings[-1] += part
            elif isinstance(part, Interpolation):
                interpolations.append(part)
                strings.append("")
            else:
                wanted = "Template.__new__ *args need to be of type 'str' or 'Interpolation'"
                raise TypeError(f"{wanted}, got {type(part).__name__}")
        self._fill(tuple(strings), tuple(interpolations))

    @property
    def values(self) -> tuple[Any, ...]:
        return tuple([it.value for it in self.interpolations])

    def __iter__(self) -> Any:
        parts = [part for pair in zip(self.strings, self.interpolations) for part in pair]
        return filter(None, [*parts, self.strings[-1]])

    def __add__(self, other: Any) -> Any:
        if not isinstance(other, Template):
            name = "string.templatelib.Template"
            raise TypeError(f'can only concatenate {name} (not "{type(other).__name__}") to {name}')
        return Template(*self, *other)

    def __reduce__(self) -> Any:
        return Template, tuple(self)

    def __repr__(self) -> str:
        return f"Template(strings={self.strings!r}, interpolations={self.interpolations!r})"
