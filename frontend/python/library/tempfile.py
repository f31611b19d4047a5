"""Temporary files and folders."""

import io
import os
from shutil import rmtree
from types import GenericAlias
from typing import Any
from weakref import finalize

TMP_MAX = 10_000
tempdir: Any = None


def gettempprefix() -> str:
    return "tmp"


def gettempprefixb() -> bytes:
    return b"tmp"


def gettempdir() -> str:
    global tempdir
    if tempdir is None:
        settings = filter(None, map(os.environ.get, ("TMPDIR", "TEMP", "TMP")))
        places = [*settings, "/tmp", "/var/tmp", "/usr/tmp", "."]
        usable = [it for it in places if os.path.isdir(it) and os.access(it, os.W_OK | os.X_OK)]
        if not usable:
            raise FileNotFoundError(2, f"No usable temporary directory found in {places}")
        tempdir = os.path.abspath(usable[0])
    return os.fsdecode(tempdir)


def gettempdirb() -> bytes:
    return os.fsencode(gettempdir())


def _claim(suffix: Any, prefix: Any, folder: Any, create: Any) -> tuple[Any, Any]:
    """Tries random names until `create` finds one free. Returns its result and the path."""
    kinds = {isinstance(os.fspath(it), bytes) for it in (suffix, prefix, folder) if it is not None}
    kinds = kinds or {isinstance(tempdir, bytes)}
    if len(kinds) > 1:
        raise TypeError("Can't mix bytes and non-bytes in path components.")
    place = os.path.abspath(gettempdir() if folder is None else os.fsdecode(folder))
    start = os.path.join(place, "tmp" if prefix is None else os.fsdecode(prefix))
    for _ in range(TMP_MAX):
        middle = "".join("abcdefghijklmnopqrstuvwxyz_01234"[byte % 32] for byte in os.urandom(8))
        name = start + middle + os.fsdecode(suffix or "")
        path = os.fsencode(name) if True in kinds else name
        try:
            return create(path), path
        except FileExistsError:
            pass
    raise FileExistsError(17, "No usable temporary file name found")


def mkstemp(
    suffix: Any = None, prefix: Any = None, dir: Any = None, text: bool = False
) -> tuple[int, Any]:
    flags = os.O_RDWR | os.O_CREAT | os.O_EXCL
    return _claim(suffix, prefix, dir, lambda path: os.open(path, flags, 0o600))


def mkdtemp(suffix: Any = None, prefix: Any = None, dir: Any = None) -> Any:
    return _claim(suffix, prefix, dir, lambda path: os.mkdir(path, 0o700))[1]


def mktemp(suffix: str = "", prefix: str = "tmp", dir: Any = None) -> str:
    descriptor, path = mkstemp(suffix, prefix, dir)
    os.close(descriptor)
    os.unlink(path)
    return path


def _open(names: tuple[Any, Any, Any], *settings: Any) -> tuple[Any, Any]:
    descriptor, path = mkstemp(*names)
    try:
        return open(descriptor, *settings), path
    except BaseException:
        os.unlink(path)
        raise


def TemporaryFile(
    mode: str = "w+b",
    buffering: int = -1,
    encoding: Any = None,
    newline: Any = None,
    suffix: Any = None,
    prefix: Any = None,
    dir: Any = None,
    *,
    errors: Any = None,
) -> Any:
    file, path = _open((suffix, prefix, dir), mode, buffering, encoding, errors, newline)
    os.unlink(path)
    return file


def NamedTemporaryFile(
    mode: str = "w+b",
    buffering: int = -1,
    encoding: Any = None,
    newline: Any = None,
    suffix: Any = None,
    prefix: Any = None,
    dir: Any = None,
    delete: bool = True,
    *,
    errors: Any = None,
    delete_on_close: bool = True,
) -> Any:
    file, path = _open((suffix, prefix, dir), mode, buffering, encoding, errors, newline)
    return _TemporaryFileWrapper(file, path, delete, delete_on_close)


def _discard(path: Any) -> None:
    try:
        os.unlink(path)
    except FileNotFoundError:
        pass


class _Proxy:
    """Stands for the file in `_file`."""

    _file: Any
    __class_getitem__: Any = classmethod(GenericAlias)

    def __getattr__(self, name: str) -> Any:
        if name == "_file":
            raise AttributeError(name)
        return getattr(self._file, name)

    def __iter__(self) -> Any:
        yield from iter(self._file.readline, self._file.read(0))

    def __enter__(self) -> Any:
        self._file.__enter__()
        return self


