"""Constants of characters, and simple templates."""

import _string
import re
from collections.abc import Iterator
from typing import Any

ascii_lowercase = "abcdefghijklmnopqrstuvwxyz"
ascii_uppercase = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
ascii_letters = ascii_lowercase + ascii_uppercase
digits = "0123456789"
hexdigits = "0123456789abcdefABCDEF"
octdigits = "01234567"
punctuation = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"
whitespace = " \t\n\r\v\f"
printable = digits + ascii_letters + punctuation + whitespace


def capwords(s: str, sep: str | None = None) -> str:
    return (sep or " ").join([word.capitalize() for word in s.split(sep)])


class _Pattern:
    """Compiles a class's pattern when it is first needed."""

    def __init__(self, source: str | None = None) -> None:
        self._source = source

    def __get__(self, instance: Any, owner: Any) -> Any:
        mark, braced = re.escape(owner.delimiter), owner.braceidpattern or owner.idpattern
        choices = f"(?P<escaped>{mark})|(?P<named>{owner.idpattern})|{{(?P<braced>{braced})}}"
        source = self._source or f"{mark}(?:{choices}|(?P<invalid>))"
        owner.pattern = re.compile(source, (owner.flags or 0) | 64)
        return owner.pattern


class Template:
    delimiter = "$"
    idpattern = "(?a:[_a-z][_a-z0-9]*)"
    braceidpattern: str | None = None
    flags = 2
    pattern: Any = _Pattern()

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if not hasattr(given := cls.__dict__.get("pattern"), "sub"):
            cls.pattern = _Pattern(given)

    def __init__(self, template: str) -> None:
        self.template = template

    def _fill(self, mapping: Any, keywords: dict[str, Any], is_safe: bool) -> str:
        def replace(found: Any) -> str:
            name = found["named"] or found["braced"]
            if name is not None:
                try:
                    return str(
                        keywords[name] if name in keywords or mapping is None else mapping[name]
                    )
                except KeyError:
                    if not is_safe:
                        raise
            elif found["escaped"] is not None:
                return self.delimiter
            elif not is_safe:
                lines = self.template[: found.start("invalid")].splitlines(keepends=True) or [" "]
                raise ValueError(
                    f"Invalid placeholder in string: line {len(lines)}, col {len(lines[-1])}"
                )
            return found[0]

        return self.pattern.sub(replace, self.template)

    def substitute(self, mapping: Any = None, /, **keywords: Any) -> str:
        return self._fill(mapping, keywords, False)

    def safe_substitute(self, mapping: Any = None, /, **keywords: Any) -> str:
        return self._fill(mapping, keywords, True)

    def is_valid(self) -> bool:
        return all(found["invalid"] is None for found in self.pattern.finditer(self.template))

    def get_identifiers(self) -> list[str]:
        names = [
            found["named"] or found["braced"] for found in self.pattern.finditer(self.template)
        ]
        return [name for name in dict.fromkeys(names) if name is not None]


class Formatter:
    def format(self, format_string: str, /, *args: Any, **kwargs: Any) -> str:
        return self.vformat(format_string, args, kwargs)

    def vformat(self, format_string: str, args: Any, kwargs: Any) -> str:
        used: set[int | str] = set()
        # Whether each field so far that has no name was numbered automatically.
        numbering: list[bool] = []

        def render(template: str, depth: int) -> str:
            if depth > 2:
                raise ValueError("Max string recursion exceeded")
            pieces = []
            for literal, name, specification, conversion in self.parse(template):
                pieces.append(literal)
                if name is None:
                    continue
                first = _string.split_field_name(name)[0]
                if first == "" or isinstance(first, int):
                    numbering.append(first == "")
                    if numbering[0] != numbering[-1]:
                        ways = ["manual field specification", "automatic field numbering"]
                        raise ValueError(
                            f"cannot switch from {ways[numbering[0]]} to {ways[first == '']}"
                        )
                value, key = self.get_field(
                    f"{len(numbering) - 1}{name}" if first == "" else name, args, kwargs
                )
                used.add(key)
                value = self.convert_field(value, conversion)
                pieces.append(self.format_field(value, render(specification, depth + 1)))
            return "".join(pieces)

        text = render(format_string, 0)
        self.check_unused_args(used, args, kwargs)
        return text

    def parse(self, format_string: str) -> Iterator[tuple[str, Any, Any, Any]]:
        return iter(_string.parse_format(format_string))

    def get_field(self, field_name: str, args: Any, kwargs: Any) -> tuple[Any, Any]:
        key, steps = _string.split_field_name(field_name)
        value = self.get_value(key, args, kwargs)
        for is_attribute, step in steps:
            value = getattr(value, step) if is_attribute else value[step]
        return value, key

    def get_value(self, key: int | str, args: Any, kwargs: Any) -> Any:
        return args[key] if isinstance(key, int) else kwargs[key]

    def check_unused_args(self, used_args: set[int | str], args: Any, kwargs: Any) -> None:
        pass

    def format_field(self, value: Any, format_spec: str) -> str:
        return format(value, format_spec)

    def convert_field(self, value: Any, conversion: str | None) -> Any:
        if conversion is None:
            return value
        if conversion not in ("s", "r", "a"):
            raise ValueError(f"Unknown conversion specifier {conversion}")
        return (
            str(value) if conversion == "s" else repr(value) if conversion == "r" else ascii(value)
        )
