import re


def attempt(action, *arguments, **keywords):
    try:
        return action(*arguments, **keywords)
    except Exception as error:
        return f"{type(error).__name__}: {error}"


def show(found):
    return found and (found.regs, found.lastindex)


for pattern, text in [
    (r"(a|ab)(c|bcd)(d*)", "xabcd"), (r"(a*)*b|(a*)+", "aac"), (r"(?:(a)|b)*", "abb"), (r"(a|b*?)*?c", "abc"),
    (r"(\w+)\s\1\b", "is this this"), (r"(?i)(ß|k)\1", "\u212aK"), (r"(<)?\w+(?(1)>|$)", "<a b"),
    (r"(?<=\d{2})[a-c]+(?!d)", "1ab 12abcd"), (r"(?<!a)b(?=(c))", "abc bc"), (r"(?>a+)ab|a++b", "aaab"),
    (r"(ab){2,3}?(ab){,1}$", "abababab\n"), (r"(?m)^b.$", "a\nbé\n"), (r"(?s)a.+?c\Z", "a\ncc"),
    (r"[^\W\d]+", "12жук_3"), (r"(?a)\w+\B", "éab"), (r"[]a-]+[\b\x41\101]", "-]A"), (r"x{,}y{z", "xxy{z"),
    (r"(?x) a \  b # note" "\n c*", "a bcc"), (r"(?i:[а-я]+)(?-i:z)", "ЖукZ Дz"), (r"\w+@\w+", "ab cd@e"),
]:
    print(show(re.search(pattern, text)), show(re.fullmatch(pattern, text)), re.findall(pattern, text))

date = re.compile(r"(?P<year>\d{4})-(?P<month>\d\d)(-(?P<day>\d\d))?", re.ASCII | re.I)
found = date.search("on 2024-02!", 1, 10)
print(date, date.groups, dict(date.groupindex), date.flags, date.pattern, re.compile(date) is date)
print(found, found[0], found.group("year", 2), found.groups("?"), found.groupdict(), found.span("day"))
print(found.start(), found.end(1), found.lastgroup, found.pos, found.endpos, found.string, found.re is date)
print(found.expand(r"\g<month>/\1\g<day>\n\101\-"), attempt(found.group, 5), attempt(found.group, "x"))
print(date.match("x2024-02"), date.match("x2024-02", pos=1), re.compile("^a").search("ba", 1))

print(re.split(r"\W+", "a, b."), re.split(r"(,)|\b", "a,b"), re.split(" ", "a b c", maxsplit=1))
print(re.sub("x*", "-", "axb"), re.subn(r"(\w)(\d)?", r"\2\1", "a1b"), re.sub("a", "€", "aaa", count=2))
print(re.sub(r"\d+", lambda m: str(int(m[0]) * 2), "4 and 50"), attempt(re.sub, "a", lambda m: 1, "a"))
print([m.span() for m in re.finditer(r"|\w+", "ab c")], re.escape("a.b é-\n"), re.escape(b"(\xff"))
print(re.findall(rb"[\x80-\xff]|\w+", bytearray(b"ab\xe9")), re.sub(b"(a)", rb"\1\1", b"a"))
print(len(re.match("(?:a|ab)*c", "ab" * 20000 + "c")[0]), re.compile("a") == re.compile("a"))
print(re.I, re.M | re.S, re.NOFLAG, re.X.name, re.I in re.I | re.M, int(re.A), re.Pattern[str])
scanner = re.Scanner([(r"\d+", lambda s, token: int(token)), (r"\+", "plus"), (r"\s", None)])
print(scanner.scan("1 + 23 x"))

for pattern in (
    "(", ")", "[a", "[z-a]", r"[\d-z]", "*", "a**", "^*", "a{2,1}", "\\", r"\q", r"\x1", r"\1", r"(a\1)", r"\400",
    "(?P<1>a)", "(?P<a>)(?P<a>)", "(?P=b)", "(?P<a", "(?<x)", "(?z)", "(?", "(?#", "(?<=a+)", "a(?i)", "(?i-i:a)",
    "(?-:a)", "(?L)", "(?au)", "(?(2)a)", "()(?(1)a|b|c)", "a\n(", b"(?u)", 1,
):
    print(attempt(re.compile, pattern))
for template in (r"\2", r"\g<x>", r"\g<", r"\g", r"\q", "\\"):
    print(attempt(re.sub, "(a)", template, "a"))
print(attempt(re.match, "a", b"a"), attempt(re.match, b"a", "a"), attempt(re.match, "a", None), sep="\n")
try:
    re.compile("a\nb(")
except re.error as error:
    print(error.msg, error.pos, error.lineno, error.colno, repr(error.pattern))
