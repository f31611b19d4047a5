"""Tracebacks as text. Like the report of an uncaught exception, they show no source lines."""

import linecache
import sys
from itertools import groupby
from typing import Any

import _runtime

_UNSET: Any = object()
_MOST_REPEATS = 3


def _limit(limit: int | None) -> int | None:
    if limit is None and (most := getattr(sys, "tracebacklimit", None)) is not None:
        return max(most, 0)
    return limit


class FrameSummary:
    def __init__(
        self,
        filename: str,
        lineno: int | None,
        name: str,
        *,
        lookup_line: bool = True,
        locals: Any = None,
        line: str | None = None,
        end_lineno: int | None = None,
        colno: int | None = None,
        end_colno: int | None = None,
    ) -> None:
        self.filename, self.lineno, self.name, self._line = filename, lineno, name, line
        self.end_lineno = lineno if end_lineno is None else end_lineno
        self.colno, self.end_colno = colno, end_colno
        self.locals = {name: repr(value) for name, value in locals.items()} if locals else None

    @property
    def line(self) -> str | None:
        if self._line is not None or self.lineno is None:
            return self._line and self._line.strip()
        return linecache.getline(self.filename, self.lineno).strip()

    def __iter__(self) -> Any:
        return iter((self.filename, self.lineno, self.name, self.line))

    def __getitem__(self, index: Any) -> Any:
        return tuple(self)[index]

    def __len__(self) -> int:
        return 4

    def __eq__(self, other: Any) -> Any:
        return isinstance(other, (FrameSummary, tuple)) and tuple(self) == tuple(other)

    def __repr__(self) -> str:
        return f"<FrameSummary file {self.filename}, line {self.lineno} in {self.name}>"


class StackSummary(list[FrameSummary]):
    @classmethod
    def extract(cls, frame_gen: Any, *, limit: int | None = None, **options: Any) -> Any:
        frames, limit = list(frame_gen), _limit(limit)
        if limit is not None:
            frames = frames[:limit] if limit >= 0 else frames[limit:]
        places = [(frame.f_code, lineno) for frame, lineno in frames]
        return cls(FrameSummary(code.co_filename, line, code.co_name) for code, line in places)

    @classmethod
    def from_list(cls, a_list: Any) -> Any:
        return cls(
            item if isinstance(item, FrameSummary) else FrameSummary(*item[:3], line=item[3])
            for item in a_list
        )

    def format_frame_summary(self, frame_summary: FrameSummary) -> str:
        frame = frame_summary
        text = f'  File "{frame.filename}", line {frame.lineno}, in {frame.name}\n'
        details = [frame.line] if frame._line else []
        details += [f"{name} = {value}" for name, value in sorted((frame.locals or {}).items())]
        return text + "".join([f"    {detail}\n" for detail in details])

    def format(self) -> list[str]:
        pieces = []
        for text, group in groupby(filter(None, map(self.format_frame_summary, self))):
            more = len(list(group)) - _MOST_REPEATS
            pieces += [text] * (_MOST_REPEATS + min(more, 0))
            if more > 0:
                pieces.append(f"  [Previous line repeated {more} more time{'s' * (more > 1)}]\n")
        return pieces


def walk_tb(tb: Any) -> Any:
    while tb is not None:
        yield tb.tb_frame, tb.tb_lineno
        tb = tb.tb_next


def walk_stack(f: Any) -> Any:
    frames = []
    f = f or sys._getframe(1)
    while f is not None:
        frames.append((f, f.f_lineno))
        f = f.f_back
    return iter(frames)


def extract_tb(tb: Any, limit: int | None = None) -> StackSummary:
    return StackSummary.extract(walk_tb(tb), limit=limit)


def extract_stack(f: Any = None, limit: int | None = None) -> StackSummary:
    return StackSummary(StackSummary.extract(walk_stack(f or sys._getframe(1)), limit=limit)[::-1])


def format_list(extracted_list: Any) -> list[str]:
    return StackSummary.from_list(extracted_list).format()


def format_tb(tb: Any, limit: int | None = None) -> list[str]:
    return extract_tb(tb, limit).format()


def format_stack(f: Any = None, limit: int | None = None) -> list[str]:
    return extract_stack(f or sys._getframe(1), limit).format()


def _print(pieces: Any, file: Any) -> None:
    print("".join(pieces), end="", file=sys.stderr if file is None else file)


def print_list(extracted_list: Any, file: Any = None) -> None:
    _print(format_list(extracted_list), file)


