"""Encodings by name, and encoding or decoding piece by piece."""

import _codecs
import binascii
import builtins
from collections.abc import Iterable, Iterator
from typing import Any

import _encodings

BOM_UTF8 = b"\xef\xbb\xbf"
BOM_UTF16_LE = b"\xff\xfe"
BOM_UTF16_BE = b"\xfe\xff"
BOM_UTF32_LE = b"\xff\xfe\0\0"
BOM_UTF32_BE = b"\0\0\xfe\xff"
BOM = BOM_UTF16_LE
BOM_LE = BOM_UTF16_LE
BOM_BE = BOM_UTF16_BE
BOM_UTF16 = BOM_UTF16_LE
BOM_UTF32 = BOM_UTF32_LE
BOM32_LE = BOM_UTF16_LE
BOM32_BE = BOM_UTF16_BE
BOM64_LE = BOM_UTF32_LE
BOM64_BE = BOM_UTF32_BE

# For each encoding that starts with a mark, the encodings of what may follow one.
_MARKED = {
    "utf-8-sig": ("utf-8",),
    "utf-16": ("utf-16-le", "utf-16-be"),
    "utf-32": ("utf-32-le", "utf-32-be"),
}
_ROT_13 = str.maketrans(
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz",
    "NOPQRSTUVWXYZABCDEFGHIJKLMnopqrstuvwxyzabcdefghijklm",
)


class CodecInfo(tuple):
    def __new__(
        cls,
        encode: Any,
        decode: Any,
        streamreader: Any = None,
        streamwriter: Any = None,
        incrementalencoder: Any = None,
        incrementaldecoder: Any = None,
        name: str | None = None,
        *,
        _is_text_encoding: bool | None = None,
    ) -> CodecInfo:
        self = super().__new__(cls, (encode, decode, streamreader, streamwriter))
        self.encode, self.decode, self.streamreader, self.streamwriter = self
        self.incrementalencoder, self.incrementaldecoder = incrementalencoder, incrementaldecoder
        self.name = name
        return self


class Codec:
    def encode(self, input: Any, errors: str = "strict") -> tuple[Any, int]:
        raise NotImplementedError

    def decode(self, input: Any, errors: str = "strict") -> tuple[Any, int]:
        raise NotImplementedError


class IncrementalEncoder:
    def __init__(self, errors: str = "strict") -> None:
        self.errors = errors

    def encode(self, input: Any, final: bool = False) -> Any:
        raise NotImplementedError

    def reset(self) -> None:
        pass

    def getstate(self) -> Any:
        return 0

    def setstate(self, state: Any) -> None:
        pass


class IncrementalDecoder:
    def __init__(self, errors: str = "strict") -> None:
        self.errors = errors

    def decode(self, input: Any, final: bool = False) -> Any:
        raise NotImplementedError

    def reset(self) -> None:
        self.setstate((b"", 0))

    def getstate(self) -> tuple[bytes, int]:
        return b"", 0

    def setstate(self, state: tuple[bytes, int]) -> None:
        pass


class BufferedIncrementalEncoder(IncrementalEncoder):
    buffer = ""

    def _buffer_encode(self, input: str, errors: str, final: bool) -> tuple[Any, int]:
        raise NotImplementedError

    def encode(self, input: Any, final: bool = False) -> Any:
        text = self.buffer + input
        data, used = self._buffer_encode(text, self.errors, final)
        self.buffer = text[used:]
        return data

    def reset(self) -> None:
        self.buffer = ""

    def getstate(self) -> Any:
        return self.buffer or 0

    def setstate(self, state: Any) -> None:
        self.buffer = state or ""


class BufferedIncrementalDecoder(IncrementalDecoder):
    buffer = b""

    def _buffer_decode(self, input: bytes, errors: str, final: bool) -> tuple[Any, int]:
        raise NotImplementedError

    def decode(self, input: Any, final: bool = False) -> Any:
        data = self.buffer + input
        text, used = self._buffer_decode(data, self.errors, final)
        self.buffer = data[used:]
        return text

    def getstate(self) -> tuple[bytes, int]:
        return self.buffer, 0

    def setstate(self, state: tuple[bytes, int]) -> None:
        self.buffer = state[0]


