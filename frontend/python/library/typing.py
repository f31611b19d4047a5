"""Type hints, as far as they exist at run time."""

import abc
import annotationlib
import collections
import collections.abc
import contextlib
import re
import sys
from annotationlib import ForwardRef as ForwardRef
from annotationlib import type_repr
from types import GenericAlias, UnionType
from typing import Any as _Any

from _records import _NamedTupleMeta, _TypedDictMeta

TYPE_CHECKING = False
Text = str


def _union() -> _Any:
    """The runtime makes a string in a union a `ForwardRef`, so that is kept with it."""
    return (UnionType, ForwardRef)[0]


Union: _Any = _union()


def _as_type(value: _Any) -> _Any:
    if isinstance(value, str):
        return ForwardRef(value)
    return type(None) if value is None else value


def _as_tuple(key: _Any) -> tuple[_Any, ...]:
    return key if isinstance(key, tuple) else (key,)


def _show(value: _Any) -> str:
    if isinstance(value, (list, tuple)):
        return f"[{', '.join(map(_show, value))}]"
    return type_repr(value)


def _variables(arguments: _Any) -> tuple[_Any, ...]:
    """The type variables in these types, in order."""
    found: dict[_Any, None] = {}
    for argument in arguments:
        if isinstance(argument, _Variable):
            found[argument] = None
        elif isinstance(argument, (list, tuple)):
            found |= dict.fromkeys(_variables(argument))
        elif _has_arguments(argument):
            found |= dict.fromkeys(_variables(argument.__args__))
    return tuple(found)


def _has_arguments(hint: _Any) -> bool:
    return isinstance(hint, (_Alias, GenericAlias, UnionType)) and not isinstance(hint, _Bare)


def _rewrite(hint: _Any, change: _Any) -> _Any:
    """Replaces each argument of a generic type by the types that `change` gives for it."""
    if isinstance(hint, (list, tuple)):
        return type(hint)([new for old in hint for new in change(old)])
    if not _has_arguments(hint) or (arguments := _rewrite(hint.__args__, change)) == hint.__args__:
        return hint
    if isinstance(hint, GenericAlias):
        origin: _Any = hint.__origin__
        return (
            next(iter(origin[arguments])) if hint.__unpacked__ else GenericAlias(origin, arguments)
        )
    return Union[arguments] if isinstance(hint, UnionType) else hint.copy_with(arguments)


def _is_unpacked(hint: _Any, kind: type) -> bool:
    return get_origin(hint) is Unpack and isinstance(hint.__args__[0], kind)


def _bind(generic: _Any, parameters: tuple[_Any, ...], key: _Any) -> dict[_Any, tuple[_Any, ...]]:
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


def _is_signature(hint: _Any) -> bool:
    """Whether it stands for all the parameters of a callable."""
    return hint is ... or isinstance(hint, (tuple, ParamSpec)) or get_origin(hint) is Concatenate


def _substitute(generic: _Any, key: _Any) -> _Any:
    if not (parameters := _variables(generic.__args__)):
        raise TypeError(f"{generic} is not a generic class")
    values = _bind(generic, parameters, key)

    def change(hint: _Any) -> _Any:
        if _is_unpacked(hint, TypeVarTuple):
            hint = hint.__args__[0]
        return values[hint] if isinstance(hint, _Variable) else [_rewrite(hint, change)]

    return _rewrite(generic, change)


def _remembering(subscript: _Any) -> _Any:
    known: dict[_Any, _Any] = {}

    def look_up(self: _Any, key: _Any) -> _Any:
        try:
            found = known.get((id(self), key))
        except TypeError:
            return subscript(self, key)
        return found or known.setdefault((id(self), key), subscript(self, key))

    return look_up


class _Hint:
    def __or__(self, other: _Any) -> _Any:
        return Union[self, _as_type(other)]

    def __ror__(self, other: _Any) -> _Any:
        return Union[_as_type(other), self]

    def __copy__(self) -> _Any:
        return self

    def __deepcopy__(self, memo: _Any) -> _Any:
        return self

    def __mro_entries__(self, bases: tuple[_Any, ...]) -> tuple[_Any, ...]:
        raise TypeError(f"Cannot subclass {self!r}")


