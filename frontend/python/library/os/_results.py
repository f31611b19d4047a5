"""The tuples with named items that `os` gives."""

from typing import Any

import _runtime


class _Result(tuple[Any, ...]):
    __module__ = "os"
    __match_args__: tuple[str, ...] = ()
    n_unnamed_fields = 0
    # The attributes that are not items.
    _extra_count = 0

    def __init_subclass__(cls) -> None:
        cls.n_sequence_fields = len(cls.__match_args__)
        cls.n_fields = cls.n_sequence_fields + cls._extra_count
        for index, name in enumerate(cls.__match_args__):
            if name not in cls.__dict__:
                setattr(cls, name, _runtime.tuple_field(index, None))

    def __new__(cls, sequence: Any) -> Any:
        made = tuple.__new__(cls, sequence)
        if len(made) == cls.n_sequence_fields:
            return made
        if cls.n_sequence_fields < len(made) <= cls.n_fields:
            return tuple.__new__(cls, made[: cls.n_sequence_fields])
        is_short = len(made) < cls.n_sequence_fields
        count = cls.n_sequence_fields if is_short else cls.n_fields
        bound = ("an at least" if is_short else "an at most") if cls._extra_count else "a"
        name = f"{cls.__module__}.{cls.__name__}"
        raise TypeError(f"{name}() takes {bound} {count}-sequence ({len(made)}-sequence given)")

    def __repr__(self) -> str:
        items = ", ".join([f"{name}={item!r}" for name, item in zip(self.__match_args__, self)])
        return f"{self.__module__}.{type(self).__name__}({items})"


def _seconds(nanoseconds: int) -> float:
    whole, rest = divmod(nanoseconds, 10**9)
    return whole + rest * 1e-9


class stat_result(_Result):
    __module__ = "os"
    __match_args__ = (
        "st_mode", "st_ino", "st_dev", "st_nlink", "st_uid", "st_gid", "st_size", "st_atime",
        "st_mtime", "st_ctime",
    )  # fmt: skip
    n_unnamed_fields, _extra_count = 3, 9

    # What the system gave, with times in nanoseconds.
    _exact: Any = None

    @staticmethod
    def _from_system(fields: tuple[Any, ...]) -> stat_result:
        result = tuple.__new__(stat_result, fields[0])
        result._exact = fields
        return result

    def _time(self, place: int) -> float:
        return self[7 + place] if self._exact is None else _seconds(self._exact[1 + place])

    st_atime = property(lambda self: self._time(0))
    st_mtime = property(lambda self: self._time(1))
    st_ctime = property(lambda self: self._time(2))
    st_atime_ns = property(lambda self: self._exact and self._exact[1])
    st_mtime_ns = property(lambda self: self._exact and self._exact[2])
    st_ctime_ns = property(lambda self: self._exact and self._exact[3])
    st_blksize = property(lambda self: self._exact and self._exact[4])
    st_blocks = property(lambda self: self._exact and self._exact[5])
    st_rdev = property(lambda self: self._exact and self._exact[6])


class statvfs_result(_Result):
    __module__ = "os"
    __match_args__ = (
        "f_bsize", "f_frsize", "f_blocks", "f_bfree", "f_bavail", "f_files", "f_ffree", "f_favail",
        "f_flag", "f_namemax",
    )  # fmt: skip
    _extra_count = 1
    f_fsid: int | None = None


class terminal_size(_Result):
    __module__ = "os"
    __match_args__ = ("columns", "lines")


class uname_result(_Result):
    __module__ = "posix"
    __match_args__ = ("sysname", "nodename", "release", "version", "machine")


class times_result(_Result):
    __module__ = "posix"
    __match_args__ = ("user", "system", "children_user", "children_system", "elapsed")


class waitid_result(_Result):
    __module__ = "posix"
    __match_args__ = ("si_pid", "si_uid", "si_signo", "si_status", "si_code")


class struct_rusage(_Result):
    __module__ = "resource"
    __match_args__ = (
        "ru_utime", "ru_stime", "ru_maxrss", "ru_ixrss", "ru_idrss", "ru_isrss", "ru_minflt",
        "ru_majflt", "ru_nswap", "ru_inblock", "ru_oublock", "ru_msgsnd", "ru_msgrcv",
        "ru_nsignals", "ru_nvcsw", "ru_nivcsw",
    )  # fmt: skip


class sched_param(_Result):
    __module__ = "posix"
    __match_args__ = ("sched_priority",)

    def __new__(cls, sched_priority: Any) -> Any:
        return tuple.__new__(cls, (sched_priority,))

    def __getnewargs__(self) -> tuple[Any, ...]:
        return tuple(self)
