"""Splitting and quoting words as the shell does."""

from typing import Any

__all__ = ["split", "quote", "join"]


def quote(s: str) -> str:
    if s and not isinstance(s, str):
        raise TypeError(f"expected string object, got {type(s).__name__!r}")
    if s and s.isascii() and all(it.isalnum() or it in "_@%+=:,./-" for it in s):
        return s
    return "'" + (s or "").replace("'", "'\"'\"'") + "'"


def join(split_command: Any) -> str:
    return " ".join(map(quote, split_command))


def split(s: str, comments: bool = False, posix: bool = True) -> list[str]:
    """Outside POSIX mode quotes are kept, and count only at the start of a word."""
    words: list[str] = []
    word: str | None = None
    characters = iter(s)
    for character in characters:
        if character in " \t\r\n" or character == "#" and comments:
            if character == "#":
                any(skipped == "\n" for skipped in characters)
            if word is not None and (posix or character != "#"):
                words.append(word)
                word = None
        elif character in "'\"" and posix:
            word = (word or "") + _quoted(characters, character, escapes=character == '"')
        elif character in "'\"" and word is None:
            words.append(character + _quoted(characters, character, escapes=False) + character)
        else:
            word = (word or "") + (
                _escaped(characters) if character == "\\" and posix else character
            )
    return words if word is None else [*words, word]


def _escaped(characters: Any) -> str:
    if character := next(characters, ""):
        return character
    raise ValueError("No escaped character")


def _quoted(characters: Any, mark: str, escapes: bool) -> str:
    text = ""
    for character in characters:
        if character == mark:
            return text
        if character == "\\" and escapes:
            character = _escaped(characters)
            text += "" if character in '\\"' else "\\"
        text += character
    raise ValueError("No closing quotation")