def print_tb(tb: Any, limit: int | None = None, file: Any = None) -> None:
    _print(format_tb(tb, limit), file)


def print_stack(f: Any = None, limit: int | None = None, file: Any = None) -> None:
    _print(format_stack(f or sys._getframe(1), limit), file)


def clear_frames(tb: Any) -> None:
    """A traceback holds no variables, so there are none to clear."""


def format_exception(
    exc: Any, /, value: Any = _UNSET, tb: Any = _UNSET, limit: int | None = None, chain: bool = True
) -> list[str]:
    if (value is _UNSET) != (tb is _UNSET):
        raise ValueError("Both or neither of value and tb must be given")
    error = exc if value is _UNSET else value
    if error is None:
        return ["NoneType: None\n"]
    if not isinstance(error, BaseException):
        raise TypeError(f"Exception expected for value, {type(error).__name__} found")
    own = error.__traceback__
    try:
        error.__traceback__ = own if tb is _UNSET else tb
        return _runtime.describe_exception(error, _limit(limit), chain)
    finally:
        error.__traceback__ = own


def format_exception_only(
    exc: Any, /, value: Any = _UNSET, *, show_group: bool = False
) -> list[str]:
    error = exc if value is _UNSET else value
    lines = ["NoneType: None\n"] if error is None else _runtime.describe_headline(error)
    for member in error.exceptions if show_group and isinstance(error, BaseExceptionGroup) else ():
        lines += ["   " + line for line in format_exception_only(member, show_group=True)]
    return lines


def format_exc(limit: int | None = None, chain: bool = True) -> str:
    return "".join(format_exception(sys.exception(), limit=limit, chain=chain))


def print_exception(
    exc: Any,
    /,
    value: Any = _UNSET,
    tb: Any = _UNSET,
    limit: int | None = None,
    file: Any = None,
    chain: bool = True,
) -> None:
    _print(format_exception(exc, value, tb, limit, chain), file)


def print_exc(limit: int | None = None, file: Any = None, chain: bool = True) -> None:
    print_exception(sys.exception(), limit=limit, file=file, chain=chain)


def print_last(limit: int | None = None, file: Any = None, chain: bool = True) -> None:
    if (last := getattr(sys, "last_exc", None)) is None:
        raise ValueError("no last exception")
    print_exception(last, limit=limit, file=file, chain=chain)


class TracebackException:
    def __init__(
        self,
        exc_type: Any,
        exc_value: Any,
        exc_traceback: Any,
        *,
        limit: Any = None,
        **options: Any,
    ) -> None:
        self.exc_type = exc_type
        self.stack = extract_tb(exc_traceback, limit)
        self._details = exc_value, exc_traceback, limit

    @classmethod
    def from_exception(cls, exc: Any, **options: Any) -> Any:
        return cls(type(exc), exc, exc.__traceback__, **options)

    def _linked(self, error: Any) -> Any:
        return None if error is None else self.from_exception(error, limit=self._details[2])

    __cause__ = property(lambda self: self._linked(self._details[0].__cause__))
    __context__ = property(lambda self: self._linked(self._details[0].__context__))
    __suppress_context__ = property(lambda self: self._details[0].__suppress_context__)

    __notes__ = property(lambda self: getattr(self._details[0], "__notes__", None))

    @property
    def exceptions(self) -> Any:
        error = self._details[0]
        return (
            [*map(self._linked, error.exceptions)]
            if isinstance(error, BaseExceptionGroup)
            else None
        )

    def __getattr__(self, name: str) -> Any:
        """The place and the message of a `SyntaxError`."""
        if name not in ("filename", "lineno", "end_lineno", "text", "offset", "end_offset", "msg"):
            raise AttributeError(f"'TracebackException' object has no attribute {name!r}")
        value = getattr(self._details[0], name)
        return str(value) if name.endswith("lineno") and value is not None else value

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, TracebackException):
            return NotImplemented
        return list(self.format()) == list(other.format())

    @property
    def exc_type_str(self) -> str:
        module, name = self.exc_type.__module__, self.exc_type.__qualname__
        return name if module in ("__main__", "builtins") else f"{module}.{name}"

    def __str__(self) -> str:
        return str(self._details[0])

    def format(self, *, chain: bool = True) -> Any:
        return iter(format_exception(self.exc_type, *self._details, chain))

    def format_exception_only(self, **options: Any) -> Any:
        return iter(format_exception_only(self._details[0], **options))

    def print(self, *, file: Any = None, chain: bool = True) -> None:
        _print(self.format(chain=chain), file)
