# Lists, tuples and slices.
from checks import Index, Random, digest, show


def after(items, method, *arguments):
    return getattr(items, method)(*arguments), items


def store(items, key, value):
    items[key] = value
    return items


def delete(items, key):
    del items[key]
    return items


nan = float("nan")
for make in (list, tuple):
    s = make(range(6))
    show(
        lambda: (make(), make("ab"), make({1: 2}), make(x for x in "é€"), make(b"ab")),
        lambda: (s[0], s[-1], s[True], s[Index(-2)], s[1:3], s[::-2], s[4:1], s[-99:99]),
        lambda: (s[10**30 :], s[: -(10**30)], s[:: 10**30], s[:: -(10**30)], s[Index(4) :]),
        lambda: (s + s[:1], s * 0, 2 * s[:2], s[:1] * True, s[:2] * Index(2), s * -1),
        lambda: (s.index(3), s.index(3, -4, Index(4)), s.count(2.0), 5.0 in s, "5" in s),
        lambda: (s < s + s, s[:2] <= s[:2], s > s[:5], s == s[:], s != s[1:], s == range(6)),
        lambda: (make([nan]) == make([nan]), nan in make([nan]), make([nan]) < make([1.0])),
        lambda: (make([1, True, 1.0, 2]).count(True), make([None, False, 0]).index(0)),
        lambda: (make([1, "a"]) < make([2, 0]), make([[1]]) < make([[1, 0]])),
        lambda: make([1, "a"]) < make([1, 0]),
        lambda: s[6],
        lambda: s[-7],
        lambda: s[10**30],
        lambda: s["0"],
        lambda: s[1.0:],
        lambda: s[::0],
        lambda: s.index(3, 4),
        lambda: s.index(3, None),
        lambda: s + "a",
        lambda: s * 1.5,
        lambda: s * 10**30,
        lambda: s * 2**60,
        lambda: make(1),
        lambda: make(1, 2),
        lambda: make(x=1),
        lambda: s.count(),
    )

show(
    lambda: [after([1, 2], "insert", at, 0)[1] for at in (-9, -1, 0, 1, 9)],
    lambda: [after([1, 2, 3], "pop", at) for at in (-3, -1, 0, 1)],
    lambda: (after([1, 2, 1], "remove", 1.0), after([1, 2], "reverse"), after([1], "clear")),
    lambda: (after([1], "extend", range(2)), after([1], "copy"), after([], "append", [])),
    lambda: [].pop(),
    lambda: [1].pop(1),
    lambda: [1].pop("0"),
    lambda: [1].insert(10**30, 0),
    lambda: [1].remove(2),
    lambda: [1].extend(2),
    lambda: store([1], 1, 0),
    lambda: delete([1], -2),
    lambda: store([1], slice(0, 1), 5),
    lambda: store([1, 2, 3], slice(None, None, 2), [0]),
    lambda: store((1,), 0, 0),
    lambda: [*1],
    lambda: hash(([],)),
    lambda: (hash(()), hash((1, 2)), hash((-1, 2.5, (True,))), hash(slice(1, 2, 3))),
    lambda: (slice(3), slice(1, 2) == slice(1, 2), slice(1, 2) < slice(1, 3), slice(1, 2).stop),
    lambda: (slice(None, None, -1).indices(5), slice(-(10**30), 2).indices(10**40)),
    lambda: slice(1).indices(-1),
    lambda: slice(),
)

items = [1, 2, 3]
items[1:2] = items
items += items
items *= 2
items[::-1] = items
items.extend(items[:2])
print(items)
items = [1]
items.append((items, {0: items}))
print(items, items[1])

# Every edit of a slice, against a digest.
random, total, items = Random(1), 0, []
for step in range(1500):
    ends = [None if random.below(4) == 0 else random.below(25) - 12 for _ in "ab"]
    key = slice(*ends, (1, 1, None, 2, -1, -3)[random.below(6)])
    kind = random.below(7)
    if kind == 0:
        del items[key]
    elif kind == 1:
        items[key] = range(step, step + len(items[key]))
    elif kind == 2:
        items[key.start : key.stop] = [step + 0.5] * random.below(9)
    elif kind == 3 and items:
        total += hash(items.pop(-random.below(2) * random.below(len(items))))
    else:
        items.insert(random.below(25) - 12, (step,))
    total = digest(total, items + list(tuple(items)[key]) + list(key.indices(len(items))))
print(total, len(items))

queue = list(range(5))
for step in range(300):
    queue.append((queue.pop(0),) if step % 7 == 0 else queue.pop(0))
print(len(repr(queue)), sum([1, 2, 3] * 3000), ((0, 1, 2) * 1500)[4000:4004])


class Emptying:
    """Empties the list in the middle of an operation on it."""

    def __eq__(self, other):
        items.clear()
        return False

    def __index__(self):
        items.clear()
        return 1


for action in (
    lambda: Emptying() in items,
    lambda: items.count(Emptying()),
    lambda: items == [Emptying(), 2, 3],
    lambda: items[Emptying()],
    lambda: items[Emptying() :],
):
    items = [1, 2, 3]
    show(action)

items = [1]
forward, backward = iter(items), reversed(items)
print(list(forward), items.append(2), list(forward), items.clear(), list(backward))


def two(iterable):
    first, second = iterable
    return first, second


def starred(iterable):
    first, *middle, last = iterable
    return first, middle, last


for source in ("a", "ab", "abcd", [1], [1, 2, 3], (1, 2), {1: 0, 2: 0, 3: 0}, range(3), None):
    show(lambda: two(source), lambda: starred(source))


class Plain:
    pass


class Agreeable:
    def __eq__(self, other):
        return True


plain = Plain()
print([Plain(), 1, None, plain].index(plain), [Plain(), Agreeable()].index(plain), plain in [Plain()])
items = [1, 2, 3]
backward = reversed(items)
items.extend(backward)
print(items, list(backward), min([3, -2, 5]), max([3, -2, 5]), max([3, 5.5]), min([3, True]))
