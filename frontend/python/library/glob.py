"""Finds the paths that match shell patterns."""

import os
from fnmatch import _matcher, _runs
from typing import Any

__all__ = ["escape", "glob", "iglob", "translate"]


def glob(
    pathname: Any,
    *,
    root_dir: Any = None,
    dir_fd: int | None = None,
    recursive: bool = False,
    include_hidden: bool = False,
) -> list[Any]:
    return list(
        iglob(
            pathname,
            root_dir=root_dir,
            dir_fd=dir_fd,
            recursive=recursive,
            include_hidden=include_hidden,
        )
    )


def iglob(
    pathname: Any,
    *,
    root_dir: Any = None,
    dir_fd: int | None = None,
    recursive: bool = False,
    include_hidden: bool = False,
) -> Any:
    pattern = os.fsdecode(pathname)
    base = os.path.join(
        "" if dir_fd is None else f"/proc/self/fd/{dir_fd}", os.fsdecode(root_dir or "")
    )
    relative = pattern.lstrip("/")
    root = pattern[: len(pattern) - len(relative)]
    search = _Search("" if root else base, recursive, include_hidden, follow_links=True)
    found = filter(None, search.below(root, relative.split("/")))
    return map(os.fsencode, found) if isinstance(pathname, bytes) else found


class _Search:
    """Gives paths relative to `base`. Those of folders being searched are empty or end in a slash."""

    def __init__(
        self, base: str, recursive: bool, hidden: bool, follow_links: bool, fold_case: bool = False
    ) -> None:
        self.base, self.recursive, self.hidden = os.path.join(base, ""), recursive, hidden
        self.follow_links, self.fold_case = follow_links, fold_case

    def below(self, folder: str, parts: list[str]) -> Any:
        part, rest = parts[0], parts[1:]
        if part == "**" and self.recursive:
            while rest[:1] == ["**"]:
                rest = rest[1:]
            if os.path.isdir(self.base + folder or "."):
                yield from self.below(folder, rest) if rest else [folder]
                yield from self._descend(folder, rest)
            return
        if has_magic(part) or self.fold_case and part.strip("."):
            match = _matcher(part.lower() if self.fold_case else part)
            entries = self._entries(folder, part.startswith("."))
            names = [
                it.name for it in entries if match(it.name.lower() if self.fold_case else it.name)
            ]
        else:
            names = [part] if rest or os.path.lexists(self.base + folder + part or ".") else []
        for name in names:
            if rest:
                yield from self.below(f"{folder}{name}/", rest)
            else:
                yield folder + name

    def _descend(self, folder: str, rest: list[str]) -> Any:
        for entry in self._entries(folder, False):
            path = folder + entry.name
            if not rest:
                yield path
            try:
                is_folder = entry.is_dir(follow_symlinks=self.follow_links)
            except OSError:
                continue
            if is_folder:
                yield from self.below(path + "/", rest) if rest else ()
                yield from self._descend(path + "/", rest)

    def _entries(self, folder: str, wants_hidden: bool) -> list[Any]:
        try:
            with os.scandir(self.base + folder or ".") as entries:
                return [it for it in entries if self.hidden or wants_hidden or it.name[0] != "."]
        except OSError:
            return []


def has_magic(pattern: Any) -> bool:
    text = os.fsdecode(pattern)
    return "*" in text or "?" in text or "[" in text


def escape(pathname: Any) -> Any:
    text = "".join(f"[{it}]" if it in "*?[" else it for it in os.fsdecode(pathname))
    return os.fsencode(text) if isinstance(pathname, bytes) else text


def translate(
    pat: str, *, recursive: bool = False, include_hidden: bool = False, seps: Any = None
) -> str:
    from re import escape

    separators = "".join(map(escape, seps or "/"))
    slash = f"[{separators}]" if len(seps or "/") > 1 else separators
    other = f"[^{separators}]"
    name = f"{other}+" if include_hidden else f"[^{separators}.]{other}*"
    for separator in seps or "":
        pat = pat.replace(separator, "\0")
    parts, text = pat.split("\0" if seps else "/"), ""
    for index, part in enumerate(parts):
        is_last = index == len(parts) - 1
        if part == "**" and recursive:
            folders = f"(?:.+{slash})?" if include_hidden else f"(?:{name}{slash})*"
            if is_last:
                text += ".*" if include_hidden else f"{folders}(?:{name})?"
            elif parts[index + 1] != "**":
                text += folders
            continue
        if part != "*" and part[:1] in ("*", "?") and not include_hidden:
            text += r"(?!\.)"
        text += name if part == "*" else f"{other}*".join(_runs(part, other))
        text += "" if is_last else slash
    return f"(?s:{text})\\z"
