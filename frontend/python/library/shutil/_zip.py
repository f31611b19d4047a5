"""ZIP files whose members are stored as they are, within the format's 32-bit limits."""

import os
import time
from binascii import crc32
from struct import Struct
from typing import Any

from ._members import ReadError, chunks, create, tree

# The version needed, flags, method, time, date, CRC, both sizes, and the lengths of name and extra.
_FIELDS = Struct("<5H3I2H")
# What the directory adds: the comment's length, the disk, two kinds of attributes, and the offset.
_PLACE = Struct("<3H2I")
# Two disks, two counts of members, the directory's size and offset, and the comment's length.
_END = Struct("<4H2IH")
_IS_UTF_8 = 0x800
_LIMIT = 0xFFFFFFFF
# The upper half of code page 437, which names are in unless they are marked as UTF-8.
_UPPER_HALF = (
    "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐"
    "└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\xa0"
)


def _stamp(moment: float) -> tuple[int, int]:
    earliest, latest = (1980, 1, 1, 0, 0, 0), (2107, 12, 31, 23, 59, 59)
    year, month, day, hour, minute, second = min(max(time.localtime(moment)[:6], earliest), latest)
    return hour << 11 | minute << 5 | second // 2, (year - 1980) << 9 | month << 5 | day


def pack_zip(base_name: str, base_dir: Any, dry_run: bool, **ignored: Any) -> str:
    if dry_run:
        return base_name + ".zip"
    with create(base_name + ".zip") as archive:
        directory: list[bytes] = []
        for path in tree(os.path.join(base_dir, ""), archive):
            name, is_folder = os.path.normpath(path).lstrip("/"), os.path.isdir(path)
            if name == os.curdir or not (is_folder or os.path.isfile(path)):
                continue
            status, start, checksum = os.stat(path), archive.tell(), 0
            label, size = (name + "/" * is_folder).encode(), 0 if is_folder else status.st_size
            data = start + 4 + _FIELDS.size + len(label)
            if data + size >= _LIMIT or len(directory) == 0xFFFF:
                raise ValueError("davit's ZIP files hold at most 4 GiB and 65535 members")
            archive.seek(data)
            if size:
                with open(path, "rb") as file:
                    for chunk in chunks(file, size):
                        checksum = crc32(chunk, checksum)
                        archive.write(chunk)
            stamp = _stamp(status.st_mtime)
            fields = _FIELDS.pack(20, _IS_UTF_8, 0, *stamp, checksum, size, size, len(label), 0)
            archive.seek(start)
            archive.write(b"PK\3\4" + fields + label)
            archive.seek(data + size)
            place = _PLACE.pack(0, 0, 0, status.st_mode << 16 | is_folder << 4, start)
            # Made by version 2.0, on Unix.
            directory.append(b"PK\1\2\x14\3" + fields + place + label)
        listing, count = b"".join(directory), len(directory)
        end = _END.pack(0, 0, count, count, len(listing), archive.tell(), 0)
        archive.write(listing + b"PK\5\6" + end)
    return base_name + ".zip"


def _directory(archive: Any) -> list[tuple[str, int, int, int]]:
    """Each member's name, offset, size and CRC."""
    tail_start = archive.seek(max(archive.seek(0, os.SEEK_END) - 0xFFFF - 4 - _END.size, 0))
    before, mark, end = archive.read().rpartition(b"PK\5\6")
    if not mark or len(end) < _END.size:
        raise ReadError(f"{archive.name} is not a zip file")
    if before[-20:-16] == b"PK\6\7":
        raise ReadError(f"{archive.name} is a ZIP64 file, which davit cannot read")
    _, _, _, count, length, offset, _ = _END.unpack_from(end)
    # Anything may come before the archive, such as a script that runs it.
    shift, members = tail_start + len(before) - length - offset, []
    archive.seek(max(offset + shift, 0))
    for _ in range(count):
        entry = b"".join(chunks(archive, 6 + _FIELDS.size + _PLACE.size))
        if not entry.startswith(b"PK\1\2"):
            raise ReadError(f"{archive.name} is not a zip file")
        _, flags, method, _, _, checksum, _, size, named, extra = _FIELDS.unpack_from(entry, 6)
        comment, _, _, _, start = _PLACE.unpack_from(entry, 6 + _FIELDS.size)
        label = archive.read(named + extra + comment)[:named]
        if size and (method or flags & 1):
            raise ReadError(f"{archive.name} is compressed or encrypted, which davit cannot read")
        name = "".join([chr(byte) if byte < 128 else _UPPER_HALF[byte - 128] for byte in label])
        members.append(
            (label.decode() if flags & _IS_UTF_8 else name, start + shift, size, checksum)
        )
    return members


def unpack_zip(filename: str, extract_dir: str) -> None:
    with open(filename, "rb") as archive:
        for name, start, size, expected in _directory(archive):
            if name.startswith("/") or os.pardir in name.split("/"):
                continue
            path, checksum = os.path.join(extract_dir, name), 0
            if name.endswith("/"):
                os.makedirs(path, exist_ok=True)
                continue
            archive.seek(start + 4)
            archive.seek(sum(_FIELDS.unpack(b"".join(chunks(archive, _FIELDS.size)))[-2:]), 1)
            with create(path) as file:
                for chunk in chunks(archive, size):
                    checksum = crc32(chunk, checksum)
                    file.write(chunk)
            if checksum != expected:
                raise ReadError(f"Bad CRC-32 for file {name!r}")
