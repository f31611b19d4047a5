"""Files in the gzip format."""

import builtins
import errno
import io
import os
import time
import zlib
from typing import Any

READ, WRITE = "rb", "wb"
_CHUNK = 1 << 16


class BadGzipFile(OSError):
    pass


def _header(level: int, mtime: float | None, name: bytes) -> bytes:
    moment = int(time.time() if mtime is None else mtime).to_bytes(4, "little")
    effort = bytes([2 if level == 9 else 4 if level == 1 else 0])
    flags = b"\x08" if name else b"\0"
    return b"\x1f\x8b\x08" + flags + moment + effort + b"\xff" + (name and name + b"\0")


def _packer(level: int, header: bytes) -> Any:
    stream: Any = zlib.compressobj(level, wbits=31)
    stream._header = header
    return stream


class _Members(io.RawIOBase):
    """The contents of each member of a file in turn."""

    def __init__(self, file: Any) -> None:
        self._file = file
        self.mtime: int | None = None
        self._restart()

    def _restart(self) -> None:
        self._member: Any = None
        self._input, self._position = b"", 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return self._file.seekable()

    def _read_more(self) -> bool:
        self._input += (more := self._file.read(_CHUNK))
        return bool(more)

    def _start_member(self) -> bool:
        """Zeros may follow a member."""
        while True:
            self._input = self._input.lstrip(b"\0") if self._member else self._input
            if len(self._input) >= 10 or not self._read_more():
                break
        if not self._input:
            return False
        if not self._input.startswith(b"\x1f\x8b"):
            raise BadGzipFile(f"Not a gzipped file ({self._input[:2]!r})")
        if self._input[2:3] not in b"\x08":
            raise BadGzipFile("Unknown compression method")
        self.mtime = int.from_bytes(self._input[4:8], "little")
        self._member = zlib.decompressobj(31)
        return True

    def _next(self, most: int) -> bytes:
        while most and (self._member and not self._member.eof or self._start_member()):
            try:
                plain = self._member.decompress(self._input, most)
            except zlib.error as error:
                if "incorrect" not in str(error):
                    raise
                is_length = "length" in str(error)
                raise BadGzipFile(
                    "Incorrect length of data produced" if is_length else "CRC check failed"
                ) from None
            self._input = self._member.unconsumed_tail or self._member.unused_data
            if self._member.eof:
                self._member._free()
            if plain:
                self._position += len(plain)
                return plain
            if not self._member.eof and not self._read_more():
                raise EOFError("Compressed file ended before the end-of-stream marker was reached")
        return b""

    def readinto(self, buffer: Any, /) -> int:
        plain = self._next(len(buffer))
        buffer[: len(plain)] = plain
        return len(plain)

    def tell(self) -> int:
        return self._position

    def seek(self, offset: int, whence: int = io.SEEK_SET, /) -> int:
        while whence == io.SEEK_END and self._next(_CHUNK):
            pass
        offset += 0 if whence == io.SEEK_SET else self._position
        if offset < self._position:
            self._file.seek(0)
            self._restart()
        while self._next(min(max(offset - self._position, 0), _CHUNK)):
            pass
        return self._position


