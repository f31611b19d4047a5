"""Who the process is, and how it is scheduled."""

from typing import Any

import _os

PRIO_PROCESS, PRIO_PGRP, PRIO_USER = range(3)


def _numbers(heading: str) -> list[int]:
    with open("/proc/self/status") as file:
        return [int(it) for line in file if line.startswith(heading) for it in line.split()[1:]]


def getresuid() -> tuple[int, ...]:
    return tuple(_numbers("Uid:")[:3])


def getresgid() -> tuple[int, ...]:
    return tuple(_numbers("Gid:")[:3])


def getgroups() -> list[int]:
    return _numbers("Groups:")


def getlogin() -> str:
    from pwd import getpwuid

    with open("/proc/self/loginuid") as file:
        try:
            return getpwuid(int(file.read())).pw_name
        except KeyError:
            raise OSError(6, _os.strerror(6)) from None


def _setter(call: Any) -> Any:
    """In each of these calls, -1 keeps a number as it is."""

    def change(*numbers: int) -> None:
        call(*[2**32 - 1 if number == -1 else number for number in numbers])

    return change


setuid = _setter(_os.setuid)
setgid = _setter(_os.setgid)
seteuid = _setter(_os.seteuid)
setegid = _setter(_os.setegid)
setreuid = _setter(_os.setreuid)
setregid = _setter(_os.setregid)
setresuid = _setter(_os.setresuid)
setresgid = _setter(_os.setresgid)


def getpgrp() -> int:
    return _os.getpgid(0)


def setpgid(pid: int, pgrp: int, /) -> None:
    _os.setpgid(pid, pgrp)


def setpgrp() -> None:
    setpgid(0, 0)


def setpriority(which: int, who: int, priority: int) -> None:
    _os.setpriority(which, who, priority)


def nice(increment: int, /) -> int:
    setpriority(PRIO_PROCESS, 0, _os.getpriority(PRIO_PROCESS, 0) + increment)
    return _os.getpriority(PRIO_PROCESS, 0)


def sched_yield() -> None:
    _os.sched_yield()


def sched_getaffinity(pid: int, /) -> set[int]:
    bits = int.from_bytes(_os.sched_getaffinity(pid), "little")
    return {cpu for cpu in range(bits.bit_length()) if bits >> cpu & 1}


def sched_setaffinity(pid: int, mask: Any, /) -> None:
    bits = sum({1 << cpu for cpu in mask})
    _os.sched_setaffinity(pid, bits.to_bytes(8 * (bits.bit_length() // 64 + 1), "little"))


def process_cpu_count() -> int:
    return len(sched_getaffinity(0))
