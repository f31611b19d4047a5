"""Levels, and the record of one event."""

import os
import time
from collections.abc import Mapping
from typing import Any

CRITICAL = FATAL = 50
ERROR = 40
WARNING = WARN = 30
INFO = 20
DEBUG = 10
NOTSET = 0

_names = {50: "CRITICAL", 40: "ERROR", 30: "WARNING", 20: "INFO", 10: "DEBUG", 0: "NOTSET"}
_numbers = dict(CRITICAL=50, FATAL=50, ERROR=40, WARN=30, WARNING=30, INFO=20, DEBUG=10, NOTSET=0)
_start = time.time_ns()


def addLevelName(level: int, levelName: str) -> None:
    _names[level], _numbers[levelName] = levelName, level


def getLevelName(level: Any) -> Any:
    return _names[level] if level in _names else _numbers.get(level, f"Level {level}")


def getLevelNamesMapping() -> dict[str, int]:
    return _numbers.copy()


def level_number(level: Any) -> int:
    if isinstance(level, int):
        return level
    if not isinstance(level, str):
        raise TypeError(f"Level not an integer or a valid string: {level!r}")
    if level not in _numbers:
        raise ValueError(f"Unknown level: {level!r}")
    return _numbers[level]


class LogRecord:
    __module__ = "logging"

    def __init__(
        self,
        name: Any,
        level: Any,
        pathname: str,
        lineno: int,
        msg: Any,
        args: Any,
        exc_info: Any,
        func: str | None = None,
        sinfo: str | None = None,
        **ignored: Any,
    ) -> None:
        now = time.time_ns()
        is_mapping = args and len(args) == 1 and isinstance(args[0], Mapping) and args[0]
        self.name, self.msg, self.args = name, msg, args[0] if is_mapping else args
        self.levelname, self.levelno = getLevelName(level), level
        self.pathname = pathname
        self.filename = str(pathname).rpartition("/")[2]
        self.module = self.filename.rpartition(".")[0] or self.filename
        self.exc_info = exc_info
        self.exc_text: str | None = None
        self.stack_info, self.lineno, self.funcName = sinfo, lineno, func
        self.created, self.msecs = now / 1e9, float(now // 1_000_000 % 1000)
        self.relativeCreated = (now - _start) / 1e6
        self.thread = self.process = os.getpid()
        self.threadName, self.processName = "MainThread", "MainProcess"
        self.taskName = None

    def __repr__(self) -> str:
        return f'<LogRecord: {self.name}, {self.levelno}, {self.pathname}, {self.lineno}, "{self.msg}">'

    def getMessage(self) -> str:
        return str(self.msg) % self.args if self.args else str(self.msg)


_factory: Any = LogRecord


def getLogRecordFactory() -> Any:
    return _factory


def setLogRecordFactory(factory: Any) -> None:
    global _factory
    _factory = factory


def makeLogRecord(dict: Any) -> Any:
    record = _factory(None, None, "", 0, "", (), None, None)
    for name, value in dict.items():
        setattr(record, name, value)
    return record
