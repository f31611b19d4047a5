"""The users in `/etc/passwd`."""

from os._results import _Result

from _accounts import find, records


class struct_passwd(_Result):
    __module__ = "pwd"
    __match_args__ = ("pw_name", "pw_passwd", "pw_uid", "pw_gid", "pw_gecos", "pw_dir", "pw_shell")


def getpwall() -> list[struct_passwd]:
    rows = records("/etc/passwd", 7)
    return [struct_passwd((*row[:2], int(row[2]), int(row[3]), *row[4:])) for row in rows]


def getpwnam(name: str, /) -> struct_passwd:
    return find(getpwall(), 0, name, "getpwnam(): name")


def getpwuid(uid: int, /) -> struct_passwd:
    return find(getpwall(), 2, uid, "getpwuid(): uid")
