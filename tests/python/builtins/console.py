# print, input and the sys module.
# test-args: one é
# test-status: 3
import sys


class Recorder:
    def __init__(self):
        self.calls = []

    def write(self, text):
        self.calls.append(text)

    def flush(self):
        self.calls.append(None)


class Noisy:
    def __str__(self):
        print("<inner>", end="")
        return "outer"


print()
print(1, -2.5, None, "é€", b"a", 2**70, Noisy(), sep="|", end="!\n")
print("a", "b", sep=None, end=None, file=None, flush=True)
print("to stderr \udc80", file=sys.stderr)
sys.stdout = recorder = Recorder()
print(1, "b", flush=True)
answer = input("? ")
sys.stdout = None
print("nowhere")
sys.stdout = sys.__stdout__
print(recorder.calls, answer, sys.stdout.write("é\n"), sys.stdout.name, sys.stdin.fileno())
print([input("prompt: "), sys.stdin.readline(), next(sys.stdin), input()])
for action in input, lambda: print(sep=1), lambda: print(file=1), lambda: print(colour=1):
    try:
        action()
    except Exception as error:
        print(repr(error), sys.exception() is error, sys.exc_info()[0].__name__)

print(sys.argv[1:], sys.maxsize, sys.maxunicode, sys.byteorder, sys.platform, sys.exc_info())
print(sys.version_info >= (3, 14), sys.version_info[:2], sys.version_info.major, sys.float_info)
print(sys.intern("a" + answer) is sys.intern("a" + answer), sys.modules["sys"] is sys)
print(sys.getrecursionlimit(), sys.setrecursionlimit(2000), sys.getrecursionlimit())
print([sys.getsizeof(it) for it in (1, 2**70, 1.0, "abc", b"abc", (1, 2))])
for action in sys.exit, lambda: sys.exit("why"), exit, lambda: quit(2):
    try:
        action()
    except SystemExit as error:
        print(error.code)
sys.stdout.flush()
sys.stdout.buffer.write(b"bytes\n")
sys.exit(3)
