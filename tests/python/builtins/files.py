# Text and binary files.
def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(f"{type(error).__name__}: {error}")


def save(data):
    with open("data", "wb") as file:
        file.write(data)


def saved(*pieces, **options):
    with open("data", "w", **options) as file:
        file.writelines(pieces)
    return open("data", "rb").read()


save("a\nbé\r\n€\rd".encode())
for newline in None, "", "\n", "\r", "\r\n":
    with open("data", newline=newline) as file:
        print(list(file), file.seek(0), file.read(), file.seek(0), sep="|", file=open("log", "a"))
        print([file.read(3), file.readline(1), file.read(2), file.readline(), file.read()])
print(ascii(open("log", newline="").read()))
print([saved("a\n", "é", newline=newline) for newline in (None, "", "\r", "\r\n")])
for encoding in "utf-8-sig", "latin-1", "cp1252", "utf-16", "utf-16-be", "utf-32":
    print(saved("é\n", "b", encoding=encoding), open("data", encoding=encoding).readlines())

# Endings and characters that straddle every boundary of the buffer.
save(b"x" + "€\r\n".encode() * 30000)
file = open("data")
print(len(file.readlines()), file.seek(0), sum(map(len, iter(lambda: file.read(4999), ""))))

save(b"0123456789\nabc")
with open("data", "r+b") as file:
    print(file.read(2), file.write(b"--"), file.tell(), file.readline(3), file.seek(-2, 1))
    print(file.write(bytearray(b"+")), file.seek(-2, 2), file.read(), file.truncate(8))
    room = bytearray(5)
    print(file.seek(0), file.readinto(room), room, file.read1(), file.mode, file)
with open("data", "a+") as file:
    print(file.tell(), file.write("é\n"), file.seek(0), file.readline(), file.tell(), file.name)
    print(file.readable(), file.writable(), file.seekable(), file.isatty(), file.buffer.mode)
with open("data", "rb", buffering=0) as raw:
    print(raw.read(2), raw.readline(2), raw, open(raw.fileno(), closefd=False).read())

# Nothing is lost for want of `close`, and dropped files give their descriptors back.
open("data", "w").write("first ")
open("data", "a").write("second")
print(open("data").read())
print(sum(open("data", "w").write(str(n)) + len(open("data").read()) for n in range(1100)))

save(b"a\xffb")
show(
    lambda: open("data", errors="replace").read(),
    lambda: open("data").read(),
    lambda: saved("é", encoding="ascii"),
    lambda: (file.closed, file.close()),
    file.read,
    file.flush,
    lambda: file.write("a"),
    lambda: list(file),
    lambda: print(file=file),
    raw.read,
    lambda: open("data").write("a"),
    lambda: open("data", "rb").write(b"a"),
    lambda: open("data", "w").read(),
    lambda: open("data", "w").write(b"a"),
    lambda: open("data", "wb").write("a"),
    lambda: open("data").seek(1, 1),
    lambda: open("data").read("1"),
    lambda: open("missing"),
    lambda: open("data", "x"),
    lambda: open("."),
    lambda: open("a\0"),
    lambda: open(None),
    lambda: open(10**9),
    lambda: open("data", "rw"),
    lambda: open("data", "z"),
    lambda: open("data", "rb", encoding="utf-8"),
    lambda: open("data", buffering=0),
    lambda: open("data", newline="x"),
    lambda: open("data", encoding="nothing"),
)
try:
    with open("/dev/full", "w") as file:
        file.write("a")
except OSError as error:
    print(error, file.closed)
