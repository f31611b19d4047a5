"""Binary data as text, in bases 16, 32, 64 and 85."""

import binascii
from typing import Any

_BASE_32 = b"ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
_BASE_32_HEX = b"0123456789ABCDEFGHIJKLMNOPQRSTUV"
_BASE_85 = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~"
_Z_85 = b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#"
_ASCII_85 = bytes(range(33, 118))
_TO_URL = bytes.maketrans(b"+/", b"-_")
_FROM_URL = bytes.maketrans(b"-_", b"+/")
MAXLINESIZE = 76
MAXBINSIZE = 57
# For each set of digits, the value of each byte, or 255.
_values: dict[bytes, bytes] = {}


def _encoded(text: Any) -> bytes:
    if isinstance(text, str):
        if not text.isascii():
            raise ValueError("string argument should contain only ASCII characters")
        return text.encode()
    try:
        return text if type(text) is bytes else memoryview(text).tobytes()
    except TypeError:
        name = type(text).__name__
        raise TypeError(
            f"argument should be a bytes-like object or ASCII string, not {name!r}"
        ) from None


def b64encode(s: Any, altchars: Any = None) -> bytes:
    text = binascii.b2a_base64(s, newline=False)
    return text if altchars is None else text.translate(bytes.maketrans(b"+/", altchars))


def b64decode(s: Any, altchars: Any = None, validate: bool = False) -> bytes:
    text = _encoded(s)
    if altchars is not None:
        text = text.translate(bytes.maketrans(_encoded(altchars), b"+/"))
    return binascii.a2b_base64(text, strict_mode=validate)


def standard_b64encode(s: Any) -> bytes:
    return b64encode(s)


def standard_b64decode(s: Any) -> bytes:
    return b64decode(s)


def urlsafe_b64encode(s: Any) -> bytes:
    return b64encode(s).translate(_TO_URL)


def urlsafe_b64decode(s: Any) -> bytes:
    return b64decode(_encoded(s).translate(_FROM_URL))


def encodebytes(s: Any) -> bytes:
    if isinstance(s, str):
        raise TypeError("expected bytes-like object, not str")
    return b"".join([binascii.b2a_base64(s[at : at + 57]) for at in range(0, len(s), 57)])


def decodebytes(s: Any) -> bytes:
    if isinstance(s, str):
        raise TypeError("expected bytes-like object, not str")
    return binascii.a2b_base64(s)


def encode(input: Any, output: Any) -> None:
    output.write(encodebytes(input.read()))


def decode(input: Any, output: Any) -> None:
    output.write(binascii.a2b_base64(input.read()))


def b16encode(s: Any) -> bytes:
    return binascii.hexlify(s).upper()


def b16decode(s: Any, casefold: bool = False) -> bytes:
    text = _encoded(s).upper() if casefold else _encoded(s)
    if text.translate(None, b"0123456789ABCDEF"):
        raise binascii.Error("Non-base16 digit found")
    return binascii.unhexlify(text)


