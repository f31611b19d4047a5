"""References that do not keep an object alive, and containers of them."""

import atexit
import operator
from _weakref import ReferenceType as ReferenceType
from _weakref import getweakrefs as getweakrefs
from collections.abc import MutableMapping, MutableSet
from copy import deepcopy
from types import MethodType
from typing import Any

import _runtime

ref: Any = ReferenceType


def getweakrefcount(object: Any, /) -> int:
    return len(getweakrefs(object))


class WeakMethod(ref):
    def __new__(cls, meth: Any, callback: Any = None) -> Any:
        if not hasattr(meth, "__func__"):
            raise TypeError(f"argument should be a bound method, not {type(meth)}")
        self = super().__new__(cls, meth.__self__, callback)
        self._function = meth.__func__
        return self

    def __call__(self) -> Any:
        receiver = super().__call__()
        return None if receiver is None else MethodType(self._function, receiver)

    def __eq__(self, other: Any) -> Any:
        if not isinstance(other, WeakMethod):
            return NotImplemented
        return ref.__eq__(self, other) and self._function == other._function

    def __ne__(self, other: Any) -> Any:
        return not self == other

    __hash__ = ref.__hash__


def _target(value: Any) -> Any:
    if type(value) is not ProxyType and type(value) is not CallableProxyType:
        return value
    target = _reference_of(value)()
    if target is None:
        raise ReferenceError("weakly-referenced object no longer exists")
    return target


class ProxyType:
    __slots__ = ("_reference", "__weakref__")
    __hash__: Any = None

    def __getattribute__(self, name: str) -> Any:
        target = _reference_of(self)()
        return getattr(_target(self) if target is None else target, name)

    def __repr__(self) -> str:
        return repr(_reference_of(self)).replace("weakref", "weakproxy", 1)


class CallableProxyType(ProxyType):
    __slots__ = ()

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return _target(self)(*args, **kwargs)


ProxyTypes = (ProxyType, CallableProxyType)
_reference_of: Any = ProxyType._reference.__get__


def _add_forwarding_methods() -> None:
    def forward(stem: str, function: Any) -> None:
        def method(self: Any, *others: Any) -> Any:
            return function(_target(self), *others)

        setattr(ProxyType, f"__{stem}__", method)

    def forward_operator(stem: str, function: Any) -> None:
        forward(stem, lambda left, right: function(left, _target(right)))
        forward("r" + stem, lambda right, left: function(left, right))

    for builtin in (setattr, delattr, str, bytes, bool, int, float, abs, len, iter, next, reversed):
        forward(builtin.__name__, builtin)
    for stem in ("getitem", "setitem", "delitem", "contains", "neg", "pos", "invert", "index"):
        forward(stem, getattr(operator, stem))
    for stem in ("eq", "ne", "lt", "le", "gt", "ge", "add", "sub", "mul", "matmul", "truediv"):
        forward_operator(stem, getattr(operator, stem))
    for stem in ("floordiv", "mod", "pow", "lshift", "rshift", "and_", "or_", "xor"):
        forward_operator(stem.rstrip("_"), getattr(operator, stem))
    for stem in ("iadd", "isub", "imul", "imatmul", "itruediv", "ifloordiv", "imod", "ipow"):
        forward(stem, getattr(operator, stem))
    for stem in ("ilshift", "irshift", "iand", "ior", "ixor"):
        forward(stem, getattr(operator, stem))
    forward_operator("divmod", divmod)


def proxy(object: Any, callback: Any = None, /) -> Any:
    if not hasattr(ProxyType, "__len__"):
        _add_forwarding_methods()
    result = (CallableProxyType if callable(object) else ProxyType)()
    itself = ref(result)
    notify = callback and (lambda _: itself() is None or callback(itself()))
    ProxyType._reference.__set__(result, ref(object, notify))
    return result


class _KeyedReference(ref):
    __slots__ = ("key",)
    key: Any


def _remover(container: Any) -> Any:
    """A callback that tells the container of a dead reference, without keeping it alive."""
    owner = ref(container)

    def remove(reference: Any) -> None:
        container = owner()
        if container is not None:
            container._forget(reference)

    return remove


