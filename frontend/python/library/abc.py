"""Abstract base classes."""

from typing import Any

# Counts registrations, each of which may turn a remembered "no" into a "yes".
_token = 0


def get_cache_token() -> int:
    return _token


def abstractmethod(funcobj: Any) -> Any:
    funcobj.__isabstractmethod__ = True
    return funcobj


def abstractclassmethod(function: Any) -> Any:
    return classmethod(abstractmethod(function))


def abstractstaticmethod(function: Any) -> Any:
    return staticmethod(abstractmethod(function))


class abstractproperty(property):
    __isabstractmethod__ = True


def _is_abstract(member: object) -> bool:
    return getattr(member, "__isabstractmethod__", False)


def _note_abstract_methods(cls: Any) -> None:
    names = {name for name, member in cls.__dict__.items() if _is_abstract(member)}
    for base in cls.__bases__:
        inherited = getattr(base, "__abstractmethods__", ())
        names.update(name for name in inherited if _is_abstract(getattr(cls, name, None)))
    cls.__abstractmethods__ = frozenset(names)


def update_abstractmethods(cls: Any) -> Any:
    if hasattr(cls, "__abstractmethods__"):
        _note_abstract_methods(cls)
    return cls


class _Relatives:
    """The virtual subclasses of one class, and the answers that have been given about it."""

    def __init__(self) -> None:
        self.registered: list[type] = []
        self.answers: dict[type, bool] = {}
        self.token = _token
        # A test of instances, for a protocol.
        self.fits: Any = None


def _admits_strangers(cls: Any) -> None:
    """Tells compiled code that `isinstance` must ask the class, and so each of its bases."""
    for base in cls.__mro__:
        if "__nominal__" in base.__dict__:
            del base.__nominal__


class ABCMeta(type):
    _abc_impl: _Relatives

    def __new__(mcls, name: str, bases: Any, namespace: Any, /, **keywords: Any) -> Any:
        cls: Any = super().__new__(mcls, name, bases, namespace, **keywords)
        cls._abc_impl = _Relatives()
        _note_abstract_methods(cls)
        has_hook = any("__subclasshook__" in base.__dict__ for base in cls.__mro__[:-1])
        has_check = any(
            "__instancecheck__" in meta.__dict__ or "__subclasscheck__" in meta.__dict__
            for meta in mcls.__mro__[:-2]
            if meta is not ABCMeta
        )
        if has_hook or has_check:
            _admits_strangers(cls)
        else:
            cls.__nominal__ = True
        return cls

    def register(cls, subclass: Any) -> Any:
        global _token
        if not isinstance(subclass, type):
            raise TypeError("Can only register classes")
        if not issubclass(subclass, cls):
            if issubclass(cls, subclass):
                raise RuntimeError("Refusing to create an inheritance cycle")
            cls._abc_impl.registered.append(subclass)
            _admits_strangers(cls)
            _token += 1
        return subclass

    def __instancecheck__(cls, instance: object) -> bool:
        actual, claimed = type(instance), instance.__class__
        if cls._abc_impl.answers.get(actual) or cls.__subclasscheck__(claimed):
            return True
        if cls._abc_impl.fits is not None:
            return cls._abc_impl.fits(instance)
        return claimed is not actual and cls.__subclasscheck__(actual)

    def __subclasscheck__(cls, subclass: Any) -> bool:
        if not isinstance(subclass, type):
            raise TypeError("issubclass() arg 1 must be a class")
        relatives = cls._abc_impl
        answer = relatives.answers.get(subclass)
        if answer is None or (not answer and relatives.token != _token):
            if relatives.token != _token:
                relatives.answers = {known: True for known, it in relatives.answers.items() if it}
                relatives.token = _token
            answer = cls.__subclasshook__(subclass)
            if answer is NotImplemented:
                others = [*relatives.registered, *type.__subclasses__(cls)]  # type: ignore[arg-type]
                answer = cls in subclass.__mro__ or any(issubclass(subclass, it) for it in others)
            relatives.answers[subclass] = answer
        return answer


class ABC(metaclass=ABCMeta):
    __slots__ = ()
