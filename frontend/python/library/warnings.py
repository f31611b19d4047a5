"""Warnings, and the filters that decide what becomes of them."""

import re
import sys
from functools import wraps
from typing import Any

import _os

_ACTIONS = ("error", "ignore", "always", "all", "default", "module", "once")

filters: list[Any] = [
    ("default", None, DeprecationWarning, "__main__", 0),
    ("ignore", None, DeprecationWarning, None, 0),
    ("ignore", None, PendingDeprecationWarning, None, 0),
    ("ignore", None, ImportWarning, None, 0),
    ("ignore", None, ResourceWarning, None, 0),
]
defaultaction = "default"
# What has been shown since the filters last changed.
_shown: set[Any] = set()
# The lists of the `catch_warnings(record=True)` blocks that are open, each with the
# `showwarning` that it stands in for.
_logs: list[Any] = []


class WarningMessage:
    def __init__(
        self,
        message: Any,
        category: Any,
        filename: str,
        lineno: int,
        file: Any = None,
        line: Any = None,
        source: Any = None,
    ) -> None:
        self.message = message
        self.category = category
        self.filename = filename
        self.lineno = lineno
        self.file = file
        self.line = line
        self.source = source

    def __str__(self) -> str:
        return (
            f"{{message : {self.message!r}, category : {self.category.__name__!r}, "
            f"filename : {self.filename!r}, lineno : {self.lineno}, line : {self.line!r}}}"
        )


def formatwarning(message: Any, category: Any, filename: str, lineno: int, line: Any = None) -> str:
    text = f"{filename}:{lineno}: {category.__name__}: {message}\n"
    return f"{text}  {line.strip()}\n" if line else text


def showwarning(
    message: Any, category: Any, filename: str, lineno: int, file: Any = None, line: Any = None
) -> None:
    file = sys.stderr if file is None else file
    if file is not None:
        file.write(formatwarning(message, category, filename, lineno, line))


def _add_filter(entry: tuple[Any, ...], append: bool) -> None:
    if entry[0] not in _ACTIONS:
        raise ValueError(f"invalid action: {entry[0]!r}")
    if not isinstance(entry[4], int):
        raise TypeError("lineno must be an int")
    if entry[4] < 0:
        raise ValueError("lineno must be an int >= 0")
    if entry in filters and not append:
        filters.remove(entry)
    if entry not in filters:
        filters.insert(len(filters) if append else 0, entry)
    _shown.clear()


def simplefilter(
    action: str, category: Any = Warning, lineno: int = 0, append: bool = False
) -> None:
    _add_filter((action, None, category, None, lineno), append)


def filterwarnings(
    action: str,
    message: str = "",
    category: Any = Warning,
    module: str = "",
    lineno: int = 0,
    append: bool = False,
) -> None:
    if not (isinstance(category, type) and issubclass(category, Warning)):
        raise TypeError("category must be a Warning subclass")
    text = re.compile(message, re.IGNORECASE) if message else None
    _add_filter((action, text, category, re.compile(module) if module else None, lineno), append)


def resetwarnings() -> None:
    filters.clear()
    _shown.clear()


class _Prefix:
    """Stands for a pattern in a filter from the environment, which needs no regular expression."""

    def __init__(self, text: str) -> None:
        self.pattern = text

    def match(self, text: str) -> bool:
        return text.lower().startswith(self.pattern.lower())


def _obey(setting: str) -> None:
    action, message, name, module, line = [it.strip() for it in (setting + "::::").split(":")[:5]]
    actions = [it for it in ("default", *_ACTIONS) if it.startswith(action)]
    categories = [
        it for it in (Warning, *Warning.__subclasses__()) if it.__name__ == (name or "Warning")
    ]
    if actions and categories and (line or "0").isdecimal():
        text = _Prefix(message) if message else None
        _add_filter((actions[0], text, categories[0], module or None, int(line or 0)), False)
    else:
        print(f"Invalid -W option ignored: {setting!r}", file=sys.stderr)


for _setting in filter(None, _os.environment().get("PYTHONWARNINGS", "").split(",")):
    _obey(_setting)


def _matches(pattern: Any, text: str) -> Any:
    return pattern is None or (pattern == text if isinstance(pattern, str) else pattern.match(text))


