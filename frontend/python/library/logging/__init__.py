"""Event logging."""

import sys
from typing import Any

from ._formats import (
    BASIC_FORMAT,
    BufferingFormatter,
    Formatter,
    PercentStyle,
    StrFormatStyle,
    StringTemplateStyle,
)
from ._handlers import (
    FileHandler,
    Filter,
    Filterer,
    Handler,
    NullHandler,
    StreamHandler,
    getHandlerByName,
    getHandlerNames,
    shutdown,
)
from ._loggers import (
    Logger,
    LoggerAdapter,
    Manager,
    RootLogger,
    getLogger,
    getLoggerClass,
    root,
    setLoggerClass,
)
from ._records import (
    CRITICAL,
    DEBUG,
    ERROR,
    FATAL,
    INFO,
    NOTSET,
    WARN,
    WARNING,
    LogRecord,
    addLevelName,
    getLevelName,
    getLevelNamesMapping,
    getLogRecordFactory,
    level_number,
    makeLogRecord,
    setLogRecordFactory,
)

# Packages use these, though they are not documented.
from ._records import _names as _levelToName
from ._records import _numbers as _nameToLevel
from ._records import level_number as _checkLevel


class _StderrHandler(StreamHandler):
    """Follows `sys.stderr` when that is replaced."""

    def emit(self, record: Any) -> None:
        self.stream = sys.stderr
        super().emit(record)


raiseExceptions = logThreads = logProcesses = logMultiprocessing = logAsyncioTasks = True
lastResort = _StderrHandler()
lastResort.level = WARNING
_shown_before: Any = None


def basicConfig(
    *,
    filename: Any = None,
    filemode: str = "a",
    format: str | None = None,
    datefmt: str | None = None,
    style: str = "%",
    level: Any = None,
    stream: Any = None,
    handlers: Any = None,
    force: bool = False,
    encoding: str | None = None,
    errors: str | None = "backslashreplace",
    **unknown: Any,
) -> None:
    for handler in root.handlers[:] if force else ():
        root.removeHandler(handler)
        handler.close()
    if root.handlers:
        return
    if handlers is not None and (stream is not None or filename is not None):
        raise ValueError("'stream' or 'filename' should not be specified together with 'handlers'")
    if stream is not None and filename is not None:
        raise ValueError("'stream' and 'filename' should not be specified together")
    if filename:
        handlers = [
            FileHandler(filename, filemode, encoding, errors=None if "b" in filemode else errors)
        ]
    usual = {"{": "{levelname}:{name}:{message}", "$": "${levelname}:${name}:${message}"}
    formatter = Formatter(
        usual.get(style, BASIC_FORMAT) if format is None else format, datefmt, style
    )
    for handler in [StreamHandler(stream)] if handlers is None else handlers:
        if handler.formatter is None:
            handler.setFormatter(formatter)
        root.addHandler(handler)
    if level is not None:
        root.setLevel(level)
    if unknown:
        raise ValueError(f"Unrecognised argument(s): {', '.join(unknown)}")


def _configured_root() -> Logger:
    if not root.handlers:
        basicConfig()
    return root


def log(level: int, msg: Any, *args: Any, **settings: Any) -> None:
    _configured_root().log(level, msg, *args, **settings)


def debug(msg: Any, *args: Any, **settings: Any) -> None:
    _configured_root().debug(msg, *args, **settings)


def info(msg: Any, *args: Any, **settings: Any) -> None:
    _configured_root().info(msg, *args, **settings)


def warning(msg: Any, *args: Any, **settings: Any) -> None:
    _configured_root().warning(msg, *args, **settings)


def error(msg: Any, *args: Any, **settings: Any) -> None:
    _configured_root().error(msg, *args, **settings)


def exception(msg: Any, *args: Any, **settings: Any) -> None:
    _configured_root().exception(msg, *args, **settings)


def critical(msg: Any, *args: Any, **settings: Any) -> None:
    _configured_root().critical(msg, *args, **settings)


warn = warning
fatal = critical


def disable(level: Any = CRITICAL) -> None:
    root.manager.disable = level_number(level)


def captureWarnings(capture: bool) -> None:
    import warnings

    def show(
        message: Any, category: Any, filename: str, lineno: int, file: Any = None, line: Any = None
    ) -> None:
        if file is not None:
            return _shown_before(message, category, filename, lineno, file, line)
        logger = getLogger("py.warnings")
        if not logger.handlers:
            logger.addHandler(NullHandler())
        logger.warning(warnings.formatwarning(message, category, filename, lineno, line))

    global _shown_before
    if capture and _shown_before is None:
        _shown_before, warnings.showwarning = warnings.showwarning, show
    elif not capture and _shown_before is not None:
        _shown_before, warnings.showwarning = None, _shown_before
