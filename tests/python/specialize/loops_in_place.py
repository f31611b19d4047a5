"""Loops over dictionaries and nested lists, and powers, whose quick forms must change nothing."""


def attempt(action, *arguments):
    try:
        return action(*arguments)
    except (RuntimeError, TypeError, IndexError, ValueError, OverflowError) as error:
        return f"{type(error).__name__}: {error}"


def walk(table, change):
    seen = []
    for key, value in table.items():
        seen.append(key + value)
        change(table, key)
    return seen, [key for key in table], sum(value for value in table.values())


def swap(table, key):
    table[key + 100] = table.pop(key)


for change in (lambda *_: None, lambda it, key: it.update({5: key}), dict.pop, swap):
    table = {it: it * it for it in range(12)}
    for key in 0, 1, 2, 7, 11:
        del table[key]
    print(attempt(walk, table, change))

table = dict.fromkeys("abcd")
keys = iter(table)
for key in keys:
    print(key, next(keys), end=" ")
table["e"] = None
print([key for key in keys], next(keys, "ended"))


def fill(grid, cells, rows):
    """`cells` may be `grid` itself, so a store of a number may replace a row."""
    total = 0
    for index in range(rows):
        total += grid[1][0]
        cells[index] = index
        grid[0][0] += total
    return total, grid


def make_grid():
    return [[1, 2], [3, 4], [5, 6]]


print(fill(make_grid(), [0, 0, 0], 3))
grid = make_grid()
print(fill(grid, grid[1], 2))
grid = same_grid = [[1, 2], [3, 4], [5, 6]]
print(attempt(fill, grid, globals()["same_grid"], 3), grid)


def dots(left, right, start, step):
    lazy = (a * b + n for n, (a, b) in enumerate(zip(left, right), start))
    left.append(9)
    return (
        list(lazy),
        sum(a * b for a, b in zip(left, reversed(range(5)))),
        [list(j for j in range(i, 7, step)) for i in range(2)],
        any(k > 2**70 for k in range(2**70, 2**70 + 2)),
    )


print(dots([1, 2], (3.0, 4, 5), 1, 3), attempt(dots, [1], [2], 0, 0), attempt(dots, [1], 2, 0, 1))
print(attempt(lambda: [1 // (5 - it) if it < 5 else [][0] for it in range(10**15)]))


def powers(count):
    x, differences = 0.7, 0
    exponents = {"two": 2, "half": 0.5}
    two, half = exponents["two"], exponents["half"]
    for index in range(count):
        x = (x * 1.37 + 0.11) % 3.0
        y = x * 10.0 ** (index % 90 - 45)
        differences += (y**2 != pow(y, two)) + (y**0.5 != pow(y, half)) + ((-y) ** 2.0 != y**two)
    return differences


print(powers(30000))
for x in 0.0, -0.0, 1e-170, 1e170, -4.0, float("inf"), float("nan"):
    print(attempt(lambda it: it**2, x) if x != 1e170 else "", attempt(lambda it: it**0.5, x))
