"""Type variables, special forms, and what subscripting them or a generic class gives."""

from annotationlib import type_repr
from types import GenericAlias, UnionType
from typing import Any

# Taken from the package, because that is where the runtime looks for it.
from . import ForwardRef


def _union() -> Any:
    """The runtime makes a string in a union a `ForwardRef`, so that is kept with it."""
    return (UnionType, ForwardRef)[0]


Union: Any = _union()


def _as_type(value: Any) -> Any:
    if isinstance(value, str):
        return ForwardRef(value)
    return type(None) if value is None else value


def _as_tuple(key: Any) -> tuple[Any, ...]:
    return key if isinstance(key, tuple) else (key,)


def _show(value: Any) -> str:
    if isinstance(value, (list, tuple)):
        return f"[{', '.join(map(_show, value))}]"
    return type_repr(value)


def _variables(arguments: Any) -> tuple[Any, ...]:
    """The type variables in these types, in order."""
    found: dict[Any, None] = {}
    for argument in arguments:
        if isinstance(argument, _Variable):
            found[argument] = None
        elif isinstance(argument, (list, tuple)):
            found |= dict.fromkeys(_variables(argument))
        elif _has_arguments(argument):
            found |= dict.fromkeys(_variables(argument.__args__))
    return tuple(found)


def _has_arguments(hint: Any) -> bool:
    return isinstance(hint, (_Alias, GenericAlias, UnionType)) and not isinstance(hint, _Bare)


def _rewrite(hint: Any, change: Any) -> Any:
    """Replaces each argument of a generic type by the types that `change` gives for it."""
    if isinstance(hint, (list, tuple)):
        return type(hint)([new for old in hint for new in change(old)])
    if not _has_arguments(hint) or (arguments := _rewrite(hint.__args__, change)) == hint.__args__:
        return hint
    if isinstance(hint, GenericAlias):
        origin: Any = hint.__origin__
        return (
            next(iter(origin[arguments])) if hint.__unpacked__ else GenericAlias(origin, arguments)
        )
    return Union[arguments] if isinstance(hint, UnionType) else hint.copy_with(arguments)


def _is_unpacked(hint: Any, kind: type) -> bool:
    return get_origin(hint) is Unpack and isinstance(hint.__args__[0], kind)


def _bind(generic: Any, parameters: tuple[Any, ...], key: Any) -> dict[Any, tuple[Any, ...]]:
    """The types that each parameter stands for. Only a `TypeVarTuple` has other than one."""
    given = [tuple(it) if isinstance(it, list) else _as_type(it) for it in _as_tuple(key)]
    if len(parameters) == 1 and isinstance(parameters[0], ParamSpec):
        if len(given) != 1 or not _is_signature(given[0]):
            given = [tuple(given)]
    bound = {}
    for place, parameter in enumerate(parameters):
        if isinstance(parameter, TypeVarTuple):
            count = max(len(given) - (len(parameters) - place - 1), 0)
            bound[parameter], given = tuple(given[:count]), given[count:]
        elif given or parameter.has_default():
            bound[parameter] = (given.pop(0) if given else parameter.__default__,)
    if given or len(bound) < len(parameters):
        _check_count(generic, len(_as_tuple(key)), len(parameters))
    return bound


def _is_signature(hint: Any) -> bool:
    """Whether it stands for all the parameters of a callable."""
    return hint is ... or isinstance(hint, (tuple, ParamSpec)) or get_origin(hint) is Concatenate


def _substitute(generic: Any, key: Any) -> Any:
    if not (parameters := _variables(generic.__args__)):
        raise TypeError(f"{generic} is not a generic class")
    values = _bind(generic, parameters, key)

    def change(hint: Any) -> Any:
        if _is_unpacked(hint, TypeVarTuple):
            hint = hint.__args__[0]
        return values[hint] if isinstance(hint, _Variable) else [_rewrite(hint, change)]

    return _rewrite(generic, change)


def _remembering(subscript: Any) -> Any:
    known: dict[Any, Any] = {}

    def look_up(self: Any, key: Any) -> Any:
        try:
            found = known.get((id(self), key))
        except TypeError:
            return subscript(self, key)
        return found or known.setdefault((id(self), key), subscript(self, key))

    return look_up


class _Hint:
    __module__ = "typing"

    def __or__(self, other: Any) -> Any:
        return Union[self, _as_type(other)]

    def __ror__(self, other: Any) -> Any:
        return Union[_as_type(other), self]

    def __copy__(self) -> Any:
        return self

    def __deepcopy__(self, memo: Any) -> Any:
        return self

    def __mro_entries__(self, bases: tuple[Any, ...]) -> tuple[Any, ...]:
        raise TypeError(f"Cannot subclass {self!r}")