class _AnyMeta(type):
    def __instancecheck__(cls, instance: object) -> bool:
        if cls is Any:
            raise TypeError("typing.Any cannot be used with isinstance()")
        return super().__instancecheck__(instance)

    def __repr__(cls) -> str:
        return "typing.Any" if cls is Any else super().__repr__()


class Any(metaclass=_AnyMeta):
    def __new__(cls, *arguments: _Any, **keywords: _Any) -> _Any:
        if cls is Any:
            raise TypeError("Any cannot be instantiated")
        return super().__new__(cls)


class _SpecialForm(_Hint):
    def __init__(self, name: str, subscript: _Any = None) -> None:
        self.__name__ = self.__qualname__ = self._name = name
        self._subscript = subscript

    def __repr__(self) -> str:
        return f"typing.{self._name}"

    def __getitem__(self, key: _Any) -> _Any:
        if self._subscript is None:
            raise TypeError(f"{self} is not subscriptable")
        return self._subscript(self, key)

    def __call__(self, *arguments: _Any, **keywords: _Any) -> _Any:
        raise TypeError(f"Cannot instantiate {self!r}")

    def __instancecheck__(self, instance: object) -> bool:
        raise TypeError(f"{self} cannot be used with isinstance()")

    def __subclasscheck__(self, cls: type) -> bool:
        raise TypeError(f"{self} cannot be used with issubclass()")

    __iter__: _Any = None


class _Alias(_Hint):
    """A generic class or form with its arguments, such as `Stack[int]`."""

    def __init__(self, origin: _Any, arguments: tuple[_Any, ...], name: str | None = None) -> None:
        self.__origin__, self.__args__, self._name = origin, arguments, name

    @property
    def __parameters__(self) -> tuple[_Any, ...]:
        return _variables(self.__args__)

    def copy_with(self, arguments: tuple[_Any, ...]) -> _Any:
        if self.__origin__ is Concatenate and isinstance(arguments[-1], tuple):
            return arguments[:-1] + arguments[-1]
        if self.__origin__ is Concatenate and get_origin(arguments[-1]) is Concatenate:
            arguments = arguments[:-1] + arguments[-1].__args__
        if self._name == "Callable" and isinstance(arguments[0], tuple):
            arguments = arguments[0] + arguments[1:]
        return type(self)(self.__origin__, arguments, self._name)

    def __getitem__(self, key: _Any) -> _Any:
        return _substitute(self, key)

    def __iter__(self) -> _Any:
        yield Unpack[self]

    def __call__(self, /, *arguments: _Any, **keywords: _Any) -> _Any:
        if self._name in ("Dict", "FrozenSet", "List", "Set", "Tuple"):
            instead = f"use {self.__origin__.__name__}() instead"
            raise TypeError(f"Type {self._name} cannot be instantiated; {instead}")
        return _mark(self.__origin__(*arguments, **keywords), "__orig_class__", self)

    def __getattr__(self, name: str) -> _Any:
        if name in ("__name__", "__qualname__"):
            return self._name or self.__origin__.__name__
        if name.startswith("__") and name.endswith("__"):
            raise AttributeError(name)
        return getattr(self.__origin__, name)

    def __mro_entries__(self, bases: tuple[_Any, ...]) -> tuple[_Any, ...]:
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

    def _essence(self) -> _Any:
        return self.__origin__, self.__args__

    def __eq__(self, other: object) -> bool:
        return self._essence() == other._essence() if isinstance(other, _Alias) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._essence())

    def __repr__(self) -> str:
        name = f"typing.{self._name}" if self._name else type_repr(self.__origin__)
        return f"{name}[{', '.join(map(_show, get_args(self))) or '()'}]"


def _check_count(generic: _Any, given: int, wanted: int) -> None:
    if given != wanted:
        raise TypeError(
            f"Too {'many' if given > wanted else 'few'} arguments for {generic}; "
            f"actual {given}, expected {wanted}"
        )


