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
        return iter([self._whole(o)]) if _one_shot else self._chunks(o, "", 0, set())

    def _whole(self, o: Any) -> str:
        return _json.encode(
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

    def _chunks(self, o: Any, lead: str, level: int, under_way: set[int]) -> Iterator[str]:
        """`lead` comes first, in one chunk with a number or a string."""
        if o is None or isinstance(o, (str, int, float)):
            yield lead + self._whole(o)
            return
        if lead:
            yield lead
        if self.check_circular and id(o) in under_way:
            raise ValueError("Circular reference detected")
        under_way.add(id(o))
        step = " " * self.indent if isinstance(self.indent, int) else self.indent
        inner, outer = ["" if step is None else "\n" + step * it for it in (level + 1, level)]
        if not isinstance(o, (list, tuple, dict)):
            yield from self._chunks(self.default(o), "", level, under_way)
        elif not o:
            yield "{}" if isinstance(o, dict) else "[]"
        elif isinstance(o, dict):
            yield "{"
            before = inner
            for key, value in sorted(o.items()) if self.sort_keys else o.items():
                if key is None or isinstance(key, (int, float)):
                    key = self._whole(key)
                if isinstance(key, str):
                    yield from filter(None, (before, self._whole(key), self.key_separator))
                    yield from self._chunks(value, "", level + 1, under_way)
                    before = self.item_separator + inner
                elif not self.skipkeys:
                    kind = type(key).__name__
                    raise TypeError(f"keys must be str, int, float, bool or None, not {kind}")
            yield from filter(None, ("" if before is inner else outer, "}"))
        else:
            for at, item in enumerate(o):
                before = (self.item_separator if at else "[") + inner
                yield from self._chunks(item, before, level + 1, under_way)
            yield from filter(None, (outer, "]"))
        under_way.discard(id(o))


def encode_basestring(s: str) -> str:
    return JSONEncoder(ensure_ascii=False).encode(s)


def encode_basestring_ascii(s: str) -> str:
    return JSONEncoder().encode(s)
