"""What can be done with a path without touching the file system."""

import os
from collections.abc import Sequence
from typing import Any


def _spelling(segment: Any) -> str:
    if type(segment) is str:
        return segment
    if isinstance(segment, PurePath):
        return segment.as_posix()
    text = segment.__fspath__() if hasattr(type(segment), "__fspath__") else segment
    if not isinstance(text, str):
        wanted = "a str or an os.PathLike object where __fspath__ returns a str"
        raise TypeError(f"argument should be {wanted}, not {type(text).__name__!r}")
    return text


def _suffix_start(name: str) -> int:
    """At the last dot, unless only dots come before that."""
    dot = len(name) - 1
    while dot > 0 and name[dot] != ".":
        dot -= 1
    before = dot - 1
    while before >= 0 and name[before] == ".":
        before -= 1
    return dot if before >= 0 else len(name)


class _Parents(Sequence[Any]):
    def __init__(self, path: Any) -> None:
        self._path = path

    def __len__(self) -> int:
        return len(self._path._names)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return tuple(self[each] for each in range(len(self))[index])
        if not -len(self) <= index < len(self):
            raise IndexError(index)
        return self._path._with_names(self._path._names[: -1 - index % len(self)])

    def __iter__(self) -> Any:
        path = self._path
        while (parent := path.parent) is not path:
            yield (path := parent)

    def __repr__(self) -> str:
        return f"<{type(self._path).__name__}.parents>"


