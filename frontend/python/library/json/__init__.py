"""JSON."""

import _json
from typing import Any

from .decoder import JSONDecodeError, JSONDecoder
from .encoder import JSONEncoder, refuse


def dumps(
    obj: Any,
    *,
    skipkeys: bool = False,
    ensure_ascii: bool = True,
    check_circular: bool = True,
    allow_nan: bool = True,
    cls: Any = None,
    indent: int | str | None = None,
    separators: tuple[str, str] | None = None,
    default: Any = None,
    sort_keys: bool = False,
    **options: Any,
) -> str:
    if cls is not None or options:
        encoder = (cls or JSONEncoder)(
            skipkeys=skipkeys,
            ensure_ascii=ensure_ascii,
            check_circular=check_circular,
            allow_nan=allow_nan,
            indent=indent,
            separators=separators,
            default=default,
            sort_keys=sort_keys,
            **options,
        )
        return encoder.encode(obj)
    item, key = separators or ((", ", ": ") if indent is None else (",", ": "))
    convert = refuse if default is None else default
    return _json.encode(
        obj,
        convert,
        indent,
        item,
        key,
        sort_keys,
        skipkeys,
        ensure_ascii,
        allow_nan,
        check_circular,
    )


def dump(obj: Any, fp: Any, *, cls: Any = None, **options: Any) -> None:
    encoder = (cls or JSONEncoder)(**options)
    # One chunk is many times quicker, and only an encoder's own `iterencode` could tell.
    is_plain = type(encoder).iterencode is JSONEncoder.iterencode
    for chunk in encoder.iterencode(obj, True) if is_plain else encoder.iterencode(obj):
        fp.write(chunk)


def detect_encoding(data: bytes | bytearray) -> str:
    if data.startswith((b"\0\0\xfe\xff", b"\xff\xfe\0\0")):
        return "utf-32"
    if data.startswith((b"\xfe\xff", b"\xff\xfe")):
        return "utf-16"
    if data.startswith(b"\xef\xbb\xbf"):
        return "utf-8-sig"
    # A document starts with ASCII, so its zero bytes show the size and order of its units.
    if len(data) < 2 or len(data) == 3 or (data[0] and data[1]):
        return "utf-8"
    if data[0]:
        return "utf-32-le" if data[2:4] == b"\0\0" else "utf-16-le"
    return "utf-16-be" if data[1] or len(data) == 2 else "utf-32-be"


def loads(s: str | bytes | bytearray, *, cls: Any = None, **options: Any) -> Any:
    if isinstance(s, str):
        if s.startswith("\ufeff"):
            raise JSONDecodeError("Unexpected UTF-8 BOM (decode using utf-8-sig)", s, 0)
    elif isinstance(s, (bytes, bytearray)):
        s = s.decode(detect_encoding(s), "surrogatepass")
    else:
        raise TypeError(f"the JSON object must be str, bytes or bytearray, not {type(s).__name__}")
    if cls is None and not options:
        return _json.decode(JSONDecodeError, s)
    given = {name: value for name, value in options.items() if value is not None}
    return (cls or JSONDecoder)(**given).decode(s)


def load(fp: Any, **options: Any) -> Any:
    return loads(fp.read(), **options)


__all__ = ["dump", "dumps", "load", "loads", "JSONDecoder", "JSONDecodeError", "JSONEncoder"]
