"""The operating system: Linux."""

from abc import ABC, abstractmethod
from builtins import open as _open
from types import GenericAlias
from typing import Any

import _os
from _os import (
    O_DIRECT,
    O_DIRECTORY,
    O_NOFOLLOW,
    cpu_count,
    fspath,
    getegid,
    geteuid,
    getgid,
    getpid,
    getppid,
    getsid,
    getuid,
    lseek,
    pipe,
    posix_fadvise,
    posix_fallocate,
    pread,
    pwrite,
    read,
    strerror,
    sync,
    tcgetpgrp,
    umask,
    waitpid,
    write,
)
from _os import exit as _exit
from _os import getcwd as getcwdb

from . import path
from ._configuration import *
from ._descriptors import *
from ._directories import DirEntry, fwalk, listdir, makedirs, removedirs, renames, scandir, walk
from ._environment import (
    environ,
    environb,
    get_exec_path,
    getenv,
    getenvb,
    putenv,
    reload_environ,
    unsetenv,
)
from ._identity import *
from ._processes import *
from ._results import (
    sched_param,
    stat_result,
    statvfs_result,
    terminal_size,
    times_result,
    uname_result,
    waitid_result,
)
from .path import altsep, curdir, defpath, devnull, extsep, pardir, pathsep, sep

name = "posix"
linesep = "\n"
error = OSError
supports_bytes_environ = True

F_OK, X_OK, W_OK, R_OK = 0, 1, 2, 4
SEEK_SET, SEEK_CUR, SEEK_END, SEEK_DATA, SEEK_HOLE = range(5)
O_RDONLY, O_WRONLY, O_RDWR, O_ACCMODE = 0, 1, 2, 3
O_CREAT = 0o100
O_EXCL = 0o200
O_NOCTTY = 0o400
O_TRUNC = 0o1000
O_APPEND = 0o2000
O_NONBLOCK = O_NDELAY = 0o4000
O_DSYNC = 0o10000
O_CLOEXEC = 0o2000000
O_SYNC = O_RSYNC = O_FSYNC = 0o4010000
O_ASYNC = 0o20000
O_LARGEFILE = 0
O_NOATIME = 0o1000000
O_PATH = 0o10000000
O_TMPFILE = 0o20000000 | O_DIRECTORY

EX_OK = 0
EX_USAGE, EX_DATAERR, EX_NOINPUT, EX_NOUSER, EX_NOHOST, EX_UNAVAILABLE = range(64, 70)
EX_SOFTWARE, EX_OSERR, EX_OSFILE, EX_CANTCREAT, EX_IOERR, EX_TEMPFAIL = range(70, 76)
EX_PROTOCOL, EX_NOPERM, EX_CONFIG = range(76, 79)

_F_GETFD, _F_SETFD, _F_GETFL, _F_SETFL, _F_DUPFD_CLOEXEC = 1, 2, 3, 4, 1030
_AT_SYMLINK_NOFOLLOW = 0x100
_AT_REMOVEDIR = _AT_EACCESS = 0x200
_AT_SYMLINK_FOLLOW = 0x400


class PathLike(ABC):
    __slots__ = ()

    @abstractmethod
    def __fspath__(self) -> Any:
        raise NotImplementedError

    @classmethod
    def __subclasshook__(cls, other: type) -> Any:
        has_method = getattr(other, "__fspath__", None) is not None
        return True if cls is PathLike and has_method else NotImplemented

    def __class_getitem__(cls, item: Any) -> Any:
        return GenericAlias(cls, item)


def fsencode(filename: Any) -> bytes:
    filename = fspath(filename)
    return filename.encode("utf-8", "surrogateescape") if isinstance(filename, str) else filename


def fsdecode(filename: Any) -> str:
    filename = fspath(filename)
    return filename if isinstance(filename, str) else filename.decode("utf-8", "surrogateescape")


def _links(follow: bool) -> int:
    return 0 if follow else _AT_SYMLINK_NOFOLLOW


def _named(path: Any) -> Any:
    """A path that leads to the file, which may be given by its descriptor."""
    return f"/proc/self/fd/{path}" if isinstance(path, int) else path


# Descriptors.


def open(path: Any, flags: int, mode: int = 0o777, *, dir_fd: int | None = None) -> int:
    return _os.openat(dir_fd, path, flags | O_CLOEXEC, mode)


def fdopen(fd: int, mode: str = "r", *args: Any, **kwargs: Any) -> Any:
    if not isinstance(fd, int):
        raise TypeError(f"invalid fd type ({type(fd)}, expected integer)")
    return _open(fd, mode, *args, **kwargs)


def close(fd: int) -> None:
    _os.close(fd)


