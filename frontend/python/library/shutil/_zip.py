"""ZIP files, with the 64-bit extensions where they are needed."""

import os
import time
import zlib
from collections.abc import Iterator
from struct import Struct
from typing import Any

from ._members import ReadError, announce, chunks, create, tree

# The version needed, flags, method, time, date, CRC, both sizes, and the lengths of name and extra.
_FIELDS = Struct("<5H3I2H")
# What the directory adds: the comment's length, the disk, two kinds of attributes, and the offset.
_PLACE = Struct("<3H2I")
# Two disks, two counts of members, the directory's size and offset, and the comment's length.
_END = Struct("<4H2IH")
# Its own size, two versions, and then the same but for the comment, in wider fields.
_LONG_END = Struct("<Q2H2I4Q")
# A disk, the offset of the long end, and the number of disks.
_LOCATOR = Struct("<IQI")
_IS_ENCRYPTED, _IS_UTF_8 = 0x1, 0x800
_STORED, _DEFLATED = 0, 8
# In a field of 32 bits, this says that the number is in the extra field.
_LONG = 0xFFFFFFFF
# A larger number goes there, since deflating may grow a file a little and some readers are signed.
_MOST_SHORT = 2**31 - 1
_VERSION, _LONG_VERSION = 20, 45


def _stamp(moment: float) -> tuple[int, int]:
    earliest, latest = (1980, 1, 1, 0, 0, 0), (2107, 12, 31, 23, 59, 59)
    year, month, day, hour, minute, second = min(max(time.localtime(moment)[:6], earliest), latest)
    return hour << 11 | minute << 5 | second // 2, (year - 1980) << 9 | month << 5 | day


def _describe(label: bytes, common: tuple[int, ...], numbers: list[int], is_long: bool) -> Any:
    """A header's fields, the offset's field if that is among the numbers, and what follows."""
    extra = b""
    if is_long:
        extra = Struct(f"<2H{len(numbers)}Q").pack(1, 8 * len(numbers), *numbers)
    size, packed, *offset = [_LONG] * len(numbers) if is_long else numbers
    version = _LONG_VERSION if is_long else _VERSION
    fields = _FIELDS.pack(version, _IS_UTF_8, *common, packed, size, len(label), len(extra))
    return fields, offset, label + extra


def _add(archive: Any, path: str, name: str, is_folder: bool) -> bytes:
    """Writes a member, and gives its entry for the directory."""
    status, start, label = os.stat(path), archive.tell(), (name + "/" * is_folder).encode()
    size, checksum = 0 if is_folder else status.st_size, 0
    common = _STORED if is_folder else _DEFLATED, *_stamp(status.st_mtime)

    def header(packed: int) -> bytes:
        fields, _, rest = _describe(label, (*common, checksum), [size, packed], size > _MOST_SHORT)
        return b"PK\3\4" + fields + rest

    data = start + archive.write(header(0))
    if not is_folder:
        stream = zlib.compressobj(wbits=-zlib.MAX_WBITS)
        with open(path, "rb") as file:
            for chunk in chunks(file, size):
                checksum = zlib.crc32(chunk, checksum)
                archive.write(stream.compress(chunk))
        archive.write(stream.flush())
    end = archive.tell()
    archive.seek(start)
    archive.write(header(end - data))
    archive.seek(end)
    numbers = [size, end - data, start]
    fields, offset, rest = _describe(
        label, (*common, checksum), numbers, max(numbers) > _MOST_SHORT
    )
    place = _PLACE.pack(0, 0, 0, status.st_mode << 16 | is_folder << 4, *offset)
    # Made by the version that it needs, on Unix.
    return b"PK\1\2" + fields[:1] + b"\3" + fields + place + rest


def pack_zip(base_name: str, base_dir: Any, dry_run: bool, logger: Any, **ignored: Any) -> str:
    filename = base_name + ".zip"
    announce(logger, filename, "creating '%s' and adding '%s' to it", filename, base_dir)
    if dry_run:
        return filename
    with create(filename) as archive:
        directory: list[bytes] = []
        for path in tree(os.path.join(base_dir, ""), archive):
            name, is_folder = os.path.normpath(path).lstrip("/"), os.path.isdir(path)
            if name != os.curdir and (is_folder or os.path.isfile(path)):
                directory.append(_add(archive, path, name, is_folder))
                if logger is not None:
                    logger.info("adding '%s'", os.path.normpath(path))
        count, offset = len(directory), archive.tell()
        length = archive.write(b"".join(directory))
        if count >= 0xFFFF or offset + length > _MOST_SHORT:
            versions = _LONG_END.size - 8, _LONG_VERSION, _LONG_VERSION
            archive.write(b"PK\6\6" + _LONG_END.pack(*versions, 0, 0, count, count, length, offset))
            archive.write(b"PK\6\7" + _LOCATOR.pack(0, offset + length, 1))
            count, length, offset = min(count, 0xFFFF), min(length, _LONG), min(offset, _LONG)
        archive.write(b"PK\5\6" + _END.pack(0, 0, count, count, length, offset, 0))
    return filename


