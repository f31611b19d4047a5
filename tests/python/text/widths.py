"""Strings of one, two and four bytes a code point, mixed, at lengths round those of the blocks."""

import io
import json
import random
import re
from binascii import crc32

rng = random.Random(7)
ALPHABETS = ["ab N\n", "ab é\xff\x85", "aé жю\u0161\u044e", "a ж語\u3000\uffff\u0800", "aéж語😀\U00010061 "]
LENGTHS = [0, 1, 2, 15, 16, 17, 33, 63, 64, 65, 66, 131, 300]


def text(alphabet, length):
    return "".join(rng.choices(alphabet, k=length))


def facts(s, t):
    data = s.encode()
    assert data.decode() == s and hash(data.decode()) == hash(s)
    assert {s[:3] + s[3:]: 1}[s] and "".join([s[at] for at in range(len(s))]) == s
    stream = io.StringIO()
    stream.write(t)
    stream.write(s)
    yield data, s.encode("utf-16"), s.encode("utf-16-be"), s.encode("latin-1", "replace")
    yield data[1:-1].decode("utf-8", "replace"), (s + "\ud800" + t).encode("utf-8", "ignore")
    yield s + t, s * 2, s[1:], s[-5:9], s[::-1], s[::3], s < t, s == t, s < s + t, s[:-1] + t < s
    yield s.center(len(s) + 3, (t + "*")[0]), s.zfill(20), s.upper(), s.strip(), list(s)[:9]
    yield s.split(), s.splitlines(), t.join(s.split("a")), stream.getvalue()
    for part in t[:1], t[:2], t[:3], s[-2:], s[5:9], s[-20:], "N", "a":
        yield s.find(part), s.rfind(part), s.count(part), s.replace(part, t[-1:]), s.endswith(part)
    yield re.findall(r"\w+", s), re.split(r"\s+", s), re.sub(r"[^a ]+a", "-", s), re.findall(r"\S+", s)
    assert json.loads(json.dumps({s: t}, ensure_ascii=False)) == {s: t}


for own in ALPHABETS:
    total = 0
    for other in ALPHABETS:
        for length in LENGTHS:
            for fact in facts(text(own, length), text(other, 4)):
                total = crc32(ascii(fact).encode(), total)
    print(total)

print([ord(c) for c in "aж\uffff"], [ord(c) for c in "a\uffff😀"], "ж" + "я" == "жя")
long = "x" * 3000 + "ж"
print(crc32(("<%s|%d|%s>" % (long, 1, long) + "é{}{:{}}{}".format(long, 1, 4, long[:-1])).encode()))
print(("ж" * 200 + "ю" + "N" * 200).find("ю"), ("ю" + "ж" * 100 + "N" * 99).rfind("ю"))
print(bytes.fromhex("09afAF" * 12 + " 10").hex(), bytes([0, 255] * 2), bytes([True, 2]))

# Each kind of invalid sequence, at each place round the end of a block.
BAD = [b"\x80", b"\xc0\x80", b"\xc3", b"\xe0\x9f\x80", b"\xed\xa0\x80", b"\xe8\xaa", b"\xc3\xa9\xa9", b"\xff"]
for filler in b"a", "é".encode(), "語".encode():
    cases = [b"a" * at + bad + filler * more for bad in BAD for at in range(60, 67) for more in (0, 1, 70)]
    print(crc32(ascii([case.decode("utf-8", "replace") for case in cases]).encode()))