class _Encoder(IncrementalEncoder):
    def __init__(self, encoding: str, errors: str) -> None:
        self.errors, self._first, self._next = errors, encoding, encoding

    def encode(self, input: Any, final: bool = False) -> Any:
        encoding, self._next = self._next, _MARKED.get(self._first, (self._first,))[0]
        return encode(input, encoding, self.errors)

    def reset(self) -> None:
        self._next = self._first

    def getstate(self) -> Any:
        is_fresh = self._next in _MARKED
        return int(is_fresh) if self._first == "utf-8-sig" else 2 * is_fresh

    def setstate(self, state: Any) -> None:
        self._next = self._first if state else _MARKED.get(self._first, (self._first,))[0]


class _Decoder(BufferedIncrementalDecoder):
    def __init__(self, encoding: str, errors: str) -> None:
        self.errors, self._first, self._next = errors, encoding, encoding
        self._is_text = _usual_name(encoding) is not None

    def decode(self, input: Any, final: bool = False) -> Any:
        return super().decode(input, final) if self._is_text else decode(input, self._first)

    def _buffer_decode(self, input: bytes, errors: str, final: bool) -> tuple[Any, int]:
        start = 0
        if choices := _MARKED.get(self._next):
            marks = {"\ufeff".encode(choice): choice for choice in choices}
            if not final and any(mark.startswith(input) and mark != input for mark in marks):
                return "", 0
            found = next((mark for mark in marks if input.startswith(mark)), b"")
            if input and not found and len(choices) > 1:
                size = len("\ufeff".encode(choices[0]))
                decode(input[: len(input) - _unfinished(input, choices[0])], choices[0], errors)
                raise UnicodeDecodeError(
                    self._next, input, 0, size, "Stream does not start with BOM"
                )
            self._next, start = marks.get(found, choices[0]), len(found)
        end = len(input) - (0 if final else _unfinished(input[start:], self._next))
        return input[start:end].decode(self._next, errors), end

    def reset(self) -> None:
        self.buffer, self._next = b"", self._first

    def _stages(self) -> tuple[str, ...]:
        """A state is a place among these."""
        return (*_MARKED.get(self._first, ()), self._first)

    def getstate(self) -> tuple[bytes, int]:
        return self.buffer, self._stages().index(self._next)

    def setstate(self, state: tuple[bytes, int]) -> None:
        self.buffer, self._next = state[0], self._stages()[state[1]]


def _unfinished(data: bytes, encoding: str) -> int:
    """How many bytes at the end are the start of a character."""
    if encoding == "utf-8":
        for count, byte in enumerate(data[:-4:-1], 1):
            if byte >> 6 != 2:
                return count if (0xC2, 0xE0, 0xF0)[count - 1] <= byte <= 0xF4 else 0
    elif encoding.startswith("utf-16"):
        odd = len(data) % 2
        high = len(data) - odd - (1 if encoding == "utf-16-le" else 2)
        return odd + (2 if high >= 0 and data[high] >> 2 == 0x36 else 0)
    elif encoding.endswith("escape"):
        head, slash, tail = data.rpartition(b"\\")
        if slash and (len(head) - len(head.rstrip(slash))) % 2 == 0:
            letters = {b"": 1, b"u": 5, b"U": 9} | ({} if "raw" in encoding else {b"x": 3})
            is_open_name = "raw" not in encoding and tail[:1] == b"N" and b"}" not in tail
            return 1 + len(tail) if is_open_name or len(tail) < letters.get(tail[:1], 0) else 0
    return len(data) % 4 if encoding.startswith("utf-32") else 0


class _Stream(Codec):
    def __init__(self, stream: Any, errors: str = "strict") -> None:
        self.stream, self.errors = stream, errors

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *exception: Any) -> None:
        self.stream.close()


class StreamWriter(_Stream):
    def write(self, object: Any) -> None:
        self.stream.write(self.encode(object, self.errors)[0])

    def writelines(self, list: Iterable[str]) -> None:
        self.write("".join(list))

    def reset(self) -> None:
        pass

    def seek(self, offset: int, whence: int = 0) -> None:
        self.stream.seek(offset, whence)
        if offset == whence == 0:
            self.reset()


