"""Protocols: classes that describe a structure, and checks of objects against them."""

import abc
from types import GenericAlias
from typing import Any

from ._generics import Generic


class _ProtocolMeta(abc.ABCMeta):
    __module__ = "typing"

    def __new__(mcls, name: str, bases: Any, namespace: Any, /, **keywords: Any) -> Any:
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
    __module__ = "typing"
    __slots__ = ()

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        if self._is_protocol:
            raise TypeError("Protocols cannot be instantiated")
        super().__init__(*arguments, **keywords)


_NOT_MEMBERS = """
    __abstractmethods__ __annotate_func__ __annotation_text__ __annotations_cache__
    __class_getitem__ __dict__ __doc__ __init__ __match_args__ __module__ __new__ __nominal__
    __orig_bases__ __parameters__ __slots__ __subclasshook__ __type_params__ __weakref__ _abc_impl
    _is_protocol _is_runtime_protocol __final__ __annotations__
"""


def is_protocol(tp: Any, /) -> bool:
    return isinstance(tp, type) and getattr(tp, "_is_protocol", False) and tp is not Protocol


def get_protocol_members(tp: Any, /) -> frozenset[str]:
    if not is_protocol(tp):
        raise TypeError(f"{tp!r} is not a Protocol")
    names: set[str] = set()
    for base in tp.__mro__[:-1]:
        if base is not Protocol and base is not Generic:
            names.update(base.__dict__, dict(base.__dict__.get("__annotation_text__", ())))
    return frozenset(names.difference(_NOT_MEMBERS.split()))


def runtime_checkable(cls: Any) -> Any:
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

    def hook(asked: type, other: type) -> Any:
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
    __module__ = "typing"
    __class_getitem__: Any = classmethod(GenericAlias)

    @abc.abstractmethod
    def __abs__(self) -> Any: ...


@runtime_checkable
class SupportsRound(Protocol):
    __module__ = "typing"
    __class_getitem__: Any = classmethod(GenericAlias)

    @abc.abstractmethod
    def __round__(self, ndigits: int = 0) -> Any: ...


@runtime_checkable
class SupportsBytes(Protocol):
    __module__ = "typing"

    @abc.abstractmethod
    def __bytes__(self) -> bytes: ...


@runtime_checkable
class SupportsComplex(Protocol):
    __module__ = "typing"

    @abc.abstractmethod
    def __complex__(self) -> complex: ...


@runtime_checkable
class SupportsFloat(Protocol):
    __module__ = "typing"

    @abc.abstractmethod
    def __float__(self) -> float: ...


@runtime_checkable
class SupportsIndex(Protocol):
    __module__ = "typing"

    @abc.abstractmethod
    def __index__(self) -> int: ...


@runtime_checkable
class SupportsInt(Protocol):
    __module__ = "typing"

    @abc.abstractmethod
    def __int__(self) -> int: ...