def _widened(numbers: list[int], extra: bytes) -> list[int]:
    while len(extra) >= 4 and extra[:2] != b"\1\0":
        extra = extra[4 + int.from_bytes(extra[2:4], "little") :]
    wide = iter([int.from_bytes(extra[at : at + 8], "little") for at in (4, 12, 20)])
    return [next(wide) if number == _LONG else number for number in numbers]


def _directory(archive: Any) -> list[tuple[str, int, int, int, int]]:
    """Each member's name, offset, method, packed size and CRC."""
    endings = 12 + _LONG_END.size + _LOCATOR.size + _END.size
    tail_start = archive.seek(max(archive.seek(0, os.SEEK_END) - 0xFFFF - endings, 0))
    before, mark, end = archive.read().rpartition(b"PK\5\6")
    if not mark or len(end) < _END.size:
        raise ReadError(f"{archive.name} is not a zip file")
    _, _, _, count, length, offset, _ = _END.unpack_from(end)
    if before[-4 - _LOCATOR.size :].startswith(b"PK\6\7"):
        long_end = len(before) - 8 - _LOCATOR.size - _LONG_END.size
        if long_end < 0 or not before.startswith(b"PK\6\6", long_end):
            raise ReadError(f"{archive.name} is not a zip file")
        count, length, offset = _LONG_END.unpack_from(before, long_end + 4)[-3:]
        before = before[:long_end]
    # Anything may come before the archive, such as a script that runs it.
    shift, members = tail_start + len(before) - length - offset, []
    archive.seek(max(offset + shift, 0))
    for _ in range(count):
        entry = b"".join(chunks(archive, 6 + _FIELDS.size + _PLACE.size))
        if not entry.startswith(b"PK\1\2"):
            raise ReadError(f"{archive.name} is not a zip file")
        _, flags, method, _, _, checksum, packed, size, named, extra = _FIELDS.unpack_from(entry, 6)
        comment, _, _, _, start = _PLACE.unpack_from(entry, 6 + _FIELDS.size)
        rest = archive.read(named + extra + comment)
        name = rest[:named].decode("utf-8" if flags & _IS_UTF_8 else "cp437")
        if flags & _IS_ENCRYPTED:
            raise RuntimeError(f"File {name!r} is encrypted, password required for extraction")
        if method not in (_STORED, _DEFLATED):
            raise NotImplementedError("That compression method is not supported")
        _, packed, start = _widened([size, packed, start], rest[named : named + extra])
        members.append((name, start + shift, method, packed, checksum))
    return members


def _inflated(pieces: Iterator[bytes]) -> Iterator[bytes]:
    stream = zlib.decompressobj(-zlib.MAX_WBITS)
    for piece in pieces:
        while plain := stream.decompress(piece, 1 << 20):
            yield plain
            piece = stream.unconsumed_tail
    stream._free()


def unpack_zip(filename: str, extract_dir: str) -> None:
    with open(filename, "rb") as archive:
        for name, start, method, packed, expected in _directory(archive):
            if name.startswith("/") or os.pardir in name.split("/"):
                continue
            path, checksum = os.path.join(extract_dir, name), 0
            if name.endswith("/"):
                os.makedirs(path, exist_ok=True)
                continue
            archive.seek(start + 4)
            archive.seek(sum(_FIELDS.unpack(b"".join(chunks(archive, _FIELDS.size)))[-2:]), 1)
            pieces = chunks(archive, packed)
            with create(path) as file:
                for chunk in _inflated(pieces) if method == _DEFLATED else pieces:
                    checksum = zlib.crc32(chunk, checksum)
                    file.write(chunk)
            if checksum != expected:
                raise ReadError(f"Bad CRC-32 for file {name!r}")
