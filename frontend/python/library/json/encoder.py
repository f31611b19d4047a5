"""Writing JSON."""

import _json
from collections.abc import Iterator
from typing import Any


def refuse(value: Any) -> Any:
    raise TypeError(f"Object of type {type(value).__name__} is not JSON serializable")


class JSONEncoder:
    item_separator = ", "
    key_separator = ": "

    def __init__(
        self,
        *,
        skipkeys: bool = False,
        ensure_ascii: bool = True,
        check_circular: bool = True,
        allow_nan: bool = True,
        sort_keys: bool = False,
        indent: int | str | None = None,
        separators: tuple[str, str] | None = None,
        default: Any = None,
    ) -> None:
        self.skipkeys, self.ensure_ascii, self.allow_nan = skipkeys, ensure_ascii, allow_nan
        self.check_circular, self.sort_keys, self.indent = check_circular, sort_keys, indent
        if separators is not None:
            self.item_separator, self.key_separator = separators
        elif indent is not None:
            self.item_separator = ","
        if default is not None:
            self.default = default  # type: ignore[method-assign]

    def default(self, o: Any) -> Any:
        return refuse(o)

    def encode(self, o: Any) -> str:
        return "".join(self.iterencode(o, _one_shot=True))

    def iterencode(self, o: Any, _one_shot: bool = False) -> Iterator[str]:
        yield _json.encode(
            o,
            self.default,
            self.indent,
            self.item_separator,
            self.key_separator,
            self.sort_keys,
            self.skipkeys,
            self.ensure_ascii,
            self.allow_nan,
            self.check_circular,
        )


def encode_basestring(s: str) -> str:
    return JSONEncoder(ensure_ascii=False).encode(s)


def encode_basestring_ascii(s: str) -> str:
    return JSONEncoder().encode(s)
