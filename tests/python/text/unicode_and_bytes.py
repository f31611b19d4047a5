# Unicode's rules, encodings, and what only bytes and bytearrays do.


def attempt(action, *arguments):
    try:
        return action(*arguments)
    except (LookupError, ValueError, TypeError) as error:
        return f"{type(error).__name__}: {error}"


for word in ("straße", "ǆemal ǅ", "ΟΔΟΣ Σ ΑΣ.", "İıſ", "ﬁŉ", "ÿµ", "𐐀𐐨", "ᾳ", "they're x1y"):
    print(word.upper(), word.lower(), word.title(), word.swapcase(), word.casefold(), word.capitalize())
for char in "a²½٣一_\xa0\u2028\u0378ǅ😀\ud800":
    tests = (char.isalpha, char.isdecimal, char.isdigit, char.isnumeric, char.isspace, char.istitle)
    print(ascii(char), ord(char), [int(test()) for test in tests + (char.isidentifier, char.isprintable)])
print([repr(text) for text in ("it's", "\"'", "\\\t\0\x7f\x80é\u200b\U000e0001", "\udc80")])
print("a\x1cb\x85c\u2003d".split(), "a\x1cb\x85c\u2029d".splitlines(), "€é"[1] == "é", "€a"[1:] in "abc")
print("abc€".translate({97: "xy", 98: None, 0x20AC: 69}), "abc".translate(str.maketrans("a", "é", "c")))
print(attempt(chr, 0x110000), attempt(ord, "ab"), attempt("a".translate, {97: 1.0}), sep="\n")

handlers = ("strict", "ignore", "replace", "backslashreplace", "surrogateescape", "surrogatepass")
for encoding in ("utf-8", "ASCII", "latin_1", "cp1252", "utf-16", "utf-16-be", "utf-32-le", "utf-8-sig"):
    data = attempt("aé€😀".encode, encoding)
    print(encoding, data, isinstance(data, bytes) and data.decode(encoding))
    for handler in handlers:
        print(ascii([
            attempt("a\udc80\udcffé".encode, encoding, handler),
            attempt(b"a\x81\xdc\xdc\xed\xa0\x80\xe2\x82".decode, encoding, handler),
        ]))
print("é".encode("ascii", "xmlcharrefreplace"), attempt("a".encode, "none"), str(b"\xc3\xa9", "utf8"))
try:
    b"ab\xe2\x82".decode()
except UnicodeDecodeError as error:
    print(error.encoding, error.object, error.start, error.end, error.reason)

print(bytes(), bytes(2), bytes(range(3)), bytes("é", "utf-8"), b"'\"\\\n\xff", b"'", bytearray(b"'"))
print([attempt(bytes, source) for source in ("a", -1, 1.5, [256])], b"a" == "a", b"a" == bytearray(b"a"))
data = bytes.fromhex("00 ff10 a5 7e")
print(data.hex(), data.hex(":"), data.hex("-", 2), data.hex(" ", -2), attempt(bytes.fromhex, "ax"))
print(255 in data, data.find(16), data.translate(bytes.maketrans(b"~", b"!"), b"\0"), {b"k": 1}[b"k"])

array = bytearray(b"abcdef")
alias = array
array += b"gh"
array.append(105)
array.extend([106, 107])
array.insert(-1, 33)
print(alias, array.pop(), array.pop(0), array.remove(33), array.copy() is array, array[:] is array)
array[0], array[1:3], array[::4] = 66, b"----", b"123"
print(array)
array[2:2] = array
del array[::3], array[:2], array[-1]
array.reverse()
array *= 2
array.extend(array)
print(array, attempt(array.append, 256), attempt(hash, array), attempt(bytearray().pop))
array.resize(2)
array.resize(4)
print(array, bytes(array) + array, array + b"!", attempt(array.__setitem__, slice(0, 4, 2), b"a"))
queue = bytearray()
for step in range(500):
    queue += bytes([step % 251]) * 3
    del queue[:2]
print(len(queue), sum(queue))
