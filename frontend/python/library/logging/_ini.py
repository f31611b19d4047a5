"""Reads the files that `fileConfig` takes: their sections, and the expressions in them."""

import os
import re
from typing import Any

# The options whose `%(name)s` is for a formatter to fill in.
_VERBATIM = "format", "datefmt", "style", "defaults"
_TOKEN = r"""r?'(?:\\.|[^'\\])*'|r?"(?:\\.|[^"\\])*"|[\w.]+|\*\*|\S"""


def read_sections(source: Any, defaults: Any, encoding: Any) -> dict[str, dict[str, str]]:
    if hasattr(source, "readline"):
        text = source.read()
    elif not os.path.exists(source):
        raise FileNotFoundError(f"{source} doesn't exist")
    else:
        with open(source, encoding=encoding) as file:
            text = file.read()
    if not text:
        raise RuntimeError(f"{source} is an empty file")
    shared = {key.lower(): str(value) for key, value in defaults.items()}
    sections = {"DEFAULT": shared}
    section, key, depth = None, "", 0
    for number, line in enumerate(text.removeprefix("\ufeff").split("\n"), 1):
        content, indent = line.strip(), len(line) - len(line.lstrip())
        if not content or content[0] in "#;":
            continue
        if section is not None and key and indent > depth:
            section[key] += "\n" + content
        elif header := re.match(r"\[(.+)\]", content):
            section, key = sections.setdefault(header[1], {}), ""
        elif section is not None and (option := re.match(r"(.+?)\s*[=:]\s*(.*)", content)):
            key, depth = option[1].lower(), indent
            section[key] = option[2]
        else:
            raise RuntimeError(f"{source} is invalid: line {number} is no option of a section")
    del sections["DEFAULT"]
    return {
        name: {
            key: value if key in _VERBATIM else _fill_in(value, shared | options)
            for key, value in (shared | options).items()
        }
        for name, options in sections.items()
    }


def _fill_in(text: str, options: dict[str, str]) -> str:
    """Replaces `%%`, and each `%(name)s` that is another option."""

    def replace(found: Any) -> str:
        name, others = (found[1] or "").lower(), options.copy()
        return (
            _fill_in(others.pop(name), others) if name in options else found[0].replace("%%", "%")
        )

    return re.sub(r"%%|%\((\w+)\)s", replace, text)


def evaluate(text: str, look_up: Any) -> Any:
    """The value of an expression made of literals, dotted names, calls, `+`, `*` and `**`."""
    tokens = re.findall(_TOKEN, text)[::-1]
    refusal = ValueError(f"cannot evaluate {text!r}: only literals, names, calls, + and * are read")

    def take(token: str) -> bool:
        return tokens[-1:] == [token] and bool(tokens.pop())

    def items(end: str, read: Any) -> list[Any]:
        found = []
        while not take(end):
            found.append(read())
            if not take(",") and tokens[-1:] != [end]:
                raise refusal
        return found

    def pair() -> tuple[Any, Any]:
        key = total()
        if not take(":"):
            raise refusal
        return key, total()

    def group() -> Any:
        """What follows an opening bracket."""
        if take(")"):
            return ()
        first = total()
        if take(","):
            return first, *items(")", total)
        if take(")"):
            return first
        raise refusal

    def atom() -> Any:
        token = tokens.pop() if tokens else "?"
        if token == "(":
            return group()
        if token in ("[", "{"):
            return items("]", total) if token == "[" else dict(items("}", pair))
        if token == "-":
            return -product()
        if len(token) > 1 and token[-1] in "'\"":
            if token[0] == "r":
                return token[2:-1]
            return token[1:-1].encode("latin-1", "backslashreplace").decode("unicode_escape")
        if token[0].isdigit():
            return float(token) if "." in token else int(token, 0)
        if token in (constants := {"True": True, "False": False, "None": None}):
            return constants[token]
        if not token[0].isidentifier():
            raise refusal
        return look_up(token)(*items(")", total)) if take("(") else look_up(token)

    def power() -> Any:
        base = atom()
        return base ** power() if take("**") else base

    def product() -> Any:
        value = power()
        while take("*"):
            value = value * power()
        return value

    def total() -> Any:
        value = product()
        while take("+"):
            value = value + product()
        return value

    tokens.insert(0, ")")
    value = group()
    if tokens:
        raise refusal
    return value