class _Bare(_Alias):
    """A capitalised alias with no arguments yet, such as `List`. -1 takes any number."""

    def __init__(self, origin: _Any, name: str, count: int = 1, defaults: int = 0) -> None:
        self.__origin__, self._name, self._count, self._defaults = origin, name, count, defaults

    @property
    def __parameters__(self) -> tuple[_Any, ...]:
        raise AttributeError("__parameters__")

    @_remembering
    def __getitem__(self, key: _Any) -> _Any:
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

    def __subclasscheck__(self, cls: _Any) -> bool:
        return issubclass(cls.__origin__ if isinstance(cls, _Bare) else cls, self.__origin__)

    def _essence(self) -> _Any:
        return self._name

    def __repr__(self) -> str:
        return f"typing.{self._name}"


class _LiteralAlias(_Alias):
    def copy_with(self, arguments: tuple[_Any, ...]) -> _Any:
        return self

    def _essence(self) -> _Any:
        return frozenset((value, type(value)) for value in self.__args__)


class _AnnotatedAlias(_Alias):
    def __init__(self, origin: _Any, metadata: tuple[_Any, ...]) -> None:
        if isinstance(origin, _AnnotatedAlias):
            origin, metadata = origin.__origin__, origin.__metadata__ + metadata
        super().__init__(origin, (origin,), "Annotated")
        self.__metadata__: tuple[_Any, ...] = metadata

    def copy_with(self, arguments: tuple[_Any, ...]) -> _Any:
        return _AnnotatedAlias(arguments[0], self.__metadata__)

    def _essence(self) -> _Any:
        return self.__origin__, self.__metadata__


def _wrap(form: _SpecialForm, key: _Any) -> _Any:
    if isinstance(key, tuple):
        raise TypeError(f"{form} accepts only single type. Got {key!r}.")
    return _Alias(form, (_as_type(key),))


def _literal(form: _SpecialForm, key: _Any) -> _Any:
    values: list[_Any] = []
    for item in _as_tuple(key):
        for value in item.__args__ if isinstance(item, _LiteralAlias) else (item,):
            if not any(type(value) is type(known) and value == known for known in values):
                values.append(value)
    return _LiteralAlias(form, tuple(values))


def _annotated(form: _SpecialForm, key: _Any) -> _Any:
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

AbstractSet = _Bare(collections.abc.Set, "AbstractSet")
AsyncContextManager = _Bare(contextlib.AbstractAsyncContextManager, "AsyncContextManager", -1)
AsyncGenerator = _Bare(collections.abc.AsyncGenerator, "AsyncGenerator", 2, 1)
AsyncIterable = _Bare(collections.abc.AsyncIterable, "AsyncIterable")
AsyncIterator = _Bare(collections.abc.AsyncIterator, "AsyncIterator")
Awaitable = _Bare(collections.abc.Awaitable, "Awaitable")
ByteString = _Bare(collections.abc.ByteString, "ByteString", 0)
Callable = _Bare(collections.abc.Callable, "Callable", -1)
ChainMap = _Bare(collections.ChainMap, "ChainMap", 2)
Collection = _Bare(collections.abc.Collection, "Collection")
Container = _Bare(collections.abc.Container, "Container")
ContextManager = _Bare(contextlib.AbstractContextManager, "ContextManager", -1)
Coroutine = _Bare(collections.abc.Coroutine, "Coroutine", 3)
Counter = _Bare(collections.Counter, "Counter")
DefaultDict = _Bare(collections.defaultdict, "DefaultDict", 2)
Deque = _Bare(collections.deque, "Deque")
Dict = _Bare(dict, "Dict", 2)
FrozenSet = _Bare(frozenset, "FrozenSet")
Generator = _Bare(collections.abc.Generator, "Generator", 3, 2)
Hashable = _Bare(collections.abc.Hashable, "Hashable", 0)
ItemsView = _Bare(collections.abc.ItemsView, "ItemsView", 2)
Iterable = _Bare(collections.abc.Iterable, "Iterable")
Iterator = _Bare(collections.abc.Iterator, "Iterator")
KeysView = _Bare(collections.abc.KeysView, "KeysView")
List = _Bare(list, "List")
Mapping = _Bare(collections.abc.Mapping, "Mapping", 2)
MappingView = _Bare(collections.abc.MappingView, "MappingView")
Match = _Bare(re.Match, "Match")
MutableMapping = _Bare(collections.abc.MutableMapping, "MutableMapping", 2)
MutableSequence = _Bare(collections.abc.MutableSequence, "MutableSequence")
MutableSet = _Bare(collections.abc.MutableSet, "MutableSet")
OrderedDict = _Bare(collections.OrderedDict, "OrderedDict", 2)
Pattern = _Bare(re.Pattern, "Pattern")
Reversible = _Bare(collections.abc.Reversible, "Reversible")
Sequence = _Bare(collections.abc.Sequence, "Sequence")
Set = _Bare(set, "Set")
Sized = _Bare(collections.abc.Sized, "Sized", 0)
Tuple = _Bare(tuple, "Tuple", -1)
Type = _Bare(type, "Type")
ValuesView = _Bare(collections.abc.ValuesView, "ValuesView")


