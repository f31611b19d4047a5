"""Helpers for `with` statements."""

import os
import sys
from abc import ABC, abstractmethod
from functools import wraps
from types import GenericAlias
from typing import Any


def _defines(cls: type, *names: str) -> Any:
    return all(getattr(cls, name, None) is not None for name in names) or NotImplemented


class AbstractContextManager(ABC):
    __slots__ = ()
    __class_getitem__: Any = classmethod(GenericAlias)

    def __enter__(self) -> Any:
        return self

    @abstractmethod
    def __exit__(self, exc_type: Any, exc_value: Any, traceback: Any) -> Any:
        return None

    @classmethod
    def __subclasshook__(cls, other: type) -> Any:
        is_base = cls is AbstractContextManager
        return _defines(other, "__enter__", "__exit__") if is_base else NotImplemented


class AbstractAsyncContextManager(ABC):
    __slots__ = ()
    __class_getitem__: Any = classmethod(GenericAlias)

    async def __aenter__(self) -> Any:
        return self

    @abstractmethod
    async def __aexit__(self, exc_type: Any, exc_value: Any, traceback: Any) -> Any:
        return None

    @classmethod
    def __subclasshook__(cls, other: type) -> Any:
        is_base = cls is AbstractAsyncContextManager
        return _defines(other, "__aenter__", "__aexit__") if is_base else NotImplemented


class ContextDecorator:
    def _recreate_cm(self) -> Any:
        return self

    def __call__(self, func: Any) -> Any:
        @wraps(func)
        def managed(*args: Any, **kwargs: Any) -> Any:
            with self._recreate_cm():
                return func(*args, **kwargs)

        return managed


class AsyncContextDecorator:
    def _recreate_cm(self) -> Any:
        return self

    def __call__(self, func: Any) -> Any:
        @wraps(func)
        async def managed(*args: Any, **kwargs: Any) -> Any:
            async with self._recreate_cm():
                return await func(*args, **kwargs)

        return managed


class _FromGenerator:
    def __init__(self, func: Any, args: Any, kwargs: Any) -> None:
        self.gen = func(*args, **kwargs)
        self._recipe = func, args, kwargs

    def _recreate_cm(self) -> Any:
        return type(self)(*self._recipe)


def _passed_through(raised: BaseException, thrown: Any) -> bool:
    """Whether the generator only let out what was thrown into it."""
    is_end = isinstance(thrown, (StopIteration, StopAsyncIteration))
    return raised is thrown or is_end and raised.__cause__ is thrown


class _GeneratorContextManager(_FromGenerator, ContextDecorator):
    def __enter__(self) -> Any:
        for value in self.gen:
            return value
        raise RuntimeError("generator didn't yield")

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> bool:
        if kind is None:
            for _ in self.gen:
                self.gen.close()
                raise RuntimeError("generator didn't stop")
            return False
        error = kind() if error is None else error
        try:
            self.gen.throw(error)
        except BaseException as raised:
            if _passed_through(raised, error):
                error.__traceback__ = traceback
                return False
            if isinstance(raised, StopIteration):
                return True
            raise
        self.gen.close()
        raise RuntimeError("generator didn't stop after throw()")


class _AsyncGeneratorContextManager(_FromGenerator, AsyncContextDecorator):
    async def __aenter__(self) -> Any:
        async for value in self.gen:
            return value
        raise RuntimeError("generator didn't yield")

    async def __aexit__(self, kind: Any, error: Any, traceback: Any) -> bool:
        if kind is None:
            async for _ in self.gen:
                await self.gen.aclose()
                raise RuntimeError("generator didn't stop")
            return False
        error = kind() if error is None else error
        try:
            await self.gen.athrow(error)
        except BaseException as raised:
            if _passed_through(raised, error):
                error.__traceback__ = traceback
                return False
            if isinstance(raised, StopAsyncIteration):
                return True
            raise
        await self.gen.aclose()
        raise RuntimeError("generator didn't stop after athrow()")


def contextmanager(func: Any) -> Any:
    @wraps(func)
    def make(*args: Any, **kwargs: Any) -> Any:
        return _GeneratorContextManager(func, args, kwargs)

    return make


def asynccontextmanager(func: Any) -> Any:
    @wraps(func)
    def make(*args: Any, **kwargs: Any) -> Any:
        return _AsyncGeneratorContextManager(func, args, kwargs)

    return make


class closing:
    def __init__(self, thing: Any) -> None:
        self.thing = thing

    def __enter__(self) -> Any:
        return self.thing

    def __exit__(self, *details: Any) -> None:
        self.thing.close()


class aclosing:
    def __init__(self, thing: Any) -> None:
        self.thing = thing

    async def __aenter__(self) -> Any:
        return self.thing

    async def __aexit__(self, *details: Any) -> None:
        await self.thing.aclose()


class nullcontext:
    def __init__(self, enter_result: Any = None) -> None:
        self.enter_result = enter_result

    def __enter__(self) -> Any:
        return self.enter_result

    def __exit__(self, kind: Any = None, error: Any = None, traceback: Any = None) -> None:
        return None

    async def __aenter__(self) -> Any:
        return self.enter_result

    async def __aexit__(self, *details: Any) -> None:
        return None


