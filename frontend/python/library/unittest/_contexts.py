"""Assertions about what a block of code raises, warns of or logs."""

from typing import Any


class _Expectation:
    base: Any
    description: str

    def __init__(self, case: Any, expected: Any, regex: Any) -> None:
        self.case, self.expected, self.regex = case, expected, regex
        self.msg, self.culprit = None, ""

    def use(self, method: str, call: Any, named: dict[str, Any]) -> Any:
        """Checks the call if there is one, or else is the context manager."""
        kinds = self.expected if isinstance(self.expected, tuple) else [self.expected]
        if not all(isinstance(kind, type) and issubclass(kind, self.base) for kind in kinds):
            raise TypeError(f"{method}() arg 1 must be {self.description}")
        if not call:
            self.msg = named.pop("msg", None)
            for name in named:
                raise TypeError(f"{name!r} is an invalid keyword argument for this function")
            return self
        self.culprit = f" by {getattr(call[0], '__name__', call[0])}"
        with self:
            call[0](*call[1:], **named)

    def __enter__(self) -> Any:
        return self

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> Any:
        raise NotImplementedError

    def _first_match(self, candidates: list[Any], verb: str) -> Any:
        for candidate in candidates:
            if self.regex is None or self.regex.search(str(candidate)):
                return candidate
        if candidates:
            self.case._refuse(self.msg, f'"{self.regex.pattern}" does not match "{candidates[0]}"')
        name = getattr(self.expected, "__name__", self.expected)
        self.case._refuse(self.msg, f"{name} not {verb}{self.culprit}")


class Raises(_Expectation):
    base, description = BaseException, "an exception type or tuple of exception types"

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> bool:
        if kind is not None and not issubclass(kind, self.expected):
            return False
        self.exception = self._first_match(
            [] if kind is None else [error.with_traceback(None)], "raised"
        )
        return True


class Warns(_Expectation):
    base, description = Warning, "a warning type or tuple of warning types"

    def __enter__(self) -> Any:
        from warnings import catch_warnings, simplefilter

        self._catcher = catch_warnings(record=True)
        self.warnings = self._catcher.__enter__()
        simplefilter("always", self.expected)
        return self

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> None:
        self._catcher.__exit__(kind, error, traceback)
        if kind is None:
            given = {
                it.message: it for it in self.warnings if isinstance(it.message, self.expected)
            }
            self.warning = self._first_match(list(given), "triggered")
            self.filename, self.lineno = given[self.warning].filename, given[self.warning].lineno


class Logs:
    """While its block runs, this is the logger's only handler."""

    def __init__(self, case: Any, logger: Any, level: Any, wanted: bool) -> None:
        from logging import INFO, Logger, getLogger, level_number

        self.case, self.wanted, self.level = case, wanted, level_number(level or INFO)
        self.logger = logger if isinstance(logger, Logger) else getLogger(logger)
        self.records: list[Any] = []
        self.output: list[str] = []

    def handle(self, record: Any) -> None:
        from logging import BASIC_FORMAT, Formatter

        self.records.append(record)
        self.output.append(Formatter(BASIC_FORMAT).format(record))

    def __enter__(self) -> Any:
        logger: Any = self.logger
        self._saved = logger.handlers, logger.level, logger.propagate
        logger.handlers, logger.level, logger.propagate = [self], self.level, False
        return self if self.wanted else None

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> None:
        from logging import getLevelName

        logger = self.logger
        logger.handlers, logger.level, logger.propagate = self._saved
        if kind is None and self.wanted and not self.records:
            level = getLevelName(self.level)
            self.case.fail(f"no logs of level {level} or higher triggered on {logger.name}")
        if kind is None and not self.wanted and self.records:
            self.case.fail(f"Unexpected logs found: {self.output!r}")