class _Variable(_Hint):
    def __init__(
        self,
        name: str,
        *constraints: _Any,
        bound: _Any = None,
        covariant: bool = False,
        contravariant: bool = False,
        infer_variance: bool = False,
        default: _Any = NoDefault,
    ) -> None:
        if covariant and contravariant:
            raise ValueError("Bivariant types are not supported.")
        if len(constraints) == 1:
            raise TypeError("A single constraint is not allowed")
        if constraints and bound is not None:
            raise TypeError("Constraints cannot be combined with bound=...")
        self.__name__ = name
        # Each takes a format, as `__annotate__` does.
        self.evaluate_bound: _Any = None if bound is None else lambda format: _as_type(bound)
        self.evaluate_constraints: _Any = (lambda format: constraints) if constraints else None
        self.evaluate_default: _Any = None if default is NoDefault else lambda format: default
        self.__covariant__, self.__contravariant__ = covariant, contravariant
        self.__infer_variance__ = infer_variance

    def has_default(self) -> bool:
        return self.evaluate_default is not None

    @property
    def __default__(self) -> _Any:
        return self.evaluate_default(1) if self.evaluate_default else NoDefault

    # In `[T: X]`, whether `X` is a bound or constraints is known only once it is evaluated.

    @property
    def __bound__(self) -> _Any:
        bound = self.evaluate_bound and self.evaluate_bound(1)
        return None if isinstance(bound, tuple) else bound

    @property
    def __constraints__(self) -> tuple[_Any, ...]:
        evaluate = self.evaluate_constraints or self.evaluate_bound
        return found if evaluate and isinstance(found := evaluate(1), tuple) else ()

    def __typing_apply__(self, generic: _Any, key: _Any) -> _Any:
        """The runtime calls this to subscript `list[T]`."""
        return _substitute(generic, key)

    def __repr__(self) -> str:
        sign = "+" if self.__covariant__ else "-" if self.__contravariant__ else "~"
        return self.__name__ if self.__infer_variance__ else sign + self.__name__


class TypeVar(_Variable):
    pass


class TypeVarTuple(_Variable):
    def __iter__(self) -> _Any:
        yield Unpack[self]

    def __repr__(self) -> str:
        return self.__name__


class ParamSpecArgs:
    def __init__(self, origin: _Any) -> None:
        self.__origin__ = origin

    def __repr__(self) -> str:
        return f"{self.__origin__.__name__}.{type(self).__name__[9:].lower()}"

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and other.__origin__ is self.__origin__


class ParamSpecKwargs(ParamSpecArgs):
    pass


class ParamSpec(_Variable):
    args = property(ParamSpecArgs)
    kwargs = property(ParamSpecKwargs)


AnyStr = TypeVar("AnyStr", bytes, str)


