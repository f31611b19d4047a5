"""The tree of loggers."""

import sys
from types import GenericAlias
from typing import Any

from ._handlers import Filterer
from ._records import (
    CRITICAL,
    DEBUG,
    ERROR,
    INFO,
    NOTSET,
    WARNING,
    getLevelName,
    getLogRecordFactory,
    level_number,
)


class _Levels:
    """A method for each level, for loggers and their adapters."""

    def log(self, level: int, msg: Any, *args: Any, **settings: Any) -> None:
        raise NotImplementedError

    def isEnabledFor(self, level: int) -> bool:
        raise NotImplementedError

    def _submit(self, level: int, msg: Any, args: Any, settings: Any) -> None:
        self.log(level, msg, *args, **settings)

    def debug(self, msg: Any, *args: Any, **settings: Any) -> None:
        if self.isEnabledFor(DEBUG):
            self._submit(DEBUG, msg, args, settings)

    def info(self, msg: Any, *args: Any, **settings: Any) -> None:
        if self.isEnabledFor(INFO):
            self._submit(INFO, msg, args, settings)

    def warning(self, msg: Any, *args: Any, **settings: Any) -> None:
        if self.isEnabledFor(WARNING):
            self._submit(WARNING, msg, args, settings)

    def error(self, msg: Any, *args: Any, **settings: Any) -> None:
        if self.isEnabledFor(ERROR):
            self._submit(ERROR, msg, args, settings)

    def exception(self, msg: Any, *args: Any, exc_info: Any = True, **settings: Any) -> None:
        self.error(msg, *args, exc_info=exc_info, **settings)

    def critical(self, msg: Any, *args: Any, **settings: Any) -> None:
        if self.isEnabledFor(CRITICAL):
            self._submit(CRITICAL, msg, args, settings)

    warn = warning
    fatal = critical


class Manager:
    def __init__(self) -> None:
        self.loggerDict: dict[str, Any] = {}
        self.disable = NOTSET
        self.has_complained = False


class Logger(Filterer, _Levels):
    __module__ = "logging"
    manager = Manager()

    def __init__(self, name: str, level: Any = NOTSET) -> None:
        Filterer.__init__(self)
        self.name, self.level = name, level_number(level)
        self.parent: Any = None
        self.handlers: list[Any] = []
        self.propagate, self.disabled = True, False

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name} ({getLevelName(self.getEffectiveLevel())})>"

    def __reduce__(self) -> Any:
        return getLogger, (self.name,)

    @property
    def root(self) -> Any:
        return root

    def setLevel(self, level: Any) -> None:
        self.level = level_number(level)

    def getEffectiveLevel(self) -> int:
        logger = self
        while not logger.level and logger.parent is not None:
            logger = logger.parent
        return logger.level

    def isEnabledFor(self, level: int) -> bool:
        return (
            level >= self.getEffectiveLevel() and level > self.manager.disable and not self.disabled
        )

    def getChild(self, suffix: str) -> Any:
        return getLogger(suffix if self is root else f"{self.name}.{suffix}")

    def getChildren(self) -> set[Any]:
        prefix = "" if self is root else self.name
        return {
            it for name, it in self.manager.loggerDict.items() if name.rpartition(".")[0] == prefix
        }

    def log(self, level: int, msg: Any, *args: Any, **settings: Any) -> None:
        if not isinstance(level, int):
            from . import raiseExceptions

            if raiseExceptions:
                raise TypeError("level must be an integer")
        elif self.isEnabledFor(level):
            self._submit(level, msg, args, settings)

    def _submit(self, level: int, msg: Any, args: Any, settings: Any) -> None:
        self._log(level, msg, args, **settings)

    def _log(
        self,
        level: int,
        msg: Any,
        args: Any,
        exc_info: Any = None,
        extra: Any = None,
        stack_info: bool = False,
        stacklevel: int = 1,
    ) -> None:
        if isinstance(exc_info, BaseException):
            exc_info = type(exc_info), exc_info, exc_info.__traceback__
        elif exc_info and not isinstance(exc_info, tuple):
            exc_info = sys.exc_info()
        path, line, function, stack = self.findCaller(stack_info, stacklevel)
        self.handle(
            self.makeRecord(
                self.name, level, path, line, msg, args, exc_info, function, extra, stack
            )
        )

    def findCaller(
        self, stack_info: bool = False, stacklevel: int = 1
    ) -> tuple[str, int, str, Any]:
        from traceback import format_stack

        here: Any = sys._getframe()
        frame, package = here, here.f_code.co_filename.rpartition("/")[0] + "/"
        while stacklevel > 0 and frame.f_back is not None:
            frame = frame.f_back
            stacklevel -= not frame.f_code.co_filename.startswith(package)
        stack = None
        if stack_info:
            stack = "Stack (most recent call last):\n" + "".join(format_stack(frame)).rstrip("\n")
        return frame.f_code.co_filename, frame.f_lineno, frame.f_code.co_name, stack

    def makeRecord(
        self,
        name: str,
        level: int,
        fn: str,
        lno: int,
        msg: Any,
        args: Any,
        exc_info: Any,
        func: Any = None,
        extra: Any = None,
        sinfo: Any = None,
    ) -> Any:
        record = getLogRecordFactory()(name, level, fn, lno, msg, args, exc_info, func, sinfo)
        for key in extra or ():
            if key in ("message", "asctime") or hasattr(record, key):
                raise KeyError(f"Attempt to overwrite {key!r} in LogRecord")
            setattr(record, key, extra[key])
        return record

    def handle(self, record: Any) -> None:
        if verdict := not self.disabled and self.filter(record):
            self.callHandlers(verdict if hasattr(verdict, "getMessage") else record)

    def addHandler(self, hdlr: Any) -> None:
        if hdlr not in self.handlers:
            self.handlers.append(hdlr)

    def removeHandler(self, hdlr: Any) -> None:
        # A new list, since a handler may remove itself while the old one is being walked.
        self.handlers = [handler for handler in self.handlers if handler != hdlr]

    def _reachable_handlers(self) -> list[Any]:
        above = self.parent._reachable_handlers() if self.propagate and self.parent else []
        return self.handlers + above

    def hasHandlers(self) -> bool:
        return bool(self._reachable_handlers())

    def callHandlers(self, record: Any) -> None:
        for handler in self._reachable_handlers() or self._fallback():
            if record.levelno >= handler.level:
                handler.handle(record)

    def _fallback(self) -> list[Any]:
        from . import lastResort, raiseExceptions

        if not lastResort and raiseExceptions and not self.manager.has_complained:
            sys.stderr.write(f'No handlers could be found for logger "{self.name}"\n')
            self.manager.has_complained = True
        return [lastResort] if lastResort else []


