# The methods that strings of each width, bytes and bytearrays share.


def attempt(action, *arguments):
    try:
        return action(*arguments)
    except (LookupError, ValueError, TypeError, OverflowError) as error:
        return f"{type(error).__name__}: {error}"


def exercise(make):
    text, comma, empty = make("  one,two,,X one\tX\r\nend \n"), make(","), make("")
    one, mark = make("one"), make("X")
    for wanted in (one, mark, empty, make("X one"), make("none")):
        bounds = [(), (3,), (-9, -2), (None, 5), (99,), (5, 2), (-(10**30), 10**30)]
        print([(text.find(wanted, *b), text.rfind(wanted, *b), text.count(wanted, *b)) for b in bounds])
        print(wanted in text, attempt(text.index, wanted), attempt(text.rindex, wanted, 3))
        print(text.replace(wanted, comma), text.replace(wanted, mark * 2, 1) == text)
        print(attempt(text.partition, wanted), attempt(text.rpartition, wanted))
    print(text.split(), text.split(None, 1), text.rsplit(maxsplit=2), text.split(comma))
    print(text.split(comma, 1), text.rsplit(comma, 1), text.split(one), empty.split(comma), empty.split())
    print(text.splitlines(), text.splitlines(keepends=True), make("a\x0bb\rc\n\n").splitlines())
    print([text.strip(), text.lstrip(), text.rstrip(), text.strip(make(" \nod")), text.expandtabs(4)])
    print(text.startswith(one, 2), text.startswith((comma, empty), 99), text.endswith(mark, 0, 12))
    print(one.removeprefix(make("o")), one.removesuffix(make("ne")), one.removesuffix(mark))
    print([one.center(6, mark), mark.center(5), make("ab").center(5), one.ljust(5), one.rjust(4, comma)])
    print(make("-X").zfill(5), mark.join([one, empty, one]), comma.join(iter([one])), empty.join(()))
    print([text.upper(), text.title(), text.swapcase(), make("aX bC").capitalize(), mark.lower()])
    for word in map(make, ("", "abX", "Ab Cd", "AB1", "12", " \t")):
        tests = (word.isalpha, word.isalnum, word.isdigit, word.isspace, word.islower, word.isupper)
        print("".join(str(int(test())) for test in tests + (word.istitle, word.isascii)), end=" ")
    print(text[11], text[-3:2:-4], text[2:5] == one, one[::-1], 2 * mark + one * -1, list(mark + one))
    print(one < mark, one <= one + mark, sorted([one, mark, empty, comma]), attempt(lambda: one[3]))
    haystack = make("aaX" * 40 + "aaaX" + "aaX" * 40)
    print(haystack.find(make("aaaX")), haystack.rfind(make("aaaX")), haystack.count(make("aX")))
    for method in (text.find, text.split, text.strip, text.startswith, text.join, text.partition):
        print(attempt(method, 1.5))


exercise(str)
exercise(lambda text: text.replace("X", "É"))
exercise(lambda text: text.replace("X", "Ж"))
exercise(str.encode)
exercise(lambda text: bytearray(text, "ascii"))

# Strings that grow by appending share a buffer, which none of them may notice.
grown, versions = "", []
for step in range(400):
    grown += "é" if step == 150 else "€" if step == 300 else str(step)
    versions.append(grown)
    if step % 7 == 0:
        versions.append(grown + "!")
print(sum(map(len, versions)), sum(text.count("!") for text in versions), grown[-20:], versions[90][-9:])
print(all(hash(text) == hash("".join(list(text))) for text in versions[::40]))


class Name(str):
    def __str__(self):
        return "named"


name = Name("ada")
print(name, name + "!", name.upper(), f"{name}|{name:>4}", "%s" % name, "-".join([name, name]))
print(type(name.strip()).__name__, {"ada": 1}[name], name == "ada", attempt(lambda: "a" + 1))
