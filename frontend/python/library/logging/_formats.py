"""Turning records into text."""

import time
from typing import Any

BASIC_FORMAT = "%(levelname)s:%(name)s:%(message)s"

# For each style: its default format, then what starts a field.
STYLES = {"%": ("%(message)s", "%("), "{": ("{message}", "{"), "$": ("${message}", "$")}


class _Fields:
    """A record's attributes as a mapping."""

    def __init__(self, record: Any, defaults: Any) -> None:
        self._record, self._defaults = record, defaults or {}

    def __getitem__(self, name: str) -> Any:
        try:
            return getattr(self._record, name)
        except AttributeError:
            return self._defaults[name]


class Formatter:
    __module__ = "logging"
    converter: Any = staticmethod(time.localtime)
    default_time_format = "%Y-%m-%d %H:%M:%S"
    default_msec_format: str | None = "%s,%03d"

    def __init__(
        self,
        fmt: str | None = None,
        datefmt: str | None = None,
        style: str = "%",
        validate: bool = True,
        *,
        defaults: Any = None,
    ) -> None:
        if style not in STYLES:
            raise ValueError("Style must be one of: %,{,$")
        self._fmt, self.datefmt = fmt or STYLES[style][0], datefmt
        self._style, self._defaults = style, defaults
        if validate and STYLES[style][1] not in self._fmt:
            is_percent = style == "%"
            raise ValueError(
                f"Invalid format '{fmt}' for '%' style"
                if is_percent
                else "invalid format: no fields"
            )

    def usesTime(self) -> bool:
        return "asctime" in self._fmt

    def formatTime(self, record: Any, datefmt: str | None = None) -> str:
        text = time.strftime(datefmt or self.default_time_format, self.converter(record.created))
        if datefmt or not self.default_msec_format:
            return text
        return self.default_msec_format % (text, record.msecs)

    def formatException(self, ei: Any) -> str:
        from traceback import format_exception

        return "".join(format_exception(ei[0], ei[1], ei[2])).removesuffix("\n")

    def formatStack(self, stack_info: str) -> str:
        return stack_info

    def formatMessage(self, record: Any) -> str:
        fields: Any = _Fields(record, self._defaults)
        try:
            if self._style == "$":
                from string import Template

                return Template(self._fmt).substitute(fields)
            return self._fmt % fields if self._style == "%" else self._fmt.format_map(fields)
        except KeyError as error:
            raise ValueError(f"Formatting field not found in record: {error}") from error

    def format(self, record: Any) -> str:
        record.message = record.getMessage()
        if self.usesTime():
            record.asctime = self.formatTime(record, self.datefmt)
        text = self.formatMessage(record)
        if record.exc_info and not record.exc_text:
            record.exc_text = self.formatException(record.exc_info)
        for detail in record.exc_text, record.stack_info and self.formatStack(record.stack_info):
            if detail:
                text = text.removesuffix("\n") + "\n" + detail
        return text


PLAIN = Formatter()


class BufferingFormatter:
    __module__ = "logging"

    def __init__(self, linefmt: Any = None) -> None:
        self.linefmt = linefmt or PLAIN

    def formatHeader(self, records: Any) -> str:
        return ""

    def formatFooter(self, records: Any) -> str:
        return ""

    def format(self, records: Any) -> str:
        if not records:
            return ""
        lines = "".join(map(self.linefmt.format, records))
        return self.formatHeader(records) + lines + self.formatFooter(records)
