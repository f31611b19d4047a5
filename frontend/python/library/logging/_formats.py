"""Turning records into text."""

import _string
import time
from typing import Any

BASIC_FORMAT = "%(levelname)s:%(name)s:%(message)s"


class _Fields:
    """A record's attributes as a mapping."""

    def __init__(self, record: Any, defaults: Any) -> None:
        self._record, self._defaults = record, defaults or {}

    def __getitem__(self, name: str) -> Any:
        try:
            return getattr(self._record, name)
        except AttributeError:
            return self._defaults[name]


class PercentStyle:
    __module__ = "logging"
    default_format = "%(message)s"
    asctime_search = "%(asctime)"

    def __init__(self, fmt: str | None, *, defaults: Any = None) -> None:
        self._fmt, self._defaults = fmt or self.default_format, defaults

    def usesTime(self) -> bool:
        return self.asctime_search in self._fmt

    def validate(self) -> None:
        fields = [part.partition(")")[2] for part in self._fmt.split("%(")[1:]]
        if not any(it.lstrip("#0+ -123456789.*")[:1] in [*"diouxXeEfFgGcrsa%"] for it in fields):
            raise ValueError(f"Invalid format '{self._fmt}' for '%' style")

    def _fill(self, fields: Any) -> str:
        return self._fmt % fields

    def format(self, record: Any) -> str:
        try:
            return self._fill(_Fields(record, self._defaults))
        except KeyError as error:
            raise ValueError(f"Formatting field not found in record: {error}") from error


class StrFormatStyle(PercentStyle):
    __module__ = "logging"
    default_format = "{message}"
    asctime_search = "{asctime"

    def validate(self) -> None:
        try:
            names = [field[1] for field in _string.parse_format(self._fmt)]
        except ValueError as error:
            raise ValueError(f"invalid format: {error}") from None
        if not any(names):
            raise ValueError("invalid format: no fields")

    def _fill(self, fields: Any) -> str:
        return self._fmt.format_map(fields)


class StringTemplateStyle(PercentStyle):
    __module__ = "logging"
    default_format = "${message}"

    def usesTime(self) -> bool:
        return "$asctime" in self._fmt or "${asctime}" in self._fmt

    def _template(self) -> Any:
        from string import Template

        return Template(self._fmt)

    def validate(self) -> None:
        if not self._template().is_valid():
            raise ValueError("invalid format: bare '$' not allowed")
        if not self._template().get_identifiers():
            raise ValueError("invalid format: no fields")

    def _fill(self, fields: Any) -> str:
        return self._template().substitute(fields)


_STYLES = {"%": PercentStyle, "{": StrFormatStyle, "$": StringTemplateStyle}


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
        if style not in _STYLES:
            raise ValueError("Style must be one of: %,{,$")
        self._style = _STYLES[style](fmt, defaults=defaults)
        self._fmt, self.datefmt = self._style._fmt, datefmt
        if validate:
            self._style.validate()

    def usesTime(self) -> bool:
        return self._style.usesTime()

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
        return self._style.format(record)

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