def _parameter(kind: _Any, name: str, bound: _Any, default: _Any) -> _Any:
    """What `[T: bound = default]` makes."""
    variable = kind(name, infer_variance=True)
    variable.evaluate_bound, variable.evaluate_default = bound, default
    return variable


class TypeAliasType(_Hint):
    def __init__(self, name: str, value: _Any, *, type_params: tuple[_Any, ...] = ()) -> None:
        self.__name__, self.__type_params__ = name, type_params
        self._value, self._is_lazy = value, False

    @property
    def __value__(self) -> _Any:
        if self._is_lazy:
            self._value, self._is_lazy = self._value(), False
        return self._value

    def evaluate_value(self, format: int) -> _Any:
        return self.__value__

    @property
    def __parameters__(self) -> tuple[_Any, ...]:
        return self.__type_params__

    def __getitem__(self, key: _Any) -> _Any:
        if not self.__type_params__:
            raise TypeError("Only generic type aliases are subscriptable")
        return GenericAlias(self, key)  # type: ignore[arg-type]

    def __repr__(self) -> str:
        return self.__name__


def _alias(name: str, evaluate: _Any, parameters: tuple[_Any, ...]) -> TypeAliasType:
    """What a `type` statement makes."""
    alias = TypeAliasType(name, evaluate, type_params=parameters)
    alias._is_lazy = True
    return alias


class NewType(_Hint):
    def __init__(self, name: str, tp: _Any) -> None:
        self.__name__ = self.__qualname__ = name
        self.__supertype__ = tp

    def __call__(self, value: _Any, /) -> _Any:
        return value

    def __repr__(self) -> str:
        return f"__main__.{self.__name__}"


def _lists_parameters(cls: _Any) -> bool:
    return cls is Generic or repr(cls) == "<class 'typing.Protocol'>"


class Generic:
    __slots__ = ()
    _is_protocol = False

    def __class_getitem__(cls: _Any, key: _Any) -> _Any:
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

    def __init_subclass__(cls: _Any, /, **keywords: _Any) -> None:
        super().__init_subclass__(**keywords)
        bases = cls.__dict__.get("__orig_bases__", ())
        listed = [base for base in bases if _lists_parameters(getattr(base, "__origin__", None))]
        cls.__parameters__ = _variables(listed or bases)


class _ProtocolMeta(abc.ABCMeta):
    def __new__(mcls, name: str, bases: _Any, namespace: _Any, /, **keywords: _Any) -> _Any:
        is_root = (name, namespace.get("__module__")) == ("Protocol", "typing")
        namespace["_is_protocol"] = is_root or any(base is Protocol for base in bases)
        cls = super().__new__(mcls, name, bases, namespace, **keywords)
        if cls._is_protocol and not is_root:
            cls._abc_impl.fits = _refuse_check
            abc._admits_strangers(cls)
        return cls


def _refuse_check(instance: object) -> bool:
    raise TypeError("Instance and class checks can only be used with @runtime_checkable protocols")


class Protocol(Generic, metaclass=_ProtocolMeta):
    __slots__ = ()

    def __init__(self, *arguments: _Any, **keywords: _Any) -> None:
        if self._is_protocol:
            raise TypeError("Protocols cannot be instantiated")
        super().__init__(*arguments, **keywords)


_NOT_MEMBERS = """
    __abstractmethods__ __annotate_func__ __annotation_text__ __annotations_cache__
    __class_getitem__ __dict__ __doc__ __init__ __match_args__ __module__ __new__ __nominal__
    __orig_bases__ __parameters__ __slots__ __subclasshook__ __type_params__ __weakref__ _abc_impl
    _is_protocol _is_runtime_protocol __final__ __annotations__
"""


def is_protocol(tp: _Any, /) -> bool:
    return isinstance(tp, type) and getattr(tp, "_is_protocol", False) and tp is not Protocol