class _TemporaryFileWrapper(_Proxy):
    def __init__(
        self, file: Any, name: Any, delete: bool = True, delete_on_close: bool = True
    ) -> None:
        self.file = self._file = file
        self.name, self.delete, self._delete_on_close = name, delete, delete_on_close
        self._remove: Any = finalize(self, _discard, name) if delete else lambda: None

    def close(self) -> None:
        try:
            self._file.close()
        finally:
            if self._delete_on_close:
                self._remove()

    def __exit__(self, *failure: Any) -> None:
        self._delete_on_close = True
        self.close()


def _forwarded(name: str) -> Any:
    return lambda self, *arguments: getattr(self._file, name)(*arguments)


class SpooledTemporaryFile(_Proxy, io.IOBase):
    close = _forwarded("close")
    detach = _forwarded("detach")
    flush = _forwarded("flush")
    isatty = _forwarded("isatty")
    read = _forwarded("read")
    read1 = _forwarded("read1")
    readable = _forwarded("readable")
    readinto = _forwarded("readinto")
    readinto1 = _forwarded("readinto1")
    readline = _forwarded("readline")
    readlines = _forwarded("readlines")
    seek = _forwarded("seek")
    seekable = _forwarded("seekable")
    tell = _forwarded("tell")
    writable = _forwarded("writable")
    closed = property(lambda self: self._file.closed)
    encoding = property(lambda self: self._file.encoding)
    errors = property(lambda self: self._file.errors)
    newlines = property(lambda self: self._file.newlines)
    mode = property(lambda self: self._file.mode if self._rolled else self._mode)

    def __init__(
        self,
        max_size: int = 0,
        mode: str = "w+b",
        buffering: int = -1,
        encoding: Any = None,
        newline: Any = None,
        suffix: Any = None,
        prefix: Any = None,
        dir: Any = None,
        *,
        errors: Any = None,
    ) -> None:
        self._max_size, self._rolled, self._mode = max_size, False, mode
        self._on_disk = lambda: TemporaryFile(
            mode, buffering, encoding, newline, suffix, prefix, dir, errors=errors
        )
        self._file = self._memory = io.BytesIO()
        if "b" not in mode:
            self._file = io.TextIOWrapper(self._memory, encoding, errors, newline)

    @property
    def name(self) -> Any:
        return self._file.name if self._rolled else None

    def rollover(self) -> None:
        if self._rolled:
            return
        position = self._file.tell()
        self._file.flush()
        data = self._memory.getvalue()
        self._file, self._rolled = self._on_disk(), True
        (self._file if "b" in self._mode else self._file.buffer).write(data)
        self._file.seek(position)

    def write(self, s: Any) -> int:
        count = self._file.write(s)
        if self._max_size and not self._rolled and self._file.tell() > self._max_size:
            self.rollover()
        return count

    def writelines(self, iterable: Any) -> None:
        for line in iterable:
            self.write(line)

    def truncate(self, size: int | None = None) -> int:
        if size is not None and size > self._max_size:
            self.rollover()
        return self._file.truncate(size)

    def fileno(self) -> int:
        self.rollover()
        return self._file.fileno()

    def __exit__(self, *failure: Any) -> None:
        self._file.close()


def _remove_tree(root: Any, ignore_errors: bool) -> None:
    """The program may have taken away its own permission to empty a folder."""
    try:
        rmtree(root)
    except OSError:
        if not os.path.lexists(root):
            return
        _unlock(root)
        rmtree(root, ignore_errors)


def _unlock(folder: Any) -> None:
    try:
        if os.path.isdir(folder) and not os.path.islink(folder):
            os.chmod(folder, 0o700)
            for name in os.listdir(folder):
                _unlock(os.path.join(folder, name))
    except OSError:
        pass


class TemporaryDirectory:
    def __init__(
        self,
        suffix: Any = None,
        prefix: Any = None,
        dir: Any = None,
        ignore_cleanup_errors: bool = False,
        *,
        delete: bool = True,
    ) -> None:
        self.name = mkdtemp(suffix, prefix, dir)
        self._ignore_errors = ignore_cleanup_errors
        self._finalizer = (
            finalize(self, _remove_tree, self.name, ignore_cleanup_errors) if delete else None
        )

    __class_getitem__: Any = classmethod(GenericAlias)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r}>"

    def __enter__(self) -> Any:
        return self.name

    def __exit__(self, *failure: Any) -> None:
        if self._finalizer is not None:
            self.cleanup()

    def cleanup(self) -> None:
        if self._finalizer is not None:
            self._finalizer.detach()
        _remove_tree(self.name, self._ignore_errors)
