"""Tables that begin with pairs of small integers, which are matched by their hash alone, and short
dictionaries, which are searched by one byte of each hash."""

from collections import OrderedDict, namedtuple

Cell = namedtuple("Cell", "x y")


class Twin:
    """Has the hash of a pair, but equals only itself."""

    def __hash__(self):
        return hash((1, 2))


for size in (3, 40):
    cells = [(x, x + 1) for x in range(size)]
    table, group = dict.fromkeys(cells, 0), set(cells)
    for key in [(1, 2), (2, 1), (1.0, 2), (True, 2), Cell(1, 2), Twin(), (1 + (1 << 61) - 1, 2)]:
        print(key in table, key in group, len(group & {key}), {key} <= group, end=" ")
    print()

for other in [Twin(), (1 + (1 << 61) - 1, 2), Cell(1, 2), (1.0, 2.0)]:
    groups = [{other}, {other}.copy(), {(5, 5)} | {other}, {other, 3} - {3}, {other} & {other, 4}]
    changed = {(7, 7), other}
    changed &= {other}
    tables = [{other: 0}, {other: 0}.copy(), {(5, 5): 0} | {other: 0}, dict.fromkeys({other})]
    print([(1, 2) in each for each in [*groups, changed, *tables]], len({(1, 2)} - {other}))
print((-1, 0) in {(-2, 0)}, (0, -2) in {(0, -1): 1}, -1 in {-2}, ("a", 1) in {("a", 1): 0})

short, model = OrderedDict(), []
for step in range(300):
    key = step * step % 11 * 128
    if key in model:
        model.remove(key)
        if step % 3:
            short.move_to_end(key, step % 2)
            model.insert(len(model) * (step % 2), key)
        else:
            del short[key]
    elif step % 7 == 0 and model:
        assert short.popitem()[0] == model.pop()
    else:
        short[key] = step
        model.append(key)
    for each in (short, dict(short).copy()):
        assert list(each) == model and all((other in each) == (other in model) for other in range(0, 1408, 128))
print(model)
