"""Filters, and the handlers that send records somewhere."""

import atexit
import os
import sys
from threading import RLock
from types import GenericAlias
from typing import Any
from weakref import ref

from ._formats import PLAIN
from ._records import NOTSET, getLevelName, level_number

# Weak references to every handler, oldest first.
_handlers: list[Any] = []


class Filter:
    __module__ = "logging"

    def __init__(self, name: str = "") -> None:
        self.name = name

    def filter(self, record: Any) -> Any:
        return not self.name or f"{record.name}.".startswith(self.name + ".")


class Filterer:
    __module__ = "logging"

    def __init__(self) -> None:
        self.filters: list[Any] = []

    def addFilter(self, filter: Any) -> None:
        if filter not in self.filters:
            self.filters.append(filter)

    def removeFilter(self, filter: Any) -> None:
        if filter in self.filters:
            self.filters.remove(filter)

    def filter(self, record: Any) -> Any:
        """The record, which a filter may have replaced, or False."""
        for each in self.filters:
            verdict = each.filter(record) if hasattr(each, "filter") else each(record)
            if not verdict:
                return False
            record = verdict if hasattr(verdict, "getMessage") else record
        return record


class Handler(Filterer):
    __module__ = "logging"

    def __init__(self, level: Any = NOTSET) -> None:
        Filterer.__init__(self)
        self.level = level_number(level)
        self.name: str | None = None
        self.formatter: Any = None
        self._closed = False
        self.createLock()
        if not _handlers:
            atexit.register(shutdown)
        _handlers.append(ref(self))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._target()}({getLevelName(self.level)})>"

    def _target(self) -> str:
        return ""

    def get_name(self) -> str | None:
        return self.name

    def set_name(self, name: str) -> None:
        self.name = name

    def createLock(self) -> None:
        self.lock = RLock()

    def acquire(self) -> None:
        if self.lock:
            self.lock.acquire()

    def release(self) -> None:
        if self.lock:
            self.lock.release()

    def setLevel(self, level: Any) -> None:
        self.level = level_number(level)

    def setFormatter(self, fmt: Any) -> None:
        self.formatter = fmt

    def format(self, record: Any) -> str:
        return (self.formatter or PLAIN).format(record)

    def handle(self, record: Any) -> Any:
        verdict = self.filter(record)
        if verdict:
            self.emit(verdict if hasattr(verdict, "getMessage") else record)
        return verdict

    def emit(self, record: Any) -> None:
        raise NotImplementedError("emit must be implemented by Handler subclasses")

    def flush(self) -> None:
        pass

    def close(self) -> None:
        self._closed = True

    def handleError(self, record: Any) -> None:
        from traceback import format_exc

        from . import raiseExceptions

        if raiseExceptions and sys.stderr:
            said = f"Message: {record.msg!r}\nArguments: {record.args}\n"
            try:
                sys.stderr.write(f"--- Logging error ---\n{format_exc()}{said}")
            except OSError:
                pass


def _open_handlers() -> list[Any]:
    return [handler for each in _handlers if (handler := each()) and not handler._closed]


def getHandlerByName(name: str) -> Any:
    return next((it for it in reversed(_open_handlers()) if it.name == name), None)


def getHandlerNames() -> frozenset[str]:
    return frozenset(handler.name for handler in _open_handlers() if handler.name)


def shutdown() -> None:
    for handler in reversed(_open_handlers()):
        try:
            if getattr(handler, "flushOnClose", True):
                handler.flush()
            handler.close()
        except OSError, ValueError:
            pass


class NullHandler(Handler):
    __module__ = "logging"

    def handle(self, record: Any) -> None:
        pass

    def emit(self, record: Any) -> None:
        pass


class StreamHandler(Handler):
    __module__ = "logging"
    terminator = "\n"

    def __init__(self, stream: Any = None) -> None:
        Handler.__init__(self)
        self.stream = sys.stderr if stream is None else stream

    __class_getitem__: Any = classmethod(GenericAlias)

    def _target(self) -> str:
        name = str(getattr(self.stream, "name", ""))
        return name and name + " "

    def setStream(self, stream: Any) -> Any:
        if stream is self.stream:
            return None
        self.flush()
        previous, self.stream = self.stream, stream
        return previous

    def flush(self) -> None:
        if hasattr(self.stream, "flush"):
            self.stream.flush()

    def emit(self, record: Any) -> None:
        try:
            self.stream.write(self.format(record) + self.terminator)
            self.flush()
        except RecursionError:
            raise
        except Exception:
            self.handleError(record)


class FileHandler(StreamHandler):
    __module__ = "logging"

    def __init__(
        self,
        filename: Any,
        mode: str = "a",
        encoding: Any = None,
        delay: bool = False,
        errors: Any = None,
    ) -> None:
        Handler.__init__(self)
        self.baseFilename = os.path.abspath(filename)
        self.mode, self.encoding, self.errors, self.delay = mode, encoding, errors, delay
        self.stream = None
        if not delay:
            self.stream = self._open()

    def _target(self) -> str:
        return f"{self.baseFilename} "

    def _open(self) -> Any:
        return open(self.baseFilename, self.mode, encoding=self.encoding, errors=self.errors)

    def emit(self, record: Any) -> None:
        # Opening a finished log again with "w" would empty it.
        if self.stream is None and not (self._closed and self.mode == "w"):
            self.stream = self._open()
        if self.stream is not None:
            StreamHandler.emit(self, record)

    def close(self) -> None:
        stream, self.stream = self.stream, None
        Handler.close(self)
        if stream is not None:
            stream.close()