def closerange(fd_low: int, fd_high: int, /) -> None:
    for descriptor in map(int, listdir("/proc/self/fd")):
        if fd_low <= descriptor < fd_high and path.lexists(_named(descriptor)):
            close(descriptor)


def dup(fd: int, /) -> int:
    return _os.fcntl(fd, _F_DUPFD_CLOEXEC, 0)


def dup2(fd: int, fd2: int, inheritable: bool = True) -> int:
    set_inheritable(_os.dup2(fd, fd2), inheritable)
    return fd2


def get_inheritable(fd: int, /) -> bool:
    return not _os.fcntl(fd, _F_GETFD, 0)


def set_inheritable(fd: int, inheritable: bool, /) -> None:
    _os.fcntl(fd, _F_SETFD, not inheritable)


def get_blocking(fd: int, /) -> bool:
    return not _os.fcntl(fd, _F_GETFL, 0) & O_NONBLOCK


def set_blocking(fd: int, blocking: bool, /) -> None:
    others = _os.fcntl(fd, _F_GETFL, 0) & ~O_NONBLOCK
    _os.fcntl(fd, _F_SETFL, others if blocking else others | O_NONBLOCK)


def isatty(fd: int, /) -> bool:
    return bool(_os.isatty(fd))


def fsync(fd: Any) -> None:
    _os.fsync(fd if isinstance(fd, int) else fd.fileno())


def fdatasync(fd: Any) -> None:
    _os.fdatasync(fd if isinstance(fd, int) else fd.fileno())


def ftruncate(fd: int, length: int, /) -> None:
    _os.ftruncate(fd, length)


def get_terminal_size(fd: int = 1, /) -> terminal_size:
    return terminal_size(_os.terminal_size(fd))


# Files.


def _status(path: Any, start: int | None, follow: bool) -> tuple[Any, ...]:
    if isinstance(path, int):
        return _os.fstat(path)
    return _os.fstatat(start, path, _links(follow))


def stat(path: Any, *, dir_fd: int | None = None, follow_symlinks: bool = True) -> stat_result:
    return stat_result._from_system(_status(path, dir_fd, follow_symlinks))


def lstat(path: Any, *, dir_fd: int | None = None) -> stat_result:
    return stat(path, dir_fd=dir_fd, follow_symlinks=False)


def fstat(fd: int) -> stat_result:
    return stat_result._from_system(_os.fstat(fd))


def statvfs(path: Any) -> statvfs_result:
    fields = _os.statvfs(_named(path))
    result = statvfs_result(fields)
    result.f_fsid = fields[-1]
    return result


fstatvfs = statvfs
ST_RDONLY, ST_NOSUID, ST_NODEV, ST_NOEXEC, ST_SYNCHRONOUS = 1, 2, 4, 8, 16
ST_MANDLOCK, ST_WRITE, ST_APPEND = 64, 128, 256
ST_NOATIME, ST_NODIRATIME, ST_RELATIME = 1024, 2048, 4096


def access(
    path: Any,
    mode: int,
    *,
    dir_fd: int | None = None,
    effective_ids: bool = False,
    follow_symlinks: bool = True,
) -> bool:
    flags = _links(follow_symlinks) | (_AT_EACCESS if effective_ids else 0)
    try:
        return _os.faccessat(dir_fd, path, mode, flags) == 0
    except OSError:
        return False


def chmod(path: Any, mode: int, *, dir_fd: int | None = None, follow_symlinks: bool = True) -> None:
    _os.fchmodat(dir_fd, _named(path), mode, _links(follow_symlinks))


def fchmod(fd: int, mode: int) -> None:
    _os.fchmod(fd, mode)


def chown(
    path: Any, uid: int, gid: int, *, dir_fd: int | None = None, follow_symlinks: bool = True
) -> None:
    _os.fchownat(dir_fd, _named(path), uid % 2**32, gid % 2**32, _links(follow_symlinks))


def fchown(fd: int, uid: int, gid: int) -> None:
    chown(fd, uid, gid)


def lchown(path: Any, uid: int, gid: int) -> None:
    chown(path, uid, gid, follow_symlinks=False)