def _to_digits(data: bytes, digits: bytes, size: int, count: int) -> bytearray:
    """Writes each `size` bytes, padded with zeros, as `count` digits."""
    data += bytes(-len(data) % size)
    text, base = bytearray(len(data) // size * count), len(digits)
    for group in range(len(data) // size):
        number = int.from_bytes(data[group * size : group * size + size])
        for place in range(group * count + count - 1, group * count - 1, -1):
            text[place] = digits[number % base]
            number //= base
    return text


def _from_digits(text: bytes, digits: bytes, size: int, count: int, name: str) -> bytes:
    """The reverse. A short last group is padded with the highest digit, and gives fewer bytes."""
    if digits not in _values:
        _values[digits] = bytes([digits.find(byte) % 256 for byte in range(256)])
    values = text.translate(_values[digits])
    if 255 in values:
        raise ValueError(f"bad {name} character at position {values.index(255)}")
    values += bytes([len(digits) - 1]) * (-len(text) % count)
    data = bytearray()
    for start in range(0, len(values), count):
        number = 0
        for value in values[start : start + count]:
            number = number * len(digits) + value
        if number >> 8 * size:
            raise ValueError(f"{name} overflow in hunk starting at byte {start}")
        data += number.to_bytes(size)
    return bytes(data[: len(text) * size // count])


def _to_base_32(data: Any, digits: bytes) -> bytes:
    data = memoryview(data).tobytes()
    text = _to_digits(data, digits, 5, 8)
    return bytes(text[: (8 * len(data) + 4) // 5].ljust(len(text), b"="))


def _from_base_32(text: bytes, digits: bytes, casefold: bool) -> bytes:
    body = (text.upper() if casefold else text).rstrip(b"=")
    if len(text) % 8 == 0 and body.translate(None, digits):
        raise binascii.Error("Non-base32 digit found")
    if len(text) % 8 or len(text) - len(body) not in (0, 1, 3, 4, 6):
        raise binascii.Error("Incorrect padding")
    return _from_digits(body, digits, 5, 8, "base32")


def b32encode(s: Any) -> bytes:
    return _to_base_32(s, _BASE_32)


def b32decode(s: Any, casefold: bool = False, map01: Any = None) -> bytes:
    text = _encoded(s)
    if map01 is not None:
        text = text.translate(bytes.maketrans(b"01", b"O" + _encoded(map01)))
    return _from_base_32(text, _BASE_32, casefold)


def b32hexencode(s: Any) -> bytes:
    return _to_base_32(s, _BASE_32_HEX)


def b32hexdecode(s: Any, casefold: bool = False) -> bytes:
    return _from_base_32(_encoded(s), _BASE_32_HEX, casefold)


def _to_base_85(data: Any, digits: bytes, pad: bool) -> bytes:
    data = memoryview(data).tobytes()
    text = _to_digits(data, digits, 4, 5)
    return bytes(text if pad else text[: len(text) - -len(data) % 4])


def b85encode(b: Any, pad: bool = False) -> bytes:
    return _to_base_85(b, _BASE_85, pad)


def b85decode(b: Any) -> bytes:
    return _from_digits(_encoded(b), _BASE_85, 4, 5, "base85")


def z85encode(s: Any) -> bytes:
    return _to_base_85(s, _Z_85, False)


def z85decode(s: Any) -> bytes:
    return _from_digits(_encoded(s), _Z_85, 4, 5, "z85")


def a85encode(
    b: Any, *, foldspaces: bool = False, wrapcol: int = 0, pad: bool = False, adobe: bool = False
) -> bytes:
    short = {b"!!!!!": b"z", b"+<VdL": b"y"} if foldspaces else {b"!!!!!": b"z"}
    text = _to_base_85(b, _ASCII_85, pad)
    groups = [text[at : at + 5] for at in range(0, len(text), 5)]
    text = (b"<~" if adobe else b"") + b"".join([short.get(group, group) for group in groups])
    if wrapcol:
        width = max(wrapcol, 2 if adobe else 1)
        lines = [text[at : at + width] for at in range(0, len(text), width)]
        text = b"\n".join(lines) + (b"\n" if adobe and len(lines[-1]) + 2 > width else b"")
    return text + b"~>" if adobe else text


def a85decode(
    b: Any, *, foldspaces: bool = False, adobe: bool = False, ignorechars: bytes = b" \t\n\r\v"
) -> bytes:
    text, digits = _encoded(b), bytearray()
    if adobe:
        if not text.endswith(b"~>"):
            raise ValueError("Ascii85 encoded byte sequences must end with b'~>'")
        text = text[:-2].removeprefix(b"<~")
    for byte in text:
        if 33 <= byte < 118:
            digits.append(byte)
        elif byte == 122 or (byte == 121 and foldspaces):
            if len(digits) % 5:
                raise ValueError(f"{chr(byte)} inside Ascii85 5-tuple")
            digits += b"!!!!!" if byte == 122 else b"+<VdL"
        elif byte not in ignorechars:
            raise ValueError(f"Non-Ascii85 digit found: {chr(byte)}")
    try:
        return _from_digits(bytes(digits), _ASCII_85, 4, 5, "Ascii85")
    except ValueError:
        raise ValueError("Ascii85 overflow") from None
