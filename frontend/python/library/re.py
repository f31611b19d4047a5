"""Regular expressions."""

from collections.abc import Iterator
from typing import Any

import _re
from _re import Match, Pattern, escape, purge

_FLAG_NAMES = {
    256: "ASCII",
    2: "IGNORECASE",
    4: "LOCALE",
    32: "UNICODE",
    8: "MULTILINE",
    16: "DOTALL",
    64: "VERBOSE",
    128: "DEBUG",
}
_made_flags: dict[int, Any] = {}


class _FlagClass(type):
    @property
    def __members__(cls) -> dict[str, Any]:
        members = {"NOFLAG": cls(0)}
        for flag, name in _FLAG_NAMES.items():
            letter = {"DOTALL": "S", "VERBOSE": "X", "DEBUG": name}.get(name, name[0])
            members[name] = members[letter] = cls(flag)
        return members

    def __getitem__(cls, name: str) -> Any:
        return cls.__members__[name]

    def __iter__(cls) -> Iterator[Any]:
        return map(cls, _FLAG_NAMES)

    def __len__(cls) -> int:
        return len(_FLAG_NAMES)

    def __repr__(cls) -> str:
        return "<flag 'RegexFlag'>"


class RegexFlag(int, metaclass=_FlagClass):
    """A set of flags. It acts as an `enum.IntFlag` does, without the cost of that module."""

    def __new__(cls, value: int) -> RegexFlag:
        if value not in _made_flags:
            _made_flags[value] = int.__new__(cls, value)
        return _made_flags[value]

    @property
    def value(self) -> int:
        return int(self)

    @property
    def name(self) -> str | None:
        return "|".join(_FLAG_NAMES[flag] for flag in self) or (None if self else "NOFLAG")

    def __len__(self) -> int:
        return self.bit_count()

    def __iter__(self) -> Iterator[RegexFlag]:
        return iter([RegexFlag(flag) for flag in _FLAG_NAMES if flag & int(self)])

    def __contains__(self, other: int) -> bool:
        return self & other == other

    def __or__(self, other: int) -> RegexFlag:
        return RegexFlag(int(self) | int(other))

    def __and__(self, other: int) -> RegexFlag:
        return RegexFlag(int(self) & int(other))

    def __xor__(self, other: int) -> RegexFlag:
        return RegexFlag(int(self) ^ int(other))

    def __invert__(self) -> RegexFlag:
        return RegexFlag(511 & ~int(self))

    __ror__ = __or__
    __rand__ = __and__
    __rxor__ = __xor__

    def __repr__(self) -> str:
        names = ["re." + _FLAG_NAMES[flag] for flag in self]
        if rest := int(self) & ~sum(_FLAG_NAMES):
            names.append(hex(rest))
        return "|".join(names) or "re.NOFLAG"


NOFLAG = RegexFlag(0)
IGNORECASE = RegexFlag(2)
LOCALE = RegexFlag(4)
MULTILINE = RegexFlag(8)
DOTALL = RegexFlag(16)
UNICODE = RegexFlag(32)
VERBOSE = RegexFlag(64)
DEBUG = RegexFlag(128)
ASCII = RegexFlag(256)
I = IGNORECASE  # noqa: E741
L = LOCALE
M = MULTILINE
S = DOTALL
U = UNICODE
X = VERBOSE
A = ASCII
RegexFlag.NOFLAG = NOFLAG
RegexFlag.IGNORECASE = IGNORECASE
RegexFlag.LOCALE = LOCALE
RegexFlag.MULTILINE = MULTILINE
RegexFlag.DOTALL = DOTALL
RegexFlag.UNICODE = UNICODE
RegexFlag.VERBOSE = VERBOSE
RegexFlag.DEBUG = DEBUG
RegexFlag.ASCII = ASCII
RegexFlag.A = A
RegexFlag.I = I
RegexFlag.L = L
RegexFlag.M = M
RegexFlag.S = S
RegexFlag.U = U
RegexFlag.X = X


class PatternError(Exception):
    def __init__(self, msg: str, pattern: Any = None, pos: int | None = None) -> None:
        self.msg, self.pattern, self.pos = msg, pattern, pos
        self.lineno = self.colno = None
        if pattern is not None and pos is not None:
            newline = "\n" if isinstance(pattern, str) else b"\n"
            lines = pattern[:pos].split(newline)
            self.lineno, self.colno = len(lines), len(lines[-1]) + 1
            place = f" (line {self.lineno}, column {self.colno})" if newline in pattern else ""
            msg = f"{msg} at position {pos}{place}"
        super().__init__(msg)


error = PatternError
_re.set_error_class(PatternError)


def compile(pattern: Any, flags: int = 0) -> Pattern:
    return _re.compile(pattern, flags)


def match(pattern: Any, string: Any, flags: int = 0) -> Match | None:
    return _re.compile(pattern, flags).match(string)


def fullmatch(pattern: Any, string: Any, flags: int = 0) -> Match | None:
    return _re.compile(pattern, flags).fullmatch(string)


def search(pattern: Any, string: Any, flags: int = 0) -> Match | None:
    return _re.compile(pattern, flags).search(string)


def findall(pattern: Any, string: Any, flags: int = 0) -> list[Any]:
    return _re.compile(pattern, flags).findall(string)


def finditer(pattern: Any, string: Any, flags: int = 0) -> Iterator[Match]:
    return _re.compile(pattern, flags).finditer(string)


def split(pattern: Any, string: Any, maxsplit: int = 0, flags: int = 0) -> list[Any]:
    return _re.compile(pattern, flags).split(string, maxsplit)


def sub(pattern: Any, repl: Any, string: Any, count: int = 0, flags: int = 0) -> Any:
    return _re.compile(pattern, flags).sub(repl, string, count)


def subn(pattern: Any, repl: Any, string: Any, count: int = 0, flags: int = 0) -> tuple[Any, int]:
    return _re.compile(pattern, flags).subn(repl, string, count)


class Scanner:
    def __init__(self, lexicon: list[tuple[Any, Any]], flags: int = 0) -> None:
        self.lexicon = lexicon
        self.match: Any = None
        self._rules = [(compile(phrase, flags), action) for phrase, action in lexicon]

    def scan(self, string: Any) -> tuple[list[Any], Any]:
        tokens: list[Any] = []
        position = 0
        while True:
            attempts = ((rule.match(string, position), action) for rule, action in self._rules)
            self.match, action = next((pair for pair in attempts if pair[0]), (None, None))
            if self.match is None or self.match.end() == position:
                return tokens, string[position:]
            token = action(self, self.match[0]) if callable(action) else action
            if token is not None:
                tokens.append(token)
            position = self.match.end()


__all__ = [
    "match",
    "fullmatch",
    "search",
    "sub",
    "subn",
    "split",
    "findall",
    "finditer",
    "compile",
    "purge",
    "escape",
    "error",
    "Pattern",
    "Match",
    "A",
    "I",
    "L",
    "M",
    "S",
    "X",
    "U",
    "ASCII",
    "IGNORECASE",
    "LOCALE",
    "MULTILINE",
    "DOTALL",
    "VERBOSE",
    "UNICODE",
    "NOFLAG",
    "RegexFlag",
    "PatternError",
]
