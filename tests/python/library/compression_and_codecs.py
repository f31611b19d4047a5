"""Compression and archives, the rarer encodings, and the rarer parts of hashing, JSON and patterns."""

import array, codecs, copy, gzip, hashlib, io, json, os, re, shutil, unicodedata, zlib
from pathlib import Path

from showing import show

text = b"".join([b"%d squared is %d\n" % (n, n * n) for n in range(40)]) * 90
for bits in 15, -15, 31, 9:
    packed = zlib.compress(text, 6, bits)
    print(packed[:2].hex() * (bits > 0), len(packed) < len(text), zlib.decompress(packed, bits) == text, end=" ")
print([zlib.compress(b"", level).hex() for level in (-1, 0, 1, 5, 9)], zlib.adler32(text), zlib.crc32(text, 5), zlib.adler32(b"a", -1))
packer, unpacker = zlib.compressobj(zlib.Z_BEST_SPEED, zlib.DEFLATED, zdict=text[:99]), zlib.decompressobj(zdict=text[:99])
first = packer.compress(text[:500]) + packer.flush(zlib.Z_SYNC_FLUSH)
twin = copy.copy(packer)
print(unpacker.decompress(first, 9), len(unpacker.flush()), unpacker.eof, packer.flush() == (last := twin.flush()))
print([unpacker.decompress(bytes([byte])) for byte in last + b"ab"][-1], unpacker.eof, unpacker.unused_data, zlib.decompress(gzip.compress(b"a"), 47))
good = zlib.compress(b"abc")
show(
    lambda: zlib.decompress(good[:-1]), lambda: zlib.decompress(good[:-1] + b"x"), lambda: zlib.decompress(b"junk"), lambda: zlib.decompress(first),
    lambda: zlib.decompress(good, 9), lambda: zlib.compress("a"), lambda: zlib.compress(b"", 10), lambda: zlib.compressobj(wbits=99), lambda: packer.compress(b"a"),
    packer.copy, lambda: unpacker.decompress(b"", -1), lambda: zlib.decompress(bytes.fromhex("789c4b4c4a4e4445001d8f0499")),
)

with gzip.GzipFile("notes.txt.gz", "w", mtime=7) as file:
    print(file.write(text), file.write(array.array("h", [10])), file.seek(2, 1) > 0, file.tell(), file.flush(), file.mode, file.name, file.readable())
    show(file.read, file.rewind, lambda: file.seek(0))
with gzip.open(Path("notes.txt.gz"), "at", encoding="cp1251", newline="\r\n") as file:
    print("\nконец", file=file)
raw = Path("notes.txt.gz").read_bytes()
print(raw[:20], gzip.decompress(raw + bytes(9))[-15:], gzip.compress(b"", 1).hex(), list(gzip.open("notes.txt.gz", "rt", encoding="cp1251"))[-2:])
with gzip.open(io.BytesIO(raw)) as file:
    print(file.mtime, file.readline(), file.mtime, file.peek(1)[:2], file.seek(70000), file.read(5), file.seek(-3, 1), file.read1(2), file.seek(-3, 2), file.read(), file.rewind(), file.tell())
    show(lambda: file.write(b""))
show(file.read, lambda: gzip.decompress(raw[:-3]), lambda: gzip.decompress(b"junk"), lambda: gzip.decompress(raw[:-1] + b"x"), lambda: gzip.open("a", "rbt"), lambda: gzip.open("a", encoding="a"), lambda: gzip.open(1.5))


class Log:
    def info(self, message, *arguments):
        print((message % arguments).replace(os.getcwd(), "."))


os.makedirs("tree/in"), Path("tree/in/é.txt").write_bytes(text), os.utime("tree/in/é.txt", (10**9, 10**9 + 0.25))
for format in "gztar", "zip":
    archive = shutil.make_archive(f"{format}/all", format, base_dir="tree", logger=Log())
    shutil.unpack_archive(archive, "out" + format)
    made = Path("out" + format, "tree/in/é.txt")
    print(archive, os.path.getsize(archive) < 9000, made.read_bytes() == text, made.stat().st_mtime == 10**9 + 0.25)
