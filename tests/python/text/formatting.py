# Format specifications, str.format and the % operator.


def attempt(action, *arguments):
    try:
        return action(*arguments)
    except (LookupError, ValueError, TypeError, OverflowError, AttributeError) as error:
        return f"{type(error).__name__}: {error}"


def show(values, specifications):
    for specification in specifications.split("|"):
        print(specification, [attempt(format, value, specification) for value in values])


show([0, -1234567, True, 2**70], "|d|>10|€^+12,|*= 12_|012,|013,|#x|#012_X|#b|_o|n|.2f|e|%|s|.2|,x|,_|zd|abc")
show([65, 0x20AC, -1], "c|5c|+c")
floats = [0.0, -0.0004, 2.5, 1234567.891, 1e16, 1.5e-7, float("-inf"), float("nan")]
show(floats, "|10|.0f|#.0f|z.2f|+,.2f|015,.1f|.3|.1|#g|G|.10g|.0e|12.3E|.1%|,._f|<08|.30f|n|d|.")
show([1j, 1.5 - 2j, complex(0, float("inf"))], "|>12|+.1f|.2e|,|010|d")
show(["", "héllo"], "|8|>8|─^9|.2|08|5.1s|+|=5|,|d")
show([None, [1]], "|5")

value, width = 3.14159, 9
print(f"{value:{width}.{2}f}|{'é'!r:>6}|{'é'!a}|{value=}|{width!s:<3}|{{}}|{[1, 'a']}|{10**20}")

for template in (
    "{} {}", "{1}{0}{1}", "{0!r:>5}", "{key[0]} {key[1][a]}", "{1.real}", "{:{}}", "{{{}}}", "{0:{fill}^7}",
    "{", "}", "{0", "{}{0}", "{0}{}", "{2}", "{other}", "{!x}", "{!rr}", "{0.}", "{key[0]x}", "{:{:{}}}",
):
    print(attempt(lambda: template.format("a", 4, key=[1, {"a": 2}], fill="é")))
print("{a}-{b}".format_map({"a": 1, "b": 2}), attempt("{}".format_map, {}))

for template in "%s %r %a %5s %-5.2s| %d %+05i %.4d %#x %#o %X %c %f %08.2f %-9.1e| %g %#.3G %y".split():
    print(template, [attempt(lambda: template % (value,)) for value in (255, -7.25, "é")])
print("%(a)s %(b)03d %%" % {"a": [1], "b": 7}, "%*d|%-*d|%.*f" % (4, 1, 3, 2, 1, 0.25), "% d" % 5, "" % {})
for template, values in [("%", ()), ("%d %d", (1,)), ("%d", (1, 2)), ("%(a)s", 1), ("%(a", {}), ("", 1)]:
    print(attempt(lambda: template % values))
print(b"%s %b %5d %a %c%c %.1f" % (b"a", bytearray(b"b"), 3, "é", 65, b"B", 0.5), bytearray(b"%x") % 255)
print(attempt(lambda: b"%s" % "a"), attempt(lambda: b"%c" % 256), sep="\n")


class Custom:
    def __format__(self, specification):
        return f"<{specification}>"


print(f"{Custom():any thing}", "{:{}}".format(Custom(), 3), format(Custom()), attempt(format, 1, 2))
