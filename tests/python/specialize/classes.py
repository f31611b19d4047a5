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