def get_protocol_members(tp: _Any, /) -> frozenset[str]:
    if not is_protocol(tp):
        raise TypeError(f"{tp!r} is not a Protocol")
    names: set[str] = set()
    for base in tp.__mro__[:-1]:
        if base is not Protocol and base is not Generic:
            names.update(base.__dict__, dict(base.__dict__.get("__annotation_text__", ())))
    return frozenset(names.difference(_NOT_MEMBERS.split()))


def runtime_checkable(cls: _Any) -> _Any:
    if not is_protocol(cls):
        raise TypeError(f"@runtime_checkable can be only applied to protocol classes, got {cls!r}")
    members = get_protocol_members(cls)
    methods = {name for name in members if callable(getattr(cls, name, None))}

    def fits(candidate: object) -> bool:
        return all(
            getattr(candidate, name, None) is not None
            if name in methods
            else hasattr(candidate, name)
            for name in members
        )

    def hook(asked: type, other: type) -> _Any:
        return (
            (methods == members and fits(other)) or NotImplemented
            if asked is cls
            else NotImplemented
        )

    cls.__subclasshook__ = classmethod(hook)
    cls._abc_impl.fits = fits
    abc._admits_strangers(cls)
    return cls


@runtime_checkable
class SupportsAbs(Protocol):
    __class_getitem__: _Any = classmethod(GenericAlias)

    @abc.abstractmethod
    def __abs__(self) -> _Any: ...


@runtime_checkable
class SupportsRound(Protocol):
    __class_getitem__: _Any = classmethod(GenericAlias)

    @abc.abstractmethod
    def __round__(self, ndigits: int = 0) -> _Any: ...


@runtime_checkable
class SupportsBytes(Protocol):
    @abc.abstractmethod
    def __bytes__(self) -> bytes: ...


@runtime_checkable
class SupportsComplex(Protocol):
    @abc.abstractmethod
    def __complex__(self) -> complex: ...


@runtime_checkable
class SupportsFloat(Protocol):
    @abc.abstractmethod
    def __float__(self) -> float: ...


@runtime_checkable
class SupportsIndex(Protocol):
    @abc.abstractmethod
    def __index__(self) -> int: ...


@runtime_checkable
class SupportsInt(Protocol):
    @abc.abstractmethod
    def __int__(self) -> int: ...


class IO(Generic):
    __slots__ = ()
    __orig_bases__ = (_Alias(Generic, (AnyStr,)),)


class BinaryIO(IO):
    __slots__ = ()


class TextIO(IO):
    __slots__ = ()


class NamedTuple(metaclass=_NamedTupleMeta):
    pass


class TypedDict(metaclass=_TypedDictMeta):
    pass


def is_typeddict(tp: object) -> bool:
    return isinstance(tp, _TypedDictMeta) and tp is not TypedDict


def get_origin(tp: _Any) -> _Any:
    if isinstance(tp, _AnnotatedAlias):
        return Annotated
    if isinstance(tp, (_Alias, GenericAlias, ParamSpecArgs)):
        return tp.__origin__
    return Union if isinstance(tp, UnionType) else Generic if tp is Generic else None


def get_args(tp: _Any) -> tuple[_Any, ...]:
    if isinstance(tp, _AnnotatedAlias):
        return tp.__origin__, *tp.__metadata__
    if isinstance(tp, _Bare) or not isinstance(tp, (_Alias, GenericAlias, UnionType)):
        return ()
    arguments = tp.__args__
    if isinstance(tp, _Alias) and tp._name == "Callable":
        if len(arguments) != 2 or not _is_signature(arguments[0]):
            return list(arguments[:-1]), arguments[-1]
    return arguments


def _settle(hint: _Any, evaluate: _Any, keeps_extras: bool, active: tuple[str, ...] = ()) -> _Any:
    """Evaluates the strings in a type. One that is met within its own value stays a reference."""
    hint = _as_type(hint) if isinstance(hint, str) else hint
    if isinstance(hint, ForwardRef):
        text = hint.__forward_arg__
        if text in active:
            return hint
        return _settle(_as_type(evaluate(hint)), evaluate, keeps_extras, (*active, text))
    if not keeps_extras and get_origin(hint) in (Annotated, Required, NotRequired, ReadOnly):
        return _settle(hint.__args__[0], evaluate, False, active)
    if isinstance(hint, _LiteralAlias):
        return hint
    return _rewrite(hint, lambda it: [_settle(it, evaluate, keeps_extras, active)])


