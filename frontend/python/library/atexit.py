"""Functions that run when the program ends."""

from typing import Any

import _runtime

_callbacks: list[tuple[Any, tuple[Any, ...], dict[str, Any]]] = []


def register(func: Any, /, *args: Any, **kwargs: Any) -> Any:
    if not callable(func):
        raise TypeError("the first argument must be callable")
    _callbacks.append((func, args, kwargs))
    _runtime.at_exit(_run_exitfuncs)
    return func


def unregister(func: Any, /) -> None:
    _callbacks[:] = [entry for entry in _callbacks if entry[0] != func]


def _run_exitfuncs() -> None:
    due = _callbacks[::-1]
    _callbacks.clear()
    for func, args, kwargs in due:
        try:
            func(*args, **kwargs)
        except BaseException as error:
            _runtime.report_ignored(f"calling the atexit callback {func!r}", error)


def _clear() -> None:
    _callbacks.clear()


def _ncallbacks() -> int:
    return len(_callbacks)
