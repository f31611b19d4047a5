"""Type hints, as far as they exist at run time."""

import annotationlib
import collections
import collections.abc
import contextlib
import re
import sys
from annotationlib import ForwardRef as ForwardRef
from types import GenericAlias
from typing import Any as _Any

from _records import _NamedTupleMeta, _TypedDictMeta

from ._generics import (
    Annotated,
    ClassVar,
    Concatenate,
    Final,
    Generic,
    Literal,
    LiteralString,
    Never,
    NoDefault,
    NoReturn,
    NotRequired,
    Optional,
    ParamSpec,
    ParamSpecArgs,
    ParamSpecKwargs,
    ReadOnly,
    Required,
    Self,
    TypeAlias,
    TypeGuard,
    TypeIs,
    TypeVar,
    TypeVarTuple,
    Union,
    Unpack,
    _Alias,
    _as_type,
    _Bare,
    _Hint,
    _LiteralAlias,
    _mark,
    _rewrite,
    get_args,
    get_origin,
)
from ._protocols import (
    Protocol,
    SupportsAbs,
    SupportsBytes,
    SupportsComplex,
    SupportsFloat,
    SupportsIndex,
    SupportsInt,
    SupportsRound,
    get_protocol_members,
    is_protocol,
    runtime_checkable,
)

TYPE_CHECKING = False
Text = str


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


def _unwritten(self: _Any, *arguments: _Any) -> None:
    pass


class IO(Generic):
    __slots__ = ()
    __orig_bases__ = (_Alias(Generic, (AnyStr,)),)
    close = _unwritten
    fileno = _unwritten
    flush = _unwritten
    isatty = _unwritten
    read = _unwritten
    readable = _unwritten
    readline = _unwritten
    readlines = _unwritten
    seek = _unwritten
    seekable = _unwritten
    tell = _unwritten
    truncate = _unwritten
    writable = _unwritten
    write = _unwritten
    writelines = _unwritten
    __enter__ = _unwritten
    __exit__ = _unwritten
    closed = property(_unwritten)
    mode = property(_unwritten)
    name = property(_unwritten)


class BinaryIO(IO):
    __slots__ = ()


class TextIO(IO):
    __slots__ = ()
    buffer = property(_unwritten)
    encoding = property(_unwritten)
    errors = property(_unwritten)
    line_buffering = property(_unwritten)
    newlines = property(_unwritten)


class NamedTuple(metaclass=_NamedTupleMeta):
    pass


class TypedDict(metaclass=_TypedDictMeta):
    pass


def is_typeddict(tp: object) -> bool:
    return isinstance(tp, _TypedDictMeta) and tp is not TypedDict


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