def utime(
    path: Any,
    times: tuple[float, float] | None = None,
    *,
    ns: tuple[Any, Any] = (None, None),
    dir_fd: int | None = None,
    follow_symlinks: bool = True,
) -> None:
    if times is not None:
        if ns != (None, None):
            raise ValueError("utime: you may specify either 'times' or 'ns' but not both")
        if not isinstance(times, tuple) or len(times) != 2:
            raise TypeError("utime: 'times' must be either a tuple of two ints or None")
        accessed, modified = [int(time // 1) * 10**9 + int(time % 1 * 1e9) for time in times]
        ns = accessed, modified
    _os.utimensat(dir_fd, _named(path), *ns, _links(follow_symlinks))


def truncate(path: Any, length: int) -> None:
    _os.truncate(_named(path), length)


def getcwd() -> str:
    return getcwdb().decode("utf-8", "surrogateescape")


def chdir(path: Any) -> None:
    (_os.fchdir if isinstance(path, int) else _os.chdir)(path)


def fchdir(fd: Any) -> None:
    _os.fchdir(fd if isinstance(fd, int) else fd.fileno())


def mkdir(path: Any, mode: int = 0o777, *, dir_fd: int | None = None) -> None:
    _os.mkdirat(dir_fd, path, mode)


def mkfifo(path: Any, mode: int = 0o666, *, dir_fd: int | None = None) -> None:
    _os.mkfifoat(dir_fd, path, mode)


def mknod(path: Any, mode: int = 0o600, device: int = 0, *, dir_fd: int | None = None) -> None:
    _os.mknodat(dir_fd, path, mode, device)


def major(device: int, /) -> int:
    return device >> 8 & 0xFFF | device >> 32 & 0xFFFFF000


def minor(device: int, /) -> int:
    return device & 0xFF | device >> 12 & 0xFFFFFF00


def makedev(major: int, minor: int, /) -> int:
    return minor & 0xFF | (major & 0xFFF) << 8 | (minor & ~0xFF) << 12 | (major & ~0xFFF) << 32


def chroot(path: Any) -> None:
    _os.chroot(path)


XATTR_CREATE, XATTR_REPLACE, XATTR_SIZE_MAX = 1, 2, 65536


def getxattr(path: Any, attribute: Any, *, follow_symlinks: bool = True) -> bytes:
    return _os.getxattr(_named(path), attribute, follow_symlinks)


def setxattr(
    path: Any, attribute: Any, value: bytes, flags: int = 0, *, follow_symlinks: bool = True
) -> None:
    _os.setxattr(_named(path), attribute, value, flags, follow_symlinks)


def removexattr(path: Any, attribute: Any, *, follow_symlinks: bool = True) -> None:
    (_os.removexattr if follow_symlinks else _os.lremovexattr)(_named(path), attribute)


def listxattr(path: Any = None, *, follow_symlinks: bool = True) -> list[str]:
    names = _os.listxattr("." if path is None else _named(path), follow_symlinks)
    return fsdecode(names).split("\0")[:-1]


def rmdir(path: Any, *, dir_fd: int | None = None) -> None:
    _os.unlinkat(dir_fd, path, _AT_REMOVEDIR)


def unlink(path: Any, *, dir_fd: int | None = None) -> None:
    _os.unlinkat(dir_fd, path, 0)


remove = unlink


def rename(
    src: Any, dst: Any, *, src_dir_fd: int | None = None, dst_dir_fd: int | None = None
) -> None:
    _os.renameat(src_dir_fd, src, dst_dir_fd, dst)


replace = rename


def link(
    src: Any,
    dst: Any,
    *,
    src_dir_fd: int | None = None,
    dst_dir_fd: int | None = None,
    follow_symlinks: bool = True,
) -> None:
    _os.linkat(src_dir_fd, src, dst_dir_fd, dst, _AT_SYMLINK_FOLLOW if follow_symlinks else 0)


def symlink(
    src: Any, dst: Any, target_is_directory: bool = False, *, dir_fd: int | None = None
) -> None:
    _os.symlinkat(src, dir_fd, dst)


def readlink(path: Any, *, dir_fd: int | None = None) -> Any:
    return _os.readlinkat(dir_fd, path)


supports_fd = {
    chdir,
    chmod,
    chown,
    execve,
    listdir,
    pathconf,
    scandir,
    stat,
    statvfs,
    truncate,
    utime,
}
supports_follow_symlinks = {access, chown, link, stat, utime}
supports_effective_ids = {access}
supports_dir_fd = {
    lstat,
    mkfifo,
    mknod,
    access,
    chmod,
    chown,
    link,
    mkdir,
    open,
    readlink,
    rename,
    rmdir,
    stat,
    symlink,
    unlink,
    utime,
}


# The machine.


def uname() -> uname_result:
    return uname_result(_os.uname())


def times() -> times_result:
    return times_result(_os.times())


def getloadavg() -> tuple[float, ...]:
    with _open("/proc/loadavg") as file:
        return tuple(map(float, file.read().split()[:3]))


def urandom(size: int, /) -> bytes:
    if size < 0:
        raise ValueError("negative argument not allowed")
    data = b""
    while len(data) < size:
        data += _os.getrandom(size - len(data))
    return data


GRND_NONBLOCK, GRND_RANDOM = 1, 2


def getrandom(size: int, flags: int = 0) -> bytes:
    return urandom(size)