print([it for it in shutil.get_archive_formats() + shutil.get_unpack_formats() if it[0] == "gztar"])
# Written by CPython: a ZIP64 file, whose member is deflated and named in code page 437.
Path("long.zip").write_bytes(bytes.fromhex(
    "504b03042d000000080000002100d18ef6a8ffffffffffffffff05001400822e747874010010001b0000000000000007000000000000004b4c4a4ec4"
    "8100504b01022d032d000000080000002100d18ef6a8ffffffffffffffff050014000000000000000000800100000000822e747874010010001b0000"
    "00000000000700000000000000504b06062c000000000000002d002d0000000000000000000100000000000000010000000000000047000000000000"
    "003e00000000000000504b060700000000850000000000000001000000504b05060000000001000100470000003e0000000000"
))
shutil.unpack_archive("long.zip", "long"), print([(it.name, it.read_bytes()) for it in Path("long").iterdir()])

for name in "cp1250 cp1251 Windows-1252 cp1253 cp1255 cp1256 IBM437 cp850 866 iso-8859-2 ISO_8859-7 latin9 koi8-r macroman tis-620".split():
    upper = bytes(range(128, 256)).decode(name, "ignore")
    print(codecs.lookup(name).name, len(upper), zlib.crc32(upper.encode() + bytes(upper + "中", name, "replace")), end=" ")
Path("russian").write_text("да\n", "koi8_r")
print(str(b"\xe4", "cyrillic"), Path("russian").read_bytes(), open("russian", encoding="koi8-r").read(1), "é€\U000e0fff".encode("ascii", "namereplace"))
print(rb"\N{DIGIT ONE}\N{euro sign}".decode("unicode_escape"), re.findall(r"[\N{EM DASH}a]\N{DIGIT TWO}", "—2"), codecs.lookup_error("namereplace")(UnicodeEncodeError("a", "é", 0, 1, "")))
show(
    lambda: "é中文".encode("iso8859-15"), lambda: b"a\x98".decode("cp1251"), lambda: "a".encode("cp9999"), lambda: rb"\N{NONE}".decode("unicode_escape"),
    lambda: rb"\Na".decode("unicode_escape"), lambda: rb"\N{a".decode("unicode_escape"), lambda: re.compile(r"\N{NONE}"), lambda: re.compile(r"\Na"), lambda: re.compile(r"\N{a"),
    lambda: codecs.lookup_error("surrogateescape")(UnicodeDecodeError("a", b"\xff", 0, 1, "")), lambda: codecs.lookup_error("surrogatepass")(UnicodeEncodeError("utf-8", "\ud800", 0, 1, "")),
)


class Counting(codecs.IncrementalEncoder):
    count = 0

    def encode(self, text, final=False):
        self.count += 1
        return b"%d%s" % (self.count, text.encode("ascii", self.errors))


class Lowering(codecs.IncrementalDecoder):
    def decode(self, data, final=False):
        return bytes(data).decode().lower()


own = codecs.CodecInfo(
    lambda text, errors="strict": (text.upper().encode("ascii", errors), len(text)), lambda data, errors="strict": (Lowering().decode(data), len(data)),
    incrementalencoder=Counting, incrementaldecoder=Lowering, name="own",
)
codecs.register(search := {"my_own": own, "wrong": codecs.CodecInfo(lambda text, errors=None: (text, 1), None), "short": (1,)}.get)
with open("own", "w+", encoding="My-Own", errors="replace") as file:
    print(file.write("Aé\n"), file.write("B"), file.seek(0), file.readlines(), "aé".encode("my own", "ignore"), str(b"AB", "my_own"))
