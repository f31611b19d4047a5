# Streams in memory, wrapped streams, and tables.
import csv
import io

from showing import show

text = io.StringIO("one\ntwo\n")
print(text.readline(), text.tell(), text.write("T€"), text.read(), text.seek(10), text.write("!"))
print(repr(text.getvalue()), text.seek(0), list(text), text.truncate(5), text.seek(0), text.read(9))
for newline in None, "", "\n", "\r", "\r\n":
    print([io.StringIO(first + "\nb\r\nc\rd", newline).readlines() for first in "a€"])
data = io.BytesIO(b"ab\ncd")
room = bytearray(2)
data.getbuffer()[0] = 65
print(
    data.readline(), data.readinto(room), room, data.seek(-1, 2), data.write(b"xy"), data.getvalue()
)
with io.StringIO() as closed:
    print(1, 2, file=closed)
    print(repr(closed.getvalue()), closed.closed, closed.seekable(), closed.isatty())
show(
    closed.getvalue,
    lambda: text.write(b"a"),
    lambda: data.write("a"),
    lambda: text.seek(1, 1),
    lambda: data.seek(-1),
    lambda: io.StringIO(1),
    text.fileno,
)


class Countdown(io.RawIOBase):
    left = 3

    def readable(self):
        return True

    def readinto(self, room):
        line = b"%d \xc3\xa9\r\n" % self.left if self.left else b""
        self.left = max(self.left - 1, 0)
        room[: len(line)] = line
        return len(line)


class Shouting(io.TextIOBase):
    def write(self, text):
        print(text.upper(), end="")


class Logged(io.StringIO):
    def close(self):
        print("closing", self.getvalue())
        super().close()


with io.TextIOWrapper(io.BufferedReader(source := Countdown()), encoding="utf-8") as wrapped:
    print(list(wrapped))
print("closed", source.closed, Countdown().read(), file=Shouting())
with Logged("kept") as logged:
    pass
wrapped = io.TextIOWrapper(data := io.BytesIO(), "utf-16", newline="\r\n")
print("é", "b", file=wrapped, flush=True)
print(data.getvalue(), wrapped.seek(0), repr(wrapped.read()), wrapped.buffer is data, wrapped)
with io.FileIO("file", "w") as raw:
    print(raw.write(b"a\n"), io.TextIOWrapper(open("file", "rb")).read())
kinds = io.IOBase, io.RawIOBase, io.BufferedIOBase, io.TextIOBase
print([[isinstance(it, kind) for kind in kinds] for it in (raw, data, text, source)])
show(Shouting().read, Shouting().fileno, lambda: io.BufferedWriter(Countdown()))


def parsed(text, **options):
    return list(csv.reader(io.StringIO(text, newline=""), **options))


def written(*rows, **options):
    csv.writer(out := io.StringIO(), **options).writerows(rows)
    return out.getvalue()


ROW = ["a,b", 'q"q', "", None, 1.5, "l\n€", " s", "\\"]
for quoting in range(6):
    show(
        lambda: (
            out := written(ROW, quoting=quoting, escapechar="\\"),
            parsed(out, quoting=quoting, escapechar="\\"),
        )
    )
show(
    lambda: parsed('a,"b""c"d, "e",\r\n\n"f\ng",h"i\n"open'),
    lambda: parsed('a; "b;c"; d\\;e\\\nf', delimiter=";", skipinitialspace=True, escapechar="\\"),
    lambda: (
        written(ROW),
        written([""], [], dialect="unix"),
        written(ROW[:2], dialect=csv.excel_tab),
    ),
    lambda: written(ROW[:2], doublequote=False, escapechar="!", lineterminator="|"),
    lambda: [
        (row, rows.line_num)
        for rows in [csv.DictReader(["a,b", "1", "", "1,2,3"], restval=0)]
        for row in rows
    ],
    lambda: parsed('"a"b', strict=True),
    lambda: parsed('"a', strict=True),
    lambda: list(csv.reader(["a\nb"])),
    lambda: list(csv.reader([b"a"])),
    lambda: parsed("a" * 200000),
    lambda: parsed("a", quoting=csv.QUOTE_NONNUMERIC),
    lambda: written(["a,b"], quoting=csv.QUOTE_NONE),
    lambda: written(1),
    lambda: written(delimiter="ab"),
    lambda: written(delimiter='"'),
    lambda: written(dialect="none"),
    lambda: written(quoting=9),
    lambda: csv.DictWriter(io.StringIO(), ["a"]).writerow({"b": 1}),
)
csv.register_dialect("pipes", delimiter="|", lineterminator="\n")
table = csv.DictWriter(out := io.StringIO(), ["a", "b"], restval="-", dialect="pipes")
print(table.writeheader(), table.writerow({"b": 2}), repr(out.getvalue()), csv.list_dialects())
for sample in "name;age\nann;31\nbo b;4\n", "'a,b'\t1\n'c'\t2\n", "1, 2, 3\n4, 5, 6\n":
    guess = csv.Sniffer().sniff(sample)
    print(
        ascii(guess.delimiter + guess.quotechar),
        guess.skipinitialspace,
        csv.Sniffer().has_header(sample),
    )
