# Arrays and memory views.
import copy
import io
from array import array

from showing import after, delete, show, store


def shorts():
    return array("h", [1, -2, 3, 4])


for code in "bBhHiIlLqQ":
    bits = 8 * array(code).itemsize
    low = 0 if code.isupper() else -(2 ** (bits - 1))
    print(array(code, [low, low + 2**bits - 1]), end=" ")
    for outside in low - 1, low + 2**bits:
        try:
            array(code, [outside])
        except OverflowError:
            print("overflows", end=" ")
    print()
show(
    lambda: (
        array("d"),
        array("f", [0.1, 1]),
        array("w", "aé€"),
        array("H", b"\1\0\2\1"),
        array("d", shorts()),
    ),
    lambda: (
        shorts()[-1],
        shorts()[::-2],
        shorts() + shorts()[:1],
        shorts()[:1] * 2,
        list(reversed(shorts())),
    ),
    lambda: (
        store(shorts(), slice(1, 3), array("h", [9])),
        store(shorts(), slice(0, 4, 2), shorts()[:2]),
    ),
    lambda: (
        delete(shorts(), 0),
        delete(shorts(), slice(None, None, -2)),
        after(shorts(), "pop", 1),
    ),
    lambda: [
        after(shorts(), *call)[1].tolist()
        for call in [("insert", 1, 0), ("remove", 3), ("reverse",), ("byteswap",)]
    ],
    lambda: [
        after(shorts(), *call)[1].tolist()
        for call in [("extend", range(2)), ("frombytes", b"ab"), ("clear",)]
    ],
    lambda: (
        shorts().tobytes(),
        bytes(shorts()),
        shorts().index(3),
        shorts().count(4),
        3.0 in shorts(),
    ),
    lambda: (
        shorts() == array("d", shorts()),
        shorts() < shorts()[:1],
        copy.copy(shorts()),
        sum(shorts()),
    ),
    lambda: (
        after(array("w"), "fromunicode", "é")[1].tounicode(),
        after(array("B"), "fromfile", io.BytesIO(b"ab"), 2),
    ),
    lambda: array("x"),
    lambda: array("i", "a"),
    lambda: array("i", [1.5]),
    lambda: array("B", [256]),
    lambda: array("h", b"a"),
    lambda: shorts()[4],
    lambda: shorts() + [1],
    lambda: shorts().extend(array("d")),
    lambda: shorts().remove(9),
    lambda: array("d").pop(),
)

data = bytearray(b"abcdefgh")
view = memoryview(data)
view[0] = 65
view[1:3] = b"BC"
view[::-2][:2] = view[:2]
words = view.cast("H")
words[1] = 0x2121
with memoryview(b"a") as released:
    pass
show(
    lambda: (
        data,
        len(view),
        view[-1],
        bytes(view[::3]),
        view[2:4].tobytes(),
        view[:2].hex(":"),
        list(view[:2]),
    ),
    lambda: (
        words.tolist(),
        words.format,
        words.itemsize,
        words.nbytes,
        words.shape,
        words[::2].strides,
    ),
    lambda: (
        view == data,
        view[:1] == b"A",
        b"A" == view[:1],
        view != words,
        view.obj is data,
        65 in view,
    ),
    lambda: (
        view.readonly,
        view.toreadonly().readonly,
        view[::2].contiguous,
        hash(memoryview(b"a")) == hash(b"a"),
    ),
    lambda: (
        b"x" + view[:1],
        b"-".join([view[:1], view[1:2]]),
        str(view[:2], "ascii"),
        int.from_bytes(view[:2]),
    ),
    lambda: (memoryview(shorts()).tolist(), store(memoryview(shorts()), 0, -7).obj),
    lambda: memoryview("a"),
    lambda: view[8],
    lambda: store(view, 0, 256),
    lambda: store(view, 0, "a"),
    lambda: store(view, slice(1), b"ab"),
    lambda: store(memoryview(b"a"), 0, 0),
    lambda: view[:3].cast("H"),
    lambda: hash(view),
    lambda: released[0],
)
