"""Special methods that compiled code calls directly keep Python's checks of their results."""


class Box:
    def __init__(self, answer):
        self.answer = answer

    def __len__(self):
        return self.answer

    def __contains__(self, item):
        return self.answer

    def __iter__(self):
        return self.answer

    def __abs__(self):
        return self.answer


class Flag:
    def __init__(self, answer):
        self.answer = answer

    def __bool__(self):
        return self.answer


def attempt(action, subject):
    try:
        return action(subject)
    except (TypeError, ValueError, OverflowError) as error:
        return f"{type(error).__name__}: {error}"


for answer in [0, 3, -1, True, 2**55, 2**70, 1.5, None, [1]]:
    box = Box(answer)
    print(attempt(lambda it: len(it), box), attempt(lambda it: not it, box), abs(box))
    print(1 in box, attempt(lambda it: [x for x in it], box))
    print(attempt(lambda it: "yes" if it else "no", Flag(answer)))
print([x for x in Box(iter("ab"))])


class Countdown:
    def __init__(self, count):
        self.count = count

    def __iter__(self):
        return self

    def __next__(self):
        self.count -= 1
        if self.count == 0:
            raise StopIteration
        return 12 // (self.count + 3)


def total(count):
    result = 0
    for item in Countdown(count):
        result += item
    return result


print(total(9), total(4.0))
try:
    total(0)
except ZeroDivisionError as error:
    print(error)


class Node:
    pass


class Agreeable(Node):
    def __eq__(self, other):
        return True


def matches(nodes):
    return "".join("=" if a == b else "!" if a != b else "?" for a in nodes for b in nodes)


nodes = [Node(), Node(), None]
print(matches(nodes), matches([*nodes, Agreeable(), 0]), nodes.index(nodes[1]))
Node.__eq__ = lambda self, other: other is None
print(matches(nodes), nodes.index(None))


def has(items, wanted):
    return wanted in items


for items in [1, 2, 3], [1.0, True, 3], (5, 2.0), [], [Agreeable()], [2**60, -1]:
    print([has(items, it) for it in (1, 2, 3, -1, 2**60)], type(items), type(len(items)))


def counted(counts, limit):
    for step in range(1, limit):
        for index in range(step, limit):
            counts[index] += counts[index - step]
    return counts[-1]


print(counted([1] + [0] * 499, 500), counted([1] + [0] * 9, 10))
