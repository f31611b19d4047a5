"""The meaning of the results of `os.stat`."""

from typing import Callable

ST_MODE, ST_INO, ST_DEV, ST_NLINK, ST_UID, ST_GID, ST_SIZE, ST_ATIME, ST_MTIME, ST_CTIME = range(10)

S_IFIFO = 0o010000
S_IFCHR = 0o020000
S_IFDIR = 0o040000
S_IFBLK = 0o060000
S_IFREG = 0o100000
S_IFLNK = 0o120000
S_IFSOCK = 0o140000
S_IFDOOR = S_IFPORT = S_IFWHT = 0

UF_NODUMP, UF_IMMUTABLE, UF_APPEND, UF_OPAQUE = 0x1, 0x2, 0x4, 0x8
UF_NOUNLINK, UF_COMPRESSED, UF_TRACKED, UF_DATAVAULT = 0x10, 0x20, 0x40, 0x80
UF_HIDDEN, UF_SETTABLE = 0x8000, 0xFFFF
SF_ARCHIVED, SF_IMMUTABLE, SF_APPEND, SF_RESTRICTED = 0x10000, 0x20000, 0x40000, 0x80000
SF_NOUNLINK, SF_SNAPSHOT, SF_FIRMLINK = 0x100000, 0x200000, 0x800000
SF_DATALESS, SF_SETTABLE = 0x40000000, 0xFFFF0000

S_ISUID = 0o4000
S_ISGID = S_ENFMT = 0o2000
S_ISVTX = 0o1000
S_IRWXU = 0o700
S_IRUSR = S_IREAD = 0o400
S_IWUSR = S_IWRITE = 0o200
S_IXUSR = S_IEXEC = 0o100
S_IRWXG = 0o070
S_IRGRP = 0o040
S_IWGRP = 0o020
S_IXGRP = 0o010
S_IRWXO = 0o007
S_IROTH = 0o004
S_IWOTH = 0o002
S_IXOTH = 0o001


def S_IMODE(mode: int) -> int:
    return mode & 0o7777


def S_IFMT(mode: int) -> int:
    return mode & 0o170000


def _test(kind: int) -> Callable[[int], bool]:
    return lambda mode: kind != 0 and S_IFMT(mode) == kind


S_ISFIFO = _test(S_IFIFO)
S_ISCHR = _test(S_IFCHR)
S_ISDIR = _test(S_IFDIR)
S_ISBLK = _test(S_IFBLK)
S_ISREG = _test(S_IFREG)
S_ISLNK = _test(S_IFLNK)
S_ISSOCK = _test(S_IFSOCK)
S_ISDOOR = S_ISPORT = S_ISWHT = _test(0)


def filemode(mode: int) -> str:
    text = "?pc?d?b?-?l?s???"[mode >> 12 & 15]
    for shift, special, letters in (6, S_ISUID, "Ss"), (3, S_ISGID, "Ss"), (0, S_ISVTX, "Tt"):
        bits = mode >> shift
        text += "-r"[bits >> 2 & 1] + "-w"[bits >> 1 & 1]
        text += (letters if mode & special else "-x")[bits & 1]
    return text
