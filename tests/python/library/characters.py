import codecs
import io
import string
import unicodedata


def attempt(action, *arguments, **keywords):
    try:
        return action(*arguments, **keywords)
    except Exception as error:
        return f"{type(error).__name__}: {error}"


for char in "aÉ(²½٣一\u0301\u05d0😀가\0\u0378":
    properties = (unicodedata.category, unicodedata.bidirectional, unicodedata.east_asian_width, unicodedata.combining, unicodedata.mirrored)
    values = (unicodedata.name, unicodedata.decimal, unicodedata.digit, unicodedata.numeric)
    print([look_up(char) for look_up in properties], [look_up(char, None) for look_up in values])
for form in ("NFC", "NFD", "NFKC", "NFKD", "NF"):
    print(ascii(attempt(unicodedata.normalize, form, "e\u0301ﬁÅ\ud800가q\u0307\u0323")), attempt(unicodedata.is_normalized, form, "é"))
print(unicodedata.lookup("greek small letter pi"), attempt(unicodedata.lookup, "none"), unicodedata.unidata_version)
print(attempt(unicodedata.name, "\0"), attempt(unicodedata.digit, "a"), attempt(unicodedata.category, "ab"), sep="\n")

print([codecs.lookup(name).name for name in ("UTF8", "latin_1", "utf_16_le", "rot13", "unicode_escape")], attempt(codecs.lookup, "none"))
print(codecs.encode("Hello", "rot_13"), codecs.encode(b"a", "hex"), codecs.decode(b"YQ==", "base64"), codecs.getencoder("utf-8")("é"))
for name in ("unicode_escape", "raw_unicode_escape"):
    print("a\\\n'é€😀".encode(name), [attempt(data.decode, name) for data in (rb"\n\x41\101\u20ac\\u", rb"\u12", b"\\")])
for name in ("utf-8", "utf-8-sig", "utf-16", "utf-32-be"):
    data = b"".join(codecs.iterencode(["aé", "😀"], name))
    print(data, list(codecs.iterdecode([bytes([byte]) for byte in data], name)))
decoder = codecs.getincrementaldecoder("utf-8")()
print(repr(decoder.decode(b"\xe2\x82")), decoder.getstate(), attempt(decoder.decode, b"", True), codecs.BOM_UTF8)
file = io.BytesIO()
codecs.getwriter("utf-16")(file).writelines(["é\n", "two\r\nend"])
reader = codecs.getreader("utf-16")(io.BytesIO(file.getvalue()))
print(repr(reader.read(1)), list(reader))
codecs.register_error("count", lambda error: (f"<{error.end - error.start}>", error.end))
print("aé€b".encode("ascii", "count"), b"a\xffb".decode("utf-8", "count"), codecs.lookup_error("ignore") is codecs.ignore_errors)
codecs.register(lambda name: codecs.CodecInfo(lambda text, errors="strict": (text[::-1], 0), None) if name == "mirror" else None)
print(codecs.encode("abc", "Mirror"))

print(repr(string.printable), string.hexdigits, string.capwords(" two  words"), string.capwords("a-b", "-"))
template = string.Template("$$$who owes ${what}s $missing")
print(template.safe_substitute({"who": 1}, what="x"), attempt(template.substitute, who=1, what=2), template.get_identifiers())
print(string.Template("a\n$").is_valid(), attempt(string.Template("a\nb $ c").substitute))


class Percent(string.Template):
    delimiter = "%"


class Shouting(string.Formatter):
    def format_field(self, value, specification):
        return super().format_field(value, specification).upper()


print(Percent("%a $a").substitute(a=1), Shouting().format("{!r:>{}} {k[0].real}{{", "a", 5, k=[2]))
print(list(Shouting().parse("a{0.x!s:>3}}}b")), attempt(Shouting().format, "{}{0}", 1))

file = io.BytesIO()
both = codecs.StreamReaderWriter(file, codecs.getreader("utf-16"), codecs.getwriter("utf-16"))
print(both.write("é\n"), both.writelines(["b\n", "c"]), both.seek(0), both.readline(), both.seek(0), list(both), both.getvalue())
with codecs.EncodedFile(io.BytesIO(), "utf-8", "latin-1") as recoder:
    recoder.write("é\n".encode()), recoder.writelines([b"\xc3", b"\xa8\n", b"z"]), recoder.seek(0)
    print(recoder.getvalue(), recoder.read(1), next(recoder), recoder.readlines(), recoder.file_encoding, attempt(recoder.write, b"\xff"))
table = "ab?\ufffe"
for errors in "strict", "replace", "ignore":
    print(attempt(codecs.charmap_encode, "béèa", errors, codecs.charmap_build(table)), attempt(codecs.charmap_decode, b"\1\3\7", errors, table))
print(codecs.charmap_decode(b"a", None, {97: "xy"}), codecs.charmap_encode("é"), codecs.readbuffer_encode("é"), recoder.closed)


class Pairs(codecs.BufferedIncrementalEncoder):
    def _buffer_encode(self, input, errors, final):
        used = len(input) if final else len(input) // 2 * 2
        return input[:used].encode(), used


pairs = Pairs()
print(pairs.encode("abc"), pairs.getstate(), pairs.setstate("z"), pairs.encode("", True), pairs.getstate())
