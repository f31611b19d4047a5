import base64
import binascii
import hashlib
import hmac
import io
import struct


def attempt(action, *arguments, **keywords):
    try:
        return action(*arguments, **keywords)
    except Exception as error:
        return f"{type(error).__name__}: {error}"


for order in "@=<>!":
    layout = struct.Struct(order + "c?bBxhH iIlLqQ 2efd 3s4p")
    data = layout.pack(b"a", 5, -1, 255, -2, 3, -4, 5, -6, 7, -(2**63), 2**64 - 1, 1.5, 6e-8, 0.1, -0.1, b"ab", b"abcd")
    print(layout, layout.size, data.hex(), layout.unpack(data))
print(struct.calcsize("b0qnP"), struct.unpack("<FD", struct.pack("<FD", 1j, 2 - 1j)), struct.unpack(">ed", b"\x7e\0" + b"\xff" * 8))
buffer = bytearray(6)
struct.pack_into(">H", buffer, -3, 258)
print(buffer, struct.unpack_from("<H", buffer, offset=3), list(struct.iter_unpack("2B", buffer)), struct.pack("d", float("nan")))
for action, *arguments in [
    (struct.pack, "b", 128), (struct.pack, "<I", -1), (struct.pack, "h", 1.0), (struct.pack, "f", "a"), (struct.pack, "<f", 1e300),
    (struct.pack, "e", 65520.0), (struct.pack, "s", "a"), (struct.pack, "c", b""), (struct.pack, "2b", 1), (struct.pack, "z"),
    (struct.pack, "3"), (struct.unpack, "h", b"a"), (struct.unpack_from, "h", b"ab", 1), (struct.unpack_from, "h", b"ab", -5),
    (struct.pack_into, "h", b"ab", 0, 1), (struct.pack_into, "h", buffer, 5, 1), (struct.iter_unpack, "h", b"a"), (struct.Struct, 1),
]:
    print(attempt(action, *arguments))

codings = [
    (base64.b64encode, base64.b64decode), (base64.urlsafe_b64encode, base64.urlsafe_b64decode), (base64.b32encode, base64.b32decode),
    (base64.b32hexencode, base64.b32hexdecode), (base64.b16encode, base64.b16decode), (base64.b85encode, base64.b85decode),
    (base64.a85encode, base64.a85decode), (base64.z85encode, base64.z85decode), (base64.encodebytes, base64.decodebytes),
]
for encode, decode in codings:
    samples = [b"\0\0\0\0\xfb\xff\xfea"[:length] for length in range(9)]
    print([encode(data) for data in samples[3:]], all(decode(encode(data)) == data for data in samples), attempt(decode, b"a\xff,"))
for text in ("YQ==", "YQ", "Y", "Y Q=\n=", "=YQ==", "YQ===", "YQ==YQ==", "YWI=x", "YQ=Q", "é"):
    print(attempt(base64.b64decode, text), "|", attempt(base64.b64decode, text, validate=True))
print(base64.b64encode(b"\xff\xef", b"*$"), base64.b32decode("me0a====", True, b"L"), base64.a85encode(b"    abcde", foldspaces=True, adobe=True, wrapcol=5))
print(binascii.hexlify(b"abc", "-"), binascii.unhexlify("Ff00"), attempt(binascii.a2b_hex, "f"), attempt(binascii.a2b_hex, "fg"))
print(binascii.crc32(b"b", binascii.crc32(b"a")), binascii.crc_hqx(b"123456789", 0), binascii.b2a_base64(b"a"))

for name in sorted(hashlib.algorithms_guaranteed):
    state = hashlib.new(name, b"a" * 200)
    twin = state.copy()
    state.update(bytearray(b"b"))
    length = [5] if "shake" in name else []
    print(state.name, state.digest_size, state.block_size, state.hexdigest(*length)[:24], twin.digest(*length)[:3])
print(hashlib.blake2b(b"a", digest_size=8, key=b"k", salt=b"s", person=b"p").hexdigest(), hashlib.md5(usedforsecurity=False).hexdigest())
print(hashlib.pbkdf2_hmac("sha1", b"p", b"s", 3, 25).hex(), hashlib.file_digest(io.BytesIO(b"a"), "SHA256").hexdigest())
for change in [{}, dict(n=16, r=3, p=2), dict(n=3), dict(r=0), dict(dklen=0), dict(maxmem=-1), dict(maxmem=895), dict(n=2**15, r=8)]:
    print(attempt(hashlib.scrypt, b"p", **dict(salt=b"s", n=4, r=1, p=1, dklen=9) | change))
print(attempt(hashlib.sha1, "a"), attempt(hashlib.new, "none"), attempt(hashlib.blake2s, digest_size=33), sep="\n")
print(hmac.new(b"k" * 99, b"m", hashlib.sha256).hexdigest(), hmac.digest(b"k", b"m", "md5"), hmac.compare_digest("a", "b"))
