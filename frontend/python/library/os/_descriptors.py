"""The rarer calls on descriptors: scattered transfers, locks, terminals, counters and timers."""

import os
from typing import Any

import _os

F_ULOCK, F_LOCK, F_TLOCK, F_TEST = range(4)
POSIX_FADV_NORMAL, POSIX_FADV_RANDOM, POSIX_FADV_SEQUENTIAL = range(3)
POSIX_FADV_WILLNEED, POSIX_FADV_DONTNEED, POSIX_FADV_NOREUSE = range(3, 6)
SPLICE_F_MOVE, SPLICE_F_NONBLOCK, SPLICE_F_MORE = 1, 2, 4
MFD_CLOEXEC, MFD_ALLOW_SEALING, MFD_HUGETLB = 1, 2, 4
EFD_SEMAPHORE = 1
EFD_CLOEXEC = TFD_CLOEXEC = 0o2000000
EFD_NONBLOCK = TFD_NONBLOCK = PIDFD_NONBLOCK = 0o4000
TFD_TIMER_ABSTIME, TFD_TIMER_CANCEL_ON_SET = 1, 2


def _scatter(buffers: Any, read: Any) -> int:
    rooms = [memoryview(buffer).cast("B") for buffer in buffers]
    data, start = read(sum(map(len, rooms))), 0
    for room in rooms:
        part = data[start : start + len(room)]
        room[: len(part)], start = part, start + len(part)
    return len(data)


def readv(fd: int, buffers: Any, /) -> int:
    return _scatter(buffers, lambda size: _os.read(fd, size))


def _refuse_flags(flags: int) -> None:
    if flags:
        raise NotImplementedError("flags are unavailable on this platform")


def preadv(fd: int, buffers: Any, offset: int, flags: int = 0, /) -> int:
    _refuse_flags(flags)
    return _scatter(buffers, lambda size: _os.pread(fd, size, offset))


def readinto(fd: int, buffer: Any, /) -> int:
    return readv(fd, [buffer])


def writev(fd: int, buffers: Any, /) -> int:
    return _os.write(fd, b"".join(buffers))


def pwritev(fd: int, buffers: Any, offset: int, flags: int = 0, /) -> int:
    _refuse_flags(flags)
    return _os.pwrite(fd, b"".join(buffers), offset)


def sendfile(out_fd: int, in_fd: int, offset: int | None, count: int) -> int:
    return _os.sendfile(out_fd, in_fd, offset, count)


def _count(count: int) -> int:
    if count < 0:
        raise ValueError("negative value for 'count' not allowed")
    return count


def splice(
    src: int, dst: int, count: int, offset_src: Any = None, offset_dst: Any = None, flags: int = 0
) -> int:
    return _os.splice(src, offset_src, dst, offset_dst, _count(count), flags)


def copy_file_range(
    src: int, dst: int, count: int, offset_src: Any = None, offset_dst: Any = None
) -> int:
    return _os.copy_file_range(src, offset_src, dst, offset_dst, _count(count))


def memfd_create(name: Any, flags: int = 1) -> int:
    return _os.memfd_create(name, flags)


def pidfd_open(pid: int, flags: int = 0) -> int:
    return _os.pidfd_open(pid, flags)


def _descriptor(file: Any) -> int:
    return file if isinstance(file, int) else file.fileno()


def eventfd(initval: int, flags: int = EFD_CLOEXEC) -> int:
    return _os.eventfd(initval, flags)


def eventfd_read(fd: Any) -> int:
    return int.from_bytes(_os.read(_descriptor(fd), 8), "little")


def eventfd_write(fd: Any, value: int) -> None:
    _os.write(_descriptor(fd), value.to_bytes(8, "little"))


def timerfd_create(clockid: int, /, *, flags: int = 0) -> int:
    return _os.timerfd_create(clockid, flags | TFD_CLOEXEC)


def timerfd_settime_ns(
    fd: Any, /, *, flags: int = 0, initial: int = 0, interval: int = 0
) -> tuple[int, int]:
    return _os.timerfd_settime(_descriptor(fd), flags, initial, interval)


def timerfd_gettime_ns(fd: Any, /) -> tuple[int, int]:
    return _os.timerfd_gettime(_descriptor(fd))


def timerfd_settime(
    fd: Any, /, *, flags: int = 0, initial: float = 0.0, interval: float = 0.0
) -> tuple[float, ...]:
    before = _os.timerfd_settime(_descriptor(fd), flags, int(initial * 1e9), int(interval * 1e9))
    return tuple([time / 1e9 for time in before])


def timerfd_gettime(fd: Any, /) -> tuple[float, ...]:
    return tuple([time / 1e9 for time in timerfd_gettime_ns(fd)])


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


def login_tty(fd: Any, /) -> None:
    fd = _descriptor(fd)
    if _os.getsid(0) != _os.getpid():
        _os.setsid()
    _os.take_terminal(fd)
    for stream in range(3):
        _os.dup2(fd, stream)
    if fd > 2:
        _os.close(fd)
