"""Copying, moving and removing files and trees."""

import errno
import os
import stat
from collections import namedtuple
from typing import Any

from ._archives import (
    RegistryError,
    get_archive_formats,
    get_unpack_formats,
    make_archive,
    register_archive_format,
    register_unpack_format,
    unpack_archive,
    unregister_archive_format,
    unregister_unpack_format,
)
from ._members import ReadError

COPY_BUFSIZE = 256 * 1024


class Error(OSError):
    pass


class SameFileError(Error):
    pass


class SpecialFileError(OSError):
    pass


def copyfileobj(fsrc: Any, fdst: Any, length: int = 0) -> None:
    while chunk := fsrc.read(length or COPY_BUFSIZE):
        fdst.write(chunk)


def _is_same(first: Any, second: Any) -> bool:
    return os.path.exists(first) and os.path.exists(second) and os.path.samefile(first, second)


def copyfile(src: Any, dst: Any, *, follow_symlinks: bool = True) -> Any:
    if _is_same(src, dst):
        raise SameFileError(f"{src!r} and {dst!r} are the same file")
    if not follow_symlinks and os.path.islink(src):
        os.symlink(os.readlink(src), dst)
        return dst
    for path in src, dst:
        if os.path.exists(path) and stat.S_ISFIFO(os.stat(path).st_mode):
            raise SpecialFileError(f"`{os.fspath(path)}` is a named pipe")
    if os.fsdecode(dst).endswith("/") and not os.path.exists(dst):
        raise FileNotFoundError(f"Directory does not exist: {dst}")
    with open(src, "rb") as source, open(dst, "wb") as target:
        try:
            while os.sendfile(target.fileno(), source.fileno(), None, 1 << 30):
                pass
        except OSError as error:
            if error.errno not in (errno.EINVAL, errno.ENOSYS):
                raise
        # Some files, such as those in /proc, give their contents only to `read`.
        copyfileobj(source, target)
    return dst


def _are_links(src: Any, dst: Any, follow_symlinks: bool) -> bool:
    return not follow_symlinks and os.path.islink(src) and os.path.islink(dst)


def copymode(src: Any, dst: Any, *, follow_symlinks: bool = True) -> None:
    # On Linux a link has no permissions of its own.
    if not _are_links(src, dst, follow_symlinks):
        os.chmod(dst, stat.S_IMODE(os.stat(src).st_mode))


def copystat(src: Any, dst: Any, *, follow_symlinks: bool = True) -> None:
    follow = not _are_links(src, dst, follow_symlinks)
    status = os.stat(src, follow_symlinks=follow)
    os.utime(dst, ns=(status.st_atime_ns, status.st_mtime_ns), follow_symlinks=follow)
    try:
        for name in os.listxattr(src) if follow else ():
            os.setxattr(dst, name, os.getxattr(src, name))
    except OSError as error:
        if error.errno not in (
            errno.EPERM,
            errno.EACCES,
            errno.ENOTSUP,
            errno.ENODATA,
            errno.EINVAL,
        ):
            raise
    copymode(src, dst, follow_symlinks=follow_symlinks)


def _place(src: Any, dst: Any) -> Any:
    return os.path.join(dst, os.path.basename(src)) if os.path.isdir(dst) else dst


def copy(src: Any, dst: Any, *, follow_symlinks: bool = True) -> Any:
    dst = copyfile(src, _place(src, dst), follow_symlinks=follow_symlinks)
    copymode(src, dst, follow_symlinks=follow_symlinks)
    return dst


def copy2(src: Any, dst: Any, *, follow_symlinks: bool = True) -> Any:
    dst = copyfile(src, _place(src, dst), follow_symlinks=follow_symlinks)
    copystat(src, dst, follow_symlinks=follow_symlinks)
    return dst


def ignore_patterns(*patterns: str) -> Any:
    from fnmatch import filter

    return lambda folder, names: {name for pattern in patterns for name in filter(names, pattern)}


def copytree(
    src: Any,
    dst: Any,
    symlinks: bool = False,
    ignore: Any = None,
    copy_function: Any = copy2,
    ignore_dangling_symlinks: bool = False,
    dirs_exist_ok: bool = False,
) -> Any:
    failures = []

    def copy_folder(source: Any, target: Any) -> None:
        names = os.listdir(source)
        ignored = () if ignore is None else ignore(os.fspath(source), names)
        os.makedirs(target, exist_ok=dirs_exist_ok)
        for name in names:
            if name not in ignored:
                attempt(copy_entry, os.path.join(source, name), os.path.join(target, name))
        attempt(copystat, source, target)

    def copy_entry(source: Any, target: Any) -> None:
        if symlinks and os.path.islink(source):
            copy2(source, target, follow_symlinks=False)
        elif os.path.isdir(source):
            copy_folder(source, target)
        elif os.path.exists(source) or not ignore_dangling_symlinks:
            copy_function(source, target)

    def attempt(step: Any, source: Any, target: Any) -> None:
        try:
            step(source, target)
        except OSError as error:
            failures.append((source, target, str(error)))

    copy_folder(src, dst)
    if failures:
        raise Error(failures)
    return dst


