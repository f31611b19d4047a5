"""Streams. The concrete classes are the runtime's; the abstract ones are for programs' own."""

from _io import (
    BufferedRandom,
    BufferedReader,
    BufferedWriter,
    BytesIO,
    FileIO,
    StringIO,
    TextIOWrapper,
    UnsupportedOperation,
)
from abc import ABCMeta, abstractmethod
from builtins import BlockingIOError as BlockingIOError
from builtins import open
from types import GenericAlias
from typing import Any

# What the runtime calls on a stream that it wraps.
__keep__ = (
    "readable",
    "writable",
    "seekable",
    "isatty",
    "read1",
    "readinto",
    "seek",
    "tell",
    "truncate",
    "name",
    "closed",
)

DEFAULT_BUFFER_SIZE = 128 * 1024
SEEK_SET, SEEK_CUR, SEEK_END = 0, 1, 2


def open_code(path: str) -> Any:
    return open(path, "rb")


def text_encoding(encoding: str | None, stacklevel: int = 2, /) -> str:
    return "locale" if encoding is None else encoding


def _refusing(name: str) -> Any:
    def refuse(self: IOBase, *args: Any) -> None:
        raise UnsupportedOperation(name)

    return refuse


class IOBase(metaclass=ABCMeta):
    _is_closed = False

    @classmethod
    def __subclasshook__(cls, other: type) -> Any:
        # Registering these would keep the abstract classes in every program that uses a stream.
        concrete = {
            RawIOBase: (FileIO,),
            BufferedIOBase: (BufferedReader, BufferedWriter, BufferedRandom, BytesIO),
            TextIOBase: (TextIOWrapper, StringIO),
        }
        kinds = [kinds for base, kinds in concrete.items() if cls in base.__mro__]
        return any([issubclass(other, kind) for kind in kinds]) or NotImplemented

    fileno = _refusing("fileno")
    seek = _refusing("seek")
    truncate = _refusing("truncate")

    def __del__(self) -> None:
        try:
            is_closed = self.closed
        except Exception:
            # Its `__init__` did not finish.
            return
        if not is_closed:
            self.close()

    def __enter__(self) -> Any:
        self._checkClosed()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __iter__(self) -> Any:
        self._checkClosed()
        return self

    def __next__(self) -> Any:
        if line := self.readline():
            return line
        raise StopIteration

    def _checkClosed(self) -> None:
        if self.closed:
            raise ValueError("I/O operation on closed file.")

    @property
    def closed(self) -> bool:
        return self._is_closed

    def close(self) -> None:
        if not self._is_closed:
            try:
                self.flush()
            finally:
                self._is_closed = True

    def flush(self) -> None:
        if self._is_closed:
            raise ValueError("I/O operation on closed file.")

    def isatty(self) -> bool:
        self._checkClosed()
        return False

    def readable(self) -> bool:
        return False

    def seekable(self) -> bool:
        return False

    def writable(self) -> bool:
        return False

    def tell(self) -> int:
        return self.seek(0, SEEK_CUR)

    def readline(self, size: int | None = -1, /) -> Any:
        line = bytearray()
        while len(line) != size and not line.endswith(b"\n") and (byte := self.read(1)):
            line += byte
        return bytes(line)

    def readlines(self, hint: int | None = -1, /) -> list[Any]:
        lines, total = [], 0
        for line in self:
            lines.append(line)
            total += len(line)
            if hint is not None and 0 < hint < total:
                break
        return lines

    def writelines(self, lines: Any, /) -> None:
        self._checkClosed()
        for line in lines:
            self.write(line)


class RawIOBase(IOBase):
    def read(self, size: int = -1, /) -> bytes | None:
        if size < 0:
            return self.readall()
        room = bytearray(size)
        count = self.readinto(room)
        return None if count is None else bytes(room[:count])

    def readall(self) -> bytes | None:
        chunks = []
        while chunk := self.read(DEFAULT_BUFFER_SIZE):
            chunks.append(chunk)
        return b"".join(chunks) if chunks else chunk

    def readinto(self, buffer: Any, /) -> int | None:
        raise NotImplementedError

    def write(self, data: Any, /) -> int | None:
        raise NotImplementedError


