"""Listing, walking, making and removing directories."""

import os
from stat import S_IFDIR, S_IFLNK, S_IFMT, S_IFREG
from types import GenericAlias
from typing import Any, Callable, Iterator

import _os


def _entries(path: Any, is_detailed: bool = True) -> list[Any]:
    """Names, or each with its kind and inode."""
    if isinstance(path, int):
        return _os.entries(path, ".", is_detailed)
    return _os.entries(None, "." if path is None else path, is_detailed)


def listdir(path: Any = None) -> list[Any]:
    return _entries(path, False)


class DirEntry:
    __module__ = "posix"

    def __init__(self, start: int | None, prefix: Any, entry: tuple[Any, int, int]) -> None:
        name, kind, inode = entry
        self.name = name
        self._start, self.path = start, prefix + name
        # A directory lists the top bits of each mode, or 0 if it does not know them.
        self._listed_kind = kind << 12
        self._inode = inode
        self._statuses: Any = None

    def __fspath__(self) -> Any:
        return self.path

    def __repr__(self) -> str:
        return f"<DirEntry {self.name!r}>"

    __class_getitem__: Any = classmethod(GenericAlias)

    def inode(self) -> int:
        return self._inode

    def stat(self, *, follow_symlinks: bool = True) -> Any:
        follows, self._statuses = bool(follow_symlinks), self._statuses or {}
        if follows not in self._statuses:
            self._statuses[follows] = os.stat(
                self.path, dir_fd=self._start, follow_symlinks=follows
            )
        return self._statuses[follows]

    def _kind(self, follows: bool) -> int:
        if self._listed_kind and not (follows and self._listed_kind == S_IFLNK):
            return self._listed_kind
        try:
            return S_IFMT(self.stat(follow_symlinks=follows).st_mode)
        except FileNotFoundError:
            return 0

    def is_dir(self, *, follow_symlinks: bool = True) -> bool:
        return self._kind(follow_symlinks) == S_IFDIR

    def is_file(self, *, follow_symlinks: bool = True) -> bool:
        return self._kind(follow_symlinks) == S_IFREG

    def is_symlink(self) -> bool:
        return self._kind(False) == S_IFLNK

    def is_junction(self) -> bool:
        return False


class ScandirIterator:
    def __init__(self, folder: Any) -> None:
        self._start = folder if isinstance(folder, int) else None
        self._prefix = "" if isinstance(folder, int) else os.path.join(folder, folder[:0])
        self._rest = _entries(folder)[::-1]

    def __iter__(self) -> ScandirIterator:
        return self

    def __next__(self) -> DirEntry:
        if not self._rest:
            raise StopIteration
        return DirEntry(self._start, self._prefix, self._rest.pop())

    def __enter__(self) -> ScandirIterator:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._rest = []


def scandir(path: Any = None) -> ScandirIterator:
    if isinstance(path, int):
        return ScandirIterator(path)
    return ScandirIterator("." if path is None else _os.fspath(path))


def _leads_to_folder(entry: DirEntry) -> bool:
    try:
        return entry.is_dir()
    except OSError:
        return False


def walk(
    top: Any,
    topdown: bool = True,
    onerror: Callable[[OSError], object] | None = None,
    followlinks: bool = False,
) -> Iterator[tuple[Any, list[Any], list[Any]]]:
    # Folders to read, and with their listings those to give once all below them have been.
    agenda: list[tuple[Any, Any]] = [(_os.fspath(top), None)]
    while agenda:
        folder, listing = agenda.pop()
        if listing is not None:
            yield listing
            continue
        folders: list[Any] = []
        files: list[Any] = []
        try:
            for entry in scandir(folder):
                (folders if _leads_to_folder(entry) else files).append(entry.name)
        except OSError as error:
            if onerror is not None:
                onerror(error)
            continue
        if topdown:
            yield folder, folders, files
        else:
            agenda.append((folder, (folder, folders, files)))
        below = [os.path.join(folder, name) for name in reversed(folders)]
        agenda += [(path, None) for path in below if followlinks or not os.path.islink(path)]


def fwalk(
    top: Any = ".",
    topdown: bool = True,
    onerror: Any = None,
    *,
    follow_symlinks: bool = False,
    dir_fd: int | None = None,
) -> Iterator[tuple[Any, list[Any], list[Any], int]]:
    flags = os.O_RDONLY | os.O_DIRECTORY | (0 if follow_symlinks else os.O_NOFOLLOW)

    def visit(start: Any, name: Any, path: Any) -> Iterator[Any]:
        try:
            descriptor = os.open(name, flags, dir_fd=start)
        except NotADirectoryError:
            return
        except OSError as error:
            if path is top:
                raise
            if onerror is not None:
                onerror(error)
            return
        try:
            folders: list[Any] = []
            files: list[Any] = []
            for entry in scandir(descriptor):
                child = os.fsencode(entry.name) if isinstance(top, bytes) else entry.name
                (folders if _leads_to_folder(entry) else files).append(child)
            if topdown:
                yield path, folders, files, descriptor
            for child in folders:
                yield from visit(descriptor, child, os.path.join(path, child))
            if not topdown:
                yield path, folders, files, descriptor
        finally:
            os.close(descriptor)

    top = _os.fspath(top)
    yield from visit(dir_fd, top, top)


def _parent(name: Any) -> Any:
    """Empty if the name has only one part."""
    name = _os.fspath(name)
    return os.path.dirname(name.rstrip("/" if isinstance(name, str) else b"/"))


def makedirs(name: Any, mode: int = 0o777, exist_ok: bool = False) -> None:
    parent = _parent(name)
    if parent and not os.path.exists(parent):
        makedirs(parent, exist_ok=True)
        if os.path.basename(name) in (".", b"."):
            return
    try:
        os.mkdir(name, mode)
    except OSError:
        if not (exist_ok and os.path.isdir(name)):
            raise


def _remove_empty_parents(name: Any) -> None:
    try:
        while name := _parent(name):
            os.rmdir(name)
    except OSError:
        pass


def removedirs(name: Any) -> None:
    os.rmdir(name)
    _remove_empty_parents(name)


def renames(old: Any, new: Any) -> None:
    if _parent(new):
        makedirs(_parent(new), exist_ok=True)
    os.rename(old, new)
    _remove_empty_parents(old)