show(lambda: "a".encode("wrong"), lambda: "a".encode("short"), lambda: codecs.unregister(search), lambda: b"a".decode("my_own"))
with codecs.open("marked", "w+", "utf-16") as file:
    file.write("a\r\n"), file.seek(0), file.writelines(["b\u2028", "c"]), file.seek(0)
    print(file.readlines(), file.encoding, file.mode, isinstance(file.reader, codecs.StreamReader), isinstance(file.writer, codecs.StreamWriter), file.reader.charbuffertype)
recoder = codecs.EncodedFile(io.BytesIO(b"\xe9"), "utf-8", "cp1252")
print(recoder.read(), recoder.data_encoding, isinstance(recoder, codecs.StreamRecoder), codecs.BOM_LE, codecs.BOM_UTF16, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_LE)
print(codecs.BOM32_BE, codecs.BOM32_LE, codecs.BOM64_BE, codecs.BOM64_LE, [unicodedata.decomposition(it) for it in "aÅ\u212bǖ½ﬁ\u1e9bǄ가\u0344"])

tree = dict(fanout=2, depth=3, leaf_size=4096, node_offset=2**40, node_depth=1, inner_size=20, last_node=True)
for kind in hashlib.blake2b, hashlib.blake2s:
    state = kind(b"a", digest_size=9, key=b"k", salt=b"s", person=b"p", **tree)
    print(kind.MAX_DIGEST_SIZE, kind.MAX_KEY_SIZE, kind.PERSON_SIZE, state.SALT_SIZE, isinstance(state.copy(), kind), state.name, state.hexdigest())
for wrong in dict(fanout=256), dict(depth=0), dict(leaf_size=2**32), dict(node_offset=2**48), dict(node_depth=-1), dict(inner_size=33), dict(leaf_size=-1):
    show(lambda: hashlib.blake2s(**wrong))
kinds = hashlib.sha224, hashlib.sha384, hashlib.sha512, hashlib.sha3_224, hashlib.sha3_256, hashlib.sha3_384, hashlib.sha3_512, hashlib.blake2s
print([hashlib.pbkdf2_hmac(kind().name, b"p", b"s", 3, 70)[-4:].hex() for kind in kinds], hashlib.shake_128().digest(1), hashlib.shake_256().digest(1))
print(hashlib.scrypt(b"p", salt=b"s", n=256, r=2, p=2, dklen=7).hex(), hashlib.file_digest(io.BytesIO(b"a"), "md5").hexdigest())

document = {"a": [1, 2.5, [], {"b": None}, "c"], 3: {}, None: (True, [range(2)]), (): 0}
for indent in None, 1:
    print(list(json.JSONEncoder(indent=indent, default=list, skipkeys=True).iterencode(document)))
cycle = []
cycle.append(cycle)
show(*[lambda it=it: list(json.JSONEncoder().iterencode(it)) for it in ("a", cycle, {(): 0}, [object])])
print(re.RegexFlag(2) is re.I, re.RegexFlag["S"], list(re.RegexFlag), len(re.I | re.M), re.RegexFlag.DEBUG, re.RegexFlag, sorted(re.RegexFlag.__members__), re.PatternError)
print(re.search(b"b+", memoryview(b"abbc")).span(), re.findall(b".", array.array("b", [65])), repr(re.compile("(?P<a>)").groupindex))
for name in "utf-16", "utf-8-sig", "unicode_escape":
    data, decoder, later = "é\\€".encode(name), codecs.getincrementaldecoder(name)(), codecs.getincrementaldecoder(name)()
    print(decoder.decode(data[:-1]), decoder.getstate(), later.setstate(decoder.getstate()), later.decode(data[-1:]), codecs.getincrementalencoder(name)().getstate())
show(lambda: codecs.getincrementaldecoder("utf-16")().decode(b"a\0"), lambda: codecs.ignore_errors(1), lambda: codecs.charmap_encode("a", None, {97: 300}))
