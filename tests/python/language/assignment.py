def note(label, value=None):
    print(label, end=" ")
    return value


class Loud:
    def __setattr__(self, name, value):
        note(f"set.{name}={value}")

    def __getattr__(self, name):
        return note(f"get.{name}", 1)

    def __setitem__(self, key, value):
        note(f"set[{key}]={value}")

    def __getitem__(self, key):
        return note(f"get[{key}]", 1)

    def __delitem__(self, key):
        note(f"del[{key}]")

    def __delattr__(self, name):
        note(f"del.{name}")


loud = Loud()
note("a", loud).x = note("b", loud)[note("k", 0)] = y = note("value", 2 + 2 + 2)
print(y)
note("a", loud).x += note("v", 2)
note("a", loud)[note("i", 1) : note("j", 2), ...] *= note("v", 3)
del note("a", loud).x, (loud[1:], [loud[::2]])
print()
note("a", loud).x: int
note("b", loud)[note("k")]: undefined_annotation = 4
print()


def local_forms():
    i = items = [0, 0, 0]
    i = items[i] = 1
    print(i, items)
    i, items[i] = 2, 9
    a, b = 1, 2
    a, b = b, a + b
    (a, b), c = (b, a), (a, b)
    print(items, a, b, c)
    first, *middle, last = "abcde"
    [x, (y, *z)], *rest = (1, (2,)), 3, 4
    () = []
    print(first, middle, last, x, y, z, rest)
    for value in (1, 2), (1, 2, 3), (1,), 7, "ab", iter(range(9)):
        try:
            a, b = value
            print(a, b)
        except (TypeError, ValueError) as error:
            print(type(error).__name__, error)
    try:
        a, b = 1, 2, 3
    except ValueError as error:
        print(error)
    alias = items
    items += (5,)
    total = 1
    total += (total := 10)
    print(alias is items, items, total)


local_forms()

print(note("a", 1) < note("b", 2) < note("c", 0) < note("never", 5))
print(note("item", 1) in note("box", [1]), note("item", 1) not in note("box", [1]) in [[1]])
print(note("a", 0) or note("b", "") or note("c", 3), note("d", 1) and note("e", []) and note("f"))
print({note("k1", 1): note("v1", 2), **note("more", {3: 4}), note("k2", 1): note("v2", 5)})
print([note("a", 1), *note("b", "xy"), note("c", 2)], (*range(2), *[]), {*"aa", "a"})
print(note("then", 1) if note("test", 0) else note("else", 2), not note("n", ()), -(-3), ~5, +True)
print(1 in [1, 2], 3 in (1, 2), "b" in {"a", "b", "c"}, 2 not in {1, 2}, None is not None)
try:
    print([] in {1, 2, 3})
except TypeError:
    print("unhashable")

n = 1
long_list = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23,
             24, 25, 26, 27, 28, 29, 30, 31, 32, -33, 34.5, "35", (36,), None]
long_tuple = (n, n, n, n, n, n, n, n, n, n, n, n, n, n, n, n, n, n, n, n, n, n, n, n, n, n, n, n, n,
              n, n, n, n, n, n + 1)
long_dict = {1: n, 2: n, 3: n, 4: n, 5: n, 6: n, 7: n, 8: n, 9: n, 10: n, 11: n, 12: n, 13: n,
             14: n, 15: n, 16: n, 17: n, 18: n, 1: 0}
print(long_list[30:], len(long_tuple), long_tuple[-2:], len(long_dict), long_dict[1])
