"""Shallow and deep copies."""

from copyreg import __newobj__, __newobj_ex__, dispatch_table
from types import BuiltinFunctionType, CodeType, FunctionType, MethodType
from typing import Any

import _runtime


class Error(Exception):
    pass


error = Error

_UNCHANGING = frozenset(
    [
        *(type(None), type(...), type(NotImplemented), bool, int, float, complex, str, bytes),
        *(range, type, property, FunctionType, BuiltinFunctionType, CodeType),
    ]
)
# Builtin classes that are copied as themselves, without importing their modules.
_SHARED = frozenset(["ReferenceType", "_lru_cache_wrapper", "GenericAlias", "Union"])
_IMMUTABLE_BASES = (int, float, complex, str, bytes, tuple, frozenset)


def _take_apart(x: Any) -> Any:
    """What `__reduce_ex__` gives, by the same protocol as for `pickle`."""
    cls = type(x)
    if cls in dispatch_table:
        return dispatch_table[cls](x)
    if cls.__reduce_ex__ is not object.__reduce_ex__:
        return x.__reduce_ex__(4)
    if cls.__reduce__ is not object.__reduce__:
        return x.__reduce__()
    base = _runtime.builtin_base(cls)
    state = x.__getstate__()
    if hasattr(cls, "__getnewargs_ex__"):
        return __newobj_ex__, (cls, *x.__getnewargs_ex__()), state
    if hasattr(cls, "__getnewargs__"):
        return __newobj__, (cls, *x.__getnewargs__()), state
    if base is object:
        return __newobj__, (cls,), state
    if base is list:
        return __newobj__, (cls,), state, iter(x)
    if base is dict:
        return __newobj__, (cls,), state, None, iter(x.items())
    if base in (set, frozenset, bytearray):
        return cls, (list(x),), state
    if base in _IMMUTABLE_BASES:
        return __newobj__, (cls, _runtime.payload(x)), state
    if base is slice:
        return slice, (x.start, x.stop, x.step)
    if base is MethodType:
        return MethodType, (x.__func__, x.__self__)
    if base.__name__ == "partial":
        return __newobj_ex__, (cls, (x.func, *x.args), x.keywords), x.__dict__ or None
    if cls.__name__ in _SHARED:
        return cls.__name__
    if (twin := _runtime.copy_iterator(x)) is not None:
        return iter, (list(twin),)
    raise TypeError(f"cannot pickle {cls.__name__!r} object")


def _rebuild(x: Any, memo: dict[int, Any] | None) -> Any:
    parts = _take_apart(x)
    if isinstance(parts, str):
        return x
    make, args, state, items, pairs = parts + (None,) * (5 - len(parts))
    if memo is None:
        y = make(*args)
    else:
        y = memo[id(x)] = make(*[deepcopy(arg, memo) for arg in args])
        state = deepcopy(state, memo)
    if state is not None:
        if hasattr(y, "__setstate__"):
            y.__setstate__(state)
        elif isinstance(state, tuple):
            _runtime.restore_state(y, *state)
        else:
            _runtime.restore_state(y, state, None)
    if items is not None:
        for item in items:
            y.append(item if memo is None else deepcopy(item, memo))
    if pairs is not None:
        for key, value in pairs:
            if memo is not None:
                key, value = deepcopy(key, memo), deepcopy(value, memo)
            y[key] = value
    return y


def copy(x: Any) -> Any:
    cls = type(x)
    if cls is list or cls is dict or cls is set or cls is bytearray:
        return x.copy()
    if cls in _UNCHANGING or cls in (tuple, frozenset, slice) or isinstance(x, type):
        return x
    if hasattr(cls, "__copy__"):
        return x.__copy__()
    twin = _runtime.copy_iterator(x)
    return _rebuild(x, None) if twin is None else twin


def deepcopy(x: Any, memo: dict[int, Any] | None = None) -> Any:
    cls = type(x)
    if cls is int or cls is str or cls in _UNCHANGING:
        return x
    key = id(x)
    if memo is None:
        memo = {}
    elif key in memo:
        return memo[key]
    y: Any
    if cls is list:
        y = memo[key] = []
        for item in x:
            y.append(deepcopy(item, memo))
    elif cls is dict:
        y = memo[key] = {}
        for name, value in x.items():
            y[deepcopy(name, memo)] = deepcopy(value, memo)
    elif cls is tuple:
        items = [deepcopy(item, memo) for item in x]
        # A cycle through the tuple has already copied it.
        y = memo.get(key, x if all(new is old for new, old in zip(items, x)) else tuple(items))
    elif isinstance(x, type):
        return x
    else:
        copier = getattr(x, "__deepcopy__", None)
        y = _rebuild(x, memo) if copier is None else copier(memo)
    if y is not x:
        memo[key] = y
        # While the original lives, nothing else can take its id.
        memo.setdefault(id(memo), []).append(x)
    return y


def replace(obj: Any, /, **changes: Any) -> Any:
    cls = type(obj)
    if not hasattr(cls, "__replace__"):
        raise TypeError(f"replace() does not support {cls.__name__} objects")
    return cls.__replace__(obj, **changes)
