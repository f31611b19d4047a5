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
from struct import Struct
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


def _rotate(word: int, count: int) -> int:
    word &= 0xFFFFFFFF
    return (word << count | word >> (32 - count)) & 0xFFFFFFFF


def _scramble(words: list[int]) -> list[int]:
    """Salsa20's eight rounds. Transposing after each lets the columns' round do the rows too."""
    x0, x1, x2, x3, x4, x5, x6, x7, x8, x9, x10, x11, x12, x13, x14, x15 = words
    for _ in range(8):
        x4 ^= _rotate(x0 + x12, 7)
        x9 ^= _rotate(x5 + x1, 7)
        x14 ^= _rotate(x10 + x6, 7)
        x3 ^= _rotate(x15 + x11, 7)
        x8 ^= _rotate(x4 + x0, 9)
        x13 ^= _rotate(x9 + x5, 9)
        x2 ^= _rotate(x14 + x10, 9)
        x7 ^= _rotate(x3 + x15, 9)
        x12 ^= _rotate(x8 + x4, 13)
        x1 ^= _rotate(x13 + x9, 13)
        x6 ^= _rotate(x2 + x14, 13)
        x11 ^= _rotate(x7 + x3, 13)
        x0 ^= _rotate(x12 + x8, 18)
        x5 ^= _rotate(x1 + x13, 18)
        x10 ^= _rotate(x6 + x2, 18)
        x15 ^= _rotate(x11 + x7, 18)
        x1, x4, x2, x8, x3, x12 = x4, x1, x8, x2, x12, x3
        x6, x9, x7, x13, x11, x14 = x9, x6, x13, x7, x14, x11
    return [x0, x1, x2, x3, x4, x5, x6, x7, x8, x9, x10, x11, x12, x13, x14, x15]


def _mix_block(words: list[int]) -> list[int]:
    """Chains Salsa20/8 over each 16 words, and puts the even results before the odd."""
    state, mixed = words[-16:], [0] * len(words)
    for part in range(len(words) // 16):
        for at in range(16):
            state[at] ^= words[16 * part + at]
        scrambled, start = _scramble(state), part // 2 * 16 + part % 2 * len(words) // 2
        for at in range(16):
            mixed[start + at] = state[at] = (state[at] + scrambled[at]) & 0xFFFFFFFF
    return mixed


def scrypt(
    password: bytes, *, salt: bytes, n: int, r: int, p: int, maxmem: int = 0, dklen: int = 64
) -> bytes:
    """As RFC 7914 defines it."""
    password, salt = b"".join([password]), b"".join([salt])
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
    layout, blocks = Struct(f"<{32 * r}I"), []
    for block in layout.iter_unpack(pbkdf2_hmac("sha256", password, salt, 1, 128 * r * p)):
        words, table = list(block), []
        for _ in range(n):
            table.append(words)
            words = _mix_block(words)
        for _ in range(n):
            earlier = table[words[-16] % n]
            for at in range(len(words)):
                words[at] ^= earlier[at]
            words = _mix_block(words)
        blocks.append(layout.pack(*words))
    return pbkdf2_hmac("sha256", password, b"".join(blocks), 1, dklen)