def _line_end(text: str) -> int | None:
    """`None` if more of the first line may follow."""
    for at, char in enumerate(text):
        if char == "\r":
            return None if at + 1 == len(text) else at + 1 + (text[at + 1] == "\n")
        if (char < " " or char > "~") and char in "\n\v\f\x1c\x1d\x1e\x85\u2028\u2029":
            return at + 1
    return None


class StreamReader(_Stream):
    charbuffertype = str
    _undecoded = b""
    _text = ""

    def _decode_more(self, size: int) -> bool:
        chunk = self.stream.read() if size < 0 else self.stream.read(size)
        data = self._undecoded + chunk
        text, used = self.decode(data, self.errors)
        self._text, self._undecoded = self._text + text if self._text else text, data[used:]
        return bool(chunk)

    def read(self, size: int = -1, chars: int = -1, firstline: bool = False) -> str:
        wanted = size if chars < 0 else chars
        while not 0 <= wanted <= len(self._text) and self._decode_more(size):
            pass
        text = self._text if wanted < 0 else self._text[:wanted]
        self._text = self._text[len(text) :]
        return text

    def readline(self, size: int | None = None, keepends: bool = True) -> str:
        while (end := _line_end(self._text)) is None and self._decode_more(
            max(72, len(self._text))
        ):
            pass
        line = self._text[:end][:size]
        self._text = self._text[len(line) :]
        return line if keepends else "".join(line.splitlines())

    def readlines(self, sizehint: int | None = None, keepends: bool = True) -> list[str]:
        return self.read().splitlines(keepends)

    def reset(self) -> None:
        self._undecoded, self._text = b"", ""

    def seek(self, offset: int, whence: int = 0) -> None:
        self.stream.seek(offset, whence)
        self.reset()

    def __iter__(self) -> Iterator[str]:
        return self

    def __next__(self) -> str:
        if line := self.readline():
            return line
        raise StopIteration


class _Writer(StreamWriter):
    def __init__(self, stream: Any, encoder: _Encoder) -> None:
        self.stream, self.errors, self._encoder = stream, encoder.errors, encoder

    def encode(self, input: Any, errors: str = "strict") -> tuple[Any, int]:
        return self._encoder.encode(input), len(input)

    def reset(self) -> None:
        self._encoder.reset()


class _Reader(StreamReader):
    def __init__(self, stream: Any, decoder: _Decoder) -> None:
        self.stream, self.errors, self._decoder = stream, decoder.errors, decoder

    def decode(self, input: Any, errors: str = "strict") -> tuple[Any, int]:
        return self._decoder.decode(input), len(input)

    def reset(self) -> None:
        super().reset()
        self._decoder.reset()


class StreamReaderWriter(_Stream):
    encoding = "unknown"

    def __init__(self, stream: Any, Reader: Any, Writer: Any, errors: str = "strict") -> None:
        super().__init__(stream, errors)
        self.reader, self.writer = Reader(stream, errors), Writer(stream, errors)

    def read(self, size: int = -1) -> Any:
        return self.reader.read(size)

    def readline(self, size: int | None = None, keepends: bool = True) -> Any:
        return self.reader.readline(size, keepends)

    def readlines(self, sizehint: int | None = None, keepends: bool = True) -> Any:
        return self.reader.readlines(sizehint, keepends)

    def write(self, data: Any) -> None:
        self.writer.write(data)

    def writelines(self, list: Iterable[Any]) -> None:
        for line in list:
            self.write(line)

    def reset(self) -> None:
        self.reader.reset()
        self.writer.reset()

    def seek(self, offset: int, whence: int = 0) -> None:
        self.stream.seek(offset, whence)
        self.reader.reset()
        if offset == whence == 0:
            self.writer.reset()

    def __iter__(self) -> Iterator[Any]:
        return self

    def __next__(self) -> Any:
        if line := self.readline():
            return line
        raise StopIteration


