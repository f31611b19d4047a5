"""The groups in `/etc/group`."""

from os._results import _Result

from _accounts import find, records


class struct_group(_Result):
    __module__ = "grp"
    __match_args__ = ("gr_name", "gr_passwd", "gr_gid", "gr_mem")


def getgrall() -> list[struct_group]:
    rows = records("/etc/group", 4)
    return [struct_group((*row[:2], int(row[2]), row[3].replace(",", " ").split())) for row in rows]


def getgrnam(name: str) -> struct_group:
    return find(getgrall(), 0, name, "getgrnam(): name")


def getgrgid(id: int) -> struct_group:
    return find(getgrall(), 2, id, "getgrgid(): gid")
