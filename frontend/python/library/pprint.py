"""Printing nested data across lines."""

import sys
from typing import Any

__all__ = ["pprint", "pformat", "isreadable", "isrecursive", "saferepr", "PrettyPrinter", "pp"]


class PrettyPrinter:
    def __init__(
        self,
        indent: int = 1,
        width: int = 80,
        depth: int | None = None,
        stream: Any = None,
        *,
        compact: bool = False,
        sort_dicts: bool = True,
        underscore_numbers: bool = False,
    ) -> None:
        self._indent, self._width, self._depth = int(indent), int(width), depth
        if self._indent < 0:
            raise ValueError("indent must be >= 0")
        if depth is not None and depth <= 0:
            raise ValueError("depth must be > 0")
        if not self._width:
            raise ValueError("width must be != 0")
        self._stream = sys.stdout if stream is None else stream
        self._compact = compact
        self._sort_dicts = sort_dicts
        self._underscore_numbers = underscore_numbers

    def pprint(self, object: Any) -> None:
        if self._stream is not None:
            self._stream.write(self.pformat(object) + "\n")

    def pformat(self, object: Any) -> str:
        return _Layout(self).show(object, 0, 0)

    def isrecursive(self, object: Any) -> bool:
        return self.format(object, {}, 0, 0)[2]

    def isreadable(self, object: Any) -> bool:
        _, is_readable, is_recursive = self.format(object, {}, 0, 0)
        return is_readable and not is_recursive

    def format(
        self, object: Any, context: Any, maxlevels: Any, level: int
    ) -> tuple[str, bool, bool]:
        """The object on one line, whether that reads back, and whether the object holds itself."""
        if type(object) in (str, float, bool) or object is None:
            return repr(object), True, False
        kind = _kind(object)
        if kind == "int" and self._underscore_numbers:
            return f"{object:_d}", True, False
        if kind not in _BRACKETS or not object:
            text = repr(object)
            return text, bool(text) and not text.startswith("<"), False
        opening, closing = _brackets(kind, object)
        if maxlevels and level >= maxlevels:
            return opening + "..." + closing, False, id(object) in context
        if id(object) in context:
            return _recursion(object), False, True
        context[id(object)] = 1
        members = (
            [part for pair in self._pairs(object) for part in pair] if kind == "dict" else object
        )
        shown = [self.format(member, context, maxlevels, level + 1) for member in members]
        del context[id(object)]
        texts = [part[0] for part in shown]
        if kind == "dict":
            texts = [f"{key}: {value}" for key, value in zip(texts[::2], texts[1::2])]
        text = opening + ", ".join(texts) + closing
        return text, all([part[1] for part in shown]), any([part[2] for part in shown])

    def _pairs(self, mapping: Any) -> list[Any]:
        pairs = list(mapping.items())
        if self._sort_dicts:
            pairs.sort(key=lambda pair: _Ordered(pair[0]))
        return pairs


_BRACKETS = {"dict": "{}", "list": "[]", "tuple": "()"}


def _brackets(kind: str, container: Any) -> tuple[str, str]:
    opening, closing = _BRACKETS[kind][0], _BRACKETS[kind][1]
    return opening, ",)" if kind == "tuple" and len(container) == 1 else closing


def _kind(value: Any) -> str:
    """The name of the standard class whose `__repr__` the value uses, or nothing."""
    method: Any = type(value).__repr__
    for owner in reversed(type(value).__mro__):
        if owner.__module__ in ("builtins", "collections", "types") and owner.__repr__ == method:
            return owner.__name__
    return ""


def _recursion(value: Any) -> str:
    return f"<Recursion on {type(value).__name__} with id={id(value)}>"