class StreamRecoder(StreamReaderWriter):
    data_encoding = file_encoding = "unknown"

    def __init__(
        self,
        stream: Any,
        encode: Any,
        decode: Any,
        Reader: Any,
        Writer: Any,
        errors: str = "strict",
    ) -> None:
        super().__init__(stream, Reader, Writer, errors)
        self._encode, self._decode = encode, decode

    def read(self, size: int = -1) -> Any:
        return self._encode(super().read(size), self.errors)[0]

    def readline(self, size: int | None = None, keepends: bool = True) -> Any:
        line = super().readline(size, keepends)
        return self._encode(line, self.errors)[0] if line else b""

    def readlines(self, sizehint: int | None = None, keepends: bool = True) -> Any:
        return self.read().splitlines(keepends)

    def write(self, data: Any) -> None:
        super().write(self._decode(data, self.errors)[0])

    def writelines(self, list: Iterable[Any]) -> None:
        self.write(b"".join(list))


def EncodedFile(
    file: Any, data_encoding: str, file_encoding: str | None = None, errors: str = "strict"
) -> Any:
    file_encoding = file_encoding or data_encoding
    outer, inner = lookup(data_encoding), lookup(file_encoding)
    recoder: Any = StreamRecoder(
        file, outer.encode, outer.decode, inner.streamreader, inner.streamwriter, errors
    )
    recoder.data_encoding, recoder.file_encoding = data_encoding, file_encoding
    return recoder


def _to_base64(data: bytes) -> bytes:
    return b"".join([binascii.b2a_base64(data[at : at + 57]) for at in range(0, len(data), 57)])


def _transform(encoding: str) -> tuple[str, Any, Any] | None:
    """The name and the two directions of a codec that is not between text and bytes."""
    name = encoding.lower().replace("-", "").replace("_", "").removesuffix("codec")
    if name == "rot13":
        return "rot-13", lambda text: text.translate(_ROT_13), lambda text: text.translate(_ROT_13)
    if name == "base64":
        return name, _to_base64, binascii.a2b_base64
    return (name, binascii.hexlify, binascii.unhexlify) if name == "hex" else None


def _search(encoding: str) -> Any:
    if (found := _encodings.search(encoding)) is None:
        raise LookupError(f"unknown encoding: {encoding}")
    return found


def _usual_name(encoding: str) -> str | None:
    return _codecs.usual_name(encoding) or (_encodings.table(encoding) or [None])[-1]


def encode(obj: Any, encoding: str = "utf-8", errors: str = "strict") -> Any:
    if _usual_name(encoding):
        return str.encode(obj, encoding, errors)
    transform = _transform(encoding)
    return transform[1](obj) if transform else _search(encoding)[0](obj, errors)[0]


def decode(obj: Any, encoding: str = "utf-8", errors: str = "strict") -> Any:
    if name := _usual_name(encoding):
        return str(obj.encode() if isinstance(obj, str) and "escape" in name else obj, name, errors)
    transform = _transform(encoding)
    return transform[2](obj) if transform else _search(encoding)[1](obj, errors)[0]


_builtin_codecs: dict[str, CodecInfo] = {}


def lookup(encoding: str) -> CodecInfo:
    if encoding not in _builtin_codecs:
        if (name := _usual_name(encoding) or (_transform(encoding) or [None])[0]) is None:
            return _search(encoding)
        _builtin_codecs[encoding] = _builtin_codecs.get(name) or _builtin_codecs.setdefault(
            name, _describe(name)
        )
    return _builtin_codecs[encoding]


def _describe(name: str) -> CodecInfo:
    return CodecInfo(
        lambda input, errors="strict": (encode(input, name, errors), len(input)),
        lambda input, errors="strict": (decode(input, name, errors), len(input)),
        lambda stream, errors="strict": _Reader(stream, _Decoder(name, errors)),
        lambda stream, errors="strict": _Writer(stream, _Encoder(name, errors)),
        lambda errors="strict": _Encoder(name, errors),
        lambda errors="strict": _Decoder(name, errors),
        name,
    )


def register(search_function: Any) -> None:
    if not callable(search_function):
        raise TypeError("argument must be callable")
    _encodings.searches.append(search_function)


def unregister(search_function: Any) -> None:
    _encodings.searches[:] = [it for it in _encodings.searches if it is not search_function]


def getencoder(encoding: str) -> Any:
    return lookup(encoding).encode


def getdecoder(encoding: str) -> Any:
    return lookup(encoding).decode


def getincrementalencoder(encoding: str) -> Any:
    return lookup(encoding).incrementalencoder


