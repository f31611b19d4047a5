"""Names for the builtin classes that have none, and helpers for making classes."""

import sys
from typing import Any

import _runtime


def _function() -> None:
    pass


def _generator() -> Any:
    yield


async def _coroutine() -> None:
    pass


async def _async_generator() -> Any:
    yield


def _cell() -> Any:
    variable = None
    closure: Any = (lambda: variable).__closure__
    return closure[0]


def _traceback() -> Any:
    try:
        raise ValueError
    except ValueError as error:
        return error.__traceback__


def _class_of_coroutines() -> type:
    coroutine = _coroutine()
    coroutine.close()
    return type(coroutine)


class _Sample:
    __slots__ = ("slot",)

    def __call__(self) -> None:
        pass


NoneType = type(None)
EllipsisType = type(...)
NotImplementedType = type(NotImplemented)
FunctionType = type(_function)
LambdaType = FunctionType
CodeType = type(_function.__code__)
CellType = type(_cell())
GeneratorType = type(_generator())
CoroutineType = _class_of_coroutines()
AsyncGeneratorType = type(_async_generator())
MethodType = type(_Sample().__call__)
BuiltinFunctionType = type(len)
BuiltinMethodType = BuiltinFunctionType
WrapperDescriptorType = type(object.__init__)
MethodWrapperType = type(object().__str__)
MethodDescriptorType = type(str.join)
ClassMethodDescriptorType = type(dict.__dict__["fromkeys"])
GetSetDescriptorType = type(FunctionType.__dict__["__name__"])
MemberDescriptorType = type(_Sample.__dict__["slot"])
MappingProxyType = type(type.__dict__)
ModuleType = type(sys)
TracebackType = type(_traceback())
FrameType = type(_traceback().tb_frame)
GenericAlias = type(list[int])
UnionType = type(int | str)

_NO_ITEMS = ()
_being_shown: set[int] = set()


class SimpleNamespace:
    __hash__: Any = None

    def __init__(self, mapping: Any = _NO_ITEMS, /, **attributes: Any) -> None:
        if mapping is not _NO_ITEMS:
            attributes = dict(mapping, **attributes)
            if not all([isinstance(name, str) for name in attributes]):
                raise TypeError("keywords must be strings")
        _runtime.restore_state(self, attributes, None)

    def __repr__(self) -> str:
        name = "namespace" if type(self) is SimpleNamespace else type(self).__name__
        if id(self) in _being_shown:
            return f"{name}(...)"
        _being_shown.add(id(self))
        try:
            return f"{name}({', '.join(f'{key}={it!r}' for key, it in self.__dict__.items())})"
        finally:
            _being_shown.discard(id(self))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, SimpleNamespace):
            return NotImplemented
        return self.__dict__ == other.__dict__

    def __replace__(self, /, **changes: Any) -> Any:
        copy = type(self)()
        copy.__dict__.update(self.__dict__, **changes)
        return copy


class CapsuleType:
    """Only a C extension module could make one."""

    def __new__(cls, *arguments: Any) -> Any:
        raise TypeError("cannot create 'PyCapsule' instances")


class DynamicClassAttribute(property):
    """A property that leaves its name on the class to the metaclass's `__getattr__`."""

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        if instance is None and not self.__isabstractmethod__:
            raise AttributeError
        return super().__get__(instance, owner)


def resolve_bases(bases: Any) -> Any:
    resolved: list[Any] = []
    for base in bases:
        if isinstance(base, GenericAlias):
            resolved.append(base.__origin__)
        elif isinstance(base, type) or not hasattr(base, "__mro_entries__"):
            resolved.append(base)
        else:
            resolved.extend(base.__mro_entries__(bases))
    return bases if resolved == list(bases) else tuple(resolved)


def prepare_class(name: str, bases: Any = (), kwds: Any = None) -> tuple[Any, Any, Any]:
    keywords = dict(kwds or ())
    metaclass = keywords.pop("metaclass", type(bases[0]) if bases else type)
    for other in map(type, bases if isinstance(metaclass, type) else ()):
        if issubclass(other, metaclass):
            metaclass = other
        elif not issubclass(metaclass, other):
            raise TypeError(
                "metaclass conflict: the metaclass of a derived class must be a (non-strict) "
                "subclass of the metaclasses of all its bases"
            )
    prepare = getattr(metaclass, "__prepare__", None)
    return metaclass, prepare(name, bases, **keywords) if prepare else {}, keywords


def new_class(name: str, bases: Any = (), kwds: Any = None, exec_body: Any = None) -> Any:
    resolved = resolve_bases(bases)
    metaclass, namespace, keywords = prepare_class(name, resolved, kwds)
    if exec_body is not None:
        exec_body(namespace)
    if resolved is not bases:
        namespace["__orig_bases__"] = bases
    return metaclass(name, resolved, namespace, **keywords)


def get_original_bases(cls: Any, /) -> Any:
    if not isinstance(cls, type):
        raise TypeError(f"Expected an instance of type, not {type(cls).__name__!r}")
    return cls.__dict__.get("__orig_bases__", cls.__bases__)


class _AwaitableGenerator:
    def __init__(self, generator: Any) -> None:
        self._generator = generator

    def __getattr__(self, name: str) -> Any:
        return getattr(self._generator, name)

    def __next__(self) -> Any:
        return next(self._generator)

    def __iter__(self) -> Any:
        return self._generator

    def __await__(self) -> Any:
        return self._generator


def coroutine(func: Any) -> Any:
    if not callable(func):
        raise TypeError("types.coroutine() expects a callable")
    if isinstance(func, FunctionType) and func.__code__.co_flags & 0x80:
        return func

    def wrapper(*arguments: Any, **keywords: Any) -> Any:
        result = func(*arguments, **keywords)
        return _AwaitableGenerator(result) if isinstance(result, GeneratorType) else result

    for name in "__module__", "__name__", "__qualname__", "__doc__":
        if hasattr(func, name):
            setattr(wrapper, name, getattr(func, name))
    return wrapper
