"""Tar files, which may be gzipped: written in POSIX's pax format, and read in GNU's too."""

import os
import stat
from collections.abc import Iterator
from grp import getgrgid, getgrnam
from gzip import BadGzipFile, GzipFile
from pwd import getpwnam, getpwuid
from struct import Struct
from typing import Any

from ._members import ReadError, announce, chunks, create, tree

_BLOCK = 512
_HEADER = Struct("100s8s8s8s12s12s8sc100s8s32s32s8s8s155s12x")
# The header's fields, by their names in a pax record where they have one, and their widths.
_KEYS = (
    "path mode uid gid size mtime sum kind linkpath magic uname gname major minor prefix".split()
)
_WIDTHS = 100, 8, 8, 8, 12, 12, 8, 2, 100, 9, 32, 32, 8, 8, 155
_FILE, _HARD_LINK, _LINK, _FOLDER, _PIPE = "0", "1", "2", "5", "6"
_KINDS = {
    stat.S_IFREG: _FILE,
    stat.S_IFLNK: _LINK,
    stat.S_IFCHR: "3",
    stat.S_IFBLK: "4",
    stat.S_IFDIR: _FOLDER,
    stat.S_IFIFO: _PIPE,
}


def _checksum(header: bytes) -> int:
    return sum(header[:148]) + sum(b" " * 8) + sum(header[156:])


def _header(member: dict[str, Any]) -> bytes:
    """What does not fit in its field goes in pax records, under a header of their own."""
    fields, records = [], b""
    for key, width in zip(_KEYS, _WIDTHS):
        value = (member | {"magic": "ustar\x0000"}).get(key, "")
        field = os.fsencode(value if isinstance(value, str) else f"{int(value):0{width - 1}o}")
        is_exact = isinstance(value, str) or 0 <= value == int(value)
        if len(field) >= width or not field.isascii() or not is_exact:
            record = b" " + os.fsencode(f"{key}={value}\n")
            length = len(record) + len(str(len(record) + len(str(len(record)))))
            records += str(length).encode() + record
            field = (
                field[: width - 1]
                if isinstance(value, str) or 0 <= value < 8 ** (width - 1)
                else b"0"
            )
        fields.append(field)
    header = _HEADER.pack(*fields)
    header = header[:148] + f"{_checksum(header):06o}\0 ".encode() + header[156:]
    if not records:
        return header
    extension = _header({"path": "PaxHeader", "kind": "x", "size": len(records)})
    return extension + records + bytes(-len(records) % _BLOCK) + header


def _account(name: Any, number: int, by_name: Any, by_number: Any) -> tuple[str, int]:
    """The user or group of this name if there is one, and otherwise that of this number."""
    for find, key in (by_name, name), (by_number, number):
        try:
            if key is not None:
                return (entry := find(key))[0], entry[2]
        except KeyError:
            pass
    return "", number


def pack_tar(
    base_name: str,
    base_dir: Any,
    dry_run: bool,
    owner: Any,
    group: Any,
    logger: Any,
    compress: Any = None,
) -> str:
    filename = base_name + (".tar.gz" if compress else ".tar")
    announce(logger, filename, "Creating tar archive")
    if dry_run:
        return filename
    first_names: dict[tuple[int, int], str] = {}
    accounts: dict[tuple[int, int], Any] = {}
    with create(filename) as raw, GzipFile(fileobj=raw, mode="w") if compress else raw as archive:
        for path in tree(os.fspath(base_dir), archive):
            status, name = os.lstat(path), path.strip("/")
            if (kind := _KINDS.get(stat.S_IFMT(status.st_mode))) is None:
                continue
            target = os.readlink(path) if kind == _LINK else ""
            if kind == _FILE and status.st_nlink > 1:
                if (first := first_names.setdefault((status.st_dev, status.st_ino), name)) != name:
                    kind, target = _HARD_LINK, first
            if (ids := (status.st_uid, status.st_gid)) not in accounts:
                user = _account(owner, status.st_uid, getpwnam, getpwuid)
                both = user + _account(group, status.st_gid, getgrnam, getgrgid)
                accounts[ids] = dict(zip(("uname", "uid", "gname", "gid"), both))
            size = status.st_size if kind == _FILE else 0
            member = accounts[ids] | {
                "path": name + "/" * (kind == _FOLDER),
                "mode": stat.S_IMODE(status.st_mode),
                "size": size,
                "mtime": status.st_mtime,
                "kind": kind,
                "linkpath": target,
                "major": os.major(status.st_rdev),
                "minor": os.minor(status.st_rdev),
            }
            archive.write(_header(member))
            if size:
                with open(path, "rb") as file:
                    archive.writelines(chunks(file, size))
                archive.write(bytes(-size % _BLOCK))
        archive.write(bytes(2 * _BLOCK + -(archive.tell() + 2 * _BLOCK) % (20 * _BLOCK)))
    return filename


def _parse(header: bytes) -> dict[str, Any]:
    """Raises `ValueError` if it is no header."""
    member: dict[str, Any] = {}
    for key, field in zip(_KEYS, _HEADER.unpack(header.ljust(_BLOCK, b"\0"))):
        text = os.fsdecode(field.partition(b"\0")[0])
        if key not in ("mode", "uid", "gid", "size", "mtime", "sum", "major", "minor"):
            member[key] = text
        elif field[0] & 0x80:
            member[key] = int.from_bytes(field[1:], signed=field[0] == 0xFF)
        else:
            member[key] = int(text.strip() or "0", 8)
    if member["sum"] != _checksum(header) or member["size"] < 0:
        raise ValueError
    if member["prefix"] and member["magic"] == "ustar":
        member["path"] = f"{member['prefix']}/{member['path']}"
    return member


