"""Fixed slots, class attributes, payloads and bound methods keep Python's meaning."""


class Account:
    rate = 2
    opened = 0
    limit = 2**70

    def __init__(self, owner, rich):
        Account.opened += 1
        self.owner = owner
        if rich:
            self.rate = 5
        self.balance = 10

    def grow(self):
        self.balance = min(self.balance * self.rate, self.limit)
        return self.balance


class Doubled:
    def __get__(self, instance, owner):
        return 4


def accounts():
    for step in range(6):
        account = Account("ann", step % 2)
        if step == 1:
            account.note = "late"
        if step == 2:
            setattr(Account, "ra" + "te", 2.5)
            account.rate = 3
        if step == 3:
            del account.owner
            account.owner = "bob"
        if step == 4:
            setattr(Account, "ra" + "te", Doubled())
        print(account.grow(), Account.opened, Account.rate, account.owner, vars(account))


class Stack(list):
    def __init__(self, items):
        super().__init__(items)
        self.pushes = 0

    def push(self, item):
        self.pushes += 1
        self.append(item)


class Tally(dict):
    def __missing__(self, key):
        print("missing", key)
        return 0


class Pair(tuple):
    def __bool__(self):
        return False


def payloads():
    stack, tally, pair = Stack([1]), Tally(), Pair((1, 2.5))
    for step in range(3):
        if step == 2:
            setattr(Stack, "app" + "end", lambda self, item: print("ignored"))
            setattr(Stack, "__get" + "item__", lambda self, index: "item")
        stack.push(step)
        stack[0] = step
        tally[step % 2] += 1
        first, second = pair
        print([x for x in stack], stack[-1], stack.pushes, stack.pop(), "full" if stack else "empty")
        print(tally, 1 in tally, tally.get(7), first, second, pair[1], "yes" if pair else "no")
        print(isinstance(stack, list), isinstance(tally, (list, tuple)), isinstance(pair, Pair))


def bound():
    items = [1]
    append, grow = items.append, Account("cy", True).grow
    calls = [append, append]
    getattr(calls, "ins" + "ert")(1, Stack([]).extend)
    for call in calls:
        call([grow()])
    print(items)


accounts()
payloads()
bound()


class Leaf:
    __match_args__ = ("value",)

    def __init__(self, value):
        self.value = value

    def __rmul__(self, factor):
        print("scaling")
        return Leaf(factor * self.value) if factor else NotImplemented


class Branch(Leaf):
    __match_args__ = ("value", "other")

    def __init__(self, value, other):
        super().__init__(value)
        self.other = other


def describe(node):
    match node:
        case Branch(Leaf(first), other=[second, *_]):
            return f"branch {first} {second}"
        case Leaf(value):
            return f"leaf {type(value).__name__}"
        case int(number) | [number, _]:
            return f"number {number}"
        case str() if node.isdigit() or node.isspace() or "a" <= node < "c" or node in "xyz":
            return "character"
    return "other"


def patterns():
    nodes = [Branch(Leaf(1), [2]), Branch(3, 4), 2 * Leaf(2.5), 7, True, (8, 9), 1.5, None]
    print([describe(node) for node in nodes + ["7", "\x1f", "b", "bb", "٣", "yz", "", "é"]])
    del nodes[1].value
    setattr(Branch, "__match" + "_args__", ("kind", "value"))
    print([describe(node) for node in nodes[:3]])
    try:
        0 * Leaf(1)
    except TypeError as error:
        print(error)


def byte_arrays():
    data = bytearray(2)
    for value in 7, 255, 256, -1, 9:
        try:
            data.append(value)
            data[-1] = data[0] = value
        except ValueError as error:
            print(error)
    print(data, len(data), data[-2], sum(byte for byte in data))


patterns()
byte_arrays()


class Frozen:
    def __init__(self, x, *, scale=2, **rest):
        object.__setattr__(self, "x", x * scale)
        object.__setattr__(self, "rest", rest)

    def __setattr__(self, name, value):
        print("refused", name)


def hooks_and_keywords():
    for step in range(3):
        frozen = Frozen(step, colour="red")
        frozen.x = 9
        print(frozen.x, frozen.rest["colour"], Frozen(1, scale=0.5).x)
        getattr(Frozen.__init__, "__kw" + "defaults__")["scale"] = "ab"


hooks_and_keywords()


class Late:
    pass


def late_attributes():
    for order in "abc", "cab", "bca":
        late = Late()
        for name in order:
            if name == "a":
                late.a = 1
            elif name == "b":
                late.b = 2
            else:
                late.c = 3
        if order == "bca":
            del late.c
            print(hasattr(late, "c"))
            late.c = 4
        late.a += late.b * late.c
        print(vars(late), late.a)


late_attributes()
