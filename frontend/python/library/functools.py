"""Functions that make or change other functions."""

import _functools
from _functools import cmp_to_key as cmp_to_key
from _functools import partial as partial
from _functools import reduce as reduce
from abc import get_cache_token
from types import GenericAlias, MappingProxyType, MethodType, UnionType
from typing import Any

import _runtime

WRAPPER_ASSIGNMENTS = (
    "__module__",
    "__name__",
    "__qualname__",
    "__doc__",
    "__annotate__",
    "__type_params__",
)
WRAPPER_UPDATES = ("__dict__",)


def update_wrapper(
    wrapper: Any, wrapped: Any, assigned: Any = WRAPPER_ASSIGNMENTS, updated: Any = WRAPPER_UPDATES
) -> Any:
    _functools.update_wrapper(wrapper, wrapped, assigned, updated)
    return wrapper


def wraps(wrapped: Any, assigned: Any = WRAPPER_ASSIGNMENTS, updated: Any = WRAPPER_UPDATES) -> Any:
    return lambda wrapper: update_wrapper(wrapper, wrapped, assigned, updated)


class _PlaceholderType:
    def __repr__(self) -> str:
        return "Placeholder"

    def __reduce__(self) -> str:
        return "Placeholder"


Placeholder = _PlaceholderType()


class _CacheInfo(tuple[Any, ...]):
    __slots__ = ()
    _fields = ("hits", "misses", "maxsize", "currsize")
    hits = property(lambda self: self[0])
    misses = property(lambda self: self[1])
    maxsize = property(lambda self: self[2])
    currsize = property(lambda self: self[3])

    def __new__(cls, *values: Any) -> Any:
        return super().__new__(cls, values)

    def __repr__(self) -> str:
        return "CacheInfo(hits={}, misses={}, maxsize={}, currsize={})".format(*self)

    def _asdict(self) -> dict[str, Any]:
        return dict(zip(self._fields, self))


def lru_cache(maxsize: Any = 128, typed: bool = False) -> Any:
    if isinstance(maxsize, int):
        maxsize = max(maxsize, 0)
    elif callable(maxsize):
        return lru_cache(128, typed)(maxsize)
    elif maxsize is not None:
        raise TypeError("Expected first argument to be an integer, a callable, or None")

    def decorate(function: Any) -> Any:
        cached = _functools._lru_cache_wrapper(function, maxsize, typed, _CacheInfo)
        cached.cache_parameters = lambda: {"maxsize": maxsize, "typed": typed}
        return update_wrapper(cached, function)

    return decorate


def cache(user_function: Any, /) -> Any:
    return lru_cache(None)(user_function)


class cached_property:
    __class_getitem__: Any = classmethod(GenericAlias)

    def __init__(self, func: Any) -> None:
        self.func = func
        self.attrname: str | None = None
        self.__doc__ = func.__doc__

    def __set_name__(self, owner: type, name: str) -> None:
        if self.attrname not in (None, name):
            raise TypeError(
                "Cannot assign the same cached_property to two different names "
                f"({self.attrname!r} and {name!r})."
            )
        self.attrname = name

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        if instance is None:
            return self
        name = self.attrname
        if name is None:
            raise TypeError(
                "Cannot use cached_property instance without calling __set_name__ on it."
            )
        if not _runtime.has_dict(instance):
            kind = type(instance).__name__
            raise TypeError(
                f"No '__dict__' attribute on {kind!r} instance to cache {name!r} property."
            )
        value = self.func(instance)
        _runtime.restore_state(instance, {name: value}, None)
        return value


def _derive(name: str, known: str, negates: bool, if_equal: bool | None) -> Any:
    """A comparison that is `known`, perhaps negated, but is `if_equal` for equal operands."""

    def compare(self: Any, other: Any) -> Any:
        answer = getattr(type(self), known)(self, other)
        if answer is NotImplemented:
            return answer
        if negates:
            answer = not answer
        if if_equal is None:
            return answer
        return (answer or self == other) if if_equal else (answer and self != other)

    compare.__name__ = name
    return compare


def total_ordering(cls: Any) -> Any:
    # Each comparison, with whether it holds for the lesser operand and for equal ones.
    orders = {
        "__lt__": (True, False),
        "__le__": (True, True),
        "__gt__": (False, False),
        "__ge__": (False, True),
    }
    defined = [name for name in orders if getattr(cls, name) is not getattr(object, name)]
    if not defined:
        raise ValueError("must define at least one ordering operation: < > <= >=")
    known_less, known_equal = orders[defined[0]]
    for name, (less, equal) in orders.items():
        if name not in defined:
            negates = less != known_less
            if_equal = None if equal == (known_equal != negates) else equal
            setattr(cls, name, _derive(name, defined[0], negates, if_equal))
    return cls


