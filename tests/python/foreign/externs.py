# Calls of the C library. The expected output is worked out by hand.
import math

import davit
from davit import extern, float32, int32

Seconds = float


@davit.extern
def hypot(x: Seconds, y: float = 4) -> float:
    """The same function that `math` uses."""


@extern
def sin(x: float) -> float: ...
@extern
def labs(n: int) -> int: ...
@extern
def toupper(code: int32) -> int32: ...
@extern
def atoi(text: str) -> int32: ...
@extern
def sqrtf(x: float32) -> float32: ...
@extern
def nan(payload: str) -> float: ...
@extern
def strlen(text: str) -> int: ...
@extern
def strchr(text: str, code: int32) -> str: ...
@extern
def puts(text: str) -> None: ...
@extern
def write(descriptor: int32, data: bytes) -> int: ...


def fails(action, *arguments):
    try:
        action(*arguments)
    except Exception as error:
        print(type(error).__name__, error)


print(hypot(3), hypot(y=12, x=5.0), sin(1) == math.sin(1), hypot.__doc__)
print(labs(-(2**62)), labs(1 - 2**63), labs(True), toupper(97), atoi("-12"), sqrtf(2))
print([nan("0x7ffffffffffff")], sum(labs(n) for n in range(-100, 100)))
print(strlen("é€"), strchr("key=välue", ord("=")), strchr("key", ord("=")))
for line in ["from C", "again"]:
    puts(line)
    print("from Python")
print(write(1, b"raw\n"), write(1, bytearray(b"bytes\n")))
for action, argument in [(labs, 2**63), (labs, 1.0), (toupper, 2**31), (sqrtf, 1e300), (sin, "1")]:
    fails(action, argument)
for argument in [b"", "a\0b", "\ud800"]:
    fails(strlen, argument)
fails(write, 1, "text")
fails(davit.export, len)