def getincrementaldecoder(encoding: str) -> Any:
    return lookup(encoding).incrementaldecoder


def getreader(encoding: str) -> Any:
    return lookup(encoding).streamreader


def getwriter(encoding: str) -> Any:
    return lookup(encoding).streamwriter


def _convert_all(pieces: Iterable[Any], convert: Any, empty: Any) -> Iterator[Any]:
    yield from filter(None, map(convert, pieces))
    yield from filter(None, [convert(empty, True)])


def iterencode(iterator: Iterable[str], encoding: str, errors: str = "strict") -> Iterator[bytes]:
    return _convert_all(iterator, getincrementalencoder(encoding)(errors).encode, "")


def iterdecode(iterator: Iterable[bytes], encoding: str, errors: str = "strict") -> Iterator[str]:
    return _convert_all(iterator, getincrementaldecoder(encoding)(errors).decode, b"")


def open(
    filename: Any,
    mode: str = "r",
    encoding: str | None = None,
    errors: str = "strict",
    buffering: int = -1,
) -> Any:
    if encoding is None:
        return builtins.open(filename, mode, buffering)
    codec, file = lookup(encoding), builtins.open(filename, mode.replace("b", "") + "b", buffering)
    stream = StreamReaderWriter(file, codec.streamreader, codec.streamwriter, errors)
    stream.encoding = encoding
    return stream


def register_error(errors: str, handler: Any, /) -> None:
    if not callable(handler):
        raise TypeError("handler must be callable")
    _codecs.error_handlers[errors] = handler


def lookup_error(name: str, /) -> Any:
    builtin = {
        "strict": strict_errors,
        "ignore": ignore_errors,
        "replace": replace_errors,
        "backslashreplace": backslashreplace_errors,
        "xmlcharrefreplace": xmlcharrefreplace_errors,
        "surrogateescape": _escape_surrogates,
        "surrogatepass": _pass_surrogates,
    }
    # This one needs the names of all characters, so a program has it only if it spells it.
    rare = getattr(_encodings, name, None) if name.startswith("namerep") else None
    if handler := _codecs.error_handlers.get(name) or builtin.get(name) or rare:
        return handler
    raise LookupError(f"unknown error handler name {name!r}")


def _fault(error: Any, *kinds: type) -> Any:
    if not isinstance(
        error, kinds or (UnicodeEncodeError, UnicodeDecodeError, UnicodeTranslateError)
    ):
        raise TypeError(f"don't know how to handle {type(error).__name__} in error callback")
    return error


def _escape_surrogates(error: Any) -> tuple[Any, int]:
    part = _fault(error).object[error.start : error.end]
    codes = [ord(it) - 0xDC00 for it in part] if isinstance(part, str) else part
    if not all([0x80 <= code <= 0xFF for code in codes]):
        raise error
    return bytes(codes) if isinstance(part, str) else "".join(
        [chr(0xDC00 + it) for it in part]
    ), error.end


def _pass_surrogates(error: Any) -> tuple[Any, int]:
    name = _MARKED.get(_fault(error).encoding, (error.encoding,))[0]
    if isinstance(error.object, str):
        return error.object[error.start : error.end].encode(name, "surrogatepass"), error.end
    end = error.start + len("\ud800".encode(name, "surrogatepass"))
    return error.object[error.start : end].decode(name, "surrogatepass"), end


def strict_errors(error: Any) -> tuple[str, int]:
    raise error


def ignore_errors(error: Any) -> tuple[str, int]:
    return "", _fault(error).end


def replace_errors(error: Any) -> tuple[str, int]:
    mark = "?" if isinstance(_fault(error), UnicodeEncodeError) else "\ufffd"
    return mark if isinstance(error, UnicodeDecodeError) else mark * (
        error.end - error.start
    ), error.end


def backslashreplace_errors(error: Any) -> tuple[str, int]:
    part = _fault(error).object[error.start : error.end]
    codes = [*map(ord, part)] if isinstance(part, str) else part
    forms = [
        f"\\x{it:02x}" if it < 256 else f"\\u{it:04x}" if it < 65536 else f"\\U{it:08x}"
        for it in codes
    ]
    return "".join(forms), error.end