class partialmethod:
    __class_getitem__: Any = classmethod(GenericAlias)

    def __init__(self, func: Any, /, *args: Any, **keywords: Any) -> None:
        if not callable(func) and not hasattr(func, "__get__"):
            raise TypeError(f"the first argument {func!r} must be a callable or a descriptor")
        if isinstance(func, partialmethod):
            func, args, keywords = func.func, func.args + args, func.keywords | keywords
        self.func: Any = func
        self.args: tuple[Any, ...] = args
        self.keywords: dict[str, Any] = keywords

    def __repr__(self) -> str:
        return repr(partial(self.func, *self.args, **self.keywords)).replace("(", "method(", 1)

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        bind = getattr(self.func, "__get__", None)
        bound = bind(instance, owner) if bind else self.func
        if bound is not self.func:
            result = partial(bound, *self.args, **self.keywords)
            if hasattr(bound, "__self__"):
                result.__self__ = bound.__self__
            return result

        def method(receiver: Any, /, *args: Any, **keywords: Any) -> Any:
            return partial(self.func, receiver, *self.args, **self.keywords)(*args, **keywords)

        method.__isabstractmethod__, method.__partialmethod__ = self.__isabstractmethod__, self
        return method if instance is None else MethodType(method, instance)

    @property
    def __isabstractmethod__(self) -> bool:
        return getattr(self.func, "__isabstractmethod__", False)


def _classes_in(hint: Any) -> tuple[Any, ...]:
    """The classes that a class or a union stands for, and none for anything else."""
    members = hint.__args__ if isinstance(hint, UnionType) else (hint,)
    return members if all(isinstance(member, type) for member in members) else ()


def _best_match(cls: type, candidates: Any) -> type:
    matches = [base for base in candidates if issubclass(cls, base)]
    nearest = [
        base
        for base in matches
        if not any(other is not base and base in other.__mro__ for other in matches)
    ]

    # An abstract base ranks after the last class that implements it, and that one's abstract bases.
    def rank(base: type) -> float:
        if base in cls.__mro__:
            return cls.__mro__.index(base)
        last = [step for step in cls.__mro__ if issubclass(step, base)][-1]
        before = [it for it in last.__mro__ if it is last or hasattr(it, "__abstractmethods__")]
        return cls.__mro__.index(before[-1]) + 0.5

    nearest.sort(key=rank)
    if len(nearest) > 1 and rank(nearest[0]) == rank(nearest[1]):
        raise RuntimeError(f"Ambiguous dispatch: {nearest[0]} or {nearest[1]}")
    return nearest[0]


def singledispatch(func: Any) -> Any:
    registry: dict[type, Any] = {object: func}
    known: dict[type, Any] = {}
    token = get_cache_token()

    def dispatch(cls: type) -> Any:
        nonlocal token
        if token != get_cache_token():
            token = get_cache_token()
            known.clear()
        found = known.get(cls)
        if found is None:
            found = known[cls] = registry[_best_match(cls, registry)]
        return found

    def register(cls: Any, func: Any = None) -> Any:
        classes = _classes_in(cls)
        if classes and func is None:
            return lambda func: register(cls, func)
        if not classes:
            if func is not None:
                raise TypeError(
                    f"Invalid first argument to `register()`. {cls!r} is not a class or union type."
                )
            func, classes = cls, _annotated_classes(cls)
        registry.update((member, func) for member in classes)
        known.clear()
        return func

    def wrapper(*args: Any, **kwargs: Any) -> Any:
        if not args:
            name = getattr(func, "__name__", "singledispatch function")
            raise TypeError(f"{name} requires at least 1 positional argument")
        return dispatch(args[0].__class__)(*args, **kwargs)

    wrapper.register = register
    wrapper.dispatch = dispatch
    wrapper.registry = MappingProxyType(registry)
    return update_wrapper(wrapper, func)


def _annotated_classes(func: Any) -> tuple[Any, ...]:
    hints = getattr(getattr(func, "__func__", func), "__annotations__", None)
    if not hints:
        raise TypeError(
            f"Invalid first argument to `register()`: {func!r}. Use either "
            "`@register(some_class)` or plain `@register` on an annotated function."
        )
    name, hint = next(iter(hints.items()))
    if isinstance(hint, str):
        from annotationlib import ForwardRef

        hint = ForwardRef(hint, owner=func).evaluate()
    classes = _classes_in(type(None) if hint is None else hint)
    if not classes:
        raise TypeError(f"Invalid annotation for {name!r}. {hint!r} is not a class.")
    return classes


class singledispatchmethod:
    def __init__(self, func: Any) -> None:
        if not callable(func) and not hasattr(func, "__get__"):
            raise TypeError(f"{func!r} is not callable or a descriptor")
        self.dispatcher = singledispatch(func)
        self.func = func

    def register(self, cls: Any, method: Any = None) -> Any:
        return self.dispatcher.register(cls, method)

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        def method(*args: Any, **kwargs: Any) -> Any:
            if not args:
                raise TypeError(f"{self.func.__name__} requires at least 1 positional argument")
            chosen = self.dispatcher.dispatch(args[0].__class__)
            return chosen.__get__(instance, owner)(*args, **kwargs)

        method.register = self.register
        return update_wrapper(method, self.func, updated=())

    @property
    def __isabstractmethod__(self) -> bool:
        return getattr(self.func, "__isabstractmethod__", False)
