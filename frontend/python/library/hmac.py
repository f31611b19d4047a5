"""Keyed hashes that authenticate messages."""

import hashlib
from typing import Any


class HMAC:
    def __init__(self, key: Any, msg: Any = None, digestmod: Any = "") -> None:
        if not isinstance(key, (bytes, bytearray)):
            raise TypeError(f"key: expected bytes or bytearray, but got {type(key).__name__!r}")
        if not digestmod:
            raise TypeError("Missing required argument 'digestmod'.")
        self._make = (
            digestmod if callable(digestmod) else lambda data=b"": hashlib.new(digestmod, data)
        )
        self._inner, self._outer = hashlib._keyed(self._make, key)
        self.name = "hmac-" + self._inner.name
        self.digest_size, self.block_size = self._inner.digest_size, self._inner.block_size
        if msg is not None:
            self.update(msg)

    def update(self, msg: Any) -> None:
        self._inner.update(msg)

    def copy(self) -> HMAC:
        twin = HMAC(b"", None, self._make)
        twin._inner, twin._outer = self._inner.copy(), self._outer
        return twin

    def digest(self) -> bytes:
        outer = self._outer.copy()
        outer.update(self._inner.digest())
        return outer.digest()

    def hexdigest(self) -> str:
        return self.digest().hex()


def new(key: Any, msg: Any = None, digestmod: Any = "") -> HMAC:
    return HMAC(key, msg, digestmod)


def digest(key: Any, msg: Any, digest: Any) -> bytes:
    return HMAC(key, msg, digest).digest()


def compare_digest(a: Any, b: Any) -> bool:
    """Looks at every byte, wherever the first difference is."""
    if isinstance(a, str) and isinstance(b, str):
        if not (a.isascii() and b.isascii()):
            raise TypeError("comparing strings with non-ASCII characters is not supported")
        a, b = a.encode(), b.encode()
    difference = len(a) ^ len(b)
    for left, right in zip(a, b):
        difference |= left ^ right
    return difference == 0