def rmtree(
    path: Any,
    ignore_errors: bool = False,
    onerror: Any = None,
    *,
    onexc: Any = None,
    dir_fd: int | None = None,
) -> None:
    """Works from open folders, so that a link put in a folder's place is never followed."""

    def attempt(step: Any, shown: str, *arguments: Any, **named: Any) -> Any:
        try:
            return step(*arguments, **named)
        except OSError as error:
            if isinstance(error, FileNotFoundError) and shown is not top or ignore_errors:
                return None
            if error.errno is not None:
                error.filename = shown
            if onexc is not None:
                onexc(step, shown, error)
            elif onerror is not None:
                onerror(step, shown, (type(error), error, error.__traceback__))
            else:
                raise

    def remove(name: Any, parent: int | None, shown: Any) -> None:
        status = attempt(os.lstat, shown, name, dir_fd=parent)
        if status is None:
            return
        if shown is not top and not stat.S_ISDIR(status.st_mode):
            attempt(os.unlink, shown, name, dir_fd=parent)
        elif stat.S_ISLNK(status.st_mode):
            attempt(_refuse_link, shown)
        elif (folder := attempt(os.open, shown, name, flags, dir_fd=parent)) is not None:
            try:
                for child in attempt(os.listdir, shown, folder) or ():
                    remove(child, folder, os.path.join(os.fsdecode(shown), child))
            finally:
                os.close(folder)
            attempt(os.rmdir, shown, name, dir_fd=parent)

    top, flags = path, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW
    remove(os.fspath(top), dir_fd, top)


def _refuse_link() -> None:
    raise OSError("Cannot call rmtree on a symbolic link")


rmtree.avoids_symlink_attacks = True


def move(src: Any, dst: Any, copy_function: Any = copy2) -> Any:
    target = dst
    if os.path.isdir(dst) and (os.path.islink(src) or not _is_same(src, dst)):
        target = os.path.join(dst, os.path.basename(os.fspath(src).rstrip("/")))
        if os.path.exists(target):
            raise Error(f"Destination path '{target}' already exists")
    try:
        os.rename(src, target)
        return target
    except OSError as error:
        if error.errno == errno.EINVAL and os.path.isdir(src):
            raise Error(f"Cannot move a directory '{src}' into itself '{dst}'.") from None
    if os.path.islink(src):
        os.symlink(os.readlink(src), target)
    elif os.path.isdir(src):
        copytree(src, target, symlinks=True, copy_function=copy_function)
        rmtree(src)
        return target
    else:
        copy_function(src, target)
    os.unlink(src)
    return target


usage = namedtuple("usage", "total used free")


def disk_usage(path: Any) -> usage:
    disk = os.statvfs(path)
    blocks = disk.f_blocks, disk.f_blocks - disk.f_bfree, disk.f_bavail
    return usage(*(count * disk.f_frsize for count in blocks))


def chown(
    path: Any,
    user: Any = None,
    group: Any = None,
    *,
    dir_fd: int | None = None,
    follow_symlinks: bool = True,
) -> None:
    if user is None and group is None:
        raise ValueError("user and/or group must be set")
    from grp import getgrnam
    from pwd import getpwnam

    def number(kind: str, name: Any, find: Any) -> int:
        try:
            return -1 if name is None else find(name)[2] if isinstance(name, str) else name
        except KeyError:
            raise LookupError(f"no such {kind}: {name!r}") from None

    owners = number("user", user, getpwnam), number("group", group, getgrnam)
    os.chown(path, *owners, dir_fd=dir_fd, follow_symlinks=follow_symlinks)


def which(cmd: Any, mode: int = os.F_OK | os.X_OK, path: Any = None) -> Any:
    folders = os.fsdecode(os.environ.get("PATH", "/bin:/usr/bin") if path is None else path)
    name = os.fsdecode(cmd)
    for folder in [""] if "/" in name else folders and folders.split(":"):
        candidate = os.path.join(folder, name)
        if os.access(candidate, mode) and not os.path.isdir(candidate):
            return os.fsencode(candidate) if isinstance(cmd, bytes) else candidate
    return None


def get_terminal_size(fallback: tuple[int, int] = (80, 24)) -> os.terminal_size:
    try:
        measured: Any = os.get_terminal_size(1)
    except OSError:
        measured = fallback
    size = []
    for name, actual, default in zip(("COLUMNS", "LINES"), measured, fallback):
        setting = os.environ.get(name, "").strip()
        size.append(setting.isdecimal() and int(setting) or actual or default)
    return os.terminal_size(size)
