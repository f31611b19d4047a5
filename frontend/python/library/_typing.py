"""The objects behind type parameters and `type` statements."""


class _Parameter:
    def __init__(self, name: str) -> None:
        self.__name__ = name

    def __repr__(self) -> str:
        return self.__name__


class TypeVar(_Parameter):
    pass


class TypeVarTuple(_Parameter):
    pass


class ParamSpec(_Parameter):
    pass


def _describe(value: object) -> str:
    if not isinstance(value, type):
        return repr(value)
    if value.__module__ == "builtins":
        return value.__qualname__
    return f"{value.__module__}.{value.__qualname__}"


class _GenericAlias:
    """A generic class or alias with its arguments, such as `Stack[int]`."""

    def __init__(self, origin: object, arguments: object) -> None:
        self.__origin__ = origin
        self.__args__ = arguments if isinstance(arguments, tuple) else (arguments,)

    def __call__(self, /, *arguments: object, **keywords: object) -> object:
        if not callable(self.__origin__):
            raise TypeError(f"{self!r} is not callable")
        return self.__origin__(*arguments, **keywords)

    def __getattr__(self, name: str) -> object:
        return getattr(self.__origin__, name)

    def __mro_entries__(self, bases: tuple[object, ...]) -> tuple[object, ...]:
        return (self.__origin__,)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, _GenericAlias):
            return NotImplemented
        return self.__origin__ is other.__origin__ and self.__args__ == other.__args__

    def __hash__(self) -> int:
        return hash((self.__origin__, self.__args__))

    def __repr__(self) -> str:
        return f"{_describe(self.__origin__)}[{', '.join(map(_describe, self.__args__))}]"


class Generic:
    __module__ = "typing"
    __slots__ = ()

    def __class_getitem__(cls, arguments: object) -> _GenericAlias:
        return _GenericAlias(cls, arguments)


class TypeAliasType:
    __module__ = "typing"

    def __init__(self, name: str, evaluate: object, parameters: tuple[object, ...]) -> None:
        self.__name__ = name
        self.__type_params__ = parameters
        self._evaluate = evaluate
        self._value: object = None

    @property
    def __value__(self) -> object:
        if callable(self._evaluate):
            self._value = self._evaluate()
            self._evaluate = None
        return self._value

    def __getitem__(self, arguments: object) -> _GenericAlias:
        if not self.__type_params__:
            raise TypeError("Only generic type aliases are subscriptable")
        return _GenericAlias(self, arguments)

    def __repr__(self) -> str:
        return self.__name__
