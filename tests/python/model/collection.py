"""What is reachable survives collections, whichever kind of old object points to it."""


class Node:
    def __init__(self, value, link):
        self.value = value
        self.link = link


def churn():
    return len([0] * 40_000)


def keeper():
    kept = []
    while True:
        fresh = [str(len(kept))]
        churn()
        kept = kept + [fresh]
        yield kept


def closure():
    held = None

    def swap(value):
        nonlocal held
        held, old = value, held
        return old

    return swap


node, table, wide = Node(None, None), {}, [None] * 5000
generator, swap, error = keeper(), closure(), ValueError()
total = 0
for step in range(120):
    node.value = Node((step, str(step)), node.value)
    node.extra = Node.shared = swap.note = error.detail = [step, 2**70 + step]
    table[str(step)] = wide[step * 41] = {"step": str(step)}
    previous = swap([str(step)])
    kept = next(generator)
    churn()
    total += int(kept[-1][0]) + int(previous[0] if previous else 0) + node.extra[1] - 2**70
    total += Node.shared[0] + swap.note[0] + error.detail[0]

link, digits = node.value, 0
while link:
    digits, link = digits + len(link.value[1]), link.link
print(total, digits, all(table[item["step"]] is item for item in wide if item))
try:
    [None] * 2**45
except MemoryError as failure:
    print(repr(failure))

# Long lists grow in place, over blocks that held other things, and their new parts are scanned.
growing = [[0] * 3000, [0] * 3000]
for step in range(40):
    growing[step // 10 % 2] += [None] * 2000 + [[str(step)]]
    churn()
print([[item[0] for item in each if item] for each in growing], list(map(len, growing)))
