import sys
import traceback


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


def plain(pieces):
    "Without the source lines, or the folder of the script."
    for line in "".join(pieces).splitlines():
        if '  File "' in line:
            print(line.split('"')[0], line.split('"')[2])
        elif not line.removeprefix("  |").removeprefix("    |").startswith("    ") or "-" in line or "|" in line[5:]:
            print(line)


def inner():
    return [(frame.name, frame.lineno) for frame in traceback.extract_stack(limit=2)]


def outer():
    frame = sys._getframe()
    print(inner(), frame.f_code.co_name, frame.f_back.f_lineno, frame.f_globals["__name__"])
    try:
        int("x")
    except ValueError as error:
        raise KeyError("key") from error


sys.setrecursionlimit(500)
try:
    outer()
except KeyError as error:
    error.add_note("two\nlines")
    plain([traceback.format_exc()])
    plain(traceback.format_exception(error, limit=-1, chain=False))
    print(traceback.format_exception_only(error), traceback.format_exception(type(error), error.__cause__, None))
    print([(frame.name, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)])
    summary = traceback.TracebackException.from_exception(error)
    print(summary, summary.__cause__, len(summary.stack), error.__traceback__.tb_next.tb_frame.f_code.co_name)
group = ExceptionGroup("outer", [KeyError(1), ExceptionGroup("inner", [OSError(2)] * 17)])
traceback.print_exception(group, file=sys.stdout)
print(traceback.format_exc(), traceback.format_list([("a.py", 1, "f", "text")]))
show(lambda: sys._getframe(50), lambda: traceback.format_exception(1))