def evaluate_forward_ref(forward_ref: ForwardRef, **scope: _Any) -> _Any:
    return _settle(forward_ref, lambda it: it.evaluate(**scope), True)


def get_type_hints(
    obj: _Any,
    globalns: _Any = None,
    localns: _Any = None,
    include_extras: bool = False,
    *,
    format: _Any = 1,
) -> dict[str, _Any]:
    def evaluate(reference: ForwardRef) -> _Any:
        return reference.evaluate(globals=globalns, locals=localns, owner=owner, format=format)

    if getattr(obj, "__no_type_check__", False):
        return {}
    if not (callable(obj) or isinstance(obj, type(sys)) or hasattr(obj, "__annotations__")):
        raise TypeError(f"{obj!r} is not a module, class, or callable.")
    hints = {}
    for owner in reversed(obj.__mro__) if isinstance(obj, type) else [obj]:
        for name, hint in annotationlib.get_annotations(owner, format=format).items():
            hints[name] = hint if format == 4 else _as_type(_settle(hint, evaluate, include_extras))
    return hints


def cast(typ: _Any, val: _Any) -> _Any:
    return val


def assert_type(val: _Any, typ: _Any, /) -> _Any:
    return val


def assert_never(arg: _Any, /) -> None:
    raise AssertionError(f"Expected code to be unreachable, but got: {arg!r}")


def reveal_type(obj: _Any, /) -> _Any:
    print(f"Runtime type is {type(obj).__name__!r}", file=sys.stderr)
    return obj


def _overloaded(*arguments: _Any, **keywords: _Any) -> None:
    raise NotImplementedError(
        "You should not call an overloaded function. A series of @overload-decorated functions "
        "outside a stub module should always be followed by an implementation that is not "
        "@overload-ed."
    )


# By the function's module and name, and then by line.
_overloads: dict[tuple[_Any, _Any], dict[_Any, _Any]] = {}


def _identity(func: _Any) -> tuple[_Any, _Any]:
    func = getattr(func, "__func__", func)
    return getattr(func, "__module__", None), getattr(func, "__qualname__", None)


def overload(func: _Any) -> _Any:
    if code := getattr(getattr(func, "__func__", func), "__code__", None):
        _overloads.setdefault(_identity(func), {})[code.co_firstlineno] = func
    return _overloaded


def get_overloads(func: _Any) -> list[_Any]:
    return list(_overloads.get(_identity(func), {}).values())


def clear_overloads() -> None:
    _overloads.clear()


def _mark(target: _Any, name: str, value: object) -> _Any:
    try:
        setattr(target, name, value)
    except AttributeError, TypeError:
        pass
    return target


def final(f: _Any) -> _Any:
    return _mark(f, "__final__", True)


def override(method: _Any, /) -> _Any:
    return _mark(method, "__override__", True)


def no_type_check(arg: _Any) -> _Any:
    for member in arg.__dict__.values() if isinstance(arg, type) else ():
        member = getattr(member, "__func__", member)
        if getattr(member, "__qualname__", "").startswith(arg.__qualname__ + "."):
            no_type_check(member)
    return _mark(arg, "__no_type_check__", True)


def no_type_check_decorator(decorator: _Any) -> _Any:
    from functools import wraps

    return wraps(decorator)(lambda *args, **kwargs: no_type_check(decorator(*args, **kwargs)))


def dataclass_transform(**options: _Any) -> _Any:
    usual = dict(eq_default=True, order_default=False, kw_only_default=False, frozen_default=False)
    record = {
        name: options.pop(name, it) for name, it in (usual | {"field_specifiers": ()}).items()
    }
    return lambda target: _mark(target, "__dataclass_transform__", record | {"kwargs": options})
