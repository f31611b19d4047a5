import copy
from collections import ChainMap, Counter, OrderedDict, UserDict, UserList, UserString, abc
from collections import defaultdict, deque

from showing import after, delete, show, store


def letters():
    return deque("abcde")


class Queue(deque):
    pass


show(
    lambda: (deque(), deque("abc", 2), deque("a", maxlen=0), letters().maxlen, Queue([1]).copy()),
    lambda: (after(deque("ab", 2), "appendleft", 0), after(deque("ab", 3), "extendleft", "xy")),
    lambda: [after(letters(), "rotate", steps)[1] for steps in (1, -2, 4, 11)],
    lambda: [after(letters(), "insert", at, 0)[1] for at in (-9, -1, 2, 9)],
    lambda: (after(letters(), "remove", "d"), delete(letters(), 1), store(letters(), -1, 0)),
    lambda: (after(letters(), "reverse"), list(reversed(letters())), after(letters(), "clear")),
    lambda: (letters() + deque([1]), 2 * deque("ab", 3), deque([1]) * 0, copy.deepcopy(letters())),
    lambda: (letters()[1], letters().index("c", 1), letters().count("a"), "e" in letters()),
    lambda: (letters() == letters(), letters() < deque("b"), letters() == list("abcde")),
    lambda: deque().pop(),
    lambda: letters()[5],
    lambda: letters()[1:],
    lambda: letters().index("z"),
    lambda: letters().remove("z"),
    lambda: letters() + [],
    lambda: deque("a", 1).insert(0, 0),
    lambda: deque(maxlen=-1),
    lambda: hash(deque()),
    lambda: [queue.pop() for queue in [letters()] for _ in queue],
)
queue, total = deque(), 0
for step in range(400):
    (queue.append if step % 3 else queue.appendleft)((step,))
    if step % 4 == 0:
        total += (queue.pop if step % 8 else queue.popleft)()[0] * step
    queue.rotate(step * 5 - 1000)
    total += queue[0][0] if queue else 0
queue += queue
print(total, len(queue), queue[0], queue[300], deque[int])

groups = defaultdict(list, a=[0])
groups["b"].append(1)
show(
    lambda: (groups, groups.get("c"), groups.copy(), groups | {"c": 1}, {"c": 1} | groups),
    lambda: (groups.default_factory, defaultdict(), copy.deepcopy(groups), groups == dict(groups)),
    lambda: defaultdict(None)[1],
    lambda: defaultdict(1),
)

a, b = Counter("abracadabra"), Counter(a=1, c=4, z=-2)
show(
    lambda: (a, a["q"], a.total(), a.most_common(2), "".join(b.elements()), Counter()),
    lambda: (a + b, a - b, a & b, a | b, +b, -b, delete(Counter("a"), "b")),
    lambda: (a == Counter(a, q=0), a <= a, a < a + a, b > a, a != b, a == dict(a)),
    lambda: (after(a.copy(), "subtract", "aab"), after(b.copy(), "update", {"z": 1.5})),
    lambda: [after(a.copy(), f"__i{name}__", b)[0] for name in ("add", "sub", "or", "and")],
    lambda: a + {},
    lambda: Counter.fromkeys("a"),
)

ordered = OrderedDict.fromkeys("abcd", 0)
ordered.move_to_end("b")
ordered.move_to_end("d", last=False)
show(
    lambda: (ordered, OrderedDict(), ordered.keys(), ordered.values(), ordered.items()),
    lambda: (list(reversed(ordered)), list(reversed(ordered.items())), ordered.keys() & {"a"}),
    lambda: (ordered == dict(ordered), ordered == OrderedDict(sorted(ordered.items()))),
    lambda: (ordered.popitem(), ordered.popitem(last=False), ordered | {"z": 1}, ordered.copy()),
    lambda: ordered.move_to_end("q"),
    lambda: OrderedDict().popitem(),
)
recent = OrderedDict()
for step in range(600):
    recent[step * 7 % 31] = step
    recent.move_to_end(step * 7 % 31, step % 3 == 0)
    if len(recent) > 20:
        recent.popitem(step % 2)
print(list(recent), sum(recent[key] for key in recent))


class Upper(UserDict):
    def __setitem__(self, key, value):
        super().__setitem__(key.upper(), value)

    def __missing__(self, key):
        return key


chain = ChainMap({"a": 1}, {"b": 2, "a": 0})
text = UserString("a b")
show(
    lambda: (dict(chain), len(chain), chain.get("c"), chain.parents, chain.new_child(c=3)),
    lambda: (store(chain.copy(), "b", 5), chain | {"c": 0}, {"c": 0} | chain, bool(ChainMap())),
    lambda: delete(chain, "b"),
    lambda: chain["c"],
    lambda: (Upper(a=1), Upper()["x"], Upper().get("x"), Upper.fromkeys("a") | {"B": 2}),
    lambda: (UserList("ba") + "c", after(UserList("ba"), "sort"), type(UserList("ab")[:1])),
    lambda: (UserList([1]) < [2], UserList([1]) * 2, [0] + UserList([1]), 1 in UserList([1])),
    lambda: (
        text.upper().data,
        text.split(),
        text + 1,
        text[0] == "a",
        "a" in text,
        hash(text) == hash("a b"),
    ),
)


class Letters(abc.MutableSequence):
    def __init__(self):
        self.items = []

    def __len__(self):
        return len(self.items)

    def __getitem__(self, index):
        return self.items[index]

    def __setitem__(self, index, item):
        self.items[index] = item

    def __delitem__(self, index):
        del self.items[index]

    def insert(self, index, item):
        self.items.insert(index, item)


class Bag(abc.MutableSet):
    def __init__(self, items=()):
        self.items = dict.fromkeys(items)

    def __len__(self):
        return len(self.items)

    def __iter__(self):
        return iter(self.items)

    def __contains__(self, item):
        return item in self.items

    def add(self, item):
        self.items[item] = None

    def discard(self, item):
        self.items.pop(item, None)


word, bag = Letters(), Bag("abc")
word += "abca"
word.reverse()
word.remove("b")
bag ^= "cd"
bag -= "a"
print(word.items, word.index("a", 1), word.count("a"), word.pop(), list(reversed(word)))
print(
    [list(it) for it in (bag & "bz", bag | "z", bag - "b", "bz" - bag, bag ^ "bz")],
    bag <= set("bde"),
)
for subject in word, deque("xy"), chain, bag:
    match subject:
        case [first, _]:
            print("sequence", first)
        case {"b": value, **rest}:
            print("mapping", value, rest)
        case _:
            print("neither")

kinds = [abc.Hashable, abc.Iterable, abc.Iterator, abc.Generator, abc.Reversible, abc.Sized]
kinds += [abc.Collection, abc.Callable, abc.Sequence, abc.MutableSequence, abc.Set, abc.MutableSet]
kinds += [abc.Mapping, abc.MutableMapping, abc.KeysView, abc.ValuesView, abc.Buffer]
for value in (
    1,
    "",
    b"",
    (),
    [],
    {},
    {1},
    frozenset(),
    range(1),
    {}.keys(),
    {}.values(),
    deque(),
    iter([]),
    (n for n in ""),
    len,
    word,
):
    print("".join("01"[isinstance(value, kind)] for kind in kinds), type(value).__name__)
show(abc.Sequence, lambda: abc.Mapping[str, int])