class _WeakMapping(MutableMapping[Any, Any]):
    def __init__(self, other: Any = (), /, **kwargs: Any) -> None:
        self.data: dict[Any, Any] = {}
        self._remove = _remover(self)
        self.update(other or (), **kwargs)

    def __iter__(self) -> Any:
        return (key for key, _ in self.items())

    def keys(self) -> Any:
        return iter(self)

    def values(self) -> Any:
        return (value for _, value in self.items())

    def __len__(self) -> int:
        return len(self.data)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} at {id(self):#x}>"

    def clear(self) -> None:
        self.data.clear()

    def popitem(self) -> Any:
        for key, value in reversed(list(self.items())):
            del self[key]
            return key, value
        raise KeyError("popitem(): dictionary is empty")

    def copy(self) -> Any:
        return type(self)(self.items())

    __copy__ = copy

    def __or__(self, other: Any) -> Any:
        return type(self)([*self.items(), *other.items()])

    def __ror__(self, other: Any) -> Any:
        return type(self)([*other.items(), *self.items()])

    def __ior__(self, other: Any) -> Any:
        self.update(other)
        return self


class WeakValueDictionary(_WeakMapping):
    def _forget(self, reference: Any) -> None:
        key = reference.key
        if self.data.get(key) is reference:
            del self.data[key]

    def __getitem__(self, key: Any) -> Any:
        value = self.data[key]()
        if value is None:
            raise KeyError(key)
        return value

    def get(self, key: Any, default: Any = None) -> Any:
        reference = self.data.get(key)
        value = None if reference is None else reference()
        return default if value is None else value

    def __setitem__(self, key: Any, value: Any) -> None:
        reference = _KeyedReference(value, self._remove)
        reference.key = key
        self.data[key] = reference

    def __delitem__(self, key: Any) -> None:
        del self.data[key]

    def items(self) -> Any:
        pairs = ((reference.key, reference()) for reference in self.valuerefs())
        return (pair for pair in pairs if pair[1] is not None)

    def itervaluerefs(self) -> Any:
        return iter(self.valuerefs())

    def valuerefs(self) -> list[Any]:
        return list(self.data.values())

    def __deepcopy__(self, memo: Any) -> Any:
        return type(self)((deepcopy(key, memo), value) for key, value in self.items())


class WeakKeyDictionary(_WeakMapping):
    def __init__(self, dict: Any = None) -> None:
        super().__init__(dict)

    def _forget(self, reference: Any) -> None:
        self.data.pop(reference, None)

    def __getitem__(self, key: Any) -> Any:
        return self.data[ref(key)]

    def __contains__(self, key: Any) -> bool:
        try:
            return ref(key) in self.data
        except TypeError:
            return False

    def __setitem__(self, key: Any, value: Any) -> None:
        self.data[ref(key, self._remove)] = value

    def __delitem__(self, key: Any) -> None:
        del self.data[ref(key)]

    def items(self) -> Any:
        pairs = ((reference(), value) for reference, value in list(self.data.items()))
        return (pair for pair in pairs if pair[0] is not None)

    def keyrefs(self) -> list[Any]:
        return list(self.data)

    def __deepcopy__(self, memo: Any) -> Any:
        return type(self)((key, deepcopy(value, memo)) for key, value in self.items())


class WeakSet(MutableSet[Any]):
    def __init__(self, data: Any = None) -> None:
        self._members = WeakKeyDictionary((item, None) for item in data or ())

    def __contains__(self, item: Any) -> bool:
        return item in self._members

    def __iter__(self) -> Any:
        return iter(self._members)

    def __len__(self) -> int:
        return len(self._members)

    def __repr__(self) -> str:
        return repr(set(self._members.data))

    def add(self, item: Any) -> None:
        self._members[item] = None

    def __eq__(self, other: object) -> bool:
        return set(self) == set(other) if isinstance(other, WeakSet) else NotImplemented

    def discard(self, item: Any) -> None:
        self._members.pop(item, None)

    def remove(self, item: Any) -> None:
        del self._members[item]

    def clear(self) -> None:
        self._members.clear()

    def copy(self) -> Any:
        return type(self)(self)

    def update(self, other: Any) -> None:
        for item in other:
            self.add(item)

    def issubset(self, other: Any) -> bool:
        return self <= set(other)

    def issuperset(self, other: Any) -> bool:
        return self >= set(other)

    union = MutableSet.__or__
    intersection = MutableSet.__and__
    difference = MutableSet.__sub__
    symmetric_difference = MutableSet.__xor__

    def intersection_update(self, other: Any) -> None:
        self.__iand__(other)

    def difference_update(self, other: Any) -> None:
        self.__isub__(other)

    def symmetric_difference_update(self, other: Any) -> None:
        self.__ixor__(other)


class finalize:
    # Those that have not run, oldest first.
    _alive: dict[Any, tuple[Any, Any, Any, Any]] = {}
    _is_registered = False

    def __init__(self, obj: Any, func: Any, /, *args: Any, **kwargs: Any) -> None:
        if not finalize._is_registered:
            finalize._is_registered = True
            atexit.register(finalize._run_at_exit)
        self.atexit = True
        self._alive[self] = ref(obj, self), func, args, kwargs

    def __call__(self, _: Any = None) -> Any:
        entry = self._alive.pop(self, None)
        return entry and entry[1](*entry[2], **entry[3])

    def peek(self) -> Any:
        entry = self._alive.get(self)
        obj = entry and entry[0]()
        return None if entry is None or obj is None else (obj, *entry[1:])

    def detach(self) -> Any:
        details = self.peek()
        if details:
            del self._alive[self]
        return details

    @property
    def alive(self) -> bool:
        return self in self._alive

    @classmethod
    def _run_at_exit(cls) -> None:
        for pending in reversed(list(cls._alive)):
            if pending.atexit:
                try:
                    pending()
                except Exception as error:
                    _runtime.report_ignored("calling a finalizer", error)