class RootLogger(Logger):
    __module__ = "logging"

    def __init__(self, level: int) -> None:
        Logger.__init__(self, "root", level)


root = RootLogger(WARNING)
_logger_class: Any = Logger
# The names that some logger's name starts with.
_ancestors: set[str] = set()


def getLoggerClass() -> Any:
    return _logger_class


def setLoggerClass(klass: Any) -> None:
    global _logger_class
    if not issubclass(klass, Logger):
        raise TypeError("logger not derived from logging.Logger: " + klass.__name__)
    _logger_class = klass


def getLogger(name: str | None = None) -> Any:
    if not name or name == root.name:
        return root
    if not isinstance(name, str):
        raise TypeError("A logger name must be a string")
    known = Logger.manager.loggerDict
    if name not in known:
        logger, above = _logger_class(name), name
        while above and above not in known:
            above = above.rpartition(".")[0]
        logger.parent = known.get(above, root)
        for other in known.values() if name in _ancestors else ():
            if other.parent is logger.parent and other.name.startswith(name + "."):
                other.parent = logger
        known[name] = logger
        _ancestors.update(name[:at] for at, mark in enumerate(name) if mark == ".")
    return known[name]


class LoggerAdapter(_Levels):
    __module__ = "logging"

    def __init__(self, logger: Any, extra: Any = None, merge_extra: bool = False) -> None:
        self.logger, self.extra, self.merge_extra = logger, extra, merge_extra

    __class_getitem__: Any = classmethod(GenericAlias)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name} ({getLevelName(self.getEffectiveLevel())})>"

    @property
    def name(self) -> str:
        return self.logger.name

    @property
    def manager(self) -> Any:
        return self.logger.manager

    def process(self, msg: Any, kwargs: Any) -> tuple[Any, Any]:
        own = kwargs.get("extra") if self.merge_extra else None
        kwargs["extra"] = {**(self.extra or {}), **own} if own else self.extra
        return msg, kwargs

    def log(self, level: int, msg: Any, *args: Any, **settings: Any) -> None:
        if self.isEnabledFor(level):
            msg, settings = self.process(msg, settings)
            self.logger.log(level, msg, *args, **settings)

    def isEnabledFor(self, level: int) -> bool:
        return self.logger.isEnabledFor(level)

    def setLevel(self, level: Any) -> None:
        self.logger.setLevel(level)

    def getEffectiveLevel(self) -> int:
        return self.logger.getEffectiveLevel()

    def hasHandlers(self) -> bool:
        return self.logger.hasHandlers()