class GzipFile(io.BufferedIOBase):
    fileobj: Any = None
    myfileobj: Any = None

    def __init__(
        self,
        filename: Any = None,
        mode: str | None = None,
        compresslevel: int = 9,
        fileobj: Any = None,
        mtime: float | None = None,
    ) -> None:
        if mode and ("t" in mode or "U" in mode or mode[0] not in "rwax"):
            raise ValueError(f"Invalid mode: {mode!r}")
        if fileobj is None:
            fileobj = self.myfileobj = builtins.open(filename, (mode or "r").replace("b", "") + "b")
        if filename is None:
            filename = getattr(fileobj, "name", "")
        self.name = "" if isinstance(filename, int) else os.fspath(filename)
        self.mode = READ if (mode or getattr(fileobj, "mode", "r"))[0] == "r" else WRITE
        if self.mode == READ:
            self._members = _Members(fileobj)
            self._reader = io.BufferedReader(self._members)
        else:
            name = os.path.basename(os.fsdecode(self.name)).removesuffix(".gz")
            label = name.encode("latin-1") if max(name, default="") <= "\xff" else b""
            self._stream = _packer(compresslevel, _header(compresslevel, mtime, label))
            self._pending = bytearray()
            self._position = 0
        self.fileobj = fileobj

    @property
    def mtime(self) -> int | None:
        return self._members.mtime

    @property
    def closed(self) -> bool:
        return self.fileobj is None

    def __repr__(self) -> str:
        return f"<gzip {repr(self.fileobj)[1:-1]} {id(self):#x}>"

    def _require(self, mode: str, method: str) -> None:
        if self.fileobj is None:
            raise ValueError("I/O operation on closed file")
        if self.mode != mode:
            kind = "write" if mode == READ else "read"
            raise OSError(errno.EBADF, f"{method}() on {kind}-only GzipFile object")

    def read(self, size: int | None = -1) -> bytes:
        self._require(READ, "read")
        return self._reader.read(size)

    def read1(self, size: int = -1) -> bytes:
        self._require(READ, "read1")
        return self._reader.read1(size)

    def peek(self, n: int) -> bytes:
        self._require(READ, "peek")
        return self._reader.peek(n)

    def readline(self, size: int | None = -1) -> bytes:
        self._require(READ, "readline")
        return self._reader.readline(size)

    def write(self, data: Any) -> int:
        self._require(WRITE, "write")
        data = zlib._bytes(data)
        self._pending += data
        self._position += len(data)
        if len(self._pending) >= _CHUNK:
            self._pass_on(zlib.Z_NO_FLUSH)
        return len(data)

    def _pass_on(self, mode: int) -> None:
        pending, self._pending = self._pending, bytearray()
        self.fileobj.write(self._stream._run(pending, mode))

    def flush(self, zlib_mode: int = zlib.Z_SYNC_FLUSH) -> None:
        self._require(self.mode, "flush")
        if self.mode == WRITE:
            self._pass_on(zlib_mode)
            self.fileobj.flush()

    def close(self) -> None:
        try:
            if self.fileobj is not None and self.mode == WRITE:
                self._pass_on(zlib.Z_FINISH)
        finally:
            self.fileobj = None
            if self.myfileobj is not None:
                self.myfileobj.close()

    def fileno(self) -> int:
        return self.fileobj.fileno()

    def readable(self) -> bool:
        return self.mode == READ

    def writable(self) -> bool:
        return self.mode == WRITE

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        self._require(self.mode, "tell")
        return self._reader.tell() if self.mode == READ else self._position

    def rewind(self) -> None:
        if self.mode != READ:
            raise OSError("Can't rewind in write mode")
        self._reader.seek(0)

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        target = offset + (self.tell() if whence == io.SEEK_CUR else 0)
        if self.mode == READ:
            # Going back means starting again, so what has been read ahead is not thrown away.
            if whence != io.SEEK_END and 0 <= (gap := target - self.tell()) <= _CHUNK:
                self._reader.read(gap)
                return self.tell()
            return self._reader.seek(offset, whence)
        if whence == io.SEEK_END:
            raise ValueError("Seek from end not supported")
        if target < self._position:
            raise OSError("Negative seek in write mode")
        self.write(bytes(target - self._position))
        return target


def open(
    filename: Any,
    mode: str = "rb",
    compresslevel: int = 9,
    encoding: str | None = None,
    errors: str | None = None,
    newline: str | None = None,
) -> Any:
    if "t" in mode and "b" in mode:
        raise ValueError(f"Invalid mode: {mode!r}")
    for name, value in ("encoding", encoding), ("errors", errors), ("newline", newline):
        if value is not None and "t" not in mode:
            raise ValueError(f"Argument {name!r} not supported in binary mode")
    file: Any
    if isinstance(filename, (str, bytes)) or hasattr(filename, "__fspath__"):
        file = GzipFile(filename, mode.replace("t", ""), compresslevel)
    elif hasattr(filename, "read") or hasattr(filename, "write"):
        file = GzipFile(None, mode.replace("t", ""), compresslevel, filename)
    else:
        raise TypeError("filename must be a str or bytes object, or a file")
    return io.TextIOWrapper(file, encoding, errors, newline) if "t" in mode else file


def compress(data: Any, compresslevel: int = 9, *, mtime: float | None = 0) -> bytes:
    stream = _packer(compresslevel, _header(compresslevel, mtime, b""))
    return stream._run(zlib._bytes(data), zlib.Z_FINISH)


def decompress(data: Any) -> bytes:
    members = _Members(io.BytesIO(data))
    return b"".join(iter(lambda: members._next(1 << 24), b""))
