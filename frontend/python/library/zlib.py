"""DEFLATE compression, bare or in the frame of zlib (RFC 1950) or of gzip (RFC 1952)."""

import sys
from binascii import crc32 as crc32
from typing import Any

import _deflate

ZLIB_VERSION = ZLIB_RUNTIME_VERSION = "1.3.1"
DEFLATED, MAX_WBITS, DEF_MEM_LEVEL, DEF_BUF_SIZE = 8, 15, 8, 16384
Z_DEFAULT_COMPRESSION, Z_NO_COMPRESSION, Z_BEST_SPEED, Z_BEST_COMPRESSION = -1, 0, 1, 9
Z_DEFAULT_STRATEGY, Z_FILTERED, Z_HUFFMAN_ONLY, Z_RLE, Z_FIXED = range(5)
Z_NO_FLUSH, Z_PARTIAL_FLUSH, Z_SYNC_FLUSH, Z_FULL_FLUSH, Z_FINISH, Z_BLOCK, Z_TREES = range(7)

_BARE, _ZLIB, _GZIP, _EITHER = range(4)
_GZIP_MARK = b"\x1f\x8b"
_WINDOW = 1 << MAX_WBITS
_UNLIMITED = 1 << 48


class error(Exception):
    pass


def adler32(data: Any, value: int = 1, /) -> int:
    return _deflate.adler32(data, value & 0xFFFFFFFF)


def _bytes(data: Any) -> bytes:
    if isinstance(data, str):
        raise TypeError("a bytes-like object is required, not 'str'")
    return data if type(data) is bytes else memoryview(data).tobytes()


def _frame(wbits: int) -> tuple[int, int]:
    """The kind of frame, and the bits of the window."""
    return (_BARE, -wbits) if wbits < 0 else (_ZLIB + (wbits >> 4), wbits & 15)


def _corrupt(reason: str) -> error:
    return error(f"Error -3 while decompressing data: {reason}")


def _gzip_header_length(data: bytes) -> int | None:
    """`None` if it is not all there."""
    if len(data) < 10:
        return None
    flags, end = data[3], 10
    if flags & 4:
        end += 2 + int.from_bytes(data[10:12], "little")
    # A name and a comment each end in a zero.
    for flag in 8, 16:
        if flags & flag and not (end := data.find(0, end) + 1):
            return None
    end += flags & 2
    return end if end <= len(data) else None


class _Stream:
    _number = -1

    def _begin(self, number: int, frame: int) -> None:
        self._number, self._frame = number, frame
        self._check, self._size = int(frame == _ZLIB), 0

    def _count(self, plain: bytes) -> None:
        self._size += len(plain)
        if self._frame != _BARE:
            self._check = (adler32 if self._frame == _ZLIB else crc32)(plain, self._check)

    def _trailer(self) -> bytes:
        if self._frame == _GZIP:
            return (self._check | self._size % 2**32 << 32).to_bytes(8, "little")
        return self._check.to_bytes(4) if self._frame == _ZLIB else b""

    def _free(self) -> None:
        _deflate.free(self._number)
        self._number = -1

    def __del__(self) -> None:
        # At exit, another finaliser may still have something to flush.
        if not sys.is_finalizing():
            self._free()

    def copy(self) -> Any:
        if self._number < 0:
            raise ValueError("Inconsistent stream state")
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__, _number=_deflate.copy(self._number))
        return twin

    __copy__ = copy

    def __deepcopy__(self, memo: Any) -> Any:
        return self.copy()


class _Compress(_Stream):
    def __init__(self, level: int, wbits: int, strategy: int, zdict: bytes) -> None:
        frame, bits = _frame(wbits)
        if not (-1 <= level <= 9 and frame <= _GZIP and 9 <= bits <= 15 and 0 <= strategy <= 4):
            raise ValueError("Invalid initialization option")
        level = 6 if level < 0 else level
        self._begin(_deflate.packer(level, strategy, bits), frame)
        self._header = b""
        if frame == _GZIP:
            self._header = _GZIP_MARK + bytes(
                [8, 0, 0, 0, 0, 0, 4 * (level < 2) + 2 * (level == 9), 3]
            )
        elif frame == _ZLIB:
            effort = (level > 1) + (level > 5) + (level > 6)
            word = bits - 8 << 12 | DEFLATED << 8 | effort << 6 | bool(zdict) << 5
            self._header = (word + 31 - word % 31).to_bytes(2)
            self._header += adler32(zdict).to_bytes(4) if zdict else b""
        # A dictionary is input that both sides have already seen.
        if zdict:
            _deflate.run(self._number, zdict, _UNLIMITED, Z_SYNC_FLUSH)

    def _run(self, data: bytes, mode: int) -> bytes:
        if self._number < 0:
            doing = "flushing" if mode else "compressing data"
            raise error(f"Error -2 while {doing}: inconsistent stream state")
        self._count(data)
        header, self._header = self._header, b""
        packed = header + _deflate.run(self._number, data, _UNLIMITED, mode)[0]
        if mode != Z_FINISH:
            return packed
        self._free()
        return packed + self._trailer()

    def compress(self, data: Any, /) -> bytes:
        return self._run(_bytes(data), Z_NO_FLUSH)

    def flush(self, mode: int = Z_FINISH, /) -> bytes:
        return self._run(b"", mode) if mode else b""


