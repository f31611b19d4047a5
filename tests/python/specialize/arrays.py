"""Compiled code reads and writes arrays as the runtime does."""

from array import array


def exercise(items, values):
    for index, value in enumerate(values):
        try:
            items[index % 5 - 2] = value
            print(items[index % 5 - 2], end=" ")
        except (OverflowError, IndexError, TypeError) as error:
            print(type(error).__name__, end=" ")
    print(items.tolist())


integers = [-1, 127, 128, 255, 7, 256, -32769, 65535, 2**31, 7, 2**32 - 1, -(2**40)]
for items in array("b", [0, 0]), array("B", [0, 0]), array("h", [0, 0]), array("H", [0, 0]):
    exercise(items, integers)
for items in array("i", [0, 0]), array("I", [0, 0]), array("q", [0, 0]), array("Q", [0, 0]):
    exercise(items, integers)
for items in array("d", [0, 0]), array("f", [0, 0]):
    exercise(items, [0.1, 1e300, -0.0, 1e-60])
    exercise(items, [1, 2**24 + 1])
for _ in range(1):
    odd = array("d", b"\xff" * 8)
    print([odd[0]], odd[0] != odd[0])