class PurePath:
    __module__ = "pathlib"
    __slots__ = ("_root", "_text", "_name", "_parts", "_order")
    parser = os.path
    _separator = "/"
    # The class, if its paths can be made without `with_segments`. A subclass inherits its base.
    _plain: Any = None

    def __new__(cls, *segments: Any, **named: Any) -> Any:
        return object.__new__(PurePosixPath if cls is PurePath else cls)

    def __init__(self, *segments: Any) -> None:
        text = ""
        for segment in segments:
            part = _spelling(segment)
            if part.startswith("/") or text in ("", "."):
                text = part
            elif part:
                text += part if text.endswith("/") else "/" + part
        root = "/" if text.startswith("/") else ""
        if "//" in text or "./" in text or text.endswith(("/", "/.")):
            # POSIX leaves the meaning of exactly two leading slashes open.
            root = "//" if root and text[1:2] == "/" != text[2:3] else root
            text = root + "/".join([name for name in text.split("/") if name and name != "."])
        self._hold(root, text)

    def _hold(self, root: str, text: str) -> None:
        self._root, self._text = root, text or "."
        # These are worked out when they are first needed.
        self._name: Any = None
        self._parts: Any = None
        self._order: Any = None

    @property
    def _names(self) -> list[str]:
        names = self._text[len(self._root) :].split(self._separator)
        return names[1:] if names[0] in ("", ".") else names

    def _name_start(self) -> int:
        if self._text == ".":
            return 1
        return max(self._text.rfind(self._separator) + 1, len(self._root))

    def with_segments(self, *segments: Any) -> Any:
        return type(self)(*segments)

    def _spelt(self, text: str) -> Any:
        """The path with the same root whose text, which needs no tidying, is this."""
        if type(self) is not self._plain:
            return self.with_segments(text)
        path = object.__new__(type(self))
        path._hold(self._root, text)
        return path

    def _with_names(self, names: list[str]) -> Any:
        return self._spelt(self._root + "/".join(names))

    def _as_path(self, other: Any) -> Any:
        return other if isinstance(other, PurePath) else self.with_segments(other)

    def _is_peer(self, other: Any) -> bool:
        return isinstance(other, PurePath) and other._separator == self._separator

    def _folded(self) -> Any:
        """The root and the names, as they are compared."""
        return self._root, self._names

    def __str__(self) -> str:
        return self._text

    def __fspath__(self) -> str:
        return self._text

    def as_posix(self) -> str:
        return self._text

    def __bytes__(self) -> bytes:
        return os.fsencode(self._text)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.as_posix()!r})"

    def __reduce__(self) -> Any:
        return type(self), (self._text,)

    def __hash__(self) -> int:
        return hash(self._text)

    def __eq__(self, other: Any) -> bool:
        return self._text == other._text if self._is_peer(other) else NotImplemented

    def _key(self) -> Any:
        """Paths go by their names in turn, so a slash comes before every other character."""
        if self._order is None:
            self._order = self._text.replace("/", "\0")
        return self._order

    def __lt__(self, other: Any) -> bool:
        return self._key() < other._key() if self._is_peer(other) else NotImplemented

    def __le__(self, other: Any) -> bool:
        return self._key() <= other._key() if self._is_peer(other) else NotImplemented

    def __gt__(self, other: Any) -> bool:
        return self._key() > other._key() if self._is_peer(other) else NotImplemented

    def __ge__(self, other: Any) -> bool:
        return self._key() >= other._key() if self._is_peer(other) else NotImplemented

    def joinpath(self, *segments: Any) -> Any:
        if type(self) is not self._plain or not segments:
            return self.with_segments(self, *segments)
        path = self
        for segment in segments:
            path = path._child(segment)
        return path

    def _child(self, segment: Any) -> Any:
        if type(segment) is str and type(self) is self._plain and "/" not in segment:
            text = self._text
            if segment != "" and segment != "." and text != "." and text[-1] != "/":
                path = self._spelt(f"{text}/{segment}")
                path._name = segment
                return path
        return self.with_segments(self, segment)

    def __truediv__(self, segment: Any) -> Any:
        try:
            return self._child(segment)
        except TypeError:
            return NotImplemented

    def __rtruediv__(self, segment: Any) -> Any:
        try:
            return self.with_segments(segment, self)
        except TypeError:
            return NotImplemented

    @property
    def drive(self) -> str:
        return ""

    @property
    def root(self) -> str:
        return self._root

    anchor = root

    @property
    def parts(self) -> tuple[str, ...]:
        if self._parts is None:
            self._parts = (self._root, *self._names) if self._root else tuple(self._names)
        return self._parts

    @property
    def parent(self) -> Any:
        start = self._name_start()
        if start == len(self._text):
            return self
        return self._spelt(self._text[: max(start - 1, len(self._root))])

    @property
    def parents(self) -> _Parents:
        return _Parents(self)

    @property
    def name(self) -> str:
        if self._name is None:
            self._name = self._text[self._name_start() :]
        return self._name

    @property
    def suffixes(self) -> list[str]:
        return ["." + suffix for suffix in self.name.lstrip(".").split(".")[1:]]

    @property
    def suffix(self) -> str:
        name = self.name
        return name[_suffix_start(name) :]

    @property
    def stem(self) -> str:
        name = self.name
        return name[: _suffix_start(name)]

    def with_name(self, name: str) -> Any:
        if not name or "/" in name or self._separator in name or name == ".":
            raise ValueError(f"Invalid name {name!r}")
        start = self._name_start()
        if start == len(self._text):
            raise ValueError(f"{self!r} has an empty name")
        return self._spelt(self._text[:start] + name)

    def with_stem(self, stem: str) -> Any:
        if self.suffix and not stem:
            raise ValueError(f"{self!r} has a non-empty suffix")
        return self.with_name(stem + self.suffix)

    def with_suffix(self, suffix: str) -> Any:
        if not (stem := self.stem):
            raise ValueError(f"{self!r} has an empty name")
        if suffix and not suffix.startswith("."):
            raise ValueError(f"Invalid suffix {suffix!r}")
        return self.with_name(stem + suffix)

    def is_absolute(self) -> bool:
        return bool(self._root)

    def is_reserved(self) -> bool:
        return False

    def is_relative_to(self, other: Any) -> bool:
        (root, names), (base, start) = self._folded(), self._as_path(other)._folded()
        return root == base and names[: len(start)] == start

    def relative_to(self, other: Any, *, walk_up: bool = False) -> Any:
        other = self._as_path(other)
        if not walk_up and not self.is_relative_to(other):
            raise ValueError(f"{self._text!r} is not in the subpath of {other._text!r}")
        (root, names), (base, start) = self._folded(), other._folded()
        shared = len(os.path.commonprefix([names, start]))
        if ".." in start[shared if root == base else 0 :]:
            raise ValueError(f"'..' segment in {other._text!r} cannot be walked")
        if root != base:
            raise ValueError(f"{self._text!r} and {other._text!r} have different anchors")
        return self.with_segments(
            "/".join([".."] * (len(other._names) - shared) + self._names[shared:])
        )

    def as_uri(self) -> str:
        if not self._root:
            raise ValueError("relative paths can't be expressed as file URIs")
        safe = (
            chr(it) if chr(it).isalnum() and it < 128 or it in b"/_.-~" else f"%{it:02X}"
            for it in os.fsencode(self.as_posix())
        )
        return "file://" + "".join(safe)

    def full_match(self, pattern: Any, *, case_sensitive: bool | None = None) -> bool:
        return _matches(self, self._as_path(pattern), case_sensitive, recursive=True)

    def match(self, path_pattern: Any, *, case_sensitive: bool | None = None) -> bool:
        pattern = self._as_path(path_pattern)
        if not pattern.parts:
            raise ValueError("empty pattern")
        tail = self if pattern._root else self.with_segments(*self.parts[-len(pattern.parts) :])
        return _matches(tail, pattern, case_sensitive, recursive=False)


def _matches(
    path: PurePath, pattern: PurePath, case_sensitive: bool | None, recursive: bool
) -> bool:
    import re
    from glob import translate

    text, wanted = (each.as_posix() if each.parts else "" for each in (path, pattern))
    ignores_case = path._separator != "/" if case_sensitive is None else not case_sensitive
    regex = translate(wanted, recursive=recursive, include_hidden=True)
    return re.match("(?i)" * ignores_case + regex, text) is not None


class PurePosixPath(PurePath):
    __module__ = "pathlib"
    __slots__ = ()


PurePosixPath._plain = PurePosixPath
