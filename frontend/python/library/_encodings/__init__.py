"""The encodings that the runtime does not know itself. It calls `find` and `namereplace`."""

from typing import Any

from ._tables import TABLES

# What the program has given to `codecs.register`.
searches: list[Any] = []
_tables: dict[str, Any] = {}


def _expand(name: str, runs: str) -> tuple[str, bytes, str]:
    codes = list(range(128))
    for at, char in enumerate(runs):
        if char == "-":
            codes += range(codes[-1] + 1, ord(runs[at + 1]))
        else:
            codes.append(0xFFFE if char == "?" else ord(char))
    inverse = bytearray(max([code for code in codes if code != 0xFFFE]) + 1)
    for byte, code in enumerate(codes):
        if code != 0xFFFE:
            inverse[code] = byte
    return "".join(map(chr, codes)), bytes(inverse), name


def table(name: str) -> Any:
    """The 256 characters, the byte for each code point, and the usual name; or `None`."""
    if name not in _tables:
        key = name.lower().replace("-", "").replace("_", "").replace(" ", "")
        _tables[name] = None
        for at in range(0, len(TABLES), 2):
            if key in TABLES[at].replace("-", "").split():
                _tables[name] = _expand(TABLES[at].split()[0], TABLES[at + 1])
    return _tables[name]


def search(name: str) -> Any:
    for function in searches:
        if (found := function(name.lower().replace(" ", "_").replace("-", "_"))) is not None:
            if not isinstance(found, tuple) or len(found) != 4:
                raise TypeError("codec search functions must return 4-tuples")
            return found
    return None


def _checked(result: Any, kind: type, name: str, verb: str) -> Any:
    if not isinstance(result, kind):
        raise TypeError(
            f"{name!r} {verb}r returned {type(result).__name__!r} instead of {kind.__name__!r}; "
            f"use codecs.{verb}() to {verb} to arbitrary types"
        )
    return result


def find(name: str, is_for_file: bool) -> Any:
    """A table, or functions that encode and decode, or `None`."""
    if (found := table(name)) is not None or (codec := search(name)) is None:
        return found
    encoder = codec.incrementalencoder() if is_for_file else None

    def encode(text: str, errors: str) -> bytes:
        if encoder is None:
            return _checked(codec[0](text, errors)[0], bytes, name, "encode")
        encoder.errors = errors
        return _checked(encoder.encode(text), bytes, name, "encode")

    return encode, lambda data, errors: _checked(codec[1](data, errors)[0], str, name, "decode")


def namereplace(error: Any) -> tuple[str, int]:
    from unicodedata import name

    def spell(it: str) -> str:
        return f"\\N{{{name(it)}}}" if name(it, "") else it.encode("unicode_escape").decode()

    if not isinstance(error, UnicodeEncodeError):
        raise TypeError(f"don't know how to handle {type(error).__name__} in error callback")
    return "".join(map(spell, error.object[error.start : error.end])), error.end
