"""Who the process is, and how it is scheduled."""

from typing import Any

import _os

from ._results import sched_param

PRIO_PROCESS, PRIO_PGRP, PRIO_USER = range(3)
SCHED_OTHER, SCHED_FIFO, SCHED_RR, SCHED_BATCH, SCHED_IDLE, SCHED_DEADLINE = 0, 1, 2, 3, 5, 6
SCHED_NORMAL, SCHED_RESET_ON_FORK = 0, 0x40000000
CLONE_NEWTIME, CLONE_VM, CLONE_FS, CLONE_FILES, CLONE_SIGHAND = 0x80, 0x100, 0x200, 0x400, 0x800
CLONE_THREAD, CLONE_NEWNS, CLONE_SYSVSEM, CLONE_NEWCGROUP = 1 << 16, 1 << 17, 1 << 18, 1 << 25
CLONE_NEWUTS, CLONE_NEWIPC, CLONE_NEWUSER = 1 << 26, 1 << 27, 1 << 28
CLONE_NEWPID, CLONE_NEWNET = 1 << 29, 1 << 30


def _numbers(heading: str) -> list[int]:
    with open("/proc/self/status") as file:
        return [int(it) for line in file if line.startswith(heading) for it in line.split()[1:]]


def getresuid() -> tuple[int, ...]:
    return tuple(_numbers("Uid:")[:3])


def getresgid() -> tuple[int, ...]:
    return tuple(_numbers("Gid:")[:3])


def getgroups() -> list[int]:
    return _numbers("Groups:")


def setgroups(groups: Any, /) -> None:
    if not hasattr(groups, "__getitem__"):
        raise TypeError("setgroups argument must be a sequence")
    if not all(isinstance(group, int) for group in groups):
        raise TypeError("groups must be integers")
    _os.setgroups(b"".join([group.to_bytes(4, "little") for group in groups]))


def getgrouplist(user: str, group: int, /) -> list[int]:
    from grp import getgrall

    return [group] + [it.gr_gid for it in getgrall() if user in it.gr_mem and it.gr_gid != group]


def initgroups(username: str, gid: int, /) -> None:
    setgroups(getgrouplist(username, gid))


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


def getpgid(pid: int) -> int:
    return _os.getpgid(pid)


def getpgrp() -> int:
    return _os.getpgid(0)


def setpgid(pid: int, pgrp: int, /) -> None:
    _os.setpgid(pid, pgrp)


def setpgrp() -> None:
    setpgid(0, 0)


def getpriority(which: int, who: int) -> int:
    return _os.getpriority(which, who)


def setpriority(which: int, who: int, priority: int) -> None:
    _os.setpriority(which, who, priority)


def nice(increment: int, /) -> int:
    setpriority(PRIO_PROCESS, 0, _os.getpriority(PRIO_PROCESS, 0) + increment)
    return _os.getpriority(PRIO_PROCESS, 0)


def unshare(flags: int) -> None:
    _os.unshare(flags)


def setns(fd: Any, nstype: int = 0) -> None:
    _os.setns(fd if isinstance(fd, int) else fd.fileno(), nstype)


def sched_get_priority_min(policy: int) -> int:
    return _os.sched_get_priority_min(policy)


def sched_get_priority_max(policy: int) -> int:
    return _os.sched_get_priority_max(policy)


def _priority(param: Any) -> int:
    if not isinstance(param, sched_param):
        raise TypeError("must have a sched_param object")
    return param[0]


def sched_getscheduler(pid: int, /) -> int:
    return _os.sched_getscheduler(pid)


def sched_setscheduler(pid: int, policy: int, param: Any, /) -> None:
    _os.sched_setscheduler(pid, policy, _priority(param))


def sched_getparam(pid: int, /) -> sched_param:
    return sched_param(_os.sched_getparam(pid))


def sched_setparam(pid: int, param: Any, /) -> None:
    _os.sched_setparam(pid, _priority(param))


def sched_rr_get_interval(pid: int, /) -> float:
    return _os.sched_rr_get_interval(pid) / 1e9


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
