"""Secure hashes."""

import _hashlib
from _hashlib import (
    md5,
    sha1,
    sha3_224,
    sha3_256,
    sha3_384,
    sha3_512,
    sha224,
    sha256,
    sha384,
    sha512,
    shake_128,
    shake_256,
)
from typing import Any


class _Blake2:
    MAX_DIGEST_SIZE: int
    _start: Any
    _offset_bits: int

    def __init__(
        self,
        data: Any = b"",
        *,
        digest_size: int | None = None,
        key: Any = b"",
        salt: Any = b"",
        person: Any = b"",
        fanout: int = 1,
        depth: int = 1,
        leaf_size: int = 0,
        node_offset: int = 0,
        node_depth: int = 0,
        inner_size: int = 0,
        last_node: bool = False,
        usedforsecurity: bool = True,
    ) -> None:
        most = self.MAX_DIGEST_SIZE
        size = most if digest_size is None else digest_size
        if not 1 <= size <= most:
            name = "Blake2b" if most == 64 else "Blake2s"
            raise ValueError(
                f"digest_size for {name} must be between 1 and {most} bytes, here it is {size}"
            )
        for name, text, limit in (
            ("salt", salt, most // 4),
            ("person", person, most // 4),
            ("key", key, most),
        ):
            if text != b"" and memoryview(text).nbytes > limit:
                raise ValueError(f"maximum {name} length is {limit} bytes")
        for name, number, least in (
            ("fanout", fanout, 0),
            ("depth", depth, 1),
            ("node_depth", node_depth, 0),
        ):
            if not least <= number <= 255:
                raise ValueError(f"{name} must be between {least} and 255")
        if not 0 <= inner_size <= most:
            raise ValueError(f"inner_size must be between 0 and is {most}")
        if leaf_size < 0 or node_offset < 0:
            raise ValueError("Cannot convert negative int")
        if leaf_size >> 32 or node_offset >> self._offset_bits:
            raise OverflowError(f"{'leaf_size' if leaf_size >> 32 else 'node_offset'} is too large")
        tree = fanout, depth, leaf_size, node_offset, node_depth, inner_size, int(bool(last_node))
        self._state = type(self)._start(key, salt, person, size, *tree)
        self._state.update(data)

    name = property(lambda self: self._state.name)
    block_size = property(lambda self: self._state.block_size)
    digest_size = property(lambda self: self._state.digest_size)

    def update(self, data: Any, /) -> None:
        self._state.update(data)

    def digest(self) -> bytes:
        return self._state.digest()

    def hexdigest(self) -> str:
        return self._state.hexdigest()

    def copy(self) -> Any:
        twin = object.__new__(type(self))
        twin._state = self._state.copy()
        return twin


class blake2b(_Blake2):
    __module__ = "_blake2"
    MAX_DIGEST_SIZE, MAX_KEY_SIZE, PERSON_SIZE, SALT_SIZE = 64, 64, 16, 16
    _start, _offset_bits = _hashlib.blake2b, 64


class blake2s(_Blake2):
    __module__ = "_blake2"
    MAX_DIGEST_SIZE, MAX_KEY_SIZE, PERSON_SIZE, SALT_SIZE = 32, 32, 8, 8
    _start, _offset_bits = _hashlib.blake2s, 48


_CONSTRUCTORS = {
    "md5": md5,
    "sha1": sha1,
    "sha224": sha224,
    "sha256": sha256,
    "sha384": sha384,
    "sha512": sha512,
    "sha3_224": sha3_224,
    "sha3_256": sha3_256,
    "sha3_384": sha3_384,
    "sha3_512": sha3_512,
    "shake_128": shake_128,
    "shake_256": shake_256,
    "blake2b": blake2b,
    "blake2s": blake2s,
}
algorithms_guaranteed = set(_CONSTRUCTORS)
algorithms_available = set(_CONSTRUCTORS)


def new(name: str, data: Any = b"", **options: Any) -> Any:
    if not isinstance(name, str):
        raise TypeError(f"new() argument 'name' must be str, not {type(name).__name__}")
    if name in _CONSTRUCTORS and not options:
        return _CONSTRUCTORS[name](data)
    for known, constructor in _CONSTRUCTORS.items():
        if known.replace("_", "") == name.lower().replace("-", "").replace("_", ""):
            return constructor(data, **options)
    raise ValueError(f"unsupported hash type {name}")


def file_digest(fileobj: Any, digest: Any, /) -> Any:
    state = new(digest) if isinstance(digest, str) else digest()
    is_readable = (
        hasattr(fileobj, "readinto") and hasattr(fileobj, "readable") and fileobj.readable()
    )
    if hasattr(fileobj, "getbuffer"):
        state.update(fileobj.getbuffer())
        return state
    if not is_readable:
        raise ValueError(f"'{fileobj!r}' is not a file-like object in binary reading mode.")
    while chunk := fileobj.read(1 << 18):
        state.update(chunk)
    return state


_INNER_PAD = bytes([byte ^ 0x36 for byte in range(256)])
_OUTER_PAD = bytes([byte ^ 0x5C for byte in range(256)])


def _keyed(make: Any, key: bytes) -> tuple[Any, Any]:
    """The inner and the outer hash of an HMAC, each with the key already taken in."""
    size = make().block_size
    key = bytes(make(key).digest() if len(key) > size else key).ljust(size, b"\0")
    return make(key.translate(_INNER_PAD)), make(key.translate(_OUTER_PAD))


def pbkdf2_hmac(
    hash_name: str, password: bytes, salt: bytes, iterations: int, dklen: int | None = None
) -> bytes:
    sample = new(hash_name)
    length = sample.digest_size if dklen is None else dklen
    for what, number in ("iteration value", iterations), ("key length", length):
        if number < 1:
            raise ValueError(f"{what} must be greater than 0.")
        if number >= 2**31:
            raise OverflowError(f"{what} is too great.")
    if not sample.name.startswith("blake"):
        return _hashlib.pbkdf2(sample.name, password, salt, iterations, length)
    blocks, (inner, outer) = [], _keyed(type(sample), password)
    for number in range(1, (length - 1) // sample.digest_size + 2):
        message, total = salt + number.to_bytes(4), 0
        for keyed in (inner, outer) * iterations:
            (state := keyed.copy()).update(message)
            message = state.digest()
            total ^= int.from_bytes(message) if keyed is outer else 0
        blocks.append(total.to_bytes(sample.digest_size))
    return b"".join(blocks)[:length]


def scrypt(
    password: bytes, *, salt: bytes, n: int, r: int, p: int, maxmem: int = 0, dklen: int = 64
) -> bytes:
    """As RFC 7914 defines it."""
    if n < 2 or n & (n - 1):
        raise ValueError("n must be a power of 2.")
    if not 0 <= maxmem < 2**31:
        raise ValueError("maxmem must be positive and smaller than 2147483647")
    if not 0 < dklen < 2**31:
        raise ValueError("dklen must be greater than 0 and smaller than 2147483647")
    if r < 1 or p < 1:
        raise ValueError("Invalid parameter combination for n, r, p, maxmem.")
    if 128 * r * (n + p + 2) > (maxmem or 32 << 20) or n.bit_length() > 16 * r:
        raise ValueError("[digital envelope routines] memory limit exceeded")
    return _hashlib.scrypt(password, salt, n.bit_length() - 1, r, p, dklen)  # type: ignore[call-arg]