class _SpecialForm(_Hint):
    __module__ = "typing"

    def __init__(self, name: str, subscript: Any = None) -> None:
        self.__name__ = self.__qualname__ = self._name = name
        self._subscript = subscript

    def __repr__(self) -> str:
        return f"typing.{self._name}"

    def __getitem__(self, key: Any) -> Any:
        if self._subscript is None:
            raise TypeError(f"{self} is not subscriptable")
        return self._subscript(self, key)

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        raise TypeError(f"Cannot instantiate {self!r}")

    def __instancecheck__(self, instance: object) -> bool:
        raise TypeError(f"{self} cannot be used with isinstance()")

    def __subclasscheck__(self, cls: type) -> bool:
        raise TypeError(f"{self} cannot be used with issubclass()")

    __iter__: Any = None


class _Alias(_Hint):
    """A generic class or form with its arguments, such as `Stack[int]`."""

    __module__ = "typing"

    def __init__(self, origin: Any, arguments: tuple[Any, ...], name: str | None = None) -> None:
        self.__origin__, self.__args__, self._name = origin, arguments, name

    @property
    def __parameters__(self) -> tuple[Any, ...]:
        return _variables(self.__args__)

    def copy_with(self, arguments: tuple[Any, ...]) -> Any:
        if self.__origin__ is Concatenate and isinstance(arguments[-1], tuple):
            return arguments[:-1] + arguments[-1]
        if self.__origin__ is Concatenate and get_origin(arguments[-1]) is Concatenate:
            arguments = arguments[:-1] + arguments[-1].__args__
        if self._name == "Callable" and isinstance(arguments[0], tuple):
            arguments = arguments[0] + arguments[1:]
        return type(self)(self.__origin__, arguments, self._name)

    def __getitem__(self, key: Any) -> Any:
        return _substitute(self, key)

    def __iter__(self) -> Any:
        yield Unpack[self]

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        if self._name in ("Dict", "FrozenSet", "List", "Set", "Tuple"):
            instead = f"use {self.__origin__.__name__}() instead"
            raise TypeError(f"Type {self._name} cannot be instantiated; {instead}")
        return _mark(self.__origin__(*arguments, **keywords), "__orig_class__", self)

    def __getattr__(self, name: str) -> Any:
        if name in ("__name__", "__qualname__"):
            return self._name or self.__origin__.__name__
        if name.startswith("__") and name.endswith("__"):
            raise AttributeError(name)
        return getattr(self.__origin__, name)

    def __mro_entries__(self, bases: tuple[Any, ...]) -> tuple[Any, ...]:
        if isinstance(self.__origin__, _SpecialForm):
            return super().__mro_entries__(bases)
        later = bases[[base is self for base in bases].index(True) + 1 :]
        is_generic_later = any(
            isinstance(base, _Alias) or (isinstance(base, type) and issubclass(base, Generic))
            for base in later
        )
        if self.__origin__ is Generic:
            is_protocol = any(getattr(base, "_is_protocol", False) for base in bases)
            return () if is_generic_later or is_protocol else (Generic,)
        if self._name in (None, "Annotated"):
            return (self.__origin__,)
        return (self.__origin__,) * (self.__origin__ not in bases) + (Generic,) * (
            not is_generic_later
        )

    def __instancecheck__(self, instance: object) -> bool:
        return self.__subclasscheck__(type(instance))

    def __subclasscheck__(self, cls: type) -> bool:
        raise TypeError("Subscripted generics cannot be used with class and instance checks")

    def _essence(self) -> Any:
        return self.__origin__, self.__args__

    def __eq__(self, other: object) -> bool:
        return self._essence() == other._essence() if isinstance(other, _Alias) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._essence())

    def __repr__(self) -> str:
        name = f"typing.{self._name}" if self._name else type_repr(self.__origin__)
        return f"{name}[{', '.join(map(_show, get_args(self))) or '()'}]"


def _check_count(generic: Any, given: int, wanted: int) -> None:
    if given != wanted:
        raise TypeError(
            f"Too {'many' if given > wanted else 'few'} arguments for {generic}; "
            f"actual {given}, expected {wanted}"
        )