def _records(data: bytes) -> dict[str, Any]:
    found: dict[str, Any] = {}
    while data := data.lstrip(b"\0"):
        digits = data.partition(b" ")[0]
        if not digits.isdigit() or int(digits) <= len(digits):
            raise ValueError
        key, _, value = os.fsdecode(data[len(digits) + 1 : int(digits) - 1]).partition("=")
        if key in ("path", "linkpath", "uname", "gname"):
            found[key] = value
        elif key in ("uid", "gid", "size", "mtime"):
            found[key] = float(value) if key == "mtime" else abs(int(value))
        elif key.startswith("GNU.sparse"):
            found["kind"] = "S"
        data = data[int(digits) :]
    return found


def _members(archive: Any) -> Iterator[dict[str, Any]]:
    """While a member is current, the archive is at its data."""
    shared: dict[str, Any] = {}
    pending: dict[str, Any] = {}
    try:
        while any(header := archive.read(_BLOCK)):
            member, start = _parse(header), archive.tell()
            if (kind := member["kind"]) in ("g", "x", "K", "L"):
                data = b"".join(chunks(archive, member["size"]))
                if kind in "KL":
                    pending["path" if kind == "L" else "linkpath"] = os.fsdecode(data.rstrip(b"\0"))
                else:
                    (shared if kind == "g" else pending).update(_records(data))
            else:
                member, pending = member | shared | pending, {}
                if member["kind"] in ("", _FILE, "7"):
                    member["kind"] = _FOLDER if member["path"].endswith("/") else _FILE
                else:
                    member["size"] = 0
                yield member
            archive.seek(start + member["size"] + -member["size"] % _BLOCK)
        if not archive.tell():
            raise ValueError
    except ValueError, BadGzipFile:
        raise ReadError(f"{archive.name} is not a compressed or uncompressed tar file") from None


def _screen(member: dict[str, Any], root: str, filter: str) -> None:
    """Applies the extraction filter `tar` or `data`."""

    def check(path: str, verb: str) -> None:
        place = os.path.realpath(os.path.join(root, path), strict=os.path.ALLOW_MISSING)
        if os.path.commonpath([root, place]) != root:
            raise ReadError(f"{name!r} would {verb} {place!r}, which is outside the destination")

    name, kind = member["path"].strip("/"), member["kind"]
    check(name, "be extracted to")
    member["path"], mode = name, member["mode"] & 0o755
    if filter == "data":
        if kind in (_LINK, _HARD_LINK):
            if os.path.isabs(member["linkpath"]):
                raise ReadError(f"{name!r} is a link to an absolute path")
            member["linkpath"] = target = os.path.normpath(member["linkpath"])
            folder = os.path.dirname(name) if kind == _LINK else ""
            check(os.path.join(folder, target), "link to")
        elif kind not in (_FILE, _FOLDER):
            raise ReadError(f"{name!r} is a special file")
        mode = (mode if mode & 0o100 else mode & ~0o111) | 0o600
    member["mode"] = None if filter == "data" and kind == _FOLDER else mode


def _extract(member: dict[str, Any], path: str, root: str, archive: Any) -> None:
    kind = member["kind"]
    os.makedirs(path if kind == _FOLDER else os.path.dirname(path), exist_ok=True)
    if kind not in (_FILE, _FOLDER) and os.path.lexists(path):
        os.unlink(path)
    if kind == _FILE:
        with open(path, "wb") as file:
            file.writelines(chunks(archive, member["size"]))
    elif kind == _LINK:
        os.symlink(member["linkpath"], path)
    elif kind == _HARD_LINK:
        # A second name for a symbolic link could lead somewhere else than the first.
        os.link(os.path.realpath(os.path.join(root, member["linkpath"])), path)
    elif kind != _FOLDER:
        node = next(bits for bits, it in _KINDS.items() if it == kind)
        os.mknod(path, node | 0o600, os.makedev(member["major"], member["minor"]))


def _restore(member: dict[str, Any], path: str, keeps_owner: bool) -> None:
    if keeps_owner:
        user = _account(member["uname"], member["uid"], getpwnam, getpwuid)[1]
        os.lchown(path, user, _account(member["gname"], member["gid"], getgrnam, getgrgid)[1])
    if not os.path.islink(path):
        if member["mode"] is not None:
            os.chmod(path, member["mode"])
        os.utime(path, (member["mtime"], member["mtime"]))


def unpack_tar(filename: str, extract_dir: str, filter: Any = "data") -> None:
    filter = "data" if filter is None else filter
    if filter not in ("data", "tar", "fully_trusted"):
        raise ValueError(f"filter {filter!r} not found")
    root, folders = os.path.realpath(extract_dir), []
    keeps_owner = filter != "data" and os.geteuid() == 0
    with open(filename, "rb") as raw:
        archive = GzipFile(fileobj=raw) if raw.peek(2).startswith(b"\x1f\x8b") else raw
        for member in _members(archive):
            if member["kind"] not in (_HARD_LINK, *_KINDS.values()):
                raise ReadError(f"{member['path']!r} is of a kind that davit cannot unpack")
            if filter != "fully_trusted":
                _screen(member, root, filter)
                # Folders on the way to a `..` are not made, since they may lie outside.
                folder, name = os.path.split(os.path.join(root, member["path"]).rstrip("/"))
                path = os.path.normpath(os.path.join(os.path.realpath(folder), name))
            else:
                path = os.path.join(root, member["path"])
            _extract(member, path, root, archive)
            if member["kind"] == _FOLDER:
                folders.append((member, path))
            else:
                _restore(member, path, keeps_owner)
    # Filling a folder changes its time, and may need a permission that it is to lose.
    for member, path in reversed(folders):
        _restore(member, path, keeps_owner)
