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

    @staticmethod
    def _from_system(fields: tuple[int, ...]) -> stat_result:
        accessed, modified, changed = fields[7], fields[8], fields[9]
        result = stat_result(fields[:7] + (accessed // 10**9, modified // 10**9, changed // 10**9))
        result.st_mode, result.st_size = fields[0], fields[6]
        result.st_atime_ns, result.st_atime = accessed, _seconds(accessed)
        result.st_mtime_ns, result.st_mtime = modified, _seconds(modified)
        result.st_ctime_ns, result.st_ctime = changed, _seconds(changed)
        result.st_blksize, result.st_blocks, result.st_rdev = fields[10:]
        return result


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