class _Bare(_Alias):
    """A capitalised alias with no arguments yet, such as `List`. -1 takes any number."""

    __module__ = "typing"

    def __init__(self, origin: Any, name: str, count: int = 1, defaults: int = 0) -> None:
        self.__origin__, self._name, self._count, self._defaults = origin, name, count, defaults

    @property
    def __parameters__(self) -> tuple[Any, ...]:
        raise AttributeError("__parameters__")

    @_remembering
    def __getitem__(self, key: Any) -> Any:
        arguments = _as_tuple(key)
        if self._name == "Callable":
            if len(arguments) != 2:
                raise TypeError("Callable must be used as Callable[[arg, ...], result].")
            if isinstance(arguments[0], list):
                arguments = (*arguments[0], arguments[1])
        elif 0 < self._count - len(arguments) <= self._defaults:
            arguments += (None,) * (self._count - len(arguments))
        elif self._name in ("ContextManager", "AsyncContextManager") and len(arguments) == 1:
            arguments += (bool | None,)
        if self._count >= 0:
            _check_count(self, len(arguments), self._count)
        return _Alias(self.__origin__, tuple(map(_as_type, arguments)), self._name)

    def __subclasscheck__(self, cls: Any) -> bool:
        return issubclass(cls.__origin__ if isinstance(cls, _Bare) else cls, self.__origin__)

    def _essence(self) -> Any:
        return self._name

    def __repr__(self) -> str:
        return f"typing.{self._name}"


class _LiteralAlias(_Alias):
    __module__ = "typing"

    def copy_with(self, arguments: tuple[Any, ...]) -> Any:
        return self

    def _essence(self) -> Any:
        return frozenset((value, type(value)) for value in self.__args__)


class _AnnotatedAlias(_Alias):
    __module__ = "typing"

    def __init__(self, origin: Any, metadata: tuple[Any, ...]) -> None:
        if isinstance(origin, _AnnotatedAlias):
            origin, metadata = origin.__origin__, origin.__metadata__ + metadata
        super().__init__(origin, (origin,), "Annotated")
        self.__metadata__: tuple[Any, ...] = metadata

    def copy_with(self, arguments: tuple[Any, ...]) -> Any:
        return _AnnotatedAlias(arguments[0], self.__metadata__)

    def _essence(self) -> Any:
        return self.__origin__, self.__metadata__


def _wrap(form: _SpecialForm, key: Any) -> Any:
    if isinstance(key, tuple):
        raise TypeError(f"{form} accepts only single type. Got {key!r}.")
    return _Alias(form, (_as_type(key),))


def _literal(form: _SpecialForm, key: Any) -> Any:
    values: list[Any] = []
    for item in _as_tuple(key):
        for value in item.__args__ if isinstance(item, _LiteralAlias) else (item,):
            if not any(type(value) is type(known) and value == known for known in values):
                values.append(value)
    return _LiteralAlias(form, tuple(values))


def _annotated(form: _SpecialForm, key: Any) -> Any:
    if len(_as_tuple(key)) < 2:
        raise TypeError(
            "Annotated[...] should be used with at least two arguments (a type and an annotation)."
        )
    return _AnnotatedAlias(_as_type(key[0]), key[1:])


LiteralString = _SpecialForm("LiteralString")
Never = _SpecialForm("Never")
NoDefault = _SpecialForm("NoDefault")
NoReturn = _SpecialForm("NoReturn")
Self = _SpecialForm("Self")
TypeAlias = _SpecialForm("TypeAlias")
ClassVar = _SpecialForm("ClassVar", _wrap)
Final = _SpecialForm("Final", _wrap)
NotRequired = _SpecialForm("NotRequired", _wrap)
ReadOnly = _SpecialForm("ReadOnly", _wrap)
Required = _SpecialForm("Required", _wrap)
TypeGuard = _SpecialForm("TypeGuard", _wrap)
TypeIs = _SpecialForm("TypeIs", _wrap)
Unpack = _SpecialForm("Unpack", _wrap)
Annotated = _SpecialForm("Annotated", _annotated)
Concatenate = _SpecialForm("Concatenate", lambda form, key: _Alias(form, _as_tuple(key)))
Literal = _SpecialForm("Literal", _literal)
Optional = _SpecialForm(
    "Optional", _remembering(lambda form, key: Union[_wrap(form, key).__args__[0], None])
)


