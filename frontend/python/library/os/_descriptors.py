"""The rarer calls on descriptors: scattered transfers, locks and terminals."""

import os
from typing import Any

import _os

F_ULOCK, F_LOCK, F_TLOCK, F_TEST = range(4)
POSIX_FADV_NORMAL, POSIX_FADV_RANDOM, POSIX_FADV_SEQUENTIAL = range(3)
POSIX_FADV_WILLNEED, POSIX_FADV_DONTNEED, POSIX_FADV_NOREUSE = range(3, 6)


def _scatter(buffers: Any, read: Any) -> int:
    rooms = [memoryview(buffer).cast("B") for buffer in buffers]
    data, start = read(sum(map(len, rooms))), 0
    for room in rooms:
        part = data[start : start + len(room)]
        room[: len(part)], start = part, start + len(part)
    return len(data)


def readv(fd: int, buffers: Any, /) -> int:
    return _scatter(buffers, lambda size: _os.read(fd, size))


def preadv(fd: int, buffers: Any, offset: int, /) -> int:
    return _scatter(buffers, lambda size: _os.pread(fd, size, offset))


def readinto(fd: int, buffer: Any, /) -> int:
    return readv(fd, [buffer])


def writev(fd: int, buffers: Any, /) -> int:
    return _os.write(fd, b"".join(buffers))


def pwritev(fd: int, buffers: Any, offset: int, /) -> int:
    return _os.pwrite(fd, b"".join(buffers), offset)


def sendfile(out_fd: int, in_fd: int, offset: int | None, count: int) -> int:
    start = _os.lseek(in_fd, 0, os.SEEK_CUR) if offset is None else offset
    sent = _os.write(out_fd, _os.pread(in_fd, min(count, 1 << 24), start))
    if offset is None:
        _os.lseek(in_fd, sent, os.SEEK_CUR)
    return sent


def pipe2(flags: int, /) -> tuple[int, int]:
    ends = _os.pipe()
    for end in ends:
        os.set_blocking(end, not flags & os.O_NONBLOCK)
        os.set_inheritable(end, not flags & os.O_CLOEXEC)
    return ends


def lockf(fd: int, command: int, length: int, /) -> None:
    _os.lockf(fd, command, length)


def device_encoding(fd: int) -> str | None:
    try:
        return "utf-8" if os.isatty(fd) else None
    except OSError:
        return None


def ctermid() -> str:
    return "/dev/tty"


def ttyname(fd: int, /) -> str:
    _os.terminal_size(fd)
    return os.readlink(f"/proc/self/fd/{fd}")


def tcsetpgrp(fd: int, pgid: int, /) -> None:
    _os.tcsetpgrp(fd, pgid)


def posix_openpt(oflag: int, /) -> int:
    return _os.posix_openpt(oflag | os.O_CLOEXEC)


def grantpt(fd: int, /) -> None:
    _os.grantpt(fd)


def unlockpt(fd: int, /) -> None:
    _os.unlockpt(fd)


def ptsname(fd: int, /) -> str:
    return os.fsdecode(_os.ptsname(fd))


def openpty() -> tuple[int, int]:
    master = posix_openpt(os.O_RDWR | os.O_NOCTTY)
    grantpt(master)
    unlockpt(master)
    return master, os.open(ptsname(master), os.O_RDWR | os.O_NOCTTY)
