class Three:
    def __index__(self):
        print("index", end=" ")
        return 3


class Loud:
    def __init__(self, name, length):
        print("make", name, end=" ")
        self.name, self.left = name, length

    def __iter__(self):
        print("iter", self.name, end=" ")
        return self

    def __next__(self):
        print("next", self.name, end=" ")
        self.left -= 1
        if self.left < 0:
            raise StopIteration
        return self.left


def ranges(start, stop, step):
    return [i for i in range(start, stop, step)], [i for i in reversed(range(start, stop))]


def counting():
    for bounds in (0, 5, 2), (5, 0, -2), (3, 3, 1), (0, 3, -1), (False, True, True), (0, 3, 0), (0, 2.0, 1):
        try:
            print(ranges(*bounds))
        except (ValueError, TypeError) as error:
            print(error)
    for edge in 2**49, 2**63, -(2**63), 2**64:
        print(ranges(edge - 1, edge + 1, 1))
    limit = 3
    for i in range(limit):
        limit = 0
        i += 10
    print(i, [i for i in range(Three())], [i for i in range(9, 0, -4)])
    print([i for i in reversed(range(0, 7, 3))], [i for i in reversed(range(2))])


def combining():
    for index, (a, b) in enumerate(zip(Loud("a", 2), Loud("b", 1)), Three()):
        print((index, a, b), end=" ")
    print()
    print([row for row in zip(enumerate(Loud("c", 1), start=5), Loud("d", 1), range(9))])
    shared = iter(range(5))
    print([pair for pair in zip(shared, shared)], [x for x in zip()], [x for (x,) in zip("ab")])
    print([rest for _, *rest in zip("ab", "cd", "ef")], {k: v for v, k in enumerate({"x": 0})})
    for bad in (lambda: [a for a, b, c in enumerate("x")], lambda: [a for a in zip("a", 5)],
                lambda: [a for a in zip("a", "", strict=True)], lambda: (a for a in 5)):
        try:
            bad()
        except (ValueError, TypeError) as error:
            print(error)


def shadowed(range=lambda n: "ab", enumerate=sorted):
    return [x for x in range(5)], [x for x in enumerate("ba")]


def otherwise():
    growing = [1]
    for item in growing:
        if item < 4:
            growing.append(item + 1)
    for outer in growing:
        for inner in range(outer):
            if inner == 2:
                break
        else:
            continue
        break
    else:
        print("never")
    while growing and (top := growing.pop()) > 1:
        if top == 3:
            continue
        print(top, end=" ")
    else:
        print("drained", outer, inner)
    box = {}
    for box["key"] in "xyz":
        pass
    print(box, [(x, y) for x in range(4) if x if x != 2 for y in range(x) if y != 1])


counting()
combining()
print(shadowed())
otherwise()
lazy = (item for item in Loud("e", 1) for _ in Loud("f", 1))
print("created", list(lazy), lazy.__name__)