class _Variable(_Hint):
    __module__ = "typing"

    def __init__(
        self,
        name: str,
        *constraints: Any,
        bound: Any = None,
        covariant: bool = False,
        contravariant: bool = False,
        infer_variance: bool = False,
        default: Any = NoDefault,
    ) -> None:
        if covariant and contravariant:
            raise ValueError("Bivariant types are not supported.")
        if len(constraints) == 1:
            raise TypeError("A single constraint is not allowed")
        if constraints and bound is not None:
            raise TypeError("Constraints cannot be combined with bound=...")
        self.__name__ = name
        # Each takes a format, as `__annotate__` does.
        self.evaluate_bound: Any = None if bound is None else lambda format: _as_type(bound)
        self.evaluate_constraints: Any = (lambda format: constraints) if constraints else None
        self.evaluate_default: Any = None if default is NoDefault else lambda format: default
        self.__covariant__, self.__contravariant__ = covariant, contravariant
        self.__infer_variance__ = infer_variance

    def has_default(self) -> bool:
        return self.evaluate_default is not None

    @property
    def __default__(self) -> Any:
        return self.evaluate_default(1) if self.evaluate_default else NoDefault

    # In `[T: X]`, whether `X` is a bound or constraints is known only once it is evaluated.

    @property
    def __bound__(self) -> Any:
        bound = self.evaluate_bound and self.evaluate_bound(1)
        return None if isinstance(bound, tuple) else bound

    @property
    def __constraints__(self) -> tuple[Any, ...]:
        evaluate = self.evaluate_constraints or self.evaluate_bound
        return found if evaluate and isinstance(found := evaluate(1), tuple) else ()

    def __typing_apply__(self, generic: Any, key: Any) -> Any:
        """The runtime calls this to subscript `list[T]`."""
        return _substitute(generic, key)

    def __repr__(self) -> str:
        sign = "+" if self.__covariant__ else "-" if self.__contravariant__ else "~"
        return self.__name__ if self.__infer_variance__ else sign + self.__name__


class TypeVar(_Variable):
    __module__ = "typing"


class TypeVarTuple(_Variable):
    __module__ = "typing"

    def __iter__(self) -> Any:
        yield Unpack[self]

    def __repr__(self) -> str:
        return self.__name__


class ParamSpecArgs:
    __module__ = "typing"

    def __init__(self, origin: Any) -> None:
        self.__origin__ = origin

    def __repr__(self) -> str:
        return f"{self.__origin__.__name__}.{type(self).__name__[9:].lower()}"

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and other.__origin__ is self.__origin__


class ParamSpecKwargs(ParamSpecArgs):
    __module__ = "typing"


class ParamSpec(_Variable):
    __module__ = "typing"
    args = property(ParamSpecArgs)
    kwargs = property(ParamSpecKwargs)


def _lists_parameters(cls: Any) -> bool:
    return cls is Generic or repr(cls) == "<class 'typing.Protocol'>"


class Generic:
    __module__ = "typing"
    __slots__ = ()
    _is_protocol = False

    def __class_getitem__(cls: Any, key: Any) -> Any:
        if _lists_parameters(cls):
            if not all(_variables([it]) for it in _as_tuple(key)):
                raise TypeError(
                    f"Parameters to {cls.__name__}[...] must all be type variables or parameter "
                    "specification variables."
                )
            if len(_variables(_as_tuple(key))) != len(_as_tuple(key)):
                raise TypeError(f"Parameters to {cls.__name__}[...] must all be unique")
            spread = [Unpack[it] if isinstance(it, TypeVarTuple) else it for it in _as_tuple(key)]
            return _Alias(cls, tuple(spread))
        if not cls.__parameters__:
            raise TypeError(f"{cls} is not a generic class")
        bound = _bind(cls, cls.__parameters__, key)
        return _Alias(cls, tuple([it for types in bound.values() for it in types]))

    def __init_subclass__(cls: Any, /, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        bases = cls.__dict__.get("__orig_bases__", ())
        listed = [base for base in bases if _lists_parameters(getattr(base, "__origin__", None))]
        cls.__parameters__ = _variables(listed or bases)


def get_origin(tp: Any) -> Any:
    if isinstance(tp, _AnnotatedAlias):
        return Annotated
    if isinstance(tp, (_Alias, GenericAlias, ParamSpecArgs)):
        return tp.__origin__
    return Union if isinstance(tp, UnionType) else Generic if tp is Generic else None


def get_args(tp: Any) -> tuple[Any, ...]:
    if isinstance(tp, _AnnotatedAlias):
        return tp.__origin__, *tp.__metadata__
    if isinstance(tp, _Bare) or not isinstance(tp, (_Alias, GenericAlias, UnionType)):
        return ()
    arguments = tp.__args__
    if isinstance(tp, _Alias) and tp._name == "Callable":
        if len(arguments) != 2 or not _is_signature(arguments[0]):
            return list(arguments[:-1]), arguments[-1]
    return arguments


def _mark(target: Any, name: str, value: object) -> Any:
    try:
        setattr(target, name, value)
    except AttributeError, TypeError:
        pass
    return target