class _Decompress(_Stream):
    def __init__(self, wbits: int, zdict: bytes) -> None:
        frame, bits = _frame(wbits)
        if frame > _EITHER or bits > 15 or 0 < bits < 8:
            raise ValueError("Invalid initialization option")
        self._begin(_deflate.unpacker(), frame)
        self._bits, self._zdict = bits or 15, zdict
        self.unused_data = self.unconsumed_tail = b""
        self.eof = self._has_begun = self._has_ended = False
        # The part that has come of a header or a trailer.
        self._held = b""

    def _header_length(self, data: bytes) -> int | None:
        if self._frame == _BARE:
            return 0
        if len(data) < 2:
            return None
        if self._frame != _ZLIB and data.startswith(_GZIP_MARK):
            if data[2:3] not in b"\x08":
                raise _corrupt("unknown compression method")
            self._begin(self._number, _GZIP)
            return _gzip_header_length(data)
        if self._frame == _GZIP or int.from_bytes(data[:2]) % 31:
            raise _corrupt("incorrect header check")
        if data[0] & 15 != DEFLATED:
            raise _corrupt("unknown compression method")
        if (data[0] >> 4) + 8 > self._bits:
            raise _corrupt("invalid window size")
        self._begin(self._number, _ZLIB)
        if not data[1] & 32:
            return 2
        if len(data) < 6:
            return None
        if not self._zdict:
            raise error("Error 2 while decompressing data")
        if adler32(self._zdict) != int.from_bytes(data[2:6]):
            raise error("Error -3 while setting zdict: invalid input data")
        return 6

    def decompress(self, data: Any, /, max_length: int = 0) -> bytes:
        if max_length < 0:
            raise ValueError("max_length must be non-negative")
        data, plain = self._held + _bytes(data), b""
        self._held = self.unconsumed_tail = b""
        if not self._has_begun:
            if (length := self._header_length(data)) is None:
                self._held = data
                return b""
            self._has_begun, data = True, data[length:]
            if known := self._zdict[-_WINDOW:]:
                stored = (len(known) | (len(known) ^ 0xFFFF) << 16).to_bytes(4, "little")
                _deflate.run(self._number, b"\0" + stored + known, _UNLIMITED, Z_NO_FLUSH)
        if not self._has_ended:
            outcome = _deflate.run(self._number, data, max_length or _UNLIMITED, Z_NO_FLUSH)
            if outcome is None:
                raise _corrupt("invalid data")
            plain, left, self._has_ended = outcome
            data = data[len(data) - left :]
            self._count(plain)
            if not self._has_ended:
                self.unconsumed_tail = data
                return plain
        self._finish(data)
        return plain

    def _finish(self, data: bytes) -> None:
        trailer = b"" if self.eof else self._trailer()
        if len(data) < len(trailer):
            self._held = data
        elif data.startswith(trailer):
            self.eof, self.unused_data = True, self.unused_data + data[len(trailer) :]
        else:
            raise _corrupt(f"incorrect {'length' if data[:4] == trailer[:4] else 'data'} check")

    def flush(self, length: int = DEF_BUF_SIZE, /) -> bytes:
        if length <= 0:
            raise ValueError("length must be greater than zero")
        return self.decompress(self.unconsumed_tail)


def compressobj(
    level: int = Z_DEFAULT_COMPRESSION,
    method: int = DEFLATED,
    wbits: int = MAX_WBITS,
    memLevel: int = DEF_MEM_LEVEL,
    strategy: int = Z_DEFAULT_STRATEGY,
    zdict: Any = b"",
) -> _Compress:
    if method != DEFLATED or not 1 <= memLevel <= 9:
        raise ValueError("Invalid initialization option")
    return _Compress(level, wbits, strategy, _bytes(zdict))


def decompressobj(wbits: int = MAX_WBITS, zdict: Any = b"") -> _Decompress:
    return _Decompress(wbits, _bytes(zdict))


def compress(data: Any, /, level: int = Z_DEFAULT_COMPRESSION, wbits: int = MAX_WBITS) -> bytes:
    try:
        stream = _Compress(level, wbits, Z_DEFAULT_STRATEGY, b"")
    except ValueError:
        raise error("Bad compression level") from None
    return stream._run(_bytes(data), Z_FINISH)


def decompress(data: Any, /, wbits: int = MAX_WBITS, bufsize: int = DEF_BUF_SIZE) -> bytes:
    if bufsize < 0:
        raise ValueError("bufsize must be non-negative")
    stream = _Decompress(wbits, b"")
    plain = stream.decompress(data)
    stream._free()
    if not stream.eof:
        raise error("Error -5 while decompressing data: incomplete or truncated stream")
    return plain
