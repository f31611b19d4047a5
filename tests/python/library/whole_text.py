"""The rest of the documented interfaces of the modules for text and binary data."""

import array, base64, bisect, codecs, csv, hashlib, heapq, html, io, json, random, re, string
from string.templatelib import Interpolation, Template, convert
from urllib import parse

from showing import show

name, width = "é", 7
template = t"a{name!r:>{width}}" rt"\n{ (width) }{name=}{name = :3}"
print(template, template.values, list(t"{name}" + t"b"), convert(name, "a"), Template("a", "b").strings)
match template.interpolations[0]:
    case Interpolation(value, source, conversion, specification):
        print(value, source, conversion, specification)
show(lambda: template + "a", lambda: Template(1), lambda: convert(1, "x"), lambda: setattr(template, "strings", ()))

grid = memoryview(bytearray(range(24))).cast("h", (2, 3, 2))
grid[1, -1, 0] = -1
print(grid.tolist(), grid.shape, grid.strides, grid.ndim, len(grid), grid[1:].tolist(), grid.nbytes, grid.suboffsets)
print(grid.c_contiguous, grid.f_contiguous, grid.tobytes("F").hex(), grid.cast("B")[20], grid == grid.cast("B").cast("h"))
print(memoryview(b"a").cast("B", [])[()], memoryview(b"ab")[(1,)], memoryview(b"a").cast("B", []).tolist())
show(lambda: grid[0], lambda: grid[0, 3, 0], lambda: grid[0, 0, 0, 0], lambda: grid.cast("B", (4, 6)), lambda: grid.cast("B", [0]))

numbers, file, heap = array.array("H"), io.BytesIO(), [9, 4, 7]
numbers.fromlist([1, 258]), numbers.tofile(file), bisect.insort_right(numbers, 2)
print(numbers, numbers.typecode, numbers.buffer_info()[1], file.getvalue(), array.typecodes, heapq.heapreplace_max(heap, 1), heap)
for encode in base64.standard_b64encode, base64.b32encode, base64.b85encode, base64.a85encode, base64.encodebytes:
    show(lambda: encode(memoryview(b"view")), lambda: encode(numbers[:0].tobytes()))
print(base64.standard_b64decode(memoryview(b"dmlldw==")), base64.b16decode(bytearray(b"4A")))
for algorithm in sorted(hashlib.algorithms_guaranteed & hashlib.algorithms_available):
    state = getattr(hashlib, algorithm)(b"abc")
    print(algorithm, state.block_size, state.hexdigest(4) if "shake" in algorithm else state.hexdigest()[:8], end=" ")
print(codecs.BOM, codecs.BOM_BE, codecs.BOM_UTF16_LE, codecs.BOM_UTF32, codecs.BOM_UTF32_BE, random.Random.VERSION)
fault, encoder = UnicodeEncodeError("ascii", "aé", 1, 2, "no"), codecs.getincrementalencoder("utf-16")()
print([it(fault) for it in (codecs.backslashreplace_errors, codecs.replace_errors, codecs.xmlcharrefreplace_errors)])
print(encoder.encode("a"), encoder.encode("b"), encoder.reset(), encoder.encode("c"), codecs.getdecoder("ascii")(b"a"))
show(lambda: codecs.strict_errors(fault), lambda: codecs.Codec().encode(""), lambda: codecs.IncrementalDecoder().decode(b""))


class Piped(csv.excel):
    delimiter = "|"


csv.register_dialect("piped", Piped)
for quoting in csv.QUOTE_ALL, csv.QUOTE_MINIMAL, csv.QUOTE_NOTNULL, csv.QUOTE_STRINGS:
    csv.writer(out := io.StringIO(), "piped", quoting=quoting).writerow(["a", None, 1.5, ""])
    print(repr(out.getvalue()), list(csv.reader([out.getvalue()], "piped", quoting=quoting)))
print(csv.get_dialect("piped").delimiter, csv.unregister_dialect("piped"), csv.DictReader(["a,b"], dialect=csv.unix_dialect).fieldnames)
show(lambda: csv.get_dialect("piped"), lambda: csv.field_size_limit(3), lambda: list(csv.reader(["long"])))


class Tight(json.JSONEncoder):
    item_separator, key_separator = ";", "="


class Shouting(string.Formatter):
    def get_value(self, key, args, kwargs):
        return super().get_value(key, args, kwargs).upper()

    def check_unused_args(self, used, args, kwargs):
        print(sorted(map(str, used)))


class Dotted(string.Template):
    delimiter, idpattern, braceidpattern = "%", "[a-z.]+", "[a-z ]+"


print(Tight().encode({"a": [1, 2]}), Shouting().vformat("{0!r:>5}{b[0]}", ["a"], {"b": "xy"}), Shouting().convert_field(1, "s"))
print(Dotted("%a.b %{c d} %%").substitute({"a.b": 1, "c d": 2}), string.ascii_letters, string.octdigits, string.punctuation)
flags = re.IGNORECASE | re.DOTALL | re.MULTILINE | re.VERBOSE | re.UNICODE
print(flags, re.LOCALE, re.findall("^ a . ", "A\nab", flags), isinstance(re.match("", ""), re.Match), re.purge())

for url in "HTTP://me:pw@Example.org:80/a/b;c?x=1&y=%C3%A9+z#f", b"//[::1]/p", "mailto:a@b", " a/b?", "file:///x":
    parts = parse.urlparse(url)
    print(tuple(parts), parts.username, parts.password, parts.hostname, parts.port, parts.geturl(), tuple(parse.urldefrag(url)))
references = "g ./g/ /g //g ?y #s ../.. ../../../g . g:h a//b ?".split()
print([parse.urljoin("http://a/b/c/d;p?q", it) for it in references], parse.urljoin("a/b", "../c"), parse.urljoin("http://a", "b"))
print(parse.quote("a b/é~"), parse.quote_plus(b"a b/"), parse.unquote("%C3%A9é%zz%ff"), parse.unquote_to_bytes("%41"))
print(parse.urlencode({"a": [1, "é"], b"b": " "}, True), parse.parse_qs("a=1&a=2&b=&c", True), parse.parse_qsl(b"a=%ff"))
show(lambda: parse.urlsplit("//a:b").port, lambda: parse.urlsplit("//[a"), lambda: parse.urlencode("a"), lambda: parse.quote(1))
print(ascii(html.unescape("&#65;&#x80;&#0;&#1; &amp &notin; &notit; &nvlt; &none;")))
print(re.sub(rb"(a)b", r"\1", b"xyz"), codecs.utf_8_decode(b"a\xc3"), codecs.utf_16_le_encode("a"), codecs.namereplace_errors(fault))
