"""Splitting, searching and joining, at each length around the words and blocks that they read."""

import random
from binascii import crc32

rng = random.Random(4)
ALPHABETS = ["ab ", "aab, \n\r\x1c\t", "aé\xa0 b\x85", "aж bš\u2028😀"]


def results(text, needle):
    yield text.split(), text.split(None, 2), text.rsplit(), text.splitlines(), text.splitlines(True)
    yield text.split(needle), text.split(needle, 1), text.rsplit(needle), text.count(needle)
    yield text.find(needle), text.rfind(needle), text.replace(needle, needle[:0]), text.replace(needle[:0], needle, 3)
    yield needle.join([text, text[:0], text[:3]]), text + needle, text < needle, text == text[:1] + text[1:]


for alphabet in ALPHABETS:
    check = 0
    for length in [0, 1, 2, 7, 8, 9, 15, 16, 17, 31, 33, 63, 64, 65, 80, 129, 400]:
        text = "".join(rng.choices(alphabet, k=length))
        for needle in ["a", "š", "ab", text[-3:] or "b", text[5:23] or "  "]:
            found = [*results(text, needle), *results(text.encode(), needle.encode())]
            check = crc32(repr(found).encode(), check)
        assert text.encode().decode() == text and {text: 1}[text[:1] + text[1:]] == 1
        check = crc32(f"{text.upper()}{text.title()}{length:03}{length:<4}{text:^20}".encode(), check)
    print(ascii(alphabet), check)
print("a\0" > "a", "a\0" == "a", {"a\0": 1}.get("a"), sorted(["a\0", "b", "a", ""]))
print("%d|%s|%d|%s" % (-7, 8, True, "x"), "{}{{}}{}{{".format(-1, "y"), b"%d%s" % (3, b"z"))
