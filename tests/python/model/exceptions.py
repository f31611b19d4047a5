"""Exception objects, their chaining and their tracebacks."""


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


def caught(action):
    try:
        action()
    except BaseException as error:
        return error


def throw(error):
    raise error


def throw_from(error, cause):
    try:
        1 / 0
    except ZeroDivisionError:
        raise error from cause


def throw_again():
    raise


def catch_with(classes):
    try:
        raise KeyError
    except classes:
        return "matched"


class Custom(KeyError, AttributeError):
    def __init__(self, code, *, hint=None):
        super().__init__(f"code {code}")
        self.code, self.hint = code, hint


class Silent(Exception):
    __slots__ = ("detail",)

    def __init__(self, first, second):
        self.detail = second


for error in [
    ValueError(),
    ValueError("a"),
    ValueError("a", 1),
    KeyError("a"),
    Custom(3, hint="h"),
    Silent(1, 2),
    OSError("plain"),
    OSError(2, "Gone", "a.txt"),
    OSError(17, "Here", "a", None, "b"),
    OSError(9999, "Odd"),
    ImportError("lost", name="module"),
    SyntaxError("bad", ("dir/file.py", 3, 1, "text")),
    caught(lambda: "é".encode("ascii")),
    caught(lambda: b"ab\xff".decode()),
    caught(lambda: "€€".encode("latin-1")),
]:
    print(repr(error), "|", error, "|", error.args, vars(error))
missing = caught(lambda: open("no such file"))
print(type(missing), missing.errno, missing.strerror, missing.filename, missing)
print(StopIteration(1).value, StopIteration().value, SystemExit(1, 2).code, SystemExit().code)
print(ModuleNotFoundError.__mro__, isinstance(Custom(1), LookupError), Silent(1, 2).detail)
for cause in [KeyError, KeyError("k"), None]:
    error = caught(lambda: throw_from(ValueError, cause))
    print(repr(error.__cause__), repr(error.__context__), error.__suppress_context__)
error.add_note("first")
error.args = [1, 2]
lines, traceback = [], error.__traceback__
while traceback:
    lines.append(traceback.tb_lineno)
    traceback = traceback.tb_next
print(error, error.__notes__, lines, error.with_traceback(None).__traceback__)
show(
    lambda: throw(1),
    lambda: throw(int),
    lambda: throw(Silent),
    lambda: throw_from(ValueError, 1),
    throw_again,
    lambda: catch_with((IndexError, LookupError)),
    lambda: catch_with((KeyError, 1)),
    lambda: ValueError(x=1),
    lambda: setattr(error, "__cause__", 1),
    lambda: error.with_traceback(1),
)

first, second = KeyError(1), KeyError(2)
try:
    try:
        raise first
    except KeyError:
        try:
            raise second
        except KeyError:
            raise first
except KeyError:
    print(first.__context__ is second, second.__context__)
