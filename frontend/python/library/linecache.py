"""Lines of source files, where those are at hand when the program runs."""

from typing import Any

cache: dict[str, list[str]] = {}


def getlines(filename: str, module_globals: Any = None) -> list[str]:
    if filename not in cache:
        try:
            with open(filename, encoding="utf-8-sig") as file:
                cache[filename] = [line.removesuffix("\n") + "\n" for line in file]
        except OSError, ValueError:
            return []
    return cache[filename]


def getline(filename: str, lineno: int, module_globals: Any = None) -> str:
    lines = getlines(filename)
    return lines[lineno - 1] if 1 <= lineno <= len(lines) else ""


def clearcache() -> None:
    cache.clear()


def checkcache(filename: str | None = None) -> None:
    cache.clear()