def _fill(buffer: Any, read: Any) -> int:
    room = memoryview(buffer).cast("B")
    data = read(len(room))
    room[: len(data)] = data
    return len(data)


class BufferedIOBase(IOBase):
    detach = _refusing("detach")
    read = _refusing("read")
    read1 = _refusing("read1")
    write = _refusing("write")

    def readinto(self, buffer: Any, /) -> int:
        return _fill(buffer, self.read)

    def readinto1(self, buffer: Any, /) -> int:
        return _fill(buffer, self.read1)


class TextIOBase(IOBase):
    encoding = errors = newlines = None

    detach = _refusing("detach")
    read = _refusing("read")
    readline = _refusing("readline")
    write = _refusing("write")


class BufferedRWPair(BufferedIOBase):
    def __init__(self, reader: Any, writer: Any, buffer_size: int = DEFAULT_BUFFER_SIZE, /) -> None:
        self._source = BufferedReader(reader, buffer_size)
        self._sink = BufferedWriter(writer, buffer_size)

    @property
    def closed(self) -> bool:
        return self._sink.closed

    def read(self, size: int | None = -1, /) -> bytes:
        return self._source.read(size)

    def read1(self, size: int = -1, /) -> bytes:
        return self._source.read1(size)

    def peek(self, size: int = 0, /) -> bytes:
        return self._source.peek(size)

    def write(self, data: Any, /) -> int:
        return self._sink.write(data)

    def isatty(self) -> bool:
        return self._sink.isatty() or self._source.isatty()

    def readable(self) -> bool:
        return True

    def writable(self) -> bool:
        return True

    def flush(self) -> None:
        self._sink.flush()

    def close(self) -> None:
        self._sink.close()
        self._source.close()


class IncrementalNewlineDecoder:
    def __init__(self, decoder: Any, translate: bool, errors: str = "strict") -> None:
        self._decoder, self._translates = decoder, translate
        self._held = ""
        self._seen: set[str] = set()

    @property
    def newlines(self) -> Any:
        seen = tuple(it for it in ("\r", "\n", "\r\n") if it in self._seen)
        return seen[0] if len(seen) == 1 else seen or None

    def decode(self, input: Any, final: bool = False) -> str:
        text = self._held + (input if self._decoder is None else self._decoder.decode(input, final))
        # A line feed may follow in the next piece.
        self._held = "\r" if text.endswith("\r") and not final else ""
        text = text.removesuffix(self._held)
        lone = text.replace("\r\n", "")
        self._seen.update(
            it for it, within in (("\r", lone), ("\n", lone), ("\r\n", text)) if it in within
        )
        return text.replace("\r\n", "\n").replace("\r", "\n") if self._translates else text

    def getstate(self) -> tuple[bytes, int]:
        pending, flag = (b"", 0) if self._decoder is None else self._decoder.getstate()
        return pending, flag << 1 | len(self._held)

    def setstate(self, state: tuple[bytes, int], /) -> None:
        self._held = "\r" * (state[1] & 1)
        if self._decoder is not None:
            self._decoder.setstate((state[0], state[1] >> 1))

    def reset(self) -> None:
        self._held, self._seen = "", set()
        if self._decoder is not None:
            self._decoder.reset()


class _Capable(metaclass=ABCMeta):
    """Any class that has the one method is a subclass."""

    __slots__ = ()
    __class_getitem__: Any = classmethod(GenericAlias)

    @classmethod
    def __subclasshook__(cls, other: type) -> Any:
        is_met = "_method" in cls.__dict__ and getattr(other, cls._method, None) is not None
        return is_met or NotImplemented


class Reader(_Capable):
    _method = "read"

    @abstractmethod
    def read(self, size: int = ..., /) -> Any: ...


class Writer(_Capable):
    _method = "write"

    @abstractmethod
    def write(self, data: Any, /) -> int: ...
