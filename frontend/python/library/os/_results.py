"""The tuples with named items that `os` gives."""

from typing import Any


class _Result(tuple[Any, ...]):
    __module__ = "os"
    __match_args__: tuple[str, ...] = ()

    def __getattr__(self, name: str) -> Any:
        if name in self.__match_args__:
            return self[self.__match_args__.index(name)]
        raise AttributeError(f"'os.{type(self).__name__}' object has no attribute {name!r}")

    def __repr__(self) -> str:
        items = ", ".join([f"{name}={item!r}" for name, item in zip(self.__match_args__, self)])
        return f"{self.__module__}.{type(self).__name__}({items})"


def _seconds(nanoseconds: int) -> float:
    whole, rest = divmod(nanoseconds, 10**9)
    return whole + rest * 1e-9


class stat_result(_Result):
    __module__ = "os"
    __match_args__ = (
        "st_mode",
        "st_ino",
        "st_dev",
        "st_nlink",
        "st_uid",
        "st_gid",
        "st_size",
        "st_atime",
        "st_mtime",
        "st_ctime",
    )

    # What the system gave, with times in nanoseconds.
    _exact: Any = None

    @staticmethod
    def _from_system(fields: tuple[Any, ...]) -> stat_result:
        result = stat_result(fields[0])
        result._exact = fields
        return result

    def _time(self, place: int) -> float:
        return self[7 + place] if self._exact is None else _seconds(self._exact[1 + place])

    st_mode = property(lambda self: self[0])
    st_size = property(lambda self: self[6])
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
        "f_bsize",
        "f_frsize",
        "f_blocks",
        "f_bfree",
        "f_bavail",
        "f_files",
        "f_ffree",
        "f_favail",
        "f_flag",
        "f_namemax",
    )


class terminal_size(_Result):
    __module__ = "os"
    __match_args__ = ("columns", "lines")


class uname_result(_Result):
    __module__ = "posix"
    __match_args__ = ("sysname", "nodename", "release", "version", "machine")


class times_result(_Result):
    __module__ = "posix"
    __match_args__ = ("user", "system", "children_user", "children_system", "elapsed")
