"""Reading JSON."""

import _json
from typing import Any


class JSONDecodeError(ValueError):
    def __init__(self, msg: str, doc: str, pos: int) -> None:
        self.msg, self.doc, self.pos = msg, doc, pos
        self.lineno, self.colno = doc.count("\n", 0, pos) + 1, pos - doc.rfind("\n", 0, pos)
        super().__init__(f"{msg}: line {self.lineno} column {self.colno} (char {pos})")

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.msg, self.doc, self.pos)


class JSONDecoder:
    def __init__(
        self,
        *,
        object_hook: Any = None,
        parse_float: Any = None,
        parse_int: Any = None,
        parse_constant: Any = None,
        strict: bool = True,
        object_pairs_hook: Any = None,
    ) -> None:
        self.object_hook, self.object_pairs_hook = object_hook, object_pairs_hook
        self.parse_float, self.parse_int = parse_float or float, parse_int or int
        self.parse_constant, self.strict = parse_constant, strict

    def decode(self, s: str) -> Any:
        start = len(s) - len(s.lstrip(" \t\n\r"))
        value, end = self.raw_decode(s, idx=start)
        if extra := s[end:].lstrip(" \t\n\r"):
            raise JSONDecodeError("Extra data", s, len(s) - len(extra))
        return value

    def raw_decode(self, s: str, idx: int = 0) -> tuple[Any, int]:
        return _json.decode_with(
            JSONDecodeError,
            s,
            idx,
            self.strict,
            self.object_hook,
            self.object_pairs_hook,
            None if self.parse_float is float else self.parse_float,
            None if self.parse_int is int else self.parse_int,
            self.parse_constant,
        )


def scanstring(s: str, end: int, strict: bool = True) -> tuple[str, int]:
    return JSONDecoder(strict=strict).raw_decode(s, end - 1)