class _Ordered:
    """A sort key under which values that have no order go by their classes."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __lt__(self, other: Any) -> Any:
        left, right = self.value, other.value
        try:
            return left < right
        except TypeError:
            return (str(type(left)), id(left)) < (str(type(right)), id(right))


class _Layout:
    """Its methods take the column that a text starts in, and how much must fit after its end."""

    def __init__(self, printer: PrettyPrinter) -> None:
        self.printer = printer
        self.open: dict[int, int] = {}
        self.level = 0

    def flat(self, value: Any) -> str:
        return self.printer.format(value, dict(self.open), self.printer._depth, self.level)[0]

    def show(self, value: Any, column: int, after: int) -> str:
        if id(value) in self.open:
            return _recursion(value)
        text = self.flat(value)
        if column + len(text) + after <= self.printer._width:
            return text
        self.open[id(value)] = 1
        self.level += 1
        text = self.spread(value, column, after) or text
        self.level -= 1
        del self.open[id(value)]
        return text

    def unwrapped(self, value: Any, column: int, after: int) -> str:
        self.level -= 1
        text = self.show(value, column, after)
        self.level += 1
        return text

    def spread(self, value: Any, column: int, after: int) -> str:
        """The value over several lines, or nothing if it has no such form."""
        kind, name = _kind(value), type(value).__name__
        inside = column + len(name) + 1
        line_break = ",\n" + " " * inside
        if kind == "str":
            return self.text(value, column, after)
        if kind == "bytes":
            return self.binary(value, column, after, self.level == 1)
        if kind == "bytearray":
            return f"bytearray({self.binary(bytes(value), column + 10, after + 1, False)})"
        if kind in ("list", "tuple"):
            opening, closing = _brackets(kind, value)
            return opening + self.items(value, column, after + len(closing)) + closing
        if kind == "dict":
            return "{" + self.pairs(self.printer._pairs(value), column, after + 1) + "}"
        if kind in ("UserDict", "UserList", "UserString"):
            return self.unwrapped(value.data, column, after)
        if kind == "mappingproxy":
            return f"{name}({self.show(value.copy(), inside, after + 1)})"
        if kind == "SimpleNamespace":
            name = "namespace" if name == kind else name
            return self.fields(name, list(vars(value).items()), column, after)
        if kind == "ChainMap":
            limits = [1] * (len(value.maps) - 1) + [after + 1]
            maps = [self.show(part, inside, limit) for part, limit in zip(value.maps, limits)]
            return f"{name}({line_break.join(maps)})"
        if kind not in ("set", "frozenset", "OrderedDict", "defaultdict", "Counter", "deque"):
            return self.record(value, column, after)
        if not value:
            return ""
        if kind == "OrderedDict":
            return f"{name}({self.show(list(value.items()), inside, after + 1)})"
        if kind == "defaultdict":
            contents = self.pairs(self.printer._pairs(value), inside, after + 2)
            return f"{name}({self.flat(value.default_factory)}{line_break}{{{contents}}})"
        if kind == "Counter":
            return f"{name}({{{self.pairs(value.most_common(), inside, after + 2)}}})"
        if kind == "deque" and value.maxlen is None:
            return f"{name}([{self.items(value, inside, after + 2)}])"
        if kind == "deque":
            return f"{name}([{self.items(value, inside, 2)}]{line_break}maxlen={value.maxlen})"
        members = sorted(value, key=_Ordered)
        if type(value) is set:
            return "{" + self.items(members, column, after + 1) + "}"
        return f"{name}({{{self.items(members, inside, after + 2)}}})"

    def record(self, value: Any, column: int, after: int) -> str:
        """A data class is spread only if its `repr` is the one made for it."""
        fields = getattr(type(value), "__dataclass_fields__", {})
        names = [name for name, field in fields.items() if field.repr and hasattr(value, name)]
        head = f"{type(value).__qualname__}("
        names = [name for name in names if f"{name}=" in repr(value)]
        if not names or not repr(value).startswith(f"{head}{names[0]}="):
            return ""
        named = [(name, getattr(value, name)) for name in names]
        return self.fields(type(value).__name__, named, column, after)

    def fields(self, name: str, fields: list[Any], column: int, after: int) -> str:
        column += len(name) + 1
        texts = []
        for count, (field, value) in enumerate(fields, 1):
            limit = after if count == len(fields) else 1
            is_open = id(value) in self.open
            texts.append(
                f"{field}={'...' if is_open else self.show(value, column + len(field) + 1, limit)}"
            )
        return name + "(" + (",\n" + " " * column).join(texts) + ")"

    def pairs(self, pairs: list[Any], column: int, after: int) -> str:
        column += self.printer._indent
        texts = []
        for count, (key, value) in enumerate(pairs, 1):
            label = self.flat(key) + ": "
            texts.append(
                label + self.show(value, column + len(label), after if count == len(pairs) else 1)
            )
        return " " * (self.printer._indent - 1) + (",\n" + " " * column).join(texts)

    def items(self, items: Any, column: int, after: int) -> str:
        column += self.printer._indent
        lines: list[str] = []
        can_share = False
        for count, item in enumerate(items, 1):
            is_last = count == len(items)
            if self.printer._compact:
                text = self.flat(item)
                room = self.printer._width - column - 1 - (after if is_last else 0)
                if can_share and len(lines[-1]) + 2 + len(text) <= room:
                    lines[-1] += ", " + text
                    continue
                can_share = len(text) <= room
                if can_share:
                    lines.append(text)
                    continue
            lines.append(self.show(item, column, after if is_last else 1))
        return " " * (self.printer._indent - 1) + (",\n" + " " * column).join(lines)

    def text(self, text: str, column: int, after: int) -> str:
        """Breaks a string at its line ends, and then after spaces."""
        margin = int(self.level == 1)
        lines = text.splitlines(True)
        parts: list[str] = []
        for count, line in enumerate(lines, 1):
            limit = after + margin if count == len(lines) else 0
            parts += self.pack(_words(line), column + margin, limit)
        return self.adjacent(parts, column, bool(margin)) if len(parts) > 1 else repr(text)

    def binary(self, data: bytes, column: int, after: int, is_enclosed: bool) -> str:
        if len(data) <= 4:
            return repr(data)
        groups = [data[start : start + 4] for start in range(0, len(data), 4)]
        limit = after + is_enclosed if len(data) % 4 else 0
        return self.adjacent(self.pack(groups, column + is_enclosed, limit), column, is_enclosed)

    def pack(self, pieces: list[Any], column: int, after: int) -> list[Any]:
        """Joins pieces for as long as the result's `repr` fits on a line."""
        parts = pieces[:1]
        for count, piece in enumerate(pieces[1:], 2):
            room = self.printer._width - column - (after if count == len(pieces) else 0)
            if len(repr(parts[-1] + piece)) <= room:
                parts[-1] += piece
            else:
                parts.append(piece)
        return parts

    def adjacent(self, parts: list[Any], column: int, is_enclosed: bool) -> str:
        text = ("\n" + " " * (column + is_enclosed)).join([repr(part) for part in parts])
        return f"({text})" if is_enclosed else text


def _words(line: str) -> list[str]:
    """Each word with the white space after it."""
    starts = [at for at in range(1, len(line)) if line[at - 1].isspace() and not line[at].isspace()]
    return [line[start:end] for start, end in zip([0, *starts], [*starts, len(line)])]


def pprint(
    object: Any,
    stream: Any = None,
    indent: int = 1,
    width: int = 80,
    depth: int | None = None,
    **options: bool,
) -> None:
    PrettyPrinter(indent, width, depth, stream, **options).pprint(object)


def pformat(
    object: Any, indent: int = 1, width: int = 80, depth: int | None = None, **options: bool
) -> str:
    return PrettyPrinter(indent, width, depth, **options).pformat(object)


def pp(object: Any, *args: Any, sort_dicts: bool = False, **kwargs: Any) -> None:
    pprint(object, *args, sort_dicts=sort_dicts, **kwargs)


def saferepr(object: Any) -> str:
    return PrettyPrinter().format(object, {}, None, 0)[0]


def isreadable(object: Any) -> bool:
    return PrettyPrinter().isreadable(object)


def isrecursive(object: Any) -> bool:
    return PrettyPrinter().isrecursive(object)
