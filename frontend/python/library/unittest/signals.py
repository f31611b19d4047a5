"""Makes a first Ctrl-C end the run after the current test, and a second one end it at once."""

import _signal
from functools import wraps
from typing import Any
from weakref import ref

_SIGINT = 2
_results: list[Any] = []
_replaced: list[Any] = []


def registerResult(result: Any) -> None:
    _results.append(ref(result))


def removeResult(result: Any) -> bool:
    count = len(_results)
    _results[:] = [it for it in _results if it() is not result]
    return len(_results) < count


def _current() -> Any:
    return _signal.default_int_handler if (it := _signal.getsignal(_SIGINT)) is None else it


def installHandler() -> None:
    is_first, previous = True, _current()

    def interrupt(number: int, frame: Any) -> None:
        nonlocal is_first
        if is_first and _current() is interrupt:
            is_first = False
            for reference in _results:
                if (result := reference()) is not None:
                    result.stop()
        elif callable(previous):
            previous(number, frame)

    if not _replaced:
        _replaced.append(previous)
        _signal.signal(_SIGINT, interrupt)


def removeHandler(method: Any = None) -> Any:
    @wraps(method)
    def without_handler(*arguments: Any, **keywords: Any) -> Any:
        handler, replaced = _current(), _replaced[:]
        removeHandler()
        try:
            return method(*arguments, **keywords)
        finally:
            _replaced[:] = replaced
            _signal.signal(_SIGINT, handler)

    if method is not None:
        return without_handler
    if _replaced:
        _signal.signal(_SIGINT, _replaced.pop())
