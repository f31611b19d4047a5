"""Matches names against shell patterns."""

import re
from os import fspath
from typing import Any

__all__ = ["filter", "filterfalse", "fnmatch", "fnmatchcase", "translate"]

_MAX_CACHED_PATTERNS = 4096
_matchers: dict[Any, Any] = {}


def fnmatch(name: Any, pat: Any) -> bool:
    return fnmatchcase(fspath(name), fspath(pat))


def fnmatchcase(name: Any, pat: Any) -> bool:
    return _matcher(pat)(name) is not None


def filter(names: Any, pat: Any) -> list[Any]:
    match = _matcher(fspath(pat))
    return [name for name in names if match(name)]


def filterfalse(names: Any, pat: Any) -> list[Any]:
    match = _matcher(fspath(pat))
    return [name for name in names if not match(name)]


def _matcher(pattern: Any) -> Any:
    if pattern not in _matchers:
        if len(_matchers) == _MAX_CACHED_PATTERNS:
            _matchers.clear()
        if isinstance(pattern, bytes):
            _matchers[pattern] = re.compile(
                translate(pattern.decode("latin-1")).encode("latin-1")
            ).match
        else:
            _matchers[pattern] = re.compile(translate(pattern)).match
    return _matchers[pattern]


def translate(pat: str) -> str:
    first, *runs = _runs(pat, ".")
    # A run between stars is best matched at its first chance, so the search never returns to it.
    middle = "".join(f"(?>.*?{run})" for run in runs[:-1])
    return f"(?s:{first}{middle}{'.*' + runs[-1] if runs else ''})\\z"


def _runs(pattern: str, any_character: str) -> list[str]:
    """The regular expressions for what lies before, between and after the stars."""
    runs, at = [""], 0
    while at < len(pattern):
        character = pattern[at]
        at += 1
        # A closing bracket that comes first in a set is a member.
        close = pattern.find("]", at + 1 + pattern.startswith("!", at)) if character == "[" else -1
        if close >= 0:
            runs[-1] += _character_set(pattern[at:close], any_character)
            at = close + 1
        elif character != "*":
            runs[-1] += any_character if character == "?" else re.escape(character)
        elif runs[-1] or len(runs) == 1:
            runs.append("")
    return runs


def _character_set(text: str, any_character: str) -> str:
    is_negated = text.startswith("!")
    members, at = "", int(is_negated)
    while at < len(text):
        is_range = text[at + 1 : at + 2] == "-" and at + 2 < len(text)
        ends = [text[at], text[at + 2]] if is_range else [text[at]]
        at += 3 if is_range else 1
        if ends[0] <= ends[-1]:
            members += "-".join("\\" + end if end in "\\-[]^&~|" else end for end in ends)
    if not members:
        return any_character if is_negated else "(?!)"
    return f"[{'^' * is_negated}{members}]"