def xmlcharrefreplace_errors(error: Any) -> tuple[str, int]:
    part = _fault(error, UnicodeEncodeError).object[error.start : error.end]
    return "".join([f"&#{ord(char)};" for char in part]), error.end


namereplace_errors = _encodings.namereplace


def charmap_build(table: str, /) -> dict[int, int]:
    return {ord(char): byte for byte, char in enumerate(table) if char != "\ufffe"}


def _mapped(mapping: Any, code: int, limit: int = 256) -> Any:
    try:
        found = mapping[code]
    except LookupError:
        return None
    if isinstance(found, int) and not 0 <= found < limit:
        raise TypeError(
            f"character mapping must be in range({limit if limit == 256 else hex(limit)})"
        )
    return None if found in (0xFFFE, "\ufffe") else found


def charmap_encode(text: str, errors: Any = None, mapping: Any = None, /) -> tuple[bytes, int]:
    if mapping is None:
        return latin_1_encode(text, errors)
    data, at = bytearray(), 0
    while at < len(text):
        if (found := _mapped(mapping, ord(text[at]))) is not None:
            data += bytes([found]) if isinstance(found, int) else found
            at += 1
            continue
        end = at + 1
        while end < len(text) and _mapped(mapping, ord(text[end])) is None:
            end += 1
        error = UnicodeEncodeError("charmap", text, at, end, "character maps to <undefined>")
        instead, at = lookup_error(errors or "strict")(error)
        data += charmap_encode(instead, None, mapping)[0] if isinstance(instead, str) else instead
    return bytes(data), len(text)


def charmap_decode(data: Any, errors: Any = None, mapping: Any = None, /) -> tuple[str, int]:
    if mapping is None:
        return latin_1_decode(data, errors)
    data, parts, at = bytes(data), [], 0
    while at < len(data):
        found, at = _mapped(mapping, data[at], 0x110000), at + 1
        if found is None:
            error = UnicodeDecodeError("charmap", data, at - 1, at, "character maps to <undefined>")
            found, at = lookup_error(errors or "strict")(error)
        parts.append(chr(found) if isinstance(found, int) else found)
    return "".join(parts), len(data)


def readbuffer_encode(buffer: Any, errors: Any = None, /) -> tuple[bytes, int]:
    data = buffer.encode() if isinstance(buffer, str) else bytes(memoryview(buffer))
    return data, len(data)


def _encoding_function(encoding: str) -> Any:
    return lambda text, errors=None, /: (text.encode(encoding, errors or "strict"), len(text))


def _decoding_function(encoding: str) -> Any:
    def decode(data: Any, errors: str | None = None, final: bool = False, /) -> tuple[str, int]:
        data = readbuffer_encode(data)[0] if "escape" in encoding else bytes(memoryview(data))
        used = len(data) - (0 if final else _unfinished(data, encoding))
        return data[:used].decode(encoding, errors or "strict"), used

    return decode


ascii_encode = _encoding_function("ascii")
ascii_decode = _decoding_function("ascii")
latin_1_encode = _encoding_function("latin-1")
latin_1_decode = _decoding_function("latin-1")
utf_8_encode = _encoding_function("utf-8")
utf_8_decode = _decoding_function("utf-8")
utf_16_be_encode = _encoding_function("utf-16-be")
utf_16_be_decode = _decoding_function("utf-16-be")
utf_16_le_encode = _encoding_function("utf-16-le")
utf_16_le_decode = _decoding_function("utf-16-le")
utf_32_be_encode = _encoding_function("utf-32-be")
utf_32_be_decode = _decoding_function("utf-32-be")
utf_32_le_encode = _encoding_function("utf-32-le")
utf_32_le_decode = _decoding_function("utf-32-le")
unicode_escape_encode = _encoding_function("unicode_escape")
unicode_escape_decode = _decoding_function("unicode_escape")
raw_unicode_escape_encode = _encoding_function("raw_unicode_escape")
raw_unicode_escape_decode = _decoding_function("raw_unicode_escape")
utf_16_encode = _encoding_function("utf-16")
utf_16_decode = _decoding_function("utf-16")
utf_32_encode = _encoding_function("utf-32")
utf_32_decode = _decoding_function("utf-32")
