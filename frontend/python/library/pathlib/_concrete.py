"""Paths that reach the file system."""

import errno
import os
import stat as modes
from os.path import _kind
from typing import Any

from ._pure import PurePath, PurePosixPath


class UnsupportedOperation(NotImplementedError):
    __module__ = "pathlib"


class _Info:
    """Remembers each answer about a file."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._modes: dict[bool, int] = {}

    def _mode(self, follow: bool) -> int:
        """0 if there is no such file."""
        if follow not in self._modes:
            self._modes[follow] = _kind(self._path, follow)
        return self._modes[follow]

    def exists(self, *, follow_symlinks: bool = True) -> bool:
        return self._mode(follow_symlinks) != 0

    def is_dir(self, *, follow_symlinks: bool = True) -> bool:
        return modes.S_ISDIR(self._mode(follow_symlinks))

    def is_file(self, *, follow_symlinks: bool = True) -> bool:
        return modes.S_ISREG(self._mode(follow_symlinks))

    def is_symlink(self) -> bool:
        return modes.S_ISLNK(self._mode(False))


class Path(PurePath):
    __module__ = "pathlib"
    __slots__ = ("_info",)
    _info: _Info

    def __new__(cls, *segments: Any, **named: Any) -> Any:
        return object.__new__(PosixPath if cls is Path else cls)

    @classmethod
    def cwd(cls) -> Any:
        return cls(os.getcwd())

    @classmethod
    def home(cls) -> Any:
        return cls("~").expanduser()

    @classmethod
    def from_uri(cls, uri: str) -> Any:
        if not uri.startswith("file:"):
            raise ValueError(f"URI does not start with 'file:': {uri!r}")
        path = uri[5:].partition("#")[0].partition("?")[0]
        if path.startswith("//"):
            host, slash, rest = path[2:].partition("/")
            if host not in ("", "localhost"):
                raise ValueError("file:// scheme is supported only on localhost")
            path = slash + rest
        raw, *escaped = os.fsencode(path).split(b"%")
        for piece in escaped:
            is_escape = len(piece) >= 2 and not piece[:2].strip(b"0123456789abcdefABCDEF")
            raw += bytes([int(piece[:2], 16)]) + piece[2:] if is_escape else b"%" + piece
        if not raw.startswith(b"/"):
            raise ValueError(f"URI is not absolute: {uri!r}")
        return cls(os.fsdecode(raw))

    def absolute(self) -> Any:
        return self if self._root else self.with_segments(os.getcwd(), self)

    def resolve(self, strict: bool = False) -> Any:
        return self.with_segments(os.path.realpath(self._text, strict=strict))

    def expanduser(self) -> Any:
        if not self._text.startswith("~"):
            return self
        home = os.path.expanduser(self._names[0])
        if home.startswith("~"):
            raise RuntimeError("Could not determine home directory.")
        return self.with_segments(home, *self._names[1:])

    def readlink(self) -> Any:
        return self.with_segments(os.readlink(self._text))

    def stat(self, *, follow_symlinks: bool = True) -> Any:
        return os.stat(self._text, follow_symlinks=follow_symlinks)

    def lstat(self) -> Any:
        return os.lstat(self._text)

    @property
    def info(self) -> _Info:
        if not hasattr(self, "_info"):
            self._info = _Info(self._text)
        return self._info

    def exists(self, *, follow_symlinks: bool = True) -> bool:
        return _kind(self._text, follow_symlinks) != 0

    def is_dir(self, *, follow_symlinks: bool = True) -> bool:
        return _kind(self._text, follow_symlinks) == modes.S_IFDIR

    def is_file(self, *, follow_symlinks: bool = True) -> bool:
        return _kind(self._text, follow_symlinks) == modes.S_IFREG

    def is_symlink(self) -> bool:
        return _kind(self._text, False) == modes.S_IFLNK

    def is_block_device(self) -> bool:
        return modes.S_ISBLK(_kind(self._text))

    def is_char_device(self) -> bool:
        return modes.S_ISCHR(_kind(self._text))

    def is_fifo(self) -> bool:
        return modes.S_ISFIFO(_kind(self._text))

    def is_socket(self) -> bool:
        return modes.S_ISSOCK(_kind(self._text))

    def is_junction(self) -> bool:
        return False

    def is_mount(self) -> bool:
        return os.path.ismount(self._text)

    def samefile(self, other_path: Any) -> bool:
        return os.path.samefile(self._text, os.fspath(other_path))

    def owner(self, *, follow_symlinks: bool = True) -> str:
        from pwd import getpwuid

        return getpwuid(self.stat(follow_symlinks=follow_symlinks).st_uid).pw_name

    def group(self, *, follow_symlinks: bool = True) -> str:
        from grp import getgrgid

        return getgrgid(self.stat(follow_symlinks=follow_symlinks).st_gid).gr_name

    def open(
        self,
        mode: str = "r",
        buffering: int = -1,
        encoding: Any = None,
        errors: Any = None,
        newline: Any = None,
    ) -> Any:
        return open(self._text, mode, buffering, encoding, errors, newline)

    def read_bytes(self) -> bytes:
        with self.open("rb") as file:
            return file.read()

    def read_text(self, encoding: Any = None, errors: Any = None, newline: Any = None) -> str:
        with self.open("r", encoding=encoding, errors=errors, newline=newline) as file:
            return file.read()

    def write_bytes(self, data: Any) -> int:
        # Data of the wrong type must be refused before the file is emptied.
        if not isinstance(data, (bytes, bytearray)):
            data = memoryview(data)
        with self.open("wb") as file:
            return file.write(data)

    def write_text(
        self, data: str, encoding: Any = None, errors: Any = None, newline: Any = None
    ) -> int:
        if not isinstance(data, str):
            raise TypeError(f"data must be str, not {type(data).__name__}")
        with self.open("w", encoding=encoding, errors=errors, newline=newline) as file:
            return file.write(data)

    def iterdir(self) -> Any:
        return iter([self._child(name) for name in os.listdir(self._text)])

    def glob(
        self, pattern: Any, *, case_sensitive: bool | None = None, recurse_symlinks: bool = False
    ) -> Any:
        from glob import _Search

        parsed = PurePath(pattern)
        if parsed._root:
            raise NotImplementedError("Non-relative patterns are unsupported")
        if not parsed._names:
            raise ValueError(f"Unacceptable pattern: {pattern!r}")
        parts = parsed._names + [""] * os.fspath(pattern).endswith("/")
        search = _Search(
            self._text, True, True, recurse_symlinks, fold_case=case_sensitive is False
        )
        found = search.below("", parts)
        return map(self._child, dict.fromkeys(found) if parts.count("**") > 1 else found)

    def rglob(
        self, pattern: Any, *, case_sensitive: bool | None = None, recurse_symlinks: bool = False
    ) -> Any:
        return self.glob(
            os.path.join("**", pattern),
            case_sensitive=case_sensitive,
            recurse_symlinks=recurse_symlinks,
        )

    def walk(
        self, top_down: bool = True, on_error: Any = None, follow_symlinks: bool = False
    ) -> Any:
        folders: list[str] = []
        files: list[str] = []
        try:
            with os.scandir(self._text) as entries:
                for entry in entries:
                    (folders if entry.is_dir(follow_symlinks=follow_symlinks) else files).append(
                        entry.name
                    )
        except OSError as error:
            if on_error is not None:
                on_error(error)
            return
        if top_down:
            yield self, folders, files
        for name in folders:
            yield from (self / name).walk(top_down, on_error, follow_symlinks)
        if not top_down:
            yield self, folders, files

    def touch(self, mode: int = 0o666, exist_ok: bool = True) -> None:
        if exist_ok and self.exists():
            return os.utime(self._text)
        os.close(
            os.open(self._text, os.O_CREAT | os.O_WRONLY | (0 if exist_ok else os.O_EXCL), mode)
        )

    def mkdir(self, mode: int = 0o777, parents: bool = False, exist_ok: bool = False) -> None:
        if parents and self._names and not self.parent.exists():
            self.parent.mkdir(parents=True, exist_ok=True)
        try:
            os.mkdir(self._text, mode)
        except OSError:
            if not (exist_ok and self.is_dir()):
                raise

    def chmod(self, mode: int, *, follow_symlinks: bool = True) -> None:
        os.chmod(self._text, mode, follow_symlinks=follow_symlinks)

    def lchmod(self, mode: int) -> None:
        self.chmod(mode, follow_symlinks=False)

    def unlink(self, missing_ok: bool = False) -> None:
        try:
            os.unlink(self._text)
        except FileNotFoundError:
            if not missing_ok:
                raise

    def rmdir(self) -> None:
        os.rmdir(self._text)

    def rename(self, target: Any) -> Any:
        os.rename(self._text, target)
        return self._as_path(target)

    replace = rename

    def symlink_to(self, target: Any, target_is_directory: bool = False) -> None:
        os.symlink(target, self._text)

    def hardlink_to(self, target: Any) -> None:
        os.link(target, self._text)

    def _refuse_same(self, target: Any) -> None:
        if self == target:
            reason = "Source and target are the same path"
        elif target.is_relative_to(self):
            reason = "Source path is a parent of target path"
        elif self.exists() and target.exists() and self.samefile(target):
            reason = "Source and target are the same file"
        else:
            return
        raise OSError(errno.EINVAL, reason, self._text, None, target._text)

    def copy(
        self, target: Any, *, follow_symlinks: bool = True, preserve_metadata: bool = False
    ) -> Any:
        from shutil import copyfile, copystat

        target = self._as_path(target)
        self._refuse_same(target)
        if self.is_dir(follow_symlinks=follow_symlinks):
            children = self.iterdir()
            target.mkdir()
            for child in children:
                child.copy_into(
                    target, follow_symlinks=follow_symlinks, preserve_metadata=preserve_metadata
                )
        else:
            copyfile(self, target, follow_symlinks=follow_symlinks)
        if preserve_metadata:
            copystat(self, target, follow_symlinks=follow_symlinks)
        return target

    def _place_in(self, folder: Any) -> Any:
        if not self.name:
            raise ValueError(f"{self!r} has an empty name")
        return self._as_path(folder) / self.name

    def copy_into(self, target_dir: Any, **settings: Any) -> Any:
        return self.copy(self._place_in(target_dir), **settings)

    def move(self, target: Any) -> Any:
        from shutil import rmtree

        target = self._as_path(target)
        self._refuse_same(target)
        try:
            return self.replace(target)
        except OSError as error:
            if error.errno != errno.EXDEV:
                raise
        self.copy(target, follow_symlinks=False, preserve_metadata=True)
        if self.is_dir(follow_symlinks=False):
            rmtree(self)
        else:
            self.unlink()
        return target

    def move_into(self, target_dir: Any) -> Any:
        return self.move(self._place_in(target_dir))


class PosixPath(Path, PurePosixPath):
    __module__ = "pathlib"
    __slots__ = ()


PosixPath._plain = PosixPath