def warn_explicit(
    message: Any,
    category: Any,
    filename: str,
    lineno: int,
    module: str | None = None,
    registry: Any = None,
    module_globals: Any = None,
    source: Any = None,
) -> None:
    module = filename.removesuffix(".py") if module is None else module
    warning = message if isinstance(message, Warning) else category(message)
    text, category, action = str(warning), type(warning), defaultaction
    for choice, pattern, base, place, line in filters:
        is_kind = issubclass(category, base) and _matches(pattern, text)
        if is_kind and _matches(place, module) and line in (0, lineno):
            action = choice
            break
    if action == "error":
        raise warning
    if action == "ignore":
        return
    scope: Any = () if action == "once" else None
    if registry is not None and action in ("module", "default"):
        scope = id(registry), module, lineno if action == "default" else 0
    if (text, category, scope) in _shown:
        return
    if scope is not None:
        _shown.add((text, category, scope))
    if _logs and showwarning is _logs[-1][1]:
        _logs[-1][0].append(WarningMessage(warning, category, filename, lineno, source=source))
    else:
        showwarning(warning, category, filename, lineno, None, None)


def warn(
    message: Any,
    category: Any = None,
    stacklevel: int = 1,
    source: Any = None,
    *,
    skip_file_prefixes: tuple[str, ...] = (),
) -> None:
    category = type(message) if isinstance(message, Warning) else category or UserWarning
    if not (isinstance(category, type) and issubclass(category, Warning)):
        raise TypeError(f"category must be a Warning subclass, not '{type(category).__name__}'")
    frame: Any = sys._getframe(1)
    for _ in range(max(stacklevel, 2 if skip_file_prefixes else 1) - 1):
        frame = frame and frame.f_back
        while frame and frame.f_code.co_filename.startswith(skip_file_prefixes):
            frame = frame.f_back
    if frame is None:
        warn_explicit(message, category, "<sys>", 0, "sys", _shown, source=source)
    else:
        file, module = frame.f_code.co_filename, frame.f_globals.get("__name__")
        warn_explicit(message, category, file, frame.f_lineno, module, _shown, None, source)


class catch_warnings:
    def __init__(
        self,
        *,
        record: bool = False,
        module: Any = None,
        action: str | None = None,
        category: Any = Warning,
        lineno: int = 0,
        append: bool = False,
    ) -> None:
        self._log: Any = [] if record else None
        self._filter: Any = action and (action, category, lineno, append)
        self._saved: Any = None

    def __enter__(self) -> Any:
        global filters
        if self._saved is not None:
            raise RuntimeError(f"Cannot enter {self!r} twice")
        self._saved, filters = (filters, showwarning, _logs[:]), filters[:]
        _shown.clear()
        if self._filter:
            simplefilter(*self._filter)
        if self._log is not None:
            _logs.append((self._log, showwarning))
        return self._log

    def __exit__(self, *details: Any) -> None:
        global filters, showwarning
        if self._saved is None:
            raise RuntimeError(f"Cannot exit {self!r} without entering first")
        filters, showwarning, _logs[:] = self._saved
        _shown.clear()


class deprecated:
    def __init__(
        self, message: str, /, *, category: Any = DeprecationWarning, stacklevel: int = 1
    ) -> None:
        if not isinstance(message, str):
            raise TypeError(
                f"Expected an object of type str for 'message', not {type(message).__name__!r}"
            )
        self.message = message
        self.category = category
        self.stacklevel = stacklevel

    def _warn(self) -> None:
        warn(self.message, self.category, self.stacklevel + 2)

    def _mark_class(self, marked: Any) -> None:
        new, hook = marked.__new__, marked.__dict__.get("__init_subclass__")

        def __new__(cls: Any, /, *args: Any, **kwargs: Any) -> Any:
            if cls is marked:
                self._warn()
            return new(cls) if new is object.__new__ else new(cls, *args, **kwargs)

        def __init_subclass__(cls: Any, **kwargs: Any) -> None:
            self._warn()
            (hook.__get__(None, cls) if hook else super(marked, cls).__init_subclass__)(**kwargs)

        marked.__new__ = staticmethod(__new__)
        marked.__init_subclass__ = classmethod(__init_subclass__)

    def __call__(self, arg: Any, /) -> Any:
        if self.category is not None and not callable(arg):
            raise TypeError(
                "@deprecated decorator with non-None category must be applied to "
                f"a class or callable, not {arg!r}"
            )
        arg.__deprecated__ = self.message
        if self.category is None:
            return arg
        if isinstance(arg, type):
            self._mark_class(arg)
            return arg

        @wraps(arg)
        def wrapper(*args: Any, **kwargs: Any) -> Any:
            self._warn()
            return arg(*args, **kwargs)

        return wrapper