class suppress:
    def __init__(self, *exceptions: Any) -> None:
        self._exceptions = exceptions

    def __enter__(self) -> None:
        return None

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> bool:
        if kind is None or issubclass(kind, self._exceptions):
            return kind is not None
        if not isinstance(error, BaseExceptionGroup):
            return False
        rest = error.split(self._exceptions)[1]
        if rest is not None:
            raise rest
        return True


class _Replacing:
    """Swaps a new value in and the old one back, any number of times over."""

    def __init__(self, new_target: Any) -> None:
        self._target = new_target
        self._saved: list[Any] = []

    def __enter__(self) -> Any:
        self._saved.append(self._swap(self._target))
        return self._target

    def __exit__(self, kind: Any = None, error: Any = None, traceback: Any = None) -> None:
        self._swap(self._saved.pop())


class redirect_stdout(_Replacing):
    def _swap(self, new: Any) -> Any:
        old, sys.stdout = sys.stdout, new
        return old


class redirect_stderr(_Replacing):
    def _swap(self, new: Any) -> Any:
        old, sys.stderr = sys.stderr, new
        return old


class chdir(_Replacing):
    def __init__(self, path: Any) -> None:
        super().__init__(path)
        self.path = path

    def __enter__(self) -> None:
        super().__enter__()

    def _swap(self, new: Any) -> Any:
        old = os.getcwd()
        os.chdir(new)
        return old


class _Unwinding:
    """The exception that the exits of a stack see, as each swallows or replaces it."""

    def __init__(self, error: Any) -> None:
        self.first = self.error = error
        self.outside = sys.exception()

    def details(self) -> tuple[Any, Any, Any]:
        error = self.error
        return (None, None, None) if error is None else (type(error), error, error.__traceback__)

    def replace(self, new: BaseException) -> None:
        # Its chain must lead to the exception before it, as in nested `with` statements.
        link = new
        while link.__context__ not in (None, self.error, self.outside):
            link = link.__context__ or link
        if link.__context__ is self.outside and self.error not in (new, link):
            link.__context__ = self.error
        self.error = new

    def finish(self) -> bool:
        error = self.error
        if error is None or error is self.first:
            return error is not self.first
        context = error.__context__
        try:
            raise error
        finally:
            error.__context__ = context


def _bound_exit(manager: Any, enter: str, leave: str, protocol: str) -> Any:
    cls = type(manager)
    if not (hasattr(cls, enter) and hasattr(cls, leave)):
        name = f"{cls.__module__}.{cls.__qualname__}"
        raise TypeError(f"'{name}' object does not support the {protocol} protocol")
    return lambda *details: getattr(cls, leave)(manager, *details)


class _Stack:
    def __init__(self) -> None:
        # Each exit, with whether its result is to be awaited.
        self._exits: list[tuple[Any, bool]] = []

    def enter_context(self, cm: Any) -> Any:
        leave = _bound_exit(cm, "__enter__", "__exit__", "context manager")
        result = type(cm).__enter__(cm)
        self._exits.append((leave, False))
        return result

    def push(self, exit: Any) -> Any:
        self._exits.append((exit.__exit__ if hasattr(type(exit), "__exit__") else exit, False))
        return exit

    def callback(self, callback: Any, /, *args: Any, **kwds: Any) -> Any:
        def leave(*details: Any) -> None:
            callback(*args, **kwds)

        self._exits.append((leave, False))
        return callback

    def pop_all(self) -> Any:
        other = type(self)()
        other._exits, self._exits = self._exits, []
        return other


class ExitStack(_Stack):
    def __enter__(self) -> Any:
        return self

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> bool:
        unwinding = _Unwinding(error)
        while self._exits:
            try:
                if self._exits.pop()[0](*unwinding.details()):
                    unwinding.error = None
            except BaseException as raised:
                unwinding.replace(raised)
        return unwinding.finish()

    def close(self) -> None:
        self.__exit__(None, None, None)


class AsyncExitStack(_Stack):
    async def enter_async_context(self, cm: Any) -> Any:
        leave = _bound_exit(cm, "__aenter__", "__aexit__", "asynchronous context manager")
        result = await type(cm).__aenter__(cm)
        self._exits.append((leave, True))
        return result

    def push_async_exit(self, exit: Any) -> Any:
        self._exits.append((exit.__aexit__ if hasattr(type(exit), "__aexit__") else exit, True))
        return exit

    def push_async_callback(self, callback: Any, /, *args: Any, **kwds: Any) -> Any:
        async def leave(*details: Any) -> None:
            await callback(*args, **kwds)

        self._exits.append((leave, True))
        return callback

    async def __aenter__(self) -> Any:
        return self

    async def __aexit__(self, kind: Any, error: Any, traceback: Any) -> bool:
        unwinding = _Unwinding(error)
        while self._exits:
            leave, is_awaited = self._exits.pop()
            try:
                swallows = leave(*unwinding.details())
                if await swallows if is_awaited else swallows:
                    unwinding.error = None
            except BaseException as raised:
                unwinding.replace(raised)
        return unwinding.finish()

    async def aclose(self) -> None:
        await self.__aexit__(None, None, None)
