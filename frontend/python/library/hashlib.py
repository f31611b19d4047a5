"""Secure hashes."""

from _hashlib import (
    blake2b,
    blake2s,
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
    for known, constructor in _CONSTRUCTORS.items():
        if known.replace("_", "") == name.lower().replace("-", "").replace("_", ""):
            return constructor(data, **options)
    raise ValueError(f"unsupported hash type {name}")


def file_digest(fileobj: Any, digest: Any, /) -> Any:
    state = new(digest) if isinstance(digest, str) else digest()
    while chunk := fileobj.read(1 << 18):
        state.update(chunk)
    return state


def _keyed(make: Any, key: bytes) -> tuple[Any, Any]:
    """The inner and the outer hash of an HMAC, each with the key already taken in."""
    size = make().block_size
    key = bytes(make(key).digest() if len(key) > size else key).ljust(size, b"\0")
    return make(bytes(byte ^ 0x36 for byte in key)), make(bytes(byte ^ 0x5C for byte in key))


def pbkdf2_hmac(
    hash_name: str, password: bytes, salt: bytes, iterations: int, dklen: int | None = None
) -> bytes:
    inner, outer = _keyed(lambda data=b"": new(hash_name, data), password)
    length = outer.digest_size if dklen is None else dklen
    if iterations < 1:
        raise ValueError("iteration value must be greater than 0.")
    if length < 1:
        raise ValueError("key length must be greater than 0.")
    blocks = []
    for number in range(1, (length - 1) // outer.digest_size + 2):
        message, total = salt + number.to_bytes(4), 0
        for _ in range(iterations):
            for keyed in (inner, outer):
                state = keyed.copy()
                state.update(message)
                message = state.digest()
            total ^= int.from_bytes(message)
        blocks.append(total.to_bytes(outer.digest_size))
    return b"".join(blocks)[:length]
